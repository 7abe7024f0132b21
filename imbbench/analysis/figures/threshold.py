"""Precision, recall and cost against the threshold, with the threshold that each method used."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from imbbench.analysis.figures import style
from imbbench.analysis.figures.curves import Folds, scored_folds
from imbbench.analysis.figures.request import Request, Unsuited
from imbbench.analysis.stats.cells import chosen_thresholds, sets_threshold
from imbbench.analysis.views.classes import NOT_FOR_CHOOSING
from imbbench.evaluation.metrics import METRICS, Confusion, Predictions
from imbbench.results.experiment import Pair, cell_name

_MOST_DATASETS = 3
_MOST_METHODS = 4
_POINTS = 300
# A smaller probability would lie against the edge of a linear axis.
_LOG_AXIS_BELOW = 0.05
_LOOKS: dict[str, dict[str, Any]] = {
    "precision": {"color": style.BLUE, "linestyle": "-", "label": "precision"},
    "recall": {"color": style.VERMILION, "linestyle": "--", "label": "recall"},
    "cost": {"color": style.GREEN, "linestyle": "-.", "label": "mean cost of a row"},
}


def counts_at(truth: np.ndarray, values: np.ndarray, thresholds: np.ndarray, costs: Any = None) -> Confusion:
    """The counts at each threshold, if a row whose value reaches it is predicted positive."""
    positives, negatives = np.sort(values[truth == 1]), np.sort(values[truth == 0])
    fn, tn = np.searchsorted(positives, thresholds), np.searchsorted(negatives, thresholds)
    return Confusion.of_two_classes(len(positives) - fn, len(negatives) - tn, tn, fn, costs)


def threshold(request: Request) -> Iterator[Figure]:
    request = request.with_two_classes(_MOST_DATASETS)
    results = request.results
    own = [method for method in request.scores.means if method in results.own_methods]
    setters_first = sorted(own, key=lambda method: not sets_threshold(results, method))
    scored = scored_folds(request, request.named_methods or setters_first[:_MOST_METHODS])
    if not scored:
        raise Unsuited(f"no method of {results.name} has scores for all its test rows.")
    for dataset in dict.fromkeys(dataset for dataset, _ in scored):
        by_method = {method: folds for (name, method), folds in scored.items() if name == dataset}
        yield _figure(request, dataset, by_method)


def _figure(request: Request, dataset: str, by_method: dict[Pair, Folds]) -> Figure:
    """With costs, each method has a row of two panels. Without, it has one panel."""
    results = request.results
    subject = "precision, recall and cost" if results.costs else "precision and recall"
    title = request.title(f"{subject} against the threshold on {style.short(dataset)}")
    groups = [("precision", "recall"), ("cost",)] if results.costs else [("precision", "recall")]
    figure, axes = style.panels(title, len(groups) * len(by_method), 2, 1.9)
    panels = iter(axes)
    for method, folds in by_method.items():
        truth = np.concatenate([fold.truth for fold in folds])
        predictions = Predictions.joined([fold.predictions for fold in folds])
        is_probability = predictions.probability is not None
        values = np.asarray(predictions.probability if is_probability else predictions.score)
        used = chosen_thresholds(results, cell_name(dataset, request.protocol, method))
        if not used.size:
            used = _default_threshold(values, predictions.predicted, 0.5 if is_probability else 0)
        is_log = is_probability and used.size > 0 and used.min() > 0 and np.median(used) < _LOG_AXIS_BELOW
        if is_log:
            thresholds = np.geomspace(used.min() / 10, 1, _POINTS)
        else:
            low, high = (0, 1) if is_probability else (values.min(), values.max())
            thresholds = np.linspace(low, high, _POINTS)
        counts = counts_at(truth, values, thresholds, results.costs)
        for metrics in groups:
            panel = next(panels)
            for metric in metrics:
                panel.plot(thresholds, METRICS[metric].from_counts(counts), **_LOOKS[metric])
            _mark(panel, used)
            if is_log:
                style.log_x_axis(panel)
            panel.set_title(style.wrapped(method.title(request.protocol), 38))
            panel.set_xlabel("threshold on the probability" if is_probability else "threshold on the score")
            panel.set_ylabel("cost" if "cost" in metrics else "precision (solid),\nrecall (dashed)")
            panel.set(ylim=(0, None) if "cost" in metrics else (-0.03, 1.03))
            panel.grid()
    style.legend_below(figure, 3 if results.costs else 2, note=NOT_FOR_CHOOSING)
    return figure


def _default_threshold(values: np.ndarray, predicted: np.ndarray, usual: float) -> np.ndarray:
    """The usual threshold, or none for a model whose predictions do not follow it."""
    follows = ((values > usual) == predicted) | np.isclose(values, usual)
    return np.array([usual] if follows.all() else [])


def _mark(panel: Axes, used: np.ndarray) -> None:
    if not used.size:
        return
    panel.axvline(float(np.median(used)), color=style.BLACK, linewidth=1, label="threshold used (median)")
    if used.min() < used.max():
        panel.axvspan(used.min(), used.max(), color="#dddddd", zorder=0, label="its range over the splits")
