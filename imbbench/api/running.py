"""Running an experiment from Python."""

import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from imbbench import own_code
from imbbench.analysis.views.caveats import method_notes, missing_cells
from imbbench.analysis.views.frames import tidy
from imbbench.config.load import load_config
from imbbench.errors import InputError
from imbbench.execution.announce import announcements
from imbbench.execution.cache import open_cache
from imbbench.execution.describe import describe_run
from imbbench.execution.plan import Plan, make_plan
from imbbench.execution.runner import RunOptions, Say, execute, stored_rivals
from imbbench.execution.schedule import Schedule
from imbbench.results import files
from imbbench.results.experiment import Experiment
from imbbench.results.write import check_folder


def run_experiment(
    config: str | Path | Mapping[str, Any], *, out: str | Path | None = None, jobs: int | None = None
) -> pd.DataFrame:
    """Run a config (a file, a bundled config's name, or a mapping) and return the table of `table --format csv`.

    With `out`, results are stored in `<out>/<name>/` and reused by later runs; without it, nothing is kept.
    Bad input raises `InputError`. A failed cell has a NaN mean, and its reason goes to stderr.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs is {jobs}. Give 1 or more, or None for all cores.")
    try:
        return _run(config, out, jobs)
    finally:
        own_code.activate({})  # Gives the caller's own modules back.


def _run(config: str | Path | Mapping[str, Any], out: str | Path | None, jobs: int | None) -> pd.DataFrame:
    plan = make_plan(load_config(config))
    with tempfile.TemporaryDirectory() as scratch:
        (results,) = run([plan], Path(scratch if out is None else out), RunOptions(jobs), _say)
        if out is None and (tracebacks := results.folder / files.TRACEBACKS).exists():
            _say(tracebacks.read_text("utf-8"))
    for gaps in missing_cells(results, plan.config.metric_names, results.protocols):
        for gap in gaps.items:
            _say(f"no number: {gap.text}")
    return tidy(results, plan.config.metric_names, results.protocols)


def preview(plans: Sequence[Plan], out: Path, options: RunOptions) -> Iterator[str]:
    """The lines of a dry run."""
    _check(plans, out, options)
    for plan in plans:
        yield from announcements(plan)
        yield from Schedule(plan).estimate.sentences(options.jobs, on_cluster=options.scheduler is not None)


def run(
    plans: Sequence[Plan],
    out: Path,
    options: RunOptions,
    say: Say,
    more_files: Mapping[str, str] | None = None,
) -> Iterator[Experiment]:
    """Runs each plan into its folder under `out`."""
    _check(plans, out, options)
    for plan in plans[1:] if options.fresh else ():
        # All caches go now, so that after Ctrl-C a run without --fresh finishes this one.
        if (out / plan.config.name).is_dir():
            with open_cache(out / plan.config.name, fresh=True):
                pass
    for plan in plans:
        say("\n".join(announcements(plan)))
        own_code.activate({})  # Another config may have been planned since.
        own_code.activate(plan.settings.sources, plan.settings.folder)
        results = execute(plan, out / plan.config.name, options, say, more_files)
        for note in method_notes(results):
            say(f"note: {note}")
        if (tracebacks := results.folder / files.TRACEBACKS).exists():
            say(f"The failed fits' tracebacks are in {tracebacks}.")
        yield results


def _check(plans: Sequence[Plan], out: Path, options: RunOptions) -> None:
    names = [plan.config.name.casefold() for plan in plans]
    for plan in plans:
        folder = out / plan.config.name
        if names.count(plan.config.name.casefold()) > 1:
            raise InputError(f"two configs would write to {folder}. Give one another `name`.")
        check_folder(folder, options.fresh)
        if plan.config.against:
            stored_rivals(plan, describe_run(plan, folder), folder)


def _say(line: str) -> None:
    print(line, file=sys.stderr)
