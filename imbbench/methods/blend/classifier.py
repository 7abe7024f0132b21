"""The blend as a scikit-learn classifier."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from numbers import Integral
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_consistent_length, check_is_fitted
from threadpoolctl import ThreadpoolController

from imbbench.data.diagnostics.duplicates import find_copies, merge_groups
from imbbench.evaluation.decide import best_threshold, best_weights
from imbbench.evaluation.metrics import METRICS
from imbbench.methods.base import ProbabilisticClassifier, Seed, complemented, exported, note
from imbbench.methods.blend.committee import WEIGHTING_POWER
from imbbench.methods.blend.encoding import TableEncoder
from imbbench.methods.blend.fitting import LARGE, Fitting, scores
from imbbench.methods.blend.inner_folds import inner_folds
from imbbench.methods.blend.stacker import Stacker, fit_stacker
from imbbench.methods.parameters import Allowed
from imbbench.methods.randomness import own_generator

_JOBS = Allowed(
    "a number of threads, or -1 for every core",
    lambda jobs: jobs is None or (isinstance(jobs, Integral) and jobs != 0),
)
# Finding the libraries takes longer than scoring a few rows.
_thread_pools = cache(ThreadpoolController)


@exported
class BlendClassifier(ProbabilisticClassifier):
    """A form of stacking [1]_ with nothing to tune: unlike learners, joined by a calibrating logistic model.

    The members' scores on inner folds set their positive weights [2]_. Under 10,000 rows they are linear,
    additive and kernel models, extremely randomised trees and gradient boosting, which are then fitted again
    on all the rows. On more rows they are an additive model and a booster that stops early, and the
    inner folds' own fits are kept. It takes any number of classes, gaps as NaN, and a DataFrame's text and
    category columns, with any number of values. Do not resample for it: use `best_threshold`.

    Parameters
    ----------
    n_jobs : int or None, default=-1
        How many threads fit and score; -1 means one for each core. The scores do not depend on it.
    random_state : int, RandomState or None, default=None
        Seeds the inner folds and the members.

    Attributes
    ----------
    weights_ : dict
        Each member's share of the weight, by name. The shares sum to 1.

    References
    ----------
    .. [1] Wolpert (1992), "Stacked generalization".
    .. [2] Breiman (1996), "Stacked regressions".

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import BlendClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = BlendClassifier(random_state=0).fit(X, y)
    >>> model.predict_proba([[-1, -1], [2.5, 2.5]])[:, 1] >= model.best_threshold("f1")
    array([False,  True])
    """

    n_jobs: Annotated[int | None, _JOBS] = -1
    random_state: Seed = None

    _takes_gaps = True

    def fit(
        self,
        X: Any,
        y: Any,
        groups: Any = None,
        times: Any = None,
        copies: Any = None,
        gap: float = 0,
        categorical_features: Sequence[int] = (),
    ) -> Self:
        """Inner folds keep a group's rows and a row's copies together, and test on later times than they train on.

        `copies` gives equal ids to the copies of a row. By default, rows with equal features are copies unless
        chance explains them. `gap` is the time to leave between training and test rows, in the unit of `times`.
        `categorical_features` are the positions of columns whose numbers stand for categories.
        """
        check_consistent_length(X, groups, times, copies)
        if any(pd.isna(np.asarray(ids)).any() for ids in (groups, times, copies) if ids is not None):
            raise ValueError("`groups`, `times` and `copies` need a value for every row.")
        self._encoder = TableEncoder(X)
        coded, ranks = self._training_rows(self._encoder.coded(X), y)
        groups, copies = (
            ids if ids is None else pd.factorize(np.asarray(ids))[0] for ids in (groups, copies)
        )
        times = None if times is None else np.asarray(times)
        self._fit(coded, ranks, groups, times, copies, gap, categorical_features)
        return self

    def _fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        groups: Any = None,
        times: Any = None,
        copies: Any = None,
        gap: float = 0,
        nominal: Sequence[int] = (),
    ) -> None:
        seed = int(own_generator(self.random_state).randint(2**30))
        copies = find_copies(pd.DataFrame(X, copy=False)) if copies is None else copies
        if copies is not None and copies.max() + 1 == len(y):
            copies = None
        # With many rows, a category's effect is known well, and trees find it sooner than its flag.
        X = self._encoder.fit_encoded(X, nominal, most_flags=50 if len(y) < LARGE else 9)
        units = groups if copies is None else merge_groups(copies, groups)
        with self._threads() as spread, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitting = Fitting(X, y, self._encoder.code_sizes, units, times, gap, seed, spread)
            folds = inner_folds(y, units, groups, times, seed, fitting.n_folds, gap)
            self._fits, inner = fitting.fits(folds)
            names = self._fits[0][1].names
            if folds:
                tested = np.concatenate(
                    list(spread(lambda fit, fold: scores([fit], X[fold[1]]), inner, folds))
                )
                self._inner_ranks: np.ndarray | None = np.concatenate([y[test] for _, test in folds])
                self._stacker = fit_stacker(tested, self._inner_ranks)
            else:
                tested, self._inner_ranks = scores(self._fits, X, spread), None
                self._stacker = _booster_alone(names, y)
        self._inner_probabilities = self._stacker.probabilities(tested)
        shares = self._stacker.weights / self._stacker.weights.sum()
        self.weights_ = dict(zip(names, shares.tolist(), strict=True))

    @contextmanager
    def _threads(self) -> Iterator[Callable[..., Any]]:
        """Gives a `map`. Matrix products stay on one thread, as their rounding depends on how many they get."""
        jobs = effective_n_jobs(self.n_jobs)
        with _thread_pools().limit(limits=1), ThreadPoolExecutor(jobs) as pool:
            yield pool.map if jobs > 1 else map

    def _query_rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._encoder.encoded(super()._query_rows(self._encoder.coded(X)))

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        with self._threads() as spread:
            return self._stacker.probabilities(scores(self._fits, X, spread))

    def inner_predictions(self) -> tuple[np.ndarray, np.ndarray]:
        """The labels of the inner folds' test rows, and their probabilities, with a column for each of `classes_`.

        No member saw the row that it scored, but the few weights that join the members were fitted on them all.
        """
        check_is_fitted(self)
        if self._inner_ranks is None:
            raise ValueError(
                "The blend has no inner predictions, as the rare class is too small for inner folds."
            )
        return self._labels(self._inner_ranks), self._in_label_order(
            complemented(self._inner_probabilities.copy())
        )

    def best_threshold(self, metric: str = "f1", costs: Any = None, pos_label: Any = None) -> float:
        """For two classes: the probability of `pos_label`, by default the rarer class, from which to predict it.

        `metric` is f1, gmean, cost or another that a config's `threshold` takes. `costs` is a matrix by true
        class and predicted class, in the order of `classes_`. Nothing is fitted: the threshold gives the best
        metric on the counts that the inner rows' probabilities lead one to expect.
        """
        chances = self._chances(metric, costs)
        if len(self.classes_) > 2:
            raise ValueError("A threshold needs two classes. For more, use `best_decision_weights`.")
        positive = self.minority_index_ if pos_label is None else self.classes_.tolist().index(pos_label)
        costs = costs if costs is None or positive == 1 else np.flip(costs)
        return best_threshold(chances[:, positive], chances[:, positive], metric, costs)

    def best_decision_weights(self, metric: str = "f1", costs: Any = None) -> np.ndarray:
        """A weight for each of `classes_`: predict the class whose probability is largest after weighting."""
        chances = self._chances(metric, costs)
        return best_weights(chances, chances, metric, costs)

    def _chances(self, metric: str, costs: Any) -> np.ndarray:
        """The inner rows' probabilities, which also stand in for their labels when a decision is chosen.

        By the labels themselves, the best threshold would follow the luck of a few rare rows.
        """
        check_is_fitted(self)
        if metric not in (known := [name for name, each in METRICS.items() if each.sets_threshold]):
            raise ValueError(f"metric must be one of {', '.join(known)}, not {metric!r}.")
        if metric == "cost" and np.shape(costs) != (len(self.classes_),) * 2:
            raise ValueError("The metric cost needs `costs`: a matrix by true class and predicted class.")
        return self._in_label_order(self._inner_probabilities)


def _booster_alone(names: Sequence[str], y: np.ndarray) -> Stacker:
    note(
        "The blend could not make inner folds that all learn and test two classes, so it is its boosting "
        "member alone, and is not calibrated. The rare class needs more rows, groups or periods."
    )
    weights = np.array([float(name == "boosting") for name in names])
    # This undoes the class weights, which only a small table's booster has.
    return Stacker(
        weights, np.ones_like(weights), WEIGHTING_POWER * (len(y) < LARGE) * np.log(np.bincount(y))
    )
