"""CSV, TSV and the like. The first rows show how the file is written; pandas then parses it block by block."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, filterfalse, islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from imbbench.data import limits
from imbbench.data.io.files import Request, read_text, utf8_blocks
from imbbench.data.io.layout import HEAD_ROWS, Grid, Layout, cut_tables
from imbbench.data.parsing.numbers import find_decimal, is_number
from imbbench.data.parsing.spelling import PLAIN_MARKS, quoted, tidy_row
from imbbench.data.parsing.table import Table, select_columns
from imbbench.errors import InputError

_SEPARATORS = "\t;|,"
"""On a tie the earlier wins, since a comma is the likeliest to be part of a cell."""
_NO_MARK = "\x01"
"""Until a file has shown its decimal mark, pandas is given this one, which leaves 1.234 as text."""
_THREADS = 2
_WIDE = 200


def read_delimited(path: Path, request: Request) -> Iterator[Table]:
    options = request.options
    start = io.StringIO(read_text(path, options, 2**20), newline="")
    lines = list(islice(start, (options.header or 0) + HEAD_ROWS))
    if not any(map(str.strip, lines)):
        raise InputError(f"{path}: the file is empty. Export it again.")
    separator = _choose_separator(path, lines, request)
    head = [tidy_row(row) for row in _split_rows(lines, separator)]
    limits.check_shape(path, 1, max(map(len, head)))
    layout = Layout(Table(str(path), may_group_with_points=separator != ","), head, request)
    is_padded = any(cell[:1] == " " for row in csv.reader(lines, delimiter=separator) for cell in row)
    parser = _Parser(path, separator, is_padded, layout)
    above = _split_rows(lines, separator)
    deque(islice(above, layout.skip), 0)
    size = request.chunk_rows(len(layout.names)) * sum(map(len, lines)) // len(lines)
    blocks = utf8_blocks(path, options, size, above.line_num, is_limited=request.schema is None)
    yield from cut_tables(parser.grids(blocks, layout.skip + 1), layout)


def _split_rows(lines: Iterable[str], separator: str) -> Any:
    """A `csv.reader`, which unlike pandas shows how many cells a row has. " " is any run of spaces and tabs."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \r\n") + line[len(line.rstrip("\r\n")) :] for line in lines)
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_BYTES))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _choose_separator(path: Path, lines: list[str], request: Request) -> str:
    found = request.options.separator or _find_separator(lines)
    if request.schema:
        # A few new rows may not show it, but training's names do. In one column, a comma is part of a cell.
        for separator in dict.fromkeys([found or "\t", *_SEPARATORS, " "]):
            for row in map(tidy_row, _split_rows(lines, separator)):
                if len(request.features(row)) == len(request.schema.columns):
                    return "\t" if len(row) == 1 and separator == "," else separator
        return found or "\t"
    if found is None:
        raise InputError(
            f"{path}: no comma, semicolon, tab, bar or space outside quotes parts "
            f"{quoted(lines[0].strip())} into columns. Name the character between cells with `separator`."
        )
    return found


def _find_separator(lines: list[str]) -> str | None:
    """The separator that cuts the most rows into the same number of cells. Spaces are the last resort."""
    # Quoted text is set aside first, since it may hold any separator and run over several lines.
    text = re.sub(r'"(?<![^\s,;|]")(?:[^"]|"")*"', "_", "".join(lines))
    bare = [line for line in text.splitlines() if line.strip()]

    def agreeing(counts: Iterable[int]) -> int:
        return max(Counter(filter(None, counts)).values(), default=0)

    rows = {separator: agreeing(line.count(separator) for line in bare) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=rows.__getitem__)
    if rows[best] < len(bare):
        spaced = agreeing(len(line.split()) - 1 for line in bare)
        has_decimal_commas = best == "," and "," not in bare[0] and not re.search(r"\D,|,\D", text)
        if rows[best] < len(bare) / 2 < spaced or (has_decimal_commas and spaced == len(bare)):
            return " "
    return best if rows[best] else None


