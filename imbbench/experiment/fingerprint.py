"""Digests of everything that a score depends on, so that the cache never serves a stale one."""

import hashlib
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

import imbbench
from imbbench.experiment import own_code

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "imbalanced-learn", "numba")
_COVERED_BY_VERSIONS = {"numpy", "scipy", "sklearn", "imblearn", "numba", *sys.stdlib_module_names}
_PACKAGE = Path(imbbench.__file__).parent
_SCORING_CODE = (
    "evaluate",
    "metrics",
    "predictions",
    "preprocess",
    "recipe",
    "seeds",
    "selection",
    "splits",
    "training",
)


def digest(*parts: object) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        hasher.update(
            hashlib.sha256(part if isinstance(part, bytes | memoryview) else repr(part).encode()).digest()
        )
    return hasher.hexdigest()


@cache
def versions() -> dict[str, str]:
    return {
        "imbbench": imbbench.__version__,
        "python": "{}.{}".format(*sys.version_info),
        **{name: metadata.version(name) for name in _LIBRARIES},
    }


@cache
def runner_digest() -> str:
    """Covers the libraries, and the code that splits, preprocesses and scores."""
    return digest(versions(), *(_code(_PACKAGE / "experiment" / f"{name}.py") for name in _SCORING_CODE))


@cache
def installation() -> dict[str, str]:
    """What must be the same on every machine of a cluster."""
    files = sorted([*_PACKAGE.glob("experiment/*.py"), *_PACKAGE.glob("methods/*.py")])
    return versions() | {"imbbench's code": digest(*map(_code, files))[:12]}


def class_digest(cls: type, own: own_code.Sources) -> str:
    """Covers the modules of the class and its bases, and what they import from their own package."""
    parts: list[object] = [sorted((name, source.code) for name, source in own.items())]
    for base in cls.__mro__:
        package = base.__module__.partition(".")[0]
        if package not in _COVERED_BY_VERSIONS and base.__module__ not in own:
            parts.append(_module_digest(base.__module__))
    libraries = {name for source in own.items() for name in own_code.imported_packages(*source)}
    parts += [_package_versions(name) for name in sorted(libraries - _COVERED_BY_VERSIONS - own.keys())]
    return digest(*parts)


def _module_digest(name: str) -> str:
    package = name.partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None)
    if file is None:
        return digest(_package_versions(package))
    root = Path(file).parents[1 if Path(file).name == "__init__.py" else 0]
    sources = own_code.collect(name, root, within=package if package != "imbbench" else "imbbench.methods.")
    code = sorted((module, source.code.replace(b"\r\n", b"\n")) for module, source in sources.items())
    return digest(code, _package_versions(package))


def _package_versions(package: str) -> list[str]:
    return (
        []
        if package == "imbbench"
        else [metadata.version(name) for name in _distributions().get(package, [])]
    )


@cache
def _distributions() -> dict[str, list[str]]:
    return dict(metadata.packages_distributions())


def _code(file: Path) -> bytes:
    return file.read_bytes().replace(b"\r\n", b"\n")
