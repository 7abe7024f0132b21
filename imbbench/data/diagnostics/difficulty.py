"""How hard a dataset's minority rows are to learn, judged by their nearest neighbours.

The four types of row are those of Napierala and Stefanowski (2016). The overlap is Ho and Basu's (2002) measure N3,
the leave-one-out error of the nearest neighbour, taken on the minority rows alone.
"""

from typing import NamedTuple

import numpy as np

from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics.hvdm import HVDM
from imbbench.terms import ROW_TYPES

SAFE, BORDERLINE, RARE, OUTLYING = range(len(ROW_TYPES))
NEIGHBOURS = 5
_TYPE_BY_OWN_CLASS_NEIGHBOURS = np.array([OUTLYING, RARE, BORDERLINE, BORDERLINE, SAFE, SAFE])
# On a large table, a sample of the minority rows is judged: as many as take a few seconds, and at least this many.
_FEWEST_JUDGED, _MOST_WORK = 200, 1e10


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
    return Difficulty(
        tuple((counts / len(judged)).tolist()),
        float(np.mean(y[nearest[:, 0]] != y[judged])),
        len(judged),
        len(minority),
        distance.ignored_columns,
    )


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
