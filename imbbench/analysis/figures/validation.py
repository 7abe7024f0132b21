"""The figures of a saved model on labelled rows. Each is narrow enough for a phone."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import binomtest

from imbbench.analysis.figures import style
from imbbench.analysis.stats.validation import TITLES, Validation, net_benefit
from imbbench.analysis.views.validation import counts_at, main_metric
from imbbench.evaluation.metrics import METRICS, Confusion, threshold_curve

_HEIGHT, _MOST_POINTS, _MOST_ROWS = 2.9, 2000, 25
_MOST_BINS, _RARE_ROWS_A_BIN = 10, 10


def intervals(checked: Validation) -> Iterator[Figure]:
    metric = main_metric(checked)
    shown = {"promised": checked.promised.get(metric), "these rows": checked.whole.scores[metric]}
    for column, subsets in checked.by.items():
        shown |= {
            f"{column}={value}": each.scores[metric] for value, each in subsets.items() if each.is_judged
        }
    effects = {name: effect for name, effect in shown.items() if effect}
    names = list(effects)[:_MOST_ROWS]
    if not (checked.whole.is_judged and names[1:]):
        return
    title = f"{TITLES[metric]}, with 95% intervals" + f": the first {_MOST_ROWS}" * (
        len(names) < len(effects)
    )
    figure, (panel,) = style.panels(title, 1, 1, style.rows_height(names, 0.28) + 0.1)
    for position, name in enumerate(names):
        colour = {"promised": style.GREY, "these rows": style.BLACK}.get(name, style.BLUE)
        panel.hlines(position, *effects[name][1:], color=colour)
        panel.plot(effects[name].estimate, position, "o", color=colour)
    panel.axvline(effects["these rows"].estimate, color="#cccccc", lw=1, zorder=0)
    style.name_rows(panel, [style.short(name, 24) for name in names])
    yield figure


def _panel(title: str, x: str, y: str) -> tuple[Figure, Axes]:
    figure, (panel,) = style.panels(title, 1, 1, _HEIGHT)
    panel.set(xlabel=x, ylabel=y)
    panel.grid()
    return figure, panel


def _by_class(checked: Validation, values: np.ndarray | None) -> list[tuple[str, np.ndarray, np.ndarray]]:
    """The positive class or, of more than two, the rarest few, each against the rest."""
    truth = checked.rows.truth
    if values is None or truth.min() == truth.max():
        return []
    if checked.is_binary:
        return [("the model", truth == 1, values)]
    return [(checked.classes[k], truth == k, values[:, k]) for k in np.unique(truth)[-len(style.COLOURS) :]]


def curves(checked: Validation) -> Iterator[Figure]:
    _, score, probability = checked.rows.predictions
    if ranked := _by_class(checked, score):
        yield _ranking(checked, ranked, "ROC curve", "fpr", "recall")
        yield _ranking(checked, ranked, "Precision–recall curve", "recall", "precision")
    if risks := _by_class(checked, probability):
        yield _calibration(risks)
    if risks and checked.is_binary:
        yield _decision(checked)


def _ranking(
    checked: Validation, ranked: list[tuple[str, np.ndarray, np.ndarray]], title: str, x: str, y: str
) -> Figure:
    figure, panel = _panel(title, x.replace("fpr", "false-positive rate"), y)
    for index, (label, truth, values) in enumerate(ranked):
        _, tps, fps = threshold_curve(truth, values)
        kept = np.unique(np.geomspace(1, len(tps), _MOST_POINTS).round().astype(int)) - 1
        tp, fp = np.append(0, tps[kept]), np.append(0, fps[kept])
        counts = Confusion.of_two_classes(tp, fp, fps[-1] - fp, tps[-1] - tp)
        points = (METRICS[name].from_counts(counts) for name in (x, y))
        look: dict[str, Any] = style.series(index) | {"marker": ""}
        panel.plot(*points, label=label, **look)
    if checked.is_binary:
        chance = [0, 1] if y == "recall" else [checked.rows.truth.mean()] * 2
        panel.plot([0, 1], chance, ":", color=style.GREY, label="chance")
        point = (checked.whole.scores[name].estimate for name in (x, y))
        panel.plot(*point, "o", color=style.VERMILION, label="in use")
    panel.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    return style.explained(figure)


def _calibration(risks: list[tuple[str, np.ndarray, np.ndarray]]) -> Figure:
    figure, panel = _panel("Calibration", "predicted risk", "observed share")
    for index, (label, truth, values) in enumerate(risks):
        # Bins of equally many rows would put nearly all of a rare class into the last.
        ranked, n_bins = np.sort(values), np.clip(truth.sum() // _RARE_ROWS_A_BIN, 3, _MOST_BINS)
        edges = ranked[np.searchsorted(ranked.cumsum(), np.arange(1, n_bins) / n_bins * ranked.sum())]
        bins = pd.DataFrame({"risk": values, "truth": truth}).groupby(np.searchsorted(edges, values))
        means, sizes = bins.mean(), bins["truth"].agg(["sum", "size"]).to_numpy()
        ends = np.array([binomtest(*each).proportion_ci(method="wilson") for each in sizes.tolist()])
        panel.plot(means["risk"], means["truth"], label=label, **style.series(index))
        panel.vlines(means["risk"], *ends.T, color=style.series(index)["color"], lw=1, alpha=0.5)
    top = 1.05 * max(panel.dataLim.extents)
    panel.plot([0, top], [0, top], ":", color=style.GREY, label="perfect")
    return style.explained(figure, "The 95% intervals take the rows for independent.")


def _decision(checked: Validation) -> Figure:
    figure, panel = _panel("Decision curve", "threshold on the risk", "net benefit")
    truth, used = checked.rows.truth, checked.threshold or 0
    top = max(
        np.quantile(np.asarray(checked.rows.predictions.probability), 0.99), 1.5 * used, 2 * truth.mean()
    )
    risks, share = np.linspace(0, min(top, 0.99), 200), truth.mean()
    counts = counts_at(checked, risks)
    panel.plot(
        risks, net_benefit(counts.tp[:, 1], counts.fp[:, 1], len(truth), risks), style.BLUE, label="the model"
    )
    panel.plot(risks, net_benefit(share, 1 - share, 1, risks), "--", color=style.GREY, label="flag all")
    panel.axhline(0, ls=":", color=style.BLACK, label="flag none")
    panel.plot(used, checked.whole.scores["net_benefit"].estimate, "o", color=style.VERMILION, label="in use")
    panel.set_ylim(-0.25 * share, 1.05 * share)
    return style.explained(figure)
