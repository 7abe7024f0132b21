"""Options and output that several commands share."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from imbbench import terms

if TYPE_CHECKING:
    import pandas as pd

    from imbbench.analysis.document import Block


def choice(words: Sequence[str]) -> click.Choice:
    return click.Choice(words, case_sensitive=False)


PATH = click.Path(path_type=Path)

format_option = click.option(
    "--format", "form", type=choice(terms.FORMATS), default="text", show_default=True, help="How to print it."
)
out_option = click.option(
    "--out", type=PATH, default="results", show_default=True, help="Write to OUT/<name>/."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Worker processes.  [default: all cores]"
)
seed_option = click.option("--seed", type=click.IntRange(0), metavar="N", help="Replaces the config's seed.")
published_option = click.option(
    "--published",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="A paper's numbers and claims, in place of the bundled ones.",
)


def selection_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --dataset, --resampler and --classifier. The command gets them as `selection`, for `load_experiments`."""

    @click.option("--dataset", "datasets", multiple=True, metavar="NAME", help="Only this one. Repeatable.")
    @click.option(
        "--resampler",
        "resamplers",
        multiple=True,
        metavar="LABEL",
        help="Only this one; `none` is no resampling. Repeatable.",
    )
    @click.option(
        "--classifier", "classifiers", multiple=True, metavar="LABEL", help="Only this one. Repeatable."
    )
    @wraps(command)
    def selecting(
        datasets: Sequence[str], resamplers: Sequence[str], classifiers: Sequence[str], **others: Any
    ) -> None:
        from imbbench.results.selection import Selection

        command(selection=Selection(datasets, resamplers, classifiers), **others)

    return selecting


def say(line: str) -> None:
    click.echo(line, err=True)


def show(form: str, blocks: Callable[[], list["Block"]], tidy: Callable[[], list["pd.DataFrame"]]) -> None:
    import pandas as pd

    from imbbench.analysis.render import render, to_csv

    click.echo(to_csv(pd.concat(tidy())) if form == "csv" else render(blocks(), form))
