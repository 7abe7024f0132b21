"""What the tests found, in prose. Losses are stated as plainly as wins."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product

from imbbench import terms
from imbbench.analysis.document import p_clause
from imbbench.analysis.paper.setup import in_sentence
from imbbench.analysis.paper.study import Study
from imbbench.analysis.render.latex import breakable
from imbbench.analysis.stats.control import Family
from imbbench.analysis.stats.ranking import Ranking
from imbbench.analysis.stats.scores import at_levels, mean_seconds
from imbbench.analysis.views.control import gain_entry, outcome_text
from imbbench.analysis.views.words import mean_text
from imbbench.results.experiment import Pair


def overall(study: Study) -> str:
    """The result in one sentence."""
    families = [family for each in study.comparisons.values() for family in each.families]
    counts = Counter(test.outcome for family in families for test in family.tests)
    control, n_tests = breakable(study.name(study.control)), counts.total()
    if n_tests == 1 or all(math.isnan(test.p) for family in families for test in family.tests):
        return ""
    if all(family.too_few for family in families):
        return f"There are too few {study.scores.unit}s for {control} to differ significantly from any rival."
    if counts[0] == n_tests:
        return f"None of the {n_tests} comparisons of {control} with a rival shows a significant difference."
    better, worse = (counts[outcome] or "none" for outcome in (1, -1))
    return f"Of {n_tests} comparisons with a rival, {control} is significantly better in {better} and worse in {worse}."


def comparison_sentences(study: Study, metric: str) -> Iterator[str]:
    scores = study.scores.by(metric)
    for family in study.comparisons[metric].families:
        subject, ranking = _subject(study, family.control), study.rankings[metric, family.control]
        if not scores.within_dataset and family.control in ranking.mean_ranks:
            yield f"{subject} {_standing(study, ranking, family.control)}{_friedman(ranking)}."
            subject = breakable(study.name(study.control))
        if not family.too_few:
            yield f"{subject} {_outcomes(study, family)}."
    if scores.matrix[list(map(str, study.methods))].isna().any(axis=None):
        yield (
            f"Some fits have no score. The means are over {len(scores.datasets)} of the {len(scores.matrix)} "
            "datasets, and each test is over those on which both methods have one."
        )


def _subject(study: Study, control: Pair) -> str:
    opening = f"With {study.name(control.classifier)}, " if len(study.rivals) > 1 else ""
    return breakable(opening + study.name(study.control))


def _friedman(ranking: Ranking) -> str:
    """Iman and Davenport's statistic, which is infinite where every vote ranks the methods alike."""
    test, dof = ranking.friedman, len(ranking.mean_ranks) - 1
    if not test or dof < 2:
        return ""
    value = f"{test.f:.1f}" if math.isfinite(test.f) else r"\infty"
    return f" (Friedman test: $F_F({dof}, {dof * (ranking.n_votes - 1)}) = {value}$, ${p_clause(test.p)}$)"


def _standing(study: Study, ranking: Ranking, control: Pair) -> str:
    ranks, best = ranking.mean_ranks, min(ranking.mean_ranks.values())
    leaders = [in_sentence(study.short_name(method)) for method, each in ranks.items() if each == best]
    if ranks[control] == best:
        return f"{'shares' if leaders[1:] else 'has'} the best mean rank of {len(ranks)} methods, {best:.2f}"
    return (
        f"has a mean rank of {ranks[control]:.2f} among {len(ranks)} methods, where "
        f"{terms.joined(leaders)} {'lead' if leaders[1:] else 'leads'} with {best:.2f}"
    )


def gain_range(study: Study) -> str:
    """By the first metric."""
    tests = [test for family in study.comparisons[study.scores.metric].families for test in family.tests]
    ends = dict.fromkeys(pick(tests, key=lambda test: test.effect.estimate) for pick in (min, max))
    gains = [
        f"{gain_entry(test).mean.replace('-', '−')} over {study.rival_name(test.other)}" for test in ends
    ]
    span = f"runs from {gains[0]} to {gains[1]}" if gains[1:] else f"is {gains[0]}"
    return in_sentence(f"The gain of {study.name(study.control)} in {study.scores.title} {span}")


def _outcomes(study: Study, family: Family) -> str:
    noun, n_tests = "variant" if family.of_variants else "rival", len(family.tests)
    if family.too_few:
        return f"cannot be told from any {noun}, as there are too few {study.scores.unit}s for a significant result"
    if all(math.isnan(test.p) for test in family.tests):
        ahead = sum(test.effect.estimate > 0 for test in family.tests)
        return f"scores better than {ahead} of {terms.counted(n_tests, noun)}, on a single split that allows no test"
    if n_tests > 1 and not any(test.outcome for test in family.tests):
        return f"does not differ significantly from any {noun}"
    return in_sentence(outcome_text(family, study.short_name))


def time_sentences(study: Study) -> Iterator[str]:
    seconds = mean_seconds(study.scores)
    for control, rivals in study.rivals.items():
        own, others = seconds[str(control)], seconds[list(map(str, rivals))].dropna()
        span = " to ".join(dict.fromkeys(map(_duration, (others.min(), others.max()))))
        against = f", against {span} for {terms.counted(len(others), 'rival')}" if len(others) else ""
        if not math.isnan(own):
            yield f"{_subject(study, control)} takes {_duration(own)} for one split{against}."
    if study.results.timed_elsewhere:
        yield "Rivals that were timed in another run are not compared by time."


def _duration(seconds: float) -> str:
    value, unit = (1000 * seconds, "ms") if seconds < 1 else (seconds, "s")
    return f"{value:,.{0 if value >= 10 else 1}f}~{unit}"


def level_sentences(study: Study, factor: str) -> Iterator[str]:
    """At the config's first level and at its last."""
    first, *_, last = at_levels(study.scores, factor).items()
    for control, (level, scores) in product(study.rivals, (first, last)):
        mean = f"a mean {breakable(scores.title)} of {mean_text(scores, control)} at a level of {level:g}"
        families = [each for each in study.compared(scores).families if each.control == control]
        outcome = f", where it {_outcomes(study, *families)}" if families else ""
        yield f"{_subject(study, control)} has {mean}{outcome}."


def ablation_sentences(study: Study) -> Iterator[str]:
    """The metrics that have the same outcome share a sentence."""
    metrics: dict[tuple[Pair, str], list[str]] = {}
    for comparison in study.comparisons.values():
        for family in comparison.variants:
            metrics.setdefault((family.control, _outcomes(study, family)), []).append(comparison.scores.title)
    for (control, outcome), titles in metrics.items():
        opening = f"By {terms.joined(titles)}{study.with_classifier(control)}, {study.name(study.control)}"
        yield f"{breakable(opening)} {outcome}."
