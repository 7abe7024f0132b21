"""Read new rows through training's schema. A cell that cannot be made to agree with it is an error."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from imbbench.data.io.frames import frame_as_table
from imbbench.data.parsing.categories import match_categories
from imbbench.data.parsing.dates import OrderOf, conform_dates, order_in_file
from imbbench.data.parsing.numbers import (
    is_numeric,
    marked_numbers,
    number_block,
    plain_numbers,
    read_numbers,
)
from imbbench.data.parsing.numerals import find_decimal, is_ambiguous, spell_number
from imbbench.data.parsing.spelling import MARKS_AMONG_NUMBERS, quoted
from imbbench.data.parsing.table import Table, match_names
from imbbench.data.parsing.text_column import TextColumn
from imbbench.data.schema import Column, DateOrder, Schema
from imbbench.data.tally import Tally
from imbbench.errors import InputError
from imbbench.terms import counted, listed

_REMEDY = ", leave the cell empty, or list it under `missing`"


def conform_frame(schema: Schema, frame: pd.DataFrame) -> tuple[pd.DataFrame, Tally]:
    """The frame's features as training saw them, under the frame's index, and what was unusual in them.

    A column gets `UNSEEN` as an extra last category only if it holds a value that training did not have.
    """
    table = select_features(schema, frame_as_table(frame, "The new rows"))
    features, tally = Conformer(schema, lambda: [table], is_frame=True).conform(table)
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

    `chunks` gives the file's features anew. It is called only if a cell cannot be read without the others.
    """

    def __init__(
        self,
        schema: Schema,
        chunks: Callable[[], Iterable[Table]],
        date_order: DateOrder | None = None,
        is_frame: bool = False,
    ) -> None:
        self.schema, self.chunks, self.is_frame = schema, chunks, is_frame
        self.numbers = [column for column in schema.columns if column.kind == "number"]
        dates = [column.name for column in schema.columns if column.kind == "date"]
        self.order_of: OrderOf = order_in_file(chunks, dates, date_order)
        self.decimal: str | None = None
        self.is_decimal_settled = False

    def conform(self, table: Table) -> tuple[pd.DataFrame, Tally]:
        table.decimal = table.decimal or self._decimal(table)
        missing, others = self.schema.missing, {}
        unseen: Counter[str] = Counter()
        examples = {}
        for column in self.schema.columns:
            name = column.name
            if column.kind == "category":
                others[name], new_values = match_categories(table, column, self.schema, self.is_frame)
                if new_values:
                    unseen[name], examples[name] = new_values.total(), next(iter(new_values))
            elif column.kind == "date":
                others[name] = conform_dates(table, column, missing, self.order_of, _REMEDY, self.is_frame)
        features = pd.concat([self._numbers(table), pd.DataFrame(others, copy=False)], axis=1)[
            self.schema.names
        ]
        is_gap = features.isna()
        gaps, empty_rows = is_gap.sum(), int(is_gap.all(axis=1).sum())
        notes = tuple(table.notes)
        return features, Tally(
            len(features), dict(unseen), gaps[gaps > 0].to_dict(), examples, notes, empty_rows
        )

    def _decimal(self, table: Table) -> str | None:
        """The first that the file shows. If it shows none, 1.234 is read as in training."""
        names = [column.name for column in self.numbers if not column.is_empty]
        if self.is_decimal_settled or not (marked := marked_numbers(table, names)):
            return self.decimal
        self.is_decimal_settled = True
        self.decimal = find_decimal(marked) or next(
            filter(None, (find_decimal(marked_numbers(chunk, names)) for chunk in self.chunks())), None
        )
        doubtful = [
            cell for cell in marked if is_ambiguous(cell) and ("," in cell or table.may_group_with_points)
        ]
        if self.decimal is None and doubtful and self.schema.decimal:
            self.decimal = self.schema.decimal
            table.notes.append(
                f"Read {quoted(doubtful[0])} with the training file's decimal mark, {self.decimal!r}. "
                "`decimal` changes that."
            )
        return self.decimal

    def _numbers(self, table: Table) -> pd.DataFrame:
        dtypes, names = table.cells.dtypes.to_dict(), [column.name for column in self.numbers]
        parsed = {
            column.name: self._parse(table, column)
            for column in self.numbers
            if column.is_empty or not is_numeric(dtypes[column.name])
        }
        block = table.cells[names].assign(**parsed) if parsed else table.cells[names]
        values = number_block(table, block, self.schema.missing)
        for column, cells in zip(self.numbers, values.T, strict=True):
            if column.gap_values:
                cells[np.isin(cells, column.gap_values)] = np.nan
            if column.is_flag:
                cells[np.isnan(cells)] = 0.0
            if (
                column.largest
                and is_numeric(dtypes[column.name])
                and (large := abs(cells) > column.largest).any()
            ):
                raise InputError(
                    f"{table.place(int(large.argmax()), column.name)}: the training rows held percentages, and "
                    f"{spell_number(cells[large][0])} may be one or a fraction. Write it as text, such as 5%."
                )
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
