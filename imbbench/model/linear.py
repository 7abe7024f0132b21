"""A fitted logistic regression as plain arrays, which is how one is saved."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, softmax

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
        return (
            np.column_stack([1 - expit(margins), expit(margins)])
            if margins.ndim == 1
            else softmax(margins, 1)
        )

    def predict(self, X: Any) -> np.ndarray:
        margins = self.decision_function(X)
        return self.classes_[(margins > 0).astype(int) if margins.ndim == 1 else margins.argmax(axis=1)]


def as_plain_arrays(classifier: Any) -> Any:
    """Any other classifier comes back as it is."""
    if (
        f"{type(classifier).__module__.partition('.')[0]}.{type(classifier).__name__}"
        != "sklearn.LogisticRegression"
    ):
        return classifier
    # Before version 1.8, scikit-learn could also join its margins in ways other than the softmax.
    joins = getattr(classifier, "multi_class", "auto")
    is_other = (
        joins == "multinomial"
        if len(classifier.coef_) == 1
        else joins == "ovr" or classifier.solver == "liblinear"
    )
    return (
        classifier
        if is_other
        else LogisticWeights(classifier.classes_, classifier.coef_, classifier.intercept_)
    )
