"""The one reader of files. It works in chunks, which training joins."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from pandas.api.types import union_categoricals

from imbbench.data import limits
from imbbench.data.io import frames
from imbbench.data.io.arff import read_arff
from imbbench.data.io.delimited import read_delimited
from imbbench.data.io.excel import read_xls, read_xlsx
from imbbench.data.io.files import Request, explained_failures, open_bytes, packing, plain_name, read_text
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.numbers import is_numeric, plain_numbers
from imbbench.data.parsing.table import Table
from imbbench.errors import InputError


class Format(NamedTuple):
    read: Callable[[Path, Request], Iterator[Table]]
    options: tuple[str, ...]
    """Those that it heeds, of the options that describe a file."""
    suffixes: tuple[str, ...] = ()
    signature: bytes | None = None


DELIMITED = Format(read_delimited, ("encoding", "separator", "decimal", "header"))
ARFF = Format(read_arff, ("encoding",), (".arff",))
_JSON_OBJECT = rb'(\xef\xbb\xbf)?\s*\{\s*"[^"]*"\s*:'
_STATA_START = rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\0"
_FORMATS = (
    ARFF,
    Format(frames.read_json_lines, ("encoding", "decimal"), (".jsonl",), _JSON_OBJECT),
    Format(read_xlsx, ("decimal", "header", "sheet"), (".xlsx", ".xlsm"), rb"PK\x03\x04"),
    # Many a file called .xls is text.
    Format(read_xls, ("decimal", "header", "sheet"), (), rb"\xd0\xcf\x11\xe0"),
    Format(frames.read_parquet, ("decimal",), (".parquet", ".pq"), rb"PAR1\x15"),
    Format(partial(frames.read_labelled, "Stata"), ("decimal",), (".dta",), _STATA_START),
    Format(partial(frames.read_labelled, "SPSS"), ("decimal",), (".sav", ".zsav"), rb"\$FL[23]@"),
    Format(partial(frames.read_labelled, "SAS"), ("decimal",), (".sas7bdat",), rb"\0{12}\xc2\xea\x81\x60"),
)
_TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat")
# Control characters, or the start of JSON, XML, HTML or PDF.
_NO_TABLE = re.compile(rb"[\x01-\x08\x0e-\x19]|\A(\xef\xbb\xbf)?\s*([{<]|\[\s*[\[{]|%PDF)")
_ARFF_HEADER = re.compile(r"^[ \t]*@(relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_LIBSVM_ROW = re.compile(r"^[ \t]*[-+]?[\d.]+([ \t]+qid:\d+)?[ \t]+\d+:[-+.\deE]+(\s+\d+:|\s*(#|$))", re.M)


def read_chunks(path: Path, request: Request) -> Iterator[Table]:
    """Chunks that have rows. Options that do not fit the format are passed over: they may describe another file."""
    has_rows = False
    with explained_failures(path, request.options.encoding):
        kind = find_format(path, request.options)
        for table in kind.read(path, request):
            table.decimal = table.decimal or request.options.decimal
            if len(table.cells):
                has_rows = True
                yield table
    if not has_rows:
        raise InputError(f"{path}: there are column names but no rows. Export the file again.")


def read_table(path: Path, options: ReadOptions, chunk_size: int | None = None) -> Table:
    """The whole of a training file."""
    with explained_failures(path, options.encoding):
        heeded = find_format(path, options).options
        refuse_idle_options(path, options, (*heeded, "sheet") if packing(path) == ".zip" else heeded)
    request = Request(options, chunk_size=chunk_size)
    table, late = join(read_chunks(path, request))
    if late:
        # These columns showed words only after numbers, which have lost their spelling, such as 007.
        table = join(read_chunks(path, replace(request, text=late)))[0]
    return set_aside_unnamed(table)


def join(chunks: Iterator[Table]) -> tuple[Table, tuple[str, ...]]:
    """One table, and its columns that are numbers in some chunks and words in others."""
    tables, rows = [], 0
    for table in chunks:
        rows += len(table.cells)
        limits.check_shape(table.source, rows, table.cells.shape[1])
        tables.append(table)
    if len(tables) == 1:
        return table, ()
    columns, late = {}, []
    for name in table.cells:
        parts = [each.cells[name] for each in tables]
        if len({is_numeric(part.dtype) for part in parts}) > 1:
            # A total, cut off by now, may be all that made a chunk's column text.
            numbers = [plain_numbers(each, name) for each in tables]
            if table.decimal is None or any(part is None for part in numbers):
                late.append(name)
            else:
                parts = numbers
        if all(part.dtype == "category" for part in parts):
            columns[name] = union_categoricals(parts)
        else:
            columns[name] = pd.concat(parts, ignore_index=True).array
    index = tables[0].cells.index.append([each.cells.index for each in tables[1:]])
    return replace(table, cells=pd.DataFrame(columns, index=index, copy=False)), tuple(late)


def set_aside_unnamed(table: Table) -> Table:
    """Empty columns without a name go. Row labels, and remarks beside the table, are no features."""
    empty = [name for name in table.unnamed if not table.cells[name].count()]
    table.cells = table.cells.drop(columns=empty) if empty else table.cells
    names = table.cells.columns.tolist()
    named = [position for position, name in enumerate(names) if name not in table.unnamed]
    for position, name in enumerate(names if named else []):
        # pandas and R write row labels as a first column without a name, later called 'Unnamed: 0'.
        if name.startswith("Unnamed: 0") or position == 0 < named[0]:
            cells = table.cells[name]
            if cells.eq(cells.round()).all() if is_numeric(cells.dtype) else cells.is_unique:
                table.unused[name] = "it has no name and looks like row labels"
        elif position > named[-1]:
            if 2 * table.cells[name].count() > len(table.cells):
                table.notes.append(f"Column {position + 1} has no name, so it is called {name!r}.")
            else:
                table.unused[name] = "it lies beyond the last name, and is mostly empty"
    return table


def refuse_idle_options(source: object, options: ReadOptions, heeded: tuple[str, ...] = ()) -> None:
    for option in (*DELIMITED.options, "sheet"):
        is_given = getattr(options, option) != ReadOptions.model_fields[option].default
        if is_given and option not in heeded:
            raise InputError(f"{source}: `{option}` does not apply to this kind of dataset. Remove it.")


def find_format(path: Path, options: ReadOptions) -> Format:
    """The content tells the format. The suffix decides only how a damaged file is reported."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file in it, or give it as `partitions`.")
    with open_bytes(path, options.sheet) as file:
        start = file.read(4096)
    suffix = plain_name(path).suffix.lower()
    known = [kind for kind in _FORMATS if kind.signature and re.match(kind.signature, start)]
    if known := known or [kind for kind in _FORMATS if suffix in kind.suffixes]:
        return known[0]
    if suffix not in _TEXT_SUFFIXES and options.encoding == "utf-8" and _NO_TABLE.search(start):
        raise InputError(
            f"{path}: this kind of file cannot be read. Save it as CSV, Excel, Parquet, JSON lines, ARFF, "
            "LIBSVM, Stata, SAS or SPSS."
        )
    text = read_text(path, options, 2**16)
    if _ARFF_HEADER.search(text):
        return ARFF
    # A row of zeros is its label alone, so the first line that has more decides.
    lines = (line for line in text.splitlines() if not re.fullmatch(r"\s*([-+]?[\d.]+\s*)?(#.*)?", line))
    return Format(frames.read_libsvm, ()) if _LIBSVM_ROW.match(next(lines, "")) else DELIMITED
