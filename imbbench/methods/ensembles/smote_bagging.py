"""SMOTEBagging."""

import numpy as np

from imbbench.methods.base import Count, exported
from imbbench.methods.ensembles.inner_smote import smote_up_to
from imbbench.methods.ensembles.members import MemberEnsemble, Rows


@exported
class SMOTEBaggingClassifier(MemberEnsemble):
    """Each member gets a bootstrap of the commonest class, and as many rows of every other class.

    Of those rows, b% are drawn from the class with replacement, and SMOTE makes the rest. From member to
    member, b runs through 10, 20, … 100 and starts again. The probability is the share of the members' votes.

    SMOTE works on all the rows of the class, not on the drawn ones, whose copies would be each other's
    neighbours [R].

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier. None means `C45Classifier()`.
    n_estimators : int, default=10
        The number of members. A multiple of 10 uses every value of b equally often.
    k_neighbors : int, default=5
        SMOTE's neighbours. It must be less than the number of minority rows.
    random_state : int, RandomState or None, default=None
        Seeds the bootstraps, SMOTE and the members.

    Attributes
    ----------
    estimators_ : list of classifiers
        The members, fitted on labels that run from 0 for the commonest class to K−1 for the rarest.

    References
    ----------
    .. [1] Wang & Yao (2009), "Diversity analysis on imbalanced data sets by using ensemble models", IEEE
           Symposium on Computational Intelligence and Data Mining.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import SMOTEBaggingClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = SMOTEBaggingClassifier(random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    """

    k_neighbors: Count = 5

    _counts_votes = True

    def _member_rows(self, X: np.ndarray, y: np.ndarray, index: int, rng: np.random.RandomState) -> Rows:
        commonest, *others = (np.flatnonzero(y == rank) for rank in range(len(self.classes_)))
        size = len(commonest)
        n_drawn = round(size * (index % 10 + 1) / 10)
        drawn = np.concatenate([rng.choice(commonest, size), *(rng.choice(c, n_drawn) for c in others)])
        sizes = {rank: len(rows) + size - n_drawn for rank, rows in enumerate(others, start=1)}
        rows, labels = smote_up_to(X, y, sizes, self.k_neighbors, rng)
        chosen = np.concatenate([drawn, np.arange(len(y), len(labels))])
        return rows[chosen], labels[chosen]
