"""Python files beside a config. They are read once, so the code that is hashed is the code that runs, on any worker."""

import ast
import sys
import sysconfig
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import decode_source, resolve_name
from pathlib import Path
from types import ModuleType


@dataclass(frozen=True)
class OwnModule:
    file: str
    code: bytes
    is_package: bool


OwnModules = dict[str, OwnModule]

NO_FILE = "<pickled>"
"""The `file` of a module that was made to hold one object."""
LIVE_OBJECTS: dict[str, object] = {}
"""By such a module's name. Unpickling a class in its own process would replace the methods of the original."""

RESERVED = {
    *sys.stdlib_module_names,
    "__main__",
    "imbbench",
    "imblearn",
    "joblib",
    "numba",
    "numpy",
    "pandas",
    "scipy",
    "sklearn",
}
"""A worker needs these itself, so no file may take their place."""


_OWN_FOLDERS = (Path(__file__).parent, Path(sysconfig.get_path("stdlib")))


def is_library(path: Path) -> bool:
    """Whether it is part of Python, imbbench or an installed package, and so none of the user's own."""
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return is_installed or any(map(path.is_relative_to, _OWN_FOLDERS))


def collect(module: str, root: Path, within: str = "") -> OwnModules:
    """The module, if it lies under `root`, and all that it imports there whose names start with `within`."""
    sources: OwnModules = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if not name or name in sources or not name.startswith(within):
            continue
        if source := _read(name, root, within):
            sources[name] = source
            waiting.append(name.rpartition(".")[0])
            waiting.extend(_imports(name, source))
    return sources


def by_relative_path(sources: OwnModules) -> dict[str, bytes]:
    """The code of each file, by its path from the config's folder."""
    return {
        name.replace(".", "/") + ("/__init__.py" if source.is_package else ".py"): source.code
        for name, source in sources.items()
        if Path(source.file).is_file()
    }


def _read(name: str, root: Path, within: str) -> OwnModule | None:
    parts = name.split(".")
    if parts[0] in RESERVED and not within:
        return None
    path = root.joinpath(*parts).absolute()
    for file, is_package in ((path / "__init__.py", True), (path.with_name(f"{path.name}.py"), False)):
        if file.is_file():
            return OwnModule(str(file), file.read_bytes(), is_package)
    # A folder without __init__.py is a package too, but never in place of an installed one.
    if path.is_dir() and not _is_installed(parts[0]) and any(path.glob("*.py")):
        return OwnModule(str(path / "__init__.py"), b"", True)
    return None


def _is_installed(name: str) -> bool:
    finders = (finder for finder in sys.meta_path if finder not in (_FINDER, _FOLDER_FINDER))
    specs = (finder.find_spec(name, None) for finder in finders)
    return any(spec and spec.origin for spec in specs)


def imports_of(sources: OwnModules) -> Iterator[str]:
    return (module for each in sources.items() for module in _imports(*each))


def _imports(name: str, source: OwnModule) -> Iterator[str]:
    package = name if source.is_package else name.rpartition(".")[0]
    for node in ast.walk(ast.parse(source.code, source.file)):
        match node:
            case ast.Call(
                ast.Attribute(attr="import_module") | ast.Name("import_module"), [ast.Constant(str(module))]
            ):
                yield module
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            if node.level and not package:
                problem = "a relative import needs a package; leave out the dot"
                raise SyntaxError(problem, (source.file, node.lineno, 1, ""))
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield base
            yield from (f"{base}.{alias.name}" for alias in node.names)


class _Loader(Loader):
    def __init__(self, source: OwnModule) -> None:
        self._source = source

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in LIVE_OBJECTS:
            vars(module)["_object"] = LIVE_OBJECTS[module.__name__]
        path_before = list(sys.path)
        try:
            exec(compile(self._source.code, self._source.file, "exec"), module.__dict__)
        finally:
            _FOLDER_FINDER.added_to_path += [entry for entry in sys.path if entry not in path_before]

    def get_source(self, name: str) -> str:
        """For tracebacks on a machine that does not have the file."""
        return decode_source(self._source.code)


def _spec(name: str, source: OwnModule) -> ModuleSpec:
    spec = ModuleSpec(name, _Loader(source), origin=source.file, is_package=source.is_package)
    spec.has_location = True
    return spec


class _Finder(MetaPathFinder):
    def __init__(self) -> None:
        self.sources: OwnModules = {}
        self.displaced: dict[str, ModuleType] = {}
        """The caller's own imports of the same names."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return _spec(fullname, self.sources[fullname]) if fullname in self.sources else None


class _FolderFinder(MetaPathFinder):
    """The last resort, for a module beside the config whose name is only computed when a method runs."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self.served: OwnModules = {}
        self.added_to_path: list[str] = []
        self._modules_before: set[str] = set()

    def move_to(self, folder: Path | None) -> None:
        """Undoes what the last folder's code did to `import`, since another config may use the same names."""
        if self.folder:
            sys.path[:] = [entry for entry in sys.path if entry not in self.added_to_path]
            new = {name: sys.modules[name] for name in sys.modules.keys() - self._modules_before}
            # Only pure Python can be imported twice.
            kept = {name.partition(".")[0] for name, module in new.items() if not _is_own_python(module)}
            kept |= RESERVED | {name.partition(".")[0] for name in self._modules_before}
            for name in new:
                if name.partition(".")[0] not in kept or name in self.served:
                    del sys.modules[name]
        self.folder, self.served, self.added_to_path = folder, {}, []
        self._modules_before = set(sys.modules) - _FINDER.sources.keys()

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        source = _read(fullname, self.folder, "") if self.folder else None
        if source is None:
            return None
        self.served[fullname] = source
        return _spec(fullname, source)


def _is_own_python(module: object) -> bool:
    """A folder without __init__.py counts as such, and its modules decide."""
    spec = getattr(module, "__spec__", None)
    if spec is None or spec.origin is None:
        return spec is not None
    return spec.origin.endswith(".py") and not is_library(Path(spec.origin))


_FINDER, _FOLDER_FINDER = _Finder(), _FolderFinder()


def activate(sources: OwnModules, folder: Path | None = None) -> None:
    """Make `import` serve these sources and then the folder's files, in place of those served before."""
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
        sys.meta_path.append(_FOLDER_FINDER)
    if folder != _FOLDER_FINDER.folder:
        _FOLDER_FINDER.move_to(folder)
    if not _FINDER.sources.items() <= sources.items():
        for name in _FINDER.sources:
            if isinstance(getattr(sys.modules.get(name), "__loader__", None), _Loader):
                del sys.modules[name]
        sys.modules.update(_FINDER.displaced)
        _FINDER.sources, _FINDER.displaced = {}, {}
    for name in (sources.keys() - _FINDER.sources.keys()) & sys.modules.keys():
        _FINDER.displaced[name] = sys.modules.pop(name)
    _FINDER.sources = dict(sources)


def active_sources() -> OwnModules:
    """All of the user's modules that `import` serves, or has found in the folder."""
    return _FINDER.sources | _FOLDER_FINDER.served


def place_of(error: BaseException) -> str:
    """The innermost line of the user's files that the error passed through, or an empty string."""
    if isinstance(error, SyntaxError):
        return f" ({Path(error.filename or '').name}, line {error.lineno})"
    files = {source.file for source in _FINDER.sources.values()} - {NO_FILE}
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    return f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
