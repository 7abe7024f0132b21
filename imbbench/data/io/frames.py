"""DataFrames, and the formats that are read into one: Stata, SAS, SPSS and JSON lines."""

import io
import json
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

import pandas as pd

from imbbench.data import limits
from imbbench.data.io.files import damage_explained, import_extra, open_seekable, text_blocks
from imbbench.data.io.request import Request
from imbbench.data.parsing.spelling import tidy
from imbbench.data.parsing.table import Table
from imbbench.errors import InputError

_MOST_STEPS = 20


def frame_as_table(frame: pd.DataFrame, source: str) -> Table:
    """The frame as it is, under its own index. Categoricals are nominal."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{source}: give a pandas DataFrame, not {type(frame).__name__}.")
    table = Table(source)
    table.cells = frame.set_axis(table.name_columns(list(map(str, frame.columns))), axis=1)
    table.nominal = set(table.cells.select_dtypes("category"))
    return table


def frame_as_file(frame: pd.DataFrame, source: str) -> Table:
    """The table that the frame's CSV file holds: tidy names, numbered rows, and 32-bit floats as they print."""
    table = frame_as_table(frame.rename(columns=lambda name: tidy(str(name))), source)
    limits.check_shape(source, *frame.shape)
    if not len(frame):
        raise InputError(f"{source}: there are no rows. Give a table that has some.")
    table.cells = table.cells.set_axis(range(1, len(frame) + 1))
    for name in table.cells.select_dtypes("float32"):
        table.cells[name] = (
            table.cells[name].to_numpy("float32", na_value=float("nan")).astype(str).astype(float)
        )
    return table


def read_stata(path: Path, request: Request) -> Iterator[Table]:
    return _read_labelled(path, "Stata file", pd.read_stata)


def read_spss(path: Path, request: Request) -> Iterator[Table]:
    import_extra(path, "pyreadstat", "spss")
    return _read_labelled(path, "SPSS file", pd.read_spss)


def read_sas(path: Path, request: Request) -> Iterator[Table]:
    return _read_labelled(path, "SAS file", partial(pd.read_sas, format="sas7bdat", encoding="infer"))


def _read_labelled(path: Path, kind: str, read: Callable[[IO[bytes]], pd.DataFrame]) -> Iterator[Table]:
    """pandas gives the format's missing codes as gaps, and a column with value labels as a categorical."""
    with open_seekable(path) as file, warnings.catch_warnings(action="ignore"), damage_explained(path, kind):
        table = frame_as_file(read(file), str(path))
    for name in sorted(table.nominal):
        values = table.cells[name].cat.categories
        # A measurement with a label on a few codes, such as 99 for "refused", is no set of categories.
        if sum(not isinstance(value, str) for value in values) > _MOST_STEPS:
            table.nominal.remove(name)
    yield table


def read_json_lines(path: Path, request: Request) -> Iterator[Table]:
    """`pandas.read_json` would take the numbers of a column called `date` for dates, and names no line."""
    text, records = "".join(text_blocks(path, request.options.encoding, 2**20)), {}
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            with suppress(ValueError, RecursionError):
                records[number] = json.loads(line)
            if not isinstance(records.get(number), dict):
                raise InputError(
                    f'{path}, line {number}: this is no JSON object. Write each row as {{"age": 31, ...}}.'
                )
    if not records:
        raise InputError(f"{path}: the file is empty. Export it again.")
    # A key that the first line lacks would come last, where it would pass for the labels.
    last = list(next(iter(records.values())))[-1:]
    names = [*dict.fromkeys(key for record in records.values() for key in record if key not in last), *last]
    limits.check_shape(path, len(records), len(names))
    table = frame_as_file(
        pd.DataFrame(records.values(), columns=names, dtype=object).infer_objects(), str(path)
    )
    yield replace(table, cells=table.cells.set_axis(list(records)), row_word="line")
