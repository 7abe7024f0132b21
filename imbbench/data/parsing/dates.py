"""Dates and timestamps in their usual spellings. pandas parses them; day and month are never guessed."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from imbbench.data.parsing.spelling import MARKS_AMONG_NUMBERS, quoted
from imbbench.data.parsing.table import Table, TextColumn
from imbbench.data.schema import Column, DateOrder

Chunks = Callable[[], Iterable[Table]]
"""Gives the chunks of one file anew."""
OrderOf = Callable[[str], DateOrder | None]
"""Gives the order of day and month in a column of one file, if that is known."""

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
_PLAIN_ISO = r"[12]\d{3}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?"
_SHORT_YEAR = re.compile(rf"{_DAY}[-./ ]*{_MONTH}[-,/ ]*(?P<year>\d\d)(?!\d)", re.IGNORECASE)
_ZONE = re.compile(r"(:\d\d|T\d+)(\.\d+)? ?([AP]M )?(Z|UTC|GMT|[+-]\d\d(:?\d\d)?)$", re.IGNORECASE)
_NAMED_OFFSET = re.compile(r"\(?(?:GMT|UTC) ?([+-])(\d\d?):?(\d\d)?\)?( \([a-z ]+\))?$", re.IGNORECASE)
_FEWEST_CYCLES = 4
_WEEKDAY = re.compile(r"^[\s']*((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?", re.IGNORECASE)


def holds_dates(text: TextColumn) -> bool:
    codes = text.sample(MARKS_AMONG_NUMBERS)
    return sum(bool(DATE.fullmatch(text.texts[code])) for code in codes) > len(codes) / 2


def plain_dates(table: Table, name: str, missing: Sequence[str]) -> tuple[np.ndarray, Column] | None:
    """Timestamps, or text that is all ISO dates, and how they were read. This is the quick way."""
    cells = table.cells[name]
    if missing:
        return None
    parts = (cells[:20], cells) if cells.dtype == "str" else ()
    if parts and all(part.str.fullmatch(_PLAIN_ISO, na=True).all() for part in parts):
        with suppress(ValueError):
            cells = pd.to_datetime(cells, format="ISO8601") if cells.count() else cells
    if cells.dtype.kind != "M":
        return None
    values, zone = _in_utc(cells), pd.to_datetime(cells).dt.tz
    has_times = (values != values.astype("datetime64[D]"))[~np.isnat(values)].any()
    return values, Column(name, "date", has_zone=True if zone else False if has_times else None)


def order_in_file(tables: Chunks, names: Collection[str], given: DateOrder | None) -> OrderOf:
    """One decision for a whole file, whose `tables` are gone through only if a date needs it."""

    @cache
    def shown() -> dict[str, DateOrder | None]:
        dates: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)
        for table in tables():
            for name in names:
                cells = table.cells[name].dropna().unique()
                texts = (_WEEKDAY.sub("", cell) for cell in cells if isinstance(cell, str))
                dates[name].update(parts.groups() for parts in map(_DAY_AND_MONTH.match, texts) if parts)
        orders = {name: _shown_order(dates[name]) for name in names if not _may_start_with_year(dates[name])}
        # A column that shows nothing follows the others, if they agree.
        others = set(filter(None, orders.values()))
        return {name: order or (min(others) if len(others) == 1 else None) for name, order in orders.items()}

    return lambda name: given or shown().get(name)


def _may_start_with_year(dates: set[tuple[str, ...]]) -> bool:
    """Days vary more than years do."""
    starts, ends = ({date[part] for date in dates} for part in (0, 2))
    return len(ends) > len(starts) and all(len(end) == 2 and 1 <= int(end) <= 31 for end in ends)


def _shown_order(dates: set[tuple[str, ...]]) -> DateOrder | None:
    if any(int(second) <= 12 < int(first) <= 31 for first, second, _ in dates):
        return "day-first"
    return "month-first" if any(int(first) <= 12 < int(second) <= 31 for first, second, _ in dates) else None


def read_dates(
    text: TextColumn, order_of: OrderOf, trained: Column | None, remedy: str
) -> tuple[np.ndarray, Column]:
    """A naive timestamp per row, NaT for a gap, and how they were read. `remedy` ends the error on a stray."""
    texts = {code: text.texts[code] for code in text.used(MARKS_AMONG_NUMBERS)}
    spelt = {code: _WEEKDAY.sub("", cell) for code, cell in texts.items() if DATE.fullmatch(cell)}
    year_last = {code: parts for code, cell in spelt.items() if (parts := _DAY_AND_MONTH.match(cell))}
    short = {code: parts for code, cell in spelt.items() if (parts := _SHORT_YEAR.match(cell))}
    years = {parts[3] for parts in year_last.values()} | {parts["year"] for parts in short.values()}
    column = trained or Column(text.name, "date", first_year=_first_year(years))
    order = (order_of(text.name) or column.date_order or _ask_order(text, year_last)) if year_last else None
    spelt |= {code: _year_first(parts, order, column.first_year) for code, parts in year_last.items()}
    if not column.has_format_1_dates:
        for code, parts in short.items():
            year = full_year(parts["year"], column.first_year)
            spelt[code] = f"{parts.string[: parts.start('year')]}{year}{parts.string[parts.end() :]}"
        spelt = {code: _NAMED_OFFSET.sub(_as_offset, cell) for code, cell in spelt.items()}
    values = np.full(len(text.texts), np.datetime64("NaT", "us"))
    values[list(spelt)] = _parse(pd.Series(list(spelt.values()), dtype=object))
    is_gap = np.isnat(values)
    if unread := [code for code in texts if is_gap[code]]:
        reading = f" when read {order}, as the other dates are" if unread[0] in year_last else ""
        advice = f"Write it as 2024-01-31 or 2024-01-31 14:30:00+01:00{remedy}."
        raise text.error(unread[:1], f"is not a date{reading}. {advice}")
    for code in list(year_last or short)[:1]:
        # An example would make each chunk of new rows a note of its own.
        example = "" if trained else f", so {quoted(texts[code])} is {values[code].astype('datetime64[D]')}"
        text.note(f"read dates {order or 'with the year last'}{example}.")
    return values[text.codes], replace(column, date_order=order, has_zone=_has_zone(text, spelt))


def _ask_order(text: TextColumn, year_last: dict[int, re.Match[str]]) -> DateOrder:
    codes = [code for code, parts in year_last.items() if parts[1] != parts[2]] or [*year_last]
    doubt = "may start with the day or with the month, and no date in the file shows which, so"
    if _may_start_with_year({parts.groups() for parts in year_last.values()}):
        doubt = "may start with its year. If it does, write the years with four digits. If not,"
    raise text.error(codes, f"{doubt} set `date_order` to day-first or month-first.")


def _first_year(written: Collection[str]) -> int:
    """The start of the century that puts the years of two digits closest together, so that they keep their order."""
    years = sorted(int(year) for year in written if len(year) == 2)
    if not years:
        return Column.first_year
    pairs = zip(years[-1:] + years, years, strict=False)
    gap, first = max(((year - before) % 100 or 100, year) for before, year in pairs)
    span = 100 - gap
    century = 1900 if first + span >= 100 or first + span / 2 >= 40 else 2000
    return century + first - gap // 2


def full_year(digits: str, first_year: int = Column.first_year) -> int:
    return int(digits) if len(digits) > 2 else first_year + (int(digits) - first_year) % 100


def _year_first(parts: re.Match[str], order: DateOrder | None, first_year: int) -> str:
    """pandas' `dayfirst` is only a preference, so the date is put in an order that has one reading."""
    day, month = (parts[1], parts[2]) if order == "day-first" else (parts[2], parts[1])
    year = full_year(parts[3], first_year)
    # pandas would read 2024-13-01 as the 13th of January.
    return f"{year}-{month:0>2}-{day:0>2}{parts.string[parts.end() :]}" if int(month) <= 12 else ""


