"""How hard a dataset's minority rows are to learn, judged by their nearest neighbours.

The four types of row are those of Napierala and Stefanowski (2016). The overlap is Ho and Basu's (2002) measure N3,
the leave-one-out error of the nearest neighbour, taken on the minority rows alone.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset
from imbbench.terms import ROW_TYPES

# Categories with few rows each give away those rows' own labels, and would make every row look safe.
MOST_CATEGORIES = 50
_DISTANCES_AT_ONCE = 8_000_000
# Squared distances that agree to this many decimals are tied, whatever the machine's rounding.
_DECIMALS = 9
# Picking the nearest rows costs about as much as this many more columns.
_SELECTION_WORK = 50
SAFE, BORDERLINE, RARE, OUTLYING = range(len(ROW_TYPES))
NEIGHBOURS = 5
_TYPE_BY_OWN_CLASS_NEIGHBOURS = np.array([OUTLYING, RARE, BORDERLINE, BORDERLINE, SAFE, SAFE])
# On a large table, a sample of the minority rows is judged: as many as take a few seconds, and at least this many.
_FEWEST_JUDGED, _MOST_WORK = 200, 1e10


class HVDM:
    """The root of the sum of each column's squared difference.

    Numbers differ by their distance over four standard deviations. Categories differ by the Euclidean distance
    between their shares of each class. A gap differs from everything by 1.
    """

    def __init__(self, X: pd.DataFrame, y: np.ndarray) -> None:
        nominal = X.select_dtypes("category")
        self.ignored_columns = [name for name, cells in nominal.items() if cells.nunique() > MOST_CATEGORIES]
        nominal = nominal.drop(columns=self.ignored_columns)
        dates = X.select_dtypes("datetime").to_numpy("datetime64[s]")
        days = (dates - np.datetime64(0, "s")) / np.timedelta64(1, "D")
        numbers = pd.DataFrame(np.hstack([X.select_dtypes("number").to_numpy(np.float64), days]))
        classes = pd.DataFrame(np.eye(y.max() + 1)[y], index=X.index)
        shares = (classes.groupby(cells, observed=True).transform("mean") for _, cells in nominal.items())
        self._points = np.hstack([_in_four_deviations(numbers), *shares])
        gaps = np.isnan(self._points)
        self._points[gaps] = 0
        self._norms = np.einsum("ij,ij->i", self._points, self._points)

        # A gap is stored as 0, so the other row's square there is taken off again, and 1 is added.
        has_gaps = gaps.any(axis=0)
        n_classes = classes.shape[1]
        share_of_column = np.repeat([1, 1 / n_classes], [numbers.shape[1], nominal.shape[1] * n_classes])
        self._gaps, self._gap_weights = gaps[:, has_gaps].astype(np.float64), share_of_column[has_gaps]
        self._against_gap = self._gap_weights * (1 - self._gaps) - self._points[:, has_gaps] ** 2
        # Files are often sorted by class, so the order of the rows must not settle ties.
        self._tie_order = np.random.default_rng(0).permutation(len(y))
        self.work_for_a_row = len(y) * (self._points.shape[1] + 2 * self._gaps.shape[1] + _SELECTION_WORK)

    def squared(self, rows: np.ndarray) -> np.ndarray:
        """The squared distances from these rows to all rows."""
        squared = (-2 * self._points[rows]) @ self._points.T
        squared += self._norms
        squared += self._norms[rows, None]
        if self._gaps.size:
            squared += self._gaps[rows] @ self._against_gap.T
            squared += (self._against_gap[rows] + self._gaps[rows] * self._gap_weights) @ self._gaps.T
        return squared

    def nearest(self, rows: np.ndarray, k: int) -> np.ndarray:
        """For each of the rows, the `k` nearest others, the nearest first."""
        nearest = np.empty((len(rows), k), dtype=np.intp)
        step = max(1, _DISTANCES_AT_ONCE // len(self._points))
        for start in range(0, len(rows), step):
            for position, squared in enumerate(self.squared(rows[start : start + step]), start):
                squared[rows[position]] = np.inf
                close = np.flatnonzero(squared <= np.partition(squared, k - 1)[k - 1] + 10.0**-_DECIMALS)
                order = np.lexsort((self._tie_order[close], squared[close].round(_DECIMALS)))
                nearest[position] = close[order[:k]]
        return nearest


def _in_four_deviations(numbers: pd.DataFrame) -> pd.DataFrame:
    """Centred and scaled. A constant column becomes 0."""
    numbers = numbers / numbers.abs().max().replace(0, 1)  # first to at most 1, so that no square overflows
    return (numbers - numbers.mean()) / (4 * numbers.std(ddof=0).replace(0, 1))


class Difficulty(NamedTuple):
    shares: tuple[float, ...]
    """Of the judged rows, for each of `ROW_TYPES`."""
    overlap: float
    judged: int
    minority: int
    ignored_columns: list[str]


def measure_difficulty(dataset: Dataset, every_row: bool = False) -> Difficulty | None:
    """None if there are too few rows, or no column to measure a distance by."""
    y, distance = dataset.y, HVDM(dataset.X, dataset.y)
    if len(y) <= NEIGHBOURS or len(distance.ignored_columns) == dataset.X.shape[1]:
        return None
    minority = judged = np.flatnonzero(np.isin(y, minority_classes(y)))
    most = max(_FEWEST_JUDGED, int(_MOST_WORK / distance.work_for_a_row))
    if len(minority) > most and not every_row:
        judged = np.random.default_rng(0).choice(minority, most, replace=False)
    nearest = distance.nearest(judged, NEIGHBOURS)
    counts = np.bincount(row_types(judged, nearest, y, distance), minlength=len(ROW_TYPES))
    shares, overlap = tuple((counts / len(judged)).tolist()), float(np.mean(y[nearest[:, 0]] != y[judged]))
    return Difficulty(shares, overlap, len(judged), len(minority), distance.ignored_columns)


def minority_classes(y: np.ndarray) -> np.ndarray:
    """Those with fewer rows than the mean class, or all of them if they are of one size."""
    classes, sizes = np.unique(y, return_counts=True)
    return classes[sizes < sizes.mean()] if np.ptp(sizes) else classes


def row_types(rows: np.ndarray, nearest: np.ndarray, y: np.ndarray, distance: HVDM) -> np.ndarray:
    """Each row's position in `ROW_TYPES`."""
    is_own_class = y[nearest] == y[rows, None]
    types = _TYPE_BY_OWN_CLASS_NEIGHBOURS[is_own_class.sum(axis=1)]
    # A row with one neighbour of its class is rare only if that neighbour has no third row of the class near it.
    paired = np.flatnonzero(types == RARE)
    beyond = distance.nearest(nearest[paired][is_own_class[paired]], NEIGHBOURS)
    pair_rows = rows[paired, None]
    has_third = ((y[beyond] == y[pair_rows]) & (beyond != pair_rows)).any(axis=1)
    types[paired[has_third]] = BORDERLINE
    return types
