"""Imports what a config names by `import`, and keeps account of the code and the libraries behind it."""

from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from imbbench import own_code
from imbbench.config.code_digest import code_of
from imbbench.errors import InputError, explaining_old_libraries, suggest


class Importer:
    def __init__(self, folder: Path, objects: own_code.OwnModules | None = None) -> None:
        self.folder, self._objects = folder.absolute(), objects or {}
        self.sources: own_code.OwnModules = {}
        """The user's own modules that have been needed."""
        self.libraries: dict[str, str] = {}
        self._own: dict[str, own_code.OwnModules] = {}
        self._digests: dict[type, str] = {}
        own_code.activate({})

    def load(self, path: str, expected: str) -> Any:
        module_name, _, name = path.rpartition(".")
        if not module_name or "__main__" in path or not all(part.isidentifier() for part in path.split(".")):
            raise InputError(f"`import: {path}` must be {expected}.")
        package = module_name.partition(".")[0]
        if package in own_code.RESERVED and (self.folder / f"{package}.py").exists():
            raise InputError(
                f"{package}.py has the name of a module that Python or imbbench needs. Rename it."
            )
        try:
            if path not in self._own:
                self._own[path] = self._collect(module_name)
                self.sources |= self._own[path]
                own_code.activate(self.sources, self.folder)
            with explaining_old_libraries():
                module = import_module(module_name)
                imported = getattr(module, name, None)
        except InputError:
            raise
        except ModuleNotFoundError as error:
            raise InputError(
                f"cannot import {path}: {error}. Install it, or put its file beside the config."
            ) from None
        except (Exception, SystemExit) as error:
            raise InputError(
                f"importing {module_name} failed{own_code.place_of(error)}: {error!r}. Mend that file."
            ) from None
        if imported is None:
            known = (key for key, value in vars(module).items() if callable(value))
            raise InputError(f"{module_name} has no '{name}'. {suggest(name, known)}")
        return imported

    def _collect(self, module: str) -> own_code.OwnModules:
        if module not in self._objects:
            return own_code.collect(module, self.folder)
        sources = {module: self._objects[module]}
        for name in list(own_code.imports_of(sources)):
            sources |= own_code.collect(name, self.folder)
        return sources

    def require(self, library: str, purpose: str, extra: str) -> None:
        try:
            self.libraries[library] = metadata.version(library)
        except metadata.PackageNotFoundError:
            raise InputError(
                f'{purpose} needs {library}. In imbbench\'s folder, run: pip install ".[{extra}]"'
            ) from None

    def digest(self, cls: type, path: str) -> str:
        if cls not in self._digests:
            self._digests[cls], libraries = code_of(cls, self._own.get(path, {}))
            self.libraries |= libraries
        return self._digests[cls]
