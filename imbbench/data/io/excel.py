"""Excel workbooks. openpyxl and xlrd read them, since pandas hides error cells and sets no limit."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from imbbench.data import limits
from imbbench.data.io.files import damage_explained, import_extra, open_seekable
from imbbench.data.io.header import HEAD_ROWS, find_header
from imbbench.data.io.margins import Grid, Layout, cut_tables
from imbbench.data.io.request import Request
from imbbench.data.parsing.numerals import as_text
from imbbench.data.parsing.spelling import match, tidy
from imbbench.data.parsing.table import Table
from imbbench.errors import InputError, suggest
from imbbench.terms import listed

Row = Sequence[Any]


def read_xlsx(path: Path, request: Request) -> Iterator[Table]:
    with _sheets(path, with_formulas=True) as sheets:
        values = {title: partial(sheet.iter_rows, values_only=True) for title, sheet in sheets.items()}
        title, notes = _choose_sheet(path, values, request.options.sheet)
        rows = _read_rows(path, values[title]())
    # openpyxl gives either the formulas or their saved values, so only a sheet with formulas is read twice.
    if any(_is_formula(cell) for row in rows for cell in row):
        with _sheets(path, with_formulas=False) as sheets:
            pairs = zip(rows, sheets[title].iter_rows(), strict=False)
            rows = [list(map(partial(_saved_value, path), *pair)) for pair in pairs]
    return _tables(f"{path}, sheet {title!r}", rows, notes, request)


def read_xls(path: Path, request: Request) -> Iterator[Table]:
    xlrd = import_extra(path, "xlrd", "excel")

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment.time() if cell.value < 1 else moment
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def rows(sheet: Any) -> Iterator[Row]:
        return (list(map(value, row)) for row in sheet.get_rows())

    with open_seekable(path) as file, damage_explained(path, "Excel workbook"):
        book = xlrd.open_workbook(file_contents=file.read(), logfile=io.StringIO())
    values = {sheet.name: partial(rows, sheet) for sheet in book.sheets()}
    title, notes = _choose_sheet(path, values, request.options.sheet)
    return _tables(f"{path}, sheet {title!r}", _read_rows(path, values[title]()), notes, request)


@contextmanager
def _sheets(path: Path, with_formulas: bool) -> Iterator[dict[str, Any]]:
    openpyxl = import_extra(path, "openpyxl", "excel")
    # Its warnings are about styles and other things that hold no data.
    with (
        open_seekable(path) as file,
        warnings.catch_warnings(action="ignore"),
        damage_explained(path, "Excel workbook"),
    ):
        with zipfile.ZipFile(file) as archive:
            limits.check_bytes(path, sum(part.file_size for part in archive.infolist()))
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=not with_formulas)) as book:
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # the stated ones are often wrong
            yield {sheet.title: sheet for sheet in book.worksheets}


def _is_formula(cell: Any) -> bool:
    return cell.startswith("=") if isinstance(cell, str) else type(cell).__name__.endswith("Formula")


def _saved_value(path: Path, formula: Any, cell: Any) -> Any:
    if cell.value is None and cell.data_type == "n" and _is_formula(formula):
        raise InputError(
            f"{path}, cell {cell.coordinate}: the formula has no saved value, since the program that wrote the "
            "file does not calculate. Open the file in Excel or LibreOffice, and save it."
        )
    return cell.value


def _choose_sheet(
    path: Path, sheets: Mapping[str, Callable[[], Iterable[Row]]], wanted: str | None
) -> tuple[str, list[str]]:
    """The sheet's title, and a note if it was one of several."""
    if wanted is not None:
        if (title := match(wanted, sheets)) is None:
            raise InputError(
                f"{path}: `sheet` names {wanted!r}, which is no sheet. {suggest(wanted, sheets)}"
            )
        return title, []
    tables = [
        title
        for title, rows in sheets.items()
        if sum(_filled(row) > 1 for row in islice(rows(), HEAD_ROWS)) > 2
    ] or list(sheets)
    if len(tables) > 1:
        raise InputError(f"{path}: choose one of the sheets {listed(map(repr, tables), 20)} with `sheet`.")
    return tables[0], [f"Read sheet {tables[0]!r}, the only table. `sheet` changes that."] * (len(sheets) > 1)


def _filled(row: Row) -> int:
    return len(row) - row.count(None) - row.count("")


def _read_rows(path: Path, sheet: Iterable[Row]) -> list[Row]:
    rows: list[Row] = []
    width = end = 0
    for row in sheet:
        rows.append(row)
        width = max(width, len(row))
        if len(rows) * max(width, 1) > limits.MAX_SHEET_CELLS:
            raise InputError(
                f"{path}: the sheet spans over the limit of {limits.MAX_SHEET_CELLS:,} cells. "
                "Delete the unused rows and columns, or save it as CSV."
            )
        end = len(rows) if _filled(row) else end
    return rows[:end]


def _tables(source: str, rows: list[Row], notes: list[str], request: Request) -> Iterator[Table]:
    width = max(map(len, rows), default=0)
    padded = [[*map(_plain, row), *[None] * (width - len(row))] for row in rows]
    cells = pd.DataFrame(padded, index=range(1, len(rows) + 1), dtype=object)
    first = cells.iloc[: (request.options.header or 0) + HEAD_ROWS].to_numpy()
    head = [[tidy(as_text(cell)) for cell in row] for row in first]
    header = find_header(source, head, request)
    cells = cells.iloc[header.skip :].infer_objects()
    grid = Grid(cells, np.full(len(cells), cells.shape[1]), cells.isna().all(axis=1).to_numpy())
    return cut_tables([grid], Layout(Table(source, notes=notes), header, head, request))


def _plain(cell: Any) -> Any:
    """A number, text or None."""
    if cell is None or type(cell) in (int, float):
        return cell
    text = str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime.datetime) else str(cell)
    return text if text.strip() else None
