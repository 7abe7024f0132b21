"""How well single columns separate the classes. Many columns are judged at once, as tables can be wide."""

import numpy as np
import pandas as pd

FEW_VALUES = 20
"""Up to this many distinct values, a column of numbers is also tried as categories."""
_FEWEST_MINORITY_ROWS = 5
"""With fewer, a column separates them by chance."""


def rare_rows(y: np.ndarray, n_classes: int) -> np.ndarray:
    """The positive rows. Of several classes, the rarer half together: one class alone is often set apart honestly."""
    return y >= n_classes // 2


def spread(y: np.ndarray, most: int) -> np.ndarray:
    """Up to so many rare rows, and as many others, from all over the table."""
    sides = np.flatnonzero(y), np.flatnonzero(~y)
    return np.sort(np.concatenate([rows[:: len(rows) // most + 1] for rows in sides]))


def as_numbers(X: pd.DataFrame) -> np.ndarray:
    """A row of floats for each column: a category's code, a date's seconds, NaN for a gap."""
    is_number = np.array([dtype.kind in "iufb" for dtype in X.dtypes], dtype=bool)
    values = np.empty(X.shape[::-1])
    values[is_number] = X.loc[:, is_number].to_numpy(np.float64).T
    for position in np.flatnonzero(~is_number):
        column = X.iloc[:, position]
        if column.dtype.kind == "M":
            values[position] = (column - column.min()).dt.total_seconds()
        else:
            codes = pd.Categorical(column).codes
            values[position] = np.where(codes < 0, np.nan, codes)
    return values


class SortedColumns:
    """Columns of numbers, each sorted with its gaps last. `values` has a row for each column."""

    def __init__(self, values: np.ndarray, y: np.ndarray) -> None:
        order = np.argsort(values, axis=1)
        self.values = np.take_along_axis(values, order, axis=1)
        self.is_positive = y[order]
        self.is_gap = np.isnan(self.values)
        self.ends_run = np.ones(values.shape, dtype=bool)
        """Whether the next cell has another value. The gaps are one run."""
        self.ends_run[:, :-1] = (self.values[:, 1:] != self.values[:, :-1]) & ~self.is_gap[:, :-1]
        self.distinct = (self.ends_run & ~self.is_gap).sum(axis=1)
        self.minority = min(int(y.sum()), int((~y).sum()))

    def mixed_runs(self) -> np.ndarray:
        """For each column, how often two neighbours have one value and different labels."""
        is_tied = ~(self.ends_run | self.is_gap)[:, :-1]
        return (is_tied & np.diff(self.is_positive, axis=1)).sum(axis=1)

    def error_shares(self, is_ordered: np.ndarray) -> np.ndarray:
        """For each column, the rows that its best rule gets wrong, over the minority's size."""
        if self.minority < _FEWEST_MINORITY_ROWS:
            return np.ones(len(self.values))
        errors = np.where(is_ordered, self._errors_by_threshold(), np.inf)
        few = ~is_ordered | (self.ends_run.sum(axis=1) <= FEW_VALUES)
        if few.any():
            errors[few] = np.minimum(errors[few], self._errors_by_value(few))
        return errors / self.minority

    def _errors_by_threshold(self) -> np.ndarray:
        positive, negative = self.is_positive & ~self.is_gap, ~self.is_positive & ~self.is_gap
        lead = np.cumsum(positive.astype(np.int8) - negative, axis=1, dtype=np.int32)
        lead[~self.ends_run] = 0  # no threshold parts equal values
        errors = np.minimum(
            negative.sum(axis=1) + lead.min(axis=1, initial=0),
            positive.sum(axis=1) - lead.max(axis=1, initial=0),
        )
        return errors + _errors_of_runs(self.is_gap.sum(axis=1), (self.is_positive & self.is_gap).sum(axis=1))

    def _errors_by_value(self, columns: np.ndarray) -> np.ndarray:
        ends = np.flatnonzero(self.ends_run[columns])
        positives = np.diff(np.cumsum(self.is_positive[columns])[ends], prepend=0)
        errors = _errors_of_runs(np.diff(ends, prepend=-1), positives)
        return np.bincount(ends // self.values.shape[1], weights=errors)


def _errors_of_runs(rows: np.ndarray, positives: np.ndarray) -> np.ndarray:
    """A value that occurs once proves nothing, so it counts as wrong."""
    return np.where(rows == 1, 1, np.minimum(positives, rows - positives))
