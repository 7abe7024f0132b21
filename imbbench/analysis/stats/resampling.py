"""The tests, fixed before a comparison runs, of whether resampling helped."""

from typing import NamedTuple

from imbbench.analysis.stats import trivial
from imbbench.analysis.stats.pairs import PairTest, pair_tests, with_holm
from imbbench.analysis.stats.scores import Scores
from imbbench.results.experiment import Pair


class ResamplingTest(NamedTuple):
    resampled: Pair
    baseline: Pair
    scores: Scores
    is_fair: bool
    """False where a gain may come from no more than a moved threshold."""
    test: PairTest | None
    """None where either method has no score."""


def resampling_tests(scores: Scores) -> list[ResamplingTest]:
    """Each resampled learner against itself unresampled: by AUC, by the goal, and by the goal at a tuned threshold.

    Where the goal sets no threshold, AP takes the place of the last two.
    """
    results = scores.results
    resampled = {each.pair: each.parent for each in results.run.methods if each.remedy == "resampling"}
    planned = []
    by_goal = [(scores, False, False), (scores, True, True)]
    if trivial.target(results) or not results.metrics[scores.metric].sets_threshold:
        by_goal = [(scores.by("ap"), True, False)]
    for asked, is_fair, is_tuned in [(scores.by("auc"), True, False), *by_goal]:
        for method, parent in resampled.items():
            if baseline := results.remedied(parent, "threshold") if is_tuned else parent:
                test = next(iter(pair_tests(asked, [(method, baseline)])), None)
                planned.append(ResamplingTest(method, baseline, asked, is_fair, test))
    made = [each.test for each in planned if each.test]
    with_holm(made, len(planned) - len(made))
    return planned
