"""Columns that would make a score mean something other than it seems to."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics.giveaway import FEW_VALUES, SortedColumns, as_numbers, rare_rows, spread
from imbbench.terms import joined, listed

_SAMPLE_PER_CLASS = 1000
_CELLS_PER_BLOCK = 200_000
_GIVEAWAY_ERRORS = 0.02
"""The most rows that a column may get wrong and still give the label away, as a share of the minority."""
_MOST_FLAGS, _FLAGGED_SHARE = 10, 0.9
_DROP = "list it under `drop`."

_PARTIAL_DATE = re.compile(
    r"\d\d?:\d\d(:\d\d)?([T ,].*)?|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[- ]\d\d"
)
# A word before a number makes a name, such as "shop 27", unless the word is a currency.
_NUMBER_WITH_TEXT = re.compile(
    r"[<>≤≥~]?=? ?[-+]?\d[\d.,]* ?[^\d\s]{0,12}|(USD|EUR|GBP|CHF|JPY|CNY|INR|[A-Z]*\$|Rs\.?|kr\.?) ?\d[\d.,]*"
)
_DATE_NAME = re.compile(r"(?i:(^|[\W_])(date|datetime|timestamp|at)$|^date[\W_])|[a-z]Date$")


def column_warnings(dataset: Dataset) -> list[str]:
    """Each column has at most one fault, and columns with the same fault share one warning."""
    X, y = dataset.X, rare_rows(dataset.y, len(dataset.classes))
    rows = spread(y, _SAMPLE_PER_CLASS)
    sample = as_numbers(X.iloc[rows])
    faults, warnings = dict(_faults(X, y, sample, y[rows])), []
    for fault in dict.fromkeys(faults.values()):
        names = [repr(name) for name in faults if faults[name] == fault]
        several = f"Each of {len(names):,} columns ({listed(names, 10)})"
        warnings.append(f"{several} {fault}" if names[1:] else f"Column {names[0]} {fault}")
    flags = [name for name in X.columns[_rare_marks(sample, y[rows]).any(axis=1)] if name not in faults]
    return warnings + _flag_warnings(X[flags], y)


def _rare_marks(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each column of two values, the rows of the value that next to no common row has, if there is one."""
    low, high = (values == extreme.reduce(values, axis=1, keepdims=True) for extreme in (np.fmin, np.fmax))
    is_flag = (low | high | np.isnan(values)).all(axis=1)
    marks = np.zeros(values.shape, dtype=bool)
    for side in (low, high):
        marked = side.sum(axis=1)
        # A flag on a few rows can mark only rare ones by chance.
        is_telling = is_flag & (side[:, ~y].sum(axis=1) <= _GIVEAWAY_ERRORS * marked) & (marked >= 3)
        marks[is_telling] = side[is_telling]
    return marks


def _flag_warnings(flags: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Flags for the kinds of a failure each mark some of the failures, and together nearly all."""
    marks = _rare_marks(as_numbers(flags), y)
    sizes = marks.sum(axis=1)
    largest = np.sort(np.argsort(-sizes, kind="stable")[: min(_MOST_FLAGS, np.count_nonzero(sizes))])
    is_marked = marks[largest].any(axis=0)
    found, others = (is_marked & y).sum(), (is_marked & ~y).sum()
    if len(largest) < 2 or found < _FLAGGED_SHARE * y.sum():
        return []
    return [
        f"The columns {joined(map(repr, flags.columns[largest]))} together give the label away: they mark {found:,} "
        f"of the {y.sum():,} rare rows, and {others or 'no'} other. If they are not known before the label is, list "
        "them under `drop`."
    ]


def missing_cell_notes(dataset: Dataset) -> list[str]:
    """Merged cells arrive as gaps too, so gaps are never filled in silence."""
    counts = dataset.X.isna().sum().sort_values(ascending=False, kind="stable")
    columns = [f"{count:,} in {name!r}" for name, count in counts[counts > 0].items()]
    if not columns:
        return []
    return [f"Missing cells are filled in from each fold's training rows: {listed(columns, 6)}."]


def _faults(
    X: pd.DataFrame, y: np.ndarray, values: np.ndarray, labels: np.ndarray
) -> Iterator[tuple[str, str]]:
    """Suspects are found in a sample's `values` and `labels`, many columns at a time, then confirmed on every row."""
    names, kinds = X.columns.tolist(), np.array([dtype.kind for dtype in X.dtypes])
    is_ordered = kinds != "O"
    width = max(1, _CELLS_PER_BLOCK // len(labels))
    for start in range(0, len(names), width):
        block = slice(start, start + width)
        sample = SortedColumns(values[block], labels)
        may_give_away = sample.error_shares(is_ordered[block]) <= 3 * _GIVEAWAY_ERRORS
        known = (~sample.is_gap).sum(axis=1)
        is_varied = sample.distinct >= np.minimum(FEW_VALUES, np.maximum(known, 10))
        for index, (name, kind) in enumerate(zip(names[block], kinds[block], strict=True)):
            fault = ""
            if sample.distinct[index] <= 1 and X[name].nunique(dropna=False) == 1:
                fault = f"is {'constant' if known[index] else 'empty'}. It tells a model nothing, so {_DROP}"
            elif kind == "O":
                fault = _text_fault(X[name])
            elif kind != "M" and is_varied[index] and _are_dates(name, sample.values[index, : known[index]]):
                fault = f"looks like dates, which may tell when a row was made. Name it in `time`, or {_DROP}"
            if not fault and may_give_away[index]:
                fault = _giveaway(X[[name]], y, kind != "O")
            if fault:
                yield name, fault


def _text_fault(column: pd.Series) -> str:
    categories = column.cat.categories
    texts = categories[:: len(categories) // _SAMPLE_PER_CLASS + 1].tolist()
    if _mostly(_PARTIAL_DATE, texts):
        return f"holds times or partial dates as categories. Make it an hour or an age, or {_DROP}"
    if len(categories) <= FEW_VALUES:
        return ""
    if _mostly(_NUMBER_WITH_TEXT, texts) and not all(map(str.isdigit, texts)):
        return f"holds numbers with text that each become a category. Leave only the numbers, or {_DROP}"
    if len(categories) > column.count() / 2:
        return f"looks like free text or an id. Name it in `groups` if rows share a person, or {_DROP}"
    return ""


def _mostly(pattern: re.Pattern[str], texts: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(text)) for text in texts) >= 0.9 * len(texts)


def _are_dates(name: str, ascending: np.ndarray) -> bool:
    # 10,000 lies below any recent date, whether that is counted in days or in seconds.
    if ascending[0] <= 10_000:
        return False
    is_packed = np.isin(ascending // 100 % 100, range(1, 13)) & np.isin(ascending % 100, range(1, 32))
    return bool(_DATE_NAME.search(name) or (is_packed.all() and ascending[0] > 19e6 and ascending[-1] < 21e6))


def _giveaway(column: pd.DataFrame, y: np.ndarray, is_ordered: bool) -> str:
    (share,) = SortedColumns(as_numbers(column), y).error_shares(np.array([is_ordered]))
    if share > _GIVEAWAY_ERRORS:
        return ""
    return (
        f"gives the label away: alone it separates the classes {'almost perfectly' if share else 'perfectly'}. "
        f"If it is not known before the label is, {_DROP}"
    )
