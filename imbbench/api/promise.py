"""What cross-validation promised of a model, which the model takes along for `evaluate`."""

import math
from contextlib import suppress
from pathlib import Path

from imbbench import terms
from imbbench.analysis.stats.scores import Scores
from imbbench.config.load import LoadedConfig
from imbbench.errors import InputError
from imbbench.evaluation.metrics import METRICS
from imbbench.execution.describe import describe_run
from imbbench.execution.plan import Cell, Plan
from imbbench.results.experiment import Experiment, Pair
from imbbench.results.read import read_results
from imbbench.results.record import StoredRun

# The metrics of probabilities are not among them, since `fit` may correct those.
_METRICS = ("auc", "ap", "f1", "recall", "precision", "specificity", "bacc", "cost")


def results_of(source: str, loaded: LoadedConfig) -> Experiment | None:
    """The config's stored results, if they lie where `compare` or `run` puts them by default."""
    usual = Path("results", loaded.config.name)
    for folder in (Path(source), loaded.folder, usual, loaded.folder / usual):
        with suppress(InputError):
            if (results := read_results(folder)).name == loaded.config.name:
                return results
    return None


def promise(results: Experiment | None, plan: Plan, cell: Cell) -> dict[str, list[float | None]]:
    """Each metric's estimate and interval. It is empty unless the results are of this very method and data."""
    method, name = Pair(cell.resampler.label, cell.classifier.label), cell.dataset.name
    if not (results and name in results.datasets and method in results.methods):
        return {}
    stored, planned = (
        _design(run, name, method) for run in (results.run, describe_run(plan, results.folder))
    )
    old, new = results.datasets[name], cell.dataset
    # The model is fitted on all the rows, of which the results may have had a sample.
    if stored != planned or (old.sha256 != new.sha256 and not old.sample):
        return {}
    if terms.IN_FOLD not in results.protocols and method.resamples:
        return {}
    scores = Scores.of(results.only([name], results.methods), protocol=terms.IN_FOLD)
    wanted = (each for each in (*_METRICS, results.run.goal) if each in METRICS and each in results.metrics)
    effects = {each: scores.by(each).mean(method) for each in wanted if not METRICS[each].of_probabilities}
    return {
        each: [None if math.isnan(number) else float(number) for number in effect]
        for each, effect in effects.items()
        if not math.isnan(effect.estimate)
    }


def _design(run: StoredRun, name: str, method: Pair) -> list[object]:
    dataset = next(each for each in run.datasets if each.name == name)
    parts = (run.parts(role)[label] for role, label in method._asdict().items())
    return [
        [part.model_dump(mode="json", exclude={"params_by_code", "decompose"}) for part in parts],
        run.config.model_dump(include={"scale", "impute", "max_categories", "costs"}),
        {key: file.sha256 for key, file in dataset.files.items()},
        dataset.options,
        run.own_files or {},
    ]
