"""Options and output that several commands share."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from imbbench import terms
from imbbench.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from imbbench.analysis.document import Block
    from imbbench.results.experiment import Experiment
    from imbbench.results.selection import Selection


def choice(words: Sequence[str]) -> click.Choice:
    return click.Choice(words, case_sensitive=False)


PATH = click.Path(path_type=Path)

results_argument = click.argument("path", type=PATH)
format_option = click.option(
    "--format", "form", type=choice(terms.FORMATS), default="text", show_default=True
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
    """Adds --dataset, --resampler and --classifier. The command gets them as `selection`, for `experiments_in`."""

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


def experiments_in(path: Path, selection: "Selection | None" = None) -> list["Experiment"]:
    """The experiments in a folder, each narrowed to the selection. Those that hold none of it are left out."""
    from imbbench.analysis.caveats import partial_notice
    from imbbench.results.read import find_results

    experiments, unfinished = find_results(path)
    for folder in unfinished:
        say(f"warning: {folder} is left out, as its run has not finished.")
    if selection:
        experiments = _selected(experiments, selection, path)
    for results in experiments:
        for notice in partial_notice(results):
            say(f"warning: {notice.text}")
    return experiments


def _selected(experiments: list["Experiment"], selection: "Selection", path: Path) -> list["Experiment"]:
    from imbbench.analysis.caveats import selection_notice

    selection.refuse_unknown(experiments)
    narrowed = {results: selection.of(results) for results in experiments}
    kept = [results for results in narrowed.values() if results]
    if not kept:
        raise InputError(
            f"{path}: the selected datasets, resamplers and classifiers were not run together. "
            f"`imbbench table {path}` shows what was."
        )
    if left_out := [results.name for results, part in narrowed.items() if not part]:
        say(f"note: The selection holds nothing of {terms.listed(left_out)}.")
    for results in kept:
        for notice in selection_notice(results):
            say(f"note: {notice.text}")
    return kept


def with_protocol(experiments: list["Experiment"], protocol: str | None, path: Path) -> list["Experiment"]:
    kept = [results for results in experiments if protocol in (None, *results.protocols)]
    if not kept:
        raise InputError(
            f"{path}: nothing here was run {protocol}. Add it to the config's `protocols`, and run that."
        )
    for results in experiments:
        if results not in kept:
            say(f"note: {results.name} is left out, as it was not run {protocol}.")
    return kept
