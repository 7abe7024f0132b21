"""Read a column as categories: those that it holds, or those that training had."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from imbbench.data.parsing import spelling
from imbbench.data.parsing.numbers import parse_number
from imbbench.data.parsing.spelling import BLANK_MARKS, MARKS_AMONG_TEXT, TRUTH, caseless, quoted, tidy
from imbbench.data.parsing.table import Table, TextColumn
from imbbench.data.schema import ABSENT, UNSEEN, Column, Schema
from imbbench.terms import counted, listed

# Words that can be categories here, but that `pandas.read_csv` turns into NaN.
_LOST_BY_PANDAS = frozenset({"None", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan"})
_GENOTYPE = re.compile(r"(([a-z])[/|]?\2 ?)+", re.IGNORECASE)


def as_categories(text: TextColumn, marks: Collection[str] = MARKS_AMONG_TEXT) -> pd.Categorical:
    """Sorted categories. Unless declared nominal, spellings of one word merge into the commonest."""
    as_written = text.name in text.table.nominal
    marks = {""} if text.name in text.table.declared else BLANK_MARKS if as_written else marks
    written = {code: text.texts[code] for code in text.used(marks)}
    spelt = {code: spelling.without_zero_decimals(cell) for code, cell in written.items()}
    if not as_written:
        text.note_marks(set(marks) - BLANK_MARKS, " To keep it, list the column under `nominal`.")
        spelt = _merge_spellings(text, spelt)
    elif len(set(spelt.values())) < len(set(written.values())):
        spelt = written
    categories = sorted(set(spelt.values()))
    rank = {category: index for index, category in enumerate(categories)}
    recode = np.full(len(text.texts), -1, dtype=np.int32)
    recode[list(spelt)] = [rank[cell] for cell in spelt.values()]
    return pd.Categorical.from_codes(recode[text.codes], pd.Index(categories, dtype="str"), validate=False)


def _merge_spellings(text: TextColumn, spelt: dict[int, str]) -> dict[int, str]:
    rows: Counter[str] = Counter()
    for code, cell in spelt.items():
        rows[cell] += text.counts[code]
    commonest: dict[str, str] = {}
    merged = {}
    for cell in sorted(rows, key=lambda cell: (-rows[cell], cell)):
        if (kept := commonest.setdefault(caseless(cell), cell)) != cell:
            merged[cell] = kept
    # Letter case is the meaning in genotypes such as Aa, and in a code that has nothing else to tell.
    mixed = (cell for cell in (*merged, *merged.values()) if cell not in (cell.lower(), cell.upper()))
    if len(commonest) == 1 and len(next(iter(commonest))) <= 2:
        merged = {}
    elif any(map(_GENOTYPE.fullmatch, mixed)):
        merged = {cell: kept for cell, kept in merged.items() if not _GENOTYPE.fullmatch(cell)}
    if merged:
        pairs = listed(f"{quoted(cell)} as {quoted(kept)}" for cell, kept in merged.items())
        text.note(f"read {pairs}. To keep them apart, list the column under `nominal`.")
    return {code: merged.get(cell, cell) for code, cell in spelt.items()}


class _KnownCategories:
    """Finds a cell among a column's categories: as written, by its spelling, or by its value."""

    def __init__(self, column: Column, decimal: str | None) -> None:
        self.as_written = column.as_written
        self.exact = {tidy(category): code for code, category in enumerate(column.categories)}
        self.alike: defaultdict[object, list[int]] = defaultdict(list)
        for text, code in self.exact.items():
            self.alike[self.key(text)].append(code)
            if number := parse_number(text, decimal):
                self.alike[number.value].append(code)
        truths = {TRUTH.get(caseless(text)): code for text, code in self.exact.items() if text != ABSENT}
        self.truths = {} if None in truths or len(truths) < len(self.exact) - column.is_flag else truths
        if column.is_flag and True in self.truths:
            self.truths[False] = self.exact[ABSENT]

    def code(self, text: str, cell: object) -> int | None:
        """`text` is the `cell` as tidy text."""
        if (code := self.exact.get(tidy(cell) if isinstance(cell, str) else text)) is not None:
            return code
        # Excel and pandas turn 007 into 7, so such a cell has lost its spelling.
        number = parse_number(text, None) if not self.as_written else None
        value = cell if type(cell) in (int, float) else number and number.value
        for key in (self.key(text), value):
            if len(codes := self.alike.get(key, [])) == 1:
                return codes[0]
        return self.truths.get(TRUTH.get(caseless(spelling.without_zero_decimals(text))))

    def key(self, text: str) -> str:
        # Formats differ in whether they write a date's midnight.
        text = spelling.without_zero_decimals(spelling.unquoted(text)).removesuffix(" 00:00:00")
        return text if self.as_written else caseless(text)


# New rows come in many chunks, and a column may have thousands of categories.
_known_categories = lru_cache(maxsize=256)(_KnownCategories)


def match_categories(table: Table, column: Column, schema: Schema) -> tuple[pd.Categorical, Counter[str]]:
    """The column under training's categories, and the values that are none of them, in order of rows."""
    categories = list(column.categories)
    text = TextColumn(table, column.name, schema.missing)
    known = _known_categories(column, schema.decimal)
    marks = BLANK_MARKS if column.as_written else MARKS_AMONG_TEXT
    recode = np.full(len(text.texts), -1, dtype=np.int32)
    for index in text.used({""}):
        if (code := known.code(text.texts[index], text.values[index])) is not None:
            recode[index] = code
        elif text.caseless[index] not in marks:
            recode[index] = len(categories)
    lost = _LOST_BY_PANDAS.intersection(categories)
    can_have_gaps = column.had_gaps or column.is_flag or table.cells[column.name].dtype == "category"
    if table.is_frame and text.counts[-1] and len(lost) == 1 and not can_have_gaps:
        recode[-1] = categories.index(min(lost))
        read = f"read NaN as the category {quoted(min(lost))} ({counted(text.counts[-1], 'cell')})"
        text.note(f"{read}, since pandas reads that word as NaN and the training rows had no gaps here.")
    if column.is_flag:
        recode[recode < 0] = categories.index(ABSENT)
    codes = recode[text.codes]
    new_values: Counter[str] = Counter()
    for index in pd.unique(text.codes[codes == len(categories)]):
        new_values[text.texts[index]] += text.counts[index]
    if new_values:
        name = UNSEEN
        while name in categories:
            name = f"({name})"
        categories.append(name)
    return pd.Categorical.from_codes(codes, pd.Index(categories, dtype="str"), validate=False), new_values


def with_categories_of(schema: Schema, table: Table) -> Schema:
    """The schema, with the table's unseen values added after each column's categories."""
    columns = []
    for column in schema.columns:
        if column.kind == "category" and (new_values := match_categories(table, column, schema)[1]):
            key = _known_categories(column, schema.decimal).key
            added = {key(text): spelling.without_zero_decimals(text) for text in reversed(new_values)}
            column = replace(column, categories=(*column.categories, *sorted(added.values())))
        columns.append(column)
    return replace(schema, columns=tuple(columns))
