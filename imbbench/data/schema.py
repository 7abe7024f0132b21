"""What training decided about each feature column. Every later reading goes through it."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from imbbench.errors import InputError

FORMAT = 2
"""Saved models hold a schema, so a change of meaning needs a new number and a step in `from_dict`."""
ABSENT = "(absent)"
"""The category of a flag's empty cells."""
UNSEEN = "(unseen)"
"""The extra last category, for values that training did not have."""

DateOrder = Literal["day-first", "month-first"]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Literal["number", "category", "date"]
    categories: tuple[str, ...] = ()
    as_written: bool = False
    """Whether the column was declared nominal, so that letter case counts and NA is a category."""
    is_flag: bool = False
    """Whether an empty cell means "absent", as in basket data. It then reads as `ABSENT`, or as 0."""
    had_gaps: bool = False
    """Whether a column of categories had any gap."""
    is_empty: bool = False
    is_binary: bool = False
    """Whether the numbers were all 0 or 1, so that False and True can stand for them."""
    unit: str | None = None
    """A currency or percent sign, `h` for clock times and durations, "" for bare numbers, or None if unknown."""
    largest: float | None = None
    """For percentages, a round bound on their size as fractions."""
    gap_values: tuple[float, ...] = ()
    """The runs of nines that stand for a gap."""
    date_order: DateOrder | None = None
    has_zone: bool | None = None
    """Whether the times had a zone, and so were converted to UTC. None if there were no times of day."""
    first_year: int = 1969
    """A year of two digits lies in the century that starts here."""
    cycle_days: int = 0
    """For the column that puts the rows in order: 7 if only its weekday and hour count, and 1 if only its hour."""
    has_format_1_dates: bool = False
    """Whether pandas alone reads 15-Jan-72 and GMT+2: as 2072, and as two hours behind UTC."""


@dataclass(frozen=True)
class Schema:
    """The feature columns in their order, and how the training file spelt its cells."""

    columns: tuple[Column, ...] = ()
    missing: tuple[str, ...] = ()
    """The user's own marks for a gap."""
    decimal: str | None = None
    """The decimal mark, for new rows that do not show their own."""
    target: str | None = None
    """The column that held the labels. New rows need not have it."""
    labels: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()
    """The labels that make the positive class, if there are two classes."""
    file_columns: tuple[str, ...] = ()
    """Every column of the training file, features or not."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def with_missing(self, marks: tuple[str, ...]) -> "Schema":
        return replace(self, missing=tuple(dict.fromkeys(self.missing + marks)))

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data."""
        columns = [_with_sequences(vars(column), list) for column in self.columns]
        return {"format": FORMAT} | _with_sequences(vars(self), list) | {"columns": columns}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Schema":
        try:
            fields = _with_sequences(data, tuple)
            if (version := fields.pop("format")) > FORMAT:
                raise InputError("The model's columns were saved by a later imbbench. Upgrade imbbench.")
            # What format 1 did not record is unknown, and so is not checked.
            old: dict[str, Any] = {"has_format_1_dates": True} if version == 1 else {}
            columns = tuple(Column(**_with_sequences(each, tuple) | old) for each in fields.pop("columns"))
            return cls(columns, **fields)
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"The model's columns are damaged ({error!r}). Fit the model again.") from None


def _with_sequences(fields: dict[str, Any], kind: type) -> dict[str, Any]:
    return {key: kind(value) if isinstance(value, list | tuple) else value for key, value in fields.items()}
