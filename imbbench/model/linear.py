"""A fitted logistic regression as plain arrays, which is how one is saved."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

from imbbench.public import public


@public("imbbench.model")
@dataclass(frozen=True, eq=False)
class LogisticWeights:
    """The attributes and methods are those of scikit-learn's LogisticRegression."""

    classes_: np.ndarray
    coef_: np.ndarray
    intercept_: np.ndarray

    def decision_function(self, X: Any) -> np.ndarray:
        margins = X @ self.coef_.T + self.intercept_
        return margins[:, 0] if len(self.coef_) == 1 else margins

    def predict_proba(self, X: Any) -> np.ndarray:
        margins = self.decision_function(X)
        if margins.ndim == 2:
            return softmax(margins, axis=1)
        return np.column_stack([1 - expit(margins), expit(margins)])

    def predict(self, X: Any) -> np.ndarray:
        margins = self.decision_function(X)
        return self.classes_[(margins > 0).astype(int) if margins.ndim == 1 else margins.argmax(axis=1)]


def as_plain_arrays(fitted: Any) -> Any:
    """Any other classifier comes back as it is."""
    if type(fitted) is not LogisticRegression:
        return fitted
    # Before version 1.8, scikit-learn could also join its margins in other ways than these weights do.
    joins = getattr(fitted, "multi_class", "auto")
    is_against_rest = joins == "ovr" or fitted.solver == "liblinear"
    is_other = joins == "multinomial" if len(fitted.coef_) == 1 else is_against_rest
    return fitted if is_other else LogisticWeights(fitted.classes_, fitted.coef_, fitted.intercept_)
