"""AdaBoost.M2 (Freund & Schapire 1997), which SMOTEBoost and RUSBoost run on resampled rows."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from imbbench.methods.base import note
from imbbench.methods.ensembles.boosting import CHANCE, BoostedEnsemble, with_mean_one


class AdaBoostM2(BoostedEnsemble):
    """Boosting by pseudo-loss, with a weight for each pair of a row and a wrong class."""

    learning_rate = 1.0
    _counts_votes = False
    _skips_bad_rounds: ClassVar[bool] = False
    """Whether the boosting goes on, with the same weights, after a round that is no better than chance."""

    @abstractmethod
    def _round_member(
        self, X: np.ndarray, y: np.ndarray, weights: np.ndarray, rng: np.random.RandomState
    ) -> Any:
        """One round's fitted member, given a weight for each row."""

    def _boost(self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState) -> None:
        pair_weights = np.ones((len(y), len(self.classes_) - 1))
        for _ in range(self.n_estimators):
            pair_weights = with_mean_one(pair_weights)
            member = self._round_member(X, y, pair_weights.sum(axis=1), rng)
            loss = _pseudo_loss(self._member_probabilities(member, X), y)
            error = np.average(loss, weights=pair_weights)
            if self._skips_bad_rounds and error >= CHANCE:
                continue
            if not self._join(member, error):
                break
            step = self.learning_rate * self.estimator_weights_[-1]
            pair_weights = pair_weights * np.exp(-step * (1 - loss))
        if not self.estimators_:
            note("No boosting round was better than chance, so the model is the last round's member.")
            self.estimators_, self.estimator_weights_ = [member], np.ones(1)


def _pseudo_loss(probabilities: np.ndarray, y: np.ndarray) -> np.ndarray:
    """½(1 − p(true class) + p(wrong class)), with a column for each of a row's wrong classes."""
    n_rows, n_classes = probabilities.shape
    if n_classes == 2:  # The same, rounded as in stored runs.
        return np.abs(y - probabilities[:, 1])[:, None]
    is_true = y[:, None] == np.arange(n_classes)
    return (1 - probabilities[is_true][:, None] + probabilities[~is_true].reshape(n_rows, -1)) / 2
