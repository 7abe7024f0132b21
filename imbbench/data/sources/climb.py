"""The suite `climb`: what is known about the CLIMB benchmark's datasets, without downloading them."""

import csv
from dataclasses import dataclass

from imbbench.resources import DATASETS

CLIMB = "climb"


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
    with (DATASETS / "climb.csv").open(encoding="utf-8", newline="") as file:
        return [
            ClimbEntry(f"{row.pop('openml_name')}-{row['openml_id']}", **{key: int(row[key]) for key in row})
            for row in csv.DictReader(file)
        ]
