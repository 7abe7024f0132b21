"""What a figure is asked to show."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from imbbench import terms
from imbbench.analysis.audit.findings import Audit
from imbbench.analysis.summary import mean_matrix
from imbbench.analysis.thresholds import deciding_metric
from imbbench.results.experiment import Experiment, Pair

class CannotDraw(Exception):
    """Something that the figure needs is missing."""


class Unsuited(CannotDraw):
    """The figure could show nothing about this experiment. Only a user who asked for it is told."""


class Rows(NamedTuple):
    X: np.ndarray
    y: np.ndarray


class Inputs(Protocol):
    """The rows and resamplers behind an experiment, for the figures that need more than its scores."""

    def has_rows(self, dataset: str) -> bool: ...

    def has_resampler(self, label: str) -> bool: ...

    def rows(self, dataset: str, resampler: str | None = None) -> Rows:
        """Prepared as in the run, and then resampled."""

    def overlap(self, dataset: str) -> float:
        """NaN where it cannot be measured."""


@dataclass(frozen=True)
class Request:
    results: Experiment
    inputs: Inputs
    audits: Sequence[Audit] = ()
    only_datasets: Sequence[str] = ()
    only_methods: Sequence[str] = ()
    control: str | None = None
    metric: str | None = None

    @property
    def protocol(self) -> str:
        return self.results.main_protocol

    def title(self, subject: str) -> str:
        """A run that was only in-fold has no protocol to tell apart."""
        title = f"{self.results.name}: {subject}"
        if self.results.protocols == [terms.IN_FOLD]:
            return title
        return f"{title}, {terms.PROTOCOL_TITLES[self.protocol]}"

    def datasets(self, most: int = 6) -> list[str]:
        named = [name for name in self.results.datasets if name in self.only_datasets]
        return named or list(self.results.datasets)[:most]

    def with_two_classes(self, most: int = 6) -> "Request":
        """The same request, for datasets with two classes only. A reader who misses the figure is told why."""
        stored = self.results.datasets
        asked = self.datasets(len(stored))
        names = [name for name in asked if len(stored[name].classes) == 2]
        if not names:
            verb = "has" if len(asked) == 1 else "have"
            raise CannotDraw(f"two classes are needed, and {terms.listed(asked, 3)} {verb} more.")
        return replace(self, only_datasets=names if self.only_datasets else names[:most])

    @property
    def named_methods(self) -> list[Pair]:
        return [method for method in self.results.methods if str(method) in self.only_methods]

    def methods(self, most: int = 8) -> list[Pair]:
        """Those that were named, or else the best on the datasets shown, in the config's order."""
        best = self.best_first()[:most]
        return self.named_methods or [method for method in self.results.methods if method in best]

    def best_first(self) -> list[Pair]:
        results, metric = self.results, deciding_metric(self.results)
        means = mean_matrix(results, metric, self.protocol).loc[self.datasets()].mean()
        means = means.reset_index(drop=True).sort_values(
            ascending=results.metrics[metric].direction < 0, kind="stable"
        )
        return [results.methods[position] for position in means.index]

    def needs_config(self, what: str) -> str:
        """Why a figure lacks a user's rows or code, with the command that draws it."""
        command = ["imbbench", "plot", str(self.results.folder), "--config", self.results.config_source]
        if self.control:
            command += ["--control", self.control]
        return (
            f"stored results do not hold {what}. For that, run `{shlex.join(command)}`, which reads the "
            "config's files and runs its code."
        )
