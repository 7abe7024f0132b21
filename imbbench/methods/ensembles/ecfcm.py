"""Bagging by majority vote, and ECFCM, which is that after fuzzy c-means under-sampling."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from imbbench.methods.base import Count, exported
from imbbench.methods.cluster.fuzzy_cmeans import Fuzzifier, FuzzyCMeans, Start, Tolerance
from imbbench.methods.ensembles.members import MemberEnsemble, Rows


@exported
class VoteBaggingClassifier(MemberEnsemble):
    """Bagging in which each member casts one vote, and a class's probability is its share of the votes.

    scikit-learn's `BaggingClassifier` averages the members' probabilities instead, which ranks rows differently
    when the members are small trees. A bootstrap that holds only one class is drawn again.

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier. None means a fully grown CART.
    n_estimators : int, default=30
        The number of bootstrap members.
    random_state : int, RandomState or None, default=None
        Seeds the bootstraps and the members.

    Attributes
    ----------
    estimators_ : list of classifiers
        The members, fitted on labels that run from 0 for the commonest class to K−1 for the rarest.

    References
    ----------
    .. [1] Breiman (1996), "Bagging predictors", Machine Learning 24.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import VoteBaggingClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [4, 4]], random_state=0)
    >>> VoteBaggingClassifier(n_estimators=10, random_state=0).fit(X, y).predict([[-1, -1], [5, 5]])
    array([0, 1])
    """

    n_estimators: Count = 30

    _default_estimator = DecisionTreeClassifier()
    _counts_votes = True

    def _member_rows(self, X: np.ndarray, y: np.ndarray, index: int, rng: np.random.RandomState) -> Rows:
        while True:
            drawn = rng.randint(len(y), size=len(y))
            if np.ptp(y[drawn]) > 0:
                return X[drawn], y[drawn]


@exported
class ECFCMClassifier(VoteBaggingClassifier):
    """Bagging by majority vote on the minority and as many fuzzy c-means centres of the majority.

    A class's probability is its share of the votes.

    The paper has two classes, and the extension to more is ours: every class but the rarest is clustered on
    its own, into as many centres as the rarest has rows.

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier. None means a fully grown CART.
    n_estimators : int, default=30
        The number of bootstrap members.
    m : float, default=2.0
        The fuzzifier, above 1. Near 1, fuzzy c-means becomes k-means.
    max_iter : int, default=100
        The most iterations of fuzzy c-means.
    tol : float, default=1e-5
        Fuzzy c-means stops when J = Σ u^m d² changes by less than this. J is in the data's squared units.
    init : {"random", "k-means++"} or array-like, default="random"
        The first centres: those of random memberships, as in MATLAB's `fcm`; those of k-means++; or an array
        with one centre to a row.
    random_state : int, RandomState or None, default=None
        Seeds the clustering, the bootstraps and the members.

    Attributes
    ----------
    estimators_ : list of classifiers
        The members, fitted on labels that run from 0 for the commonest class to K−1 for the rarest.
    cluster_centers_ : ndarray of shape ((n_classes - 1) * n_minority, n_features)
        The centres that stood for the larger classes, from the commonest class on.
    n_iter_ : int
        The most iterations that fuzzy c-means took on a class.

    References
    ----------
    .. [1] Xiao, Gao & Su (2019), "An under-sampling ensemble classification algorithm based on fuzzy c-means
           clustering for imbalanced data" (in Chinese), Data Analysis and Knowledge Discovery 3(4).

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import ECFCMClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = ECFCMClassifier(n_estimators=10, random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    >>> model.cluster_centers_.shape
    (10, 2)
    """

    m: Fuzzifier = 2.0
    max_iter: Count = 100
    tol: Tolerance = 1e-5
    init: Start = "random"

    def _fit_members(self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState) -> None:
        rarest = len(self.classes_) - 1
        minority = X[y == rarest]
        clusterings = [
            FuzzyCMeans(len(minority), self.m, self.max_iter, self.tol, self.init, rng).fit(X[y == rank])
            for rank in range(rarest)
        ]
        self.cluster_centers_ = np.vstack([clusters.cluster_centers_ for clusters in clusterings])
        self.n_iter_ = max(clusters.n_iter_ for clusters in clusterings)
        rows = np.vstack([self.cluster_centers_, minority])
        labels = np.repeat(np.arange(rarest + 1), len(minority))
        super()._fit_members(rows, labels, rng)
