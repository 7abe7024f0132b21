"""Finds the stored scores that a claim compares."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from imbbench import terms
from imbbench.analysis.audit.published import Check, Selector
from imbbench.analysis.caveats import why_undefined
from imbbench.analysis.summary import prevalence
from imbbench.errors import suggest
from imbbench.results.experiment import Experiment, Pair, cell_name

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
    """For each dataset, the subject's and the rival's value on each split."""

    @property
    def sign(self) -> int:
        """1 where the claim has the subject's value above the rival's, and -1 where below."""
        direction = self.results.metrics[self.metric].direction or 1
        return -direction if self.check.worse_than else direction

    @property
    def title(self) -> str:
        title = self.results.metrics[self.metric].title
        classifiers = (
            f"{len(self.subject)} classifiers" if len({m.resampler for m in self.subject}) == 1 else "methods"
        )
        if len(self.datasets) == 1:
            what = f"mean {title} of {classifiers}" if len(self.subject) > 1 else title
            return f"{what} on {self.datasets[0]}"
        over = f"mean {title} over {len(self.datasets)} datasets"
        return f"{over} and {classifiers}" if len(self.subject) > 1 else over

    @property
    def class_ratios_differ(self) -> bool:
        """Whether the metric moves with the test rows' class ratio, and the two sides have different ones."""
        if self.protocol == terms.IN_FOLD or self.metric in RATIO_FREE_METRICS or not self.rival:
            return False
        for dataset in self.datasets:
            ours, theirs = (
                np.mean(
                    [prevalence(self.results, cell_name(dataset, self.protocol, method)) for method in side]
                )
                for side in (self.subject, self.rival)
            )
            if abs(ours - theirs) > _SAME_PREVALENCE:
                return True
        return False


def comparisons_of(check: Check, protocol: str, results: Experiment) -> Iterator[Comparison]:
    for name in (*check.datasets, *check.except_):
        if name not in results.datasets:
            raise NotRun(f"the results have no dataset '{name}'. {suggest(name, results.datasets)}")
    datasets = [name for name in check.datasets or results.datasets if name not in check.except_]
    subject = _select(check.of, results)
    matched = [
        [method for method in _select(rival, results) if method not in subject] for rival in check.rivals
    ]
    if not (datasets and all(matched)):
        raise NotRun("the results hold nothing to compare it with.")
    rivals = matched if check.averaged else [[method] for methods in matched for method in methods]
    for metric in check.metric:
        for group in [[name] for name in datasets] if check.each_dataset else [datasets]:
            ours = [_split_means(results, dataset, protocol, subject, metric) for dataset in group]
            for rival in rivals or [[]]:
                if rival:
                    theirs = [_split_means(results, dataset, protocol, rival, metric) for dataset in group]
                else:
                    theirs = [np.full_like(values, check.equals) for values in ours]
                paired = list(zip(ours, theirs, strict=True))
                yield Comparison(check, results, protocol, metric, group, subject, rival, paired)


def _select(selector: Selector, results: Experiment) -> list[Pair]:
    methods = results.methods
    for part, wanted, stored in (
        (0, selector.resampler, results.run.resamplers),
        (1, selector.classifier, results.run.classifiers),
    ):
        known = {name for label, spec in stored.items() for name in (label, spec.family)}
        if unknown := [name for name in wanted if name not in known]:
            raise NotRun(
                f"the results have no {Pair._fields[part]} '{unknown[0]}'. {suggest(unknown[0], sorted(known))}"
            )
        methods = [m for m in methods if not wanted or {m[part], stored[m[part]].family} & set(wanted)]
    if not methods:
        resamplers, classifiers = terms.listed(selector.resampler, 6), terms.listed(selector.classifier, 6)
        raise NotRun(f"the results do not pair {resamplers} with {classifiers}.")
    return methods


def _split_means(
    results: Experiment, dataset: str, protocol: str, methods: list[Pair], metric: str
) -> np.ndarray:
    """Each split's mean over the methods."""
    cells = [cell_name(dataset, protocol, method) for method in methods]
    for cell, method in zip(cells, methods, strict=True):
        if reason := why_undefined(results, cell, metric):
            raise NotRun(f"{dataset}, {method}: {reason}")
    return np.mean([results.values(cell, metric) for cell in cells], axis=0)
