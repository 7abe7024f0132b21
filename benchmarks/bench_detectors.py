"""The search for ids and copies, which runs whenever a dataset is read."""

import io
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.harness import Measurement, best_times
from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics.checks import column_warnings
from imbbench.data.options import ReadOptions
from imbbench.data.safeguards import make_leak_free

_SMALL, _LARGE = 100_000, 1_000_000


def _dataset(rows: int, is_leaky: bool) -> Dataset:
    """Measurements, counts and flags. The leaky one adds a row number and patients, and repeats a tenth of its rows."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        np.hstack(
            [rng.integers(0, 2, (rows, 3)), rng.poisson(30, (rows, 3)), rng.normal(size=(rows, 14)).round(3)]
        )
    ).add_prefix("x")
    if is_leaky:
        X = X.assign(patient_id=rng.integers(0, rows // 4, rows) * 1.0)
        X = (
            X.iloc[np.arange(rows) % (rows * 9 // 10)]
            .reset_index(drop=True)
            .assign(row=np.arange(rows) * 1.0)
        )
    return Dataset("d", X, (rng.random(rows) < 0.05).astype(int), "1", "d")


def _detect(dataset: Dataset) -> None:
    column_warnings(make_leak_free(dataset, ReadOptions()))


def measure() -> Iterator[Measurement]:
    for kind, is_leaky in (("an ordinary table", False), ("a table with ids and copies", True)):
        jobs = (partial(_detect, _dataset(rows, is_leaky)) for rows in (_SMALL, _LARGE))
        small, large = best_times(*jobs, rounds=3)
        # Linear growth gives 1 and quadratic growth 10. Hash tables that outgrow the processor's cache lie between.
        yield Measurement(
            f"The detectors' time for each row of {kind}, at a million rows over that at 100,000",
            large / small * _SMALL / _LARGE,
            "<=",
            2.5,
            f"{small:.3f} s and {large:.3f} s",
        )
    ordinary = _dataset(_SMALL, False)
    text = ordinary.X.to_csv(index=False).encode()
    ours, peer = best_times(
        partial(make_leak_free, ordinary, ReadOptions()), lambda: pd.read_csv(io.BytesIO(text))
    )
    yield Measurement(
        "What the detectors add to reading an ordinary table, over pandas' read_csv",
        ours / peer,
        "<=",
        0.15,
        f"{ours:.3f} s and {peer:.3f} s for 100,000 rows",
    )
