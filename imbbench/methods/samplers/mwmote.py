"""MWMOTE: majority weighted minority over-sampling."""

from typing import Annotated, Any

import numpy as np
from imblearn.over_sampling.base import BaseOverSampler
from sklearn.cluster import AgglomerativeClustering
from sklearn.neighbors import NearestNeighbors

from imbbench.methods.base import Count, Positive, Seed, exported, note
from imbbench.methods.parameters import COUNT, NONE, OVER_SAMPLING_STRATEGY
from imbbench.methods.randomness import own_generator
from imbbench.methods.samplers.base import SyntheticSampler


@exported
class MWMOTESampler(SyntheticSampler, BaseOverSampler):
    """New rows between a minority row near the class border and another row of its cluster.

    A minority row is noise if none of its `k1` nearest rows is of the minority. The `k2` nearest majority rows
    of the others form the border. Each border row gives its `k3` nearest minority rows, noise aside, a weight
    C²/ΣC, where C = min(columns / distance, `max_closeness`). A row is drawn in proportion to its summed
    weights, and its partner at random from its cluster. The minority is clustered by average linkage, up to
    `cluster_spread` times the mean distance from a row to its nearest, noise aside.

    The paper's CMAX scales all the weights alike, so it is left out. A row that is alone in its cluster is
    copied [R]. If fewer than two rows are not noise, none counts as noise, and a `MethodNote` says so [R].
    With more than two classes, which is our extension, each class is set against all the others.

    Time and memory grow with the square of the minority's rows.

    Parameters
    ----------
    sampling_strategy : str, float, dict or callable, default="auto"
        As for imbalanced-learn's over-samplers. "auto" grows every class to the size of the commonest.
    k1 : int, default=5
        The neighbours that tell whether a minority row is noise.
    k2 : int, default=3
        The majority neighbours of a minority row that join the border.
    k3 : int, default=None
        The minority neighbours that a border row gives weight to. None means half the minority.
    max_closeness : float, default=5.0
        The paper's cut-off C_f(th).
    cluster_spread : float, default=3.0
        The paper's C_p. A larger value gives fewer and larger clusters.
    random_state : int, RandomState or None, default=None
        Seeds the new rows.

    Attributes
    ----------
    sampling_strategy_ : dict
        The number of new rows for each class.
    n_features_in_ : int
        The number of features seen in `fit`.

    References
    ----------
    .. [1] Barua, Islam, Yao & Murase (2014), "MWMOTE: majority weighted minority oversampling technique for
           imbalanced data set learning", IEEE Transactions on Knowledge and Data Engineering 26(2).

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import MWMOTESampler
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> rows, labels = MWMOTESampler(random_state=0).fit_resample(X, y)
    >>> np.bincount(labels)
    array([90, 90])
    """

    sampling_strategy: Annotated[Any, OVER_SAMPLING_STRATEGY] = "auto"
    k1: Count = 5
    k2: Count = 3
    k3: Annotated[int | None, COUNT | NONE] = None
    max_closeness: Positive = 5.0
    cluster_spread: Positive = 3.0
    random_state: Seed = None

    def _resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rng = own_generator(self.random_state)
        rows, labels = [X], [y]
        for label, n_new in self.sampling_strategy_.items():
            if n_new:
                rows.append(self._new_rows(X, y == label, n_new, rng))
                labels.append(np.full(n_new, label, dtype=y.dtype))
        return np.vstack(rows), np.concatenate(labels)

    def _new_rows(
        self, X: np.ndarray, is_minority: np.ndarray, n_new: int, rng: np.random.RandomState
    ) -> np.ndarray:
        minority = X[is_minority]
        if len(minority) < 2:
            raise ValueError("MWMOTE needs 2 minority rows, but the training data has 1. Use ros.")
        sound = self._not_noise(X, is_minority)
        weights = self._selection_weights(minority[sound], X[~is_minority], self.k3 or len(minority) // 2)
        starts = rng.choice(sound, n_new, p=weights / weights.sum())
        partners = _partners(starts, self._clusters(minority, sound), rng)
        return minority[starts] + rng.uniform(size=(n_new, 1)) * (minority[partners] - minority[starts])

    def _not_noise(self, X: np.ndarray, is_minority: np.ndarray) -> np.ndarray:
        """Positions among the minority's rows."""
        own = np.flatnonzero(is_minority)
        nearest = _nearest(X, X[own], self.k1 + 1)[1]
        is_itself = nearest == own[:, None]
        # Among many copies of a row, the row itself may not be returned. The last neighbour is then the extra one.
        is_itself[~is_itself.any(axis=1), -1] = True
        sound = np.flatnonzero((is_minority[nearest] & ~is_itself).any(axis=1))
        if len(sound) >= 2:
            return sound
        note("MWMOTE found nearly every minority row to be noise, so it used them all.")
        return np.arange(len(own))

    def _selection_weights(self, minority: np.ndarray, majority: np.ndarray, k3: int) -> np.ndarray:
        border = majority[np.unique(_nearest(majority, minority, self.k2)[1])]
        distances, nearest = _nearest(minority, border, k3)
        closeness = 1 / np.maximum(distances / minority.shape[1], 1 / self.max_closeness)
        weights = closeness**2 / closeness.sum(axis=1, keepdims=True)
        return np.bincount(nearest.ravel(), weights.ravel(), minlength=len(minority))

    def _clusters(self, minority: np.ndarray, sound: np.ndarray) -> np.ndarray:
        mean_gap = NearestNeighbors(n_neighbors=1).fit(minority[sound]).kneighbors()[0].mean()
        linkage = AgglomerativeClustering(
            n_clusters=None, linkage="average", distance_threshold=self.cluster_spread * mean_gap
        )
        return linkage.fit_predict(minority)


def _nearest(rows: np.ndarray, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The distances and positions of each query's k nearest rows, or of all the rows if there are fewer."""
    return NearestNeighbors(n_neighbors=min(k, len(rows))).fit(rows).kneighbors(queries)


def _partners(starts: np.ndarray, cluster_of: np.ndarray, rng: np.random.RandomState) -> np.ndarray:
    """For each start, another row of its cluster, or the start itself if it is alone."""
    partners = starts.copy()
    for cluster in np.flatnonzero(np.bincount(cluster_of) > 1):
        members, inside = np.flatnonzero(cluster_of == cluster), cluster_of[starts] == cluster
        shifts = rng.randint(1, len(members), size=inside.sum())
        partners[inside] = members[(np.searchsorted(members, starts[inside]) + shifts) % len(members)]
    return partners
