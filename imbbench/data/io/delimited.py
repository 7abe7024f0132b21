"""CSV, TSV and the like. The first rows show the layout; pandas then reads the file in one pass."""

import csv
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, filterfalse, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from imbbench.data import limits
from imbbench.data.io.files import count_lines, open_text
from imbbench.data.io.header import Header, find_header
from imbbench.data.io.margins import MOST_FOOTER_ROWS, SUMMARY, column_names, cut_table
from imbbench.data.io.packing import open_bytes, packing
from imbbench.data.io.separators import find_separator, first_lines, split_rows
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.numerals import ambiguous_mark, find_decimal, is_ambiguous
from imbbench.data.parsing.spelling import PLAIN_MARKS, quoted, tidy, tidy_row
from imbbench.data.table import Table, find_column
from imbbench.errors import InputError
from imbbench.terms import counted

_MOST_COLUMNS_WITH_OWN_MARKS = 200
# Longer whole numbers are ids, which a float would round.
_PLAIN_NUMBER = {mark: re.compile(rf"[+-]?(\d{{1,15}}|\d*[{mark}]\d+)([eE][+-]?\d+)?") for mark in ".,"}


@dataclass(frozen=True)
class _File:
    path: Path
    encoding: str
    separator: str
    decimal: str | None
    header: Header


def read_delimited(path: Path, options: ReadOptions) -> Table:
    line_count = count_lines(path, options.encoding)
    try:
        file, sample = _learn_layout(path, options)
        width = max(map(len, [file.header.names, *sample]))
        try:
            grid = _read_grid(file, width, line_count, sample, options)
        except (pd.errors.ParserError, pd.errors.ParserWarning):
            grid = _read_grid(file, _widest_row(file, width), line_count, sample, options)
        table = cut_table(str(path), grid, file.header, file.decimal, options)
        _refuse_short_rows(file, table, grid)
    except (csv.Error, pd.errors.ParserError) as error:
        opened = re.search(r"inside string starting at row (\d+)", str(error))
        place = f"{path}, row {int(opened[1]) + 1}" if opened else path
        raise InputError(
            f'{place}: a quote (") opens a cell and is never closed. Close it, or delete it. ({error})'
        ) from None
    if file.decimal is None and file.separator != ",":
        _refuse_late_points(table)
    if line_count > file.header.skip + len(grid):
        _note_swallowed_rows(file, table)
    return table


def _learn_layout(path: Path, options: ReadOptions) -> tuple[_File, list[list[str]]]:
    """How the file is written, and its first rows of data."""
    lines = first_lines(path, options)
    separator = options.separator or find_separator(lines)
    if separator is None:
        raise InputError(
            f"{path}: no comma, semicolon, tab, bar or space outside quotes parts "
            f"{quoted(lines[0].strip())} into columns. Name the character between cells with `separator`."
        )
    head = [tidy_row(row) for row in split_rows(lines, separator)]
    limits.check_shape(path, 1, max(map(len, head)))
    header = find_header(str(path), head, options.header)
    sample = head[header.skip :]
    decimal = options.decimal or find_decimal(chain.from_iterable(sample))
    if decimal is None and separator != ",":
        for number, row in enumerate(sample, header.skip + 1):
            for cell in filter(is_ambiguous, row):
                raise ambiguous_mark(f"{path}, row {number}", cell)
    if decimal == "," and options.decimal is None:
        header.notes.append("Read the comma as the decimal mark. `decimal` changes that.")
    return _File(path, options.encoding, separator, decimal, header), sample


def _refuse_late_points(table: Table) -> None:
    """The first rows showed no decimal mark, so a 1.234 further down may be a thousand and more."""
    for name, cells in table.cells.select_dtypes("float").items():
        fractions = cells[np.isfinite(cells) & (cells != cells.round())]
        if len(fractions) and (fractions.abs().between(1, 1000) & (fractions == fractions.round(3))).all():
            place = table.place(cells.index.get_loc(fractions.index[0]), name)
            raise ambiguous_mark(place, str(fractions.iloc[0]))


def _read_grid(
    file: _File, width: int, line_count: int, sample: list[list[str]], options: ReadOptions
) -> pd.DataFrame:
    """Every row below the header. A column is numbers only if pandas can read all of it so."""
    limits.check_shape(file.path, line_count, width)
    names = column_names(str(file.path), file.header, width)
    nominal = {find_column(file.path, names, wanted, "nominal") for wanted in options.nominal}
    marks = [*PLAIN_MARKS, *(mark for mark in options.missing if not re.search(r"\d", mark))]
    plain = _PLAIN_NUMBER[file.decimal or "."].fullmatch
    text: dict[str, str | None] = dict.fromkeys(nominal, "str")
    samples = dict(zip(names, zip_longest(*sample, fillvalue=""), strict=False))
    for name, cells in samples.items():
        if name not in nominal and not all(cell in marks for cell in filterfalse(plain, cells)):
            text[name] = _fastest_text_dtype(set(cells))
    # pandas is slow to set up marks column by column, so a wide file's text columns get the numbers' marks.
    is_wide = width > _MOST_COLUMNS_WITH_OWN_MARKS
    own_marks = {name: [""] if name in text else marks for name in names}
    grid = _parse(file, names, text, marks if is_wide else own_marks)
    # Text far down leaves a column half parsed, so it is read again as it was written.
    late = [
        name
        for name, dtype in grid.dtypes.items()
        if (dtype not in ("str", "category") if name in text else dtype.kind not in "iuf")
        or (is_wide and name in text and grid[name].hasnans)
    ]
    if file.decimal != ",":
        late = [name for name in late if name in text or not _is_numbers_and_caption(grid[name])]
    if late:
        again = _parse(
            file, names, dict.fromkeys(late, "str"), {name: own_marks[name] for name in late}, late
        )
        grid = pd.concat([grid.drop(columns=late), again], axis=1)[names]
    for name in text:
        if grid[name].dtype == "category" and grid[name].cat.categories.dtype == bool:
            grid[name] = _respell_booleans(grid[name], samples[name])
    grid.index += file.header.skip + 1
    return grid


