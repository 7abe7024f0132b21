"""Reads a YAML file within limits, and points at the line of whatever is wrong in it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

import pydantic
import yaml

from imbbench.errors import InputError, suggest

MAX_BYTES = 256_000
MAX_VALUES = 100_000
MAX_DEPTH = 40

Place = Sequence[str | int]
Model = TypeVar("Model", bound=pydantic.BaseModel)

_TAG = "tag:yaml.org,2002:"
_RATIO = re.compile(r"[-+]?[\d._]+(:[\d._]+)+")


class _Loader(yaml.SafeLoader):
    """Reads `1e-5`, `None` and `010` as a Python user means them."""

    def construct_scalar(self, node: Any) -> Any:
        if isinstance(node, yaml.ScalarNode) and not node.style and _RATIO.fullmatch(node.value):
            first, _, second = node.value.partition(":")  # YAML reads 10:1 in base 60, as 601.
            raise InputError(
                f"{self.name}, line {node.start_mark.line + 1}: {node.value} is not a number. Write a ratio as one "
                f"number, such as 10 for 10:1 or 0.25 for 1:4. For a key and its value, write `{first}: {second}` "
                "with a space. For text, put it in quotes."
            )
        return super().construct_scalar(node)

    def construct_decimal(self, node: yaml.ScalarNode) -> int:
        return int(node.value) if node.value.isdigit() else self.construct_yaml_int(node)


_Loader.add_implicit_resolver(
    f"{_TAG}float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), "-+.0123456789"
)
_Loader.add_implicit_resolver(f"{_TAG}null", re.compile("None$"), "N")
_Loader.add_constructor(f"{_TAG}int", _Loader.construct_decimal)
_Loader.add_constructor(f"{_TAG}timestamp", _Loader.construct_yaml_str)  # type: ignore[type-var]


@dataclass(frozen=True)
class Document:
    content: Any
    source: str
    root: yaml.Node | None = None

    def error(self, place: Place, problem: str) -> InputError:
        line = f", line {_line_of(self.root, place)}" if self.root else ""
        path = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in place).lstrip(".")
        return InputError(f"{self.source}{line}: {path + ': ' if path else ''}{problem}")

    @contextmanager
    def blaming(self, *place: str | int) -> Iterator[None]:
        """An `InputError` in the block points at this place."""
        try:
            yield
        except InputError as error:
            raise self.error(place, str(error)) from None

    def validate(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.content)
        except pydantic.ValidationError as invalid:
            # A misspelt key also makes the right one missing, and the misspelling is the better clue.
            first = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
            raise self.error(_existing(self.content, first["loc"]), _explain(model, first)) from None


def read_yaml(path: Path, model: type[pydantic.BaseModel]) -> Document:
    """`model` tells which values are text. `Document.validate` checks the content against it."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a YAML file.") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes. Split it, or use `sweep`.")
    try:
        loader = _Loader(raw)
        loader.name = str(path)
        root = loader.get_single_node()
        if root is None:
            raise InputError(f"{path}: the file is empty. `imbbench init` writes a starter config.")
        _check_nodes(root, path)
        _keep_text(root, model)
        return Document(loader.construct_document(root), str(path), root)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        start = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
        raise InputError(
            f"{path}, line {line}: not valid YAML: {error.problem}{start}. "
            "Indent with spaces, close every bracket, and quote text that holds : # & * or !."
        ) from None
    except yaml.YAMLError:
        raise InputError(f"{path}: not UTF-8 text. Save it as plain text in UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path}: nested deeper than the limit of {MAX_DEPTH} levels. Flatten it.") from None
    except InputError:
        raise
    except (ValueError, KeyError) as error:
        raise InputError(f"{path}: a value cannot be read ({error}). Quote it, or correct it.") from None


