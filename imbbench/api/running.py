"""Runs plans into their folders, for the commands and for Python alike."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

from imbbench import own_code
from imbbench.analysis.views.caveats import method_notes
from imbbench.config.load import LoadedConfig
from imbbench.errors import InputError, explaining_old_libraries
from imbbench.execution.announce import announcements
from imbbench.execution.cache import open_cache
from imbbench.execution.describe import describe_run
from imbbench.execution.plan import Plan
from imbbench.execution.runner import RunOptions, Say, execute, stored_rivals
from imbbench.execution.schedule import Schedule
from imbbench.results import files
from imbbench.results.experiment import Experiment
from imbbench.results.write import check_folder


class Scratch:
    """A folder for results that the user did not ask to keep. It goes when nothing refers to it.

    Each run has its own, so that a later one cannot change the files of earlier results.
    """

    _latest: ClassVar["tuple[Scratch, Path] | None"] = None

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="imbbench-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)

    def take_over_cache(self, name: str) -> None:
        """Starts the experiment `name` with the fits of all such runs so far."""
        cache = self.path / name / files.CACHE
        cache.parent.mkdir()
        if Scratch._latest and Scratch._latest[1].exists():
            shutil.copy(Scratch._latest[1], cache)
        Scratch._latest = self, cache


@contextmanager
def users_code(*configs: LoadedConfig | None) -> Iterator[None]:
    """Makes the modules and objects of these configs importable. Afterwards, the caller has their own again."""
    if given := list(filter(None, configs)):
        own_code.activate(
            {name: module for each in given for name, module in each.objects.items()}, given[0].folder
        )
    try:
        with explaining_old_libraries():
            yield
    finally:
        own_code.activate({})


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
