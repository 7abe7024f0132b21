"""An experiment's answer in plain sentences: what was compared, what leads, and how sure that is."""

import math

from imbbench import terms
from imbbench.analysis.design import describe_design, has_leaking_cells
from imbbench.analysis.document import interval, number
from imbbench.analysis.statistics import ALPHA
from imbbench.analysis.summary import MethodMean, default_metric, mean_difference, method_means, value_format
from imbbench.results.experiment import Experiment


def experiment_answer(
    results: Experiment, metric: str | None = None, protocol: str | None = None
) -> list[str]:
    """Sentences to join into one paragraph. They rest on `summary.method_means`.

    By default they go by `default_metric` and by the leak-free protocol, if it was run. The protocol is named
    only if the experiment has a leaking one; whoever shows them must then show `terms.PROTOCOLS_DEFINED` too.
    """
    metric, protocol = metric or default_metric(results), protocol or results.main_protocol
    means = method_means(results, metric, protocol)
    scored = [each for each in means if not each.why_undefined]
    title = results.metrics[metric].title
    sentences = [_what_was_compared(results)]
    if not scored:
        return [*sentences, f"No method has a mean {title}: {means[0].why_undefined.rstrip('.')}."]
    sentences.append(_what_leads(results, metric, protocol, scored))
    if len(scored) > 1:
        sentences += _how_sure(results, metric, protocol, scored)
    if unscored := [each.method for each in means if each.why_undefined]:
        verb = "has" if len(unscored) == 1 else "have"
        sentences.append(f"{terms.listed(unscored, 3)} {verb} no mean {title}, as some folds have no number.")
    return sentences


def _what_was_compared(results: Experiment) -> str:
    names = list(results.datasets)
    where = names[0] if len(names) == 1 else f"{len(names)} datasets"
    what = (
        "One method was scored"
        if len(results.methods) == 1
        else f"{len(results.methods)} methods were compared"
    )
    return f"{what} on {where}, using {describe_design(results)}."


def _what_leads(results: Experiment, metric: str, protocol: str, scored: list[MethodMean]) -> str:
    leader, spec, title = scored[0], value_format(results, metric), results.metrics[metric].title
    value = number(leader.mean, spec)
    if ends := interval(leader.low, leader.high, spec):
        value += f" (95% interval {ends})"
    what = f"mean {title}"
    if has_leaking_cells(results):
        what = (
            f"leak-free {what}" if protocol == terms.IN_FOLD else f"{what} {terms.PROTOCOL_TITLES[protocol]}"
        )
    if len(scored) == 1:
        return f"{leader.method} has a {what} of {value}."
    best = "best" if results.metrics[metric].direction > 0 else "lowest"
    return f"{leader.method} has the {best} {what}, {value}."


def _how_sure(results: Experiment, metric: str, protocol: str, scored: list[MethodMean]) -> list[str]:
    leader, *others = scored
    spec = value_format(results, metric)
    next_best = f"The next is {others[0].method}, with {number(others[0].mean, spec)}."
    if round(leader.mean - others[0].mean, 12) == 0:
        next_best = f"{others[0].method} ties with it."
    p_values = [mean_difference(results, leader.method, each.method, metric, protocol).p() for each in others]
    if any(map(math.isnan, p_values)):
        return [next_best, "One split cannot tell whether the lead is more than chance."]
    # The leader was picked after the scores were seen, so Bonferroni's correction covers every pair.
    n_clear = sum(p < ALPHA / math.comb(len(scored), 2) for p in p_values)
    across = " across the datasets" if len(results.datasets) > 1 else ""
    if n_clear == len(others):
        rivals = "" if len(others) == 1 else " over every other method"
        return [next_best, f"The lead{rivals} is too large and steady{across} to be chance."]
    if n_clear == 0:
        lead = "The lead is not" if len(others) == 1 else "No lead of the best method is"
        return [next_best, f"{lead} large and steady enough{across} to rule out chance."]
    return [
        next_best,
        f"The best method is clearly ahead of {n_clear} of the other {len(others)}, but its lead over the rest "
        "could be chance.",
    ]
