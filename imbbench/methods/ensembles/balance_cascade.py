"""BalanceCascade."""

from typing import Annotated, Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier

from imbbench.methods.base import Count, MarginClassifier, Seed, exported, positional
from imbbench.methods.ensembles.boosting import TAKES_WEIGHTS
from imbbench.methods.parameters import NONE
from imbbench.methods.randomness import own_generator


@exported
class BalanceCascadeClassifier(MarginClassifier):
    """Stages of AdaBoost on balanced samples, each of which removes the majority rows that it finds easy.

    With T stages, f = (n₊/n₋)^(1/(T−1)). Stage i boosts on the minority and as many of the remaining majority
    rows, which gives a score Hᵢ = Σ α·h with h in {−1, 1}. Its threshold θᵢ leaves a share f of those
    remaining rows above it, and the others are removed. The model's score is Σ(Hᵢ − θᵢ).

    θᵢ lies midway between the last row that stays and the first that goes, and equal scores are ordered at
    random [R]. With one stage, or classes of one size, nothing is removed and θᵢ is 0 [R].

    Parameters
    ----------
    estimator : classifier, default=None
        The classifier that AdaBoost boosts, which must take `sample_weight`. None means CART with one split,
        as in `easy-ensemble`.
    n_estimators : int, default=4
        The number of stages, the paper's T.
    n_rounds : int, default=10
        The most rounds of AdaBoost in a stage.
    random_state : int, RandomState or None, default=None
        Seeds the samples and the stages.

    Attributes
    ----------
    estimators_ : list of AdaBoostClassifier
        The stages, fitted on labels in which 1 is the minority.
    thresholds_ : ndarray of shape (n_estimators,)
        Each stage's θ.

    References
    ----------
    .. [1] Liu, Wu & Zhou (2009), "Exploratory undersampling for class-imbalance learning", IEEE Transactions
           on Systems, Man, and Cybernetics, Part B 39(2).

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import BalanceCascadeClassifier
    >>> X, y = make_blobs([180, 20], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = BalanceCascadeClassifier(random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    """

    estimator: Annotated[Any, TAKES_WEIGHTS | NONE] = positional(default=None)
    n_estimators: Count = 4
    n_rounds: Count = 10
    random_state: Seed = None

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        rng = own_generator(self.random_state)
        remaining, minority = np.flatnonzero(y == 0), np.flatnonzero(y == 1)
        n_majority, n_stages = len(remaining), self.n_estimators
        share = (len(minority) / n_majority) ** (1 / (n_stages - 1)) if n_stages > 1 else 1
        booster = AdaBoostClassifier(self.estimator, n_estimators=self.n_rounds)
        self.estimators_, self.thresholds_ = [], np.zeros(n_stages)
        for index in range(n_stages):
            rows = np.concatenate([rng.choice(remaining, len(minority), replace=False), minority])
            stage = self._new_member(booster, rng).fit(X[rows], y[rows])
            self.estimators_.append(stage)
            # Counted from the start, so that rounding cannot leave the last stage short of rows.
            n_staying = max(1, round(n_majority * share ** (index + 1)))
            if n_staying < len(remaining):
                remaining = rng.permutation(remaining)
                scores = _weighted_votes(stage, X[remaining])
                hardest_first = np.argsort(-scores, kind="stable")
                self.thresholds_[index] = scores[hardest_first[n_staying - 1 : n_staying + 1]].mean()
                remaining = remaining[hardest_first[:n_staying]]

    def _margins(self, X: np.ndarray) -> np.ndarray:
        stages = zip(self.estimators_, self.thresholds_, strict=True)
        return np.sum([_weighted_votes(stage, X) - threshold for stage, threshold in stages], axis=0)


def _weighted_votes(stage: AdaBoostClassifier, X: np.ndarray) -> np.ndarray:
    """Σ α·h, with scikit-learn's α = ln((1−ε)/ε). Its `decision_function` would divide by Σ α."""
    # The weights of rounds that never ran are left at 0.
    members = zip(stage.estimators_, stage.estimator_weights_, strict=False)
    return sum((vote * (2 * member.predict(X) - 1) for member, vote in members), np.zeros(len(X)))
