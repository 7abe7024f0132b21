"""Density peaks on letter17's majority: speed beside pydpc, and peak memory."""

import sys
from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Measurement, best_times, peak_megabytes
from imbbench import load_dataset
from imbbench.methods import DensityPeaks

SPEED = "DensityPeaks on 5,000 rows, times faster than pydpc"


def measure() -> Iterator[Measurement]:
    rows = majority_rows()
    yield _speed(rows[:5000])
    matrix = 8 * len(rows) ** 2 / 2**20
    detail = f"the whole process on {len(rows):,} rows; their distance matrix would be {matrix:,.0f} MB"
    yield Measurement(
        "DensityPeaks peak memory, MB", peak_megabytes([sys.executable, "-m", __name__]), "<", 500, detail
    )


def majority_rows() -> np.ndarray:
    letters = load_dataset("letter17")
    return np.ascontiguousarray(letters.X.to_numpy(dtype=np.float64)[np.asarray(letters.y) == 0])


def _speed(rows: np.ndarray) -> Measurement:
    try:
        from pydpc import Cluster
    except ImportError:
        return Measurement(SPEED, None, ">=", 3, "pip install pydpc (it needs a C compiler)")
    ours, theirs = best_times(
        lambda: DensityPeaks(0.02).fit(rows), lambda: Cluster(rows, fraction=0.02, autoplot=False), rounds=3
    )
    return Measurement(SPEED, theirs / ours, ">=", 3, f"{ours:.2f} s against {theirs:.2f} s")


if __name__ == "__main__":
    DensityPeaks().fit(majority_rows())
