"""Turns a config into checked datasets, methods and cells. Nothing is fitted here."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod

import numpy as np

from imbbench import terms
from imbbench.data.checks import column_warnings, missing_cell_notes
from imbbench.data.dataset import Dataset
from imbbench.data.duplicates import feature_ids
from imbbench.errors import InputError
from imbbench.experiment.config import Config, LoadedConfig, MethodEntry
from imbbench.experiment.fingerprint import digest, runner_digest
from imbbench.experiment.preflight import Preflight
from imbbench.experiment.recipe import Spec
from imbbench.experiment.resolve import Resolver
from imbbench.experiment.results import Pair
from imbbench.experiment.seeds import derive_seed
from imbbench.experiment.sources import Source, content_digest, list_sources, to_matrix
from imbbench.experiment.splits import INNER_FOLDS, Scheme, TooFewRows
from imbbench.experiment.task import Matrix, Settings
from imbbench.yaml_file import Place

MAX_FITS = 2_000_000
MAX_VARIANTS = 10_000


@dataclass(frozen=True, eq=False)
class PlannedDataset:
    source: Source
    target: str | None
    """The column with the labels, in a user's file."""
    positive: str
    origin: str
    matrix: Matrix
    digest: str
    folds: int
    repeats: int
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.source.label


@dataclass(frozen=True, slots=True)
class Cell:
    """A method on a dataset under a protocol: one mean in a table."""

    dataset: PlannedDataset
    protocol: str
    resampler: Spec
    classifier: Spec
    key: str
    obstacle: str
    """Why it is infeasible, or an empty string."""

    @property
    def names(self) -> tuple[str, str, str, str]:
        return self.dataset.name, self.protocol, self.resampler.label, self.classifier.label

    def folds(self) -> Iterator[tuple[int, int]]:
        return (
            (repeat, fold) for repeat in range(self.dataset.repeats) for fold in range(self.dataset.folds)
        )

    @property
    def n_folds(self) -> int:
        return self.dataset.repeats * self.dataset.folds

    @property
    def inner_fits(self) -> int:
        """For each outer fold."""
        if not (self.resampler.uses_inner_folds or self.classifier.uses_inner_folds):
            return 0
        return INNER_FOLDS * len(self.resampler.candidates) * len(self.classifier.candidates)


@dataclass(frozen=True)
class Plan:
    config: Config
    settings: Settings
    datasets: list[PlannedDataset]
    methods: list[tuple[Spec, Spec]]
    cells: list[Cell]


def make_plan(loaded: LoadedConfig, shuffle: int | None = None) -> Plan:
    """With the number of a `shuffle`, plans a leak test: shuffled labels, under both protocols where they apply."""
    sources = list_sources(loaded)
    config = (
        loaded.config
        if shuffle is None
        else loaded.config.model_copy(update={"protocols": list(terms.PROTOCOLS)})
    )
    _check_size(loaded, sources)
    resolver = Resolver(loaded)
    methods = _methods(loaded, resolver)
    settings = Settings(
        Scheme(config.cv.folds, config.cv.holdout), config.scale, config.seed, resolver.sources
    )
    datasets, cells = [], []
    for source in sources:
        try:
            dataset, preflight = _plan_dataset(source, _read(source, loaded, shuffle), config, settings)
        except TooFewRows as error:
            raise loaded.document.error(("datasets", source.position), f"{source.label}: {error}") from None
        except InputError as error:
            raise loaded.document.error(("datasets", source.position), str(error)) from None
        datasets.append(dataset)
        shared = digest(runner_digest(), dataset.digest, replace(settings, sources={}))
        for resampler, classifier in methods:
            for protocol in config.protocols if resampler.recipe else [terms.IN_FOLD]:
                key = digest(shared, protocol, resampler.digest, classifier.digest)[:32]
                obstacle = preflight.obstacle(protocol, resampler, classifier)
                cells.append(Cell(dataset, protocol, resampler, classifier, key, obstacle))
    return Plan(config, settings, datasets, methods, cells)


def _read(source: Source, loaded: LoadedConfig, shuffle: int | None) -> Dataset:
    dataset = source.load(loaded.folder)
    if terms.BEFORE_SPLIT in loaded.config.protocols and (dataset.groups is not None or dataset.partitions):
        raise InputError(
            "before-split makes its own splits of resampled rows, so it cannot honour `groups`, "
            "`duplicates: group` or `partitions`. Remove that, or the protocol."
        )
    if shuffle is None:
        return dataset
    random = np.random.default_rng(derive_seed(loaded.config.seed, shuffle, None, "shuffle"))
    return replace(dataset, y=random.permutation(dataset.y))


