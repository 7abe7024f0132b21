"""Reads a paper's tables from CSV, as they were typed or saved from a spreadsheet."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from imbbench.analysis.stats.scores import metric_bounds
from imbbench.data.new_rows import read_text_columns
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


class PublishedGain(NamedTuple):
    dataset: str
    resampler: str
    metric: str
    percent: float


def out_of_range(metric: str, value: float) -> str:
    """The values that the metric can take, if this is not one of them."""
    lowest, highest = metric_bounds(metric)
    return "" if lowest <= value <= highest else f"between {lowest:g} and {highest:g}"


def read_cells(path: Path) -> list[PublishedCell]:
    cells = []
    for (dataset, resampler, classifier, metric, text), place in _rows(path, _CELL_COLUMNS):
        value, decimals = _number(text, place)
        value /= 100 if text.endswith("%") else 1
        if allowed := out_of_range(metric, value):
            raise InputError(f"{place}: {text} is not {allowed}. Write a percentage as 0.87 or 87%.")
        cells.append(PublishedCell(dataset, resampler, classifier, metric, value, decimals))
    return cells


def read_gains(path: Path) -> list[PublishedGain]:
    rows = _rows(path, ("dataset", "resampler", "metric", "gain_percent"))
    return [PublishedGain(d, r, metric, _number(text, place)[0]) for (d, r, metric, text), place in rows]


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
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Paths are relative to the file that names them.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(
            f"{path}: larger than the limit of {MAX_BYTES:,} bytes. Keep one paper's tables in it."
        )
    seen: set[tuple[str, ...]] = set()
    # The cells stay text, since a value's printed decimals count.
    for line, row in read_text_columns(path, columns):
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
