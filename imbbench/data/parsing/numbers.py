"""Numbers as people write them, such as 1.234,5 or (12) or 5%: one cell, and then a whole column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbbench.data.parsing import spelling
from imbbench.data.parsing.spelling import MARKS_AMONG_NUMBERS, PLAIN_MARKS, TRUTH, quoted, spell_number
from imbbench.data.parsing.table import Table, TextColumn, distinct_cells
from imbbench.data.schema import Column
from imbbench.terms import counted, listed

PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[+-]?inf(inity)?", re.IGNORECASE | re.ASCII)
_DECORATED = re.compile(r"([+-]?)([$€£¥₹]?) ?([+-]?)([\d.,][\d.,' ]*?)([eE][+-]?\d+)? ?([$€£¥₹%]?)(-?)")
_GROUPED = {
    ".": re.compile(r"[1-9]\d{0,2}([,' ]\d{2,3})*[,' ]\d{3}(\.\d*)?"),
    ",": re.compile(r"[1-9]\d{0,2}([.' ]\d{3})+(,\d*)?"),
    None: re.compile(r"[1-9]\d{0,2}([' ]\d{3})+(\.\d*)?"),
}
_SURE_POINT = re.compile(r"-?\d+\.(\d\d?|\d{4,})|-?0\.\d+", re.ASCII)
_CLOCK = re.compile(r"(?:(-?\d+) days?,? \+?)?(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])m)?", re.I)
HOURS = "h"
_SIGNS = str.maketrans("−–’", "--'")
_MARKED_NUMBER = re.compile(r"\W*[\d\s']*[.,][\d\s.,']*([eE][+-]?\d+)?\W*")
_NINES = re.compile(r"-?9{2,}(\.9+)?")
_RANGES_AWAY = 3
_UNIT_NAMES = {"": "bare numbers", "%": "percentages such as 5%", HOURS: "times such as 17:30"}


class Number(NamedTuple):
    value: float
    unit: str = ""
    """A currency or percent sign, or `HOURS`."""
    grouped: bool = False
    """Whether it was written with thousands separators."""


def parse_number(text: str, decimal: str | None) -> Number | None:
    """The number that tidy text spells. With no known decimal mark, 1,234 is not one."""
    if decimal != "," and PLAIN_NUMBER.fullmatch(text):
        return Number(float(text))
    if text[:1].isalpha():
        return None
    if not text.isascii():
        # Only full-width forms are narrowed: NFKC alone would turn 10² into 102.
        text = "".join(unicodedata.normalize("NFKC", c) if "！" <= c <= "～" else c for c in text)
        text = text.translate(_SIGNS)
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    parts = _DECORATED.fullmatch(text)
    if not parts:
        return None
    sign, prefix, inner_sign, digits, exponent, suffix, last_sign = parts.groups("")
    grouped = bool(_GROUPED[decimal].fullmatch(digits))
    if grouped:
        digits = "".join(c for c in digits if c.isdigit() or c == (decimal or "."))
    if decimal == ",":
        digits = digits.translate({ord(","): ".", ord("."): ","})
    if suffix == "%" and not exponent:
        exponent = "e-2"  # exact, unlike a division
    plain = sign + inner_sign + last_sign + digits + exponent
    return Number(float(plain), prefix + suffix, grouped) if PLAIN_NUMBER.fullmatch(plain) else None


def is_number(text: str) -> bool:
    """Whether the text is a number under either decimal mark."""
    return bool(PLAIN_NUMBER.fullmatch(text) or parse_number(text, ".") or parse_number(text, ","))


def is_ambiguous(text: str) -> bool:
    """Whether the text is one number with a decimal point and another with a decimal comma."""
    point, comma = parse_number(text, "."), parse_number(text, ",")
    return bool(point and comma and point.value != comma.value)


def parse_hours(text: str) -> Number | None:
    """A time of day or a duration, such as 17:30 or 1 day, 17:00:00, in hours."""
    if not (parts := _CLOCK.fullmatch(text)):
        return None
    days, hours, minutes, seconds = (float(part) for part in parts.groups("0")[:4])
    if parts[5]:
        hours = hours % 12 + 12 * (parts[5].lower() == "p")
    return Number(24 * days + hours + minutes / 60 + seconds / 3600, HOURS)


def find_decimal(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of the unambiguous cells use, if any cell is unambiguous."""
    marked = [cell for cell in cells if "." in cell or "," in cell]
    doubtful = list(filterfalse(_SURE_POINT.fullmatch, marked))
    votes = Counter({".": len(marked) - len(doubtful)})
    for cell, count in Counter(doubtful).items():
        marks = [mark for mark in ".," if parse_number(cell, mark)]
        if len(marks) == 1:
            votes[marks[0]] += count
    return max(".,", key=votes.__getitem__) if votes.total() else None


