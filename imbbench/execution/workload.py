"""The likely seconds and bytes of one fit, from the data's size and the registry's cost of each method."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from imbbench import terms
from imbbench.config.spec import Spec, needs_one_hot, refits
from imbbench.evaluation.splits import INNER_FOLDS, Scheme
from imbbench.execution.protocols import Problem
from imbbench.model import Preparation
from imbbench.model.prepare import is_target_encoded
from imbbench.model.search import n_candidates

# A column that mostly holds one value, as a one-hot column does, is quicker to sort and to split.
_SPARSE_COLUMN_WEIGHT, _ROWS_TO_LOOK_AT = 0.25, 100
_MOST_COLUMNS_FOR_CODES = 4
# A booster that stops early seldom takes more than this many times as long as with its usual rounds.
_MOST_IF_STOPPED_EARLY = 2
_SECONDS_PER_FIT, _PREPARING_SECONDS, _PREPARING_SECONDS_PER_CELL = 0.001, 0.002, 4e-8
_TARGET_ENCODING_SECONDS, _TARGET_ENCODING_SECONDS_PER_CELL = 0.015, 5e-7
# A worker holds the dataset, and a fold of it as given and as cleaned. It fits on a copy of the encoded rows.
_COPIES_OF_DATA, _COPIES_OF_ENCODED_ROWS = 3, 3


class Size(NamedTuple):
    rows: float
    minority_share: float
    majority_share: float
    n_classes: int

    def scaled(self, share: float) -> "Size":
        return self._replace(rows=self.rows * share)


@dataclass(frozen=True)
class Workload:
    """A dataset and its splits, as far as time and memory depend on them."""

    size: Size
    training_share: float
    """The mean over the splits."""
    test_share: float
    folds: int
    repeats: int
    has_times: bool
    has_test_file: bool
    given_columns: int
    target_encoded_columns: int
    encoded_columns: int
    sparse_columns: int
    """Those of the encoded columns that mostly hold one value."""

    @classmethod
    def of(
        cls, problem: Problem, preparation: Preparation, scheme: Scheme, repeats: int, has_test_file: bool
    ) -> Self:
        data, rows = problem.data, len(problem.data.y)
        folds = scheme.folds or 1
        test = scheme.holdout or 1 / folds
        training = 1 - test
        if problem.partitions:
            folds, repeats = len(problem.partitions), 1
            training, test = np.mean([list(map(len, split)) for split in problem.partitions], axis=0) / rows
        elif data.times is not None:
            repeats = 1
            if scheme.folds:
                training, test = 0.5, 1 / (folds + 1)
        if problem.variation:
            sizes = np.ceil(np.bincount(data.y) * training).astype(int)
            training = problem.variation.class_sizes(sizes).sum() / rows
        is_many = is_target_encoded(data.n_categories, preparation)
        one_hot = int(np.array(data.n_categories)[~is_many].sum())
        if preparation.impute == "indicate" and data.may_have_gaps:
            one_hot += int(np.isnan(data.X).any(axis=0).sum())
        numbers = data.X[:: rows // _ROWS_TO_LOOK_AT + 1, : data.n_numeric]
        shares = np.maximum(1, np.bincount(data.y)) / rows
        return cls(
            Size(rows, float(shares.min()), float(shares.max()), data.n_classes),
            float(training),
            float(test),
            folds,
            repeats,
            has_times=data.times is not None,
            has_test_file=has_test_file,
            given_columns=data.X.shape[1],
            target_encoded_columns=int(is_many.sum()),
            encoded_columns=data.n_numeric + int(is_many.sum()) + one_hot,
            sparse_columns=one_hot + int(((numbers == np.median(numbers, axis=0)).mean(axis=0) > 0.5).sum()),
        )

    def _as_fed(self, resampler: Spec, classifier: Spec) -> Self:
        """A classifier that takes codes gets no more than a few columns for each given one."""
        fewer = self.encoded_columns - _MOST_COLUMNS_FOR_CODES * self.given_columns
        if fewer <= 0 or needs_one_hot(resampler, classifier):
            return self
        sparse = max(0, self.sparse_columns - fewer)
        return replace(self, encoded_columns=self.encoded_columns - fewer, sparse_columns=sparse)

    def fit_seconds(self, protocol: str, resampler: Spec, classifiers: Sequence[Spec]) -> Iterator[float]:
        """For each classifier on one split. Work that they share counts toward the first that needs it."""
        training = self.size.scaled(self.training_share)
        inner = training.scaled(0.5 if self.has_times else 1 - 1 / INNER_FOLDS)
        fed = [self._as_fed(resampler, each) for each in classifiers]
        widest = max(fed, key=lambda work: work.encoded_columns)
        shared = widest._preparing_seconds(training) + np.mean(self._seconds(resampler, training))
        if protocol == terms.BEFORE_SPLIT:
            shared = np.mean(self._seconds(resampler, self.size)) / self.folds
        shared_inner = INNER_FOLDS * (widest._preparing_seconds(inner) + sum(self._seconds(resampler, inner)))
        training, inner = _resampled(training, resampler), _resampled(inner, resampler)
        previous = None
        for classifier, work in zip(classifiers, fed, strict=True):
            seconds, shared = _SECONDS_PER_FIT + shared, 0.0
            if self.refused_rows(resampler, classifier):
                yield float(seconds)
                continue
            if classifier.step != previous:
                seconds += np.mean(work._seconds(classifier, training))
            if refits(resampler, classifier):
                tried = n_candidates(resampler.step, classifier.step)
                fits = INNER_FOLDS * tried * np.mean(work._seconds(classifier, inner))
                seconds, shared_inner = seconds + fits + shared_inner, 0.0
            previous = classifier.step
            yield float(seconds)

    def fit_bytes(self, resampler: Spec, classifier: Spec) -> float:
        """What a worker holds at the peak of one fit, beside Python and its libraries."""
        training = self.size.scaled(self.training_share)
        resampled = _resampled(training, resampler)
        encoded = 8 * max(training.rows, resampled.rows) * self._as_fed(resampler, classifier).encoded_columns
        # Each inner fold keeps its prepared and its resampled rows.
        inner_copies = 2 * (INNER_FOLDS - 1) if refits(resampler, classifier) else 0
        return (
            _COPIES_OF_DATA * 8 * self.size.rows * self.given_columns
            + (_COPIES_OF_ENCODED_ROWS + inner_copies) * encoded
            + max(_model_bytes(resampler, training), _model_bytes(classifier, resampled))
        )

    def refused_rows(self, resampler: Spec, classifier: Spec) -> float:
        """The likely training rows after resampling, if they pass the classifier's limit; otherwise 0."""
        rows = _resampled(self.size.scaled(self.training_share), resampler).rows
        limit = classifier.registered.max_rows(classifier.settings[0])
        return rows if limit is not None and rows > limit else 0

    def _preparing_seconds(self, size: Size) -> float:
        seconds = _PREPARING_SECONDS + _PREPARING_SECONDS_PER_CELL * size.rows * self.encoded_columns
        if cells := size.rows * self.target_encoded_columns:
            seconds += _TARGET_ENCODING_SECONDS + _TARGET_ENCODING_SECONDS_PER_CELL * cells
        return seconds

    def _seconds(self, spec: Spec, size: Size) -> list[float]:
        """For each choice of the tuned parameters."""
        if spec.recipe is None:
            return [0.0]
        cost = spec.registered.cost.at(size.rows)
        columns = self.encoded_columns - (1 - _SPARSE_COLUMN_WEIGHT) * self.sparse_columns
        k, fits = size.n_classes, 1
        if k > 2 and spec.step and spec.step.decompose == "ovo":
            fits, size = math.comb(k, 2), size.scaled(2 / k)
        elif k > 2 and spec.step and (spec.step.decompose or cost.for_each_class):
            fits = k
        seconds = []
        for params in spec.settings:
            block = min(size.rows, _nodes(spec, params, size))
            once = cost.seconds(block, columns, size.minority_share)
            weighting = (
                cost.weighting_ms / 1000 * max(1, size.rows / 10_000) if params.get("class_weight") else 0
            )
            weighting *= self.encoded_columns - self.sparse_columns
            most = _MOST_IF_STOPPED_EARLY if spec.step and spec.step.early_stopping else math.inf
            seconds.append(fits * min(cost.multiple(params), most) * once * size.rows / block + weighting)
        return seconds


def _nodes(spec: Spec, params: dict[str, Any], size: Size) -> float:
    """What each row is paired with: every row, unless the parameter that lifts a row limit sets a number."""
    limit = spec.registered.row_limit
    return (limit and params.get(limit.lifted_by)) or size.rows


def _model_bytes(spec: Spec, size: Size) -> float:
    if spec.recipe is None:
        return 0.0
    cost = spec.registered.cost.at(size.rows)
    return max(
        cost.multiple(params) * size.rows * (cost.row_bytes + cost.pair_bytes * _nodes(spec, params, size))
        for params in spec.settings
    )


def _resampled(size: Size, resampler: Spec) -> Size:
    balances = resampler.registered.cost.balances
    if resampler.recipe is None or balances is None:
        return size
    wanted = resampler.recipe.params.get("sampling_strategy")
    ratio = wanted if isinstance(wanted, float) and wanted > 0 else 1.0
    majority = size.rows * (size.majority_share if balances == "up" else size.minority_share / ratio)
    in_majorities = ratio + size.n_classes - 1
    return Size(majority * in_majorities, ratio / in_majorities, 1 / in_majorities, size.n_classes)
