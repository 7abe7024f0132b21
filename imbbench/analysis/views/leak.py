"""Sums up a leak test: the same experiment, run on several shuffles of its labels."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.analysis.document import Block, Bullets, Entry, Heading, Table, paragraph, score
from imbbench.analysis.stats.cells import CellMean, estimate, summarise
from imbbench.analysis.views.caveats import missing_cells
from imbbench.analysis.views.frames import TIDY_COLUMNS
from imbbench.analysis.views.words import multi_class_caption
from imbbench.results.experiment import CellName, Experiment, cell_name

CHANCE = 0.5
_BLIND_SPOTS = "Shuffling cannot reveal repeated rows, shared groups or a column that gives the label away."


def _over_shuffles(shuffles: Sequence[Experiment], cell: CellName) -> CellMean:
    each = [estimate(results, cell, "auc") for results in shuffles]
    return summarise(np.array([auc.mean for auc in each]), sum(auc.n_folds for auc in each))


def tidy_leak(shuffles: Sequence[Experiment]) -> pd.DataFrame:
    first = shuffles[0]
    rows = [
        (
            first.name,
            dataset,
            protocol,
            *method,
            "auc",
            *_over_shuffles(shuffles, cell_name(dataset, protocol, method)),
        )
        for dataset in first.datasets
        for protocol in terms.PROTOCOLS
        for method in first.methods
    ]
    return first.with_factors(pd.DataFrame(rows, columns=TIDY_COLUMNS))


def leak_blocks(shuffles: Sequence[Experiment]) -> list[Block]:
    first = shuffles[0]
    rows: list[list[Entry]] = []
    means: dict[str, list[float]] = {protocol: [] for protocol in terms.PROTOCOLS}
    for dataset in first.datasets:
        for method in first.methods:
            row: list[Entry] = [dataset, str(method), "", ""]
            for column, protocol in enumerate(terms.PROTOCOLS if method.resamples else [terms.IN_FOLD], 2):
                auc = _over_shuffles(shuffles, cell_name(dataset, protocol, method))
                row[column] = score(auc.mean, auc.std)
                if method.resamples and not math.isnan(auc.mean):
                    means[protocol].append(auc.mean)
            rows.append(row)
    finding = (
        f"The labels were shuffled, so nothing can be learned, and AUC should be {CHANCE}, which is chance."
    )
    for protocol, values in means.items():
        if values:
            finding += (
                f" Resampled methods average {np.mean(values):.3f} {protocol} (at most {max(values):.3f})."
            )
    title = (
        f"AUC on shuffled labels, mean ± standard deviation over {terms.counted(len(shuffles), 'shuffle')}"
    )
    header = ["dataset", "method", *terms.PROTOCOL_TITLES.values()]
    several = multi_class_caption(first, ["auc"])
    gaps = [bullets for results in shuffles for bullets in missing_cells(results, ["auc"], terms.PROTOCOLS)]
    causes = {item.text: item for bullets in gaps for item in bullets.items}
    return [
        Heading(f"{first.name}: leak test"),
        *paragraph(finding, terms.PROTOCOLS_DEFINED, _BLIND_SPOTS),
        *paragraph(several),
        Table(title, header, rows, 2, caption=f"{finding} {terms.PROTOCOLS_DEFINED} {several}"),
        *([Bullets(gaps[0].title, list(causes.values()))] if gaps else []),
    ]
