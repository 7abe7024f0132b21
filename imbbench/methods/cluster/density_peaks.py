"""The decision graph of density-peak clustering."""

from typing import Annotated, Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from imbbench.methods.base import Share, exported, positional
from imbbench.methods.cluster.pair_distances import count_closer, distance_quantile, nearest_among_first
from imbbench.methods.parameters import check_parameters, one_of

Ties = Annotated[str, one_of("strict", "row-order")]


@exported
class DensityPeaks(BaseEstimator):
    """Each row's density ρ and its distance δ to a denser row, exactly and without an n × n matrix.

    Parameters
    ----------
    cutoff_quantile : float, default=0.02
        The quantile of all pairs' distances that is the density cutoff d_c, above 0 and at most 1.
    ties : {"strict", "row-order"}, default="strict"
        With "strict", δ reaches to a strictly denser row, as Dong et al. print it. With "row-order", the
        earlier of two equally dense rows counts as the denser.

    Attributes
    ----------
    cutoff_ : float
        The cutoff d_c.
    rho_ : ndarray of shape (n_samples,)
        The number of rows closer than d_c, itself included, so that 1 marks noise. A row's copies count even
        when they are so many that d_c is 0.
    delta_ : ndarray of shape (n_samples,)
        The distance to the nearest denser row. A row with none takes its largest distance.
    lambda_ : ndarray of shape (n_samples,)
        The product ρ·δ.
    n_features_in_ : int
        The number of features seen in `fit`.

    References
    ----------
    .. [1] Rodriguez & Laio (2014), "Clustering by fast search and find of density peaks".

    Examples
    --------
    >>> from imbbench.methods import DensityPeaks
    >>> peaks = DensityPeaks(cutoff_quantile=0.3).fit([[0], [1], [2], [10]])
    >>> peaks.rho_
    array([2, 3, 2, 1])
    >>> peaks.delta_
    array([1., 9., 1., 8.])
    """

    cutoff_quantile: Share = positional(default=0.02)
    ties: Ties = "strict"

    def fit(self, X: Any, y: Any = None) -> Self:
        check_parameters(self)
        columns = np.array(validate_data(self, X, dtype=np.float64).T, order="C")
        self.cutoff_ = distance_quantile(columns, self.cutoff_quantile)
        self.rho_ = 1 + count_closer(columns, max(self.cutoff_, float(np.finfo(np.float64).tiny)))
        densest_first = np.argsort(-self.rho_, kind="stable")
        rising = -self.rho_[densest_first]
        n_denser = np.searchsorted(rising, rising) if self.ties == "strict" else np.arange(len(rising))
        self.delta_ = np.empty(len(self.rho_))
        self.delta_[densest_first] = nearest_among_first(columns.take(densest_first, axis=1), n_denser)
        self.lambda_ = self.rho_ * self.delta_
        return self
