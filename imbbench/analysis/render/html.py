"""HTML for the body of a page. Whatever a block says stays text."""

import base64
from collections.abc import Sequence
from html import escape

from imbbench.analysis.document import Block, Bullets, Entry, Figure, Heading, Paragraph, Score, Table


def to_html(blocks: Sequence[Block]) -> str:
    return "\n".join(map(_block, blocks))


def _tag(name: str, inner: str, css: str = "") -> str:
    """Nothing, if there is nothing inside and it is no cell of a table."""
    attribute = f' class="{css}"' if css else ""
    return f"<{name}{attribute}>{inner}</{name}>" if inner or name in ("td", "th") else ""


def _scrolling(inner: str) -> str:
    return f'<div class="scroll" tabindex="0">{inner}</div>'


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return _tag("h3", escape(text))
        case Paragraph(text, is_command, is_caution):
            return _tag("pre" if is_command else "p", escape(text), "caution" if is_caution else "")
        case Bullets(title, items):
            lines = (
                _tag("li", escape(item.text) + "".join(_tag("small", escape(text)) for text in item.details))
                for item in items
            )
            return _tag("h4", escape(title)) + _tag("ul", "\n".join(lines))
        case Figure(title, png):
            source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
            return _scrolling(f'<img alt="{escape(title)}" src="{source}">')
        case Table():
            title, legend = _tag("h4", escape(block.numbered_title)), _tag("small", block.font_legend)
            return title + _scrolling(_grid(block)) + legend


def _grid(table: Table) -> str:
    spans = "".join(f'<th colspan="{count}">{escape(title)}</th>' for title, count in table.spans)
    header = "".join(
        _tag("th", escape(title), "label" if column < table.n_labels else "")
        for column, title in enumerate(table.header)
    )
    ruled, rows = table.ruled_rows, []
    for position, row in enumerate(table.rows):
        labels = (_tag("th", _tag("span", escape(str(entry))), "label") for entry in row[: table.n_labels])
        cells = "".join([*labels, *map(_cell, row[table.n_labels :])])
        rows.append(_tag("tr", cells, "total" if position in ruled else ""))
    head = _tag("thead", _tag("tr", spans) + _tag("tr", header))
    return _tag("table", head + _tag("tbody", "\n".join(rows)))


def _cell(entry: Entry) -> str:
    if not isinstance(entry, Score):
        return _tag("td", escape(str(entry)))
    detail = str(entry).removeprefix(entry.mean).replace("±", " ± ")
    return _tag("td", escape(entry.mean) + _tag("span", escape(detail)), entry.mark)
