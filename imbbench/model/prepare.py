"""Imputing, scaling and encoding, learned from training rows alone.

What is learned is kept as plain arrays, so a saved model prepares rows alike under any scikit-learn.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from imbbench.evaluation.splits import encoding_folds
from imbbench.model.matrix import Matrix
from imbbench.model.settings import Preparation
from imbbench.public import public

# A category's share of a class is pulled toward the overall share, as if by this many more rows.
_ENCODING_SMOOTHING = 20.0
# A scaled number must fit the single precision of trees, or they refuse every row that comes with it.
_FARTHEST = 1e30

FAR = 10_000
"""An outlier is at least this many times as far from the column's middle as every ordinary value."""
_LEAST_ORDINARY_SHARE = 0.6
_SAMPLE_ROWS = 200
# In ranges of the ordinary values, for each factor of e: 1e20 ranges out becomes about one range out.
_SLOPE = 0.02
# A month that rises so closely with the date itself was seen in one year only. So it is with weekdays and hours.
_ONE_CYCLE = 0.9


def is_target_encoded(n_categories: tuple[int, ...], preparation: Preparation) -> np.ndarray:
    """For each nominal column, whether it has too many categories to get a column for each."""
    return np.array(n_categories, dtype=int) > (preparation.max_categories or np.inf)


