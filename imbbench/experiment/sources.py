"""Loads a config's datasets, and puts them in the form that workers use."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench.data import load
from imbbench.data.catalogue import catalogue, suites
from imbbench.data.dataset import Dataset
from imbbench.data.synthetic import make_dataset
from imbbench.errors import InputError, suggest
from imbbench.experiment.config import DatasetEntry, LoadedConfig
from imbbench.experiment.fingerprint import digest
from imbbench.experiment.task import Matrix


@dataclass(frozen=True)
class Source:
    """One dataset of a config, before it is read."""

    label: str
    bundled: str | None
    entry: DatasetEntry
    position: int

    def load(self, folder: Path) -> Dataset:
        entry = self.entry
        if self.bundled:
            return load.load_bundled(self.bundled, entry.options)
        if entry.synthetic:
            return make_dataset(self.label, **entry.synthetic.model_dump())
        path = folder / Path(entry.path or entry.partitions or "").expanduser()
        return (load.load_file if entry.path else load.load_partitions)(path, entry.options)


def list_sources(loaded: LoadedConfig) -> list[Source]:
    """Suites are written out. A dataset that two suites share is listed once."""
    found: dict[str, Source] = {}
    for position, entry in enumerate(loaded.config.datasets):
        try:
            for label, bundled in _labels(entry):
                earlier = found.setdefault(label, Source(label, bundled, entry, position))
                same = earlier.bundled == bundled and earlier.entry.options == entry.options
                if earlier.position != position and not (bundled and same):
                    raise InputError(f"two datasets are called '{label}'. Give one of them a `label`.")
        except InputError as error:
            raise loaded.document.error(("datasets", position), str(error)) from None
    return list(found.values())


def _labels(entry: DatasetEntry) -> Iterator[tuple[str, str | None]]:
    if entry.suite is not None:
        if entry.suite.casefold() not in suites():
            raise InputError(f"unknown suite '{entry.suite}'. {suggest(entry.suite, suites())}")
        yield from ((name, name) for name in suites()[entry.suite.casefold()])
    elif entry.synthetic:
        yield entry.label or entry.name or "synthetic", None
    elif entry.path is not None or entry.partitions is not None:
        path = Path(entry.path or entry.partitions or "")
        stem = Path(path.name.removesuffix(".gz")).stem if entry.path else path.name
        yield entry.label or entry.name or " ".join(stem.split()) or "data", None
    else:
        by_folded = {name.casefold(): name for name in catalogue()}
        name = by_folded.get(str(entry.name).casefold())
        if name is None:
            is_file = "." in str(entry.name) or "/" in str(entry.name)
            hint = (
                f"For a file, write {{path: {entry.name}}}." if is_file else suggest(entry.name, catalogue())
            )
            raise InputError(f"unknown dataset '{entry.name}'. {hint} `imbbench datasets` lists them.")
        yield entry.label or name, name


def to_matrix(dataset: Dataset) -> Matrix:
    nominal = np.array([isinstance(dtype, pd.CategoricalDtype) for dtype in dataset.X.dtypes])
    n_numeric = int((~nominal).sum())
    X = np.empty(dataset.X.shape)
    X[:, :n_numeric] = (dataset.X.loc[:, ~nominal] if nominal.any() else dataset.X).to_numpy(np.float64)
    for column, source in enumerate(np.flatnonzero(nominal), n_numeric):
        codes = dataset.X.iloc[:, source].cat.codes.to_numpy()
        X[:, column] = np.where(codes < 0, np.nan, codes)
    y = np.asarray(dataset.y, dtype=np.intp)
    return Matrix(X, y, n_numeric, bool(np.isnan(X).any()), dataset.groups, dataset.partitions)


def content_digest(data: Matrix) -> str:
    """Covers the values, labels, groups and given partitions; no name or path."""
    index_arrays = [data.y, data.groups, *(rows for split in data.partitions or () for rows in split)]
    indices = (None if array is None else np.asarray(array, "<i8").tobytes() for array in index_arrays)
    return digest(data.X.shape, data.n_numeric, data.X.data.cast("B"), *indices)
