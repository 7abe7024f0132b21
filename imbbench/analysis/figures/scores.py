"""Mean scores with their intervals, and the size of the leak."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from imbbench import terms
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw, Request, Unsuited
from imbbench.analysis.stats.cells import mean_matrix
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.words import has_leaking_cells, interval_basis, multi_class_caption, over_what
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results.experiment import Pair

_NO_NUMBERS = "the cells of {} have no numbers. `imbbench table` says why."
_BETTER = {1: "higher is better", -1: "lower is better", 0: "neither is better"}
# In rows. It keeps a method's two intervals apart.
_LEAKING_OFFSET = 0.3
_MOST_METRICS_IN_A_ROW = 4


def means(request: Request) -> Iterator[Figure]:
    results = request.results
    metrics, methods = results.run.config.metrics, list(request.scores.means)
    names = [style.wrapped(str(method)) for method in methods]
    leaks = has_leaking_cells(results)
    over = f" {over_what(request.scores)}" if len(results.datasets) > 1 else ""
    figure, axes = style.panels(
        f"{results.name}: mean scores{over}, sorted by {request.scores.title}",
        len(metrics),
        len(metrics) if len(metrics) <= _MOST_METRICS_IN_A_ROW else 3,
        0.6 + style.rows_height(names, 0.26 if leaks else 0.2),
        sharey=True,
    )
    drawn = [
        _draw_means(panel, request.scores.by(metric), methods)
        for panel, metric in zip(axes, metrics, strict=True)
    ]
    if not any(drawn):
        raise CannotDraw(_NO_NUMBERS.format(results.name))
    style.name_rows(axes[0], names)
    has_intervals = any(panel.collections for panel in axes)
    if len(methods) == 1 and not (has_intervals or leaks):
        raise Unsuited(f"{results.name} has one method and one split, so there is nothing to compare.")
    note = interval_basis(request.scores) if has_intervals else ""
    note = f"{note} {multi_class_caption(results, metrics)}".strip()
    if leaks:
        style.legend_below(figure, note=f"{note} {terms.LEAK_NOTICE}")
    elif note:
        style.note_below(figure, note)
    yield figure


def _draw_means(panel: Axes, scores: Scores, methods: Sequence[Pair]) -> bool:
    """Whether any method has a mean."""
    points: dict[str, list[tuple[float, ...]]] = {protocol: [] for protocol in terms.PROTOCOLS}
    for row, method in enumerate(methods):
        for position, protocol in enumerate(
            scores.results.protocols if method.resamples else [terms.IN_FOLD]
        ):
            mean, low, high = scores.by(protocol=protocol).mean(method)
            if not np.isnan(mean):
                points[protocol].append((row + position * _LEAKING_OFFSET, mean, low, high))
            elif position == 0:
                panel.text(
                    0.03, row, "n/a", color=style.GREY, va="center", transform=panel.get_yaxis_transform()
                )
    looks: list[dict[str, Any]] = [style.IN_FOLD_STYLE, style.LEAKING_STYLE]
    for shown, look in zip(points.values(), looks, strict=True):
        if shown:
            rows, values, lows, highs = np.array(shown).T
            panel.plot(values, rows, linestyle="", markersize=4, **look)
            if np.isfinite(lows).any():
                panel.hlines(rows, lows, highs, color=look["color"], linewidth=1)
    panel.set_title(style.wrapped(scores.title, 18))
    panel.set_xlabel(_BETTER[scores.direction], fontsize=7.5)
    panel.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    panel.tick_params(left=False, labelsize=8)
    panel.margins(x=0.1)
    panel.grid()
    return any(points.values())


def leak(request: Request) -> Iterator[Figure]:
    results = request.results
    resampled = [method for method in results.methods if method.resamples]
    if len(results.protocols) < 2 or not resampled:
        raise Unsuited(f"it needs a resampler run under both protocols, and {results.name} has none.")
    datasets, names = request.datasets(most=12), [style.wrapped(str(method)) for method in resampled]
    title = f"{results.name}: AUC when resampling comes before the split, and after it"
    figure, axes = style.panels(
        title, len(datasets), 2, 0.6 + style.rows_height(names), sharey=True, sharex=True
    )
    rows = np.arange(len(resampled))
    plain = [Pair(NO_RESAMPLER, method.classifier) for method in resampled]
    unresampled = mean_matrix(results, "auc", terms.IN_FOLD, plain)
    leak_free, leaking = (mean_matrix(results, "auc", protocol, resampled) for protocol in terms.PROTOCOLS)
    if leak_free.isna().all(axis=None) and leaking.isna().all(axis=None):
        raise CannotDraw(_NO_NUMBERS.format(results.name))
    for panel, dataset in zip(axes, datasets, strict=True):
        panel.hlines(rows, leak_free.loc[dataset], leaking.loc[dataset], color="#bbbbbb", zorder=1)
        for matrix, look in (
            (unresampled, style.PLAIN_STYLE),
            (leak_free, style.IN_FOLD_STYLE),
            (leaking, style.LEAKING_STYLE),
        ):
            if matrix.loc[dataset].notna().any():
                panel.plot(matrix.loc[dataset].to_numpy(), rows, linestyle="", **look)
        panel.set_title(style.short(dataset, 34))
        panel.tick_params(labelbottom=True)
        panel.grid(axis="x")
    style.name_rows(axes[0], names)
    style.legend_below(
        figure, note=f"{terms.PROTOCOLS_DEFINED} {multi_class_caption(results, ['auc'], datasets)}"
    )
    yield figure
