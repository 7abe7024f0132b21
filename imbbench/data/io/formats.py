"""Tell a file's format from its content. The suffix decides only how a damaged file is reported."""

import re
from pathlib import Path
from typing import Literal

from imbbench.data.io.files import open_text
from imbbench.data.io.packing import open_bytes, plain_name
from imbbench.errors import InputError

Format = Literal["delimited", "arff", "libsvm", "excel", "parquet"]

_DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat")
_BY_SUFFIX: dict[str, Format] = {
    ".arff": "arff",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".parquet": "parquet",
    ".pq": "parquet",
}
_BY_SIGNATURE: dict[bytes, Format] = {b"PK\x03\x04": "excel", b"PAR1\x15": "parquet"}
# Control characters, or the start of JSON, XML, HTML or PDF.
_NO_TABLE = re.compile(rb"[\x01-\x08\x0e-\x19]|\A(\xef\xbb\xbf)?\s*([{<]|\[\s*[\[{]|%PDF)")
_ARFF_HEADER = re.compile(r"^[ \t]*@(relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_LIBSVM_ROW = re.compile(r"^[ \t]*[-+]?[\d.]+([ \t]+qid:\d+)?[ \t]+\d+:[-+.\deE]+(\s+\d+:|\s*(#|$))", re.M)


def find_format(path: Path, encoding: str) -> Format:
    if path.is_dir():
        raise InputError(
            f"{path}: this is a folder. Name a file in it, or give KEEL's folds as `partitions`."
        )
    with open_bytes(path) as file:
        start = file.read(4096)
    for signature, kind in _BY_SIGNATURE.items():
        if start.startswith(signature):
            return kind
    suffix = plain_name(path).suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix not in _DELIMITED_SUFFIXES and encoding == "utf-8" and _NO_TABLE.search(start):
        raise InputError(
            f"{path}: this kind of file cannot be read. Save it as CSV in UTF-8, or as .xlsx, Parquet, "
            "ARFF or LIBSVM."
        )
    with open_text(path, encoding) as stream:
        text = stream.read(2**16)
    if _ARFF_HEADER.search(text):
        return "arff"
    return "libsvm" if _is_libsvm(text) else "delimited"


def _is_libsvm(text: str) -> bool:
    """A row of zeros is its label alone, so the first line that has more decides."""
    lines = (line for line in text.splitlines() if not re.fullmatch(r"\s*([-+]?[\d.]+\s*)?(#.*)?", line))
    return bool(_LIBSVM_ROW.match(next(lines, "")))
