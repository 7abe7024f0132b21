"""Datasets whose difficulty is known."""

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset


def make_dataset(name: str, rows: int, features: int, minority: int, separation: float, seed: int) -> Dataset:
    """Two unit-variance Gaussian classes whose means lie `separation` apart; 0 is pure noise.

    The best possible AUC is Φ(separation / √2), whatever the number of features.
    """
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(rows) < minority).astype(np.int64)
    values = rng.standard_normal((rows, features))
    values[y == 1] += separation / np.sqrt(features)
    X = pd.DataFrame(values, columns=[f"x{number}" for number in range(1, features + 1)], copy=False)
    return Dataset(name, X, y, positive="minority", origin=name, classes=("majority", "minority"))
