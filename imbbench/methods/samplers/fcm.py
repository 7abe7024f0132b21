"""Under-sampling by fuzzy c-means."""

from typing import Annotated, Any

import numpy as np
from imblearn.under_sampling.base import BaseUnderSampler

from imbbench.methods.base import Count, Seed, exported
from imbbench.methods.cluster.fuzzy_cmeans import Fuzzifier, FuzzyCMeans, Start, Tolerance
from imbbench.methods.parameters import SAMPLING_STRATEGY
from imbbench.methods.randomness import own_generator
from imbbench.methods.samplers.base import SyntheticSampler


@exported
class FCMUnderSampler(SyntheticSampler, BaseUnderSampler):
    """Replace the majority by as many fuzzy c-means centres as there are minority rows.

    The paper has two classes, and the extension to more is ours: every class but the rarest is clustered on
    its own, into as many centres as the rarest has rows.

    Parameters
    ----------
    sampling_strategy : str, float, dict or callable, default="auto"
        As for imbalanced-learn's under-samplers. A number is the wanted ratio of minority rows to centres.
    m : float, default=2.0
        The fuzzifier, above 1. Near 1, fuzzy c-means becomes k-means.
    max_iter : int, default=100
        The most iterations of fuzzy c-means.
    tol : float, default=1e-5
        Fuzzy c-means stops when J = Σ u^m d² changes by less than this. J is in the data's squared units.
    init : {"random", "k-means++"} or array-like, default="random"
        The first centres: those of random memberships, as in MATLAB's `fcm`; those of k-means++; or an array
        with one centre to a row.
    random_state : int, RandomState or None, default=None
        Seeds the first centres.

    Attributes
    ----------
    sampling_strategy_ : dict
        The number of centres for each class that is replaced.
    n_features_in_ : int
        The number of features seen in `fit`.

    References
    ----------
    .. [1] Xiao, Gao & Su (2019), "An under-sampling ensemble classification algorithm based on fuzzy c-means
           clustering for imbalanced data" (in Chinese), Data Analysis and Knowledge Discovery 3(4).

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import FCMUnderSampler
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> rows, labels = FCMUnderSampler(random_state=0).fit_resample(X, y)
    >>> np.bincount(labels)
    array([10, 10])
    """

    sampling_strategy: Annotated[Any, SAMPLING_STRATEGY] = "auto"
    m: Fuzzifier = 2.0
    max_iter: Count = 100
    tol: Tolerance = 1e-5
    init: Start = "random"
    random_state: Seed = None

    def _resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rng = own_generator(self.random_state)
        classes = np.unique(y)
        parts = []
        for label in classes:
            rows = X[y == label]
            if label in self.sampling_strategy_:
                n_centres = self.sampling_strategy_[label]
                clusters = FuzzyCMeans(n_centres, self.m, self.max_iter, self.tol, self.init, rng)
                rows = clusters.fit(rows).cluster_centers_
            parts.append(rows)
        return np.vstack(parts), np.repeat(classes, [len(rows) for rows in parts])
