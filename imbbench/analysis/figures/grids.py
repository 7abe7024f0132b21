"""Shaded grids: confusion matrices, and the scores over a sweep of two parameters."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from imbbench import terms
from imbbench.analysis.document import number
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw, Request, Unsuited
from imbbench.analysis.stats.cells import repeat_counts
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.words import over_what, value_format
from imbbench.results.experiment import Experiment, Pair, cell_name
from imbbench.results.record import StoredDataset

MOST_DATASETS = 3
_MOST_PANELS = 4
# Up to this many columns, two grids stand side by side, and a square has room for two lines.
_FEW_COLUMNS = 5
_MOST_PERCENTAGES, _MOST_SCORES = 26, 16
_CHARACTERS_ACROSS = 80


def _shade(panel: Axes, values: pd.DataFrame, texts: Mapping[Any, str], **colours: Any) -> None:
    """The first row is at the top. `texts` are by row and column, and without any there is a colour bar."""
    mesh = panel.pcolormesh(values, edgecolors="white", linewidth=0.5, **colours)
    for (row, column), text in texts.items():
        *shade, opacity = mesh.to_rgba(values.to_numpy()[row])[column]
        colour = "white" if opacity and np.mean(shade) < 0.55 else style.BLACK
        size = 8 if len(values.columns) <= 12 else 6.5
        panel.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour, fontsize=size)
    if not texts:
        panel.figure.colorbar(mesh, ax=panel)
    n_columns, room = len(values.columns), _CHARACTERS_ACROSS // len(values.columns)
    widths = 20, room // 2 if n_columns <= _FEW_COLUMNS else 24
    for axis, names, width in zip((panel.yaxis, panel.xaxis), values.axes, widths, strict=True):
        fitted = style.wrapped if len(names) <= _FEW_COLUMNS else style.short
        axis.set_ticks(np.arange(len(names)) + 0.5, [fitted(name, width) for name in names])
        axis.set_tick_params(length=0, labelsize=min(8, 330 / len(names)))
    if n_columns > _FEW_COLUMNS and max(map(len, values.columns)) > room:
        panel.tick_params("x", labelrotation=90)
    panel.set(ylabel=values.index.name, xlabel=values.columns.name, ylim=(len(values), 0))
    panel.spines[:].set_visible(False)


def confusion(request: Request) -> Iterator[Figure]:
    """A figure for each dataset or, with many classes, for each dataset and method. Repeats are averaged."""
    results, figures = request.results, []
    for name in request.datasets(MOST_DATASETS):
        dataset, alone = results.datasets[name], results.only([name], results.methods)
        methods = request.named_methods or Scores.of(alone, request.scores.metric, request.protocol).means
        every = {each: repeat_counts(results, cell_name(name, request.protocol, each)) for each in methods}
        counts = [(method, matrix) for method, matrix in every.items() if not np.isnan(matrix).any()]
        size = _MOST_PANELS if len(dataset.classes) <= _FEW_COLUMNS else 1
        counts = counts if request.named_methods else counts[:size]
        figures += [(dataset, dict(counts[start : start + size])) for start in range(0, len(counts), size)]
    if not figures:
        raise CannotDraw(f"no method of {results.name} has all its counts. `imbbench table` says why.")
    yield from (_matrices(request, *each) for each in figures)


def _matrices(request: Request, dataset: StoredDataset, counts: dict[Pair, np.ndarray]) -> Figure:
    """Each row is shaded by its shares, since by counts the largest class would hide all the others."""
    n_classes, n_methods = len(dataset.classes), len(request.results.methods)
    is_small = n_classes <= _FEW_COLUMNS
    title = request.title(f"true and predicted classes on {style.short(dataset.name)}")
    if len(counts) < n_methods and not request.named_methods:
        title += f", for the best {len(counts)} of {n_methods} methods by {request.scores.title}"
    height = 0.9 + 0.42 * n_classes if is_small else min(8, 2.2 + 0.25 * n_classes)
    figure, axes = style.panels(title, len(counts), 2, height)
    rows, columns = (pd.Index(dataset.classes, name=f"{side} class") for side in ("true", "predicted"))
    for panel, (method, matrix) in zip(axes, counts.items(), strict=True):
        shares = pd.DataFrame(matrix, rows, columns).div(matrix.sum(axis=1), axis=0)
        texts = {
            place: _percent(share) + (f"%\n({round(float(matrix[place]), 1):,.10g})" if is_small else "")
            for place, share in np.ndenumerate(shares)
            if n_classes <= _MOST_PERCENTAGES and (is_small or share or place[0] == place[1])
        }
        _shade(panel, shares, texts, cmap="Blues", vmin=0, vmax=1)
        panel.set_title(style.wrapped(method.title(request.protocol), 34 if is_small else 60))
    averaged = f", as a mean over {dataset.repeats} repeats" if dataset.repeats > 1 else ""
    return style.explained(
        figure,
        "Each square is a percentage of its true class's test rows, so the diagonal is each class's recall.",
        f"The number of rows is in brackets{averaged}." if is_small else "The commonest class is first.",
        terms.LEAK_NOTICE if request.protocol == terms.BEFORE_SPLIT else "",
    )


def _percent(share: float) -> str:
    """Rounding must not hide that there were errors."""
    return "<1" if 0 < share < 0.01 else ">99" if 0.99 < share < 1 else number(100 * share, ".0f")


def heat_maps(request: Request) -> Iterator[Figure]:
    if not (grids := list(grids_of(request.results))):
        raise Unsuited(f"no method of {request.results.name} has a `sweep` over just two parameters.")
    yield from (_heat_map(request, family, grid) for family, grid in grids)


def grids_of(results: Experiment) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each family with its methods' names by the two parameters, which may belong to different steps."""
    sweeps: dict[tuple[Pair, frozenset[str]], dict[str, dict[str, Any]]] = {}
    for method in results.methods:
        parts = results.run.resamplers[method.resampler], results.run.classifiers[method.classifier]
        has_both = all(part.swept for part in parts)
        point = {
            f"{part.family}: {key}" if has_both else key: value
            for part in parts
            for key, value in part.swept.items()
        }
        sweeps.setdefault((results.family(method), frozenset(point)), {})[str(method)] = point
    for (family, _), points in sweeps.items():
        keys = next(iter(points.values()))
        values = {key: _in_order([point[key] for point in points.values()]) for key in keys}
        varied = [pd.Index(each, name=key) for key, each in values.items() if len(each) > 1]
        # Two parameters that only change together make a line, which `sweep` draws.
        if len(varied) == 2 and len(points) > max(map(len, varied)):
            grid = pd.DataFrame("", varied[0], varied[1])
            for name, point in points.items():
                grid.loc[_text(point[grid.index.name]), _text(point[grid.columns.name])] = name
            yield str(family), grid