def _as_offset(parts: re.Match[str]) -> str:
    """pandas reads GMT+2 as POSIX does, as two hours behind UTC."""
    return f"{parts[1]}{parts[2]:0>2}:{parts[3] or '00'}"


def _in_utc(cells: pd.Series, spelling: str | None = None) -> np.ndarray:
    dates = pd.to_datetime(cells, format=spelling, utc=True, errors="coerce")
    return dates.dt.tz_convert(None).to_numpy("datetime64[us]", copy=True)


def _parse(texts: pd.Series) -> np.ndarray:
    values = _in_utc(texts, "ISO8601")
    unread = np.isnat(values) & ~texts.str.match(r"$|\d{4}[-/.](1[3-9]|[2-9]\d)").to_numpy(bool)
    if unread.any():
        with warnings.catch_warnings(action="ignore"):  # about `dayfirst`, which is settled by now
            # One spelling for the whole column is many times faster than "mixed".
            usual = guess_datetime_format(texts[unread].iloc[0])
        for spelling in filter(None, [usual, "mixed"]):
            values[unread] = _in_utc(texts[unread], spelling)
            unread &= np.isnat(values)
    return values


def _has_zone(text: TextColumn, spelt: dict[int, str]) -> bool | None:
    timed = {code: bool(_ZONE.search(cell)) for code, cell in spelt.items() if re.search(r":|T\d", cell)}
    if len(set(timed.values())) > 1:
        bare = [code for code, has_zone in timed.items() if not has_zone]
        raise text.error(bare, "has no time zone, though other cells have one. Give all a zone, or none.")
    return next(iter(timed.values()), None)


def cycle_days(values: np.ndarray) -> int:
    """A week or else a day, if the dates span enough of them, or 0. A part of a cycle would pass for a trend."""
    return next((days for days in (7, 1) if np.ptp(values) >= np.timedelta64(_FEWEST_CYCLES * days, "D")), 0)


def within_cycle(values: np.ndarray, days: int) -> np.ndarray:
    """The same times of day and, in a cycle of 7 days, the same weekdays."""
    monday = np.datetime64("1970-01-05", "us")
    with np.errstate(invalid="ignore"):  # about gaps
        return monday + (values - monday) % np.timedelta64(days, "D")


def conform_dates(
    table: Table, trained: Column, missing: Sequence[str], order_of: OrderOf, remedy: str
) -> np.ndarray:
    """New rows' dates. A zone cannot be supplied or taken away, since that would shift the hour."""
    name, plain = trained.name, plain_dates(table, trained.name, missing)
    values, read = plain or read_dates(TextColumn(table, name, missing), order_of, trained, remedy)
    values = within_cycle(values, trained.cycle_days) if trained.cycle_days else values
    if {read.has_zone, trained.has_zone} != {True, False}:
        return values
    # A dataset's own `X` holds its times in UTC, and without a zone.
    if table.is_frame and trained.has_zone and table.cells[name].dtype.kind == "M":
        table.notes.append(f"Column {name!r}: its times have no zone, and are taken as UTC.")
        return values
    fault = "the time has no zone, and training's had one. Add it, as in 14:30+01:00 or 14:30Z."
    if read.has_zone:
        fault = "the time has a zone, and training's had none. Write the local time alone."
    raise table.error(int(np.isnat(values).argmin()), name, fault)
