"""A column of cells as text, to be read as numbers, categories or dates. Each distinct text is looked at once."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from imbbench.data.parsing.numerals import as_text
from imbbench.data.parsing.spelling import caseless, quoted, tidy, unquoted, without_zero_decimals
from imbbench.data.parsing.table import Table
from imbbench.errors import InputError
from imbbench.terms import counted, listed


class TextColumn:
    """A column as its distinct texts and a code per row. The user's `missing` marks become empty texts."""

    def __init__(self, table: Table, name: str, missing: Sequence[str]) -> None:
        self.table, self.name = table, name
        codes, self.values = distinct_cells(table, name)
        texts = [tidy(as_text(value, table.decimal)) for value in self.values]
        if name not in table.nominal:
            texts = list(map(unquoted, texts))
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

    def first(self, codes: list[int]) -> tuple[str, str]:
        """The place and text of the first cell that has one of the codes."""
        position = int(np.isin(self.codes, codes).argmax())
        return self.table.place(position, self.name), self.texts[self.codes[position]]

    def note_marks(self, marks: Collection[str], remedy: str = "") -> None:
        marked = [code for code, text in enumerate(self.caseless) if self.counts[code] and text in marks]
        if marked:
            cells = counted(sum(self.counts[code] for code in marked), "cell")
            self.note(f"read {listed(quoted(self.texts[c]) for c in marked)} as missing ({cells}).{remedy}")

    def note(self, text: str) -> None:
        self.table.notes.append(f"Column {self.name!r}: {text}")


def distinct_cells(table: Table, name: str) -> tuple[np.ndarray, list[object]]:
    """Each row's code, which is -1 for a gap, and the value of each code."""
    cells = table.cells[name].array
    try:
        codes, values = (
            (cells.codes, cells.categories) if cells.dtype == "category" else pd.factorize(table.cells[name])
        )
        if not (len(values) and isinstance(values[0], bytes)):
            return codes, values.tolist()
    except (TypeError, NotImplementedError):
        pass
    remedy = "" if table.follows_training else ", or list the column under `drop`"
    raise InputError(
        f"{table.source}, column {name!r}: it holds lists, bytes or the like. Give each cell one value{remedy}."
    )
