"""Makes true risks of the probabilities of a model that has learned from other class shares than the data's."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from imbbench.evaluation.metrics import METRICS, Predictions
from imbbench.model.calibrate import Curves, fit_risks
from imbbench.model.classify import predict
from imbbench.model.training import Candidate, TrainingSet

_PLAIN_LIBRARIES = ("sklearn", "lightgbm", "xgboost", "catboost")
_REWEIGHTING = {
    *("class_weight", "class_weights", "auto_class_weights", "scale_pos_weight", "is_unbalance"),
    *("priors", "class_prior", "sampler", "sampling_strategy"),
}
_STANDARD_ERRORS = 3
# A fit that misranks its own rows at least this often, relative to new ones, has not learned them by heart.
_HARDLY_OVERFITS = 0.75


def risk_curves(training: TrainingSet, candidate: Candidate) -> tuple[Curves | None, list[str]]:
    """The curves, or None if the probabilities can stay as they are, and any notes."""
    fitted, data = training.fitted(candidate), training.data
    params = fitted.classifier.get_params() if hasattr(fitted.classifier, "get_params") else {}
    reweighs = training.resampler is not None or _reweighs(params)
    is_plain = candidate.classifier.has_own_inner_folds or all(
        type(each).__module__.partition(".")[0] in _PLAIN_LIBRARIES
        for each in (fitted.classifier, *params.values())
        if hasattr(each, "fit")
    )
    if not hasattr(fitted.classifier, "predict_proba") or (is_plain and not reweighs):
        return None, []
    X = training.preparer.encode(training.preparer.clean(data.X), fitted.on_sparse_rows)
    truth, predictions = data.y, predict(fitted.classifier, X, data.n_classes)
    folds = _held_out_folds(training, candidate)
    # Its own rows serve best where they can, as each inner fit has the luck of another resampling.
    if folds and _misranked(truth, predictions) <= _HARDLY_OVERFITS * np.mean(
        [_misranked(*f) for f in folds]
    ):
        truth, predictions = np.concatenate([y for y, _ in folds]), Predictions.joined([p for _, p in folds])
    assert predictions.probability is not None
    # Any other method may resample inside without a parameter to say so, but its probabilities then show it.
    if not (reweighs or _is_off_on_average(truth, predictions.probability)):
        return None, []
    rough = "It could not be fitted on inner folds, so its probabilities are only rough risks."
    return fit_risks(truth, predictions.probability, shift_only=not folds), [] if folds else [rough]


def _held_out_folds(training: TrainingSet, candidate: Candidate) -> list[tuple[np.ndarray, Predictions]]:
    """Empty unless they test every class."""
    try:
        folds = list(zip(training.inner_truth, training.held_out(candidate).predictions, strict=True))
    except Exception:  # A method that fits all the rows may yet fail on two thirds of them.
        return []
    return folds if len(np.unique(np.concatenate(training.inner_truth))) == training.data.n_classes else []


def _misranked(truth: np.ndarray, predictions: Predictions) -> float:
    auc = METRICS["auc"].of_scores
    assert auc and predictions.score is not None
    return 1 - auc(truth, predictions.score)


def _reweighs(params: Mapping[str, Any]) -> bool:
    return any(
        key.rpartition("__")[2] in _REWEIGHTING and value is not None and value is not False
        for key, value in params.items()
    )


def _is_off_on_average(truth: np.ndarray, probability: np.ndarray) -> bool:
    errors = probability - (truth if probability.ndim == 1 else np.eye(probability.shape[1])[truth])
    return bool(np.any(abs(errors.mean(axis=0)) > _STANDARD_ERRORS * errors.std(axis=0) / len(truth) ** 0.5))
