"""Makes true risks of the probabilities of a model that has learned from other class shares than the data's."""

import numpy as np

from imbbench.evaluation.metrics import METRICS, measure
from imbbench.model.calibrate import Curves, fit_risks
from imbbench.model.training import Candidate, Tested, TrainingSet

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
    given = {
        key.rpartition("__")[2] for key, value in params.items() if value is not None and value is not False
    }
    reweighs = training.resampler is not None or bool(given & _REWEIGHTING)
    is_plain = candidate.classifier.recipe.has_own_inner_folds or all(
        type(each).__module__.partition(".")[0] in _PLAIN_LIBRARIES
        for each in (fitted.classifier, *params.values())
        if hasattr(each, "fit")
    )
    if not hasattr(fitted.classifier, "predict_proba") or (is_plain and not reweighs):
        return None, []
    tested = Tested(data.y, training.predict(fitted, data.X))
    folds = _held_out_folds(training, candidate)

    def misranked(part: Tested) -> float:
        return (
            1 - measure(part.truth, part.predictions, data.n_classes, metrics={"auc": METRICS["auc"]})["auc"]
        )

    # Its own rows serve best where they can, as each inner fit has the luck of another resampling.
    if folds and misranked(tested) <= _HARDLY_OVERFITS * np.mean(list(map(misranked, folds))):
        tested = Tested.joined(folds)
    truth, probability = tested.truth, np.asarray(tested.predictions.probability)
    # Any other method may resample inside without a parameter to say so, but its probabilities then show it.
    if not (reweighs or _is_off_on_average(truth, probability)):
        return None, []
    rough = "It could not be fitted on inner folds, so its probabilities are only rough risks."
    return fit_risks(truth, probability, shift_only=not folds), [] if folds else [rough]


def _held_out_folds(training: TrainingSet, candidate: Candidate) -> list[Tested]:
    """Empty unless they test every class."""
    try:
        folds = training.held_out(candidate).folds
    except Exception:  # A method that fits all the rows may yet fail on two thirds of them.
        return []
    return folds if len(np.unique(Tested.joined(folds).truth)) == training.data.n_classes else []


def _is_off_on_average(truth: np.ndarray, probability: np.ndarray) -> bool:
    errors = probability - (truth if probability.ndim == 1 else np.eye(probability.shape[1])[truth])
    return bool(np.any(abs(errors.mean(axis=0)) > _STANDARD_ERRORS * errors.std(axis=0) / len(truth) ** 0.5))
