"""Runs tasks on this machine."""

import queue
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from imbbench.execution.protocols import Problem
from imbbench.execution.supervisor import Report, Supervisor
from imbbench.execution.task import Settings, Task

# Enough queued tasks that no worker waits while results are written.
_QUEUED_PER_WORKER = 8
_SECONDS_BETWEEN_SAVES = 0.25


class LocalBackend:
    def __init__(
        self,
        settings: Settings,
        problems: Mapping[str, Problem],
        timeout: float | None,
        report: Report,
        jobs: int,
    ) -> None:
        self._report = report
        self._workers = [Supervisor(settings, problems, timeout) for _ in range(jobs)]
        self._idle: queue.SimpleQueue[Supervisor] = queue.SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(jobs)

    def run(self, tasks: Iterator[Task]) -> Iterator[None]:
        pending: set[Future[None]] = set()
        while True:
            room = _QUEUED_PER_WORKER * len(self._workers) - len(pending)
            pending |= {self._threads.submit(self._run_one, task) for task in islice(tasks, room)}
            if not pending:
                return
            finished, pending = wait(pending, _SECONDS_BETWEEN_SAVES, FIRST_COMPLETED)
            for future in finished:
                future.result()
            yield

    def _run_one(self, task: Task) -> None:
        worker = self._idle.get()
        try:
            worker.run(task, self._report)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(cancel_futures=True)