def _in_order(values: list[Any]) -> list[str]:
    are_numbers = all(type(value) in (int, float) for value in values)
    return list(dict.fromkeys(map(_text, sorted(values) if are_numbers else values)))


def _text(value: Any) -> str:
    if isinstance(value, dict) and len(value) == 1 and value.keys() <= {"name", "import"}:
        return str(*value.values())
    return f"{value:g}" if isinstance(value, float) else str(value)


def _heat_map(request: Request, family: str, grid: pd.DataFrame) -> Figure:
    results, columns = request.results, 2 if len(grid.columns) <= _FEW_COLUMNS else 1
    views = map(request.scores.by, dict.fromkeys([request.scores.metric, *results.run.config.metrics]))
    every = {scores: grid.map(scores.votes.mean(skipna=False).get).astype(float) for scores in views}
    shown = [(scores, means) for scores, means in every.items() if means.notna().any(axis=None)][
        : 2 * columns
    ]
    if not shown:
        raise CannotDraw(f"no point of {family} has a number on every dataset. `imbbench table` says why.")
    title = request.title(f"{style.short(family)} against {grid.index.name} and {grid.columns.name}")
    figure, axes = style.panels(title, len(shown), columns, 0.8 + 0.3 * min(len(grid), _MOST_SCORES))
    for panel, (scores, means) in zip(axes, shown, strict=True):
        texts = {
            place: number(mean, value_format(results, scores.metric))
            for place, mean in np.ndenumerate(means)
            if max(grid.shape) <= _MOST_SCORES and grid.iloc[place]
        }
        _shade(panel, means, texts, cmap="Blues_r" if scores.direction < 0 else "Blues")
        merits = scores.direction * means.to_numpy()
        for row, column in np.argwhere(
            np.isclose(merits, np.nanmax(merits), 1e-9, 0) & bool(scores.direction)
        ):
            frame = Rectangle((column, row), 1, 1, fill=False, color=style.ORANGE, lw=2.5, clip_on=False)
            panel.add_patch(frame)
        panel.set_title(scores.title)
    return style.explained(
        figure,
        f"Mean scores {over_what(request.scores)}. Darker is better, and the best is framed.",
        "The best is picked on the test folds, so it will tend to do worse on new rows.",
    )
