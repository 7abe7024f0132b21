"""What every reader gives: named columns whose meaning is not yet settled."""

from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from imbbench.data.spelling import match
from imbbench.errors import InputError, suggest


@dataclass
class Table:
    source: str
    cells: pd.DataFrame
    """Each column holds numbers or text. The index numbers the rows as the user's own tools do."""
    row_word: str = "row"
    decimal: str | None = None
    """The decimal mark of numbers that are still text, if it is known."""
    nominal: set[str] = field(default_factory=set)
    """Columns that the file or the user declares to be categories. They are taken as written."""
    target: str | None = None
    """The label column, if the file declares it."""
    unused: dict[str, str] = field(default_factory=dict)
    """Columns that are left out unless an option names them, and why."""
    notes: list[str] = field(default_factory=list)

    def place(self, position: int, column: str) -> str:
        return f"{self.source}, {self.row_word} {self.cells.index[position]}, column {column!r}"


def find_column(source: object, names: Collection[str], wanted: str, option: str) -> str:
    """The column that an option names. A column without a name answers to its number."""
    name = match(wanted, names) or match(f"column {wanted}", names)
    if name is None:
        raise InputError(
            f"{source}: `{option}` names {wanted!r}, which is no column. {suggest(wanted, names)}"
        )
    return name
