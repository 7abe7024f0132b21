"""What every benchmark shares. A benchmark is a module `bench_NAME` whose `measure()` yields `Measurement`s."""

import atexit
import compileall
import operator
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

RELEASE = "2a97bdf"
"""The commit that some targets are ratios to."""

_RELATIONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


@dataclass(frozen=True)
class Measurement:
    what: str
    value: float | None
    """None when the peer is missing; `detail` then says how to install it."""
    relation: Literal[">=", ">", "<=", "<"]
    target: float
    detail: str

    @property
    def verdict(self) -> str:
        if self.value is None:
            return "peer missing"
        return "met" if _RELATIONS[self.relation](self.value, self.target) else "MISSED"


def best_times(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each job's least wall time. The jobs take turns, so a busy spell slows them alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def peak_megabytes(command: Sequence[str]) -> float:
    """The peak resident memory of the largest process that the command runs (Linux counts kilobytes)."""
    # A child inherits its parent's peak, so the command is started by a small, new process.
    launcher = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", launcher, *command])) / 1024


@cache
def released_command(release: str = RELEASE) -> list[str] | None:
    """The start of a command that runs imbbench as it was at that commit; None without the git history."""
    archive = subprocess.run(["git", "archive", release], cwd=Path(__file__).parents[1], capture_output=True)
    if archive.returncode:
        return None
    folder = tempfile.mkdtemp(prefix="imbbench-release-")
    atexit.register(shutil.rmtree, folder)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    compileall.compile_dir(Path(folder, "imbbench"), quiet=1)
    return ["env", f"PYTHONPATH={folder}", sys.executable, "-P", "-m", "imbbench"]
