"""Scores as lines: against a swept number, and run by run."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from matplotlib.figure import Figure

from imbbench import terms
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import Request, Unsuited
from imbbench.analysis.summary import mean_matrix
from imbbench.results.experiment import Pair, cell_name

_RUNS_SHOWN = 8


def sweeps(request: Request) -> Iterator[Figure]:
    results = request.results
    curves: dict[tuple[str, str, str], dict[float, Pair]] = {}
    for method in results.methods:
        parts = results.run.resamplers[method.resampler], results.run.classifiers[method.classifier]
        for index, part in enumerate(parts):
            values = list(part.swept.values())
            if values and all(type(value) in (int, float) and value == values[0] for value in values):
                family = str(method._replace(**{Pair._fields[index]: part.family}))
                curves.setdefault((family, " = ".join(part.swept), part.family), {})[values[0]] = method
    curves = {key: by_value for key, by_value in curves.items() if len(by_value) > 1}
    if not curves:
        raise Unsuited(f"no method of {results.name} has a `sweep` over two or more numbers.")
    for number, ((family, parameter, _), by_value) in enumerate(curves.items(), 1):
        yield _sweep(request, family, parameter, dict(sorted(by_value.items())))


def _sweep(request: Request, family: str, parameter: str, by_value: dict[float, Pair]) -> Figure:
    results, methods = request.results, list(by_value.values())
    protocols = results.protocols if methods[0].resamples else [terms.IN_FOLD]
    views = list(product(results.run.config.metrics, protocols))
    title = f"{results.name}: {style.short(family)} against {parameter}"
    # A metric's panels share a scale, so that the protocols can be compared.
    shared = "row" if len(protocols) == 2 else False
    figure, axes = style.panels(title, len(views), 2, 3 if len(views) == 1 else 2.3, sharey=shared)
    for panel, (metric, protocol) in zip(axes, views, strict=True):
        matrix = mean_matrix(results, metric, protocol, methods)
        for index, dataset in enumerate(request.datasets()):
            panel.plot(list(by_value), matrix.loc[dataset].to_numpy(), label=dataset, **style.series(index))
        if len(matrix) > 1:
            panel.plot(
                list(by_value),
                matrix.mean(skipna=False).to_numpy(),
                color=style.BLACK,
                linewidth=2.5,
                label=f"mean of {len(matrix)} datasets",
            )
        if min(by_value) > 0 and max(by_value) >= 100 * min(by_value):
            style.log_x_axis(panel)
        if results.protocols != [terms.IN_FOLD]:
            panel.set_title(terms.PROTOCOL_TITLES[protocol])
        panel.set(xlabel=parameter, ylabel=results.metrics[metric].title)
        panel.grid()
    style.legend_below(figure, 4)
    return figure


def runs(request: Request) -> Iterator[Figure]:
    """A repeated hold-out, run by run."""
    results = request.results
    if not all(dataset.split == "holdout" and dataset.repeats > 1 for dataset in results.run.datasets):
        raise Unsuited(f"{results.name} is not a repeated hold-out.")
    chosen = request.methods(most=16)
    # More lines than colours cannot be told apart, so the methods go in two halves.
    halves = (
        [chosen]
        if len(chosen) <= len(style.COLOURS)
        else [chosen[: len(chosen) // 2], chosen[len(chosen) // 2 :]]
    )
    for (number, methods), metric in product(enumerate(halves, 1), results.run.config.metrics):
        yield _runs(request, methods, metric)


def _runs(request: Request, methods: list[Pair], metric: str) -> Figure:
    results = request.results
    datasets, shown = request.datasets(), min(_RUNS_SHOWN, int(results.run.config.cv["repeats"]))
    title = request.title(f"{results.metrics[metric].title} in the first {shown} runs")
    figure, axes = style.panels(title, len(datasets), 3, 2.1)
    for panel, dataset in zip(axes, datasets, strict=True):
        for index, method in enumerate(methods):
            values = results.values(cell_name(dataset, request.protocol, method), metric)[:shown]
            panel.plot(
                np.arange(len(values)) + 1,
                values,
                label=method.title(request.protocol),
                markersize=3.5,
                linewidth=1,
                **style.series(index),
            )
        panel.set(title=style.short(dataset, 30), xlabel="run", xticks=range(1, shown + 1))
    style.legend_below(figure)
    return figure
