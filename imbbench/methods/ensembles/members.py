"""What the ensembles over a base classifier share: making members, and reading their answers."""

from typing import Annotated, Any, ClassVar

import numpy as np
from sklearn.dummy import DummyClassifier

from imbbench.methods.base import Count, ProbabilisticClassifier, Seed, as_votes, positional, with_parameters
from imbbench.methods.parameters import CLASSIFIER, NONE
from imbbench.methods.randomness import own_generator
from imbbench.methods.trees.c45 import C45Classifier

Rows = tuple[np.ndarray, np.ndarray]


@with_parameters
class MemberEnsemble(ProbabilisticClassifier):
    """`n_estimators` seeded copies of `estimator`. Members learn the ranks, not the labels."""

    estimator: Annotated[Any, CLASSIFIER | NONE] = positional(default=None)
    n_estimators: Count = 10
    random_state: Seed = None

    _default_estimator: ClassVar[Any] = C45Classifier()
    _counts_votes: ClassVar[bool] = False
    """Whether a member's label is its whole answer, even if it has probabilities."""

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self._fit_members(X, y, own_generator(self.random_state))

    def _member_rows(self, X: np.ndarray, y: np.ndarray, index: int, rng: np.random.RandomState) -> Rows:
        """What the member at this index learns from."""
        return X, y

    def _fit_members(self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState) -> None:
        samples = (self._member_rows(X, y, index, rng) for index in range(self.n_estimators))
        self.estimators_ = [self._fitted_member(*sample, rng) for sample in samples]

    def _fitted_member(
        self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState, **fit_params: Any
    ) -> Any:
        if y.min() == y.max():  # a bootstrap can miss a small minority, and most classifiers refuse one class
            return DummyClassifier(random_state=0).fit(X, y)
        learner = self._default_estimator if self.estimator is None else self.estimator
        return self._new_member(learner, rng).fit(X, y, **fit_params)

    def _member_probabilities(self, member: Any, X: np.ndarray) -> np.ndarray:
        """A column for each rank, even one that the member never saw. Without probabilities, it votes."""
        if self._counts_votes or len(member.classes_) < 2 or not hasattr(member, "predict_proba"):
            return as_votes(member.predict(X), len(self.classes_))
        probabilities = np.zeros((len(X), len(self.classes_)))
        probabilities[:, np.asarray(member.classes_, dtype=np.intp)] = member.predict_proba(X)
        return probabilities

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        total = sum(self._member_probabilities(member, X) for member in self.estimators_)
        return np.divide(total, len(self.estimators_))
