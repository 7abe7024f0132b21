"""The digest of an imported class's code, so that the cache never serves a score from older code."""

from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from imbbench import own_code
from imbbench.results.digest import digest


def code_of(cls: type, own: own_code.OwnModules) -> tuple[str, dict[str, str]]:
    """The digest, and the version of each installed library that the class imports.

    It covers the source of the class, its bases and all that they import, and the state of installed packages.
    """
    sources, seen = dict(own), set(own)
    installed: dict[str, Path] = {}
    waiting = [*(base.__module__ for base in cls.__mro__), *own_code.imports_of(own)]
    while waiting:
        name = waiting.pop()
        package = name.partition(".")[0]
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
    return digest(code, libraries, stamps), libraries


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
