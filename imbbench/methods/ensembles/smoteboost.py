"""SMOTEBoost."""

from typing import Annotated, Any

import numpy as np

from imbbench.methods.base import Count, exported
from imbbench.methods.ensembles.adaboost_m2 import AdaBoostM2
from imbbench.methods.ensembles.inner_smote import with_smote_rows
from imbbench.methods.parameters import at_least


@exported
class SMOTEBoostClassifier(AdaBoostM2):
    """AdaBoost.M2 with a fresh SMOTE sample in each round.

    With p_i the probability that a member gives to row i's true class: ε = Σ D_i(1−p_i), β = ε/(1−ε) and
    D_i ← D_i·β^p_i. The members' probabilities are averaged with weights ln(1/β). Synthetic rows get the
    average weight and stay out of ε.

    With more than two classes D has an entry for each row and wrong class y, and ½(1 + p_i − p_iy) stands in
    for p_i, as in the paper. Which classes get synthetic rows is our choice: those smaller than the mean.

    A round with no training error ends the boosting, and its member outvotes all the earlier ones. A round
    that is no better than chance ends it too, and is dropped unless it is the first. A `MethodNote` reports
    either.

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier, which must take `sample_weight`. None means `C45Classifier()`.
    n_estimators : int, default=10
        The most rounds.
    smote_percent : float, default=100
        Synthetic rows per round, as a percentage of the minority. 0 gives AdaBoost.M2.
    k_neighbors : int, default=5
        SMOTE's neighbours. It must be less than the number of minority rows.
    random_state : int, RandomState or None, default=None
        Seeds SMOTE and the members.

    Attributes
    ----------
    estimators_ : list of classifiers
        The members, fitted on labels that run from 0 for the commonest class to K−1 for the rarest.
    estimator_weights_ : ndarray of shape (n_members,)
        Each member's ln(1/β).

    References
    ----------
    .. [1] Chawla, Lazarevic, Hall & Bowyer (2003), "SMOTEBoost: improving prediction of the minority class in
           boosting", PKDD.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import SMOTEBoostClassifier
    >>> X, y = make_blobs([180, 20], centers=[[0, 0], [1.5, 1.5]], random_state=0)
    >>> model = SMOTEBoostClassifier(n_estimators=2, random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    """

    smote_percent: Annotated[float, at_least(0)] = 100
    k_neighbors: Count = 5

    def _round_member(
        self, X: np.ndarray, y: np.ndarray, weights: np.ndarray, rng: np.random.RandomState
    ) -> Any:
        rows, labels = with_smote_rows(X, y, self.smote_percent, self.k_neighbors, rng)
        all_weights = np.concatenate([weights, np.full(len(labels) - len(y), weights.mean())])
        return self._fitted_member(rows, labels, rng, sample_weight=all_weights)
