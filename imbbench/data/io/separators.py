"""What parts the cells of a text file's lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from imbbench.data.io.files import open_text
from imbbench.data.io.header import HEAD_ROWS
from imbbench.data.options import ReadOptions
from imbbench.errors import InputError

SEPARATORS = "\t;|,"
"""On a tie the earlier wins, since a comma is the likeliest to be part of a cell."""


def first_lines(path: Path, options: ReadOptions) -> list[str]:
    with open_text(path, options.encoding) as stream:
        lines = list(islice(stream, options.header or 0)) + stream.readlines(2**20)[:HEAD_ROWS]
    if not any(map(str.strip, lines)):
        raise InputError(f"{path}: the file is empty. Export it again.")
    return lines


def split_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The separator " " stands for any run of spaces and tabs."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \r\n") + line[len(line.rstrip("\r\n")) :] for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_separator(lines: list[str]) -> str | None:
    """The separator that cuts the most rows into the same number of cells. Spaces are the last resort."""
    text = "".join(lines)
    if '"' in text:
        # Quoted text is set aside first, since it may hold any separator and run over several lines.
        text = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"', "_", text)
    bare = [line for line in text.splitlines() if line.strip()]

    def agreeing(counts: Iterable[int]) -> int:
        return max(Counter(filter(None, counts)).values(), default=0)

    rows = {separator: agreeing(line.count(separator) for line in bare) for separator in SEPARATORS}
    best = max(SEPARATORS, key=rows.__getitem__)
    if rows[best] < len(bare):
        spaced = agreeing(len(line.split()) - 1 for line in bare)
        has_decimal_commas = best == "," and "," not in bare[0] and not re.search(r"\D,|,\D", text)
        if rows[best] < len(bare) / 2 < spaced or (has_decimal_commas and spaced == len(bare)):
            return " "
    return best if rows[best] else None
