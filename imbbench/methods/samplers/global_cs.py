"""Global-CS: rescaling the classes by copying their rows."""

from typing import Annotated, Any

import numpy as np
from imblearn.over_sampling.base import BaseOverSampler

from imbbench.methods.base import Seed, exported
from imbbench.methods.parameters import OVER_SAMPLING_STRATEGY
from imbbench.methods.randomness import own_generator
from imbbench.methods.samplers.base import SyntheticSampler


@exported
class GlobalCSSampler(SyntheticSampler, BaseOverSampler):
    """Copy each class's rows evenly until it is as large as the commonest.

    This gives a row of class j the weight n_max/n_j, in a form that any classifier takes. Unlike in random
    over-sampling, two rows of a class get the same number of copies, give or take one.

    Parameters
    ----------
    sampling_strategy : str, float, dict or callable, default="auto"
        As for imbalanced-learn's over-samplers.
    random_state : int, RandomState or None, default=None
        Seeds the choice of the rows that get one more copy.

    Attributes
    ----------
    sampling_strategy_ : dict
        The number of copies for each class that grows.
    n_features_in_ : int
        The number of features seen in `fit`.

    References
    ----------
    .. [1] Zhou & Liu (2010), "On multi-class cost-sensitive learning", Computational Intelligence 26(3).

    Examples
    --------
    >>> from imbbench.methods import GlobalCSSampler
    >>> X, y = [[1], [2], [3], [4], [5], [6], [7]], [0, 0, 0, 0, 1, 1, 2]
    >>> rows, labels = GlobalCSSampler().fit_resample(X, y)
    >>> labels
    [0, 0, 0, 0, 1, 1, 2, 1, 1, 2, 2, 2]
    """

    sampling_strategy: Annotated[Any, OVER_SAMPLING_STRATEGY] = "auto"
    random_state: Seed = None

    def _resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rng = own_generator(self.random_state)
        copies = [
            np.resize(rng.permutation(np.flatnonzero(y == label)), n_copies)
            for label, n_copies in self.sampling_strategy_.items()
        ]
        rows = np.concatenate([np.arange(len(y)), *copies])
        return X[rows], y[rows]
