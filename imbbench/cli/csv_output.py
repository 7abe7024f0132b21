"""Writes rows as CSV in which users' text stays text."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from imbbench.output_file import Output
from imbbench.results.files import CELL, as_spreadsheet_text

if TYPE_CHECKING:
    import pandas as pd

_SIGNED_NUMBER = re.compile(r"[-+]([\d.,]+([eE][-+]?\d+)?)?")
_SCORE_COLUMN = re.compile(r"(probability|score)(_.*)?", re.DOTALL)


def _holds_scored_rows(path: Path) -> bool:
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        header = next(csv.reader(file.read(2**16).splitlines(keepends=True)))
    if "prediction" not in header or header[: len(CELL)] == CELL:
        return False
    scores = header[header.index("prediction") + 1 :]
    return all(map(_SCORE_COLUMN.fullmatch, scores)) if scores else len(header) == 1


SCORED_ROWS = Output("file of scored rows", _holds_scored_rows)


def write_csv(tables: Iterable["pd.DataFrame"], file: IO[bytes]) -> None:
    """The tables as one, under the first one's header."""
    for position, table in enumerate(tables):
        texts = (name for name, dtype in table.dtypes.items() if dtype.kind not in "iufb")
        safe = table.assign(**{name: _inert_cells(table[name]) for name in texts}).rename(columns=_inert)
        text = safe.to_csv(index=False, header=not position, lineterminator="\n")
        if "\r" in text:  # Python before 3.13 leaves it unquoted, and it would then start a new row.
            text = safe.to_csv(
                index=False, header=not position, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
            )
        file.write(text.encode())


def _inert_cells(cells: "pd.Series") -> "pd.Series":
    return cells.map({text: _inert(text) for text in cells.dropna().unique()})


def _inert(text: Any) -> Any:
    """A label such as -1 or + is no formula, and must still equal the user's own."""
    return text if not isinstance(text, str) or _SIGNED_NUMBER.fullmatch(text) else as_spreadsheet_text(text)