def _check_nodes(root: yaml.Node, path: Path) -> None:
    """Walk the aliases as if they were written out, and stop at the limits."""
    stack, seen = [(root, 0)], 0
    while stack:
        node, depth = stack.pop()
        seen += 1 + (len(node.value) // 100 if isinstance(node, yaml.ScalarNode) else 0)
        if seen > MAX_VALUES or depth > MAX_DEPTH:
            raise InputError(
                f"{path}: with its aliases written out, it passes the limit of {MAX_VALUES:,} values "
                f"or {MAX_DEPTH} levels. Use fewer aliases, or split it."
            )
        if isinstance(node, yaml.SequenceNode):
            stack.extend((item, depth + 1) for item in node.value)
        elif isinstance(node, yaml.MappingNode):
            keys = set()
            for key, value in node.value:
                where = f"{path}, line {key.start_mark.line + 1}"
                if not isinstance(key, yaml.ScalarNode):
                    raise InputError(f"{where}: a key must be a plain word. Check the brackets.")
                if key.value in keys:
                    raise InputError(f"{where}: the key '{key.value}' is given twice. Keep one.")
                keys.add(key.value)
                stack.append((value, depth + 1))


def names_classes(parameter: str) -> bool:
    """Whether a mapping under this parameter has a key for each class."""
    return parameter.endswith(("class_weight", "class_weights", "sampling_strategy"))


def _kinds(annotation: Any) -> Iterator[Any]:
    """The types that a value may have, or the items of its list."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        if not any(isinstance(each, _Choice) for each in arguments):
            yield from _kinds(arguments[0])
    elif origin in (None, dict):
        yield annotation
    else:
        for argument in arguments:
            yield from _kinds(argument)


def _keys(annotation: Any) -> dict[str, Any]:
    """The keys that a mapping of this type may have, with their types."""
    fields = (each for kind in _kinds(annotation) for each in getattr(kind, "model_fields", {}).items())
    return {field.alias or name: field.annotation for name, field in fields}


def _as_text(node: yaml.Node) -> None:
    if node.tag != f"{_TAG}merge":
        node.tag, node.style = f"{_TAG}str", "'"  # type: ignore[attr-defined]


def _keep_text(node: yaml.Node, annotation: Any, key: str = "") -> None:
    """Text stays as it was typed: YAML would turn `positive: no` into False and `label: 1.10` into 1.1."""
    kinds = list(_kinds(annotation))
    keys = _keys(annotation)
    takes_text = (str in kinds or "name" in keys) and not {int, float, bool} & set(kinds)
    if Any in kinds:
        _keep_class_labels(node, key)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            if str in kinds and item.value in ("~", "null"):
                _as_text(item)
            _keep_text(item, annotation, key)
    elif isinstance(node, yaml.MappingNode):
        any_key = next((get_args(kind)[1] for kind in kinds if get_origin(kind) is dict), None)
        for name, value in node.value:
            if not _RATIO.fullmatch(name.value):
                _as_text(name)
            wanted = annotation if name.tag == f"{_TAG}merge" else any_key or keys.get(name.value)
            _keep_text(value, wanted, name.value)
    elif takes_text and node.value not in ("", "~", "null"):
        _as_text(node)


def _keep_class_labels(node: yaml.Node, parameter: str = "") -> None:
    """Among parameters, only the labels of classes stay as typed. A plain whole number loses nothing as one."""
    if isinstance(node, yaml.MappingNode):
        labels = [key for key, _ in node.value] if names_classes(parameter) else []
        for key, value in node.value:
            _keep_class_labels(value, key.value)
    elif isinstance(node, yaml.SequenceNode):
        is_list_of_classes = parameter.endswith("sampling_strategy")
        labels = [item for item in node.value if is_list_of_classes and item.tag == f"{_TAG}bool"]
        for item in node.value:
            _keep_class_labels(item, parameter)
    else:
        return
    for label in labels:
        if label.tag != f"{_TAG}merge" and not re.fullmatch(r"0|-?[1-9]\d*", label.value):
            label.tag = f"{_TAG}str"


def _line_of(node: yaml.Node, place: Place) -> int:
    mark = node.start_mark
    for step in place:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            node = node.value[step]
            mark = node.start_mark
        elif isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == step:
                    node, mark = value, key.start_mark
                    break
    return mark.line + 1


def _existing(content: Any, place: Place) -> Place:
    """The steps that the user wrote, without those that validation added on the way."""
    kept = []
    for step in place:
        in_list = isinstance(content, list) and isinstance(step, int) and step < len(content)
        if in_list or (isinstance(content, dict) and step in content):
            kept.append(step)
            content = content[step]
    return kept


def _keys_at(model: Any, place: Place) -> dict[str, Any]:
    """The keys, with their types, of the model that is expected at this place."""
    keys = _keys(model)
    for index, step in enumerate(place):
        if step in keys:
            return _keys_at(keys[str(step)], place[index + 1 :])
    return keys


def _explain(model: type[pydantic.BaseModel], error: Any) -> str:
    place, kind = error["loc"], error["type"]
    if kind == "extra_forbidden":
        return f"unknown key. {suggest(place[-1], _keys_at(model, place[:-1]))}"
    if kind == "missing":
        return f"the key '{place[-1]}' is missing. Add it."
    if kind == "value_error":
        return str(error["ctx"]["error"])
    if kind == "too_short":
        return "it is empty. Give at least one entry."
    wanted = "should be `key: value` pairs" if kind in ("model_type", "dict_type") else error["msg"]
    return f"{wanted.removeprefix('Input ')}, not {repr(error['input'])[:60]}."


class Strict(pydantic.BaseModel):
    """A part of a YAML file, in which an unknown key is an error."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True)


class _Choice(pydantic.BeforeValidator):
    """Marks a word from a fixed list, where `None` is no word but the lack of one."""


def one_of(choices: Sequence[str], what: str) -> pydantic.BeforeValidator:
    """Accepts a choice in any letter case."""

    def choose(value: Any) -> str:
        word = str(value).strip().casefold()
        if word not in choices:
            raise ValueError(f"'{value}' is not {what}. {suggest(word, choices)}")
        return word

    return _Choice(choose)


def _listed(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(value) if isinstance(value, list | tuple | range) else [value]


LISTED = pydantic.BeforeValidator(_listed)
"""Accepts a single value where a list is due."""
