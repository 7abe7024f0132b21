"""The commands that fit models: run and leak-test."""

import math
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from imbbench import terms
from imbbench.cli.common import format_option, jobs_option, out_option, say, seed_option, show

if TYPE_CHECKING:
    from imbbench.execution.plan import Plan
    from imbbench.execution.runner import RunOptions
    from imbbench.results.experiment import Experiment


def _a_number(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise click.BadParameter("give a number of seconds.")
    return value


fresh_option = click.option(
    "--fresh",
    is_flag=True,
    callback=lambda context, _, value: context.meta.setdefault(
        "fresh", value
    ),  # For the advice after Ctrl-C.
    help="Erase the cached fits, and fit everything again.",
)
dry_run_option = click.option(
    "--dry-run",
    is_flag=True,
    help="Check everything and show the plan with its likely time, but fit nothing.",
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="SECONDS",
    callback=_a_number,
    help="Fail a fit that takes longer.",
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")


@click.command()
@click.argument("configs", nargs=-1, required=True, metavar="CONFIG...")
@out_option
@jobs_option
@seed_option
@click.option(
    "--folds",
    type=click.IntRange(2),
    metavar="N",
    help="Replaces the config's folds. The results go to OUT/<name>-N-folds/, apart from the config's own.",
)
@fresh_option
@dry_run_option
@timeout_option
@scheduler_option
def run(
    configs: Sequence[str],
    out: Path,
    jobs: int | None,
    seed: int | None,
    folds: int | None,
    fresh: bool,
    dry_run: bool,
    timeout: float | None,
    scheduler: str | None,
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
    run_plans([make_plan(each) for each in loaded], out, RunOptions(jobs, fresh, timeout, scheduler), dry_run)


def run_plans(
    plans: Sequence["Plan"],
    out: Path,
    options: "RunOptions",
    dry_run: bool,
    more_files: Mapping[str, str] | None = None,
) -> None:
    from imbbench.analysis.audit.verdicts import audits_of
    from imbbench.analysis.render import render
    from imbbench.analysis.views.overview import Overview
    from imbbench.analysis.views.papers import table_blocks
    from imbbench.api import running

    if dry_run:
        click.echo("\n".join(running.preview(plans, out, options)))
        return
    failed = 0
    for results in running.run(plans, out, options, say, more_files):
        say(f"Results are in {results.folder}.")
        click.echo(f"\n{render(table_blocks([Overview(results)], audits_of([results])), 'text')}")
        failed += _failed_folds(results)
    _exit_if_failed(failed, "The rest are saved, and scores.csv has each reason.")


@click.command("leak-test")
@click.argument("config")
@format_option
@click.option(
    "--shuffles",
    type=click.IntRange(2, 1000),
    default=5,
    show_default=True,
    metavar="N",
    help="How often to shuffle the labels.",
)
@jobs_option
@seed_option
@timeout_option
@scheduler_option
def leak_test(
    config: str,
    form: str,
    shuffles: int,
    jobs: int | None,
    seed: int | None,
    timeout: float | None,
    scheduler: str | None,
) -> None:
    """Show AUC on shuffled labels under both protocols.

    Nothing can be learned from shuffled labels, so whatever lies above 0.5 has leaked. No results are stored.
    """
    from imbbench.analysis.views.leak import leak_blocks, tidy_leak
    from imbbench.config.load import load_config
    from imbbench.execution.announce import data_announcements
    from imbbench.execution.plan import make_plan
    from imbbench.execution.runner import RunOptions, execute

    loaded, options = load_config(config, seed), RunOptions(jobs, False, timeout, scheduler)
    say("\n".join(data_announcements(make_plan(loaded))))
    runs: list[Experiment] = []
    for shuffle in range(shuffles):
        plan = make_plan(loaded, shuffle)
        with tempfile.TemporaryDirectory() as scratch:
            runs.append(
                execute(
                    plan,
                    Path(scratch),
                    options,
                    lambda line: say(f"Shuffle {len(runs) + 1} of {shuffles}: {line}"),
                )
            )
    if form == "csv":
        say(f"warning: {terms.LEAK_NOTICE}")
    show(form, lambda: leak_blocks(runs), lambda: [tidy_leak(runs)])
    _exit_if_failed(
        sum(map(_failed_folds, runs)),
        "The text form lists the reasons, and `imbbench run` keeps their tracebacks.",
    )


def _failed_folds(results: "Experiment") -> int:
    return int((results.only(results.datasets, results.own_methods).scores["status"] == terms.FAILED).sum())


def _exit_if_failed(folds: int, advice: str) -> None:
    if folds:
        say(f"{terms.counted(folds, 'fit')} failed. {advice}")
        raise click.exceptions.Exit(1)
