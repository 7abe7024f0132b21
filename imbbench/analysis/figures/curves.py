"""ROC, precision–recall and calibration curves, from the predictions in the cache."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw, Request, Unsuited
from imbbench.analysis.views.words import multi_class
from imbbench.evaluation.metrics import threshold_curve
from imbbench.results.experiment import Pair, cell_name
from imbbench.results.predictions import FoldPredictions, NoPredictions, open_predictions

Folds = list[FoldPredictions]
Curve = tuple[np.ndarray, np.ndarray]

_GRID = np.linspace(0, 1, 201)
_CALIBRATION_BINS = 10
_FEWEST_IN_BIN = 5


def scored_folds(request: Request, methods: Sequence[Pair]) -> dict[tuple[str, Pair], Folds]:
    """By dataset and method. A method that gives no scores, or failed in some fold, is left out."""
    results, scored = request.results, {}
    try:
        with open_predictions(results) as stored:
            for dataset in request.datasets():
                for method in methods:
                    cell = cell_name(dataset, request.protocol, method)
                    folds = list(stored.of(cell).values())
                    has_scores = all(fold.predictions.score is not None for fold in folds)
                    if has_scores and len(folds) == results.planned_cells[cell]:
                        scored[dataset, method] = folds
    except NoPredictions as error:
        raise CannotDraw(str(error)) from None
    return scored


def mean_roc(folds: Folds) -> Curve:
    """Averaged over folds, like the AUC in the tables: different folds' scores share no scale."""
    counts = (threshold_curve(fold.truth, np.asarray(fold.predictions.score))[1:] for fold in folds)
    heights = [np.interp(_GRID, np.append(0, fp / fp[-1]), np.append(0, tp / tp[-1])) for tp, fp in counts]
    return np.append(0, _GRID), np.append(0, np.mean(heights, axis=0))


def mean_precision_recall(folds: Folds) -> Curve:
    """Each fold's curve is the staircase whose area is its AP."""
    counts = (threshold_curve(fold.truth, np.asarray(fold.predictions.score))[1:] for fold in folds)
    heights = [(tp / (tp + fp))[np.searchsorted(tp / tp[-1], _GRID[1:])] for tp, fp in counts]
    return _GRID[1:], np.mean(heights, axis=0)


def reliability(folds: Folds) -> Curve:
    truth = np.concatenate([fold.truth for fold in folds])
    probability = np.concatenate([np.asarray(fold.predictions.probability) for fold in folds])
    bins = np.clip((probability * _CALIBRATION_BINS).astype(int), 0, _CALIBRATION_BINS - 1)
    sizes = np.bincount(bins)
    shown = sizes >= _FEWEST_IN_BIN
    predicted, observed = (np.bincount(bins, values)[shown] / sizes[shown] for values in (probability, truth))
    return predicted, observed


def roc(request: Request) -> Iterator[Figure]:
    yield _draw(request, "ROC curves", mean_roc, "false-positive rate", "true-positive rate")


def precision_recall(request: Request) -> Iterator[Figure]:
    yield _draw(request, "precision–recall curves", mean_precision_recall, "recall", "precision")


def calibration(request: Request) -> Iterator[Figure]:
    yield _draw(request, "calibration", reliability, "predicted probability", "share of positive rows")


def _is_defined(curve: Callable[[Folds], Curve], folds: Folds) -> bool:
    if curve is reliability:
        return all(fold.predictions.probability is not None for fold in folds)
    return all(fold.truth.any() and not fold.truth.all() for fold in folds)


def _draw(
    request: Request, subject: str, curve: Callable[[Folds], Curve], xlabel: str, ylabel: str
) -> Figure:
    request = request.with_two_classes()
    results, methods = request.results, request.methods(among=request.results.own_methods)
    curves = {
        name: curve(folds)
        for name, folds in scored_folds(request, methods).items()
        if _is_defined(curve, folds)
    }
    if not curves:
        needed = "probabilities" if curve is reliability else "scores, with both classes,"
        raise Unsuited(f"no method of {results.name} has {needed} for the test rows of every split.")
    datasets = list(dict.fromkeys(dataset for dataset, _ in curves))
    title = request.title(subject)
    if len(datasets) < len(results.datasets):
        title += f", on {len(datasets)} of {len(results.datasets)} datasets"
    if multi_class(results):
        title += " (it needs two classes)"
    if len(methods) < len(results.methods):
        title += f", for {len(methods)} of {len(results.methods)} methods"
    figure, axes = style.panels(
        title, len(datasets), 2 if len(datasets) <= 4 else 3, 4 if len(datasets) == 1 else 2.5
    )
    markers: dict[str, Any] = {"markersize": 3.5} if curve is reliability else {"marker": ""}
    for panel, dataset in zip(axes, datasets, strict=True):
        if curve is not mean_precision_recall:
            panel.plot([0, 1], [0, 1], color="#cccccc", linewidth=1)
        for index, method in enumerate(methods):
            if (dataset, method) in curves:
                look = style.series(index) | markers
                panel.plot(
                    *curves[dataset, method], label=method.title(request.protocol), linewidth=1.3, **look
                )
        limits = (-0.02, 1.02)
        panel.set(title=style.short(dataset, 34), xlabel=xlabel, ylabel=ylabel, xlim=limits, ylim=limits)
    style.legend_below(figure)
    return figure
