"""Published numbers against their reproductions."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from imbbench import terms
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import Request, Unsuited
from imbbench.results.experiment import Experiment


def _shown(cells: pd.DataFrame, results: Experiment) -> pd.DataFrame:
    is_selected = (
        cells["dataset"].isin(results.datasets)
        & cells["resampler"].isin(results.run.resamplers)
        & cells["classifier"].isin(results.run.classifiers)
    )
    return cells[is_selected].dropna(subset="reproduced")


def published(request: Request) -> Iterator[Figure]:
    results = request.results
    readings = [
        (audit, cells)
        for audit in request.audits
        if audit.results is (results.whole or results) and len(cells := _shown(audit.cells, results))
    ]
    if not readings:
        raise Unsuited(
            f"no published table has numbers for {request.results.name}. Give one with --published."
        )
    for audit, cells in readings:
        by_metric = list(cells.groupby("metric", sort=False))
        title = f"{audit.paper.title}: published against reproduced ({request.results.name})"
        figure, axes = style.panels(title, len(by_metric), 3, 2.6)
        for panel, (metric, shown) in zip(axes, by_metric, strict=True):
            plain, leaking = shown["resampler"] == "none", shown["protocol"] == terms.BEFORE_SPLIT
            for rows, column, look in (
                (plain, "reproduced", style.PLAIN_STYLE),
                (~plain, "in_fold", style.IN_FOLD_STYLE),
                (leaking, "reproduced", style.LEAKING_STYLE),
            ):
                if rows.any():
                    xy = shown.loc[rows, ["published", column]].to_numpy().T
                    panel.plot(*xy, linestyle="", alpha=0.8, markersize=4, **look)
            values = shown[["published", "reproduced", "in_fold"]]
            low, high = values.min().min(), values.max().max()
            room = 0.06 * (high - low) or 0.05
            limits = (low - room, high + room)
            panel.plot(limits, limits, color="#bbbbbb", linewidth=1, zorder=0)
            panel.set_title(results.metrics[str(metric)].title)
            panel.set(xlabel="published", xlim=limits, ylim=limits, aspect=1)
        axes[0].set_ylabel("measured")
        style.legend_below(figure, note="A mark on the diagonal equals the published number.")
        yield figure
