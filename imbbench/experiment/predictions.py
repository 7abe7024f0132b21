"""The one place that turns a model's output into the positive class's label, score and probability."""

from typing import Any, NamedTuple

import numpy as np

# For these classes `predict` would compute the score again and cut it here, so it is asked only to settle ties.
_CUTS = {"SVC": 0, "KNeighborsClassifier": 0.5, "RandomForestClassifier": 0.5, "ExtraTreesClassifier": 0.5}
_TIE = 1e-9


class Predictions(NamedTuple):
    predicted: np.ndarray
    score: np.ndarray | None
    """What AUC ranks by: the decision function, or else the probability, as in scikit-learn's scorers."""
    probability: np.ndarray | None


def predict(model: Any, X: np.ndarray) -> Predictions:
    # Each call gets a copy, since a user's method may write to its input.
    positive_column = list(getattr(model, "classes_", (0, 1))).index(1)
    score = probability = None
    if hasattr(model, "predict_proba"):
        columns = _finite(model.predict_proba(X.copy()), (len(X), 2), "predict_proba")
        score = probability = np.ascontiguousarray(columns[:, positive_column])
        if probability.min() < -1e-6 or probability.max() > 1 + 1e-6:
            raise ValueError("predict_proba gave values outside 0 to 1")
    if hasattr(model, "decision_function"):
        score = _finite(np.ravel(model.decision_function(X.copy())), (len(X),), "decision_function")
        score = score if positive_column else -score
    return Predictions(_labels(model, X, score), score, probability)


def _labels(model: Any, X: np.ndarray, score: np.ndarray | None) -> np.ndarray:
    is_stock = type(model).__module__.startswith("sklearn.")
    cut = _CUTS.get(type(model).__name__) if is_stock else None
    if cut is not None and score is not None and np.abs(score - cut).min() > _TIE:
        return (score > cut).astype(np.int8)
    predicted = np.ravel(model.predict(X.copy()))
    if len(predicted) != len(X) or not ((predicted == 0) | (predicted == 1)).all():
        raise ValueError("predict must give one label, 0 or 1, for each row")
    return predicted.astype(np.int8)


def _finite(output: Any, shape: tuple[int, ...], method: str) -> np.ndarray:
    values = np.asarray(output, dtype=np.float64)
    if values.shape != shape:
        raise ValueError(f"{method} gave shape {values.shape}, not {shape}")
    if not np.isfinite(values).all():
        raise ValueError(f"{method} gave values that are not finite")
    return values
