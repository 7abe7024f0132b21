"""Writes a finished run's files, and keeps the earlier ones if it would lose a score of theirs."""

import csv
import filecmp
import json
import math
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from imbbench import terms
from imbbench.results import files
from imbbench.results.experiment import Experiment
from imbbench.results.read import has_results, read_results
from imbbench.results.record import StoredRun
from imbbench.results.tables import DamagedResults

Row = dict[str, Any]
EARLIER = "earlier"
_KEPT_FILES = (files.RUN, files.SCORES, files.TIMINGS, files.BOOTSTRAP, files.CONFIG)


@contextmanager
def _csv_writer(path: Path, columns: Sequence[str], run: StoredRun) -> Iterator[Callable[[Row], object]]:
    """A row's `dataset` is written as its plain name and its level of each factor of `vary`."""
    columns = [columns[0], *run.config.vary, *columns[1:]]
    levels = {each.name: {"dataset": each.family} | each.varied for each in run.datasets}
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        yield lambda row: writer.writerow(map(_field, map((row | levels[row["dataset"]]).get, columns)))


def _field(value: Any) -> Any:
    if isinstance(value, str):
        return files.as_spreadsheet_text(value)
    return None if isinstance(value, float) and math.isnan(value) else value


def write_files(folder: Path, run: StoredRun, folds: Iterable[Row], bootstrap: Iterable[Row]) -> None:
    record = run.model_dump(by_alias=True)
    text = json.dumps({"format_version": files.FORMAT_VERSION} | record, indent=1, ensure_ascii=False)
    (folder / files.RUN).write_text(text + "\n", encoding="utf-8", newline="\n")
    with (
        _csv_writer(
            folder / files.SCORES, [*files.BEFORE_METRICS, *run.metrics, *files.AFTER_METRICS], run
        ) as score,
        _csv_writer(folder / files.TIMINGS, files.TIMING_COLUMNS, run) as timing,
    ):
        for row in folds:
            score(row)
            if row["status"] == terms.OK:
                timing(row | {column: round(row[column], 5) for column in files.SECONDS})
    if any(dataset.split == "test-file" for dataset in run.datasets):
        with _csv_writer(folder / files.BOOTSTRAP, [*files.CELL, *run.metrics], run) as sample:
            for row in bootstrap:
                sample(row)


def keep_earlier(folder: Path, new: Path) -> str:
    """Copies the folder's files aside if those in `new` lack or change any of their scores, and says so."""
    unchanged, _, _ = filecmp.cmpfiles(folder, new, [files.RUN, files.SCORES], shallow=False)
    if len(unchanged) == 2 or not has_results(folder):
        return ""
    new_results = read_results(new)
    try:
        loss = _what_is_lost(read_results(folder), new_results)
    except DamagedResults:
        loss = "replaces damaged results"
    if not loss:
        return ""
    kept = next(path for number in count(1) if not (path := folder / EARLIER / str(number)).exists())
    kept.mkdir(parents=True)
    for name in _KEPT_FILES:
        if (folder / name).exists():
            shutil.copy2(folder / name, kept)
    return f"This run {loss}, so the earlier files are kept in {kept}."


def _what_is_lost(old: Experiment, new: Experiment) -> str:
    dropped = changed = 0
    for cell in old.rows_of:
        before = _numbers(old, cell, list(old.run.metrics))
        stored = np.isfinite(before)
        if not stored.any():
            continue
        if len(new.rows_of.get(cell, ())) < len(before):
            dropped += 1
        else:
            after = _numbers(new, cell, list(old.run.metrics))[: len(before)]
            changed += not np.allclose(before[stored], after[stored], rtol=1e-12, atol=1e-12)
    losses = (("drops scores of", dropped), ("changes scores of", changed))
    return " and ".join(f"{verb} {terms.counted(cells, 'stored cell')}" for verb, cells in losses if cells)


def _numbers(results: Experiment, cell: Any, metrics: list[str]) -> np.ndarray:
    """A row for each stored fold."""
    return results.scores.iloc[results.rows_of[cell]].reindex(columns=metrics).to_numpy(float)
