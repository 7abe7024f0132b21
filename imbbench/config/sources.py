"""Lists and loads a config's datasets."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from math import ceil, inf
from pathlib import Path
from typing import Literal, TypeVar

from imbbench.config.load import LoadedConfig
from imbbench.config.schema import SUITE_FILTERS, DatasetEntry
from imbbench.data import load
from imbbench.data.dataset import Dataset
from imbbench.data.io.files import plain_name
from imbbench.data.labels import settle_rare_classes
from imbbench.data.sources.catalogue import CLIMB, ClimbEntry, Entry, catalogue, climb_entries, suites
from imbbench.data.sources.synthetic import make_dataset
from imbbench.errors import InputError, suggest

_Member = TypeVar("_Member", Entry, ClimbEntry)


@dataclass(frozen=True)
class ListedDataset:
    """One dataset of a config, before it is read."""

    label: str
    bundled: str | None
    entry: DatasetEntry
    position: int
    openml: int | None = None

    @property
    def kind(self) -> Literal["bundled", "file", "partitions", "openml", "synthetic", "frame"]:
        entry = self.entry
        if self.bundled or self.openml:
            return "bundled" if self.bundled else "openml"
        if entry.synthetic or entry.data:
            return "synthetic" if entry.synthetic else "frame"
        return "partitions" if entry.path is None else "file"

    def load(self, loaded: LoadedConfig) -> Dataset:
        dataset, cv = self._read(loaded.folder), loaded.config.cv
        folds = max(2, len(dataset.partitions or ()) or cv.folds or ceil(1 / (cv.holdout or 0.5)))
        return settle_rare_classes(dataset, self.entry.rare_classes, self.entry.rare_below or folds)

    def _read(self, folder: Path) -> Dataset:
        entry = self.entry
        if self.bundled:
            return load.load_bundled(self.bundled, entry.options)
        if self.openml:
            return load.load_openml(self.label, self.openml, entry.options)
        if entry.data:
            return load.load_frame(self.label, entry.data.train, entry.options, entry.data.test)
        if entry.synthetic:
            return make_dataset(self.label, **entry.synthetic.model_dump())
        path = folder / Path(entry.path or entry.partitions or "").expanduser()
        if entry.path is None:
            return load.load_partitions(path, entry.options)
        test = None if entry.test is None else folder / Path(entry.test).expanduser()
        return load.load_file(path, entry.options, test)


def list_sources(loaded: LoadedConfig) -> list[ListedDataset]:
    """Suites are written out. A dataset that two suites share is listed once."""
    sources: dict[str, ListedDataset] = {}
    for position, entry in enumerate(loaded.config.datasets):
        with loaded.document.blaming("datasets", position):
            for source in _sources(entry, position):
                earlier = sources.setdefault(source.label, source)
                is_repeat = (source.bundled or source.openml) and _content(earlier) == _content(source)
                if earlier.position != position and not is_repeat:
                    raise InputError(f"two datasets are called '{source.label}'. Give one of them a `label`.")
    return list(sources.values())


def _content(source: ListedDataset) -> tuple[object, ...]:
    settings = source.entry.model_dump(exclude={"name", "label", "suite", "openml", *SUITE_FILTERS})
    return source.bundled, source.openml, settings


def _filtered(members: list[_Member], entry: DatasetEntry) -> list[_Member]:
    """The ratio is that of the commonest class's rows to the rarest's. Both ends of a bound count as within it."""
    names = [each.name for each in members]
    excluded: set[str] = set()
    for pattern in entry.exclude:
        matches = {name for name in names if fnmatchcase(name.casefold(), pattern.casefold())}
        if not matches:
            raise InputError(
                f"`exclude`: '{pattern}' matches no dataset of the suite. {suggest(pattern, names)}"
            )
        excluded |= matches
    kept = [
        each
        for each in members
        if each.name not in excluded
        and (entry.min_ratio or 0) <= each.majority / each.minority <= (entry.max_ratio or inf)
        and (entry.min_rows or 0) <= each.rows <= (entry.max_rows or inf)
    ]
    if not kept:
        raise InputError(
            f"the filters leave no dataset. `imbbench datasets {entry.suite}` lists their sizes and ratios."
        )
    return kept


def _sources(entry: DatasetEntry, position: int) -> list[ListedDataset]:
    def listed(name: str, bundled: str | None = None, openml: int | None = None) -> ListedDataset:
        return ListedDataset(entry.label or bundled or entry.name or name, bundled, entry, position, openml)

    if entry.suite is not None:
        if (suite := entry.suite.casefold()) == CLIMB:
            return [listed(each.name, openml=each.openml_id) for each in _filtered(climb_entries(), entry)]
        if suite not in suites():
            raise InputError(f"unknown suite '{entry.suite}'. {suggest(suite, sorted([*suites(), CLIMB]))}")
        members = [catalogue()[name] for name in suites()[suite]]
        return [listed(each.name, bundled=each.name) for each in _filtered(members, entry)]
    if entry.openml:
        return [listed(f"openml-{entry.openml}", openml=entry.openml)]
    if entry.synthetic or entry.data:
        return [listed("data" if entry.data else "synthetic")]
    if entry.path is not None or entry.partitions is not None:
        stem = plain_name(Path(entry.path)).stem if entry.path else Path(entry.partitions or "").name
        return [listed(" ".join(stem.split()) or "data")]
    written = str(entry.name)
    if name := next((name for name in catalogue() if name.casefold() == written.casefold()), None):
        return [listed(name, bundled=name)]
    is_file = "." in written or "/" in written
    hint = f"For a file, write {{path: {written}}}." if is_file else suggest(written, catalogue())
    raise InputError(f"unknown dataset '{written}'. {hint} `imbbench datasets` lists them.")
