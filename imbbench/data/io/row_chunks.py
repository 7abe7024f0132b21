"""Cut the rows of a CSV file or a sheet into chunks of new rows.

The names and types that training saw settle what its own reader must judge from many rows, so a file of one
row reads like any other.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from imbbench.data.conform import match_names
from imbbench.data.io.header import HEAD_ROWS, Header
from imbbench.data.io.margins import MOST_FOOTER_ROWS, SUMMARY, footer_note
from imbbench.data.io.wanted import Chunk, Wanted
from imbbench.data.parsing.categories import known_categories
from imbbench.data.parsing.dates import DATE
from imbbench.data.parsing.numerals import is_number
from imbbench.data.parsing.spelling import MARKS_AMONG_NUMBERS, caseless, tidy, tidy_row
from imbbench.data.schema import Column, Schema
from imbbench.data.table import Table
from imbbench.errors import InputError
from imbbench.terms import counted

Row = Sequence[Any]
"""Text or numbers. An empty cell is an empty text."""
NumberedRow = tuple[int, Row]


def best_header(readings: Iterable[Sequence[Row]], schema: Schema, given: int | None) -> tuple[int, Header]:
    """Among several readings of a file's first rows, the one and its row that has most of the names."""
    names = schema.names
    has_no_names = given == 0 or all(re.fullmatch(r"column \d+", name) for name in names)
    most, best = (-1, 0), (0, Header([], 0, []))
    for reading, rows in enumerate(readings):
        for number, row in enumerate(rows[: (given or 0) + HEAD_ROWS], 1):
            cells = tidy_row(list(map(str, row)))
            matched = len(match_names(cells, names))
            if matched == len(names):
                return reading, Header(cells, number, [])
            # Without any match, the first reading's fullest row gives the names for the message.
            rank = (matched, sum(map(bool, cells)) if matched or not reading else 0)
            if rank > most:
                most, best = rank, (reading, Header(cells, number, []))
    return (0, Header([], given or 0, [])) if has_no_names and not most[0] else best


def chunk_rows(source: str, rows: Iterator[Row], header: Header, wanted: Wanted) -> Iterator[Chunk]:
    """`rows` are all of the file's, from its first."""
    notes = list(header.notes)
    numbered = islice(enumerate(rows, 1), header.skip, None)
    head = list(islice(numbered, HEAD_ROWS))
    spelt = [header.names] if header.names else [row for _, row in head]
    width = max((position + 1 for row in spelt for position, _ in _filled(row)), default=0)
    if not header.names:  # the last columns may be empty in all of these rows
        known = max(
            int(name.split()[-1]) if name.startswith("column ") else 0 for name in wanted.schema.names
        )
        width = max(width, min(known, max(map(len, spelt), default=0)))
    padded = (header.names + [""] * width)[:width]
    names = [name or f"column {number}" for number, name in enumerate(padded, 1)]
    features, extras = wanted.locate(source, names)
    has_labels = bool(match_names(names, [wanted.schema.target] if wanted.schema.target else []))

    data = _data_rows((row for part in (head, numbered) for row in part), width, has_labels, notes)
    data = _without_footer(data, width, dict(zip(features, wanted.schema.columns, strict=True)), notes)
    while batch := list(islice(data, wanted.rows)):
        index = pd.Index([number for number, _ in batch])
        fitted = (row if len(row) == width else _fit(source, number, row, width) for number, row in batch)
        columns = list(zip(*fitted, strict=True))
        grid = np.array([columns[position] for position in features], dtype=object).T
        cells = pd.DataFrame(grid, index=index, columns=wanted.schema.names, dtype=object, copy=False)
        text = wanted.as_text([columns[position] for position in extras], index)
        yield Chunk(Table(source, cells, notes=notes.copy()), text)


def _filled(row: Row) -> list[tuple[int, Any]]:
    return [(position, cell) for position, cell in enumerate(row) if tidy(str(cell))]


def _data_rows(
    rows: Iterator[NumberedRow], width: int, has_labels: bool, notes: list[str]
) -> Iterator[NumberedRow]:
    """A blank line is no row. A row of empty cells is one, unless the file has labels, as a training file."""
    blank_lines: list[NumberedRow] = []
    for number, row in rows:
        if (row and str(row[0]).strip()) or _filled(row) or (len(row) >= width and not has_labels):
            yield from blank_lines
            blank_lines.clear()
            yield number, row
        elif width == 1:  # here a blank line is how a gap is written, if more rows follow
            blank_lines.append((number, [""]))
        elif len(row) > 1 and (note := "Skipped the rows in which every cell is empty.") not in notes:
            notes.append(note)


def _fit(source: str, number: int, row: Row, width: int) -> Row:
    if len(row) < width:
        raise InputError(
            f"{source}, row {number}: the row has {counted(len(row), 'cell')} where the table has "
            f"{width} columns. Give it an empty cell for each missing value, or delete it."
        )
    if _filled(row[width:]):
        raise InputError(
            f"{source}, row {number}: there are {len(row)} cells where the table has {width} columns. "
            "Put quotes around any cell that holds the separator."
        )
    return row[:width]


def _without_footer(
    rows: Iterator[NumberedRow], width: int, columns: dict[int, Column], notes: list[str]
) -> Iterator[NumberedRow]:
    held = deque(islice(rows, MOST_FOOTER_ROWS + 1))
    for row in rows:
        held.append(row)
        yield held.popleft()
    tail = list(held)
    end = len(tail)
    skipped: list[str] = []
    for position in range(len(tail) - 1, 0, -1):
        number, cells = tail[position]
        if filled := _filled(cells):
            above = [earlier for _, earlier in tail[:position] if len(earlier) >= width]
            follows_gap = tail[position - 1][0] < number - 1 or not _filled(tail[position - 1][1])
            if width == 1 or not _is_footer(filled, len(cells) < width or follows_gap, above, columns):
                break
            skipped.insert(0, footer_note(number, filled[0][1]))
            end = position
        elif end == position + 1 and skipped:
            end = position
    notes += skipped
    yield from tail[:end]


def _is_footer(
    filled: list[tuple[int, Any]], stands_apart: bool, above: list[Row], columns: dict[int, Column]
) -> bool:
    """Whether a last row is a total or a footnote. In doubt it is data, so that no row goes unscored."""
    position, caption = filled[0]
    if not isinstance(caption, str) or is_number(tidy(caption)) or DATE.fullmatch(tidy(caption)):
        return False
    if caseless(tidy(caption)) in MARKS_AMONG_NUMBERS:
        return False
    for place, cell in filled:
        text = tidy(str(cell))
        is_known = place in columns and known_categories(columns[place], None).code(text, cell) is not None
        if not is_number(text) and (is_known or any(cell in row[place : place + 1] for row in above)):
            return False
    kind = columns[position].kind if position in columns else None
    if len(filled) == 1:
        return stands_apart or kind in ("number", "date")
    # Of the captions, only this one is also a usual category.
    if kind == "category" and caseless(tidy(caption)) == "average":
        return stands_apart or not set(columns) <= {place for place, _ in filled}
    return bool(SUMMARY.fullmatch(tidy(caption)))
