"""Fuzzy c-means clustering."""

from typing import Annotated, Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from imbbench.methods.base import Count, Seed, exported, note, positional
from imbbench.methods.cluster.fuzzy_cmeans_steps import (
    augment,
    move_centres,
    random_centres,
    squared_distance_blocks,
)
from imbbench.methods.parameters import Allowed, above, at_least, check_parameters, one_of
from imbbench.methods.randomness import own_generator

# Two centres coincide when their gap is under this share of the distance to the nearest row, since
# no row then tells them apart, or under the second share of the data's radius.
_SHARE_OF_NEAREST_ROW = 1e-2
_SHARE_OF_RADIUS = 1e-6

_CENTRES = Allowed("an array of centres", lambda value: np.ndim(value) == 2)
Fuzzifier = Annotated[float, above(1)]
Tolerance = Annotated[float, at_least(0)]
Start = Annotated[Any, one_of("random", "k-means++") | _CENTRES]


@exported
class FuzzyCMeans(ClusterMixin, BaseEstimator):
    """Fuzzy c-means clustering.

    It alternates u_ij = 1 / Σ_k (d_ij/d_kj)^(2/(m−1)) and a_i = Σ_j u_ij^m x_j / Σ_j u_ij^m. In many
    dimensions the centres often collapse onto a few points; a `MethodNote` then says how many are distinct.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of centres.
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
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        The centres.
    labels_ : ndarray of shape (n_samples,)
        Each training row's cluster of highest membership. A cluster may be empty.
    n_iter_ : int
        The iterations run.
    n_distinct_centers_ : int
        The number of centres that do not coincide with an earlier one.
    n_features_in_ : int
        The number of features seen in `fit`.

    References
    ----------
    .. [1] Bezdek (1981).

    Examples
    --------
    >>> from imbbench.methods import FuzzyCMeans
    >>> clusters = FuzzyCMeans(n_clusters=2, init=[[0], [9]]).fit([[0], [2], [10], [12]])
    >>> clusters.cluster_centers_.round(1).tolist()
    [[1.0], [11.0]]
    >>> clusters.predict([[3], [8]])
    array([0, 1])
    """

    n_clusters: Count = positional(default=8)
    m: Fuzzifier = positional(default=2.0)
    max_iter: Count = positional(default=100)
    tol: Tolerance = positional(default=1e-5)
    init: Start = positional(default="random")
    random_state: Seed = positional(default=None)

    def fit(self, X: Any, y: Any = None) -> Self:
        check_parameters(self)
        X = validate_data(self, X, dtype=np.float64, order="C")
        if len(X) < self.n_clusters:
            raise ValueError(f"n_clusters={self.n_clusters} is more than the rows (n_samples={len(X)}).")
        # Distances come from products, which lose digits far from the origin.
        self._origin = X.mean(axis=0)
        rows = augment(X - self._origin)
        centres = self._first_centres(rows)
        previous = np.inf
        for iteration in range(1, self.max_iter + 1):
            centres, objective = move_centres(rows, centres, float(self.m))
            self.n_iter_ = iteration
            if abs(previous - objective) < self.tol:
                break
            previous = objective
        self.cluster_centers_ = centres + self._origin
        self.labels_, squared_to_nearest_row = self._assign(rows)
        self.n_distinct_centers_ = _count_distinct(centres, squared_to_nearest_row, rows[:, -1].mean())
        if self.n_distinct_centers_ < self.n_clusters:
            note(f"Fuzzy c-means centres coincide: {self.n_distinct_centers_} distinct of {self.n_clusters}.")
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's cluster of highest membership, which is that of its nearest centre."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return self._assign(augment(X - self._origin))[0]

    def _first_centres(self, rows: np.ndarray) -> np.ndarray:
        if not isinstance(self.init, str):
            centres = check_array(self.init, dtype=np.float64, order="C", input_name="init")
            expected = (self.n_clusters, self.n_features_in_)
            if centres.shape != expected:
                raise ValueError(f"init must have the shape {expected}, not {centres.shape}.")
            return centres - self._origin
        rng = own_generator(self.random_state)
        if self.init == "random":
            return random_centres(rows, self.n_clusters, self.m, rng)
        return kmeans_plusplus(np.ascontiguousarray(rows[:, :-2]), self.n_clusters, random_state=rng)[0]

    def _assign(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's nearest centre, and each centre's squared distance to its nearest row."""
        labels = np.empty(len(rows), dtype=np.intp)
        to_nearest_row = np.full(len(self.cluster_centers_), np.inf)
        for block, squared in squared_distance_blocks(rows, self.cluster_centers_ - self._origin):
            labels[block] = squared.argmin(axis=1)
            np.minimum(to_nearest_row, squared.min(axis=0), out=to_nearest_row)
        return labels, to_nearest_row


def _count_distinct(centres: np.ndarray, squared_to_nearest_row: np.ndarray, squared_radius: float) -> int:
    reach = np.maximum(
        _SHARE_OF_NEAREST_ROW**2 * squared_to_nearest_row, _SHARE_OF_RADIUS**2 * squared_radius
    )
    distinct = 0
    for block, squared in squared_distance_blocks(augment(centres), centres):
        first_within_reach = (squared <= reach[block, None]).argmax(axis=1)
        distinct += int(np.sum(first_within_reach == np.arange(len(centres))[block]))
    return distinct
