"""Excel workbooks. openpyxl reads .xlsx, since pandas hides formulas without a value and sets no limit."""

import datetime
import io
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
from imbbench.data.io.files import Request, import_extra, open_for_library
from imbbench.data.io.layout import HEAD_ROWS, Grid, Layout, cut_tables
from imbbench.data.parsing.spelling import as_text, match, tidy
from imbbench.data.parsing.table import Table
from imbbench.errors import InputError, suggest
from imbbench.terms import listed

Row = Sequence[Any]


def read_xlsx(path: Path, request: Request) -> Iterator[Table]:
    with _sheets(path, request, with_formulas=True) as sheets:
        values = {title: partial(sheet.iter_rows, values_only=True) for title, sheet in sheets.items()}
        title, notes = _choose_sheet(path, values, request.options.sheet)
        rows = _read_rows(path, values[title]())
    # openpyxl gives either the formulas or their saved values, so only a sheet with formulas is read twice.
    if any(_is_formula(cell) for row in rows for cell in row):
        with _sheets(path, request, with_formulas=False) as sheets:
            pairs = zip(rows, sheets[title].iter_rows(), strict=False)
            rows = [list(map(partial(_saved_value, path), *pair)) for pair in pairs]
    return _tables(f"{path}, sheet {title!r}", rows, notes, request)


def read_xls(path: Path, request: Request) -> Iterator[Table]:
    xlrd = import_extra(path, "xlrd", "excel")
    with open_for_library(path, request.options, "Excel workbook") as file:
        book = xlrd.open_workbook(file_contents=file.read(), logfile=io.StringIO())
        frames = pd.read_excel(book, None, header=None, dtype=object, na_filter=False, engine="xlrd")
    # pandas gives NaN for any error.
    values = {title: frame.mask(frame.isna(), "#N/A").to_numpy().tolist for title, frame in frames.items()}
    title, notes = _choose_sheet(path, values, request.options.sheet)
    return _tables(f"{path}, sheet {title!r}", _read_rows(path, values[title]()), notes, request)


@contextmanager
def _sheets(path: Path, request: Request, with_formulas: bool) -> Iterator[dict[str, Any]]:
    openpyxl = import_extra(path, "openpyxl", "excel")
    with open_for_library(path, request.options, "Excel workbook") as file:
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
    # In a zip archive, `sheet` may have named the workbook itself.
    if wanted is not None and not wanted.lower().endswith((".xlsx", ".xlsm", ".xls")):
        if (title := match(wanted, sheets)) is None:
            raise InputError(f"{path}: there is no `sheet` {wanted!r}. {suggest(wanted, sheets)}")
        return title, []
    full = {title: sum(_filled(row) > 1 for row in islice(sheets[title](), HEAD_ROWS)) for title in sheets}
    tables = [title for title in sheets if full[title] > 2] or list(sheets)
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
    layout = Layout(Table(source, notes=notes), head, request)
    cells = cells.iloc[layout.skip :].infer_objects()
    grid = Grid(cells, np.full(len(cells), cells.shape[1]), cells.isna().all(axis=1).to_numpy())
    return cut_tables([grid], layout)


def _plain(cell: Any) -> Any:
    """A number, text or None."""
    if cell is None or type(cell) in (int, float):
        return cell
    text = str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime.datetime) else str(cell)
    return text if text.strip() else None
