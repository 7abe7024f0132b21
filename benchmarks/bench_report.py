"""`imbbench report` on the committed results, beside the first release."""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import RELEASE, Measurement, released_command

_WHAT = "The report on the committed results, as a share of the first release's CPU time"
_TARGET = 0.4
_ROUNDS = 2


def _cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure() -> Iterator[Measurement]:
    released = released_command()
    if released is None:
        yield Measurement(_WHAT, None, "<=", _TARGET, "It needs a clone with the git history.")
        return
    with tempfile.TemporaryDirectory() as folder:
        # Both read the release's own results, as it cannot open a newer format.
        archive = subprocess.check_output(
            ["git", "archive", RELEASE, "results"], cwd=Path(__file__).parents[1]
        )
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        arguments = ["report", str(Path(folder, "results"))]
        commands = [sys.executable, "-m", "imbbench", *arguments], [*released, *arguments]
        rounds = [[_cpu_seconds(command) for command in commands] for _ in range(_ROUNDS)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    yield Measurement(_WHAT, ours / theirs, "<=", _TARGET, f"{ours:.1f} s against {theirs:.1f} s")
