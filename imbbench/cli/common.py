"""Options and output that several commands share."""

import math
from collections.abc import Callable, Sequence
from functools import reduce, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from imbbench import terms
from imbbench.results.selection import Selection

if TYPE_CHECKING:
    import pandas as pd

    from imbbench.analysis.document import Block


def choice(words: Sequence[str]) -> click.Choice:
    return click.Choice(words, case_sensitive=False)


def together(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """One decorator that adds these options, in this order."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


def repeatable(*names: str, metavar: str, help: str) -> Callable[[Any], Any]:
    return click.option(*names, metavar=metavar, multiple=True, help=f"{help} Repeatable.")


class _Positive(click.FloatRange):
    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail("give a number above 0.", param, ctx)
        return number


PATH, POSITIVE = click.Path(path_type=Path), _Positive(0, 1_000_000, min_open=True)

format_option = click.option(
    "--format", "form", type=choice(terms.FORMATS), default="text", show_default=True, help="How to print it."
)
seed_option = click.option("--seed", type=click.IntRange(0), metavar="N", help="Replaces the config's seed.")
published_option = click.option(
    "--published",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="A paper's numbers and claims, in place of the bundled ones. Repeatable.",
)
_ONLY_DATASET = "Only this one. Means, ranks and tests are then as if nothing else had been run."
_ONLY_CLASSIFIER = "Only this one. A sweep's name without a value stands for all its values."


def selection_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --dataset, --resampler and --classifier. The command gets them as `selection`, for `load_experiments`."""

    @repeatable("--dataset", "datasets", metavar="NAME", help=_ONLY_DATASET)
    @repeatable("--resampler", "resamplers", metavar="LABEL", help="Only this one; `none` is no resampling.")
    @repeatable("--classifier", "classifiers", metavar="LABEL", help=_ONLY_CLASSIFIER)
    @wraps(command)
    def selecting(
        datasets: Sequence[str], resamplers: Sequence[str], classifiers: Sequence[str], **others: Any
    ) -> None:
        command(selection=Selection(datasets, resamplers, classifiers), **others)

    return selecting


def say(line: str) -> None:
    click.echo(line, err=True)


def show(form: str, blocks: Callable[[], list["Block"]], tidy: Callable[[], list["pd.DataFrame"]]) -> None:
    import pandas as pd

    from imbbench.analysis.render import render, to_csv

    click.echo(to_csv(pd.concat(tidy())) if form == "csv" else render(blocks(), form))
