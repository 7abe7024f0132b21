"""Decide what each feature column of a training table holds: numbers, categories or dates."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from imbbench.data.io.frames import frame_as_table
from imbbench.data.options import ReadOptions
from imbbench.data.parsing import numbers
from imbbench.data.parsing.categories import as_categories
from imbbench.data.parsing.dates import OrderOf, holds_dates, order_in_file, plain_dates, read_dates
from imbbench.data.parsing.numerals import find_decimal, is_number, spell_number
from imbbench.data.parsing.spelling import MARKS_AMONG_NUMBERS, quoted
from imbbench.data.parsing.table import Table, select_columns
from imbbench.data.parsing.text_column import TextColumn
from imbbench.data.schema import ABSENT, Column, Schema
from imbbench.errors import InputError
from imbbench.terms import counted, listed

_MOST_STEPS = 20
_STEP = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?(\+|(or )?(more|less))|\d+ ?[-–] ?\d+", re.IGNORECASE)
_CODE = re.compile(r"[A-Z]{1,3}-?\d[\dA-Z.]*")
_REMEDY = (
    ", list it under `missing`, or delete the row if it holds units or totals. If the column holds no "
    "measurements, list it under `nominal` or `drop`"
)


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
    return X, Schema(tuple(columns.values()), options.missing, table.decimal, file_columns=tuple(table.cells))


def describe_frame(frame: pd.DataFrame) -> Schema:
    """The schema of a plain DataFrame. Its text columns are judged as a file's are, and its numbers stand."""
    table = frame_as_table(frame, "The DataFrame")
    names = list(table.cells.columns)
    columns = _read_columns(table, names, ReadOptions(keep=("*",)))[1]
    for name in table.nominal:
        if pd.api.types.is_string_dtype(declared := table.cells[name].cat.categories):
            columns[name] = replace(columns[name], categories=tuple(declared))
    return Schema(tuple(columns.values()), decimal=table.decimal, file_columns=tuple(names))


def _read_columns(
    table: Table, names: list[str], options: ReadOptions
) -> tuple[pd.DataFrame, dict[str, Column]]:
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
    measured = _read_number_block(table, block, options, columns)
    X = pd.concat([measured, pd.DataFrame(values, copy=False)], axis=1)[names]
    return X, {name: columns[name] for name in names}


def _read_column(
    table: Table, name: str, options: ReadOptions, order_of: OrderOf
) -> tuple[np.ndarray | pd.Categorical, Column]:
    as_written = name in table.nominal
    wants_dates = options.dates == "features" and not as_written
    if wants_dates and (plain := plain_dates(table, name, options.missing)):
        return plain[0], Column(name, "date", has_zone=plain[1])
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
    words = [code for code in codes if not is_number(text.texts[code])]
    if not words:
        return None
    first = quoted(min(text.texts[code] for code in words))
    is_short = len(codes) <= _MOST_STEPS
    # In a long column, a single V12 is more likely a slip of the hand.
    if all(_CODE.fullmatch(text.texts[code]) for code in words) and (
        is_short or sum(text.counts[code] for code in words) > 1
    ):
        return f"{first} is a code and no number"
    is_scale = is_short and all(
        _STEP.fullmatch(text.texts[code])
        if code in words
        else re.fullmatch(r"-?\d+([.,]0)?", text.texts[code])
        for code in codes
    )
    return f"{first} is no single number" if is_scale else None


def _read_number_block(
    table: Table, block: pd.DataFrame, options: ReadOptions, columns: dict[str, Column]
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
        is_binary = highest[at] in (0, 1) and bool(
            (np.isin(values[:, at], (0, 1)) | np.isnan(values[:, at])).all()
        )
        column = columns.get(name) or Column(name, "number", unit="")
        is_empty = bool(np.isnan(highest[at]))
        columns[name] = replace(column, gap_values=nines.get(at, ()), is_empty=is_empty, is_binary=is_binary)
    return pd.DataFrame(values, columns=block.columns, copy=False)


def _fill_flag(values: pd.Series) -> pd.Series:
    if numbers.is_numeric(values.dtype):
        return values.fillna(0.0)
    return values.cat.set_categories(pd.Index([ABSENT, *values.cat.categories], dtype="str")).fillna(ABSENT)


def _find_flags(X: pd.DataFrame, columns: Collection[Column]) -> list[str]:
    """Columns with gaps and one category, or with gaps and only ones. Filling would make them constant."""
    binary = X[[column.name for column in columns if column.is_binary]]
    ticked = set(binary.columns[(binary.min() == 1) & binary.isna().any()])
    return [
        column.name
        for column in columns
        if column.name in ticked
        or (column.had_gaps and len(column.categories) == 1 and ABSENT not in column.categories)
    ]
