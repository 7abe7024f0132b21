"""New rows from CSV and the like. The csv module reads them, since it shows where each row's cells end."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from imbbench.data.io.files import count_lines, open_text
from imbbench.data.io.row_chunks import best_header, chunk_rows
from imbbench.data.io.separators import SEPARATORS, find_separator, first_lines, split_rows
from imbbench.data.io.wanted import Chunk, Wanted
from imbbench.data.options import ReadOptions
from imbbench.errors import InputError

_LAST_LINE = "\ue000"
"""A line that no file has. If it does not come back as a row, an open quote has swallowed it."""


def stream_delimited(path: Path, wanted: Wanted, options: ReadOptions) -> Iterator[Chunk]:
    count_lines(path, options.encoding, is_streamed=True)
    lines = first_lines(path, options)
    separators = list(dict.fromkeys([options.separator or find_separator(lines) or "\t", *SEPARATORS, " "]))
    readings = (_head(lines, separator) for separator in separators)
    best, header = best_header(readings, wanted.schema, options.header)
    # In a file of one column, a comma can only be part of a cell.
    separator = "\t" if len(header.names) == 1 and separators[best] == "," else separators[best]
    with open_text(path, options.encoding) as stream:
        rows = _checked_rows(path, stream, separator)
        for chunk in chunk_rows(str(path), rows, header, wanted):
            chunk.table.may_group_with_points = separator != ","
            yield chunk


def _head(lines: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # reported with its place when the rows are read
        rows.extend(split_rows(lines, separator))
    return rows


def _checked_rows(path: Path, lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    number = 0
    with suppress(csv.Error):  # a cell that is too long, which is also what an open quote makes
        for number, row in enumerate(split_rows(chain(lines, [_LAST_LINE]), separator), 1):
            if row == [_LAST_LINE]:
                return
            if row and row[-1].endswith(_LAST_LINE):
                number -= 1
                break
            yield row
    raise InputError(
        f'{path}, row {number + 1}: a quote (") opens a cell and is never closed, or the cell has over '
        f"{csv.field_size_limit():,} characters. Close the quote, or delete it."
    )
