"""A table as floats and its labels as codes, which are quick to cut into folds and to send to a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset
from imbbench.evaluation.splits import INNER_FOLDS, Scheme, Split, TooFewRows, make_splits

_DATE_PARTS = 4
# Early stopping holds out the least of these shares that has so many rows outside the commonest class.
_STOPPING_SHARES, _STOPPING_RARE_ROWS = (0.1, 0.25), 50


@dataclass(frozen=True, eq=False)
class Matrix:
    """Numeric columns come first, then the nominal ones as codes. A gap is NaN."""

    X: np.ndarray
    y: np.ndarray
    """Codes: 1 is positive and 0 negative, or 0 to K − 1 from the commonest class to the rarest."""
    n_categories: tuple[int, ...] = ()
    """For each nominal column."""
    n_classes: int = 2
    may_have_gaps: bool = True
    """False promises that neither these rows nor those to be scored have any, which saves fitting imputers."""
    groups: np.ndarray | None = None
    times: np.ndarray | None = None
    gap: float = 0
    n_dates: int = 0

    @property
    def n_numeric(self) -> int:
        return self.X.shape[1] - len(self.n_categories)

    @property
    def date_columns(self) -> np.ndarray:
        """A row for each date: the columns of its days since 1970, its month, its weekday and its hour."""
        return np.arange(self.n_numeric - _DATE_PARTS * self.n_dates, self.n_numeric).reshape(-1, _DATE_PARTS)

    def take(self, rows: np.ndarray) -> "Matrix":
        groups, times = (None if values is None else values[rows] for values in (self.groups, self.times))
        return replace(self, X=self.X[rows], y=self.y[rows], groups=groups, times=times)

    def splits(self, scheme: Scheme, seed: int, inner: bool = False) -> list[Split]:
        return make_splits(self.y, self.groups, scheme, seed, self.times, self.gap, inner)

    def inner_splits(self, seed: int) -> list[Split]:
        return self.splits(Scheme(INNER_FOLDS), seed, inner=True)

    def stopping_split(self, seed: int) -> Split:
        """The rows to learn from, and those that tell when to stop."""
        share = float(np.clip(_STOPPING_RARE_ROWS / np.count_nonzero(self.y), *_STOPPING_SHARES))
        try:
            [(train, test)] = self.splits(Scheme(None, share), seed)
        except TooFewRows:
            remedy = (
                "Remove `early_stopping`, or shorten the `gap`" if self.gap else "Remove `early_stopping`"
            )
            raise TooFewRows(
                f"too few minority rows to hold some out for early stopping. {remedy}."
            ) from None
        return np.sort(train), np.sort(test)


def to_matrix(dataset: Dataset) -> Matrix:
    X, y = to_floats(dataset.X), np.asarray(dataset.y, dtype=np.intp)
    counts, has_gaps = _trained_category_counts(dataset, X), bool(np.isnan(X).any())
    order = dataset.groups, dataset.times, dataset.gap
    return Matrix(X, y, counts, len(dataset.classes), has_gaps, *order, count_dates(dataset.X))


def _trained_category_counts(dataset: Dataset, X: np.ndarray) -> tuple[int, ...]:
    """Categories that only a test file has must not decide how a column is encoded. Their codes come last."""
    counts = category_counts(dataset.X)
    if not (dataset.has_test_file and dataset.partitions and counts):
        return counts
    codes = X[dataset.partitions[0][0], -len(counts) :]
    return tuple(int(highest) + 1 for highest in np.nan_to_num(codes, nan=-1).max(axis=0))


def category_counts(features: pd.DataFrame) -> tuple[int, ...]:
    return tuple(len(dtype.categories) for dtype in features.dtypes if isinstance(dtype, pd.CategoricalDtype))


def count_dates(features: pd.DataFrame) -> int:
    return sum(dtype.kind == "M" for dtype in features.dtypes)


def to_floats(features: pd.DataFrame) -> np.ndarray:
    """The numeric columns, then four numbers for each date, then the codes of the nominal columns."""
    is_nominal = np.array([isinstance(dtype, pd.CategoricalDtype) for dtype in features.dtypes])
    is_date = np.array([dtype.kind == "M" for dtype in features.dtypes])
    is_number = ~(is_nominal | is_date)
    X = np.empty((len(features), len(is_date) + (_DATE_PARTS - 1) * is_date.sum()))
    column = is_number.sum()
    X[:, :column] = (features if is_number.all() else features.loc[:, is_number]).to_numpy(np.float64)
    for source in np.flatnonzero(is_date):
        X[:, column : column + _DATE_PARTS] = _date_parts(features.iloc[:, source])
        column += _DATE_PARTS
    for position, source in enumerate(np.flatnonzero(is_nominal), column):
        codes = features.iloc[:, source].cat.codes.to_numpy()
        X[:, position] = np.where(codes < 0, np.nan, codes)
    return X


def _date_parts(dates: pd.Series) -> np.ndarray:
    days_since_1970 = (dates.to_numpy("datetime64[s]") - np.datetime64(0, "s")) / np.timedelta64(1, "D")
    return np.column_stack([days_since_1970, dates.dt.month, dates.dt.day_of_week, dates.dt.hour])


def encode_labels(y: Any, classes: Sequence[Any] | None) -> tuple[np.ndarray, np.ndarray]:
    """The label of each code, and each row's code. Codes go from the commonest class to the rarest by default."""
    present, positions, counts = np.unique(np.asarray(y), return_inverse=True, return_counts=True)
    labels = present[np.argsort(-counts, kind="stable")] if classes is None else np.asarray(classes)
    code_of = {str(label): code for code, label in enumerate(labels)}
    # Where one class is set against the rest, the negative class is no label of the data.
    is_against_rest = len(labels) == 2 and str(labels[0]) not in map(str, present)
    if not is_against_rest and (unknown := [label for label in present if str(label) not in code_of]):
        raise ValueError(f"y holds the label '{unknown[0]}', which is none of {', '.join(code_of)}.")
    codes = np.array([code_of.get(str(label), 0) for label in present], dtype=np.intp)
    if len(set(codes)) < max(2, len(labels)):
        raise ValueError("y must hold at least two classes, and rows of every class.")
    return labels, codes[positions]


def as_pandas_reads(labels: Sequence[str]) -> list[Any]:
    """Whole numbers and truth values as such, so that predictions compare equal to a frame's own column."""
    if all(label.removeprefix("-").isdecimal() and str(int(label)) == label for label in labels):
        return [int(label) for label in labels]
    if {label.casefold() for label in labels} == {"true", "false"}:
        return [label.casefold() == "true" for label in labels]
    return list(labels)
