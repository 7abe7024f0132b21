"""The check sums by which stored results and saved models know their data."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from imbbench.model.matrix import Matrix

Splits = Iterable[tuple[np.ndarray, np.ndarray]]


def digest(*parts: object) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes | memoryview) else repr(part).encode()
        hasher.update(hashlib.sha256(content).digest())
    return hasher.hexdigest()


def content_digest(data: "Matrix", partitions: Splits | None) -> str:
    """Covers the values, labels, groups, times and given partitions; no name or path."""
    arrays = [data.y, data.groups, *(rows for split in partitions or () for rows in split)]
    if data.times is not None:
        arrays += [None, np.unique(data.times, return_inverse=True)[1]]
    return digest(data.X.shape, data.n_numeric, data.X.data.cast("B"), *map(_as_bytes, arrays))


def splits_digest(splits: Splits) -> str:
    return digest(*(_as_bytes(rows) for split in splits for rows in split))


def _as_bytes(whole_numbers: np.ndarray | None) -> bytes | None:
    return None if whole_numbers is None else np.asarray(whole_numbers, "<i8").tobytes()


def file_digest(path: Path) -> str:
    """Of a folder, it covers the names and contents of the files directly in it."""
    if path.is_dir():
        return digest(*((each.name, file_digest(each)) for each in sorted(path.iterdir()) if each.is_file()))
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
