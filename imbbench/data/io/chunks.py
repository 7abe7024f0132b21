"""Read the wanted columns of a file of new rows, chunk by chunk, in any format."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from imbbench.data.io import arff, excel, parquet
from imbbench.data.io.delimited_stream import stream_delimited
from imbbench.data.io.formats import find_format
from imbbench.data.io.libsvm import FEATURE_PREFIX, read_libsvm
from imbbench.data.io.row_chunks import best_header, chunk_rows
from imbbench.data.io.wanted import Chunk, Wanted
from imbbench.data.options import ReadOptions
from imbbench.data.table import Table


def read_chunks(path: Path, wanted: Wanted, options: ReadOptions) -> Iterator[Chunk]:
    """Options that do not fit the format are passed over, as they may describe the training file."""
    match find_format(path, options.encoding):
        case "delimited":
            return stream_delimited(path, wanted, options)
        case "parquet":
            return parquet.stream_parquet(path, wanted)
        case "excel":
            source, rows, notes = excel.read_cells(path, options.sheet)
            header = best_header([rows], wanted.schema, options.header)[1]
            return chunk_rows(source, iter(rows), replace(header, notes=notes + header.notes), wanted)
        case "arff":
            table, written = arff.read_arff_and_text(path, options)
            return _slices(table, written, wanted)
        case "libsvm":
            table = read_libsvm(path, options)
            # The format leaves zeros out, so a few rows may never mention the last features.
            numbered = pd.Index([name for name in wanted.schema.names if name.startswith(FEATURE_PREFIX)])
            table.cells = table.cells.reindex(columns=table.cells.columns.union(numbered), fill_value=0.0)
            return _slices(table, table.cells, wanted)


def _slices(table: Table, written: pd.DataFrame, wanted: Wanted) -> Iterator[Chunk]:
    """Chunks of a table that had to be read whole."""
    features, extras = wanted.locate(table.source, list(table.cells.columns))
    for start in range(0, len(table.cells), wanted.rows):
        rows = slice(start, start + wanted.rows)
        cells = table.cells.iloc[rows, features].set_axis(wanted.schema.names, axis=1)
        text = wanted.as_text([written.iloc[rows, position].tolist() for position in extras], cells.index)
        yield Chunk(replace(table, cells=cells, nominal=set(), notes=[]), text)
