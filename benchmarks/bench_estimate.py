"""The time and memory that a dry run announces, against the real run."""

import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
import yaml

from benchmarks.bench_compare import OURS, compile_methods, make_table
from benchmarks.harness import Measurement

CONFIGS: dict[str, dict[str, Any]] = {
    "Many small fits": {
        "datasets": ["glass2", "pima", "vehicle0", "yeast3", "ecoli1"],
        "resamplers": ["none", "smote", "rus"],
        "classifiers": ["tree", "knn", "svm", "c45"],
        "protocols": ["in-fold", "before-split"],
    },
    "A tuned SVM": {
        "datasets": ["page-blocks0"],
        "resamplers": ["none", "smote"],
        "classifiers": [{"name": "svm", "tune": {"C": [1, 10]}, "threshold": "f1"}],
        "cv": {"folds": 3},
    },
    "Forests of 200 trees": {
        "datasets": ["spambase"],
        "classifiers": [
            {"name": name, "params": {"n_estimators": 200}} for name in ("random-forest", "extra-trees")
        ],
        "cv": {"folds": 2},
    },
    "The papers' methods": {
        "datasets": ["segment0"],
        "resamplers": ["none", "dpcr"],
        "classifiers": ["elm", "akmeans", "deflection-forest"],
        "cv": {"folds": 2},
    },
    "100,000 rows": {
        "datasets": [{"synthetic": {"rows": 100_000, "features": 20, "minority": 2000}}],
        "resamplers": ["none", "smote"],
        "classifiers": ["logistic", "gradient-boosting"],
        "cv": {"folds": 3},
    },
}
_UNITS = {"second": 1, "minute": 60, "MB": 1, "GB": 1000}
_SECONDS_BETWEEN_LOOKS = 0.2


def messy_table(rows: int) -> pd.DataFrame:
    rng, table = np.random.default_rng(0), make_table(rows, 10)
    return table.assign(
        x0=table["x0"].mask(rng.random(rows) < 0.2),
        region=[f"region {number}" for number in rng.integers(30, size=rows)],
        shop=[f"shop {number}" for number in rng.integers(200, size=rows)],
        joined=pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(700, size=rows), "D"),
    )


def announced(command: list[str]) -> list[float]:
    """Seconds and megabytes."""
    printed = subprocess.run([*command, "--dry-run"], check=True, capture_output=True, text=True).stdout
    sentence = printed.partition("This will take")[2].splitlines()[0]
    amounts = re.findall(rf"([\d.]+) ({'|'.join(_UNITS)})", sentence)
    return [float(amount) * _UNITS[unit] for amount, unit in amounts]


def used(command: list[str]) -> list[float]:
    """Seconds, and the peak megabytes of all the processes, with shared pages counted once (on Linux)."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as main:
        while main.poll() is None:
            with suppress(psutil.Error):  # A process may end while it is looked at.
                peak = max(peak, sum(each.memory_full_info().pss for each in (main, *main.children())))
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    if main.returncode:
        raise subprocess.CalledProcessError(main.returncode, command)
    return [time.perf_counter() - start, peak / 1e6]


def commands(folder: Path) -> Iterator[tuple[str, list[str]]]:
    flags = ["--out", str(folder), "--jobs", "2"]
    for number, (name, config) in enumerate(CONFIGS.items()):
        (file := folder / f"config-{number}.yaml").write_text(yaml.safe_dump(config))
        yield name, [*OURS, "run", str(file), *flags]
    messy_table(3000).to_csv(file := folder / "messy.csv", index=False)
    yield "compare on a mixed table", [*OURS, "compare", str(file), "--target", "label", *flags]


def measure() -> Iterator[Measurement]:
    compile_methods()
    with tempfile.TemporaryDirectory() as folder:
        for name, command in commands(Path(folder)):
            figures = zip(("time", "memory"), ("s", "MB"), announced(command), used(command), strict=True)
            for what, unit, said, real in figures:
                yield Measurement(
                    f"{name}, the factor between the announced and the real {what}",
                    max(said / real, real / said),
                    "<=",
                    2,
                    f"{said:.0f} {unit} announced, {real:.0f} {unit} used",
                )
