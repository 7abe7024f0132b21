"""What a command has to say, before it is rendered as text, Markdown, LaTeX or HTML."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from imbbench.terms import BEFORE_SPLIT, IN_FOLD, PROTOCOL_TITLES

UNDEFINED = "n/a"

Mark = Literal["", "best", "best-leaking"]
BEST_UNDER: dict[str, Mark] = {IN_FOLD: "best", BEFORE_SPLIT: "best-leaking"}
_MEANINGS = {"best": "best leak-free", "best-leaking": "best under before-split"}
_FONTS = {"best": "Bold", "best-leaking": "Italic"}


@dataclass(frozen=True)
class Score:
    """A number as it is printed, with its spread or its interval if it has one."""

    mean: str
    spread: str = ""
    mark: Mark = ""
    interval: str = ""
    sign: str = ""
    """What follows it, such as • for a significant difference."""
    value: float = field(default=math.nan, compare=False)
    """The number before rounding."""

    def __str__(self) -> str:
        detail = f" ({self.interval})" if self.interval else f"±{self.spread}" if self.spread else ""
        return f"{self.mean}{detail} {self.sign}".rstrip()


@dataclass(frozen=True)
class Cited:
    """Text with the BibTeX keys that LaTeX cites after it."""

    text: str
    keys: Sequence[str]

    def __str__(self) -> str:
        return self.text


Entry = str | Score | Cited


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_command: bool = False
    """A command is never wrapped, so that it can be copied."""
    is_caution: bool = False
    """The tables under the same heading must not be read without it."""


@dataclass(frozen=True)
class Item:
    text: str
    details: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Bullets:
    title: str
    items: list[Item]


@dataclass(frozen=True)
class Figure:
    """HTML embeds the image. The other formats give its title."""

    title: str
    png: bytes


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    """A line break in a title is kept where columns are narrow, and is a space elsewhere."""
    rows: list[list[Entry]]
    n_labels: int = 1
    """The leading columns that name a row. They are repeated when a wide table is cut into parts."""
    caption: str = ""
    """What a table that is lifted out of the document must take along. Only LaTeX prints it."""
    number: int | None = None
    """Its number in the paper that it reproduces."""
    spans: Sequence[tuple[str, int]] = ()
    """Titles over groups of columns, each with its number of columns. Together they cover all."""
    rules: Sequence[int] = ()
    """The rows that start a new group, such as a closing mean."""

    @property
    def numbered_title(self) -> str:
        return self.title if self.number is None else f"Table {self.number}. {self.title}"

    @property
    def ruled_rows(self) -> set[int]:
        return set(self.rules) - {0}

    @property
    def title_rows(self) -> set[int]:
        """Those with an entry in the first column alone, which name the rows after them."""
        return {position for position, row in enumerate(self.rows) if row[1:] and not any(row[1:])}

    @property
    def column_groups(self) -> list[str]:
        """The title of each column's span."""
        return [title for title, count in self.spans for _ in range(count)] or [""] * len(self.header)

    @property
    def full_header(self) -> list[str]:
        """For formats in which no title can span columns."""
        return ["\n".join(titles).strip() for titles in zip(self.column_groups, self.header, strict=True)]

    @property
    def mark_meanings(self) -> dict[str, str]:
        """For the marks that occur. The protocols are named only where the table has a leaking one."""
        marks = {entry.mark for row in self.rows for entry in row if isinstance(entry, Score)}
        leaks = "best-leaking" in marks or any(PROTOCOL_TITLES[BEFORE_SPLIT] in row for row in self.rows)
        meanings = _MEANINGS | ({} if leaks else {"best": "best"})
        return {mark: meaning for mark, meaning in meanings.items() if mark in marks}

    @property
    def font_legend(self) -> str:
        """What bold and italic mean."""
        return " ".join(f"{_FONTS[mark]}: {meaning}." for mark, meaning in self.mark_meanings.items())


Block = Heading | Paragraph | Bullets | Table | Figure
Column = tuple[str, Sequence[Entry]]


def by_columns(title: str, columns: Sequence[Column], n_labels: int = 1, caption: str = "") -> Table:
    header, entries = zip(*columns, strict=True)
    return Table(title, list(header), list(map(list, zip(*entries, strict=True))), n_labels, caption)


def by_rows(title: str, rows: Sequence[Mapping[str, Entry]], n_labels: int = 1, caption: str = "") -> Table:
    """Each row gives its entries by column. A column that no row has an entry in is left out."""
    header = [name for name in max(rows, key=len, default={}) if any(row.get(name) for row in rows)]
    entries = [[row.get(name, "") for name in header] for row in rows]
    return Table(title, header or [""], entries, n_labels, caption)


def numbered(tables: Iterable[Table], first: int | None) -> list[Table]:
    """As in a paper, if it gives the number of the first."""
    return [replace(table, number=first and first + position) for position, table in enumerate(tables)]


def paragraph(*sentences: str) -> list[Paragraph]:
    """Those that are not empty as one paragraph, or nothing."""
    return [Paragraph(text)] if (text := " ".join(filter(None, sentences))) else []


def number(value: float, spec: str = ".3f") -> str:
    return UNDEFINED if math.isnan(value) else format(value, spec)


def interval(low: float, high: float, spec: str = ".3f") -> str:
    """Empty where it is unknown."""
    return "" if math.isnan(low) else f"{low:{spec}} to {high:{spec}}"


def score(mean: float, spread: float = math.nan, mark: Mark = "", spec: str = ".3f") -> Score:
    has_spread = not (math.isnan(mean) or math.isnan(spread))
    return Score(number(mean, spec), number(spread, spec) if has_spread else "", mark, value=mean)


def with_interval(estimate: float, low: float, high: float, spec: str = ".3f") -> Score:
    return Score(number(estimate, spec), interval=interval(low, high, spec.lstrip("+")), value=estimate)


def best_marked(scores: Sequence[Score], direction: int, mark: Mark = "best") -> list[Score]:
    """Values that print alike count as equal. A score without a rival is not the best."""
    known = [each for each in scores if not math.isnan(each.value)]
    if not direction or len(known) < 2:
        return list(scores)
    best = max(known, key=lambda each: direction * each.value).mean
    return [replace(each, mark=mark) if each.mean == best else each for each in scores]


def p_value(p: float) -> str:
    """One that rounds to 0.050 gets a fourth decimal, to show on which side of that level it lies."""
    return "<0.001" if p < 0.001 else number(p, ".4f" if round(p, 3) == 0.05 else ".3f")


def p_clause(p: float) -> str:
    if math.isnan(p):
        return "too few splits to test"
    return "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"
