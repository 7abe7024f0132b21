"""What is known about each dataset that imbbench has a name for, without opening or downloading it."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

from imbbench.resources import DATASETS

# A suite is in the catalogue's order unless its paper's tables have their own.
_PAPER_ORDER = {"ecfcm": ["spambase", "ionosphere", "segment0", "glass2"]}
CLIMB = "climb"


@dataclass(frozen=True)
class Entry:
    name: str
    origin: str
    """The study that the rows were cut from. Datasets that share one are not independent."""
    suites: tuple[str, ...]
    rows: int
    features: int
    nominal_features: int
    minority: int
    """The rows of the rarest class."""
    majority: int
    """The rows of the commonest class."""
    minority_class: str
    class_sizes: dict[str, int]
    """Each class's rows, from the commonest to the rarest. Empty where there are only two classes."""
    missing_cells: int
    duplicate_rows: int
    """Rows that repeat an earlier row's features and label."""
    constant_columns: int
    numeric_sum: float
    """The sum of every numeric feature's cells, to six digits."""
    row_types: tuple[float, ...]
    """The shares of the minority rows that are safe, borderline, rare and outlying: see `difficulty`."""
    overlap: float
    """The share of the minority rows whose nearest neighbour is of another class."""
    credit: str
    source_package: str
    path_in_package: str
    recipe: str
    """How the source file was changed, if it was."""
    note: str
    """Known flaws."""
    source_sha256: str
    """The checksum of the package's files, if the dataset is read from them and not from a bundled file."""

    @property
    def needs_extra(self) -> bool:
        return bool(self.source_sha256)

    @property
    def is_in_all(self) -> bool:
        return self.classes == 2 and not set(self.suites) <= {"applied", "large"}

    @property
    def classes(self) -> int:
        return len(self.class_sizes) or 2

    @property
    def path(self) -> Path:
        return DATASETS / "files" / f"{self.name}.csv.gz"


def suites() -> dict[str, list[str]]:
    """The datasets of each suite, and of `all`, which joins `keel` and the papers' suites."""
    members = {"all": [entry.name for entry in catalogue().values() if entry.is_in_all]}
    for entry in catalogue().values():
        for suite in entry.suites:
            members.setdefault(suite, []).append(entry.name)
    for suite, order in _PAPER_ORDER.items():
        members[suite].sort(key=order.index)
    return dict(sorted(members.items()))


@cache
def catalogue() -> dict[str, Entry]:
    """Every dataset, by name."""
    parsers: dict[str, Any] = {field.name: field.type for field in fields(Entry)}
    parsers |= {"suites": lambda cell: tuple(cell.split()), "class_sizes": _parse_class_sizes}
    parsers["row_types"] = lambda cell: tuple(map(float, cell.split()))
    rows = _rows("catalogue.csv")
    return {row["name"]: Entry(**{key: parsers[key](cell) for key, cell in row.items()}) for row in rows}


def _rows(name: str) -> Iterator[dict[str, str]]:
    return csv.DictReader((DATASETS / name).read_text(encoding="utf-8").splitlines(keepends=True))


def _parse_class_sizes(cell: str) -> dict[str, int]:
    return {label: int(rows) for label, rows in (pair.split(":") for pair in cell.split())}


@dataclass(frozen=True)
class ClimbEntry:
    name: str
    """OpenML's name and the id, since several of the names are also those of bundled datasets."""
    openml_id: int
    rows: int
    classes: int
    minority: int
    majority: int


def climb_entries() -> list[ClimbEntry]:
    return [
        ClimbEntry(f"{row.pop('openml_name')}-{row['openml_id']}", **{key: int(row[key]) for key in row})
        for row in _rows("climb.csv")
    ]
