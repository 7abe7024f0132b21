"""Reads a paper's tables from CSV, as they were typed or saved from a spreadsheet."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from imbbench.data.io.chunks import read_chunks
from imbbench.data.io.files import explained_failures
from imbbench.data.io.wanted import Wanted
from imbbench.data.options import ReadOptions
from imbbench.data.schema import Column, Schema
from imbbench.errors import InputError, suggest
from imbbench.evaluation.metrics import METRICS

MAX_BYTES = 5_000_000
MEAN_ROW = "mean"
_CELL_COLUMNS = ("dataset", "resampler", "classifier", "metric", "value")
_METRICS = {word.casefold(): name for name, metric in METRICS.items() for word in (name, metric.title)}


class PublishedCell(NamedTuple):
    dataset: str
    resampler: str
    classifier: str
    metric: str
    value: float
    decimals: int
    place: str


class PublishedGain(NamedTuple):
    dataset: str
    resampler: str
    metric: str
    percent: float
    place: str


def read_cells(path: Path) -> list[PublishedCell]:
    cells = []
    for (dataset, resampler, classifier, metric, text), place in _rows(path, _CELL_COLUMNS):
        value, decimals = _number(text, place)
        value /= 100 if text.endswith("%") else 1
        if not (-1 if metric == "mcc" else 0) <= value <= 1:
            raise InputError(f"{place}: {text} is not between 0 and 1. Write a percentage as 0.87 or 87%.")
        cells.append(PublishedCell(dataset, resampler, classifier, metric, value, decimals, place))
    return cells


def read_gains(path: Path) -> list[PublishedGain]:
    rows = _rows(path, ("dataset", "resampler", "metric", "gain_percent"))
    return [
        PublishedGain(d, r, metric, _number(text, place)[0], place) for (d, r, metric, text), place in rows
    ]


def _number(text: str, place: str) -> tuple[float, int]:
    """The number as written, and its decimals as a fraction."""
    parts = re.fullmatch(
        r"([-+]?(?=[.,]?\d)\d*)(?:[.,](\d*))?(?:[eE]([-+]?\d\d?))?\s*(%?)", text.replace("−", "-")
    )
    if not parts:
        raise InputError(f"{place}: '{text}' is not a number. Write one such as 0.87, or remove the row.")
    whole, fraction, power, percent = parts.groups("")
    decimals = len(fraction) - int(power or 0) + (2 if percent else 0)
    return float(f"{whole}.{fraction}0e{power or 0}"), max(0, decimals)


def _rows(path: Path, columns: tuple[str, ...]) -> Iterator[tuple[list[str], str]]:
    """The wanted columns of each row under the header, with the row's place. The metric comes last but one."""
    seen: set[tuple[str, ...]] = set()
    for line, row in _read_text(path, columns):
        place, cells = f"{path}, line {line}", [cell.strip() for cell in row]
        if not any(cells):
            continue
        if not all(cells):
            raise InputError(f"{place}: the row does not match the header. Fill in {', '.join(columns)}.")
        if cells[-2].casefold() not in _METRICS:
            raise InputError(f"{place}: '{cells[-2]}' is not a metric. {suggest(cells[-2], METRICS)}")
        cells[-2] = _METRICS[cells[-2].casefold()]
        if (key := tuple(map(str.casefold, cells[:-1]))) in seen:
            raise InputError(f"{place}: this cell is given twice. Keep one.")
        seen.add(key)
        yield cells, place


def _read_text(path: Path, columns: tuple[str, ...]) -> Iterator[tuple[int, list[str]]]:
    """Each row's number and cells. They stay text, since a value's printed decimals count."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Paths are relative to the file that names them.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(
            f"{path}: larger than the limit of {MAX_BYTES:,} bytes. Keep one paper's tables in it."
        )
    # A last row that names a metric is then data, even if its dataset is called "mean".
    schema = Schema(tuple(Column(name, "category", tuple(_METRICS)) for name in columns))
    options = ReadOptions()
    with explained_failures(path, options.encoding):
        for chunk in read_chunks(path, Wanted(schema, columns), options):
            yield from zip(chunk.text.index, chunk.text.to_numpy().tolist(), strict=True)
