"""Scores as dots: the means with their intervals, the size of the leak, and published numbers against ours."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from imbbench import terms
from imbbench.analysis.document import UNDEFINED
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw, Request, Unsuited
from imbbench.analysis.stats.cells import mean_matrix
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views import words
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results.experiment import Pair

_NO_NUMBERS = "the cells of {} have no numbers. `imbbench table` says why."
_BETTER = {1: "higher is better", -1: "lower is better", 0: "neither is better"}
_LOOKS = {terms.IN_FOLD: style.IN_FOLD_STYLE, terms.BEFORE_SPLIT: style.LEAKING_STYLE}
# In rows. It keeps a method's two intervals apart.
_LEAKING_OFFSET = 0.3


def means(request: Request) -> Iterator[Figure]:
    results, scores = request.results, request.scores
    title = f"{results.name}: mean scores {words.over_what(scores)}, sorted by {scores.title}"
    yield means_figure(title, scores, results.run.config.metrics, list(scores.means))


def means_figure(title: str, scores: Scores, metrics: Sequence[str], methods: Sequence[Pair]) -> Figure:
    results, names = scores.results, [style.wrapped(str(method), 36) for method in methods]
    leaks, columns = words.has_leaking_cells(results), 4 if len(metrics) == 4 else 3
    height = 0.6 + style.rows_height(names, 0.26 if leaks else 0.2)
    figure, axes = style.panels(title, len(metrics), columns, height, sharey=True)
    for panel, metric in zip(axes, metrics, strict=True):
        _draw_means(panel, scores.by(metric), methods, leaks)
    if not any(panel.lines for panel in axes):
        raise CannotDraw(_NO_NUMBERS.format(results.name))
    has_intervals = any(panel.collections for panel in axes)
    if len(methods) == 1 and not (has_intervals or leaks):
        raise Unsuited(f"{results.name} has one method and one split, so there is nothing to compare.")
    style.name_rows(axes[0], names)
    if len(metrics) == 1:
        values = [words.mean_text(scores.by(*metrics), method) for method in methods]
        axes[0].secondary_yaxis("right").set_ticks(range(len(methods)), values)
    basis = words.interval_basis(scores) if has_intervals else ""
    return style.explained(figure, basis, words.definitions(results, metrics))


def _draw_means(panel: Axes, scores: Scores, methods: Sequence[Pair], leaks: bool) -> None:
    for position, protocol in enumerate(scores.results.protocols if leaks else [terms.IN_FOLD]):
        look: dict[str, Any] = _LOOKS[protocol] | ({} if leaks else {"label": None})
        rows = np.flatnonzero([method.resamples or not position for method in methods])
        values, lows, highs = np.transpose(
            [scores.by(protocol=protocol).mean(methods[int(row)]) for row in rows]
        )
        for row in rows[np.isnan(values)] if not position else ():
            panel.text(
                0.03, row, UNDEFINED, color=style.GREY, va="center", transform=panel.get_yaxis_transform()
            )
        heights, known = rows + position * _LEAKING_OFFSET, np.isfinite(values)
        if known.any():
            panel.plot(values[known], heights[known], linestyle="", markersize=4, **look)
        if (known := np.isfinite(lows)).any():
            panel.hlines(heights[known], lows[known], highs[known], color=look["color"], linewidth=1)
    panel.set_xlabel(f"{style.short(scores.title, 18)}\n({_BETTER[scores.direction]})", fontsize=8)
    panel.locator_params("x", nbins=4, steps=[1, 2, 5, 10])
    panel.tick_params(left=False, labelsize=8)
    panel.margins(x=0.1)
    panel.grid()


def leak(request: Request) -> Iterator[Figure]:
    results = request.results
    resampled = [method for method in results.methods if method.resamples]
    if len(results.protocols) < 2 or not resampled:
        raise Unsuited(f"it needs a resampler run under both protocols, and {results.name} has none.")
    leak_free, leaking = (mean_matrix(results, "auc", protocol, resampled) for protocol in terms.PROTOCOLS)
    if leak_free.isna().all(axis=None) and leaking.isna().all(axis=None):
        raise CannotDraw(_NO_NUMBERS.format(results.name))
    plain = mean_matrix(
        results, "auc", terms.IN_FOLD, [Pair(NO_RESAMPLER, each.classifier) for each in resampled]
    )
    datasets, names = request.datasets(most=12), [style.wrapped(str(method)) for method in resampled]
    title = f"{results.name}: AUC when resampling comes before the split, and after it"
    height, rows = 0.6 + style.rows_height(names), range(len(resampled))
    figure, axes = style.panels(title, len(datasets), 2, height, sharey=True, sharex=True)
    for panel, dataset in zip(axes, datasets, strict=True):
        panel.hlines(rows, leak_free.loc[dataset], leaking.loc[dataset], color="#bbbbbb", zorder=1)
        for matrix, look in zip(
            (plain, leak_free, leaking), (style.PLAIN_STYLE, *_LOOKS.values()), strict=True
        ):
            if matrix.loc[dataset].notna().any():
                panel.plot(matrix.loc[dataset].to_numpy(), rows, linestyle="", **look)
        panel.set_title(style.short(dataset, 34))
        panel.tick_params(labelbottom=True)
        panel.grid(axis="x")
    style.name_rows(axes[0], names)
    yield style.explained(
        figure, terms.PROTOCOLS_DEFINED, words.multi_class_caption(results, ["auc"], datasets)
    )


def published(request: Request) -> Iterator[Figure]:
    results, run = request.results, request.results.run
    selected = {"dataset": results.datasets, "resampler": run.resamplers, "classifier": run.classifiers}
    readings = []
    for audit in (each for each in request.audits if each.results is (results.whole or results)):
        cells = audit.cells.dropna(subset="reproduced")
        for column, names in selected.items():
            cells = cells[cells[column].isin(names)]
        readings += [(audit.paper.title, cells.groupby("metric", sort=False))] if len(cells) else []
    if not readings:
        raise Unsuited(f"no published table has numbers for {results.name}. Give one with --published.")
    for paper, by_metric in readings:
        title = f"{paper}: published against reproduced ({results.name})"
        figure, axes = style.panels(title, len(by_metric), 3, 2.6)
        for panel, (metric, cells) in zip(axes, by_metric, strict=True):
            plain, leaking = cells["resampler"] == NO_RESAMPLER, cells["protocol"] == terms.BEFORE_SPLIT
            for rows, column, look in (
                (cells[plain], "reproduced", style.PLAIN_STYLE),
                (cells[~plain], "in_fold", style.IN_FOLD_STYLE),
                (cells[leaking], "reproduced", style.LEAKING_STYLE),
            ):
                if len(rows):
                    panel.plot(rows["published"], rows[column], linestyle="", alpha=0.8, markersize=4, **look)
            limits = min(panel.get_xlim() + panel.get_ylim()), max(panel.get_xlim() + panel.get_ylim())
            panel.plot(limits, limits, color="#bbbbbb", linewidth=1, zorder=0)
            panel.set(
                title=results.metrics[metric].title, xlabel="published", xlim=limits, ylim=limits, aspect=1
            )
        axes[0].set_ylabel("measured")
        yield style.explained(figure, "A mark on the diagonal equals the published number.")
