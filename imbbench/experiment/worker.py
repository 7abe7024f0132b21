"""Supervises one child process, so that a crash or a timeout costs one fit. Both back ends use it."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

from imbbench.experiment import child
from imbbench.experiment.task import Matrix, Outcome, Settings, Task
from imbbench.threads import ONE_THREAD


class _Forked:
    """A child that needs no imports of its own, with as much of Popen's interface as `Worker` uses."""

    def __init__(self) -> None:
        (request_out, request_in), (reply_out, reply_in) = os.pipe(), os.pipe()
        sys.stdout.flush()
        sys.stderr.flush()
        parent, self.pid = os.getpid(), os.fork()
        if self.pid == 0:
            try:
                os.close(request_in)
                os.close(reply_out)
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                child.serve(os.fdopen(request_out, "rb"), os.fdopen(reply_in, "wb"), parent)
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
    return subprocess.Popen(
        [sys.executable, "-P", "-c", "from imbbench.experiment.child import main; main()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ
        | ONE_THREAD
        | {"PYTHONPATH": os.pathsep.join(path or os.getcwd() for path in sys.path)},
    )


class Worker:
    """`run` belongs to one thread at a time; `stop` may come from any."""

    def __init__(self, settings: Settings, datasets: Mapping[str, Matrix], timeout: float | None) -> None:
        self._settings, self._datasets, self._timeout = settings, datasets, timeout
        self._stopped = self._timed_out = False
        self._process: Any = None
        self._start()

    def _start(self) -> None:
        self._process = _Forked() if _can_fork() else _spawn()
        self._sent: set[str] = set()
        self._timed_out = False

    def run(self, task: Task) -> list[Outcome]:
        outcomes: list[Outcome] = []
        retried = -1
        while len(outcomes) < len(task.fits) and not self._stopped:
            try:
                for outcome in self._attempt(replace(task, fits=task.fits[len(outcomes) :])):
                    outcomes.append(outcome)
            except (EOFError, OSError, pickle.UnpicklingError):
                reason = self._reason(self._reap())
                if self._stopped:
                    break
                # A death may not be this fit's doing, so it gets one more try, first in a new process.
                if self._timed_out or retried == len(outcomes):
                    outcomes.append(Outcome.failure(task, task.fits[len(outcomes)], reason))
                else:
                    retried = len(outcomes)
        return outcomes

    def _attempt(self, task: Task) -> Iterator[Outcome]:
        if self._process is None:
            self._start()
        if not self._sent:
            child.send(self._process.stdin, self._settings)
        child.send(
            self._process.stdin, (task, None if task.dataset in self._sent else self._datasets[task.dataset])
        )
        self._sent.add(task.dataset)
        pickle.load(self._process.stdout)
        for _ in task.fits:
            if self._stopped:
                raise EOFError
            yield self._receive()

    def _receive(self) -> Outcome:
        if self._timeout is None:
            return pickle.load(self._process.stdout)
        timer = threading.Timer(self._timeout, self._time_out)
        timer.start()
        try:
            outcome = pickle.load(self._process.stdout)
        finally:
            timer.cancel()
            timer.join()
        if self._timed_out:
            raise EOFError  # The answer came as the child was killed. Blame this fit, not the next.
        return outcome

    def _time_out(self) -> None:
        self._timed_out = True
        child.kill_with_descendants(self._process.pid)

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
        child.kill_with_descendants(process.pid)
        for pipe in (process.stdin, process.stdout):
            with suppress(OSError):
                pipe.close()
        return process.wait()

    def stop(self) -> None:
        """Makes a `run` in progress return."""
        self._stopped = True
        if process := self._process:
            child.kill_with_descendants(process.pid)

    def close(self) -> None:
        self._reap()
