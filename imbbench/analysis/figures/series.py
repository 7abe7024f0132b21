"""Scores as lines: against a swept number, a level of `vary`, a variant or the run."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from imbbench import terms
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import Request, Unsuited
from imbbench.analysis.stats.control import control_families
from imbbench.analysis.stats.scores import Scores, at_levels
from imbbench.analysis.views.words import over_what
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
    title: str,
    xlabel: str,
    panels: list[Panel],
    thick: str = "",
    note: str = "",
    is_log: bool = False,
    columns: int = 3,
) -> Figure:
    """The line `thick` stands out. Points whose x is a name are not joined."""
    figure, axes = style.panels(
        title, len(panels), 2 if len(panels) == 4 else columns, 2.8 if len(panels) == 1 else 2.2
    )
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
    style.legend_below(figure, 4, note)
    return figure


def _means(scores: Scores, methods: Mapping[float, Pair] | Mapping[str, Pair]) -> pd.Series:
    return pd.Series({key: scores.mean(method).estimate for key, method in methods.items()})


def _on(scores: Scores, dataset: str, methods: Mapping[float, Pair]) -> pd.Series:
    return pd.Series({key: scores.matrix.loc[dataset, str(method)] for key, method in methods.items()})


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
            yield figure
    if not number:
        raise Unsuited(f"no method of {results.name} has a `sweep` over two or more numbers.")


def _sweep(
    request: Request, family: str, parameter: str, curves: dict[Pair, dict[float, Pair]]
) -> Iterator[Figure]:
    """One method gets a line for each dataset. Several get a line each, and a panel for each dataset."""
    results, (method, points) = request.results, next(iter(curves.items()))
    is_log = min(points) > 0 and max(points) >= 100 * min(points)
    protocols = results.protocols if method.resamples else [terms.IN_FOLD]
    views = [request.scores.by(*each) for each in product(results.run.config.metrics, protocols)]
    mean = f"mean {over_what(request.scores)}" if len(results.datasets) > 1 else ""
    panels = []
    for scores in views:
        where = terms.PROTOCOL_TITLES[scores.protocol] if results.protocols != [terms.IN_FOLD] else ""
        if len(curves) == 1:
            lines = {name: _on(scores, name, points) for name in request.datasets()}
            lines |= {mean: _means(scores, points)} if mean else {}
            panels.append(Panel(where, scores.title, pd.DataFrame(lines)))
            continue
        named = {request.name(key): each for key, each in curves.items()}
        frames = {mean: {key: _means(scores, each) for key, each in named.items()}} if mean else {}
        for name in request.datasets(11):
            frames[name] = {key: _on(scores, name, each) for key, each in named.items()}
        title = f"{results.name}: {scores.title} against {parameter} of {style.short(request.name(family))}"
        by_dataset = [Panel(key, scores.title, pd.DataFrame(each)) for key, each in frames.items()]
        yield _figure(f"{title}, {where}" if where else title, parameter, by_dataset, is_log=is_log)
    if panels:
        title = f"{results.name}: {style.short(request.name(method))} against {parameter}"
        figure = _figure(title, parameter, panels, mean, is_log=is_log, columns=2)
        # A metric's panels share a scale, so that the protocols can be compared.
        for left, right in zip(figure.axes[::2], figure.axes[1::2], strict=True) if protocols[1:] else ():
            right.sharey(left)
            left.autoscale()
        yield figure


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
    for factor in factors:
        panels = []
        for subject, scores, methods in groups:
            names = {request.name(each.resampler if subject else each): each for each in methods}
            lines = {level: _means(each, names) for level, each in sorted(at_levels(scores, factor).items())}
            panels.append(Panel(subject, scores.title, pd.DataFrame(lines).T))
        info, first = FACTORS[factor], next(iter(at_levels(request.scores, factor).values()))
        shown = max(len(methods) for *_, methods in groups)
        note = f"The scores are means {over_what(first)}." if not first.within_dataset else ""
        note += f" Only {shown} methods are drawn." if shown == _MOST_LINES < len(results.methods) else ""
        title = request.title(f"the scores against {info.title.lower()}")
        yield _figure(title, info.title.lower(), panels, thick, note, info.is_log)


def ablation(request: Request) -> Iterator[Figure]:
    results = request.results
    by_family: dict[str, dict[Pair, dict[str, Pair]]] = {}
    for method, role in results.roles.items():
        for part in (results.run.resamplers[method.resampler], results.run.classifiers[method.classifier]):
            if part.variant and role.parent:
                variants = by_family.setdefault(part.family, {}).setdefault(
                    role.parent, {"whole": role.parent}
                )
                variants[style.short(part.variant, 20)] = method
    if not by_family:
        raise Unsuited(f"no method of {results.name} has variants from `ablate`.")
    for family, by_parent in by_family.items():
        panels = []
        for scores in map(request.scores.by, results.run.config.metrics):
            lines = {request.name(parent): _means(scores, each) for parent, each in by_parent.items()}
            panels.append(Panel("", scores.title, pd.DataFrame(lines)))
        title = request.title(f"{style.short(request.name(family))} and its variants")
        note = f"The scores are means {over_what(request.scores)}." if len(results.datasets) > 1 else ""
        yield _figure(title, "", panels, note=note)


def runs(request: Request) -> Iterator[Figure]:
    """A repeated hold-out, run by run."""
    results = request.results
    if not all(dataset.split == "holdout" and dataset.repeats > 1 for dataset in results.run.datasets):
        raise Unsuited(f"{results.name} is not a repeated hold-out.")
    chosen, shown = request.methods(2 * _MOST_LINES), min(_RUNS_SHOWN, results.run.datasets[0].repeats)
    # More lines than colours cannot be told apart, so the methods go in two halves.
    halves = (
        [chosen[: len(chosen) // 2], chosen[len(chosen) // 2 :]] if len(chosen) > _MOST_LINES else [chosen]
    )
    for (number, methods), metric in product(enumerate(halves, 1), results.run.config.metrics):
        title, panels = results.metrics[metric].title, []
        for dataset in request.datasets():
            cells = {
                each.title(request.protocol): cell_name(dataset, request.protocol, each) for each in methods
            }
            lines = {name: results.values(cell, metric)[:shown] for name, cell in cells.items()}
            panels.append(Panel(dataset, title, pd.DataFrame(lines, index=np.arange(shown) + 1)))
        figure = _figure(request.title(f"{title} in the first {shown} runs"), "run", panels)
        figure.set_label(f"runs-{metric}-{number}")
        yield figure
