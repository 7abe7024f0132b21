"""What the boosters share: the votes, and the rules for stopping early."""

from abc import abstractmethod
from typing import Annotated, Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from imbbench.methods.base import note, positional, with_parameters
from imbbench.methods.ensembles.members import MemberEnsemble
from imbbench.methods.parameters import CLASSIFIER, NONE, Allowed

# A one-leaf tree on evenly weighted classes errs by exactly ½, which rounding must not turn into an edge.
CHANCE = 0.5 - 1e-10

TAKES_WEIGHTS = Allowed(
    "a classifier whose fit takes sample_weight",
    lambda value: CLASSIFIER.accepts(value) and has_fit_parameter(value, "sample_weight"),
)


@with_parameters
class BoostedEnsemble(MemberEnsemble):
    """Members fitted in turn on reweighted rows. One of weighted error ε votes with weight ln((1−ε)/ε).

    A round with ε = 0 ends the boosting. Its vote would be infinite, so it gets 1 more than all the earlier
    votes together: it decides each label, and they only order the rows. A round with ε ≥ ½ ends the boosting
    and is dropped, unless it is the first. Either way, a first round that stops it is the whole model.
    """

    estimator: Annotated[Any, TAKES_WEIGHTS | NONE] = positional(default=None)

    _counts_votes = True

    def _fit_members(self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState) -> None:
        self.estimators_: list[Any] = []
        self.estimator_weights_ = np.empty(0)
        self._boost(X, y, rng)

    @abstractmethod
    def _boost(self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState) -> None:
        """Fit members and hand each to `_join`, until that ends the boosting."""

    def _join(self, member: Any, error: float) -> bool:
        """Give a member its vote, or drop it. The answer is whether the boosting goes on."""
        votes = self.estimator_weights_.tolist()
        goes_on = 0 < error < CHANCE
        if not goes_on:
            self._note_stop(perfect=error == 0, first=not votes)
        if goes_on or error == 0 or not votes:
            self.estimators_.append(member)
            self.estimator_weights_ = np.array([*votes, vote_for(error) if goes_on else 1.0 + sum(votes)])
        return goes_on

    def _note_stop(self, perfect: bool, first: bool) -> None:
        cause = "made no training error" if perfect else "was no better than chance"
        if first:
            message = f"The first boosting round {cause}, so the model is that one member."
        else:
            outcome = "its member outvotes the earlier ones" if perfect else "its member was dropped"
            message = f"Boosting stopped early: a round {cause}, and {outcome}."
        note(message)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        members = zip(self.estimators_, self.estimator_weights_, strict=True)
        support = sum(vote * self._member_probabilities(member, X) for member, vote in members)
        # Rounding can carry a unanimous vote just past 1.
        return np.minimum(support / self.estimator_weights_.sum(), 1)


def vote_for(error: float) -> float:
    return np.log1p(-error) - np.log(error)


def with_mean_one(weights: np.ndarray) -> np.ndarray:
    """Scaled to 1 a row, not 1 in all: C4.5's leaf size and pruning count weights as rows."""
    return weights / (weights.sum() / len(weights))
