"""Read a table of new rows with the column types that training settled."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

import pandas as pd

from imbbench.data.parsing.categories import match_categories
from imbbench.data.parsing.columns import is_numeric, number_block, read_number_columns, read_timestamps
from imbbench.data.parsing.dates import DateOrder
from imbbench.data.parsing.numerals import find_decimal
from imbbench.data.parsing.spelling import caseless, tidy
from imbbench.data.schema import Schema
from imbbench.data.table import Table, frame_as_table
from imbbench.data.tally import Tally
from imbbench.errors import InputError
from imbbench.terms import counted, listed

_CELLS_FOR_DECIMAL = 2000


def conform_frame(schema: Schema, frame: pd.DataFrame) -> tuple[pd.DataFrame, Tally]:
    table = frame_as_table(frame, "The new rows")
    sources = locate_columns(table.source, table.cells.columns, schema.names)
    table.refuse_repeated(sources)
    table.cells = table.cells[sources].set_axis(schema.names, axis=1)
    table.decimal = find_decimal(marked_numbers(table, schema)) or schema.decimal
    features, tally = conform_table(schema, table, from_pandas=True)
    return features.set_axis(frame.index), tally


def match_names(names: Iterable[str], wanted: Sequence[str]) -> dict[str, str]:
    """The name that stands for each wanted one, if any does. Case and padding count only to break a tie."""
    present = set(names)
    matches = {name: name for name in wanted if name in present}
    if len(matches) < len(wanted):
        alike = defaultdict(list)
        for name in present - set(matches):
            alike[caseless(tidy(name))].append(name)
        for name in wanted:
            if name not in matches and len(alike[caseless(tidy(name))]) == 1:
                matches[name] = alike.pop(caseless(tidy(name)))[0]
    return matches


def locate_columns(source: object, names: Collection[str], wanted: Sequence[str]) -> list[str]:
    matches = match_names(names, wanted)
    if absent := [name for name in wanted if name not in matches]:
        used = set(matches.values())
        spare = [name for name in names if name not in used]
        hint = f", or rename the unused columns: {listed(map(repr, spare), 10)}" if spare else ""
        raise InputError(
            f"{source}: {counted(len(absent), 'needed column')} cannot be found: "
            f"{listed(map(repr, absent), 100)}. Add what is missing{hint}."
        )
    return [matches[name] for name in wanted]


def marked_numbers(table: Table, schema: Schema) -> dict[str, str]:
    """Some texts of the numeric columns that hold a point or a comma, each with its column's name."""
    dtypes = table.cells.dtypes.to_dict()
    names = [c.name for c in schema.columns if c.kind == "number" and not is_numeric(dtypes[c.name])]
    marked: dict[str, str] = {}
    for name, cells in zip(names, table.cells[names].to_numpy(object).T, strict=True):
        with_mark = (cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell))
        marked |= dict.fromkeys(islice(with_mark, max(2, _CELLS_FOR_DECIMAL // len(names))), name)
    return {tidy(text): name for text, name in marked.items()}


def conform_table(
    schema: Schema, table: Table, date_order: DateOrder | None = None, from_pandas: bool = False
) -> tuple[pd.DataFrame, Tally]:
    """`table` has the schema's columns under the schema's names. `date_order` overrides training's."""
    table.follows_training = True
    dtypes = table.cells.dtypes.to_dict()
    # The notes on spelling that training gives would come again with every chunk.
    notes, table.notes = table.notes, []
    ready, spelt, others = [], [], {}
    unseen: Counter[str] = Counter()
    examples = {}
    for column in schema.columns:
        name = column.name
        if column.kind == "category":
            others[name], new_values = match_categories(table, column, schema, notes, from_pandas)
            if new_values:
                unseen[name], examples[name] = new_values.total(), next(iter(new_values))
        elif column.kind == "date":
            others[name] = read_timestamps(table, name, schema.missing, date_order or column.date_order)[0]
        elif is_numeric(dtypes[name]):
            ready.append(name)
        else:
            spelt.append(name)
    numbers = number_block(table, ready, read_number_columns(table, spelt, schema.missing), schema.missing)
    if flags := [column.name for column in schema.columns if column.is_flag and column.kind == "number"]:
        numbers = pd.concat([numbers.drop(columns=flags), numbers[flags].fillna(0.0)], axis=1)
    features = pd.concat([numbers, pd.DataFrame(others, copy=False)], axis=1)[schema.names]
    is_gap = features.isna()
    gaps, empty_rows = is_gap.sum(), int(is_gap.all(axis=1).sum())
    tally = Tally(len(features), dict(unseen), gaps[gaps > 0].to_dict(), examples, tuple(notes), empty_rows)
    return features, tally