def _is_numbers_and_caption(cells: pd.Series) -> bool:
    """Whether a word such as Total in the last rows is all that kept the column from being numbers."""
    if cells.dtype != object:
        return False
    last = cells.iloc[-MOST_FOOTER_ROWS:].dropna()
    words = last[pd.to_numeric(last, errors="coerce").isna()]
    if not all(SUMMARY.fullmatch(tidy(str(word))) for word in words):
        return False
    above = cells.iloc[:-MOST_FOOTER_ROWS]
    return len(words) > 0 and pd.to_numeric(above, errors="coerce").count() == above.count()


def _fastest_text_dtype(distinct: set[str]) -> str | None:
    """Naming "str" is slowest, but otherwise pandas makes numbers of a column that has no word."""
    if not any(cell[:1].isalpha() and cell.lower() not in ("nan", "inf", "infinity") for cell in distinct):
        return "str"
    return "category" if len(distinct) <= 20 else None


def _respell_booleans(cells: pd.Series, sample: tuple[str, ...]) -> pd.Series:
    """pandas turns the categories true and FALSE into booleans; this gives them their spelling back."""
    spellings = {cell.capitalize(): cell for cell in sample}
    return cells.cat.rename_categories(lambda value: spellings.get(str(value), str(value)))


def _parse(
    file: _File,
    names: list[str],
    text: Mapping[str, str | None],
    marks: list[str] | dict[str, list[str]],
    only: list[str] | None = None,
) -> pd.DataFrame:
    settings: dict[str, Any] = {
        "sep": r"\s+" if file.separator == " " else file.separator,
        "decimal": file.decimal or ".",
        "encoding": file.encoding,
        "header": None,
        "names": names,
        "index_col": False,
        "skiprows": file.header.skip,
        "skip_blank_lines": False,  # so that rows keep their numbers
        "skipinitialspace": True,
        "dtype": {name: dtype for name, dtype in text.items() if dtype},
        "keep_default_na": False,
        "na_values": marks,
        "usecols": only,
    }
    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
        settings["float_precision"] = "round_trip"  # From 3.1 on, the default keeps every digit.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        warnings.simplefilter("error", pd.errors.ParserWarning)  # it means that cells were lost
        if packing(file.path) is None:
            # Given a path rather than a stream, pandas reads on several cores.
            return pd.read_csv(file.path.absolute(), **settings)
        with open_bytes(file.path) as stream:
            return pd.read_csv(stream, **settings)


def _widest_row(file: _File, width: int) -> int:
    """Rows far down may end in more separators than the first ones do, but not in more values."""
    widest = width
    with open_text(file.path, file.encoding) as stream:
        for number, row in enumerate(split_rows(stream, file.separator), 1):
            if number > file.header.skip and any(map(tidy, row[width:])):
                raise InputError(
                    f"{file.path}, row {number}: there are {len(row)} cells where other rows have {width}. "
                    f"Put quotes around any cell that holds {file.separator!r}."
                )
            widest = max(widest, len(row))
    return widest


def _refuse_short_rows(file: _File, table: Table, grid: pd.DataFrame) -> None:
    """pandas fills a short row up with missing values, though its cells may have slipped a column."""
    if table.cells.empty:
        return
    last = table.cells.columns[-1]
    needed = grid.columns.get_loc(last) + 1
    suspects = table.cells.index[table.cells[last].isna()].tolist()
    if not suspects:
        return
    for number, width in zip(suspects, _row_widths(file, suspects, grid.index[-1]), strict=True):
        if width < needed:
            raise InputError(
                f"{file.path}, row {number}: the row has {counted(width, 'cell')} where the table has "
                f"{needed} columns. Give it an empty cell for each missing value, or delete it."
            )


def _row_widths(file: _File, numbers: list[int], row_count: int) -> list[int]:
    with open_bytes(file.path) as stream:
        content = stream.read()
    ends = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n"))
    # Where each line is one row, only the wanted lines need parsing.
    if "\n".encode(file.encoding) == b"\n" and len(ends) + (content[-1:] != b"\n") == row_count:
        bounds = np.concatenate([[0], ends + 1, [len(content)]])
        wanted = np.array(numbers)
        spans = zip(bounds[wanted - 1].tolist(), bounds[wanted].tolist(), strict=True)
        lines = (content[start:end].decode(file.encoding) for start, end in spans)
        return [len(row) for row in split_rows(lines, file.separator)]
    with open_text(file.path, file.encoding) as text:
        every = [len(row) for row in split_rows(text, file.separator)]
    return [every[number - 1] for number in numbers]


def _note_swallowed_rows(file: _File, table: Table) -> None:
    """Two stray quotes make one cell of all the rows between them, which is still valid CSV."""
    for name, cells in table.cells.items():
        if cells.dtype.kind in "iuf" or not cells.count():
            continue
        for text in cells[cells.str.contains(r"[\r\n]", na=False)]:
            if text.count(file.separator) >= table.cells.shape[1] - 1:
                table.notes.append(
                    f"Row {cells.index[cells == text][0]}, column {name!r}: a quoted cell runs over "
                    f"{len(text.splitlines())} lines. If these are rows of their own, delete the quotes."
                )
                return
