"""An SVM whose penalties favour the minority."""

import numpy as np

from imbbench.methods.base import exported
from imbbench.methods.svm.base import PenalisedSVM


@exported
class WeightedSVC(PenalisedSVM):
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

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.estimator_ = self._svm(X, y, weighted=True)

    def _margins(self, X: np.ndarray) -> np.ndarray:
        return self.estimator_.decision_function(X)
