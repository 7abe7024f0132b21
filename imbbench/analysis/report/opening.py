"""The first screen: what was compared, what won, how sure that is, one chart, and the terms that they use."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from imbbench.analysis.answer import experiment_answer
from imbbench.analysis.audit.findings import Audit
from imbbench.analysis.audit.headline import Answer, headline
from imbbench.analysis.caveats import partial_notice, selection_notice
from imbbench.analysis.document import Block, Heading, Paragraph
from imbbench.analysis.report.chart import Chart, means_chart, paper_chart
from imbbench.analysis.report.glossary import glossary
from imbbench.analysis.resampling_verdict import verdict_blocks
from imbbench.analysis.summary import default_metric
from imbbench.analysis.thresholds import deciding_metric
from imbbench.results.experiment import Experiment
from imbbench.terms import BEFORE_SPLIT, counted

_MOST_METHODS = 8


@dataclass(frozen=True)
class Opening:
    results: Experiment
    title: str
    paragraphs: list[Paragraph]
    chart: Chart | None
    audit: Audit | None = None
    answers: list[Answer] = field(default_factory=list)
    evidence: list[Block] = field(default_factory=list)
    """What follows the answer of `compare`."""

    @property
    def cautions(self) -> list[str]:
        notices = [notice.text for notice in (*partial_notice(self.results), *selection_notice(self.results))]
        return [*notices, *self.audit.changed_designs.values()] if self.audit else notices

    @property
    def data_caution(self) -> str:
        """A flaw in a user's own data can void the answer. The bundled data's flaws are known."""
        n_warnings = sum(
            len(dataset.warnings) for dataset in self.results.run.datasets if not dataset.bundled
        )
        return (
            f"Before you rely on this, read the {counted(n_warnings, 'note')} on the data below."
            if n_warnings
            else ""
        )

    @property
    def source(self) -> str:
        """Says what the paper is about, and which protocol is meant by "the paper's"."""
        if not self.audit:
            return ""
        paper = self.audit.paper.file
        sentences = [paper.about or paper.citation]
        if paper.protocol == BEFORE_SPLIT:
            sentences.append("As we read it, the paper's protocol is before-split.")
        return " ".join(sentences).strip()

    @property
    def terms(self) -> list[tuple[str, str]]:
        texts = [self.title, self.source, *(each.text for each in self.paragraphs), *map(str, self.answers)]
        if chart := self.chart:
            texts += [chart.title, chart.note, *chart.legend.values(), *(row.label for row in chart.rows)]
        return glossary("\n".join(texts), self.results)


def report_opening(experiments: Sequence[Experiment], audits: Sequence[Audit]) -> Opening:
    """A paper with published numbers leads. Otherwise, the first experiment does."""
    for audit in audits:
        if audit.paper.cells and audit.readings:
            results = audit.readings[0].results
            return Opening(
                results,
                f"{audit.paper.file.title}: the paper beside our rerun",
                [Paragraph(" ".join(experiment_answer(results)))],
                paper_chart(audit) or means_chart(results, default_metric(results), _MOST_METHODS),
                audit,
                headline(audit),
            )
    return experiment_opening(experiments[0])


def experiment_opening(results: Experiment) -> Opening:
    metric = deciding_metric(results)
    chart = means_chart(results, metric, _MOST_METHODS)
    compared, *outcome = experiment_answer(results, metric)
    match verdict_blocks(results):
        case [Heading(question), *blocks]:
            answer = [block for block in blocks if isinstance(block, Paragraph)]
            answer.append(Paragraph(compared))
            evidence: list[Block] = [block for block in blocks if not isinstance(block, Paragraph)]
            return Opening(results, f"{results.name}: {question}", answer, chart, evidence=evidence)
    paragraphs = [compared, " ".join(outcome)]
    if metric == "cost" and "auc" in results.run.config.metrics:
        paragraphs.append(" ".join(experiment_answer(results, "auc")[1:]))
    question = "Which method does best?" if len(results.methods) > 1 else "How well does the method do?"
    return Opening(results, f"{results.name}: {question}", list(map(Paragraph, paragraphs)), chart)
