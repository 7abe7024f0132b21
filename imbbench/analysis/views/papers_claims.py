"""A paper's claims in words: each verdict, the evidence behind it, and what it rests on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np

from imbbench import terms
from imbbench.analysis.audit import rules
from imbbench.analysis.audit.comparisons import Comparison, NoScore, NotRun
from imbbench.analysis.audit.papers import Claim, Paper, Reading
from imbbench.analysis.audit.rules import Finding, NoPercentage, Part, Procedure, Trial, Verdict
from imbbench.analysis.audit.verdicts import Audit, Rerun
from imbbench.analysis.document import Block, Bullets, Item, interval, p_clause
from imbbench.analysis.stats.significance import ALPHA
from imbbench.analysis.views.caveats import why_undefined
from imbbench.analysis.views.words import value_format
from imbbench.results.record import Pair

_Result = TypeVar("_Result")
_SAID = {Verdict.NOISE: f"is {Verdict.NOISE}"}
_OTHER_SCALE = {Part.DIRECTION: "a test of the relative gain", Part.SIZE: "a test of the plain difference"}


def claims(audit: Audit) -> list[Block]:
    items = []
    for claim in audit.paper.file.claims:
        verdicts = " ".join(
            f"{part.upper()}: {verdict_text(audit, claim, part)}." for part in audit.verdicts(claim)
        )
        cautioned = (f"Caution: {text}" for text in claim_cautions(audit, claim))
        items.append(Item(claim_text(claim), [verdicts, *evidence(audit, claim), *cautioned]))
    return [Bullets("Claims", items)] if items else []


def claim_text(claim: Claim) -> str:
    return f"{claim.text} (About a baseline, so not counted.)" if claim.baseline else claim.text


def readings_named(results: Mapping[Reading, _Result]) -> dict[_Result, str]:
    """For each result, the readings that give it, by those of their guesses that make a difference."""

    def matters(position: int) -> bool:
        others = {
            (reading[:position], reading[position + 1 :], result) for reading, result in results.items()
        }
        return len(others) > len({each[:2] for each in others})

    positions = list(filter(matters, range(len(next(iter(results))))))
    names: dict[_Result, list[str]] = {}
    for reading, result in results.items():
        names.setdefault(result, []).append(" with ".join(reading[each].description for each in positions))
    return {result: _some(list(dict.fromkeys(each))) for result, each in names.items()}


def _some(names: list[str]) -> str:
    return terms.joined(names) if len(names) <= 3 else terms.listed(names, 2)


def verdict_text(audit: Audit, claim: Claim, part: Part) -> str:
    """It names the readings or the protocols where they disagree and the verdict alone would hide that."""
    verdict = audit.verdicts(claim)[part]
    trials = {rerun.reading: rerun.trials(claim)[part] for rerun in audit.reruns}
    if verdict is Verdict.DEPENDS:
        named = readings_named({reading: trial.verdict() for reading, trial in trials.items()})
        best_first = (each for each in reversed(Verdict) if each in named)
        return f"{verdict}: " + "; ".join(f"{each} with {named[each]}" for each in best_first)
    deciding = [
        protocol
        for protocol in audit.paper.protocols
        if all(trial.outcome(protocol) is verdict for trial in trials.values())
    ]
    is_one_sided = audit.paper.leaks and len(deciding) == 1 and verdict in (Verdict.HOLDS, Verdict.FAILS)
    return f"{verdict} {deciding[0]}" if is_one_sided else verdict


def _shown(audit: Audit, claim: Claim) -> Iterator[tuple[str, Trial]]:
    """Each part's trials, with the words that name their reading. Of many, one stands for each verdict."""

    def compared(rerun: Rerun) -> frozenset:
        every = (
            each
            for trial in rerun.trials(claim).values()
            for each in trial.comparisons.get(terms.IN_FOLD, [])
        )
        return frozenset((each.results, *each.datasets, *each.subject, *each.rival) for each in every)

    reruns = distinct = audit.first_of_each(compared)
    if len(distinct) > 2:
        reruns = audit.first_of_each(
            lambda each: tuple(trial.verdict() for trial in each.trials(claim).values())
        )
    for rerun in reruns:
        for trial in rerun.trials(claim).values():
            yield with_reading(rerun.reading) if distinct[1:] else "", trial


def with_reading(reading: Reading) -> str:
    return f"with {terms.joined(each.description for each in reading)}"


def sentence(*parts: str) -> str:
    text = ", ".join(filter(None, parts))
    return text[0].upper() + text[1:]


def evidence(audit: Audit, claim: Claim) -> list[str]:
    """A sentence or two for each part, reading and protocol."""
    sentences, paper = [], audit.paper
    for reading, trial in _shown(audit, claim):
        if trial.missing:
            why = why_not_run(trial.missing, paper)
            sentences.append(sentence(reading, f"the {trial.part} cannot be judged: {why}"))
        describe = _direction_evidence if trial.part is Part.DIRECTION else _size_evidence
        for protocol, findings in trial.findings.items():
            outcome, where = trial.outcome(protocol), terms.PROTOCOL_TITLES[protocol] if paper.leaks else ""
            said = f"the {trial.part} {_SAID.get(outcome, outcome)}: {describe(findings, paper)}."
            sentences.append(sentence(reading, where, said))
    return sentences


