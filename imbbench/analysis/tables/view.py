"""What a user asked to see of an experiment, with the entries and the caption that its tables share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from imbbench import terms
from imbbench.analysis import summary
from imbbench.analysis.classes import is_all_multi_class, multi_class_caption
from imbbench.analysis.design import describe_design
from imbbench.analysis.document import Mark, Score, interval, score
from imbbench.results.experiment import Experiment, Pair, cell_name

MEAN_RISK = "mean_risk"
PREVALENCE = "Prevalence"
PREVALENCE_DEFINED = (
    "Mean risk is the mean predicted probability of the positive class. A calibrated model's is near the "
    "prevalence, which is that class's share of the test rows."
)

Variant = tuple[Pair, str]
"""A method, and the protocol that it ran under."""


@dataclass
class ScoreView:
    results: Experiment
    metrics: Sequence[str]
    protocols: Sequence[str]
    pooled: bool = False

    @cached_property
    def variants(self) -> list[Variant]:
        """Each method under each protocol that it ran under; an unresampled method once."""
        methods = self.results.methods
        return [(m, p) for m in methods for p in (self.protocols if m.resamples else [terms.IN_FOLD])]

    @property
    def leaks(self) -> bool:
        return any(protocol == terms.BEFORE_SPLIT for _, protocol in self.variants)

    @cached_property
    def _formats(self) -> dict[str, str]:
        return {metric: summary.value_format(self.results, metric) for metric in self.metrics}

    def title(self, metric: str) -> str:
        return self.results.metrics[metric].title

    def labels(self, name: str, protocol: str | None = None) -> list[str]:
        """What starts a row or, without a protocol, the header. The protocol is left out if none leaks."""
        if not self.leaks:
            return [name]
        return [name, terms.PROTOCOL_TITLES[protocol] if protocol else "protocol"]

    @property
    def protocols_defined(self) -> str:
        return terms.PROTOCOLS_DEFINED if self.leaks else ""

    def caption(self, dataset: str | None = None) -> str:
        names = [dataset] if dataset else list(self.results.datasets)
        has_test_file = [self.results.datasets[name].split == "test-file" for name in names]
        sentences = [f"Scores come from {describe_design(self.results, names)}."]
        if any(has_test_file):
            sentences.append(
                "A score on a test file is followed by its 95% interval, which comes from drawing the test rows "
                "again at random (the bootstrap)."
            )
        if self.pooled:
            sentences.append(
                "The confusion counts are summed in each repeat, and ± is the standard deviation over repeats."
            )
            if by_fold := [self.title(m) for m in self.metrics if not self.results.metrics[m].of_counts]:
                sentences.append(f"For {terms.joined(by_fold)}, the mean and ± are still over folds.")
        elif not all(has_test_file):
            sentences.append("Each is the mean over the splits, ± the standard deviation.")
        if several := multi_class_caption(self.results, self.metrics, names):
            sentences.append(several)
        if MEAN_RISK in self.metrics and not is_all_multi_class(self.results, names):
            sentences.append(PREVALENCE_DEFINED)
        if self.leaks:
            sentences.append(terms.PROTOCOLS_DEFINED)
            sentences.append(
                "It also changes the test rows' class ratio, so AUC is the fair measure of the leak."
            )
        return " ".join(sentences)

    def _score(self, dataset: str | None, variant: Variant, metric: str) -> tuple[float, Score]:
        """For the dataset, or the mean over all of them."""
        (method, protocol), spec = variant, self._formats[metric]
        if dataset is None:
            mean = summary.method_mean(self.results, method, metric, protocol, self.pooled).mean
            return mean, score(mean, spec=spec)
        cell = cell_name(dataset, protocol, method)
        mean, std, _ = summary.estimate(self.results, cell, metric, self.pooled)
        ends = (
            ""
            if math.isnan(mean)
            else interval(*summary.bootstrap_interval(self.results, cell, metric), spec)
        )
        return mean, replace(score(mean, std, spec=spec), interval=ends)

    def marked_scores(self, dataset: str | None, variants: Sequence[Variant], metric: str) -> list[Score]:
        """Marks the best within each protocol. Values that print alike count as equal."""
        means, scores = map(
            list, zip(*(self._score(dataset, each, metric) for each in variants), strict=True)
        )
        direction = self.results.metrics[metric].direction
        for protocol in terms.PROTOCOLS:
            rivals = [
                i for i, each in enumerate(variants) if each[1] == protocol and not math.isnan(means[i])
            ]
            if direction and len(rivals) > 1:
                best = scores[max(rivals, key=lambda i: direction * means[i])].mean
                mark: Mark = "best" if protocol == terms.IN_FOLD else "best-leaking"
                for i in (i for i in rivals if scores[i].mean == best):
                    scores[i] = replace(scores[i], mark=mark)
        return scores

    def prevalence(self, dataset: str | None, variant: Variant) -> Score:
        method, protocol = variant
        cells = (
            cell_name(name, protocol, method) for name in ([dataset] if dataset else self.results.datasets)
        )
        return score(float(np.mean([summary.prevalence(self.results, cell) for cell in cells])))
