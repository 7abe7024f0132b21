"""What every reader gives: named columns whose meaning is not yet settled."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import pandas as pd

from imbbench.data.parsing.spelling import caseless, match, tidy
from imbbench.errors import InputError, suggest


@dataclass
class Table:
    source: str
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Each column holds numbers or text. The index numbers the rows as the user's own tools do."""
    row_word: str = "row"
    decimal: str | None = None
    """The decimal mark of numbers that are still text, if it is known."""
    may_group_with_points: bool = False
    """Whether 1.234 may be a thousand and more, as in a text file that commas do not separate."""
    nominal: set[str] = field(default_factory=set)
    """Columns that the file or the user declares to be categories. They are taken as written."""
    declared: set[str] = field(default_factory=set)
    """Columns whose values the file lists, so that even ? is a category."""
    unnamed: set[str] = field(default_factory=set)
    """Columns that are called by their number."""
    repeated: set[str] = field(default_factory=set)
    """Names that several columns had."""
    follows_training: bool = False
    """Whether these are new rows, whose column types no option can change."""
    target: str | None = None
    """The label column, if the file declares it."""
    unused: dict[str, str] = field(default_factory=dict)
    """Columns that are left out unless an option names them, and why."""
    notes: list[str] = field(default_factory=list)

    def place(self, position: int, column: str) -> str:
        return f"{self.source}, {self.row_word} {self.cells.index[position]}, column {column!r}"

    def name_columns(self, written: Sequence[str]) -> list[str]:
        """A column without a name is called by its number. A second `dose` is `dose.1`, as in pandas."""
        names: dict[str, None] = {}
        for number, name in enumerate(written, 1):
            if not name:
                self.unnamed.add(name := f"column {number}")
            unique, copies = name, 0
            while unique in names or (copies and unique in written):
                copies += 1
                unique = f"{name}.{copies}"
            if copies:
                self.repeated.add(name)
                self.notes.append(
                    f"Column {number} has the name of an earlier one, so it is called {unique!r}."
                )
            names[unique] = None
        return list(names)


def match_column(wanted: str, names: Collection[str]) -> str | None:
    """The column that an option names. A column without a name answers to its number."""
    return match(wanted, names) or match(f"column {wanted}", names) or match(f"'{wanted}'", names)


def find_column(source: object, names: Collection[str], wanted: str, option: str) -> str:
    if (name := match_column(wanted, names)) is None:
        raise InputError(
            f"{source}: `{option}` names {wanted!r}, which is no column. {suggest(wanted, names)}"
        )
    return name


def select_columns(names: Collection[str], wanted: Collection[str]) -> list[str]:
    """Those of the names that an option lists. `*` lists them all."""
    found = {match_column(each, names) for each in wanted}
    return [name for name in names if name in found or "*" in wanted]


def match_names(names: Iterable[str], wanted: Sequence[str]) -> dict[str, str]:
    """The name that stands for each of training's, if any does. Case and padding count only to break a tie."""
    present = set(names)
    matches = {name: name for name in wanted if name in present}
    if len(matches) < len(wanted):
        alike = defaultdict(list)
        for name in present - set(matches):
            alike[caseless(tidy(name))].append(name)
        for name in wanted:
            if name not in matches and len(alike[caseless(tidy(name))]) == 1:
                matches[name] = alike.pop(caseless(tidy(name)))[0]
    return matches