def why_not_run(missing: NotRun, paper: Paper) -> str:
    match missing:
        case NoScore(results, cell, metric):
            return f"{cell[0]}, {Pair(*cell[2:])}: {why_undefined(results, cell, metric)}."
        case NoPercentage(comparison, datasets):
            rival, where = side_name(comparison.rival, paper), terms.listed(datasets)
            means = describe_means(comparison, paper)
            return f"{rival} scores 0 on {where}, so a gain in percent is undefined. The {means}."
    return str(missing)


def claim_cautions(audit: Audit, claim: Claim) -> list[str]:
    """What a verdict rests on: test rows of unlike class ratios, percentages, or the choice of test."""
    shown = list(_shown(audit, claim))
    findings = [
        (trial.part, each) for _, trial in shown for group in trial.findings.values() for each in group
    ]
    sentences = []
    unlike = (each.comparison for _, each in findings if each.comparison.class_ratios_differ)
    if titles := dict.fromkeys(each.results.metrics[each.metric].title for each in unlike):
        sentences.append(
            f"Before-split, the two sides are tested on rows with different class ratios. {terms.joined(titles)} on "
            "a rebalanced test set cannot be compared with the same on a real one, so only the in-fold result is fair."
        )
    gains = (each for part, each in findings if part is Part.SIZE and each.comparison.check.by_percent)
    if any(
        each.estimate.mean > 0 and not rules.judge_direction(each.comparison).as_claimed for each in gains
    ):
        sentences.append(
            "The gains in percent have a positive average even where the mean score gets worse, because a small "
            "rise from a low score is a large percentage."
        )
    for reading, trial in shown:
        others = {
            "a plain t-test, which ignores that splits share training rows": Procedure(corrected=False),
            "tests that do not allow for the number of comparisons": Procedure(holm=False),
            _OTHER_SCALE[trial.part]: Procedure(other_scale=True),
        }
        verdicts = {name: trial.verdict(procedure) for name, procedure in others.items()}
        if changes := [
            f'"{each}" by {name}' for name, each in verdicts.items() if each is not trial.verdict()
        ]:
            text = f"the verdict on the {trial.part} would be {', and '.join(changes)}."
            sentences.append(sentence(reading, text))
    return sentences


def _direction_evidence(findings: Sequence[Finding], paper: Paper) -> str:
    worst = rules.worst_finding(findings)
    example = (
        f"{describe_means(worst.comparison, paper)} ({p_clause(worst.estimate.p())}{_allowed(findings)})"
    )
    if len(findings) == 1:
        return example
    n_agreeing, n_supported = (
        sum(each.as_claimed for each in findings),
        sum(each.supported for each in findings),
    )
    surely = f", {n_supported or 'none'} of them significantly" if n_agreeing else ""
    return f"{n_agreeing} of {len(findings)} comparisons are as claimed{surely}. In the least favourable, {example}"


def _size_evidence(findings: Sequence[Finding], paper: Paper) -> str:
    worst = rules.worst_finding(findings)
    comparison, estimate = worst.comparison, worst.estimate
    if published := comparison.check.by_percent:
        title, n_datasets = comparison.results.metrics[comparison.metric].title, len(comparison.datasets)
        what = f"the gain in {measure(comparison)} is"
        what = f"the {n_datasets} datasets' gains in {title} average" if n_datasets > 1 else what
        ends = interval(estimate.mean - estimate.margin(), estimate.mean + estimate.margin(), "+.2f")
        spread = f"95% interval {ends}" if ends else "too few splits to test"
        example = f"{what} {estimate.mean:+.2f}% ({spread}), against the published {published:+g}%"
    else:
        p = estimate.p(np.copysign(comparison.check.within, estimate.mean))
        example = describe_means(comparison, paper)
        example += "" if worst.as_claimed else f" ({p_clause(p)}{_allowed(findings)})"
    if len(findings) == 1:
        return example
    n_agreeing = sum(each.supported for each in findings)
    return f"{n_agreeing} of {len(findings)} figures agree with the paper. In the least favourable, {example}"


def _allowed(findings: Sequence[Finding]) -> str:
    """The corrected p-value, where it is the one that decides."""
    if len(findings) == 1 or min(each.p_against for each in findings) >= ALPHA:
        return ""
    return f", or {p_clause(rules.p_against(findings))} after allowing for the number of comparisons"


def measure(comparison: Comparison) -> str:
    """Such as "mean AUC over 4 datasets"."""
    title, datasets = comparison.results.metrics[comparison.metric].title, comparison.datasets
    if comparison.check.steadier_than:
        title = f"the standard deviation of {title}"
    elif len(datasets) > 1 or len(comparison.subject) > 1:
        title = f"mean {title}"
    return f"{title} on {datasets[0]}" if len(datasets) == 1 else f"{title} over {len(datasets)} datasets"


def describe_means(comparison: Comparison, paper: Paper) -> str:
    (ours, theirs), spec = comparison.figures, value_format(comparison.results, comparison.metric)
    text = f"{measure(comparison)} is {ours:{spec}} for {side_name(comparison.subject, paper)}"
    if comparison.rival:
        return f"{text} and {theirs:{spec}} for {side_name(comparison.rival, paper)}"
    return f"{text}, against the published {comparison.check.equals:g}"


def side_name(methods: list[Pair], paper: Paper) -> str:
    """Several methods are named by the part that they share."""
    resamplers, classifiers = map(set, zip(*methods, strict=True))
    if len(methods) == 1 or min(len(resamplers), len(classifiers)) > 1:
        return terms.listed(map(paper.name_of, methods), 2)
    if len(resamplers) == 1 and not methods[0].resamples:
        return "no resampling"
    shared = min(resamplers, classifiers, key=len).pop()
    return paper.file.names.get(shared, shared)