def is_numeric(dtype: np.dtype) -> bool:
    return dtype.kind in "iuf"


def marked_numbers(table: Table, names: Iterable[str]) -> list[str]:
    """The distinct cells of these columns that are still text, and are numbers with a point or a comma."""
    dtypes = table.cells.dtypes.to_dict()
    values = (distinct_cells(table, name)[1] for name in names if not is_numeric(dtypes[name]))
    texts = (cell for cells in values for cell in cells if isinstance(cell, str))
    return [spelling.unquoted(spelling.tidy(text)) for text in texts if _MARKED_NUMBER.fullmatch(text)]


def plain_numbers(table: Table, name: str) -> pd.Series | None:
    """The column as numbers, if pandas can read all of it so. This is the quick way."""
    cells = table.cells[name]
    if is_numeric(cells.dtype):
        return cells
    values = cells.cat.categories if cells.dtype == "category" else cells
    if table.decimal == "," or pd.api.types.infer_dtype(values) != "string":
        return None
    with suppress(ValueError, TypeError):
        # The first rows spare a column of words the conversion of all the others.
        for part in (cells.iloc[:100], cells):
            filled = part.astype(object).mask(part.isin(PLAIN_MARKS) | part.isna(), np.nan)
            numbers = pd.to_numeric(filled)
        if numbers.dtype.kind == "i":
            return numbers
        if table.decimal or not table.may_group_with_points:
            return filled.astype(float)  # unlike `to_numeric`, this keeps every digit
    return None


def holds_numbers(text: TextColumn) -> bool:
    """Whether numbers prevail, by rows or by distinct values, so that any word is a stray."""
    codes = text.sample(MARKS_AMONG_NUMBERS)
    if not codes:
        return not text.used(spelling.MARKS_AMONG_TEXT)
    votes = [1 if is_number(text.texts[code]) else -1 for code in codes]
    return sum(votes) > 0 or np.dot(votes, [text.counts[code] for code in codes]) >= 0


def holds_hours(text: TextColumn) -> bool:
    codes = text.used(MARKS_AMONG_NUMBERS)
    return bool(codes) and all(parse_hours(text.texts[code]) for code in codes)


def read_numbers(text: TextColumn, remedy: str, trained: Column | None = None) -> tuple[np.ndarray, str]:
    """A number per row, and their one unit. `remedy` ends the error on a stray word."""
    table = text.table
    in_hours = trained.unit == HOURS if trained else holds_hours(text)
    numbers, strays = {}, []
    for code in text.used(MARKS_AMONG_NUMBERS):
        cell = text.texts[code]
        if trained and trained.is_binary and text.caseless[code] in TRUTH:
            cell = str(int(TRUTH[text.caseless[code]]))
        is_in_doubt = table.decimal is None and table.may_group_with_points and is_ambiguous(cell)
        number = (in_hours and parse_hours(cell)) or parse_number(cell, table.decimal)
        if number and not is_in_doubt:
            numbers[code] = number
        else:
            strays.append(code)
    if strays:
        raise text.error(strays[:1], _why_stray(text, strays, remedy))
    # Zero is the same in any unit.
    units = {code: number.unit for code, number in numbers.items() if number.value or number.unit}
    unit = max(Counter(units.values()).items(), key=lambda pair: pair[1], default=("", 0))[0]
    odd, others = [code for code in units if units[code] != unit], "other cells"
    if trained and trained.unit is not None:
        unit, others = trained.unit, "training rows"
        # A cell that is no text has lost its unit, as a sheet's 5% is stored as 0.05.
        odd = [code for code in units if isinstance(text.values[code], str) and not _fits(units[code], unit)]
    if odd:
        held = _UNIT_NAMES.get(unit, f"amounts in {unit}")
        raise text.error(odd, f"is not in the unit of the {others}, which are {held}. Write them all alike.")
    if not trained:
        for code in [code for code, number in numbers.items() if number.unit or number.grouped][:1]:
            value = spell_number(numbers[code].value)
            text.note(f"read {quoted(text.texts[code])} as {value}{' hours' * in_hours}, and so on.")
        text.note_marks(MARKS_AMONG_NUMBERS - spelling.BLANK_MARKS - spelling.USUAL_MARKS)
    values = np.full(len(text.texts), np.nan)
    values[list(numbers)] = [number.value for number in numbers.values()]
    return values[text.codes], unit


