"""Means over folds and over datasets. One failed, missing or undefined fold leaves a mean undefined."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.analysis import statistics
from imbbench.analysis.caveats import why_undefined
from imbbench.evaluation.metrics import METRICS
from imbbench.results.experiment import CellName, Experiment, Pair, cell_name

TIDY_COLUMNS = [
    "experiment",
    "dataset",
    "protocol",
    "resampler",
    "classifier",
    "metric",
    "mean",
    "std",
    "n_folds",
]


class Estimate(NamedTuple):
    mean: float
    std: float
    n_folds: int
    """The folds that have a value."""


def summarise(values: np.ndarray, n_folds: int) -> Estimate:
    return Estimate(float(values.mean()), float(values.std(ddof=1)) if len(values) > 1 else np.nan, n_folds)


def estimate(results: Experiment, cell: CellName, metric: str, pooled: bool = False) -> Estimate:
    counted_by = "test_rows" if _can_pool(results, metric) and pooled else metric
    n_folds = int(np.isfinite(results.values(cell, counted_by)).sum())
    return summarise(_values(results, cell, metric, pooled), n_folds)


def _values(results: Experiment, cell: CellName, metric: str, pooled: bool) -> np.ndarray:
    """The metric on each fold or, if it is pooled, on each repeat."""
    if pooled and _can_pool(results, metric):
        return results.metrics[metric].from_counts(results.confusion(cell, pooled=True))
    return results.values(cell, metric)


def _can_pool(results: Experiment, metric: str) -> bool:
    return results.metrics[metric].of_counts is not None and metric in results.run.metrics


class MethodMean(NamedTuple):
    """A method's mean over all of an experiment's datasets."""

    method: Pair
    mean: float
    """NaN if any dataset has no number."""
    low: float
    high: float
    """The ends of the 95% interval. They are NaN without a mean, and where one split leaves the noise unknown."""
    why_undefined: str
    """Empty where there is a mean."""


def method_means(results: Experiment, metric: str, protocol: str, pooled: bool = False) -> list[MethodMean]:
    """The one mean of each method that every view shows, best first. Those without a mean come last.

    Every dataset counts equally, and none is dropped because some method failed on it. `interval_basis` says
    in words how the intervals are made. Where neither more nor less is better, the config's order is kept.
    """
    means = [method_mean(results, method, metric, protocol, pooled) for method in results.methods]
    direction = results.metrics[metric].direction
    return sorted(means, key=lambda each: math.inf if each.why_undefined else -direction * each.mean)


def method_mean(
    results: Experiment, method: Pair, metric: str, protocol: str, pooled: bool = False
) -> MethodMean:
    cells = [cell_name(dataset, protocol, method) for dataset in results.datasets]
    by_dataset = np.array([_values(results, cell, metric, pooled).mean() for cell in cells])
    if gaps := [cell for cell, mean in zip(cells, by_dataset, strict=True) if math.isnan(mean)]:
        reason = why_undefined(results, gaps[0], metric)
        if len(cells) > 1 and metric in results.run.metrics:
            reason = f"no number on {terms.listed((cell[0] for cell in gaps), 3)} ({reason})"
        return MethodMean(method, np.nan, np.nan, np.nan, reason)
    mean = float(by_dataset.mean())
    if len(cells) == 1 and results.datasets[cells[0][0]].split == "test-file":
        return MethodMean(method, mean, *bootstrap_interval(results, cells[0], metric), "")
    sample = by_dataset if len(cells) > 1 else results.values(cells[0], metric)
    margin = _uncertain_mean(results, sample).margin()
    bounds = METRICS[metric].bounds if metric in METRICS else (-np.inf, np.inf)
    low, high = np.clip([mean - margin, mean + margin], *bounds)
    return MethodMean(method, mean, float(low), float(high), "")


def mean_difference(
    results: Experiment, method: Pair, other: Pair, metric: str, protocol: str
) -> statistics.Uncertain:
    """One method's mean less another's, paired on the datasets, splits or bootstrap samples that they share."""
    if len(results.datasets) > 1:
        means = mean_matrix(results, metric, protocol, [method, other]).to_numpy()
        return _uncertain_mean(results, means[:, 0] - means[:, 1])
    (dataset,) = results.datasets
    return difference_on(results, dataset, method, other, metric, protocol)


def difference_on(
    results: Experiment, dataset: str, method: Pair, other: Pair, metric: str, protocol: str
) -> statistics.Uncertain:
    """One method's mean less another's on one dataset, paired on its splits or bootstrap samples."""
    cell, other_cell = (cell_name(dataset, protocol, each) for each in (method, other))
    differences = results.values(cell, metric) - results.values(other_cell, metric)
    draws, other_draws = results.bootstrap(cell, metric), results.bootstrap(other_cell, metric)
    if draws is None or other_draws is None:
        return statistics.corrected_mean(differences, results.test_over_training(dataset))
    return statistics.Uncertain(
        float(differences.mean()), float(np.std(draws - other_draws, ddof=1)), len(draws) - 1
    )


def _uncertain_mean(results: Experiment, sample: np.ndarray) -> statistics.Uncertain:
    """The sample holds a value for each dataset or, if there is only one, for each of its splits."""
    datasets = results.run.datasets
    if len(datasets) == 1:
        return statistics.corrected_mean(sample, results.test_over_training(datasets[0].name))
    sources = [dataset.origin for dataset in datasets]
    return statistics.clustered_mean(sample, sources if len(set(sources)) > 1 else list(results.datasets))


def interval_basis(results: Experiment) -> str:
    """A sentence that says what the intervals of `method_means` cover."""
    datasets = results.run.datasets
    n_sources = len({dataset.origin for dataset in datasets})
    if len(datasets) == 1:
        if datasets[0].split == "test-file":
            return "The 95% intervals come from drawing the test rows again at random (the bootstrap)."
        return "The 95% intervals come from the spread between splits, widened because splits share training rows."
    basis = "The 95% intervals come from the spread between datasets"
    if n_sources == 1:
        return f"{basis}. These are all cut from one source, so the intervals are too narrow."
    if n_sources < len(datasets):
        return f"{basis}, and allow for their being cut from only {n_sources} sources."
    return f"{basis}."


def bootstrap_interval(results: Experiment, cell: CellName, metric: str) -> tuple[float, float]:
    """The middle 95% of a score on a test file, or NaN where it is undefined in any sample."""
    draws = results.bootstrap(cell, metric)
    if draws is None:
        return np.nan, np.nan
    low, high = np.quantile(draws, [statistics.ALPHA / 2, 1 - statistics.ALPHA / 2])
    return float(low), float(high)


def prevalence(results: Experiment, cell: CellName) -> float:
    """The positive class's share of the test rows, as a mean over the folds."""
    positives = results.values(cell, "tp") + results.values(cell, "fn")
    return float(np.mean(positives / results.values(cell, "test_rows")))


