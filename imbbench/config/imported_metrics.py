"""A config's metrics: all the built-in ones, and the functions that it imports."""

import inspect
import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from imbbench.config.importing import Importer
from imbbench.config.load import LoadedConfig
from imbbench.config.schema import MetricEntry
from imbbench.errors import InputError
from imbbench.evaluation.metrics import METRICS, Confusion, Metric, Predictions
from imbbench.results import files

# What scikit-learn calls the second argument of a metric that takes no labels.
_INPUTS = {"y_score": "score", "pred_decision": "score", "y_proba": "probability", "y_prob": "probability"}
_OUTPUTS = {"prediction": "predicted", "score": "score", "probability": "probability"}


@dataclass(frozen=True)
class _ImportedMetric(Metric):
    function: Callable[..., Any] = float
    input: str = "prediction"

    def value(self, truth: np.ndarray, predictions: Predictions, confusion: Confusion) -> float:
        output = getattr(predictions, _OUTPUTS[self.input])
        if output is None:
            return np.nan
        output = output.astype(int if output.dtype.kind == "i" else float)
        try:
            with redirect_stdout(sys.stderr):
                value = float(self.function(truth.astype(int), output))
        except Exception as error:
            warnings.warn(f"{self.title} failed with {error!r}", stacklevel=1)
            return np.nan
        return value if np.isfinite(value) else np.nan


def resolve_metrics(loaded: LoadedConfig, importer: Importer) -> dict[str, Metric]:
    metrics = dict(METRICS)
    for position, entry in enumerate(loaded.config.metrics):
        if not entry.import_:
            continue
        with loaded.document.blaming("metrics", position), redirect_stdout(sys.stderr):
            taken = [*metrics, *files.BEFORE_METRICS, *files.AFTER_METRICS, *files.SECONDS]
            if entry.name.casefold() in map(str.casefold, taken) or not entry.name[0].isalnum():
                raise InputError(
                    f"'{entry.name}' cannot name a column of the results. Give the metric a `label`."
                )
            metrics[entry.name] = _imported(entry, importer)
    return metrics


def _imported(entry: MetricEntry, importer: Importer) -> Metric:
    path = str(entry.import_)
    function = importer.load(path, "module.function, such as sklearn.metrics.cohen_kappa_score")
    try:
        signature = inspect.signature(function)
        signature.bind("truth", "output")
    except (TypeError, ValueError):
        raise InputError(
            f"{path} is not a function of the true labels and a model's output. Name one that is."
        ) from None
    second = "y_proba" if path.endswith(".log_loss") else [*signature.parameters, "", ""][1]
    takes = entry.input or _INPUTS.get(second, "prediction")
    better = entry.better or ("lower" if path.endswith(("loss", "error", "cost")) else "higher")
    return _ImportedMetric(
        entry.name, direction=1 if better == "higher" else -1, function=function, input=takes
    )
