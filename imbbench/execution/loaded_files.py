"""The user's Python files that a worker has really run, however they were loaded.

Import statements are followed before a run starts. This catches the rest, such as `importlib.import_module`.
"""

import hashlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from imbbench import own_code
from imbbench.execution.task import Settings
from imbbench.results.files import file_digest

_EDITED_DURING_THE_RUN = "edited"


class LoadedFiles:
    """Files in the config's folder are named relative to it, so that a copy of the project checks its own."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._served = {source.file: source.code for source in settings.sources.values()}
        self._seen: set[str] = set()
        self._digests: dict[str, str] = {}
        self._unseen = [vars(module).get("__file__") for module in list(sys.modules.values()) if module]
        sys.addaudithook(self._on_event)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            self._unseen.append(getattr(arguments[0], "co_filename", None))

    def digests(self) -> dict[str, str]:
        while self._unseen:
            name = self._unseen.pop()
            if isinstance(name, str) and name not in self._seen:
                self._seen.add(name)
                file = Path(name).absolute()
                if file.suffix == ".py" and not own_code.is_library(file) and (digest := self._digest(file)):
                    folder = self._settings.folder
                    self._digests[str(file.relative_to(folder) if file.is_relative_to(folder) else file)] = (
                        digest
                    )
        return dict(self._digests)

    def _digest(self, file: Path) -> str | None:
        if code := self._served.get(str(file)):
            return hashlib.sha256(code).hexdigest()
        if not file.is_file():
            return None
        return (
            _EDITED_DURING_THE_RUN if file.stat().st_mtime > self._settings.planned_at else file_digest(file)
        )


class UnchangedFiles:
    """Tells whether the files that a cached fit loaded are still as they were. It reads each file once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._digests: dict[str, str | None] = {}

    def __call__(self, loaded: Mapping[str, str]) -> bool:
        for name in loaded.keys() - self._digests.keys():
            file = self._folder / name
            self._digests[name] = file_digest(file) if file.is_file() else None
        return all(self._digests[name] == digest for name, digest in loaded.items())
