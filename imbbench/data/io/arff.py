"""Weka's ARFF, dense or sparse, and its dialect in KEEL's .dat files. Stock readers refuse KEEL's headers."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench.data import limits
from imbbench.data.io.files import Request, read_text
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.dates import full_year
from imbbench.data.parsing.numbers import parse_number
from imbbench.data.parsing.spelling import MARKS_AMONG_TEXT, caseless, match, quoted, tidy
from imbbench.data.parsing.table import Table, select_columns
from imbbench.errors import InputError, suggest
from imbbench.terms import counted

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"({_QUOTED}|[^\s{{]+)\s*(.*)")
_CELL = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*)\s*(?:,|$)")
_QUOTED_OR_COMMENT = re.compile(rf"({_QUOTED})|(?<!\S)%.*")
_QUOTED_OR_ANY_COMMENT = re.compile(rf"({_QUOTED})|%.*")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_SPARSE_CELL = re.compile(rf"\d+\s+(?:{_QUOTED}|[^\s,]+(?=\s+\d+\s+[^\s,])|[^,]+)|[^\s,]+")
_VALUE_LIST = re.compile(rf"\{{((?:{_QUOTED}|.)*?)\}}\s*(%.*)?")
_YEAR_FIRST_FORMAT = re.compile(r"""(?i:date)\s+["']?y+[-/.]([Md])\1?[-/.](?!\1)([Md])""")
_THREE_NUMBERS = re.compile(r"(\d{4}|\d\d)[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass
class _Header:
    names: dict[str, None] = field(default_factory=dict)
    """In order; a dict because there may be thousands to look up."""
    numeric: set[str] = field(default_factory=set)
    declared: dict[str, list[str]] = field(default_factory=dict)
    """The values that each nominal attribute may take."""
    year_first: dict[str, list[str]] = field(default_factory=dict)
    """For each date attribute whose format starts with the year, the order of y, M and d."""
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    lines: int = 0
    has_bare_percent: bool = False
    """Whether an unquoted value may hold a %, as in KEEL's dialect. In Weka's, that starts a comment."""


def read_arff(path: Path, request: Request) -> Iterator[Table]:
    text = read_text(path, request.options)
    stripped = (_without(_QUOTED_OR_COMMENT, line) for line in io.StringIO(text, newline=None))
    lines = ((number, line) for number, line in enumerate(stripped, 1) if line)
    header = _read_header(path, lines)
    limits.check_shape(path, max(text.count("\n"), text.count("\r")) - header.lines, len(header.names))
    if not header.has_bare_percent:
        lines = ((number, _without(_QUOTED_OR_ANY_COMMENT, line)) for number, line in lines)
    # What a sparse row omits is zero, which for a nominal attribute is its first value.
    zeros = ["0" if name in header.numeric else header.declared.get(name, ["?"])[0] for name in header.names]
    rows = {number: _read_row(f"{path}, line {number}", line, zeros) for number, line in lines}
    cells = pd.DataFrame(list(rows.values()), index=list(rows), columns=list(header.names), dtype=object)
    declared = set(header.declared)
    table = Table(str(path), cells, row_word="line", decimal=".", nominal=set(declared), declared=declared)
    columns = {name: _read_column(table, name, header, request.options) for name in header.names}
    columns |= {name: cells[name].map(_unquote) for name in select_columns(header.numeric, request.text)}
    table.cells = pd.DataFrame(columns, index=cells.index, copy=False)
    if not request.schema:
        _apply_keel_roles(table, header, request.options)
    yield table


def _without(comment: re.Pattern[str], line: str) -> str:
    return (comment.sub(r"\1", line) if "%" in line else line).strip()


def _read_header(path: Path, lines: Iterator[tuple[int, str]]) -> _Header:
    header = _Header()
    for number, line in lines:
        place = f"{path}, line {number}"
        keyword, rest = [*line.split(maxsplit=1), ""][:2]
        match keyword.lower().partition("%")[0]:
            case "@relation":
                pass
            case "@attribute":
                _add_attribute(place, rest, header)
                limits.check_shape(path, 1, len(header.names))
            case "@input" | "@inputs":
                header.inputs += filter(None, map(_unquote, _split(rest)))
            case "@output" | "@outputs":
                header.outputs += filter(None, map(_unquote, _split(rest)))
            case "@data" if header.names:
                header.lines = number
                return header
            case _:
                raise InputError(
                    f"{place}: {quoted(line)} has no place here. The header is @relation, an @attribute line "
                    "for each column, then @data; a comment starts with %."
                )
    raise InputError(f"{path}: there is no @data line, so the file is empty or cut short. Export it again.")


def _add_attribute(place: str, declaration: str, header: _Header) -> None:
    parts = _ATTRIBUTE.fullmatch(declaration)
    name, kind = (_unquote(parts[1]), parts[2]) if parts else ("", "")
    if name in header.names:
        raise InputError(f"{place}: a second attribute is named {quoted(name)}. Rename it.")
    if values := _VALUE_LIST.fullmatch(kind):
        # KEEL parts values by commas alone, so they may hold spaces. Weka also parts them by spaces.
        listed = _split(values[1])
        is_keel = len(listed) > 1 and not any(re.match(rf"\s*({_QUOTED})\s+\S", value) for value in listed)
        header.declared[name] = listed if is_keel else _WORD.findall(values[1])
        header.has_bare_percent |= "%" in re.sub(_QUOTED, "", values[1])
    elif re.match(r"(numeric|real|integer)\b", kind, re.IGNORECASE):
        header.numeric.add(name)
    elif fields := _YEAR_FIRST_FORMAT.match(kind):
        header.year_first[name] = ["y", fields[1], fields[2]]
    elif not re.match(r"(string|date)\b", kind, re.IGNORECASE):
        raise InputError(
            f"{place}: attribute {quoted(name)} has the type {quoted(kind)}. Use numeric, real, integer, "
            "string, date or {a, list}, and put quotes around a name that holds a space."
        )
    header.has_bare_percent |= kind.lower().startswith("string")
    header.names[name] = None


def _read_row(place: str, line: str, zeros: list[str]) -> list[str]:
    if line.endswith("}") and re.search(r",\s*\{[\d.\s]+\}$", line):
        raise InputError(f"{place}: the row has a weight, which would be ignored. Remove the weights.")
    if line.startswith("{") and line.endswith("}"):
        row = zeros.copy()
        for entry in _SPARSE_CELL.findall(line[1:-1]):
            index, value = [*entry.split(maxsplit=1), ""][:2]
            if not (value and index.isdecimal() and int(index) < len(row)):
                raise InputError(
                    f"{place}: {quoted(entry)} is no sparse cell. Write an index from 0 to {len(row) - 1}, "
                    "a space and a value."
                )
            row[int(index)] = value
        return row
    row = _split(line)
    if len(row) == len(zeros) + 1 and not row[-1]:
        row.pop()
    elif len(row) < len(zeros) and len(words := _WORD.findall(line)) == len(zeros):
        row = words
    if len(row) != len(zeros):
        raise InputError(
            f"{place}: the row has {counted(len(row), 'value')} for {len(zeros)} attributes. "
            "Write ? for a missing value, and put quotes around one that holds a comma."
        )
    return row


def _read_column(table: Table, name: str, header: _Header, options: ReadOptions) -> np.ndarray:
    """The column's cells, held to their declared type. NaN where missing."""
    codes, distinct = pd.factorize(table.cells[name].to_numpy())
    declared = dict.fromkeys(map(_unquote, header.declared.get(name, ())))
    marks = MARKS_AMONG_TEXT | {caseless(mark) for mark in options.missing}
    values: list[float | str] = []
    value: float | str | None
    for code, text in enumerate(map(_unquote, distinct)):
        if distinct[code].strip().lower() in ("?", "<null>"):
            value = None
        elif name in header.numeric:
            number = parse_number(text, None)
            value = number.value if number and not number.unit else None
        elif name in header.year_first:
            value = _in_iso_order(text, header.year_first[name])
        else:
            value = match(text, declared) if declared else text
        if value is None and caseless(text) not in marks:
            kind = f"among its declared values. {suggest(text, declared)}" if declared else "a number."
            fault = f"{quoted(text)} is not {kind} Correct it, or list it under `missing`."
            raise table.error(int((codes == code).argmax()), name, fault)
        values.append(np.nan if value is None else value)
    return np.array(values, dtype=float if name in header.numeric else object)[codes]


def _in_iso_order(text: str, order: list[str]) -> str:
    """Without its declared format, 2024-03-01 for the 3rd of January would pass for a date in March."""
    if not (numbers := _THREE_NUMBERS.match(text)):
        return text
    parts = dict(zip(order, numbers.groups(), strict=True))
    return f"{full_year(parts['y'])}-{parts['M']:0>2}-{parts['d']:0>2}{text[numbers.end() :]}"


def _apply_keel_roles(table: Table, header: _Header, options: ReadOptions) -> None:
    inputs = {table.find(name, "@inputs") for name in header.inputs}
    outputs = [table.find(name, "@outputs") for name in header.outputs]
    if len(outputs) > 1 and options.target is None:
        raise InputError(f"{table.source}: @outputs names {len(outputs)} columns. Choose one with `target`.")
    table.target = outputs[0] if outputs else list(header.names)[-1] if inputs else None
    for name in header.names:
        if name not in inputs and (inputs or name in outputs):
            table.unused[name] = "the file does not list it under @inputs"


def _split(text: str) -> list[str]:
    if "'" not in text and '"' not in text:
        return text.split(",")
    return _CELL.findall(text)[:-1]  # the pattern also matches the nothing at the end


def _unquote(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text[1:-1])
    return tidy(text)
