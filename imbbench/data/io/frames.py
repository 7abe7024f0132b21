"""DataFrames, and the formats that a library reads into one: Stata, SAS, SPSS, JSON lines, Parquet and LIBSVM."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from imbbench.data import limits
from imbbench.data.io.files import Request, import_extra, open_for_library, read_text
from imbbench.data.parsing.spelling import tidy
from imbbench.data.parsing.table import Table, select_columns
from imbbench.errors import InputError

_MOST_STEPS = 20
_PREFIX = "feature "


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
        narrow = table.cells[name].to_numpy("float32", na_value=float("nan"))
        table.cells[name] = narrow.astype(str).astype(float)
    return table


def read_labelled(program: str, path: Path, request: Request) -> Iterator[Table]:
    """pandas gives the program's missing codes as gaps, and a column with value labels as a categorical."""
    if program == "SPSS":
        import_extra(path, "pyreadstat", "spss")
    read_sas = partial(pd.read_sas, format="sas7bdat", encoding="infer")
    read = {"Stata": pd.read_stata, "SPSS": pd.read_spss, "SAS": read_sas}[program]
    with open_for_library(path, request.options, f"{program} file") as file:
        table = frame_as_file(read(file), str(path))
    for name in sorted(table.nominal):
        values = table.cells[name].cat.categories
        # A measurement with a label on a few codes, such as 99 for "refused", is no set of categories.
        if sum(not isinstance(value, str) for value in values) > _MOST_STEPS:
            table.nominal.remove(name)
    yield table


def read_json_lines(path: Path, request: Request) -> Iterator[Table]:
    """`pandas.read_json` would take the numbers of a column called `date` for dates, and names no line."""
    text, records = read_text(path, request.options), {}
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            with suppress(ValueError, RecursionError):
                records[number] = json.loads(line)
            if not isinstance(records.get(number), dict):
                raise InputError(f'{path}, line {number}: this is no JSON object. Write it as {{"age": 31}}.')
    if not records:
        raise InputError(f"{path}: the file is empty. Export it again.")
    # A key that the first line lacks would come last, where it would pass for the labels.
    last = list(next(iter(records.values())))[-1:]
    names = [*dict.fromkeys(key for record in records.values() for key in record if key not in last), *last]
    limits.check_shape(path, len(records), len(names))
    frame = pd.DataFrame(records.values(), columns=names, dtype=object).infer_objects()
    table = frame_as_file(frame, str(path))
    yield replace(table, cells=table.cells.set_axis(list(records)), row_word="line")


def read_parquet(path: Path, request: Request) -> Iterator[Table]:
    import_extra(path, "pyarrow", "parquet")
    from pyarrow import parquet

    with open_for_library(path, request.options, "Parquet file") as file:
        described = parquet.ParquetFile(file)
        metadata, schema = described.metadata, described.schema_arrow
        if not request.schema:
            limits.check_shape(path, metadata.num_rows, len(schema))
            groups = map(metadata.row_group, range(metadata.num_row_groups))
            limits.check_bytes(path, sum(group.total_byte_size for group in groups))
        table = Table(str(path))
        names = table.name_columns([tidy(name) for name in schema.names])
        text = select_columns(names, request.text)
        written = schema.pandas_metadata or {}
        index = [tidy(name) for name in written.get("index_columns", []) if isinstance(name, str)]
        table.unused = dict.fromkeys(index, "it is the index of the pandas table that was saved")
        saved = written.get("columns", [])
        table.nominal = {tidy(c["field_name"]) for c in saved if c["pandas_type"] == "categorical"}
        # Text stays a dictionary, or one long value would be unpacked on every row that repeats it.
        # Without a buffer size, a whole row group is read at once, and that may be the whole file.
        words = [c.name for c in schema if "string" in str(c.type).split("<")[0] and not request.schema]
        reader = parquet.ParquetFile(file, read_dictionary=words, buffer_size=2**16, pre_buffer=False)
        start = 1
        for batch in reader.iter_batches(request.chunk_rows(len(names)), use_threads=False):
            columns = {name: _as_column(batch[at], name in text) for at, name in enumerate(names)}
            cells = pd.DataFrame(columns, copy=False).set_axis(range(start, start + len(batch)))
            start += len(batch)
            yield replace(table, cells=cells, notes=table.notes.copy())


def _as_column(column: Any, as_written: bool) -> pd.Series:
    from pyarrow import types

    if as_written:
        return pd.Series(column.to_pylist(), dtype=object)  # a float would round long ids among gaps
    if types.is_decimal(column.type):
        column = column.cast("string").cast("float64")  # the direct cast is not correctly rounded
    return column.to_pandas()


def read_libsvm(path: Path, request: Request) -> Iterator[Table]:
    """Each column is named after its index in the file, whether those start at 0 or at 1."""
    # Imported here to keep scikit-learn out of every other load.
    from sklearn.datasets import load_svmlight_file

    content = read_text(path, request.options).encode()
    try:
        X, y = load_svmlight_file(io.BytesIO(b"\n".join(content.splitlines())), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"{path}: this looks like LIBSVM, but a line does not follow it ({error}). Each line is one "
            "numeric label, then index:value pairs in rising order."
        ) from None
    first = 0 if (X.indices == 0).any() else 1
    limits.check_shape(path, X.shape[0], X.shape[1] - first)
    names = [f"{_PREFIX}{index}" for index in range(first, X.shape[1])]
    cells = pd.DataFrame(X[:, first:].toarray(), columns=names, index=range(1, len(y) + 1), copy=False)
    if request.schema:
        # The format leaves zeros out, so a few rows may never mention the last features.
        known = [name for name in request.schema.names if name.startswith(_PREFIX)]
        cells = cells.reindex(columns=cells.columns.union(known), fill_value=0.0)
    yield Table(str(path), cells.assign(label=y), target="label")
