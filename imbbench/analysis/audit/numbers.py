"""Reads a paper's tables from CSV, as they were typed or saved from a spreadsheet."""

import re
from pathlib import Path
from typing import NamedTuple

from imbbench.analysis.stats.scores import metric_bounds
from imbbench.data.new_rows import read_text_columns
from imbbench.errors import InputError, suggest
from imbbench.evaluation.metrics import METRICS

MAX_BYTES = 5_000_000
MEAN_ROW = "mean"
_CELL_COLUMNS = ("dataset", "resampler", "classifier", "metric", "value")
_GAIN_COLUMNS = ("dataset", "resampler", "metric", "gain_percent")
_NUMBER = re.compile(r"([-+]?(?=[.,]?\d)\d*)(?:[.,](\d*))?(?:[eE]([-+]?\d\d?))?\s*(%?)")
_METRICS = {word.casefold(): name for name, metric in METRICS.items() for word in (name, metric.title)}


class Published(NamedTuple):
    """A cell's score or, without a classifier, a resampler's gain in percent."""

    dataset: str
    resampler: str
    classifier: str
    metric: str
    value: float
    decimals: int


def out_of_range(metric: str, value: float) -> str:
    """The values that the metric can take, if this is not one of them."""
    lowest, highest = metric_bounds(metric)
    return "" if lowest <= value <= highest else f"between {lowest:g} and {highest:g}"


def read_numbers(path: Path, are_gains: bool = False) -> list[Published]:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Paths are relative to the file that names them.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: over the limit of {MAX_BYTES:,} bytes. Keep one paper's tables in it.")
    columns, numbers = _GAIN_COLUMNS if are_gains else _CELL_COLUMNS, {}
    # The cells stay text, since a value's printed decimals count.
    for line, row in read_text_columns(path, columns):
        place, cells = f"{path}, line {line}", [cell.strip() for cell in row]
        if not any(cells):
            continue
        if not all(cells):
            raise InputError(f"{place}: the row does not match the header. Fill in {', '.join(columns)}.")
        dataset, resampler, *classifier, title, text = cells
        if not (metric := _METRICS.get(title.casefold())):
            raise InputError(f"{place}: '{title}' is not a metric. {suggest(title, METRICS)}")
        if (key := (*map(str.casefold, cells[:-2]), metric)) in numbers:
            raise InputError(f"{place}: this cell is given twice. Keep one.")
        value, decimals = _number(text, place)
        value /= 100 if text.endswith("%") and not are_gains else 1
        if not are_gains and (allowed := out_of_range(metric, value)):
            raise InputError(f"{place}: {text} is not {allowed}. Write a percentage as 0.87 or 87%.")
        numbers[key] = Published(dataset, resampler, "".join(classifier), metric, value, decimals)
    return list(numbers.values())


def _number(text: str, place: str) -> tuple[float, int]:
    """The number as written, and its decimals as a fraction."""
    if not (parts := _NUMBER.fullmatch(text.replace("−", "-"))):
        raise InputError(f"{place}: '{text}' is not a number. Write one such as 0.87, or remove the row.")
    whole, fraction, power, percent = parts.groups("")
    decimals = len(fraction) - int(power or 0) + (2 if percent else 0)
    return float(f"{whole}.{fraction}0e{power or 0}"), max(0, decimals)
