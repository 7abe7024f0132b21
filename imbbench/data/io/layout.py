"""Find the table in a text file or a sheet: below its title and header, and above its totals and footnotes."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from imbbench.data.io.files import Request
from imbbench.data.parsing.dates import DATE
from imbbench.data.parsing.numbers import PLAIN_NUMBER, is_number
from imbbench.data.parsing.spelling import MARKS_AMONG_NUMBERS, as_text, caseless, quoted, tidy
from imbbench.data.parsing.table import Table
from imbbench.errors import InputError
from imbbench.terms import counted

_SUMMARY = re.compile(
    r"((grand|sub) ?)?(?P<total>totals?|gesamt)|sum|summe|count|(?P<middle>average|mean|median)"
)
_REMARK = re.compile(r"[*†©#]|\w[\w ]*: ")
_MOST_FOOTER_ROWS = 20
HEAD_ROWS = 200
"""How many rows are looked at to learn a file's layout."""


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

    def __init__(self, table: Table, head: list[list[str]], request: Request) -> None:
        """`table` has no cells yet, and holds what all the chunks share. `head` is the first rows as tidy text."""
        self.table, self.request = table, request
        names, self.skip = _find_header(table, head, request)
        self.sample: dict[int, Sequence[Any]] = dict(enumerate(head[self.skip :], self.skip + 1))
        spelt = [names] if names else list(self.sample.values())
        self.names = table.name_columns(names or [""] * max(map(len, spelt), default=0))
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


def _find_header(table: Table, head: list[list[str]], request: Request) -> tuple[list[str], int]:
    """The names as they are written, and how many rows lie above the data."""
    given = request.options.header
    names, skip = _known_header(head, request) if request.schema else _guess_header(table, head, given)
    rows = [row for row in head[skip:] if any(row)]
    # R's write.table gives its row labels no name, not even an empty one.
    if names and rows and all(len(row) == len(names) + 1 for row in rows):
        labels = {row[0] for row in rows if not re.fullmatch(r"-?\d*[.,]\d+|", row[0])}
        if len(labels) == len(rows) > 2 and any(row[-1] for row in rows):
            table.notes.append("Rows have one cell more than the header, so the first column has no name.")
            return ["", *names], skip
    return names, skip


def _known_header(head: list[list[str]], request: Request) -> tuple[list[str], int]:
    """The row that has the most of training's names. Without any, the fullest gives the names for the error."""
    names, given = request.schema.names if request.schema else [], request.options.header
    best, most = 0, (0, 0)
    for number, row in enumerate(head, 1):
        if (rank := (len(request.features(row)), sum(map(bool, row)))) > most:
            best, most = number, rank
        if rank[0] == len(names):
            break
    if not most[0] and (given == 0 or all(re.fullmatch(r"column \d+", name) for name in names)):
        # A title has too few cells to be a row.
        first = next((number for number, row in enumerate(head) if len(row) >= len(names)), 0)
        return [], given or first
    return head[best - 1] if best else [], best


def _guess_header(table: Table, head: list[list[str]], given: int | None) -> tuple[list[str], int]:
    source, notes = table.source, table.notes
    if not any(map(any, head)):
        raise InputError(f"{source}: there is no data in its first {HEAD_ROWS} rows. Export the file again.")
    if given == 0:
        return [], 0
    if given is not None:
        if given > len(head) or not any(head[given - 1]):
            raise InputError(f"{source}: `header` is {given}, but that row is empty. Rows count from 1.")
        return head[given - 1], given

    columns = _Columns(head)
    at = _top_row(head, columns)
    if above := [next(filter(None, row)) for row in head[:at] if any(row)]:
        skipped = f"Skipped {counted(at, 'row')} above the table, starting with {quoted(above[0])}"
        notes.append(f"{skipped}. `header` changes that.")
    names, values, numbers = columns.votes(head[at])
    if names > values or _counts_up(head[at]) or not (values or numbers):
        if numbers:
            notes.append(f"Read row {at + 1} as names, though it holds numbers. `header` changes that.")
        return head[at], at + 1
    remedy = f"Set `header` to {at + 1} for names, or to 0 for data."
    if names:
        raise InputError(f"{source}, row {at + 1}: this may be column names or data. {remedy}")
    notes.append(f"Row {at + 1} looks like data, so the columns are named by number. {remedy}")
    return [], at


class _Columns:
    """What the cells of each column are usually like."""

    def __init__(self, head: list[list[str]]) -> None:
        self.numeric: set[int] = set()
        self.repetitive: dict[int, Counter[str]] = {}
        self.used = 0
        # Files that were joined repeat their header; that must not make its names look like categories.
        rows = [row for index, row in enumerate(head) if index == 0 or row != head[0]]
        for index, cells in enumerate(zip_longest(*rows, fillvalue="")):
            if len(cells) > 2 and all(map(PLAIN_NUMBER.fullmatch, cells[1:])):  # a short cut for wide tables
                self.used += 1
                self.numeric.add(index)
                continue
            counts = Counter(text for text in map(caseless, cells) if text not in MARKS_AMONG_NUMBERS)
            self.used += counts.total() > 1
            numbers = sum(count for text, count in counts.items() if is_number(text))
            if numbers and 2 * numbers >= counts.total():
                self.numeric.add(index)
            elif 2 * len(counts) <= counts.total():
                self.repetitive[index] = counts

    def votes(self, row: list[str]) -> tuple[int, int, int]:
        """How many of a row's cells look like names, like their column's categories, and like its numbers."""
        names = values = numbers = 0
        for index, text in enumerate(map(caseless, row)):
            if text in MARKS_AMONG_NUMBERS:
                continue
            if index in self.numeric:
                numbers += is_number(text)
                names += not is_number(text)
            elif index in self.repetitive:
                values += self.repetitive[index][text] > 1
                names += self.repetitive[index][text] <= 1
        return names, values, numbers


def _top_row(head: list[list[str]], columns: _Columns) -> int:
    """The fullest row of text just above the data, or else the first row of data."""
    wide = [index for index, row in enumerate(head) if sum(map(bool, row)) > columns.used / 2]
    above: list[int] = []
    for index in wide:
        names, values, numbers = columns.votes(head[index])
        if values + numbers > names:
            break
        above.append(index)
    else:
        above = wide[:1]
    if not above:
        return wide[0] if wide else next(index for index, row in enumerate(head) if any(row))
    # A gap parts export details from the table; a row of units or of group names has fewer words.
    gap = max(set(range(above[-1])) - set(above), default=-1)
    words = {at: sum(not is_number(cell) for cell in set(head[at]) - {""}) for at in above if at > gap}
    return max(words, key=words.__getitem__)


def _counts_up(row: list[str]) -> bool:
    """Whether the row is 0, 1, 2, ..., which is how pandas names an array's columns."""
    names = list(filter(None, row))
    return len(names) > 2 and names == [str(number) for number in range(len(names))]
