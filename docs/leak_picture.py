"""Draws docs/leak.svg for the README: how the leak comes about, and what it does to ECFCM's AUC."""

import math
from pathlib import Path
from typing import IO, Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from imbbench import terms
from imbbench.analysis.audit.verdicts import Audit
from imbbench.analysis.figures import style
from imbbench.analysis.stats.cells import split_mean
from imbbench.analysis.stats.significance import Uncertain, mean_of

# The diagram's unit is the distance between two marks.
_BOX_COLUMNS = 10
_LEFT, _MIDDLE, _RIGHT = 0, 17, 34
_MARKS: dict[str, dict[str, Any]] = {
    "common": {"marker": "o", "color": "#9aa5ad", "label": "a row of the common class"},
    "rare": {"marker": "*", "color": style.BLACK, "markersize": 9, "label": "a row of the rare class"},
    "centres": {"marker": "D", "color": style.PURPLE, "label": "a made-up row: the centre of a cluster"},
}


class Rows(NamedTuple):
    common: int = 0
    centres: int = 0
    rare: int = 0


def _box(panel: Axes, x: float, y: float, title: str, rows: Rows, colour: str = "#777777") -> None:
    kinds = [kind for kind, count in rows._asdict().items() for _ in range(count)]
    lines = math.ceil(len(kinds) / _BOX_COLUMNS)
    panel.add_patch(Rectangle((x, y), _BOX_COLUMNS + 0.6, lines + 0.6, fill=False, edgecolor=colour))
    panel.text(x, y - 0.3, title, va="bottom", fontsize=10)
    for position, kind in enumerate(kinds):
        line, column = divmod(position, _BOX_COLUMNS)
        panel.plot(x + 0.8 + column, y + 0.8 + line, linestyle="", **_MARKS[kind])


def _arrow(
    panel: Axes, box_x: float, y: float, to_y: float, text: str = "", text_y: float | None = None
) -> None:
    start, end = box_x + _BOX_COLUMNS + 0.9, box_x + _MIDDLE - 0.3
    panel.annotate("", (end, to_y), (start, y), arrowprops={"arrowstyle": "->", "color": "#444444"})
    panel.text((start + end) / 2, y - 0.7 if text_y is None else text_y, text, ha="center", va="center")


def _before_split(panel: Axes) -> None:
    panel.text(
        0,
        0,
        "Before-split: resample, then split. This leaks.",
        color=style.VERMILION,
        weight="bold",
        fontsize=12,
    )
    _box(panel, _LEFT, 3, "all rows", Rows(common=24, rare=6))
    _arrow(panel, _LEFT, 4.8, 4.8, "resample")
    _box(panel, _MIDDLE, 3.5, "all rows, balanced", Rows(centres=6, rare=6))
    _arrow(panel, _MIDDLE, 4.8, 3, "split", 4.8 - 2)
    _arrow(panel, _MIDDLE, 4.8, 6.6)
    _box(panel, _RIGHT, 2.2, "train on these", Rows(centres=4, rare=4))
    _box(panel, _RIGHT, 5.8, "test on these", Rows(centres=2, rare=2), style.VERMILION)
    panel.text(
        45.4,
        4.6,
        "The test uses made-up\nrows, computed together\nwith the training rows.\nNo real common row\nis ever tested.",
        va="center",
    )


