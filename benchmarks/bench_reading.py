"""Reading and checking a million-row CSV, against a bare `pandas.read_csv`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Measurement, best_times
from imbbench.data.checks import column_warnings, missing_cell_notes
from imbbench.data.load import load_dataset

ROWS = 1_000_000


def write_customers(path: Path) -> None:
    """A typical export: an id, counts, amounts, measurements, two text columns, gaps and a rare label."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "id": np.arange(ROWS),
            "age": rng.integers(18, 90, ROWS),
            "visits": rng.poisson(3, ROWS),
            "income": rng.lognormal(10, 0.5, ROWS).round(2),
            **{f"score{number}": rng.standard_normal(ROWS).round(4) for number in range(5)},
            "city": rng.choice(["Köln", "Lagos", "Lima", "New York", "Osaka", "Washington, D.C."], ROWS),
            "plan": rng.choice(["basic", "plus", "premium"], ROWS),
            "left": np.where(rng.random(ROWS) < 0.05, "yes", "no"),
        }
    )
    for name in ("age", "income", "plan"):
        frame[name] = frame[name].mask(rng.random(ROWS) < 0.03)
    frame.to_csv(path, index=False)


def read_and_check(path: Path) -> list[str]:
    dataset = load_dataset(path)
    return column_warnings(dataset) + missing_cell_notes(dataset)


def measure() -> Iterator[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "customers.csv"
        write_customers(path)
        ours, bare = best_times(lambda: read_and_check(path), lambda: pd.read_csv(path))
        yield Measurement(
            "Reading and checking a million-row CSV, time over pandas.read_csv's",
            ours / bare,
            "<=",
            3,
            f"{ours:.2f} s against {bare:.2f} s, for 12 columns and {path.stat().st_size / 1e6:.0f} MB",
        )
