"""Runs tasks on a Dask cluster. Each Dask thread supervises a worker process, just as a local worker does."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from typing import Any

from distributed import Client, Future, KilledWorker, Reschedule, WorkerPlugin, get_worker

from imbbench.errors import InputError
from imbbench.execution.fingerprint import installation
from imbbench.execution.protocols import Problem
from imbbench.execution.supervisor import Report, Supervisor
from imbbench.execution.task import Outcome, Settings, Task

CONNECT_SECONDS = 10
_QUEUED_PER_THREAD = 4
_REMEDY = "Install the same imbbench and library versions on every machine, and restart the cluster."


class _Run(WorkerPlugin):
    """A run's datasets and settings. The scheduler hands them once to each worker, even one that joins late."""

    def __init__(self, settings: Settings, problems: Mapping[str, Problem], timeout: float | None) -> None:
        self.arguments = (settings, dict(problems), timeout)
        self.expected = installation(settings.libraries)
        self.supervisors: dict[int, Supervisor] = {}
        self.outcomes: dict[int, list[Outcome]] = {}
        """What each thread has of its latest task."""

    def run(self, task: Task, address: str) -> list[Outcome]:
        thread = threading.get_ident()
        if thread not in self.supervisors:
            _check_versions(address, installation(self.arguments[0].libraries), self.expected)
            self.supervisors[thread] = Supervisor(*self.arguments)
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


class ClusterBackend:
    def __init__(
        self,
        settings: Settings,
        problems: Mapping[str, Problem],
        timeout: float | None,
        report: Report,
        address: str,
        say: Callable[[str], None],
    ) -> None:
        self._address, self._report, self._say = address, report, say
        self._libraries = list(settings.libraries)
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
        try:
            self._check_cluster()
            self._client.register_plugin(_Run(settings, problems, timeout), name=self._name)
        except BaseException:
            self._client.close()
            raise

    def _check_cluster(self) -> None:
        try:
            scheduler = self._client.run_on_scheduler(_installation_there([]))
            workers = self._client.run(_installation_there(self._libraries))
        except Exception as error:
            raise InputError(
                f"--scheduler {self._address}: the cluster cannot load imbbench ({error}). {_REMEDY}"
            ) from None
        _check_versions("the scheduler", scheduler, installation([]))
        for address, versions in workers.items():
            _check_versions(address, versions, installation(self._libraries))

    def run(self, tasks: Iterator[Task]) -> Iterator[None]:
        try:
            yield from self._run(tasks)
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"--scheduler {self._address}: the cluster stopped answering ({type(error).__name__}: {error}). "
                "Finished fits are saved. Restart it, and run the same command."
            ) from None

    def _run(self, tasks: Iterator[Task]) -> Iterator[None]:
        pending = self._pending
        threads, counted_at = -1, 0.0
        while True:
            if time.monotonic() - counted_at > 2:
                before, threads, counted_at = threads, sum(self._client.nthreads().values()), time.monotonic()
                if before and not threads:
                    self._say(f"Waiting for a worker to join {self._address}.")
            room = max(0, _QUEUED_PER_THREAD * max(threads, 1) - len(pending))
            pending |= {self._submit(task): task for task in islice(tasks, room)}
            if not pending:
                return
            self._any_finished.wait(1)
            self._any_finished.clear()
            self._report_finished(pending)
            yield

    def _report_finished(self, pending: dict[Future, Task]) -> None:
        for future in [future for future in pending if future.done()]:
            for outcome in self._collect(future, pending):
                self._report(outcome)

    def _submit(self, task: Task) -> Future:
        number = next(self._numbers)
        # Dask would take a dataclass apart to look for futures in it, so the task travels inside a function.
        future = self._client.submit(_Call(self._name, task), key=f"{self._name}-{number}", priority=-number)
        future.add_done_callback(lambda _: self._any_finished.set())
        return future

    def _collect(self, future: Future, pending: dict[Future, Task]) -> list[Outcome]:
        try:
            outcomes = future.result(timeout=CONNECT_SECONDS)
        except TimeoutError:
            return []  # Its worker died holding the result, and Dask is computing it again.
        except KilledWorker:
            task = pending[future]
            if len(task.fits) == 1:
                outcomes = [
                    Outcome.failure(task, task.fits[0], "the Dask worker died each time that it ran this fit")
                ]
            else:
                singles = [replace(task, fits=(fit,)) for fit in task.fits]
                pending |= {self._submit(single): single for single in singles}
                outcomes = []
        del pending[future]
        return outcomes

    def _salvage(self) -> None:
        """Reports the finished fits of the tasks that are being given up."""
        for outcomes in self._client.run(_unreturned_outcomes, self._name, on_error="ignore").values():
            for outcome in outcomes:
                self._report(outcome)
        self._report_finished(self._pending)

    def close(self) -> None:
        with suppress(Exception):
            if self._client.status == "running":
                if self._pending:
                    self._salvage()
                self._client.unregister_worker_plugin(self._name)
        self._client.close()


class _Call:
    def __init__(self, run: str, task: Task) -> None:
        self._run, self._task = run, task

    def __call__(self) -> list[Outcome]:
        worker = get_worker()
        return worker.plugins[self._run].run(self._task, worker.address)  # type: ignore[attr-defined]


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
