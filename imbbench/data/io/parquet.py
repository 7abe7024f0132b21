"""Parquet files."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pandas as pd

from imbbench.data import limits
from imbbench.data.io.files import import_extra, open_seekable
from imbbench.data.io.wanted import Chunk, Wanted
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.spelling import tidy
from imbbench.data.table import Table, find_column
from imbbench.errors import InputError


def read_parquet(path: Path, options: ReadOptions) -> Table:
    with _opened(path) as file:
        return _read(path, file, options)


def stream_parquet(path: Path, wanted: Wanted) -> Iterator[Chunk]:
    with _opened(path) as file:
        from pyarrow import parquet

        # Without a buffer size, a whole row group is read at once, and that may be the whole file.
        reader = parquet.ParquetFile(file, buffer_size=2**16, pre_buffer=False)
        fields = list(reader.schema_arrow)
        features, extras = wanted.locate(path, [tidy(field.name) for field in fields])
        needed = [fields[position] for position in dict.fromkeys(features + extras)]
        _refuse_nested(path, needed, "Save it as one.")
        start = 1
        for batch in reader.iter_batches(wanted.rows, columns=[f.name for f in needed], use_threads=False):
            index = pd.RangeIndex(start, start + len(batch))
            columns = [_as_column(batch[fields[position].name]) for position in features]
            cells = pd.DataFrame(dict(zip(wanted.schema.names, columns, strict=True)), copy=False)
            text = wanted.as_text([batch[fields[position].name].to_pylist() for position in extras], index)
            yield Chunk(Table(str(path), cells.set_axis(index)), text)
            start = index.stop


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    arrow = import_extra(path, "pyarrow", "parquet")
    with open_seekable(path) as file:
        try:
            yield file
        except (arrow.ArrowException, OSError) as error:
            raise InputError(
                f"{path}: the file is damaged or is no Parquet file ({error}). Export it again."
            ) from None


def _refuse_nested(path: Path, fields: list[Any], remedy: str) -> None:
    for field in fields:
        if field.type.num_fields or "binary" in str(field.type) or "extension" in str(field.type):
            raise InputError(f"{path}, column {field.name!r}: {field.type} is no number or text. {remedy}")


def _read(path: Path, file: Any, options: ReadOptions) -> Table:
    from pyarrow import parquet

    described = parquet.ParquetFile(file)
    metadata, schema = described.metadata, described.schema_arrow
    limits.check_shape(path, metadata.num_rows, len(schema))
    limits.check_bytes(
        path, sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
    )
    names = [tidy(name) for name in schema.names]
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{path}: {count} columns are named {name!r}. Rename them.")
    dropped = {find_column(path, names, wanted, "drop") for wanted in options.drop}
    for option, column in (("groups", options.groups), ("time", options.time)):
        if column is not None:
            dropped.discard(find_column(path, names, column, option))
    fields = [field for field in schema if tidy(field.name) not in dropped]
    _refuse_nested(path, fields, "List it under `drop`.")
    # Text stays a dictionary, or one long value repeated on every row would be unpacked on every row.
    wanted = [field.name for field in fields]
    data = parquet.ParquetFile(file, read_dictionary=wanted).read(columns=wanted)
    columns = {tidy(name): _as_column(data[name]) for name in wanted}

    # pandas stores an index last, where it would pass for the labels.
    written = schema.pandas_metadata or {}
    index = [tidy(name) for name in written.get("index_columns", []) if isinstance(name, str)]
    cells = pd.DataFrame(columns, copy=False).reindex(columns=list(dict.fromkeys(index + names)))
    cells.index += 1
    return Table(
        str(path),
        cells,
        decimal=options.decimal,
        nominal={
            tidy(column["field_name"])
            for column in written.get("columns", [])
            if column["pandas_type"] == "categorical"
        },
        unused=dict.fromkeys(index, "it is the index of the pandas table that was saved"),
    )


def _as_column(column: Any) -> pd.Series:
    from pyarrow import types

    if types.is_decimal(column.type):
        column = column.cast("string").cast("float64")  # the direct cast is not correctly rounded
    cells = column.to_pandas()
    if cells.dtype.kind in "iufM":
        return cells
    return cells.astype("category").cat.rename_categories(str)
