"""What `imbbench compare` decides: its pick, and whether that is worth using.

docs/statistics.md gives the rules, and benchmarks/bench_advice.py follows them on rows that they never saw.
"""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import Literal

import numpy as np

from imbbench import terms
from imbbench.analysis.stats import trivial
from imbbench.analysis.stats.cells import sets_threshold, split_mean
from imbbench.analysis.stats.pairs import pair_tests
from imbbench.analysis.stats.scores import Scores, metric_bounds
from imbbench.analysis.stats.significance import ALPHA, Effect, Uncertain
from imbbench.results.experiment import CellName, Experiment, Pair, cell_name

DEFAULT, SIMPLEST = "blend", "logistic"
LEAST_GAIN = 0.05
"""The least gain that is worth a bet, or more rows: in AUC, and as a share of a trivial rule's score."""
_DRAWS = 200
_DIGITS = 12

Reason = Literal["default", "best", "lead", "simpler"]


def is_comparison(results: Experiment) -> bool:
    """Its pairs were fixed before the run, so a later selection among them is not judged."""
    is_whole = not results.whole and len(results.datasets) == 1 and terms.IN_FOLD in results.protocols
    return results.run.kind == "comparison" and is_whole


class Pick:
    """The model that a comparison prefers, which is not always worth using. There must be a candidate."""

    def __init__(self, scores: Scores) -> None:
        self.scores, results = scores, scores.results
        self.candidates = candidates(scores)
        self.tuned = [each for each in self.candidates if sets_threshold(results, each)]
        learners = {results.run.classifiers[each.classifier].name: each for each in self.tuned}
        self.default, self.simplest = learners.get(DEFAULT), learners.get(SIMPLEST)
        self.rules = trivial.rules(results, self.cell(self.candidates[0]), scores.metric)
        self.best_rule = trivial.best_rule(self.rules, scores.metric)
        self._merit_of_rule = self.best_rule.merit(scores.metric)
        self.least_gain = LEAST_GAIN * (abs(self._merit_of_rule) or 1)
        self.method, self.reason = self._choose(self._means(scores.metric), self._means("log_loss"))

    def cell(self, method: Pair) -> CellName:
        return cell_name(self.scores.results.run.datasets[0].name, terms.IN_FOLD, method)

    def _means(self, metric: str) -> np.ndarray:
        return np.array(
            [self.scores.results.values(self.cell(each), metric).mean() for each in self.candidates]
        )

    def _choose(self, goals: np.ndarray, log_losses: np.ndarray) -> tuple[Pair, Reason]:
        """From each candidate's mean goal and mean log loss."""
        merit = dict(zip(self.candidates, np.round(self.scores.direction * goals, _DIGITS), strict=True))
        loss = dict(zip(self.candidates, log_losses, strict=True))
        reason: Reason = "default"
        pick = self.default
        if pick is None or not self._may_pay(self._over_rules(merit[pick], self.scores.means[pick])):
            pick, reason = max(self.tuned or self.candidates, key=merit.__getitem__), "best"
        if ahead := [each for each in merit if merit[each] - merit[pick] > self._clear_lead(each, pick)]:
            pick, reason = max(ahead, key=merit.__getitem__), "lead"
        # On a sample, the simplest model is level with others that would pass it on all the rows.
        simplest = None if self.scores.results.run.datasets[0].sample else self.simplest
        # Log loss tells two models apart far better than a few rare rows at a threshold do.
        if simplest and simplest != pick and loss[simplest] <= loss[pick]:
            is_level = merit[pick] - merit[simplest] <= np.nan_to_num(self._gains[pick, simplest].error)
            return (simplest, "simpler") if is_level else (pick, reason)
        return pick, reason

    def _over_rules(self, merit: float, goal: Effect) -> trivial.Lead:
        worse_end = goal.low if self.scores.direction > 0 else goal.high
        return trivial.Lead(round(merit - self._merit_of_rule, _DIGITS), abs(goal.estimate - worse_end))

    def _may_pay(self, lead: trivial.Lead) -> bool:
        return lead.size > 0 or lead.may_reach(self.least_gain)

    def _clear_lead(self, method: Pair, other: Pair) -> float:
        """The least that is significant, with Bonferroni's correction."""
        gain = self._gains[method, other]
        if math.isnan(gain.error):
            # One split shows no noise. Two rates over n rare rows differ with an error of at most 1 / √n.
            sizes, is_rate = self.best_rule.sizes, math.isfinite(metric_bounds(self.scores.metric)[1])
            rare = sizes[sizes > 0].min()
            gain = Uncertain(gain.mean, (1 if is_rate else abs(self._merit_of_rule)) / math.sqrt(rare), rare)
        return gain.margin(ALPHA / max(1, len(self.candidates) - 1))

    @cached_property
    def _gains(self) -> dict[tuple[Pair, Pair], Uncertain]:
        """Of each candidate over each that the choice can start from."""
        pairs = product(self.candidates, self.tuned or self.candidates)
        return {(test.method, test.other): test.only_gain for test in pair_tests(self.scores, pairs)}

    def _errors(self, metric: str) -> np.ndarray:
        """Draws × candidates: by how much the means might differ on another table. All metrics share the draws."""
        results, cells = self.scores.results, list(map(self.cell, self.candidates))
        if self.scores.on_test_file:
            samples = [results.bootstrap(cell, metric) for cell in cells]
            if samples[0] is None:  # The metric is newer than the results.
                return np.zeros((1, len(cells)))
            draws = np.array(samples).T
            errors = draws - draws.mean(axis=0)
        else:
            values = np.transpose([results.values(cell, metric) for cell in cells])
            weights = np.random.default_rng(0).normal(size=(_DRAWS, len(values))) / np.sqrt(len(values))
            errors = weights @ (values - values.mean(axis=0))
            spreads = values.std(axis=0).clip(np.finfo(float).tiny)
            errors *= [split_mean(results, cells[0][0], column).error for column in values.T] / spreads
        # With each draw's opposite, they cancel exactly for a method that is always picked.
        return np.nan_to_num(np.concatenate([errors, -errors]))

    @cached_property
    def _repicks(self) -> list[int]:
        """The candidate that each draw would make the pick."""
        goals, losses = (self._means(each) + self._errors(each) for each in (self.scores.metric, "log_loss"))
        return [self.candidates.index(self._choose(*draw)[0]) for draw in zip(goals, losses, strict=True)]

    def promise(self, metric: str) -> Effect:
        """The pick's mean and interval, less the luck that a pick has on average: Efron's optimism."""
        scores = self.scores.by(metric)
        mean = scores.mean(self.method)
        if math.isnan(mean.estimate):
            return mean
        luck = self._errors(metric)[np.arange(len(self._repicks)), self._repicks].mean()
        luck = round(luck, _DIGITS) if scores.direction * luck > 0 else 0
        # The luck may have been none, so the interval keeps its better end.
        low, high = mean.low - max(luck, 0), mean.high - min(luck, 0)
        return Effect(*map(float, np.clip([mean.estimate - luck, low, high], *metric_bounds(metric))))

    @cached_property
    def over_chance(self) -> trivial.Lead:
        """Its promised AUC, against 0.5."""
        lead = self.promise("auc").estimate - trivial.CHANCE_AUC
        return trivial.Lead(lead, trivial.chance_margin(self.scores.results, self.cell(self.method)))

    @cached_property
    def ranker(self) -> Pair | None:
        """A method that shows a signal: the pick or, with Bonferroni's correction, the one with the best AUC."""
        if self.over_chance.is_clear:
            return self.method
        leads = np.nan_to_num(self._means("auc") - trivial.CHANCE_AUC)
        best = self.candidates[leads.argmax()]
        margin = trivial.chance_margin(self.scores.results, self.cell(best), ALPHA / len(self.candidates))
        return best if leads.max() > margin else None

    @cached_property
    def over_rules(self) -> trivial.Lead:
        """Its promised goal, against that of the best trivial rule."""
        goal = self.promise(self.scores.metric)
        return self._over_rules(self.scores.direction * goal.estimate, goal)

    @property
    def is_worth_using(self) -> bool:
        return self.over_chance.is_clear and self.over_rules.size > 0

    @property
    def is_worth_trying(self) -> bool:
        """Also where only a signal is shown: a few rare rows at the threshold can hide a real gain."""
        return self.ranker is not None and self._may_pay(self.over_rules)


