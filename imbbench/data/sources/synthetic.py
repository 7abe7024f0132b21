"""Datasets whose difficulty is known."""

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset
from imbbench.data.limits import MAX_CELLS, MAX_WIDTH
from imbbench.errors import InputError


def make_dataset(name: str, rows: int, features: int, minority: int, separation: float, seed: int) -> Dataset:
    """Two unit-variance Gaussian classes whose means lie `separation` apart; 0 is pure noise.

    The best possible AUC is Φ(separation / √2), whatever the number of features.
    """
    if not 1 <= minority <= rows / 2:
        raise InputError(f"{name}: `minority` is {minority}; give a count from 1 to half of the {rows} rows.")
    if not 1 <= features <= MAX_WIDTH:
        raise InputError(f"{name}: `features` is {features}; give a count from 1 to {MAX_WIDTH:,}.")
    if rows * features > MAX_CELLS:
        raise InputError(f"{name}: `rows` × `features` is over the limit of {MAX_CELLS:,} cells; lower one.")
    if not 0 <= separation < np.inf:
        raise InputError(f"{name}: `separation` is {separation}; give a distance of 0 or more.")
    if seed < 0:
        raise InputError(f"{name}: `seed` is {seed}; give 0 or more.")
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(rows) < minority).astype(np.int64)
    values = rng.standard_normal((rows, features))
    values[y == 1] += separation / np.sqrt(features)
    X = pd.DataFrame(values, columns=[f"x{number}" for number in range(1, features + 1)], copy=False)
    return Dataset(name, X, y, positive="minority", origin=name, classes=("majority", "minority"))
