"""Decide what each feature column of a training table holds: numbers, categories or dates."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from imbbench.data.io.frames import frame_as_table
from imbbench.data.options import ReadOptions
from imbbench.data.parsing import numbers
from imbbench.data.parsing.categories import as_categories
from imbbench.data.parsing.dates import OrderOf, holds_dates, order_in_file, plain_dates, read_dates
from imbbench.data.parsing.numbers import find_decimal, is_number
from imbbench.data.parsing.spelling import MARKS_AMONG_NUMBERS, quoted, spell_number
from imbbench.data.parsing.table import Table, TextColumn, select_columns
from imbbench.data.schema import ABSENT, Column, Schema
from imbbench.errors import InputError
from imbbench.terms import counted, listed

_MOST_STEPS = 20
_STEP = re.compile(r"-?\d+([.,]0)?|[<>≤≥]=? ?\d+|\d+ ?(\+|(or )?(more|less))|\d+ ?[-–] ?\d+", re.IGNORECASE)
_CODE = re.compile(r"[A-Z]{1,3}-?\d[\dA-Z.]*")
_REMEDY = (
    ", list it under `missing`, or delete the row if it holds units or totals. If the column holds no "
    "measurements, list it under `nominal` or `drop`"
)


def describe_frame(frame: pd.DataFrame) -> Schema:
    """The schema of a plain DataFrame. Its text columns are judged as a file's are, and its numbers stand."""
    table = frame_as_table(frame, "The DataFrame")
    names = list(table.cells.columns)
    schema = read_features(table, names, ReadOptions(keep=("*",)), has_flags=False)[1]
    columns = dict(zip(names, schema.columns, strict=True))
    for name in table.nominal:
        if pd.api.types.is_string_dtype(declared := table.cells[name].cat.categories):
            columns[name] = replace(columns[name], categories=tuple(declared))
    return replace(schema, columns=tuple(columns.values()))


def read_features(
    table: Table, names: list[str], options: ReadOptions, has_flags: bool = True
) -> tuple[pd.DataFrame, Schema]:
    """`Dataset.X`, and the schema that reads new rows in the same way.

    A flag has gaps and one category, or gaps and only ones, so filling its gaps would make it constant.
    """
    dtypes = table.cells.dtypes.to_dict()
    ready = [name for name in names if numbers.is_numeric(dtypes[name]) and name not in table.nominal]
    spelt = list(pd.Index(names).difference(ready, sort=False))
    free = [name for name in spelt if name not in table.nominal]
    table.decimal = table.decimal or find_decimal(numbers.marked_numbers(table, free))
    if table.decimal == "," and options.decimal is None:
        table.notes.append("Read the comma as the decimal mark. `decimal` changes that.")
    order_of = order_in_file(lambda: [table], free, options.date_order)
    values, columns, faults = {}, {}, {}
    for name in spelt:
        try:
            values[name], columns[name] = _read_column(table, name, options, order_of)
        except InputError as error:
            faults[name] = error
    if faults:
        first, *others = faults
        also = f" There are faults in other columns too: {listed(map(repr, others), 20)}." * bool(others)
        raise InputError(f"{faults[first]}{also}")
    parsed = {name: values.pop(name) for name in spelt if columns[name].kind == "number"}
    block = pd.concat([table.cells[ready], pd.DataFrame(parsed, index=table.cells.index)], axis=1)
    measured = _read_number_block(table, block, options, columns, has_flags)
    for name, cells in values.items() if has_flags else ():
        if columns[name].had_gaps and len(cells.categories) == 1 and ABSENT not in cells.categories:
            categories = (ABSENT, *cells.categories)
            values[name] = pd.Categorical.from_codes(cells.codes + 1, pd.Index(categories, dtype="str"))
            columns[name] = replace(columns[name], categories=categories, is_flag=True, had_gaps=False)
    if flags := [repr(name) for name in names if columns[name].is_flag]:
        table.notes.append(
            f"In {counted(len(flags), 'column')} with a single value, an empty cell is read as 'absent' "
            f"and not as a gap to fill: {listed(flags)}."
        )
    X = pd.concat([measured, pd.DataFrame(values, copy=False)], axis=1)[names]
    in_order = tuple(columns[name] for name in names)
    return X, Schema(in_order, options.missing, table.decimal, file_columns=tuple(table.cells))


