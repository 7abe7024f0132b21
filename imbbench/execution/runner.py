"""Executes a plan into its results folder."""

import math
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from imbbench.config import stored
from imbbench.errors import InputError
from imbbench.execution.cache import Cache, open_cache
from imbbench.execution.deadline import finished_part
from imbbench.execution.describe import describe_run
from imbbench.execution.measure import Measurer
from imbbench.execution.plan import Plan
from imbbench.execution.progress import progress, say
from imbbench.execution.schedule import Schedule
from imbbench.execution.supervisor import Report, Supervisor, run_locally
from imbbench.execution.task import Outcome, Task
from imbbench.results import files
from imbbench.results.digest import file_digest
from imbbench.results.experiment import Experiment
from imbbench.results.join import differences, preparation_differences, with_rivals
from imbbench.results.read import read_results
from imbbench.results.write import check_folder, keep_earlier, write_files, write_joined
from imbbench.terms import counted

# However short the time, a run that takes no longer than this is not worth cutting.
_LEAST_FITTING_SECONDS = 3


@dataclass(frozen=True)
class RunOptions:
    jobs: int | None = None
    fresh: bool = False
    timeout: float | None = None
    scheduler: str | None = None
    deadline: float | None = None
    """By `time.monotonic`. A run on one dataset then ends, with the splits that are finished."""


class Run:
    """A plan with its folder. Making one refuses all that can be known to be wrong before the first fit."""

    def __init__(self, plan: Plan, folder: Path, options: RunOptions) -> None:
        self.plan, self.folder, self._options = plan, folder, options
        check_folder(folder, options.fresh)
        # Before any fit, so that a data file that is edited meanwhile is recorded as it was read.
        self._record = describe_run(plan, folder, on_cluster=options.scheduler is not None)
        self._rivals()

    def execute(self, more_files: Mapping[str, str] | None = None) -> Experiment:
        """`more_files` are texts by file name, which are stored together with the results."""
        rivals = self._rivals()  # An earlier config of the same command may have replaced them.
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with open_cache(self.folder, self._options.fresh) as cache:
                self._fit(cache)
                self._store(cache, rivals, more_files or {})
                return read_results(self.folder)
        except OSError as error:
            raise InputError(
                f"{self.folder}: cannot write there ({error.strerror}). Free some space or choose another --out. "
                "Finished fits and earlier results are kept."
            ) from None

    def _rivals(self) -> Experiment | None:
        """The results that `against` names, on the plan's datasets. They must have its rows, splits and preparation."""
        plan, record = self.plan, self._record
        if (against := plan.config.against) is None:
            return None
        rivals = stored.rivals(against, plan.loaded.folder)
        rivals = rivals.only([dataset.name for dataset in plan.datasets], rivals.methods)
        refusal = partial(plan.loaded.document.error, ("against",))
        if rivals.folder.resolve() == self.folder.resolve():
            raise refusal("this run would replace those results. Give it another `name`.")
        for reason in chain(differences(record, rivals.run), preparation_differences(record, rivals.run)):
            raise refusal(
                f"this config cannot be set beside {against}: {reason}. Leave out the key or the flag that makes "
                "them differ, so that the stored setting is used."
            )
        return rivals

    def _fit(self, cache: Cache) -> None:
        plan, options, name = self.plan, self._options, self.plan.config.name
        if cache.has_older_layout:
            say(f"{name}: the cache is from an earlier release, so its fits are done again.")
        if damaged := cache.discard_unusable({cell.key for cell in plan.cells}, plan.settings.folder):
            say(f"{name}: the cache has {counted(damaged, 'damaged fit')}, which will be done again.")
        schedule = Schedule(plan, cache)
        feasible = sum(cell.n_folds for cell in plan.cells if not cell.why_infeasible)
        say(f"{name}: {counted(schedule.n_fits, 'fit')} to do, {feasible - schedule.n_fits:,} reused.")
        if not schedule.n_fits:
            return
        estimate, finished = schedule.estimate, list[Outcome]()
        workers = estimate.workers(options.jobs)
        say("\n".join(estimate.sentences(options.jobs, on_cluster=options.scheduler is not None)))
        stop, failed = math.inf, set[tuple[str, int, int]]()
        if options.deadline:
            stop = max(options.deadline - estimate.closing_seconds, time.monotonic() + _LEAST_FITTING_SECONDS)
        try:
            with closing(self._start(schedule.tasks(stop < math.inf), finished.append, workers)) as pauses:
                next(pauses, None)  # Workers can be forked only until the progress bar starts its thread.
                with progress(name, schedule.n_fits, estimate.fitting_seconds(workers)) as advance:
                    for _ in pauses:
                        # They leave the list only once they are safe, so that Ctrl-C cannot fall in between.
                        cache.save(batch := finished[:])
                        del finished[: len(batch)]
                        seconds = sum(schedule.seconds[outcome.key] for outcome in batch)
                        advance(len(batch), seconds / estimate.fit_seconds)
                        failed |= {
                            (each.key, each.repeat, each.fold) for each in batch if not each.predictions
                        }
                        if time.monotonic() > stop and self._cut_short(cache, failed):
                            break
        finally:
            cache.save(finished)

    def _cut_short(self, cache: Cache, failed: set[tuple[str, int, int]]) -> bool:
        """Makes what is finished the whole run, if that is enough to answer from."""
        done = failed | {(cell.key, *split) for cell in self.plan.cells for split in cache.done(cell.key)}
        if part := finished_part(self.plan, self._record, done):
            self.plan, self._record = part
        return bool(part)

    def _start(self, tasks: Iterator[Task], report: Report, workers: int) -> Generator:
        settings, address = self.plan.settings, self._options.scheduler
        problems = {dataset.key: dataset.problem for dataset in self.plan.datasets}
        start = partial(Supervisor, settings, problems, self._options.timeout)
        if address is None:
            return run_locally(tasks, report, start, workers)
        try:
            from imbbench.execution.cluster import Cluster
        except ModuleNotFoundError:
            raise InputError(
                '--scheduler needs Dask. In imbbench\'s folder, run: pip install ".[dask]"'
            ) from None
        return Cluster(address, report).run(tasks, start, list(settings.libraries))

    def _store(self, cache: Cache, rivals: Experiment | None, more_files: Mapping[str, str]) -> None:
        folder, measurer = self.folder, Measurer(self.plan, cache)
        with files.replacing(folder) as staging:
            write_files(staging, self._record, measurer.folds(), measurer.bootstrap())
            if rivals:
                # A bundled leaderboard is found by its name, wherever imbbench is installed.
                place = None if rivals.folder.parent == stored.BUNDLED else files.place(rivals.folder, folder)
                write_joined(staging, with_rivals(read_results(staging), rivals, place=place))
            traces = "\n".join(f"=== {fit} ===\n{trace}" for trace, fit in measurer.tracebacks.items())
            for name, text in {**more_files, files.TRACEBACKS: traces}.items():
                if text:
                    (staging / name).write_text(text, "utf-8", errors="backslashreplace")
            outdated = [name for name in (files.TRACEBACKS, files.BOOTSTRAP) if not (staging / name).exists()]
            if message := keep_earlier(folder, staging):
                say(message)
            cells = ((*cell.names, cell.key, cell.dataset.repeats) for cell in self.plan.cells)
            cache.name_cells(cells, file_digest(staging / files.SCORES))
        for name in outdated:
            (folder / name).unlink(missing_ok=True)
