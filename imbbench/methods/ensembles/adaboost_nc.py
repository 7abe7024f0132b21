"""AdaBoost.NC."""

from typing import Annotated

import numpy as np

from imbbench.methods.base import Count, as_votes, exported
from imbbench.methods.ensembles.boosting import BoostedEnsemble, vote_for, with_mean_one
from imbbench.methods.parameters import at_least


@exported
class AdaBoostNCClassifier(BoostedEnsemble):
    """AdaBoost.M1 that also moves weight to the rows on which its members agree, to make them differ.

    After round t, a row's ambiguity is amb = [the ensemble is right] − the share of the t members that are
    right, and its weight is multiplied by (1 − |amb|)^λ. With ε the new member's error under those weights,
    it votes with weight ln((1−ε)/ε), and the rows that it got right are multiplied by ε/(1−ε). A class's
    probability is its share of the votes.

    Two steps are reconstructions [R]: in amb, the new member has the vote that it would get without the
    penalty; and the update is the one that makes λ = 0 AdaBoost.M1. The method does not itself favour rare
    classes: its authors run it after random over-sampling.

    A round with no training error ends the boosting, and its member outvotes all the earlier ones. A round
    with ε ≥ ½ ends it too, and is dropped unless it is the first. A `MethodNote` reports either.

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier, which must take `sample_weight`. None means `C45Classifier()`.
    n_estimators : int, default=51
        The most rounds.
    penalty : float, default=9
        λ, the strength of the penalty, from 0 to 50.
    random_state : int, RandomState or None, default=None
        Seeds the members.

    Attributes
    ----------
    estimators_ : list of classifiers
        The members, fitted on labels that run from 0 for the commonest class to K−1 for the rarest.
    estimator_weights_ : ndarray of shape (n_members,)
        Each member's vote.

    References
    ----------
    .. [1] Wang & Yao (2012), "Multiclass imbalance problems: analysis and potential solutions", IEEE
           Transactions on Systems, Man, and Cybernetics B 42(4).

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import AdaBoostNCClassifier
    >>> X, y = make_blobs([120, 60, 20], centers=[[0, 0], [2, 0], [0, 3]], random_state=0)
    >>> model = AdaBoostNCClassifier(n_estimators=3, random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [4, 0], [0, 4]])
    array([0, 1, 2])
    """

    n_estimators: Count = 51
    penalty: Annotated[float, at_least(0, at_most=50)] = 9

    def _boost(self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState) -> None:
        weights = np.ones(len(y))
        support = np.zeros((len(y), len(self.classes_)))
        times_right = np.zeros(len(y))
        for n_members in range(1, self.n_estimators + 1):
            weights = with_mean_one(weights)
            member = self._fitted_member(X, y, rng, sample_weight=weights)
            answers = member.predict(X)
            is_right, ballots = answers == y, as_votes(answers, len(self.classes_))
            times_right += is_right
            error = np.average(~is_right, weights=weights)
            if 0 < error < 0.5:
                ensemble_is_right = (support + vote_for(error) * ballots).argmax(axis=1) == y
                ambiguity = ensemble_is_right - times_right / n_members
                weights = weights * (1 - np.abs(ambiguity)) ** self.penalty
                error = np.average(~is_right, weights=weights)
            if not self._join(member, error):
                break
            support += self.estimator_weights_[-1] * ballots
            weights = np.where(is_right, weights * error / (1 - error), weights)
