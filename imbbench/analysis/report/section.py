"""One experiment's part of the report."""

import base64
import io
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import yaml

from imbbench.analysis import figures
from imbbench.analysis.audit.findings import Audit
from imbbench.analysis.caveats import data_notes, method_notes
from imbbench.analysis.classes import multi_class
from imbbench.analysis.document import Block, Table
from imbbench.analysis.figures.request import Request
from imbbench.analysis.overview import means_table
from imbbench.analysis.ranking import rank_fairly
from imbbench.analysis.ranking_text import ranking_blocks
from imbbench.analysis.report.opening import Opening, experiment_opening
from imbbench.analysis.tables import ScoreTables
from imbbench.analysis.tables.by_class import class_blocks, weight_blocks
from imbbench.analysis.thresholds import sets_threshold, threshold_blocks
from imbbench.results.experiment import Experiment

_SCREEN_DPI = 120
# With the chart of means, these sum up an experiment. The others go into detail, and some fit models first.
_OVERVIEW_KINDS = ("leak", "published", "ranks", "sweep")
_ILLUSTRATIONS = ("clustering", "svm-errors", "bins", "decision-graph")
# These read the data again, run resamplers, or change from run to run.
_ONLY_FOR_PLOT = ("resampling", "gain", "time")


class Image(NamedTuple):
    title: str
    png_base64: str


class Gallery(NamedTuple):
    images: list[Image]
    remarks: list[str]
    """Why a figure is missing."""


@dataclass(frozen=True)
class Section:
    results: Experiment
    opening: Opening
    thresholds: list[Block]
    threshold_figures: Gallery
    classes: list[Block]
    class_figures: Gallery
    figures: Gallery
    illustrations: Gallery
    means: Table
    tables: list[Block]
    ranks: list[Block]
    notes: list[str]

    @property
    def config(self) -> str:
        config = self.results.run.config.model_dump(exclude_defaults=True)
        return yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None)

    @property
    def report_command(self) -> str:
        return shlex.join(["imbbench", "report", str(self.results.folder)])


def experiment_section(results: Experiment, audits: Sequence[Audit], every_figure: bool) -> Section:
    request = Request(results, audits)
    scores = ScoreTables(results, results.run.config.metrics, results.protocols)
    classes = [*class_blocks(scores), *weight_blocks(results)]
    with_classes = [dataset.name for dataset in multi_class(results)][: figures.confusion.MOST_DATASETS]
    class_kinds = ["confusion"] if classes else []
    elsewhere = ("threshold", *class_kinds, *_ILLUSTRATIONS, *_ONLY_FOR_PLOT)
    kinds = [kind for kind in figures.KINDS if kind not in elsewhere]
    thresholds = threshold_blocks(results)
    decides = bool(results.costs) or any(sets_threshold(results, method) for method in results.methods)
    ranking = rank_fairly(results, request.protocol)
    return Section(
        results,
        experiment_opening(results),
        thresholds,
        _gallery(request, ["threshold"] if thresholds and (decides or every_figure) else []),
        classes,
        _gallery(replace(request, only_datasets=with_classes), class_kinds if every_figure else []),
        _gallery(request, kinds if every_figure else _OVERVIEW_KINDS),
        _gallery(request, _ILLUSTRATIONS if every_figure else []),
        means_table(scores, results.main_protocol),
        scores.tables(),
        ranking_blocks(ranking) if ranking.friedman and not ranking.too_few else [],
        [*data_notes(results), *method_notes(results)],
    )


def _gallery(request: Request, kinds: Sequence[str]) -> Gallery:
    gallery = Gallery([], [])
    for _, figure in figures.draw(request, kinds, gallery.remarks.append):
        png = io.BytesIO()
        figures.style.save(figure, png, "png", _SCREEN_DPI)
        gallery.images.append(Image(figure.get_suptitle(), base64.b64encode(png.getvalue()).decode()))
    return gallery
