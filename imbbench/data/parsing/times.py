"""Read the column that orders the rows in time."""

import numpy as np
import pandas as pd

from imbbench.data.options import ReadOptions
from imbbench.data.parsing.dates import conform_dates, order_in_file, plain_dates, read_dates
from imbbench.data.parsing.numbers import holds_numbers, number_block, plain_numbers, read_numbers
from imbbench.data.parsing.table import Table
from imbbench.data.parsing.text_column import TextColumn
from imbbench.data.schema import Column
from imbbench.errors import InputError
from imbbench.terms import counted

_REMEDY = ", or delete the row, since every row needs a time"


def read_times(
    table: Table, name: str, options: ReadOptions, trained: Column | None = None
) -> tuple[np.ndarray, Column]:
    """Plain numbers as they are, or dates as microseconds from 1970; and how they were read."""
    missing, column = options.missing, Column(name, "number")
    order_of = order_in_file(lambda: [table], [name], options.date_order)
    numbers = plain_numbers(table, name)
    if numbers is not None and numbers.dtype.kind == "i" and not (missing or numbers.hasnans):
        return numbers.to_numpy(np.int64), column  # floats would round a count of nanoseconds
    if numbers is not None:
        values = number_block(table, numbers.to_frame(name), missing)[:, 0]
    elif not trained and (plain := plain_dates(table, name, missing)):
        values, column = plain[0], Column(name, "date", has_zone=plain[1])
    elif holds_numbers(text := TextColumn(table, name, missing)):
        values = number_block(table, pd.DataFrame({name: read_numbers(text, _REMEDY)[0]}), missing)[:, 0]
    elif trained:
        values, column = conform_dates(table, trained, missing, order_of, _REMEDY), Column(name, "date")
    else:
        values, column = read_dates(text, order_of, None, _REMEDY)
    if (gaps := pd.isna(values)).any():
        raise InputError(
            f"{table.place(int(gaps.argmax()), name)}: the row has no time "
            f"({counted(int(gaps.sum()), 'such row')}), so it cannot be put in order. "
            "Give every row a time, or delete those without one."
        )
    return values.astype(np.int64) if column.kind == "date" else values, column
