"""The splits that a comparison's data can bear."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from imbbench.comparison.panel import MOST_FOLDS
from imbbench.errors import InputError
from imbbench.evaluation.splits import INNER_FOLDS, Scheme, Split, TooFewRows, make_splits, most_folds
from imbbench.execution.protocols import Problem, outer_splits
from imbbench.model.matrix import Matrix

_HOLDOUTS = (0.25, 0.5, 0.1, 0.75)


class Splitting(NamedTuple):
    scheme: Scheme
    training_minority: int
    """In the smallest training fold."""


def choose_splitting(problem: Problem, most: int = MOST_FOLDS, repeats: int = 1, seed: int = 0) -> Splitting:
    data = problem.data
    if problem.partitions:
        return Splitting(Scheme(most), _training_minority(data, list(problem.partitions)))
    if data.times is None:
        folds = max(2, min(most, _most_folds(data)))
        scheme = Scheme(folds)
        if data.groups is None:
            return Splitting(scheme, most_folds(data.y, None) * (folds - 1) // folds)
        # One group may hold most of a class, so only the run's own splits tell what is left to train on.
        with suppress(TooFewRows):  # The plan refuses such data, and says why.
            splits = [
                each for repeat in range(repeats) for each in outer_splits(problem, scheme, seed, repeat)
            ]
            return Splitting(scheme, _training_minority(data, splits))
        return Splitting(scheme, 0)
    # Several periods give an interval, and inner periods let a threshold be tuned. The first counts for more.
    for schemes in ([Scheme(k) for k in range(most, 1, -1)], [Scheme(None, share) for share in _HOLDOUTS]):
        if possible := list(_possible_by_time(data, schemes)):
            scheme, splits = next((each for each in possible if _has_inner_folds(data, each[1])), possible[0])
            return Splitting(scheme, _training_minority(data, splits))
    periods = "an earlier and a later period that each hold both classes"
    if data.n_classes > 2:
        periods = "an earlier period that holds every class and a later one that holds two or more"
    raise InputError(
        f"the rows cannot be cut into {periods}. "
        "Give --time a column with more different times, add rows, or leave --time out."
        + (
            ""
            if data.groups is None
            else " A tested group's earlier rows are not trained on, so --groups adds to this."
        )
    )


def _most_folds(data: Matrix) -> int:
    """Of several classes, a rare one need not be tested in every fold, so it does not cut the others' folds."""
    if data.n_classes == 2:
        return most_folds(data.y, data.groups)
    units = np.arange(len(data.y)) if data.groups is None else data.groups
    return sorted(len(np.unique(units[data.y == k])) for k in range(data.n_classes))[-2]


def _possible_by_time(data: Matrix, schemes: list[Scheme]) -> Iterator[tuple[Scheme, list[Split]]]:
    for scheme in schemes:
        try:
            yield scheme, make_splits(data.y, data.groups, scheme, 0, data.times)
        except TooFewRows:
            continue


def _has_inner_folds(data: Matrix, splits: list[Split]) -> bool:
    return all(any(_possible_by_time(data.take(train), [Scheme(INNER_FOLDS)])) for train, _ in splits)


def _training_minority(data: Matrix, splits: list[Split]) -> int:
    return min(int(np.bincount(data.y[train]).min()) for train, _ in splits)
