"""Draws docs/leaderboard.svg: each method's AP against its cost, with a panel for each suite."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO

import matplotlib
from matplotlib.figure import Figure

from docs.leaderboard_tables import costs, mean_scores, yardstick
from imbbench.analysis.figures import style
from imbbench.analysis.figures.speed import Standings, draw_standings, panel_height
from imbbench.results.experiment import Experiment

# Methods that are further behind would squeeze all the others into the top of the panel.
_WIDEST_GAP = 0.15
_NOTE = (
    "Left out: methods that only add a threshold or a calibration, "
    f"and those more than {_WIDEST_GAP} behind the best."
)


def _standings(results: Experiment) -> Standings:
    parts = results.run.classifiers
    variants = [
        str(method)
        for method in results.methods
        if parts[method.classifier].threshold is not None or parts[method.classifier].calibrate
    ]
    scores = mean_scores(results, "ap").drop(variants)
    return Standings(scores[scores >= scores.max() - _WIDEST_GAP], costs(results))


def draw_leaderboards(suites: Mapping[str, Experiment], target: Path | IO[bytes], form: str = "svg") -> None:
    standings = [_standings(results) for results in suites.values()]
    heights = [panel_height(each) for each in standings]
    # Text stays text in the file, so that it can be searched and read aloud.
    with style.styled(print), matplotlib.rc_context({"font.family": "sans-serif", "svg.fonttype": "none"}):
        figure = Figure(figsize=(9, sum(heights)), layout="constrained")
        panels = list(figure.subplots(len(suites), squeeze=False, height_ratios=heights).flat)
        for panel, (suite, results) in zip(panels, suites.items(), strict=True):
            sources = {dataset.source for dataset in results.run.datasets}
            title = f"{suite}: {len(results.datasets)} datasets from {len(sources)} sources"
            panel.set_title(title, loc="left", weight="bold")
            panel.set_xlabel(f"time, with {yardstick(results)} as 1 (log scale)")
            panel.set_ylabel("mean AP over the sources")
        draw_standings(figure, list(zip(panels, standings, strict=True)), _NOTE)
        style.save(figure, target, form, dpi=100)
