"""Open a user's file, and say why when that fails."""

import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import IO

from imbbench.data import limits
from imbbench.data.io.packing import open_bytes, packing
from imbbench.errors import InputError, suggest


def text_blocks(
    path: Path, encoding: str, size: int, skip: int = 0, is_limited: bool = True
) -> Generator[str, None, None]:
    """Whole lines, about `size` characters at a time, after the first `skip` characters."""
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    with io.TextIOWrapper(open_bytes(path), encoding=codec, newline="") as stream:
        total = len(stream.read(skip))
        while block := stream.read(size):
            rest = stream.readline(limits.MAX_LINE_BYTES)
            if len(rest) == limits.MAX_LINE_BYTES:
                raise InputError(
                    f"{path}: a line is over the limit of {limits.MAX_LINE_BYTES / 2**20:g} MiB. "
                    "Save the table with one row to a line."
                )
            block += rest
            if is_limited:
                limits.check_bytes(path, max(total + len(block), path.stat().st_size))
            # Some programs pad a cell with NUL characters, which does no harm. Any other NUL hides lost text.
            if "\0" in block and (inner := re.search(r"\0[^\0\s,;|\"]", block)):
                stream.seek(0)
                line = stream.read(total + inner.start()).count("\n") + 1
                raise InputError(
                    f"{path}, line {line}: a cell holds a NUL character. If the file is Unicode text from "
                    "Excel, set `encoding` to utf-16. Otherwise it is damaged here, so export it again."
                )
            total += len(block)
            yield block.replace("\0", "") if "\0" in block else block


def open_seekable(path: Path) -> IO[bytes]:
    """For formats that jump about in their file, which is slow in a packed one."""
    if packing(path) is None:
        return path.open("rb")
    with open_bytes(path) as file:
        content = file.read(limits.MAX_BYTES + 1)
    limits.check_bytes(path, len(content))
    return io.BytesIO(content)


def import_extra(path: Path, module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"{path}: reading it needs {module.partition('.')[0]}. In imbbench's folder run "
            f'`pip install ".[{extra}]"`, or save the table as CSV.'
        ) from None


@contextmanager
def damage_explained(path: Path, kind: str) -> Iterator[None]:
    """The libraries for these formats have no one error for a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:300]
        raise InputError(
            f"{path}: the file is damaged, has a password or is no {kind} ({cause}). "
            "Export it again, or save it as CSV."
        ) from None


@contextmanager
def explained_failures(path: Path, encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        near = ""
        if isinstance(error, UnicodeDecodeError):
            near = f" near {error.object[max(error.start - 10, 0) : error.end + 10]!r}"
        raise InputError(
            f"{path}: the file is not {encoding} text{near}. Save it as UTF-8, or set `encoding`: "
            "cp1252 for Excel's CSV in Western languages, utf-16 for its Unicode text."
        ) from None
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, lzma.LZMAError) as error:
        packing = {".zip": "zip", ".xz": "xz", ".bz2": "bzip2"}.get(path.suffix.lower(), "gzip")
        raise InputError(
            f"{path}: the file is cut short, damaged or not {packing} ({error}). Download or pack it again."
        ) from None
    except FileNotFoundError:
        beside = sorted(other.name for other in path.parent.glob("*"))
        hint = suggest(path.name, beside) if beside else "Check the path."
        raise InputError(f"{path}: there is no such file or folder. {hint}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Check the path and its permissions.") from None
