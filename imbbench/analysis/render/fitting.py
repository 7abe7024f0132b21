"""Cuts a wide table into parts that fit a line."""

import textwrap
from collections.abc import Iterator
from typing import Any

from wcwidth import wcswidth

from imbbench.analysis.document import Score, Table

_GAP = 2
_LABEL_SHARE = 0.48
_HEADER_WIDTH = 12


def displayed(text: str) -> int:
    """The columns that it takes on a terminal, where a Chinese character takes two."""
    return max(wcswidth(text), len(text))


def wrapped(text: str, width: int, **options: Any) -> list[str]:
    if "\n" in text:
        return [line for part in text.split("\n") for line in wrapped(part, width, **options)]
    for characters in range(width, 0, -1):
        lines = textwrap.wrap(text, characters, **options) or [""]
        if max(map(displayed, lines)) <= width:
            break
    return lines


def column_widths(table: Table, line: int, stacked: bool = True) -> list[int]:
    """The width that each column's text is wrapped to. `stacked` is for formats in which no title can span columns."""
    widths, titles = [], set() if stacked else table.title_rows
    rows = [row for position, row in enumerate(table.rows) if position not in titles]
    for index, title in enumerate(table.full_header if stacked else table.header):
        # A score leaves room for its mark.
        widest = max((displayed(str(row[index])) + isinstance(row[index], Score) for row in rows), default=0)
        title_width = max(map(displayed, wrapped(title, max(_HEADER_WIDTH, widest))))
        widths.append(min(max(widest, title_width, 1), int(line * _LABEL_SHARE)))
    # Labels get what the numbers leave, but at least their share, so that cut tables stay few.
    room = max(line * _LABEL_SHARE, line - sum(widths[table.n_labels :]) - _GAP * (len(widths) - 1))
    while sum(widths[: table.n_labels]) > room:
        widths[widths.index(max(widths[: table.n_labels]))] -= 1
    return widths


def column_parts(table: Table, widths: list[int], line: int) -> list[list[int]]:
    """The columns of each part: as few parts as fit, of about equal width. Every part starts with the labels."""
    parts = list(_filled(table, widths, line))
    for narrower in range(line - 1, 0, -1) if len(parts) > 1 else ():
        if len(candidate := list(_filled(table, widths, narrower))) > len(parts):
            break
        parts = candidate
    return parts


def _filled(table: Table, widths: list[int], line: int) -> Iterator[list[int]]:
    labels = list(range(table.n_labels))
    part = list(labels)
    for index in range(table.n_labels, len(widths)):
        if part != labels and sum(widths[column] + _GAP for column in part) + widths[index] > line:
            yield part
            part = list(labels)
        part.append(index)
    yield part
