"""One dataset of a plan: its rows as workers get them, its splits, and what its user should know."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field, InstanceOf

from imbbench import terms
from imbbench.config.binding import costs_for
from imbbench.config.class_keys import ClassKeys
from imbbench.config.schema import Config
from imbbench.config.sources import ListedDataset
from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics.checks import column_warnings, missing_cell_notes
from imbbench.data.diagnostics.duplicates import feature_ids, find_copies
from imbbench.data.limits import check_encoded_width
from imbbench.errors import InputError
from imbbench.evaluation.splits import Split, TooFewRows, most_folds
from imbbench.evaluation.variation import Factor, variations
from imbbench.execution.protocols import Design, Problem, outer_splits
from imbbench.model.matrix import to_matrix
from imbbench.results import files
from imbbench.results.digest import content_digest, digest, splits_digest
from imbbench.results.record import SplitKind, StoredDataset

# Past these, a square overflows or vanishes, and single precision, which trees use, overflows.
_LARGEST, _SMALLEST_RANGE, _LARGEST_SINGLE = 1e150, 1e-150, float(np.finfo(np.float32).max)
# scikit-learn's MinMaxScaler takes a narrower column for a constant.
_SMALLEST_MINMAX_RANGE = 10 * np.finfo(np.float64).eps
_WIDE = 1000
# So many groups, or rows, are never dealt out in the same way twice.
_MANY_GROUPS = 1000


class PlannedDataset(StoredDataset):
    """What the record will say of it, with what a run needs and does not store."""

    listed: InstanceOf[ListedDataset] = Field(exclude=True)
    problem: InstanceOf[Problem] = Field(exclude=True)
    class_keys: InstanceOf[ClassKeys] = Field(exclude=True)
    key: str = Field(exclude=True)
    """Covers all that a worker is told of the dataset."""


def plan_dataset(
    source: ListedDataset, dataset: Dataset, config: Config, design: Design, encodes: bool
) -> PlannedDataset:
    """`encodes` says whether any method needs a column for each category."""
    if encodes:
        check_encoded_width(source.label, dataset.X, config.max_categories)
    entry, problem = source.entry, Problem(to_matrix(dataset), dataset.partitions, dataset.rows)
    split, folds, repeats = _split(dataset, config)
    first = _first_splits(source, dataset, problem, design)
    notes = list(dataset.notes)
    warnings = [*dataset.warnings, *_scale_warnings(source.label, dataset, config.scale)]
    # The flaws of the bundled sets are in their catalogue.
    if not source.bundled:
        notes += missing_cell_notes(dataset) if config.impute != "none" else []
        notes.append(_width_note(dataset, config) if encodes else "")
        warnings += column_warnings(dataset)
    if split == "time" and config.cv.repeats > 1:
        notes.append("A split by time is the same every time, so it is not repeated.")
    warnings.append(_untested_warning(first, dataset))
    is_settled = entry.duplicates in ("auto", "group") and split != "partitions"
    copies = [0] if is_settled else _copies_across(first, dataset)
    (warnings if split == "partitions" else notes).append(_copies_text(first, copies, split))
    class_keys = ClassKeys(dataset.classes, dataset.labels)
    sizes = np.bincount(dataset.y, minlength=len(dataset.classes)).tolist()
    sha256 = content_digest(problem.data, problem.partitions)
    # That sum has only the order of the times, and a gap goes by their distances.
    spacing = (dataset.gap, np.asarray(dataset.times).tobytes()) if dataset.gap else ()
    return PlannedDataset(
        listed=source,
        problem=problem,
        class_keys=class_keys,
        key=digest(
            sha256, problem.data.n_categories, np.asarray(problem.file_rows, "<i8").tobytes(), *spacing
        ),
        name=source.label,
        family=source.label,
        source=dataset.origin if source.bundled else source.label,
        kind=source.kind,
        bundled=source.bundled,
        openml=source.openml,
        synthetic=entry.synthetic.model_dump() if entry.synthetic else None,
        paths=entry.model_dump(include=set(files.PATH_KEYS), exclude_none=True),
        options={} if entry.synthetic else entry.options.model_dump(mode="json"),
        target=dataset.target if entry.path else None,
        **entry.model_dump(include={"rare_classes", "rare_below", "sample", "sample_floor", "time"}),
        rows_before_sample=(dataset.rows_before_sample or len(dataset.y)) if entry.sample else None,
        sha256=sha256,
        rows=len(dataset.y),
        features=dataset.X.shape[1],
        positive=dataset.classes[-1],
        positives=sizes[-1],
        classes=list(dataset.classes),
        class_sizes=sizes,
        costs=costs_for(config, class_keys),
        split=split,
        folds=folds,
        repeats=repeats,
        distinct_splits=folds if repeats == 1 else _distinct_splits(problem, design, folds, repeats),
        holdout=config.cv.holdout if split in ("holdout", "time") else None,
        splits_sha256=splits_digest(first),
        groups=dataset.group_column,
        copies="keep" if split == "partitions" else dataset.copies,
        copies_across=sum(copies),
        notes=list(filter(None, notes)),
        warnings=list(filter(None, warnings)),
    )


def vary_dataset(
    dataset: PlannedDataset, vary: Mapping[Factor, Sequence[float]], design: Design
) -> Iterator[PlannedDataset]:
    """The dataset at each combination of levels, or the dataset itself if nothing is varied."""
    if not vary:
        yield dataset
        return
    problem, each_variation = dataset.problem, variations(vary)
    for repeat in range(dataset.repeats):
        for train, _ in outer_splits(problem, design.scheme, design.seed, repeat):
            for variation in each_variation:
                try:
                    variation.class_sizes(np.bincount(problem.data.y[train]))
                except ValueError as error:
                    raise InputError(f"{dataset.name}: {error}") from None
    for variation in each_variation:
        levels = dict(variation.levels)
        name = f"{dataset.name} ({', '.join(f'{factor}={level:g}' for factor, level in levels.items())})"
        varied = {"problem": replace(problem, variation=variation), "key": digest(dataset.key, variation)}
        yield dataset.model_copy(update={"name": name, "varied": levels} | varied)


def _first_splits(
    source: ListedDataset, dataset: Dataset, problem: Problem, design: Design
) -> Sequence[Split]:
    """Those of the first repeat. If groups that the user never asked for stand in the way, the error says so."""
    try:
        splits = outer_splits(problem, design.scheme, design.seed, 0)
        has_lost_rows = dataset.has_test_file and dataset.groups is not None
        if has_lost_rows and not most_folds(dataset.y[splits[0][0]], None):
            raise TooFewRows(
                "every training row of one class is in the test file too. Remove those from one."
            )
    except TooFewRows as error:
        causes = [str(error)]
        if dataset.group_column and not source.entry.groups:
            causes.append(
                f"{dataset.group_column!r} was taken for `groups`; list it under `nominal` to undo that."
            )
        if dataset.copies == "group":
            causes.append("The copies of a row count as one group; `duplicates: keep` undoes that.")
        raise TooFewRows(" ".join(causes)) from None
    return splits


def _distinct_splits(problem: Problem, design: Design, folds: int, repeats: int) -> int:
    data = problem.data
    if (len(data.y) if data.groups is None else len(np.unique(data.groups))) > _MANY_GROUPS:
        return folds * repeats
    each = (outer_splits(problem, design.scheme, design.seed, repeat) for repeat in range(repeats))
    return len({digest(np.sort(test).tobytes()) for splits in each for _, test in splits})


def _split(dataset: Dataset, config: Config) -> tuple[SplitKind, int, int]:
    """The kind, the folds and the repeats."""
    if dataset.partitions:
        return "test-file" if dataset.has_test_file else "partitions", len(dataset.partitions), 1
    if dataset.times is not None:
        return "time", config.cv.folds or 1, 1
    return "holdout" if config.cv.holdout else "folds", config.cv.folds or 1, config.cv.repeats


def _scale_warnings(name: str, dataset: Dataset, scale: str) -> Iterator[str]:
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
    smallest_range = _SMALLEST_MINMAX_RANGE if scale == "minmax" else _SMALLEST_RANGE
    if narrow := terms.listed(
        map(repr, numbers.columns[(half_range > 0) & (half_range < smallest_range / 2)])
    ):
        yield (
            f"The values in {narrow} vary too little to be scaled, and will pass for constants. "
            "Give them in smaller units."
        )
    if scale == "none" and (large := terms.listed(map(repr, numbers.columns[largest > _LARGEST_SINGLE]))):
        yield f"The values in {large} are too large for trees. Use `scale: standard`."


def _width_note(dataset: Dataset, config: Config) -> str:
    counts = {name: len(dtype.categories) for name, dtype in dataset.X.dtypes.items() if dtype == "category"}
    limit = config.max_categories or np.inf
    wide = [f"{name!r} ({count:,})" for name, count in counts.items() if _WIDE < count <= limit]
    if not wide:
        return ""
    return (
        f"Each category of {terms.listed(wide)} becomes a column, which takes much time and memory. "
        "`max_categories: 50` turns such a column into one number."
    )


def _untested_warning(splits: Sequence[Split], dataset: Dataset) -> str:
    lacking = sum(np.bincount(dataset.y[test], minlength=len(dataset.classes)) == 0 for _, test in splits)
    total = terms.counted(len(splits), "split")
    absent = [f"'{dataset.classes[code]}' (in {n} of {total})" for (code,), n in np.ndenumerate(lacking) if n]
    if not absent:
        return ""
    return (
        f"The test rows lack the classes {terms.listed(absent)}. Scores cover only the classes that are tested, "
        "which flatters them if the others are hard."
    )


def _copies_across(splits: Sequence[Split], dataset: Dataset) -> list[int]:
    """For each split, the test rows that have a copy among its training rows."""
    tested = sum(len(test) for _, test in splits)
    # Given folds whose two files hold more rows than the whole dataset overlap, whatever chance might explain.
    overlap = len(dataset.partitions or ()) > 1 and any(
        len(train) + len(test) > tested for train, test in splits
    )
    if (ids := feature_ids(dataset.X) if overlap else find_copies(dataset.X)) is None:
        return [0]
    return [int(np.isin(ids[test], ids[train]).sum()) for train, test in splits]


def _copies_text(splits: Sequence[Split], copies: list[int], split: SplitKind) -> str:
    if not sum(copies):
        return ""
    remedy = (
        "Given folds stay as they are. To keep copies together, give the whole dataset as one file."
        if split == "partitions"
        else "`duplicates: auto` keeps copies on one side."
    )
    return (
        f"{sum(copies):,} of {sum(len(test) for _, test in splits):,} test rows have a copy among their training "
        f"rows, which flatters the scores. {remedy}"
    )
