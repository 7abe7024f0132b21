"""MDO: Mahalanobis distance over-sampling."""

from typing import Annotated, Any

import numpy as np
from imblearn.over_sampling.base import BaseOverSampler

from imbbench.methods.base import Count, Seed, exported, note
from imbbench.methods.parameters import OVER_SAMPLING_STRATEGY, at_least
from imbbench.methods.randomness import own_generator
from imbbench.methods.samplers.base import SyntheticSampler
from imbbench.methods.samplers.neighbourhood import nearest_other_rows


@exported
class MDOSampler(SyntheticSampler, BaseOverSampler):
    """Grow each class along its own covariance, at the Mahalanobis distances of its safe rows.

    A row is a seed if enough of its nearest rows are of its class, and is drawn in proportion to their
    number. On the seeds' principal axes, a seed lies on an ellipsoid with the semi-axes a_j. A new row takes
    a uniform value in (−a_j, a_j) on each axis but the last, and there the value, of either sign, that puts
    it on the ellipsoid. If the others already lie outside, as they mostly do from five features on, it is 0.

    The steps and defaults follow the multi-imbalance package, not the paper's text [R]. Axes without variance
    are left out. A class without a seed uses all its rows, and a `MethodNote` says so.

    Parameters
    ----------
    sampling_strategy : str, float, dict or callable, default="auto"
        As for imbalanced-learn's over-samplers. By default every class grows to the size of the commonest.
    k_neighbors : int, default=5
        The number of nearest rows, of any class, that judge a row.
    min_own_share : float, default=0.4
        The least share of them that must be of a seed's own class. At least one must be.
    random_state : int, RandomState or None, default=None
        Seeds the new rows.

    Attributes
    ----------
    sampling_strategy_ : dict
        The number of new rows for each class that grows.
    n_features_in_ : int
        The number of features seen in `fit`.

    References
    ----------
    .. [1] Abdi & Hashemi (2016), "To combat multi-class imbalanced problems by means of over-sampling
           techniques", IEEE TKDE 28(1).

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import MDOSampler
    >>> X, y = make_blobs([60, 30, 10], centers=[[0, 0], [4, 0], [0, 4]], random_state=0)
    >>> rows, labels = MDOSampler(random_state=0).fit_resample(X, y)
    >>> np.bincount(labels)
    array([60, 60, 60])
    """

    sampling_strategy: Annotated[Any, OVER_SAMPLING_STRATEGY] = "auto"
    k_neighbors: Count = 5
    min_own_share: Annotated[float, at_least(0, at_most=1)] = 0.4
    random_state: Seed = None

    def _resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rng = own_generator(self.random_state)
        growth = {label: n_new for label, n_new in self.sampling_strategy_.items() if n_new}
        if not growth:
            return X.copy(), y.copy()
        judged = np.flatnonzero(np.isin(y, list(growth)))
        own_share = np.mean(y[nearest_other_rows(X, judged, self.k_neighbors)] == y[judged, None], axis=1)
        safety = np.zeros(len(y))
        safety[judged] = np.where(own_share >= self.min_own_share, own_share, 0)

        rows, labels = [X], [y]
        for label, n_new in growth.items():
            weights = np.where(y == label, safety, 0)
            if not weights.any():
                note("No row of a class has enough neighbours of that class, so MDO uses all its rows.")
                weights[y == label] = 1
            seeds = np.flatnonzero(weights)
            origins = rng.choice(len(seeds), n_new, p=weights[seeds] / weights.sum())
            rows.append(_on_ellipsoids(X[seeds], origins, rng))
            labels.append(np.full(n_new, label, dtype=y.dtype))
        return np.vstack(rows), np.concatenate(labels)


def _on_ellipsoids(seeds: np.ndarray, origins: np.ndarray, rng: np.random.RandomState) -> np.ndarray:
    """A new row for each of `seeds[origins]`."""
    centre = seeds.mean(axis=0)
    whitened, spreads, axes = np.linalg.svd(seeds - centre, full_matrices=False)
    # Centring leaves rounding errors in proportion to the values, not to their spread.
    rank = np.count_nonzero(spreads > max(seeds.shape) * np.finfo(np.float64).eps * np.abs(seeds).max())
    if rank == 0:
        return seeds[origins]
    # LAPACK builds differ in the signs that they return, and a seed must give the same rows on all.
    axes *= np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
    radii = np.linalg.norm(whitened[:, :rank], axis=1)[origins]
    free = rng.uniform(-1, 1, (len(origins), rank - 1))
    last = rng.choice([-1, 1], len(origins)) * np.sqrt((1 - (free**2).sum(axis=1)).clip(min=0))
    return centre + (radii[:, None] * np.column_stack([free, last]) * spreads[:rank]) @ axes[:rank]
