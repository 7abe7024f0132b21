"""Open a user's file, and say why when that fails."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TextIO

import numpy as np

from imbbench.data import limits
from imbbench.errors import InputError, suggest


def open_text(path: Path, encoding: str) -> TextIO:
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    return io.TextIOWrapper(open_bytes(path), encoding=codec, newline="")


def count_lines(path: Path) -> int:
    """About how many lines the file has. It is refused here, block by block, if it is too large."""
    limits.check_bytes(path, path.stat().st_size)
    size = unbroken = feeds = returns = 0
    with open_bytes(path) as file:
        while block := file.read(2**18):
            size += len(block)
            limits.check_bytes(path, size)
            codes = np.frombuffer(block, np.uint8)
            feeds += int(np.count_nonzero(codes == ord("\n")))
            returns += int(np.count_nonzero(codes == ord("\r"))) if b"\r" in block else 0
            unbroken = 0 if b"\n" in block or b"\r" in block else unbroken + len(block)
            if unbroken >= limits.MAX_LINE_BYTES:
                raise InputError(
                    f"{path}: a line is over the limit of {limits.MAX_LINE_BYTES / 2**20:g} MiB. "
                    "Save the table with one row to a line."
                )
    return max(feeds, returns)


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
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(
            f"{path}: the file is cut short, damaged or not gzip ({error}). Download or pack it again."
        ) from None
    except FileNotFoundError:
        beside = sorted(other.name for other in path.parent.glob("*"))
        hint = suggest(path.name, beside) if beside else "Check the path."
        raise InputError(f"{path}: there is no such file or folder. {hint}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Check the path and its permissions.") from None


def open_bytes(path: Path) -> gzip.GzipFile | io.BufferedReader:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")
