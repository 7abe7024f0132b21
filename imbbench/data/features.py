"""Decide what each feature column of a training table holds: numbers, categories or dates."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from imbbench.data.options import ReadOptions
from imbbench.data.parsing.columns import is_numeric, number_block, plain_numbers, read_timestamps
from imbbench.data.parsing.dates import holds_dates, read_dates
from imbbench.data.parsing.numerals import is_number
from imbbench.data.parsing.spelling import MARKS_AMONG_NUMBERS, quoted
from imbbench.data.parsing.text_column import TextColumn
from imbbench.data.schema import ABSENT, Column, Schema
from imbbench.data.table import Table, frame_as_table
from imbbench.terms import counted, listed

_MOST_STEPS = 20
_STEP = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?(\+|(or )?(more|less))|\d+ ?[-–] ?\d+", re.IGNORECASE)

Values: TypeAlias = np.ndarray | pd.Categorical


def read_features(table: Table, names: list[str], options: ReadOptions) -> tuple[pd.DataFrame, Schema]:
    """`Dataset.X`, and the schema that reads new rows in the same way."""
    X, columns = _read_columns(table, names, options)
    if flags := _find_flags(X, columns.values()):
        table.notes.append(
            f"In {counted(len(flags), 'column')} with a single value, an empty cell is read as 'absent' "
            f"and not as a gap to fill: {listed(map(repr, flags))}."
        )
        filled = {name: _fill_flag(X[name]) for name in flags}
        X = pd.concat([X.drop(columns=flags), pd.DataFrame(filled)], axis=1)[names]
        for name, values in filled.items():
            categories = tuple(values.cat.categories) if columns[name].categories else ()
            columns[name] = replace(columns[name], categories=categories, is_flag=True, had_gaps=False)
    return X, Schema(tuple(columns.values()), options.missing, table.decimal)


def describe_frame(frame: pd.DataFrame) -> Schema:
    table = frame_as_table(frame, "The DataFrame")
    names = list(table.cells.columns)
    table.refuse_repeated(names)
    declared = {name: dtype for name, dtype in table.cells.dtypes.items() if dtype == "category"}
    table.nominal = set(declared)
    stamped = set(table.cells.select_dtypes(["datetime", "datetimetz"]))
    columns = _read_columns(table, [name for name in names if name not in stamped], ReadOptions())[1]
    columns |= {name: Column(name, "date") for name in stamped}
    for name, dtype in declared.items():
        if pd.api.types.is_string_dtype(dtype.categories):
            columns[name] = replace(columns[name], categories=tuple(dtype.categories))
    return Schema(tuple(columns[name] for name in names))


def _fill_flag(values: pd.Series) -> pd.Series:
    if is_numeric(values.dtype):
        return values.fillna(0.0)
    return values.cat.set_categories(pd.Index([ABSENT, *values.cat.categories], dtype="str")).fillna(ABSENT)


def _read_columns(
    table: Table, names: list[str], options: ReadOptions
) -> tuple[pd.DataFrame, dict[str, Column]]:
    dtypes = table.cells.dtypes.to_dict()
    ready: list[str] = []
    parsed: dict[str, np.ndarray] = {}
    others: dict[str, Values] = {}
    columns = {}
    for name in names:
        if is_numeric(dtypes[name]) and name not in table.nominal:
            ready.append(name)
            columns[name] = Column(name, "number")
            continue
        values, columns[name] = _read_column(table, name, options)
        (parsed if columns[name].kind == "number" else others)[name] = values
    numbers = number_block(table, ready, parsed, options.missing)
    return pd.concat([numbers, pd.DataFrame(others, copy=False)], axis=1)[names], columns


def _read_column(table: Table, name: str, options: ReadOptions) -> tuple[Values, Column]:
    as_written = name in table.nominal
    wants_dates = options.dates == "features" and not as_written
    if wants_dates and table.cells[name].dtype.kind == "M":
        return read_timestamps(table, name, options.missing, None)[0], Column(name, "date")
    # A total or a footnote, cut off by now, may be all that made this column text.
    if not as_written and (numbers := plain_numbers(table, name)) is not None:
        return numbers.to_numpy(np.float64, na_value=np.nan), Column(name, "number")
    text = TextColumn(table, name, options.missing)
    if wants_dates and holds_dates(text):
        dates, order = read_dates(text, options.date_order)
        return dates, Column(name, "date", date_order=order)
    if not as_written and text.holds_numbers():
        step = _open_step(text)
        if step is None:
            return text.as_numbers(), Column(name, "number")
        text.note(f"read as categories, since {quoted(step)} is no single number.")
    values = text.as_categories()
    had_gaps = bool((values.codes < 0).any())
    return values, Column(name, "category", tuple(values.categories), as_written, had_gaps=had_gaps)


def _open_step(column: TextColumn) -> str | None:
    """A value such as 3+, if the column is a short scale of whole numbers and such steps."""
    texts = {column.texts[code] for code in column.used(MARKS_AMONG_NUMBERS)}
    if len(texts) > _MOST_STEPS:
        return None
    steps = sorted(text for text in texts if not is_number(text))
    whole = all(re.fullmatch(r"-?\d+([.,]0)?", text) for text in texts.difference(steps))
    return steps[0] if steps and whole and all(map(_STEP.fullmatch, steps)) else None


def _find_flags(X: pd.DataFrame, columns: Collection[Column]) -> list[str]:
    """Columns with gaps and one category, or with gaps and only ones. Filling would make them constant."""
    numbers = X.select_dtypes("float64")
    head = numbers.iloc[:100].to_numpy()
    suspects = numbers.loc[:, ((head == 1) | np.isnan(head)).all(axis=0)]
    ones, gaps = suspects == 1, suspects.isna()
    ticked = set(suspects.columns[(ones | gaps).all() & ones.any() & gaps.any()])
    return [
        column.name
        for column in columns
        if column.name in ticked
        or (column.had_gaps and len(column.categories) == 1 and ABSENT not in column.categories)
    ]
