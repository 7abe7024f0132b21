"""Reads stored results, and refuses those that are damaged or newer than this release."""

import json
import re
from collections.abc import Collection, Iterator
from functools import partial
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

_ROUNDING = 1e-3


class DamagedResults(InputError):
    def __init__(self, path: Path, problem: str) -> None:
        remedy = "Restore it from version control, or compute it again with `imbbench run CONFIG --fresh`."
        super().__init__(f"{path}: damaged results: {problem}. {remedy}")


def read_results(folder: Path) -> Experiment:
    run, version = _read_run(files.stored_file(folder, files.RUN))
    path, read_table = files.stored_file(folder, files.SCORES), partial(_read_table, folder, run)
    scores = read_table(files.SCORES, migrate.ADDED_COLUMNS if version == 1 else ())
    for faulty, problem in _faults(scores, run):
        if faulty.any():
            raise DamagedResults(path, f"line {faulty.argmax() + 2} {problem}")
    if version == 1:
        scores = migrate.scores_from_format_1(scores)
    scores = scores.sort_values(files.FOLD, kind="stable", ignore_index=True)
    results = Experiment(folder, run, scores, read_table, version)
    for cell, rows in results.rows_of.items():
        if len(rows) > results.planned_cells.get(cell, 0):
            raise DamagedResults(path, f"it has folds of {', '.join(cell)} that {files.RUN} does not plan")
    return results


def _read_table(folder: Path, run: StoredRun, name: str, lacking: Collection[str] = ()) -> pd.DataFrame:
    path, factors = files.stored_file(folder, name), list(run.config.vary)
    renamed = files.renamed_beside(factors)
    columns = [renamed.get(each, each) for each in files.columns(name, run.metrics) if each not in lacking]
    texts = [column for column in columns if column in files.TEXTS]
    numbers = [column for column in columns + factors if column not in texts]
    try:
        frame = pd.read_csv(
            path,
            usecols=texts + numbers,
            dtype=dict.fromkeys(texts, "category") | dict.fromkeys(numbers, "float64"),
            keep_default_na=False,
            na_values=dict.fromkeys(numbers, ("",)),
        )
    except OSError as error:
        raise DamagedResults(path, str(error.strerror).lower()) from None
    except ValueError as error:
        cause = str(error)[:100].strip()
        raise DamagedResults(path, f"it is not the table that a run writes ({cause})") from None
    for column in texts:  # This undoes `as_spreadsheet_text`.
        if any(text.startswith("'") for text in frame[column].cat.categories):
            frame[column] = frame[column].str.removeprefix("'").astype("category")
    if factors:  # In memory each level of `vary` is a dataset, with a name of its own.
        names = {(each.family, *map(each.varied.get, factors)): each.name for each in run.datasets}
        keys = zip(frame["dataset"], *map(frame.pop, factors), strict=True)
        frame["dataset"] = pd.Categorical([names.get(key, key[0]) for key in keys])
    return frame.rename(columns={new: old for old, new in renamed.items()})


def _faults(scores: pd.DataFrame, run: StoredRun) -> Iterator[tuple[pd.Series | np.ndarray, str]]:
    """For each kind of fault: which rows have it, and its description."""
    yield ~scores["status"].isin(terms.STATUSES), "is cut short, or has an unknown status"
    yield scores[files.FOLD].isna().any(axis=1), "has no repeat or fold"
    yield scores.duplicated(files.CELL + files.FOLD), "repeats an earlier fold"
    counts = np.nan_to_num(scores[files.COUNTS].to_numpy(), posinf=-1)
    yield ((counts < 0) | (counts % 1 != 0)).any(axis=1), "has a count that is negative or not whole"
    for name in (name for name in run.metrics if name in METRICS):
        (low, high), values = METRICS[name].bounds, scores[name].to_numpy()
        is_outside = (values < low - _ROUNDING) | (values > high + _ROUNDING) | np.isinf(values)
        yield is_outside, f"has an impossible {name}"
    unreadable = [text for text in scores["chosen"].unique() if text and not _is_json_object(text)]
    yield scores["chosen"].isin(unreadable), "has an unreadable `chosen`"
    if "confusion" in scores:
        shapes = {text: re.sub(r"[0-9]+", "0", text) for text in scores["confusion"].unique()}
        for k in {len(dataset.classes) for dataset in run.datasets}:
            alike = scores["dataset"].isin([each.name for each in run.datasets if len(each.classes) == k])
            zeros = json.dumps([[0] * k] * k, separators=(",", ":"))
            misshapen = [text for text, shape in shapes.items() if shape not in ("", zeros)]
            yield alike & scores["confusion"].isin(misshapen), "has unreadable confusion counts"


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
    folders = [path] if has_results(path) else [path, *sorted(filter(Path.is_dir, path.iterdir()))]
    unfinished = [folder for folder in folders if (folder / files.CACHE).exists() and not has_results(folder)]
    experiments = [read_results(folder) for folder in folders if has_results(folder)]
    if not experiments and unfinished:
        raise InputError(f"{unfinished[0]}: its run has not finished. Run the same command to go on.")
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
