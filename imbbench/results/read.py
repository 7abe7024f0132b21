"""Reads stored results, and refuses those that are damaged or newer than this release."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import ValidationError

from imbbench import terms
from imbbench.errors import InputError
from imbbench.evaluation.metrics import METRICS
from imbbench.results import files, migrate
from imbbench.results.experiment import Experiment
from imbbench.results.record import StoredRun
from imbbench.results.tables import DamagedResults, read_table

_ROUNDING = 1e-3


def read_results(folder: Path) -> Experiment:
    run, version = _read_run(files.stored_file(folder, files.RUN))
    path = files.stored_file(folder, files.SCORES)
    columns = [*files.BEFORE_METRICS, *run.metrics, *files.AFTER_METRICS]
    if version == 1:
        columns = [column for column in columns if column not in migrate.ADDED_COLUMNS]
    scores = read_table(path, columns, run)
    _refuse_faults(path, _faults(scores, run))
    if version == 1:
        scores = migrate.scores_from_format_1(scores)
    _refuse_faults(path, _faulty_json(scores, run))
    results = Experiment(
        folder, run, scores.sort_values(files.FOLD, kind="stable", ignore_index=True), version
    )
    for cell, rows in results.rows_of.items():
        if len(rows) > results.planned_cells.get(cell, 0):
            raise DamagedResults(path, f"it has folds of {', '.join(cell)} that {files.RUN} does not plan")
    return results


Faults = Iterator[tuple[pd.Series, str]]
"""Which rows have a fault, and its description."""


def _refuse_faults(path: Path, faults: Faults) -> None:
    for faulty, problem in faults:
        if faulty.any():
            raise DamagedResults(path, f"line {faulty.argmax() + 2} {problem}")


def _faults(scores: pd.DataFrame, run: StoredRun) -> Faults:
    yield ~scores["status"].isin(terms.STATUSES), "is cut short, or has an unknown status"
    yield scores[files.FOLD].isna().any(axis=1), "has no repeat or fold"
    yield scores.duplicated(files.CELL + files.FOLD), "repeats an earlier fold"
    counts = scores[files.COUNTS].fillna(0)
    yield ((counts < 0) | (counts % 1 != 0)).any(axis=1), "has a count that is negative or not whole"
    for name in (name for name in run.metrics if name in METRICS):
        low, high = METRICS[name].bounds
        yield scores[name] < low - _ROUNDING, f"has {name} below {low}"
        yield scores[name] > high + _ROUNDING, f"has {name} above {high}"
        yield np.isinf(scores[name]), f"has an infinite {name}"


def _faulty_json(scores: pd.DataFrame, run: StoredRun) -> Faults:
    shapes = {text: re.sub(r"[0-9]+", "0", text) for text in scores["confusion"].unique()}
    for k in {len(dataset.classes) for dataset in run.datasets}:
        alike = scores["dataset"].isin([each.name for each in run.datasets if len(each.classes) == k])
        zeros = json.dumps([[0] * k] * k, separators=(",", ":"))
        misshapen = [text for text, shape in shapes.items() if shape not in ("", zeros)]
        yield alike & scores["confusion"].isin(misshapen), "has unreadable confusion counts"
    unreadable = [text for text in scores["chosen"].unique() if text and not _is_json_object(text)]
    yield scores["chosen"].isin(unreadable), "has an unreadable `chosen`"


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False


def has_results(folder: Path) -> bool:
    return any(files.stored_file(folder, name).exists() for name in (files.RUN, files.SCORES))


def find_results(path: Path) -> tuple[list[Experiment], list[Path]]:
    """The experiments in one folder or a folder of them, and the folders whose first run has not finished."""
    if not path.is_dir():
        problem = "not a folder" if path.exists() else "no such folder"
        raise InputError(f"{path}: {problem}. Give the folder that `imbbench run` wrote, such as results/.")
    folders = (
        [path] if has_results(path) else [path, *sorted(child for child in path.iterdir() if child.is_dir())]
    )
    unfinished = [folder for folder in folders if (folder / files.CACHE).exists() and not has_results(folder)]
    experiments = [read_results(folder) for folder in folders if has_results(folder)]
    if not experiments and unfinished:
        raise InputError(
            f"{unfinished[0]}: its run has not finished. Run the same `imbbench run` command to go on."
        )
    if not experiments:
        raise InputError(f"{path}: no results here. Make some with `imbbench run CONFIG --out {path}`.")
    return experiments, unfinished


def _read_run(path: Path) -> tuple[StoredRun, int]:
    """The record in today's format, and the format that it was stored in."""
    try:
        content = json.loads(path.read_bytes())
        version = content["format_version"]
        is_newer = version > files.FORMAT_VERSION
        if version == 1:
            content = migrate.run_from_format_1(content)
        if version in (1, 2):
            content = migrate.run_from_format_2(content)
    except OSError as error:
        raise DamagedResults(path, str(error.strerror).lower()) from None
    except (ValueError, KeyError, TypeError, AttributeError, StopIteration, RecursionError):
        raise DamagedResults(path, "it is not the JSON that a run writes") from None
    if is_newer:
        raise InputError(
            f"{path}: written by a newer imbbench (format {version}; this one reads up to {files.FORMAT_VERSION}). "
            "Upgrade imbbench, or use another folder."
        )
    try:
        return StoredRun.model_validate(content), version
    except ValidationError as invalid:
        first = invalid.errors()[0]
        where = ".".join(map(str, first["loc"]))
        problem = f"bad or missing {where}" if where else first["msg"].removeprefix("Value error, ")
        raise DamagedResults(path, problem) from None
