"""Writes a document, or its tidy table, in the format asked for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from imbbench.analysis.document import Block
from imbbench.analysis.render.html import to_html
from imbbench.analysis.render.latex import to_latex
from imbbench.analysis.render.markdown import to_markdown
from imbbench.analysis.render.text import to_text
from imbbench.results.files import as_spreadsheet_text

if TYPE_CHECKING:
    import pandas as pd


def render(blocks: Sequence[Block], form: str) -> str:
    return {"text": to_text, "markdown": to_markdown, "latex": to_latex, "html": to_html}[form](blocks)


def to_csv(frame: "pd.DataFrame") -> str:
    safe = frame.map(lambda value: as_spreadsheet_text(value) if isinstance(value, str) else value)
    return safe.to_csv(index=False, lineterminator="\n").rstrip("\n")
