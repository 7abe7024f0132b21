"""A column of cells as text, to be read as numbers or categories. Each distinct text is looked at once."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from imbbench.data.parsing.numerals import Number, is_ambiguous, is_number, parse_number, spell_number
from imbbench.data.parsing.spelling import (
    BLANK_MARKS,
    MARKS_AMONG_NUMBERS,
    MARKS_AMONG_TEXT,
    USUAL_MARKS,
    caseless,
    quoted,
    tidy,
    without_zero_decimals,
)
from imbbench.data.table import Table
from imbbench.errors import InputError
from imbbench.terms import counted, listed


class TextColumn:
    """A column as its distinct texts and a code per row. The user's `missing` marks become empty texts."""

    def __init__(self, table: Table, name: str, missing: Sequence[str]) -> None:
        self.table, self.name = table, name
        cells = table.cells[name].array
        if isinstance(cells, pd.Categorical):
            codes, values = cells.codes, cells.categories
        else:
            try:
                codes, values = pd.factorize(table.cells[name])
            except TypeError:
                raise InputError(
                    f"{table.source}, column {name!r}: it holds lists or the like. Give each cell one value."
                ) from None
        self.values: list[object] = values.tolist()
        texts = [
            spell_number(value, table.decimal) if isinstance(value, float) else tidy(str(value))
            for value in self.values
        ]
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

    def holds_numbers(self) -> bool:
        """Whether numbers prevail, by rows or by distinct values, so that any word is a stray."""
        codes = self.used(MARKS_AMONG_NUMBERS)
        if not codes:
            return not self.used(MARKS_AMONG_TEXT)
        # Even steps keep this quick on a column of ids.
        codes = codes[:: len(codes) // 2000 + 1]
        votes = [1 if is_number(self.texts[code]) else -1 for code in codes]
        return sum(votes) > 0 or np.dot(votes, [self.counts[code] for code in codes]) >= 0

    def as_numbers(self) -> np.ndarray:
        parsed = {
            code: parse_number(self.texts[code], self.table.decimal)
            for code in self.used(MARKS_AMONG_NUMBERS)
        }
        numbers = {code: number for code, number in parsed.items() if number}
        if len(numbers) < len(parsed):
            raise self._stray_error([code for code in parsed if code not in numbers])
        self._check_notation(numbers)
        self._note_marks(MARKS_AMONG_NUMBERS - BLANK_MARKS - USUAL_MARKS, "")
        values = np.full(len(self.texts), np.nan)
        values[list(numbers)] = [number.value for number in numbers.values()]
        return values[self.codes]

    def as_categories(self, marks: Collection[str] = MARKS_AMONG_TEXT) -> pd.Categorical:
        """Sorted categories. Unless declared nominal, spellings of one word merge into the commonest."""
        as_written = self.name in self.table.nominal
        marks = BLANK_MARKS if as_written else marks
        spelt = {code: without_zero_decimals(self.texts[code]) for code in self.used(marks)}
        if not as_written:
            self._note_marks(set(marks) - BLANK_MARKS, " To keep it, list the column under `nominal`.")
            spelt = self._merge_spellings(spelt)
        categories = sorted(set(spelt.values()))
        rank = {category: index for index, category in enumerate(categories)}
        recode = np.full(len(self.texts), -1, dtype=np.int32)
        recode[list(spelt)] = [rank[text] for text in spelt.values()]
        return pd.Categorical.from_codes(
            recode[self.codes], pd.Index(categories, dtype="str"), validate=False
        )

    def as_ids(self) -> np.ndarray:
        """An integer per row, equal for spellings of one word, and -1 where missing."""
        as_written = self.name in self.table.nominal
        words = np.array(self.texts if as_written else self.caseless, dtype=object)
        marks = BLANK_MARKS if as_written else MARKS_AMONG_TEXT
        words[[text in marks for text in self.caseless]] = None
        return pd.factorize(words)[0][self.codes]

    def _merge_spellings(self, spelt: dict[int, str]) -> dict[int, str]:
        rows: Counter[str] = Counter()
        for code, text in spelt.items():
            rows[text] += self.counts[code]
        commonest: dict[str, str] = {}
        merged = {}
        for text in sorted(rows, key=lambda text: (-rows[text], text)):
            if (kept := commonest.setdefault(caseless(text), text)) != text:
                merged[text] = kept
        if merged:
            pairs = listed(f"{quoted(text)} as {quoted(kept)}" for text, kept in merged.items())
            self.note(f"read {pairs}. To keep them apart, list the column under `nominal`.")
        return {code: merged.get(text, text) for code, text in spelt.items()}

    def _check_notation(self, numbers: dict[int, Number]) -> None:
        units = Counter(number.unit for number in numbers.values())
        if len(units) > 1:
            usual = units.most_common(1)[0][0]
            place, text = self.first([code for code, number in numbers.items() if number.unit != usual])
            example = next(self.texts[code] for code, number in numbers.items() if number.unit == usual)
            raise InputError(
                f"{place}: {quoted(text)} is not in the unit of the other cells, such as {quoted(example)}. "
                "Write them all alike."
            )
        for code, number in numbers.items():
            if number.unit or number.grouped:
                self.note(f"read {quoted(self.texts[code])} as {spell_number(number.value)}, and so on.")
                return

    def _stray_error(self, strays: list[int]) -> InputError:
        place, text = self.first(strays)
        if is_ambiguous(text):
            return InputError(
                f"{place}: the comma in {quoted(text)} may mark decimals or thousands. "
                "Set `decimal` to ',' for decimals or to '.' for thousands."
            )
        if is_number(text):
            return InputError(
                f"{place}: {quoted(text)} does not fit the decimal mark {self.table.decimal or '.'!r}. "
                "Write all numbers alike, or set `decimal`."
            )
        count = sum(self.counts[code] for code in strays)
        if self.table.follows_training:
            return InputError(
                f"{place}: {quoted(text)} is not a number, and this column held numbers in training. "
                "Correct it, or leave the cell empty."
            )
        return InputError(
            f"{place}: {quoted(text)} is not a number, unlike its column ({counted(count, 'such cell')}). "
            "Correct it, list it under `missing`, or delete the row if it holds units or totals. "
            "If the column holds no measurements, list it under `nominal` or `drop`."
        )

    def first(self, codes: list[int]) -> tuple[str, str]:
        """The place and text of the first cell that has one of the codes."""
        position = int(np.isin(self.codes, codes).argmax())
        return self.table.place(position, self.name), self.texts[self.codes[position]]

    def _note_marks(self, marks: Collection[str], remedy: str) -> None:
        marked = [code for code, text in enumerate(self.caseless) if self.counts[code] and text in marks]
        if marked:
            cells = counted(sum(self.counts[code] for code in marked), "cell")
            self.note(f"read {listed(quoted(self.texts[c]) for c in marked)} as missing ({cells}).{remedy}")

    def note(self, text: str) -> None:
        self.table.notes.append(f"Column {self.name!r}: {text}")
