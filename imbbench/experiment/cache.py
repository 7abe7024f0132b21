"""The SQLite file that holds progress and per-row predictions. Its lock keeps two runs out of one folder."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from imbbench import terms
from imbbench.errors import InputError

if TYPE_CHECKING:
    from imbbench.experiment.task import Outcome

FILE = "cache.sqlite"
_LAYOUT = 1
_ARRAYS = {"truth": np.int8, "predicted": np.int8, "score": np.float64, "probability": np.float64}
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS fits (key, repeat, fold, record, {", ".join(_ARRAYS)}, PRIMARY KEY (key, repeat, fold));
    CREATE TABLE IF NOT EXISTS cells (dataset, protocol, resampler, classifier, key, repeats, scores_digest);
    CREATE TEMP TABLE failures (key, repeat, fold, record, PRIMARY KEY (key, repeat, fold));
    PRAGMA user_version = {_LAYOUT};
"""


class Cache:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def done(self, key: str) -> set[tuple[int, int]]:
        return set(self._connection.execute("SELECT repeat, fold FROM fits WHERE key = ?", (key,)))

    def save(self, outcomes: Iterable["Outcome"]) -> None:
        """Failures last for this run only, so the next one tries them again."""
        with self._connection:
            for outcome in outcomes:
                row = (outcome.key, outcome.repeat, outcome.fold, json.dumps(outcome.record))
                if outcome.record["status"] == terms.OK:
                    arrays = map(outcome.arrays.get, _ARRAYS)
                    self._connection.execute(
                        "INSERT OR REPLACE INTO fits VALUES (?,?,?,?,?,?,?,?)", (*row, *arrays)
                    )
                else:
                    self._connection.execute("INSERT OR REPLACE INTO failures VALUES (?,?,?,?)", row)

    def records(self, key: str, repeats: int) -> Iterator[tuple[int, int, dict[str, Any]]]:
        select = "SELECT repeat, fold, record FROM {} WHERE key = :key AND repeat < :repeats"
        query = f"{select.format('fits')} UNION ALL {select.format('failures')} ORDER BY repeat, fold"
        for repeat, fold, record in self._connection.execute(query, {"key": key, "repeats": repeats}):
            yield repeat, fold, json.loads(record)

    def name_cells(self, cells: Iterable[tuple[Any, ...]], scores_digest: str) -> None:
        """Ties each cell's four names, key and repeats to the scores.csv that they went into."""
        with self._connection:
            self._connection.execute("DELETE FROM cells")
            rows = ((*cell, scores_digest) for cell in cells)
            self._connection.executemany("INSERT INTO cells VALUES (?,?,?,?,?,?,?)", rows)

    def matches(self, scores_digest: str) -> bool:
        return self._connection.execute("SELECT scores_digest FROM cells LIMIT 1").fetchone() == (
            scores_digest,
        )

    def predictions(self, names: tuple[str, str, str, str]) -> list[dict[str, np.ndarray]]:
        """Each fold's arrays, for a cell's dataset, protocol, resampler and classifier."""
        query = f"""
            SELECT {", ".join(_ARRAYS)} FROM cells JOIN fits USING (key)
            WHERE (dataset, protocol, resampler, classifier) = (?,?,?,?) AND repeat < repeats ORDER BY repeat, fold
        """
        return [
            {
                name: np.frombuffer(blob, _ARRAYS[name])
                for name, blob in zip(_ARRAYS, row, strict=True)
                if blob
            }
            for row in self._connection.execute(query, names)
        ]


@contextmanager
def open_for_run(folder: Path, fresh: bool) -> Iterator[Cache]:
    """Holds the lock until the block ends, or the process does."""
    path = folder / FILE
    with _explaining(path):
        try:
            connection = _lock(path, fresh)
        except sqlite3.DatabaseError as error:
            if not (fresh and _is_damage(error)):
                raise
            path.unlink()
            connection = _lock(path, fresh)
        with closing(connection):
            yield Cache(connection)


@contextmanager
def open_for_reading(folder: Path) -> Iterator[Cache]:
    path = folder / FILE
    with _explaining(path), closing(sqlite3.connect(path, timeout=0.5)) as connection:
        yield Cache(connection)


def _lock(path: Path, fresh: bool) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=0.5)
    try:
        connection.execute("BEGIN EXCLUSIVE")
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.commit()
        connection.execute("PRAGMA synchronous = NORMAL")
        # A cache in another layout can be rebuilt, so it needs no migration.
        if fresh or connection.execute("PRAGMA user_version").fetchone() != (_LAYOUT,):
            connection.executescript("DROP TABLE IF EXISTS fits; DROP TABLE IF EXISTS cells;")
        connection.executescript(_SCHEMA)
    except BaseException:
        connection.close()
        raise
    return connection


def _is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
            problem = (
                f"{path.parent}: another run is using this folder. Wait for it, or choose another --out."
            )
        elif _is_damage(error):
            problem = f"{path}: the cache is damaged. Delete it, or run with --fresh; the stored scores are not in it."
        else:
            problem = f"{path}: {error}. Free some space or mend the permissions, and run the same command to go on."
        raise InputError(problem) from None
