"""Executes a plan into its results folder."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Protocol

from imbbench.config import stored
from imbbench.errors import InputError
from imbbench.execution.cache import Cache, open_cache
from imbbench.execution.describe import describe_run
from imbbench.execution.local import LocalBackend
from imbbench.execution.measure import Measurer
from imbbench.execution.plan import Plan
from imbbench.execution.progress import progress
from imbbench.execution.schedule import Schedule
from imbbench.execution.supervisor import Report
from imbbench.execution.task import Outcome, Task
from imbbench.results import files
from imbbench.results.digest import file_digest
from imbbench.results.experiment import Experiment
from imbbench.results.join import differences, preparation_differences, with_rivals
from imbbench.results.read import read_results
from imbbench.results.record import StoredRun
from imbbench.results.write import keep_earlier, write_files, write_joined
from imbbench.terms import counted

Say = Callable[[str], None]


@dataclass(frozen=True)
class RunOptions:
    jobs: int | None = None
    fresh: bool = False
    timeout: float | None = None
    scheduler: str | None = None


class Backend(Protocol):
    """It reports each outcome through the function that it was made with, from any thread."""

    def run(self, tasks: Iterator[Task]) -> Iterator[None]:
        """Yields every so often, so that the caller can save what has been reported."""

    def close(self) -> None:
        """Stops the fits in progress, and reports any that have finished."""


def execute(
    plan: Plan, folder: Path, options: RunOptions, say: Say, more_files: Mapping[str, str] | None = None
) -> Experiment:
    """`more_files` are texts by file name, which are stored together with the results."""
    try:
        # Before the fits, so that a data file that is edited meanwhile is recorded as it was read.
        record = describe_run(plan, folder, on_cluster=options.scheduler is not None)
        rivals = stored_rivals(plan, record, folder)
        os.makedirs(folder, exist_ok=True)
        with open_cache(folder, options.fresh) as cache:
            _fit(plan, cache, options, say)
            _store(plan, record, rivals, cache, folder, more_files or {}, say)
            return read_results(folder)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot write there ({error.strerror}). Free some space or choose another --out. "
            "Finished fits and earlier results are kept."
        ) from None


def stored_rivals(plan: Plan, record: StoredRun, folder: Path) -> Experiment | None:
    """The results that `against` names, on the plan's datasets. They must have its rows, splits and preparation."""
    if (against := plan.config.against) is None:
        return None
    rivals = stored.rivals(against, plan.loaded.folder)
    rivals = rivals.only([dataset.name for dataset in plan.datasets], rivals.methods)
    if rivals.folder.resolve() == folder.resolve():
        raise plan.loaded.document.error(
            ("against",), "this run would replace those results. Give it another `name`."
        )
    if reason := next(
        chain(differences(record, rivals.run), preparation_differences(record, rivals.run)), ""
    ):
        raise plan.loaded.document.error(
            ("against",),
            f"this config cannot be set beside {against}: {reason}. Leave out the key or the flag that makes them "
            "differ, so that the stored setting is used.",
        )
    return rivals


def _place_of(rivals: Experiment, folder: Path) -> str | None:
    """A bundled leaderboard is found by its name, wherever imbbench is installed."""
    return None if rivals.folder.parent == stored.BUNDLED else files.place(rivals.folder, folder)


def _fit(plan: Plan, cache: Cache, options: RunOptions, say: Say) -> None:
    if cache.has_older_layout:
        say(f"{plan.config.name}: the cache is from an earlier release, so its fits are done again.")
    if damaged := cache.discard_unusable({cell.key for cell in plan.cells}, plan.settings.folder):
        say(f"{plan.config.name}: the cache has {counted(damaged, 'damaged fit')}, which will be done again.")
    schedule = Schedule(plan, cache)
    feasible = sum(cell.n_folds for cell in plan.cells if not cell.why_infeasible)
    say(
        f"{plan.config.name}: {counted(schedule.n_fits, 'fit')} to do, {feasible - schedule.n_fits:,} reused."
    )
    if not schedule.n_fits:
        return
    finished: list[Outcome] = []

    def save() -> list[Outcome]:
        # They leave the list only once they are safe, so that Ctrl-C cannot fall in between.
        batch = finished[:]
        cache.save(batch)
        del finished[: len(batch)]
        return batch

    estimate = schedule.estimate
    workers = estimate.workers(options.jobs)
    say("\n".join(estimate.sentences(options.jobs, on_cluster=options.scheduler is not None)))
    backend = _backend(plan, options, workers, finished.append, say)
    try:
        with progress(plan.config.name, schedule.n_fits, estimate.fitting_seconds(workers)) as advance:
            for _ in backend.run(schedule.tasks()):
                saved = save()
                advance(
                    len(saved), sum(schedule.seconds[outcome.key] for outcome in saved) / estimate.fit_seconds
                )
    finally:
        backend.close()
        save()


def _store(
    plan: Plan,
    record: StoredRun,
    rivals: Experiment | None,
    cache: Cache,
    folder: Path,
    more_files: Mapping[str, str],
    say: Say,
) -> None:
    measurer = Measurer(plan, cache)
    with files.replacing(folder) as staging:
        write_files(staging, record, measurer.folds(), measurer.bootstrap())
        if rivals:
            write_joined(staging, with_rivals(read_results(staging), rivals, place=_place_of(rivals, folder)))
        traces = "\n".join(f"=== {place} ===\n{trace}" for trace, place in measurer.tracebacks.items())
        for name, text in {**more_files, files.TRACEBACKS: traces}.items():
            if text:
                (staging / name).write_text(text, "utf-8", errors="backslashreplace")
        outdated = [name for name in (files.TRACEBACKS, files.BOOTSTRAP) if not (staging / name).exists()]
        if message := keep_earlier(folder, staging):
            say(message)
        cells = ((*cell.names, cell.key, cell.dataset.repeats) for cell in plan.cells)
        cache.name_cells(cells, file_digest(staging / files.SCORES))
    for name in outdated:
        (folder / name).unlink(missing_ok=True)


def _backend(plan: Plan, options: RunOptions, workers: int, report: Report, say: Say) -> Backend:
    problems = {dataset.key: dataset.problem for dataset in plan.datasets}
    if options.scheduler is None:
        return LocalBackend(plan.settings, problems, options.timeout, report, workers)
    try:
        from imbbench.execution.cluster import ClusterBackend
    except ModuleNotFoundError:
        raise InputError(
            '--scheduler needs Dask. In the imbbench checkout, run: pip install ".[dask]"'
        ) from None
    return ClusterBackend(plan.settings, problems, options.timeout, report, options.scheduler, say)
