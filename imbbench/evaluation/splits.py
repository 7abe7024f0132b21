"""Stratified splits and splits by time. Both keep each group on one side."""

import heapq
import warnings
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit

from imbbench.data.dataset import are_before
from imbbench.terms import counted

INNER_FOLDS = 3
_ENCODING_FOLDS, _ENCODING_PERIODS = 5, 10

Split = tuple[np.ndarray, np.ndarray]


class Scheme(NamedTuple):
    """k folds, or one hold-out of the given share."""

    folds: int | None
    holdout: float | None = None


class TooFewRows(ValueError):
    """The smallest class cannot reach both sides of every split."""


def make_splits(
    y: np.ndarray,
    groups: np.ndarray | None,
    scheme: Scheme,
    seed: int,
    times: np.ndarray | None = None,
    gap: float = 0,
    inner: bool = False,
) -> list[Split]:
    """(training rows, test rows) for each fold of one repeat.

    Training rows lie more than `gap` before the test rows, which are the same as without it. `inner` folds serve
    only to choose something, so they pass over an early period that the gap leaves too little to learn from.
    """
    _check_counts(y, groups, scheme)
    n_classes = y.max() + 1
    if scheme.holdout and times is None and not n_classes <= scheme.holdout * len(y) <= len(y) - n_classes:
        raise TooFewRows(
            f"a hold-out of {scheme.holdout:g} leaves under {n_classes} rows on one side. Bring it nearer 0.5."
        )
    if times is not None:
        splits = _splits_by_time(times, groups, scheme)
        if gap:
            splits = [(train[are_before(times[train], times[test], gap)], test) for train, test in splits]
        while gap and inner and len(splits) > 1 and _has_little_to_learn(y, *splits[0]):
            del splits[0]
    elif groups is not None:
        shares = [scheme.holdout, 1 - scheme.holdout] if scheme.holdout else [1.0] * (scheme.folds or 0)
        part = _deal_groups(y, groups, shares, seed)
        splits = [(np.flatnonzero(part != k), np.flatnonzero(part == k)) for k in range(scheme.folds or 1)]
    elif scheme.holdout:
        splits = list(StratifiedShuffleSplit(1, test_size=scheme.holdout, random_state=seed).split(y, y))
    else:
        with warnings.catch_warnings():  # A class with fewer rows than folds was kept on purpose.
            warnings.filterwarnings("ignore", "The least populated class")
            splits = list(StratifiedKFold(scheme.folds, shuffle=True, random_state=seed).split(y, y))
    # Every class must be learned. Of more than two, a rare one need not be tested in every fold.
    if any(_n_classes(y[train]) < n_classes or _n_classes(y[test]) < 2 for train, test in splits):
        remedy = "Use a `holdout` nearer 0.5." if scheme.holdout else "Use fewer folds."
        what = "a split leaves one side" if times is None else "a split by time leaves a period"
        if times is not None and gap:
            remedy = remedy.removesuffix(".") + ", or a shorter `gap`."
        if times is not None and groups is not None:
            remedy += " The rows of a group that is tested are left out of training."
        raise TooFewRows(f"{what} without any row of one class. {remedy}")
    return splits


def _has_little_to_learn(y: np.ndarray, train: np.ndarray, test: np.ndarray) -> bool:
    return 2 * len(train) < len(test) or _n_classes(y[train]) <= y.max()


def _n_classes(y: np.ndarray) -> int:
    return int(np.count_nonzero(np.bincount(y)))


def units_by_class(y: np.ndarray, groups: np.ndarray | None) -> list[int]:
    """The rows of each class, or the groups that hold them."""
    classes = range(max(2, y.max(initial=0) + 1))
    return [int((y == k).sum()) if groups is None else len(np.unique(groups[y == k])) for k in classes]


def most_folds(y: np.ndarray, groups: np.ndarray | None) -> int:
    return min(units_by_class(y, groups))


def _check_counts(y: np.ndarray, groups: np.ndarray | None, scheme: Scheme) -> None:
    most = most_folds(y, groups)
    smallest = "smaller" if y.max() < 2 else "smallest"
    held = f"the {smallest} class has {counted(most, 'row' if groups is None else 'group')}"
    if most < 2:
        raise TooFewRows(f"{held}, and any split needs 2. Add rows of that class.")
    if y.max() > 1:
        most = int(np.sort(np.bincount(y))[-2])
        held = f"the second largest class has {counted(most, 'row')}"
    if scheme.folds and most < scheme.folds:
        raise TooFewRows(
            f"{held}, too few for {scheme.folds} folds. Use at most {most} folds: `cv: {{folds: {most}}}`."
        )


