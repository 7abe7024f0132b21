"""A dataset, ready for binary classification."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

Partitions = tuple[tuple[np.ndarray, np.ndarray], ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features `X` (float64, or categorical where nominal; NaN where missing), labels `y` (1 = positive)."""

    name: str
    X: pd.DataFrame
    y: np.ndarray
    positive: str
    """The positive class as the source spells it."""
    origin: str
    """The study that the rows were cut from. A user's own dataset is its own origin."""
    groups: np.ndarray | None = None
    """An integer per row. Rows that share one stay on one side of every split."""
    partitions: Partitions | None = None
    """Given (training rows, test rows) pairs, which replace the config's `cv`."""
    notes: tuple[str, ...] = ()
    """What the reader left out or decided, to be said aloud."""
    target: str = "class"
    """The column that held the labels."""
