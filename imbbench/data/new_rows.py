"""Read a file of new rows as training read its own, a chunk at a time."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from imbbench.data.conform import conform_table, marked_numbers
from imbbench.data.io.chunks import read_chunks
from imbbench.data.io.files import explained_failures
from imbbench.data.io.wanted import Chunk, Wanted
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.numerals import ambiguous_mark, find_decimal, is_ambiguous
from imbbench.data.parsing.spelling import quoted
from imbbench.data.schema import Column, Schema
from imbbench.data.table import Table
from imbbench.data.tally import Tally
from imbbench.errors import InputError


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
    wanted = Wanted(schema, list(dict.fromkeys(keep)), chunk_size=chunk_size)
    start = 0
    for table, text in settled_chunks(Path(path), wanted, options):
        features, tally = conform_table(schema, table, options.date_order)
        index = pd.RangeIndex(start, start + len(features))
        yield NewRows(features.set_axis(index), text.set_axis(index), tally)
        start = index.stop


def read_text_columns(path: Path, names: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row's number, and its cells in the named columns as the text in the file."""
    schema = Schema(tuple(Column(name, "category") for name in names))
    with explained_failures(path, "utf-8"):
        for chunk in read_chunks(path, Wanted(schema, names), ReadOptions()):
            yield from zip(chunk.text.index, chunk.text.to_numpy().tolist(), strict=True)


def settled_chunks(path: Path, wanted: Wanted, options: ReadOptions) -> Iterator[Chunk]:
    """The file's chunks, each with its decimal mark. There is at least one."""
    decimal: str | None = options.decimal
    is_empty = True
    with explained_failures(path, options.encoding):
        for chunk in read_chunks(path, wanted, options):
            table = chunk.table
            marked = {} if decimal else marked_numbers(table, wanted.schema)
            decimal = table.decimal or decimal or find_decimal(marked)
            table.decimal = decimal or _decimal_of_training(table, marked, wanted.schema)
            is_empty = False
            yield chunk
    if is_empty:
        raise InputError(f"{path}: there are column names but no rows. Export the file again.")


def _decimal_of_training(table: Table, marked: dict[str, str], schema: Schema) -> str | None:
    """For rows that show no decimal mark of their own, though they may hold a number such as 1.234."""
    text = next(filter(is_ambiguous, marked), None)
    if text is None:
        return schema.decimal
    if schema.decimal is None and ("," in text or table.may_group_with_points):
        raise ambiguous_mark(f"{table.source}, column {marked[text]!r}", text)
    if schema.decimal == "," and "." in text and not table.may_group_with_points:
        return "."
    if "," in text or table.may_group_with_points:
        table.notes.append(
            f"Read {quoted(text)} with the training file's decimal mark, {schema.decimal!r}. "
            "`decimal` changes that."
        )
    return schema.decimal
