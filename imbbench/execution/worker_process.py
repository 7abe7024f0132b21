"""The process that fits. It reads tasks from one pipe and writes each outcome to another as soon as it has it."""

import gc
import os
import pickle
import signal
import sys
from typing import IO, Any, NoReturn

READY = "ready"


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

    from imbbench import own_code
    from imbbench.execution.loaded_files import LoadedFiles
    from imbbench.execution.task import run_task

    settings = pickle.load(requests)
    # The user's modules are run again here, so that what they load can be seen.
    own_code.activate({})
    own_code.activate(settings.sources, settings.folder)
    problems, loaded_files = {}, None
    gc.freeze()  # A collection would touch, and so copy, every page that is shared with the parent.
    # A fit uses one thread, whatever its `n_jobs` says.
    with parallel_config(backend="sequential"):
        while True:
            task, problem = pickle.load(requests)
            if problem is not None:
                problems[task.dataset] = problem
            imported = {
                fit.key for fit in task.fits if fit.classifier.is_imported or task.resampler.is_imported
            }
            if imported and loaded_files is None:
                loaded_files = LoadedFiles(settings)
            _import_methods(task)
            send(replies, READY)
            for outcome in run_task(task, problems[task.dataset], settings.design):
                if loaded_files and outcome.key in imported:
                    outcome.record["loaded"] = loaded_files.digests()
                sys.stdout.flush()
                send(replies, outcome)


def _import_methods(task: Any) -> None:
    """Ahead of the fit, so that imports count toward no timing, timeout or note."""
    for recipe in (task.resampler.recipe, *(fit.classifier.recipe for fit in task.fits)):
        try:
            if recipe:
                recipe.load()
        except Exception:
            continue  # The fit meets the same error, and records it.


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    serve(requests, replies)