def candidates(scores: Scores) -> list[Pair]:
    """The methods with a score. Where a recall or a capacity is asked for, only those that aim at it."""
    results = scores.results
    aims = trivial.target(results)
    return [
        method
        for method in scores.methods
        if not aims or results.run.classifiers[method.classifier].threshold == aims
    ]


@lru_cache(maxsize=4)
def pick_of(results: Experiment) -> Pick | None:
    """None unless these are a comparison's results, and some candidate has a score on every split."""
    scores = Scores.of(results)
    return Pick(scores) if is_comparison(results) and candidates(scores) else None


def pick_method(scores: Scores) -> Pair | None:
    """The method that a comparison recommends or calls the best bet, if any."""
    pick = pick_of(scores.all_levels)
    return pick.method if pick and pick.is_worth_trying else None


def promised(scores: Scores, method: Pair) -> Effect:
    """What to expect of a method on new rows: its mean or, for a comparison's pick, a little less."""
    pick = pick_of(scores.all_levels)
    return pick.promise(scores.metric) if pick and pick.method == method else scores.mean(method)


def featured(scores: Scores, methods: Sequence[Pair], most: int) -> list[Pair]:
    """The first few of the methods, for a chart. A comparison's pick is among them, wherever it stands."""
    first, pick = list(methods[:most]), pick_method(scores)
    return [*first[:-1], pick] if pick is not None and pick in methods[most:] else first
