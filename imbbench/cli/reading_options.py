"""The flags that say how to read a data file, shared by the commands that take one."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from imbbench.cli.common import PATH, choice

Command = TypeVar("Command", bound=Callable[..., Any])

_MEANING = [
    click.option("--target", metavar="COLUMN", help="The column with the labels.  [default: the last]"),
    click.option(
        "--positive",
        metavar="LABEL",
        multiple=True,
        help="The positive class. Repeat it to join several labels.  [default: the minority]",
    ),
    click.option("--drop", metavar="COLUMN", multiple=True, help="A column to leave out. Repeatable."),
    click.option(
        "--keep",
        metavar="COLUMN",
        multiple=True,
        help="A column to use as it stands, even if it looks like an id or holds a run of nines. Repeatable.",
    ),
    click.option(
        "--groups", metavar="COLUMN", help="Rows that share its value stay on one side of every split."
    ),
    click.option("--time", metavar="COLUMN", help="Train on earlier rows and test on later ones."),
    click.option(
        "--test", type=PATH, metavar="FILE", help="Test on this file, in place of cross-validation."
    ),
    click.option(
        "--duplicates",
        type=choice(("auto", "keep", "drop", "group")),
        help="For copies of a row. With auto they stay on one side of every split, unless "
        "chance explains them.  [default: auto]",
    ),
    click.option(
        "--nominal", metavar="COLUMN", multiple=True, help="A column to read as categories. Repeatable."
    ),
    click.option(
        "--dates",
        type=choice(("categories", "features")),
        help="Give a model each date's month, weekday and so on, or read it as a category.  [default: features]",
    ),
]
_SPELLING = [
    click.option(
        "--date-order",
        type=choice(("day-first", "month-first")),
        help="How to read a date such as 01/02/2024.",
    ),
    click.option(
        "--missing", metavar="MARK", multiple=True, help="One more mark for a missing value. Repeatable."
    ),
    click.option("--encoding", metavar="NAME", help="Such as cp1252.  [default: utf-8]"),
    click.option("--separator", metavar="CHARACTER", help="Or 'tab' or 'space'."),
    click.option("--decimal", type=choice((".", ",")), help="The decimal mark."),
    click.option(
        "--header",
        type=click.IntRange(0),
        metavar="ROW",
        help="The row with the column names, or 0 for none.",
    ),
    click.option("--sheet", metavar="NAME", help="The Excel sheet."),
]


def spelling_options(command: Command) -> Command:
    """The flags for how a file is written. They are all that a file of new rows needs."""
    for option in reversed(_SPELLING):
        command = option(command)
    return command


def reading_options(command: Command) -> Command:
    """Every flag for reading a labelled file. Each but `--test` is a field of `ReadOptions`."""
    command = spelling_options(command)
    for option in reversed(_MEANING):
        command = option(command)
    return command


def given_options(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that the user gave, as the keys and plain values of a config's dataset entry."""
    given = {key: value for key, value in flags.items() if value not in (None, ())}
    if len(given.get("positive", ())) == 1:
        given["positive"] = given["positive"][0]
    if "test" in given:
        given["test"] = str(given["test"])
    return {key: list(value) if isinstance(value, tuple) else value for key, value in given.items()}