@public("imbbench.model")
class Preparer:
    """Cleaned rows hold numbers, then category codes, then a 0 or 1 for each column whose gaps are indicated.

    Encoding then turns the codes into one-hot columns. It is a step of its own, as SMOTE-NC runs before it.
    """

    shares_: list[tuple[int, np.ndarray, np.ndarray]]
    """For each class but the first and each target-encoded column: the column, its codes, and their shares of
    the class. One more share, the last, is that of any other code."""
    fills_: np.ndarray | None
    """What takes a gap's place in each number and code; NaN where gaps stay."""
    limits_: list[tuple[int, float, float]]
    """For each column with outliers: the column, and the ends of its ordinary values."""
    date_bounds_: Sequence[tuple[int, float, float]] = ()
    """For each part of a date: its column, and the range that it is kept in."""
    scaling_: tuple[np.ndarray, np.ndarray]
    """Each number's mean and standard deviation, or under `minmax` its factor and offset."""
    categories_: list[np.ndarray]
    """The codes that get a one-hot column, for each column of codes."""

    def __init__(self, preparation: Preparation) -> None:
        self.preparation = preparation

    def fit_clean(self, data: Matrix, seed: int) -> np.ndarray:
        many = is_target_encoded(data.n_categories, self.preparation)
        nominal = np.arange(data.n_numeric, data.X.shape[1])
        self.n_given_numbers_, self.one_hot_ = data.n_numeric, nominal[~many]
        indicates = self.preparation.impute == "indicate"
        self.indicated_ = np.flatnonzero(np.isnan(data.X).any(axis=0) if indicates else [])
        self.shares_, self.limits_, self.date_bounds_ = [], [], list(_date_bounds(data))
        own_shares = self._fit_shares(data, nominal[many], seed) if many.any() else []
        self.n_numbers_ = data.n_numeric + len(own_shares)
        cleaned = self._arranged(data.X, own_shares)
        self.fills_ = self._fills(cleaned) if data.may_have_gaps else None
        self._fill(cleaned)
        if self._is_scaled:
            self._fit_scaling(cleaned[:, : self.n_numbers_])
            self._scale(cleaned[:, : self.n_numbers_])
        self.categories_ = [np.unique(codes) for codes in cleaned[:, self._codes].T]
        return cleaned

    def clean(self, X: np.ndarray) -> np.ndarray:
        shares = [values[_positions(X[:, column], codes)] for column, codes, values in self.shares_]
        cleaned = self._arranged(X, shares)
        self._fill(cleaned)
        if self._is_scaled:
            self._scale(cleaned[:, : self.n_numbers_])
        return cleaned

    def encode(self, cleaned: np.ndarray, as_sparse: bool = False) -> Any:
        if not self.categories_:
            return cleaned
        numbers, flags = cleaned[:, : self._codes.start], cleaned[:, self._codes.stop :]
        positions = np.column_stack(list(map(_positions, cleaned[:, self._codes].T, self.categories_)))
        starts, is_known = np.cumsum([0, *map(len, self.categories_)]), positions >= 0
        cells = (np.nonzero(is_known)[0], (positions + starts[:-1])[is_known])
        one_hot = sparse.coo_matrix((np.ones(is_known.sum()), cells), (len(cleaned), starts[-1]))
        if as_sparse:
            return sparse.hstack([numbers, one_hot, flags], format="csr")
        return np.hstack([numbers, one_hot.toarray(), flags])

    def renumber(self, cleaned: np.ndarray) -> np.ndarray:
        """In place of encoding: codes count from 0, a gap stays NaN, and the next code is for all unseen ones."""
        rows = cleaned.copy()
        for column, known in zip(self.code_columns, self.categories_, strict=True):
            codes, positions = rows[:, column], _positions(rows[:, column], known)
            np.copyto(codes, np.where(positions < 0, len(known), positions), where=~np.isnan(codes))
        return rows

    @property
    def code_columns(self) -> range:
        return range(self._codes.start, self._codes.stop)

    @property
    def encoded_nominal_columns(self) -> range:
        return range(self.n_numbers_, self.encoded_width)

    @property
    def encoded_width(self) -> int:
        return self.n_numbers_ + sum(map(len, self.categories_)) + len(self.indicated_)

    @property
    def _codes(self) -> slice:
        return slice(self.n_numbers_, self.n_numbers_ + len(self.one_hot_))

    @property
    def _is_scaled(self) -> bool:
        return self.preparation.scale != "none" and self.n_numbers_ > 0

    def _arranged(self, X: np.ndarray, shares: list[np.ndarray]) -> np.ndarray:
        numbers, gaps = X[:, : self.n_given_numbers_], np.isnan(X[:, self.indicated_])
        rows = np.ascontiguousarray(np.column_stack([numbers, *shares, X[:, self.one_hot_], gaps]))
        for column, low, high in self.date_bounds_:
            rows[:, column] = rows[:, column].clip(low, high)
        return rows

    def _fills(self, cleaned: np.ndarray) -> np.ndarray:
        fills, numbers = np.full(self._codes.stop, np.nan), slice(0, self.n_numbers_)
        for columns, strategy in ((numbers, "median"), (self._codes, "most_frequent")):
            if self.preparation.impute != "none" and columns.stop > columns.start:
                imputer = SimpleImputer(strategy=strategy, keep_empty_features=True)
                fills[columns] = imputer.fit(cleaned[:, columns]).statistics_
        is_empty = np.isnan(cleaned[:, numbers]).all(axis=0)
        fills[numbers][is_empty] = 0  # Nothing can be scaled or learned there.
        return fills

    def _fill(self, cleaned: np.ndarray) -> None:
        if self.fills_ is not None:
            cells = cleaned[:, : self._codes.stop]
            np.copyto(cells, self.fills_, where=np.isnan(cells))

    def _fit_scaling(self, numbers: np.ndarray) -> None:
        self.limits_ = _outlier_limits(numbers)
        ordinary = numbers.copy() if self.limits_ else numbers
        for column, low, high in self.limits_:  # The scalers pass over gaps.
            ordinary[(numbers[:, column] < low) | (numbers[:, column] > high), column] = np.nan
        if self.preparation.scale == "minmax":
            scaler = MinMaxScaler().fit(ordinary)
            self.scaling_ = (scaler.scale_, scaler.min_)
        else:
            scaler = StandardScaler().fit(ordinary)
            self.scaling_ = (scaler.mean_, scaler.scale_)

    def _scale(self, numbers: np.ndarray) -> None:
        """In place, and with the scalers' own arithmetic, so that the rounding is theirs."""
        for column, low, high in self.limits_:
            numbers[:, column] = _pull_in(numbers[:, column], low, high)
        if self.preparation.scale == "minmax":
            numbers *= self.scaling_[0]
            numbers += self.scaling_[1]
        else:
            numbers -= self.scaling_[0]
            numbers /= self.scaling_[1]
        numbers.clip(-_FARTHEST, _FARTHEST, out=numbers)

    def _fit_shares(self, data: Matrix, columns: np.ndarray, seed: int) -> list[np.ndarray]:
        """The training rows' own shares. Each comes from other rows, or a model would read the label in it.

        scikit-learn's TargetEncoder gives a category that a fold lacks that fold's mean. Where categories
        follow groups, that is every row, and the column would name the fold.
        """
        folds, own_shares = list(encoding_folds(len(data.y), data.groups, data.times, data.gap, seed)), []
        for k in range(1, data.n_classes):
            overall = np.mean(data.y == k)
            excess = (data.y == k) - overall
            for column in columns.tolist():
                codes, position = np.unique(data.X[:, column], return_inverse=True)
                own_shares.append(np.empty(len(position)))
                for others, own in folds:
                    lifts = _lifts(position[others], excess[others], len(codes))
                    own_shares[-1][own] = overall + lifts[position[own]]
                self.shares_.append((column, codes, overall + _lifts(position, excess, len(codes))))
        return own_shares


