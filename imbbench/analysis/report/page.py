"""Chooses what the page shows, and puts it in order: the papers' verdicts, each paper, and each experiment."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import jinja2
import yaml
from markupsafe import Markup

from imbbench import terms
from imbbench.analysis import figures
from imbbench.analysis.audit.verdicts import Audit
from imbbench.analysis.document import Block, Bullets, Figure, Heading, Item, Paragraph, paragraph
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw, Request
from imbbench.analysis.render.html import to_html
from imbbench.analysis.stats.cells import sets_threshold
from imbbench.analysis.stats.pick import featured
from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views import papers, words
from imbbench.analysis.views.advice import verdict_blocks
from imbbench.analysis.views.caveats import cautions, data_notes, method_notes
from imbbench.analysis.views.classes import class_blocks, threshold_blocks, weight_blocks
from imbbench.analysis.views.control import variant_blocks
from imbbench.analysis.views.papers_claims import claims
from imbbench.analysis.views.papers_tables import inconsistent_rows
from imbbench.analysis.views.ranks import answer, ranking_blocks
from imbbench.analysis.views.tables import level_blocks, means_table, score_tables
from imbbench.output_file import marked

REPORT = marked("report", b"<title>imbbench report")
SCREEN_DPI = 120
# The chart on the first screen is narrow enough to be read on a phone.
_CHART_INCHES, _CHART_METHODS = 5, 8
# With the chart of means, these sum up an experiment. The others go into detail, and some fit models first.
_OVERVIEW_KINDS = ("leak", "published", "ranks", "sweep", "levels", "ablation")
_ILLUSTRATIONS = ("clustering", "svm-errors", "bins", "decision-graph")
# These read the data again, run resamplers, or change from run to run.
_ONLY_FOR_PLOT = ("resampling", "gain", "time")
_RESAMPLING_DEFINED = (
    "Resampling adds or removes rows, so that the classes are nearer in size. The method a + b is classifier b, "
    "trained on rows resampled by a."
)
_SPLITS_DEFINED = {
    "folds": "Cross-validation splits the rows into parts, or folds, and tests on each after training on the others.",
    "holdout": "A hold-out is a share of the rows that is kept back for the test.",
}


class Part(NamedTuple):
    """It is folded under its title, unless it is open."""

    title: str
    blocks: Sequence[Block]
    is_open: bool = False
    is_grid: bool = False
    """Whether its blocks are narrow figures, which stand side by side where there is room."""


class Section(NamedTuple):
    name: str
    question: str
    answer: Sequence[Block]
    chart: Sequence[Block]
    parts: list[Part]
    more: list[Paragraph]


def report_page(
    experiments: Sequence[Scores], audits: Sequence[Audit], every_figure: bool, say: Callable[[str], None]
) -> str:
    """A report on one experiment always has every figure."""
    is_alone, sections = len(experiments) == 1, []
    for position, scores in enumerate(experiments, 1):
        say(f"Drawing {scores.results.name} ({position} of {len(experiments)})")
        sections.append(_section(Request(scores, audits), every_figure or is_alone, is_alone))
    odd = "Published numbers that do not fit together"
    return rendered(
        sections,
        _definitions(experiments[0]),
        summary=papers.summary(audits) if audits else [],
        tables=[papers.paper_tables(audit, audits[:position]) for position, audit in enumerate(audits)],
        claims=[[Part("Its claims", claims(each)), Part(odd, inconsistent_rows(each))] for each in audits],
    )


def rendered(sections: Sequence[Section], definitions: Iterable[str], **papers: object) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.filters["html"] = lambda blocks: Markup(to_html(blocks))
    template = environment.get_template("page.html.jinja")
    return template.render(sections=sections, definitions=filter(None, definitions), **papers)


def _definitions(scores: Scores) -> Iterator[str]:
    """Of the terms on the first screen. The papers' verdicts and the chart explain their own."""
    results = scores.results
    yield words.metric_defined(results, scores.metric)
    yield _RESAMPLING_DEFINED if any(method.resamples for method in results.methods) else ""
    yield terms.PROTOCOLS_DEFINED if words.has_leaking_cells(results) else ""
    yield from dict.fromkeys(_SPLITS_DEFINED.get(dataset.split, "") for dataset in results.run.datasets)
    yield "A 95% interval is the range of means that the results leave plausible."


