"""Answers the two questions about a paper under each of its readings, and then over all of them."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import chain, product
from pathlib import Path

import pandas as pd

from imbbench import terms
from imbbench.analysis.audit import rules
from imbbench.analysis.audit.cells import CELL_COLUMNS, beside_ours
from imbbench.analysis.audit.comparisons import Comparison, NotRun, comparisons_of
from imbbench.analysis.audit.numbers import Published
from imbbench.analysis.audit.papers import Check, Choice, Claim, Paper, Reading, bundled_papers, read_paper
from imbbench.analysis.audit.rules import Finding, Part, Trial, Verdict
from imbbench.errors import InputError
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results.experiment import Experiment

CLOSE = 0.05
# A metric reproduces if this share of its published values is within CLOSE of ours.
ENOUGH = 0.75


class Answer(StrEnum):
    """From the most favourable to the least."""

    YES = "Yes"
    PARTLY = "Partly"
    ONLY_LEAKING = "Only with the leak"
    NOT_SHOWN = "Not shown"
    CANNOT_TELL = "Cannot tell"
    DEPENDS = "Depends on the reading"
    NO = "No"


@dataclass(frozen=True, eq=False)
class Rerun:
    """A paper under one reading."""

    paper: Paper
    reading: Reading
    experiments: dict[str, Experiment]
    """By the name that the paper's file has for them."""
    _trials: dict[int, dict[Part, Trial]] = field(default_factory=dict)

    def experiment_of(self, claim: Claim | None = None) -> str:
        return self.reading.label("experiment", (claim and claim.experiment) or self.paper.file.experiment)

    @property
    def results(self) -> Experiment | None:
        return self.experiments.get(self.experiment_of())

    @property
    def needed(self) -> set[str]:
        """The experiments that the answers rest on."""
        return {self.experiment_of(claim) for claim in (None, *self.paper.own_claims)}

    def compared(self, published: Sequence[Published]) -> pd.DataFrame:
        results, protocol = self.results, self.paper.file.protocol
        rows = beside_ours(published, protocol, results, self.reading) if results else []
        return pd.DataFrame(rows, columns=CELL_COLUMNS)

    @cached_property
    def cells(self) -> pd.DataFrame:
        return self.compared(self.paper.cells)

    @cached_property
    def gains(self) -> pd.DataFrame:
        return self.compared(self.paper.gains)

    def trials(self, claim: Claim) -> dict[Part, Trial]:
        """Of its direction and its size, as far as it states them."""
        if (position := self.paper.file.claims.index(claim)) not in self._trials:
            directions = [check for check in claim.checks if check.states_direction]
            sizes = [check for check in claim.checks if check.states_size]
            stated = zip(Part, (directions, sizes), strict=True)
            self._trials[position] = {part: self._trial(claim, part, each) for part, each in stated if each}
        return self._trials[position]

    def _trial(self, claim: Claim, part: Part, checks: list[Check]) -> Trial:
        if not (results := self.experiments.get(experiment := self.experiment_of(claim))):
            return Trial(part, missing=f"it needs the results of the experiment '{experiment}'.")
        named = self.paper.file.datasets if experiment == self.experiment_of() else []
        found: dict[str, list[Comparison]] = {protocol: [] for protocol in self.paper.protocols}
        try:
            for protocol, check in product(found, checks):
                found[protocol] += comparisons_of(check, protocol, results, self.reading, named)
        except NotRun as reason:
            return Trial(part, missing=str(reason))
        for each in chain(*found.values()):
            if part is Part.SIZE and each.check.by_percent and each.zero_baselines:
                zero = f"{terms.listed(each.rival, 2)} scores 0 on {terms.listed(each.zero_baselines)}"
                return Trial(part, missing=f"{zero}, so a gain in percent is undefined.")
        return Trial(part, found)

    @property
    def _main_trials(self) -> list[Trial]:
        return [self.trials(claim)[Part.DIRECTION] for claim in self.paper.main_claims]

    @property
    def is_another_design(self) -> bool:
        """Other splits test the same paper, but other data, methods or preparation do not."""
        names = self.needed & set(self.experiments)
        return any(set(self.experiments[name].run.departures) - {"cv"} for name in names)

    @property
    def close_values(self) -> dict[str, pd.Series]:
        """By metric, whether each published value is within CLOSE of ours."""
        close = self.cells["gap"].abs().round(12) <= CLOSE
        return {str(metric): each for metric, each in close.groupby(self.cells["metric"], sort=False)}

    @property
    def reproduced_metrics(self) -> list[str]:
        return [metric for metric, close in self.close_values.items() if close.mean() >= ENOUGH]

    @property
    def claim_counts(self) -> Counter[Verdict]:
        """The outcomes of the claims that count, under the paper's protocol."""
        protocol = self.paper.file.protocol
        return Counter(
            rules.least_favourable([trial.outcome(protocol) for trial in self.trials(claim).values()])
            for claim in self.paper.own_claims
        )

    @property
    def gain_is_lost(self) -> bool:
        """Whether a published gain is none here, under the paper's protocol.

        The gain is that of the main claims or, without any, that of a resampler's published cells over `none`.
        """
        if self.paper.main_claims:
            findings = (trial.findings.get(self.paper.file.protocol, []) for trial in self._main_trials)
            return not all(each.as_claimed for group in findings for each in group)
        if self.results is None or NO_RESAMPLER not in self.cells["resampler"].to_numpy():
            return False
        keys = ["resampler", "metric", "dataset", "classifier"]
        cells = self.cells.set_index(keys)[["published", "reproduced"]]
        gains = (cells - cells.loc[NO_RESAMPLER]).groupby(["resampler", "metric"]).mean()
        signs = [self.results.metrics[metric].direction for metric in gains.index.get_level_values("metric")]
        return bool(((gains["published"] * signs > 0) & (gains["reproduced"] * signs <= 0)).any())

    @cached_property
    def reproduces(self) -> Answer:
        if self.results is None or self.is_another_design or self.cells["gap"].isna().any():
            return Answer.CANNOT_TELL
        if self.paper.cells:
            if len(self.reproduced_metrics) == len(self.close_values) and not self.gain_is_lost:
                return Answer.YES
            return Answer.PARTLY if self.reproduced_metrics else Answer.NO
        counts = self.claim_counts
        if counts[Verdict.HOLDS] and not counts[Verdict.NOT_RUN]:
            return Answer.YES if len(counts) == 1 else Answer.PARTLY
        return Answer.NO if counts[Verdict.FAILS] and not counts[Verdict.NOT_RUN] else Answer.CANNOT_TELL

    @cached_property
    def gain_is_real(self) -> Answer:
        leak_free = {trial.outcome(terms.IN_FOLD) for trial in self._main_trials}
        if not leak_free or Verdict.NOT_RUN in leak_free or self.is_another_design:
            return Answer.CANNOT_TELL
        if Verdict.FAILS in leak_free:
            return Answer.NO
        if leak_free == {Verdict.HOLDS}:
            return Answer.YES
        as_published = {trial.outcome(self.paper.file.protocol) for trial in self._main_trials}
        return Answer.ONLY_LEAKING if as_published == {Verdict.HOLDS} else Answer.NOT_SHOWN

    @property
    def key_findings(self) -> dict[str, Finding]:
        """The least favourable in-fold comparison of the main claims, under each protocol."""
        protocols, trials = self.paper.protocols, [each for each in self._main_trials if not each.missing]
        if not trials:
            return {}
        found = {name: [each for trial in trials for each in trial.findings[name]] for name in protocols}
        worst = rules.worst_finding(found[terms.IN_FOLD])
        return {protocol: each[found[terms.IN_FOLD].index(worst)] for protocol, each in found.items()}


