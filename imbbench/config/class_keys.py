"""Parameters that name classes, such as `class_weight`. Methods get codes, so their keys are translated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from imbbench.config.spec import Spec
from imbbench.errors import InputError
from imbbench.model import Recipe, Step
from imbbench.terms import listed
from imbbench.yaml_file import names_classes

_ROLES = ("negative", "positive")
# What a key means whatever the data. YAML reads the last six as truth values, which equal 0 and 1.
_FIXED_MEANINGS = {"negative": 0, "positive": 1, "0": 0, "1": 1}
_FIXED_MEANINGS |= {"false": 0, "true": 1, "no": 0, "yes": 1, "off": 0, "on": 1}


def _plain(key: Any) -> str:
    """1, 1.0 and '1' are one key, and so are 'Yes' and 'yes'."""
    text = str(key).strip().casefold()
    try:
        return repr(float(text)).removesuffix(".0")
    except ValueError:
        return text


def has_class_keys(step: Step) -> bool:
    def within(key: str, value: Any) -> bool:
        if isinstance(value, Recipe):
            return any(within(*item) for item in value.params.items())
        if isinstance(value, list | tuple):
            return any(within(key, item) for item in value)
        return names_classes(key) and isinstance(value, dict)

    return within("", step.recipe) or any(within(*item) for item in step.tune.items())


@dataclass(frozen=True)
class ClassKeys:
    classes: Sequence[str]
    """The label of each code."""
    labels: Sequence[str]
    """Every label in the data. There are more than `classes` where one is set against the rest."""

    def translate(self, spec: Spec) -> Spec:
        if spec.step is None:
            return spec
        tune = {key: [self._value(key, value) for value in values] for key, values in spec.step.tune.items()}
        step = replace(spec.step, recipe=self._value("", spec.step.recipe), tune=tune)
        return spec if repr(step) == repr(spec.step) else replace(spec, step=step)

    def _value(self, key: str, value: Any) -> Any:
        if isinstance(value, Recipe):
            return replace(
                value, params={name: self._value(name, item) for name, item in value.params.items()}
            )
        if names_classes(key) and isinstance(value, dict):
            return dict(zip(self.codes(key, list(value)), value.values(), strict=True))
        if key.endswith("sampling_strategy") and isinstance(value, list):
            return self.codes(key, value)
        if isinstance(value, list | tuple):
            return type(value)(self._value("", item) for item in value)
        return value

    def _own_code(self, key: Any) -> int | None:
        """The class that the key names as one of the data's own labels."""
        exact = [label for label in self.labels if label == str(key)]
        label = next(iter(exact or [label for label in self.labels if _plain(label) == _plain(key)]), None)
        if label is None:
            return None
        return self.classes.index(label) if label in self.classes else 0

    def codes(self, parameter: str, keys: list[Any]) -> list[int]:
        own = [self._own_code(key) for key in keys]
        fixed = [_FIXED_MEANINGS.get(_plain(key)) if len(self.classes) == 2 else None for key in keys]
        # Beside `yes` or `no`, or a key that can only be a label, the others are labels too.
        are_labels = None not in own and (None in fixed or not {"0", "1", *_ROLES} & set(map(_plain, keys)))
        codes = []
        for key, own_code, fixed_code in zip(keys, own, fixed, strict=True):
            if own_code is not None and fixed_code not in (None, own_code) and not are_labels:
                raise InputError(self._ambiguity(parameter, key, own_code))
            if own_code == 0 and fixed_code != 0 and len(self.labels) > len(self.classes):
                raise InputError(
                    f"in `{parameter}`, '{key}' is only one of the labels that form the negative class. "
                    "Write `negative` for all of them."
                )
            code = fixed_code if own_code is None else own_code
            if code is None:
                roles = ", or `positive` and `negative`" if len(self.classes) == 2 else ""
                raise InputError(
                    f"in `{parameter}`, '{key}' is no class of the data. "
                    f"Use its labels, {listed(self.labels, 10)}{roles}."
                )
            if code in codes:
                raise InputError(f"`{parameter}` names the class '{self.classes[code]}' twice. Keep one.")
            codes.append(code)
        return codes

    def _ambiguity(self, parameter: str, key: Any, own_code: int) -> str:
        clear = "1 for the positive class and 0" if _plain(key) in _ROLES else "`positive` and `negative`"
        clear += " for the negative one" if _plain(key) in _ROLES else ""
        return (
            f"in `{parameter}`, the key {key} has two readings: the data's own label '{key}', which is the "
            f"{_ROLES[own_code]} class here, or the {_ROLES[1 - own_code]} class ('{self.classes[1 - own_code]}'), "
            f"which {key} stands for in any config. Write {clear} instead."
        )
