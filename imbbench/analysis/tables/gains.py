"""Tables of each resampler's gain over no resampling."""

import numpy as np

from imbbench import terms
from imbbench.analysis.classes import multi_class_caption
from imbbench.analysis.document import Entry, Table, number
from imbbench.analysis.summary import matched_pairs, resampler_gain
from imbbench.analysis.tables.view import ScoreView
from imbbench.comparison.panel import is_panel

_FEW_RESAMPLERS = 3


def gain_tables(view: ScoreView) -> list[Table]:
    """None for many resamplers, or for the panel of `compare`, which tests its gains."""
    results = view.results
    resamplers = [label for label in results.run.resamplers if matched_pairs(results, label)]
    metrics = [metric for metric in view.metrics if results.metrics[metric].direction]
    if len(resamplers) > _FEW_RESAMPLERS or not metrics or is_panel(results.methods):
        return []
    return [_gain_table(view, resampler, metrics) for resampler in resamplers]


def _gain_table(view: ScoreView, resampler: str, metrics: list[str]) -> Table:
    results = view.results
    gains = {
        (dataset, protocol): [
            resampler_gain(results, dataset, protocol, resampler, metric, view.pooled) for metric in metrics
        ]
        for dataset in results.datasets
        for protocol in view.protocols
    }
    named = list(gains.items())
    if len(results.datasets) > 1:
        for protocol in view.protocols:
            means = np.mean([gains[name, protocol] for name in results.datasets], axis=0)
            named.append((("mean", protocol), means))
    rows: list[list[Entry]] = [
        [*view.labels(name, protocol), *(number(gain, "+.2f") for gain in by_metric)]
        for (name, protocol), by_metric in named
    ]
    classifiers = terms.counted(len(matched_pairs(results, resampler)), "classifier")
    title = f"Gain of {resampler} over no resampling, in % of the mean over {classifiers}"
    if losses := [view.title(metric) for metric in metrics if results.metrics[metric].direction < 0]:
        title += f" (for {terms.joined(losses)}, a rise is worse)"
    labels = view.labels("dataset")
    caption = f"{multi_class_caption(results, metrics)} {view.protocols_defined}".strip()
    return Table(
        title, [*labels, *map(view.title, metrics)], rows, len(labels), len(named) - len(gains), caption
    )
