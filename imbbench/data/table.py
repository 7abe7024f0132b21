"""What every reader gives: named columns whose meaning is not yet settled."""

from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from imbbench.data.parsing.spelling import match
from imbbench.errors import InputError, suggest


@dataclass
class Table:
    source: str
    cells: pd.DataFrame
    """Each column holds numbers or text. The index numbers the rows as the user's own tools do."""
    row_word: str = "row"
    decimal: str | None = None
    """The decimal mark of numbers that are still text, if it is known."""
    may_group_with_points: bool = False
    """Whether 1.234 may be a thousand and more, as in a text file that commas do not separate."""
    nominal: set[str] = field(default_factory=set)
    """Columns that the file or the user declares to be categories. They are taken as written."""
    follows_training: bool = False
    """Whether these are new rows, whose column types no option can change."""
    target: str | None = None
    """The label column, if the file declares it."""
    unused: dict[str, str] = field(default_factory=dict)
    """Columns that are left out unless an option names them, and why."""
    notes: list[str] = field(default_factory=list)

    def place(self, position: int, column: str) -> str:
        return f"{self.source}, {self.row_word} {self.cells.index[position]}, column {column!r}"

    def refuse_repeated(self, needed: Collection[str]) -> None:
        names = self.cells.columns
        for name in names[names.duplicated()].intersection(list(needed)):
            raise InputError(f"{self.source}: several columns are named {name!r}. Rename all but one.")


def frame_as_table(frame: pd.DataFrame, source: str) -> Table:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{source}: give a pandas DataFrame, not {type(frame).__name__}.")
    return Table(source, frame.set_axis([str(name) for name in frame.columns], axis=1))


def find_column(source: object, names: Collection[str], wanted: str, option: str) -> str:
    """The column that an option names. A column without a name answers to its number."""
    name = match(wanted, names) or match(f"column {wanted}", names)
    if name is None:
        raise InputError(
            f"{source}: `{option}` names {wanted!r}, which is no column. {suggest(wanted, names)}"
        )
    return name


def select_columns(names: Collection[str], wanted: Collection[str]) -> list[str]:
    """Those of the names that an option lists. `*` lists them all."""
    found = {match(each, names) or match(f"column {each}", names) for each in wanted}
    return [name for name in names if name in found or "*" in wanted]
