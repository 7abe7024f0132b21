"""The method that `imbbench compare` recommends. Its rule was fixed on made-up scores, which the tests hold."""

import math
from typing import NamedTuple

from imbbench import terms
from imbbench.analysis.statistics import ALPHA, Uncertain
from imbbench.analysis.summary import MethodMean, mean_difference, method_means
from imbbench.analysis.thresholds import deciding_metric, sets_threshold
from imbbench.results.experiment import Experiment, Pair


class Pick(NamedTuple):
    metric: str
    chosen: MethodMean
    scored: list[MethodMean]
    """Every method that has a mean, best first."""
    clearly_behind: list[Pair] | None
    """Those that the chosen one beats by more than chance; None where one split cannot tell."""


def pick_method(results: Experiment) -> Pick | None:
    """The best method with a tuned threshold, unless the best of all leads it by more than one standard error.

    A tuned threshold suits the goal and leaves the probabilities as they are, which resampling and class
    weights do not. It gives None if no method has a score.
    """
    metric = deciding_metric(results)
    scored = [each for each in method_means(results, metric, terms.IN_FOLD) if not each.why_undefined]
    if not scored:
        return None

    def lead(one: MethodMean, other: MethodMean) -> Uncertain:
        difference = mean_difference(results, one.method, other.method, metric, terms.IN_FOLD)
        return difference._replace(mean=round(results.metrics[metric].direction * difference.mean, 12))

    best = scored[0]
    tuned = next((each for each in scored if sets_threshold(results, each.method)), best)
    margin = lead(best, tuned)
    chosen = best if margin.mean > (0 if math.isnan(margin.error) else margin.error) else tuned
    leads = {each.method: lead(chosen, each) for each in scored if each is not chosen}
    if any(math.isnan(each.error) for each in leads.values()):
        return Pick(metric, chosen, scored, None)
    # It was picked after the scores were seen, so Bonferroni's correction covers every pair.
    level = ALPHA / max(1, math.comb(len(scored), 2))
    behind = [method for method, each in leads.items() if each.mean > 0 and each.p() < level]
    return Pick(metric, chosen, scored, behind)
