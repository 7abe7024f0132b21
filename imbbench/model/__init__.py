"""The one fitted object: it prepares rows, resamples, classifies, searches, calibrates and decides.

Saved models name the classes below by this package, so their files may move but their names and attributes must stay.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from imbbench.model.recipe import Recipe
from imbbench.model.settings import Decision, Preparation, Seeds, Step

if TYPE_CHECKING:
    from imbbench.model.estimator import Model
    from imbbench.model.prepare import Preparer

__all__ = ["Decision", "Model", "Preparation", "Preparer", "Recipe", "Seeds", "Step"]

# Imported on first use, so that reading a config does not wait for scikit-learn.
_MODULE_OF = {
    "Isotonic": "calibrate",
    "LogisticWeights": "linear",
    "Model": "estimator",
    "Preparer": "prepare",
    "Sigmoid": "calibrate",
}
SAVED_CLASSES = {f"{__name__}.{name}" for name in (*__all__, *_MODULE_OF)}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
