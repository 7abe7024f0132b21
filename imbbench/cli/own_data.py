"""The commands that start a user off: compare and init."""

import math
import re
from pathlib import Path
from typing import Any

import click

from imbbench.cli.common import PATH, choice, jobs_option, out_option, seed_option
from imbbench.cli.reading_options import given_options, reading_options
from imbbench.cli.run import dry_run_option, fresh_option, run_plans, timeout_option
from imbbench.errors import InputError

_STARTER = Path(__file__).with_name("starter.yaml")


def _positive_number(text: str) -> float:
    if not 0 < (value := float(text)) < math.inf:
        raise ValueError(text)
    return value


def _read_costs(
    context: click.Context, parameter: click.Parameter, text: str | None
) -> dict[str, float] | None:
    if text is None:
        return None
    try:
        costs = dict(zip(("fn", "fp"), map(_positive_number, text.split(",")), strict=True))
    except ValueError:
        raise click.BadParameter(
            "give two numbers above 0, such as 50,1: the cost of a missed row, then that of a false alarm. "
            "Write decimals with a point, and no mark between thousands."
        ) from None
    if re.fullmatch(r"\d+,0\d\d", text.strip()):
        raise click.BadParameter(
            f"{text} looks like one number. Give two, such as {text.replace(',', '')},1."
        )
    return costs


def _read_minutes(context: click.Context, parameter: click.Parameter, text: str | None) -> float | None:
    try:
        return None if text is None else _positive_number(text)
    except ValueError:
        raise click.BadParameter("give a number above 0, such as 5 or 0.5.") from None


def _naming_flags(message: str) -> str:
    """The reader's advice names a config's keys. Here they are flags."""
    flags = {
        parameter.name: parameter.opts[0]
        for parameter in compare.params
        if isinstance(parameter, click.Option)
    }
    return re.sub(
        r"`(\w+)(?:: ([\w-]+))?`",
        lambda key: f"`{flags[key[1]]} {key[2] or ''}".rstrip() + "`" if key[1] in flags else key[0],
        message,
    )


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "--costs",
    metavar="FN,FP",
    callback=_read_costs,
    help="What a missed row and a false alarm cost, such as 50,1. The method and threshold then go by cost, not F1.",
)
@click.option(
    "--minutes",
    metavar="N",
    callback=_read_minutes,
    help="Plan to end within this time, and say what that gives up.",
)
@reading_options
@click.option(
    "--rare-classes",
    type=choice(("drop", "keep", "merge")),
    help="For a class with under 5 rows, among three or more classes.",
)
@out_option
@jobs_option
@seed_option
@fresh_option
@dry_run_option
@timeout_option
def compare(
    file: Path,
    costs: dict[str, float] | None,
    minutes: float | None,
    out: Path,
    jobs: int | None,
    seed: int | None,
    fresh: bool,
    dry_run: bool,
    timeout: float | None,
    **given: Any,
) -> None:
    """Find the best method for your data, and say whether resampling helps.

    No config is needed. FILE is a table, such as a CSV, Excel or Parquet file. The config that was used is
    written to OUT/<name>/config.yaml. If you edit it, it is kept, and `imbbench run` runs it.
    """
    from imbbench.comparison.planning import Request, plan_comparison
    from imbbench.execution.runner import RunOptions
    from imbbench.results.files import CONFIG

    try:
        plan, config, notes = plan_comparison(
            Request(file, given_options(given), out, seed or 0, costs, minutes, jobs)
        )
    except InputError as error:
        raise InputError(_naming_flags(str(error))) from None
    for note in notes:
        click.echo(note, err=not dry_run)
    run_plans([plan], out, RunOptions(jobs, fresh, timeout), dry_run, {CONFIG: config})


@click.command()
@click.argument("file", type=PATH, default="experiment.yaml")
def init(file: Path) -> None:
    """Write a commented starter config.

    FILE is experiment.yaml by default.
    """
    if file.exists():
        raise InputError(f"{file} exists, and is left as it is. Give another name: imbbench init NAME.yaml")
    file.write_bytes(_STARTER.read_bytes())
    click.echo(f"Wrote {file}. Edit it, then: imbbench run {file}")
