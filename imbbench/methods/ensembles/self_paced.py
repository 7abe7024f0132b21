"""Self-paced ensemble."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from imbbench.methods.base import Count, exported
from imbbench.methods.ensembles.members import MemberEnsemble


@exported
class SelfPacedEnsembleClassifier(MemberEnsemble):
    """Each member gets a bootstrap of the minority and as many majority rows, chosen by their hardness.

    For member i of 0…n−1, a row's hardness is 1 − Σp/(i + 1), where p are the probabilities that the earlier
    members give to its class. The range of hardness is cut into equal bins, and a bin of mean hardness h gets
    a share ∝ 1/(h + α) of the sample. With α = tan(π/2 · i/(n−1)), the shares move from the easy bins to all
    bins alike. The members' probabilities are averaged; those without `predict_proba` vote.

    It follows the authors' package, imbalanced-ensemble 0.2.3, where that differs from the paper: the minority
    is bootstrapped; the sum is divided by i + 1; the first member, on a random sample, stays in the ensemble;
    rows are drawn with replacement; shares are rounded down, and the fullest bins make up the rest. As there,
    with more than two classes each is sampled in this way to the size of the rarest.

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier. None means a fully grown CART.
    n_estimators : int, default=50
        The number of members.
    n_bins : int, default=5
        The number of hardness bins, the paper's k.
    random_state : int, RandomState or None, default=None
        Seeds the samples and the members.

    Attributes
    ----------
    estimators_ : list of classifiers
        The members, fitted on labels that run from 0 for the commonest class to K−1 for the rarest.

    References
    ----------
    .. [1] Liu, Cao, Gao, Bian, Chen, Chang & Liu (2020), "Self-paced ensemble for highly imbalanced massive
           data classification", ICDE.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import SelfPacedEnsembleClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = SelfPacedEnsembleClassifier(n_estimators=10, random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    """

    n_estimators: Count = 50
    n_bins: Count = 5

    _default_estimator = DecisionTreeClassifier()

    def _fit_members(self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState) -> None:
        classes = [np.flatnonzero(y == rank) for rank in range(len(self.classes_))]
        size = len(classes[-1])
        support = np.zeros(len(y))
        self.estimators_ = []
        for index, alpha in enumerate(np.tan(np.linspace(0, np.pi / 2, self.n_estimators))):
            hardness = 1 - support / (index + 1)
            chosen = np.concatenate(
                [rows[self_paced_sample(hardness[rows], size, self.n_bins, alpha, rng)] for rows in classes]
            )
            member = self._fitted_member(X[chosen], y[chosen], rng)
            self.estimators_.append(member)
            support += self._member_probabilities(member, X)[np.arange(len(y)), y]


def self_paced_sample(
    hardness: np.ndarray, size: int, n_bins: int, alpha: float, rng: np.random.RandomState
) -> np.ndarray:
    """The positions of `size` rows. Of just that many, or of equally hard ones, it is a bootstrap."""
    if size == len(hardness) or hardness.min() == hardness.max():
        return rng.choice(len(hardness), size)
    bin_of = np.digitize(hardness, np.linspace(hardness.min(), hardness.max(), n_bins + 1)[1:-1])
    bins = [np.flatnonzero(bin_of == occupied) for occupied in np.unique(bin_of)]
    weights = 1 / (np.array([hardness[rows].mean() for rows in bins]) + alpha)
    quotas = (size * weights / weights.sum()).astype(int)
    fullest_first = np.argsort([len(rows) for rows in bins], kind="stable")[::-1]
    quotas[fullest_first[: size - quotas.sum()]] += 1
    return np.concatenate([rng.choice(rows, quota) for rows, quota in zip(bins, quotas, strict=True)])
