"""`imbbench compare` as a whole process on two workers: against an earlier release, and against its time budget."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import pandas as pd
from joblib import cpu_count
from sklearn.datasets import make_classification

import imbbench
from benchmarks.harness import Measurement, best_times, released_command

OURS = [sys.executable, "-m", "imbbench"]
_RELEASE = "fd23df3"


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


@contextmanager
def busy_cores() -> Iterator[None]:
    """Another job, which keeps every core busy."""
    jobs = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(cpu_count())]
    try:
        yield
    finally:
        for job in jobs:
            job.kill()
            job.wait()


def against_the_release() -> Iterator[Measurement]:
    release = released_command(_RELEASE)
    if release:  # It compiles its own methods.
        compare_seconds(release, make_table(200, 10), "--time", "x0")
    for rows in (2000, 10_000):
        what = f"compare on {rows:,} rows × 10, time over that of release {_RELEASE}"
        if release is None:
            yield Measurement(what, None, "<=", 0.5, "It needs a clone with the git history.")
        else:
            ours, theirs = (compare_seconds(program, make_table(rows, 10)) for program in (OURS, release))
            yield Measurement(what, ours / theirs, "<=", 0.5, f"{ours:.0f} s against {theirs:.0f} s")


def on_a_busy_machine() -> Measurement:
    with busy_cores():
        seconds = compare_seconds(OURS, make_table(200_000, 30), "--minutes", "2")
    what = "compare --minutes 2 on 200,000 rows × 30 with every core busy, time over the budget"
    return Measurement(what, seconds / 120, "<=", 1.1, f"{seconds:.0f} s")


def measure() -> Iterator[Measurement]:
    compile_methods()
    yield from against_the_release()
    yield on_a_busy_machine()
