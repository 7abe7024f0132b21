"""Turns a config into checked datasets, methods and cells. Nothing is fitted here."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import metadata
from itertools import product

import numpy as np

from imbbench import terms
from imbbench.config.binding import bind
from imbbench.config.grid import check_size, list_methods
from imbbench.config.imported_metrics import resolve_metrics
from imbbench.config.importing import Importer
from imbbench.config.load import LoadedConfig
from imbbench.config.resolve import Resolver
from imbbench.config.schema import Config
from imbbench.config.sources import ListedDataset, list_sources
from imbbench.config.spec import Spec, needs_one_hot, refits
from imbbench.data.dataset import Dataset
from imbbench.data.sampling import sample_rows
from imbbench.errors import InputError, explaining_old_libraries
from imbbench.evaluation.metrics import Metric
from imbbench.evaluation.seeds import derive_seed
from imbbench.evaluation.splits import INNER_FOLDS, Scheme, TooFewRows
from imbbench.execution.fingerprint import source_digest, versions
from imbbench.execution.planned_dataset import PlannedDataset, plan_dataset, vary_dataset
from imbbench.execution.preflight import Preflight
from imbbench.execution.protocols import Design
from imbbench.execution.task import Fit, Settings
from imbbench.model import Preparation
from imbbench.model.search import n_candidates, n_trials
from imbbench.results.digest import digest
from imbbench.results.experiment import Pair


@dataclass(frozen=True, slots=True)
class Cell:
    """A method on a dataset under a protocol: one mean in a table."""

    dataset: PlannedDataset
    protocol: str
    resampler: Spec
    classifier: Spec
    key: str
    why_infeasible: str
    """An empty string if it can run."""

    @property
    def names(self) -> tuple[str, str, str, str]:
        return self.dataset.name, self.protocol, self.resampler.label, self.classifier.label

    @property
    def method(self) -> str:
        """As tables name it."""
        return str(Pair(self.resampler.label, self.classifier.label))

    @property
    def is_imported(self) -> bool:
        return self.resampler.is_imported or self.classifier.is_imported

    def folds(self) -> Iterator[tuple[int, int]]:
        """Each repeat with each of its folds."""
        return product(range(self.dataset.repeats), range(self.dataset.folds))

    def fit(self, fold: int) -> Fit:
        assert self.classifier.step is not None
        return Fit(self.key, fold, self.classifier.step, self.classifier.decision, self.is_imported)

    @property
    def n_folds(self) -> int:
        return self.dataset.repeats * self.dataset.folds

    @property
    def inner_fits(self) -> int:
        """For each outer fold."""
        if not refits(self.resampler, self.classifier):
            return 0
        return INNER_FOLDS * n_candidates(self.resampler.step, self.classifier.step)


@dataclass(frozen=True)
class Plan:
    loaded: LoadedConfig
    config: Config
    """As it is run, which in a leak test is under both protocols."""
    settings: Settings
    metrics: dict[str, Metric]
    datasets: list[PlannedDataset]
    methods: list[tuple[Spec, Spec]]
    cells: list[Cell]


def make_plan(loaded: LoadedConfig, shuffle: int | None = None, only: str | None = None) -> Plan:
    """With the number of a `shuffle`, plans a leak test: shuffled labels, under both protocols where they apply.

    With `only`, it plans just the dataset of that name, as it stands.
    """
    planned_at, sources, config = time.time(), list_sources(loaded), loaded.config
    sources = [source for source in sources if only in (None, source.label)]
    if only is not None or shuffle is not None:
        config = config.model_copy(update={"vary": {}, "against": None})
    if shuffle is not None:
        config = config.model_copy(update={"protocols": list(terms.PROTOCOLS)})
    check_size(loaded, sources)
    importer = Importer(loaded.folder, loaded.objects)
    with explaining_old_libraries():
        methods = list_methods(loaded, Resolver(loaded, importer))
    metrics = resolve_metrics(loaded, importer)
    preparation = Preparation(config.scale, config.impute, config.max_categories)
    design = Design(Scheme(config.cv.folds, config.cv.holdout), preparation, config.seed)
    encodes = any(needs_one_hot(*pair, protocol) for pair in methods for protocol in config.protocols)
    datasets: list[PlannedDataset] = []
    cells: list[Cell] = []
    for source in sources:
        try:
            whole = plan_dataset(source, _read(source, loaded, shuffle), config, design, encodes)
            for dataset in vary_dataset(whole, config.vary, design):
                preflight = Preflight(dataset.problem, design, dataset.repeats)
                if not preflight.fewest_training_rows:
                    raise TooFewRows("a training file holds a single class. Check the files.")
                dataset.notes = [*dataset.notes, *_interpolation_notes(methods, preflight)]
                datasets.append(dataset)
                cells += _cells(dataset, methods, config.protocols, preflight)
        except (InputError, TooFewRows) as error:
            problem = f"{source.label}: {error}" if isinstance(error, TooFewRows) else str(error)
            raise loaded.document.error(("datasets", source.position), problem) from None
    settings = Settings(design, importer.sources, importer.folder, importer.libraries, planned_at)
    return Plan(loaded, config, settings, metrics, datasets, methods, cells)


def _read(source: ListedDataset, loaded: LoadedConfig, shuffle: int | None) -> Dataset:
    dataset, entry = source.load(loaded), source.entry
    if entry.sample:
        seed = derive_seed(loaded.config.seed, 0, None, "sample")
        dataset = sample_rows(dataset, entry.sample, seed, entry.sample_floor)
    has_own_splits = entry.groups or entry.duplicates == "group" or entry.time or dataset.partitions
    if terms.BEFORE_SPLIT in loaded.config.protocols and has_own_splits:
        raise InputError(
            "before-split makes its own splits of resampled rows, so it cannot honour `groups`, "
            "`duplicates: group`, `time`, `test` or `partitions`. Remove that, or the protocol."
        )
    if shuffle is None:
        return dataset
    rng = np.random.default_rng(derive_seed(loaded.config.seed, shuffle, None, "shuffle"))
    return replace(dataset, y=rng.permutation(dataset.y))


def _interpolation_notes(methods: list[tuple[Spec, Spec]], preflight: Preflight) -> list[str]:
    names = dict.fromkeys(spec.name for spec, _ in methods if spec.registered.interpolates)
    if not (names and preflight.n_one_hot_columns):
        return []
    return [
        f"With {terms.listed(names)}, new rows fall between the categories of nominal columns, such as 0.3 red and "
        "0.7 blue. smote-nc and ros keep categories whole."
    ]


def _cells(
    dataset: PlannedDataset, methods: list[tuple[Spec, Spec]], protocols: list[str], preflight: Preflight
) -> Iterator[Cell]:
    shared = digest(versions(), source_digest(), dataset.key, preflight.design)
    for pair in methods:
        try:
            resampler = dataset.class_keys.translate(pair[0])
            classifier = bind(pair[1], dataset.class_keys, dataset.costs)
        except InputError as error:
            raise InputError(f"{dataset.name}, {Pair(pair[0].label, pair[1].label)}: {error}") from None
        for protocol in protocols if resampler.recipe else [terms.IN_FOLD]:
            optuna = metadata.version("optuna") if n_trials(resampler.step, classifier.step) else ""
            key = digest(shared, protocol, resampler.digest, classifier.digest, optuna)[:32]
            reason = preflight.why_infeasible(protocol, resampler, classifier)
            yield Cell(dataset, protocol, resampler, classifier, key, reason)
