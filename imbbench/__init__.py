"""A leak-free benchmark for imbalanced classification."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from imbbench import methods
    from imbbench.api.experiments import benchmark, compare, run_experiment
    from imbbench.api.results import Results, load_results
    from imbbench.api.validating import evaluate
    from imbbench.data.load import load_dataset
    from imbbench.errors import InputError
    from imbbench.model.saving import load_model, save_model

__version__ = "0.3.0"
__all__ = [
    "InputError",
    "Results",
    "benchmark",
    "compare",
    "evaluate",
    "load_dataset",
    "load_model",
    "load_results",
    "methods",
    "run_experiment",
    "save_model",
]

# Imported on first use, so that `imbbench --help` loads no numeric library.
_MODULE_OF = {
    "InputError": "errors",
    "Results": "api.results",
    "benchmark": "api.experiments",
    "compare": "api.experiments",
    "evaluate": "api.validating",
    "load_dataset": "data.load",
    "load_model": "model.saving",
    "load_results": "api.results",
    "run_experiment": "api.experiments",
    "save_model": "model.saving",
}


def __getattr__(name: str) -> Any:
    if name == "methods":
        return import_module("imbbench.methods")
    if name in _MODULE_OF:
        return getattr(import_module(f"imbbench.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module 'imbbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
