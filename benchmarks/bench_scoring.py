"""Memory: of scoring and evaluating more and more new rows, and of a column with thousands of categories."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from benchmarks.harness import Measurement, peak_megabytes

IMBBENCH = [sys.executable, "-m", "imbbench"]


def _table(rows: int, shops: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    y = (rng.random(rows) < 0.1).astype(int)
    numbers = {f"x{i}": (rng.normal(size=rows) + y / 2).round(3) for i in range(8)}
    shop = np.array([f"shop-{n:x}z" for n in range(shops)])[rng.integers(0, shops, rows)]
    return pd.DataFrame({"id": np.arange(rows), **numbers, "shop": shop, "y": y})


def _config(folder: Path, table: pd.DataFrame, **keys: object) -> str:
    table.to_csv(folder / "train.csv", index=False)
    config = {
        "datasets": [{"path": "train.csv", "drop": "id"}],
        "classifiers": ["logistic"],
        "cv": {"folds": 2},
    }
    (folder / "e.yaml").write_text(yaml.safe_dump(config | keys))
    return str(folder / "e.yaml")


def _growth(what: str, target: float, small: float, large: float) -> Measurement:
    return Measurement(what, large / small, "<=", target, f"{small:.0f} MB, then {large:.0f} MB")


def more_new_rows(folder: Path) -> Iterator[Measurement]:
    model, table = str(folder / "model.skops"), _table(5000, 20)
    subprocess.run(
        [*IMBBENCH, "fit", _config(folder, table), "--out", model], check=True, capture_output=True
    )

    def peak(new: Path) -> float:
        return peak_megabytes([*IMBBENCH, "predict", model, str(new), "--keep", "id"])

    header, _, rows = table.to_csv(index=False).partition("\n")
    megabytes = []
    for copies in (50, 200):
        (folder / "new.csv").write_text(f"{header}\n{rows * copies}")
        megabytes.append(peak(folder / "new.csv"))
    yield _growth("Scoring 250,000 and then 1,000,000 rows, growth of peak memory", 1.2, *megabytes)
    _table(1_000_000, 20).to_parquet(folder / "new.parquet")
    for kind, used in (("CSV", megabytes[-1]), ("Parquet", peak(folder / "new.parquet"))):
        what = f"Scoring a million rows from {kind}, peak memory in MB"
        yield Measurement(what, used, "<", 400, "Python and its libraries included")


def more_labelled_rows(folder: Path) -> Iterator[Measurement]:
    """A row's 40 numbers alone would take 320 bytes."""
    model, table = str(folder / "model.skops"), _table(5000, 4)
    more = np.random.default_rng(0).integers(10, size=(len(table), 32))
    table = pd.concat([pd.DataFrame(more).add_prefix("z"), table], axis=1)
    subprocess.run(
        [*IMBBENCH, "fit", _config(folder, table), "--out", model], check=True, capture_output=True
    )
    header, _, rows = table.to_csv(index=False).partition("\n")
    megabytes = []
    for copies in (40, 200):
        (folder / "new.csv").write_text(f"{header}\n{rows * copies}")
        flags = ["--by", "shop", "--groups", "id", "--report", str(folder / "page.html")]
        megabytes.append(peak_megabytes([*IMBBENCH, "evaluate", model, str(folder / "new.csv"), *flags]))
    yield Measurement(
        "Evaluating 200,000 and then 1,000,000 rows of 41 features, bytes of memory for each added row",
        (megabytes[1] - megabytes[0]) * 2**20 / 800_000,
        "<",
        250,
        "{:.0f} MB, then {:.0f} MB".format(*megabytes),
    )


def more_categories(folder: Path) -> Iterator[Measurement]:
    cases = {
        "logistic": {},
        "smote-nc with max_categories": {"resamplers": ["smote-nc"], "max_categories": 50},
    }
    for name, keys in cases.items():
        megabytes = []
        for shops in (20, 9000):
            table = _table(20_000, shops)
            table.insert(1, "plan", np.resize(["basic", "plus", "gold"], len(table)))
            run = [*IMBBENCH, "run", _config(folder, table, **keys), "--out", str(folder), "--jobs", "1"]
            megabytes.append(peak_megabytes(run))
        yield _growth(
            f"From 20 to 9,000 categories in 20,000 rows, {name}: growth of peak memory", 1.5, *megabytes
        )


def measure() -> Iterator[Measurement]:
    for benchmark in (more_new_rows, more_labelled_rows, more_categories):
        with tempfile.TemporaryDirectory() as folder:
            yield from benchmark(Path(folder))
