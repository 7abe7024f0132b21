"""One dataset of a plan: its rows as workers get them, its splits, and what its user should know."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from imbbench import terms
from imbbench.config.binding import CostMatrix, costs_for
from imbbench.config.class_keys import ClassKeys
from imbbench.config.code_digest import digest
from imbbench.config.schema import Config
from imbbench.config.sources import Source
from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics.checks import column_warnings, informative_gaps, missing_cell_notes
from imbbench.data.diagnostics.duplicates import feature_ids, find_copies
from imbbench.data.limits import check_encoded_width
from imbbench.errors import InputError
from imbbench.execution.data_digest import content_digest
from imbbench.execution.protocols import Design, Problem, outer_splits
from imbbench.model.matrix import to_matrix
from imbbench.results.description import SplitKind

# Past these, a square overflows or vanishes, and single precision, which trees use, overflows.
_LARGEST, _SMALLEST_RANGE, _LARGEST_SINGLE = 1e150, 1e-150, float(np.finfo(np.float32).max)
# scikit-learn's MinMaxScaler takes a narrower column for a constant.
_SMALLEST_MINMAX_RANGE = 10 * np.finfo(np.float64).eps
_WIDE = 1000


@dataclass(frozen=True, eq=False)
class PlannedDataset:
    source: Source
    target: str | None
    """The column with the labels, in a user's file."""
    classes: tuple[str, ...]
    labels: tuple[str, ...]
    costs: CostMatrix | None
    origin: str
    n_features: int
    problem: Problem
    digest: str
    split: SplitKind
    folds: int
    repeats: int
    distinct_repeats: int
    """How many of the repeats split the rows in a way of their own. Few groups allow few ways."""
    groups: str | None
    """The column whose rows stay on one side of every split, named by the user or found."""
    copies: Literal["keep", "drop", "group"]
    copies_across: int
    """The first repeat's test rows that have a copy among their training rows."""
    rows_before_sample: int
    notes: tuple[str, ...]
    """What was decided."""
    warnings: tuple[str, ...]
    """What only the user can settle."""
    family: str
    """The name without the levels of `vary`."""
    varied: dict[str, float]
    """The level of each factor of `vary`."""

    @property
    def name(self) -> str:
        levels = ", ".join(f"{factor}={level:g}" for factor, level in self.varied.items())
        return f"{self.family} ({levels})" if levels else self.family

    @property
    def class_sizes(self) -> list[int]:
        return np.bincount(self.problem.data.y, minlength=len(self.classes)).tolist()

    @cached_property
    def key(self) -> str:
        """Beside the content, it covers all else that a worker is told of the dataset."""
        return digest(
            self.digest, self.problem.data.n_categories, np.asarray(self.problem.file_rows, "<i8").tobytes()
        )


def plan_dataset(source: Source, dataset: Dataset, config: Config, design: Design) -> PlannedDataset:
    check_encoded_width(source.label, dataset.X, config.max_categories)
    problem = Problem(to_matrix(dataset), dataset.partitions, dataset.rows)
    # The flaws of the bundled sets are in their catalogue.
    notes, warnings = list(dataset.notes), [*_scale_warnings(source.label, dataset, config.scale)]
    if not source.bundled:
        notes += missing_cell_notes(dataset) if config.impute != "none" else []
        warnings += [
            *column_warnings(dataset),
            _gaps_warning(dataset, config),
            _width_warning(dataset, config),
        ]
    split, folds, repeats = _split(dataset, config)
    if split == "time" and config.cv.repeats > 1:
        notes.append("A split by time is the same every time, so it is not repeated.")
    warnings.append(_untested_warning(problem, design, dataset.classes))
    warnings.append(_copies_warning(problem, design, feature_ids(dataset.X), split))
    return PlannedDataset(
        source,
        dataset.target if source.entry.path else None,
        dataset.classes,
        dataset.labels,
        costs_for(config, ClassKeys(dataset.classes, dataset.labels)),
        dataset.origin if source.bundled else source.label,
        dataset.X.shape[1],
        problem,
        content_digest(problem),
        split,
        folds,
        repeats,
        _distinct_repeats(problem, design, repeats),
        dataset.group_column,
        dataset.copies,
        _copies_across(problem, design, dataset),
        dataset.rows_before_sample or len(dataset.y),
        tuple(notes),
        tuple(filter(None, warnings)),
        source.label,
        {},
    )


def _distinct_repeats(problem: Problem, design: Design, repeats: int) -> int:
    each = (outer_splits(problem, design.scheme, design.seed, repeat) for repeat in range(repeats))
    return len({frozenset(digest(np.sort(test).tobytes()) for _, test in splits) for splits in each})


