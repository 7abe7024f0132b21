"""Find the column names among the first rows of a CSV file or a sheet."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest

from imbbench.data.io.request import Request
from imbbench.data.parsing.numerals import are_plain_numbers, is_number
from imbbench.data.parsing.spelling import MARKS_AMONG_NUMBERS, caseless, quoted
from imbbench.errors import InputError
from imbbench.terms import counted

HEAD_ROWS = 200
"""How many rows are looked at to learn a file's layout."""


@dataclass(frozen=True)
class Header:
    names: list[str]
    """Empty where a column has no name."""
    skip: int
    """How many rows lie above the data."""
    notes: list[str]


def find_header(source: str, head: list[list[str]], request: Request) -> Header:
    """`head` holds the first rows as tidy text."""
    header = (
        _known_header(head, request)
        if request.schema
        else _guess_header(source, head, request.options.header)
    )
    rows = [row for row in head[header.skip :] if any(row)]
    # R's write.table gives its row labels no name, not even an empty one.
    if header.names and rows and all(len(row) == len(header.names) + 1 for row in rows):
        labels = {row[0] for row in rows if not re.fullmatch(r"-?\d*[.,]\d+|", row[0])}
        if len(labels) == len(rows) > 2 and any(row[-1] for row in rows):
            note = "The rows have one cell more than the header has names, so the first column has no name."
            return Header(["", *header.names], header.skip, [*header.notes, note])
    return header


def _known_header(head: list[list[str]], request: Request) -> Header:
    """The row that has the most of training's names. Without any, the fullest gives the names for the error."""
    names, given = request.schema.names if request.schema else [], request.options.header
    best, most = Header([], 0, []), (0, 0)
    for number, row in enumerate(head, 1):
        rank = (len(request.features(row)), sum(map(bool, row)))
        if rank > most:
            best, most = Header(row, number, []), rank
        if rank[0] == len(names):
            break
    if not most[0] and (given == 0 or all(re.fullmatch(r"column \d+", name) for name in names)):
        # A title has too few cells to be a row.
        first = next((number for number, row in enumerate(head) if len(row) >= len(names)), 0)
        return Header([], given or first, [])
    return best


def _guess_header(source: str, head: list[list[str]], given: int | None) -> Header:
    if not any(map(any, head)):
        raise InputError(f"{source}: there is no data in its first {HEAD_ROWS} rows. Export the file again.")
    if given == 0:
        return Header([], 0, [])
    if given is not None:
        if given > len(head) or not any(head[given - 1]):
            raise InputError(f"{source}: `header` is {given}, but that row is empty. Rows count from 1.")
        return Header(head[given - 1], given, [])

    columns = _Columns(head)
    at = _top_row(head, columns)
    notes = []
    if above := [next(filter(None, row)) for row in head[:at] if any(row)]:
        notes.append(
            f"Skipped {counted(at, 'row')} above the table, starting with {quoted(above[0])}. "
            "`header` changes that."
        )
    names, values, numbers = columns.votes(head[at])
    if names > values or _counts_up(head[at]) or not (values or numbers):
        if numbers:
            notes.append(
                f"Read row {at + 1} as column names, though it holds numbers. `header` changes that."
            )
        return Header(head[at], at + 1, notes)
    if names:
        raise InputError(
            f"{source}, row {at + 1}: this may be column names or data. "
            f"Set `header` to {at + 1} for names, or to 0 for data."
        )
    notes.append(
        f"Row {at + 1} looks like data, so the columns are named by number. If it holds their names, "
        f"set `header` to {at + 1}."
    )
    return Header([], at, notes)


class _Columns:
    """What the cells of each column are usually like."""

    def __init__(self, head: list[list[str]]) -> None:
        self.numeric: set[int] = set()
        self.repetitive: dict[int, Counter[str]] = {}
        self.used = 0
        # Files that were joined repeat their header; that must not make its names look like categories.
        rows = [row for index, row in enumerate(head) if index == 0 or row != head[0]]
        for index, cells in enumerate(zip_longest(*rows, fillvalue="")):
            if len(cells) > 2 and are_plain_numbers(cells[1:]):  # a short cut for wide tables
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
                if is_number(text):
                    numbers += 1
                else:
                    names += 1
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
    return max(
        (index for index in above if index > gap),
        key=lambda index: sum(not is_number(cell) for cell in set(head[index]) - {""}),
    )


def _counts_up(row: list[str]) -> bool:
    """Whether the row is 0, 1, 2, ..., which is how pandas names an array's columns."""
    names = list(filter(None, row))
    return len(names) > 2 and names == [str(number) for number in range(len(names))]