def _in_fold(panel: Axes) -> None:
    panel.text(
        0,
        10,
        "In-fold: split, then resample. This is leak-free.",
        color=style.BLUE,
        weight="bold",
        fontsize=12,
    )
    _box(panel, _LEFT, 13.5, "all rows", Rows(common=24, rare=6))
    _arrow(panel, _LEFT, 15.3, 13.5, "split", 13.3)
    _arrow(panel, _LEFT, 15.3, 17.4)
    _box(panel, _MIDDLE, 12.2, "training rows", Rows(common=16, rare=4))
    _box(panel, _MIDDLE, 16.6, "test rows", Rows(common=8, rare=2))
    _arrow(panel, _MIDDLE, 13.5, 13.5, "resample")
    _arrow(panel, _MIDDLE, 17.4, 17.4, "untouched")
    _box(panel, _RIGHT, 12.7, "train on these", Rows(centres=4, rare=4))
    _box(panel, _RIGHT, 16.6, "test on these", Rows(common=8, rare=2), style.BLUE)
    panel.text(
        45.4,
        15.3,
        "The test uses real rows\nthat, like new data,\ntook no part in\nthe training.",
        va="center",
    )


def _points(ecfcm: Audit) -> dict[str, tuple[Uncertain, dict[str, Any]]]:
    """The means of its main claim, and the published one, each with the look of its mark."""

    def mean(protocol: str, side: int) -> Uncertain:
        compared = ecfcm.reruns[0].key_findings[protocol].comparison
        by_dataset = zip(compared.datasets, compared.paired, strict=True)
        return mean_of([split_mean(compared.results, name, pair[side]) for name, pair in by_dataset])

    published = ecfcm.cells.query("resampler == 'fcm' and metric == 'auc'")["published"].mean()
    return {
        "ECFCM, as published": (Uncertain(published, 0, 1), {"color": style.BLACK, "marker": "X"}),
        "ECFCM, rerun before-split (leaks)": (mean(terms.BEFORE_SPLIT, 0), style.LEAKING_STYLE),
        "ECFCM, rerun in-fold (leak-free)": (mean(terms.IN_FOLD, 0), style.IN_FOLD_STYLE),
        "No resampling": (mean(terms.IN_FOLD, 1), style.PLAIN_STYLE),
    }


def _scores(panel: Axes, ecfcm: Audit) -> None:
    points = _points(ecfcm)
    for position, (point, look) in enumerate(points.values()):
        panel.hlines(
            position, point.mean - point.margin(), point.mean + point.margin(), color=look["color"], zorder=1
        )
        look = look | {"markersize": 8, "label": None}
        panel.plot(point.mean, position, **look)
        panel.text(
            1.02,
            position,
            f"{point.mean:.3f}",
            weight="bold",
            va="center",
            transform=panel.get_yaxis_transform(),
        )
    panel.set_yticks(range(len(points)), list(points))
    panel.set_ylim(len(points) - 0.4, -0.6)
    panel.set_xlabel(
        "Mean AUC over 4 datasets and 4 classifiers, with 95% intervals.\nAn AUC of 1 is perfect, and 0.5 is chance.",
        fontsize=10,
    )
    panel.tick_params(left=False)
    panel.grid(axis="x")


def draw_leak(ecfcm: Audit, target: Path | IO[bytes], form: str = "svg") -> None:
    # Text stays text in the file, so that it can be searched and read aloud.
    settings: Any = {
        "font.size": 10.5,
        "font.family": "sans-serif",
        "svg.fonttype": "none",
        "lines.markersize": 6,
    }
    with style.styled(print), matplotlib.rc_context(settings):
        figure = Figure(figsize=(9, 6.2))
        diagram = figure.add_axes((0.02, 0.44, 0.96, 0.54), xlim=(-0.1, 58), ylim=(19, -1.2))
        diagram.set_axis_off()
        _before_split(diagram)
        _in_fold(diagram)
        marks = {line.get_label(): line for line in diagram.lines}
        figure.legend(
            marks.values(),
            marks,
            loc="center",
            bbox_to_anchor=(0.5, 0.42),
            ncols=3,
            handletextpad=0,
            fontsize=10,
        )
        figure.text(0.022, 0.345, "What the leak does to ECFCM's score", weight="bold", fontsize=12)
        _scores(figure.add_axes((0.33, 0.125, 0.58, 0.2)), ecfcm)
        style.save(figure, target, form, dpi=100)
