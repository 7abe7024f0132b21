"""Python files beside a config. They are read once, so the code that is hashed is the code that runs, on any worker."""

import ast
import sys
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
            waiting.extend(_imports(name, source))
    return sources


def _read(name: str, root: Path, within: str) -> Source | None:
    parts = name.split(".")
    if parts[0] in sys.stdlib_module_names or (parts[0] == "imbbench" and not within):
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


def imported_packages(name: str, source: Source) -> set[str]:
    return {module.partition(".")[0] for module in _imports(name, source)}


def _imports(name: str, source: Source) -> Iterator[str]:
    package = name if source.is_package else name.rpartition(".")[0]
    for node in ast.walk(ast.parse(source.code, source.file)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield base
            yield from (f"{base}.{alias.name}" for alias in node.names)


class _Finder(MetaPathFinder, Loader):
    def __init__(self) -> None:
        self.sources: Sources = {}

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
            sys.modules.pop(name, None)
    for name in sources.keys() - _FINDER.sources.keys():
        sys.modules.pop(name, None)
    _FINDER.sources = dict(sources)
