"""The commands that run experiments: run, compare and leak-test, and init, which starts a config."""

import math
import re
import shlex
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from imbbench import terms
from imbbench.cli.common import PATH, POSITIVE, choice, format_option, say, seed_option, show, together
from imbbench.cli.reading_options import given_options, reading_options
from imbbench.errors import InputError

if TYPE_CHECKING:
    from imbbench.execution.plan import Plan
    from imbbench.execution.runner import RunOptions
    from imbbench.results.experiment import Experiment

_fitting_options = together(
    click.option(
        "--jobs",
        type=click.IntRange(1, 1024),
        metavar="N",
        help="Worker processes, each with one thread.  [default: one for each core, or fewer if memory is short]",
    ),
    seed_option,
    click.option(
        "--timeout",
        type=POSITIVE,
        metavar="SECONDS",
        help="Fail a fit that takes longer, with its resampling and inner folds.",
    ),
)
_storing_options = together(
    click.option("--out", type=PATH, default="results", show_default=True, help="Write to OUT/<name>/."),
    click.option(
        "--fresh", is_flag=True, help="Erase the cached fits first. It may replace damaged results."
    ),
    click.option(
        "--dry-run", is_flag=True, help="Check and plan, give the likely time and memory, and stop."
    ),
)
_scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")


@click.command()
@click.argument("configs", nargs=-1, required=True, metavar="CONFIG...")
@click.option(
    "--folds",
    type=click.IntRange(2),
    metavar="N",
    help="Replaces the config's folds. The results go to OUT/<name>-N-folds/, apart from the config's own.",
)
@_storing_options
@_fitting_options
@_scheduler_option
def run(
    configs: Sequence[str], folds: int | None, out: Path, dry_run: bool, seed: int | None, **options: Any
) -> None:
    """Run experiments, store the results and print their tables.

    CONFIG is a YAML file, the name of a bundled config such as ecfcm, or a results folder, which stands for
    the config that it recorded. Every config is checked before the first fit.

    Finished fits are cached, so a run that was stopped goes on from where it was, and after an edit only
    what it affects is fitted again. A fit that fails costs only its own cell.
    """
    from imbbench.config.load import load_config
    from imbbench.execution.plan import make_plan
    from imbbench.execution.runner import RunOptions

    loaded = [load_config(config, seed, folds) for config in configs]
    _run_plans([make_plan(each) for each in loaded], out, RunOptions(**options), dry_run)


def _run_plans(
    plans: list["Plan"], out: Path, options: "RunOptions", dry_run: bool, more_files: Mapping | None = None
) -> None:
    from imbbench.analysis.render import render
    from imbbench.api import running

    if dry_run:
        click.echo("\n".join(running.preview(plans, out, options)))
        return
    failed = 0
    try:
        for results in running.run(plans, out, options, more_files):
            say(f"Results are in {results.folder}.")
            click.echo(f"\n{render(running.summary(results), 'text')}")
            failed += _failed_folds(results)
    except KeyboardInterrupt:
        command = "the same command without --fresh" if options.fresh else "the same command"
        raise KeyboardInterrupt(f"Finished fits are saved: {command} goes on from there.") from None
    _exit_if_failed(failed, "The rest are saved, and scores.csv has each reason.")


