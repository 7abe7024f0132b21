"""Scores over a sweep of two parameters."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw, Request, Unsuited
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.words import over_what, value_format
from imbbench.results.experiment import Experiment, Pair

_MOST_METRICS = 4
# How many columns of written values fit across a whole figure, and how many rows down one.
_MOST_WRITTEN = 16
_MOST_TICK_CHARACTERS = 80
_CAUTION = "The best is picked on the test folds, so it will tend to do worse on new rows."


class Grid(NamedTuple):
    family: str
    parameters: list[str]
    """That of the rows, then that of the columns."""
    values: list[list[str]]
    methods: dict[tuple[str, ...], Pair]


def heat_maps(request: Request) -> Iterator[Figure]:
    grids = list(grids_of(request.results))
    if not grids:
        raise Unsuited(
            f"no method of {request.results.name} has a `sweep` over a grid of just two parameters."
        )
    for grid in grids:
        yield _figure(request, grid)


def grids_of(results: Experiment) -> Iterator[Grid]:
    """Both parameters may be the resampler's or the classifier's, or one of each."""
    sweeps: dict[tuple[Pair, frozenset[str]], dict[Pair, dict[str, Any]]] = {}
    for method in results.methods:
        parts = results.run.resamplers[method.resampler], results.run.classifiers[method.classifier]
        has_both = all(part.swept for part in parts)
        point = {
            f"{part.family}: {key}" if has_both else key: value
            for part in parts
            for key, value in part.swept.items()
        }
        sweeps.setdefault((results.family(method), frozenset(point)), {})[method] = point
    for (family, _), points in sweeps.items():
        first = next(iter(points.values()))
        values = {key: _in_order([point[key] for point in points.values()]) for key in first}
        varied = [key for key in values if len(values[key]) > 1]
        # Two parameters that only change together make a line, which `sweep` draws.
        if len(varied) == 2 and len(points) > max(len(values[key]) for key in varied):
            methods = {tuple(_text(point[key]) for key in varied): method for method, point in points.items()}
            yield Grid(str(family), varied, [values[key] for key in varied], methods)


def _in_order(values: list[Any]) -> list[str]:
    are_numbers = all(type(value) in (int, float) for value in values)
    return list(dict.fromkeys(map(_text, sorted(values) if are_numbers else values)))


def _text(value: Any) -> str:
    if isinstance(value, dict) and len(value) == 1 and value.keys() <= {"name", "import"}:
        return str(*value.values())
    return f"{value:g}" if isinstance(value, float) else str(value)


def _means_on(scores: Scores, grid: Grid) -> np.ndarray:
    """NaN where a method has no mean, or the sweep has no such point."""
    means = {point: scores.mean(method).estimate for point, method in grid.methods.items()}
    return np.reshape(
        [means.get(point, np.nan) for point in product(*grid.values)], (len(grid.values[0]), -1)
    )


def _figure(request: Request, grid: Grid) -> Figure:
    results = request.results
    n_rows, n_columns = map(len, grid.values)
    side_by_side = 2 if 2 * n_columns + 4 <= _MOST_WRITTEN else 1
    metrics = list(dict.fromkeys([request.scores.metric, *results.run.config.metrics]))
    means = {metric: _means_on(request.scores.by(metric), grid) for metric in metrics}
    means = {metric: each for metric, each in means.items() if not np.isnan(each).all()}
    if not means:
        raise CannotDraw(
            f"no point of {grid.family} has a number on every dataset. `imbbench table` says why."
        )
    shown = list(means)[: min(_MOST_METRICS, 2 * side_by_side)]
    title = request.title(f"{style.short(grid.family)} against {' and '.join(grid.parameters)}")
    figure, axes = style.panels(title, len(shown), side_by_side, 0.8 + 0.3 * min(n_rows, _MOST_WRITTEN))
    for panel, metric in zip(axes, shown, strict=True):
        _draw(panel, results, grid, metric, means[metric], side_by_side)
    style.note_below(
        figure,
        f"Mean scores of {style.short(grid.family)} {over_what(request.scores)}. "
        f"Darker is better, and the best is framed. {_CAUTION}",
    )
    return figure


def _draw(
    panel: Axes, results: Experiment, grid: Grid, metric: str, means: np.ndarray, side_by_side: int
) -> None:
    direction, form = results.metrics[metric].direction, value_format(results, metric)
    mesh = panel.pcolormesh(
        means, cmap="Blues_r" if direction < 0 else "Blues", edgecolors="white", linewidth=0.5
    )
    best = direction * np.nanmax(direction * means) if direction else np.nan
    is_written = max(means.shape) <= _MOST_WRITTEN
    for (row, column), mean in np.ndenumerate(means):
        is_best = np.isclose(mean, best, rtol=1e-9, atol=0)
        if is_best:
            frame = Rectangle(
                (column, row), 1, 1, fill=False, edgecolor=style.ORANGE, linewidth=2.5, clip_on=False
            )
            panel.add_patch(frame)
        if is_written and (grid.values[0][row], grid.values[1][column]) in grid.methods:
            is_dark = not np.isnan(mean) and np.mean(mesh.to_rgba(np.array([mean]))[0, :3]) < 0.55
            panel.text(
                column + 0.5,
                row + 0.5,
                "n/a" if np.isnan(mean) else format(mean, form),
                ha="center",
                va="center",
                fontsize=8,
                color="white" if is_dark else style.BLACK,
                fontweight="bold" if is_best else "normal",
            )
    title = results.metrics[metric].title
    if not is_written:
        panel.figure.colorbar(mesh, ax=panel)
        title += f", at best {best:{form}}" if direction else ""
    for axis, values in zip((panel.yaxis, panel.xaxis), grid.values, strict=True):
        step = -(-len(values) // _MOST_WRITTEN)
        axis.set_ticks(
            np.arange(0, len(values), step) + 0.5, [style.short(value, 20) for value in values[::step]]
        )
    ticks = [tick.get_text() for tick in panel.get_xticklabels()]
    if max(map(len, ticks)) * len(ticks) > _MOST_TICK_CHARACTERS / side_by_side:
        panel.tick_params(axis="x", labelrotation=45)
    panel.set(title=title, ylabel=style.wrapped(grid.parameters[0], 24), xlabel=grid.parameters[1])
    panel.tick_params(length=0, labelsize=8)
    panel.spines[:].set_visible(False)
