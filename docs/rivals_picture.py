"""The table and docs/rivals.svg, which set the scores of AutoML against its time, from benchmarks/rivals.csv."""

from itertools import product
from pathlib import Path
from typing import IO

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from benchmarks.bench_rivals import METRICS, MULTIPLES, REQUIREMENTS, leads
from docs.blend_tables import BENCHMARKS, halves
from imbbench.analysis.document import Entry, Table
from imbbench.analysis.figures import style
from imbbench.data.sources.catalogue import catalogue


def stored() -> pd.DataFrame:
    return pd.read_csv(BENCHMARKS / "rivals.csv")


def table(figures: pd.DataFrame) -> Table:
    """The means leave out the tables on which a rival failed."""
    rows: list[list[Entry]] = []
    for multiple, rival in product(MULTIPLES, REQUIREMENTS):
        lead = leads(figures, rival, multiple)
        held_out = lead[[halves()[catalogue()[name].origin] == "held-out" for name in lead.index]]
        means = [f"{lead[each].mean():+.4f} ({held_out[each].mean():+.4f})" for each in METRICS]
        wins = ", ".join(lead.index[(lead[list(METRICS)] < 0).all(axis=1)]) or "none"
        failures = f" (failed on {count})" if (count := lead["auc"].isna().sum()) else ""
        rows.append([rival + failures, f"{multiple}×", f"{lead['time'].median():.1f}×", *means, wins])
    leading = [f"blend's lead in {metric.upper()} (held-out)" for metric in METRICS]
    return Table("", ["rival", "limit", "median time", *leading, "the rival wins both on"], rows)


def draw_rivals(figures: pd.DataFrame, target: Path | IO[bytes], form: str = "svg") -> None:
    with style.styled(print), matplotlib.rc_context({"font.family": "sans-serif", "svg.fonttype": "none"}):
        figure = Figure(figsize=(9, 3.8), layout="constrained")
        for panel, metric in zip(figure.subplots(1, len(METRICS)), METRICS, strict=True):
            panel.axhline(0, color=style.GREY, linewidth=0.8)
            panel.plot(1, 0, "*", color=style.BLACK, markersize=14, label="blend", zorder=4)
            for rival, colour, marker in zip(REQUIREMENTS, style.COLOURS, style.MARKERS, strict=False):
                each = [leads(figures, rival, multiple) for multiple in MULTIPLES]
                for lead in each:
                    panel.plot(lead["time"], -lead[metric], marker, color=colour, markersize=3, alpha=0.35)
                times, scores = (
                    [lead["time"].median() for lead in each],
                    [-lead[metric].mean() for lead in each],
                )
                panel.plot(times, scores, color=colour, marker=marker, markersize=8, label=rival, zorder=3)
            panel.set_xscale("log")
            panel.xaxis.set_major_formatter("{x:g}")
            panel.set_xlabel("time taken, with blend as 1 (log scale)")
            panel.set_ylabel(f"{metric.upper()} less blend's")
        note = (
            "Small marks are single tables. Large ones are mean scores at the median time, under each limit."
        )
        figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=4, title=note)
        style.save(figure, target, form, dpi=100)
