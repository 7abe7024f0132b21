"""The training rows in another order."""

import numpy as np

from imbbench.methods.base import Count, Seed, exported, positional
from imbbench.methods.randomness import own_generator
from imbbench.methods.samplers.base import SyntheticSampler


@exported
class ShuffleSampler(SyntheticSampler):
    """Keep every row, in a random order. A sweep over `run` shows how much a classifier depends on that order.

    Parameters
    ----------
    run : int, default=1
        Which of the seed's successive orders to take.
    random_state : int, RandomState or None, default=None
        Seeds the orders.

    Attributes
    ----------
    sampling_strategy_ : str
        Always "auto". imbalanced-learn expects it, but no class changes its size.
    n_features_in_ : int
        The number of features seen in `fit`.

    References
    ----------
    .. [1] "A weighted ensemble learning algorithm for imbalanced data, based on SVM and fuzzy clustering" (in
           Chinese), which compares its methods over eight such runs.

    Examples
    --------
    >>> from imbbench.methods import ShuffleSampler
    >>> ShuffleSampler(random_state=0).fit_resample([[1], [2], [3]], [0, 0, 1])
    ([[3.0], [2.0], [1.0]], [1, 0, 0])
    """

    run: Count = positional(default=1)
    random_state: Seed = None

    _sampling_type = "bypass"
    sampling_strategy = "auto"

    def _resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rng = own_generator(self.random_state)
        for _ in range(self.run):
            order = rng.permutation(len(y))
        return X[order], y[order]
