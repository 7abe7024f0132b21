"""SplitBal, ClusterBal and Ak-means: one member for each bin of the majority."""

from typing import Annotated, Any

import numpy as np
from scipy.special import expit
from sklearn import config_context
from sklearn.svm import SVC
from sklearn.utils import gen_batches

from imbbench.methods.base import RankedClassifier, Seed, exported, positional
from imbbench.methods.cluster.cross_distances import mean_distances
from imbbench.methods.ensembles.combination_rules import AVERAGES, RULES, log_support_ratio, uses_distances
from imbbench.methods.ensembles.majority_bins import PARTITIONS
from imbbench.methods.ensembles.platt import PlattMember, Sigmoid
from imbbench.methods.parameters import CLASSIFIER, NONE, Allowed, at_least, check_parameters, one_of
from imbbench.methods.randomness import own_generator
from imbbench.methods.svm.rbf_decisions import rbf_gamma

_QUERIES_AT_ONCE = 1024

_GIVES_SCORES = Allowed(
    "a classifier with predict_proba or decision_function",
    lambda value: (
        CLASSIFIER.accepts(value) and (hasattr(value, "predict_proba") or hasattr(value, "decision_function"))
    ),
)


@exported
class PartitionEnsembleClassifier(RankedClassifier):
    """Cut the majority into bins, train a member on each bin with the whole minority, and combine them.

    This is Sun et al.'s SplitBal and ClusterBal, and Yu & Hu's Ak-means. A rule gives class j the support R_j
    from P_ij, member i's probability of j, and D_ij, the query's mean distance to member i's training rows of
    class j.

    Three things are reconstructions [R]: there are k = ⌊n₋/n₊⌋ bins or centroids; the minority's probability
    is R₊/(R₊+R₋), and it wins ties; `admax-distance` is R_j = max_i (α·P_ij + (1−α)·A_ij) / (D_ij + 1).

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier. None means `SVC()`. One without probabilities gets Platt's.
    partition : {"random", "kmeans", "akmeans"}, default="akmeans"
        How the majority is cut: as in SplitBal, ClusterBal or Ak-means.
    rule : str, default="admax-distance"
        "max", "min", "product", "sum" or "vote"; one of those with "-distance"; or "admax-distance".
    alpha : float, default=0.6
        α, from 0 to 1. Only "admax-distance" uses it.
    average : {"classes", "members"}, default="classes"
        A_ij is the mean probability over the classes, which is ½, or over the members.
    random_state : int, RandomState or None, default=None
        Seeds the bins and the members.

    Attributes
    ----------
    bins_ : list of ndarrays
        For each member, the numbers of its majority rows in the training data.
    centroids_ : ndarray of shape (n_centroids, n_features) or None
        The centroid of each bin but Ak-means' last bin of untaken rows; None for "random".
    estimators_ : list of classifiers
        The members, fitted on labels in which 1 is the minority.

    References
    ----------
    .. [1] Sun et al. (2015), "A novel ensemble method for classifying imbalanced data", Pattern Recognition
           48.
    .. [2] Yu & Hu, "An ensemble method for imbalanced data based on k-means and an improved MaxDistance rule"
           (in Chinese).

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import PartitionEnsembleClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = PartitionEnsembleClassifier(partition="random", rule="max-distance", random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    >>> len(model.bins_)
    9
    """

    estimator: Annotated[Any, _GIVES_SCORES | NONE] = positional(default=None)
    partition: Annotated[str, one_of(*PARTITIONS)] = positional(default="akmeans")
    rule: Annotated[str, one_of(*RULES)] = positional(default="admax-distance")
    alpha: Annotated[float, at_least(0, at_most=1)] = positional(default=0.6)
    average: Annotated[str, one_of(*AVERAGES)] = "classes"
    random_state: Seed = None

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        rng = own_generator(self.random_state)
        majority, self._minority = np.flatnonzero(y == 0), np.flatnonzero(y == 1)
        bins, self.centroids_ = PARTITIONS[self.partition](X[majority], len(self._minority), rng)
        self.bins_ = [np.sort(majority[rows]) for rows in bins]
        self._rows = X.copy()
        self._members: list[tuple[Any, Sigmoid | None]] = []
        for majority_rows in self.bins_:
            rows = np.union1d(majority_rows, self._minority)
            # Members are small, so checks are much of their cost. The first proves the parameters for all.
            with config_context(skip_parameter_validation=bool(self._members)):
                self._members.append(self._fit_member(X[rows], y[rows], rng))

    def _fit_member(
        self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState
    ) -> tuple[Any, Sigmoid | None]:
        member = self._new_member(SVC() if self.estimator is None else self.estimator, rng)
        if hasattr(member, "predict_proba"):
            return member.fit(X, y), None
        calibrated = PlattMember.train(member, X, y)
        return calibrated.estimator, (calibrated.slope, calibrated.intercept)

    @property
    def estimators_(self) -> list[Any]:
        # Classifiers and sigmoids are stored apart, so that a saved model names no helper class.
        members = []
        for (member, sigmoid), majority_rows in zip(self._members, self.bins_, strict=True):
            rows = self._rows[np.union1d(majority_rows, self._minority)]
            members.append(PlattMember(member, *sigmoid, rbf_gamma(member, rows)) if sigmoid else member)
        return members

    def decision_function(self, X: Any) -> np.ndarray:
        """The log odds of `classes_[1]`. They keep their order where a product's probability rounds to 1."""
        log_odds = self._minority_log_odds(self._query_rows(X))
        return log_odds if self.minority_index_ else -log_odds

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the support, R_j / (R₊ + R₋)."""
        log_odds = self.decision_function(X)
        return expit(np.column_stack([-log_odds, log_odds]))

    def predict(self, X: Any) -> np.ndarray:
        """The class with more support. The minority wins a tie."""
        return self._labels(self._minority_log_odds(self._query_rows(X)) >= 0)

    def _minority_log_odds(self, X: np.ndarray) -> np.ndarray:
        check_parameters(self)  # the rule may be changed after fitting
        members, log_odds = self.estimators_, np.empty(len(X))
        for batch in gen_batches(len(X), _QUERIES_AT_ONCE):
            probabilities = np.array([member.predict_proba(X[batch]) for member in members])
            if np.isnan(probabilities).any():
                raise ValueError(
                    "estimator gave NaN probabilities: a bin's rows may be too few or all alike."
                )
            distances = self._mean_distances(X[batch]) if uses_distances(self.rule) else None
            log_odds[batch] = log_support_ratio(probabilities, distances, self.rule, self.alpha, self.average)
        return log_odds

    def _mean_distances(self, X: np.ndarray) -> np.ndarray:
        distances = np.empty((len(self.bins_), len(X), 2))
        distances[..., 0] = [mean_distances(X, self._rows[rows]) for rows in self.bins_]
        distances[..., 1] = mean_distances(X, self._rows[self._minority])
        return distances
