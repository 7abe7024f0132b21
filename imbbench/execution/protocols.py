"""What each protocol lets a model train on, and what it is then tested on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from imbbench import terms
from imbbench.evaluation.seeds import derive_seed
from imbbench.evaluation.splits import Scheme, Split, without_tested_groups
from imbbench.evaluation.variation import Variation
from imbbench.model import Decision, Model, Preparation, Seeds, Step
from imbbench.model.matrix import Matrix
from imbbench.model.resample import Resampled
from imbbench.model.training import TrainingSet

_ALREADY_PREPARED = Preparation(scale="none", impute="none")


@dataclass(frozen=True)
class Design:
    """What all the cells of an experiment share."""

    scheme: Scheme
    preparation: Preparation
    seed: int

    def model_seeds(self, repeat: int, fold: int, before_split: bool = False) -> Seeds:
        return Seeds.of_fold(self.seed, repeat, fold, before_split)


@dataclass(frozen=True, eq=False)
class Problem:
    """A dataset, as workers get it."""

    data: Matrix
    partitions: tuple[Split, ...] | None = None
    """Given splits, which replace the design's."""
    file_rows: np.ndarray | None = None
    """Each row's position in its file."""
    variation: Variation | None = None
    """What `vary` does to the training rows of each split."""


@lru_cache(maxsize=1)
def outer_splits(problem: Problem, scheme: Scheme, seed: int, repeat: int) -> Sequence[Split]:
    data, split_seed = problem.data, derive_seed(seed, repeat, None, "split")
    if not problem.partitions:
        return data.splits(scheme, split_seed)
    # Published folds are given so that scores can be compared, and stay as they are.
    if len(problem.partitions) > 1:
        return problem.partitions
    return [without_tested_groups(*problem.partitions[0], data.groups)]


def training_rows(problem: Problem, design: Design, repeat: int, fold: int) -> Matrix:
    """What an in-fold method is given."""
    data = problem.data.take(outer_splits(problem, design.scheme, design.seed, repeat)[fold][0])
    if problem.variation is None:
        return data
    seed = derive_seed(design.seed, repeat, fold, "vary")
    data = data.take(problem.variation.rows(data.y, seed))
    X, y = problem.variation.spoilt(data.X, data.y, data.n_numeric, seed)
    return replace(data, X=X, y=y, may_have_gaps=data.may_have_gaps or bool(np.isnan(X).any()))


@dataclass(frozen=True)
class Fold:
    """One split, with the work that its classifiers share."""

    training: TrainingSet
    resampler: Step | None
    test: Matrix
    test_rows: np.ndarray
    """Their positions in their file, or under before-split among the resampled rows."""
    leaked: tuple[np.ndarray, Resampled] | None = None
    """Under before-split: all the labels that the resampler got, and what it made of them."""

    def model(self, classifier: Step, decision: Decision) -> Model:
        return Model(classifier, self.resampler, self.training.preparation, decision, self.training.seeds)


class Repeat:
    """The folds of one repeat, for one resampler under one protocol."""

    def __init__(
        self, problem: Problem, design: Design, protocol: str, resampler: Step | None, number: int
    ) -> None:
        self._problem, self._design, self._resampler, self._number = problem, design, resampler, number
        self._leaks = protocol == terms.BEFORE_SPLIT

    def fold(self, fold: int) -> Fold:
        return self._before_split(fold) if self._leaks else self._in_fold(fold)

    def _training_set(self, data: Matrix, fold: int) -> TrainingSet:
        seeds = self._design.model_seeds(self._number, fold, self._leaks)
        recipe = self._resampler.recipe if self._resampler else None
        return TrainingSet(data, self._design.preparation, recipe, seeds, one_job=True)

    def _in_fold(self, fold: int) -> Fold:
        _, test = outer_splits(self._problem, self._design.scheme, self._design.seed, self._number)[fold]
        data, file_rows = self._problem.data, self._problem.file_rows
        rows = test if file_rows is None else file_rows[test]
        training = training_rows(self._problem, self._design, self._number, fold)
        return Fold(self._training_set(training, fold), self._resampler, data.take(test), rows)

    @cached_property
    def _all_rows(self) -> TrainingSet:
        return self._training_set(replace(self._problem.data, groups=None), 0)

    @cached_property
    def _resampled_problem(self) -> Problem:
        made = self._all_rows.resampled({})
        return Problem(replace(self._all_rows.data, X=made.X, y=made.y, n_categories=(), n_dates=0))

    def _before_split(self, fold: int) -> Fold:
        """Leaks by design: the resampler sees every row, and the test rows are drawn from what it made."""
        design, problem = self._design, self._resampled_problem
        train, test = outer_splits(problem, design.scheme, design.seed, self._number)[fold]
        seeds = design.model_seeds(self._number, fold)
        training = TrainingSet(problem.data.take(train), _ALREADY_PREPARED, None, seeds, one_job=True)
        leaked = self._all_rows.data.y, self._all_rows.resampled({})
        return Fold(training, None, problem.data.take(test), test, leaked)
