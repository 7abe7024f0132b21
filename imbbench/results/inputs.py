"""Finds again what went into stored results: their rows, their resamplers, their config and the user's code.

Results hold no rows and no code. A file counts only if it has the recorded check sum, and no module that
the record names is imported unless the caller trusts it.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from imbbench.data import load
from imbbench.data.dataset import Dataset
from imbbench.data.labels import settle_rare_classes
from imbbench.data.options import ReadOptions
from imbbench.data.sampling import sample_rows
from imbbench.data.sources.synthetic import make_dataset
from imbbench.errors import InputError
from imbbench.evaluation.seeds import derive_seed
from imbbench.methods.registry import CLASSIFIERS, RESAMPLERS
from imbbench.model import Preparation, Recipe, Step
from imbbench.model.matrix import to_matrix
from imbbench.own_code import OwnModules, by_relative_path, collect
from imbbench.results import files
from imbbench.results.digest import content_digest, file_digest
from imbbench.results.experiment import Experiment
from imbbench.results.record import StoredDataset


class NotRebuilt(InputError):
    """The record does not lead to this dataset or resampler."""


def _config_folders(results: Experiment) -> list[Path]:
    """Where the config was and, in case the results have moved or are too old to say, where it usually is."""
    recorded = [results.config_path.parent] if results.config_path else []
    return [*recorded, results.folder, results.folder.resolve().parent.parent, Path()]


def config_folder(results: Experiment) -> Path:
    """The folder that the config's imports lead from."""
    folders = _config_folders(results)
    if (names := results.run.own_files) is None:
        return folders[-2]
    return next((each for each in folders if all((each / name).is_file() for name in names)), folders[0])


def _candidates(results: Experiment, dataset: StoredDataset) -> Iterator[dict[str, Path]]:
    """Each set of files that may be the dataset's. With recorded check sums, only those that have them."""
    written = {key: Path(path).expanduser() for key, path in dataset.paths.items()}
    recorded = {key: results.folder.resolve() / file.place for key, file in dataset.files.items()}
    guessed = ({key: folder / path for key, path in written.items()} for folder in _config_folders(results))
    for paths in filter(None, [recorded, *guessed]):
        if all(path.is_file() or path.is_dir() for path in paths.values()) and all(
            file_digest(paths[key]) == file.sha256 for key, file in dataset.files.items()
        ):
            yield paths


def _read(results: Experiment, stored: StoredDataset, paths: dict[str, Path]) -> Dataset:
    options = ReadOptions(**stored.options)
    if stored.bundled:
        dataset = load.load_bundled(stored.bundled, options)
    elif stored.openml:
        dataset = load.load_openml(stored.family, stored.openml, options)
    elif stored.synthetic:
        dataset = make_dataset(stored.family, **stored.synthetic)
    elif "partitions" in paths:
        dataset = load.load_partitions(paths["partitions"], options)
    else:
        dataset = load.load_file(paths["path"], options, paths.get("test"))
    folds = max(2, ceil(1 / stored.holdout) if stored.holdout else stored.planned_folds or stored.folds)
    dataset = settle_rare_classes(dataset, stored.rare_classes, stored.rare_below or folds)
    seed = derive_seed(results.run.config.seed, 0, None, "sample")
    return sample_rows(dataset, stored.sample, seed, stored.sample_floor) if stored.sample else dataset


def _same_rows(results: Experiment, stored: StoredDataset, paths: dict[str, Path]) -> Dataset | None:
    try:
        dataset = _read(results, stored, paths)
    except (InputError, ValidationError):
        return None
    return dataset if content_digest(to_matrix(dataset), dataset.partitions) == stored.sha256 else None


def load_rows(results: Experiment, name: str) -> Dataset:
    """The very rows that the run had, sampled as they were."""
    stored = results.datasets[name]
    if stored.kind == "frame":
        raise NotRebuilt(f"{name} was a table in Python, and stored results do not hold its rows.")
    for paths in _candidates(results, stored) if stored.kind in ("file", "partitions") else [{}]:
        if dataset := _same_rows(results, stored, paths):
            return dataset
    where = f" in {', '.join(stored.paths.values())}" if stored.paths else ""
    raise NotRebuilt(
        f"the rows that {results.name} had for {name} are no longer{where or ' to be had'}. "
        f"Put them back, or run it again: `{results.run_command}`."
    )


