"""Chooses parameters, a calibration and a threshold on inner folds of the training rows."""

from dataclasses import dataclass, field
from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from imbbench.experiment.metrics import count_metrics, measure, threshold_curve
from imbbench.experiment.predictions import Predictions, predict
from imbbench.experiment.recipe import Spec, described
from imbbench.experiment.training import TrainingSet, watching_global_generators
from imbbench.terms import direction


@dataclass
class Choice:
    resampler_params: dict[str, Any] = field(default_factory=dict)
    classifier_params: dict[str, Any] = field(default_factory=dict)
    calibrator: Any = None
    threshold: float | None = None

    def apply(self, found: Predictions) -> Predictions:
        if self.calibrator is not None:
            probability = self.calibrator.predict_proba(_scores(found, "calibrate")[:, None])[:, 1]
            found = Predictions((probability > 0.5).astype(np.int8), probability, probability)
        if self.threshold is not None:
            found = found._replace(predicted=(_thresholded(found) >= self.threshold).astype(np.int8))
        return found

    def describe(self) -> dict[str, Any]:
        chosen = {f"resampler.{key}": value for key, value in self.resampler_params.items()}
        chosen |= self.classifier_params
        if self.threshold is not None:
            chosen["threshold"] = self.threshold
        return described(chosen)


def fit_classifier(classifier: Spec, params: dict[str, Any], seed: int, X: np.ndarray, y: np.ndarray) -> Any:
    assert classifier.recipe is not None
    model = classifier.recipe.build(seed, **params)
    # Copies, since the rows are shared and a user's method may write to them.
    with watching_global_generators():
        model.fit(X.copy(), y.copy())
    return model


def choose(training: TrainingSet, resampler: Spec, classifier: Spec, seed: int) -> Choice:
    if not (resampler.uses_inner_folds or classifier.uses_inner_folds):
        return Choice()
    choice, held_out = _best_candidate(training, resampler, classifier, seed)
    truth = np.concatenate([y for _, _, y in training.inner_folds])
    pooled = Predictions._make(
        None if parts[0] is None else np.concatenate(parts) for parts in zip(*held_out, strict=True)
    )
    if classifier.calibrate:
        choice.calibrator = _calibrator(_scores(pooled, "calibrate"), truth, classifier.calibrate)
    if classifier.threshold:
        choice.threshold = best_threshold(truth, _thresholded(choice.apply(pooled)), classifier.threshold)
    return choice


def _best_candidate(
    training: TrainingSet, resampler: Spec, classifier: Spec, seed: int
) -> tuple[Choice, list[Predictions]]:
    """The first candidate with the best mean over the inner folds, and its predictions on them."""
    metric = classifier.tune_metric
    best, best_merit = None, -np.inf
    for resampler_params, params in product(resampler.candidates, classifier.candidates):
        held_out, values = [], []
        for inner, X_test, y_test in training.inner_folds:
            rows = inner.resampled(resampler_params)
            held_out.append(predict(fit_classifier(classifier, params, seed, rows.X, rows.y), X_test))
            values.append(measure(y_test, *held_out[-1])[metric])
        merit = direction(metric) * float(np.mean(values)) if resampler.tune or classifier.tune else 0
        if merit > best_merit:
            best, best_merit = (Choice(resampler_params, params), held_out), merit
    if best is None:
        raise ValueError(
            f"{metric} is undefined on the inner folds for every candidate. Set another `tune_metric`"
        )
    return best


def best_threshold(truth: np.ndarray, score: np.ndarray, metric: str) -> float:
    """Midway between the two scores where the metric peaks; of several peaks, the middle one."""
    levels, tp, fp = threshold_curve(truth, score)
    tp, fp = np.append(0, tp), np.append(0, fp)
    values = count_metrics(tp, fp, fp[-1] - fp, tp[-1] - tp)[metric]
    if np.isnan(values).all():
        raise ValueError(f"{metric} is undefined at every threshold, as the scores are constant")
    peaks = np.flatnonzero(values == np.nanmax(values))
    middles = (levels[:-1] + levels[1:]) / 2
    cuts = [
        np.nextafter(levels[0], np.inf),
        *np.where(middles > levels[1:], middles, levels[:-1]),
        levels[-1],
    ]
    return float(cuts[peaks[len(peaks) // 2]])


def _scores(found: Predictions, key: str) -> np.ndarray:
    if found.score is None:
        raise ValueError(f"`{key}` needs a classifier with predict_proba or decision_function")
    return found.score


def _thresholded(found: Predictions) -> np.ndarray:
    return _scores(found, "threshold") if found.probability is None else found.probability


class _GivenScores(ClassifierMixin, BaseEstimator):
    """Hands scikit-learn's calibration the inner folds' scores, so that nothing is fitted twice."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.array([0, 1])
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return X[:, 0]


def _calibrator(score: np.ndarray, truth: np.ndarray, method: str) -> Any:
    from sklearn.calibration import CalibratedClassifierCV

    rows = np.arange(len(truth))
    return CalibratedClassifierCV(_GivenScores(), method=method, cv=[(rows, rows)]).fit(score[:, None], truth)
