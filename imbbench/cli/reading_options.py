"""The flags that say how to read a data file, shared by the commands that take one."""

from typing import Any

import click

from imbbench.cli.common import PATH, choice, repeatable, together

# How a file is written. These are all that a file of new rows needs.
spelling_options = together(
    click.option("--date-order", type=choice(("day-first", "month-first")), help="How to read 01/02/2024."),
    repeatable("--missing", metavar="MARK", help="One more mark for a missing value."),
    click.option("--encoding", metavar="NAME", help="Such as cp1252.  [default: utf-8]"),
    click.option("--separator", metavar="CHARACTER", help="What parts the cells, or 'tab' or 'space'."),
    click.option("--decimal", type=choice((".", ",")), help="The decimal mark."),
    click.option(
        "--header", type=click.IntRange(0), metavar="ROW", help="The row of column names, or 0 for none."
    ),
    click.option("--sheet", metavar="NAME", help="The Excel sheet, or the file in a zip archive."),
)
# All that a labelled file needs. Each but --test is a field of `ReadOptions`.
reading_options = together(
    click.option("--target", metavar="COLUMN", help="The column with the labels.  [default: the last]"),
    repeatable("--positive", metavar="LABEL", help="A label of the positive class, by default the minority."),
    repeatable("--drop", metavar="COLUMN", help="A column to leave out."),
    repeatable(
        "--keep", metavar="COLUMN", help="Use it even if it looks like an id or holds a run of nines."
    ),
    click.option("--groups", metavar="COLUMN", help="Rows that share its value stay on one side of a split."),
    click.option("--time", metavar="COLUMN", help="Train on earlier rows and test on later ones."),
    click.option(
        "--gap",
        metavar="LENGTH",
        help="With --time, train on no row this near before a test row, such as 30d.",
    ),
    click.option("--test", type=PATH, metavar="FILE", help="Test on this file, without cross-validation."),
    click.option(
        "--duplicates",
        type=choice(("auto", "keep", "drop", "group")),
        help="For copies of a row. With auto they stay on one side of every split, unless "
        "chance explains them.  [default: auto]",
    ),
    repeatable("--nominal", metavar="COLUMN", help="A column to read as categories."),
    click.option(
        "--dates",
        type=choice(("categories", "features")),
        help="Give a model each date's month, weekday and so on, or read it as a category.  [default: features]",
    ),
    spelling_options,
)


def given_options(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that the user gave, as the keys and plain values of a config's dataset entry."""
    given = {key: value for key, value in flags.items() if value not in (None, ())}
    if len(given.get("positive", ())) == 1:
        given["positive"] = given["positive"][0]
    if "test" in given:
        given["test"] = str(given["test"])
    return {key: list(value) if isinstance(value, tuple) else value for key, value in given.items()}