def _read_column(table: Table, name: str, options: ReadOptions, order_of: OrderOf) -> tuple[Any, Column]:
    as_written = name in table.nominal
    wants_dates = options.dates == "features" and not as_written
    if wants_dates and (plain := plain_dates(table, name, options.missing)):
        return plain
    if not as_written and (bare := numbers.plain_numbers(table, name)) is not None:
        return bare.to_numpy(np.float64), Column(name, "number", unit="")
    text = TextColumn(table, name, options.missing)
    if wants_dates and holds_dates(text):
        try:
            return read_dates(text, order_of, None, ", or list it under `missing`")
        except InputError as error:
            raise InputError(f"{error} If the column holds no dates, list it under `nominal`.") from None
    if not as_written and (numbers.holds_numbers(text) or (wants_dates and numbers.holds_hours(text))):
        if (reason := _why_categories(text)) is None:
            values, unit = numbers.read_numbers(text, _REMEDY)
            # Twice the largest, to one digit: a bound for new rows, which gives away no row's value.
            largest = float(f"{2 * np.nanmax(np.abs(values)):.0e}") if unit == "%" else None
            return values, Column(name, "number", unit=unit, largest=largest)
        text.note(f"read as categories, since {reason}.")
    categories = as_categories(text)
    had_gaps = bool((categories.codes < 0).any())
    return categories, Column(name, "category", tuple(categories.categories), as_written, had_gaps=had_gaps)


def _why_categories(text: TextColumn) -> str | None:
    """Numbers are categories in a short scale with a step such as 3+, and among codes such as V12."""
    codes = text.used(MARKS_AMONG_NUMBERS)
    words = {text.texts[code] for code in codes if not is_number(text.texts[code])}
    if not words:
        return None
    is_short, rows = len(codes) <= _MOST_STEPS, sum(text.counts[c] for c in codes if text.texts[c] in words)
    # In a long column, a single V12 is more likely a slip of the hand.
    if all(map(_CODE.fullmatch, words)) and (is_short or rows > 1):
        return f"{quoted(min(words))} is a code and no number"
    is_scale = is_short and all(_STEP.fullmatch(text.texts[code]) for code in codes)
    return f"{quoted(min(words))} is no single number" if is_scale else None


def _read_number_block(
    table: Table, block: pd.DataFrame, options: ReadOptions, columns: dict[str, Column], has_flags: bool
) -> pd.DataFrame:
    """The numbers with their gaps. What is learned of each column goes into `columns`."""
    values, names = numbers.number_block(table, block, options.missing), list(block.columns)
    kept = set(select_columns(names, options.keep))
    nines = {at: marks for at, marks in numbers.find_nines(values).items() if names[at] not in kept}
    for at, marks in nines.items():
        values[np.isin(values[:, at], marks), at] = np.nan
    if nines:
        found = (f"{' and '.join(map(spell_number, marks))} in {names[at]!r}" for at, marks in nines.items())
        table.notes.append(
            f"Read as missing, since a run of nines far outside the other values usually is: {listed(found, 10)}. "
            "To read it as a number, list the column under `keep`."
        )
    highest = np.fmax.reduce(values, initial=np.nan)
    for at, name in enumerate(names):
        cells, column = values[:, at], columns.get(name) or Column(name, "number", unit="")
        is_binary = highest[at] in (0, 1) and bool((np.isin(cells, (0, 1)) | np.isnan(cells)).all())
        if has_flags and is_binary and cells.all() and np.isnan(cells).any():
            cells[np.isnan(cells)], column = 0.0, replace(column, is_flag=True)
        is_empty = bool(np.isnan(highest[at]))
        columns[name] = replace(column, gap_values=nines.get(at, ()), is_empty=is_empty, is_binary=is_binary)
    return pd.DataFrame(values, columns=block.columns, copy=False)