def _fits(unit: str, trained: str) -> bool:
    """An amount means the same without its currency sign. A 5 after 5% may be 5% or 500%."""
    return unit == trained or ("" in (unit, trained) and not {unit, trained} & {"%", HOURS})


def _why_stray(text: TextColumn, strays: list[int], remedy: str) -> str:
    if is_ambiguous(text.texts[strays[0]]):
        return "may have decimals or thousands. Set `decimal` to the file's decimal mark, '.' or ','."
    if is_number(text.texts[strays[0]]):
        return f"does not fit the decimal mark {text.table.decimal or '.'!r}. Write all numbers alike."
    if text.table.follows_training:
        return f"is not a number, and this column held numbers in training. Correct it{remedy}."
    count = counted(sum(text.counts[code] for code in strays), "such cell")
    return f"is not a number, unlike its column ({count}). Correct it{remedy}."


def number_block(table: Table, numbers: pd.DataFrame, missing: Sequence[str]) -> np.ndarray:
    """The columns as one new array of floats, in which the user's marks and infinity are gaps.

    They are handled together, since a step for each column would dominate the time on a wide table.
    """
    values = np.require(numbers.to_numpy(np.float64, na_value=np.nan, copy=True), requirements="F")
    for mark in missing:
        if number := parse_number(mark, ".") or parse_number(mark, ","):
            values[values == number.value] = np.nan
    if (infinite := np.isinf(values)).any():
        values[infinite] = np.nan
        names = listed(map(repr, numbers.columns[infinite.any(axis=0)]))
        table.notes.append(f"Read infinite values as missing, since no model can use them, in {names}.")
    return values


def find_nines(values: np.ndarray) -> dict[int, tuple[float, ...]]:
    """By column, the runs of nines, such as -999, that lie so far outside the rest that they stand for a gap."""
    found = {}
    extremes = np.fmin.reduce(values, initial=np.nan), np.fmax.reduce(values, initial=np.nan)
    for position, ends in enumerate(zip(*(each.tolist() for each in extremes), strict=True)):
        if not any(map(_is_nines, ends)):
            continue
        distinct, counts = np.unique(values[~np.isnan(values[:, position]), position], return_counts=True)
        is_nines = np.abs(distinct) >= 99
        is_nines[is_nines] = list(map(_is_nines, distinct[is_nines].tolist()))
        if len(rest := distinct[~is_nines]) < 2:
            continue
        reach = _RANGES_AWAY * (rest[-1] - rest[0])
        is_far = (distinct > rest[-1] + reach) | (distinct < (0 if rest[0] >= 0 else rest[0] - reach))
        # By chance, one in a hundred long tails ends in a single 99.
        if (is_gap := is_nines & is_far & ((counts > 1) | (distinct >= 999) | (distinct < 0))).any():
            found[position] = tuple(distinct[is_gap].tolist())
    return found


def _is_nines(value: float) -> bool:
    return bool(_NINES.fullmatch(spell_number(value)))