def _read_costs(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> dict[str, float] | None:
    if text is None:
        return None
    if re.fullmatch(r"\d+,0\d\d", text.strip()):
        raise click.BadParameter(
            f"{text} looks like one number. Give two, such as {text.replace(',', '')},1."
        )
    with suppress(ValueError):
        fn, fp = map(float, text.split(","))
        if 0 < fn < math.inf and 0 < fp < math.inf:
            return {"fn": fn, "fp": fp}
    raise click.BadParameter(
        "give two numbers above 0, such as 50,1: the cost of a missed row, then that of a false alarm. "
        "Write decimals with a point, and no mark between thousands."
    )


def _naming_flags(message: str) -> str:
    """The reader's advice names a config's keys. Here they are flags."""
    flags = {each.name: each.opts[0] for each in compare.params if isinstance(each, click.Option)}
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
@click.option("--recall", type=float, metavar="SHARE", help="Catch this share of the rare rows, such as 0.9.")
@click.option(
    "--capacity",
    metavar="N",
    help="Flag only as many rows as you can look at: N of FILE's rows, a share such as 5%, or with --time 50/day.",
)
@click.option(
    "--metric", metavar="NAME", help="Pick by this metric, such as auc, ap or gmean.  [default: f1]"
)
@click.option("--minutes", type=POSITIVE, metavar="N", help="End by then, and say what that gives up.")
@reading_options
@click.option(
    "--rare-classes",
    type=choice(("drop", "keep", "merge")),
    help="For a class with under 5 rows, among three or more classes.",
)
@_storing_options
@_fitting_options
def compare(file: Path, minutes: float | None, out: Path, dry_run: bool, **flags: Any) -> None:
    """Say which model to use on your data, if any, and whether resampling helps.

    No config is needed. FILE is a table, such as a CSV, Excel or Parquet file. The config that was used is
    written to OUT/<name>/config.yaml. If you edit it, it is kept, and `imbbench run` runs it.
    """
    deadline = minutes and time.monotonic() + 60 * minutes
    from imbbench.comparison.goal import Needs
    from imbbench.comparison.planning import Request, plan_comparison
    from imbbench.execution.runner import RunOptions
    from imbbench.results.files import CONFIG

    seed, needs = flags.pop("seed") or 0, Needs(*map(flags.pop, Needs._fields))
    options = RunOptions(flags.pop("jobs"), flags.pop("fresh"), flags.pop("timeout"), deadline=deadline)
    try:
        request = Request(file, given_options(flags), out, seed, needs, minutes, options.jobs)
        plan, config, notes = plan_comparison(request)
    except InputError as error:
        raise InputError(_naming_flags(str(error))) from None
    for note in notes:
        click.echo(note, err=not dry_run)
    _run_plans([plan], out, options, dry_run, {CONFIG: config})


@click.command("leak-test")
@click.argument("config")
@format_option
@click.option(
    "--shuffles",
    type=click.IntRange(2, 1000),
    default=5,
    show_default=True,
    metavar="N",
    help="How often to shuffle the labels. The spread that is shown is over the shuffles.",
)
@_fitting_options
@_scheduler_option
def leak_test(config: str, form: str, shuffles: int, seed: int | None, **options: Any) -> None:
    """Show AUC on shuffled labels under both protocols.

    Nothing can be learned from shuffled labels, so whatever lies above 0.5 has leaked. No results are stored.
    CSV has the same columns as for `table`.
    """
    from imbbench.analysis.views.leak import leak_blocks, tidy_leak
    from imbbench.api.running import shuffled_runs
    from imbbench.config.load import load_config
    from imbbench.execution.runner import RunOptions

    runs = list(shuffled_runs(load_config(config, seed), shuffles, RunOptions(**options)))
    if form == "csv":
        say(f"warning: {terms.LEAK_NOTICE}")
    show(form, lambda: leak_blocks(runs), lambda: [tidy_leak(runs)])
    advice = "The text form lists the reasons, and `imbbench run` keeps their tracebacks."
    _exit_if_failed(sum(map(_failed_folds, runs)), advice)


def _failed_folds(results: "Experiment") -> int:
    return int((results.only(results.datasets, results.own_methods).scores["status"] == terms.FAILED).sum())


def _exit_if_failed(folds: int, advice: str) -> None:
    if folds:
        say(f"{terms.counted(folds, 'fit')} failed. {advice}")
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("file", type=PATH, default="experiment.yaml")
def init(file: Path) -> None:
    """Write a commented starter config.

    FILE is experiment.yaml by default. A file that exists is never replaced.
    """
    try:
        with file.open("xb") as config:
            config.write(Path(__file__).with_name("starter.yaml").read_bytes())
    except FileExistsError:
        raise InputError(f"{file} exists, and is left as it is. Try: imbbench init OTHER.yaml") from None
    click.echo(f"Wrote {file}. Edit it, then: imbbench run {shlex.quote(str(file))}")
