"""The config that runs the experiment again from the paper's folder, and the user's code that it needs."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from imbbench import own_code, terms
from imbbench.results import files
from imbbench.results.experiment import Experiment

FOLDER = "rerun"
CONFIG = f"{FOLDER}/config.yaml"
_PATH_KEYS = ("path", "test", "partitions")
_REMEDY = "Name the config that was run with --config."


def rerun_files(
    results: Experiment, out: Path, config_folder: Path | None, say: Callable[[str], None]
) -> dict[str, bytes]:
    """The results do not record where their config was, so without `config_folder` the likely places are tried."""
    run = json.loads(files.stored_file(results.folder, files.RUN).read_text("utf-8"))
    config = run["config"]
    config["metrics"] = [
        _metric_entry(name, run.get("metrics", {}).get(name, {})) for name in config["metrics"]
    ]
    places = (
        [config_folder] if config_folder else [results.folder, results.folder.resolve().parent.parent, Path()]
    )
    code, missing_code = _own_code(run, places, say)
    missing_data = list(_relocate_data(config, places, out / FOLDER))
    lines = [f"Runs the whole experiment again: imbbench run {CONFIG}"]
    if missing_code:
        lines.append(
            f"First put these files beside this one, as they were when it ran: {', '.join(missing_code)}"
        )
        say(
            f"warning: {CONFIG} lacks code that it needs, which was not found or was edited after the run: "
            f"{terms.listed(missing_code)}. {_REMEDY} If you edited the code, run it again first."
        )
    if missing_data:
        lines.append(f"First correct the paths of these data files: {', '.join(missing_data)}")
        say(f"warning: {CONFIG} names data that was not found: {terms.listed(missing_data)}. {_REMEDY}")
    comment = "".join(f"# {' '.join(line.split())}\n" for line in lines)
    text = yaml.safe_dump(config, allow_unicode=True, sort_keys=False, default_flow_style=None, width=110)
    return {CONFIG: (comment + text).encode()} | {f"{FOLDER}/{name}": each for name, each in code.items()}


def _metric_entry(name: str, stored: dict[str, Any]) -> str | dict[str, Any]:
    if not stored.get("import"):
        return name
    return {key: stored[key] for key in ("import", "label", "input", "better") if stored.get(key)}


def _own_code(
    run: dict[str, Any], places: Sequence[Path], say: Callable[[str], None]
) -> tuple[dict[str, bytes], list[str]]:
    """The files that were found, by their paths from the config, and the names of the others."""
    if "own_files" not in run:
        return _unchecked_code(run["config"], places, say)
    code = {}
    for name, digest in run["own_files"].items():
        # A results file must not steer what is read or where it is written.
        if name.endswith(".py") and all(part.isidentifier() for part in name.removesuffix(".py").split("/")):
            for path in (place / name for place in places):
                if path.is_file() and files.file_digest(path) == digest:
                    code[name] = path.read_bytes()
    return code, [name for name in run["own_files"] if name not in code]


def _unchecked_code(
    config: dict[str, Any], places: Sequence[Path], say: Callable[[str], None]
) -> tuple[dict[str, bytes], list[str]]:
    """Older results do not record the user's files, so they are found by the config's imports."""
    code, missing = dict[str, bytes](), []
    for module in dict.fromkeys(path.rpartition(".")[0] for path in _imports(config)):
        try:
            sources = next(filter(None, (own_code.collect(module, place) for place in places)), {})
        except SyntaxError:
            sources = {}
        code |= own_code.by_relative_path(sources)
        if not sources and module.partition(".")[0] not in own_code.RESERVED:
            missing.append(f"{module} (unless it is an installed package)")
    if code:
        say(f"note: These results are too old to tell whether {terms.listed(code)} changed after the run.")
    return code, missing


def _imports(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(path := value.get("import"), str) and all(map(str.isidentifier, path.split("."))):
            yield path
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _imports(item)


def _relocate_data(config: dict[str, Any], places: Sequence[Path], folder: Path) -> Iterator[str]:
    """Makes the paths lead from `folder`, and gives those that were not found.

    The data may be private or large, so it is not copied.
    """
    for entry in config.get("datasets", []):
        for key in filter(entry.get, _PATH_KEYS):
            candidates = (place / Path(entry[key]).expanduser() for place in places)
            if path := next((each for each in candidates if each.exists()), None):
                entry[key] = Path(
                    os.path.relpath(path.parent.resolve() / path.name, folder.resolve())
                ).as_posix()
            else:
                yield entry[key]
