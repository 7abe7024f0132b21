"""When two pieces of text mean the same, and how to show text in a message."""

import re
import unicodedata
from collections.abc import Collection

import pandas as pd

BLANK_MARKS = frozenset({"", "?", "<null>"})
"""Missing in every column."""
USUAL_MARKS = frozenset({"na", "n/a", "nan", "null", "<na>", "#n/a"})
"""Missing, unless the column is declared nominal: NA is also North America."""
PLAIN_MARKS = sorted({*BLANK_MARKS, *USUAL_MARKS, *map(str.upper, USUAL_MARKS), "NaN"})
"""The commonest spellings of those marks, for pandas to look up as they are."""
SHEET_ERRORS = frozenset({"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"})
MARKS_AMONG_TEXT = BLANK_MARKS | USUAL_MARKS | SHEET_ERRORS
MARKS_AMONG_NUMBERS = MARKS_AMONG_TEXT | {"none", "missing", "n.a", "\\n", "-", "--", "–", "—", "."}
TRUTH = dict.fromkeys(["true", "t", "yes", "y", "1"], True) | dict.fromkeys(
    ["false", "f", "no", "n", "0"], False
)

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff"))
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,](?:0|00|0{4,})")  # 1,000 may be a thousand
# An unquoted `yes` or `No` in YAML arrives as True or False.
_YAML_WORDS = {"True": {"yes", "y", "on", "t", "1"}, "False": {"no", "n", "off", "f", "0"}}


def tidy(text: str) -> str:
    """The text without the differences that nobody can see."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip("\0")
    return " ".join(text.split())


def tidy_row(cells: list[str]) -> list[str]:
    """Most rows have nothing to tidy, which one look at the whole row shows."""
    whole = "".join(cells)
    return cells if whole.isascii() and whole.isprintable() and " " not in whole else list(map(tidy, cells))


def without_zero_decimals(text: str) -> str:
    """1.0 as 1, since formats differ in which they store."""
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


def unquoted(text: str) -> str:
    """Weka and SQL put single quotes around a value, which a CSV reader leaves on."""
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] == "'" and "'" not in text[1:-1] else text


def caseless(text: str) -> str:
    """What is left of tidy text when letter case, letter width and a final full stop do not count."""
    narrow = text if text.isascii() else unicodedata.normalize("NFKC", text)
    return narrow.casefold().removesuffix(".") or text


def match(wanted: str, known: Collection[str]) -> str | None:
    """The one known name that an option's value stands for, if there is one."""
    if wanted in known:
        return wanted
    plain = caseless(without_zero_decimals(tidy(wanted)))
    for forms in ({plain}, {plain.removeprefix("+"), f"+{plain}"}, _YAML_WORDS.get(wanted, set())):
        matches = [name for name in known if caseless(tidy(name)) in forms]
        if len(matches) == 1:
            return matches[0]
    return None


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else f"{text[:37]}...")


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
