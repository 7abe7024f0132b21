"""Columns that would make a score mean something other than it seems to."""

import re

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset
from imbbench.data.spelling import quoted
from imbbench.terms import listed

_FEW_VALUES = 20
"""Up to this many distinct values, a column is never taken for ids or free text."""
_SAMPLE_PER_CLASS = 1000
_GIVEAWAY_ERRORS = 0.02
"""The most rows that a column may get wrong and still give the label away, as a share of the minority."""

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{4})|(19|20)\d\d[-/][01]\d|\d\d?:\d\d(:\d\d)?"
    rf"|\d\d?[-. ]*{_MONTH}[-, ]*\d{{2,4}}|{_MONTH}[- ](\d\d?,? )?\d{{2,4}})([T ,].*)?",
    re.IGNORECASE,
)
_NUMBER_WITH_TEXT = re.compile(r"[<>≤≥~]?=? ?[-+]?\d[\d.,]* ?[^\d\s]{0,12}|\D{1,4} \d[\d.,]*")
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|key)$|^id[\W_]|^(index|row|no\.?|nr\.?)$)|[a-z](Id|ID)$")
_DATE_NAME = re.compile(r"(?i:(^|[\W_])(date|datetime|timestamp|at)$|^date[\W_])|[a-z]Date$")


def column_warnings(dataset: Dataset) -> list[str]:
    """At most one warning for each column. Suspects are found on a sample, then confirmed on every row."""
    y = dataset.y == 1
    sample = np.sort(np.concatenate([_spread(np.flatnonzero(y)), _spread(np.flatnonzero(~y))]))
    warnings = []
    for name, column in dataset.X.items():
        nominal = isinstance(column.dtype, pd.CategoricalDtype)
        values = column.array.codes if nominal else column.to_numpy()
        fault = (
            _constant(column, values[sample])
            or (_text_fault(column) if nominal else _number_fault(name, values, values[sample]))
            or _giveaway(values, y, sample, ordered=not nominal)
        )
        if fault:
            warnings.append(f"Column {name!r} {fault}")
    return warnings


def missing_cell_notes(dataset: Dataset) -> list[str]:
    """Merged cells and formulas without a saved value arrive as gaps too, so gaps are never filled in silence."""
    counts = dataset.X.isna().sum().sort_values(ascending=False, kind="stable")
    columns = [f"{count:,} in {name!r}" for name, count in counts[counts > 0].items()]
    return (
        [f"Missing cells are filled in from each fold's training rows: {listed(columns, 6)}."]
        if columns
        else []
    )


def _spread(rows: np.ndarray) -> np.ndarray:
    return rows[:: len(rows) // _SAMPLE_PER_CLASS + 1]


def _constant(column: pd.Series, sample: np.ndarray) -> str | None:
    # Three distinct cells are at least two values, even if one of them stands for missing.
    if len(pd.unique(sample)) > 2 or (distinct := column.nunique()) > 1:
        return None
    if not distinct:
        return "is empty. List it under `drop`."
    if column.hasnans:
        return "is constant but for missing cells. Fill them in if they mean 'no', or list it under `drop`."
    return "is constant, so it tells a model nothing. List it under `drop`."


def _text_fault(column: pd.Series) -> str | None:
    categories = column.cat.categories
    texts = _spread(categories).tolist()
    example = quoted(texts[len(texts) // 2])
    if _mostly(_DATE, texts):
        return (
            f"holds dates or times, such as {example}, and each becomes a category. "
            "List it under `drop`, or turn it into a number such as an age."
        )
    if len(categories) <= _FEW_VALUES:
        return None
    if _mostly(_NUMBER_WITH_TEXT, texts) and not all(map(str.isdigit, texts)):
        return (
            f"holds numbers with text, such as {example}, and each becomes a category. "
            "Leave only the numbers, or list it under `drop`."
        )
    if len(categories) > column.count() / 2:
        kind = "free text" if np.mean([text.count(" ") for text in texts]) >= 2 else "an id"
        return (
            f"looks like {kind}: {len(categories):,} different values in {len(column):,} rows, "
            "each a category of its own. List it under `drop`."
        )
    if _ID_NAME.search(column.name):
        return "looks like an id that rows share. Name it in `groups`, or list it under `drop`."
    return None


def _mostly(pattern: re.Pattern[str], texts: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(text)) for text in texts) >= 0.9 * len(texts)


def _number_fault(name: str, values: np.ndarray, sample: np.ndarray) -> str | None:
    sample = sample[~np.isnan(sample)]
    distinct = len(np.unique(sample))
    if distinct < min(_FEW_VALUES, max(len(sample), 10)):
        return None
    whole = bool((sample == sample.round()).all())
    month, day = sample // 100 % 100, sample % 100
    is_date = (sample > 19e6) & (sample < 21e6) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    # 10,000 lies below any recent date, whether counted in days or in seconds.
    if (whole and is_date.all()) or (_DATE_NAME.search(name) and sample.min() > 10_000):
        return "looks like dates, and a model may learn when a row was recorded. List it under `drop`."
    if not whole:
        return None
    named = _ID_NAME.search(name)
    if distinct == len(sample):
        steps = np.diff(values)
        ordered = (steps > 0).all() or (steps < 0).all()
        dense = np.ptp(sample) < 1.25 * len(values)
        if ordered or ((named or dense) and pd.Index(values).is_unique):
            return (
                "looks like an id or a row number. In a file sorted by class or by time it leaks the label. "
                "List it under `drop`."
            )
    return (
        "looks like an id that rows share. Name it in `groups`, or list it under `drop`." if named else None
    )


def _giveaway(values: np.ndarray, y: np.ndarray, sample: np.ndarray, ordered: bool) -> str | None:
    if _error_share(values[sample], y[sample], ordered) > 3 * _GIVEAWAY_ERRORS:
        return None
    share = _error_share(values, y, ordered)
    if share > _GIVEAWAY_ERRORS:
        return None
    return (
        f"gives the label away: alone it separates the classes{' almost' if share else ''} perfectly. "
        "If it is not known before the label is, list it under `drop`."
    )


def _error_share(values: np.ndarray, y: np.ndarray, ordered: bool) -> float:
    """The rows that the best rule on this column gets wrong, over the minority's size."""
    distinct, codes = np.unique(values, return_inverse=True)
    rows = np.bincount(codes)
    positives = np.bincount(codes[y], minlength=len(rows))
    negatives = rows - positives
    # A value that occurs once proves nothing, so it counts as wrong.
    by_value = np.where(rows == 1, 1, np.minimum(positives, negatives))
    errors = by_value.sum() if not ordered or len(rows) <= _FEW_VALUES else len(y)
    if ordered:
        known = ~np.isnan(distinct)
        lead = np.concatenate([[0], np.cumsum(positives[known] - negatives[known])])
        by_cut = min(negatives[known].sum() + lead.min(), positives[known].sum() - lead.max())
        errors = min(errors, by_cut + by_value[~known].sum())
    minority = min(positives.sum(), negatives.sum())
    # With fewer rows than this, a column separates them by chance.
    return float(errors / minority) if minority >= 5 else 1.0
