"""Supervises worker processes, so that a crash or a timeout costs one fit. A cluster's workers use it too.

docs/development.md says why a process pool does not do this job.
"""

import os
import pickle
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import islice
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any

from imbbench.execution import worker_process
from imbbench.execution.protocols import Problem
from imbbench.execution.task import Outcome, Settings, Task
from imbbench.threads import ONE_THREAD

Report = Callable[[Outcome], None]
# Enough queued tasks that no worker waits while results are written.
_QUEUED_PER_WORKER = 8
_SECONDS_BETWEEN_SAVES = 0.25


class _Forked:
    """A child that needs no imports of its own, with as much of Popen's interface as `Supervisor` uses."""

    def __init__(self) -> None:
        (request_out, request_in), (reply_out, reply_in) = os.pipe(), os.pipe()
        sys.stdout.flush()
        sys.stderr.flush()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.close(request_in)
                os.close(reply_out)
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                worker_process.serve(os.fdopen(request_out, "rb"), os.fdopen(reply_in, "wb"))
            finally:
                os._exit(1)  # Even on an early Ctrl-C, the child must never go on into its parent's code.
        os.close(request_out)
        os.close(reply_in)
        self.stdin: IO[bytes] = os.fdopen(request_in, "wb")
        self.stdout: IO[bytes] = os.fdopen(reply_out, "rb")

    def wait(self) -> int:
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


def _can_fork() -> bool:
    """Only a process with a single thread, whose numeric libraries will start no others, forks safely."""
    return (
        sys.platform == "linux"
        and ONE_THREAD.items() <= os.environ.items()
        and len(os.listdir("/proc/self/task")) == 1
    )


def _spawn() -> Any:
    command = [sys.executable, "-P", "-c", "from imbbench.execution.worker_process import main; main()"]
    path = {"PYTHONPATH": os.pathsep.join(entry or os.getcwd() for entry in sys.path)}
    return Popen(command, stdin=PIPE, stdout=PIPE, env=os.environ | ONE_THREAD | path)


def _start_watchdog(pid: int) -> Popen | None:
    """A shell that kills the worker's process group when this process ends, however it ends.

    A thread in the worker could not: it never runs while a fit holds the interpreter's lock.
    """
    if os.name != "posix":
        return None
    command = ["/bin/sh", "-c", f"read -r _; kill -s KILL -- -{pid} {pid}"]
    return Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)


def _kill_with_descendants(pid: int) -> None:
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
    with suppress(OSError):  # It may not lead its own group yet.
        os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))


class Supervisor:
    """`run` belongs to one thread at a time; `close` may come from any."""

    def __init__(self, settings: Settings, problems: Mapping[str, Problem], timeout: float | None) -> None:
        self._settings, self._problems, self._timeout = settings, problems, timeout
        self._closed = False
        self._running = threading.Lock()
        self._start()

    def _start(self) -> None:
        self._process: Any = _Forked() if _can_fork() else _spawn()
        self._watchdog = _start_watchdog(self._process.pid)
        self._sent: set[str] = set()
        self._timed_out = False

    def run(self, task: Task, report: Report) -> None:
        """Reports each fit's outcome as soon as it has it. After `close`, it returns without the rest."""
        n_done, retried = 0, -1
        with self._running:
            while n_done < len(task.fits) and not self._closed:
                try:
                    for outcome in self._attempt(replace(task, fits=task.fits[n_done:])):
                        report(outcome)
                        n_done += 1
                except (EOFError, OSError, pickle.UnpicklingError):
                    reason = self._reason(self._reap())
                    # A death may not be this fit's doing, so it gets one more try, first in a new process.
                    if (self._timed_out or retried == n_done) and not self._closed:
                        report(Outcome.failure(task, task.fits[n_done], reason))
                        n_done += 1
                    else:
                        retried = n_done

    def _attempt(self, task: Task) -> Iterator[Outcome]:
        if self._process is None:
            self._start()
            if self._closed:  # `close` came while there was no process for it to kill.
                raise EOFError
        if not self._sent:
            worker_process.send(self._process.stdin, self._settings)
        problem = None if task.dataset in self._sent else self._problems[task.dataset]
        worker_process.send(self._process.stdin, (task, problem))
        self._sent.add(task.dataset)
        for number in range(len(task.fits)):
            # Before its first fit, the worker imports the methods.
            yield self._receive(clock_runs=number > 0)

    def _receive(self, clock_runs: bool) -> Outcome:
        left = self._timeout
        while True:
            if left is None or not clock_runs:
                reply = pickle.load(self._process.stdout)
            else:
                start = time.monotonic()
                reply = self._reply_within(left)
                left -= time.monotonic() - start
            if isinstance(reply, Outcome):
                return reply
            clock_runs = reply == worker_process.CLOCK_RUNS

    def _reply_within(self, seconds: float) -> Any:
        timer = threading.Timer(seconds, self._time_out)
        timer.start()
        try:
            reply = pickle.load(self._process.stdout)
        finally:
            timer.cancel()
            timer.join()
        if self._timed_out:
            raise EOFError  # The answer came as the worker was killed. Blame this fit, not the next.
        return reply

    def _time_out(self) -> None:
        self._timed_out = True
        _kill_with_descendants(self._process.pid)

    def _reason(self, status: int) -> str:
        if self._timed_out:
            return f"it passed the timeout of {self._timeout:g} s"
        if status >= 0:
            return f"the worker died with exit status {status}"
        hint = ", perhaps for lack of memory" if -status == 9 else ""
        return f"the worker died of signal {-status} ({signal.strsignal(-status)}){hint}"

    def _reap(self) -> int:
        process, self._process = self._process, None
        if process is None:
            return 1
        _kill_with_descendants(process.pid)
        if self._watchdog:
            with self._watchdog:
                self._watchdog.kill()
        for pipe in (process.stdin, process.stdout):
            with suppress(OSError):
                pipe.close()
        return process.wait()

    def close(self) -> None:
        self._closed = True
        if process := self._process:
            _kill_with_descendants(process.pid)
        with self._running:
            self._reap()


def run_locally(
    tasks: Iterator[Task], report: Report, start: Callable[[], Supervisor], jobs: int
) -> Generator:
    """Yields every so often, so that the caller can save what has been reported. Closing it stops the fits."""
    idle: queue.SimpleQueue[Supervisor] = queue.SimpleQueue()
    threads, pending = ThreadPoolExecutor(jobs), set[Future]()

    def run(task: Task) -> None:
        worker = idle.get()
        try:
            worker.run(task, report)
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        stack.callback(threads.shutdown, cancel_futures=True)
        for _ in range(jobs):
            idle.put(stack.enter_context(closing(start())))
        room = _QUEUED_PER_WORKER * jobs
        while pending := pending | {threads.submit(run, task) for task in islice(tasks, room - len(pending))}:
            finished, pending = wait(pending, _SECONDS_BETWEEN_SAVES, FIRST_COMPLETED)
            for future in finished:
                future.result()
            yield
