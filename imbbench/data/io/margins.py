"""Cut a table out of the grid around it: empty rows and columns, totals, footnotes and row numbers."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from imbbench.data.io.header import HEAD_ROWS, Header
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.numerals import is_number
from imbbench.data.parsing.spelling import caseless, match, quoted, tidy
from imbbench.data.table import Table
from imbbench.errors import InputError

SUMMARY = re.compile(r"((grand|sub) ?)?(totals?|sum|summe|gesamt|average|mean|median|count):?", re.IGNORECASE)
MOST_FOOTER_ROWS = 20


def column_names(source: str, header: Header, width: int) -> list[str]:
    padded = (header.names + [""] * width)[:width]
    names = [name or f"column {number}" for number, name in enumerate(padded, 1)]
    for name, count in Counter(names).items():
        if count > 1:
            first, second = [number for number, other in enumerate(names, 1) if other == name][:2]
            raise InputError(
                f"{source}, row {header.skip}: columns {first} and {second} are both named {quoted(name)}. "
                "Rename one, or set `header` if the names are in another row."
            )
    return names


def cut_table(
    source: str, grid: pd.DataFrame, header: Header, decimal: str | None, options: ReadOptions
) -> Table:
    """`grid` holds every row below the header, numbered, under the names of `column_names`."""
    table = Table(source, _without_empty_rows(grid), decimal=decimal, notes=list(header.notes))
    _cut_footer(table, _label_column(list(grid.columns), header, options))
    named = max((number for number, name in enumerate(header.names, 1) if name), default=0)
    given = set(header.names)
    for number, name in enumerate(grid.columns.tolist(), 1):
        if name in given:
            continue
        filled = table.cells[name].notna().to_numpy()
        if not filled.any():
            table.cells = table.cells.drop(columns=name)
        elif number > named > 0:
            raise InputError(
                f"{source}, row {table.cells.index[filled.argmax()]}: there is a value in column {number}, "
                f"but the names end at column {named}. Name the column, or put quotes around any cell that "
                "holds the separator."
            )
    if named and table.cells.shape[1]:
        _mark_row_labels(table, header)
    return table


def _without_empty_rows(grid: pd.DataFrame) -> pd.DataFrame:
    empty = np.ones(len(grid), dtype=bool)
    # Numbers come first: they are the quickest to look through, and leave few rows in doubt.
    dtypes = grid.dtypes.to_dict()
    for name in sorted(dtypes, key=lambda name: dtypes[name].kind not in "iuf"):
        cells = grid[name] if empty.all() else grid[name][empty]
        blank = cells.isna() if cells.dtype.kind in "iuf" else cells.isna() | (cells.str.strip() == "")
        empty[empty.copy()] = blank.to_numpy()
        if not empty.any():
            return grid
    # A slice copies nothing, and empty rows are mostly at the end.
    filled = len(grid) - int(empty.sum())
    return grid.iloc[:filled] if empty[filled:].all() else grid[~empty]


def _label_column(names: list[str], header: Header, options: ReadOptions) -> str | None:
    """The column that will hold the labels, if the options are right. They are checked later."""

    def find(wanted: str) -> str | None:
        return match(wanted, names) or match(f"column {wanted}", names)

    if options.target is not None:
        return find(options.target)
    taken = {find(wanted) for wanted in (*options.drop, options.groups, options.time) if wanted}
    return next((name for name in reversed(header.names or names) if name and name not in taken), None)


def footer_note(number: object, caption: str) -> str:
    return f"Skipped row {number}, a total or footnote below the table: {quoted(caption)}."


def _is_labelled_data(cells: pd.DataFrame, name: str, label_column: str | None) -> bool:
    """Whether the last row, whose cell in column `name` reads like a caption, has a label that others have."""
    if label_column in (None, name):
        return False
    label, caption = cells[label_column].iloc[-1], cells[name].iloc[-1]
    above = cells[name].iloc[:-1].iloc[:HEAD_ROWS].dropna().tolist()
    if pd.isna(label) or sum(is_number(tidy(str(cell))) for cell in above) > len(above) / 2:
        return False
    if not (cells[label_column].iloc[:-1] == label).any():
        return False
    # The median of numbered classes is one of them, and a rounded mean may be. Neither stands among ids.
    is_numbered = is_number(tidy(str(label)))
    return not is_numbered or (caseless(tidy(caption)) != "median" and not cells[name].is_unique)


def _cut_footer(table: Table, label_column: str | None) -> None:
    notes: list[str] = []
    for _ in range(min(MOST_FOOTER_ROWS, len(table.cells) - 1)):
        row = table.cells.iloc[-1].dropna()
        name, first = row.index[0], row.iloc[0]
        if not isinstance(first, str):
            break
        if len(row) > 1 and not SUMMARY.fullmatch(tidy(first)):
            break
        if (table.cells[name] == first).sum() > 1:
            break  # a category of that column, not a caption
        if _is_labelled_data(table.cells, name, label_column):
            notes.insert(
                0, f"Kept row {row.name}, {quoted(first)}, as it has a label. If it is a total, delete it."
            )
            break
        notes.insert(0, footer_note(row.name, first))
        table.cells = table.cells.iloc[:-1]
    table.notes += notes


def _mark_row_labels(table: Table, header: Header) -> None:
    """pandas and R write row labels as a first column without a name, later called 'Unnamed: 0'."""
    for position, name in enumerate(table.cells.columns.tolist()):
        if name.startswith("Unnamed: 0") or (position == 0 and name not in header.names):
            cells = table.cells[name]
            if cells.eq(cells.round()).all() if cells.dtype.kind in "iuf" else cells.is_unique:
                table.unused[name] = "it has no name and looks like row labels"
