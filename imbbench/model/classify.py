"""The one place that gives a classifier its rows, and turns its output into checked labels and scores."""

from typing import Any

import numpy as np

from imbbench.evaluation.metrics import Predictions
from imbbench.methods.base import ProbabilisticClassifier
from imbbench.methods.boosters import as_taken_by
from imbbench.model.prepare import Preparer

_ROUNDING = 1e-6


def rows_for(
    classifier: Any, preparer: Preparer, cleaned: np.ndarray, as_sparse: bool, as_codes: bool
) -> Any:
    if as_codes:
        return as_taken_by(classifier, preparer.renumber(cleaned), preparer.code_columns)
    return preparer.encode(cleaned, as_sparse)


def predict(classifier: Any, X: Any, n_classes: int = 2) -> Predictions:
    # Each call gets a copy, since a user's method may write to its input.
    rows, known = X.shape[0], list(getattr(classifier, "classes_", range(n_classes)))
    columns = known.index(1) if n_classes == 2 else [known.index(k) for k in range(n_classes)]
    score = probability = None
    if hasattr(classifier, "predict_proba"):
        given = _checked(classifier.predict_proba(X.copy()), (rows, n_classes), "predict_proba")
        score = probability = np.ascontiguousarray(given[:, columns])
        likeliest = given.argmax(axis=1)
        if probability.min() < -_ROUNDING or probability.max() > 1 + _ROUNDING:
            raise ValueError("predict_proba gave values outside 0 to 1")
    # Margins of different rows need not be comparable across several classes, so probabilities come first there.
    if hasattr(classifier, "decision_function") and (n_classes == 2 or probability is None):
        given = classifier.decision_function(X.copy())
        if n_classes == 2:
            score = _checked(np.ravel(given), (rows,), "decision_function") * (1 if columns == 1 else -1)
        else:
            if getattr(classifier, "decision_function_shape", None) == "ovo":
                raise ValueError(
                    "its decision function scores pairs of classes. Remove `decision_function_shape`"
                )
            score = _checked(given, (rows, n_classes), "decision_function")[:, columns]
    is_ours = getattr(type(classifier), "predict", None) is ProbabilisticClassifier.predict
    if is_ours or type(classifier).__module__ == "lightgbm.sklearn":
        predicted = np.take(known, likeliest)  # Its `predict` would score every row again.
    else:
        predicted = np.ravel(classifier.predict(X.copy()))
    if len(predicted) != rows or not np.isin(predicted, range(n_classes)).all():
        labels = "0 or 1" if n_classes == 2 else f"from 0 to {n_classes - 1}"
        raise ValueError(f"predict must give one label, {labels}, for each row")
    return Predictions(predicted.astype(np.int16), score, probability)


def _checked(output: Any, shape: tuple[int, ...], method: str) -> np.ndarray:
    values = np.asarray(output, dtype=np.float64)
    if values.shape != shape:
        raise ValueError(f"{method} gave shape {values.shape}, not {shape}")
    if not np.isfinite(values).all():
        raise ValueError(f"{method} gave values that are not finite")
    return values
