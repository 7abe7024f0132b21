"""Whole runs as processes: against the usual script, on two workers against one, and as the work grows."""

import compileall
import subprocess
import sys
import tempfile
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


def timed(command: list[str], folder: Path) -> tuple[float, float]:
    """The wall time, and the time inside the methods. With one classifier, no resampling is listed twice."""
    (wall,) = best_times(partial(run_quietly, command, folder), rounds=1)
    return wall, pd.read_csv(folder / "e" / "timings.csv").filter(like="_seconds").to_numpy().sum()


def small_grid(folder: Path) -> Iterator[Measurement]:
    for name in SMALL_SETS:
        data = load_dataset(name)
        data.X.assign(label=data.y).to_csv(folder / f"{name}.csv", index=False)
    grid = {"resamplers": ["none", "smote", "rus"], "classifiers": ["tree", "knn", "svm"]}
    script = [sys.executable, str(Path(__file__).with_name("usual_script.py"))]
    commands = run_command(folder, 2, datasets=SMALL_SETS, **grid), [*script, "1"], [*script, "2"]
    ours, serial, parallel = best_times(
        *(partial(run_quietly, command, folder) for command in commands), rounds=9
    )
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
    config = {
        "datasets": [{"suite": "dpcr-elm"}],
        "resamplers": ["none", "smote"],
        "classifiers": ["random-forest"],
        "cv": {"repeats": 10},
    }
    (one, _), (two, in_methods) = (timed(run_command(folder, jobs, **config), folder) for jobs in (1, 2))
    yield Measurement(
        "A long run, two workers' speed over one's", one / two, ">=", 1.8, f"{two:.1f} s against {one:.1f} s"
    )
    detail = (
        f"{in_methods:.1f} s in methods, of 2 × {two:.1f} s; start-up and idle time count as the runner's"
    )
    yield Measurement(
        "A long run, the runner's share in %", 100 * (1 - in_methods / (2 * two)), "<", 5, detail
    )


def more_tasks(folder: Path) -> Iterator[Measurement]:
    seconds, megabytes = [], []
    for repeats in (400, 4000):
        command = run_command(
            folder, 1, datasets=["pima"], classifiers=["naive-bayes"], cv={"repeats": repeats}
        )
        wall, in_methods = timed(command, folder)
        seconds.append(wall - in_methods)
        megabytes.append(peak_megabytes(command))
    what = "From 2,000 to 20,000 tasks, growth of"
    yield Measurement(
        f"{what} the runner's time",
        seconds[1] / seconds[0],
        "<=",
        12,
        "{:.1f} s, then {:.1f} s".format(*seconds),
    )
    yield Measurement(
        f"{what} peak memory",
        megabytes[1] / megabytes[0],
        "<=",
        1.1,
        "{:.0f} MB, then {:.0f} MB".format(*megabytes),
    )


def more_rows(folder: Path) -> Iterator[Measurement]:
    seconds = []
    for rows in (100_000, 1_000_000):
        data = make_dataset("rows", rows=rows, features=10, minority=rows // 50, separation=2, seed=0)
        data.X.round(4).assign(label=data.y).to_csv(folder / "rows.csv", index=False)
        config = {
            "datasets": [{"path": "rows.csv"}],
            "resamplers": ["smote"],
            "classifiers": ["gradient-boosting"],
        }
        wall, in_methods = timed(run_command(folder, 1, **config), folder)
        seconds.append(wall - in_methods)
    what = "From 100,000 to 1,000,000 rows, growth of the runner's time"
    yield Measurement(what, seconds[1] / seconds[0], "<=", 12, "{:.1f} s, then {:.1f} s".format(*seconds))


def measure() -> Iterator[Measurement]:
    # As an installation does, and as pip has done for the script's libraries.
    compileall.compile_dir(Path(imbbench.__file__).parent, quiet=1)
    for benchmark in (small_grid, long_run, more_tasks, more_rows):
        with tempfile.TemporaryDirectory() as folder:
            yield from benchmark(Path(folder))
