"""Judges a paper's claims by the stored scores: the direction and the size apart, under each protocol."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from imbbench import terms
from imbbench.analysis.audit import rules
from imbbench.analysis.audit.comparisons import Comparison, NotRun, comparisons_of
from imbbench.analysis.audit.evidence import direction_evidence, size_evidence
from imbbench.analysis.audit.published import Claim, PaperFile
from imbbench.analysis.audit.rules import FAILS, HOLDS, NOISE, NOT_RUN, ONLY_LEAKING, Finding, Procedure
from imbbench.results.experiment import Experiment

DIRECTION, SIZE = "direction", "size"
_WORST_FIRST = (NOT_RUN, FAILS, NOISE, ONLY_LEAKING, HOLDS)
_SAID = {HOLDS: HOLDS, FAILS: FAILS, NOISE: f"is {NOISE}", NOT_RUN: "cannot be judged"}
_OTHER_SCALE = {DIRECTION: "a test of the relative gain", SIZE: "a test of the plain difference"}


@dataclass(frozen=True)
class Outcome:
    """A claim's direction or size under one protocol."""

    word: str
    """`holds`, `within noise`, `does not hold` or `not run`."""
    evidence: str
    findings: list[Finding]


@dataclass(frozen=True)
class Verdict:
    """A claim's direction or size, over the paper's protocol and in-fold. `str()` gives it in full."""

    word: str
    """One of `rules.VERDICTS`."""
    outcomes: dict[str, Outcome]
    """By protocol, the paper's first."""
    under_other_tests: dict[str, str]
    """Each other test that would give another verdict, with that verdict."""

    def __str__(self) -> str:
        """Where the protocols disagree and the word alone would hide that, it names the outcome of each."""
        words = {protocol: outcome.word for protocol, outcome in self.outcomes.items()}
        if self.word in (HOLDS, FAILS) and len(set(words.values())) > 1:
            deciding, other = sorted(words, key=lambda protocol: words[protocol] != self.word)
            return f"{self.word} {deciding} ({words[other]} {other})"
        return self.word


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    direction: Verdict | None
    """Whether the difference points the claimed way. None where the claim is only that two values are equal."""
    size: Verdict | None
    """Whether the published figure is reached. None where the claim gives no figure."""
    cautions: list[str]
    """Sentences on what the verdicts rest on: test rows of unlike class ratios, or the choice of test."""
    evidence: list[str]
    """A sentence or two for each part and protocol."""

    @property
    def parts(self) -> dict[str, Verdict]:
        """The verdicts that this claim has, under the names "direction" and "size"."""
        return {name: part for name, part in ((DIRECTION, self.direction), (SIZE, self.size)) if part}

    @property
    def verdict(self) -> str:
        """The claim as a whole: the less favourable of its verdicts."""
        return min((part.word for part in self.parts.values()), key=_WORST_FIRST.index)


def judge_claim(claim: Claim, paper: PaperFile, experiment: str, results: Experiment | None) -> Judgement:
    checks = {
        DIRECTION: [check for check in claim.checks if check.states_direction],
        SIZE: [check for check in claim.checks if check.states_size],
    }
    parts = [part for part in checks if checks[part]]
    if results is None:
        verdicts = dict.fromkeys(parts, Verdict(NOT_RUN, {}, {}))
        evidence = [f"It needs the results of the experiment '{experiment}'."]
        return Judgement(claim, verdicts.get(DIRECTION), verdicts.get(SIZE), [], evidence)
    verdicts, evidence, cautions = {}, [], []
    for part in parts:
        outcomes = {}
        for protocol in dict.fromkeys([paper.protocol, terms.IN_FOLD]):
            comparisons = (
                each for check in checks[part] for each in comparisons_of(check, protocol, results)
            )
            outcomes[protocol] = outcome = _outcome(part, comparisons, paper)
            where = "" if paper.protocol == terms.IN_FOLD else f"{terms.PROTOCOL_TITLES[protocol]}, "
            sentence = f"{where}the {part} {_SAID[outcome.word]}: {outcome.evidence}"
            evidence.append(sentence[0].upper() + sentence[1:])
        word = rules.over_protocols(outcomes[paper.protocol].word, outcomes[terms.IN_FOLD].word)
        by_test = {} if word == NOT_RUN else _under_other_tests(part, outcomes, paper.protocol)
        verdicts[part] = Verdict(
            word, outcomes, {test: other for test, other in by_test.items() if other != word}
        )
        if changes := [f'"{other}" by {test}' for test, other in verdicts[part].under_other_tests.items()]:
            cautions.append(
                f"The verdict on the {part} depends on the choice of test. It would be {', and '.join(changes)}."
            )
    cautions = [*_unlike_test_rows(list(verdicts.values())), *_misleading_gain(verdicts), *cautions]
    return Judgement(claim, verdicts.get(DIRECTION), verdicts.get(SIZE), cautions, evidence)


def _rule(part: str) -> Callable[[Comparison, Procedure], Finding]:
    return rules.judge_direction if part == DIRECTION else rules.judge_size


def _outcome(part: str, comparisons: Iterator[Comparison], paper: PaperFile) -> Outcome:
    try:
        findings = [_rule(part)(comparison, Procedure()) for comparison in comparisons]
    except NotRun as missing:
        return Outcome(NOT_RUN, str(missing), [])
    describe = direction_evidence if part == DIRECTION else size_evidence
    return Outcome(rules.outcome(findings, Procedure()), describe(findings, paper), findings)


def _under_other_tests(part: str, outcomes: dict[str, Outcome], papers_protocol: str) -> dict[str, str]:
    alternatives = {
        "a plain t-test, which ignores that splits share training rows": Procedure(corrected=False),
        "tests that do not allow for the number of comparisons": Procedure(holm=False),
        _OTHER_SCALE[part]: Procedure(other_scale=True),
    }
    verdicts = {}
    for name, procedure in alternatives.items():
        words = {
            protocol: rules.outcome(
                [_rule(part)(each.comparison, procedure) for each in outcome.findings], procedure
            )
            for protocol, outcome in outcomes.items()
        }
        verdicts[name] = rules.over_protocols(words[papers_protocol], words[terms.IN_FOLD])
    return verdicts


def _misleading_gain(verdicts: dict[str, Verdict]) -> list[str]:
    """A mean of percentages can be positive while the mean score falls."""
    gains = (
        finding
        for outcome in (verdicts[SIZE].outcomes.values() if SIZE in verdicts else ())
        for finding in outcome.findings
        if finding.comparison.check.by_percent and finding.estimate.mean > 0
    )
    if all(rules.judge_direction(gain.comparison, Procedure()).as_claimed for gain in gains):
        return []
    return [
        "The gains in percent have a positive average even where the mean score gets worse, because a small rise "
        "from a low score is a large percentage."
    ]


def _unlike_test_rows(verdicts: list[Verdict]) -> list[str]:
    comparisons = (
        finding.comparison
        for verdict in verdicts
        for outcome in verdict.outcomes.values()
        for finding in outcome.findings
    )
    titles = dict.fromkeys(
        each.results.metrics[each.metric].title for each in comparisons if each.class_ratios_differ
    )
    if not titles:
        return []
    return [
        f"Before-split, the two sides are tested on rows with different class ratios. {terms.joined(titles)} on "
        "a rebalanced test set cannot be compared with the same on a real one, so only the in-fold result is fair."
    ]
