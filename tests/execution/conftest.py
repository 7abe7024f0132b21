import multiprocessing
import os
import sys
from pathlib import Path

import pytest

from imbbench.cli import main


class Forked:
    """A command in a session of its own, as a shell would start it, but with its imports already done."""

    def __init__(self, log, arguments, prepare):
        self._log = Path(log)
        self._process = multiprocessing.get_context("fork").Process(
            target=self._run, args=(arguments, prepare)
        )
        self._process.start()
        self.pid, self.kill, self.is_alive = self._process.pid, self._process.kill, self._process.is_alive

    def _run(self, arguments, prepare):
        os.setsid()
        sys.stdout = sys.stderr = self._log.open("w", buffering=1)
        prepare()
        main(list(map(str, arguments)))

    def finish(self):
        """Its exit status, and all that it printed."""
        self._process.join(120)
        printed = self._log.read_text()
        assert "Traceback" not in printed
        return self._process.exitcode, printed


@pytest.fixture
def start(user):
    started = []

    def start(*arguments, prepare=lambda: None):
        started.append(Forked(user.folder / f"printed-{len(started)}.txt", arguments, prepare))
        return started[-1]

    yield start
    for each in started:
        each.kill()
