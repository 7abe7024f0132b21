"""Audits a paper against stored results.

An `Audit` is put into words by three modules: `headline` answers whether the paper reproduces and whether its
gain is real, `paper_tables` gives its tables with our numbers, and `write_up` gives the claims and the details.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from imbbench import terms
from imbbench.analysis.audit.cells import compare_cells, compare_gains
from imbbench.analysis.audit.claims import Judgement, judge_claim
from imbbench.analysis.audit.matching import departures, experiments_of
from imbbench.analysis.audit.published import Paper
from imbbench.results.experiment import Experiment

_TIDY_COLUMNS = [
    *["paper", "experiment", "kind", "dataset", "resampler", "classifier", "metric", "protocol", "published"],
    *["reproduced", "std", "in_fold", "gap", "consistency", "claim", "verdict", "evidence"],
    *["direction", "size", "cautions"],
]


@dataclass(frozen=True)
class Reading:
    """One experiment that tries to reproduce a paper's tables."""

    results: Experiment
    cells: pd.DataFrame
    gains: pd.DataFrame


@dataclass(frozen=True)
class Audit:
    paper: Paper
    experiment: str
    readings: list[Reading]
    judgements: list[Judgement]
    used: list[Experiment]

    @cached_property
    def changed_designs(self) -> dict[str, str]:
        """A caution for each experiment that has a bundled config's name but another design, by that name."""
        return {
            results.name: f"CAUTION: {results.folder} differs from the bundled config '{results.name}' in its "
            f"{terms.joined(keys)}, so it may not be the paper's experiment."
            for results in self.used
            if (keys := departures(results))
        }


def audit(paper: Paper, experiments: Sequence[Experiment]) -> Audit:
    file = paper.file
    by_name = experiments_of(paper, experiments)
    present = [by_name[name] for name in (file.experiment, *file.other_readings) if name in by_name]
    main = present[0].name if present else file.experiment
    readings = [
        Reading(results, compare_cells(paper, results), compare_gains(paper, results)) for results in present
    ]
    judgements = [
        judge_claim(claim, file, claim.experiment or main, by_name.get(claim.experiment or main))
        for claim in file.claims
    ]
    return Audit(paper, main, readings, judgements, list(by_name.values()))


def tidy_audit(audits: Sequence[Audit]) -> pd.DataFrame:
    rows = []
    for each in audits:
        paper = {"paper": each.paper.file.title}
        for reading in each.readings:
            for kind, frame in (("cell", reading.cells), ("gain", reading.gains)):
                context = paper | {"experiment": reading.results.name, "kind": kind}
                rows += [context | row for row in frame.to_dict("records")]
        for judgement in each.judgements:
            row = {
                "experiment": judgement.claim.experiment or each.experiment,
                "kind": "claim",
                "claim": judgement.claim.text,
                "verdict": judgement.verdict,
                "evidence": " ".join(judgement.evidence),
                "cautions": " ".join(judgement.cautions),
            }
            rows.append(paper | row | {name: part.word for name, part in judgement.parts.items()})
    return pd.DataFrame(rows, columns=_TIDY_COLUMNS)
