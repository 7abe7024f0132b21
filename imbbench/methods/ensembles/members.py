"""What the ensembles over a base classifier share: making members, and reading their answers."""

from abc import abstractmethod
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier

from imbbench.methods.base import ProbabilisticClassifier, as_votes
from imbbench.methods.parameters import CLASSIFIER, COUNT, NONE, SEED
from imbbench.methods.randomness import own_generator
from imbbench.methods.trees.c45 import C45Classifier


class MemberEnsemble(ProbabilisticClassifier):
    """`n_estimators` seeded copies of `estimator`. Members learn the ranks, not the labels."""

    _allowed_values = {"estimator": CLASSIFIER | NONE, "n_estimators": COUNT, "random_state": SEED}

    estimator: Any
    n_estimators: int
    random_state: Any

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self._fit_members(X, y, own_generator(self.random_state))

    @abstractmethod
    def _fit_members(self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState) -> None: ...

    def _default_estimator(self) -> Any:
        return C45Classifier()

    def _base_estimator(self) -> Any:
        return self._default_estimator() if self.estimator is None else self.estimator

    def _fitted_member(
        self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState, **fit_params: Any
    ) -> Any:
        if y.min() == y.max():  # a bootstrap can miss a small minority, and most classifiers refuse one class
            return DummyClassifier(random_state=0).fit(X, y)
        return self._new_member(self._base_estimator(), rng).fit(X, y, **fit_params)

    def _member_probabilities(self, member: Any, X: np.ndarray) -> np.ndarray:
        """A column for each rank, even one that the member never saw. Without probabilities, it votes."""
        if len(member.classes_) < 2 or not hasattr(member, "predict_proba"):
            return as_votes(member.predict(X), len(self.classes_))
        probabilities = np.zeros((len(X), len(self.classes_)))
        probabilities[:, np.asarray(member.classes_, dtype=np.intp)] = member.predict_proba(X)
        return probabilities

    def _mean_probabilities(self, members: list[Any], X: np.ndarray) -> np.ndarray:
        return np.divide(sum(self._member_probabilities(member, X) for member in members), len(members))
