"""Imports scikit-learn and imbalanced-learn without scipy.stats, which takes a quarter of a short run to load.

They import a few names from it that most fits never use. While they load, those names are stand-ins, which
import the real thing when first used. Any later import of scipy.stats is an ordinary one.
"""

import sys
from importlib import import_module, metadata
from types import ModuleType
from typing import Any

_NAME = "scipy.stats"
_IMPORTED_EARLY = ("chi2", "gmean", "mode", "rankdata", "spearmanr")
# Other releases may use scipy.stats as they load, so they load in the usual way.
_CHECKED_RELEASES = {"scikit-learn": "1.9.", "imbalanced-learn": "0.14."}


def _real(name: str) -> Any:
    return getattr(import_module(_NAME), name)


class _StandIn:
    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return _real(self._name)(*args, **kwargs)

    def __getattr__(self, attribute: str) -> Any:
        return getattr(_real(self._name), attribute)


def import_libraries() -> None:
    checked = all(metadata.version(name).startswith(release) for name, release in _CHECKED_RELEASES.items())
    if not checked or _NAME in sys.modules or "imblearn" in sys.modules:
        return
    module = sys.modules[_NAME] = ModuleType(_NAME)
    vars(module).update({name: _StandIn(name) for name in _IMPORTED_EARLY})
    try:
        import_module("imblearn")
    finally:
        del sys.modules[_NAME]
        vars(import_module("scipy")).pop("stats", None)
        vars(module)["__getattr__"] = _real  # For those that kept the module itself.