def _date_bounds(data: Matrix) -> Iterator[tuple[int, float, float]]:
    """New rows are nearly always later than all the training rows, and a trend in noise must not run on with them.

    A part that only repeats the date is held still, or the two would cancel in training and not a year later.
    """
    for columns in data.date_columns.tolist():
        dates = data.X[:, columns]
        parts = dates[~np.isnan(dates[:, 0])].T
        if not parts.size:
            continue
        for column, part in zip(columns, parts, strict=True):
            repeats = column > columns[0] and np.ptp(part) and np.corrcoef(part, parts[0])[0, 1] > _ONE_CYCLE
            yield column, float(part.max() if repeats else part.min()), float(part.max())


def _lifts(position: np.ndarray, excess: np.ndarray, n_codes: int) -> np.ndarray:
    """How far each code's share lies above the overall one, and then 0 for any other code."""
    counts = np.bincount(position, minlength=n_codes + 1)
    return np.bincount(position, excess, n_codes + 1) / (counts + _ENCODING_SMOOTHING)


def _positions(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each value's position among the sorted `known` ones, which may end in NaN, or else −1."""
    nearest = np.searchsorted(known, values).clip(max=len(known) - 1)
    is_known = (known[nearest] == values) | (np.isnan(known[nearest]) & np.isnan(values))
    return np.where(is_known, nearest, -1)


def _outlier_limits(numbers: np.ndarray) -> list[tuple[int, float, float]]:
    """For each column with outliers: the column, and limits half a range beyond its ordinary values.

    Scaling by such cells would leave the rest of their column all but equal.
    """
    sample = np.sort(numbers[:: 1 + len(numbers) // _SAMPLE_ROWS], axis=0)
    middles = sample[np.isfinite(sample).sum(axis=0) // 2, np.arange(numbers.shape[1])]
    distances = np.abs(numbers - middles)
    may_have = ((distances > 0) & (distances <= np.fmax.reduce(distances) / FAR)).any(axis=0)
    limits = []
    for column in np.flatnonzero(may_have).tolist():
        ordered = np.sort(distances[np.isfinite(distances[:, column]), column])
        outer = ordered[int(_LEAST_ORDINARY_SHARE * (len(ordered) - 1)) :]
        before_leap = outer[:-1][(outer[:-1] > 0) & (outer[1:] / FAR >= outer[:-1])]
        if len(before_leap):
            ordinary = numbers[distances[:, column] <= before_leap[0], column]
            margin = np.ptp(ordinary) / 2
            limits.append((column, float(ordinary.min() - margin), float(ordinary.max() + margin)))
    return limits


def _pull_in(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """Beyond the limits, distance counts only by its logarithm, so the values keep their order."""
    within, width = values.clip(low, high), (high - low) / 2
    beyond = values - within
    return within + np.sign(beyond) * _SLOPE * width * (np.log(np.abs(beyond) + width) - np.log(width))
