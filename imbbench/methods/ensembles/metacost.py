"""MetaCost."""

from typing import Annotated, Any

import numpy as np

from imbbench.methods.base import complemented, exported, note
from imbbench.methods.class_sizes import class_costs
from imbbench.methods.ensembles.members import MemberEnsemble
from imbbench.methods.parameters import NONE, above


@exported
class MetaCostClassifier(MemberEnsemble):
    """One model, fitted on rows relabelled with their cheapest class.

    With p the mean minority probability of the bootstrap models, a row becomes minority when
    `cost_ratio`·p ≥ 1 − p. Labels and probabilities are the final model's own.

    With more classes a row takes the class j of highest c_j·p_j, which is the paper's rule when missing a row
    of class j costs c_j. The costs are ours: `cost_ratio` for each class that is smaller than the mean class
    and 1 for the others, or by default the size of the commonest class over that of class j.

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier. None means `C45Classifier()`.
    n_estimators : int, default=10
        The number of bootstrap models.
    cost_ratio : float, default=None
        The cost of missing a minority row over that of a false alarm. None means n₋/n₊, a reconstruction [R].
    random_state : int, RandomState or None, default=None
        Seeds the bootstraps and the models.

    Attributes
    ----------
    estimator_ : classifier
        The final model, fitted on labels that run from 0 for the commonest class to K−1 for the rarest.

    References
    ----------
    .. [1] Domingos (1999), "MetaCost: a general method for making classifiers cost-sensitive", KDD.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import MetaCostClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = MetaCostClassifier(cost_ratio=5, random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    """

    cost_ratio: Annotated[float | None, above(0) | NONE] = None

    def _fit_members(self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState) -> None:
        total = np.zeros((len(y), len(self.classes_)))
        for _ in range(self.n_estimators):
            rows = rng.randint(len(y), size=len(y))
            total += self._member_probabilities(self._fitted_member(X[rows], y[rows], rng), X)
        cost_avoided = class_costs(self.cost_ratio, y) * complemented(total / self.n_estimators)
        # Reversed, so that the rarer class wins a tie.
        cheapest = len(self.classes_) - 1 - cost_avoided[:, ::-1].argmax(axis=1)
        self._note_lost_classes(np.unique(cheapest))
        self.estimator_ = self._fitted_member(X, cheapest, rng)

    def _note_lost_classes(self, ranks_left: np.ndarray) -> None:
        n_classes = len(self.classes_)
        if len(ranks_left) == n_classes:
            return
        if n_classes == 2:
            winner = "minority" if ranks_left[0] else "majority"
            message = f"MetaCost relabelled every row as the {winner}, so it always predicts that class."
        else:
            message = (
                f"MetaCost's relabelling left {len(ranks_left)} of the {n_classes} classes, "
                "so it never predicts the others."
            )
        note(message)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return self._member_probabilities(self.estimator_, X)

    def predict(self, X: Any) -> np.ndarray:
        """The final model's labels."""
        rows = self._query_rows(X)
        return self._labels(self.estimator_.predict(rows))
