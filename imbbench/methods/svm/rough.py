"""The rough-margin SVM, solved as the ν-SVM that it equals."""

from typing import Annotated

import numpy as np
from sklearn.svm import NuSVC

from imbbench.methods.base import MarginClassifier, exported, note
from imbbench.methods.parameters import NONE, above
from imbbench.methods.svm.base import Gamma, Kernel

# The default ν′ in units of n₊/n, of which 2 is the bound: 1, then halfway to the bound each time.
_DEFAULT_STEPS = 2 - 0.5 ** np.arange(7)


@exported
class RoughSVC(MarginClassifier):
    """A rough-margin SVM: minimise ½aᵀQa with yᵀa = 0, 0 ≤ a_i ≤ δ/n and Σa ≥ 2ν.

    This is a reconstruction [R] after Zhang & Wang. The problem is a ν-SVM with ν′ = 2ν/δ. Where the classes
    overlap and ν′ is too small its solution is w = 0, and what the solver returns is its own residual. Such a
    fit is never used: if no ν′ tried gives a margin, every score is 0, every prediction is the majority, and
    a `MethodNote` says so.

    Parameters
    ----------
    nu : float, default=None
        ν′, below 2n₊/n. None takes n₊/n, half of that bound [R], and if that gives no margin moves it halfway
        to the bound, up to six times, with a `MethodNote`.
    kernel : {"rbf", "linear", "poly", "sigmoid"}, default="rbf"
        The kernel, as for scikit-learn's `SVC`.
    gamma : {"scale", "auto"} or float, default="scale"
        The kernel's coefficient, as for scikit-learn's `SVC`.

    Attributes
    ----------
    nu_ : float
        The last ν′ tried.
    estimator_ : NuSVC or None
        The SVM, fitted on labels in which 1 is the minority; None without a margin.

    References
    ----------
    .. [1] Zhang & Wang (2008), "A rough margin based support vector machine".

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import RoughSVC
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = RoughSVC().fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    >>> model.nu_
    0.1
    """

    nu: Annotated[float | None, above(0, at_most=1) | NONE] = None
    kernel: Kernel = "rbf"
    gamma: Gamma = "scale"

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        share = y.mean()
        if self.nu is not None and self.nu >= 2 * share:
            raise ValueError(f"nu must be below twice the minority's share, {2 * share:.4g}, not {self.nu}.")
        candidates = share * _DEFAULT_STEPS if self.nu is None else [self.nu]
        for nu in candidates:
            self.nu_ = float(nu)
            self.estimator_ = self._svm_with_margin(X, y, self.nu_)
            if self.estimator_ is not None:
                break
        if self.estimator_ is None:
            note("The rough SVM has no margin, as the classes overlap: it always predicts the majority.")
        elif self.nu_ != candidates[0]:
            note(f"The rough SVM has no margin at nu = n₊/n, so it took {self.nu_ / share:.3g} times that.")

    def _svm_with_margin(self, X: np.ndarray, y: np.ndarray, nu: float) -> NuSVC | None:
        svm = NuSVC(nu=nu, kernel=self.kernel, gamma=self.gamma, random_state=0)
        try:
            svm.fit(X, y)
        except ValueError as error:
            if "not finite" in str(error):  # LIBSVM divided by a margin of exactly 0
                return None
            raise
        # LIBSVM's multipliers sum to ν′n before it divides them by the margin.
        margin = nu * len(y) / (svm.dual_coef_[0] @ (2 * y[svm.support_] - 1))
        return svm if margin > svm.tol else None

    def _margins(self, X: np.ndarray) -> np.ndarray:
        return np.zeros(len(X)) if self.estimator_ is None else self.estimator_.decision_function(X)
