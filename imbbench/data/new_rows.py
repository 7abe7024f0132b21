"""Read new rows through training's schema. A cell that cannot be made to agree with it is an error."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbbench.data.io.files import Request
from imbbench.data.io.frames import frame_as_table
from imbbench.data.io.reader import read_chunks
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.categories import match_categories
from imbbench.data.parsing.dates import Chunks, OrderOf, conform_dates, order_in_file
from imbbench.data.parsing.numbers import (
    find_decimal,
    is_ambiguous,
    is_numeric,
    marked_numbers,
    number_block,
    plain_numbers,
    read_numbers,
)
from imbbench.data.parsing.spelling import MARKS_AMONG_NUMBERS, as_text, quoted
from imbbench.data.parsing.table import Table, TextColumn, match_names
from imbbench.data.schema import Column, DateOrder, Schema
from imbbench.errors import InputError, suggest
from imbbench.terms import counted, listed

_MOST_NOTES = 20
_REMEDY = ", leave the cell empty, or list it under `missing`"


@dataclass(frozen=True)
class Tally:
    """Tallies add up over chunks: `sum(tallies, Tally())`."""

    rows: int = 0
    unseen: dict[str, int] = field(default_factory=dict)
    """By column, the cells whose category training did not have."""
    gaps: dict[str, int] = field(default_factory=dict)
    """By column, the cells without a value."""
    examples: dict[str, str] = field(default_factory=dict)
    """By column, the first unseen category."""
    notes: tuple[str, ...] = ()
    """What the reader skipped or decided."""
    empty_rows: int = 0
    """The rows without a value in any feature."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.rows + other.rows,
            dict(Counter(self.unseen) + Counter(other.unseen)),
            dict(Counter(self.gaps) + Counter(other.gaps)),
            other.examples | self.examples,
            tuple(dict.fromkeys(self.notes + other.notes))[:_MOST_NOTES],
            self.empty_rows + other.empty_rows,
        )

    def sentences(self) -> list[str]:
        """Empty if nothing was unusual."""
        sentences = list(self.notes)
        if self.unseen:
            cells = _by_column(self.unseen, self.examples)
            sentences.append(f"The training rows did not have the category of {cells}.")
        if self.gaps:
            sentences.append(f"There is no value in {_by_column(self.gaps, {})}.")
        if self.empty_rows:
            sentences.append(
                f"Every feature is empty in {counted(self.empty_rows, 'row')}. Such a row is kept, so that the "
                "output lines up with the input, but its score says nothing about it."
            )
        return sentences


def _by_column(counts: dict[str, int], examples: dict[str, str]) -> str:
    such = {name: f" (such as {quoted(example)})" for name, example in examples.items()}
    columns = (f"{count:,} in {name!r}{such.get(name, '')}" for name, count in Counter(counts).most_common())
    return f"{counted(sum(counts.values()), 'cell')}: {listed(columns, 6)}"


class NewRows(NamedTuple):
    """A chunk of a file. Both frames are indexed by position among the file's data rows, from 0."""

    features: pd.DataFrame
    table: Table
    """All of the chunk's columns, as they were read."""
    keep: tuple[str, ...]
    tally: Tally

    @property
    def kept(self) -> pd.DataFrame:
        """The columns named in `keep`, as the text in the file."""
        return _as_text(self.table, self.keep).set_axis(self.features.index)


