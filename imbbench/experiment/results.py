"""Reads stored results, and refuses those that are damaged or newer than this release."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from imbbench import terms
from imbbench.errors import InputError
from imbbench.experiment import cache, layout
from imbbench.methods.registry import NO_RESAMPLER


class DamagedResults(InputError):
    def __init__(self, path: Path, problem: str) -> None:
        remedy = "Restore it from version control, or compute it again with `imbbench run CONFIG --fresh`."
        super().__init__(f"{path}: damaged results: {problem}. {remedy}")


class StoredDataset(BaseModel):
    name: str
    origin: str
    bundled: str | None
    synthetic: dict[str, Any] | None
    sha256: str
    rows: int
    features: int
    positive: str
    positives: int
    folds: int = Field(ge=1)
    repeats: int = Field(ge=1)
    given_partitions: bool
    warnings: list[str]


class StoredMethod(BaseModel):
    name: str
    family: str
    swept: dict[str, Any]
    params: dict[str, Any] = {}


class StoredConfig(BaseModel):
    model_config = ConfigDict(extra="allow")

    name: str
    note: str = ""
    first_table: int | None = None
    cv: dict[str, int | float]
    scale: str
    protocols: list[str] = Field(min_length=1)
    metrics: list[str] = Field(min_length=1)
    seed: int

    @field_validator("cv")
    @classmethod
    def _is_whole(cls, cv: dict[str, int | float]) -> dict[str, int | float]:
        if (
            set(cv) not in ({"folds", "repeats"}, {"holdout", "repeats"})
            or not 0 < cv.get("holdout", 0.5) < 1
        ):
            raise ValueError
        return cv


class StoredRun(BaseModel):
    config: StoredConfig
    versions: dict[str, str]
    datasets: list[StoredDataset] = Field(min_length=1)
    resamplers: dict[str, StoredMethod]
    classifiers: dict[str, StoredMethod]
    methods: list[tuple[str, str]] = Field(min_length=1)


class Pair(NamedTuple):
    """A method, by the labels of its parts."""

    resampler: str
    classifier: str

    @property
    def resamples(self) -> bool:
        return self.resampler != NO_RESAMPLER

    def title(self, protocol: str) -> str:
        """Its name in a view of one protocol. Without a resampler it cannot leak, and says so."""
        return str(self) if self.resamples or protocol == terms.IN_FOLD else f"{self} (in-fold)"

    def __str__(self) -> str:
        return f"{self.resampler} + {self.classifier}" if self.resamples else self.classifier


CellName = tuple[str, str, str, str]


def cell_name(dataset: str, protocol: str, method: Pair) -> CellName:
    """Without a resampler there is one cell, in-fold, which serves both protocols."""
    return dataset, protocol if method.resamples else terms.IN_FOLD, *method


@dataclass(frozen=True, eq=False)
class Results:
    folder: Path
    run: StoredRun
    scores: pd.DataFrame

    @property
    def name(self) -> str:
        return self.run.config.name

    @property
    def protocols(self) -> list[str]:
        return [protocol for protocol in terms.PROTOCOLS if protocol in self.run.config.protocols]

    @property
    def main_protocol(self) -> str:
        """Where only one can be shown: the leak-free one, if it was run."""
        return self.protocols[0] if any(method.resamples for method in self.methods) else terms.IN_FOLD

    @cached_property
    def datasets(self) -> dict[str, StoredDataset]:
        return {dataset.name: dataset for dataset in self.run.datasets}

    @cached_property
    def methods(self) -> list[Pair]:
        return [Pair(*labels) for labels in self.run.methods]

    @cached_property
    def planned_cells(self) -> dict[CellName, int]:
        """Each cell's number of folds."""
        return {
            cell_name(dataset.name, protocol, method): dataset.folds * dataset.repeats
            for dataset in self.run.datasets
            for method in self.methods
            for protocol in self.protocols
        }

    @cached_property
    def rows_of(self) -> dict[CellName, np.ndarray]:
        """Each stored cell's positions in `scores`, in the order of its folds."""
        return dict(self.scores.groupby(layout.CELL, observed=True).indices)

    @cached_property
    def _columns(self) -> dict[str, np.ndarray]:
        usable = (self.scores["status"] == terms.OK).to_numpy()
        return {
            name: np.where(usable, self.scores[name], np.nan) for name in (*terms.METRICS, *layout.COUNTS)
        }

    def values(self, cell: CellName, column: str) -> np.ndarray:
        """A metric or count for each fold: NaN where it failed or is undefined; all NaN if folds are missing."""
        rows, expected = self.rows_of.get(cell, ()), self.planned_cells.get(cell, 1)
        return self._columns[column][rows] if len(rows) == expected else np.full(expected, np.nan)

    def test_over_training(self, dataset: str) -> float:
        """The ratio of test rows to training rows in one of the dataset's splits."""
        stored = self.datasets[dataset]
        share = 1 / stored.folds if stored.folds > 1 else self.run.config.cv.get("holdout", 0.5)
        return share / (1 - share)

    def timings(self) -> pd.DataFrame:
        return _read_csv(layout.stored_file(self.folder, layout.TIMINGS), layout.TIMING_COLUMNS)


