"""Digests of the code that a fit runs, so that the cache never serves a score from older code."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from imbbench import own_code
from imbbench.methods import registry
from imbbench.results.digest import digest

_ROOT = Path(own_code.__file__).parents[1]
# A pattern, since parsing the files would add a fifth of a second to every run.
_IMPORT = re.compile(r"^\s*(?:from (imbbench[\w.]*) import (\([^)]*\)|.*)|import (imbbench[\w.]*))", re.M)
METHODS = str(registry.__package__)


def imported_files(*modules: str) -> list[Path]:
    """The files of these modules of imbbench, and of all that they import from it, wherever those lie."""
    found: set[Path] = set()
    waiting = [file for module in modules for file in _files_of(module)]
    if METHODS in modules:  # They are imported by their paths in the registry.
        waiting += _ROOT.joinpath(*METHODS.split(".")).rglob("*.py")
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += _imported_by(file)
    return sorted(found)


def _files_of(module: str) -> list[Path]:
    path = _ROOT.joinpath(*module.split("."))
    # The top package holds only the version and the names of the API, which no fit calls.
    files = [path.with_suffix(".py"), path / "__init__.py"] if "." in module else []
    return [file for file in files if file.is_file()]


@cache
def _imported_by(file: Path) -> list[Path]:
    return [each for module in _modules_named(file.read_text("utf-8")) for each in _files_of(module)]


def _modules_named(text: str) -> Iterator[str]:
    for package, names, module in _IMPORT.findall(text):
        yield package or module
        yield from (f"{package}.{name}" for name in re.findall(r"\b[a-z_]\w*", names))


@cache
def modules_digest(*modules: str) -> str:
    """Covers the names and contents of `imported_files`."""
    files = imported_files(*modules)
    return digest(*((file.relative_to(_ROOT).as_posix(), file.read_text("utf-8")) for file in files))


class Code(NamedTuple):
    digest: str
    libraries: dict[str, str]
    """The version of each installed library that it imports."""


def code_of(cls: type, own: own_code.OwnModules) -> Code:
    """Covers the source of the class, its bases and all that they import, and the state of installed packages."""
    sources, seen, ours = dict(own), set(own), set()
    installed: dict[str, Path] = {}
    waiting = [*(base.__module__ for base in cls.__mro__), *own_code.imports_of(own)]
    while waiting:
        name = waiting.pop()
        package = name.partition(".")[0]
        if package == "imbbench":
            ours |= {METHODS, name}
        if name in seen or package in own_code.RESERVED or package in own or not (place := _place(package)):
            continue
        seen.add(name)
        if own_code.is_library(place):
            installed[package] = place
        if package not in installed or _is_users_own(package):
            collected = own_code.collect(name, place.parent, within=package)
            sources |= collected
            seen |= collected.keys()
            waiting += own_code.imports_of(collected)
    packages = sorted({name.partition(".")[0] for name in seen - own.keys()})
    libraries = {name: metadata.version(name) for each in packages for name in _distributions().get(each, [])}
    code = sorted(
        (name, b"" if source.file == own_code.NO_FILE else source.code.replace(b"\r\n", b"\n"))
        for name, source in sources.items()
    )
    stamps = [_stamp(place) for _, place in sorted(installed.items())]
    return Code(digest(code, libraries, stamps, modules_digest(*sorted(ours))), libraries)


def _place(package: str) -> Path | None:
    """Its folder, or its one file."""
    try:
        spec = find_spec(package)
    except ValueError:  # It was made in memory.
        return None
    places = [*(spec.submodule_search_locations or ()), spec.origin] if spec else []
    return Path(places[0]) if places and places[0] else None


def _is_users_own(package: str) -> bool:
    """Whether it was put in place by hand, or by pip from a folder or a repository."""
    return all(
        each.read_text("direct_url.json") and "conda" not in (each.read_text("INSTALLER") or "")
        for each in map(metadata.distribution, _distributions().get(package, []))
    )


def _stamp(place: Path) -> list[tuple[str, int, int]]:
    """The size and time of each file. A package can change and keep its version, and can be too large to read."""
    files = [
        file for file in (place, *place.rglob("*")) if "__pycache__" not in file.parts and file.is_file()
    ]
    return sorted((file.name, (status := file.stat()).st_size, status.st_mtime_ns) for file in files)


@cache
def _distributions() -> dict[str, list[str]]:
    return dict(metadata.packages_distributions())
