"""The one test of two methods: Wilcoxon's over the votes or, on one dataset, the corrected t-test or bootstrap.

Every difference is a *gain*: positive where the first method is better, also for a metric of which less is better.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from imbbench.analysis.stats import bayes, significance
from imbbench.analysis.stats.cells import split_mean
from imbbench.analysis.stats.scores import Scores, metric_bounds
from imbbench.analysis.stats.significance import ALPHA, Effect, Uncertain
from imbbench.errors import InputError
from imbbench.results.experiment import Pair, cell_name


@dataclass(eq=False)
class PairTest:
    scores: Scores
    method: Pair
    other: Pair
    gains: np.ndarray
    """One for each vote."""
    p_adjusted: float = math.nan
    alpha: float = ALPHA
    """The level at which the correction for many tests judged this one."""
    outcome: int = 0
    """1 or -1 where the first method is significantly better or worse."""

    @property
    def is_significant(self) -> bool:
        return self.outcome != 0

    def reversed(self) -> "PairTest":
        return replace(self, method=self.other, other=self.method, gains=-self.gains, outcome=-self.outcome)

    def gain_on(self, dataset: str) -> Uncertain:
        """Paired on the dataset's splits or, for a test file, on its bootstrap samples."""
        results, metric, sign = self.scores.results, self.scores.metric, self.scores.direction
        first, second = (cell_name(dataset, self.scores.protocol, each) for each in (self.method, self.other))
        gains = sign * (results.values(first, metric) - results.values(second, metric))
        draws, other_draws = results.bootstrap(first, metric), results.bootstrap(second, metric)
        if draws is None or other_draws is None:
            return split_mean(results, dataset, gains)
        return Uncertain(float(gains.mean()), float(np.std(draws - other_draws, ddof=1)), len(draws) - 1)

    @cached_property
    def only_gain(self) -> Uncertain:
        """That on the experiment's one dataset."""
        return self.gain_on(*self.scores.results.datasets)

    @cached_property
    def wilcoxon(self) -> significance.Wilcoxon:
        return significance.wilcoxon(self.gains)

    @property
    def p(self) -> float:
        """Two-sided and unadjusted. NaN where one split of one dataset leaves nothing to test."""
        return self.only_gain.p() if self.scores.within_dataset else self.wilcoxon.p

    def outcome_on(self, dataset: str) -> int:
        """The outcome on one dataset, tested alone."""
        gain = self.gain_on(dataset)
        return int(np.sign(gain.mean)) if gain.p() < ALPHA else 0

    @cached_property
    def effect(self) -> Effect:
        """The Hodges–Lehmann gain or, on one dataset, the mean gain. Its interval is corrected as `p_adjusted` is."""
        if self.scores.within_dataset:
            return self.only_gain.effect(self.alpha)
        return significance.hodges_lehmann(self.gains, self.alpha)

    @property
    def rank_biserial(self) -> float:
        """1 if every vote is a win, and -1 if each is a loss."""
        return (self.wilcoxon.r_plus - self.wilcoxon.r_minus) / (self.wilcoxon.r_plus + self.wilcoxon.r_minus)

    def posterior(self, rope: float = bayes.DEFAULT_ROPE) -> bayes.Probabilities:
        if self.scores.within_dataset:
            return bayes.correlated_t(self.only_gain, rope)
        return bayes.signed_rank(tuple(self.gains), rope)


def pair_tests(
    scores: Scores, pairs: Iterable[tuple[Pair, Pair]], datasets: Sequence[str] | None = None
) -> list[PairTest]:
    """With Holm's correction. Each pair uses the datasets on which both have a number; one with none is left out."""
    matrix = scores.matrix if datasets is None else scores.matrix.loc[list(datasets)]
    merits = {name: scores.direction * column.to_numpy() for name, column in matrix.items()}
    vote_of = pd.factorize(scores.voters[matrix.index])[0]
    tests = []
    for method, other in pairs:
        gains = merits[str(method)] - merits[str(other)]
        if (known := ~np.isnan(gains)).any():
            sums, counts = np.bincount(vote_of[known], gains[known]), np.bincount(vote_of[known])
            tests.append(PairTest(scores, method, other, sums[counts > 0] / counts[counts > 0]))
    return with_holm(tests)


def with_holm(tests: list[PairTest], n_lost: int = 0) -> list[PairTest]:
    """Tests that were planned and could not be made still count, so that a failure helps no other pair."""
    p_values = [*(test.p for test in tests), *[1.0] * n_lost]
    adjusted, levels = significance.holm(p_values), significance.holm_levels(p_values)
    for test, p, alpha in zip(tests, adjusted, levels, strict=False):
        test.p_adjusted, test.alpha = float(p), float(alpha)
        test.outcome = int(np.sign(test.rank_biserial)) if p < ALPHA else 0
    return tests


def check_rope(scores: Scores, rope: float) -> None:
    low, high = metric_bounds(scores.metric)
    if not 0 <= rope < high - low:
        raise InputError(
            f"--rope {rope:g}: give the largest difference in {scores.title} that does not matter to you, from 0 up "
            "and in the metric's own units. One percentage point is 0.01."
        )


def votes_needed(n_tests: int) -> int:
    """With fewer, even a win on every vote is not significant."""
    return math.floor(math.log2(max(n_tests, 1) / ALPHA)) + 2


def too_few_votes(tests: Sequence[PairTest]) -> bool:
    needed = votes_needed(len(tests))
    return bool(tests) and all(not test.scores.within_dataset and len(test.gains) < needed for test in tests)
