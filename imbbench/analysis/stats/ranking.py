"""Ranks the methods, and tests every pair. The headline, the table of ranks and its diagram all come from this."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np
from scipy import special

from imbbench.analysis.stats import significance
from imbbench.analysis.stats.pairs import PairTest, pair_tests, too_few_votes
from imbbench.analysis.stats.scores import Scores, require_direction
from imbbench.analysis.stats.significance import ALPHA, Effect
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results.experiment import Pair

_ELO_CENTRE, _ELO_POINTS = 1000, 400 / np.log(10)
_N_SAMPLES, _FEWEST_FOR_AN_INTERVAL = 500, 6
# Each method is given this much of one drawn game, which keeps the rating of an unbeaten method finite.
_PRIOR_DRAW = 0.1


@dataclass(frozen=True, eq=False)
class Ranking:
    scores: Scores
    test: str
    """For pairs over several votes: "wilcoxon" or "nemenyi"."""

    @cached_property
    def _ranked(self) -> np.ndarray:
        """Votes × methods, in the order of `scores.ordered`."""
        votes = self.scores.votes[list(map(str, self.scores.ordered))]
        return significance.ranks(self.scores.direction * votes.to_numpy(float))

    @property
    def n_votes(self) -> int:
        return len(self.scores.votes)

    @cached_property
    def mean_ranks(self) -> dict[Pair, float]:
        """The best first."""
        ranks = zip(self.scores.ordered, map(float, self._ranked.mean(axis=0)), strict=True)
        return dict(sorted(ranks, key=lambda item: item[1]))

    @cached_property
    def friedman(self) -> significance.Friedman | None:
        return significance.friedman(self._ranked) if min(self._ranked.shape) > 1 else None

    @property
    def none_differ(self) -> bool:
        """Whether Friedman's test bars the tests of pairs. Two methods do without it."""
        return self.friedman is not None and len(self.mean_ranks) > 2 and self.friedman.p >= ALPHA

    @cached_property
    def critical_difference(self) -> float | None:
        if self.test == "nemenyi" and self.friedman:
            return significance.nemenyi_critical_difference(len(self.mean_ranks), self.n_votes)
        return None

    @cached_property
    def pairs(self) -> list[PairTest]:
        """The method with the better mean rank is the first of each."""
        tests = pair_tests(self.scores, combinations(self.mean_ranks, 2), self.scores.datasets)
        for test in tests:
            if self.critical_difference:
                gap = self.mean_ranks[test.other] - self.mean_ranks[test.method]
                test.p_adjusted = significance.nemenyi_p(gap, len(self.mean_ranks), self.n_votes)
                # This test goes by the mean ranks, which can point the other way than the signed ranks.
                test.outcome = int(test.p_adjusted < ALPHA)
            if self.none_differ:
                test.outcome = 0
        return tests

    @cached_property
    def _by_methods(self) -> dict[tuple[Pair, Pair], PairTest]:
        return {(test.method, test.other): test for test in self.pairs}

    def between(self, method: Pair, other: Pair) -> PairTest:
        return self._by_methods.get((method, other)) or self._by_methods[other, method].reversed()

    def against_rivals(self, method: Pair) -> list[PairTest]:
        """Best mean first. Sweep values of the same method count only where there is nothing else."""
        others = [each for each in self.scores.ordered if each != method]
        family = self.scores.results.family
        rivals = [each for each in others if family(each) != family(method)]
        return [self.between(method, rival) for rival in rivals or others]

    @property
    def too_few(self) -> bool:
        """Whether even a method that won on every vote could not be told from one that lost on every one."""
        if self.critical_difference:
            return self.critical_difference >= len(self.mean_ranks) - 1
        return too_few_votes(self.pairs)

    @cached_property
    def elo_anchor(self) -> Pair | None:
        """A plain random forest, which is the usual yardstick."""
        forest = Pair(NO_RESAMPLER, "random-forest")
        return forest if forest in self.scores.methods else None

    @cached_property
    def elo(self) -> dict[Pair, Effect]:
        """Empty with fewer than two votes or two methods."""
        if not self.friedman:
            return {}
        methods = self.scores.ordered
        ratings = elo(self._ranked, methods.index(self.elo_anchor) if self.elo_anchor else None)
        return {method: Effect(*map(float, rating)) for method, rating in zip(methods, ratings, strict=True)}

    def cliques(self) -> list[tuple[int, int]]:
        """The first and last positions in `mean_ranks` of each longest run of methods of which no two differ."""
        position = {method: index for index, method in enumerate(self.mean_ranks)}
        spans = [(position[test.method], position[test.other]) for test in self.pairs if test.is_significant]
        runs: list[tuple[int, int]] = []
        for first in range(len(position)):
            last = min((end for start, end in spans if start >= first), default=len(position)) - 1
            if last > first and (not runs or last > runs[-1][1]):
                runs.append((first, last))
        return runs


@lru_cache(maxsize=8)
def rank(scores: Scores, test: str = "wilcoxon") -> Ranking:
    require_direction(scores.results, scores.metric)
    return Ranking(scores, test)


def elo(ranked: np.ndarray, anchor: int | None = None) -> np.ndarray:
    """From ranks, votes × methods: each method's rating and the ends of its 95% bootstrap interval.

    It is a Bradley–Terry fit, in which every two methods meet once on each vote.
    The method at `anchor`, or else the mean of all, is at 1000. Intervals are relative to that mean.
    """
    n, k = ranked.shape
    wins = k - ranked  # A tie is half a win.
    strengths = _strengths(wins.sum(axis=0), n)
    ends = np.full((2, k), np.nan)
    if n >= _FEWEST_FOR_AN_INTERVAL:
        draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), _N_SAMPLES)
        samples = [_strengths(sample, n) for sample in draws @ wins]
        ends = np.quantile(samples, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    origin = 0 if anchor is None else strengths[anchor]
    return _ELO_CENTRE + _ELO_POINTS * (np.column_stack([strengths, *ends]) - origin)


def _strengths(wins: np.ndarray, n_votes: int) -> np.ndarray:
    """Newton's method. As all pairs meet equally often, the likelihood needs only each method's total of wins."""
    k = len(wins)
    meetings, wins = n_votes + _PRIOR_DRAW / (k - 1), wins + _PRIOR_DRAW / 2
    strengths = np.zeros(k)
    for _ in range(100):
        chance = special.expit(strengths[:, None] - strengths)
        weights = meetings * chance * chance.T
        # Adding 1 fixes the mean at 0, which the likelihood leaves free. A method "draws" with itself in `chance`.
        information = np.diag(weights.sum(axis=1)) - weights + 1
        step = np.linalg.solve(information, wins - meetings * (chance.sum(axis=1) - 0.5))
        strengths += step
        if np.abs(step).max() < 1e-4:
            break
    return strengths
