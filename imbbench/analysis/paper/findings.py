"""What the tests found, in prose. Losses are stated as plainly as wins."""

import math
from collections import Counter
from collections.abc import Iterator

from imbbench import terms
from imbbench.analysis.document import number, p_clause
from imbbench.analysis.paper.setup import in_sentence
from imbbench.analysis.paper.study import Study
from imbbench.analysis.render.latex import breakable
from imbbench.analysis.stats.control import Family
from imbbench.analysis.stats.ranking import Ranking
from imbbench.analysis.stats.scores import at_levels, mean_seconds
from imbbench.analysis.stats.significance import Friedman
from imbbench.analysis.views.words import value_format
from imbbench.results.experiment import Pair

# More rivals than this are counted. The table names them.
_MOST_NAMED = 5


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
    comparison = study.comparisons[metric]
    for family in comparison.families:
        subject, ranking = _subject(study, family.control), study.rankings[metric, family.control]
        if not study.scores.within_dataset and family.control in ranking.mean_ranks:
            friedman = ranking.friedman if len(ranking.mean_ranks) > 2 else None
            test = f" (Friedman test: {_statistic(friedman)})" if friedman else ""
            yield f"{subject} {_standing(study, ranking, family.control)}{test}."
            subject = breakable(study.name(study.control))
        if not family.too_few:
            yield f"{subject} {_outcomes(study, family)}."
    if (n_complete := len(comparison.scores.datasets)) < len(study.results.datasets):
        yield (
            f"Some fits have no score, so the means are over {n_complete} of the {len(study.results.datasets)} "
            "datasets, and each test is over those on which both methods have one."
        )
    elif comparison.scores.matrix[list(map(str, study.methods))].isna().any(axis=None):
        yield "A method that lacks a score on some dataset has no mean and no rank."


def _subject(study: Study, control: Pair) -> str:
    opening = f"With {breakable(study.name(control.classifier))}, " if len(study.rivals) > 1 else ""
    return opening + breakable(study.name(study.control))


def _statistic(friedman: Friedman) -> str:
    """Iman and Davenport's, which is infinite where every vote ranks the methods alike."""
    value = f"{friedman.f:.1f}" if math.isfinite(friedman.f) else r"\infty"
    return f"$F_F = {value}$, ${p_clause(friedman.p)}$"


def _standing(study: Study, ranking: Ranking, control: Pair) -> str:
    ranks = ranking.mean_ranks
    best = min(ranks.values())
    leaders = [in_sentence(study.short_name(method)) for method, each in ranks.items() if each == best]
    if ranks[control] == best:
        return (
            f"{'shares' if leaders[1:] else 'has'} the best mean rank of the {len(ranks)} methods, {best:.2f}"
        )
    return (
        f"has a mean rank of {ranks[control]:.2f} among {len(ranks)} methods, where "
        f"{terms.joined(leaders)} {'lead' if leaders[1:] else 'leads'} with {best:.2f}"
    )


def _outcomes(study: Study, family: Family) -> str:
    noun, n_tests = "variant" if family.of_variants else "rival", len(family.tests)
    if family.too_few:
        return f"cannot be told from any {noun}, as there are too few {study.scores.unit}s for a significant result"
    if all(math.isnan(test.p) for test in family.tests):
        ahead = sum(test.effect.estimate > 0 for test in family.tests)
        return f"scores better than {ahead} of {terms.counted(n_tests, noun)}, on a single split that allows no test"

    def whom(outcome: int) -> str:
        names = [
            in_sentence(study.short_name(test.other)) for test in family.tests if test.outcome == outcome
        ]
        if len(names) > _MOST_NAMED:
            return f"{len(names)} of its {n_tests} {noun}s"
        return terms.joined(names) if names else ""

    clauses = [
        f"significantly {word} than {whom(sign)}"
        for sign, word in ((1, "better"), (-1, "worse"))
        if whom(sign)
    ]
    if not clauses:
        return f"does not differ significantly from {f'any {noun}' if n_tests > 1 else whom(0)}"
    return f"is {', but '.join(clauses)}" + (
        f"; it does not differ significantly from {whom(0)}" if whom(0) else ""
    )


def time_sentences(study: Study) -> Iterator[str]:
    seconds, has_local_rivals = mean_seconds(study.scores), False
    for control, rivals in study.rivals.items():
        if not math.isnan(own := seconds[str(control)]):
            text = f"{_subject(study, control)} takes {_duration(own)} for one split"
            if len(others := seconds[list(map(str, rivals))].dropna()):
                span = " to ".join(dict.fromkeys(map(_duration, (others.min(), others.max()))))
                text, has_local_rivals = (
                    f"{text}, against {span} for {terms.counted(len(others), 'rival')}",
                    True,
                )
            yield f"{text}."
    if study.results.timed_elsewhere:
        yield f"The {'other ' * has_local_rivals}rivals were timed in another run, so their times are not compared."


def _duration(seconds: float) -> str:
    value, unit = (1000 * seconds, "ms") if seconds < 1 else (seconds, "s")
    return f"{value:,.{0 if value >= 10 else 1}f}~{unit}"


def level_sentences(study: Study, factor: str) -> Iterator[str]:
    """From the config's first level to its last."""
    (first, before), *_, (last, after) = at_levels(study.scores, factor).items()
    spec, families = value_format(study.results, before.metric), study.compared(after).families
    for control in study.rivals:
        start, end = (number(each.mean(control).estimate, spec) for each in (before, after))
        yield (
            f"{_subject(study, control)} has a mean {breakable(before.title)} of {start} at a level of {first:g}, and "
            f"of {end} at {last:g}."
        )
        yield from (f"There it {_outcomes(study, each)}." for each in families if each.control == control)


def ablation_sentences(study: Study) -> Iterator[str]:
    """The metrics that have the same outcome share a sentence."""
    metrics: dict[tuple[Pair, str], list[str]] = {}
    for comparison in study.comparisons.values():
        for family in comparison.variants:
            metrics.setdefault((family.control, _outcomes(study, family)), []).append(comparison.scores.title)
    for (control, outcome), titles in metrics.items():
        opening = f"By {terms.joined(titles)}{study.with_classifier(control)}, {study.name(study.control)}"
        yield f"{breakable(opening)} {outcome}."
