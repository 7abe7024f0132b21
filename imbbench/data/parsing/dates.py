"""Dates and timestamps in their usual spellings. pandas parses them; day and month are never guessed."""

import re
import warnings
from typing import Literal

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from imbbench.data.parsing.spelling import MARKS_AMONG_NUMBERS, quoted
from imbbench.data.parsing.text_column import TextColumn
from imbbench.errors import InputError

DateOrder = Literal["day-first", "month-first"]
DATE_DTYPE = "datetime64[us]"

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(st|nd|rd|th)?"
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)")
# pandas would also take "May" or "12:30" for a date, and supply the missing parts itself.
DATE = re.compile(
    r"((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(\d{4}|\d\d)|\d{8}(?=T)"
    r"|(19|20)\d\d[-/][01]\d$|[01]?\d[-/](19|20)\d\d$"
    rf"|{_DAY}[-./ ]*{_MONTH}[-,/ ]*(\d{{4}}|\d\d)|{_MONTH}[- ]({_DAY},? )?\d{{4}}|\d{{4}}-{_MONTH}-\d\d?)"
    r"((T|,? )\d.*|Z| UTC)?",
    re.IGNORECASE,
)
_ZONE = re.compile(r":\d\d(\.\d+)? ?([AP]M )?(Z|UTC|GMT|[+-]\d\d(:?\d\d)?)$", re.IGNORECASE)
_WEEKDAY = re.compile(r"^[a-z]+,? (?=\d\d?[-/.] ?\d)", re.IGNORECASE)


def holds_dates(column: TextColumn) -> bool:
    codes = column.used(MARKS_AMONG_NUMBERS)
    codes = codes[:: len(codes) // 2000 + 1]
    return sum(bool(DATE.fullmatch(column.texts[code])) for code in codes) > len(codes) / 2


def without_zone(cells: pd.Series) -> np.ndarray:
    """Timestamps as naive ones, in UTC if they have a zone."""
    return (cells if cells.dt.tz is None else cells.dt.tz_convert(None)).to_numpy(DATE_DTYPE)


def read_dates(column: TextColumn, order: DateOrder | None) -> tuple[np.ndarray, DateOrder | None]:
    """A naive timestamp per row, NaT for a gap; and the order of day and month, if any cell has one."""
    texts = {code: _WEEKDAY.sub("", column.texts[code]) for code in column.used(MARKS_AMONG_NUMBERS)}
    year_last = {code: parts for code, text in texts.items() if (parts := _DAY_AND_MONTH.match(text))}
    order = (order or _find_order(column, year_last)) if year_last else None
    spelt = {code: text for code, text in texts.items() if DATE.fullmatch(text)}
    spelt |= {code: _year_first(parts, order) for code, parts in year_last.items() if code in spelt}
    values = np.full(len(column.texts), np.datetime64("NaT", "us"))
    values[list(spelt)] = _parse(pd.Series(list(spelt.values()), dtype=object))
    is_gap = np.isnat(values)
    if unread := [code for code in texts if is_gap[code]]:
        place, text = column.first(unread)
        reading = f" when read {order} (`date_order` changes that)" if _DAY_AND_MONTH.match(text) else ""
        raise InputError(
            f"{place}: {quoted(text)} is not a date{reading}. Write it as 2024-01-31 or "
            "2024-01-31 14:30:00+01:00, or list it under `missing`."
        )
    _refuse_mixed_zones(column, texts)
    if year_last:
        code = next(iter(year_last))
        day = values[code].astype("datetime64[D]")
        column.note(f"read dates {order}, so {quoted(texts[code])} is {day}.")
    return values[column.codes], order


def _find_order(column: TextColumn, year_last: dict[int, re.Match[str]]) -> DateOrder:
    """The order that a number above 12 shows."""
    starts, ends = ({parts[group] for parts in year_last.values()} for group in (1, 3))
    # Days vary more than years do.
    if len(ends) > len(starts) and all(len(end) == 2 and 1 <= int(end) <= 31 for end in ends):
        place, text = column.first(list(year_last))
        raise InputError(
            f"{place}: {quoted(text)} may start with its year. If it does, write the years with four digits. "
            "If not, set `date_order` to day-first or month-first."
        )
    if any(int(parts[1]) > 12 for parts in year_last.values()):
        return "day-first"
    if any(int(parts[2]) > 12 for parts in year_last.values()):
        return "month-first"
    unequal = [code for code, parts in year_last.items() if int(parts[1]) != int(parts[2])]
    place, text = column.first(unequal or list(year_last))
    raise InputError(
        f"{place}: does {quoted(text)} start with the day or with the month? No date in the column shows "
        "which. Set `date_order` to day-first or month-first."
    )


def full_year(digits: str) -> int:
    """Two digits stand for 1969 to 2068, as in strptime."""
    year = int(digits)
    return year if len(digits) > 2 else year + (1900 if year >= 69 else 2000)


def _year_first(parts: re.Match[str], order: DateOrder | None) -> str:
    """pandas' `dayfirst` is only a preference, so the date is put in an order that has one reading."""
    day, month = (parts[1], parts[2]) if order == "day-first" else (parts[2], parts[1])
    year = full_year(parts[3])
    # pandas would read 2024-13-01 as the 13th of January.
    return f"{year}-{month:0>2}-{day:0>2}{parts.string[parts.end() :]}" if int(month) <= 12 else ""


def _parse(texts: pd.Series) -> np.ndarray:
    def parse(texts: pd.Series, spelling: str) -> np.ndarray:
        return without_zone(pd.to_datetime(texts, format=spelling, utc=True, errors="coerce"))

    values = parse(texts, "ISO8601").copy()
    unread = np.isnat(values) & ~texts.str.match(r"$|\d{4}[-/.](1[3-9]|[2-9]\d)").to_numpy(bool)
    if unread.any():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about `dayfirst`, which is settled by now
            # One spelling for the whole column is many times faster than "mixed".
            usual = guess_datetime_format(texts[unread].iloc[0])
        for spelling in filter(None, [usual, "mixed"]):
            values[unread] = parse(texts[unread], spelling)
            unread &= np.isnat(values)
    return values


def _refuse_mixed_zones(column: TextColumn, texts: dict[int, str]) -> None:
    timed = {code: bool(_ZONE.search(text)) for code, text in texts.items() if ":" in text}
    if len(set(timed.values())) > 1:
        place, text = column.first([code for code, has_zone in timed.items() if not has_zone])
        raise InputError(
            f"{place}: {quoted(text)} has no time zone, though other cells have one, so their order is "
            "unknown. Give every time a zone, or none."
        )
