"""Columns that would make a score mean something other than it seems to."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics.giveaway import FEW_VALUES, SortedColumns
from imbbench.data.parsing.dates import DATE
from imbbench.data.parsing.spelling import quoted
from imbbench.terms import listed

_SAMPLE_PER_CLASS = 1000
_CELLS_PER_BLOCK = 200_000
_GIVEAWAY_ERRORS = 0.02
"""The most rows that a column may get wrong and still give the label away, as a share of the minority."""
_GAP_ALPHA = 0.01
_GAP_ODDS_RATIO = 1.5
"""In a large table even a useless difference is significant, so the odds must also differ this much."""

_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d)?([T ,].*)?")
_MONTH_AND_SHORT_YEAR = re.compile(r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[- ]\d\d")
# A word before a number makes a name, such as "shop 27", unless the word is a currency.
_NUMBER_WITH_TEXT = re.compile(
    r"[<>≤≥~]?=? ?[-+]?\d[\d.,]* ?[^\d\s]{0,12}|(USD|EUR|GBP|CHF|JPY|CNY|INR|[A-Z]*\$|Rs\.?|kr\.?) ?\d[\d.,]*"
)
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|key)$|^id[\W_]|^(index|row|no\.?|nr\.?)$)|[a-z](Id|ID)$")
_DATE_NAME = re.compile(r"(?i:(^|[\W_])(date|datetime|timestamp|at)$|^date[\W_])|[a-z]Date$")


class _Fault(NamedTuple):
    finding: str
    advice: str
    detail: str = ""
    """What is true of this column alone. It is left out when several columns share the finding."""


_SHARED_ID = _Fault("looks like an id that rows share", "Name it in `groups`, or list it under `drop`.")


def column_warnings(dataset: Dataset) -> list[str]:
    """Each column has at most one fault, and columns with the same fault share one warning."""
    groups: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for name, fault in _faults(dataset.X, _one_against_the_rest(dataset)):
        groups[fault.finding, fault.advice][name] = fault.detail
    warnings = []
    for (finding, advice), details in groups.items():
        names = listed(map(repr, details), 10)
        if len(details) == 1:
            warnings.append(f"Column {names} {finding}{''.join(details.values())}. {advice}")
        else:
            warnings.append(f"Each of {len(details):,} columns ({names}) {finding}. {advice}")
    return warnings


def _one_against_the_rest(dataset: Dataset) -> np.ndarray:
    """The positive rows. Of several classes, the rarer half together: one class alone is often set apart honestly."""
    return dataset.y >= len(dataset.classes) // 2


def missing_cell_notes(dataset: Dataset) -> list[str]:
    """Merged cells and formulas without a saved value arrive as gaps too, so gaps are never filled in silence."""
    counts = dataset.X.isna().sum().sort_values(ascending=False, kind="stable")
    columns = [f"{count:,} in {name!r}" for name, count in counts[counts > 0].items()]
    if not columns:
        return []
    return [f"Missing cells are filled in from each fold's training rows: {listed(columns, 6)}."]


def informative_gaps(dataset: Dataset) -> list[str]:
    """The columns whose gaps clearly predict the label, the clearest first.

    The test is Fisher's exact one (twice the smaller tail), with Bonferroni's correction for the number of
    columns that have gaps. Of several classes, each is tested against the rest.
    """
    gaps = dataset.X.isna()
    gaps = gaps.loc[:, gaps.any() & ~gaps.all()]
    if gaps.empty:
        return []
    # Imported here to keep SciPy out of every load without gaps.
    from scipy.stats import hypergeom

    tested = [1] if len(dataset.classes) == 2 else range(len(dataset.classes))
    p_values = np.ones(gaps.shape[1])
    for y in (dataset.y == code for code in tested):
        positives, negatives = int(y.sum()), int((~y).sum())
        among_positives, among_negatives = gaps[y].sum().to_numpy(), gaps[~y].sum().to_numpy()
        by_chance = hypergeom(len(y), among_positives + among_negatives, positives)
        p = 2 * np.minimum(by_chance.cdf(among_positives), by_chance.sf(among_positives - 1))
        agreeing = among_positives * (negatives - among_negatives)
        opposing = among_negatives * (positives - among_positives)
        is_large = np.maximum(agreeing, opposing) >= _GAP_ODDS_RATIO * np.minimum(agreeing, opposing)
        p_values = np.where(is_large, np.minimum(p_values, p), p_values)
    is_clear = p_values < _GAP_ALPHA / (gaps.shape[1] * len(tested))
    return [gaps.columns[column] for column in np.argsort(p_values, kind="stable") if is_clear[column]]


def _faults(X: pd.DataFrame, y: np.ndarray) -> Iterator[tuple[str, _Fault]]:
    """Suspects are found on a sample, many columns at a time, then confirmed on every row."""
    rows = np.sort(np.concatenate([_spread(np.flatnonzero(y)), _spread(np.flatnonzero(~y))]))
    values = _as_numbers(X.iloc[rows])
    names, kinds = X.columns.tolist(), np.array([dtype.kind for dtype in X.dtypes])
    is_ordered = kinds != "O"
    width = max(1, _CELLS_PER_BLOCK // len(rows))
    for start in range(0, len(names), width):
        block = slice(start, start + width)
        sample = SortedColumns(values[block], y[rows])
        may_give_away = sample.error_shares(is_ordered[block]) <= 3 * _GIVEAWAY_ERRORS
        known = (~sample.is_gap).sum(axis=1)
        is_varied = sample.distinct >= np.minimum(FEW_VALUES, np.maximum(known, 10))
        is_whole = ((sample.values == sample.values.round()) | sample.is_gap).all(axis=1)
        may_count = is_whole & ((sample.distinct == known) | (sample.values[:, 0] > 19e6))
        for index, (name, kind) in enumerate(zip(names[block], kinds[block], strict=True)):
            fault = _constant(X[name]) if sample.distinct[index] <= 1 else None
            if kind == "O":
                fault = fault or _text_fault(X[name])
            elif kind != "M" and is_varied[index] and (may_count[index] or _has_suspect_name(name)):
                fault = _number_fault(name, X[name].to_numpy(), sample.values[index, : known[index]])
            if fault is None and may_give_away[index]:
                fault = _giveaway(X[[name]], y, kind != "O")
            if fault:
                yield name, fault


def _spread(rows: np.ndarray) -> np.ndarray:
    return rows[:: len(rows) // _SAMPLE_PER_CLASS + 1]


def _as_numbers(X: pd.DataFrame) -> np.ndarray:
    """A row of floats for each column: a category's code, a date's seconds, NaN for a gap."""
    is_number = np.array([dtype.kind in "iufb" for dtype in X.dtypes])
    values = np.empty(X.shape[::-1])
    values[is_number] = X.loc[:, is_number].to_numpy(np.float64).T
    for position in np.flatnonzero(~is_number):
        column = X.iloc[:, position]
        if column.dtype.kind == "M":
            values[position] = (column - column.min()).dt.total_seconds()
        else:
            values[position] = np.where(column.array.codes < 0, np.nan, column.array.codes)
    return values


def _constant(column: pd.Series) -> _Fault | None:
    distinct = column.nunique()
    if distinct > 1:
        return None
    if not distinct:
        return _Fault("is empty", "List it under `drop`.")
    if column.hasnans:
        advice = "Fill them in if they mean 'no', or list it under `drop`."
        return _Fault("is constant but for missing cells", advice)
    return _Fault("is constant, so it tells a model nothing", "List it under `drop`.")


def _text_fault(column: pd.Series) -> _Fault | None:
    categories = column.cat.categories
    texts = _spread(categories).tolist()
    example = f", such as {quoted(texts[len(texts) // 2])}"
    if _mostly(DATE, texts):
        advice = (
            "Set `dates: features` to give a model the month, weekday and so on, name it in `time` to test on "
            "later rows, or list it under `drop`."
        )
        return _Fault("holds dates that each become a category", advice, example)
    if _mostly(_TIME_OF_DAY, texts) or _mostly(_MONTH_AND_SHORT_YEAR, texts):
        advice = "Turn it into a number such as the hour or an age, or list it under `drop`."
        return _Fault("holds times or partial dates that each become a category", advice, example)
    if len(categories) <= FEW_VALUES:
        return None
    if _mostly(_NUMBER_WITH_TEXT, texts) and not all(map(str.isdigit, texts)):
        advice = "If they are measurements and not names, leave only the numbers, or list it under `drop`."
        return _Fault("holds numbers with text that each become a category", advice, example)
    if len(categories) > column.count() / 2:
        kind = "free text" if np.mean([text.count(" ") for text in texts]) >= 2 else "an id"
        detail = f": {len(categories):,} different values in {len(column):,} rows, each a category of its own"
        return _Fault(f"looks like {kind}", "List it under `drop`.", detail)
    return _SHARED_ID if ID_NAME.search(column.name) else None


def _mostly(pattern: re.Pattern[str], texts: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(text)) for text in texts) >= 0.9 * len(texts)


def _has_suspect_name(name: str) -> bool:
    return bool(ID_NAME.search(name) or _DATE_NAME.search(name))


def _number_fault(name: str, values: np.ndarray, sample: np.ndarray) -> _Fault | None:
    """`sample` is sorted, and has no gaps."""
    whole = bool((sample == sample.round()).all())
    month, day = sample // 100 % 100, sample % 100
    is_date = (sample > 19e6) & (sample < 21e6) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    # 10,000 lies below any recent date, whether counted in days or in seconds.
    if (whole and is_date.all()) or (_DATE_NAME.search(name) and sample[0] > 10_000):
        advice = "Name it in `time` to test on later rows, or list it under `drop`."
        return _Fault("looks like dates, and a model may learn when a row was recorded", advice)
    if not whole:
        return None
    named = ID_NAME.search(name)
    if np.diff(sample).all():
        steps = np.diff(values)
        ordered = (steps > 0).all() or (steps < 0).all()
        dense = np.ptp(sample) < 1.25 * len(values)
        if ordered or ((named or dense) and pd.Index(values).is_unique):
            advice = "In a file sorted by class or by time it leaks the label. List it under `drop`."
            return _Fault("looks like an id or a row number", advice)
    return _SHARED_ID if named else None


def _giveaway(column: pd.DataFrame, y: np.ndarray, is_ordered: bool) -> _Fault | None:
    (share,) = SortedColumns(_as_numbers(column), y).error_shares(np.array([is_ordered]))
    if share > _GIVEAWAY_ERRORS:
        return None
    return _Fault(
        f"gives the label away: alone it separates the classes {'almost perfectly' if share else 'perfectly'}",
        "If it is not known before the label is, list it under `drop`.",
    )