def read_new_rows(
    source: str | os.PathLike[str] | pd.DataFrame,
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
    chunks = partial(new_chunks, source if isinstance(source, pd.DataFrame) else Path(source), request)
    conformer, start = Conformer(schema, chunks, options.date_order), 0
    for table in chunks():
        features, tally = conformer.conform(table)
        index = pd.RangeIndex(start, start + len(features))
        yield NewRows(features.set_axis(index), table, request.text, tally)
        start = index.stop


def read_text_columns(path: Path, names: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row's number, and its cells in the named columns as the text in the file."""
    schema = Schema(tuple(Column(name, "category") for name in names))
    for table in new_chunks(path, Request(ReadOptions(), schema, tuple(names))):
        text = _as_text(select_features(schema, table), names)
        yield from zip(text.index, text.to_numpy().tolist(), strict=True)


def new_chunks(source: Path | pd.DataFrame, request: Request) -> Iterator[Table]:
    """None of them is longer than was asked for."""
    for table in read_chunks(source, request) if isinstance(source, Path) else [_given(source)]:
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
        raise InputError(f"{table.source}: there are {filled[-1] + 1} columns, not {width}. {remedy}")
    if schema.target and schema.target in table.cells:
        match_labels(table, schema.target, schema, False, f"{remedy} The label may be left empty.")


def match_labels(table: Table, name: str, schema: Schema, as_written: bool, remedy: str) -> np.ndarray:
    """Each row's position among training's labels, or -1 if it has no label."""
    labels, unknown = match_categories(table, Column(name, "category", schema.labels, as_written), schema)
    for label in unknown:
        fault = f"the training file has no label {quoted(label)}. {suggest(label, schema.labels)} {remedy}"
        raise table.error(int((labels.codes == len(schema.labels)).argmax()), name, fault)
    return labels.codes


def _as_text(table: Table, names: Sequence[str]) -> pd.DataFrame:
    columns = {}
    for wanted in names:
        cells = table.cells[table.find(wanted, "keep")]
        columns[wanted] = cells.fillna("") if cells.dtype == "str" else list(map(as_text, cells.tolist()))
    return pd.DataFrame(columns, index=table.cells.index, dtype="str")


def _given(frame: pd.DataFrame) -> Table:
    return replace(frame_as_table(frame, "The new rows"), is_frame=True)


def conform_frame(schema: Schema, frame: pd.DataFrame) -> tuple[pd.DataFrame, Tally]:
    """The frame's features as training saw them, under the frame's index, and what was unusual in them.

    A column gets `UNSEEN` as an extra last category only if it holds a value that training did not have.
    """
    table = _given(frame)
    features, tally = Conformer(schema, lambda: [table], None).conform(table)
    return features.set_axis(frame.index), tally


def select_features(schema: Schema, table: Table) -> Table:
    """The schema's columns, under the schema's names."""
    names: Collection[str] = table.cells.columns
    matches = match_names(names, schema.names)
    if absent := [name for name in schema.names if name not in matches]:
        spare = list(pd.Index(names).difference(list(matches.values()), sort=False))
        hint = f", or rename the unused columns: {listed(map(repr, spare), 10)}" if spare else ""
        raise InputError(
            f"{table.source}: {counted(len(absent), 'needed column')} cannot be found: "
            f"{listed(map(repr, absent), 100)}. Add what is missing{hint}."
        )
    for name in table.repeated.intersection(matches.values()):
        if f"{name}.1" not in schema.file_columns:
            raise InputError(f"{table.source}: several columns are named {name!r}. Rename all but one.")
    cells = table.cells[[matches[name] for name in schema.names]].set_axis(schema.names, axis=1)
    return replace(
        table, cells=cells, nominal=set(), declared=set(), follows_training=True, notes=[*table.notes]
    )


class Conformer:
    """Conforms the chunks of one file, with one decimal mark and one order of dates for them all.

    `chunks` gives the file's chunks anew. It is called only if a cell cannot be read without the others.
    """

    def __init__(self, schema: Schema, chunks: Chunks, order: DateOrder | None) -> None:
        self.schema, self.chunks = schema, lambda: (select_features(schema, each) for each in chunks())
        self.numbers = [column for column in schema.columns if column.kind == "number"]
        dates = [column.name for column in schema.columns if column.kind == "date"]
        self.order_of: OrderOf = order_in_file(self.chunks, dates, order)
        self.decimal: str | None = None
        self.is_decimal_settled = False

    def conform(self, table: Table) -> tuple[pd.DataFrame, Tally]:
        table = select_features(self.schema, table)
        table.decimal = table.decimal or self._decimal(table)
        missing, others = self.schema.missing, {}
        unseen: Counter[str] = Counter()
        examples = {}
        for column in self.schema.columns:
            name = column.name
            if column.kind == "category":
                others[name], new_values = match_categories(table, column, self.schema)
                if new_values:
                    unseen[name], examples[name] = new_values.total(), next(iter(new_values))
            elif column.kind == "date":
                others[name] = conform_dates(table, column, missing, self.order_of, _REMEDY)
        features = pd.concat([self._numbers(table), pd.DataFrame(others, copy=False)], axis=1)
        is_gap = (features := features[self.schema.names]).isna()
        gaps, empty_rows = is_gap.sum().loc[lambda count: count > 0].to_dict(), int(is_gap.all(axis=1).sum())
        return features, Tally(len(features), dict(unseen), gaps, examples, tuple(table.notes), empty_rows)

    def _decimal(self, table: Table) -> str | None:
        """The first that the file shows. If it shows none, 1.234 is read as in training."""
        names = [column.name for column in self.numbers if not column.is_empty]
        if self.is_decimal_settled or not (marked := marked_numbers(table, names)):
            return self.decimal
        self.is_decimal_settled = True
        shown = (find_decimal(marked_numbers(chunk, names)) for chunk in self.chunks())
        self.decimal = find_decimal(marked) or next(filter(None, shown), None)
        doubtful = (cell for cell in marked if "," in cell or table.may_group_with_points)
        if not self.decimal and self.schema.decimal and (cell := next(filter(is_ambiguous, doubtful), "")):
            self.decimal = self.schema.decimal
            read = f"Read {quoted(cell)} with the training file's decimal mark, {self.decimal!r}"
            table.notes.append(f"{read}. `decimal` changes that.")
        return self.decimal

    def _numbers(self, table: Table) -> pd.DataFrame:
        dtypes, names = table.cells.dtypes.to_dict(), [column.name for column in self.numbers]
        spelt = [column for column in self.numbers if column.is_empty or not is_numeric(dtypes[column.name])]
        parsed = {column.name: self._parse(table, column) for column in spelt}
        block = table.cells[names].assign(**parsed) if parsed else table.cells[names]
        values = number_block(table, block, self.schema.missing)
        for column, cells in zip(self.numbers, values.T, strict=True):
            if column.gap_values:
                cells[np.isin(cells, column.gap_values)] = np.nan
            if column.is_flag:
                cells[np.isnan(cells)] = 0.0
            if column.largest and column.name not in parsed and (large := abs(cells) > column.largest).any():
                doubt = f"training had percentages, and {cells[large][0]:g} may be one or a fraction"
                raise table.error(int(large.argmax()), column.name, f"{doubt}. Write it as text, such as 5%.")
        return pd.DataFrame(values, columns=names, copy=False)

    def _parse(self, table: Table, column: Column) -> np.ndarray:
        if not (column.unit or column.is_empty) and (plain := plain_numbers(table, column.name)) is not None:
            return plain.to_numpy(np.float64)
        text = TextColumn(table, column.name, self.schema.missing)
        if not column.is_empty:
            return read_numbers(text, _REMEDY, column)[0]
        if text.used(MARKS_AMONG_NUMBERS):
            text.note("its values are passed over, since it was empty in training.")
        return np.full(len(table.cells), np.nan)
