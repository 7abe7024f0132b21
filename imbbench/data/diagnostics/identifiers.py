"""Columns that name a row, or a person or thing with several rows, and so say nothing about new ones."""

import re
from collections.abc import Iterator
from typing import Literal

import numpy as np
import pandas as pd

from imbbench.data.diagnostics.giveaway import FEW_VALUES, SortedColumns, as_numbers, spread
from imbbench.data.parsing.dates import DATE

Role = Literal["row number", "id", "text", "shared id", "unclear", "unique"]
"""`unclear` may be a shared id or a category. `unique` may be a measurement, but no two rows share a value."""

_WHO = (
    "(patient|pat|pt|subject|subj|participant|respondent|person|individual|customer|cust|client|user|member|student"
    "|employee|emp|speaker|writer|author|player|driver|donor|borrower|household|family|animal|account|acct)"
)
_WHAT = (
    "(device|machine|unit|engine|vehicle|card|policy|loan|order|case|session|serial|record|specimen|sample)"
)
# Names are matched as lower-case words with one space between them.
_OWNER = re.compile(
    rf"(.* )?({_WHO}|{_WHAT}) ?(id|key|no|nr|nbr|num|number|ref)|(.* )?(mrn|ssn)|[pus]?id|usubjid"
)
_PERSON = re.compile(rf"{_WHO}( ?(name|code))?|e ?mail( address)?")
_ID = re.compile(r"(.* )?(id|uuid|guid|identifier)|.+ (key|nbr)|id .+")
_COUNTER = re.compile(r"(.* )?(no|nr|num|number|ref|serial)|index|idx|row ?(id|num|index)?|unnamed \d+")
_KIND = re.compile(
    r"\b(type|kind|category|cat|class|status|source|disposition|reason|level|grade|method|mode|channel|segment|brand"
    r"|country|state|region|city|town|zip|postcode|language|currency|industry|occupation|specialty|diagnosis)"
    r"( ?(id|key|code|no|nr|nbr|num|number))?$"
)
_NEARLY_ALL = 0.9
_SEVERAL_ROWS = 20
_MOST_CODES = 100
"""A list of codes is seldom longer, and gives each code more than several rows."""


def find_identifiers(X: pd.DataFrame, y: np.ndarray) -> dict[str, Role]:
    """The role of each column that is not plainly a feature. `y` marks the rare rows."""
    roles = {name: _role(_words(name), X[name], y) for name in _suspects(X, y)}
    return {name: role for name, role in roles.items() if role}


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _suspects(X: pd.DataFrame, y: np.ndarray) -> Iterator[str]:
    """A few rows clear nearly every column, so an ordinary table costs the same however long it is."""
    rows = spread(y, 200)
    values = as_numbers(X.iloc[rows])
    is_whole = ((values == values.round()) | np.isnan(values)).all(axis=1)
    is_whole &= np.array([dtype.kind != "M" for dtype in X.dtypes])
    sample = SortedColumns(values[is_whole], y[rows])
    known = (~sample.is_gap).sum(axis=1)
    is_varied = (sample.distinct >= known / 3) | ((sample.distinct > 10) & (sample.mixed_runs() <= 2))
    for name, varied, distinct in zip(X.columns[is_whole], is_varied, sample.distinct, strict=True):
        if varied or (distinct > 2 and any(each.fullmatch(_words(name)) for each in (_OWNER, _PERSON, _ID))):
            yield name


def _role(words: str, column: pd.Series, y: np.ndarray) -> Role | None:
    is_text, is_known = column.dtype == "category", column.notna().to_numpy()
    values = (column.cat.codes if is_text else column).to_numpy()[is_known]
    if len(values) <= FEW_VALUES or (values != values.round()).any():
        return None
    if is_text and DATE.fullmatch(str(column.cat.categories[0])):
        return None
    steps = np.diff(np.sort(values))
    distinct = 1 + np.count_nonzero(steps)
    is_owner = bool(_OWNER.fullmatch(words) or (_PERSON.fullmatch(words) and (is_text or distinct >= 10)))
    is_named = is_owner or bool(_ID.fullmatch(words))
    may_count = not (is_text or "rank" in words.split() or (is_named and 0 in steps))
    if may_count and _counts_rows(values, steps):
        return "row number"
    if distinct == len(values) and (is_named or _COUNTER.fullmatch(words)):
        return "id"
    if is_text and not is_named and distinct >= _NEARLY_ALL * len(values):
        # Whether a row has a comment at all can predict its label.
        return "unique" if _is_related(is_known, y) else "text"
    if distinct == len(values):
        return "unique"
    if _KIND.search(words):
        return None
    if is_owner and distinct >= (5 if _OWNER.fullmatch(words) else FEW_VALUES if is_text else 10):
        return "shared id"
    if distinct <= FEW_VALUES:
        return None
    has_several_rows = len(values) <= _SEVERAL_ROWS * distinct
    if is_named:
        is_id = has_several_rows or distinct > _MOST_CODES or _fixes_label(values, y[is_known], False)
        return "shared id" if is_id else "unclear"
    return "shared id" if has_several_rows and _fixes_label(values, y[is_known], not is_text) else None


def _counts_rows(values: np.ndarray, steps: np.ndarray) -> bool:
    """`steps` lie between the sorted values."""
    repeats = len(steps) - np.count_nonzero(steps)
    if repeats >= len(values) / 2:
        return False
    # Measurements that lay this close together would often be equal.
    by_chance = len(values) / (2 * np.median(steps[steps > 0]))
    if (by_chance > 10 and repeats <= by_chance / 50) or not np.ptp(steps):
        return True
    # Files that were joined, one for each class perhaps, each count from the start.
    return bool(np.mean(np.diff(values) == 1) >= _NEARLY_ALL)


def _is_related(mask: np.ndarray, y: np.ndarray) -> bool:
    return bool(mask.std() and y.std() and abs(np.corrcoef(mask, y)[0, 1]) * np.sqrt(len(y)) > 3)


def _fixes_label(values: np.ndarray, y: np.ndarray, may_measure: bool) -> bool:
    """Whether most rows share a value with others, and then their label too, as the visits of a patient do."""
    codes = pd.factorize(values, sort=True)[0]
    rows, rare = np.bincount(codes), np.bincount(codes, y)
    is_shared = rows > 1
    is_all_rare = is_shared & (rare == rows)
    # The label changes only at a threshold or two along a measurement that decides it.
    changes = np.count_nonzero(np.diff(rare > 0))
    return bool(
        rows[is_shared].sum() >= len(y) / 2
        and is_all_rare.sum() >= 5
        and rare[is_all_rare].sum() >= _NEARLY_ALL * rare[is_shared].sum()
        and (not may_measure or changes >= max(8, is_all_rare.sum() * (1 - y.mean())))
    )
