"""What must be unchanged for a cached fit to be reused, and the same on every machine of a cluster."""

import sys
from collections.abc import Iterable
from functools import cache
from importlib import metadata

import imbbench
from imbbench.config.code_digest import METHODS, modules_digest
from imbbench.results.digest import digest

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "imbalanced-learn", "numba")


@cache
def versions() -> dict[str, str]:
    return {
        "imbbench": imbbench.__version__,
        "python": "{}.{}".format(*sys.version_info),
        **{name: metadata.version(name) for name in _LIBRARIES},
    }


@cache
def runner_digest() -> str:
    """Covers the libraries, and all the code that a task imports. A method's own code is in its recipe."""
    return digest(versions(), modules_digest("imbbench.execution.task"))


def installation(libraries: Iterable[str]) -> dict[str, str]:
    """`libraries` are those that the run's methods import."""
    code = modules_digest("imbbench.execution.cluster", METHODS)
    return versions() | {name: _version(name) for name in libraries} | {"imbbench's code": code[:12]}


def _version(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "missing"
