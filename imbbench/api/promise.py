"""What cross-validation promised of a model, which the model takes along for `evaluate`."""

import math
from contextlib import suppress
from pathlib import Path

from imbbench import terms
from imbbench.analysis.stats.pick import promised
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
    # The model is fitted on all the rows, so the results of a sample are known by their file.
    by_file, runs = bool(results.datasets[name].sample), (results.run, describe_run(plan, results.folder))
    stored, planned = (_design(run, name, method, by_file) for run in runs)
    if stored != planned or (terms.IN_FOLD not in results.protocols and method.resamples):
        return {}
    scores = Scores.of(results.only([name], results.methods), protocol=terms.IN_FOLD)
    wanted = (each for each in (*_METRICS, results.run.goal) if each in METRICS and each in results.metrics)
    effects = {
        each: promised(scores.by(each), method) for each in wanted if not METRICS[each].of_probabilities
    }
    return {
        each: [None if math.isnan(number) else float(number) for number in effect]
        for each, effect in effects.items()
        if not math.isnan(effect.estimate)
    }


def _design(run: StoredRun, name: str, method: Pair, by_file: bool) -> list[object]:
    dataset = next(each for each in run.datasets if each.name == name)
    parts = (run.parts(role)[label] for role, label in method._asdict().items())
    return [
        [part.model_dump(mode="json", exclude={"params_by_code", "decompose"}) for part in parts],
        run.config.model_dump(include={"scale", "impute", "max_categories", "costs"}),
        [dataset.options, *(file.sha256 for file in dataset.files.values())] if by_file else dataset.sha256,
        dataset.options.get("gap"),
        run.own_files or {},
    ]
