"""Open a user's file, and say why when that fails."""

import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import IO, TextIO

import numpy as np

from imbbench.data import limits
from imbbench.data.io.packing import open_bytes, packing
from imbbench.errors import InputError, suggest


def open_text(path: Path, encoding: str) -> TextIO:
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    return io.TextIOWrapper(open_bytes(path), encoding=codec, newline="")


def open_seekable(path: Path) -> IO[bytes]:
    """For formats that jump about in their file, which is slow in a packed one."""
    if packing(path) is None:
        return path.open("rb")
    with open_bytes(path) as file:
        content = file.read(limits.MAX_BYTES + 1)
    limits.check_bytes(path, len(content))
    return io.BytesIO(content)


def count_lines(path: Path, encoding: str, is_streamed: bool = False) -> int:
    """About how many lines the file has. It is refused here, block by block, if it is too large or damaged.

    A streamed file is never held in memory, so it may have any size.
    """
    size = unbroken = feeds = returns = 0
    has_nul = False
    with open_bytes(path) as file:
        while block := file.read(2**18):
            size += len(block)
            if not is_streamed:
                limits.check_bytes(path, max(size, path.stat().st_size))
            has_nul = has_nul or b"\0" in block
            codes = np.frombuffer(block, np.uint8)
            feeds += int(np.count_nonzero(codes == ord("\n")))
            returns += int(np.count_nonzero(codes == ord("\r"))) if b"\r" in block else 0
            unbroken = 0 if b"\n" in block or b"\r" in block else unbroken + len(block)
            if unbroken >= limits.MAX_LINE_BYTES:
                raise InputError(
                    f"{path}: a line is over the limit of {limits.MAX_LINE_BYTES / 2**20:g} MiB. "
                    "Save the table with one row to a line."
                )
    if has_nul:
        _refuse_nul_in_cell(path, encoding)
    return max(feeds, returns)


def _refuse_nul_in_cell(path: Path, encoding: str) -> None:
    """Some programs pad a cell with NUL characters, which does no harm. Any other NUL hides lost text."""
    with open_text(path, encoding) as stream:
        for number, line in enumerate(stream, 1):
            if number == 1 and line.count("\0") > len(line) / 4:
                raise UnicodeError  # UTF-16 that was read as something else
            if "\0" in line and re.search(r"\0[^\0\s,;|\"]", line):
                raise InputError(
                    f"{path}, line {number}: a cell holds a NUL character, so the file is damaged here. "
                    "Correct the line, or export the file again."
                )


def import_extra(path: Path, module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"{path}: reading it needs {module.partition('.')[0]}. In imbbench's folder run "
            f'`pip install ".[{extra}]"`, or save the table as CSV.'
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