def _splits_by_time(times: np.ndarray, groups: np.ndarray | None, scheme: Scheme) -> list[Split]:
    """Each period is tested on a model of all earlier ones. k folds cut the rows into k + 1 periods.

    scikit-learn's TimeSeriesSplit cuts by position, and so can part rows of equal time.
    """
    _, moment, sizes = np.unique(times, return_inverse=True, return_counts=True)
    n_cuts = scheme.folds or 1
    if len(sizes) <= n_cuts:
        raise TooFewRows(
            f"there {'is' if len(sizes) == 1 else 'are'} {counted(len(sizes), 'different time')}, and "
            f"{n_cuts + 1} periods are needed. Use fewer folds, or a finer `time` column."
        )
    wanted = [1 - scheme.holdout] if scheme.holdout else np.arange(1, n_cuts + 1) / (n_cuts + 1)
    share_before = np.append(0, np.cumsum(sizes)) / len(times)
    starts = [0]
    for position, share in enumerate(wanted):
        # The nearest change of time that leaves every period at least one moment.
        allowed = np.arange(starts[-1] + 1, len(sizes) - n_cuts + position + 1)
        starts.append(int(allowed[np.abs(share_before[allowed] - share).argmin()]))
    splits = []
    for start, end in zip(starts[1:], [*starts[2:], len(sizes)], strict=True):
        train, test = moment < start, (start <= moment) & (moment < end)
        splits.append(without_tested_groups(np.flatnonzero(train), np.flatnonzero(test), groups))
    return splits


def encoding_folds(
    n_rows: int, groups: np.ndarray | None, times: np.ndarray | None, gap: float, seed: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Masks of (rows to learn from, rows to encode). A row learns only from other groups, and from before the gap."""
    groups = np.arange(n_rows) if groups is None else np.unique(groups, return_inverse=True)[1]
    if times is None:
        part = np.random.default_rng(seed).permutation(groups.max() + 1)[groups] % _ENCODING_FOLDS
    else:
        part = np.searchsorted(np.sort(times), times) * _ENCODING_PERIODS // n_rows
    for k in np.unique(part):
        own = part == k
        if times is None:
            yield ~own, own
        else:
            yield are_before(times, times[own], gap) & ~np.isin(groups, groups[own]), own


def without_tested_groups(train: np.ndarray, test: np.ndarray, groups: np.ndarray | None) -> Split:
    """Where the test rows are fixed, a group stays on one side by leaving its other rows out."""
    return (train, test) if groups is None else (train[~np.isin(groups[train], groups[test])], test)


def _deal_groups(y: np.ndarray, groups: np.ndarray, shares: list[float], seed: int) -> np.ndarray:
    """Each row's part: groups go, in random order, to the part that most lacks their rarest class.

    scikit-learn's StratifiedGroupKFold can leave a fold without a minority row, has no hold-out form, and
    takes minutes when most rows are a group of their own, as they are under `duplicates: group`.
    """
    _, group_of_row = np.unique(groups, return_inverse=True)
    order = np.random.default_rng(seed).permutation(group_of_row.max() + 1)
    part_of_group = np.full(len(order), -1, dtype=np.intp)
    for rarest in np.argsort(-np.bincount(y), kind="stable")[::-1]:
        sizes, is_dealt = np.bincount(group_of_row, y == rarest), part_of_group >= 0
        dealt = np.bincount(part_of_group[is_dealt], sizes[is_dealt], len(shares))
        members = order[(sizes[order] > 0) & ~is_dealt[order]]
        # Only groups large enough to upset the balance go first, so that repeats still differ.
        large = sizes[members] > max(1, sizes.sum() * min(shares) / sum(shares) / 4)
        members = members[np.argsort(np.where(large, -sizes[members], 0), kind="stable")]
        loads = sorted((dealt[k] / share, -share, k) for k, share in enumerate(shares))
        for group, size in zip(members.tolist(), sizes[members].tolist(), strict=True):
            load, tie_break, k = loads[0]
            part_of_group[group] = k
            heapq.heapreplace(loads, (load + size / shares[k], tie_break, k))
    return part_of_group[group_of_row]
