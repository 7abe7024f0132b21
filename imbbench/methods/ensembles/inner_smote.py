"""The SMOTE step of the ensembles that draw a fresh sample for each member."""

import numpy as np
from imblearn.over_sampling import SMOTE

from imbbench.methods.class_sizes import minority_classes


def with_smote_rows(
    X: np.ndarray, y: np.ndarray, smote_percent: float, k_neighbors: int, rng: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """The given rows, followed by `smote_percent`% more of each minority class."""
    if smote_percent == 0:
        return X, y
    counts = np.bincount(y)
    sizes = {
        rank: int(counts[rank]) + max(1, round(int(counts[rank]) * smote_percent / 100))
        for rank in minority_classes(counts).tolist()
    }
    return smote_up_to(X, y, sizes, k_neighbors, rng)


def smote_up_to(
    X: np.ndarray, y: np.ndarray, sizes: dict[int, int], k_neighbors: int, rng: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """The given rows, followed by the new rows that bring each class in `sizes` to its size."""
    n_minority = np.bincount(y).min()
    if n_minority <= k_neighbors:
        remedy = f"The largest k_neighbors that fits is {n_minority - 1}" if n_minority > 1 else "No k fits"
        raise ValueError(
            f"SMOTE with k_neighbors={k_neighbors} needs {k_neighbors + 1} minority rows, "
            f"but the training data has {n_minority}. {remedy}."
        )
    smote = SMOTE(sampling_strategy=sizes, k_neighbors=k_neighbors, random_state=rng)
    return smote.fit_resample(X, y)
