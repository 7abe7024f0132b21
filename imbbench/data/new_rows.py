"""Read a file of new rows as training read its own, a chunk at a time."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench.data.conform import Conformer, select_features
from imbbench.data.io.reader import read_chunks
from imbbench.data.io.request import Request
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.categories import match_categories
from imbbench.data.parsing.numerals import as_text
from imbbench.data.parsing.spelling import quoted
from imbbench.data.parsing.table import Table, match_column
from imbbench.data.schema import Column, Schema
from imbbench.data.tally import Tally
from imbbench.errors import InputError, suggest


@dataclass(frozen=True, eq=False)
class NewRows:
    """A chunk of a file. Both frames are indexed by position among the file's data rows, from 0."""

    features: pd.DataFrame
    kept: pd.DataFrame
    """The columns named in `keep`, as the text in the file."""
    tally: Tally


def read_new_rows(
    path: str | os.PathLike[str],
    schema: Schema,
    options: ReadOptions | None = None,
    keep: Sequence[str] = (),
    chunk_size: int | None = None,
) -> Iterator[NewRows]:
    """One row for each of the file's data rows, in order. `chunk_size` counts rows.

    Of the `options`, only those on how a file is written count: `encoding`, `separator`, `decimal`, `header`,
    `sheet`, `date_order` and `missing`. An error may come with any chunk.
    """
    options = options or ReadOptions()
    schema = schema.with_missing(options.missing)
    request = Request(options, schema, tuple(dict.fromkeys(keep)), chunk_size)
    conformer = Conformer(
        schema,
        lambda: (select_features(schema, each) for each in new_chunks(Path(path), request)),
        options.date_order,
    )
    start = 0
    for table in new_chunks(Path(path), request):
        features, tally = conformer.conform(select_features(schema, table))
        index = pd.RangeIndex(start, start + len(features))
        yield NewRows(features.set_axis(index), _as_text(table, request.text).set_axis(index), tally)
        start = index.stop


def read_text_columns(path: Path, names: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row's number, and its cells in the named columns as the text in the file."""
    schema = Schema(tuple(Column(name, "category") for name in names))
    for table in new_chunks(path, Request(ReadOptions(), schema, tuple(names))):
        text = _as_text(select_features(schema, table), names)
        yield from zip(text.index, text.to_numpy().tolist(), strict=True)


def new_chunks(path: Path, request: Request) -> Iterator[Table]:
    """The file's chunks, none of them longer than was asked for."""
    for table in read_chunks(path, request):
        if request.schema and table.unnamed.issuperset(table.cells.columns):
            _refuse_shifted(table, request.schema)
        rows = request.chunk_rows(table.cells.shape[1])
        for start in range(0, len(table.cells), rows):
            yield replace(table, cells=table.cells.iloc[start : start + rows])


def _refuse_shifted(table: Table, schema: Schema) -> None:
    """Without names, only the width and the place of the labels show that the columns are training's."""
    if not (schema.file_columns and schema.file_columns[-1].startswith("column ")):
        return
    remedy = "The file has no header, so its columns must be those of the training file, in their order."
    width = int(schema.file_columns[-1].split()[-1])
    if (filled := np.flatnonzero(table.cells.notna().any())).size and filled[-1] >= width:
        raise InputError(
            f"{table.source}: there are {filled[-1] + 1} columns, and training had {width}. {remedy}"
        )
    if schema.target and schema.target in table.cells:
        labels, unknown = match_categories(table, Column(schema.target, "category", schema.labels), schema)
        if unknown:
            place = table.place(int((labels.codes == len(schema.labels)).argmax()), schema.target)
            raise InputError(
                f"{place}: {quoted(next(iter(unknown)))} stands where training had its labels. {remedy} "
                "The label may be left empty."
            )


def _as_text(table: Table, names: Sequence[str]) -> pd.DataFrame:
    columns = {}
    for wanted in names:
        cells = table.cells[extra_column(table, wanted, "to keep")]
        columns[wanted] = cells.fillna("") if cells.dtype == "str" else list(map(as_text, cells.tolist()))
    return pd.DataFrame(columns, index=table.cells.index, dtype="str")


def extra_column(table: Table, wanted: str, purpose: str) -> str:
    """`purpose` finishes the sentence "there is no column 'x' ..."."""
    names = list(table.cells.columns)
    if (name := match_column(wanted, names)) is None:
        raise InputError(f"{table.source}: there is no column {wanted!r} {purpose}. {suggest(wanted, names)}")
    return name
