"""Plain text for a terminal of 100 columns."""

from collections.abc import Iterator, Sequence

from tabulate import tabulate

from imbbench.analysis.document import Block, Bullets, Entry, Figure, Heading, Paragraph, Score, Table
from imbbench.analysis.render.fitting import column_parts, column_widths, wrapped

LINE = 100
_MARKS = {"": " ", "best": "*", "best-leaking": "†"}


def to_text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(part for block in blocks for part in _parts(block))


def fill(text: str, first: str = "", rest: str = "") -> str:
    indents = {"initial_indent": first, "subsequent_indent": rest}
    return "\n".join(wrapped(text.replace("\n", " "), LINE, break_on_hyphens=False, **indents))


def _parts(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield f"{fill(text)}\n{'=' * min(len(text), LINE)}"
        case Paragraph(text, is_command=True):
            yield f"    {text}"
        case Paragraph(text) | Figure(text):
            yield fill(text)
        case Bullets(title, items):
            lines = [fill(title)] if title else []
            for item in items:
                lines.append(fill(item.text, "- ", "  "))
                lines += [fill(detail, " " * 4, " " * 6) for detail in item.details]
            yield "\n".join(lines)
        case Table():
            yield from _table(block)


def _table(table: Table) -> Iterator[str]:
    widths, ruled = column_widths(table, LINE), table.ruled_rows
    # The header goes in as a row, since tabulate pads real headers beyond the widths that were fitted.
    rule = ["-" * width for width in widths]
    rows: list[Sequence[Entry]] = [table.full_header, rule]
    for position, row in enumerate(table.rows):
        rows += [rule, row] if position in ruled else [row]
    legend = ", ".join(f"{_MARKS[mark]} {text}" for mark, text in table.mark_meanings.items())
    title = table.numbered_title + (f"   [{legend}]" if legend else "")
    for columns in column_parts(table, widths, LINE):
        grid = tabulate(
            [[_cell(row[column], widths[column]) for column in columns] for row in rows],
            tablefmt="plain",
            disable_numparse=True,
            preserve_whitespace=True,
            colalign=["left" if column < table.n_labels else "right" for column in columns],
        )
        yield "\n".join([fill(title), *(line.rstrip() for line in grid.splitlines())])
        title = f"{table.numbered_title} (continued)"


def _cell(entry: Entry, width: int) -> str:
    if isinstance(entry, Score):
        return f"{entry}{_MARKS[entry.mark]}"
    return "\n".join(wrapped(str(entry), width))
