"""Asymmetric bagging."""

import numpy as np

from imbbench.methods.base import exported
from imbbench.methods.ensembles.members import MemberEnsemble, Rows


@exported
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

    def _member_rows(self, X: np.ndarray, y: np.ndarray, index: int, rng: np.random.RandomState) -> Rows:
        majority, minority = np.flatnonzero(y == 0), np.flatnonzero(y == 1)
        # Not BalancedBaggingClassifier: its other random draws would change the scores of stored runs.
        rows = np.concatenate([rng.choice(majority, len(minority)), minority])
        return X[rows], y[rows]
