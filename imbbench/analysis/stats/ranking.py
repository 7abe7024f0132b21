"""Ranks the methods, and tests every pair. The headline, the table of ranks and its diagram all come from this."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np

from imbbench.analysis.stats import significance
from imbbench.analysis.stats.elo import elo
from imbbench.analysis.stats.pairs import PairTest, pair_tests, too_few_votes
from imbbench.analysis.stats.scores import Scores, require_direction
from imbbench.analysis.stats.significance import ALPHA, Effect
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results.experiment import Pair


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
        adjusted = np.array([test.p_adjusted for test in tests])
        if self.critical_difference:
            gaps = np.array([self.mean_ranks[test.method] - self.mean_ranks[test.other] for test in tests])
            adjusted = significance.nemenyi_p(gaps, len(self.mean_ranks), self.n_votes)
        for test, p in zip(tests, adjusted, strict=True):
            test.p_adjusted, test.is_significant = float(p), bool(p < ALPHA) and not self.none_differ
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
