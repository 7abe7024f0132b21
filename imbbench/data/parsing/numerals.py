"""Numbers as people write them: 1,234.5 or 1.234,5 or (12) or 5% or $3."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse
from typing import NamedTuple

import pandas as pd

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[+-]?inf(inity)?", re.IGNORECASE | re.ASCII)
_DECORATED = re.compile(r"([+-]?)([$€£¥₹]?) ?([+-]?)([\d.,][\d.,' ]*?)([eE][+-]?\d+)? ?([$€£¥₹%]?)(-?)")
_GROUPED = {
    ".": re.compile(r"[1-9]\d{0,2}([,' ]\d{2,3})*[,' ]\d{3}(\.\d*)?"),
    ",": re.compile(r"[1-9]\d{0,2}([.' ]\d{3})+(,\d*)?"),
    None: re.compile(r"[1-9]\d{0,2}([' ]\d{3})+(\.\d*)?"),
}
_SURE_POINT = re.compile(r"-?\d+\.(\d\d?|\d{4,})|-?0\.\d+", re.ASCII)
_CLOCK = re.compile(r"(?:(-?\d+) days?,? \+?)?(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])m)?", re.I)
HOURS = "h"
_SIGNS = str.maketrans("−–’", "--'")


class Number(NamedTuple):
    value: float
    unit: str = ""
    """A currency or percent sign, or `HOURS`."""
    grouped: bool = False
    """Whether it was written with thousands separators."""


def parse_number(text: str, decimal: str | None) -> Number | None:
    """The number that tidy text spells. With no known decimal mark, 1,234 is not one."""
    if decimal != "," and _PLAIN.fullmatch(text):
        return Number(float(text))
    if text[:1].isalpha():
        return None
    if not text.isascii():
        # Only full-width forms are narrowed: NFKC alone would turn 10² into 102.
        text = "".join(unicodedata.normalize("NFKC", c) if "！" <= c <= "～" else c for c in text)
        text = text.translate(_SIGNS)
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    parts = _DECORATED.fullmatch(text)
    if not parts:
        return None
    sign, prefix, inner_sign, digits, exponent, suffix, last_sign = parts.groups("")
    grouped = bool(_GROUPED[decimal].fullmatch(digits))
    if grouped:
        digits = "".join(c for c in digits if c.isdigit() or c == (decimal or "."))
    if decimal == ",":
        digits = digits.translate({ord(","): ".", ord("."): ","})
    if suffix == "%" and not exponent:
        exponent = "e-2"  # exact, unlike a division
    plain = sign + inner_sign + last_sign + digits + exponent
    return Number(float(plain), prefix + suffix, grouped) if _PLAIN.fullmatch(plain) else None


def is_number(text: str) -> bool:
    """Whether the text is a number under either decimal mark."""
    return bool(_PLAIN.fullmatch(text) or parse_number(text, ".") or parse_number(text, ","))


def are_plain_numbers(texts: Iterable[str]) -> bool:
    return all(map(_PLAIN.fullmatch, texts))


def is_ambiguous(text: str) -> bool:
    """Whether the text is one number with a decimal point and another with a decimal comma."""
    point, comma = parse_number(text, "."), parse_number(text, ",")
    return bool(point and comma and point.value != comma.value)


def parse_hours(text: str) -> Number | None:
    """A time of day or a duration, such as 17:30 or 1 day, 17:00:00, in hours."""
    if not (parts := _CLOCK.fullmatch(text)):
        return None
    days, hours, minutes, seconds = (float(part) for part in parts.groups("0")[:4])
    if parts[5]:
        hours = hours % 12 + 12 * (parts[5].lower() == "p")
    return Number(24 * days + hours + minutes / 60 + seconds / 3600, HOURS)


def find_decimal(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of the unambiguous cells use, if any cell is unambiguous."""
    marked = [cell for cell in cells if "." in cell or "," in cell]
    doubtful = list(filterfalse(_SURE_POINT.fullmatch, marked))
    votes = Counter({".": len(marked) - len(doubtful)})
    for cell, count in Counter(doubtful).items():
        marks = [mark for mark in ".," if parse_number(cell, mark)]
        if len(marks) == 1:
            votes[marks[0]] += count
    return max(".,", key=votes.__getitem__) if votes.total() else None


def spell_number(value: float, decimal: str | None = None) -> str:
    """The shortest text that reads back as the same number."""
    return str(value).removesuffix(".0").replace(".", decimal or ".")


def as_text(cell: object, decimal: str | None = None) -> str:
    """Any cell as text. A gap is empty."""
    if isinstance(cell, str):
        return cell
    if pd.isna(cell) is True:
        return ""
    return spell_number(cell, decimal) if isinstance(cell, float) else str(cell)
