"""The control's gain over each rival, with its interval."""

from collections.abc import Callable

from matplotlib.figure import Figure

from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw
from imbbench.analysis.stats.control import ControlComparison
from imbbench.analysis.stats.significance import ALPHA
from imbbench.analysis.views.control import control_title
from imbbench.results.experiment import Pair

NOTHING_TO_COMPARE = "no dataset has a number for both the control and a rival."


def effects_figure(comparison: ControlComparison, name: Callable[[Pair | str], str] = str) -> Figure:
    """A row for each rival. Call it within `style.styled`."""
    scores, control = comparison.scores, name(comparison.label)
    rows = [(family, test) for family in comparison.families or comparison.variants for test in family.tests]
    if not rows:
        raise CannotDraw(NOTHING_TO_COMPARE)
    names = [style.wrapped(name(test.other)) for _, test in rows]
    figure, (panel,) = style.panels(control_title(comparison), 1, 1, style.rows_height(names, 0.18) + 0.6)
    for position, (family, test) in enumerate(rows):
        if position and family is not rows[position - 1][0]:
            panel.axhline(position - 0.5, color="#cccccc", linewidth=0.6)
        estimate, low, high = test.effect
        panel.plot([low, high], [position] * 2, color=style.BLUE, linewidth=1.2)
        fill = style.BLUE if test.outcome else "white"
        panel.plot(estimate, position, marker="o", color=style.BLUE, markerfacecolor=fill)
    panel.axvline(0, color=style.GREY, linewidth=0.8, zorder=0)
    style.name_rows(panel, names)
    panel.set_xlabel(f"gain of {style.short(control)} in {scores.title}")
    style.note_below(
        figure,
        f"Each dot is the {'mean' if scores.within_dataset else 'Hodges–Lehmann'} gain over a rival. To the right "
        f"of 0, {control} is better. Any lines are 95% intervals, widened by Holm's correction. A dot is filled if "
        f"the difference is significant at the {ALPHA:.0%} level.",
    )
    return figure
