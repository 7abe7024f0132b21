"""What every reader gives: named columns of cells whose meaning is not yet settled."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from imbbench.data.parsing import spelling
from imbbench.data.parsing.spelling import as_text, caseless, match, quoted, tidy, without_zero_decimals
from imbbench.errors import InputError, suggest
from imbbench.terms import counted, listed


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
    is_frame: bool = False
    """Whether these are new rows in a DataFrame, which pandas has already interpreted."""
    target: str | None = None
    """The label column, if the file declares it."""
    unused: dict[str, str] = field(default_factory=dict)
    """Columns that are left out unless an option names them, and why."""
    notes: list[str] = field(default_factory=list)

    def error(self, position: int, column: str, fault: str) -> InputError:
        row = self.cells.index[position]
        return InputError(f"{self.source}, {self.row_word} {row}, column {column!r}: {fault}")

    def find(self, wanted: str, option: str) -> str:
        """The column that an option names."""
        if (name := match_column(wanted, list(self.cells))) is None:
            hint = suggest(wanted, list(self.cells))
            raise InputError(f"{self.source}: `{option}` names {wanted!r}, which is no column. {hint}")
        return name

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
                self.notes.append(f"Column {number} repeats an earlier name, so it is called {unique!r}.")
            names[unique] = None
        return list(names)


def match_column(wanted: str, names: Collection[str]) -> str | None:
    """The column that an option names. A column without a name answers to its number."""
    return match(wanted, names) or match(f"column {wanted}", names) or match(f"'{wanted}'", names)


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


class TextColumn:
    """A column as its distinct texts and a code per row. The user's `missing` marks become empty texts."""

    def __init__(self, table: Table, name: str, missing: Sequence[str]) -> None:
        self.table, self.name = table, name
        codes, self.values = distinct_cells(table, name)
        texts = [tidy(as_text(value, table.decimal)) for value in self.values]
        if name not in table.nominal:
            texts = list(map(spelling.unquoted, texts))
        if marks := {caseless(without_zero_decimals(tidy(mark))) for mark in missing}:
            texts = ["" if caseless(without_zero_decimals(text)) in marks else text for text in texts]
        # An empty cell has the code -1, so it finds this last text.
        self.texts = [*texts, ""]
        self.caseless = [caseless(text) for text in self.texts]
        self.codes = codes.astype(np.intp)
        self.counts: list[int] = np.roll(np.bincount(self.codes + 1, minlength=len(self.texts)), -1).tolist()

    def used(self, marks: Collection[str]) -> list[int]:
        """The codes of the texts that occur and are none of the marks."""
        return [code for code, text in enumerate(self.caseless) if self.counts[code] and text not in marks]

    def sample(self, marks: Collection[str]) -> list[int]:
        """Some of the `used` codes, at even steps, which keeps a judgement quick on a column of ids."""
        codes = self.used(marks)
        return codes[:: len(codes) // 2000 + 1]

    def error(self, codes: list[int], fault: str) -> InputError:
        """About the first cell that has one of the codes."""
        position = int(np.isin(self.codes, codes).argmax())
        return self.table.error(position, self.name, f"{quoted(self.texts[self.codes[position]])} {fault}")

    def note_marks(self, marks: Collection[str], remedy: str = "") -> None:
        marked = [code for code, text in enumerate(self.caseless) if self.counts[code] and text in marks]
        if marked:
            cells = counted(sum(self.counts[code] for code in marked), "cell")
            self.note(f"read {listed(quoted(self.texts[c]) for c in marked)} as missing ({cells}).{remedy}")

    def note(self, text: str) -> None:
        self.table.notes.append(f"Column {self.name!r}: {text}")


def distinct_cells(table: Table, name: str) -> tuple[np.ndarray, list[object]]:
    """Each row's code, which is -1 for a gap, and the value of each code."""
    cells = table.cells[name]
    with suppress(TypeError, NotImplementedError):
        is_coded = cells.dtype == "category"
        codes, values = (cells.array.codes, cells.array.categories) if is_coded else pd.factorize(cells)
        if not (len(values) and isinstance(values[0], bytes)):
            return codes, values.tolist()
    remedy = "" if table.follows_training else ", or list the column under `drop`"
    raise InputError(f"{table.source}, column {name!r}: it holds lists or bytes. Give single values{remedy}.")
