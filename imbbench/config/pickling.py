"""Makes a module of a Python object that no file holds, such as a class from a notebook, so that workers get it.

The module is named by a digest of the object's code and state. A pickle cannot serve for that, since it
differs each time that a cell is run.
"""

import copyreg
import dis
import sys
import uuid
from collections.abc import Iterator
from functools import cached_property
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import cloudpickle

from imbbench import own_code
from imbbench.errors import InputError
from imbbench.results.digest import digest

_PREFIX, _UNKNOWN = "notebook_", "unknown_"
# Python adds these to a class as it is used, or they only say where it was defined.
_INCIDENTAL = {"__annotations__", "__dict__", "__firstlineno__", "__slotnames__", "__weakref__", "_abc_impl"}
_MODULE = """\
import copy, pickle

def _imports():
    pass{imports}

if "_object" not in globals():
    _object = pickle.loads({pickled!r})

{definition}
"""
# A recipe builds a parameter by calling a class.
_VALUE = """\
class {name}:
    is_value = True

    def __new__(cls):
        return copy.deepcopy(_object)"""


def public_path(value: Any) -> str | None:
    """The shortest `module.name` by which another process can import a class or a function."""
    name, module = getattr(value, "__name__", ""), sys.modules.get(getattr(value, "__module__", ""))
    if not getattr(module, "__spec__", None) or value.__module__ == "__main__":
        return None
    if getattr(module, name, None) is not value:
        return None
    parts = value.__module__.split(".")
    packages = (".".join(parts[:length]) for length in range(1, len(parts)))
    exporting = (each for each in packages if vars(sys.modules.get(each, sys)).get(name) is value)
    return f"{next(exporting, value.__module__)}.{name}"


def as_module(value: Any, is_parameter: bool) -> tuple[str, own_code.OwnModules]:
    """The `module.name` of the object, and that module."""
    name = getattr(value, "__name__", type(value).__name__).strip("<>")
    name = name if name.isidentifier() and name != "lambda" else "function"
    reader = _Reader()
    try:
        pickled = cloudpickle.dumps(value)
        module = reader.module_name(value) + ("_value" if is_parameter else "")
    except Exception as error:
        raise InputError(
            f"{name} cannot be sent to a worker ({error}). Take that out of it and of the variables that it uses, "
            "or define it in a file."
        ) from None
    code = _MODULE.format(
        imports="".join(f"\n    import {each}" for each in sorted(reader.modules)),
        pickled=pickled,
        definition=(_VALUE if is_parameter else "{name} = _object").format(name=name),
    )
    own_code.LIVE_OBJECTS[module] = value
    return f"{module}.{name}", {module: own_code.OwnModule(own_code.NO_FILE, code.encode(), is_package=False)}


def refuse_changed(modules: own_code.OwnModules) -> None:
    """A class reads its notebook's variables as they are now, and not as they were when it was measured."""
    for module in modules:
        value = own_code.LIVE_OBJECTS[module]
        if _UNKNOWN not in module and not module.startswith(_Reader().module_name(value)):
            name = getattr(value, "__name__", type(value).__name__)
            raise InputError(f"{name}, or something that it uses, has changed since. Run `benchmark` again.")


class _Reader:
    def __init__(self) -> None:
        self.modules: set[str] = set()
        """Those that the object refers to. They are hashed as a config's imports are."""
        self._seen: dict[int, tuple[Any, str]] = {}

    def module_name(self, value: Any) -> str:
        try:
            return _PREFIX + self._digest(value)[:16]
        except (TypeError, RecursionError):  # What cannot be read is never taken for the same again.
            return _PREFIX + _UNKNOWN + uuid.uuid4().hex

    def _digest(self, value: Any) -> str:
        if value is None or value is ... or type(value) in (bool, int, float, complex, str, bytes):
            return digest(type(value).__name__, value)
        if id(value) not in self._seen:
            self._seen[id(value)] = value, f"circle {getattr(value, '__qualname__', '')}"
            parts = list(map(self._digest, self._parts(value)))
            parts = sorted(parts) if isinstance(value, set | frozenset) else parts
            self._seen[id(value)] = value, digest(type(value).__name__, *parts)
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (list, tuple, set, frozenset):
            return list(value)
        if type(value) in (dict, MappingProxyType):
            return list(value.items())
        if isinstance(value, ModuleType):
            if value.__name__ == "__main__" or not value.__spec__:
                raise TypeError
            self.modules.add(value.__name__)
            return [value.__name__]
        if callable(value) and (path := public_path(value)):
            self.modules.add(path.rpartition(".")[0])
            return [path]
        if isinstance(value, type):
            own = {key: item for key, item in sorted(vars(value).items()) if key not in _INCIDENTAL}
            return [value.__name__, value.__bases__, type(value), own]
        if isinstance(value, FunctionType):
            return self._function_parts(value)
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars
            arguments = value.co_argcount, value.co_kwonlyargcount, value.co_flags
            return [value.co_code, value.co_consts, value.co_exceptiontable, names, arguments]
        if isinstance(value, staticmethod | classmethod | property | cached_property):
            return [getattr(value, key, None) for key in ("__func__", "fget", "fset", "func")]
        reduce = copyreg.dispatch_table.get(type(value))
        state = reduce(value) if reduce else value.__reduce_ex__(4)
        if isinstance(state, str):  # It is pickled by its name.
            if getattr(value, "__module__", None) == "__main__":
                raise ValueError(f"the decorator of {state} cannot be pickled")
            return [state]
        return [list(part) if isinstance(part, Iterator) else part for part in state]

    def _function_parts(self, function: Any) -> list[Any]:
        steps = list(_instructions(function.__code__))
        self.modules |= {step.argval for step in steps if step.opname == "IMPORT_NAME" and step.argval}
        names = sorted({step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")})
        # A library's function, such as a decorator's wrapper, is covered by its module.
        module = function.__globals__.get("__name__", "__main__")
        if module != "__main__" and module.partition(".")[0] in own_code.RESERVED:
            names = []
            self.modules.add(module)
        used = {name: function.__globals__[name] for name in names if name in function.__globals__}
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        return [
            function.__code__,
            function.__defaults__,
            function.__kwdefaults__,
            cells,
            used,
            vars(function),
        ]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)
