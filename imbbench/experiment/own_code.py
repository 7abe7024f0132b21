"""Python files beside a config. They are read once, so the code that is hashed is the code that runs, on any worker."""

import ast
import sys
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType


@dataclass(frozen=True)
class Source:
    file: str
    code: bytes
    is_package: bool


Sources = dict[str, Source]

RESERVED = {
    *sys.stdlib_module_names,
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


def collect(module: str, root: Path, within: str = "") -> Sources:
    """The module, if it lies under `root`, and all that it imports there whose names start with `within`."""
    sources: Sources = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if not name or name in sources or not name.startswith(within):
            continue
        if source := _read(name, root, within):
            sources[name] = source
            waiting.append(name.rpartition(".")[0])
            waiting.extend(imports(name, source))
    return sources


def _read(name: str, root: Path, within: str) -> Source | None:
    parts = name.split(".")
    if parts[0] in RESERVED and not within:
        return None
    path = root.joinpath(*parts).absolute()
    for file, is_package in ((path / "__init__.py", True), (path.with_name(f"{path.name}.py"), False)):
        if file.is_file():
            return Source(str(file), file.read_bytes(), is_package)
    # A folder without __init__.py is a package too, but never in place of an installed one.
    if path.is_dir() and not _is_installed(parts[0]) and any(path.glob("*.py")):
        return Source(str(path / "__init__.py"), b"", True)
    return None


def _is_installed(name: str) -> bool:
    finders = (finder for finder in sys.meta_path if finder is not _FINDER)
    specs = (finder.find_spec(name, None) for finder in finders)
    return any(spec and spec.origin for spec in specs)


def imports(name: str, source: Source) -> Iterator[str]:
    package = name if source.is_package else name.rpartition(".")[0]
    for node in ast.walk(ast.parse(source.code, source.file)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            if node.level and not package:
                problem = "a relative import needs a package; leave out the dot"
                raise SyntaxError(problem, (source.file, node.lineno, 1, ""))
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield base
            yield from (f"{base}.{alias.name}" for alias in node.names)


class _Finder(MetaPathFinder, Loader):
    def __init__(self) -> None:
        self.sources: Sources = {}
        self.displaced: dict[str, ModuleType] = {}
        """The caller's own imports of the same names."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if (source := self.sources.get(fullname)) is None:
            return None
        spec = ModuleSpec(fullname, self, origin=source.file, is_package=source.is_package)
        spec.has_location = True
        return spec

    def exec_module(self, module: ModuleType) -> None:
        source = self.sources[module.__name__]
        exec(compile(source.code, source.file, "exec"), module.__dict__)


_FINDER = _Finder()


def activate(sources: Sources) -> None:
    """Make `import` serve these sources, in place of those served before."""
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    if not _FINDER.sources.items() <= sources.items():
        for name in _FINDER.sources:
            if getattr(sys.modules.get(name), "__loader__", None) is _FINDER:
                del sys.modules[name]
        sys.modules.update(_FINDER.displaced)
        _FINDER.sources, _FINDER.displaced = {}, {}
    for name in (sources.keys() - _FINDER.sources.keys()) & sys.modules.keys():
        _FINDER.displaced[name] = sys.modules.pop(name)
    _FINDER.sources = dict(sources)


def place_of(error: BaseException) -> str:
    """The innermost line of the user's files that the error passed through, or an empty string."""
    if isinstance(error, SyntaxError):
        return f" ({Path(error.filename or '').name}, line {error.lineno})"
    files = {source.file for source in _FINDER.sources.values()}
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    return f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
