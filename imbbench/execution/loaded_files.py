"""The user's files that a worker has really run or read, such as a module imported by a call, or a JSON file.

Import statements are followed before a run starts. This catches the rest.
"""

import hashlib
import os
import sys
from pathlib import Path
from typing import Any

from imbbench import own_code
from imbbench.execution.task import Settings
from imbbench.results.digest import file_digest

_EDITED_DURING_THE_RUN = "edited"
# What Python and numba make of a source file, and what the system tells of itself.
_COMPILED, _SYSTEM = (".pyc", ".nbi", ".nbc"), ("/dev/", "/proc/", "/sys/")


class LoadedFiles:
    """Files in the config's folder are named relative to it, so that a copy of the project checks its own.

    A file that was opened by a relative path keeps that path, after `./`.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._served = {source.file: source.code for source in settings.sources.values()}
        self._seen: set[str] = set()
        self._digests: dict[str, str | None] = {}
        modules = [module for name, module in list(sys.modules.items()) if module and name != "__main__"]
        self._unseen = [vars(module).get("__file__") for module in modules]
        sys.addaudithook(self._on_event)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            if (name := getattr(arguments[0], "co_filename", "")).endswith(".py"):
                self._unseen.append(name)
        elif event in ("open", "sqlite3.connect") and isinstance(arguments[0], str | bytes | os.PathLike):
            name = os.fsdecode(arguments[0])
            if event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT):
                if name not in self._unseen:
                    self._seen.add(name)  # A file that a method writes before it reads it is no input.
            elif name not in self._seen:
                self._unseen.append(name)

    def digests(self) -> dict[str, str | None]:
        """None stands for a file that was looked for and is not there."""
        names, self._unseen = self._unseen, []
        for name in {name for name in names if isinstance(name, str)} - self._seen:
            self._seen.add(name)
            file, folder = Path(name).absolute(), self._settings.folder
            if not (name.endswith(_COMPILED) or name.startswith(_SYSTEM) or own_code.is_library(file)):
                place = str(file.relative_to(folder) if file.is_relative_to(folder) else file)
                self._digests[place if os.path.isabs(name) else f"./{name}"] = self._digest(file)
        return dict(self._digests)

    def _digest(self, file: Path) -> str | None:
        if code := self._served.get(str(file)):
            return hashlib.sha256(code).hexdigest()
        found = _digest(file)
        return _EDITED_DURING_THE_RUN if found and file.stat().st_mtime > self._settings.planned_at else found


def _digest(file: Path) -> str | None:
    return file_digest(file) if os.path.isfile(file) and os.access(file, os.R_OK) else None


def digest_now(name: str, folder: Path) -> str | None:
    """That of a file which `LoadedFiles` has named, given the config's folder."""
    return _digest(Path(name) if name.startswith("./") else folder / name)
