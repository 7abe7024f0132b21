"""How to read one dataset: the keys of a config's dataset entry, and the flags of `imbbench compare`."""

import io
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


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
