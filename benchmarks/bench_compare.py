"""`imbbench compare` as a whole process on two workers: against the first release, and against its time budget."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import pandas as pd
from sklearn.datasets import make_classification

import imbbench
from benchmarks.harness import RELEASE, Measurement, best_times, released_command

OURS = [sys.executable, "-m", "imbbench"]


def make_table(rows: int, features: int) -> pd.DataFrame:
    """A twelfth of the rows are positive, and some labels are wrong, so that trees grow deep."""
    X, y = make_classification(
        rows, features, n_informative=features // 2, weights=[0.93], flip_y=0.03, random_state=1
    )
    return pd.DataFrame(X.round(4)).add_prefix("x").assign(label=y)


def compare_seconds(program: list[str], table: pd.DataFrame, *flags: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        table.to_csv(file, index=False)
        command = [*program, "compare", str(file), "--out", folder, "--jobs", "2", *flags]
        return best_times(partial(subprocess.run, command, check=True, capture_output=True), rounds=1)[0]


@cache
def compile_methods() -> None:
    """Only the first run after an install waits for numba, and no estimate or budget counts that."""
    classifiers = ["blend", "c45", "akmeans", "deflection-forest"]
    imbbench.benchmark(
        datasets="pima", resamplers="dpcr", classifiers=classifiers, cv={"holdout": 0.3}, jobs=1
    )


def measure() -> Iterator[Measurement]:
    compile_methods()
    what = f"compare on 2,000 rows × 10, time over that of release {RELEASE}"
    if (release := released_command()) is None:
        yield Measurement(what, None, "<=", 1 / 3, "It needs a clone with the git history.")
    else:
        ours, theirs = (compare_seconds(program, make_table(2000, 10)) for program in (OURS, release))
        yield Measurement(what, ours / theirs, "<=", 1 / 3, f"{ours:.0f} s against {theirs:.0f} s")
    seconds = compare_seconds(OURS, make_table(30_000, 30), "--minutes", "0.25")
    what = "compare --minutes 0.25 on 30,000 rows × 30, time over the budget"
    yield Measurement(what, seconds / 15, "<=", 1.5, f"{seconds:.0f} s")
