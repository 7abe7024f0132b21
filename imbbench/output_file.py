"""Writes a file whole or not at all, and never in place of one that imbbench did not write."""

import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from imbbench.errors import InputError

_END_BYTES = 2**16


class Output(NamedTuple):
    """A kind of file that imbbench writes."""

    name: str
    """As in "this is no report that imbbench wrote"."""
    recognises: Callable[[Path], bool]


def marked(name: str, mark: bytes) -> Output:
    """The kind whose files hold `mark` near their start or their end."""

    def recognises(path: Path) -> bool:
        with path.open("rb") as file:
            start = file.read(_END_BYTES)
            file.seek(max(0, path.stat().st_size - _END_BYTES))
            return mark in start or mark in file.read()

    return Output(name, recognises)


def check_replaceable(path: Path, kind: Output) -> None:
    """`writing_whole` does this too. Call it first where long work comes before the writing."""
    if path.is_dir():
        raise InputError(f"{path}: that is a folder. Give a file's name.")
    if path.is_file() and path.stat().st_size and not kind.recognises(path):
        raise InputError(
            f"{path}: this is no {kind.name} that imbbench wrote, so it is left as it is. "
            "Give another name, or move the file away."
        )
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if (path.is_file() or not path.exists()) and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{path}: {folder} is no folder that you can write to. Give another place.")


@contextmanager
def writing_whole(path: Path, kind: Output) -> Iterator[IO[bytes]]:
    """An earlier output of the same kind is replaced, and only if the block succeeds."""
    check_replaceable(path, kind)
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    with _removed_afterwards(partial):
        with partial.open("wb") as file:
            if path.exists():  # A file that was made private stays so.
                shutil.copymode(path, partial)
            yield file
        partial.replace(path)


@contextmanager
def _removed_afterwards(path: Path) -> Iterator[None]:
    """Also if a signal ends the process, which runs no `finally`."""

    def end(number: int, _frame: object) -> None:
        path.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    is_main = threading.current_thread() is threading.main_thread()
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if is_main and hasattr(signal, name)]
    unhandled = [number for number in endings if signal.getsignal(number) is signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, end)
    try:
        yield
    finally:
        path.unlink(missing_ok=True)
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
