"""Turns a config's method entries into checked `Spec`s."""

import math
import sys
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import ValidationError

from imbbench.config.importing import Importer
from imbbench.config.load import LoadedConfig
from imbbench.config.schema import ClassifierEntry, MethodEntry, PartEntry
from imbbench.config.spec import Spec
from imbbench.errors import InputError, suggest
from imbbench.methods.libraries import booster_of, refuse_ignored, stopping_preset, with_preset
from imbbench.methods.parameters import check_parameters, parameters_of, takes_any_keyword
from imbbench.methods.registry import CLASSIFIERS, NO_RESAMPLER, RESAMPLERS, Method, method_of
from imbbench.model import Decision, Recipe, Step
from imbbench.model.settings import combinations
from imbbench.yaml_file import Place

_RANGES, _DEFAULT_TRIALS = ("uniform", "log", "int", "log-int"), 30
_PART_PARAMETERS = {"estimator", "base_estimator", "final_estimator", "sampler", "smote"}
_NAMED_PARTS_PARAMETERS = {"steps", "estimators"}
_REGISTRIES = {"resampler": RESAMPLERS, "classifier": CLASSIFIERS, "part": RESAMPLERS | CLASSIFIERS}
_NEEDED = {"resampler": ("fit_resample",), "classifier": ("fit", "predict"), "part": ("fit",)}


