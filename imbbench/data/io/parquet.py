"""Parquet files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from imbbench.data import limits
from imbbench.data.io.files import damage_explained, import_extra, open_seekable
from imbbench.data.io.request import Request
from imbbench.data.parsing.spelling import tidy
from imbbench.data.parsing.table import Table, select_columns


def read_parquet(path: Path, request: Request) -> Iterator[Table]:
    import_extra(path, "pyarrow", "parquet")
    from pyarrow import parquet

    with open_seekable(path) as file, damage_explained(path, "Parquet file"):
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
        table.nominal = {
            tidy(c["field_name"]) for c in written.get("columns", []) if c["pandas_type"] == "categorical"
        }
        # Text stays a dictionary, or one long value would be unpacked on every row that repeats it.
        # Without a buffer size, a whole row group is read at once, and that may be the whole file.
        words = (
            []
            if request.schema
            else [each.name for each in schema if "string" in str(each.type).split("<")[0]]
        )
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
