"""Executes a plan into its results folder."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from joblib import cpu_count

from imbbench import terms
from imbbench.errors import InputError
from imbbench.experiment import cache as caches
from imbbench.experiment.local import LocalBackend
from imbbench.experiment.plan import Plan
from imbbench.experiment.progress import progress
from imbbench.experiment.results import DamagedResults, Results, has_results, read_results
from imbbench.experiment.schedule import Schedule
from imbbench.experiment.store import write_results
from imbbench.experiment.task import Outcome, Task

Say = Callable[[str], None]


@dataclass(frozen=True)
class RunOptions:
    jobs: int | None = None
    fresh: bool = False
    timeout: float | None = None
    scheduler: str | None = None


class Backend(Protocol):
    def run(self, tasks: Iterator[Task]) -> Iterator[list[Outcome]]: ...

    def close(self) -> None: ...


def check_folder(folder: Path, fresh: bool) -> None:
    """Refuses to write over results that are newer or, unless `fresh`, damaged."""
    try:
        if has_results(folder):
            read_results(folder)
    except DamagedResults:
        if not fresh:
            raise


def execute(plan: Plan, folder: Path, options: RunOptions, say: Say) -> Results:
    try:
        os.makedirs(folder, exist_ok=True)
        with caches.open_for_run(folder, options.fresh) as cache:
            schedule = Schedule(plan, cache)
            feasible = sum(cell.n_folds for cell in plan.cells if not cell.obstacle)
            to_do, reused = terms.counted(schedule.n_fits, "fit"), feasible - schedule.n_fits
            say(f"{plan.config.name}: {to_do} to do, {reused:,} reused.")
            if schedule.n_fits:
                with (
                    closing(_backend(plan, options, schedule.n_fits, say)) as backend,
                    progress(plan.config.name, schedule.n_fits, schedule.total_effort) as advance,
                ):
                    for outcomes in backend.run(schedule.tasks()):
                        cache.save(outcomes)
                        advance(len(outcomes), sum(schedule.effort[outcome.key] for outcome in outcomes))
            write_results(plan, cache, folder)
            return read_results(folder)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot write there ({error.strerror}). Free some space or choose another --out. "
            "Finished fits and earlier results are kept."
        ) from None


def _backend(plan: Plan, options: RunOptions, n_fits: int, say: Say) -> Backend:
    datasets = {dataset.digest: dataset.matrix for dataset in plan.datasets}
    if options.scheduler is None:
        return LocalBackend(
            plan.settings, datasets, options.timeout, min(options.jobs or cpu_count(), n_fits)
        )
    try:
        from imbbench.experiment.cluster import ClusterBackend
    except ModuleNotFoundError:
        raise InputError(
            '--scheduler needs Dask. In the imbbench checkout, run: pip install ".[dask]"'
        ) from None
    return ClusterBackend(plan.settings, datasets, options.timeout, options.scheduler, say)
