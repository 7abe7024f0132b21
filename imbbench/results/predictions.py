"""Per-row predictions. They are kept in the cache file, and tied to the scores.csv that was made from them."""

import errno
import json
import sqlite3
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from imbbench.errors import InputError
from imbbench.evaluation.metrics import Predictions
from imbbench.results import files
from imbbench.results.digest import file_digest
from imbbench.results.experiment import CellName, Experiment
from imbbench.results.record import Pair

ARRAYS = {"rows": "<i4", "truth": "<i2", "predicted": "<i2", "score": "<f8", "probability": "<f8"}
SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS folds (key, repeat, fold, record, {", ".join(ARRAYS)}, checksum,
        PRIMARY KEY (key, repeat, fold));
    CREATE TABLE IF NOT EXISTS cell_keys (dataset, protocol, resampler, classifier, key, repeats, scores_digest);
"""
# Cast, so that a damaged value is caught by the check sum and not by a decoder.
STORED_FOLD = ", ".join(
    f"CAST({name} AS BLOB)" for name in ("key", "repeat", "fold", "record", *ARRAYS, "checksum")
)
_OF_CELL = "USING (key) WHERE (dataset, protocol, resampler, classifier) = (?,?,?,?) AND repeat < repeats"
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_FORMAT_1_ARRAYS = {"truth": "i1", "predicted": "i1", "score": "f8", "probability": "f8"}

FoldRow = tuple[Any, ...]
"""A row of the table `folds`."""


class FoldPredictions(NamedTuple):
    rows: np.ndarray | None
    """The test rows' positions in their file; under before-split, among the resampled rows. Format 1 has none."""
    truth: np.ndarray
    predictions: Predictions


class NoPredictions(InputError):
    """The cache is missing, damaged, or belongs to other scores. Running the config again mends that."""


def _checksum(values: tuple[bytes | None, ...]) -> bytes:
    checksum = 0
    for value in values:
        checksum = zlib.crc32(value or b"", zlib.crc32(b"%d" % len(value or b""), checksum))
    return b"%d" % checksum


def pack(key: str, repeat: int, fold: int, record: dict[str, Any], stored: FoldPredictions) -> FoldRow:
    arrays = zip((stored.rows, stored.truth, *stored.predictions), ARRAYS.values(), strict=True)
    blobs = [None if array is None else array.astype(kind).tobytes() for array, kind in arrays]
    content = json.dumps(record).encode(), *blobs
    return key, repeat, fold, *content, _checksum((key.encode(), b"%d" % repeat, b"%d" % fold, *content))


def is_intact(row: FoldRow) -> bool:
    return _checksum(row[:-1]) == row[-1]


def unpack(row: FoldRow) -> tuple[dict[str, Any], FoldPredictions]:
    return json.loads(row[3]), _fold_predictions(row[4:9], ARRAYS)


def _fold_predictions(blobs: Sequence[bytes | None], types: dict[str, str]) -> FoldPredictions:
    stored = zip(types.items(), blobs, strict=True)
    arrays = {name: np.frombuffer(blob, kind) for (name, kind), blob in stored if blob}
    for name, values in arrays.items():
        if len(values) > len(arrays["truth"]):  # Of more than two classes, each has a score.
            arrays[name] = values.reshape(len(arrays["truth"]), -1)
    predictions = Predictions._make(map(arrays.get, Predictions._fields))
    return FoldPredictions(arrays.get("rows"), arrays["truth"], predictions)


class StoredPredictions:
    def __init__(self, results: Experiment, connection: sqlite3.Connection) -> None:
        self._results, self._connection = results, connection
        digest = file_digest(files.stored_file(results.folder, files.SCORES))
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        for table in tables & {"cell_keys", "cells"}:
            if connection.execute(f"SELECT scores_digest FROM {table}").fetchone() == (digest,):
                self._is_format_1 = table == "cells"
                return
        raise _no_predictions(results, "are not stored here")

    def of(self, cell: CellName) -> dict[tuple[int, int], FoldPredictions]:
        """By repeat and fold. A fit that failed has none, and nor has one that other results gave."""
        stored = self._results.roles.get(Pair(*cell[2:]))
        if stored and stored.fitted_in is not None:
            return {}
        if self._is_format_1:
            rows = self._rows(f"repeat, fold, {', '.join(_FORMAT_1_ARRAYS)}", "cells JOIN fits", cell)
            return {row[:2]: _fold_predictions(row[2:], _FORMAT_1_ARRAYS) for row in rows}
        rows = self._rows(STORED_FOLD, "cell_keys JOIN folds", cell)
        succeeded = np.isfinite(self._results.values(cell, "test_rows")).sum()
        if len(rows) < succeeded or not all(map(is_intact, rows)):
            raise _no_predictions(self._results, "are damaged or incomplete")
        folds = self._results.datasets[cell[0]].folds  # If time ran out, the cache holds more than count.
        return {(int(row[1]), int(row[2])): unpack(row)[1] for row in rows if int(row[2]) < folds}

    def _rows(self, columns: str, tables: str, cell: CellName) -> list[FoldRow]:
        query = f"SELECT {columns} FROM {tables} {_OF_CELL} ORDER BY repeat, fold"
        return self._connection.execute(query, cell).fetchall()


@contextmanager
def open_predictions(results: Experiment) -> Iterator[StoredPredictions]:
    path = results.folder / files.CACHE
    if not path.exists():
        raise _no_predictions(results, "are not stored here")
    with explaining_sqlite(path), closing(sqlite3.connect(path, timeout=0.5)) as connection:
        yield StoredPredictions(results, connection)


def _no_predictions(results: Experiment, problem: str) -> NoPredictions:
    return NoPredictions(
        f"the per-row predictions of {results.name} {problem}. `{results.run_command}` makes them."
    )


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(_DAMAGE)


def _why_no_locks(folder: Path) -> str:
    if sys.platform == "win32":
        return ""
    import fcntl

    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return str(error.strerror) if error.errno in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP) else ""
    return ""


@contextmanager
def explaining_sqlite(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        # SQLite reports a file system without locks as busy, or as a failed write.
        if reason := _why_no_locks(path.parent):
            problem = (
                f"{path.parent}: this file system cannot lock files ({reason}), which the cache needs. Use a folder "
                "on a local disk, as with `--out /tmp/results`, and copy the results afterwards. Or have it mounted "
                "with locks."
            )
        elif getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
            problem = (
                f"{path.parent}: another run is using this folder. Wait for it, or choose another --out."
            )
        elif isinstance(error, UnicodeDecodeError) or is_damage(error):
            problem = f"{path}: the cache is damaged. Delete it, or run with --fresh; the stored scores are not in it."
        else:
            problem = f"{path}: {error}. Free some space or mend the permissions, and run the same command to go on."
        raise InputError(problem) from None
