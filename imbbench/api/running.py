"""Runs plans into their folders, for the commands and for Python alike."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from imbbench import own_code
from imbbench.analysis.audit.verdicts import audits_of
from imbbench.analysis.document import Block
from imbbench.analysis.views.caveats import method_notes
from imbbench.analysis.views.overview import Overview
from imbbench.analysis.views.papers import table_blocks
from imbbench.config.load import LoadedConfig
from imbbench.errors import InputError, explaining_old_libraries
from imbbench.execution.announce import announcements, data_announcements
from imbbench.execution.cache import open_cache
from imbbench.execution.plan import Plan, make_plan
from imbbench.execution.progress import say
from imbbench.execution.runner import Run, RunOptions
from imbbench.execution.schedule import Schedule
from imbbench.results import files
from imbbench.results.experiment import Experiment


@contextmanager
def users_code(*configs: LoadedConfig | None) -> Iterator[None]:
    """Makes the modules and objects of these configs importable. Afterwards, the caller has their own again."""
    if given := list(filter(None, configs)):
        objects = {name: module for each in given for name, module in each.objects.items()}
        own_code.activate(objects, given[0].folder)
    try:
        with explaining_old_libraries():
            yield
    finally:
        own_code.activate({})


def preview(plans: Sequence[Plan], out: Path, options: RunOptions) -> Iterator[str]:
    """The lines of a dry run."""
    _prepare(plans, out, options)
    for plan in plans:
        yield from announcements(plan)
        yield from Schedule(plan).estimate.sentences(options.jobs, on_cluster=options.scheduler is not None)


def run(
    plans: Sequence[Plan], out: Path, options: RunOptions, more_files: Mapping[str, str] | None = None
) -> Iterator[Experiment]:
    """Runs each plan into its folder under `out`."""
    runs = _prepare(plans, out, options)
    # All caches go now, so that after Ctrl-C a run without --fresh finishes this one.
    for each in runs[1:]:
        if options.fresh and each.folder.is_dir():
            with open_cache(each.folder, fresh=True):
                pass
    for each in runs:
        say("\n".join(announcements(each.plan)))
        own_code.activate({})  # Another config may have been planned since.
        own_code.activate(each.plan.settings.sources, each.plan.settings.folder)
        results = each.execute(more_files)
        for note in method_notes(results):
            say(f"note: {note}")
        if (tracebacks := results.folder / files.TRACEBACKS).exists():
            say(f"The failed fits' tracebacks are in {tracebacks}.")
        yield results


def _prepare(plans: Sequence[Plan], out: Path, options: RunOptions) -> list[Run]:
    names = [plan.config.name.casefold() for plan in plans]
    if twice := [plan.config.name for plan in plans if names.count(plan.config.name.casefold()) > 1]:
        raise InputError(f"two configs would write to {out / twice[0]}. Give one another `name`.")
    return [Run(plan, out / plan.config.name, options) for plan in plans]


def shuffled_runs(loaded: LoadedConfig, shuffles: int, options: RunOptions) -> Iterator[Experiment]:
    """The runs of a leak test. Their folders are gone at once, so only their scores can be read."""
    say("\n".join(data_announcements(make_plan(loaded))))
    for shuffle in range(shuffles):
        say(f"Shuffle {shuffle + 1} of {shuffles}.")
        with tempfile.TemporaryDirectory() as scratch:
            yield Run(make_plan(loaded, shuffle), Path(scratch), options).execute()


def summary(results: Experiment) -> list[Block]:
    """What a run ends with, and what a notebook shows."""
    return table_blocks([Overview(results)], audits_of([results]))
