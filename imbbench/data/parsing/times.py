"""Read the column that orders the rows in time."""

from typing import NamedTuple

import numpy as np

from imbbench.data.options import ReadOptions
from imbbench.data.parsing.columns import number_block, plain_numbers, read_numbers, read_timestamps
from imbbench.data.parsing.dates import DateOrder
from imbbench.data.parsing.text_column import TextColumn
from imbbench.data.table import Table
from imbbench.errors import InputError
from imbbench.terms import counted


class Times(NamedTuple):
    values: np.ndarray
    """Plain numbers as they are; dates as microseconds from 1970."""
    are_dates: bool
    date_order: DateOrder | None = None


def read_times(table: Table, name: str, options: ReadOptions) -> Times:
    numbers = plain_numbers(table, name)
    if numbers is not None and numbers.dtype.kind == "i" and not (options.missing or numbers.hasnans):
        return Times(numbers.to_numpy(np.int64), False)  # floats would round a count of nanoseconds
    is_stamped = table.cells[name].dtype.kind == "M"
    if numbers is not None or (not is_stamped and TextColumn(table, name, options.missing).holds_numbers()):
        parsed = {name: read_numbers(table, name, options.missing)}
        values = number_block(table, [], parsed, options.missing)[name].to_numpy()
        _refuse_gaps(table, name, np.isnan(values))
        return Times(values, False)
    dates, order = read_timestamps(table, name, options.missing, options.date_order)
    _refuse_gaps(table, name, np.isnat(dates))
    return Times(dates.astype(np.int64), True, order)


def _refuse_gaps(table: Table, name: str, gaps: np.ndarray) -> None:
    if gaps.any():
        raise InputError(
            f"{table.place(int(gaps.argmax()), name)}: the row has no time "
            f"({counted(int(gaps.sum()), 'such row')}), so it cannot be put in order. "
            "Give every row a time, or delete those without one."
        )
