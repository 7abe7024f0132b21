"""A folder of KEEL's fold files: name-5-1tra.dat, name-5-1tst.dat and so on."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench.data import limits
from imbbench.data.dataset import Partitions
from imbbench.data.diagnostics.duplicates import feature_ids
from imbbench.data.io.reader import read_table
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.table import Table
from imbbench.errors import InputError
from imbbench.terms import listed

_FOLD_FILE = re.compile(r"([^.].*-(\d{1,3})[a-z]*-|[^.].*-)(\d{1,3})(tra|tst)\.dat", re.IGNORECASE)


def read_partitions(folder: Path, options: ReadOptions) -> tuple[Table, Partitions]:
    """The rows that the files share, once each, and every file as positions in them."""
    paths = _fold_files(folder)
    tables: list[Table] = []
    for path in paths:
        tables.append(table := read_table(path, options))
        if not table.cells.columns.equals(tables[0].cells.columns) or table.nominal != tables[0].nominal:
            raise InputError(f"{path}: its attributes differ from {paths[0].name}'s. Download them again.")
        limits.check_shape(folder, sum(len(table.cells) for table in tables), table.cells.shape[1])
        table.cells.index = [f"{number} of {path.name}" for number in table.cells.index]
    stacked = pd.concat([table.cells for table in tables])
    ids = feature_ids(stacked)
    by_file = np.split(ids, np.cumsum([len(table.cells) for table in tables])[:-1])
    row_ids, partitions = _match_rows(by_file, ids.max() + 1)
    first_seen = np.unique(ids, return_index=True)[1]
    return replace(tables[0], source=str(folder), cells=stacked.iloc[first_seen[row_ids]]), partitions


def holds_fold_files(folder: Path) -> bool:
    return any(_FOLD_FILE.fullmatch(path.name) for path in folder.glob("*"))


def _fold_files(folder: Path) -> list[Path]:
    """Each fold's training file, then its test file."""
    matches = [parts for path in sorted(folder.iterdir()) if (parts := _FOLD_FILE.fullmatch(path.name))]
    if not matches:
        raise InputError(
            f"{folder}: there are no files like name-5-1tra.dat and name-5-1tst.dat. "
            "Name the folder that holds KEEL's fold files, or a single data file."
        )
    prefixes = sorted({parts[1] for parts in matches})
    if len(prefixes) > 1:
        found = listed(f"{prefix}*" for prefix in prefixes)
        raise InputError(f"{folder}: it holds several partitions: {found}. Give each a folder of its own.")
    present = {(int(parts[3]), parts[4].lower()): folder / parts[0] for parts in matches}
    folds = range(min(1, min(present)[0]), max(int(matches[0][2] or 0), max(present)[0]) + 1)
    wanted = [(fold, role) for fold in folds for role in ("tra", "tst")]
    if absent := [f"{prefixes[0]}{fold}{role}.dat" for fold, role in wanted if (fold, role) not in present]:
        raise InputError(f"{folder}: it lacks {listed(absent)}. Download the folds again.")
    return [present[key] for key in wanted]


def _match_rows(by_file: list[np.ndarray], distinct: int) -> tuple[np.ndarray, Partitions]:
    """The id of each underlying row, and the folds as positions in those rows."""
    counts = np.array([np.bincount(ids, minlength=distinct) for ids in by_file])
    # A sound fold holds every copy of a row once. A faulty one holds some on both sides, so the least counts.
    copies = np.maximum((counts[0::2] + counts[1::2]).min(axis=0), counts.max(axis=0))
    starts = np.cumsum(copies) - copies

    def positions(ids: np.ndarray, taken: np.ndarray) -> np.ndarray:
        turn = pd.Series(ids).groupby(ids).cumcount().to_numpy()
        return starts[ids] + (taken[ids] + turn) % copies[ids]

    # Copies take turns at being tested, and training takes those that the fold's test file left.
    partitions, tested = [], np.zeros(distinct, dtype=np.int64)
    for train, test, test_counts in zip(by_file[0::2], by_file[1::2], counts[1::2], strict=True):
        partitions.append((positions(train, tested + test_counts), positions(test, tested)))
        tested += test_counts
    return np.repeat(np.arange(distinct), copies), tuple(partitions)