def opening(scores: Scores) -> tuple[str, list[Block], list[Block]]:
    """The question, its answer and, for the results of `compare`, the evidence."""
    results = scores.all_levels
    match verdict_blocks(results):
        case [Heading(question), *verdict]:
            prose = [block for block in verdict if isinstance(block, Paragraph)]
            return question, [*cautions(results), *prose], [each for each in verdict if each not in prose]
    question = "Which method does best?" if results.methods[1:] else "How well does the method do?"
    return question, [*cautions(results), *answer(scores)], []


def _chart(scores: Scores) -> list[Block]:
    methods = featured(scores, scores.ordered, _CHART_METHODS)
    title = f"Mean {scores.title} {words.over_what(scores)}"
    if len(methods) < len(scores.means):
        title += f": {len(methods)} of {len(scores.means)} methods"
    # The other figures tell of a missing font.
    with suppress(CannotDraw), style.styled(lambda note: None, _CHART_INCHES):
        if scores.leader:
            figure = figures.scores.means_figure(title, scores, [scores.metric], methods)
            return [Figure(title, style.content(figure, "png", SCREEN_DPI))]
    return []


def _section(request: Request, every_figure: bool, is_alone: bool) -> Section:
    scores, results = request.scores, request.results
    metrics, is_small = results.run.config.metrics, is_alone and scores.within_dataset
    thresholds = threshold_blocks(scores)
    decides = bool(results.costs) or any(sets_threshold(results, method) for method in results.methods)
    if thresholds and (decides or every_figure):
        thresholds += _images(request, ["threshold"])
    classes = [*class_blocks(results, results.protocols), *weight_blocks(results)]
    if classes and every_figure:
        names = [dataset.name for dataset in words.multi_class(results)][: figures.grids.MOST_DATASETS]
        classes = [*_images(replace(request, only_datasets=names), ["confusion"]), *classes]
    elsewhere = {"threshold", "confusion" if classes else "", *_ILLUSTRATIONS, *_ONLY_FOR_PLOT}
    kinds = [kind for kind in figures.KINDS if kind not in elsewhere] if every_figure else _OVERVIEW_KINDS
    tables = [
        *([] if scores.within_dataset else [means_table(scores, metrics)]),
        *level_blocks(scores, metrics),
        *variant_blocks(scores),
        *score_tables(scores, metrics, results.protocols),
    ]
    notes = [Item(text) for text in (*data_notes(results), *method_notes(results))]
    pictures = _images(request, _ILLUSTRATIONS if every_figure else [])
    fitted = Paragraph("For these pictures, a method is fitted on a whole dataset. They give no score.")
    keys = results.run.config.model_dump(exclude_defaults=True)
    config = yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, default_flow_style=None)
    versions = ", ".join(f"{name} {version}" for name, version in results.run.versions.items())
    question, blocks, evidence = opening(scores)
    parts = [
        Part("The evidence for that answer", evidence, is_alone),
        Part("Thresholds and errors", thresholds, is_small),
        Part("Each class", classes, is_small),
        Part("Figures", _images(request, kinds), is_alone),
        Part("Tables of scores", tables, is_small),
        Part("Ranks and significance", ranking_blocks(rank(scores)) if scores.direction else []),
        Part("Notes on the data and the fits", [Bullets("", notes)] if notes else [], is_alone),
        Part("How the methods work", [fitted, *pictures] if pictures else []),
        Part("Config and versions", [Paragraph(config, is_command=True), Paragraph(versions)]),
    ]
    command = shlex.join(["imbbench", "report", str(results.folder)])
    more = paragraph("" if every_figure else f"`{command}` gives all its figures.")
    return Section(results.name, question, blocks, _chart(scores), parts, more)


def _images(request: Request, kinds: Sequence[str]) -> list[Block]:
    """The figures, and then why any is missing."""
    remarks: list[str] = []
    images = [
        Figure(figure.get_suptitle(), style.content(figure, "png", SCREEN_DPI))
        for figure in figures.draw(request, kinds, remarks.append)
    ]
    return [*images, *map(Paragraph, remarks)]
