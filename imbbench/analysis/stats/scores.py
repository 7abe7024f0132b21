"""An experiment's scores by one metric. Every mean, rank and test starts here, so they share one set of rules."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from imbbench.analysis.stats import cells
from imbbench.analysis.stats.significance import Effect, corrected_mean
from imbbench.errors import InputError
from imbbench.evaluation.metrics import METRICS, metric_named
from imbbench.results import files
from imbbench.results.experiment import Experiment, Pair, cell_name


def default_metric(results: Experiment, among: Sequence[str] | None = None) -> str:
    """A comparison's goal. Otherwise, of the metrics shown: cost, then AUC, then the first with a better end."""
    shown = results.run.config.metrics if among is None else among
    if results.run.goal and (among is None or results.run.goal in among):
        return results.run.goal
    ordered = [name for name in shown if results.metrics[name].direction]
    if "cost" in ordered and results.run.config.costs:
        return "cost"
    return "auc" if "auc" in ordered else (ordered or shown)[0]


def metric_bounds(metric: str) -> tuple[float, float]:
    return METRICS[metric].bounds if metric in METRICS else (-math.inf, math.inf)


def require_direction(results: Experiment, metric: str) -> None:
    if not results.metrics[metric].direction:
        raise InputError(f"{metric} has no rank, as neither more nor less is better. Choose another metric.")


def contenders(results: Experiment) -> list[Pair]:
    """All methods but the variants and sweep values of one that ran too."""
    roles = results.roles.items()
    return [method for method, each in roles if not (each.parent and each.role in ("variant", "sweep"))]


@dataclass(frozen=True, eq=False)
class Scores:
    results: Experiment
    """At one level of `vary`, since the levels share their rows."""
    all_levels: Experiment
    metric: str
    protocol: str
    by_dataset: bool = False
    """Whether each dataset has a vote. By default, those that were cut from one source share one."""
    pooled: bool = False

    @classmethod
    def of(
        cls,
        results: Experiment,
        metric: str | None = None,
        protocol: str | None = None,
        by_dataset: bool = False,
        pooled: bool = False,
    ) -> "Scores":
        """By default: `default_metric`, the leak-free protocol if it was run, and the first level of `vary`."""
        first = results.at(results.levels[0]) if results.levels[1:] else results
        metric = metric_named(metric, results.metrics) if metric else default_metric(results)
        return cls(first, results, metric, protocol or results.main_protocol, by_dataset, pooled)

    def by(self, metric: str | None = None, protocol: str | None = None) -> "Scores":
        """The same question for another metric or protocol."""
        key = (metric or self.metric, protocol or self.protocol)
        if key not in self._others:
            self._others[key] = replace(self, metric=key[0], protocol=key[1])
        return self._others[key]

    @cached_property
    def _others(self) -> dict[tuple[str, str], "Scores"]:
        return {(self.metric, self.protocol): self}

    @property
    def title(self) -> str:
        return self.results.metrics[self.metric].title

    @property
    def direction(self) -> int:
        return self.results.metrics[self.metric].direction

    @property
    def within_dataset(self) -> bool:
        """With one dataset, intervals and tests come from its splits."""
        return len(self.results.datasets) == 1

    @property
    def on_test_file(self) -> bool:
        """Then they come from bootstrap samples of that file's rows instead."""
        return self.within_dataset and self.results.run.datasets[0].split == "test-file"

    @cached_property
    def voters(self) -> pd.Series:
        """By dataset, the name of the vote that it is part of."""
        datasets = self.results.run.datasets
        return pd.Series({each.name: each.name if self.by_dataset else each.source for each in datasets})

    @property
    def unit(self) -> str:
        """What has one vote. It is "dataset" also where no two share a source."""
        return "dataset" if self.voters.is_unique else "source"

    @cached_property
    def matrix(self) -> pd.DataFrame:
        results, metric, protocol = self.results, self.metric, self.protocol
        if not self.pooled:
            return cells.mean_matrix(results, metric, protocol)
        return cells.by_cell(results, protocol, lambda cell: cells.estimate(results, cell, metric, True).mean)

    @cached_property
    def methods(self) -> list[Pair]:
        """The contenders that are compared. With `datasets`, they form the largest block that has no gap."""
        methods = contenders(self.results)
        known = self.matrix[list(map(str, methods))].notna().to_numpy()
        return [methods[column] for column in _fullest_columns(known)]

    @cached_property
    def datasets(self) -> list[str]:
        return list(self.matrix[list(map(str, self.methods))].dropna().index)

    def over_votes(self, by_dataset: pd.DataFrame) -> pd.DataFrame:
        """Each vote's mean of its datasets' rows. A gap in one of them is a gap in the vote."""
        has_gap = by_dataset.isna().groupby(self.voters).any()
        return by_dataset.groupby(self.voters).mean().mask(has_gap)

    @cached_property
    def votes(self) -> pd.DataFrame:
        """Votes × all methods, from `datasets`."""
        return self.over_votes(self.matrix.loc[self.datasets])

    def mean(self, method: Pair) -> Effect:
        """With its 95% interval. It is NaN if the method lacks a number on one of `datasets`."""
        values = self.votes[str(method)].to_numpy()
        mean, margin = float(values.mean()), corrected_mean(values, 0).margin()
        if self.within_dataset and not math.isnan(mean):
            cell = cell_name(self.datasets[0], self.protocol, method)
            if self.on_test_file:
                return Effect(mean, *cells.bootstrap_interval(self.results, cell, self.metric))
            margin = cells.split_mean(self.results, cell[0], self.results.values(cell, self.metric)).margin()
        return Effect(mean, *map(float, np.clip([mean - margin, mean + margin], *metric_bounds(self.metric))))

    @cached_property
    def means(self) -> dict[Pair, Effect]:
        """Of every contender, best first. Those without a mean come last, and equals keep the config's order."""
        means = {method: self.mean(method) for method in contenders(self.results)}
        merits = np.round([self.direction * mean.estimate for mean in means.values()], 12)
        return dict(list(means.items())[position] for position in np.argsort(-merits, kind="stable"))

    @property
    def ordered(self) -> list[Pair]:
        """`methods`, best mean first."""
        return [method for method in self.means if method in self.methods]

    @property
    def leader(self) -> Pair | None:
        return self.ordered[0] if self.methods and self.direction else None


