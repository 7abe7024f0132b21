"""Applies the Bayesian tests to an experiment: a control against its rivals, or every pair of methods."""

import math
from dataclasses import dataclass
from functools import cached_property

from imbbench.analysis import bayes
from imbbench.analysis.control import (
    ControlComparison,
    Family,
    NothingToCompare,
    Rival,
    against,
    compare_with_control,
    gaps,
)
from imbbench.analysis.ranking import require_direction
from imbbench.analysis.statistics import ALPHA
from imbbench.analysis.summary import method_means
from imbbench.errors import InputError
from imbbench.evaluation.metrics import METRICS
from imbbench.results.experiment import Experiment

SURE = 1 - ALPHA
UNDECIDED = "undecided"


@dataclass(frozen=True)
class Posterior:
    """What is believed about the control's gain over one rival."""

    family: Family
    rival: Rival
    rope: float

    @cached_property
    def probabilities(self) -> bayes.Probabilities:
        if self.rival.within_dataset:
            (gain,) = self.rival.by_dataset.values()
            return bayes.correlated_t(gain, self.rope)
        return bayes.signed_rank(self.rival.gains.to_numpy(), self.rope)

    @property
    def decision(self) -> str:
        """The control is "better", "equivalent" or "worse" if that is `SURE`, and otherwise it is `UNDECIDED`."""
        return next((word for word, p in self.probabilities._asdict().items() if p >= SURE), UNDECIDED)


@dataclass(frozen=True)
class BayesComparison:
    comparison: ControlComparison
    rope: float
    all_pairs: bool = False
    """No control was named, so each method, from the best mean down, meets those after it."""

    @cached_property
    def by_family(self) -> list[list[Posterior]]:
        families = self.comparison.families
        return [[Posterior(family, rival, self.rope) for rival in family.rivals] for family in families]

    @property
    def posteriors(self) -> list[Posterior]:
        return [posterior for family in self.by_family for posterior in family]

    @property
    def headline(self) -> list[Posterior]:
        """Those that the answer and the figure show: the control's, or else the best method's."""
        return self.by_family[0] if self.all_pairs else self.posteriors

    @property
    def test_title(self) -> str:
        return f"Bayesian {'correlated t-test' if self.comparison.within_dataset else 'signed-rank test'}"


def compare_bayesian(
    results: Experiment,
    label: str | None,
    metric: str,
    protocol: str,
    by_source: bool = False,
    rope: float = bayes.DEFAULT_ROPE,
) -> BayesComparison:
    """As `compare_with_control`, but the label may be None. The rope is in the metric's own units."""
    if not 0 <= rope < metric_span(metric):
        raise InputError(
            f"--rope {rope:g}: give the largest difference in {results.metrics[metric].title} that does not "
            "matter to you, from 0 up and in the metric's own units. One percentage point is 0.01."
        )
    if label is not None:
        return BayesComparison(compare_with_control(results, label, metric, protocol, by_source), rope)
    return BayesComparison(_all_pairs(results, metric, protocol, by_source), rope, all_pairs=True)


def metric_span(metric: str) -> float:
    """The width of a metric's range, which is infinite where it has no fixed scale."""
    low, high = METRICS[metric].bounds if metric in METRICS else (0, math.inf)
    return high - low


def _all_pairs(results: Experiment, metric: str, protocol: str, by_source: bool) -> ControlComparison:
    require_direction(results, metric)
    methods = [each.method for each in method_means(results, metric, protocol)]
    if len(methods) < 2:
        raise NothingToCompare(
            f"{results.name} has only the method {methods[0]}, so nothing can be compared."
        )
    families = []
    for position, method in enumerate(methods[:-1], 1):
        rivals = (
            against(results, method, other, metric, protocol, by_source) for other in methods[position:]
        )
        families.append(Family(method, None, [rival for rival in rivals if rival.by_dataset]))
    # Methods without a mean come last, and the first of them may have no number at all.
    families = [family for family in families if family.rivals] or families
    unit, left_out = "source" if by_source else "dataset", gaps(results, methods, metric, protocol)
    return ControlComparison(results, str(families[0].control), metric, protocol, unit, families, left_out)
