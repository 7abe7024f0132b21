"""The SQLite file that holds finished fits. Its lock keeps two runs out of one folder."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from imbbench.execution.loaded_files import digest_now
from imbbench.execution.task import Outcome
from imbbench.results import files, predictions
from imbbench.results.predictions import STORED_FOLD

_FAILURES = "CREATE TEMP TABLE failures (key, repeat, fold, record, PRIMARY KEY (key, repeat, fold));"


class Cache:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def discard_unusable(self, keys: Iterable[str], config_folder: Path) -> int:
        """Forgets the fits that are damaged, or that ran a file which has since changed. Counts the damaged ones."""
        now, damaged = cache(digest_now), 0
        with self._connection:
            for key in keys:
                unusable = []
                for rowid, *row in self._connection.execute(
                    f"SELECT rowid, {STORED_FOLD} FROM folds WHERE key = ?", (key,)
                ):
                    intact = predictions.is_intact(tuple(row))
                    damaged += not intact
                    loaded = json.loads(row[3]).get("loaded", {}) if intact else {}
                    if not intact or any(now(name, config_folder) != then for name, then in loaded.items()):
                        unusable.append((rowid,))
                self._connection.executemany("DELETE FROM folds WHERE rowid = ?", unusable)
        return damaged

    @property
    def has_older_layout(self) -> bool:
        return bool(self._connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'fits'").fetchone())

    def done(self, key: str) -> set[tuple[int, int]]:
        return set(self._connection.execute("SELECT repeat, fold FROM folds WHERE key = ?", (key,)))

    def save(self, outcomes: Iterable[Outcome]) -> None:
        """Failures last for this run only, so the next one tries them again."""
        with self._connection:
            for outcome in outcomes:
                place = (outcome.key, outcome.repeat, outcome.fold)
                if outcome.predictions is None:
                    row = (*place, json.dumps(outcome.record))
                    self._connection.execute("INSERT OR REPLACE INTO failures VALUES (?,?,?,?)", row)
                else:
                    row = predictions.pack(*place, outcome.record, outcome.predictions)
                    self._connection.execute("INSERT OR REPLACE INTO folds VALUES (?,?,?,?,?,?,?,?,?,?)", row)

    def outcome(self, key: str, repeat: int, fold: int) -> Outcome:
        place, where = (key, repeat, fold), "WHERE (key, repeat, fold) = (?,?,?)"
        if row := self._connection.execute(f"SELECT {STORED_FOLD} FROM folds {where}", place).fetchone():
            return Outcome(*place, *predictions.unpack(row))
        (record,) = self._connection.execute(f"SELECT record FROM failures {where}", place).fetchone()
        return Outcome(*place, json.loads(record))

    def name_cells(self, cells: Iterable[tuple[Any, ...]], scores_digest: str) -> None:
        """Ties each cell's four names, key and repeats to the scores.csv that they went into."""
        with self._connection:
            self._connection.execute("DELETE FROM cell_keys")
            rows = ((*cell, scores_digest) for cell in cells)
            self._connection.executemany("INSERT INTO cell_keys VALUES (?,?,?,?,?,?,?)", rows)
            # The predictions of format 1 were kept until now, for the scores that are being replaced.
            self._connection.execute("DROP TABLE IF EXISTS fits")
            self._connection.execute("DROP TABLE IF EXISTS cells")


@contextmanager
def open_cache(folder: Path, fresh: bool) -> Iterator[Cache]:
    """Holds the lock until the block ends, or the process does."""
    path = folder / files.CACHE
    with predictions.explaining_sqlite(path):
        try:
            connection = _lock(path, fresh)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if not (fresh and (isinstance(error, UnicodeDecodeError) or predictions.is_damage(error))):
                raise
            path.unlink()
            connection = _lock(path, fresh)
        with closing(connection):
            yield Cache(connection)


def _lock(path: Path, fresh: bool) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=0.5)
    try:
        connection.execute("BEGIN EXCLUSIVE")
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.commit()
        connection.execute("PRAGMA synchronous = NORMAL")
        if fresh:
            connection.executescript("DROP TABLE IF EXISTS folds; DROP TABLE IF EXISTS cell_keys;")
        connection.executescript(predictions.SCHEMA + _FAILURES)
    except BaseException:
        connection.close()
        raise
    return connection
