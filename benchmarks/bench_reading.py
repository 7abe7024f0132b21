"""Reading and checking CSV files, against a bare `pandas.read_csv`; and the memory that new rows take."""

import json
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import Measurement, best_times, peak_megabytes
from imbbench.data.diagnostics.checks import column_warnings, missing_cell_notes
from imbbench.data.load import load_dataset

ROWS = 1_000_000
WIDE_SHAPE = (200, 10_000)
_READ_NEW_ROWS = """
import json, sys
from imbbench.data.new_rows import read_new_rows
from imbbench.data.schema import Schema
chunks = read_new_rows(sys.argv[1], Schema.from_dict(json.loads(sys.argv[2])), keep=["id"])
assert sum(len(chunk.features) for chunk in chunks) == int(sys.argv[3])
"""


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
        yield _against_pandas("a million-row CSV", path)
        with path.open("a", encoding="utf-8") as file:
            file.write(f"Total,,{frame['visits'].sum()},{frame['income'].sum():.2f},,,,,,,,\n")
        yield _against_pandas("that CSV with a totals row", path)
        frame.assign(id="C" + (frame["id"] // 3).astype(str)).to_csv(path, index=False)
        yield _against_pandas("that CSV with text ids in `groups`", path, groups="id")
        frame[[*frame.columns.drop("plan"), "plan"]].to_csv(path, index=False)
        yield _against_pandas("that CSV with gaps in its last column", path, target="left")
        genes().to_csv(path, index=False)
        yield _against_pandas("a CSV of 200 rows × 10,000 columns", path)
        yield _memory_of_new_rows("CSV", frame, path)
        yield _memory_of_new_rows("Parquet", frame, path.with_suffix(".parquet"))


def _against_pandas(what: str, path: Path, **options: Any) -> Measurement:
    def read_and_check() -> list[str]:
        dataset = load_dataset(path, **options)
        return column_warnings(dataset) + missing_cell_notes(dataset)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # pandas' own, about the totals row
        ours, bare = best_times(read_and_check, lambda: pd.read_csv(path))
    return Measurement(
        f"Reading and checking {what}, time over pandas.read_csv's",
        ours / bare,
        "<=",
        3,
        f"{ours:.2f} s against {bare:.2f} s, for {path.stat().st_size / 1e6:.0f} MB",
    )


def _memory_of_new_rows(kind: str, frame: pd.DataFrame, path: Path) -> Measurement:
    def save(rows: int) -> None:
        (frame[:rows].to_csv if kind == "CSV" else frame[:rows].to_parquet)(path, index=False)

    def peak(rows: int) -> float:
        save(rows)
        return peak_megabytes([sys.executable, "-c", _READ_NEW_ROWS, str(path), schema, str(rows)])

    save(1000)
    schema = json.dumps(load_dataset(path, drop="id").schema.to_dict())
    few, many = peak(ROWS // 10), peak(ROWS)
    return Measurement(
        f"Reading a million new rows from {kind}, peak memory over that for 100,000",
        many / few,
        "<=",
        1.5,
        f"{many:.0f} MB against {few:.0f} MB, Python and its libraries included",
    )
