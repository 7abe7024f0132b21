"""The forms in which the blend's members see a row. None of them is learned from labels."""

import numpy as np
from scipy.interpolate import BSpline
from sklearn.decomposition import PCA

from imbbench.public import public

_PRINCIPAL_AXES = 10
_RANK_SHARE = 0.7
_RANKS_KEPT = 256
_SPLINE_PIECES, _SPLINE_DEGREE = 3, 2
_LINE_BESIDE_SPLINES = 0.3
# A wild value in a new row must still fit the trees' single precision.
_FARTHEST = 1e9


@public("imbbench.methods.blend")
class Views:
    def __init__(self, X: np.ndarray, seed: int) -> None:
        lowest, highest = X.min(axis=0), X.max(axis=0)
        is_flag = ((lowest == X) | (highest == X)).all(axis=0)
        # By its standard deviation, a rare category would lie far from every other row.
        scales = np.where(is_flag, highest - lowest, X.std(axis=0))
        self.centres, self.scales = X.mean(axis=0), np.where(scales > 0, scales, np.inf)
        standard = self.standard(X)
        self.numbers = np.flatnonzero(~is_flag)
        self.ranks = [_rank_table(standard[:, column]) for column in self.numbers]
        evened = self.evened(standard)[:, self.numbers]
        self.lowest, self.widths = evened.min(axis=0), np.ptp(evened, axis=0).clip(1e-9)
        with np.errstate(invalid="ignore"):  # Constant rows have no shares of variance.
            self.axes = PCA(min(_PRINCIPAL_AXES, *X.shape), random_state=seed).fit(standard).components_

    def standard(self, X: np.ndarray) -> np.ndarray:
        """The other views take these rows."""
        return ((X - self.centres) / self.scales).clip(-_FARTHEST, _FARTHEST)

    def evened(self, standard: np.ndarray) -> np.ndarray:
        """Each number is mostly replaced by its rank, which tames long tails."""
        evened = standard.copy()
        for column, (values, ranks) in zip(self.numbers, self.ranks, strict=True):
            given = standard[:, column]
            evened[:, column] = _RANK_SHARE * np.interp(given, values, ranks) + (1 - _RANK_SHARE) * given
        return evened

    def splines(self, evened: np.ndarray) -> np.ndarray:
        """The features, and a basis of quadratic splines for each number."""
        places = ((evened[:, self.numbers] - self.lowest) / self.widths).clip(0, 1) * _SPLINE_PIECES
        knots = np.arange(-_SPLINE_DEGREE, _SPLINE_PIECES + _SPLINE_DEGREE + 1)
        basis = BSpline(knots, np.eye(_SPLINE_PIECES + _SPLINE_DEGREE), _SPLINE_DEGREE)(places)
        lines = evened.copy()
        lines[:, self.numbers] *= _LINE_BESIDE_SPLINES
        return np.hstack([basis.reshape(len(evened), -1), lines])

    def slanted(self, standard: np.ndarray, margins: np.ndarray) -> np.ndarray:
        """The features, their first principal components and a linear model's margins, for trees to cut across."""
        # Trees try some of the columns at each split, so a lone margin is repeated to be tried often.
        repeats = max(1, standard.shape[1] // 8) if margins.shape[1] == 1 else 1
        return np.column_stack([standard, standard @ self.axes.T, *[margins] * repeats])


def _rank_table(column: np.ndarray) -> np.ndarray:
    """Some of the values, over their mid-ranks, which are scaled to mean 0 and about unit variance."""
    values, counts = np.unique(column, return_counts=True)
    ranks = ((np.cumsum(counts) - counts / 2) / len(column) - 0.5) * np.sqrt(12)
    kept = np.unique(np.searchsorted(ranks, np.linspace(ranks[0], ranks[-1], _RANKS_KEPT)))
    return np.array([values[kept], ranks[kept]])
