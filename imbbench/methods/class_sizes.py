"""What the methods read from the sizes of the classes."""

import numpy as np


def commonest_first(counts: np.ndarray) -> np.ndarray:
    """The classes' positions from the commonest to the rarest. Of equal counts, the later is the rarer."""
    return np.argsort(-counts, kind="stable")


def minority_classes(counts: np.ndarray) -> np.ndarray:
    """The positions of the classes that are smaller than the mean class, or of the last if all are equal."""
    below_mean = np.flatnonzero(counts < counts.mean())
    return below_mean if len(below_mean) else np.array([len(counts) - 1])


def class_costs(cost_ratio: float | None, y: np.ndarray) -> np.ndarray:
    """The cost of missing a row of each rank: `cost_ratio` for a minority class and 1 for the others.

    None means the size of the commonest class over that of the row's own.
    """
    counts = np.bincount(y)
    if cost_ratio is None:
        return counts[0] / counts
    costs = np.ones(len(counts))
    costs[minority_classes(counts)] = cost_ratio
    return costs
