"""The one way to declare and check parameters.

`base.with_parameters` maps each parameter of a class to an `Allowed` in its attribute `_allowed_values`, and its
`fit` starts with `check_parameters(self)`. A plan calls the same function before it has any data.
"""

import inspect
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Allowed:
    """The values that a parameter takes. `a | b` takes those of either."""

    description: str
    """It completes the sentence "n_estimators must be ..."."""
    accepts: Callable[[Any], bool]

    def __or__(self, other: "Allowed") -> "Allowed":
        return Allowed(
            f"{self.description}, or {other.description}",
            lambda value: self.accepts(value) or other.accepts(value),
        )


def check_parameters(estimator: Any) -> None:
    """Raise `ValueError` at the first bad parameter of `estimator`, or of an estimator nested in it.

    It needs no data. Estimators of scikit-learn and imbalanced-learn are held to their own constraints, and
    a class that declares none passes.
    """
    for name, allowed in getattr(type(estimator), "_allowed_values", {}).items():
        value = getattr(estimator, name)
        if not allowed.accepts(value):
            raise ValueError(f"{name} must be {allowed.description}, not {value!r}.")
    # scikit-learn has no public way to check parameters without fitting.
    if hasattr(type(estimator), "_parameter_constraints") and hasattr(estimator, "_validate_params"):
        estimator._validate_params()
    for nested in parts_of(estimator):
        check_parameters(nested)


def parts_of(estimator: Any) -> Iterator[Any]:
    """The estimators among its parameters. Not by `get_params`, which a user's class may lack or break."""
    for name in parameters_of(type(estimator)):
        yield from _estimators_in(getattr(estimator, name, None))


def takes_any_keyword(parameters: dict[str, inspect.Parameter]) -> bool:
    return any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())


def parameters_of(cls: type) -> dict[str, inspect.Parameter]:
    parameters = dict(inspect.signature(cls).parameters)
    if not takes_any_keyword(parameters):
        return parameters
    # `**kwargs` usually go on to the next class with a constructor, whose seed must be set as well.
    parent = next((base for base in cls.__mro__[1:-1] if "__init__" in vars(base)), None)
    return (parameters_of(parent) if parent else {}) | parameters


def _estimators_in(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):  # a pipeline's steps, say
        for item in value:
            yield from _estimators_in(item)
    elif _is_instance_with(value, "fit"):
        yield value


def _is_instance_with(value: Any, *methods: str) -> bool:
    return not isinstance(value, type) and all(hasattr(value, method) for method in methods)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _is_seed(value: Any) -> bool:
    if isinstance(value, Integral):
        return 0 <= int(value) < 2**32
    return value is None or value is np.random or isinstance(value, np.random.RandomState)


def above(low: float, *, at_most: float = math.inf) -> Allowed:
    upper_bound = f" and at most {at_most}" if math.isfinite(at_most) else ""
    return Allowed(
        f"a number above {low}{upper_bound}", lambda value: _is_number(value) and low < value <= at_most
    )


def at_least(low: float, *, at_most: float = math.inf) -> Allowed:
    description = (
        f"a number from {low} to {at_most}" if math.isfinite(at_most) else f"a number of at least {low}"
    )
    return Allowed(description, lambda value: _is_number(value) and low <= value <= at_most)


def one_of(*choices: str) -> Allowed:
    return Allowed(f"one of {', '.join(choices)}", lambda value: isinstance(value, str) and value in choices)


NONE = Allowed("None", lambda value: value is None)
BOOLEAN = Allowed("true or false", lambda value: isinstance(value, bool | np.bool_))
COUNT = Allowed(
    "a whole number of at least 1",
    lambda value: _is_number(value) and isinstance(value, Integral) and int(value) >= 1,
)
SEED = Allowed("a whole number from 0 to 2**32 - 1, a RandomState or None", _is_seed)
CLASSIFIER = Allowed("a classifier", lambda value: _is_instance_with(value, "fit", "predict"))
SAMPLING_STRATEGY = (
    one_of("auto", "majority", "not minority", "not majority", "all")
    | above(0, at_most=1)
    | Allowed("a dict of counts, or a function", lambda value: isinstance(value, dict) or callable(value))
)
OVER_SAMPLING_STRATEGY = one_of("minority") | SAMPLING_STRATEGY
