"""Kernel ridge regression on the classes' indicators.

scikit-learn's `KernelRidge` gives the same scores, but its city-block distances would be most of a blend's time.
"""

from typing import Literal, Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn.metrics.pairwise import euclidean_distances

from imbbench.methods.base import as_votes
from imbbench.methods.compiling import compiled
from imbbench.public import public


@public("imbbench.methods.blend")
class KernelRidgeScorer:
    """The kernel is exp(−sharpness × distance ÷ the training rows' mean distance)."""

    def __init__(self, kernel: Literal["laplacian", "rbf"], sharpness: float, penalty: float) -> None:
        self.kernel, self.sharpness, self.penalty = kernel, sharpness, penalty

    def fit(self, X: np.ndarray, y: np.ndarray, weight: np.ndarray) -> Self:
        self.rows = X
        distances = self._distances(X)
        self.gamma = self.sharpness / (float(distances.mean()) or 1)
        gram = self._similarities(distances)
        gram[np.diag_indices_from(gram)] += self.penalty / weight
        targets = as_votes(y, y.max() + 1)
        factor = cho_factor(gram.T, overwrite_a=True, check_finite=False)
        self.coefficients = cho_solve(factor, targets - np.average(targets, 0, weight), check_finite=False)
        return self

    def scores(self, X: np.ndarray) -> np.ndarray:
        return self._similarities(self._distances(X)) @ self.coefficients

    def _distances(self, X: np.ndarray) -> np.ndarray:
        if self.kernel == "rbf":
            return euclidean_distances(X, self.rows, squared=True)
        return _city_block(np.ascontiguousarray(X, np.float32), np.ascontiguousarray(self.rows.T, np.float32))

    def _similarities(self, distances: np.ndarray) -> np.ndarray:
        distances *= -self.gamma
        return np.exp(distances, out=distances).astype(np.float64, copy=False)


@compiled(nogil=True)
def _city_block(X: np.ndarray, columns: np.ndarray) -> np.ndarray:
    n_features, n_others = columns.shape
    distances = np.zeros((len(X), n_others), np.float32)
    for row in range(len(X)):
        x, sums = X[row], distances[row]
        # Four features at a time, since storing the sums is slower than adding to them.
        for f in range(0, n_features - 3, 4):
            a, b, c, d = x[f], x[f + 1], x[f + 2], x[f + 3]
            for other in range(n_others):
                sums[other] += (abs(a - columns[f, other]) + abs(b - columns[f + 1, other])) + (
                    abs(c - columns[f + 2, other]) + abs(d - columns[f + 3, other])
                )
        for f in range(n_features - n_features % 4, n_features):
            for other in range(n_others):
                sums[other] += abs(x[f] - columns[f, other])
    return distances
