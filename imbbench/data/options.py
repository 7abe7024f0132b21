"""How to read one dataset: the keys of a config's dataset entry, and the flags of `imbbench compare`."""

import io
import re
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from imbbench.errors import InputError

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
_DAY = 86_400
# A month and a year are their mean lengths. A bare `m` could be minutes or months, and is no unit.
_SECONDS_IN = {
    spelling: seconds
    for spellings, seconds in {
        "s sec second seconds": 1,
        "min minute minutes": 60,
        "h hour hours": 3600,
        "d day days": _DAY,
        "w week weeks": 7 * _DAY,
        "mo month months": 365.25 / 12 * _DAY,
        "y year years": 365.25 * _DAY,
    }.items()
    for spelling in spellings.split()
}
_LENGTH = re.compile(r"(\d{1,20}(?:\.\d+)?(?:e-\d\d|e\+1\d)?) ?([a-z]*)")


class ReadOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    target: str | None = None
    """The column that holds the labels (default: the last)."""
    positive: str | tuple[str, ...] | None = None
    """The positive class, or several labels that together make it (default: the minority)."""
    drop: tuple[str, ...] = ()
    """Columns to leave out."""
    keep: tuple[str, ...] = ()
    """Columns to use as they stand: never left out or made the groups, and their nines stay numbers."""
    groups: str | None = None
    """A column, such as a patient's id, whose rows stay on one side of every split."""
    time: str | None = None
    """A column of dates, times or numbers that puts the rows in order. It is no feature."""
    gap: str | None = None
    """No training row lies within this before a test row: such as 90d, or a number if `time` holds numbers."""
    dates: Literal["categories", "features"] = "features"
    """Give a model each date's month, weekday, hour and so on, or read it as a category."""
    date_order: Literal["day-first", "month-first"] | None = None
    """How to read a date such as 01/02/2024 (default: found in the column)."""
    duplicates: Literal["auto", "keep", "drop", "group"] = "auto"
    """What to do with copies of a row. `auto` groups them, unless chance explains them."""
    nominal: tuple[str, ...] = ()
    """Columns to read as categories, exactly as written."""
    missing: tuple[str, ...] = ()
    """More marks for a missing value, such as -999."""
    encoding: str = "utf-8"
    """The text encoding, such as cp1252 or utf-16."""
    separator: str | None = None
    """The character between cells, or 'tab' or 'space' (default: found in the file)."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark; the other one then groups thousands (default: found in the file)."""
    header: int | None = Field(default=None, ge=0)
    """The row that holds the column names, or 0 for none (default: found in the file)."""
    sheet: str | None = None
    """The Excel sheet, or the file in a zip archive, to read (default: the only table)."""

    @property
    def positives(self) -> tuple[str, ...]:
        return (self.positive,) if isinstance(self.positive, str) else self.positive or ()

    def gap_length(self, source: str, has_dates: bool) -> float:
        """In the unit of a dataset's `times`. It is 0 without a gap."""
        number, unit = _LENGTH.findall(self.gap or "0")[0]
        if float(number) and has_dates != bool(unit):
            holds, remedy = ("dates", f"{number}d for days") if has_dates else ("numbers", "it in their unit")
            raise InputError(
                f"{source}: column {self.time!r} holds {holds}, so `gap` {'takes no' if unit else 'needs a'} "
                f"unit. Write {remedy}{' as a plain number' if unit else ''}."
            )
        return round(float(number) * _SECONDS_IN[unit] * 1e6) if unit else float(number)

    @field_validator("gap", mode="before")
    @classmethod
    def _as_length(cls, value: Any) -> str | None:
        if value is None:
            return None
        match = _LENGTH.fullmatch(" ".join(str(value).lower().split()))
        if not match or match[2] not in ("", *_SECONDS_IN):
            raise ValueError(
                f"'{value}' is not a length of time. Give a number and one of s, min, h, d, w, mo and y, such as "
                "90d, or a plain number if `time` holds numbers"
            )
        return match[0]

    @model_validator(mode="after")
    def _gap_has_time(self) -> Self:
        if self.gap is not None and self.time is None:
            raise ValueError("`gap` goes with `time`, the column that puts the rows in order. Add that")
        return self

    @field_validator("target", "groups", "time", "sheet", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> Any:
        """YAML reads an unquoted `yes`, `1` or `2024` as something other than text."""
        return str(value) if isinstance(value, int | float) else value

    @field_validator("drop", "keep", "nominal", "missing", mode="before")
    @classmethod
    def _as_texts(cls, value: Any) -> Any:
        if value is None:
            return ()
        return tuple(map(cls._as_text, value if isinstance(value, list | tuple) else [value]))

    @field_validator("positive", mode="before")
    @classmethod
    def _as_labels(cls, value: Any) -> Any:
        labels = cls._as_texts(value)
        return labels[0] if len(labels) == 1 else labels or None

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, value: str) -> str:
        try:
            io.TextIOWrapper(io.BytesIO(), encoding=value)
        except LookupError:
            raise ValueError(f"'{value}' is not a text encoding; try utf-8, cp1252 or utf-16") from None
        return value

    @field_validator("separator")
    @classmethod
    def _one_character(cls, value: str | None) -> str | None:
        if value is None:
            return None
        value = _SEPARATOR_NAMES.get(value.lower(), value)
        if len(value) != 1 or not value.isascii() or value in '"\r\n':
            raise ValueError("give one character, such as ';', or the word 'tab' or 'space'")
        return value
