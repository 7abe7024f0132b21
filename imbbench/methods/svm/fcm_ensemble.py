"""FCM-ENWSVM and FCM-SVM: one SVM for each fuzzy cluster of the majority."""

from typing import Annotated

import numpy as np

from imbbench.methods.base import Seed, exported, note
from imbbench.methods.cluster.fuzzy_cmeans import Fuzzifier, FuzzyCMeans
from imbbench.methods.parameters import BOOLEAN, COUNT, NONE
from imbbench.methods.svm.base import PenalisedSVM


@exported
class FCMSVMEnsemble(PenalisedSVM):
    """Fuzzy c-means splits the majority; each subset, with the whole minority, trains an SVM; they vote.

    This is FCM-ENWSVM or, unweighted, Lin et al.'s FCM-SVM. The members' mean decision value f breaks a tied
    vote. The score is the minority's lead in votes plus f / (1 + |f|), so its sign is the prediction.

    Parameters
    ----------
    C : float, default=1.0
        The penalty for a margin error, above 0.
    kernel : {"rbf", "linear", "poly", "sigmoid"}, default="rbf"
        The kernel, as for scikit-learn's `SVC`.
    gamma : {"scale", "auto"} or float, default="scale"
        The kernel's coefficient, as for scikit-learn's `SVC`.
    weighted : bool, default=True
        Whether each member weights the classes as `WeightedSVC` does, from its own rows.
    n_clusters : int, default=None
        The number of fuzzy clusters, M. None takes n₋/n₊, rounded half up, a reconstruction [R].
    m : float, default=2.0
        The fuzzifier, above 1. Near 1, fuzzy c-means becomes k-means.
    random_state : int, RandomState or None, default=None
        Seeds the clustering.

    Attributes
    ----------
    n_clusters_ : int
        The M used.
    subsets_ : list of ndarrays
        For each cluster that is not empty, the numbers of its training rows.
    estimators_ : list of SVC
        A member for each subset, fitted on labels in which 1 is the minority.

    References
    ----------
    .. [1] "A weighted ensemble learning algorithm for imbalanced data, based on SVM and fuzzy clustering" (in
           Chinese).
    .. [2] Lin et al. (2014).

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import FCMSVMEnsemble
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = FCMSVMEnsemble(kernel="linear", random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    >>> model.n_clusters_
    9
    """

    weighted: Annotated[bool, BOOLEAN] = True
    n_clusters: Annotated[int | None, COUNT | NONE] = None
    m: Fuzzifier = 2.0
    random_state: Seed = None

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        majority, minority = np.flatnonzero(y == 0), np.flatnonzero(y == 1)
        self.n_clusters_ = self.n_clusters or int(len(majority) / len(minority) + 0.5)
        if self.n_clusters_ > len(majority):
            raise ValueError(f"n_clusters={self.n_clusters_} is more than the {len(majority)} majority rows.")
        clusters = FuzzyCMeans(self.n_clusters_, self.m, random_state=self.random_state).fit_predict(
            X[majority]
        )
        self.subsets_ = [majority[clusters == cluster] for cluster in np.unique(clusters)]
        if len(self.subsets_) < self.n_clusters_:
            note(f"Some fuzzy clusters are empty: {len(self.subsets_)} of {self.n_clusters_} train an SVM.")
        member_rows = [np.union1d(subset, minority) for subset in self.subsets_]
        self.estimators_ = [self._svm(X[rows], y[rows], self.weighted) for rows in member_rows]

    def _margins(self, X: np.ndarray) -> np.ndarray:
        decisions = np.array([member.decision_function(X) for member in self.estimators_])
        lead = np.where(decisions > 0, 1, -1).sum(axis=0)
        mean = decisions.mean(axis=0)
        return lead + mean / (1 + np.abs(mean))
