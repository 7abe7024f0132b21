"""What can be known before any fit: splits that cannot be made, and cells that cannot run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from imbbench import terms
from imbbench.config.spec import Spec, refits
from imbbench.evaluation.splits import INNER_FOLDS, Scheme, TooFewRows, make_splits, most_folds
from imbbench.execution.protocols import Design, Problem, outer_splits, training_rows
from imbbench.model.matrix import Matrix
from imbbench.model.prepare import is_target_encoded

_IMBLEARN_DEFAULT_NEIGHBOURS = 5


@dataclass
class Preflight:
    problem: Problem
    design: Design
    repeats: int

    def _training_rows(self) -> Iterator[tuple[int, int, Matrix]]:
        # The features do not matter here, and copying them for each split would take long.
        data = self.problem.data
        problem = replace(self.problem, data=replace(data, X=data.X[:, :0], n_categories=()))
        for repeat in range(self.repeats):
            for fold in range(len(outer_splits(problem, self.design.scheme, self.design.seed, repeat))):
                yield repeat, fold, training_rows(problem, self.design, repeat, fold)

    @cached_property
    def _training_counts(self) -> np.ndarray:
        """Training folds × classes. Raises TooFewRows if a split cannot be made."""
        n_classes = self.problem.data.n_classes
        return np.array([np.bincount(rows.y, minlength=n_classes) for _, _, rows in self._training_rows()])

    @property
    def fewest_training_rows(self) -> int:
        """Of the smallest class, in any training fold."""
        return int(self._training_counts.min())

    @cached_property
    def _fewest_inner_rows(self) -> int:
        """The same for inner training folds; 0 if they cannot be made."""
        fewest = len(self.problem.data.y)
        for repeat, fold, data in self._training_rows():
            seed = self.design.model_seeds(repeat, fold).inner_split
            try:
                splits = make_splits(data.y, data.groups, Scheme(INNER_FOLDS), seed, data.times)
            except TooFewRows:
                return 0
            fewest = min(fewest, *(most_folds(data.y[rows], None) for rows, _ in splits))
        return fewest

    @cached_property
    def n_one_hot_columns(self) -> int:
        return int((~is_target_encoded(self.problem.data.n_categories, self.design.preparation)).sum())

    @cached_property
    def _has_gaps(self) -> bool:
        data, variation = self.problem.data, self.problem.variation
        are_made = variation and variation.levels.get("missing_share") and data.n_numeric
        return bool(are_made or (data.may_have_gaps and np.isnan(data.X[:, : data.n_numeric]).any()))

    def why_infeasible(self, protocol: str, resampler: Spec, classifier: Spec) -> str:
        """An empty string if the cell can run."""
        return (
            self._unfit_columns(resampler, classifier)
            or self._unfit_protocol(protocol, resampler, classifier)
            or self._unfit_classes(resampler, classifier)
            or self._too_many_rows(resampler, classifier)
            or self._too_few_rows(protocol, resampler, classifier)
        )

    def _unfit_columns(self, resampler: Spec, classifier: Spec) -> str:
        recipe, nominal, columns = resampler.recipe, self.n_one_hot_columns, self.problem.data.X.shape[1]
        if recipe and recipe.takes_nominal_columns:
            if not nominal:
                return "smote-nc needs a nominal column, and there is none. Use smote."
            if nominal == columns:
                return "smote-nc needs a numeric column, and there is none. Use smote-n or ros."
        elif recipe and recipe.wants_category_codes and nominal < columns:
            other = "smote-nc" if nominal else "smote"
            return f"smote-n takes nominal columns only, and some here are numeric. Use {other}."
        if self.design.preparation.impute == "none" and self._has_gaps:
            for spec in (resampler, classifier):
                if spec.recipe and not (spec.registered.missing_values or spec.is_imported):
                    return f"{spec.name} cannot take missing values. Remove `impute: none`."
        return ""

    def _unfit_protocol(self, protocol: str, resampler: Spec, classifier: Spec) -> str:
        """A config that asks for these is refused. Only the leak test, which adds the protocol, gets here."""
        if protocol != terms.BEFORE_SPLIT:
            return ""
        if self.problem.data.times is not None or self.problem.partitions:
            return "before-split cannot honour time order or given splits."
        if resampler.uses_inner_folds or classifier.uses_inner_folds:
            return "before-split refuses `tune`, `threshold` and `calibrate`."
        return ""

    def _unfit_classes(self, resampler: Spec, classifier: Spec) -> str:
        if self.problem.data.n_classes == 2:
            return ""
        if resampler.recipe and not (resampler.registered.multi_class or resampler.is_imported):
            return f"{resampler.name} takes two classes only. Use another resampler, or name one class with `positive`."
        if isinstance(classifier.decision.threshold, float):
            return "a fixed `threshold` needs two classes. Give a metric to choose it by, such as gmean."
        return ""

    def _too_many_rows(self, resampler: Spec, classifier: Spec) -> str:
        rows = self._training_counts.sum(axis=1).min()
        if resampler.recipe and not resampler.registered.keeps_rows:
            return ""  # The rows that the classifier will see are not known.
        assert classifier.recipe is not None
        limits = [
            classifier.registered.max_rows(classifier.recipe.params | each) for each in classifier.candidates
        ]
        limit = min((limit for limit in limits if limit is not None), default=rows)
        if rows <= limit or classifier.registered.row_limit is None:
            return ""
        return (
            f"{classifier.name} takes at most {limit:,} training rows by default, and a fold has {rows:,}. "
            f"Set its parameter `{classifier.registered.row_limit.lifted_by}`."
        )

    def _too_few_rows(self, protocol: str, resampler: Spec, classifier: Spec) -> str:
        if protocol == terms.BEFORE_SPLIT:
            rows, where = most_folds(self.problem.data.y, None), "the dataset"
        elif refits(resampler, classifier):
            rows, where = self._fewest_inner_rows, "an inner training fold"
            if not rows and self.problem.data.n_classes > 2 and most_folds(self.problem.data.y, None) == 2:
                return "the rarest class has 2 rows, too few for inner folds. Add rows, or drop or merge it."
            if not rows:
                more = "more" if self.problem.data.times is None else "fewer"
                return (
                    f"a training fold has too few minority rows for {INNER_FOLDS} inner folds. "
                    f"Use {more} outer folds."
                )
        else:
            rows, where = self.fewest_training_rows, "a training fold"
        # After a resampler, the rows that a classifier will see are not known.
        spec = resampler if resampler.recipe else classifier
        wanted = _neighbours(spec)
        if wanted < rows or not wanted:
            return ""
        parameter = spec.registered.neighbours or ""
        setting = (
            f"smote: {{name: smote, params: {{k_neighbors: {rows - 1}}}}}"
            if "__" in parameter
            else f"{parameter}: {rows - 1}"
        )
        remedy = (
            f"The largest k that fits is {rows - 1}: `params: {{{setting}}}`." if rows > 1 else "No k fits."
        )
        return f"{spec.name} needs {wanted} neighbours, but {where} has {terms.counted(rows, 'minority row')}. {remedy}"


def _neighbours(spec: Spec) -> int:
    """The most minority neighbours that any candidate asks for; 0 if that is not a plain number."""
    if not (spec.recipe and spec.registered.neighbours):
        return 0
    methods = (spec.recipe.build(0, candidate) for candidate in spec.candidates)
    settings = (method.get_params() for method in methods if getattr(method, "smote_percent", None) != 0)
    wanted = (params.get(spec.registered.neighbours, _IMBLEARN_DEFAULT_NEIGHBOURS) for params in settings)
    return max((k for k in wanted if isinstance(k, int)), default=0)
