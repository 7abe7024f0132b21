"""Asymmetric bagging."""

from typing import Any

import numpy as np

from imbbench.methods.ensembles.members import MemberEnsemble
from imbbench.public import public


@public("imbbench.methods")
class AsymmetricBaggingClassifier(MemberEnsemble):
    """Each member gets the whole minority and a bootstrap of as many majority rows.

    The members' probabilities are averaged [R]; those without `predict_proba` vote.

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier. None means `C45Classifier()`.
    n_estimators : int, default=10
        The number of members.
    random_state : int, RandomState or None, default=None
        Seeds the bootstraps and the members.

    Attributes
    ----------
    estimators_ : list of classifiers
        The members, fitted on labels in which 1 is the minority.

    References
    ----------
    .. [1] Tao, Tang, Li & Wu (2006), "Asymmetric bagging and random subspace for support vector
           machines-based relevance feedback in image retrieval", IEEE TPAMI 28(7).

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import AsymmetricBaggingClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = AsymmetricBaggingClassifier(random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    """

    _multi_class = False

    def __init__(self, estimator: Any = None, *, n_estimators: int = 10, random_state: Any = None) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.random_state = random_state

    def _fit_members(self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState) -> None:
        majority, minority = np.flatnonzero(y == 0), np.flatnonzero(y == 1)
        # Not BalancedBaggingClassifier: its other random draws would change the scores of stored runs.
        self.estimators_ = []
        for _ in range(self.n_estimators):
            rows = np.concatenate([rng.choice(majority, len(minority)), minority])
            self.estimators_.append(self._fitted_member(X[rows], y[rows], rng))

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return self._mean_probabilities(self.estimators_, X)