@dataclass(frozen=True)
class Audit:
    paper: Paper
    reruns: list[Rerun]
    """One for each reading that was run. If none was, the first reading stands here alone."""

    @property
    def used(self) -> list[Experiment]:
        return list(self.reruns[0].experiments.values())

    @property
    def results(self) -> Experiment | None:
        """The experiment that the paper's tables show."""
        return self.reruns[0].results

    @property
    def cells(self) -> pd.DataFrame:
        return self.reruns[0].cells

    @property
    def unrun(self) -> list[Choice]:
        run = {choice for rerun in self.reruns for choice in rerun.reading}
        return [choice for guess in self.paper.file.guesses for choice in guess if choice not in run]

    @property
    def reproduces(self) -> Answer:
        answers = {rerun.reproduces for rerun in self.reruns}
        return answers.pop() if len(answers) == 1 else Answer.DEPENDS

    @property
    def gain_is_real(self) -> Answer:
        answers = {rerun.gain_is_real for rerun in self.reruns}
        return answers.pop() if len(answers) == 1 else Answer.DEPENDS

    def first_of_each(self, kind: Callable[[Rerun], Hashable]) -> list[Rerun]:
        """The first rerun for each value of `kind`."""
        firsts: dict[Hashable, Rerun] = {}
        for rerun in self.reruns:
            firsts.setdefault(kind(rerun), rerun)
        return list(firsts.values())

    def verdicts(self, claim: Claim) -> dict[Part, Verdict]:
        """On the claim's direction and its size, as far as it states them."""
        verdicts = {}
        for part in self.reruns[0].trials(claim):
            found = {rerun.trials(claim)[part].verdict() for rerun in self.reruns}
            agree = len(found) == 1 or Verdict.NOT_RUN in found
            verdicts[part] = rules.least_favourable(list(found)) if agree else Verdict.DEPENDS
        return verdicts


def audit(paper: Paper, experiments: Sequence[Experiment]) -> Audit:
    by_name = {name: results for name in paper.experiments if (results := _experiment(name, experiments))}
    reruns = [Rerun(paper, reading, by_name) for reading in paper.readings]
    return Audit(paper, [rerun for rerun in reruns if _was_run(rerun)] or reruns[:1])


def audits_of(
    experiments: Sequence[Experiment], published: Sequence[Path] = (), even_unrun: bool = False
) -> list[Audit]:
    """The audits of the given papers, or else of the bundled ones that these experiments are about."""
    if not (published or even_unrun or any(results.run.based_on for results in experiments)):
        return []
    audits = [audit(paper, experiments) for paper in [*map(read_paper, published)] or bundled_papers()]
    return [each for each in audits if each.used or published or even_unrun]


def _experiment(name: str, experiments: Sequence[Experiment]) -> Experiment | None:
    """Among copies, the folder of that name counts. The config with other folds serves if there is none."""
    named = [results for results in experiments if results.name == name]
    named = [results for results in named if results.folder.name == name] or named
    if len(named) > 1:
        raise InputError(f"{named[0].folder} and {named[1].folder} both hold '{name}'. Give one of them.")
    return next(iter(named or (results for results in experiments if results.run.based_on == name)), None)


def _was_run(rerun: Rerun) -> bool:
    if (results := rerun.results) is None:
        return False
    stored = {
        "experiment": set(rerun.experiments),
        "dataset": set(results.datasets),
        "resampler": {each.family for each in results.run.resamplers.values()},
        "classifier": {each.family for each in results.run.classifiers.values()},
    }
    return all(choice.label in stored[choice.kind] for choice in rerun.reading)
