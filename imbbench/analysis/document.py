"""What a command has to say, before it is rendered as text, Markdown, LaTeX or HTML."""

from dataclasses import dataclass, field
from typing import Literal

UNDEFINED = "n/a"

Mark = Literal["", "best", "best-leaking"]
_FONT_LEGEND = {"best": "Bold: best leak-free.", "best-leaking": "Italic: best under before-split."}


@dataclass(frozen=True)
class Score:
    """A mean, with its spread if it has one."""

    mean: str
    spread: str = ""
    mark: Mark = ""

    def __str__(self) -> str:
        return f"{self.mean}±{self.spread}" if self.spread else self.mean


Entry = str | Score


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Item:
    text: str
    details: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Bullets:
    title: str
    items: list[Item]


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[Entry]]
    n_labels: int = 1
    """The leading columns that name a row. They are repeated when a wide table is cut into parts."""
    n_totals: int = 0
    """The closing rows that sum up the others."""
    caption: str = ""
    """What a table that is lifted out of the document must take along."""
    number: int | None = None
    """Its number in the paper that it reproduces."""

    @property
    def numbered_title(self) -> str:
        return self.title if self.number is None else f"Table {self.number}. {self.title}"

    @property
    def font_legend(self) -> str:
        """What bold and italic mean, for the marks that occur."""
        marks = {entry.mark for row in self.rows for entry in row if isinstance(entry, Score)}
        return " ".join(text for mark, text in _FONT_LEGEND.items() if mark in marks)


Block = Heading | Paragraph | Bullets | Table


def number(value: float, spec: str = ".3f") -> str:
    return UNDEFINED if value != value else format(value, spec)


def score(mean: float, spread: float = float("nan"), mark: Mark = "") -> Score:
    return Score(number(mean), number(spread) if spread == spread and mean == mean else "", mark)


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else number(p)


def p_clause(p: float) -> str:
    if p != p:
        return "too few splits to test"
    return "p < 0.001" if p < 0.001 else f"p = {number(p)}"
