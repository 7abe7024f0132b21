"""What the splits of one cell, or of two, add up to. One failed, missing or undefined fold leaves no mean."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.analysis.stats.significance import ALPHA, Uncertain, corrected_mean
from imbbench.results.experiment import CellName, Experiment, Pair, cell_name


class CellMean(NamedTuple):
    mean: float
    std: float
    n_folds: int
    """The folds that have a value."""


def estimate(results: Experiment, cell: CellName, metric: str, pooled: bool = False) -> CellMean:
    """Over the folds or, if `pooled` and the metric comes from counts, over the repeats."""
    values = counted = results.values(cell, metric)
    if pooled and results.metrics[metric].of_counts and metric in results.run.metrics:
        values = results.metrics[metric].from_counts(results.confusion(cell, pooled=True))
        counted = results.values(cell, "test_rows")
    std = values.std(ddof=1) if len(values) > 1 else np.nan
    return CellMean(float(values.mean()), float(std), int(np.isfinite(counted).sum()))


def why_undefined(results: Experiment, cell: CellName, metric: str) -> str:
    """An empty string where the mean is defined."""
    rows, expected = list(results.rows_of.get(cell, ())), results.planned_cells.get(cell, 0)
    undefined = int(np.isnan(results.values(cell, metric)).sum())
    if not undefined:
        return ""
    if len(rows) < expected or not expected:
        return f"{expected - len(rows)} of {expected} folds are missing" if len(rows) else "not run"
    stored = results.scores.iloc[rows]
    faulty = stored[stored["status"] != terms.OK]
    if faulty.empty:
        title, when = results.metrics[metric].title, results.metrics[metric].undefined_when
        if metric not in results.run.metrics:
            return why_not_stored(results, metric)
        if metric == "mean_risk" and len(results.datasets[cell[0]].classes) > 2:
            return f"{title} needs two classes"
        return f"{title} is undefined in {undefined} of {expected} folds{f': {when}' if when else ''}"
    status, reason = faulty.iloc[0][["status", "reason"]]
    what = status if status == terms.INFEASIBLE else f"{len(faulty)} of {expected} folds failed"
    return f"{what}: {reason}"


def why_not_stored(results: Experiment, metric: str) -> str:
    return f"{results.metrics[metric].title} is newer than these results. Run their config again to get it"


def by_cell(results: Experiment, protocol: str, value: Callable[[CellName], float]) -> pd.DataFrame:
    """Datasets × methods, with a column for each method's name."""
    rows = [[value(cell_name(name, protocol, each)) for each in results.methods] for name in results.datasets]
    return pd.DataFrame(rows, list(results.datasets), list(map(str, results.methods)))


def mean_matrix(
    results: Experiment, metric: str, protocol: str, methods: Sequence[Pair] = ()
) -> pd.DataFrame:
    """A method that was not run has a column of NaN."""
    means = by_cell(results, protocol, lambda cell: results.values(cell, metric).mean())
    return means.reindex(columns=list(map(str, methods))) if methods else means


def split_mean(results: Experiment, dataset: str, values: np.ndarray) -> Uncertain:
    """The mean of a value for each of the dataset's splits."""
    return corrected_mean(
        values, results.test_over_training(dataset), results.datasets[dataset].distinct_splits
    )


def bootstrap_interval(results: Experiment, cell: CellName, metric: str) -> tuple[float, float]:
    """The middle 95% of a score on a test file, or NaN where it is undefined in any sample."""
    draws = results.bootstrap(cell, metric)
    low, high = (np.nan, np.nan) if draws is None else np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2])
    return float(low), float(high)


def prevalence(results: Experiment, cell: CellName) -> float:
    """The positive class's share of the test rows, as a mean over the folds."""
    positives = results.values(cell, "tp") + results.values(cell, "fn")
    return float(np.mean(positives / results.values(cell, "test_rows")))


def repeat_counts(results: Experiment, cell: CellName) -> np.ndarray:
    """The test rows of the average repeat, by true class and predicted class."""
    return results.confusion(cell, pooled=True).counts.mean(axis=0)


def class_scores(results: Experiment, cell: CellName) -> tuple[np.ndarray, np.ndarray]:
    """Each class's recall and precision, which are NaN for one that is never tested, or never predicted.

    They come from the counts of all splits together, since one split may hold few rows of a class, or none.
    """
    counts = repeat_counts(results, cell)
    with np.errstate(invalid="ignore"):
        return counts.diagonal() / counts.sum(axis=1), counts.diagonal() / counts.sum(axis=0)


def sets_threshold(results: Experiment, method: Pair) -> bool:
    return results.run.classifiers[method.classifier].threshold is not None


def chosen_thresholds(results: Experiment, cell: CellName) -> np.ndarray:
    """One for each split or, with more than two classes, a row of weights. Empty where the method sets none."""
    return np.array([chosen["threshold"] for chosen in results.chosen(cell) if "threshold" in chosen], float)


def matched_pairs(results: Experiment, resampler: str) -> list[tuple[Pair, Pair]]:
    """Each method that uses the resampler, with the same classifier unresampled."""
    plain = {method.classifier: method for method in results.methods if not method.resamples}
    resampled = (method for method in results.methods if method.resamples and method.resampler == resampler)
    return [(method, plain[method.classifier]) for method in resampled if method.classifier in plain]


def resampler_gain(
    results: Experiment, dataset: str, protocol: str, resampler: str, metric: str, pooled: bool = False
) -> float:
    """The percentage by which a resampler raises the mean over the classifiers that also ran without one."""
    with_it = without = 0.0
    for method, plain in matched_pairs(results, resampler):
        with_it += estimate(results, cell_name(dataset, protocol, method), metric, pooled).mean
        without += estimate(results, cell_name(dataset, protocol, plain), metric, pooled).mean
    return 100 * (with_it / without - 1) if without > 0 else np.nan
