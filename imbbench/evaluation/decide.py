"""Turns scores into labels by a threshold or, for more than two classes, by a weight for each class."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.special import softmax

from imbbench.evaluation.metrics import METRICS, Confusion, Predictions, count_confusion, threshold_curve

# A class's weight is tried at these multiples of what it is, the nearest first, so that a tie moves it least.
_STEPS = 2 ** np.array(sorted(np.arange(-6, 6.25, 0.25), key=abs))
_MOST_ROUNDS = 5

TARGETS = ("recall", "precision", "share")


def required_scores(predictions: Predictions, key: str) -> np.ndarray:
    if predictions.score is None:
        raise ValueError(f"`{key}` needs a classifier with predict_proba or decision_function")
    return predictions.score


def values_to_cut(predictions: Predictions) -> np.ndarray:
    """Probabilities where there are any, and otherwise the decision function; of several classes, its softmax."""
    if predictions.probability is not None:
        return predictions.probability
    score = required_scores(predictions, "threshold")
    return score if score.ndim == 1 else softmax(score, axis=1)


def best_threshold(truth: np.ndarray, score: np.ndarray, name: str, costs: Any = None) -> float:
    """Midway between the two scores where the metric is best; of several such places, the middle one.

    `truth` holds each row's label, or its chance of being positive.
    """
    levels, tps, fps = threshold_curve(truth, score)
    tps, fps = np.append(0, tps), np.append(0, fps)
    metric, confusion = METRICS[name], Confusion.of_two_classes(tps, fps, fps[-1] - fps, tps[-1] - tps, costs)
    values = metric.direction * metric.from_counts(confusion)
    if np.isnan(values).all():
        raise ValueError(f"{name} is undefined at every threshold, as the scores are constant")
    peaks = np.flatnonzero(values == np.nanmax(values))
    return _cut_below(levels, peaks[len(peaks) // 2])


def target_threshold(truth: np.ndarray, score: np.ndarray, name: str, target: float) -> tuple[float, str]:
    """The cut that should give new rows at least that recall or precision, or flag at most that share of them.

    Rows of equal score stay together. The second value says why the target is out of reach, if it is.
    """
    levels, tps, fps = threshold_curve(truth, score)
    miss = ""
    # Each rate counts one more row, a new one that goes against it. Without that, it falls short on new rows.
    if name == "recall":
        enough = tps / (tps[-1] + 1) >= target
        n_levels = 1 + np.argmax(enough if enough.any() else tps == tps[-1])
        if not enough.any():
            miss = "the inner folds have too few positive rows to promise it. The cut catches all of those"
    elif name == "precision":
        n_levels = 1 + np.flatnonzero(tps / (tps + fps + 1) >= target).max(initial=-1)
        if not n_levels:
            miss = "no cut reaches it on the inner folds, so next to no row is flagged. Ask for less"
    else:
        flagged = np.append(0, tps + fps) / len(score)
        n_levels = np.flatnonzero(flagged <= target)[-1]
        if flagged[n_levels] < target / 2:
            miss = "the inner folds have too few different scores to cut there, so far fewer rows are flagged"
    return _cut_below(levels, n_levels), miss and f"threshold: for a {name} of {target:g}, {miss}"


def _cut_below(levels: np.ndarray, count: int | np.integer) -> float:
    """A cut that so many of the falling `levels` reach, midway to the next where there is one."""
    if count == 0:
        return float(np.nextafter(levels[0], np.inf))
    last, following = levels[count - 1], levels[min(count, len(levels) - 1)]
    middle = (last + following) / 2
    return float(middle if middle > following else last)


def best_weights(truth: np.ndarray, probability: np.ndarray, name: str, costs: Any = None) -> np.ndarray:
    """Starts from the best of three usual weightings, then moves one class's weight at a time while that helps.

    `truth` holds each row's label, or its chance of being in each class.
    """
    metric, n_classes = METRICS[name], probability.shape[1]

    def counts(predicted: np.ndarray) -> np.ndarray:
        if truth.ndim == 1:
            return count_confusion(truth, predicted, n_classes)
        return truth.T @ np.eye(n_classes)[predicted]

    def best_of(predicted: Iterable[np.ndarray]) -> int:
        confusion = Confusion([counts(each) for each in predicted], costs)
        values = metric.direction * metric.from_counts(confusion)
        # G-mean is 0 while any class is missed wholly, so the classes that are found break that tie.
        n_found = np.where(values == 0, (confusion.tp > 0).sum(axis=-1), 0)
        return int(np.lexsort((-n_found, -np.nan_to_num(values, nan=-np.inf)))[0])

    sizes = np.bincount(truth, minlength=n_classes) if truth.ndim == 1 else truth.sum(axis=0)
    shares = np.maximum(sizes, 1) / len(truth)
    starts = [shares**-power for power in (0, 0.5, 1)]
    weights = starts[best_of((probability * start).argmax(axis=1) for start in starts)]
    for _ in range(_MOST_ROUNDS):
        before = weights.copy()
        for k in range(n_classes):
            others = probability * weights
            own, others[:, k] = others[:, k].copy(), -1
            rival, rival_value = others.argmax(axis=1), others.max(axis=1)
            # As in argmax, the earlier class wins a tie.
            scaled = (own * step for step in _STEPS)
            wins = (np.where(k < rival, each >= rival_value, each > rival_value) for each in scaled)
            weights[k] *= _STEPS[best_of(np.where(won, k, rival) for won in wins)]
        if np.array_equal(weights, before):
            break
    return weights / weights[0]
