"""GitHub-flavoured Markdown."""

import html
import re
import textwrap
from collections.abc import Sequence

from tabulate import tabulate

from imbbench.analysis.document import Block, Bullets, Entry, Figure, Heading, Paragraph, Score, Table

_EMPHASIS = {"": "{}", "best": "**{}**", "best-leaking": "*{}*"}


def to_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def escape(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]|~$#]", r"\\\g<0>", " ".join(text.split()))
    return html.escape(text, quote=False)


def _prose(text: str) -> str:
    """A line that starts like a list item would become one."""
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", escape(text))


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {escape(text)}"
        case Paragraph(text, is_command=True):
            return textwrap.indent(text, "    ")
        case Paragraph(text) | Figure(text):
            return _prose(text)
        case Bullets(title, items):
            lines = [f"### {escape(title)}\n"] if title else []
            for item in items:
                lines += [f"- {_prose(item.text)}", *(f"  - {_prose(detail)}" for detail in item.details)]
            return "\n".join(lines)
        case Table():
            parts = f"### {escape(block.numbered_title)}", grid(block), block.font_legend
            return "\n\n".join(filter(None, parts))


def grid(table: Table) -> str:
    return tabulate(
        [list(map(_cell, row)) for row in table.rows],
        list(map(escape, table.full_header)),
        tablefmt="pipe",
        disable_numparse=True,
        colalign=["left" if column < table.n_labels else "right" for column in range(len(table.header))],
    )


def _cell(entry: Entry) -> str:
    if isinstance(entry, Score):
        return _EMPHASIS[entry.mark].format(str(entry).replace("±", " ± "))
    return escape(str(entry))
