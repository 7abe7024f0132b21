"""Means with their intervals. The page draws them in HTML, so that they stay readable on a narrow screen."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from imbbench import terms
from imbbench.analysis import statistics
from imbbench.analysis.audit.findings import Audit
from imbbench.analysis.summary import default_metric, interval_basis, method_mean, method_means, value_format
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results.experiment import Experiment, Pair, cell_name

Kind = Literal["leak-free", "leaking", "plain", "published"]
_MEANINGS: dict[Kind, str] = {"leak-free": "in-fold (leak-free)", "leaking": "before-split (leaks)"}


class Point(NamedTuple):
    kind: Kind
    mean: float
    low: float = math.nan
    high: float = math.nan

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.low)


class Row(NamedTuple):
    label: str
    points: list[Point]


@dataclass(frozen=True)
class Chart:
    title: str
    rows: list[Row]
    number_format: str
    note: str
    legend: dict[Kind, str]

    @cached_property
    def limits(self) -> tuple[float, float]:
        values = np.array([point[1:] for row in self.rows for point in row.points])
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        room = 0.03 * (high - low) or 0.05 * abs(high) or 0.05
        return low - room, high + room

    @property
    def ticks(self) -> list[float]:
        low, high = self.limits
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
        return [float(tick) for tick in ticks if low <= tick <= high]

    def percent(self, value: float) -> str:
        """The value's place along the axis, for CSS."""
        low, high = self.limits
        return f"{(value - low) / (high - low):.2%}"


def means_chart(results: Experiment, metric: str, most: int) -> Chart | None:
    """The best methods, or None if there is no more than one number to show."""
    protocol = results.main_protocol
    means = [each for each in method_means(results, metric, protocol) if not each.why_undefined]
    if not means:
        return None
    rows = []
    for each in means[:most]:
        points = []
        for shown in results.protocols if each.method.resamples else [terms.IN_FOLD]:
            _, mean, low, high, why_undefined = method_mean(results, each.method, metric, shown)
            if not why_undefined:
                points.append(Point("leak-free" if shown == terms.IN_FOLD else "leaking", mean, low, high))
        rows.append(Row(str(each.method), points))
    title = f"Mean {results.metrics[metric].title}"
    if len(results.datasets) > 1:
        title += f" over {len(results.datasets)} datasets"
    if len(means) > most:
        title += f": the best {most} of {len(results.methods)} methods"
    note = "Higher is better." if results.metrics[metric].direction > 0 else "Lower is better."
    drawn = [point for row in rows for point in row.points]
    if len(drawn) == 1 and not drawn[0].has_interval:
        return None
    if any(point.has_interval for point in drawn):
        note += f" {interval_basis(results)}"
    kinds = sorted({point.kind for point in drawn})
    legend = {kind: _MEANINGS[kind] for kind in kinds} if "leaking" in kinds else {}
    return Chart(title, rows, value_format(results, metric), note, legend)


def paper_chart(audit: Audit) -> Chart | None:
    """A paper's resampler as published, rerun and leak-free, beside no resampling.

    It is None unless the paper's tables have exactly one resampler, and each of its cells has been rerun.
    """
    if not audit.readings or audit.changed_designs:
        return None
    paper, results, cells = audit.paper.file, audit.readings[0].results, audit.readings[0].cells
    cells = cells[cells["resampler"] != NO_RESAMPLER]
    if cells["resampler"].nunique() != 1:
        return None
    metric = default_metric(results, list(cells["metric"].unique()))
    cells = cells[cells["metric"] == metric]
    if cells.empty or cells["reproduced"].isna().any():
        return None
    name = paper.names.get(resampler := cells["resampler"].iloc[0], resampler)
    points = {
        f"{name}, as published": Point("published", cells.groupby("dataset")["published"].mean().mean())
    }
    if paper.protocol == terms.BEFORE_SPLIT:
        points[f"{name}, rerun before-split (leaks)"] = _mean("leaking", results, cells, terms.BEFORE_SPLIT)
        points[f"{name}, rerun in-fold (leak-free)"] = _mean("leak-free", results, cells, terms.IN_FOLD)
    else:
        points[f"{name}, rerun"] = _mean("leak-free", results, cells, terms.IN_FOLD)
    points["No resampling"] = _mean("plain", results, cells.assign(resampler=NO_RESAMPLER), terms.IN_FOLD)
    over = [terms.counted(cells[column].nunique(), column) for column in ("dataset", "classifier")]
    return Chart(
        f"Mean {results.metrics[metric].title} over {terms.joined(over)}",
        [Row(label, [point]) for label, point in points.items() if not math.isnan(point.mean)],
        value_format(results, metric),
        "Lines are 95% intervals for these very datasets, from the spread between their splits. "
        "The verdict compares the methods split by split, so it can be clear where two lines overlap.",
        {},
    )


def _mean(kind: Kind, results: Experiment, cells: pd.DataFrame, protocol: str) -> Point:
    """Over the cells' classifiers in each split, and then over their datasets, as the audit judges a claim."""
    by_dataset = []
    for dataset, rows in cells.groupby("dataset"):
        by_classifier = [
            results.values(cell_name(str(dataset), protocol, Pair(resampler, classifier)), metric)
            for resampler, classifier, metric in rows[["resampler", "classifier", "metric"]].to_numpy()
        ]
        if any(np.isnan(values).any() for values in by_classifier):
            return Point(kind, math.nan)
        by_split = np.mean(by_classifier, axis=0)
        by_dataset.append(statistics.corrected_mean(by_split, results.test_over_training(str(dataset))))
    mean = statistics.mean_of(by_dataset)
    return Point(kind, mean.mean, mean.mean - mean.margin(), mean.mean + mean.margin())
