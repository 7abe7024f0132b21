"""How a method's time and memory grow. `python -m benchmarks.fit_costs NAME` measures the first five fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Cost:
    fixed_ms: float
    growing_ms: float
    """On 1,000 rows and 10 columns, with a tenth of the rows in the minority."""
    row_power: float = 1
    column_power: float = 1
    minority_power: float = 0
    """Of the minority's share of the rows."""
    per: Mapping[str, int] = field(default_factory=dict)
    """Parameters that time and memory are proportional to, with the values that were measured."""
    for_each_class: bool = False
    """Whether, on more than two classes, the work is done once for each."""
    weighting_ms: float = 0
    """What `class_weight` adds for each numeric column, on up to 10,000 rows."""
    row_bytes: float = 0
    """What a fit holds for each training row, beside copies of the rows."""
    pair_bytes: float = 0
    """The same for each pair of training rows."""
    balances: Literal["up", "down"] | None = None
    """Whether a resampler grows the minority to the majority's size, or shrinks the majority to the minority's."""
    from_rows: "tuple[int, Cost] | None" = None
    """The cost from this many rows on, for a method that then works in another way."""

    def at(self, rows: float) -> "Cost":
        return self.from_rows[1] if self.from_rows and rows >= self.from_rows[0] else self

    def seconds(self, rows: float, columns: float, minority_share: float) -> float:
        growth = (
            (rows / 1000) ** self.row_power
            * (columns / 10) ** self.column_power
            * (minority_share / 0.1) ** self.minority_power
        )
        return (self.fixed_ms + self.growing_ms * growth) / 1000

    def multiple(self, params: Mapping[str, Any]) -> float:
        """How many times the measured work these parameters ask for."""
        given = (
            params[name] / usual for name, usual in self.per.items() if isinstance(params.get(name), int)
        )
        return max(next(given, 1.0), 0.0)


UNMEASURED = Cost(10, 30, 1.2, 0.7)
"""A guess, for a method that nobody has timed: between a single tree and a forest."""
