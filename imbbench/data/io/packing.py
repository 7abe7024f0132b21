"""Open a file's bytes, whether it is plain, compressed or the one table in a zip archive."""

import bz2
import gzip
import lzma
import re
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO, Any

from imbbench.errors import InputError
from imbbench.terms import listed

_SIGNATURES = {".gz": rb"\x1f\x8b", ".bz2": rb"BZh\d1AY&SY", ".xz": rb"\xfd7zXZ\0", ".zip": rb"PK\x03\x04"}
_STREAMS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DOCUMENTATION = re.compile(
    r"(read_?me|licen[cs]e|copying|index)(\.txt)?|read_?me.*\.txt|.*\.(names|md|rst|pdf|html?|docx?)",
    re.IGNORECASE,
)
_WORKBOOK_PART = "[Content_Types].xml"


def plain_name(path: Path) -> Path:
    """The file's name without the suffix of its packing: t.csv for t.csv.gz."""
    return Path(path.stem if path.suffix.lower() in _SIGNATURES else path.name)


def packing(path: Path) -> str | None:
    """The usual suffix of the file's packing. A workbook is a zip archive too, but not a packed table."""
    if path.suffix.lower() in _SIGNATURES:
        return path.suffix.lower()
    with path.open("rb") as file:
        start = file.read(10)
    suffix = next((suffix for suffix, signature in _SIGNATURES.items() if re.match(signature, start)), None)
    if suffix != ".zip":
        return suffix
    if not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as archive:
        return None if {_WORKBOOK_PART, "mimetype"} & set(archive.namelist()) else suffix


def open_bytes(path: Path) -> IO[bytes]:
    suffix = packing(path)
    if suffix is None:
        return path.open("rb")
    if suffix != ".zip":
        return _STREAMS[suffix](path)
    with zipfile.ZipFile(path) as archive:
        try:
            return archive.open(_only_table(path, archive))
        except RuntimeError:
            raise InputError(
                f"{path}: the archive has a password, or an unusual compression. Unpack it first."
            ) from None


def _only_table(path: Path, archive: zipfile.ZipFile) -> str:
    # macOS adds a hidden twin of every file.
    files = [
        member.filename
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
    ]
    tables = [name for name in files if not _DOCUMENTATION.fullmatch(PurePosixPath(name).name)] or files
    if len(tables) != 1:
        raise InputError(
            f"{path}: the archive must hold one table, but holds {listed(map(repr, tables)) or 'no file'}. "
            "Unpack it, and give the path of the one to read."
        )
    return tables[0]
