"""An SVM whose penalties favour the minority."""

import numpy as np
from sklearn.svm import SVC

from imbbench.methods.base import MarginClassifier
from imbbench.methods.parameters import above
from imbbench.methods.svm.kernels import KERNEL_PARAMETERS
from imbbench.public import public


@public("imbbench.methods")
class WeightedSVC(MarginClassifier):
    """An SVM in which row i's penalty is C·W(y_i).

    W₊ = n₋/n and W₋ = n₊/n are a reconstruction [R]. The paper says only that the weights lie in (0, 1) and
    that the minority's is the larger.

    Parameters
    ----------
    C : float, default=1.0
        The penalty for a margin error, above 0.
    kernel : {"rbf", "linear", "poly", "sigmoid"}, default="rbf"
        The kernel, as for scikit-learn's `SVC`.
    gamma : {"scale", "auto"} or float, default="scale"
        The kernel's coefficient, as for scikit-learn's `SVC`.

    Attributes
    ----------
    estimator_ : SVC
        The SVM, fitted on labels in which 1 is the minority. Its `class_weight_` is (W₋, W₊).

    References
    ----------
    .. [1] "A weighted ensemble learning algorithm for imbalanced data, based on SVM and fuzzy clustering" (in
           Chinese).

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import WeightedSVC
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = WeightedSVC().fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    >>> model.estimator_.class_weight_
    array([0.1, 0.9])
    """

    _allowed_values = {"C": above(0), **KERNEL_PARAMETERS}

    def __init__(self, *, C: float = 1.0, kernel: str = "rbf", gamma: float | str = "scale") -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.estimator_ = SVC(
            C=self.C, kernel=self.kernel, gamma=self.gamma, class_weight=opposite_shares(y), random_state=0
        ).fit(X, y)

    def _margins(self, X: np.ndarray) -> np.ndarray:
        return self.estimator_.decision_function(X)


def opposite_shares(y: np.ndarray) -> dict[int, float]:
    """The weights W of labels 0 and 1: each is the other's share of the rows."""
    return {0: float(np.mean(y == 1)), 1: float(np.mean(y == 0))}
