"""Finds the stored scores that a claim compares, under one reading of its paper."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from imbbench import terms
from imbbench.analysis.audit.papers import Check, Kind, Reading, Selector
from imbbench.analysis.stats.cells import prevalence, why_undefined
from imbbench.errors import suggest
from imbbench.results.experiment import Experiment, Pair, cell_name
from imbbench.results.record import StoredMethod

# These treat each class on its own, so they do not move with the test rows' class ratio.
RATIO_FREE_METRICS = ("auc", "gmean", "bacc", "recall", "specificity", "fpr")
_SAME_PREVALENCE = 0.02


class NotRun(Exception):
    """The results lack something that a claim needs."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """One method, or the mean of several, against another or against a published number."""

    check: Check
    results: Experiment
    protocol: str
    metric: str
    datasets: list[str]
    subject: list[Pair]
    rival: list[Pair]
    paired: list[tuple[np.ndarray, np.ndarray]]
    """For each dataset, the subject's and the rival's value on each split.

    For steadiness, each value is instead the distance from the mean of the splits, or of the split's `runs`.
    """

    @property
    def sign(self) -> int:
        """1 where the claim has the subject's value above the rival's, and -1 where below."""
        direction = self.results.metrics[self.metric].direction or 1
        return -direction if self.check.worse_than else direction

    @property
    def figures(self) -> tuple[float, float]:
        """The two sides' means or, for steadiness, standard deviations. Each dataset has one vote."""
        statistic = np.std if self.check.steadier_than else np.mean
        ours, theirs = np.mean([[statistic(side) for side in pair] for pair in self.paired], axis=0)
        return float(ours), float(theirs)

    @property
    def class_ratios_differ(self) -> bool:
        """Whether the metric moves with the test rows' class ratio, and the two sides have different ones."""
        if self.protocol == terms.IN_FOLD or self.metric in RATIO_FREE_METRICS or not self.rival:
            return False
        for name in self.datasets:
            ours, theirs = (
                np.mean([prevalence(self.results, cell_name(name, self.protocol, each)) for each in side])
                for side in (self.subject, self.rival)
            )
            if abs(ours - theirs) > _SAME_PREVALENCE:
                return True
        return False

    @property
    def zero_baselines(self) -> list[str]:
        """The datasets on which the rival scores 0, so that a gain over it has no size."""
        pairs = zip(self.datasets, self.paired, strict=True)
        return [dataset for dataset, (_, theirs) in pairs if theirs.mean() <= 0]


def comparisons_of(
    check: Check, protocol: str, results: Experiment, reading: Reading, named: list[str]
) -> Iterator[Comparison]:
    """`named` lists the datasets that count where the check names none. If it is empty, all do."""
    datasets = _datasets(check, results, reading, named)
    subject = _select(check.of, check.runs, results, reading)
    matched = [
        [method for method in _select(rival, check.runs, results, reading) if method not in subject]
        for rival in check.rivals
    ]
    if not (datasets and all(matched)):
        raise NotRun("the results hold nothing to compare it with.")
    rivals = matched if check.averaged else [side for each in matched for side in _sides(each, check)]
    for metric in check.metric:
        for group in [[name] for name in datasets] if check.each_dataset else [datasets]:
            ours = [_values(check, results, name, protocol, subject, metric) for name in group]
            for rival in rivals or [[]]:
                if rival:
                    theirs = [_values(check, results, name, protocol, rival, metric) for name in group]
                else:
                    theirs = [np.full_like(values, check.equals) for values in ours]
                paired = list(zip(ours, theirs, strict=True))
                yield Comparison(check, results, protocol, metric, group, subject, rival, paired)


def _datasets(check: Check, results: Experiment, reading: Reading, named: list[str]) -> list[str]:
    wanted, unwanted = (
        [reading.label("dataset", name) for name in names]
        for names in (check.datasets or named, check.except_)
    )
    for name in (*wanted, *unwanted):
        if name not in results.datasets:
            raise NotRun(f"the results have no dataset '{name}'. {suggest(name, results.datasets)}")
    every = (name for name in results.datasets if not reading.excludes("dataset", name))
    return [name for name in wanted or every if name not in unwanted]


def _select(selector: Selector, runs: str | None, results: Experiment, reading: Reading) -> list[Pair]:
    resamplers = _labels("resampler", [runs] if runs else selector.resampler, results.run.resamplers, reading)
    classifiers = _labels("classifier", selector.classifier, results.run.classifiers, reading)
    methods = [
        each for each in results.methods if each.resampler in resamplers and each.classifier in classifiers
    ]
    if not methods:
        raise NotRun(f"the results do not pair {terms.listed(resamplers)} with {terms.listed(classifiers)}.")
    return methods


def _labels(kind: Kind, wanted: list[str], stored: dict[str, StoredMethod], reading: Reading) -> list[str]:
    """A sweep value stands for the same value of the reading's sweep."""
    if not wanted:
        return [label for label, each in stored.items() if not reading.excludes(kind, each.family)]
    labels = []
    for name in wanted:
        one = stored.get(name)
        family = reading.label(kind, one.family if one else name)
        found = [
            label
            for label, each in stored.items()
            if each.family == family and (not one or (each.swept, each.variant) == (one.swept, one.variant))
        ]
        if not found:
            raise NotRun(f"the results have no {kind} '{family}'. {suggest(family, stored)}")
        labels += found
    return labels


def _sides(rivals: list[Pair], check: Check) -> list[list[Pair]]:
    """Each rival alone or, with `runs`, each classifier with all its runs."""
    if not check.runs:
        return [[method] for method in rivals]
    classifiers = dict.fromkeys(method.classifier for method in rivals)
    return [[method for method in rivals if method.classifier == label] for label in classifiers]


def _values(
    check: Check, results: Experiment, dataset: str, protocol: str, methods: list[Pair], metric: str
) -> np.ndarray:
    cells = [cell_name(dataset, protocol, method) for method in methods]
    values = [results.values(cell, metric) for cell in cells]
    for method, cell, each in zip(methods, cells, values, strict=True):
        if np.isnan(each).any():
            raise NotRun(f"{dataset}, {method}: {why_undefined(results, cell, metric)}.")
    by_split = np.mean(values, axis=0)
    if check.runs:
        if len({method.classifier for method in methods}) > 1:
            raise NotRun("with `runs`, each side must be one classifier.")
        return (values - by_split).ravel()
    return by_split - by_split.mean() if check.steadier_than else by_split
