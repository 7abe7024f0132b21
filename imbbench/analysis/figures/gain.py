"""Where the control gains: against each dataset's imbalance ratio, and against its overlap."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, PercentFormatter
from matplotlib.transforms import Bbox

from imbbench import terms
from imbbench.analysis.control import control_families, require_direction
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw, Drawn, Request, Unsuited
from imbbench.analysis.summary import default_metric, mean_matrix
from imbbench.data.sources.catalogue import catalogue
from imbbench.results.experiment import Experiment, Pair

_FEWEST_DATASETS = 3
_MOST_NAMED = 8


def gain(request: Request) -> Iterator[Drawn]:
    results, control = request.results, request.control
    if control is None:
        raise Unsuited("it needs a method to compare with the others. Name one with --control.")
    metric = default_metric(results)
    require_direction(results, metric)
    gains = gains_by_dataset(results, control, metric, request.protocol)
    if len(gains) < _FEWEST_DATASETS:
        raise CannotDraw(
            f"it needs {_FEWEST_DATASETS} datasets on which {control} and all its rivals have a number, and "
            f"{results.name} has {len(gains)}."
        )
    sizes = {name: results.datasets[name].class_sizes for name in gains.index}
    ratios = pd.Series({name: max(each) / min(each) for name, each in sizes.items()})
    overlaps, why_missing = overlaps_of(request, list(gains.index))
    measures = {"imbalance ratio": ratios}
    if len(overlaps) >= _FEWEST_DATASETS:
        measures["overlap"] = overlaps
    metric_title = results.metrics[metric].title
    title = request.title(f"the gain of {style.short(control)} against {' and '.join(measures)}")
    figure, axes = style.panels(title, gains.shape[1] * len(measures), len(measures), 2.5, sharey="row")
    views = [(rivals, measure) for rivals in gains for measure in measures]
    for panel, (rivals, measure) in zip(axes, views, strict=True):
        _draw(panel, measure, measures[measure], gains[rivals])
    for panel, rivals in zip(axes[:: len(measures)], gains, strict=True):
        panel.set_ylabel(f"gain in {metric_title} over\n{style.wrapped(rivals, 34)}")
    style.note_below(
        figure, _note(results, control, len(gains), len(overlaps) if "overlap" in measures else 0)
    )
    figure.draw_without_rendering()
    for panel, (rivals, measure) in zip(axes, views, strict=True):
        _name_the_extremes(panel, measures[measure], gains[rivals])
    yield "gain", figure
    if why_missing:
        raise CannotDraw(f"the overlap is missing, as {why_missing}")


def gains_by_dataset(results: Experiment, control: str, metric: str, protocol: str) -> pd.DataFrame:
    """A column for the gain over all rivals, and one for that over no resampling if it is one of several.

    A gain is positive where the control is better. A dataset that lacks any of the numbers is left out.
    """
    pairs = [(own, rival) for own, rivals in control_families(results, control).items() for rival in rivals]
    rivals = {rival.resampler if own.resampler == control else str(rival) for own, rival in pairs}
    name = f"the mean of {len(rivals)} rivals" if len(rivals) > 1 else next(iter(rivals))
    plain = [(own, rival) for own, rival in pairs if own.resamples and rival == Pair("none", own.classifier)]
    groups = {name: pairs} if len(plain) < len(pairs) else {}
    if plain:
        groups["no resampling"] = plain
    means = mean_matrix(results, metric, protocol).to_numpy().T
    mean_of = dict(zip(results.methods, results.metrics[metric].direction * means, strict=True))
    gains = {
        name: np.mean([mean_of[own] - mean_of[rival] for own, rival in group], axis=0)
        for name, group in groups.items()
    }
    return pd.DataFrame(gains, index=list(results.datasets)).dropna()


def overlaps_of(request: Request, names: list[str]) -> tuple[pd.Series, str]:
    """The overlaps that can be had, and why any of the user's files has none."""
    from imbbench.analysis.figures.run_inputs import NeedsConfig, RunInputs
    from imbbench.data.diagnostics.difficulty import measure_difficulty

    overlaps, own_files = {}, []
    try:
        inputs = RunInputs(request)
        for name in names:
            try:
                if bundled := inputs.as_bundled(name):
                    overlaps[name] = catalogue()[bundled].overlap
                elif difficulty := measure_difficulty(inputs.dataset(name)):
                    overlaps[name] = difficulty.overlap
            except NeedsConfig:
                own_files.append(name)
    except CannotDraw as reason:
        return pd.Series(dtype=float), str(reason)
    why_missing = inputs.why_missing(f"the rows of {terms.listed(own_files, 3)}") if own_files else ""
    return pd.Series(overlaps, dtype=float), why_missing


def _draw(panel: Axes, measure: str, values: pd.Series, gains: pd.Series) -> None:
    gains = gains[values.index]
    panel.axhline(0, color=style.GREY, linewidth=0.8)
    panel.plot(values, gains, "o", color=style.BLUE, markersize=4, alpha=0.75, markeredgewidth=0)
    if measure == "overlap":
        panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    elif values.max() >= 10 * values.min():
        style.log_x_axis(panel)
        panel.xaxis.set_major_locator(
            LogLocator(subs=(1, 2, 5) if values.max() < 500 * values.min() else (1,))
        )
    if values.nunique() > 1 and gains.nunique() > 1:
        correlation = f"{values.corr(gains, method='spearman'):.2f}".replace("-", "−")
        panel.set_title(f"Spearman's ρ = {correlation}", loc="right", fontsize=8)
    panel.set_xlabel(measure)
    panel.margins(0.08)
    panel.grid()


def _name_the_extremes(panel: Axes, values: pd.Series, gains: pd.Series) -> None:
    """From the most unusual gain inward, each name on the first side where it covers nothing."""
    gains = gains[values.index]
    dots = panel.transData.transform(np.column_stack([values, gains]))
    taken = [Bbox.from_bounds(x - 1, y - 1, 2, 2) for x, y in dots]
    zero = panel.transData.transform((1, 0))[1]
    taken.append(Bbox.from_extents(panel.bbox.x0, zero, panel.bbox.x1, zero + 1))
    for name in (gains - gains.median()).abs().nlargest(_MOST_NAMED).index:
        for offset, side in (((4, 0), "left"), ((-4, 0), "right"), ((0, 7), "center"), ((0, -8), "center")):
            text = panel.annotate(
                style.short(name, 26),
                (values[name], gains[name]),
                offset,
                textcoords="offset points",
                ha=side,
                va="center",
                fontsize=7,
                in_layout=False,
            )
            box = text.get_window_extent().padded(1)
            if not box.count_overlaps(taken) and panel.bbox.x0 <= box.x0 and box.x1 <= panel.bbox.x1:
                taken.append(box)
                break
            text.remove()


def _note(results: Experiment, control: str, n_drawn: int, n_overlaps: int) -> str:
    sentences = [f"Each point is a dataset, and {style.short(control)} is better where its gain is above 0."]
    if len(families := control_families(results, control)) > 1:
        sentences.append(f"Gains are means over {len(families)} classifiers.")
    if n_overlaps:
        sentences.append(
            "The overlap is the share of minority rows whose nearest neighbour is of another class (N3)."
        )
    if 0 < n_overlaps < n_drawn:
        sentences.append(f"It is known for {n_overlaps} of the {n_drawn} datasets.")
    if left_out := len(results.datasets) - n_drawn:
        sentences.append(f"Left out, as a method has no number there: {terms.counted(left_out, 'dataset')}.")
    return " ".join(sentences)
