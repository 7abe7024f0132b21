"""A base for classifiers that give a signed score and no probability."""

from abc import abstractmethod
from typing import Any

import numpy as np

from imbbench.methods.base import BinaryClassifier


class MarginClassifier(BinaryClassifier):
    """A `BinaryClassifier` defined by a score that is positive for the minority."""

    @abstractmethod
    def _minority_score(self, X: np.ndarray) -> np.ndarray: ...

    def decision_function(self, X: Any) -> np.ndarray:
        """A score that is positive for `classes_[1]`."""
        score = self._minority_score(self._query_rows(X))
        return score if self.minority_index_ else -score

    def predict(self, X: Any) -> np.ndarray:
        """The class on whose side the score falls. A score of exactly 0 goes to the majority."""
        return self._labels(self._minority_score(self._query_rows(X)) > 0)
