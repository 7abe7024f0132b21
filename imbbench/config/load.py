"""Finds a config and reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any

from imbbench import own_code, resources
from imbbench.config import stored
from imbbench.config.objects import Entries
from imbbench.config.schema import Config
from imbbench.errors import InputError, suggest
from imbbench.results.read import has_results
from imbbench.yaml_file import Document, read_yaml


@dataclass(frozen=True)
class LoadedConfig:
    config: Config
    document: Document
    folder: Path
    """What the config's paths and imports are relative to."""
    path: Path | None = None
    """None if the config came as a mapping."""
    overrides: dict[str, int] = field(default_factory=dict)
    """The flags that changed it, such as {"folds": 5}."""
    objects: own_code.OwnModules = field(default_factory=dict)
    """The modules that were made for its Python objects."""

    @property
    def base_name(self) -> str:
        """Its name before `folds` changed it."""
        return self.config.name.removesuffix(_folds_suffix(self.config.cv.folds))


def load_config(
    source: str | Path | Mapping[str, Any],
    seed: int | None = None,
    folds: int | None = None,
    changes: Mapping[str, Any] = MappingProxyType({}),
) -> LoadedConfig:
    """Read a config from a file, a bundled config's name, a results folder or a mapping.

    Other `folds` than its own give it another name, so that its stored results stay as they are.
    `changes` replace its keys, and may hold Python objects.
    """
    path, folder, entries = None, Path(), Entries()
    if isinstance(source, Mapping):
        document = Document({}, "config")
        changes = {**source, **changes}
    elif str(source) not in _bundled() and has_results(Path(source)):
        content, folder = stored.recorded_config(Path(source))
        document = Document(content, str(source))
    else:
        path = _find(source)
        document, folder = read_yaml(path, Config), path.parent
    if isinstance(document.content, dict):
        for key, value in changes.items():
            with document.blaming(key):
                document.content[key] = entries.of(key, value)
        document.content.setdefault("name", path.stem if path else "experiment")
        if document.content.get("against") is not None:
            with document.blaming("against"):
                document.content.update(stored.with_stored_settings(document.content, folder))
    config = document.validate(Config)
    overrides: dict[str, int] = {}
    if seed is not None and seed != config.seed:
        document.content["seed"] = overrides["seed"] = seed
    if folds is not None and all(entry.test or entry.partitions for entry in config.datasets):
        raise document.error(
            (), "its datasets have their own splits, which --folds cannot change. Leave it out."
        )
    if folds is not None and folds != config.cv.folds:
        overrides["folds"] = folds
        name = config.name.removesuffix(_folds_suffix(config.cv.folds)) + _folds_suffix(folds)
        document.content.update(name=name, cv={"folds": folds, "repeats": config.cv.repeats})
    config = document.validate(Config) if overrides else config
    return LoadedConfig(config, document, folder, path, overrides, entries.modules)


def _folds_suffix(folds: int | None) -> str:
    return f"-{folds}-folds" if folds else ""


def _bundled() -> dict[str, Path]:
    return {config.stem: config for config in sorted(resources.CONFIGS.glob("*.yaml"))}


def _find(source: str | Path) -> Path:
    path, bundled = Path(source), _bundled()
    if str(source) in bundled and not path.is_file():
        return bundled[str(source)]
    if not path.exists():
        hint = suggest(path.stem, bundled)
        raise InputError(f"{source}: no such file. Check the path, or name a bundled config. {hint}")
    if path.suffix.lower() in (".csv", ".tsv", ".gz", ".xlsx", ".parquet", ".arff", ".dat"):
        raise InputError(f"{source}: this is data, not a config. Try `imbbench compare {source}`.")
    return path
