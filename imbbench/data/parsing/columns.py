"""Read cells as numbers or as dates, once it is settled which they are."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from imbbench.data.parsing.dates import DateOrder, read_dates, without_zone
from imbbench.data.parsing.numerals import parse_number
from imbbench.data.parsing.spelling import PLAIN_MARKS
from imbbench.data.parsing.text_column import TextColumn
from imbbench.data.table import Table
from imbbench.errors import InputError


def is_numeric(dtype: np.dtype) -> bool:
    return dtype.kind in "iuf"


def plain_numbers(table: Table, name: str) -> pd.Series | None:
    """The column as numbers, if pandas can read all of it so. This is the quick way."""
    cells = table.cells[name]
    if is_numeric(cells.dtype):
        return cells
    if table.decimal == "," or not pd.api.types.is_string_dtype(cells.dtype):
        return None
    with suppress(ValueError, TypeError):
        # The first rows spare a column of words the conversion of all the others.
        for part in (cells.iloc[:100], cells):
            numbers = pd.to_numeric(part.mask(part.isin(PLAIN_MARKS)))
        return numbers if is_numeric(numbers.dtype) else None
    return None


def read_numbers(table: Table, name: str, missing: Sequence[str]) -> np.ndarray:
    numbers = plain_numbers(table, name)
    if numbers is None:
        return TextColumn(table, name, missing).as_numbers()
    return numbers.to_numpy(np.float64, na_value=np.nan)


def read_number_columns(table: Table, names: list[str], missing: Sequence[str]) -> dict[str, np.ndarray]:
    """Columns of text as numbers: in one step if every cell is a plain number or a usual mark."""
    if names and table.decimal != ",":
        cells = pd.Series(table.cells[names].to_numpy(object).T.ravel(), dtype=object)
        with suppress(ValueError, TypeError):
            numbers = pd.to_numeric(cells, errors="coerce")
            unread = cells[numbers.isna()].dropna()
            if is_numeric(numbers.dtype) and unread.isin(PLAIN_MARKS).all():
                return dict(zip(names, numbers.to_numpy(np.float64).reshape(len(names), -1), strict=True))
    return {name: read_numbers(table, name, missing) for name in names}


def checked_numbers(table: Table, numbers: pd.DataFrame, missing: Sequence[str]) -> pd.DataFrame:
    """Columns of numbers as one block of floats, with the user's marks as gaps and no infinity."""
    values = numbers.to_numpy(np.float64, na_value=np.nan)
    for mark in missing:
        if number := parse_number(mark, ".") or parse_number(mark, ","):
            values = np.where(values == number.value, np.nan, values)
    if (infinite := np.isinf(values)).any():
        column, row = np.argwhere(infinite.T)[0]
        raise InputError(
            f"{table.place(row, numbers.columns[column])}: the value is infinite, which no model can use. "
            f"Correct it, or list {values[row, column]} under `missing`."
        )
    return pd.DataFrame(values, columns=numbers.columns, copy=False)


def number_block(
    table: Table, ready: list[str], parsed: dict[str, np.ndarray], missing: Sequence[str]
) -> pd.DataFrame:
    """The `ready` columns, which the reader gave as numbers, and those `parsed` from text.

    They are handled together, since a step for each column would dominate the time on a wide table.
    """
    blocks = [table.cells[ready], pd.DataFrame(parsed, index=table.cells.index, copy=False)]
    return pd.concat([checked_numbers(table, block, missing) for block in blocks], axis=1)


def read_timestamps(
    table: Table, name: str, missing: Sequence[str], order: DateOrder | None
) -> tuple[np.ndarray, DateOrder | None]:
    if table.cells[name].dtype.kind == "M" and not missing:
        return without_zone(table.cells[name]), None
    return read_dates(TextColumn(table, name, missing), order)
