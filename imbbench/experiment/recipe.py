"""How to build a method afresh, in a form that can be sent to a worker."""

import inspect
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from itertools import product
from typing import Any

from imbbench.methods.registry import Method


@dataclass(frozen=True)
class Recipe:
    path: str
    params: dict[str, Any]
    """A value may be another `Recipe`, or a list that holds some."""
    code_digest: str

    def load(self) -> type:
        module, name = self.path.rsplit(".", 1)
        return getattr(import_module(module), name)

    def build(self, seed: int, **overrides: Any) -> Any:
        cls = self.load()
        params = {key: _built(value, seed) for key, value in (self.params | overrides).items()}
        if params.get("random_state") is None and "random_state" in parameters_of(cls):
            params["random_state"] = seed
        nested = {key: params.pop(key) for key in list(params) if "__" in key}
        method = cls(**params)
        if nested:
            method.set_params(**nested)
        return method

    @property
    def takes_nominal_columns(self) -> bool:
        """SMOTE-NC works on the columns before they are one-hot encoded."""
        return self.path == "imblearn.over_sampling.SMOTENC"

    def describe(self) -> dict[str, Any]:
        return {"class": self.path, "params": described(self.params)}


@dataclass(frozen=True)
class Spec:
    """One resampler or classifier of an experiment: a config's entry, at one point of its sweep."""

    label: str
    name: str
    family: str
    """The label without the sweep's values."""
    recipe: Recipe | None
    """None for the resampler `none`."""
    registered: Method
    digest: str = ""
    swept: dict[str, Any] = field(default_factory=dict)
    tune: dict[str, list[Any]] = field(default_factory=dict)
    tune_metric: str = "auc"
    threshold: str | None = None
    calibrate: str | None = None

    @property
    def uses_inner_folds(self) -> bool:
        return bool(self.tune or self.threshold or self.calibrate)

    @property
    def candidates(self) -> list[dict[str, Any]]:
        return combinations(self.tune)


def _built(value: Any, seed: int) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(_built(item, seed) for item in value)
    return value.build(seed) if isinstance(value, Recipe) else deepcopy(value)


def combinations(grid: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def described(value: Any) -> Any:
    """The value in a form that JSON can hold."""
    if isinstance(value, Recipe):
        return value.describe()
    if isinstance(value, dict):
        return {str(key): described(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [described(item) for item in value]
    return value if value is None or isinstance(value, str | int | float) else str(value)


@cache
def parameters_of(cls: type) -> dict[str, inspect.Parameter]:
    parameters = dict(inspect.signature(cls).parameters)
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        # `**kwargs` usually go on to the parent class, whose `random_state` must be set as well.
        parent = cls.__mro__[1]
        return ({} if parent is object else parameters_of(parent)) | parameters
    return parameters
