"""What must be unchanged for a cached fit to be reused, and the same on every machine of a cluster."""

import sys
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

import imbbench
from imbbench.results.digest import digest

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "imbalanced-learn", "numba")
_PACKAGE = Path(imbbench.__file__).parent
# Imports run one way, so no fit reaches these. All else counts, wherever it moves.
_ABOVE_FITS = {"comparison", "analysis", "api", "cli"}


@cache
def versions() -> dict[str, str]:
    return {
        "imbbench": imbbench.__version__,
        "python": "{}.{}".format(*sys.version_info),
        **{name: metadata.version(name) for name in _LIBRARIES},
    }


@cache
def source_digest() -> str:
    """Covers all of imbbench's code that a fit can run. The code of an imported class is in its recipe."""
    names = sorted(file.relative_to(_PACKAGE).as_posix() for file in _PACKAGE.rglob("*.py"))
    counted = (name for name in names if name.partition("/")[0] not in _ABOVE_FITS)
    return digest(*((name, (_PACKAGE / name).read_text("utf-8")) for name in counted))


def installation(libraries: Iterable[str]) -> dict[str, str]:
    """`libraries` are those that the run's methods import."""
    imported = {name: _version(name) for name in libraries}
    return versions() | imported | {"imbbench's code": source_digest()[:12]}


def _version(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "missing"
