"""The folder of a comparison, and the config that is written there."""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from imbbench import resources
from imbbench.compare.panel import is_panel
from imbbench.config.load import load_config
from imbbench.errors import InputError
from imbbench.results import files
from imbbench.results.read import has_results, read_results
from imbbench.results.tables import DamagedResults

_FIRST_LINE = (
    "# Written by `imbbench compare`. To vary it, copy it within this folder, change `name`, and run that.\n"
)


def folder_for(file: Path, out: Path) -> Path:
    """Named after the file, with a number if that name holds the comparison of another file."""
    stem = Path(file.name.removesuffix(".gz")).stem
    name = re.sub(r"\W+", "-", stem)[:36].strip("-") or "data"
    if (resources.CONFIGS / f"{name.casefold()}.yaml").exists():
        name += "-compare"  # A file called ecfcm.csv must not replace that experiment's results.
    folders = (out / (name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(folder for folder in folders if _compared_file(folder) in (None, file.resolve()))


def _compared_file(folder: Path) -> Path | None:
    """The file whose comparison the folder holds. A folder that holds anything else is refused."""
    path = folder / files.CONFIG
    if path.exists() and not path.read_bytes().startswith(_FIRST_LINE.encode()):
        raise InputError(
            f"{path} was not written by `imbbench compare`, and is left as it is. Choose another --out."
        )
    with suppress(DamagedResults):
        if has_results(folder) and not is_panel(read_results(folder).methods):
            raise InputError(
                f"{folder} holds another experiment, which is left as it is. Choose another --out."
            )
    return (folder / str(load_config(path).config.datasets[0].path)).resolve() if path.exists() else None


def config_text(config: dict[str, Any], folder: Path) -> str:
    """With the data's paths made relative to the config, as `run` will read them."""

    def relative(path: Path) -> str:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()

    (dataset,) = config["datasets"]
    paths = {key: relative(Path(dataset[key]).expanduser()) for key in ("path", "test") if key in dataset}
    movable = config | {"datasets": [dataset | paths]}
    return _FIRST_LINE + yaml.safe_dump(movable, sort_keys=False, allow_unicode=True, default_flow_style=None)