class Resolver:
    def __init__(self, loaded: LoadedConfig, importer: Importer) -> None:
        self._loaded, self._importer = loaded, importer
        self._has_imported = False
        """Whether the entry at hand, or a part of it, is named by `import`."""

    def specs(self, entry: MethodEntry, role: str, place: Place) -> list[Spec]:
        """One spec for each point of the entry's sweep, and one for each of its variants."""
        points = [point for grid in entry.sweep for point in combinations(grid)] or [{}]
        # What a user's module prints must not mix with the results.
        with self._loaded.document.blaming(*place), redirect_stdout(sys.stderr):
            specs = [self._spec(entry, role, point) for point in points]
            return specs + [self._variant(entry, role, specs[0], name) for name in entry.ablate]

    def _variant(self, entry: MethodEntry, role: str, method: Spec, name: str) -> Spec:
        """A parameter that the method tunes is fixed in the variant."""
        ablated = entry.ablate[name]
        tune = {key: values for key, values in entry.tune.items() if key not in ablated}
        changes = {"params": entry.params | ablated, "tune": tune, "trials": entry.trials if tune else None}
        try:
            spec = self._spec(entry.model_copy(update=changes), role, {})
        except InputError as error:
            raise InputError(f"in the variant '{name}', {error}") from None
        if spec.digest == method.digest:
            raise InputError(f"the variant '{name}' is {method.label} itself. Give it a value that differs.")
        return replace(spec, label=f"{method.family}({name})", variant=name, ablated=ablated)

    def _spec(self, entry: MethodEntry, role: str, point: dict[str, Any]) -> Spec:
        if role == "resampler" and not entry.import_ and str(entry.name).casefold() == NO_RESAMPLER:
            if entry.params or entry.sweep or entry.tune or entry.ablate or entry.label:
                raise InputError("`none` takes no parameters and no label. Remove them.")
            return Spec(NO_RESAMPLER, NO_RESAMPLER, NO_RESAMPLER, None, Method("", ""))
        if twice := [key for key, n in Counter([*entry.params, *point, *entry.tune]).items() if n > 1]:
            raise InputError(
                f"'{twice[0]}' is under more than one of `params`, `sweep` and `tune`. Keep one."
            )
        self._has_imported = False
        name, registered, recipe = self._recipe(entry, role, point)
        step = self._step(entry, recipe)
        for candidate in step.candidates:
            _check_parameters(name, step.recipe, candidate)
        decision = self._decision(entry, name, step) if isinstance(entry, ClassifierEntry) else Decision()
        family = entry.label or name
        values = ", ".join(f"{key}={_short(value)}" for key, value in point.items())
        label = f"{family}({values})" if point else family
        return Spec(label, name, family, step, registered, point, decision, self._has_imported)

    def _step(self, entry: MethodEntry, recipe: Recipe) -> Step:
        tune, ranges = {}, {}
        for key, values in sorted(entry.tune.items()):
            tune[key] = [self._value(key, value, entry) for value in values]
            if kind_and_ends := _as_range(key, tune[key]):
                ranges[key], tune[key] = kind_and_ends
        trials = entry.trials or (_DEFAULT_TRIALS if ranges else None)
        if trials:
            self._importer.require("optuna", "A search with `trials` or a range", extra="search")
        step = Step(recipe, tune, getattr(entry, "decompose", None), ranges, trials)
        return _with_booster_keys(step, entry) if isinstance(entry, ClassifierEntry) else step

    def _decision(self, entry: ClassifierEntry, name: str, step: Step) -> Decision:
        config = self._loaded.config
        metric, is_fixed = entry.tune_metric or config.tune_metric, isinstance(entry.threshold, float)
        built = (step.recipe.build(0, candidate) for candidate in step.candidates)
        if is_fixed and not (entry.calibrate or all(hasattr(each, "predict_proba") for each in built)):
            raise InputError(
                f"a fixed `threshold` is a probability, and {name} gives none. Add `calibrate: sigmoid`."
            )
        return Decision(metric, entry.calibrate, entry.threshold)

    def _recipe(self, entry: PartEntry, role: str, point: dict[str, Any]) -> tuple[str, Method, Recipe]:
        if entry.import_:
            self._has_imported = True
            name, path = entry.name or entry.import_.rpartition(".")[2], entry.import_
            cls = self._import_class(path, role)
            registered, preset = method_of(path), {}
        else:
            name = str(entry.name).strip().casefold()
            registered = _look_up(name, role)
            cls, preset = registered.load(), dict(registered.preset)
            path = registered.public_path
        given = with_preset(preset, entry.params | point, getattr(entry, "tune", ()))
        params = {key: self._value(key, value, entry) for key, value in sorted(given.items())}
        wants_codes = registered.categories and not entry.import_
        return name, registered, Recipe(path, params, self._importer.digest(cls, path), wants_codes)

    def _value(self, key: str, value: Any, owner: PartEntry) -> Any:
        """A parameter's value, with a recipe for each method that it names."""
        last = key.rpartition("__")[2]
        if last in _NAMED_PARTS_PARAMETERS and _is_named_parts(value):
            return [
                (name, part if part in ("passthrough", "drop") else self._part(key, part))
                for name, part in value
            ]
        if isinstance(value, dict) and "import" in value:
            return self._part(key, value)
        if type(value) in (list, tuple):
            return type(value)(self._value(f"{key}[]", item, owner) for item in value)
        # An imported class may mean something else by these parameters' names.
        is_foreign = owner.import_ and isinstance(value, str) and value.casefold() not in _REGISTRIES["part"]
        if last in _PART_PARAMETERS and isinstance(value, str | dict) and not is_foreign:
            return self._part(key, value)
        return _plain(key, value)

    def _part(self, key: str, value: Any) -> Recipe:
        try:
            entry = PartEntry.model_validate(value)
        except ValidationError:
            raise InputError(
                f"`{key}` takes a method: its `name` or `import`, and its `params` only."
            ) from None
        name, _, recipe = self._recipe(entry, "part", {})
        _check_parameters(name, recipe, {})
        return recipe

    def _import_class(self, path: str, role: str) -> type:
        cls = self._importer.load(path, "module.Class, such as my_methods.MyClass for my_methods.py")
        needed = _NEEDED["resampler" if role == "part" and hasattr(cls, "fit_resample") else role]
        needed = () if role == "part" and hasattr(cls, "is_value") else needed
        if not isinstance(cls, type) or not all(hasattr(cls, method) for method in needed):
            raise InputError(f"{path} is not a class with `{'` and `'.join(needed)}`. Name one that is.")
        return cls


def _with_booster_keys(step: Step, entry: ClassifierEntry) -> Step:
    if not (entry.early_stopping or entry.categories):
        return step
    key, recipe = "early_stopping" if entry.early_stopping else "categories", step.recipe
    if not booster_of(recipe.load()):
        raise InputError(f"`{key}` is for lightgbm, xgboost and catboost. Remove it, or name one of those.")
    if entry.decompose:
        raise InputError(f"`{key}` does not go with `decompose`, which a booster does not need. Remove one.")
    if entry.early_stopping:
        preset = stopping_preset(recipe.load(), [*recipe.params, *step.tune])
        recipe = replace(recipe, params=recipe.params | preset)
    return replace(step, recipe=recipe, early_stopping=entry.early_stopping, categories=entry.categories)


