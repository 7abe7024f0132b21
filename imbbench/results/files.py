"""A results folder's files and columns, and how the files are replaced together."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

FORMAT_VERSION = 3
RUN, SCORES, TIMINGS, BOOTSTRAP = "run.json", "scores.csv", "timings.csv", "bootstrap.csv"
CACHE, TRACEBACKS, CONFIG = "cache.sqlite", "tracebacks.txt", "config.yaml"
PATH_KEYS = ("path", "test", "partitions")
"""The keys of a config's dataset that name files."""

CELL = ["dataset", "protocol", "resampler", "classifier"]
FOLD = ["repeat", "fold"]
SEEDS = ["split_seed", "resampler_seed", "classifier_seed"]
CLASS_COUNTS = ["positives_before", "negatives_before", "positives_after", "negatives_after"]
COUNTS = ["tp", "fp", "tn", "fn"]
SIZES = ["train_rows", "test_rows"]
SECONDS = ["resample_seconds", "fit_seconds", "predict_seconds"]
BEFORE_METRICS = [*CELL, *FOLD, *SEEDS, *CLASS_COUNTS, *COUNTS]
# `status` follows the numbers, so a row that was cut short cannot pass for a whole one.
AFTER_METRICS = [*SIZES, "confusion", "status", "reason", "notes", "chosen"]
TIMING_COLUMNS = [*CELL, *FOLD, *SECONDS]
TEXTS = [*CELL, "confusion", "status", "reason", "notes", "chosen"]

_STAGING, _COMMITTED = ".staging", ".committed"


def columns(name: str, metrics: Collection[str]) -> list[str]:
    """Those of scores.csv, timings.csv or bootstrap.csv."""
    if name == SCORES:
        return [*BEFORE_METRICS, *metrics, *AFTER_METRICS]
    return TIMING_COLUMNS if name == TIMINGS else [*CELL, *metrics]


def renamed_beside(factors: Collection[str]) -> dict[str, str]:
    """A factor of `vary` takes its own name in a CSV, so a column of that name needs another."""
    return {"train_rows": "train_size"} if "train_rows" in factors else {}


def as_spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "'", "\t", "\r")) else text


def stored_file(folder: Path, name: str) -> Path:
    """The file's current version, even if a run was killed while moving its files into place."""
    waiting = folder / _COMMITTED / name
    return waiting if waiting.exists() else folder / name


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Gives a folder to write in. One rename then makes all its files current, or none."""
    _move_into_place(folder)
    staging = folder / _STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    try:
        yield staging
        for path in staging.iterdir():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        staging.rename(folder / _COMMITTED)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    _move_into_place(folder)


def _move_into_place(folder: Path) -> None:
    committed = folder / _COMMITTED
    if committed.is_dir():
        for path in list(committed.iterdir()):
            path.replace(folder / path.name)
        committed.rmdir()


def place(path: Path, start: Path | None) -> str:
    """The way to `path` from the folder `start`, or from anywhere. A link keeps its own name."""
    absolute = Path(os.path.abspath(path.parent.resolve() / path.name))
    if start is None or absolute.anchor != start.resolve().anchor:
        return absolute.as_posix()
    return Path(os.path.relpath(absolute, start.resolve())).as_posix()
