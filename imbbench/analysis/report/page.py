"""Chooses what the page shows, and puts it in order: the papers' verdicts, each paper, and each experiment."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import jinja2
import yaml
from markupsafe import Markup

from imbbench.analysis import figures
from imbbench.analysis.audit.verdicts import Audit
from imbbench.analysis.document import Block, Bullets, Figure, Item, Paragraph, number, paragraph
from imbbench.analysis.figures.request import Request
from imbbench.analysis.render.html import to_html
from imbbench.analysis.report.opening import Opening, experiment_opening
from imbbench.analysis.stats.cells import sets_threshold
from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views import papers
from imbbench.analysis.views.caveats import data_notes, method_notes
from imbbench.analysis.views.classes import class_blocks, threshold_blocks, weight_blocks
from imbbench.analysis.views.control import variant_blocks
from imbbench.analysis.views.papers_claims import claims
from imbbench.analysis.views.papers_tables import inconsistent_rows
from imbbench.analysis.views.ranks import ranking_blocks
from imbbench.analysis.views.tables import level_blocks, means_table, score_tables
from imbbench.analysis.views.words import metric_defined, multi_class
from imbbench.output_file import marked

REPORT = marked("report", b"<title>imbbench report")
_SCREEN_DPI = 120
# With the chart of means, these sum up an experiment. The others go into detail, and some fit models first.
_OVERVIEW_KINDS = ("leak", "published", "ranks", "sweep", "levels", "ablation")
_ILLUSTRATIONS = ("clustering", "svm-errors", "bins", "decision-graph")
# These read the data again, run resamplers, or change from run to run.
_ONLY_FOR_PLOT = ("resampling", "gain", "time")


class Part(NamedTuple):
    """It is folded under its title, unless it is open."""

    title: str
    blocks: Sequence[Block]
    is_open: bool = False


class Section(NamedTuple):
    name: str
    opening: Opening
    parts: list[Part]
    more: list[Paragraph]


def report_page(
    experiments: Sequence[Scores],
    audits: Sequence[Audit],
    every_figure: bool,
    progress: Callable[[str], None],
) -> str:
    """A report on one experiment always has every figure."""
    is_alone, sections = len(experiments) == 1, []
    for position, scores in enumerate(experiments, 1):
        progress(f"Drawing {scores.results.name} ({position} of {len(experiments)})")
        sections.append(_section(Request(scores, audits), every_figure or is_alone, is_alone))
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(html=lambda blocks: Markup(to_html(blocks)), number=number)
    return environment.get_template("page.html.jinja").render(
        summary=papers.summary(audits) if audits else [],
        papers=[
            (
                papers.paper_tables(audit, audits[:position]),
                [
                    Part("Its claims", claims(audit)),
                    Part("Published numbers that do not fit together", inconsistent_rows(audit)),
                ],
            )
            for position, audit in enumerate(audits)
        ],
        sections=sections,
        definitions=_metrics_defined(audits) or sections[0].opening.definitions,
    )


def _metrics_defined(audits: Sequence[Audit]) -> list[str]:
    experiments = [audit.results for audit in audits if audit.results]
    texts = (
        metric_defined(results, metric) for results in experiments for metric in results.run.config.metrics
    )
    return list(dict.fromkeys(filter(None, texts)))


def _section(request: Request, every_figure: bool, is_alone: bool) -> Section:
    scores, results = request.scores, request.results
    metrics, is_small = results.run.config.metrics, is_alone and scores.within_dataset
    thresholds = threshold_blocks(scores)
    decides = bool(results.costs) or any(sets_threshold(results, method) for method in results.methods)
    if thresholds and (decides or every_figure):
        thresholds += _images(request, ["threshold"])
    classes = [*class_blocks(results, results.protocols), *weight_blocks(results)]
    if classes and every_figure:
        names = [dataset.name for dataset in multi_class(results)][: figures.confusion.MOST_DATASETS]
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
    config = results.run.config.model_dump(exclude_defaults=True)
    record = [
        Paragraph(
            yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None),
            is_command=True,
        ),
        Paragraph(", ".join(f"{name} {version}" for name, version in results.run.versions.items())),
    ]
    opening = experiment_opening(scores)
    parts = [
        Part("The evidence for that answer", opening.evidence, is_alone),
        Part("Thresholds and errors", thresholds, is_small),
        Part("Each class", classes, is_small),
        Part("Figures", _images(request, kinds), is_alone),
        Part("Tables of scores", tables, is_small),
        Part("Ranks and significance", ranking_blocks(rank(scores)) if scores.direction else []),
        Part(
            f"Notes on the data and the fits ({len(notes)})", [Bullets("", notes)] if notes else [], is_alone
        ),
        Part("How the methods work", [fitted, *pictures] if pictures else []),
        Part("Config and versions", record),
    ]
    command = shlex.join(["imbbench", "report", str(results.folder)])
    return Section(
        results.name, opening, parts, paragraph("" if every_figure else f"`{command}` gives all its figures.")
    )


def _images(request: Request, kinds: Sequence[str]) -> list[Block]:
    """The figures, and then why any is missing."""
    remarks: list[str] = []
    images = [
        Figure(figure.get_suptitle(), png=figures.style.content(figure, "png", _SCREEN_DPI))
        for figure in figures.draw(request, kinds, remarks.append)
    ]
    return [*images, *map(Paragraph, remarks)]
