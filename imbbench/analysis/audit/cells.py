"""Each published number beside its reproduction under the paper's protocol, and in-fold."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.analysis.audit.consistency import Printed, judge
from imbbench.analysis.audit.numbers import MEAN_ROW, PublishedCell, PublishedGain
from imbbench.analysis.audit.papers import Kind, Reading
from imbbench.analysis.stats.cells import estimate, matched_pairs, resampler_gain
from imbbench.results.experiment import CellName, Experiment, cell_name
from imbbench.results.record import Pair

CELL_COLUMNS = [
    *["dataset", "resampler", "classifier", "metric", "protocol"],
    *["published", "decimals", "reproduced", "std", "in_fold", "gap", "consistency"],
]


def _label(kind: Kind, name: str, results: Experiment, reading: Reading) -> str:
    """The results' label for a name in a paper's table, whose letter case may differ."""
    run = results.run
    stored = {
        "dataset": [*results.datasets],
        "resampler": [*run.resamplers],
        "classifier": [*run.classifiers],
    }
    alike = [label for label in stored[kind] if label.casefold() == name.casefold()]
    return reading.label(kind, name if name in alike or not alike else alike[0])


def compare_cells(
    published: Sequence[PublishedCell], protocol: str, results: Experiment, reading: Reading
) -> pd.DataFrame:
    """A cell that the results lack has no reproduced value."""
    accuracies = {tuple(map(str.casefold, cell[:3])): cell for cell in published if cell.metric == "acc"}
    rows = []
    for cell in published:
        dataset = _label("dataset", cell.dataset, results, reading)
        method = Pair(
            _label("resampler", cell.resampler, results, reading),
            _label("classifier", cell.classifier, results, reading),
        )
        name = cell_name(dataset, protocol, method)
        mean, std, _ = estimate(results, name, cell.metric)
        in_fold = estimate(results, cell_name(dataset, terms.IN_FOLD, method), cell.metric).mean
        accuracy = accuracies.get(tuple(map(str.casefold, cell[:3]))) if cell.metric == "f1" else None
        consistency = _consistency(results, name, accuracy, cell) if accuracy else ""
        numbers = (cell.value, cell.decimals, mean, std, in_fold, mean - cell.value)
        rows.append((dataset, *method, cell.metric, name[1], *numbers, consistency))
    return pd.DataFrame(rows, columns=CELL_COLUMNS)


def _consistency(results: Experiment, name: CellName, accuracy: PublishedCell, f1: PublishedCell) -> str:
    tp, fp, tn, fn = (results.values(name, count) for count in ("tp", "fp", "tn", "fn"))
    if np.isnan(tp).any():
        return ""
    folds = list(zip((tp + fn).astype(int).tolist(), (tn + fp).astype(int).tolist(), strict=True))
    return judge(Printed.of(accuracy.value, accuracy.decimals), Printed.of(f1.value, f1.decimals), folds)


def compare_gains(
    published: Sequence[PublishedGain], protocol: str, results: Experiment, reading: Reading
) -> pd.DataFrame:
    everywhere = {row.dataset for row in published if row.dataset.casefold() != MEAN_ROW} or results.datasets
    rows = []
    for row in published:
        resampler = _label("resampler", row.resampler, results, reading)
        written = sorted(everywhere) if row.dataset.casefold() == MEAN_ROW else [row.dataset]
        datasets = [_label("dataset", name, results, reading) for name in written]
        reproduced, in_fold = (
            np.mean([resampler_gain(results, name, each, resampler, row.metric) for name in datasets])
            if matched_pairs(results, resampler)
            else np.nan
            for each in (protocol, terms.IN_FOLD)
        )
        numbers = (row.percent, 2, reproduced, np.nan, in_fold, reproduced - row.percent)
        rows.append((row.dataset, resampler, "", row.metric, protocol, *numbers, ""))
    return pd.DataFrame(rows, columns=CELL_COLUMNS)
