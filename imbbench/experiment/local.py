"""Runs tasks on this machine."""

import queue
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from imbbench.experiment.task import Matrix, Outcome, Settings, Task
from imbbench.experiment.worker import Worker

# Enough queued tasks that no worker waits while results are written.
_QUEUED_PER_WORKER = 8


class LocalBackend:
    def __init__(
        self, settings: Settings, datasets: Mapping[str, Matrix], timeout: float | None, jobs: int
    ) -> None:
        self._workers = [Worker(settings, datasets, timeout) for _ in range(jobs)]
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(jobs)

    def run(self, tasks: Iterator[Task]) -> Iterator[list[Outcome]]:
        """Outcomes, in batches of whatever has finished. A batch may be empty."""
        pending: set[Future[list[Outcome]]] = set()
        while True:
            room = _QUEUED_PER_WORKER * len(self._workers) - len(pending)
            pending |= {self._threads.submit(self._run_one, task) for task in islice(tasks, room)}
            if not pending:
                return
            finished, pending = wait(pending, timeout=1, return_when=FIRST_COMPLETED)
            yield [outcome for future in finished for outcome in future.result()]

    def _run_one(self, task: Task) -> list[Outcome]:
        worker = self._idle.get()
        try:
            return worker.run(task)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()
