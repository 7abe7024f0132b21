"""Fits the blend's committees on its inner folds, in the way that suits the table's size."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import gen_batches

from imbbench.evaluation.splits import INNER_FOLDS, Split, encoding_folds
from imbbench.methods.blend.category_effects import CategoryEffects
from imbbench.methods.blend.committee import FULL, INNER, Committee, Effort, LargeCommittee
from imbbench.methods.blend.histogram_booster import Boosting, best_rounds

LARGE = 10_000
"""From this many rows, the members that stop early and are kept from the inner folds take over."""
_KEPT_FOLDS = 6
_ROUNDS_WITHOUT_FOLDS = 100
_ROWS_AT_ONCE = 2048

Fit = tuple[CategoryEffects, Any]
"""A committee, and the effects that its rows go through first."""


def scores(fits: list[Fit], X: np.ndarray, spread: Callable[..., Any] = map) -> np.ndarray:
    """Each member's mean over the fits."""

    def of_batch(batch: slice) -> np.ndarray:
        return np.mean([committee.scores(effects.applied(X[batch])) for effects, committee in fits], axis=0)

    return np.concatenate(list(spread(of_batch, gen_batches(len(X), _ROWS_AT_ONCE))))


@dataclass
class Fitting:
    X: np.ndarray
    y: np.ndarray
    code_sizes: list[int]
    units: np.ndarray | None
    """Rows that share a unit are a group, or copies."""
    times: np.ndarray | None
    gap: float
    seed: int
    spread: Callable[..., Any]
    """`map`, on one thread or several."""

    @property
    def n_folds(self) -> int:
        return _KEPT_FOLDS if len(self.y) >= LARGE and self.times is None else INNER_FOLDS

    def fits(self, folds: list[Split]) -> tuple[list[Fit], list[Fit]]:
        """Those that the blend keeps, and one for each fold."""
        whole = np.arange(len(self.y))
        if len(self.y) < LARGE:
            efforts, rows = [FULL, *[INNER] * len(folds)], [whole, *(train for train, _ in folds)]
            kept, *inner = self.spread(self._small, rows, efforts)
            return [kept], inner
        begun = list(self.spread(self._begin_large, folds, range(len(folds))))
        rounds = best_rounds([each for _, each in begun], self.spread) if folds else _ROUNDS_WITHOUT_FOLDS
        # Folds by time never learn from the latest rows, which matter most.
        if not folds or self.times is not None:
            begun.append(self._begin_large((whole, whole[:0]), len(folds)))
        for (_, committee), boosting in begun:
            committee.booster = boosting.trees(rounds)
        fits = [fit for fit, _ in begun]
        return fits[len(folds) :] or fits, fits[: len(folds)]

    def _with_effects(self, rows: np.ndarray) -> tuple[CategoryEffects, np.ndarray]:
        units, times = (None if each is None else each[rows] for each in (self.units, self.times))
        effects, folds = (
            CategoryEffects(self.code_sizes),
            encoding_folds(len(rows), units, times, self.gap, self.seed),
        )
        return effects, effects.fit_applied(self.X[rows], self.y[rows], folds)

    def _small(self, rows: np.ndarray, effort: Effort) -> Fit:
        effects, X = self._with_effects(rows)
        return effects, Committee(X, self.y[rows], effort, self.seed)

    def _begin_large(self, fold: Split, position: int) -> tuple[Fit, Boosting]:
        (train, test), seed = fold, self.seed + position
        effects, X = self._with_effects(train)
        committee = LargeCommittee(X, self.y[train], seed)
        tested = effects.applied(self.X[test]) if len(test) else X[:0]
        return (effects, committee), Boosting(X, self.y[train], tested, self.y[test], seed)
