"""What can be known before any fit: splits that cannot be made, cells that cannot run, copies across folds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from imbbench import terms
from imbbench.experiment.evaluate import outer_splits
from imbbench.experiment.recipe import Spec
from imbbench.experiment.seeds import derive_seed
from imbbench.experiment.splits import INNER_FOLDS, Scheme, Split, make_splits, most_folds
from imbbench.experiment.task import Matrix, Settings

_IMBLEARN_DEFAULT_NEIGHBOURS = 5


@dataclass
class Preflight:
    data: Matrix
    settings: Settings
    repeats: int

    def _folds(self) -> Iterator[tuple[int, int, Split]]:
        for repeat in range(self.repeats):
            seed = derive_seed(self.settings.seed, repeat, None, "split")
            for fold, split in enumerate(outer_splits(self.data, self.settings.scheme, seed)):
                yield repeat, fold, split

    @cached_property
    def fewest_training_rows(self) -> int:
        """Of the smaller class, in any training fold. Raises TooFewRows if a split cannot be made."""
        return min(most_folds(self.data.y[train], None) for _, _, (train, _) in self._folds())

    @cached_property
    def _fewest_inner_rows(self) -> int:
        """The same for inner training folds; 0 if they cannot be made."""
        fewest = len(self.data.y)
        for repeat, fold, (train, _) in self._folds():
            y, groups = self.data.y[train], None if self.data.groups is None else self.data.groups[train]
            if most_folds(y, groups) < INNER_FOLDS:
                return 0
            splits = make_splits(
                y, groups, Scheme(INNER_FOLDS), derive_seed(self.settings.seed, repeat, fold, "split")
            )
            fewest = min(fewest, *(most_folds(y[rows], None) for rows, _ in splits))
        return fewest

    def obstacle(self, protocol: str, resampler: Spec, classifier: Spec) -> str:
        """Why the cell cannot run, or an empty string."""
        if resampler.recipe and resampler.recipe.takes_nominal_columns:
            if self.data.n_numeric == self.data.X.shape[1]:
                return "smote-nc needs a nominal column, and there is none. Use smote."
            if not self.data.n_numeric:
                return "smote-nc needs a numeric column, and there is none. Use ros, or smote on the encoded columns."
        if protocol == terms.BEFORE_SPLIT:
            # A config that asks for these is refused. Only the leak test, which adds the protocol, gets here.
            if self.data.groups is not None or self.data.partitions:
                return "before-split cannot honour groups or given partitions."
            if resampler.uses_inner_folds or classifier.uses_inner_folds:
                return "before-split refuses `tune`, `threshold` and `calibrate`."
            rows, where = most_folds(self.data.y, None), "the dataset"
        elif resampler.uses_inner_folds or classifier.uses_inner_folds:
            rows, where = self._fewest_inner_rows, "an inner training fold"
            if not rows:
                return f"a training fold has too few minority rows for {INNER_FOLDS} inner folds. Use more outer folds."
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

    def copies_warning(self, feature_ids: np.ndarray) -> str:
        """Counts, in the first repeat, the test rows whose features are in the training rows too."""
        splits = outer_splits(
            self.data, self.settings.scheme, derive_seed(self.settings.seed, 0, None, "split")
        )
        counts = []
        for train, test in splits:
            in_training = np.zeros(feature_ids.max() + 1, dtype=bool)
            in_training[feature_ids[train]] = True
            counts.append((int(in_training[feature_ids[test]].sum()), len(test)))
        copies, tested = np.sum(counts, axis=0)
        if not copies:
            return ""
        if self.data.partitions:
            folds = (f"{n} of fold {k}'s {size} test rows" for k, (n, size) in enumerate(counts, 1) if n)
            return f"{', '.join(folds)} are in the same fold's training file. Use the whole dataset with `cv` instead."
        return (
            f"{copies:,} of {tested:,} test rows have a copy among their training rows. "
            "`duplicates: group` removes the effect, and so does `drop` where the copies share a label."
        )


def _neighbours(spec: Spec) -> int:
    """The most minority neighbours that any candidate asks for; 0 if that is not a plain number."""
    if not (spec.recipe and spec.registered.neighbours):
        return 0
    extra = {"categorical_features": [0]} if spec.recipe.takes_nominal_columns else {}
    methods = (spec.recipe.build(0, **candidate, **extra) for candidate in spec.candidates)
    settings = (method.get_params() for method in methods if getattr(method, "smote_percent", None) != 0)
    wanted = (params.get(spec.registered.neighbours, _IMBLEARN_DEFAULT_NEIGHBOURS) for params in settings)
    return max((k for k in wanted if isinstance(k, int)), default=0)
