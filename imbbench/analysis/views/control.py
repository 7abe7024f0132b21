"""Writes up one method's tests against its rivals and its own variants: by significance, or by Bayesian tests."""

import math
import shlex
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from imbbench import terms
from imbbench.analysis import document
from imbbench.analysis.document import Block, Entry, Paragraph, Score, Table, by_rows, p_value, paragraph
from imbbench.analysis.stats.bayes import DEFAULT_ROPE, SURE, UNDECIDED
from imbbench.analysis.stats.control import ControlComparison, Family, families_of, variants_of
from imbbench.analysis.stats.pairs import PairTest, votes_needed
from imbbench.analysis.stats.scores import Scores, contenders, metric_bounds
from imbbench.analysis.stats.significance import ALPHA
from imbbench.analysis.views import words
from imbbench.analysis.views.caveats import caption
from imbbench.analysis.views.ranks import MOST_PAIRS_SHOWN, ONE_SPLIT, page, record
from imbbench.results.experiment import Pair

_OUTCOMES = {1: "better", -1: "worse", 0: "unclear"}
_SIGNIFICANT = {"better": "significantly better than", "worse": "significantly worse than"}
_PROBABLE = {
    "better": "very probably better than",
    "equivalent": "very probably equivalent in practice to",
    "worse": "very probably worse than",
}
_MOST_NAMED = 6


def control_title(comparison: ControlComparison) -> str:
    scores = comparison.scores
    where = f"over {terms.counted(scores.voters.nunique(), scores.unit)}"
    where = (words.over_what(scores) if scores.within_dataset else where) + words.protocol_suffix(scores)
    whom = "variants" if comparison.variants and not comparison.families else "rivals"
    return f"{scores.results.name}: {comparison.label} against its {whom}, by {scores.title} {where}"


def _name_in(family: Family, method: Pair) -> str:
    """What tells a method from the others of its family."""
    protocol = family.tests[0].scores.protocol
    if not family.classifier:
        return method.title(protocol)
    if method.resamples:
        return method.resampler
    return "no resampling" if protocol == terms.IN_FOLD else "no resampling (in-fold)"


def _subject(family: Family) -> str:
    name = _name_in(family, family.control)
    return f"With {family.classifier}, {name}" if family.classifier else name


def _result(test: PairTest, rope: float | None) -> str:
    if rope is not None:
        return test.posterior(rope).decision
    is_tie = not test.scores.within_dataset and test.wilcoxon.ties == len(test.gains)
    return "equal" if is_tie else _OUTCOMES[test.outcome]


def outcome_text(family: Family, name: Callable[[Pair], str], rope: float | None = None) -> str:
    """What the tests show, as words to follow the control's name. Given a rope, those are the Bayesian tests."""
    relations = _SIGNIFICANT if rope is None else _PROBABLE
    doubt = "does not differ significantly from" if rope is None else f"is {UNDECIDED} against"
    names = defaultdict(list)
    for test in family.tests:
        names[relations.get(_result(test, rope), doubt)].append(name(test.other))
    of_all = f"of its {len(family.tests)} {'variants' if family.of_variants else 'rivals'}"
    clauses = {
        relation: f"{relation} {terms.joined(who) if len(who) <= _MOST_NAMED else f'{len(who)} {of_all}'}"
        for relation, who in names.items()
    }
    shown = ", and ".join(clauses[relation] for relation in relations.values() if relation in clauses)
    return ", and ".join(filter(None, [shown and f"is {shown}", clauses.get(doubt)]))


def doubts(comparison: ControlComparison) -> list[str]:
    """What limits the tests."""
    scores, families, rope = comparison.scores, comparison.every_family, comparison.rope
    tests = [test for family in families for test in family.tests]
    fewest = min((len(test.gains) for test in tests), default=0)
    sentences = [words.votes_text(scores), ONE_SPLIT if any(math.isnan(test.p) for test in tests) else ""]
    if rope is None and (sizes := [len(family.tests) for family in families if family.too_few]):
        sentences.append(
            f"There are too few {scores.unit}s for a significant result, whatever the scores: "
            f"a test against {terms.counted(min(sizes), 'method')} needs {votes_needed(min(sizes))}."
        )
    if rope is not None and not scores.within_dataset and 0 < fewest < votes_needed(1):
        sentences.append(
            f"With only {terms.counted(fewest, scores.unit)}, these probabilities are too sure of themselves. "
            "--dataset NAME tests within one dataset."
        )
    if rope == DEFAULT_ROPE and math.isinf(metric_bounds(scores.metric)[1]):
        sentences.append(
            f"{scores.title} has no fixed scale, so check that {rope:g} is the largest difference that does not "
            "matter to you. --rope sets another."
        )
    if unmet := comparison.unmet:
        remedy = f" --control {shlex.quote(str(families[0].control))} meets every method." if families else ""
        sentences.append(
            f"{terms.listed(unmet)} {'are' if unmet[1:] else 'is'} left out, as {comparison.label} did not run with "
            f"the same classifier.{remedy}"
        )
    tested = {str(method) for test in tests for method in (test.method, test.other)}
    if scores.matrix[list(tested)].isna().any(axis=None):
        sentences.append("Each test leaves out the datasets on which either method has no number.")
    return list(filter(None, sentences))


