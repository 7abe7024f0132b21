"""Running an experiment from Python."""

import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from imbbench import own_code
from imbbench.analysis.caveats import method_notes, missing_cells
from imbbench.analysis.summary import tidy
from imbbench.config.load import load_config
from imbbench.errors import InputError
from imbbench.execution.announce import announcements
from imbbench.execution.plan import make_plan
from imbbench.execution.runner import RunOptions, check_folder, execute
from imbbench.results import files


def run_experiment(
    config: str | Path | Mapping[str, Any], *, out: str | Path | None = None, jobs: int | None = None
) -> pd.DataFrame:
    """Run a config (a file, a bundled config's name, or a mapping) and return the table of `table --format csv`.

    With `out`, results are stored in `<out>/<name>/` and reused by later runs; without it, nothing is kept.
    Bad input raises `InputError`. A failed cell has a NaN mean, and its reason goes to stderr.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs is {jobs}. Give 1 or more, or None for all cores.")
    try:
        return _run(config, out, jobs)
    finally:
        own_code.activate({})  # Gives the caller's own modules back.


def _run(config: str | Path | Mapping[str, Any], out: str | Path | None, jobs: int | None) -> pd.DataFrame:
    plan = make_plan(load_config(config))
    for line in announcements(plan):
        _say(line)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch if out is None else out) / plan.config.name
        check_folder(folder, fresh=False)
        results = execute(plan, folder, RunOptions(jobs), _say)
        if (tracebacks := folder / files.TRACEBACKS).exists():
            _say(
                tracebacks.read_text("utf-8")
                if out is None
                else f"The failed fits' tracebacks are in {tracebacks}."
            )
    for note in method_notes(results):
        _say(f"note: {note}")
    for gaps in missing_cells(results, plan.config.metric_names, results.protocols):
        for gap in gaps.items:
            _say(f"no number: {gap.text}")
    return tidy(results, plan.config.metric_names, results.protocols)


def _say(line: str) -> None:
    print(line, file=sys.stderr)
