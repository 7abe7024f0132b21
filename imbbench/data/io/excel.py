"""Excel workbooks. They are read with openpyxl, since pandas hides error cells and sets no limit."""

import datetime
import warnings
import zipfile
from contextlib import closing
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from imbbench.data import limits
from imbbench.data.io.files import import_extra, open_seekable
from imbbench.data.io.header import HEAD_ROWS, find_header
from imbbench.data.io.margins import column_names, cut_table
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.numerals import find_decimal, spell_number
from imbbench.data.parsing.spelling import match, tidy
from imbbench.data.table import Table
from imbbench.errors import InputError, suggest
from imbbench.terms import listed


def read_excel(path: Path, options: ReadOptions) -> Table:
    title, rows, notes = _read_sheet(path, options.sheet)
    source = f"{path}, sheet {title!r}"
    head = rows[: (options.header or 0) + HEAD_ROWS]
    header = find_header(
        source, [[tidy(_as_text(cell) or "") for cell in row] for row in head], options.header
    )
    typed = (tidy(cell) for row in head[header.skip :] for cell in row if isinstance(cell, str))
    decimal = options.decimal or find_decimal(typed)
    columns = [cells[header.skip :] for cells in zip_longest(*rows)]
    names = column_names(source, header, len(columns))
    grid = pd.DataFrame(
        {name: _as_column(cells, decimal) for name, cells in zip(names, columns, strict=True)},
    )
    grid.index += header.skip + 1
    table = cut_table(source, grid, header, decimal, options)
    table.notes[:0] = notes
    return table


def read_cells(path: Path, sheet: str | None) -> tuple[str, list[list[Any]], list[str]]:
    """The sheet's place for messages, its rows of numbers and text at one width, and notes."""
    title, rows, notes = _read_sheet(path, sheet)
    width = max(map(len, rows), default=0)
    cells = [
        [cell if type(cell) in (int, float) else _as_text(cell) or "" for cell in row]
        + [""] * (width - len(row))
        for row in rows
    ]
    return f"{path}, sheet {title!r}", cells, notes


def _read_sheet(path: Path, wanted: str | None) -> tuple[str, list[tuple[Any, ...]], list[str]]:
    """The sheet's title and rows, and a note if it was one of several."""
    openpyxl = import_extra(path, "openpyxl", "excel")
    with open_seekable(path) as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about styles and other things that hold no data
        try:
            with zipfile.ZipFile(file) as archive:
                limits.check_bytes(path, sum(part.file_size for part in archive.infolist()))
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                sheets = {sheet.title: sheet for sheet in book.worksheets}
                for sheet in sheets.values():
                    sheet.reset_dimensions()  # the stated ones are often wrong
                title = _choose_sheet(path, sheets, wanted)
                rows = _read_rows(path, sheets[title])
        except InputError:
            raise
        except Exception as error:  # openpyxl has no one error for a damaged file
            raise InputError(
                f"{path}: the file is damaged, has a password or is no Excel workbook ({error}). "
                "Save it again as .xlsx or as CSV."
            ) from None
    if wanted is None and len(sheets) > 1:
        return title, rows, [f"Read sheet {title!r}, the only table. `sheet` changes that."]
    return title, rows, []


def _choose_sheet(path: Path, sheets: dict[str, Any], wanted: str | None) -> str:
    if wanted is not None:
        title = match(wanted, sheets)
        if title is None:
            raise InputError(
                f"{path}: `sheet` names {wanted!r}, which is no sheet. {suggest(wanted, sheets)}"
            )
        return title
    tables = [title for title, sheet in sheets.items() if _holds_table(sheet)] or list(sheets)
    if len(tables) > 1:
        raise InputError(f"{path}: choose one of the sheets {listed(map(repr, tables), 20)} with `sheet`.")
    return tables[0]


def _holds_table(sheet: Any) -> bool:
    with closing(sheet.iter_rows(values_only=True)) as rows:
        return sum(len(row) - row.count(None) > 1 for row in islice(rows, HEAD_ROWS)) > 2


def _read_rows(path: Path, sheet: Any) -> list[tuple[Any, ...]]:
    rows: list[tuple[Any, ...]] = []
    width = filled = 0
    for row in sheet.iter_rows(values_only=True):
        rows.append(row)
        width = max(width, len(row))
        if len(rows) * max(width, 1) > limits.MAX_SHEET_CELLS:
            raise InputError(
                f"{path}: sheet {sheet.title!r} spans over the limit of {limits.MAX_SHEET_CELLS:,} cells. "
                "Delete the unused rows and columns, or save it as CSV."
            )
        if row.count(None) < len(row):
            filled = len(rows)
    return rows[:filled]


def _as_column(cells: tuple[Any, ...], decimal: str | None) -> pd.Series:
    if all(cell is None or type(cell) in (int, float) for cell in cells):
        return pd.Series(cells, dtype=float)
    # Objects, so that cells that share one string go on sharing it.
    return pd.Series([_as_text(cell, decimal) for cell in cells], dtype=object)


def _as_text(cell: Any, decimal: str | None = None) -> str | None:
    if type(cell) in (int, float):
        return spell_number(cell, decimal)
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return None if cell is None or not str(cell).strip() else str(cell)
