"""Digests of a method's code, so that the cache never serves a score from older code."""

import hashlib
import sys
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import imbbench
from imbbench import own_code

_PACKAGE = Path(imbbench.__file__).parent
# Every run records their versions.
_ALWAYS_USED = {"numpy", "scipy", "sklearn", "imblearn", "numba", *sys.stdlib_module_names}


def digest(*parts: object) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        hasher.update(
            hashlib.sha256(part if isinstance(part, bytes | memoryview) else repr(part).encode()).digest()
        )
    return hasher.hexdigest()


def folder_digest(folder: Path) -> str:
    """Covers the names and contents of the Python files in a folder and all its subfolders."""
    files = sorted((file.relative_to(folder).as_posix(), file) for file in folder.rglob("*.py"))
    return digest(*((name, file.read_bytes().replace(b"\r\n", b"\n")) for name, file in files))


@cache
def package_digest(subpackage: str = "") -> str:
    return folder_digest(_PACKAGE / subpackage)


class Code(NamedTuple):
    digest: str
    libraries: dict[str, str]
    """The version of each installed library that it imports."""


def code_of(cls: type, own: own_code.Sources) -> Code:
    """Covers the source of the class, its bases and all that they import; of installed libraries, the version."""
    defining = {base.__module__ for base in cls.__mro__}
    sources, packages, seen = dict(own), set(), set(own)
    waiting = [*defining, *(module for source in own.items() for module in own_code.imports(*source))]
    while waiting:
        name = waiting.pop()
        package = name.partition(".")[0]
        if name in seen or package in _ALWAYS_USED or package in own:
            continue
        seen.add(name)
        packages.add(package)
        root = _folder_holding(package)
        if package == "imbbench" or root is None or (own_code.is_library(root) and name not in defining):
            continue
        collected = own_code.collect(name, root, within=package)
        sources |= collected
        seen |= collected.keys()
        waiting += (module for source in collected.items() for module in own_code.imports(*source))
    libraries = {
        name: metadata.version(name)
        for package in sorted(packages - {"imbbench"})
        for name in _distributions().get(package, [])
    }
    code = sorted((name, source.code.replace(b"\r\n", b"\n")) for name, source in sources.items())
    return Code(
        digest(code, libraries, package_digest("methods") if "imbbench" in packages else ""), libraries
    )


def _folder_holding(package: str) -> Path | None:
    try:
        spec = find_spec(package)
    except ValueError:  # It was made in memory.
        return None
    places = [*(spec.submodule_search_locations or ()), spec.origin] if spec else []
    return Path(places[0]).parent if places and places[0] else None


@cache
def _distributions() -> dict[str, list[str]]:
    return dict(metadata.packages_distributions())
