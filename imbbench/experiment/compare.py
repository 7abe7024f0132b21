"""Writes the config of `imbbench compare` for a file, and plans it."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from imbbench import resources
from imbbench.data.load import load_file
from imbbench.data.options import ReadOptions
from imbbench.errors import InputError
from imbbench.experiment.config import Config, LoadedConfig
from imbbench.experiment.panel import is_panel, panel
from imbbench.experiment.plan import Plan, make_plan
from imbbench.experiment.results import DamagedResults, has_results, read_results
from imbbench.experiment.sources import to_matrix
from imbbench.experiment.splits import most_folds
from imbbench.yaml_file import Document

CONFIG_FILE = "config.yaml"
_FIRST_LINE = (
    "# Written by `imbbench compare`. To vary it, copy it within this folder, change `name`, and run that.\n"
)


def plan_comparison(file: Path, options: dict[str, Any], seed: int) -> tuple[Plan, dict[str, Any]]:
    data = to_matrix(load_file(file, Document(options, "options").validate(ReadOptions)))
    mixed = 0 < data.n_numeric < data.X.shape[1]
    config: dict[str, Any] = {"name": _experiment_name(file), "datasets": [{"path": str(file)} | options]}
    config |= panel(len(data.y), most_folds(data.y, None), most_folds(data.y, data.groups), mixed)
    config["seed"] = seed
    document = Document(config, "compare")
    return make_plan(LoadedConfig(document.validate(Config), document, Path())), config


def _experiment_name(file: Path) -> str:
    stem = Path(file.name.removesuffix(".gz")).stem
    name = re.sub(r"\W+", "-", stem)[:36].strip("-") or "data"
    # A file called ecfcm.csv must not replace that experiment's results.
    return f"{name}-compare" if (resources.CONFIGS / f"{name.casefold()}.yaml").exists() else name


def save_config(config: dict[str, Any], folder: Path) -> Path:
    """With the data's path made relative to the config, as `run` will read it."""
    path, (dataset,) = folder / CONFIG_FILE, config["datasets"]
    if path.exists() and not path.read_bytes().startswith(_FIRST_LINE.encode()):
        raise InputError(
            f"{path} was not written by `imbbench compare`, and is left as it is. Choose another --out."
        )
    with suppress(DamagedResults):
        if has_results(folder) and not is_panel(read_results(folder).methods):
            raise InputError(
                f"{folder} holds another experiment, which is left as it is. Choose another --out."
            )
    folder.mkdir(parents=True, exist_ok=True)
    data = Path(dataset["path"])
    relative = Path(os.path.relpath(data.parent.resolve() / data.name, folder.resolve())).as_posix()
    movable = config | {"datasets": [dataset | {"path": relative}]}
    path.write_text(
        _FIRST_LINE + yaml.safe_dump(movable, sort_keys=False, allow_unicode=True, default_flow_style=None),
        "utf-8",
    )
    return path
