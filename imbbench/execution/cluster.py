"""Runs tasks on a Dask cluster. Each Dask thread supervises a worker process, just as a local worker does."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count, islice
from typing import Any

from distributed import Client, Future, KilledWorker, Reschedule, WorkerPlugin, get_worker

from imbbench.errors import InputError
from imbbench.execution.fingerprint import installation
from imbbench.execution.progress import say
from imbbench.execution.supervisor import Report, Supervisor
from imbbench.execution.task import Outcome, Task

CONNECT_SECONDS = 10
_QUEUED_PER_THREAD = 4
_ALWAYS_DIED = "the Dask worker died each time that it ran this fit"
_REMEDY = "Install the same imbbench and library versions on every machine, and restart the cluster."


class _Run(WorkerPlugin):
    """A run's datasets and settings. The scheduler hands them once to each worker, even one that joins late."""

    def __init__(self, start: Callable[[], Supervisor], libraries: list[str]) -> None:
        self.start, self.libraries, self.expected = start, libraries, installation(libraries)
        self.supervisors: dict[int, Supervisor] = {}
        self.outcomes: dict[int, list[Outcome]] = {}
        """What each thread has of its latest task."""

    def run(self, task: Task, address: str) -> list[Outcome]:
        thread = threading.get_ident()
        if thread not in self.supervisors:
            _check_versions(address, installation(self.libraries), self.expected)
            self.supervisors[thread] = self.start()
        outcomes = self.outcomes[thread] = []
        self.supervisors[thread].run(task, outcomes.append)
        if len(outcomes) < len(task.fits):
            raise Reschedule  # This worker is shutting down.
        return outcomes

    def teardown(self, worker: Any) -> None:
        for supervisor in list(self.supervisors.values()):
            supervisor.close()


def _check_versions(address: str, actual: dict[str, str], expected: dict[str, str]) -> None:
    for name, version in expected.items():
        if actual.get(name) != version:
            raise InputError(
                f"{address} has {name} {actual.get(name, 'missing')}, but this machine has {version}. {_REMEDY}"
            )


class Cluster:
    def __init__(self, address: str, report: Report) -> None:
        self._address, self._report = address, report
        self._name = f"imbbench-{uuid.uuid4().hex}"
        self._numbers = count()
        self._pending: dict[Future, Task] = {}
        self._any_finished = threading.Event()
        # Dask logs tracebacks for conditions that are reported here in one line.
        for logger in ("distributed", "distributed.client", "tornado.application", "asyncio"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"--scheduler {address}: no Dask scheduler answers ({error}). "
                "Start one with `dask scheduler`, and give the address that it prints."
            ) from None

    def run(self, tasks: Iterator[Task], start: Callable[[], Supervisor], libraries: list[str]) -> Generator:
        """Yields every so often, so that the caller can save what has been reported. Closing it stops the fits."""
        try:
            self._check_installations(libraries)
            self._client.register_plugin(_Run(start, libraries), name=self._name)
            yield from self._run(tasks)
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"--scheduler {self._address}: the cluster stopped answering ({type(error).__name__}: {error}). "
                "Finished fits are saved. Restart it, and run the same command."
            ) from None
        finally:
            with suppress(Exception):
                if self._client.status == "running":
                    if self._pending:
                        self._salvage()
                    self._client.unregister_worker_plugin(self._name)
            self._client.close()

    def _check_installations(self, libraries: list[str]) -> None:
        try:
            scheduler = self._client.run_on_scheduler(_installation_there([]))
            workers = self._client.run(_installation_there(libraries))
        except Exception as error:
            raise InputError(
                f"--scheduler {self._address}: the cluster cannot load imbbench ({error}). {_REMEDY}"
            ) from None
        _check_versions("the scheduler", scheduler, installation([]))
        for address, versions in workers.items():
            _check_versions(address, versions, installation(libraries))

    def _run(self, tasks: Iterator[Task]) -> Iterator[None]:
        threads, counted_at = -1, 0.0
        while True:
            if time.monotonic() - counted_at > 2:
                before, threads, counted_at = threads, sum(self._client.nthreads().values()), time.monotonic()
                if before and not threads:
                    say(f"Waiting for a worker to join {self._address}.")
            for task in islice(tasks, max(0, _QUEUED_PER_THREAD * max(threads, 1) - len(self._pending))):
                self._submit(task)
            if not self._pending:
                return
            self._any_finished.wait(1)
            self._any_finished.clear()
            self._report_finished()
            yield

    def _submit(self, task: Task) -> None:
        number = next(self._numbers)
        # Dask would take a dataclass apart to look for futures in it, so the task travels inside a function.
        call = partial(_run_task, self._name, task)
        future = self._client.submit(call, key=f"{self._name}-{number}", priority=-number)
        future.add_done_callback(lambda _: self._any_finished.set())
        self._pending[future] = task

    def _report_finished(self) -> None:
        for future, task in [(future, task) for future, task in self._pending.items() if future.done()]:
            try:
                for outcome in future.result(timeout=CONNECT_SECONDS):
                    self._report(outcome)
            except TimeoutError:
                continue  # Its worker died holding the result, and Dask is computing it again.
            except KilledWorker:
                for fit in task.fits:
                    if len(task.fits) > 1:
                        self._submit(replace(task, fits=(fit,)))
                    else:
                        self._report(Outcome.failure(task, fit, _ALWAYS_DIED))
            del self._pending[future]

    def _salvage(self) -> None:
        """Reports the finished fits of the tasks that are being given up."""
        for outcomes in self._client.run(_unreturned_outcomes, self._name, on_error="ignore").values():
            for outcome in outcomes:
                self._report(outcome)
        self._report_finished()


def _run_task(run: str, task: Task) -> list[Outcome]:
    worker = get_worker()
    return worker.plugins[run].run(task, worker.address)  # type: ignore[attr-defined]


def _unreturned_outcomes(run: str, dask_worker: Any) -> list[Outcome]:
    return [outcome for outcomes in list(dask_worker.plugins[run].outcomes.values()) for outcome in outcomes]


def _installation_there(libraries: list[str]) -> Callable[[], dict[str, str]]:
    """A nested function is sent by value, so it can say that imbbench is missing where it runs."""

    def probe() -> dict[str, str]:
        try:
            from imbbench.execution.fingerprint import installation
        except ImportError:
            return {}
        return installation(libraries)

    return probe
