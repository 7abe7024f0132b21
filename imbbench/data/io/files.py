"""What every format's reader needs: its request, the file's bytes or text, and words for a failure."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import IO, Any

from imbbench.data import limits
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.spelling import match
from imbbench.data.parsing.table import match_column, match_names, select_columns
from imbbench.data.schema import Schema
from imbbench.errors import InputError, suggest
from imbbench.terms import listed

_CELLS_PER_CHUNK = 300_000
_CELLS_PER_TRAINING_CHUNK = 1_000_000
"""More, since training holds all of its chunks anyway, and each one has a fixed cost."""
_FEWEST_ROWS_PER_CHUNK = 200
_SIGNATURES = {".gz": rb"\x1f\x8b", ".bz2": rb"BZh\d1AY&SY", ".xz": rb"\xfd7zXZ\0", ".zip": rb"PK\x03\x04"}
_STREAMS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DOCUMENTATION = re.compile(
    r"(read_?me|licen[cs]e|copying|index)(\.txt)?|read_?me.*\.txt|.*\.(names|md|rst|pdf|html?|docx?)",
    re.IGNORECASE,
)
_WORKBOOK_PART = "[Content_Types].xml"


@dataclass(frozen=True)
class Request:
    options: ReadOptions
    schema: Schema | None = None
    """Training's, if these are new rows. Its names and types settle what otherwise takes many rows to judge."""
    text: tuple[str, ...] = ()
    """Columns to give as the text in the file."""
    chunk_size: int | None = None

    def chunk_rows(self, width: int) -> int:
        cells = _CELLS_PER_CHUNK if self.schema else _CELLS_PER_TRAINING_CHUNK
        return self.chunk_size or max(_FEWEST_ROWS_PER_CHUNK, cells // max(width, 1))

    def features(self, names: Sequence[str]) -> dict[str, str]:
        """The name that each of training's features has among a file's names."""
        return match_names(names, self.schema.names if self.schema else [])

    def label_column(self, names: Sequence[str]) -> str | None:
        """The column that will hold the labels, if the options are right. They are checked later."""
        options = self.options
        if self.schema:
            return next(iter(match_names(names, [self.schema.target or ""]).values()), None)
        if options.target is not None:
            return match_column(options.target, names)
        taken = select_columns(names, [*filter(None, (*options.drop, options.groups, options.time))])
        return next((name for name in reversed(names) if name not in taken), None)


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


def open_bytes(path: Path, member: str | None) -> IO[bytes]:
    """`member` chooses among the tables of a zip archive."""
    if (suffix := packing(path)) != ".zip":
        return _STREAMS[suffix](path) if suffix else path.open("rb")
    with zipfile.ZipFile(path) as archive:
        # macOS adds a hidden twin of every file.
        files = [name for name in archive.namelist() if not re.search(r"/$|(^|/)\.[^/]*$", name)]
        tables = [name for name in files if not _DOCUMENTATION.fullmatch(PurePosixPath(name).name)] or files
        if not (name := match(member or "", files) or (len(tables) == 1 and tables[0])):
            held = listed(map(repr, tables), 20) or "no file"
            raise InputError(f"{path}: the archive holds {held}. Name the table to read with `sheet`.")
        try:
            return archive.open(name)
        except RuntimeError:
            raise InputError(f"{path}: the archive has a password or is unusual. Unpack it first.") from None


def read_text(path: Path, options: ReadOptions, size: int | None = None) -> str:
    """All of the file, or its first lines up to about `size` characters."""
    with closing(utf8_blocks(path, options, size or 2**20, is_limited=not size)) as blocks:
        return b"".join(islice(blocks, 1 if size else None)).decode()


def utf8_blocks(
    path: Path, options: ReadOptions, size: int, skip: int = 0, is_limited: bool = True
) -> Generator[bytes, None, None]:
    """Whole lines in UTF-8, about `size` characters at a time, after the first `skip` lines."""
    # Latin-1 leaves every byte as it is, which is far quicker than decoding UTF-8 and encoding it again.
    is_utf8 = codecs.lookup(options.encoding).name == "utf-8"
    source, target = ("latin-1", "latin-1") if is_utf8 else (options.encoding, "utf-8")
    with io.TextIOWrapper(open_bytes(path, options.sheet), encoding=source, newline="") as stream:
        total = sum(map(len, islice(iter(stream.readline, ""), skip)))
        while text := stream.read(size):
            rest = stream.readline(limits.MAX_LINE_BYTES)
            if len(rest) == limits.MAX_LINE_BYTES:
                limit = f"the limit of {limits.MAX_LINE_BYTES / 2**20:g} MiB"
                raise InputError(f"{path}: a line is over {limit}. Save the table with one row to a line.")
            text += rest
            if is_limited:
                limits.check_bytes(path, max(total + len(text), path.stat().st_size))
            block = text.encode(target).removeprefix(b"" if total else codecs.BOM_UTF8)
            block.decode()  # refuses what is not UTF-8
            # Some programs pad a cell with NUL characters, which does no harm. Any other NUL hides lost text.
            if "\0" in text and (inner := re.search(r"\0[^\0\s,;|\"]", text)):
                stream.seek(0)
                line = stream.read(total + inner.start()).count("\n") + 1
                raise InputError(
                    f"{path}, line {line}: a cell holds a NUL character. If the file is Unicode text from "
                    "Excel, set `encoding` to utf-16. Otherwise it is damaged here, so export it again."
                )
            total += len(text)
            yield block.replace(b"\0", b"") if "\0" in text else block


def import_extra(path: Path, module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"{path}: reading it needs {module.partition('.')[0]}. In imbbench's folder run "
            f'`pip install ".[{extra}]"`, or save the table as CSV.'
        ) from None


@contextmanager
def open_for_library(path: Path, options: ReadOptions, kind: str) -> Iterator[IO[bytes]]:
    """Such libraries jump about in the file, have no one error for a damaged one, and warn of styles and the like."""
    file = open_bytes(path, options.sheet)
    if packing(path):
        with file as packed:
            file = io.BytesIO(content := packed.read(limits.MAX_BYTES + 1))
        limits.check_bytes(path, len(content))
    try:
        with file, warnings.catch_warnings(action="ignore"):
            yield file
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
        kind = {".zip": "zip", ".xz": "xz", ".bz2": "bzip2"}.get(path.suffix.lower(), "gzip")
        fault = f"the file is cut short, damaged or not {kind} ({error})"
        raise InputError(f"{path}: {fault}. Download or pack it again.") from None
    except FileNotFoundError:
        beside = sorted(other.name for other in path.parent.glob("*"))
        hint = suggest(path.name, beside) if beside else "Check the path."
        raise InputError(f"{path}: there is no such file or folder. {hint}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Check the path and its permissions.") from None
