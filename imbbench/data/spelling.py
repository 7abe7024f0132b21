"""When two pieces of text mean the same, and how to show text in a message."""

import re
import unicodedata
from collections.abc import Collection

BLANK_MARKS = frozenset({"", "?", "<null>"})
"""Missing in every column."""
USUAL_MARKS = frozenset({"na", "n/a", "nan", "null", "<na>", "#n/a"})
"""Missing, unless the column is declared nominal: NA is also North America."""
SHEET_ERRORS = frozenset({"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"})
MARKS_AMONG_TEXT = BLANK_MARKS | USUAL_MARKS | SHEET_ERRORS
MARKS_AMONG_NUMBERS = MARKS_AMONG_TEXT | {"none", "missing", "n.a", "\\n", "-", "--", "–", "—", "."}

_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u2060\ufeff"))
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,](?:0|00|0{4,})")  # 1,000 may be a thousand
# An unquoted `yes` or `No` in YAML arrives as True or False.
_YAML_WORDS = {"True": {"yes", "y", "on", "t", "1"}, "False": {"no", "n", "off", "f", "0"}}


def tidy(text: str) -> str:
    """The text without the differences that nobody can see."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def without_zero_decimals(text: str) -> str:
    """1.0 as 1, since formats differ in which they store."""
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


def fold(text: str) -> str:
    """What is left of tidy text when letter case, letter width and a final full stop do not count."""
    narrow = text if text.isascii() else unicodedata.normalize("NFKC", text)
    return narrow.casefold().removesuffix(".") or text


def match(wanted: str, known: Collection[str]) -> str | None:
    """The one known name that an option's value stands for, if there is one."""
    if wanted in known:
        return wanted
    folded = fold(without_zero_decimals(tidy(wanted)))
    for forms in ({folded}, {folded.removeprefix("+"), f"+{folded}"}, _YAML_WORDS.get(wanted, set())):
        found = [name for name in known if fold(tidy(name)) in forms]
        if len(found) == 1:
            return found[0]
    return None


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else f"{text[:37]}...")
