"""A leak-free benchmark for imbalanced classification."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from imbbench.api.running import run_experiment
    from imbbench.data.load import load_dataset
    from imbbench.errors import InputError
    from imbbench.model.saving import load_model

__version__ = "0.2.0"
__all__ = ["InputError", "load_dataset", "load_model", "run_experiment"]

# Imported on first use, so that `imbbench --help` loads no numeric library.
_MODULE_OF = {
    "InputError": "errors",
    "load_dataset": "data.load",
    "load_model": "model.saving",
    "run_experiment": "api.running",
}


def __getattr__(name: str) -> Any:
    if name == "methods":
        return import_module("imbbench.methods")
    if name in _MODULE_OF:
        return getattr(import_module(f"imbbench.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module 'imbbench' has no attribute {name!r}")
