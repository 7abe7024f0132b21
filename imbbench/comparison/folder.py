"""The folder of a comparison, and the config that is written there."""

import re
import shlex
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from imbbench import resources
from imbbench.config.load import load_config
from imbbench.data.io.files import plain_name
from imbbench.errors import InputError
from imbbench.results import files
from imbbench.results.read import DamagedResults, has_results, read_results
from imbbench.results.write import is_edited, with_check_sum

_MARK = "# Written by `imbbench compare`."
_HEADING = f"{_MARK} To vary it, edit it and give it to `imbbench run`. Once edited, it is never replaced.\n"


def folder_for(file: Path | None, out: Path) -> tuple[Path, str]:
    """Named after the file, with a number if that name is taken; and a sentence if an edit is what took it.

    A frame has no file, and takes no folder from one.
    """
    name = re.sub(r"\W+", "-", plain_name(file).stem if file else "")[:36].strip("-") or "data"
    if (resources.CONFIGS / f"{name.casefold()}.yaml").exists():
        name += "-compare"  # A file called ecfcm.csv must not replace that experiment's results.
    note = ""
    for number in count(1):
        folder = out / (name if number == 1 else f"{name}-{number}")
        config = folder / files.CONFIG
        if config.exists() and is_edited(config):
            command = shlex.join(["imbbench", "run", str(config), "--out", str(out)])
            note = f"You have edited {config}, so it is left as it is and not used here. `{command}` runs it."
        elif _compared_file(folder) in (None, file and file.resolve()):
            break
    return folder, note


def _compared_file(folder: Path) -> Path | None:
    """The file whose comparison the folder holds. A folder that holds anything else is refused."""
    path = folder / files.CONFIG
    is_other = path.exists() and not path.read_bytes().startswith(_MARK.encode())
    with suppress(DamagedResults):
        is_other = is_other or (has_results(folder) and read_results(folder).run.kind != "comparison")
    if is_other:
        raise InputError(f"{folder} holds another experiment, which is left as it is. Choose another --out.")
    return (folder / str(load_config(path).config.datasets[0].path)).resolve() if path.exists() else None


def config_text(config: dict[str, Any], folder: Path) -> str:
    """With the data's paths made relative to the config, as `run` will read them."""
    (dataset,) = config["datasets"]
    paths = {key: Path(dataset[key]).expanduser() for key in files.PATH_KEYS if key in dataset}
    movable = config | {
        "datasets": [dataset | {key: files.place(path, folder) for key, path in paths.items()}]
    }
    text = yaml.safe_dump(movable, sort_keys=False, allow_unicode=True, default_flow_style=None)
    return with_check_sum(_HEADING + text)
