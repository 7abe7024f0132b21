"""Where the control gains: against each dataset's imbalance ratio, and against its overlap."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from imbbench.analysis.figures import style
from imbbench.analysis.figures.point_labels import label_points
from imbbench.analysis.figures.request import CannotDraw, Request, Unsuited
from imbbench.analysis.figures.rows import dataset_of
from imbbench.analysis.stats.control import control_families
from imbbench.analysis.stats.scores import require_direction
from imbbench.data.diagnostics.difficulty import measure_difficulty
from imbbench.data.sources.catalogue import catalogue
from imbbench.results.experiment import Experiment, Pair

_FEWEST_DATASETS = 3
_MOST_NAMED = 5


def gain(request: Request) -> Iterator[Figure]:
    results, control = request.results, request.control
    if control is None:
        raise Unsuited("it needs a method to compare with the others. Name one with --control.")
    require_direction(results, request.scores.metric)
    gains = gains_by_dataset(request, control)
    if len(gains) < _FEWEST_DATASETS:
        raise CannotDraw(
            f"it needs {_FEWEST_DATASETS} datasets on which {control} and all its rivals have a number, and "
            f"{results.name} has {len(gains)}."
        )
    sizes = {name: results.datasets[name].class_sizes for name in gains.index}
    ratios = pd.Series({name: max(each) / min(each) for name, each in sizes.items()})
    overlaps = pd.Series({name: _overlap(results, name) for name in gains.index}).dropna()
    measures = {"imbalance ratio": ratios}
    if len(overlaps) >= _FEWEST_DATASETS:
        measures["overlap"] = overlaps
    name = style.short(request.name(control))
    title = request.title(f"the gain of {name} against {' and '.join(measures)}")
    figure, axes = style.panels(title, gains.shape[1] * len(measures), len(measures), 2.3, sharey="row")
    views = dict(zip(axes, product(gains, measures), strict=True))
    for panel, (rivals, measure) in views.items():
        _draw(panel, measure, measures[measure], gains[rivals])
        if measure != "overlap":
            panel.set_ylabel(f"gain in {request.scores.title} over\n{style.wrapped(rivals, 34)}")
    note = f"Each point is a dataset, and {name} is better where its gain is above 0."
    if len(families := control_families(results, control)) > 1:
        note += f" Gains are means over {len(families)} classifiers."
    if "overlap" in measures:
        note += " The overlap is the share of minority rows whose nearest neighbour is of another class (N3)."
    if any(len(values) < len(results.datasets) for values in measures.values()):
        note += " A dataset is left out where a score or its overlap is unknown."
    style.explained(figure, note).draw_without_rendering()
    for panel, (rivals, measure) in views.items():
        shown = gains.loc[measures[measure].index, rivals]
        unusual = (shown - shown.median()).abs().sort_values(ascending=False, kind="stable").index
        points = np.column_stack([measures[measure][unusual], shown[unusual]])
        label_points(panel, points, unusual, [{}] * _MOST_NAMED)
    yield figure


def gains_by_dataset(request: Request, control: str) -> pd.DataFrame:
    """A column for the gain over all rivals, and one for that over no resampling if it is one of several.

    A gain is positive where the control is better. A dataset that lacks any of the numbers is left out.
    """
    results, scores = request.results, request.scores
    pairs = [(own, rival) for own, rivals in control_families(results, control).items() for rival in rivals]
    if not pairs:
        raise Unsuited(f"{control} has no rival in {results.name}.")
    rivals = {request.name(rival.resampler if own.resampler == control else rival) for own, rival in pairs}
    name = f"the mean of {len(rivals)} rivals" if len(rivals) > 1 else next(iter(rivals))
    plain = [(own, rival) for own, rival in pairs if own.resamples and rival == Pair("none", own.classifier)]
    groups = {name: pairs} if len(plain) < len(pairs) else {}
    if plain:
        groups["no resampling"] = plain
    mean_of = dict(zip(results.methods, scores.direction * scores.matrix.to_numpy().T, strict=True))
    gains = {
        name: np.mean([mean_of[own] - mean_of[rival] for own, rival in group], axis=0)
        for name, group in groups.items()
    }
    return pd.DataFrame(gains, index=list(results.datasets)).dropna()


def _overlap(results: Experiment, name: str) -> float:
    """From the catalogue if the dataset is as bundled. NaN if its rows are not to be had."""
    stored = results.datasets[name]
    entry = catalogue().get(stored.bundled or "")
    size = stored.rows, stored.features, stored.positives
    if entry and size == (entry.rows, entry.features, entry.minority):
        return entry.overlap
    try:
        difficulty = measure_difficulty(dataset_of(results, name))
    except CannotDraw:
        return np.nan
    return difficulty.overlap if difficulty else np.nan


def _draw(panel: Axes, measure: str, values: pd.Series, gains: pd.Series) -> None:
    gains = gains[values.index]
    panel.axhline(0, color=style.GREY, linewidth=0.8)
    panel.plot(values, gains, "o", color=style.BLUE, markersize=4, alpha=0.75, markeredgewidth=0)
    if measure == "overlap":
        panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    elif values.max() >= 10 * values.min():
        style.log_x_axis(panel)
    if values.nunique() > 1 and gains.nunique() > 1:
        correlation = f"{values.corr(gains, method='spearman'):.2f}".replace("-", "−")
        panel.set_title(f"Spearman's ρ = {correlation}", loc="right", fontsize=8)
    panel.set_xlabel(measure)
    panel.margins(0.08)
    panel.grid()
