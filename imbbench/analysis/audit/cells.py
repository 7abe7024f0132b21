"""Each published number beside its reproduction under the paper's protocol, and in-fold."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.analysis.audit.consistency import Printed, judge
from imbbench.analysis.audit.numbers import MEAN_ROW, PublishedCell
from imbbench.analysis.audit.published import Paper
from imbbench.analysis.summary import estimate, matched_pairs, resampler_gain
from imbbench.results.experiment import Experiment, Pair, cell_name

CELL_COLUMNS = [
    *["dataset", "resampler", "classifier", "metric", "protocol"],
    *["published", "decimals", "reproduced", "std", "in_fold", "gap", "consistency"],
]


def _spelt(name: str, known: Iterable[str]) -> str:
    """The results' spelling of a name from a paper's table."""
    labels = list(known)
    return (
        name
        if name in labels
        else next((label for label in labels if label.casefold() == name.casefold()), name)
    )


def compare_cells(paper: Paper, results: Experiment) -> pd.DataFrame:
    """A cell that the results lack has no reproduced value."""
    cells = [
        cell._replace(
            dataset=_spelt(cell.dataset, results.datasets),
            resampler=_spelt(cell.resampler, results.run.resamplers),
            classifier=_spelt(cell.classifier, results.run.classifiers),
        )
        for cell in paper.cells
    ]
    by_name = {cell[:4]: cell for cell in cells}
    rows = []
    for cell in cells:
        method = Pair(cell.resampler, cell.classifier)
        name = cell_name(cell.dataset, paper.file.protocol, method)
        reproduced = estimate(results, name, cell.metric)
        in_fold = estimate(results, cell_name(cell.dataset, terms.IN_FOLD, method), cell.metric)
        accuracy = by_name.get((*cell[:3], "acc")) if cell.metric == "f1" else None
        consistency = _consistency(results, name, accuracy, cell) if accuracy else ""
        numbers = (
            cell.value,
            cell.decimals,
            reproduced.mean,
            reproduced.std,
            in_fold.mean,
            reproduced.mean - cell.value,
        )
        rows.append((*cell[:4], name[1], *numbers, consistency))
    return pd.DataFrame(rows, columns=CELL_COLUMNS)


def _consistency(
    results: Experiment, name: tuple[str, str, str, str], accuracy: PublishedCell, f1: PublishedCell
) -> str:
    tp, fp, tn, fn = (results.values(name, count) for count in ("tp", "fp", "tn", "fn"))
    if np.isnan(tp).any():
        return ""
    folds = list(zip((tp + fn).astype(int).tolist(), (tn + fp).astype(int).tolist(), strict=True))
    return judge(Printed.of(accuracy.value, accuracy.decimals), Printed.of(f1.value, f1.decimals), folds)


def compare_gains(paper: Paper, results: Experiment) -> pd.DataFrame:
    named = (row.dataset for row in paper.gains if row.dataset.casefold() != MEAN_ROW)
    everywhere = list(dict.fromkeys(named)) or list(results.datasets)
    rows = []
    for row in paper.gains:
        resampler = _spelt(row.resampler, results.run.resamplers)
        datasets = everywhere if row.dataset.casefold() == MEAN_ROW else [row.dataset]
        reproduced, in_fold = (
            np.mean(
                [
                    resampler_gain(results, _spelt(d, results.datasets), protocol, resampler, row.metric)
                    for d in datasets
                ]
            )
            if matched_pairs(results, resampler)
            else np.nan
            for protocol in (paper.file.protocol, terms.IN_FOLD)
        )
        numbers = (row.percent, 2, reproduced, np.nan, in_fold, reproduced - row.percent)
        rows.append((row.dataset, resampler, "", row.metric, paper.file.protocol, *numbers, ""))
    return pd.DataFrame(rows, columns=CELL_COLUMNS)
