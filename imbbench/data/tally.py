"""What was unusual in new rows, counted so that it can be said aloud."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from imbbench.data.parsing.spelling import quoted
from imbbench.terms import counted, listed

_MOST_NOTES = 20


@dataclass(frozen=True)
class Tally:
    """Tallies add up over chunks: `sum(tallies, Tally())`."""

    rows: int = 0
    unseen: dict[str, int] = field(default_factory=dict)
    """By column, the cells whose category training did not have."""
    gaps: dict[str, int] = field(default_factory=dict)
    """By column, the cells without a value."""
    examples: dict[str, str] = field(default_factory=dict)
    """By column, the first unseen category."""
    notes: tuple[str, ...] = ()
    """What the reader skipped or decided."""
    empty_rows: int = 0
    """The rows without a value in any feature."""

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.rows + other.rows,
            dict(Counter(self.unseen) + Counter(other.unseen)),
            dict(Counter(self.gaps) + Counter(other.gaps)),
            other.examples | self.examples,
            tuple(dict.fromkeys(self.notes + other.notes))[:_MOST_NOTES],
            self.empty_rows + other.empty_rows,
        )

    def sentences(self, with_gaps: bool = True) -> list[str]:
        """Empty if nothing was unusual."""
        sentences = list(self.notes)
        if self.unseen:
            columns = (
                f"{count:,} in {name!r} (such as {quoted(self.examples[name])})"
                for name, count in Counter(self.unseen).most_common()
            )
            sentences.append(
                f"The training rows did not have the category of {counted(sum(self.unseen.values()), 'cell')}: "
                f"{listed(columns, 6)}."
            )
        if self.gaps and with_gaps:
            columns = (f"{count:,} in {name!r}" for name, count in Counter(self.gaps).most_common())
            sentences.append(
                f"There is no value in {counted(sum(self.gaps.values()), 'cell')}: {listed(columns, 6)}."
            )
        if self.empty_rows:
            sentences.append(
                f"Every feature is empty in {counted(self.empty_rows, 'row')}. Such a row is kept, so that the "
                "output lines up with the input, but its score says nothing about it."
            )
        return sentences
