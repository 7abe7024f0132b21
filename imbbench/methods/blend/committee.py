"""The blend's members, fitted on one set of rows. There is one kind of committee for small tables and one for large.

Their `scores` are rows × members × classes, in the order of `names`. Each member's scores for a row sum to 0.
"""

from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.tree import ExtraTreeClassifier

from imbbench.methods.blend.kernel_ridge import KernelRidgeScorer
from imbbench.methods.blend.random_split_booster import boost_random_splits
from imbbench.methods.blend.trees import BoostedTrees, Forest
from imbbench.methods.blend.views import Views
from imbbench.public import public

WEIGHTING_POWER = 0.5
"""Most members weight a row by its class's size to minus this power: halfway to balanced classes."""
_FOREST_FLOOR = 0.02
_ADDITIVE_ROWS = 8000


class Effort(NamedTuple):
    rounds: int
    trees: int
    kernel_rows: int


FULL = Effort(rounds=200, trees=75, kernel_rows=1500)
INNER = Effort(rounds=100, trees=20, kernel_rows=1000)
"""Inner folds only weigh the members, and rougher fits do that as well."""


@public("imbbench.methods.blend")
class Committee:
    def __init__(self, X: np.ndarray, y: np.ndarray, effort: Effort, seed: int) -> None:
        self.sizes, self.views = np.bincount(y), Views(X, seed)
        standard = self.views.standard(X)
        evened = self.views.evened(standard)
        self.logistic = _logistic(standard, y, _weights(y, self.sizes, 1), C=1)
        self.additive = _logistic(self.views.splines(evened), y, _weights(y, self.sizes), C=0.3)

        few = _even_sample(y, effort.kernel_rows, np.random.default_rng(seed))
        labelled = y[few], _weights(y[few], self.sizes)
        self.laplacian = KernelRidgeScorer("laplacian", 1, 0.5).fit(evened[few], *labelled)
        self.rbf = KernelRidgeScorer("rbf", 2, 0.1).fit(standard[few], *labelled)

        slanted = self.views.slanted(standard, _margins(self.logistic, standard))
        self.forest = extra_trees(slanted, y, effort.trees, seed)
        self.booster = self._boosted(standard, y, effort, seed)
        # On more classes it adds little, for a third of the time.
        self.slanted_booster = self._boosted(slanted, y, effort, seed + 1) if len(self.sizes) == 2 else None

    @property
    def names(self) -> list[str]:
        shared = ["logistic", "additive", "laplacian-kernel", "rbf-kernel", "slanted-forest", "boosting"]
        return [*shared, "slanted-boosting"] if self.slanted_booster else shared

    def scores(self, X: np.ndarray) -> np.ndarray:
        standard = self.views.standard(X)
        evened, margins = self.views.evened(standard), _margins(self.logistic, standard)
        slanted = self.views.slanted(standard, margins)
        floor = _FOREST_FLOOR * np.sqrt(self.sizes / self.sizes.sum())
        scores = [
            margins,
            _margins(self.additive, self.views.splines(evened)),
            self.laplacian.scores(evened),
            self.rbf.scores(standard),
            np.log(self.forest.probabilities(slanted) + floor),
            self.booster.log_odds(standard),
        ]
        if self.slanted_booster:
            scores.append(self.slanted_booster.log_odds(slanted))
        return _centred(scores)

    def _boosted(self, X: np.ndarray, y: np.ndarray, effort: Effort, seed: int) -> BoostedTrees:
        is_binary = len(self.sizes) == 2
        leaves = int(np.clip(np.sqrt(len(X)) / (4 if is_binary else 2), 12, 64))
        # Fewer rounds take longer steps, so that inner and final scores are on one scale.
        rate = (12 if is_binary else 18) / effort.rounds
        return boost_random_splits(X, y, _weights(y, self.sizes), effort.rounds, rate, leaves, seed)


@public("imbbench.methods.blend")
class LargeCommittee:
    """The booster is set later, since all the folds' boosters stop together."""

    names = ("additive", "boosting")
    booster: BoostedTrees

    def __init__(self, X: np.ndarray, y: np.ndarray, seed: int) -> None:
        some = _even_sample(y, _ADDITIVE_ROWS, np.random.default_rng(seed))
        self.views = Views(X[some], seed)
        self.additive = _logistic(self._splines(X[some]), y[some], _weights(y[some], np.bincount(y)), C=0.3)

    def scores(self, X: np.ndarray) -> np.ndarray:
        return _centred([_margins(self.additive, self._splines(X)), self.booster.log_odds(X)])

    def _splines(self, X: np.ndarray) -> np.ndarray:
        return self.views.splines(self.views.evened(self.views.standard(X)))


def extra_trees(X: np.ndarray, y: np.ndarray, n_trees: int, seed: int) -> Forest:
    """The trees of `ExtraTreesClassifier`, whose set-up for each tree would be most of a small blend's time."""
    X, seeds = X.astype(np.float32), np.random.RandomState(seed).randint(2**31 - 1, size=n_trees)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        trees = (ExtraTreeClassifier(criterion="entropy", random_state=each) for each in seeds.tolist())
        return Forest.copied_from([tree.fit(X, y, check_input=False) for tree in trees])


def _weights(y: np.ndarray, sizes: np.ndarray, power: float = WEIGHTING_POWER) -> np.ndarray:
    """A class weighs its full size to the power of 1 − `power`, however few of its rows were sampled."""
    weights = (sizes ** (1.0 - power) / np.bincount(y))[y]
    return weights / weights.mean()


def _logistic(X: np.ndarray, y: np.ndarray, weights: np.ndarray, C: float) -> tuple[np.ndarray, np.ndarray]:
    # It stops early on purpose: the last digits of a member's coefficients do not change a blend.
    fitted = LogisticRegression(C=C, tol=1e-3).fit(X, y, weights)
    return fitted.coef_, fitted.intercept_


def _margins(logistic: tuple[np.ndarray, np.ndarray], X: np.ndarray) -> np.ndarray:
    coefficients, intercepts = logistic
    return X @ coefficients.T + intercepts


def _centred(scores: list[np.ndarray]) -> np.ndarray:
    """A single column is the log-odds of the second of two classes."""
    return np.stack(
        [
            each * [-0.5, 0.5] if each.shape[1] == 1 else each - each.mean(axis=1, keepdims=True)
            for each in scores
        ],
        axis=1,
    )


def _even_sample(y: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    """At most that many rows, taken from the classes in turn, so that a rare class keeps all of its own."""
    if len(y) <= most:
        return np.arange(len(y))
    turn = np.empty(len(y))
    for k, size in enumerate(np.bincount(y)):
        turn[y == k] = rng.permutation(size)
    early = np.flatnonzero(turn < most)
    return np.sort(early[np.argsort(turn[early], kind="stable")[: max(most, y.max() + 1)]])
