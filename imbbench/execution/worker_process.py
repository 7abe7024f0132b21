"""The process that fits. It reads tasks from one pipe and writes each outcome to another as soon as it has it."""

import gc
import os
import pickle
import signal
import sys
from contextlib import suppress
from typing import IO, Any, NoReturn

CLOCK_RUNS, CLOCK_STANDS = "runs", "stands"
"""Replies beside the results: only while the clock runs does a fit use up its timeout."""


def send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def serve(requests: IO[bytes], replies: IO[bytes]) -> NoReturn:
    # The parent decides what Ctrl-C means, and a method's prints must not mix with the results.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    if hasattr(os, "fork"):
        # Processes that a method starts must die with this one, and must not hold its pipe open.
        os.setpgid(0, 0)
        os.register_at_fork(after_in_child=lambda: os.dup2(2, replies.fileno()))
    try:
        _answer(requests, replies)
    except (EOFError, BrokenPipeError):
        pass
    except BaseException as error:
        print(f"imbbench worker: {error!r}", file=sys.stderr, flush=True)
    os._exit(1)


def _answer(requests: IO[bytes], replies: IO[bytes]) -> None:
    from joblib import parallel_config

    from imbbench import clock, own_code
    from imbbench.execution.loaded_files import LoadedFiles
    from imbbench.execution.task import run_task

    settings = pickle.load(requests)
    # The user's modules are run again here, so that what they load can be seen.
    own_code.activate({})
    own_code.activate(settings.sources, settings.folder)
    problems, loaded_files, watches_numba, pid = {}, None, False, os.getpid()

    def tell_clock(runs: bool) -> None:
        if os.getpid() == pid:  # A method may fork.
            send(replies, CLOCK_RUNS if runs else CLOCK_STANDS)

    gc.freeze()  # A collection would touch, and so copy, every page that is shared with the parent.
    # A fit uses one thread, whatever its `n_jobs` says.
    with parallel_config(backend="sequential"):
        while True:
            task, problem = pickle.load(requests)
            if problem is not None:
                problems[task.dataset] = problem
            imported = {fit.key for fit in task.fits if fit.is_imported}
            if imported and loaded_files is None:
                loaded_files = LoadedFiles(settings)
            _import_methods(task)
            watches_numba = watches_numba or clock.stop_while_compiling(tell_clock)
            tell_clock(True)
            for outcome in run_task(task, problems[task.dataset], settings.design):
                if loaded_files and outcome.key in imported:
                    outcome.record["loaded"] = loaded_files.digests()
                sys.stdout.flush()
                send(replies, outcome)


def _import_methods(task: Any) -> None:
    """With their parts, and ahead of the fit, so that imports count toward no timing, timeout or note."""
    steps = (task.resampler, *(fit.classifier for fit in task.fits))
    waiting = [value for step in steps if step for value in (step.recipe, *step.tune.values())]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list | tuple):
            waiting += value
        elif hasattr(value, "load"):
            waiting += value.params.values()
            with suppress(Exception):  # The fit meets the same error, and records it.
                value.load()


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    serve(requests, replies)
