"""The check sum by which stored results and saved models know their data."""

import numpy as np

from imbbench.config.code_digest import digest
from imbbench.execution.protocols import Problem


def content_digest(problem: Problem) -> str:
    """Covers the values, labels, groups, times and given partitions; no name or path."""
    data = problem.data
    index_arrays = [data.y, data.groups, *(rows for split in problem.partitions or () for rows in split)]
    if data.times is not None:
        index_arrays += [None, np.unique(data.times, return_inverse=True)[1]]
    indices = (None if array is None else np.asarray(array, "<i8").tobytes() for array in index_arrays)
    return digest(data.X.shape, data.n_numeric, data.X.data.cast("B"), *indices)