def _as_range(key: str, values: list[Any]) -> tuple[str, list[float]] | None:
    """The kind and the two ends, or None if the values are candidates to be tried as they are."""
    if len(values) != 1 or not isinstance(values[0], dict) or len(values[0]) != 1:
        return None
    kind, ends = str(*values[0]).casefold(), next(iter(values[0].values()))
    if not isinstance(ends, list | tuple):
        return None
    is_numeric = len(ends) == 2 and all(type(end) in (int, float) and math.isfinite(end) for end in ends)
    if kind not in _RANGES:
        if is_numeric and kind not in ("0", "1"):
            raise InputError(f"`{key}`: '{kind}' is no kind of range. {suggest(kind, _RANGES)}")
        return None
    if not (is_numeric and ends[0] < ends[1]):
        raise InputError(f"`{key}`: a range is two numbers, the smaller first, such as {{{kind}: [1, 100]}}.")
    if kind.startswith("log") and ends[0] <= 0:
        raise InputError(
            f"`{key}`: a logarithmic range must lie above 0. Raise its lower end, or use `uniform`."
        )
    if kind.endswith("int") and not all(isinstance(end, int) for end in ends):
        raise InputError(
            f"`{key}`: the ends of a range of whole numbers must be whole. Or use `uniform` or `log`."
        )
    return kind, list(ends if kind.endswith("int") else map(float, ends))


def _is_named_parts(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(pair, list | tuple) and len(pair) == 2 for pair in value
    )


def _plain(key: str, value: Any) -> Any:
    """Only plain data can be hashed for the cache, stored with the results and sent to any worker."""
    if isinstance(value, np.generic | np.ndarray | range):
        return np.asarray(value).tolist()
    if type(value) in (list, tuple):
        return type(value)(_plain(key, item) for item in value)
    if isinstance(value, dict):
        return {_plain(key, name): _plain(key, item) for name, item in value.items()}
    if value is None or isinstance(value, str | int | float):
        return value
    raise InputError(f"`{key}` is a {type(value).__name__}. Give numbers, text, lists or mappings.")


def _look_up(name: str, role: str) -> Method:
    registry = _REGISTRIES[role]
    if name in registry:
        return registry[name]
    if name in _REGISTRIES["part"]:
        other = "classifier" if name in CLASSIFIERS else "resampler"
        raise InputError(f"'{name}' is a {other}. Move it to `{other}s`.")
    what = "method" if role == "part" else role
    raise InputError(
        f"unknown {what} '{name}'. {suggest(name, registry)} "
        "`imbbench methods` lists them, and `import: module.Class` names any other."
    )


def _check_parameters(name: str, recipe: Recipe, candidate: dict[str, Any]) -> None:
    known, params = parameters_of(recipe.load()), recipe.params | candidate
    if not takes_any_keyword(known):
        for key in params:
            if key.partition("__")[0] not in known:
                raise InputError(f"{name} has no parameter '{key}'. {suggest(key, known)}")
    if recipe.takes_nominal_columns and "categorical_features" in params:
        raise InputError("`categorical_features` comes from the dataset's column types. Remove it.")
    ratio = params.get("sampling_strategy")
    if recipe.path.startswith("imblearn.") and isinstance(ratio, int | float) and ratio > 1:
        raise InputError(
            f"{name}: `sampling_strategy` is the number of minority rows for each majority row after resampling, "
            f"so it is at most 1. For {ratio:g} majority rows to each minority row, write {1 / ratio:.3g}."
        )
    try:
        method = recipe.build(0, candidate, nominal=[0])
        check_parameters(method)
        refuse_ignored(method, params)
    except (Exception, SystemExit) as error:
        fault = str(error).rstrip(".")
        raise InputError(
            f"{name}: {fault}{'' if fault.endswith('?') else '.'} Correct its `params`."
        ) from None


def _short(value: Any) -> str:
    if isinstance(value, dict) and set(value) in ({"name"}, {"import"}):
        return str(*value.values())
    return " ".join(str(value).split())
