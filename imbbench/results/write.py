"""Writes a finished run's files, and keeps the earlier ones if it would lose a score of theirs."""

import codecs
import csv
import hashlib
import json
import math
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from imbbench import terms
from imbbench.errors import InputError
from imbbench.results import files
from imbbench.results.experiment import Experiment
from imbbench.results.read import DamagedResults, has_results, read_results
from imbbench.results.record import StoredRun

Row = dict[str, Any]
_KEPT_FILES = (files.RUN, files.SCORES, files.TIMINGS, files.BOOTSTRAP, files.CONFIG, files.TRACEBACKS)
_CHECK_SUM = "# Check sum: "
# How each file that a run writes begins.
_STARTS = {
    files.RUN: rb'\s*{\s*"format_version"',
    **dict.fromkeys((files.SCORES, files.TIMINGS, files.BOOTSTRAP), rb"dataset,[\w,]*protocol,resampler,"),
    files.TRACEBACKS: rb"=== ",
}


@contextmanager
def _csv_writer(path: Path, run: StoredRun) -> Iterator[Callable[[Row], object]]:
    """A row's `dataset` is written as its plain name and its level of each factor of `vary`."""
    factors, renamed = list(run.config.vary), files.renamed_beside(run.config.vary)
    levels = {each.name: [each.family, *map(each.varied.get, factors)] for each in run.datasets}
    dataset, *others = files.columns(path.name, run.metrics)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([dataset, *factors, *(renamed.get(column, column) for column in others)])
        yield lambda row: writer.writerow(map(_field, [*levels[row[dataset]], *map(row.get, others)]))


def _field(value: Any) -> Any:
    if isinstance(value, str):
        return files.as_spreadsheet_text(value)
    return None if isinstance(value, float) and math.isnan(value) else value


def write_files(folder: Path, run: StoredRun, folds: Iterable[Row], bootstrap: Iterable[Row]) -> None:
    record = run.model_dump(by_alias=True)
    text = json.dumps({"format_version": files.FORMAT_VERSION} | record, indent=1, ensure_ascii=False)
    (folder / files.RUN).write_text(text + "\n", encoding="utf-8", newline="\n")
    with _csv_writer(folder / files.SCORES, run) as score, _csv_writer(folder / files.TIMINGS, run) as timing:
        for row in folds:
            score(row)
            if row["status"] == terms.OK:
                timing(row | {column: round(row[column], 5) for column in files.SECONDS})
    if run.has_test_file:
        with _csv_writer(folder / files.BOOTSTRAP, run) as sample:
            for row in bootstrap:
                sample(row)


def write_joined(folder: Path, results: Experiment) -> None:
    """Stores a join as one experiment, which then needs none of the folders that it came from."""
    folds = results.scores.merge(results.table(files.TIMINGS), "left", [*files.CELL, *files.FOLD])
    whole = [*files.FOLD, *files.SEEDS, *files.CLASS_COUNTS, *files.COUNTS, *files.SIZES]
    order = {cell: number for number, cell in enumerate(results.planned_cells)}
    rows = folds.astype(dict.fromkeys(whole, "Int64")).to_dict("records")
    rows.sort(key=lambda row: order[tuple(map(row.get, files.CELL))])
    samples = results.table(files.BOOTSTRAP).to_dict("records") if results.run.has_test_file else []
    write_files(folder, results.run, rows, samples)


def with_check_sum(text: str) -> str:
    """A config's text with a last line by which an edit can be noticed."""
    return f"{text}{_CHECK_SUM}{hashlib.sha256(text.encode()).hexdigest()[:12]}\n"


def is_edited(config: Path) -> bool | None:
    """None if it has no check sum, as in formats 1 and 2."""
    text = config.read_text("utf-8", errors="replace")
    return with_check_sum(text.rpartition(_CHECK_SUM)[0]) != text if _CHECK_SUM in text else None


def _start(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(2**16).removeprefix(codecs.BOM_UTF8)


def _unrecognised(folder: Path) -> list[str]:
    starts = {name: _start(folder / name) for name in _STARTS}
    names = [name for name, start in starts.items() if start and not re.match(_STARTS[name], start)]
    tables = b"" if has_results(folder) else _start(folder / files.CACHE)
    return [*names, files.CACHE] if b"CREATE TABLE" in tables and b"scores_digest" not in tables else names


def check_folder(folder: Path, fresh: bool) -> None:
    """Refuses to write over another program's files, newer results or, unless `fresh`, damaged ones."""
    foreign = _unrecognised(folder)
    is_ours = any(
        files.stored_file(folder, name).exists() and name not in foreign for name in (files.RUN, files.SCORES)
    )
    try:
        if is_ours:
            read_results(folder)
    except DamagedResults:
        if not fresh:
            raise
    if foreign and not (is_ours and fresh):
        raise InputError(
            f"{folder / foreign[0]} is no file that a run wrote, so it is left as it is. "
            "Move it away, or choose another --out."
        )


def keep_earlier(folder: Path, new: Path) -> str:
    """Copies the folder's files aside if those in `new` lack or change any of their scores, and says so."""
    loss = _loss(folder, read_results(new)) if has_results(folder) else ""
    config = folder / files.CONFIG
    if not loss and config.exists() and (new / files.CONFIG).exists() and is_edited(config) is not False:
        loss = f"writes another {files.CONFIG}"
    if not loss:
        return ""
    kept = next(path for number in count(1) if not (path := folder / "earlier" / str(number)).exists())
    kept.mkdir(parents=True)
    for name in _KEPT_FILES:
        if (folder / name).exists():
            shutil.copy2(folder / name, kept)
    return f"This run {loss}, so the earlier files are kept in {kept}."


def _loss(folder: Path, new: Experiment) -> str:
    if _unrecognised(folder):
        return "replaces damaged results"
    try:
        old = read_results(folder)
    except DamagedResults:
        return "replaces damaged results"
    keys = files.CELL + files.FOLD
    before = old.scores.set_index(keys)[list(old.run.metrics)]
    after = new.scores.set_index(keys).reindex(before.index, columns=before.columns)
    is_kept = before.isna() | np.isclose(before, after, rtol=1e-12, atol=1e-12)
    cells = before.index[~is_kept.all(axis=1)].droplevel(files.FOLD).nunique()
    return f"drops or changes scores of {terms.counted(cells, 'stored cell')}" if cells else ""
