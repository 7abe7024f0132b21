"""The folds on which the blend weighs its members."""

from contextlib import suppress

import numpy as np

from imbbench.evaluation.splits import INNER_FOLDS, Scheme, Split, TooFewRows, make_splits
from imbbench.methods.base import note


def inner_folds(
    y: np.ndarray,
    units: np.ndarray | None,
    groups: np.ndarray | None,
    times: np.ndarray | None,
    seed: int,
    most: int = INNER_FOLDS,
    gap: float = 0,
) -> list[Split]:
    """No fold parts a group, or trains on later times than it tests on. It is empty if there are no such folds.

    `units` joins the `groups` with the copies of their rows. Without copies, it is `groups` itself.
    """
    if (folds := _folds(y, units, times, seed, most, gap)) or units is groups:
        return folds
    if folds := _folds(y, groups, times, seed, most, gap):
        note(
            "The blend's inner folds part copies of a row, as a class has too few distinct rows to keep them "
            "together. Its probabilities may be too sure."
        )
    return folds


def _folds(
    y: np.ndarray, groups: np.ndarray | None, times: np.ndarray | None, seed: int, most: int, gap: float
) -> list[Split]:
    is_kept = _must_always_train(y, groups) if times is None else np.zeros(len(y), bool)
    kept, rest = np.flatnonzero(is_kept), np.flatnonzero(~is_kept)
    labels = np.unique(y[rest], return_inverse=True)[1]
    if labels.any():
        for n_folds in range(most, 1, -1):
            with suppress(TooFewRows):
                splits = make_splits(
                    labels,
                    None if groups is None else groups[rest],
                    Scheme(n_folds),
                    seed,
                    times,
                    gap,
                    inner=True,
                )
                folds = [(np.sort(np.append(rest[train], kept)), rest[test]) for train, test in splits]
                if all(np.bincount(y[train], minlength=y.max() + 1).all() for train, _ in folds):
                    return folds
    return []


def _must_always_train(y: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """For each row, whether it or its group is all there is of some class."""
    units = np.arange(len(y)) if groups is None else groups
    holders = (units[y == k] for k in range(y.max() + 1))
    return np.isin(units, [each[0] for each in holders if each.min() == each.max()])