class ClassScores(NamedTuple):
    """A value for each class. It is NaN for a class that is never tested, or never predicted."""

    recall: np.ndarray
    precision: np.ndarray


def class_scores(results: Experiment, cell: CellName) -> ClassScores:
    """From the counts of all splits together, since one split may hold few rows of a class, or none."""
    counts = results.confusion(cell).counts.sum(axis=0)
    with np.errstate(invalid="ignore"):
        return ClassScores(counts.diagonal() / counts.sum(axis=1), counts.diagonal() / counts.sum(axis=0))


def default_metric(results: Experiment, among: Sequence[str] | None = None) -> str:
    """What answers and ranks go by: of the metrics shown, cost, then AUC, then the first with a better end."""
    shown = results.run.config.metrics if among is None else among
    ordered = [name for name in shown if results.metrics[name].direction]
    if "cost" in ordered and results.run.config.costs:
        return "cost"
    return "auc" if "auc" in ordered or not ordered else ordered[0]


def value_format(results: Experiment, metric: str) -> str:
    """Three decimals. A metric with no fixed scale, such as a cost, gets three or four significant digits."""
    if metric not in results.run.metrics or (metric in METRICS and math.isfinite(METRICS[metric].bounds[1])):
        return ".3f"
    sizes = results.scores[metric].abs()
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if sizes.empty:
        return ".3f"
    power = math.floor(math.log10(sizes.median()))
    if not -6 <= power <= 9:
        return ".2e"
    return f",.{max(0, 3 - power) if power >= 0 else 2 - power}f"


def mean_matrix(
    results: Experiment, metric: str, protocol: str, methods: Sequence[Pair] | None = None
) -> pd.DataFrame:
    """Datasets × methods, with a column for each method's name."""
    methods = results.methods if methods is None else methods
    means = [
        [results.values(cell_name(d, protocol, m), metric).mean() for m in methods] for d in results.datasets
    ]
    return pd.DataFrame(means, index=list(results.datasets), columns=list(map(str, methods)))


def tidy(
    results: Experiment, metrics: Sequence[str], protocols: Sequence[str], pooled: bool = False
) -> pd.DataFrame:
    rows = [
        (results.name, dataset, protocol, *method, metric, *estimate(results, cell, metric, pooled))
        for dataset in results.datasets
        for protocol in protocols
        for method in results.methods
        if (cell := cell_name(dataset, protocol, method)) in results.planned_cells
        for metric in metrics
    ]
    return pd.DataFrame(rows, columns=TIDY_COLUMNS)


def gain_percent(new: float, old: float) -> float:
    return 100 * (new / old - 1) if old > 0 else np.nan


def resampler_gain(
    results: Experiment, dataset: str, protocol: str, resampler: str, metric: str, pooled: bool = False
) -> float:
    """The percentage by which a resampler raises the mean over the classifiers that also ran without one."""
    with_it, without = (
        np.mean(
            [estimate(results, cell_name(dataset, protocol, method), metric, pooled).mean for method in side]
        )
        for side in zip(*matched_pairs(results, resampler), strict=True)
    )
    return gain_percent(float(with_it), float(without))


def matched_pairs(results: Experiment, resampler: str) -> list[tuple[Pair, Pair]]:
    """Each method that uses the resampler, with the same classifier unresampled."""
    plain = {method.classifier: method for method in results.methods if not method.resamples}
    resampled = (method for method in results.methods if method.resamples and method.resampler == resampler)
    return [(method, plain[method.classifier]) for method in resampled if method.classifier in plain]
