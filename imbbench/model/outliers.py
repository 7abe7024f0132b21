"""Cells so far from the rest of their column that scaling by them would leave the rest all but equal."""

import numpy as np

FAR = 10_000
"""An outlier is at least this many times as far from the column's middle as every ordinary value."""
_LEAST_ORDINARY_SHARE = 0.6
_SAMPLE_ROWS = 200
# In ranges of the ordinary values, for each factor of e: 1e20 ranges out becomes about one range out.
_SLOPE = 0.02


def outlier_limits(numbers: np.ndarray) -> list[tuple[int, float, float]]:
    """For each column with outliers: the column, and limits half a range beyond its ordinary values."""
    sample = np.sort(numbers[:: 1 + len(numbers) // _SAMPLE_ROWS], axis=0)
    middles = sample[np.isfinite(sample).sum(axis=0) // 2, np.arange(numbers.shape[1])]
    distances = np.abs(numbers - middles)
    may_have = ((distances > 0) & (distances <= np.fmax.reduce(distances) / FAR)).any(axis=0)
    limits = []
    for column in np.flatnonzero(may_have).tolist():
        ordered = np.sort(distances[np.isfinite(distances[:, column]), column])
        outer = ordered[int(_LEAST_ORDINARY_SHARE * (len(ordered) - 1)) :]
        before_leap = outer[:-1][(outer[:-1] > 0) & (outer[1:] / FAR >= outer[:-1])]
        if len(before_leap):
            ordinary = numbers[distances[:, column] <= before_leap[0], column]
            margin = np.ptp(ordinary) / 2
            limits.append((column, float(ordinary.min() - margin), float(ordinary.max() + margin)))
    return limits


def pull_in(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """Beyond the limits, distance counts only by its logarithm, so the values keep their order."""
    within, width = values.clip(low, high), (high - low) / 2
    beyond = values - within
    return within + np.sign(beyond) * _SLOPE * width * (np.log(np.abs(beyond) + width) - np.log(width))
