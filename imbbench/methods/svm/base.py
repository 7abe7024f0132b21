"""What the SVMs share: the settings that they pass on to scikit-learn, and the weights of the classes."""

from typing import Annotated

import numpy as np
from sklearn.svm import SVC

from imbbench.methods.base import MarginClassifier, Positive, with_parameters
from imbbench.methods.parameters import above, one_of

Kernel = Annotated[str, one_of("linear", "rbf", "poly", "sigmoid")]
Gamma = Annotated[float | str, one_of("scale", "auto") | above(0)]


@with_parameters
class PenalisedSVM(MarginClassifier):
    C: Positive = 1.0
    kernel: Kernel = "rbf"
    gamma: Gamma = "scale"

    def _svm(self, X: np.ndarray, y: np.ndarray, weighted: bool, shares: np.ndarray | None = None) -> SVC:
        """`shares` scales each row's penalty. If `weighted`, so does the other class's share of the rows."""
        weights = {0: float(np.mean(y == 1)), 1: float(np.mean(y == 0))} if weighted else None
        svm = SVC(C=self.C, kernel=self.kernel, gamma=self.gamma, class_weight=weights, random_state=0)
        return svm.fit(X, y, sample_weight=shares)