def _plan_dataset(
    source: Source, dataset: Dataset, config: Config, settings: Settings
) -> tuple[PlannedDataset, Preflight]:
    matrix = to_matrix(dataset)
    folds, repeats = (
        (len(matrix.partitions), 1) if matrix.partitions else (config.cv.folds or 1, config.cv.repeats)
    )
    preflight = Preflight(matrix, settings, repeats)
    if not preflight.fewest_training_rows:
        raise TooFewRows("a training file holds a single class. Check the files.")
    # The flaws of the bundled sets are in their catalogue.
    warnings = [] if source.bundled else column_warnings(dataset)
    warnings.append(preflight.copies_warning(feature_ids(dataset.X)))
    origin = dataset.origin if source.bundled else source.label
    planned = PlannedDataset(
        source,
        dataset.target if source.entry.path else None,
        dataset.positive,
        origin,
        matrix,
        content_digest(matrix),
        folds,
        repeats,
        dataset.notes if source.bundled else (*dataset.notes, *missing_cell_notes(dataset)),
        tuple(filter(None, warnings)),
    )
    return planned, preflight


def _methods(loaded: LoadedConfig, resolver: Resolver) -> list[tuple[Spec, Spec]]:
    config = loaded.config
    by_label: dict[tuple[str, str], Spec] = {}

    def specs(entry: MethodEntry, role: str, place: Place) -> list[Spec]:
        found = resolver.specs(entry, role, place)
        for spec in found:
            if by_label.setdefault((role, spec.label), spec).digest != spec.digest or (
                spec.recipe and spec.label == "none"
            ):
                raise loaded.document.error(
                    place, f"two different {role}s are called '{spec.label}'. Give one a `label`."
                )
            if spec.uses_inner_folds and terms.BEFORE_SPLIT in config.protocols:
                raise loaded.document.error(
                    place,
                    "before-split refuses `tune`, `threshold` and `calibrate`, whose inner test rows would be "
                    "synthetic. Remove that, or the protocol.",
                )
        return found

    def listed(entries: list, role: str) -> list[Spec]:
        return [
            spec for index, entry in enumerate(entries) for spec in specs(entry, role, (f"{role}s", index))
        ]

    grids = [(listed(config.resamplers, "resampler"), listed(config.classifiers, "classifier"))]
    for index, pair in enumerate(config.methods):
        resamplers = specs(pair.resampler, "resampler", ("methods", index, "resampler"))
        grids.append((resamplers, specs(pair.classifier, "classifier", ("methods", index, "classifier"))))
    pairs = {
        (r.label, c.label): (r, c)
        for resamplers, classifiers in grids
        for c in classifiers
        for r in resamplers
    }
    for name, count in Counter(str(Pair(*labels)) for labels in pairs).items():
        if count > 1:
            raise loaded.document.error((), f"tables would call two methods '{name}'. Change a `label`.")
    return list(pairs.values())


def _check_size(loaded: LoadedConfig, sources: list[Source]) -> None:
    """By arithmetic alone, so that a huge sweep is refused before it is written out."""
    config = loaded.config

    def variants(entry: MethodEntry) -> int:
        points = sum(prod(map(len, grid.values())) for grid in entry.sweep) or 1
        return points * prod(map(len, entry.tune.values()))

    def fits(entry: MethodEntry) -> int:
        inner = entry.tune or getattr(entry, "threshold", None) or getattr(entry, "calibrate", None)
        return variants(entry) * (INNER_FOLDS if inner else 1)

    paired = [entry for pair in config.methods for entry in (pair.resampler, pair.classifier)]
    if sum(map(variants, [*config.resamplers, *config.classifiers, *paired])) > MAX_VARIANTS:
        problem = (
            f"`sweep` and `tune` make more than the limit of {MAX_VARIANTS:,} variants. Use fewer values."
        )
        raise loaded.document.error((), problem)
    per_fold = sum(map(fits, config.resamplers)) * sum(map(fits, config.classifiers))
    per_fold += sum(fits(pair.resampler) * fits(pair.classifier) for pair in config.methods)
    total = per_fold * len(sources) * len(config.protocols) * (config.cv.folds or 1) * config.cv.repeats
    if total > MAX_FITS:
        problem = (
            f"the plan passes the limit of {MAX_FITS:,} fits. Use fewer folds, repeats, methods or datasets."
        )
        raise loaded.document.error((), problem)
