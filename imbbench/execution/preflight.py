"""What can be known before any fit: splits that cannot be made, and cells that cannot run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from imbbench import terms
from imbbench.config.spec import Spec, refits
from imbbench.evaluation.splits import TooFewRows, most_folds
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
                splits = data.inner_splits(seed)
            except TooFewRows:
                return 0
            fewest = min(fewest, *(most_folds(data.y[rows], None) for rows, _ in splits))
        return fewest

    @cached_property
    def _why_no_stopping(self) -> str:
        try:
            for repeat, fold, data in self._training_rows():
                data.stopping_split(self.design.model_seeds(repeat, fold).inner_split)
        except TooFewRows as error:
            return f"a training fold has {error}"
        return ""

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
        reasons = chain(
            self._unfit_data(resampler, classifier),
            self._unfit_protocol(resampler, classifier) if protocol == terms.BEFORE_SPLIT else (),
            self._too_many_rows(resampler, classifier),
            self._too_few_rows(protocol, resampler, classifier),
        )
        return next(reasons, "")

    def _unfit_data(self, resampler: Spec, classifier: Spec) -> Iterator[str]:
        recipe, nominal, data = resampler.recipe, self.n_one_hot_columns, self.problem.data
        if recipe and recipe.takes_nominal_columns:
            if not nominal:
                yield "smote-nc needs a nominal column, and there is none. Use smote."
            if nominal == data.X.shape[1]:
                yield "smote-nc needs a numeric column, and there is none. Use smote-n or ros."
        elif recipe and recipe.wants_category_codes and nominal < data.X.shape[1]:
            other = "smote-nc" if nominal else "smote"
            yield f"smote-n takes nominal columns only, and some here are numeric. Use {other}."
        if self.design.preparation.impute == "none" and self._has_gaps:
            for spec in (resampler, classifier):
                if spec.recipe and not (spec.registered.missing_values or spec.is_imported):
                    yield f"{spec.name} cannot take missing values. Remove `impute: none`."
        if data.n_classes > 2 and recipe and not (resampler.registered.multi_class or resampler.is_imported):
            yield f"{resampler.name} takes two classes only. Use another resampler, or name one class with `positive`."
        if data.n_classes > 2 and isinstance(classifier.decision.threshold, float):
            yield "a fixed `threshold` needs two classes. Give a metric to choose it by, such as gmean."
        if data.n_classes > 2 and isinstance(target := classifier.decision.threshold, dict):
            yield f"a `threshold` for a {min(target)} needs two classes. Name one class with `positive`."

    def _unfit_protocol(self, resampler: Spec, classifier: Spec) -> Iterator[str]:
        """A config that asks for these is refused. Only the leak test, which adds before-split, gets here."""
        if self.problem.data.times is not None or self.problem.partitions:
            yield "before-split cannot honour time order or given splits."
        if resampler.uses_inner_folds or classifier.uses_inner_folds:
            yield "before-split refuses `tune`, `threshold` and `calibrate`."
        if classifier.step and classifier.step.early_stopping:
            yield "before-split refuses `early_stopping`."

    def _too_many_rows(self, resampler: Spec, classifier: Spec) -> Iterator[str]:
        method, rows = classifier.registered, self._training_counts.sum(axis=1).min()
        # After most resamplers, the rows that the classifier will see are not known.
        if method.row_limit and (resampler.recipe is None or resampler.registered.keeps_rows):
            for limit in map(method.max_rows, classifier.settings):
                if limit is not None and rows > limit:
                    yield (
                        f"{classifier.name} takes at most {limit:,} training rows by default, and a fold has "
                        f"{rows:,}. Set its parameter `{method.row_limit.lifted_by}`."
                    )

    def _too_few_rows(self, protocol: str, resampler: Spec, classifier: Spec) -> Iterator[str]:
        data, rows, where = self.problem.data, self.fewest_training_rows, "a training fold"
        if protocol == terms.BEFORE_SPLIT:
            rows, where = most_folds(data.y, None), "the dataset"
        elif refits(resampler, classifier):
            rows, where = self._fewest_inner_rows, "an inner training fold"
            if not rows and data.n_classes > 2 and most_folds(data.y, None) == 2:
                yield "the rarest class has 2 rows, too few for inner folds. Add rows, or drop or merge it."
            if not rows:
                more = "more" if data.times is None else "fewer"
                remedy = f"Use {more} outer folds{', or a shorter `gap`' if data.gap else ''}."
                yield f"a training fold has too few minority rows for inner folds. {remedy}"
        if classifier.step and classifier.step.early_stopping and self._why_no_stopping:
            yield self._why_no_stopping
        # After a resampler, the rows that a classifier will see are not known.
        spec = resampler if resampler.recipe else classifier
        if (wanted := _neighbours(spec)) >= max(rows, 1):
            parameter, k = spec.registered.neighbours or "", rows - 1
            inner = f"smote: {{name: smote, params: {{k_neighbors: {k}}}}}"
            setting = inner if "__" in parameter else f"{parameter}: {k}"
            remedy = f"The largest k that fits is {k}: `params: {{{setting}}}`." if k > 0 else "No k fits."
            has = terms.counted(rows, "minority row")
            yield f"{spec.name} needs {wanted} neighbours, but {where} has {has}. {remedy}"


def _neighbours(spec: Spec) -> int:
    """The most minority neighbours that any candidate asks for; 0 if that is not a plain number."""
    if not (spec.recipe and spec.registered.neighbours):
        return 0
    methods = (spec.recipe.build(0, candidate) for candidate in spec.candidates)
    settings = (method.get_params() for method in methods if getattr(method, "smote_percent", None) != 0)
    wanted = (params.get(spec.registered.neighbours, _IMBLEARN_DEFAULT_NEIGHBOURS) for params in settings)
    return max((k for k in wanted if isinstance(k, int)), default=0)
