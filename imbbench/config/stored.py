"""Configs that come from stored results: all of one, to run it again, or the settings that `against` takes."""

from pathlib import Path
from typing import Any

from imbbench import resources
from imbbench.data.io.files import plain_name
from imbbench.data.sources.catalogue import suites
from imbbench.errors import InputError, suggest
from imbbench.results import files, inputs
from imbbench.results.experiment import Experiment
from imbbench.results.read import has_results, read_results
from imbbench.results.record import StoredDataset

BUNDLED = resources.CONFIGS.with_name("results")
LEADERBOARDS = ("leaderboard", "leaderboard-applied", "leaderboard-multi-class", "leaderboard-large")
_TAKEN = ("cv", "seed", "protocols", "scale", "impute", "max_categories", "costs", "tune_metric")


def recorded_config(folder: Path) -> tuple[dict[str, Any], Path]:
    """The config of a results folder, with the settings that it had, and the folder that its paths lead from."""
    results = read_results(folder)
    start = inputs.config_folder(results)
    for dataset in results.run.datasets:
        _data_files(results, dataset)
    return inputs.as_config(results, start), start


def with_stored_settings(content: dict[str, Any], start: Path) -> dict[str, Any]:
    """A config with `against`, completed from those results. The runner refuses one that contradicts them."""
    results = rivals(str(content["against"]), start)
    run, stored = results.run, inputs.as_config(results, start)
    if run.config.vary:
        raise InputError(f"{results.name} has `vary`, whose levels cannot be joined. Name other results.")
    settings = {key: stored[key] for key in _TAKEN if key in stored}
    # An imported metric is code, which runs only if the user's own config names it.
    settings["metrics"] = [name for name in run.config.metrics if not run.metrics[name].entry] or ["auc"]
    if "datasets" not in content:
        for dataset in run.datasets:
            _data_files(results, dataset)
        return settings | {"datasets": stored["datasets"]} | content
    entries = content["datasets"] if isinstance(content["datasets"], list | tuple) else [content["datasets"]]
    return settings | content | {"datasets": [_as_stored(entry, results, start) for entry in entries]}


def _as_stored(entry: Any, results: Experiment, start: Path) -> Any:
    """One of the config's datasets, or a suite of them, read as the stored results read it."""
    entry = {"name": entry} if isinstance(entry, str) else entry
    if not isinstance(entry, dict):
        return entry
    if "suite" in entry:
        members = suites().get(str(entry["suite"]).casefold(), [])
        dataset = next((each for each in results.run.datasets if each.bundled in members), None)
        return _reading(dataset) | entry if dataset else entry
    name = str(entry.get("label") or entry.get("name") or plain_name(Path(str(entry.get("path")))).stem)
    dataset = next((each for each in results.run.datasets if each.name.casefold() == name.casefold()), None)
    if entry.keys() != {"name"}:
        return _reading(dataset) | entry if dataset else entry
    if dataset is None:
        raise InputError(f"{results.name} has no dataset '{name}'. {suggest(name, results.datasets)}")
    origin = {"name": dataset.bundled, "openml": dataset.openml, "synthetic": dataset.synthetic}
    paths = {key: files.place(path, start) for key, path in _data_files(results, dataset).items()}
    given = {key: value for key, value in origin.items() if value}
    return given | paths | {"label": dataset.name} | _reading(dataset)


def _reading(dataset: StoredDataset) -> dict[str, Any]:
    choice_of_rows = dataset.model_dump(include={"rare_classes", "rare_below", "sample", "sample_floor"})
    return {
        key: value for key, value in (dataset.options | choice_of_rows).items() if value not in (None, [])
    }


def rivals(against: str, start: Path) -> Experiment:
    """The results that `against` names: a folder, from the config's, or else a bundled leaderboard."""
    folder = start / Path(against).expanduser()
    if has_results(folder):
        return read_results(folder)
    if against in LEADERBOARDS:
        return read_results(BUNDLED / against)
    raise InputError(
        f"'{against}' is neither a folder of results nor a leaderboard. {suggest(against, LEADERBOARDS)}"
    )


def _data_files(results: Experiment, dataset: StoredDataset) -> dict[str, Path]:
    if dataset.kind == "frame":
        raise InputError(
            f"{results.folder}: {dataset.name} was a table in Python, and results do not hold its rows. "
            "Give that table under `datasets`, in Python."
        )
    if (paths := inputs.data_files(results, dataset.name)) is None:
        raise InputError(
            f"{results.folder}: its data, {', '.join(dataset.paths.values())}, is gone or has changed. "
            "Put it back, or run its own config again."
        )
    return paths
