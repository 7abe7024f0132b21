"""Writes up one method's tests against its rivals and its own variants: by significance, or by Bayesian tests."""

import math
import shlex
from collections import defaultdict
from collections.abc import Sequence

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
from imbbench.analysis.views.headline import ONE_SPLIT
from imbbench.analysis.views.ranks import MOST_PAIRS_SHOWN, page, record
from imbbench.results.experiment import Pair

_OUTCOMES = {1: "better", -1: "worse", 0: "unclear"}
_SIGNIFICANT = {"better": "significantly better than", "worse": "significantly worse than"}
_NO_DIFFERENCE = "does not differ significantly from"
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


def name_in(family: Family, method: Pair) -> str:
    """What tells a method from the others of its family."""
    protocol = family.tests[0].scores.protocol
    if not family.classifier:
        return method.title(protocol)
    if method.resamples:
        return method.resampler
    return "no resampling" if protocol == terms.IN_FOLD else "no resampling (in-fold)"


def _subject(family: Family) -> str:
    name = name_in(family, family.control)
    return f"With {family.classifier}, {name}" if family.classifier else name


def _title(family: Family) -> str:
    scores = family.tests[0].scores
    whom = "of its variants" if family.of_variants else "rival"
    return f"{_subject(family)} against each {whom}, by {scores.title}{words.protocol_suffix(scores)}"


def _finding(family: Family, rope: float | None = None) -> list[Paragraph]:
    """What the tests of significance show or, given a rope, the Bayesian ones."""
    relations, doubt = (
        (_SIGNIFICANT, _NO_DIFFERENCE) if rope is None else (_PROBABLE, f"is {UNDECIDED} against")
    )
    names, noun = defaultdict(list), "variants" if family.of_variants else "rivals"
    for test in family.tests:
        result = _OUTCOMES[test.outcome] if rope is None else test.posterior(rope).decision
        names[relations.get(result, doubt)].append(name_in(family, test.other))
    clauses = {
        relation: f"{relation} {terms.joined(who) if len(who) <= _MOST_NAMED else f'{len(who)} {noun}'}"
        for relation, who in names.items()
    }
    shown = ", and ".join(clauses[relation] for relation in relations.values() if relation in clauses)
    if not shown:
        return paragraph(f"{_subject(family)} {clauses[doubt]}.")
    return paragraph(f"{_subject(family)} is {shown}.", f"It {clauses[doubt]}." if doubt in clauses else "")


def doubts(comparison: ControlComparison, rope: float | None = None) -> list[str]:
    """What limits the tests: those of significance or, given a rope, the Bayesian ones."""
    scores, families = comparison.scores, comparison.every_family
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


def control_blocks(comparison: ControlComparison, rope: float | None = None) -> list[Block]:
    """The tests of significance or, given a rope, the Bayesian ones."""
    scores, families = comparison.scores, comparison.every_family
    shown = families[:1] if comparison.all_pairs else families
    body: list[Block] = [block for family in shown for block in _finding(family, rope)]
    body += paragraph(*doubts(comparison, rope))
    n_pairs = sum(len(family.tests) for family in families)
    if not families:
        body = [Paragraph("No two methods have a number on the same dataset, so nothing can be compared.")]
    elif rope is None:
        body += [*map(_family_table, families), Paragraph(_gains_defined(scores, comparison.label))]
    elif comparison.all_pairs and n_pairs <= MOST_PAIRS_SHOWN:
        body += [_bayes_table(families, rope), Paragraph(_probabilities_defined(scores, rope))]
    else:
        more = f"--format csv lists all {n_pairs:,} pairs." if comparison.all_pairs else ""
        body += [_bayes_table([family], rope) for family in shown]
        body += paragraph(_probabilities_defined(scores, rope), more)
    return page(control_title(comparison), scores, body)


