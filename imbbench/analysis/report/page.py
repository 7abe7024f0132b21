"""Writes the page: the answer, then the papers, then the experiments."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import jinja2

from imbbench.analysis.audit import rules, write_up
from imbbench.analysis.audit.findings import Audit
from imbbench.analysis.audit.headline import Answer, headline
from imbbench.analysis.audit.paper_tables import paper_tables
from imbbench.analysis.document import Block, number
from imbbench.analysis.report.opening import report_opening
from imbbench.analysis.report.section import Section, experiment_section
from imbbench.analysis.thresholds import NOT_FOR_CHOOSING
from imbbench.results.experiment import Experiment

# A sign and a CSS class. The verdict's words stand beside the sign, so nothing is told by colour alone.
_VERDICT_MARKS = {
    rules.HOLDS: ("✓", "yes"),
    rules.ONLY_LEAKING: ("!", "leak"),
    rules.NOISE: ("?", "unclear"),
    rules.FAILS: ("✗", "no"),
    rules.NOT_RUN: ("–", "unclear"),
}


class _Paper(NamedTuple):
    audit: Audit
    headline: list[Answer]
    remarks: list[str]
    tables: list[Block]
    numbers: list[Block]


def write_report(
    experiments: Sequence[Experiment],
    audits: Sequence[Audit],
    path: Path,
    every_figure: bool,
    progress: Callable[[str], None],
) -> None:
    """A report on one experiment always has every figure."""
    every_figure = every_figure or len(experiments) == 1
    sections = []
    for position, results in enumerate(experiments, 1):
        progress(f"Drawing {results.name} ({position} of {len(experiments)})")
        sections.append(experiment_section(results, audits, every_figure))
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda value: type(value).__name__
    environment.filters["number"] = number
    environment.globals["verdict_marks"] = _VERDICT_MARKS
    page = environment.get_template("page.html.jinja").render(
        opening=report_opening(experiments, audits),
        papers=[_paper(audit, sections) for audit in audits],
        verdicts_explained=write_up.VERDICTS_EXPLAINED,
        not_for_choosing=NOT_FOR_CHOOSING,
        sections=sections,
        every_figure=every_figure,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8")


def _paper(audit: Audit, sections: Sequence[Section]) -> _Paper:
    tables = paper_tables(audit)
    if not tables and audit.readings:
        section = next(section for section in sections if section.results is audit.readings[0].results)
        tables = [replace(section.means, title=f"Our rerun. {section.means.title}")]
    return _Paper(
        audit, headline(audit), write_up.remarks_on_readings(audit), tables, write_up.number_blocks(audit)
    )