def control_blocks(comparison: ControlComparison) -> list[Block]:
    """The findings, what limits them, and a table for each family. Of all pairs, the leader's are the answer."""
    scores, families, rope = comparison.scores, comparison.every_family, comparison.rope
    if not families:
        nothing = "No two methods have a number on the same dataset, so nothing can be compared."
        return page(control_title(comparison), scores, paragraph(nothing))
    answers = families[:1] if comparison.all_pairs else families
    n_pairs = sum(len(family.tests) for family in families)
    shown = families if n_pairs <= MOST_PAIRS_SHOWN else answers
    findings = (f"{_subject(each)} {outcome_text(each, partial(_name_in, each), rope)}." for each in answers)
    body: list[Block] = list(map(Paragraph, findings))
    body += [*paragraph(*doubts(comparison)), *(_family_table(family, rope) for family in shown)]
    more = f"--format csv lists all {n_pairs:,} pairs." if len(shown) < len(families) else ""
    body += paragraph(_columns_defined(scores, comparison.label, rope), more)
    return page(control_title(comparison), scores, body)


def variant_blocks(scores: Scores) -> list[Block]:
    """Each method that has variants or sweep values of its own, against them."""
    if not scores.direction or scores.pooled:
        return []
    results, rivals = scores.results, contenders(scores.results)
    parents = {results.roles[method].parent for method in results.methods if method not in rivals}
    owners = (method for method in results.methods if method in parents)
    families = [family for each in owners for family in families_of(scores, each, variants_of(results, each))]
    defined = Paragraph(_columns_defined(scores, "the method itself"))
    return [*map(_family_table, families), defined] if families else []


def gain_entry(test: PairTest) -> Score:
    # Gains are smaller than scores, so a score's three decimals become four.
    spec = words.value_format(test.scores.results, test.scores.metric).replace(".3f", ".4f")
    return document.with_interval(*test.effect, f"+{spec}")


def probability(p: float) -> str:
    """Never rounded to certainty, which a posterior does not give."""
    return "<0.001" if p < 0.001 else ">0.999" if p > 0.999 else document.number(p)


def _family_table(family: Family, rope: float | None = None) -> Table:
    """The control's own mean comes first, and then the others from the best mean down."""
    scores = family.tests[0].scores

    def start(method: Pair) -> dict[str, Entry]:
        return {"method": _name_in(family, method), f"mean\n{scores.title}": words.mean_entry(scores, method)}

    rows, places = [start(family.control)], {method: place for place, method in enumerate(scores.means)}
    for test in sorted(family.tests, key=lambda each: places.get(each.other, 0)):
        rows.append(row := start(test.other) | {"W/T/L": record(test)})
        if rope is None:
            row["gain (interval)"], row["adjusted\np"] = gain_entry(test), p_value(test.p_adjusted)
        else:
            for title, p in zip(("P(better)", "P(equiv.)", "P(worse)"), test.posterior(rope), strict=True):
                row[title] = Score(probability(p), value=p)
        row["result"] = _result(test, rope)
    whom = "of its variants" if family.of_variants else "rival"
    title = f"{_subject(family)} against each {whom}, by {scores.title}{words.protocol_suffix(scores)}"
    defined = _columns_defined(scores, _name_in(family, family.control), rope)
    return by_rows(title, rows, caption=caption(scores, defined))


def _columns_defined(scores: Scores, label: str, rope: float | None = None) -> str:
    side, unit = "higher" if scores.direction > 0 else "lower", scores.unit
    if rope is None:
        typical = (
            f" on a typical {unit} (the Hodges–Lehmann estimate), and W/T/L counts the {unit}s on which it wins, "
            "ties and loses."
        )
        return (
            f"The gain is how much {side} {scores.title} is with {label}"
            f"{', on average.' if scores.within_dataset else typical} Each p is from "
            f"{words.pair_test_title(scores)}, two-sided, with Holm's correction over the rows of its table. The 95% "
            f"interval is widened by the same correction, so it excludes 0 where p is below {ALPHA}."
        )
    claim = f"{scores.title} is {side} with the table's first method by more than {rope:g}"
    meaning = f"this is the likeliest of the three outcomes on other such {unit}s: {claim}"
    test = "correlated t-test" if scores.within_dataset else "signed-rank test"
    return (
        f"The probabilities are from the Bayesian {test} of Benavoli et al. (2017). Differences within "
        f"{rope:g} (the rope) count as equivalent in practice. P(better) is the probability that "
        f"{f'the mean {claim}' if scores.within_dataset else meaning}. A result needs a probability of {SURE:.0%}."
    )