def _copies_across(problem: Problem, design: Design, dataset: Dataset) -> int:
    if (ids := find_copies(dataset.X)) is None:
        return 0
    splits = outer_splits(problem, design.scheme, design.seed, 0)
    return sum(int(np.isin(ids[test], ids[train]).sum()) for train, test in splits)


def _split(dataset: Dataset, config: Config) -> tuple[SplitKind, int, int]:
    """The kind, the folds and the repeats."""
    if dataset.partitions:
        return "test-file" if dataset.has_test_file else "partitions", len(dataset.partitions), 1
    if dataset.times is not None:
        return "time", config.cv.folds or 1, 1
    return "holdout" if config.cv.holdout else "folds", config.cv.folds or 1, config.cv.repeats


def _scale_warnings(name: str, dataset: Dataset, scale: str) -> list[str]:
    numbers = dataset.X.select_dtypes("number")
    values = numbers.to_numpy(np.float64)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    largest, half_range = np.fmax(np.abs(low), np.abs(high)), high / 2 - low / 2
    if (too_large := largest > (np.finfo(np.float64).max / 2 if scale == "minmax" else _LARGEST)).any():
        column = too_large.argmax()
        raise InputError(
            f"{name}: column {numbers.columns[column]!r} holds values as large as {largest[column]:.1e}, which "
            "overflow in a model's arithmetic. Give it in larger units, or list such a value under `missing` if it "
            "marks a gap."
        )
    too_narrow = (half_range > 0) & (
        2 * half_range < (_SMALLEST_MINMAX_RANGE if scale == "minmax" else _SMALLEST_RANGE)
    )
    problems = (
        (
            too_narrow,
            "vary too little to be scaled, and will pass for constants. Give them in smaller units.",
        ),
        ((largest > _LARGEST_SINGLE) & (scale == "none"), "are too large for trees. Use `scale: standard`."),
    )
    return [
        f"The values in {terms.listed(map(repr, numbers.columns[affected]))} {problem}"
        for affected, problem in problems
        if affected.any()
    ]


def _gaps_warning(dataset: Dataset, config: Config) -> str:
    if config.impute != "fill" or not (columns := informative_gaps(dataset)):
        return ""
    return (
        f"Whether a value is missing predicts the label in {terms.listed(map(repr, columns))}, and filling the gaps "
        "hides that from the models. `impute: indicate` keeps it."
    )


def _width_warning(dataset: Dataset, config: Config) -> str:
    counts = {name: len(dtype.categories) for name, dtype in dataset.X.dtypes.items() if dtype == "category"}
    wide = [
        f"{name!r} ({count:,})"
        for name, count in counts.items()
        if _WIDE < count <= (config.max_categories or count)
    ]
    if not wide:
        return ""
    return (
        f"Each category of {terms.listed(wide)} becomes a column, which takes much time and memory. "
        "`max_categories: 50` turns such a column into one number."
    )


def _untested_warning(problem: Problem, design: Design, classes: tuple[str, ...]) -> str:
    splits, y = outer_splits(problem, design.scheme, design.seed, 0), problem.data.y
    is_absent = np.array([np.bincount(y[test], minlength=len(classes)) == 0 for _, test in splits]).sum(
        axis=0
    )
    absent = [
        f"'{name}' (in {n} of {terms.counted(len(splits), 'split')})"
        for name, n in zip(classes, is_absent, strict=True)
        if n
    ]
    if not absent:
        return ""
    return (
        f"The test rows lack the classes {terms.listed(absent)}. Scores cover only the classes that are tested, "
        "which flatters them if the others are hard."
    )


def _copies_warning(problem: Problem, design: Design, ids: np.ndarray, split: SplitKind) -> str:
    """Counts, in the first repeat, the test rows whose features are in the training rows too."""
    splits = outer_splits(problem, design.scheme, design.seed, 0)
    counts = [(int(np.isin(ids[test], ids[train]).sum()), len(test)) for train, test in splits]
    copies, tested = np.sum(counts, axis=0)
    if not copies:
        return ""
    if split == "test-file":
        return (
            f"The training file has a copy of {copies:,} of the test file's {tested:,} rows, which flatters the "
            "scores unless new rows will repeat old ones too. Remove them from the test file to see how much."
        )
    if split == "partitions" and any(len(train) + len(test) > tested for train, test in splits):
        folds = (f"{n} of fold {k}'s {size} test rows" for k, (n, size) in enumerate(counts, 1) if n)
        return f"{', '.join(folds)} are in the same fold's training file. Use the whole dataset with `cv` instead."
    remedy = (
        "The folds are sound, but the data repeats rows. To remove the effect, give the whole dataset as one file "
        "with `duplicates: group`."
        if split == "partitions"
        else "`duplicates: group` removes the effect, and so does `drop` where the copies share a label."
    )
    return f"{copies:,} of {tested:,} test rows have a copy among their training rows. {remedy}"
