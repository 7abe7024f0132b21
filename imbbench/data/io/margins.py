"""Cut a table out of the grid of a text file or a sheet: past its empty rows, totals and footnotes."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from imbbench.data.io.header import Header
from imbbench.data.io.request import Request
from imbbench.data.parsing.dates import DATE
from imbbench.data.parsing.numerals import as_text, is_number
from imbbench.data.parsing.spelling import MARKS_AMONG_NUMBERS, caseless, quoted, tidy
from imbbench.data.parsing.table import Table
from imbbench.errors import InputError
from imbbench.terms import counted

_SUMMARY = re.compile(
    r"((grand|sub) ?)?(?P<total>totals?|gesamt)|sum|summe|count|(?P<middle>average|mean|median)"
)
_REMARK = re.compile(r"[*†©#]|\w[\w ]*: ")
_MOST_FOOTER_ROWS = 20


class Grid(NamedTuple):
    """Some rows below the header. The index of `cells` numbers them, and its columns count from 0."""

    cells: pd.DataFrame
    widths: np.ndarray
    """How many cells each row was written with."""
    is_empty: np.ndarray

    def take(self, kept: np.ndarray) -> "Grid":
        return self if kept.all() else Grid(self.cells[kept], self.widths[kept], self.is_empty[kept])


class Layout:
    """The columns of a grid, as its header and first rows show them."""

    def __init__(self, table: Table, header: Header, head: list[list[str]], request: Request) -> None:
        """`table` has no cells yet. It holds what all the chunks share."""
        self.table, self.request = table, request
        table.notes += header.notes
        self.sample: dict[int, Sequence[Any]] = dict(enumerate(head[header.skip :], header.skip + 1))
        spelt = [header.names] if header.names else list(self.sample.values())
        self.names = table.name_columns(header.names or [""] * max(map(len, spelt), default=0))
        self.needed = max((at + 1 for row in spelt for at, cell in enumerate(row) if cell), default=1)
        """How many cells a row must have. Any more are a margin without names."""
        label = request.label_column(self.names[: self.needed])
        self.label = None if label is None else self.names.index(label)


def cut_tables(grids: Iterable[Grid], layout: Layout) -> Iterator[Table]:
    """A table for each grid. The last ones are held back, as they may end in a total or a footnote."""
    # New rows without labels get an output for a row of empty cells. In one column, that is a blank line.
    keeps_empty = layout.request.schema is not None and layout.label is None
    held: deque[Grid] = deque()
    for grid in grids:
        is_whole = (grid.widths >= layout.needed) | (layout.needed == 1)
        held.append(grid.take(~grid.is_empty | (is_whole & keeps_empty)))
        while sum(np.count_nonzero(later.widths) for later in list(held)[1:]) > _MOST_FOOTER_ROWS:
            yield _as_table(held.popleft(), layout)
    end = _last_data_row(held, layout)
    for grid in held:
        yield _as_table(grid.take(grid.cells.index <= end), layout)


def _as_table(grid: Grid, layout: Layout) -> Table:
    width, numbers = len(layout.names), grid.cells.index
    for row in np.flatnonzero((grid.widths < layout.needed) & ~grid.is_empty)[:1]:
        raise InputError(
            f"{layout.table.source}, row {numbers[row]}: the row has {counted(grid.widths[row], 'cell')} where the "
            f"table has {layout.needed} columns. Give it an empty cell for each missing value, or delete it."
        )
    spills = grid.cells.iloc[:, layout.needed :].notna().to_numpy().any(axis=1)
    for row in np.flatnonzero((grid.widths > width) & spills)[:1]:
        raise InputError(
            f"{layout.table.source}, row {numbers[row]}: there are {grid.widths[row]} cells where the table has "
            f"{width} columns. Put quotes around any cell that holds the separator. If all rows are this long, "
            "add the missing name to the header, above its own column."
        )
    cells = grid.cells.iloc[:, :width].set_axis(layout.names, axis=1)
    return replace(layout.table, cells=cells, notes=layout.table.notes.copy())


def _last_data_row(grids: Iterable[Grid], layout: Layout) -> int:
    """Its number. Only the file's first and last rows are consulted, so the chunks make no difference."""
    tail: deque[tuple[int, Sequence[Any], int, bool]] = deque(maxlen=_MOST_FOOTER_ROWS + 1)
    for grid in grids:
        last = np.flatnonzero(grid.widths)[-_MOST_FOOTER_ROWS - 1 :]
        cells = grid.cells.iloc[last]
        tail += zip(cells.index, cells.to_numpy(object), grid.widths[last], grid.is_empty[last], strict=True)
    end = tail[-1][0] if tail else 0
    notes, place = layout.table.notes, len(layout.table.notes)
    while len(tail) > 1 and layout.needed > 1:
        number, row, width, is_empty = tail.pop()
        if is_empty:
            continue
        filled = {at: text for at, cell in enumerate(row) if (text := tidy(as_text(cell)))}
        above = {at: cells for at, cells in layout.sample.items() if at < number and any(cells)}
        above |= {earlier[0]: earlier[1] for earlier in tail if not earlier[3]}
        is_apart = width < layout.needed or tail[-1][0] < number - 1 or tail[-1][3]
        if not (filled and above and _is_footer(filled, is_apart, list(above.values()), layout)):
            break
        caption = quoted(next(iter(filled.values())))
        notes.insert(place, f"Skipped row {number}, a total or footnote below the table: {caption}.")
        end = max(above)
    return end


def _is_footer(filled: dict[int, str], is_apart: bool, above: list[Sequence[Any]], layout: Layout) -> bool:
    """Whether a last row is a total or a footnote. In doubt it is data, so that no row is lost."""

    def column(position: int) -> list[str]:
        texts = (caseless(tidy(as_text(row[position]))) for row in above if position < len(row))
        return [text for text in texts if text not in MARKS_AMONG_NUMBERS]

    position, caption = next(iter(filled.items()))
    word, usual = caseless(caption), column(position)
    if is_number(caption) or DATE.fullmatch(caption) or word in MARKS_AMONG_NUMBERS or word in usual:
        return False
    is_out_of_place = 2 * sum(is_number(text) or bool(DATE.fullmatch(text)) for text in usual) > len(usual)
    summary = _SUMMARY.fullmatch(word.removesuffix(":"))
    is_total = bool(summary and summary["total"])
    if len(filled) == 1:
        lacks_label = layout.label is not None and (position == 0 or position != layout.label)
        return is_apart or is_out_of_place or is_total or lacks_label or bool(_REMARK.match(caption))
    if not summary or is_out_of_place:
        return bool(summary)
    if layout.label is None:
        words = ((at, caseless(text)) for at, text in filled.items() if not is_number(text))
        return (is_apart or is_total) and not any(text in column(at) for at, text in words)
    label = caseless(filled.get(layout.label, ""))
    # The median of numbered classes is one of them, and a rounded mean may be. Neither stands among ids.
    is_middle = summary["middle"] and is_number(label) and (word == "median" or len(set(usual)) == len(usual))
    return bool(is_middle) or label not in column(layout.label)
