"""Reading and checking CSV files, against a bare `pandas.read_csv`."""

import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import Measurement, best_times
from imbbench.data.diagnostics.checks import column_warnings, missing_cell_notes
from imbbench.data.load import load_dataset

ROWS = 400_000
WIDE_SHAPE = (200, 10_000)


def customers() -> pd.DataFrame:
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
    return frame


def genes() -> pd.DataFrame:
    """Few rows and many measurements."""
    values = np.random.default_rng(0).standard_normal(WIDE_SHAPE).round(4)
    labels = np.where(np.arange(len(values)) % 10, "well", "sick")
    return pd.DataFrame(values).add_prefix("gene").assign(state=labels)


def measure() -> Iterator[Measurement]:
    frame = customers()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        frame.to_csv(path, index=False)
        yield _against_pandas(f"a CSV of {ROWS:,} rows", path)
        with path.open("a", encoding="utf-8") as file:
            file.write(f"Total,,{frame['visits'].sum()},{frame['income'].sum():.2f},,,,,,,,\n")
        yield _against_pandas("that CSV with a totals row", path)
        frame.assign(id="C" + (frame["id"] // 3).astype(str)).to_csv(path, index=False)
        yield _against_pandas("that CSV with text ids in `groups`", path, groups="id")
        frame[[*frame.columns.drop("plan"), "plan"]].to_csv(path, index=False)
        yield _against_pandas("that CSV with gaps in its last column", path, target="left")
        genes().to_csv(path, index=False)
        yield _against_pandas("a CSV of 200 rows × 10,000 columns", path)


def _against_pandas(what: str, path: Path, **options: Any) -> Measurement:
    def read_and_check() -> list[str]:
        dataset = load_dataset(path, **options)
        return column_warnings(dataset) + missing_cell_notes(dataset)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # pandas' own, about the totals row
        ours, bare = best_times(read_and_check, lambda: pd.read_csv(path), rounds=3)
    return Measurement(
        f"Reading and checking {what}, time over pandas.read_csv's",
        ours / bare,
        "<=",
        4,
        f"{ours:.2f} s against {bare:.2f} s, for {path.stat().st_size / 1e6:.0f} MB",
    )