def read_results(folder: Path) -> Results:
    run = _read_run(layout.stored_file(folder, layout.RUN))
    path = layout.stored_file(folder, layout.SCORES)
    unused = {*layout.SEEDS, *layout.CLASS_COUNTS, "chosen"}
    scores = _read_csv(path, [column for column in layout.SCORE_COLUMNS if column not in unused])
    metrics = scores[list(terms.METRICS)].abs()
    for faulty, problem in (
        (~scores["status"].isin(terms.STATUSES), "is cut short, or has an unknown status"),
        (scores[layout.FOLD].isna().any(axis=1), "has no repeat or fold"),
        (scores.duplicated(layout.CELL + layout.FOLD), "repeats an earlier fold"),
        ((metrics > 1.001).any(axis=1), "has a metric above 1"),
    ):
        if faulty.any():
            raise DamagedResults(path, f"line {faulty.argmax() + 2} {problem}")
    results = Results(folder, run, scores.sort_values(layout.FOLD, kind="stable", ignore_index=True))
    for cell, rows in results.rows_of.items():
        if len(rows) > results.planned_cells.get(cell, 0):
            raise DamagedResults(path, f"it has folds of {', '.join(cell)} that {layout.RUN} does not plan")
    return results


def has_results(folder: Path) -> bool:
    return any(layout.stored_file(folder, name).exists() for name in (layout.RUN, layout.SCORES))


def find_results(path: Path) -> tuple[list[Results], list[Path]]:
    """The experiments in one folder or a folder of them, and the folders whose first run has not finished."""
    if not path.is_dir():
        problem = "not a folder" if path.exists() else "no such folder"
        raise InputError(f"{path}: {problem}. Give the folder that `imbbench run` wrote, such as results/.")
    folders = (
        [path] if has_results(path) else [path, *sorted(child for child in path.iterdir() if child.is_dir())]
    )
    unfinished = [folder for folder in folders if (folder / cache.FILE).exists() and not has_results(folder)]
    found = [read_results(folder) for folder in folders if has_results(folder)]
    if not found and unfinished:
        raise InputError(
            f"{unfinished[0]}: its run has not finished. Run the same `imbbench run` command to go on."
        )
    if not found:
        raise InputError(f"{path}: no results here. Make some with `imbbench run CONFIG --out {path}`.")
    return found, unfinished


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_run(path: Path) -> StoredRun:
    try:
        content = json.loads(path.read_bytes())
        version = content["format_version"]
        newer = version > layout.FORMAT_VERSION
    except OSError as error:
        raise DamagedResults(path, str(error.strerror).lower()) from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise DamagedResults(path, "it is not the JSON that a run writes") from None
    if newer:
        raise InputError(
            f"{path}: written by a newer imbbench (format {version}; this one reads up to {layout.FORMAT_VERSION}). "
            "Upgrade imbbench, or use another folder."
        )
    try:
        run = StoredRun.model_validate(content)
    except ValidationError as invalid:
        raise DamagedResults(
            path, f"bad or missing {'.'.join(map(str, invalid.errors()[0]['loc']))}"
        ) from None
    known = all(
        resampler in run.resamplers and classifier in run.classifiers for resampler, classifier in run.methods
    )
    if not (
        known
        and set(run.config.metrics) <= set(terms.METRICS)
        and set(run.config.protocols) <= set(terms.PROTOCOLS)
    ):
        raise DamagedResults(path, "it names an unknown method, metric or protocol")
    return run


def _read_csv(path: Path, columns: list[str]) -> pd.DataFrame:
    texts = [column for column in columns if column in (*layout.CELL, "status", "reason", "notes")]
    numbers = [column for column in columns if column not in texts]
    try:
        frame = pd.read_csv(
            path,
            usecols=columns,
            dtype=dict.fromkeys(texts, "category") | dict.fromkeys(numbers, "float64"),
            keep_default_na=False,
            na_values=dict.fromkeys(numbers, ("",)),
        )
    except OSError as error:
        raise DamagedResults(path, str(error.strerror).lower()) from None
    except ValueError as error:
        raise DamagedResults(
            path, f"it is not the table that a run writes ({str(error)[:80].strip()})"
        ) from None
    for column in texts:
        frame[column] = frame[column].map(layout.from_spreadsheet_text, na_action="ignore").astype("category")
    return frame
