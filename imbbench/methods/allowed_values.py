"""Checks on a parameter's value, which name the parameter and what it allows."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def require(name: str, value: Any, holds: bool, allowed: str) -> None:
    if not holds:
        raise ValueError(f"{name} must be {allowed}, not {value!r}.")


def require_above(name: str, value: Any, bound: float) -> None:
    require(name, value, _is_number(value) and value > bound, f"a number above {bound}")


def require_at_least(name: str, value: Any, bound: float) -> None:
    require(name, value, _is_number(value) and value >= bound, f"a number of at least {bound}")


def require_share(name: str, value: Any, *, zero_allowed: bool) -> None:
    holds = _is_number(value) and 0 <= value <= 1 and (zero_allowed or value > 0)
    require(name, value, holds, "a number from 0 to 1" if zero_allowed else "a number above 0 and at most 1")


def require_count(name: str, value: Any) -> None:
    holds = _is_number(value) and isinstance(value, Integral) and int(value) >= 1
    require(name, value, holds, "a whole number of at least 1")


def require_choice(name: str, value: Any, choices: Collection[str]) -> None:
    require(name, value, isinstance(value, str) and value in choices, f"one of {', '.join(choices)}")


def require_classifier(name: str, value: Any) -> None:
    holds = not isinstance(value, type) and hasattr(value, "fit") and hasattr(value, "predict")
    require(name, value, holds, "a classifier")


def require_kernel(kernel: Any, gamma: Any) -> None:
    require_choice("kernel", kernel, ("linear", "rbf", "poly", "sigmoid"))
    holds = gamma in ("scale", "auto") if isinstance(gamma, str) else _is_number(gamma) and gamma > 0
    require("gamma", gamma, holds, "scale, auto or a number above 0")
