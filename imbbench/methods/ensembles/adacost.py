"""AdaCost."""

from typing import Annotated

import numpy as np

from imbbench.methods.base import exported
from imbbench.methods.class_sizes import class_costs
from imbbench.methods.ensembles.boosting import BoostedEnsemble, with_mean_one
from imbbench.methods.parameters import NONE, above


@exported
class AdaCostClassifier(BoostedEnsemble):
    """Boosting in which a costly row gains more weight when wrong, and loses less when right.

    With y and h in {−1, 1} and costs c scaled to at most 1: D₁ ∝ c; r = Σ D·y·h; α = ½ln((1+r)/(1−r));
    D ← D·exp(−α·y·h·b), where b = (1−c)/2 when right and (1+c)/2 when wrong. The probability is the
    α-weighted share of votes.

    A round with no training error ends the boosting, and its member outvotes all the earlier ones. A round
    that is no better than chance ends it too, and is dropped unless it is the first. A `MethodNote` reports
    either.

    The formula for r is a reconstruction [R]. The original multiplies its terms by b, which is 0 for every
    minority row that is right; α then comes out negative and inverts the classifier.

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier, which must take `sample_weight`. None means `C45Classifier()`.
    n_estimators : int, default=10
        The most rounds.
    cost_ratio : float, default=None
        The cost of missing a minority row over that of a false alarm. None means n₋/n₊.
    random_state : int, RandomState or None, default=None
        Seeds the members.

    Attributes
    ----------
    estimators_ : list of classifiers
        The members, fitted on labels in which 1 is the minority.
    estimator_weights_ : ndarray of shape (n_members,)
        Each member's 2α.

    References
    ----------
    .. [1] Fan, Stolfo, Zhang & Chan (1999), "AdaCost: misclassification cost-sensitive boosting", ICML.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import AdaCostClassifier
    >>> X, y = make_blobs([180, 20], centers=[[0, 0], [1.5, 1.5]], random_state=0)
    >>> model = AdaCostClassifier(n_estimators=2, random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    """

    cost_ratio: Annotated[float | None, above(0) | NONE] = None

    _multi_class = False

    def _boost(self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState) -> None:
        costs = class_costs(self.cost_ratio, y)[y]
        weights = costs = costs / costs.max()
        for _ in range(self.n_estimators):
            weights = with_mean_one(weights)
            member = self._fitted_member(X, y, rng, sample_weight=weights)
            is_wrong = member.predict(X) != y
            if not self._join(member, np.average(is_wrong, weights=weights)):
                break
            alpha, agreement = self.estimator_weights_[-1] / 2, 1.0 - 2 * is_wrong
            adjustment = (1 - agreement * costs) / 2
            weights = weights * np.exp(-alpha * agreement * adjustment)
