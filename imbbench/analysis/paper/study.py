"""What a paper is about: one experiment, a control, and its comparisons under each metric."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from imbbench import terms
from imbbench.analysis.bayes import DEFAULT_ROPE
from imbbench.analysis.bayes_comparison import BayesComparison, compare_bayesian, metric_span
from imbbench.analysis.control import (
    ControlComparison,
    Family,
    compare_with_control,
    control_families,
)
from imbbench.analysis.paper.bibliography import Bibliography
from imbbench.analysis.ranking import Ranking, rank
from imbbench.analysis.render.latex import new_name
from imbbench.analysis.render.latex_table import Page
from imbbench.analysis.render.latex_text import breakable
from imbbench.errors import InputError
from imbbench.results.description import StoredMethod
from imbbench.results.experiment import Experiment, Pair
from imbbench.results.selection import Selection


@dataclass(frozen=True)
class Contest:
    """The control against its rivals by one metric and, if it is a resampler, under one classifier."""

    name: str
    """For files and labels."""
    comparison: ControlComparison
    family: Family
    methods: list[Pair]
    """The control first. It includes rivals that have no numbers."""
    ranking: Ranking

    @property
    def metric_title(self) -> str:
        return self.comparison.results.metrics[self.comparison.metric].title

    @property
    def subject(self) -> str:
        """Such as "AUC with knn"."""
        classifier = self.family.classifier
        return self.metric_title + (f" with {classifier}" if classifier else "")

    def title_of(self, method: Pair) -> str:
        """The classifier is left out where all share it."""
        return method.resampler if self.family.classifier else method.title(self.comparison.protocol)

    def name_in_prose(self, method: Pair) -> str:
        return "no resampling" if self.family.classifier and not method.resamples else self.title_of(method)

    def mean_rank(self, method: Pair) -> float:
        return float(self.ranking.mean_ranks.get(method.title(self.comparison.protocol), "nan"))


@dataclass(frozen=True)
class Study:
    results: Experiment
    """Only the control and its rivals."""
    control: str
    protocol: str
    by_source: bool
    contests: dict[str, list[Contest]]
    """By metric."""
    page: Page
    rope: float | None
    """None for the default, which suits only a metric with a fixed scale."""
    bibliography: Bibliography = field(default_factory=Bibliography)

    @property
    def leaks(self) -> bool:
        return self.protocol == terms.BEFORE_SPLIT and any(
            method.resamples for method in self.results.methods
        )

    @property
    def leak_label(self) -> str:
        """For every caption, as a table may be lifted out of the paper."""
        return ", resampled before splitting, which leaks" if self.leaks else ""

    @property
    def has_one_dataset(self) -> bool:
        return len(self.results.datasets) == 1

    @property
    def unit(self) -> str:
        return "source" if self.by_source else "dataset"

    @property
    def all_contests(self) -> list[Contest]:
        return [contest for contests in self.contests.values() for contest in contests]

    @property
    def comparisons(self) -> dict[str, ControlComparison]:
        return {metric: contests[0].comparison for metric, contests in self.contests.items()}

    @cached_property
    def bayes(self) -> dict[str, BayesComparison]:
        """By metric, where there is a rope and something to test."""
        rope = DEFAULT_ROPE if self.rope is None else self.rope
        return {
            metric: compare_bayesian(self.results, self.control, metric, self.protocol, self.by_source, rope)
            for metric, contests in self.contests.items()
            if self.rope is not None or math.isfinite(metric_span(metric))
            if not any(math.isnan(rival.p) for contest in contests for rival in contest.family.rivals)
        }

    @cached_property
    def resamplers(self) -> dict[str, StoredMethod]:
        stored = self.results.run.resamplers
        return {each.resampler: stored[each.resampler] for each in self.results.methods if each.resamples}

    @property
    def classifiers(self) -> dict[str, StoredMethod]:
        return self.results.run.classifiers

    @property
    def parts(self) -> list[tuple[str, StoredMethod]]:
        return [*self.resamplers.items(), *self.classifiers.items()]


def names(labels: Iterable[object]) -> str:
    """Users' labels as LaTeX, listed as in a sentence."""
    return terms.joined(breakable(str(label)) for label in labels)


def study_of(
    results: Experiment,
    control: str,
    metrics: Sequence[str],
    protocol: str,
    by_source: bool,
    page: Page,
    rope: float | None,
) -> Study:
    """A metric of which the control and its rivals have no numbers in common is left out."""
    families = control_families(results, control)
    results = _narrowed(
        results, [method for first, rivals in families.items() for method in (first, *rivals)]
    )
    contests: dict[str, list[Contest]] = {}
    taken, reasons = {"datasets", "parameters", "times"}, []
    for metric in metrics:
        comparison = compare_with_control(results, control, metric, protocol, by_source)
        reasons += comparison.left_out
        for family in comparison.families:
            if family.rivals:
                methods = [family.control, *families[family.control]]
                ranking = rank(_narrowed(results, methods), metric, protocol, by_source=by_source)
                name = new_name(f"{metric} {family.classifier or ''}", taken)
                contests.setdefault(metric, []).append(Contest(name, comparison, family, methods, ranking))
    if not contests:
        raise InputError(
            f"--control {control}: no dataset has a number for both it and a rival. {reasons[0]}. "
            "Mend that, and run the config again."
        )
    return Study(results, control, protocol, by_source, contests, page, rope)


def _narrowed(results: Experiment, methods: Sequence[Pair]) -> Experiment:
    """The methods are all that the results have under their classifiers."""
    narrowed = Selection(classifiers=[method.classifier for method in methods]).of(results)
    assert narrowed is not None
    return narrowed
