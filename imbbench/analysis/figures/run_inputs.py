"""The rows and resamplers behind stored results, for the figures that need more than scores.

Results hold neither a user's rows nor code. From what they store, only bundled and synthetic datasets and
imbbench's own resamplers are rebuilt. A file is read, or a module imported, only for a config that the user names.
"""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from imbbench.analysis.figures.request import CannotDraw, Request
from imbbench.config.class_keys import ClassKeys
from imbbench.config.importing import Importer
from imbbench.config.load import LoadedConfig, load_config
from imbbench.config.resolve import Resolver
from imbbench.config.sources import Source, list_sources
from imbbench.config.spec import Spec
from imbbench.data.dataset import Dataset
from imbbench.data.options import ReadOptions
from imbbench.errors import InputError
from imbbench.evaluation.splits import Scheme
from imbbench.execution.data_digest import content_digest
from imbbench.execution.protocols import Design, Problem
from imbbench.model import Preparation
from imbbench.model.matrix import to_matrix
from imbbench.results.experiment import Experiment

# What decides the rows that a resampler gets and gives. The datasets are checked by their content.
_DECIDING_KEYS = ("scale", "impute", "max_categories")


class NeedsConfig(Exception):
    """Only the user's own config can give this dataset or resampler."""


class _NoImports(Importer):
    def load(self, path: str, expected: str) -> Any:
        raise NeedsConfig


def stored_config(results: Experiment) -> LoadedConfig:
    try:
        # An imported metric is stored by its label alone, and no figure needs it from here.
        return load_config(results.run.config.model_dump(exclude_unset=True, exclude={"metrics"}))
    except InputError:
        raise CannotDraw(f"the config that is stored with {results.name} is not a whole one.") from None


def differing_key(results: Experiment, given: LoadedConfig) -> str | None:
    """A key that shows `given` not to be the experiment's config. Nothing is imported or read to find it."""
    if given.config.name != results.name:
        return "name"
    try:
        ours, theirs = stored_config(results).config.as_stored(), given.config.as_stored()
    except CannotDraw as reason:
        raise InputError(f"--config cannot be checked, as {reason}") from None
    for config in (ours, theirs):
        paired = [pair.get("resampler") for pair in config.get("methods", [])]
        config["resamplers"] = [*config.get("resamplers", []), *filter(None, paired)]
    for key in (*_DECIDING_KEYS, "resamplers"):
        if ours.get(key) != theirs.get(key):
            return key
    labels = {source.label for source in list_sources(given)}
    return None if labels >= results.datasets.keys() else "datasets"


class RunInputs:
    def __init__(self, request: Request) -> None:
        self._results, self._control = request.results, request.control
        self._given = request.config

    @cached_property
    def _loaded(self) -> LoadedConfig:
        return self._given or stored_config(self._results)

    @property
    def design(self) -> Design:
        config = self._loaded.config
        preparation = Preparation(config.scale, config.impute, config.max_categories)
        return Design(Scheme(config.cv.folds, config.cv.holdout), preparation, self._results.run.config.seed)

    @cached_property
    def _sources(self) -> dict[str, Source]:
        with self._stored_faults_explained():
            return {source.label: source for source in list_sources(self._loaded)}

    def as_bundled(self, name: str) -> str | None:
        """The dataset's name in the catalogue, if no option has changed its rows or classes."""
        source = self._sources.get(name)
        if source is None or source.entry.options != ReadOptions():
            return None
        return source.bundled if source.entry.rare_classes in (None, "keep") else None

    def dataset(self, name: str) -> Dataset:
        """The very rows that the run had."""
        source = self._sources.get(name)
        if source is None or not (self._given or source.bundled or source.entry.synthetic):
            raise NeedsConfig
        with self._stored_faults_explained():
            dataset = source.load(self._loaded)
        problem = Problem(to_matrix(dataset), dataset.partitions)
        if content_digest(problem) != self._results.datasets[name].sha256:
            raise CannotDraw(
                f"the rows of {name} are not those that {self._results.name} was run on. Run it again first."
            )
        return dataset

    @cached_property
    def _resamplers(self) -> dict[str, Spec]:
        config, folder = self._loaded.config, self._loaded.folder
        resolver = Resolver(self._loaded, Importer(folder) if self._given else _NoImports(folder))
        entries = [(entry, ("resamplers", index)) for index, entry in enumerate(config.resamplers)]
        paired = [(pair.resampler, ("methods", index)) for index, pair in enumerate(config.methods)]
        specs: dict[str, Spec] = {}
        for entry, place in (*entries, *paired):
            try:
                with self._stored_faults_explained():
                    specs |= {spec.label: spec for spec in resolver.specs(entry, "resampler", place)}
            except NeedsConfig:
                continue
        return specs

    def has_resampler(self, label: str) -> bool:
        return label in self._resamplers

    def resampler(self, label: str, dataset: Dataset) -> Spec:
        return ClassKeys(dataset.classes, dataset.labels).translate(self._resamplers[label])

    @contextmanager
    def _stored_faults_explained(self) -> Iterator[None]:
        """A stored config that no longer works costs one figure. A fault in the user's own stops the command."""
        try:
            yield
        except InputError as error:
            if self._given:
                raise
            raise CannotDraw(
                f"the config that is stored with {self._results.name} cannot be used: {error}"
            ) from None

    def why_missing(self, what: str) -> str:
        """With the command that draws it."""
        command = ["imbbench", "plot", str(self._results.folder), "--config", self._results.config_source]
        if self._control:
            command += ["--control", self._control]
        return (
            f"stored results do not hold {what}. For that, run `{shlex.join(command)}`, which reads the "
            "config's files and runs its code."
        )
