"""An SVM that trusts a row less the farther it lies from its class's centre."""

import numpy as np

from imbbench.methods.base import Positive, exported
from imbbench.methods.svm.base import PenalisedSVM


@exported
class FuzzySVC(PenalisedSVM):
    """A fuzzy SVM, in which row i's penalty is C·s_i.

    The membership is a reconstruction [R] after Lin & Wang: s_i = 1 − ‖x_i − m‖ / (r + δ), where m and r are
    the mean and the radius of the row's class.

    Parameters
    ----------
    C : float, default=1.0
        The penalty for a margin error, above 0.
    kernel : {"rbf", "linear", "poly", "sigmoid"}, default="rbf"
        The kernel, as for scikit-learn's `SVC`.
    gamma : {"scale", "auto"} or float, default="scale"
        The kernel's coefficient, as for scikit-learn's `SVC`.
    delta : float, default=1e-3
        δ, in the data's units. It keeps the farthest row's membership above 0.

    Attributes
    ----------
    memberships_ : ndarray of shape (n_samples,)
        Each training row's s.
    estimator_ : SVC
        The SVM, fitted on labels in which 1 is the minority.

    References
    ----------
    .. [1] Lin & Wang (2002), "Fuzzy support vector machines".

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import FuzzySVC
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = FuzzySVC().fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    """

    delta: Positive = 1e-3

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.memberships_ = np.empty(len(X))
        for in_class in (y == 0, y == 1):
            distances = np.linalg.norm(X[in_class] - X[in_class].mean(axis=0), axis=1)
            radius = distances.max()
            # In this order a δ far below the radius is not rounded away.
            self.memberships_[in_class] = (radius - distances + self.delta) / (radius + self.delta)
        self.estimator_ = self._svm(X, y, weighted=False, shares=self.memberships_)

    def _margins(self, X: np.ndarray) -> np.ndarray:
        return self.estimator_.decision_function(X)
