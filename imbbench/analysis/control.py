"""Tests one method, the control, against each of its rivals.

`compare_with_control` gives the numbers. Every difference is a *gain*: positive where the control is better,
also for a metric of which less is better.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from imbbench import terms
from imbbench.analysis import statistics
from imbbench.analysis.caveats import why_undefined
from imbbench.analysis.design import has_leaking_cells
from imbbench.analysis.effect_sizes import Effect, hodges_lehmann, rank_biserial
from imbbench.analysis.ranking import require_direction
from imbbench.analysis.statistics import ALPHA, Uncertain
from imbbench.analysis.summary import difference_on, mean_matrix
from imbbench.errors import InputError, suggest
from imbbench.results.experiment import Experiment, Pair, cell_name


class NothingToCompare(InputError):
    """The experiment lacks the control, or any rival for it."""


@dataclass(frozen=True)
class Rival:
    """The control against one rival, over the datasets on which both have a number."""

    method: Pair
    by_dataset: dict[str, Uncertain]
    """Each dataset's gain. Its `p()` is the corrected t-test's (on a test file, the bootstrap's), unadjusted."""
    gains: pd.Series
    """The gain of each vote, which is a dataset or a source."""
    within_dataset: bool
    """The experiment has one dataset, so `p` and `effect` come from its splits."""

    @cached_property
    def wilcoxon(self) -> statistics.Wilcoxon:
        """R⁺, R⁻, and the control's wins, ties and losses."""
        return statistics.wilcoxon(self.gains.to_numpy())

    @property
    def p(self) -> float:
        """Two-sided and unadjusted. NaN where one split of one dataset leaves nothing to test."""
        return next(iter(self.by_dataset.values())).p() if self.within_dataset else self.wilcoxon.p

    @cached_property
    def effect(self) -> Effect:
        """The Hodges–Lehmann gain or, within one dataset, the mean gain, with its 95% interval."""
        if not self.within_dataset:
            return hodges_lehmann(self.gains.to_numpy())
        (gain,) = self.by_dataset.values()
        return Effect(gain.mean, gain.mean - gain.margin(), gain.mean + gain.margin())

    @property
    def rank_biserial(self) -> float:
        return rank_biserial(self.wilcoxon)

    def outcome_on(self, dataset: str) -> int:
        """For significance marks: 1 or -1 where the control is significantly better or worse there, else 0."""
        gain = self.by_dataset.get(dataset)
        return int(math.copysign(1, gain.mean)) if gain and gain.p() < ALPHA else 0


@dataclass(frozen=True)
class Family:
    """The tests that Holm's correction covers together."""

    control: Pair
    classifier: str | None
    """What all its methods share, if the control was named as a resampler."""
    rivals: list[Rival]
    """In the config's order. One that has no dataset's number in common with the control is left out."""

    @cached_property
    def p_adjusted(self) -> dict[Pair, float]:
        adjusted = statistics.holm([rival.p for rival in self.rivals])
        return {rival.method: float(p) for rival, p in zip(self.rivals, adjusted, strict=True)}

    def outcome(self, rival: Rival) -> int:
        """1 or -1 where the control is significantly better or worse after Holm's correction, else 0."""
        if not self.p_adjusted[rival.method] < ALPHA:
            return 0
        return 1 if rival.wilcoxon.r_plus > rival.wilcoxon.r_minus else -1

    @property
    def too_few(self) -> bool:
        """Whether even a win on every vote would not be significant."""
        return bool(self.rivals) and all(
            not rival.within_dataset and len(self.rivals) * 2.0 ** (1 - len(rival.gains)) >= ALPHA
            for rival in self.rivals
        )


@dataclass(frozen=True)
class ControlComparison:
    results: Experiment
    label: str
    metric: str
    protocol: str
    unit: str
    """What has one vote: "dataset" or "source"."""
    families: list[Family]
    left_out: list[str]
    """Which datasets a comparison lacks, and why."""

    @property
    def within_dataset(self) -> bool:
        return len(self.results.datasets) == 1

    @property
    def metric_title(self) -> str:
        return self.results.metrics[self.metric].title

    @property
    def title(self) -> str:
        results = self.results
        votes = {each.origin if self.unit == "source" else each.name for each in results.run.datasets}
        where = f"over {terms.counted(len(votes), self.unit)}"
        if self.within_dataset:
            where = f"on {results.run.datasets[0].name}"
        title = f"{results.name}: {self.label} against its rivals, by {self.metric_title} {where}"
        return f"{title}, {terms.PROTOCOL_TITLES[self.protocol]}" if has_leaking_cells(results) else title

    def name(self, family: Family, method: Pair) -> str:
        """What tells a method from the others of its family."""
        if not family.classifier:
            return method.title(self.protocol)
        if method.resamples:
            return method.resampler
        return "no resampling" if self.protocol == terms.IN_FOLD else "no resampling (in-fold)"

    @property
    def shared_sources(self) -> str:
        """A warning if datasets of one source each have a vote, and otherwise empty."""
        n, n_sources = len(self.results.datasets), len({each.origin for each in self.results.run.datasets})
        if self.unit == "source" or n_sources == n:
            return ""
        return (
            f"The {n} datasets are cut from {terms.counted(n_sources, 'source')}, so they are not independent, "
            "and the tests overstate the evidence."
        )


def compare_with_control(
    results: Experiment, label: str, metric: str, protocol: str, by_source: bool = False
) -> ControlComparison:
    """`label` is what `--control` takes: see `control_families`. `by_source` gives each source one vote."""
    require_direction(results, metric)
    families = []
    methods: dict[Pair, None] = {}
    for control, rivals in control_families(results, label).items():
        compared = (against(results, control, rival, metric, protocol, by_source) for rival in rivals)
        classifier = None if _is_named(control, label) else control.classifier
        families.append(Family(control, classifier, [rival for rival in compared if rival.by_dataset]))
        methods |= dict.fromkeys([control, *rivals])
    left_out = gaps(results, list(methods), metric, protocol)
    unit = "source" if by_source else "dataset"
    return ControlComparison(results, label, metric, protocol, unit, families, left_out)


def control_families(results: Experiment, label: str) -> dict[Pair, list[Pair]]:
    """Each control with its rivals.

    A method, as tables name it, meets all the others. A resampler meets the other resamplers, `none` among
    them, under each classifier in turn.
    """
    methods = results.methods
    if named := [method for method in methods if _is_named(method, label)]:
        families = {named[0]: [method for method in methods if method != named[0]]}
    else:
        families = {
            control: [each for each in methods if each.classifier == control.classifier and each != control]
            for control in methods
            if control.resampler == label
        }
    if not families:
        raise NothingToCompare(f"--control {label}: {_why_unknown(results, label)}")
    if not any(families.values()):
        lacking = "other method" if named else "other resampler under the same classifier"
        raise NothingToCompare(f"--control {label}: {results.name} has no {lacking} to compare it with.")
    return {control: rivals for control, rivals in families.items() if rivals}


def has_control(results: Experiment, label: str) -> bool:
    return any(_is_named(method, label) or method.resampler == label for method in results.methods)


def _is_named(method: Pair, label: str) -> bool:
    return label in (str(method), " + ".join(method), "+".join(method))


def _why_unknown(results: Experiment, label: str) -> str:
    if results.whole and has_control(results.whole, label):
        return "the selection leaves it out. Name it with --resampler or --classifier too."
    resamplers, classifiers = results.run.resamplers, results.run.classifiers
    swept = [name for name, part in resamplers.items() if part.family == label]
    candidates = swept or [
        str(method)
        for method in results.methods
        if label in (method.classifier, classifiers[method.classifier].family)
    ]
    if candidates:
        return f"name one method in full: {terms.listed(f'{name!r}' for name in candidates)}."
    known = [*resamplers, *map(str, results.methods)]
    return f"{results.name} has no method or resampler of that name. {suggest(label, known)}"


def against(
    results: Experiment, method: Pair, rival: Pair, metric: str, protocol: str, by_source: bool = False
) -> Rival:
    """The gains of any one method over another."""
    direction = results.metrics[metric].direction
    by_dataset = {}
    for dataset in results.datasets:
        difference = difference_on(results, dataset, method, rival, metric, protocol)
        if not math.isnan(difference.mean):
            by_dataset[dataset] = difference._replace(mean=direction * difference.mean)
    gains = pd.Series({dataset: gain.mean for dataset, gain in by_dataset.items()}, dtype=float)
    if by_source:
        gains = gains.groupby(lambda dataset: results.datasets[dataset].origin).mean()
    return Rival(rival, by_dataset, gains, len(results.datasets) == 1)


def gaps(results: Experiment, methods: list[Pair], metric: str, protocol: str) -> list[str]:
    """A line for each method that lacks a number on some dataset."""
    lines = []
    missing = mean_matrix(results, metric, protocol, methods).isna()
    for method, is_missing in zip(methods, missing.to_numpy().T, strict=True):
        if datasets := list(missing.index[is_missing]):
            reason = why_undefined(results, cell_name(datasets[0], protocol, method), metric)
            lines.append(f"{method}: no number on {terms.listed(datasets, 3)} ({reason})")
    return lines
