"""Whole runs as processes: against the usual script, on two workers against one, and as the work grows."""

import compileall
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

import imbbench
from benchmarks.harness import Measurement, best_times, peak_megabytes
from imbbench.data.load import load_dataset
from imbbench.data.sources.synthetic import make_dataset

SMALL_SETS = ["glass2", "pima", "vehicle0", "yeast3", "ecoli1"]


def run_quietly(command: list[str], folder: Path) -> None:
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def run_command(folder: Path, jobs: int, **config: Any) -> list[str]:
    (folder / "e.yaml").write_text(yaml.safe_dump(config))
    flags = ["--fresh", "--jobs", str(jobs), "--out", str(folder)]
    return [sys.executable, "-m", "imbbench", "run", str(folder / "e.yaml"), *flags]


def seconds_in_methods(folder: Path) -> float:
    """With one classifier, no resampling is listed twice."""
    return pd.read_csv(folder / "e" / "timings.csv").filter(like="_seconds").to_numpy().sum()


def timed(command: list[str], folder: Path) -> tuple[float, float]:
    """The wall time, and the time inside the methods."""
    return *best_times(partial(run_quietly, command, folder), rounds=1), seconds_in_methods(folder)


def small_grid(folder: Path) -> Iterator[Measurement]:
    for name in SMALL_SETS:
        data = load_dataset(name)
        data.X.assign(label=data.y).to_csv(folder / f"{name}.csv", index=False)
    grid = {"resamplers": ["none", "smote", "rus"], "classifiers": ["tree", "knn", "svm"]}
    script = [sys.executable, str(Path(__file__).with_name("usual_script.py"))]
    commands = run_command(folder, 2, datasets=SMALL_SETS, **grid), [*script, "1"], [*script, "2"]
    *close, far = (partial(run_quietly, command, folder) for command in commands)
    (ours, serial), (parallel,) = best_times(*close, rounds=3), best_times(far, rounds=1)
    yield Measurement(
        "A small grid, speed over the serial script's",
        serial / ours,
        ">=",
        1.5,
        f"{ours:.2f} s against {serial:.2f} s",
    )
    yield Measurement(
        "A small grid, speed over the script's with n_jobs=2",
        parallel / ours,
        ">",
        1,
        f"{ours:.2f} s against {parallel:.2f} s",
    )


def long_run(folder: Path) -> Iterator[Measurement]:
    """The time of a run that reuses every fit is taken off, so that half a minute can stand for a long run."""
    config = {"datasets": ["vehicle0", "yeast3"], "resamplers": ["none", "smote"], "cv": {"repeats": 5}}
    commands = [run_command(folder, jobs, classifiers=["random-forest"], **config) for jobs in (1, 2)]
    (one, in_one), (two, in_two) = (timed(command, folder) for command in commands)
    fixed, _ = timed([word for word in commands[1] if word != "--fresh"], folder)
    one, two = one - fixed, two - fixed
    detail = f"{two:.1f} s against {one:.1f} s; two at once slow each fit {in_two / in_one:.2f}-fold"
    yield Measurement("While fitting, two workers' speed over one's", one / two, ">=", 1.8, detail)
    detail = f"{in_two:.1f} s in methods, of 2 × {two:.1f} s; idle time counts as the runner's"
    yield Measurement(
        "While fitting, the runner's share in %", 100 * (1 - in_two / (2 * two)), "<", 5, detail
    )


def more_tasks(folder: Path) -> Iterator[Measurement]:
    seconds, megabytes = [], []
    for repeats in (50, 500):
        command = run_command(
            folder, 1, datasets=["pima"], classifiers=["naive-bayes"], cv={"repeats": repeats}
        )
        start = time.perf_counter()
        megabytes.append(peak_megabytes(command))
        seconds.append(time.perf_counter() - start - seconds_in_methods(folder))
    what = "From 250 to 2,500 tasks, growth of"
    detail = "{:.1f} s, then {:.1f} s".format(*seconds)
    yield Measurement(f"{what} the runner's time", seconds[1] / seconds[0], "<=", 10, detail)
    detail = "{:.0f} MB, then {:.0f} MB".format(*megabytes)
    yield Measurement(f"{what} peak memory", megabytes[1] / megabytes[0], "<=", 1.05, detail)


def more_rows(folder: Path) -> Iterator[Measurement]:
    seconds = []
    for rows in (30_000, 300_000):
        data = make_dataset("rows", rows=rows, features=10, minority=rows // 50, separation=2, seed=0)
        data.X.round(4).assign(label=data.y).to_csv(folder / "rows.csv", index=False)
        config = {
            "datasets": [{"path": "rows.csv"}],
            "resamplers": ["smote"],
            "classifiers": ["naive-bayes"],
        }
        wall, in_methods = timed(run_command(folder, 1, **config), folder)
        seconds.append(wall - in_methods)
    what = "From 30,000 to 300,000 rows, growth of the runner's time"
    yield Measurement(what, seconds[1] / seconds[0], "<=", 10, "{:.1f} s, then {:.1f} s".format(*seconds))


def measure() -> Iterator[Measurement]:
    # As an installation does, and as pip has done for the script's libraries.
    compileall.compile_dir(Path(imbbench.__file__).parent, quiet=1)
    for benchmark in (small_grid, long_run, more_tasks, more_rows):
        with tempfile.TemporaryDirectory() as folder:
            yield from benchmark(Path(folder))
