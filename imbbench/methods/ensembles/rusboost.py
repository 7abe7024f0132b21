"""RUSBoost."""

from typing import Annotated, Any

import numpy as np
from imblearn.under_sampling import RandomUnderSampler
from sklearn.tree import DecisionTreeClassifier

from imbbench.methods.base import Count, Positive, exported
from imbbench.methods.ensembles.adaboost_m2 import AdaBoostM2
from imbbench.methods.ensembles.boosting import with_mean_one
from imbbench.methods.parameters import BOOLEAN, SAMPLING_STRATEGY


@exported
class RUSBoostClassifier(AdaBoostM2):
    """AdaBoost.M2 with a fresh random under-sample in each round.

    A member is fitted on the sampled rows, which keep their weights D, and is judged on all the rows. With
    g = ½(1 + p(true class) − p(wrong class)) for each row and wrong class: ε = Σ D(1−g), β = ε/(1−ε) and
    D ← D·β^g. The members' probabilities are averaged with weights ln(1/β).

    A round with ε ≥ ½ is dropped, and the next round draws another sample under the same weights [R]. A round
    with no training error ends the boosting, and its member outvotes all the earlier ones.

    The parameters and their defaults are those of imbalanced-learn's class, which boosts by SAMME instead.

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier, which must take `sample_weight`. None means CART with one split.
    n_estimators : int, default=50
        The number of rounds, dropped ones included.
    learning_rate : float, default=1.0
        It multiplies the exponent g in the update of D. The paper's form has 1.
    sampling_strategy : str, float, dict or callable, default="auto"
        As for imbalanced-learn's under-samplers. "auto" cuts every class to the size of the rarest.
    replacement : bool, default=False
        Whether the rows are drawn with replacement.
    random_state : int, RandomState or None, default=None
        Seeds the samples and the members.

    Attributes
    ----------
    estimators_ : list of classifiers
        The members that were kept, fitted on labels from 0 for the commonest class to K−1 for the rarest.
    estimator_weights_ : ndarray of shape (n_members,)
        Each member's ln(1/β).

    References
    ----------
    .. [1] Seiffert, Khoshgoftaar, Van Hulse & Napolitano (2010), "RUSBoost: a hybrid approach to alleviating
           class imbalance", IEEE Transactions on Systems, Man, and Cybernetics, Part A 40(1).

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import RUSBoostClassifier
    >>> X, y = make_blobs([180, 20], centers=[[0, 0], [1.5, 1.5]], random_state=0)
    >>> model = RUSBoostClassifier(n_estimators=10, random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    """

    n_estimators: Count = 50
    learning_rate: Positive = 1.0
    sampling_strategy: Annotated[Any, SAMPLING_STRATEGY] = "auto"
    replacement: Annotated[bool, BOOLEAN] = False

    _default_estimator = DecisionTreeClassifier(max_depth=1)
    # One unlucky sample of a few rows says little about the next.
    _skips_bad_rounds = True

    def _round_member(
        self, X: np.ndarray, y: np.ndarray, weights: np.ndarray, rng: np.random.RandomState
    ) -> Any:
        sampler = RandomUnderSampler(
            sampling_strategy=self.sampling_strategy, replacement=self.replacement, random_state=rng
        )
        # The labels, not the ranks: they are the keys of `sampling_strategy`.
        sampler.fit_resample(X[:, :1], self._labels(y))
        rows = sampler.sample_indices_
        return self._fitted_member(X[rows], y[rows], rng, sample_weight=with_mean_one(weights[rows]))
