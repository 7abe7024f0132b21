"""The rules that judge a claim's direction and its size under one reading. docs/audit.md has them in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from imbbench.analysis.audit.comparisons import Comparison
from imbbench.analysis.stats.cells import split_mean
from imbbench.analysis.stats.significance import ALPHA, Uncertain, corrected_mean, holm, mean_of

# A published gain holds only if the splits rule out a gain under this share of it.
_LEAST_SHARE = 0.5


class Verdict(StrEnum):
    """From the least favourable to the most."""

    NOT_RUN = "not run"
    FAILS = "does not hold"
    DEPENDS = "depends on the reading"
    NOISE = "within noise"
    ONLY_LEAKING = "holds only before-split"
    HOLDS = "holds"


class Part(StrEnum):
    DIRECTION = "direction"
    SIZE = "size"


@dataclass(frozen=True)
class Procedure:
    """A way to test. The defaults give the verdict; each other way shows whether the verdict depends on them."""

    corrected: bool = True
    """With Nadeau and Bengio's correction for shared training rows."""
    holm: bool = True
    other_scale: bool = False
    """For a gain in percent: its direction by the relative gain, and its size by the plain difference."""


STANDARD = Procedure()


@dataclass(frozen=True)
class Finding:
    """What one comparison says about a claim's direction or size."""

    comparison: Comparison
    estimate: Uncertain
    """The lead in the claimed direction, the gain in percent, or the distance from the claimed value."""
    as_claimed: bool
    """Whether the means themselves agree with the claim."""
    supported: bool
    p: float
    """Of the test against no lead, the published gain or the tolerance."""

    @property
    def p_against(self) -> float:
        """1 unless the means lie against the claim. An unknown p-value is no evidence."""
        return 1 if self.as_claimed or math.isnan(self.p) else self.p


@dataclass(frozen=True)
class Trial:
    """A claim's direction or size under one reading."""

    part: Part
    comparisons: dict[str, list[Comparison]] = field(default_factory=dict)
    """By protocol, the paper's first and in-fold last."""
    missing: str = ""
    """Why it cannot be judged, if it cannot."""

    @cached_property
    def findings(self) -> dict[str, list[Finding]]:
        return {protocol: self._findings(protocol, STANDARD) for protocol in self.comparisons}

    def outcome(self, protocol: str, procedure: Procedure = STANDARD) -> Verdict:
        if self.missing:
            return Verdict.NOT_RUN
        findings = self.findings[protocol] if procedure == STANDARD else self._findings(protocol, procedure)
        if p_against(findings, procedure) < ALPHA:
            return Verdict.FAILS
        return Verdict.HOLDS if all(finding.supported for finding in findings) else Verdict.NOISE

    def verdict(self, procedure: Procedure = STANDARD) -> Verdict:
        """Over both protocols."""
        outcomes = [self.outcome(protocol, procedure) for protocol in self.comparisons] or [Verdict.NOT_RUN]
        if Verdict.HOLDS not in outcomes:
            return least_favourable(outcomes)
        return Verdict.HOLDS if outcomes[-1] is Verdict.HOLDS else Verdict.ONLY_LEAKING

    def _findings(self, protocol: str, procedure: Procedure) -> list[Finding]:
        judge = judge_direction if self.part is Part.DIRECTION else _judge_size
        return [judge(comparison, procedure) for comparison in self.comparisons[protocol]]


def least_favourable(verdicts: Sequence[Verdict]) -> Verdict:
    return min(verdicts, key=list(Verdict).index)


def worst_finding(findings: Sequence[Finding]) -> Finding:
    return min(
        findings,
        key=lambda each: (each.p_against, each.supported, each.as_claimed, -np.nan_to_num(each.estimate.p())),
    )


def p_against(findings: Sequence[Finding], procedure: Procedure = STANDARD) -> float:
    """One comparison in many may look bad by chance, so evidence against the authors allows for their number."""
    p_values = [finding.p_against for finding in findings]
    return float(min(holm(p_values) if procedure.holm else p_values))


def judge_direction(comparison: Comparison, procedure: Procedure = STANDARD) -> Finding:
    if comparison.check.steadier_than:
        lead = _lead_in_steadiness(comparison)
    elif comparison.check.by_percent and procedure.other_scale and not comparison.zero_baselines:
        lead = _gain(comparison, procedure)
    else:
        lead = _mean(comparison, [comparison.sign * (a - b) for a, b in comparison.paired], procedure)
    ahead = round(lead.mean, 12) > 0
    return Finding(comparison, lead, ahead, ahead and lead.p() < ALPHA, lead.p())


def _judge_size(comparison: Comparison, procedure: Procedure) -> Finding:
    published = comparison.check.by_percent
    if not published:
        distance = _mean(comparison, [a - b for a, b in comparison.paired], procedure)
        close = abs(distance.mean) <= comparison.check.within
        p = distance.p(math.copysign(comparison.check.within, distance.mean))
        return Finding(comparison, distance, close, close, p)
    gain = _gain(comparison, procedure)
    reaches = round(gain.mean, 2) >= round(published, 2)
    least = _LEAST_SHARE * published
    p = _gain(comparison, procedure, published).p(published)
    above_least = gain.mean > least and _gain(comparison, procedure, least).p(least) < ALPHA
    return Finding(comparison, gain, reaches, above_least and (reaches or not p < ALPHA), p)


def _gain(comparison: Comparison, procedure: Procedure, against: float | None = None) -> Uncertain:
    """The mean of the datasets' gains in percent.

    Its error is that of each split's share in the ratio of the two means, to first order. On the other scale it
    is that of the plain difference from the rival's score raised by `against` percent, as in Fieller's method.
    """
    shares = []
    for ours, theirs in comparison.paired:
        ratio = ours.mean() / theirs.mean()
        if procedure.other_scale and against is not None:
            ratio = 1 + comparison.sign * against / 100
        shares.append(comparison.sign * 100 * (ratio - 1 + (ours - ratio * theirs) / theirs.mean()))
    return _mean(comparison, shares, procedure)


def _lead_in_steadiness(comparison: Comparison) -> Uncertain:
    """The claim is about these very splits, so their shared training rows need no correction."""
    spreads = [theirs**2 - ours**2 for ours, theirs in comparison.paired]
    lead = _mean(comparison, spreads, Procedure(corrected=False))
    # Two values lie equally far from their mean, whatever the noise.
    return lead._replace(error=np.nan) if min(map(len, spreads)) < 3 else lead


def _mean(comparison: Comparison, by_dataset: list[np.ndarray], procedure: Procedure) -> Uncertain:
    if not procedure.corrected:
        return mean_of([corrected_mean(values, 0) for values in by_dataset])
    named = zip(comparison.datasets, by_dataset, strict=True)
    return mean_of([split_mean(comparison.results, name, values) for name, values in named])
