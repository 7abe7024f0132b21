"""The nearest-neighbour presets of MATLAB's Classification Learner, which the ECFCM paper ran."""

import math

import numpy as np
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import StandardScaler

from imbbench.methods.base import Count, ProbabilisticClassifier, Seed, Share, as_votes, exported, positional
from imbbench.methods.randomness import own_generator


@exported
class FineKNNClassifier(ProbabilisticClassifier):
    """MATLAB's "Fine KNN": the nearest training row, on standardised features.

    Xiao, Gao & Su print "KNN"; that they ran this preset is a reconstruction [R] from their numbers.
    Probabilities are 0 or 1.

    Attributes
    ----------
    scaler_ : StandardScaler
        The standardisation, learned from the training rows.

    References
    ----------
    .. [1] Xiao, Gao & Su (2019), "An under-sampling ensemble classification algorithm based on fuzzy c-means
           clustering for imbalanced data" (in Chinese), Data Analysis and Knowledge Discovery 3(4).

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import FineKNNClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = FineKNNClassifier().fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    """

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.scaler_ = StandardScaler().set_output(transform="default").fit(X)
        self._rows, self._ranks = self.scaler_.transform(X), y

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        nearest = pairwise_distances_argmin(self.scaler_.transform(X), self._rows)
        return as_votes(self._ranks[nearest], len(self.classes_))


@exported
class SubspaceKNNClassifier(ProbabilisticClassifier):
    """MATLAB's "Subspace KNN": unscaled 1-NN members, each on all rows and some features.

    Xiao, Gao & Su print "Bagging (KNN)"; that they ran this preset is a reconstruction [R] from their
    numbers. A class's probability is its share of the votes.

    Parameters
    ----------
    n_estimators : int, default=30
        The number of members.
    feature_share : float, default=0.5
        The share of the features that a member draws, rounded up.
    random_state : int, RandomState or None, default=None
        Seeds the draws of features.

    Attributes
    ----------
    estimators_features_ : list of ndarrays
        Each member's column numbers.

    References
    ----------
    .. [1] Ho (1998).
    .. [2] Xiao, Gao & Su (2019), "An under-sampling ensemble classification algorithm based on fuzzy c-means
           clustering for imbalanced data" (in Chinese), Data Analysis and Knowledge Discovery 3(4).

    Examples
    --------
    >>> from imbbench.methods import SubspaceKNNClassifier
    >>> X, y = [[0, 0], [1, 1], [2, 2], [9, 9]], [0, 0, 0, 1]
    >>> model = SubspaceKNNClassifier(random_state=0).fit(X, y)
    >>> model.predict_proba([[1, 0], [8, 10]]).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """

    n_estimators: Count = positional(default=30)
    feature_share: Share = 0.5
    random_state: Seed = None

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        rng = own_generator(self.random_state)
        size = max(1, math.ceil(round(self.feature_share * X.shape[1], 9)))  # 0.28 * 25 is 7.000000000000001
        self.estimators_features_ = [
            np.sort(rng.choice(X.shape[1], size, replace=False)) for _ in range(self.n_estimators)
        ]
        # The search uses products, which lose digits far from the origin. A median keeps counts exact.
        self._origin = np.median(X, axis=0)
        self._rows, self._ranks = X - self._origin, y

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        queries = X - self._origin
        nearest = [
            pairwise_distances_argmin(queries.take(features, axis=1), self._rows.take(features, axis=1))
            for features in self.estimators_features_
        ]
        votes = sum(as_votes(self._ranks[rows], len(self.classes_)) for rows in nearest)
        return np.divide(votes, len(nearest))