def variant_blocks(scores: Scores) -> list[Block]:
    """Each method that has variants or sweep values of its own, against them."""
    if not scores.direction or scores.pooled:
        return []
    results, rivals = scores.results, contenders(scores.results)
    parents = {results.roles[method].parent for method in results.methods if method not in rivals}
    owners = (method for method in results.methods if method in parents)
    tables = [
        _family_table(family)
        for each in owners
        for family in families_of(scores, each, variants_of(results, each))
    ]
    return [*tables, *paragraph(_gains_defined(scores, "the method itself"))] if tables else []


def gain_entry(test: PairTest) -> Score:
    # Gains are smaller than scores, so a score's three decimals become four.
    spec = words.value_format(test.scores.results, test.scores.metric).replace(".3f", ".4f")
    return document.with_interval(*test.effect, f"+{spec}")


def _family_table(family: Family) -> Table:
    """The control's own mean comes first."""
    scores = family.tests[0].scores

    def start(method: Pair) -> dict[str, Entry]:
        return {"method": name_in(family, method), f"mean\n{scores.title}": words.mean_entry(scores, method)}

    rows = [start(family.control)]
    for test in family.tests:
        rows.append(row := start(test.other))
        row["W/T/L"], row["gain (interval)"] = record(test), gain_entry(test)
        row["Holm's p"], row["result"] = p_value(test.p_adjusted), _OUTCOMES[test.outcome]
    notes = caption(scores, _gains_defined(scores, name_in(family, family.control)))
    return by_rows(_title(family), rows, caption=notes)


def _gains_defined(scores: Scores, label: str) -> str:
    side = "higher" if scores.direction > 0 else "lower"
    gain = f"The gain is how much {side} {scores.title} is with {label}"
    typical = (
        f" on a typical {scores.unit} (the Hodges–Lehmann estimate), and W/T/L counts the {scores.unit}s on which "
        "it wins, ties and loses."
    )
    return (
        f"{gain}{', on average.' if scores.within_dataset else typical} Each p is from "
        f"{words.pair_test_title(scores)}, two-sided, with Holm's correction over the rows of its table. The 95% "
        f"interval is widened by the same correction, so it excludes 0 where p is below {ALPHA}."
    )


def probability(p: float) -> str:
    """Never rounded to certainty, which a posterior does not give."""
    return "<0.001" if p < 0.001 else ">0.999" if p > 0.999 else document.number(p)


def _bayes_table(families: Sequence[Family], rope: float) -> Table:
    scores, rows = families[0].tests[0].scores, []
    for family, test in [(each, test) for each in families for test in each.tests]:
        posterior = test.posterior(rope)
        row: dict[str, Entry] = {"method": name_in(family, test.method) if families[1:] else ""}
        row |= {"other": name_in(family, test.other), "W/T/L": record(test)}
        row["mean gain"] = gain_entry(test).mean if scores.within_dataset else ""
        for title, p in zip(("P(better)", "P(equiv.)", "P(worse)"), posterior, strict=True):
            row[title] = Score(probability(p), value=p)
        rows.append(row | {"result": posterior.decision})
    title = f"All pairs {words.by_what(scores)}" if families[1:] else _title(families[0])
    notes = caption(scores, _probabilities_defined(scores, rope))
    return by_rows(title, rows, 2 if families[1:] else 1, notes)


def _probabilities_defined(scores: Scores, rope: float) -> str:
    side = "higher" if scores.direction > 0 else "lower"
    claim = f"{scores.title} is {side} with the first method by more than {rope:g}"
    meaning = f"this is the likeliest of the three outcomes on other such {scores.unit}s: {claim}"
    test = "correlated t-test" if scores.within_dataset else "signed-rank test"
    return (
        f"The probabilities are from the Bayesian {test} of Benavoli et al. (2017). Differences within "
        f"{rope:g} (the rope) count as equivalent in practice. P(better) is the probability that "
        f"{f'the mean {claim}' if scores.within_dataset else meaning}. A result needs a probability of {SURE:.0%}."
    )
