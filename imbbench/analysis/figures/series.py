"""Scores as lines: against a swept number, a level of `vary`, a variant or the run."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from imbbench import terms
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import Request, Unsuited
from imbbench.analysis.stats.control import control_families
from imbbench.analysis.stats.scores import Scores, at_levels
from imbbench.analysis.views.words import has_leaking_cells, over_what
from imbbench.evaluation.variation import FACTORS
from imbbench.results.experiment import Pair, cell_name

_RUNS_SHOWN = 8
_MOST_LINES = len(style.COLOURS)
_THICK = {"color": style.BLACK, "linewidth": 2.2, "marker": "o", "linestyle": "-", "zorder": 3}


class Panel(NamedTuple):
    title: str
    ylabel: str
    lines: pd.DataFrame
    """A column for each line. The index is the x axis."""


def _figure(
    title: str, xlabel: str, panels: list[Panel], thick: str = "", is_log: bool = False, columns: int = 3
) -> Figure:
    """The line `thick` stands out. Points whose x is a name are not joined."""
    figure, axes = style.panels(title, len(panels), 2 if len(panels) == 4 else columns, 2.2)
    labels = list(dict.fromkeys(label for each in panels for label in each.lines if label != thick))
    for panel, (subject, ylabel, lines) in zip(axes, panels, strict=True):
        are_names = lines.index.dtype.kind not in "iuf"
        for label, values in lines.items():
            look = _THICK if label == thick else style.series(labels.index(label)) | {"linewidth": 1}
            look = look | ({"linestyle": "", "markersize": 6} if are_names else {"markersize": 3.5})
            panel.plot(list(lines.index), values.to_numpy(), label=label, **look)
        if are_names:
            panel.margins(x=0.2)
            panel.tick_params("x", labelrotation=30 if len(lines) > 3 else 0)
        elif is_log:
            style.log_x_axis(panel)
        if len(lines) <= _RUNS_SHOWN and (is_log or lines.index.dtype.kind in "iu"):
            panel.set_xticks(list(lines.index))
        panel.set(title=style.short(subject, 30), xlabel=xlabel, ylabel=ylabel)
        panel.grid()
    return figure


def _means(scores: Scores, methods: Mapping[Any, Pair]) -> pd.Series:
    return pd.Series({key: scores.mean(method).estimate for key, method in methods.items()})


def _means_note(scores: Scores) -> str:
    return "" if scores.within_dataset else f"The scores are means {over_what(scores)}."


def sweeps(request: Request) -> Iterator[Figure]:
    results = request.results
    by_sweep: dict[tuple[str, str], dict[Pair, dict[float, Pair]]] = {}
    for method in results.methods:
        parts = results.run.resamplers[method.resampler], results.run.classifiers[method.classifier]
        for role, part in zip(Pair._fields, parts, strict=True):
            values = list(part.swept.values())
            if values and all(type(value) in (int, float) and value == values[0] for value in values):
                curves = by_sweep.setdefault((part.family, " = ".join(part.swept)), {})
                curves.setdefault(method._replace(**{role: part.family}), {})[values[0]] = method
    number = 0
    for (family, parameter), curves in by_sweep.items():
        curves = {key: dict(sorted(points.items())) for key, points in curves.items() if len(points) > 1}
        for figure in _sweep(request, family, parameter, curves) if curves else ():
            number += 1
            figure.set_label(f"sweep-{number}")
            yield style.explained(figure)
    if not number:
        raise Unsuited(f"no method of {results.name} has a `sweep` over two or more numbers.")


def _by_dataset(scores: Scores, datasets: list[str], points: dict[float, Pair]) -> pd.DataFrame:
    """A row for each point, and a column for each dataset. With several datasets, their mean comes first."""
    frame = scores.matrix.loc[datasets, list(map(str, points.values()))].T.set_axis(list(points))
    if not scores.within_dataset:
        frame.insert(0, f"mean {over_what(scores)}", _means(scores, points))
    return frame


def _sweep(
    request: Request, family: str, parameter: str, curves: dict[Pair, dict[float, Pair]]
) -> Iterator[Figure]:
    """One method gets a line for each dataset. Several get a line each, and a panel for each dataset."""
    results, (method, points) = request.results, next(iter(curves.items()))
    is_log = min(points) > 0 and max(points) >= 100 * min(points)
    protocols = results.protocols if method.resamples else [terms.IN_FOLD]
    views = [request.scores.by(*each) for each in product(results.run.config.metrics, protocols)]
    where = terms.PROTOCOL_TITLES if has_leaking_cells(results) else dict.fromkeys(terms.PROTOCOLS, "")
    if len(curves) == 1:
        title = f"{results.name}: {style.short(request.name(method))} against {parameter}"
        panels = [
            Panel(where[each.protocol], each.title, _by_dataset(each, request.datasets(), points))
            for each in views
        ]
        figure = _figure(title, parameter, panels, f"mean {over_what(request.scores)}", is_log, columns=2)
        # A metric's panels share a scale, so that the protocols can be compared.
        for left, right in zip(figure.axes[::2], figure.axes[1::2], strict=True) if protocols[1:] else ():
            right.sharey(left)
            left.autoscale()
        yield figure
        return
    for scores in views:
        frames = {
            request.name(key): _by_dataset(scores, request.datasets(11), each) for key, each in curves.items()
        }
        lines = pd.concat(frames, axis=1, sort=True).swaplevel(axis=1)
        panels = [Panel(name, scores.title, lines[name]) for name in lines.columns.unique(0)]
        title = f"{results.name}: {scores.title} against {parameter} of {style.short(request.name(family))}"
        yield _figure(
            f"{title}, {where[scores.protocol]}".removesuffix(", "), parameter, panels, is_log=is_log
        )


def levels(request: Request) -> Iterator[Figure]:
    """With a control, each of its comparisons has a panel. Otherwise each metric has one, with the best methods."""
    results = request.scores.all_levels
    factors = [factor for factor, values in results.run.config.vary.items() if len(values) > 1]
    if not factors:
        raise Unsuited(f"{results.name} has no `vary` with two or more levels.")
    groups = [("", request.scores.by(metric), request.methods()) for metric in results.run.config.metrics]
    thick = ""
    if request.control:
        families = control_families(request.results, request.control)
        by_resampler = all(control.resampler == request.control for control in families)
        thick = request.name(request.control if by_resampler else next(iter(families)))
        groups, unnamed = [], replace(request, only_methods=())
        for control, rivals in families.items():
            subject = request.name(control.classifier) if by_resampler else ""
            groups.append((subject, request.scores, [control, *unnamed.methods(_MOST_LINES - 1, rivals)]))
    is_cut = max(len(methods) for *_, methods in groups) == _MOST_LINES < len(results.methods)
    for factor in factors:
        panels, noun = [], FACTORS[factor].title.lower()
        for subject, scores, methods in groups:
            names = {request.name(each.resampler if subject else each): each for each in methods}
            lines = {level: _means(each, names) for level, each in sorted(at_levels(scores, factor).items())}
            panels.append(Panel(subject, scores.title, pd.DataFrame(lines).T))
        figure = _figure(
            request.title(f"the scores against {noun}"), noun, panels, thick, FACTORS[factor].is_log
        )
        note = _means_note(next(iter(at_levels(request.scores, factor).values())))
        yield style.explained(figure, note, f"Only {_MOST_LINES} methods are drawn." if is_cut else "")


def ablation(request: Request) -> Iterator[Figure]:
    results = request.results
    by_family: dict[str, dict[Pair, dict[str, Pair]]] = {}
    for method, role in results.roles.items():
        for part in (results.run.resamplers[method.resampler], results.run.classifiers[method.classifier]):
            if part.variant and role.parent:
                by_parent = by_family.setdefault(part.family, {})
                by_parent.setdefault(role.parent, {"whole": role.parent})[part.variant] = method
    if not by_family:
        raise Unsuited(f"no method of {results.name} has variants from `ablate`.")
    for family, by_parent in by_family.items():
        panels = []
        for scores in map(request.scores.by, results.run.config.metrics):
            lines = {request.name(parent): _means(scores, each) for parent, each in by_parent.items()}
            panels.append(Panel("", scores.title, pd.DataFrame(lines).rename(index=style.short)))
        title = request.title(f"{style.short(request.name(family))} and its variants")
        yield style.explained(_figure(title, "", panels), _means_note(request.scores))


def runs(request: Request) -> Iterator[Figure]:
    """A repeated hold-out, run by run."""
    results = request.results
    if not all(dataset.split == "holdout" and dataset.repeats > 1 for dataset in results.run.datasets):
        raise Unsuited(f"{results.name} is not a repeated hold-out.")
    chosen, shown = request.methods(2 * _MOST_LINES), min(_RUNS_SHOWN, results.run.datasets[0].repeats)
    # More lines than colours cannot be told apart, so the methods go in two halves.
    half = len(chosen) // 2
    halves = [chosen[:half], chosen[half:]] if len(chosen) > _MOST_LINES else [chosen]
    for (number, methods), metric in product(enumerate(halves, 1), results.run.config.metrics):
        title, panels, protocol = results.metrics[metric].title, [], request.protocol
        for dataset in request.datasets():
            cells = {each.title(protocol): cell_name(dataset, protocol, each) for each in methods}
            lines = {name: results.values(cell, metric)[:shown] for name, cell in cells.items()}
            panels.append(Panel(dataset, title, pd.DataFrame(lines, index=np.arange(shown) + 1)))
        figure = _figure(request.title(f"{title} in the first {shown} runs"), "run", panels)
        figure.set_label(f"runs-{metric}-{number}")
        yield style.explained(figure)
