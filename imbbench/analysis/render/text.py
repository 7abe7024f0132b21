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
    return "\n".join(
        wrapped(
            text.replace("\n", " "),
            LINE,
            initial_indent=first,
            subsequent_indent=rest,
            break_on_hyphens=False,
        )
    )


def _parts(block: Block) -> Iterator[str]:
    match block:
        case Heading(text, level):
            yield f"{fill(text)}\n{('=' if level == 1 else '-') * min(len(text), LINE)}"
        case Paragraph(text, is_command=True):
            yield f"    {text}"
        case Paragraph(text):
            yield fill(text)
        case Bullets(title, items):
            lines = [fill(title)] if title else []
            for item in items:
                lines += [
                    fill(item.text, "- ", "  "),
                    *(fill(detail, " " * 4, " " * 6) for detail in item.details),
                ]
            yield "\n".join(lines)
        case Figure(title, file, caption=caption):
            yield fill(f"{title}: {file}. {caption}")
        case Table():
            yield from _table(block)


def _table(table: Table) -> Iterator[str]:
    widths = column_widths(table, LINE)
    for position, columns in enumerate(column_parts(table, widths, LINE)):
        # The header goes in as a row, since tabulate pads real headers beyond the widths that were fitted.
        rule: list[Entry] = ["-" * width for width in widths]
        rows: list[list[Entry]] = [[*table.full_header], rule]
        for index, row in enumerate(table.rows):
            rows += [rule, row] if index in table.ruled_rows else [row]
        grid = tabulate(
            [[_cell(row[column], widths[column]) for column in columns] for row in rows],
            tablefmt="plain",
            disable_numparse=True,
            preserve_whitespace=True,
            colalign=["left" if column < table.n_labels else "right" for column in columns],
        )
        marks = {
            entry.mark
            for row in table.rows
            for entry in map(row.__getitem__, columns)
            if isinstance(entry, Score)
        }
        legend = ", ".join(
            f"{_MARKS[mark]} {text}" for mark, text in table.mark_meanings.items() if mark in marks
        )
        title = (
            table.numbered_title + (" (continued)" if position else "") + (f"   [{legend}]" if legend else "")
        )
        yield "\n".join([fill(title), *(line.rstrip() for line in grid.splitlines())])


def _cell(entry: Entry, width: int) -> str:
    return (
        f"{entry}{_MARKS[entry.mark]}" if isinstance(entry, Score) else "\n".join(wrapped(str(entry), width))
    )