def _has_padded_quote(block: bytes) -> bool:
    """Comparing pairs of bytes is quicker than `in`, and leaves the interpreter to the other threads."""
    pairs = (np.frombuffer(block, "<u2", (len(block) - at) // 2, at) for at in (0, 1))
    return b'"' in block and any((each == int.from_bytes(b' "', "little")).any() for each in pairs)


class _Parser:
    """Parses every block of one file alike. A column comes as numbers only if pandas can read all of it so."""

    def __init__(self, path: Path, separator: str, is_padded: bool, layout: Layout) -> None:
        self.path, self.separator, self.is_padded, self.layout = path, separator, is_padded, layout
        request, names = layout.request, layout.names
        columns = list(zip_longest(*layout.sample.values(), [""] * len(names), fillvalue=""))
        self.samples = dict(zip(names, columns, strict=False))
        text = set(select_columns(names, request.text + (() if request.schema else request.options.nominal)))
        voters = names
        if request.schema:
            found = request.features(names)
            units = {found.get(c.name): c.unit for c in request.schema.columns if c.kind == "number"}
            voters = [name for name in names if name in units]
            text |= {name for name in names if name not in units or units[name]}
        voted = find_decimal(chain.from_iterable(self.samples[name] for name in voters))
        self.decimal = layout.table.decimal = request.options.decimal or voted
        marks = {*PLAIN_MARKS, *(mark for mark in request.options.missing if not re.search(r"\d", mark))}
        # Longer whole numbers are ids, which a float would round.
        plain = re.compile(rf"[+-]?(\d{{1,15}}|\d*[{self.decimal or _NO_MARK}]\d+)([eE][+-]?\d+)?")
        words = {name: set(filterfalse(plain.fullmatch, cells)) for name, cells in self.samples.items()}
        self.text = {at for at, name in enumerate(self.samples) if name in text or words[name] - marks}
        # pandas is slow to set up many marks for each of many columns. A mark that comes later is read as text.
        found_marks = {at: cells for at, cells in enumerate(words.values()) if at not in self.text}
        self.marks = found_marks if len(names) >= _WIDE else dict.fromkeys(found_marks, marks)

    def grids(self, blocks: Iterator[bytes], number: int) -> Iterator[Grid]:
        """`number` is the first row's. A block that ends inside a quoted cell is joined to the next."""
        unfinished = b""
        for block, parsed in self._parsed_ahead(blocks):
            if unfinished:
                block = unfinished + block
            cells = self._parse(block) if unfinished else parsed.result()
            unfinished = block if cells is None else b""
            if cells is not None:
                yield self._measure(block, cells.set_axis(pd.RangeIndex(number, number + len(cells))))
                number += len(cells)
            elif len(block) > 4 * limits.MAX_LINE_BYTES:
                break
        if unfinished:
            raise InputError(
                f"{self.path}, row {number + sum(1 for _ in self._rows(unfinished.splitlines(True))) - 1}: "
                'a quote (") opens a cell and is never closed. Close it, or delete it.'
            )

    def _parsed_ahead(self, blocks: Iterator[bytes]) -> Iterator[tuple[bytes, Future[pd.DataFrame | None]]]:
        with ThreadPoolExecutor(_THREADS) as pool:
            ahead: deque[tuple[bytes, Future[pd.DataFrame | None]]] = deque()
            for block in blocks:
                ahead.append((block, pool.submit(self._parse, block)))
                if len(ahead) > _THREADS:
                    yield ahead.popleft()
            yield from ahead

    def _rows(self, lines: Iterable[bytes]) -> Any:
        return _split_rows(map(bytes.decode, lines), self.separator)

    def _parse(self, block: bytes, width: int = 0) -> pd.DataFrame | None:
        """None if the block ends inside a quoted cell."""
        positions = range(width or len(self.samples))
        # A made-up first row fixes the width, and keeps text such as 007 or TRUE from being converted.
        first = self.separator.join('"x"' if at in self.text else '"0"' for at in positions)
        # From pandas 3.1 on, the default keeps every digit.
        is_exact = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
        try:
            cells = pd.read_csv(
                io.BytesIO(f"{first}\n".encode() + block),
                sep=r"\s+" if self.separator == " " else self.separator,
                decimal=self.decimal or _NO_MARK,
                header=None,
                skip_blank_lines=False,  # so that rows keep their numbers
                # This slows pandas by a third. Without it, a stray space only makes a cell take the slow way.
                skipinitialspace=self.is_padded or _has_padded_quote(block),
                keep_default_na=False,
                na_values=dict.fromkeys(positions, ("",)) | self.marks,
                low_memory=False,
                **({} if is_exact else {"float_precision": "round_trip"}),
            )
        except pd.errors.ParserError as error:
            if "inside string" in str(error):
                return None
            if width:
                raise InputError(f"{self.path}: pandas cannot parse it ({error}). Export it again.") from None
            width = max(map(len, self._rows(block.splitlines(True))))
            limits.check_shape(self.path, block.count(b"\n"), width)
            return self._parse(block, width)
        # A copy joins the columns into few arrays, which speeds up every later step on a wide table.
        return cells.iloc[1:].copy(deep=len(positions) >= _WIDE)

    def _measure(self, block: bytes, cells: pd.DataFrame) -> Grid:
        """pandas fills a short row up with gaps, so rows that end in a gap or run on are split once more."""
        needed = self.layout.needed
        ends = cells.iloc[:, needed - 1 :].notna().to_numpy()
        doubted = np.flatnonzero(~ends[:, 0] | ends[:, 1:].any(axis=1))
        grid = Grid(cells, np.full(len(cells), needed), np.zeros(len(cells), dtype=bool))
        is_end = np.frombuffer(block, np.uint8) == ord("\n")
        has_lone_return = b"\r" in block and re.search(rb"\r(?!\n)", block)
        if np.count_nonzero(is_end) == len(cells) and block.endswith(b"\n") and not has_lone_return:
            starts = np.append(0, np.flatnonzero(is_end) + 1) if len(doubted) else doubted
            records = [block[a:b] for a, b in zip(starts[doubted], starts[doubted + 1], strict=True)]
        else:
            lines = block.splitlines(True)
            lines = lines if len(lines) == len(cells) else list(self._records(lines, cells.index[0]))
            records = [lines[at] for at in doubted]
        rows = [(len(row), not "".join(row).strip()) for row in self._rows(records)]
        grid.widths[doubted], grid.is_empty[doubted] = np.reshape(rows, (-1, 2)).T
        return grid

    def _records(self, lines: list[bytes], first: int) -> Iterator[bytes]:
        """Each row's text, if some take several lines. Two stray quotes make one cell of the rows between."""
        reader, start = self._rows(lines), 0
        for number, _ in enumerate(reader, first):
            spanned, start = lines[start : reader.line_num], reader.line_num
            if len(spanned) > 1 and 2 * sum(map(self._is_row, spanned)) > len(spanned):
                raise InputError(
                    f'{self.path}: a quote (") in row {number} is not closed until row {number + len(spanned) - 1}, '
                    "which makes one cell of the rows between. Delete both quotes. If this is one cell, take "
                    "out its line breaks."
                )
            yield b"".join(spanned)

    def _is_row(self, line: bytes) -> bool:
        """Whether the line has a row's width, and most of the numbers and categories that the first rows have."""
        cells = tidy_row(next(self._rows([line.replace(b'"', b"")]), []))
        fits = [
            is_number(cell) if is_number(sample[0]) else cell in sample
            for cell, sample in zip(cells, self.samples.values(), strict=False)
            if is_number(sample[0]) or (sample[0] and sample.count(sample[0]) > 1)
        ]
        return len(cells) >= self.layout.needed > 1 and 2 * sum(fits) > len(fits)
