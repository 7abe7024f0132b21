"""ROC, precision–recall, calibration and threshold curves, from the predictions in the cache."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw, Request, Unsuited
from imbbench.analysis.stats.cells import chosen_thresholds, sets_threshold
from imbbench.analysis.stats.pick import featured
from imbbench.analysis.views.classes import NOT_FOR_CHOOSING
from imbbench.evaluation.metrics import METRICS, Confusion, Predictions, threshold_curve
from imbbench.results.experiment import Pair, cell_name
from imbbench.results.predictions import FoldPredictions, NoPredictions, open_predictions

Folds = list[FoldPredictions]
Curve = tuple[np.ndarray, np.ndarray]

_GRID = np.linspace(0, 1, 201)
_CALIBRATION_BINS = 10
_FEWEST_IN_BIN = 5
# A smaller threshold on a probability would lie against the edge of a linear axis.
_LOG_AXIS_BELOW = 0.05


def _scored_folds(request: Request, methods: Sequence[Pair]) -> dict[tuple[str, Pair], Folds]:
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


def _draw(request: Request, subject: str, curve: Callable[[Folds], Curve], x: str, y: str) -> Figure:
    request = request.with_two_classes()
    results, methods = request.results, request.methods(among=request.results.own_methods)
    scored = _scored_folds(request, methods)
    curves = {key: curve(folds) for key, folds in scored.items() if _is_defined(curve, folds)}
    if not curves:
        needed = "probabilities" if curve is reliability else "scores, with both classes,"
        raise Unsuited(f"no method of {results.name} has {needed} for the test rows of every split.")
    datasets, title = list(dict.fromkeys(dataset for dataset, _ in curves)), request.title(subject)
    if len(datasets) < len(results.datasets):
        title += f", on {len(datasets)} of {len(results.datasets)} datasets"
    if len(methods) < len(results.methods):
        title += f", for {len(methods)} of {len(results.methods)} methods"
    figure, axes = style.panels(title, len(datasets), 3 if datasets[4:] else 2, 2.5 if datasets[1:] else 4)
    by_dataset, limits = dict(zip(datasets, axes, strict=True)), (-0.02, 1.02)
    for (dataset, method), points in curves.items():
        look: dict[str, Any] = style.series(methods.index(method)) | (
            {} if curve is reliability else {"marker": ""}
        )
        by_dataset[dataset].plot(
            *points, label=method.title(request.protocol), lw=1.3, markersize=3.5, **look
        )
    for dataset, panel in by_dataset.items():
        if curve is not mean_precision_recall:
            panel.plot([0, 1], [0, 1], color="#cccccc", linewidth=1, zorder=0)
        panel.set(title=style.short(dataset, 34), xlabel=x, ylabel=y, xlim=limits, ylim=limits)
    return style.explained(figure)


def counts_at(truth: np.ndarray, values: np.ndarray, thresholds: np.ndarray, costs: Any = None) -> Confusion:
    """The counts at each threshold, if a row whose value reaches it is predicted positive."""
    positives, negatives = np.sort(values[truth == 1]), np.sort(values[truth == 0])
    fn, tn = np.searchsorted(positives, thresholds), np.searchsorted(negatives, thresholds)
    return Confusion.of_two_classes(len(positives) - fn, len(negatives) - tn, tn, fn, costs)


def threshold(request: Request) -> Iterator[Figure]:
    """A figure for each dataset. With costs, each method has a row of two panels, and otherwise one panel."""
    request = request.with_two_classes(3)
    results = request.results
    own = [method for method in request.scores.means if method in results.own_methods]
    setters_first = sorted(own, key=lambda method: not sets_threshold(results, method))
    if not (
        scored := _scored_folds(request, request.named_methods or featured(request.scores, setters_first, 4))
    ):
        raise Unsuited(f"no method of {results.name} has scores for all its test rows.")
    subject, each = ("precision, recall and cost", 2) if results.costs else ("precision and recall", 1)
    for dataset in dict.fromkeys(dataset for dataset, _ in scored):
        methods = [method for name, method in scored if name == dataset]
        title = request.title(f"{subject} against the threshold on {style.short(dataset)}")
        figure, axes = style.panels(title, each * len(methods), 2, 1.9)
        for position, method in enumerate(methods):
            panels = axes[each * position :][:each]
            used = chosen_thresholds(results, cell_name(dataset, request.protocol, method))
            _draw_thresholds(panels, scored[dataset, method], used, results.costs)
            panels[0].set_title(style.wrapped(method.title(request.protocol), 38))
        yield style.explained(figure, NOT_FOR_CHOOSING)


def _draw_thresholds(panels: list[Axes], folds: Folds, used: np.ndarray, costs: Any) -> None:
    predictions = Predictions.joined([fold.predictions for fold in folds])
    is_probability = predictions.probability is not None
    values = np.asarray(predictions.probability if is_probability else predictions.score)
    usual, (low, high) = (0.5, (0, 1)) if is_probability else (0, (values.min(), values.max()))
    # The usual threshold is marked only if the model's predictions follow it.
    if not used.size and (((values > usual) == predictions.predicted) | np.isclose(values, usual)).all():
        used = np.array([usual])
    is_log = is_probability and used.size > 0 and used.min() > 0 and np.median(used) < _LOG_AXIS_BELOW
    thresholds = np.geomspace(used.min() / 10, 1, 300) if is_log else np.linspace(low, high, 300)
    counts = counts_at(np.concatenate([fold.truth for fold in folds]), values, thresholds, costs)
    for index, metric in enumerate(("precision", "recall", "cost")[: 1 + len(panels)]):
        look: dict[str, Any] = style.series(index) | {
            "marker": "",
            "label": metric.replace("cost", "mean cost of a row"),
        }
        panels[metric == "cost"].plot(thresholds, METRICS[metric].from_counts(counts), **look)
    for panel, top in zip(panels, (1.03, None), strict=False):
        if used.size:
            panel.axvline(float(np.median(used)), color=style.BLACK, lw=1, label="threshold used (median)")
        if len(set(used)) > 1:
            panel.axvspan(
                used.min(), used.max(), color="#dddddd", zorder=0, label="its range over the splits"
            )
        if is_log:
            style.log_x_axis(panel)
        panel.set(xlabel=f"threshold on the {'probability' if is_probability else 'score'}", ylim=(0, top))
        panel.grid()
