"""A paper's claims in words: each verdict, the evidence behind it, and what it rests on."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import TypeVar

from imbbench import terms
from imbbench.analysis.audit import rules
from imbbench.analysis.audit.comparisons import Comparison
from imbbench.analysis.audit.papers import Claim, Paper, Reading
from imbbench.analysis.audit.rules import Finding, Part, Procedure, Trial, Verdict
from imbbench.analysis.audit.verdicts import Audit, Rerun
from imbbench.analysis.document import Block, Bullets, Item, interval, p_clause
from imbbench.analysis.stats.significance import ALPHA
from imbbench.analysis.views.words import value_format
from imbbench.results.record import Pair

_Result = TypeVar("_Result")
_SAID = {Verdict.NOISE: f"is {Verdict.NOISE}"}
_OTHER_SCALE = {Part.DIRECTION: "a test of the relative gain", Part.SIZE: "a test of the plain difference"}


def claims(audit: Audit) -> list[Block]:
    items = []
    for claim in audit.paper.file.claims:
        verdicts = (f"{part.upper()}: {verdict_text(audit, claim, part)}." for part in audit.verdicts(claim))
        cautioned = (f"Caution: {text}" for text in claim_cautions(audit, claim))
        items.append(Item(claim_text(claim), [" ".join(verdicts), *evidence(audit, claim), *cautioned]))
    return [Bullets("Claims", items)] if items else []


def claim_text(claim: Claim) -> str:
    return f"{claim.text} (About a baseline, so not counted.)" if claim.baseline else claim.text


def readings_named(results: Mapping[Reading, _Result]) -> dict[_Result, str]:
    """For each result, the readings that give it, by those of their guesses that make a difference."""

    def matters(position: int) -> bool:
        others = {(each[:position], each[position + 1 :], result) for each, result in results.items()}
        return len(others) > len({each[:2] for each in others})

    positions = list(filter(matters, range(len(next(iter(results))))))
    names: dict[_Result, list[str]] = {}
    for reading, result in results.items():
        names.setdefault(result, []).append(" with ".join(reading[each].description for each in positions))
    return {result: terms.joined(dict.fromkeys(each), 3) for result, each in names.items()}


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
        every = chain(*(trial.comparisons.get(terms.IN_FOLD, []) for trial in rerun.trials(claim).values()))
        return frozenset((each.results, *each.datasets, *each.subject, *each.rival) for each in every)

    def verdicts(rerun: Rerun) -> tuple:
        return tuple(trial.verdict() for trial in rerun.trials(claim).values())

    distinct = audit.first_of_each(compared)
    for rerun in audit.first_of_each(verdicts) if distinct[2:] else distinct:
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
            sentences.append(sentence(reading, f"the {trial.part} cannot be judged: {trial.missing}"))
        for protocol, findings in trial.findings.items():
            outcome, where = trial.outcome(protocol), terms.PROTOCOL_TITLES[protocol] if paper.leaks else ""
            said = (
                f"the {trial.part} {_SAID.get(outcome, outcome)}: {_described(trial.part, findings, paper)}."
            )
            sentences.append(sentence(reading, where, said))
    return sentences


def claim_cautions(audit: Audit, claim: Claim) -> list[str]:
    """What a verdict rests on: test rows of unlike class ratios, percentages, or the choice of test."""
    shown = list(_shown(audit, claim))
    findings = [(trial.part, each) for _, trial in shown for each in chain(*trial.findings.values())]
    sentences = []
    unlike = (each.comparison for _, each in findings if each.comparison.class_ratios_differ)
    if titles := dict.fromkeys(each.results.metrics[each.metric].title for each in unlike):
        sentences.append(
            f"Before-split, the two sides are tested on rows with different class ratios. {terms.joined(titles)} on "
            "a rebalanced test set cannot be compared with the same on a real one, so only the in-fold result is fair."
        )
    gains = (each for part, each in findings if part is Part.SIZE and each.comparison.check.by_percent)
    if not all(rules.judge_direction(each.comparison).as_claimed for each in gains if each.estimate.mean > 0):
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
        verdicts = ((name, trial.verdict(procedure)) for name, procedure in others.items())
        if changes := [f'"{each}" by {name}' for name, each in verdicts if each is not trial.verdict()]:
            text = f"the verdict on the {trial.part} would be {', and '.join(changes)}."
            sentences.append(sentence(reading, text))
    return sentences


def _described(part: Part, findings: Sequence[Finding], paper: Paper) -> str:
    """The least favourable of them, after their count if there are several."""
    worst, n = rules.worst_finding(findings), len(findings)
    if part is Part.SIZE and worst.comparison.check.by_percent:
        example = _describe_gain(worst)
    elif part is Part.SIZE and worst.as_claimed:
        example = describe_means(worst.comparison, paper)
    else:
        p, corrected = p_clause(worst.p), p_clause(rules.p_against(findings))
        if worst.p_against < ALPHA and corrected != p:
            p += f", or {corrected} after allowing for the number of comparisons"
        example = f"{describe_means(worst.comparison, paper)} ({p})"
    n_supported = sum(each.supported for each in findings)
    count = f"our figures agree with the paper in {n_supported} of {n} cases"
    if part is Part.DIRECTION:
        n_agreeing = sum(each.as_claimed for each in findings)
        count = f"the means are as claimed in {n_agreeing} of {n} comparisons"
        count += f", and significantly so in {n_supported or 'none'}" if n_agreeing else ""
    return example if n == 1 else f"{count}. In the least favourable, {example}"


def _describe_gain(finding: Finding) -> str:
    comparison, (gain, low, high) = finding.comparison, finding.estimate.effect()
    what = f"the gain in {_measure(comparison)} is"
    if (n := len(comparison.datasets)) > 1:
        what = f"the {n} datasets' gains in {comparison.results.metrics[comparison.metric].title} average"
    spread = f"95% interval {ends}" if (ends := interval(low, high, "+.2f")) else "too few splits to test"
    return f"{what} {gain:+.2f}% ({spread}), against the published {comparison.check.by_percent:+g}%"


def _measure(comparison: Comparison) -> str:
    """Such as "mean AUC over 4 datasets"."""
    metric, datasets = comparison.results.metrics[comparison.metric], comparison.datasets
    title = metric.title + (" (lower is better)" if metric.direction < 0 else "")
    if comparison.check.steadier_than:
        title = f"the standard deviation of {metric.title}"
    elif len(datasets) > 1 or len(comparison.subject) > 1:
        title = f"mean {title}"
    return f"{title} on {datasets[0]}" if len(datasets) == 1 else f"{title} over {len(datasets)} datasets"


def describe_means(comparison: Comparison, paper: Paper) -> str:
    (ours, theirs), spec = comparison.figures, value_format(comparison.results, comparison.metric)
    text = f"{_measure(comparison)} is {ours:{spec}} for {_side_name(comparison.subject, paper)}"
    if comparison.rival:
        return f"{text} and {theirs:{spec}} for {_side_name(comparison.rival, paper)}"
    return f"{text}, against the published {comparison.check.equals:g}"


def _side_name(methods: list[Pair], paper: Paper) -> str:
    """Several methods are named by the part that they share."""
    resamplers, classifiers = map(set, zip(*methods, strict=True))
    if len(methods) == 1 or min(len(resamplers), len(classifiers)) > 1:
        return terms.listed(map(paper.name_of, methods), 2)
    if len(resamplers) == 1 and not methods[0].resamples:
        return "no resampling"
    shared = min(resamplers, classifiers, key=len).pop()
    return paper.file.names.get(shared, shared)