def data_files(results: Experiment, name: str) -> dict[str, Path] | None:
    """Where the dataset's `path`, `test` and `partitions` are now, or None if they are gone or have changed."""
    stored = results.datasets[name]
    if not stored.paths:
        return {}
    candidates = _candidates(results, stored)
    return next((paths for paths in candidates if stored.files or _same_rows(results, stored, paths)), None)


def missing_data(results: Experiment) -> list[str]:
    """The paths, as the config wrote them, that `as_config` could not find, and the names of frames."""
    lost = (each for each in results.run.datasets if data_files(results, each.name) is None)
    frames = [each.family for each in results.run.datasets if each.kind == "frame"]
    return list(dict.fromkeys([*(path for each in lost for path in each.paths.values()), *frames]))


def as_config(results: Experiment, relative_to: Path | None = None) -> dict[str, Any]:
    """A config that runs the whole experiment again, with the settings that it had.

    The paths of its data are absolute, or lead from `relative_to`. Those that were not found stay as written.
    """
    results = results.whole or results
    config = results.run.config.model_dump(exclude_defaults=True)
    config["metrics"] = [results.run.metrics[name].entry or name for name in config["metrics"]]
    for stored in {json.dumps(each.paths): each for each in results.run.datasets if each.paths}.values():
        found = data_files(results, stored.name) or {}
        places = {key: files.place(path, relative_to) for key, path in found.items()}
        for entry in config.get("datasets", []):
            if all(entry.get(key) == stored.paths.get(key) for key in files.PATH_KEYS):
                entry |= places
    if against := next((each.place for each in results.run.joined[:1]), None):
        config["against"] = files.place(results.folder.resolve() / against, relative_to)
    return config


def own_code(results: Experiment) -> tuple[dict[str, bytes], list[str]]:
    """The user's files that are as they were, by their paths from the config, and the names of the others."""
    if (recorded := results.run.own_files) is None:
        return _unchecked_code(results), []
    code = {}
    for name, sha256 in recorded.items():
        # A results file must not steer what is read or where it is written.
        if not re.search(r"^/|\.\.|[\\:]", name):
            for path in (folder / name for folder in _config_folders(results)):
                if path.is_file() and file_digest(path) == sha256:
                    code[name] = path.read_bytes()
    return code, [name for name in recorded if name not in code]


def _unchecked_code(results: Experiment) -> dict[str, bytes]:
    """Early results list no files, so these are the ones that the config's imports name today."""
    sources: OwnModules = {}
    for path in re.findall(r'"import": "([\w.]+)"', json.dumps(as_config(results))):
        with suppress(SyntaxError):
            sources |= collect(path.rpartition(".")[0].strip("."), config_folder(results))
    return by_relative_path(sources)


def preparation(results: Experiment) -> Preparation:
    config = results.run.config
    return Preparation(config.scale, config.impute, config.max_categories)


def resampler_step(results: Experiment, label: str, dataset: str, trust: bool = False) -> Step:
    """The resampler as it ran on that dataset. Without `trust`, all its classes must be in the registry."""
    stored = results.run.resamplers[label]
    known = {method.public_path for method in (RESAMPLERS | CLASSIFIERS).values()}
    by_code = stored.params_by_code.get(dataset)

    def built(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(built, value))
        if not isinstance(value, dict):
            return value
        if value.keys() != {"class", "params"}:
            if by_code is None and not trust:
                raise NotRebuilt(f"these results are too old to say which classes {label} names.")
            return {int(key) if key.isdigit() else key: built(item) for key, item in value.items()}
        if not (trust or value["class"] in known):
            raise NotRebuilt(f"stored results do not hold the code of {label}.")
        return Recipe(value["class"], {key: built(item) for key, item in value["params"].items()})

    recipe = built({"class": stored.class_path, "params": by_code or stored.params})
    if not stored.imported and stored.name in RESAMPLERS:
        recipe = replace(recipe, wants_category_codes=RESAMPLERS[stored.name].categories)
    ends = {key: next(iter(each.values())) for key, each in stored.tune.items() if isinstance(each, dict)}
    return Step(recipe, {key: built(values) for key, values in (stored.tune | ends).items()})
