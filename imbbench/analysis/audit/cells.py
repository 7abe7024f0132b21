"""Each published number beside ours, and whether a row's printed accuracy and F1 can both be true."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from imbbench import terms
from imbbench.analysis.audit.numbers import MEAN_ROW, Published
from imbbench.analysis.audit.papers import Kind, Reading
from imbbench.analysis.stats.cells import estimate, resampler_gain
from imbbench.results.experiment import CellName, Experiment, Pair, cell_name

CELL_COLUMNS = [
    *["dataset", "resampler", "classifier", "metric", "protocol"],
    *["published", "decimals", "reproduced", "std", "in_fold", "gap", "consistency"],
]
Consistency = Literal["consistent", "not as pooled counts", "impossible"]


def beside_ours(
    published: Sequence[Published], protocol: str, results: Experiment, reading: Reading
) -> Iterator[tuple]:
    """Rows of `CELL_COLUMNS`, for cells or for gains. One that the results lack has no reproduced value."""
    run, datasets = results.run, results.datasets
    stored = {"dataset": [*datasets], "resampler": [*run.resamplers], "classifier": [*run.classifiers]}

    def label(kind: Kind, name: str) -> str:
        """The results' label for a name in a paper's table, whose letter case may differ."""
        alike = [each for each in stored[kind] if each.casefold() == name.casefold()]
        return reading.label(kind, name if name in alike or not alike else alike[0])

    def gain(row: Published, protocol: str) -> float:
        names = sorted(named or datasets) if row.dataset.casefold() == MEAN_ROW else [row.dataset]
        gains = [resampler_gain(results, name, protocol, row.resampler, row.metric) for name in names]
        return float(np.mean(gains))

    rows = []
    for row in published:
        labels = label("dataset", row[0]), label("resampler", row[1]), label("classifier", row[2])
        rows.append(Published(*labels, *row[3:]))
    named = {row.dataset for row in rows if row.dataset.casefold() != MEAN_ROW}
    accuracies = {row[:3]: row for row in rows if row.metric == "acc"}
    for row in rows:
        if row.classifier:
            method = Pair(row.resampler, row.classifier)
            cell, fair = (cell_name(row.dataset, each, method) for each in (protocol, terms.IN_FOLD))
            ours, std, _ = estimate(results, cell, row.metric)
            accuracy = accuracies.get(row[:3]) if row.metric == "f1" else None
            fit = _consistency(results, cell, accuracy, row) if accuracy else ""
            ran, in_fold = cell[1], estimate(results, fair, row.metric).mean
        else:
            ran, ours, std, in_fold, fit = protocol, gain(row, protocol), np.nan, gain(row, terms.IN_FOLD), ""
        yield *row[:4], ran, row.value, row.decimals, ours, std, in_fold, ours - row.value, fit


def _consistency(results: Experiment, cell: CellName, accuracy: Published, f1: Published) -> str:
    tp, fp, tn, fn = (results.values(cell, count) for count in ("tp", "fp", "tn", "fn"))
    if np.isnan(tp).any():
        return ""
    folds = list(zip((tp + fn).astype(int).tolist(), (tn + fp).astype(int).tolist(), strict=True))
    return judge(Printed.of(accuracy.value, accuracy.decimals), Printed.of(f1.value, f1.decimals), folds)


class Printed(NamedTuple):
    """The values that round to a printed one."""

    low: float
    high: float

    @classmethod
    def of(cls, value: float, decimals: int) -> "Printed":
        slack = 0.5 * 10.0**-decimals + 1e-9
        return cls(value - slack, value + slack)

    def or_truncated(self) -> "Printed":
        """Also those that give it when their further digits are cut off."""
        return self._replace(high=self.high + (self.high - self.low) / 2)


def judge(acc: Printed, f1: Printed, folds: Sequence[tuple[int, int]]) -> Consistency:
    """Whether any confusion counts give both. `folds` holds each test fold's positive and negative rows."""
    if _pooled_counts_fit(acc, f1, *map(sum, zip(*folds, strict=True))):
        return "consistent"
    may_fit = _fold_means_may_fit(acc.or_truncated(), f1.or_truncated(), folds)
    return "not as pooled counts" if may_fit else "impossible"


def _f1(positives: int, missed: np.ndarray, errors: np.ndarray | int) -> np.ndarray:
    tp = positives - missed
    return 2 * tp / (2 * tp + errors)


def _error_counts(acc: Printed, fewest_rows: int, most_rows: int) -> range:
    return range(max(0, int(np.ceil((1 - acc.high) * fewest_rows))), int((1 - acc.low) * most_rows) + 1)


def _pooled_counts_fit(acc: Printed, f1: Printed, positives: int, negatives: int) -> bool:
    for errors in _error_counts(acc, positives + negatives, positives + negatives):
        values = _f1(positives, np.arange(max(0, errors - negatives), min(errors, positives) + 1), errors)
        if ((f1.low <= values) & (values <= f1.high)).any():
            return True
    return False


def _fold_means_may_fit(acc: Printed, f1: Printed, folds: Sequence[tuple[int, int]]) -> bool:
    """False is a proof: for each total of errors, no way to deal them out brings the mean F1 into range."""
    sizes = [sum(fold) for fold in folds]
    totals = _error_counts(acc, len(folds) * min(sizes), len(folds) * max(sizes))
    lowest, highest = np.full(totals.stop, np.inf), np.full(totals.stop, -np.inf)
    lowest[0] = highest[0] = 0
    for positives, negatives in folds:
        errors = np.arange(min(positives + negatives + 1, totals.stop))
        # A miss costs F1 more than a false alarm does.
        lowest = _best_sums(lowest, _f1(positives, np.minimum(errors, positives), errors))
        highest = -_best_sums(-highest, -_f1(positives, np.maximum(errors - negatives, 0), errors))
    reachable = (lowest / len(folds) <= f1.high) & (highest / len(folds) >= f1.low)
    return bool(reachable[totals.start :].any())


def _best_sums(so_far: np.ndarray, this_fold: np.ndarray) -> np.ndarray:
    """The least sum for each total of errors, with one more fold."""
    sums = np.full(len(so_far), np.inf)
    for errors, value in enumerate(this_fold):
        np.minimum(sums[errors:], so_far[: len(so_far) - errors] + value, out=sums[errors:])
    return sums
