"""What `imbbench compare` decides: its pick, and whether resampling helped. Both rules were fixed beforehand."""

import math
from typing import NamedTuple

from imbbench.analysis.stats.cells import sets_threshold
from imbbench.analysis.stats.pairs import PairTest, pair_tests, with_holm
from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.stats.scores import Scores
from imbbench.results.experiment import Pair


def pick_method(scores: Scores) -> Pair | None:
    """The best method with a tuned threshold, unless the best of all leads it by more than one standard error.

    A tuned threshold suits the goal and leaves the probabilities as they are, which resampling and class
    weights do not. It gives None if no method has a score.
    """
    best = scores.leader
    tuned = next((method for method in scores.ordered if sets_threshold(scores.results, method)), best)
    if best is None or tuned is None or tuned == best:
        return best
    lead = rank(scores).between(best, tuned).only_gain
    return best if round(lead.mean, 12) > (0 if math.isnan(lead.error) else lead.error) else tuned


class ResamplingTest(NamedTuple):
    resampled: Pair
    baseline: Pair
    scores: Scores
    is_fair: bool
    """False where a gain may come from no more than a moved threshold."""
    test: PairTest | None
    """None where either method has no score."""


def resampling_tests(scores: Scores) -> list[ResamplingTest]:
    """Each resampled learner against itself unresampled: by AUC, by the goal, and by the goal at a tuned threshold."""
    results = scores.results
    resampled = {each.pair: each.parent for each in results.run.methods if each.remedy == "resampling"}
    planned = []
    questions = (scores.by("auc"), True, False), (scores, False, False), (scores, True, True)
    for asked, is_fair, is_tuned in questions:
        for method, parent in resampled.items():
            if baseline := results.remedied(parent, "threshold") if is_tuned else parent:
                test = next(iter(pair_tests(asked, [(method, baseline)])), None)
                planned.append(ResamplingTest(method, baseline, asked, is_fair, test))
    made = [each.test for each in planned if each.test]
    with_holm(made, len(planned) - len(made))
    return planned
