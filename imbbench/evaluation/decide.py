"""Turns scores into labels by a threshold or, for more than two classes, by a weight for each class."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.special import softmax

from imbbench.evaluation.metrics import METRICS, Confusion, Predictions, count_confusion, threshold_curve

# A class's weight is tried at these multiples of what it is, the nearest first, so that a tie moves it least.
_STEPS = 2 ** np.array(sorted(np.arange(-6, 6.25, 0.25), key=abs))
_MOST_ROUNDS = 5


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
    middles = (levels[:-1] + levels[1:]) / 2
    between = np.where(middles > levels[1:], middles, levels[:-1])
    cuts = [np.nextafter(levels[0], np.inf), *between, levels[-1]]
    return float(cuts[peaks[len(peaks) // 2]])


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
