"""Turns columns with many categories into numbers: how far each category moves the log-odds, and how common it is."""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit, logit

from imbbench.public import public

_SWEEPS = 4
_FIRST_VARIANCE, _LEAST_VARIANCE = 0.25, 0.01


@public("imbbench.methods.blend")
class CategoryEffects:
    """The rows end in a column of codes for each of `sizes`, and the codes are below that size."""

    def __init__(self, sizes: list[int]) -> None:
        self.sizes = sizes

    def fit_applied(
        self, X: np.ndarray, y: np.ndarray, folds: Iterable[tuple[np.ndarray, np.ndarray]]
    ) -> np.ndarray:
        """A row's own effects come from the other rows of its fold, or a member would read its label in them."""
        if not self.sizes:
            return X
        codes = self._codes(X)
        targets = np.eye(y.max() + 1)[1 if y.max() == 1 else 0 :, y]
        start = logit(targets.mean(axis=1, keepdims=True))
        self.effects = fit_effects(codes, self.sizes, targets, start)
        self.counts = [
            np.bincount(column, minlength=size) for column, size in zip(codes, self.sizes, strict=True)
        ]
        own = np.empty((len(codes), len(targets), len(X)))
        for others, rows in folds:
            effects = fit_effects(codes[:, others], self.sizes, targets[:, others], start)
            own[..., rows] = _looked_up(effects, codes[:, rows])
        return self._joined(X, own, _looked_up(self.counts, codes) - 1)

    def applied(self, X: np.ndarray) -> np.ndarray:
        if not self.sizes:
            return X
        codes = self._codes(X)
        return self._joined(X, _looked_up(self.effects, codes), _looked_up(self.counts, codes))

    def _codes(self, X: np.ndarray) -> np.ndarray:
        return X[:, -len(self.sizes) :].T.astype(np.intp, order="C")

    def _joined(self, X: np.ndarray, effects: np.ndarray, counts: np.ndarray) -> np.ndarray:
        sums = [effects.sum(axis=0).T] if len(effects) > 1 else []
        return np.hstack([X[:, : -len(effects)], np.log1p(counts).T, effects.reshape(-1, len(X)).T, *sums])


def _looked_up(tables: list[np.ndarray], codes: np.ndarray) -> np.ndarray:
    return np.array([table.take(column, axis=-1) for table, column in zip(tables, codes, strict=True)])


def fit_effects(
    codes: np.ndarray, sizes: list[int], targets: np.ndarray, start: np.ndarray
) -> list[np.ndarray]:
    """For each column, classes × categories: the random effects of a logistic model of each class against the rest.

    The columns take Newton steps in turn, so a harsh rater is not mistaken for a bad film. Each column's
    variance, which says how far its effects shrink, is estimated on the way (Schall 1991).
    """
    scores = np.repeat(start, targets.shape[1], axis=1)
    effects, variances = [np.zeros((len(targets), size)) for size in sizes], [_FIRST_VARIANCE] * len(sizes)
    for _ in range(_SWEEPS):
        for j, column in enumerate(codes):
            chances = expit(scores)
            slope, curvature = (
                np.array([np.bincount(column, each, sizes[j]) for each in by_class])
                for by_class in (targets - chances, chances * (1 - chances))
            )
            precision = curvature + 1 / variances[j]
            step = ((slope - effects[j] / variances[j]) / precision).clip(-1, 1)
            effects[j] += step
            scores += step.take(column, axis=1)
            freedom = max((curvature / precision).sum(), 1e-9)
            variances[j] = max((effects[j] ** 2).sum() / freedom, _LEAST_VARIANCE)
    return effects
