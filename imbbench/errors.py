"""The one error that users are meant to see."""

import traceback
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import metadata


class InputError(ValueError):
    """Bad usage, config, data or results. The message says where, what, and how to fix it."""


def suggest(word: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists a few of them."""
    by_folded = {choice.casefold(): choice for choice in known}
    nearest = get_close_matches(str(word).casefold(), by_folded, n=1)
    if nearest:
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    choices = list(by_folded.values())
    if not choices:
        return "There are none to choose from."
    return f"Choose from: {', '.join(choices[:20])}{', ...' if len(choices) > 20 else ''}."


def refuse_unknown(option: str, asked: Iterable[str], known: Collection[str]) -> None:
    if unknown := [name for name in asked if name not in known]:
        raise InputError(f"{option} {unknown[0]}: there is none of that name. {suggest(unknown[0], known)}")


@contextmanager
def explaining_old_libraries() -> Iterator[None]:
    """pip allows an old imbalanced-learn beside a new scikit-learn, which has dropped names that it imports."""
    try:
        yield
    except ImportError as error:
        importers = (
            frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)
        )
        if not (
            str(error.name).startswith("sklearn") and any(name.startswith("imblearn") for name in importers)
        ):
            raise
        old, new = (f"{name} {metadata.version(name)}" for name in ("imbalanced-learn", "scikit-learn"))
        raise InputError(
            f"{old} cannot be imported beside {new}. Run: pip install --upgrade imbalanced-learn"
        ) from None
