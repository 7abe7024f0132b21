"""Stratified splits, which keep each group on one side."""

import heapq
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit

INNER_FOLDS = 3

Split = tuple[np.ndarray, np.ndarray]


class Scheme(NamedTuple):
    """k folds, or one hold-out of the given share."""

    folds: int | None
    holdout: float | None = None


class TooFewRows(ValueError):
    """The smaller class cannot reach both sides of every split."""


def make_splits(y: np.ndarray, groups: np.ndarray | None, scheme: Scheme, seed: int) -> list[Split]:
    """(training rows, test rows) for each fold of one repeat."""
    _check_counts(y, groups, scheme)
    if groups is not None:
        shares = [scheme.holdout, 1 - scheme.holdout] if scheme.holdout else [1.0] * (scheme.folds or 0)
        part = _deal_groups(y, groups, shares, seed)
        splits = [(np.flatnonzero(part != k), np.flatnonzero(part == k)) for k in range(scheme.folds or 1)]
    elif scheme.holdout:
        if not 2 <= scheme.holdout * len(y) <= len(y) - 2:
            raise TooFewRows(
                f"a hold-out of {scheme.holdout:g} leaves under 2 rows on one side. Bring it nearer 0.5."
            )
        splits = list(StratifiedShuffleSplit(1, test_size=scheme.holdout, random_state=seed).split(y, y))
    else:
        splits = list(StratifiedKFold(scheme.folds, shuffle=True, random_state=seed).split(y, y))
    if any(y[rows].all() or not y[rows].any() for split in splits for rows in split):
        remedy = "Bring `holdout` nearer 0.5." if scheme.holdout else "Use fewer folds."
        raise TooFewRows(f"a split leaves one side with a single class. {remedy}")
    return splits


def most_folds(y: np.ndarray, groups: np.ndarray | None) -> int:
    """The rows of the smaller class, or the groups that hold them."""
    return min(int((y == c).sum()) if groups is None else len(np.unique(groups[y == c])) for c in (0, 1))


def _check_counts(y: np.ndarray, groups: np.ndarray | None, scheme: Scheme) -> None:
    most = most_folds(y, groups)
    held = f"the smaller class has {most} {'row' if groups is None else 'group'}{'s' * (most != 1)}"
    if most < 2:
        raise TooFewRows(f"{held}, and any split needs 2. Add rows of that class.")
    if scheme.folds and most < scheme.folds:
        raise TooFewRows(
            f"{held}, too few for {scheme.folds} folds. Use at most {most} folds: `cv: {{folds: {most}}}`."
        )


def _deal_groups(y: np.ndarray, groups: np.ndarray, shares: list[float], seed: int) -> np.ndarray:
    """Each row's part: groups go, in random order, to the part that most lacks their class.

    scikit-learn's StratifiedGroupKFold can leave a fold without a minority row, has no hold-out form, and
    takes minutes when most rows are a group of their own, as they are under `duplicates: group`.
    """
    _, group_of_row = np.unique(groups, return_inverse=True)
    rare = y == (2 * y.sum() <= len(y))
    minority, majority = np.bincount(group_of_row, rare), np.bincount(group_of_row, ~rare)
    order = np.random.default_rng(seed).permutation(len(minority))
    part_of_group = np.zeros(len(minority), dtype=np.intp)
    majority_dealt = np.zeros(len(shares))
    for sizes, members, dealt in (
        (minority, order[minority[order] > 0], np.zeros(len(shares))),
        (majority, order[minority[order] == 0], majority_dealt),
    ):
        # Only groups large enough to upset the balance go first, so that repeats still differ.
        large = sizes[members] > max(1, sizes.sum() * min(shares) / sum(shares) / 4)
        members = members[np.argsort(-sizes[members] * large, kind="stable")]
        loads = sorted((dealt[k] / share, -share, k) for k, share in enumerate(shares))
        for group, size in zip(members.tolist(), sizes[members].tolist(), strict=True):
            load, tie_break, k = loads[0]
            part_of_group[group] = k
            heapq.heapreplace(loads, (load + size / shares[k], tie_break, k))
        majority_dealt += np.bincount(part_of_group[members], majority[members], len(shares))
    return part_of_group[group_of_row]
