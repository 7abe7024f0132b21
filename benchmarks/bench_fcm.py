"""Fuzzy c-means on Spambase's majority with 1,813 centres, beside scikit-fuzzy."""

import tracemalloc
import warnings
from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Measurement, best_times
from imbbench import load_dataset
from imbbench.methods import FuzzyCMeans, MethodNote

CENTRES = 1813
SPEED = "FCM iteration, times faster than scikit-fuzzy"


def measure() -> Iterator[Measurement]:
    spambase = load_dataset("spambase")
    rows = spambase.X.to_numpy(dtype=np.float64)[np.asarray(spambase.y) == 0]
    yield _speed(rows)
    yield _memory(rows)


def _fit(rows: np.ndarray, centres: int, iterations: int) -> FuzzyCMeans:
    with warnings.catch_warnings(action="ignore", category=MethodNote):
        return FuzzyCMeans(centres, max_iter=iterations, tol=0, random_state=0).fit(rows)


def _speed(rows: np.ndarray) -> Measurement:
    try:
        from skfuzzy import cmeans
    except ImportError:
        return Measurement(SPEED, None, ">=", 10, "pip install scikit-fuzzy")
    # A long fit less a short one leaves the iterations alone, without either side's start and finish.
    our_iterations, their_iterations = 40, 5
    ours_long, ours_short, theirs_long, theirs_short = best_times(
        lambda: _fit(rows, CENTRES, 1 + our_iterations),
        lambda: _fit(rows, CENTRES, 1),
        lambda: cmeans(rows.T, CENTRES, 2, error=0, maxiter=1 + their_iterations, seed=0),
        lambda: cmeans(rows.T, CENTRES, 2, error=0, maxiter=1, seed=0),
    )
    ours = (ours_long - ours_short) / our_iterations
    theirs = (theirs_long - theirs_short) / their_iterations
    detail = f"{ours * 1e3:.1f} ms against {theirs * 1e3:.0f} ms on {len(rows):,} rows, {CENTRES:,} centres"
    return Measurement(SPEED, theirs / ours, ">=", 10, detail)


def _memory(rows: np.ndarray) -> Measurement:
    _fit(rows[:10], 2, 1)  # loads the compiled code
    small, large = _peak_megabytes(rows, CENTRES), _peak_megabytes(np.tile(rows, (4, 1)), 4 * CENTRES)
    detail = f"{small:.0f} MB, then {large:.0f} MB; 4 is linear, and a rows × centres matrix would give 16"
    return Measurement("FCM memory growth with 4 times the rows and centres", large / small, "<=", 4, detail)


def _peak_megabytes(rows: np.ndarray, centres: int) -> float:
    tracemalloc.start()
    try:
        _fit(rows, centres, 1)
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()
