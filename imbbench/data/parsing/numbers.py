"""Read columns as numbers: their decimal mark, their unit, and the values that stand for a gap."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from imbbench.data.parsing.numerals import (
    HOURS,
    is_ambiguous,
    is_number,
    parse_hours,
    parse_number,
    spell_number,
)
from imbbench.data.parsing.spelling import (
    BLANK_MARKS,
    MARKS_AMONG_NUMBERS,
    MARKS_AMONG_TEXT,
    PLAIN_MARKS,
    TRUTH,
    USUAL_MARKS,
    quoted,
    tidy,
    unquoted,
)
from imbbench.data.parsing.table import Table
from imbbench.data.parsing.text_column import TextColumn, distinct_cells
from imbbench.data.schema import Column
from imbbench.errors import InputError
from imbbench.terms import counted, listed

_MARKED_NUMBER = re.compile(r"\W*[\d\s']*[.,][\d\s.,']*([eE][+-]?\d+)?\W*")
_NINES = re.compile(r"-?9{2,}(\.9+)?")
_RANGES_AWAY = 3


def is_numeric(dtype: np.dtype) -> bool:
    return dtype.kind in "iuf"


def marked_numbers(table: Table, names: Iterable[str]) -> list[str]:
    """The distinct cells of these columns that are still text, and are numbers with a point or a comma."""
    dtypes = table.cells.dtypes.to_dict()
    cells = (
        cell for name in names if not is_numeric(dtypes[name]) for cell in distinct_cells(table, name)[1]
    )
    return [
        unquoted(tidy(cell)) for cell in cells if isinstance(cell, str) and _MARKED_NUMBER.fullmatch(cell)
    ]


def plain_numbers(table: Table, name: str) -> pd.Series | None:
    """The column as numbers, if pandas can read all of it so. This is the quick way."""
    cells = table.cells[name]
    if is_numeric(cells.dtype):
        return cells
    if (
        table.decimal == ","
        or pd.api.types.infer_dtype(cells.cat.categories if cells.dtype == "category" else cells) != "string"
    ):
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
        return not text.used(MARKS_AMONG_TEXT)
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
        if trained and trained.is_binary:
            cell = str(int(TRUTH[text.caseless[code]])) if text.caseless[code] in TRUTH else cell
        is_in_doubt = table.decimal is None and table.may_group_with_points and is_ambiguous(cell)
        if not is_in_doubt and (
            number := (in_hours and parse_hours(cell)) or parse_number(cell, table.decimal)
        ):
            numbers[code] = number
        else:
            strays.append(code)
    if strays:
        raise _stray_error(text, strays, remedy)
    # Zero is the same in any unit.
    units = {code: number.unit for code, number in numbers.items() if number.value or number.unit}
    unit = max(Counter(units.values()).items(), key=lambda pair: pair[1], default=("", 0))[0]
    if trained and trained.unit is not None:
        _check_units(text, units, trained.unit)
    elif odd := [code for code in units if units[code] != unit]:
        (place, cell), usual = text.first(odd), text.first([code for code in units if units[code] == unit])[1]
        raise InputError(
            f"{place}: {quoted(cell)} is not in the unit of the other cells, such as {quoted(usual)}. "
            "Write them all alike."
        )
    if not trained:
        for code in [code for code, number in numbers.items() if number.unit or number.grouped][:1]:
            value = spell_number(numbers[code].value)
            text.note(f"read {quoted(text.texts[code])} as {value}{' hours' * in_hours}, and so on.")
        text.note_marks(MARKS_AMONG_NUMBERS - BLANK_MARKS - USUAL_MARKS)
    values = np.full(len(text.texts), np.nan)
    values[list(numbers)] = [number.value for number in numbers.values()]
    return values[text.codes], unit


def _check_units(text: TextColumn, units: dict[int, str], trained: str) -> None:
    """An amount means the same without its currency sign. A 5 after 5% may be 5% or 500%."""
    for code, unit in units.items():
        is_bare_amount = "" in (unit, trained) and not {unit, trained} & {"%", HOURS}
        is_typed = not isinstance(text.values[code], str)  # such as a sheet's 5%, which is stored as 0.05
        if unit != trained and not is_bare_amount and not is_typed:
            place, cell = text.first([code])
            example = {"": "bare numbers", "%": "percentages such as 5%", HOURS: "times such as 17:30"}
            raise InputError(
                f"{place}: {quoted(cell)} is not in the unit of the training rows, which held "
                f"{example.get(trained, f'amounts in {trained}')}. Write it as they were written."
            )


def _stray_error(text: TextColumn, strays: list[int], remedy: str) -> InputError:
    place, cell = text.first(strays)
    if is_ambiguous(cell):
        return InputError(
            f"{place}: the mark in {quoted(cell)} may set off decimals or thousands. "
            "Set `decimal` to the file's decimal mark, '.' or ','."
        )
    if is_number(cell):
        mark = text.table.decimal or "."
        return InputError(
            f"{place}: {quoted(cell)} does not fit the decimal mark {mark!r} of the other numbers. "
            "Write them all alike."
        )
    count = counted(sum(text.counts[code] for code in strays), "such cell")
    unlike = (
        "and this column held numbers in training"
        if text.table.follows_training
        else f"unlike its column ({count})"
    )
    return InputError(f"{place}: {quoted(cell)} is not a number, {unlike}. Correct it{remedy}.")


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
