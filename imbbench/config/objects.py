"""Turns the Python objects in a config into the entries that a YAML file would have."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import clone

from imbbench import own_code
from imbbench.config.pickling import as_module, public_path
from imbbench.config.schema import is_table
from imbbench.errors import InputError
from imbbench.methods.parameters import parameters_of


class Entries:
    def __init__(self) -> None:
        self.modules: own_code.OwnModules = {}
        """Those that hold the objects that no file does."""

    def of(self, key: str, value: Any) -> Any:
        """The value of one of a config's keys."""
        if key == "datasets":
            return _datasets(value)
        if key in ("resamplers", "classifiers"):
            return self._methods(value)
        if key == "methods":
            return [self._pair(each) for each in _listed(value)]
        if key == "metrics":
            return [self._metric(each) for each in _labelled(value)]
        return value

    def _methods(self, value: Any) -> list[Any]:
        """Objects of one class are told apart by their parameters."""
        given = _labelled(value)
        entries = list(map(self._method, given))
        counts = Counter(map(type, given))
        for each, entry in zip(given, entries, strict=True):
            if hasattr(each, "get_params") and counts[type(each)] > 1 and entry.get("params"):
                entry["label"] = " ".join(repr(each).split())[:200]
        return entries

    def _pair(self, pair: Any) -> Any:
        return {role: self._method(each) for role, each in pair.items()} if isinstance(pair, dict) else pair

    def _metric(self, entry: Any) -> Any:
        entry = {"import": entry} if callable(entry) else entry
        if isinstance(entry, dict) and callable(entry.get("import")):
            return entry | {"import": self._path(entry["import"])}
        return entry

    def _method(self, entry: Any) -> Any:
        if _is_plain(entry):
            return entry
        entry = dict(entry) if isinstance(entry, Mapping) else {"import": entry}
        if "params" in entry:
            entry["params"] = self._values(entry["params"])
        for key, depth in (("sweep", 1), ("tune", 1), ("ablate", 2)):
            if key in entry:
                entry[key] = self._values(entry[key], depth)
        method = entry.get("import")
        if not (_is_plain(method) or isinstance(method, type)):
            grids = [grid for key in ("sweep", "tune") for grid in _listed(entry.get(key, []))]
            own = {key: item for key, item in _parameters(method).items() if all(key not in g for g in grids)}
            entry["params"], method = self._values(own) | dict(entry.get("params", {})), type(method)
        return entry | {"import": self._path(method)} if isinstance(method, type) else entry

    def _values(self, values: Any, depth: int = 1) -> Any:
        """Parameters by name, which lie `depth` mappings deep."""
        if isinstance(values, list):
            return [self._values(each, depth) for each in values]
        if not isinstance(values, Mapping):
            return values
        return {key: self._values(v, depth - 1) if depth > 1 else self._value(v) for key, v in values.items()}

    def _value(self, value: Any) -> Any:
        if _is_plain(value):
            return value
        if type(value) in (list, tuple):
            return type(value)(map(self._value, value))
        is_entry = isinstance(value, dict) and value.keys() & {"name", "import"}
        if is_entry or (
            hasattr(value, "fit") and hasattr(value, "get_params") and not isinstance(value, type)
        ):
            return self._method(value)
        return {"import": self._path(value, is_parameter=True)}

    def _path(self, value: Any, is_parameter: bool = False) -> str:
        if not is_parameter and (path := public_path(value)):
            return path
        path, module = as_module(value, is_parameter)
        self.modules |= module
        return path


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return all(map(_is_plain, value.values() if isinstance(value, dict) else value))
    return value is None or isinstance(value, str | int | float | range | np.generic | np.ndarray)


def _listed(value: Any) -> list[Any]:
    return list(value) if type(value) in (list, tuple, np.ndarray) else [value]


def _labelled(value: Any) -> list[Any]:
    """`{"deep": Tree()}` gives each object its label."""
    if isinstance(value, dict) and not (_is_plain(value) or value.keys() & {"name", "import"}):
        return [
            {"label": label}
            | (each if isinstance(each, dict) else {"name" if _is_plain(each) else "import": each})
            for label, each in value.items()
        ]
    return _listed(value)


def _parameters(method: Any) -> dict[str, Any]:
    """Those that differ from the defaults. As with scikit-learn's `clone`, nothing else of the object is used."""
    name = type(method).__name__
    if not hasattr(method, "get_params"):
        raise InputError(
            f"a {name} object has no `get_params`, so it cannot be made afresh for each fold. Derive its class from "
            'scikit-learn\'s BaseEstimator, or give the class itself: {"import": MyClass, "params": {...}}.'
        )
    try:
        clone(method)
        params = method.get_params(deep=False)
    except Exception as error:
        raise InputError(
            f"{name} cannot be made afresh for each fold ({error}). Its constructor must store each parameter "
            "unchanged, under its own name."
        ) from None
    defaults = {key: each.default for key, each in parameters_of(method.__class__).items()}
    return {
        key: value for key, value in params.items() if key not in defaults or _differ(value, defaults[key])
    }


def _differ(value: Any, default: Any) -> bool:
    return value is not default and not (_is_plain(value) and repr(value) == repr(default))


def _datasets(value: Any) -> Any:
    """A table alone, in a list, or in a mapping under its name."""

    def entry(given: Any, name: str) -> Any:
        given = given if isinstance(given, str | dict | None) else {"data": given}
        return {"name": name} | given if isinstance(given, dict) and "data" in given else given

    # {"data": frame, "target": "left"} is one entry.
    if isinstance(value, dict) and not _holds_table(value) and any(map(_holds_table, value.values())):
        return [
            entry(each, str(name))
            if _holds_table(each)
            else {"label": name} | (each if isinstance(each, dict) else {"name": each})
            for name, each in value.items()
        ]
    given = [value] if is_table(value) or getattr(value, "ndim", 1) > 1 else _listed(value)
    return [entry(each, f"data-{number}" if given[1:] else "data") for number, each in enumerate(given, 1)]


def _holds_table(value: Any) -> bool:
    return is_table(value.get("data") if isinstance(value, dict) else value)
