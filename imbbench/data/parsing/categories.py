"""Match the cells of new rows to the categories that training had."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from imbbench.data.parsing.numerals import parse_number
from imbbench.data.parsing.spelling import (
    BLANK_MARKS,
    MARKS_AMONG_TEXT,
    caseless,
    quoted,
    tidy,
    without_zero_decimals,
)
from imbbench.data.parsing.text_column import TextColumn
from imbbench.data.schema import ABSENT, UNSEEN, Column, Schema
from imbbench.data.table import Table
from imbbench.terms import counted

# Words that can be categories here, but that `pandas.read_csv` turns into NaN.
_LOST_BY_PANDAS = frozenset({"None", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan"})


class KnownCategories:
    """Finds a cell's code among a column's categories."""

    def __init__(self, column: Column, decimal: str | None) -> None:
        self.as_written = column.as_written
        self.by_spelling: dict[str, int] = {}
        self.by_value: defaultdict[float | str, list[int]] = defaultdict(list)
        for code, category in enumerate(column.categories):
            text = tidy(category)
            self.by_spelling.setdefault(self.spelling(text), code)
            number = parse_number(text, decimal)
            self.by_value[number.value if number else caseless(text)].append(code)

    def code(self, text: str, cell: object) -> int | None:
        """`text` is the `cell` as tidy text."""
        code = self.by_spelling.get(self.spelling(text))
        if code is not None or not isinstance(cell, int | float):
            return code
        # Excel and pandas turn 007 into 7 and TRUE into True, so such a cell has lost its spelling.
        codes = self.by_value.get(caseless(text) if isinstance(cell, bool) else cell, [])
        return codes[0] if len(codes) == 1 else None

    def spelling(self, text: str) -> str:
        # Formats differ in whether they write a date's midnight.
        text = without_zero_decimals(text).removesuffix(" 00:00:00")
        return text if self.as_written else caseless(text)


# New rows come in many chunks, and a column may have thousands of categories.
known_categories = lru_cache(maxsize=256)(KnownCategories)


def match_categories(
    table: Table, column: Column, schema: Schema, notes: list[str], from_pandas: bool = False
) -> tuple[pd.Categorical, Counter[str]]:
    """The column under training's categories, and the values that are none of them, in order of rows."""
    cells = table.cells[column.name].array
    categories = list(column.categories)
    is_categorical = isinstance(cells, pd.Categorical)
    new_values: Counter[str] = Counter()
    if is_categorical and cells.categories.tolist() == categories:
        codes = cells.codes
    else:
        text = TextColumn(table, column.name, schema.missing)
        recode = _recode(text, column, schema)
        if from_pandas and not is_categorical:
            recode[-1] = _code_of_nan(column, text.counts[-1], notes)
        codes = recode[text.codes]
        for code in pd.unique(text.codes[codes == len(categories)]):
            new_values[text.texts[code]] += text.counts[code]
    if column.is_flag:
        codes = np.where(codes < 0, categories.index(ABSENT), codes)
    if new_values:
        categories.append(_unused_name(categories))
    return pd.Categorical.from_codes(codes, pd.Index(categories, dtype="str"), validate=False), new_values


def with_categories_of(schema: Schema, table: Table) -> Schema:
    """The schema, with the table's unseen values added after each column's categories."""
    columns = []
    for column in schema.columns:
        if column.kind == "category" and (new_values := match_categories(table, column, schema, [])[1]):
            spelling = known_categories(column, schema.decimal).spelling
            added = {spelling(text): without_zero_decimals(text) for text in reversed(new_values)}
            column = replace(column, categories=(*column.categories, *sorted(added.values())))
        columns.append(column)
    return replace(schema, columns=tuple(columns))


def _recode(text: TextColumn, column: Column, schema: Schema) -> np.ndarray:
    """Training's code for each distinct text: -1 for a gap, and one past the last for an unseen value."""
    known = known_categories(column, schema.decimal)
    marks = BLANK_MARKS if column.as_written else MARKS_AMONG_TEXT
    recode = np.full(len(text.texts), -1, dtype=np.int32)
    for index in text.used({""}):
        code = known.code(text.texts[index], text.values[index])
        if code is not None:
            recode[index] = code
        elif text.caseless[index] not in marks:
            recode[index] = len(column.categories)
    return recode


def _code_of_nan(column: Column, count: int, notes: list[str]) -> int:
    """A gap, unless training had no gaps but had a category that pandas reads as one."""
    lost = _LOST_BY_PANDAS.intersection(column.categories)
    if not count or column.had_gaps or column.is_flag or len(lost) != 1:
        return -1
    (category,) = lost
    notes.append(
        f"Column {column.name!r}: read NaN as the category {quoted(category)} ({counted(count, 'cell')}), "
        "since pandas reads that word as NaN and the training rows had no gaps here."
    )
    return column.categories.index(category)


def _unused_name(categories: list[str]) -> str:
    name = UNSEEN
    while name in categories:
        name = f"({name})"
    return name
