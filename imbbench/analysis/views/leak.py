"""Sums up a leak test: the same experiment, run on several shuffles of its labels."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.analysis.document import Block, Bullets, Entry, Heading, by_rows, paragraph, score
from imbbench.analysis.stats.cells import estimate
from imbbench.analysis.views.caveats import missing_cells
from imbbench.analysis.views.frames import tidy
from imbbench.analysis.views.tables import runs_of
from imbbench.analysis.views.words import multi_class_caption
from imbbench.results.experiment import Experiment, cell_name

CHANCE = 0.5
_BLIND_SPOTS = "Shuffling cannot reveal repeated rows, shared groups or a column that gives the label away."


def tidy_leak(shuffles: Sequence[Experiment]) -> pd.DataFrame:
    """The mean and the standard deviation are over the shuffles."""
    tables = [tidy(results, ["auc"], terms.PROTOCOLS) for results in shuffles]
    means, n_folds = pd.DataFrame([each["mean"] for each in tables]), sum(each["n_folds"] for each in tables)
    return tables[0].assign(mean=means.mean(skipna=False), std=means.std(skipna=False), n_folds=n_folds)


def leak_blocks(shuffles: Sequence[Experiment]) -> list[Block]:
    first, rows = shuffles[0], dict[tuple[str, str], dict[str, Entry]]()
    resampled: dict[str, list[float]] = {}
    for dataset in first.datasets:
        for method, protocol in runs_of(first, terms.PROTOCOLS):
            cell = cell_name(dataset, protocol, method)
            means = np.array([estimate(results, cell, "auc").mean for results in shuffles])
            row = rows.setdefault((dataset, str(method)), {"dataset": dataset, "method": str(method)})
            row[terms.PROTOCOL_TITLES[protocol]] = score(means.mean(), means.std(ddof=1))
            if method.resamples and np.isfinite(means).all():
                resampled.setdefault(protocol, []).append(means.mean())
    finding = (
        f"The labels were shuffled, so nothing can be learned, and AUC should be {CHANCE}, which is chance."
    )
    for protocol, values in resampled.items():
        finding += f" Resampled methods average {np.mean(values):.3f} {protocol} (at most {max(values):.3f})."
    notes = finding, terms.PROTOCOLS_DEFINED, _BLIND_SPOTS, multi_class_caption(first, ["auc"])
    title = f"AUC on shuffled labels, mean ± standard deviation over {len(shuffles)} shuffles"
    gaps = [bullets for results in shuffles for bullets in missing_cells(results, ["auc"], terms.PROTOCOLS)]
    causes = {item.text: item for bullets in gaps for item in bullets.items}
    table = by_rows(title, list(rows.values()), 2, " ".join(notes))
    why = [Bullets(gaps[0].title, list(causes.values()))] if gaps else []
    return [Heading(f"{first.name}: leak test"), *paragraph(*notes), table, *why]
