"""SOUP: similarity over-sampling and under-sampling preprocessing."""

from typing import Annotated

import numpy as np

from imbbench.methods.base import Count, exported
from imbbench.methods.class_sizes import commonest_first, minority_classes
from imbbench.methods.parameters import COUNT, NONE
from imbbench.methods.samplers.base import SyntheticSampler
from imbbench.methods.samplers.neighbourhood import nearest_other_rows


@exported
class SOUPSampler(SyntheticSampler):
    """Bring all classes to one size, by dropping the least safe rows and copying the safest.

    A row's safety is the mean similarity of its class to the classes of its nearest rows. Two classes'
    similarity is the smaller one's size over the larger one's. Larger classes are cut first, from the
    commonest on; then smaller ones are copied, from the rarest on. Each step sees the rows and sizes that
    the last one left, as in the authors' package, multi-imbalance. Equally safe rows go in their given order.

    Parameters
    ----------
    k_neighbors : int, default=7
        The number of nearest rows, of any class, that judge a row.
    class_size : int, default=None
        The size that every class gets. None means half way from the largest minority class to the smallest
        majority class. That the minority classes are those smaller than the mean class is our choice.

    Attributes
    ----------
    sampling_strategy_ : str
        Always "auto". imbalanced-learn expects it, but `class_size` sets the class sizes.
    n_features_in_ : int
        The number of features seen in `fit`.

    References
    ----------
    .. [1] Janicka, Lango & Stefanowski (2019), "Using information on class interrelations to improve
           classification of multiclass imbalanced data: a new resampling algorithm", International Journal
           of Applied Mathematics and Computer Science 29(4).

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import SOUPSampler
    >>> X, y = make_blobs([60, 30, 10], centers=[[0, 0], [4, 0], [0, 4]], random_state=0)
    >>> rows, labels = SOUPSampler().fit_resample(X, y)
    >>> np.bincount(labels)
    array([45, 45, 45])
    """

    k_neighbors: Count = 7
    class_size: Annotated[int | None, COUNT | NONE] = None

    # `class_size` sets the class sizes, so imbalanced-learn has no strategy to work out.
    _sampling_type = "bypass"
    sampling_strategy = "auto"

    def _resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        size = self.class_size or _between_minority_and_majority(counts)
        order = commonest_first(counts)
        rows = np.arange(len(y))
        for code in order[counts[order] > size]:
            members, safety = self._safety(X[rows], codes[rows], code)
            rows = np.delete(rows, members[np.argsort(safety, kind="stable")[: len(members) - size]])
        for code in order[counts[order] < size][::-1]:
            members, safety = self._safety(X[rows], codes[rows], code)
            copies = np.resize(members[np.argsort(-safety, kind="stable")], size - len(members))
            rows = np.concatenate([rows, rows[copies]])
        return X[rows], y[rows]

    def _safety(self, X: np.ndarray, codes: np.ndarray, code: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions of one class's rows, and how safe each is."""
        members, counts = np.flatnonzero(codes == code), np.bincount(codes)
        similarity = np.minimum(counts, counts[code]) / np.maximum(counts, counts[code])
        # Sorted, so that the same neighbours in another order round to the same safety.
        neighbours = np.sort(codes[nearest_other_rows(X, members, self.k_neighbors)], axis=1)
        return members, similarity[neighbours].mean(axis=1)


def _between_minority_and_majority(counts: np.ndarray) -> int:
    minorities = minority_classes(counts)
    return int(counts[minorities].max() + np.delete(counts, minorities).min()) // 2