def _fullest_columns(known: np.ndarray) -> list[int]:
    """The columns that, with the rows that they all fill, keep the most cells. A tie keeps more columns.

    Columns are added in the order that gives up the fewest rows, and the best point along that way is taken.
    """
    rows, waiting = np.ones(len(known), bool), list(range(known.shape[1]))
    taken: list[int] = []
    best, most = [], 1
    while waiting:
        taken.append(waiting.pop(int(known[rows][:, waiting].sum(axis=0).argmax())))
        rows &= known[:, taken[-1]]
        if (n_cells := rows.sum() * len(taken)) >= most:
            best, most = sorted(taken), n_cells
    return best


def mean_seconds(scores: Scores) -> pd.Series:
    """By each method's name, its mean time to resample, fit and predict one split.

    Work that methods share counts for each. It is NaN for a method that was not timed on this machine.
    """
    if not files.stored_file(scores.results.folder, files.TIMINGS).exists():
        return pd.Series(np.nan, scores.matrix.columns)
    steps = scores.results.timings().groupby(files.CELL, observed=True)[files.SECONDS].mean()
    known = steps.sum(axis=1, min_count=1).to_dict()
    seconds = cells.by_cell(scores.results, scores.protocol, lambda cell: known.get(cell, np.nan))
    return scores.over_votes(seconds.loc[scores.datasets]).mean(skipna=False)


def at_levels(scores: Scores, factor: str) -> dict[float, Scores]:
    """By the factor's level, with any other factor at its first. Only datasets that serve at every level stay."""
    whole, first = scores.all_levels, scores.all_levels.levels[0]
    levels = {
        each[factor]: whole.at(each) for each in whole.levels if each | {factor: first[factor]} == first
    }
    complete = (replace(scores, results=results).datasets for results in levels.values())
    shared = set.intersection(*({whole.datasets[name].family for name in names} for names in complete))
    kept = [each.name for each in whole.run.datasets if each.family in shared or not shared]
    return {value: replace(scores, results=each.only(kept, whole.methods)) for value, each in levels.items()}
