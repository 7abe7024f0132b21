"""What must be unchanged for a cached fit to be reused, and the same on every machine of a cluster."""

import sys
from collections.abc import Iterable
from functools import cache
from importlib import metadata

import imbbench
from imbbench.config.code_digest import digest, package_digest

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
    """Covers the libraries, and the code that splits, prepares and predicts."""
    return digest(versions(), *map(package_digest, ("model", "evaluation", "execution")))


def installation(libraries: Iterable[str]) -> dict[str, str]:
    """`libraries` are those that the run's methods import."""
    named = {name: _version(name) for name in libraries}
    return versions() | named | {"imbbench's code": package_digest()[:12]}


def _version(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "missing"
