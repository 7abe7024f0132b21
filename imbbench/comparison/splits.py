"""The splits that a comparison's data can bear."""

import numpy as np

from imbbench.errors import InputError
from imbbench.evaluation.splits import Scheme, Split, TooFewRows, units_by_class
from imbbench.execution.protocols import Problem, outer_splits
from imbbench.model.matrix import Matrix

_HOLDOUTS = (0.25, 0.5, 0.1, 0.75)


def choose_scheme(problem: Problem, most: int) -> Scheme:
    data = problem.data
    if problem.partitions:
        return Scheme(1)
    if data.times is None:
        # Of several classes, a rare one need not be tested in every fold, so it does not cut the others' folds.
        return Scheme(max(2, min(most, sorted(units_by_class(data.y, data.groups))[-2])))
    # Several periods give an interval, and inner periods let a threshold be tuned. The first counts for more.
    for schemes in ([Scheme(k) for k in range(most, 1, -1)], [Scheme(None, share) for share in _HOLDOUTS]):
        if possible := [scheme for scheme in schemes if _by_time(data, scheme)]:
            return next((scheme for scheme in possible if _has_inner_folds(data, scheme)), possible[0])
    groups = " A tested group's earlier rows are not trained on, so --groups adds to this."
    raise InputError(
        "the rows cannot be cut into an earlier period that holds every class and a later one that holds two. "
        f"Give {'a shorter --gap' if data.gap else '--time a column with more different times'}, add rows, or leave "
        "--time out." + ("" if data.groups is None else groups)
    )


def training_minority(problem: Problem, scheme: Scheme, repeats: int, seed: int) -> int:
    """The fewest rows of a class that any split trains on. One group may hold most of a class."""
    y, n_classes = problem.data.y, problem.data.n_classes
    splits = (each for repeat in range(repeats) for each in outer_splits(problem, scheme, seed, repeat))
    try:
        return min(int(np.bincount(y[train], minlength=n_classes).min()) for train, _ in splits)
    except TooFewRows:  # The plan refuses such data, and says why.
        return 0


def _by_time(data: Matrix, scheme: Scheme) -> list[Split]:
    try:
        return data.splits(scheme, 0)
    except TooFewRows:
        return []


def _has_inner_folds(data: Matrix, scheme: Scheme) -> bool:
    try:
        return all(data.take(train).inner_splits(0) for train, _ in _by_time(data, scheme))
    except TooFewRows:
        return False
