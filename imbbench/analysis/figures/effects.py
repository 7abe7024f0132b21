"""The control's gain over each rival, with its interval."""

from matplotlib.figure import Figure

from imbbench.analysis.control import ControlComparison
from imbbench.analysis.control_text import NOTHING_TO_COMPARE
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw
from imbbench.analysis.statistics import ALPHA


def effects_figure(comparison: ControlComparison) -> Figure:
    """A row for each rival. Call it within `style.styled`."""
    families = [family for family in comparison.families if family.rivals]
    if not families:
        raise CannotDraw(NOTHING_TO_COMPARE)
    rows = [(family, rival) for family in families for rival in family.rivals]
    names = [style.wrapped(rival.method.title(comparison.protocol)) for _, rival in rows]
    figure, (panel,) = style.panels(comparison.title, 1, 1, style.rows_height(names) + 0.6)
    for position, (family, rival) in enumerate(rows):
        if position and family is not rows[position - 1][0]:
            panel.axhline(position - 0.5, color="#cccccc", linewidth=0.6)
        estimate, low, high = rival.effect
        fill = style.BLUE if family.outcome(rival) else "white"
        panel.plot([low, high], [position] * 2, color=style.BLUE, linewidth=1.2)
        panel.plot(estimate, position, marker="o", color=style.BLUE, markerfacecolor=fill)
    panel.axvline(0, color=style.GREY, linewidth=0.8, zorder=0)
    style.name_rows(panel, names)
    panel.set_xlabel(f"gain of {style.short(comparison.label)} in {comparison.metric_title}")
    style.note_below(
        figure,
        f"Each dot is the {'mean' if comparison.within_dataset else 'Hodges–Lehmann'} gain over a rival, and a "
        f"line is its uncorrected 95% interval. To the right of 0, {comparison.label} is better. A dot is filled "
        f"if the difference is significant at the {ALPHA:.0%} level after Holm's correction.",
    )
    return figure
