"""Which columns are wanted from a file of new rows, and the form in which readers give them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from imbbench.data.conform import locate_columns
from imbbench.data.parsing.numerals import spell_number
from imbbench.data.parsing.spelling import match
from imbbench.data.schema import Schema
from imbbench.data.table import Table
from imbbench.errors import InputError, suggest

_CELLS_PER_CHUNK = 250_000
_FEWEST_ROWS_PER_CHUNK = 100


class Chunk(NamedTuple):
    table: Table
    """The feature columns as the file has them, under the schema's names."""
    text: pd.DataFrame
    """The extra columns as text, empty where a cell is."""


@dataclass(frozen=True)
class Wanted:
    schema: Schema
    extras: Sequence[str] = ()
    """Columns to give as text, besides the features."""
    purpose: str = "to keep"
    """What the extra columns are for, to finish the sentence "there is no column 'x' ..."."""
    chunk_size: int | None = None

    @property
    def rows(self) -> int:
        """How many rows a chunk has."""
        width = len(self.schema.columns) + len(self.extras)
        return self.chunk_size or max(_FEWEST_ROWS_PER_CHUNK, _CELLS_PER_CHUNK // width)

    def locate(self, source: object, names: list[str]) -> tuple[list[int], list[int]]:
        """The positions of the features and of the extra columns among a file's column names."""
        features = locate_columns(source, names, self.schema.names)
        extras = []
        for extra in self.extras:
            name = match(extra, names) or match(f"column {extra}", names)
            if name is None:
                raise InputError(
                    f"{source}: there is no column {extra!r} {self.purpose}. {suggest(extra, names)}"
                )
            extras.append(name)
        counts = Counter(names)
        for name in features + extras:
            if counts[name] > 1:
                raise InputError(f"{source}: several columns are named {name!r}. Rename all but one.")
        positions = {name: position for position, name in enumerate(names)}
        return [positions[name] for name in features], [positions[name] for name in extras]

    def as_text(self, columns: Sequence[Sequence[object]], index: pd.Index) -> pd.DataFrame:
        texts = {name: list(map(_spell, cells)) for name, cells in zip(self.extras, columns, strict=True)}
        return pd.DataFrame(texts, index=index, dtype="str")


def _spell(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if pd.isna(cell):
        return ""
    return spell_number(cell) if isinstance(cell, float) else str(cell)
