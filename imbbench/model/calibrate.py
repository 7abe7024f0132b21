"""Turns scores into probabilities, by curves that are fitted on the inner folds' scores and kept as numbers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression

from imbbench.evaluation.decide import required_scores
from imbbench.evaluation.metrics import Predictions
from imbbench.public import public

# The share of an isotonic probability that comes from the score itself, so that a step keeps its rows in order.
_TIE_BREAK = 1e-6
# Keeps the log-odds of the probabilities 0 and 1 finite, and ties no others.
_SQUEEZE = 1e-3
_LEAST_RISK_SLOPE = 0.01
# Fits whose margins differ in scale by less than this factor count as alike.
_UNLIKE_SCALE = 3


@public("imbbench.model")
@dataclass(frozen=True)
class Sigmoid:
    slope: float
    intercept: float
    of_log_odds: bool = False
    """Whether it is given probabilities, and works on their log-odds."""

    def __call__(self, score: np.ndarray) -> np.ndarray:
        return expit(self.slope * (_log_odds(score) if self.of_log_odds else score) + self.intercept)

    def inverse(self, probability: float) -> float:
        score = (logit(probability) - self.intercept) / self.slope
        return float(expit(score) * (1 + 2 * _SQUEEZE) - _SQUEEZE if self.of_log_odds else score)


@public("imbbench.model")
@dataclass(frozen=True, eq=False)
class Isotonic:
    scores: np.ndarray
    probabilities: np.ndarray
    of_probabilities: bool = False
    """Whether the scores are probabilities, which may crowd at 0 and 1 too closely to be told apart as they are."""
    tie_break: float = _TIE_BREAK

    def __call__(self, score: np.ndarray) -> np.ndarray:
        spread = logit(score.clip(0, 1)) if self.of_probabilities else score / (np.ptp(self.scores) or 1)
        rising = 0.5 + np.arctan(spread) / np.pi
        step = np.interp(score, self.scores, self.probabilities)
        return (1 - self.tie_break) * step + self.tie_break * rising


Curves = list[Sigmoid | Isotonic]
"""One for the positive class, or with more than two classes one for each against the rest."""


class Margins(NamedTuple):
    """Where a fit puts its own training rows: the mean decision value of the negative and the positive ones."""

    negative: float
    positive: float

    def carried_to(self, other: "Margins", score: np.ndarray) -> np.ndarray:
        """This fit's decision values on the scale of another's.

        A solver may stop far sooner on some rows than on others, and a curve for one fit is then wrong for the next.
        """
        own, others = self.positive - self.negative, other.positive - other.negative
        if min(own, others) <= 0 or max(own, others) < _UNLIKE_SCALE * min(own, others):
            return score
        return other.negative + (score - self.negative) * others / own


def fit_calibration(truth: np.ndarray, held_out: Predictions, method: str) -> Curves:
    score = required_scores(held_out, "calibrate")
    if method == "sigmoid":
        return [_fit_sigmoid(is_k, column) for is_k, column in _by_class(truth, score)]
    fits = (IsotonicRegression().fit(column, is_k.astype(float)) for is_k, column in _by_class(truth, score))
    of_probabilities = held_out.probability is not None and np.array_equal(score, held_out.probability)
    return [Isotonic(fit.X_thresholds_, fit.y_thresholds_, of_probabilities) for fit in fits]


def fit_risks(truth: np.ndarray, probability: np.ndarray, shift_only: bool = False) -> Curves:
    """Curves from a classifier's probabilities to the true ones. They always rise, even on noise."""
    slopes = (1.0, 1.0) if shift_only else (_LEAST_RISK_SLOPE, np.inf)
    fits = (_fit_sigmoid(is_k, _log_odds(column), slopes) for is_k, column in _by_class(truth, probability))
    return [Sigmoid(fit.slope, fit.intercept, of_log_odds=True) for fit in fits]


def along(curves: Curves, values: np.ndarray) -> np.ndarray:
    if values.ndim == 1:
        return curves[0](values)
    columns = np.column_stack([curve(column) for curve, column in zip(curves, values.T, strict=True)])
    columns[~columns.any(axis=1)] = 1
    return columns / columns.sum(axis=1, keepdims=True)


def calibrated(predictions: Predictions, curves: Curves) -> Predictions:
    probability = along(curves, required_scores(predictions, "calibrate"))
    predicted = probability > 0.5 if probability.ndim == 1 else probability.argmax(axis=1)
    return Predictions(predicted.astype(np.int16), probability, probability)


def _by_class(truth: np.ndarray, values: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    if values.ndim == 1:
        return [(truth == 1, values)]
    return [(truth == k, column) for k, column in enumerate(values.T)]


def _log_odds(probability: np.ndarray) -> np.ndarray:
    return logit((probability + _SQUEEZE) / (1 + 2 * _SQUEEZE))


def _fit_sigmoid(
    is_k: np.ndarray, score: np.ndarray, slopes: tuple[float, float] = (-np.inf, np.inf)
) -> Sigmoid:
    """Platt's method. scikit-learn keeps the two numbers in a private class, and cannot bound the slope."""
    n_k, centre, spread = is_k.sum(), score.mean(), score.std() if np.ptp(score) else 1
    target = np.where(is_k, (n_k + 1) / (n_k + 2), 1 / (len(is_k) - n_k + 2))
    design = np.column_stack([(score - centre) / spread, np.ones(len(score))])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margin = design @ weights
        return (np.logaddexp(0, margin) - target * margin).sum(), (expit(margin) - target) @ design

    bounds, start = [np.multiply(slopes, spread), (None, None)], [0, logit(target.mean())]
    slope, intercept = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-14).x
    return Sigmoid(float(slope / spread), float(intercept - slope * centre / spread))
