"""The figures of the Bayesian tests: a simplex over datasets, and a density within one."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from scipy import stats

from imbbench.analysis.figures import style
from imbbench.analysis.figures.effects import NOTHING_TO_COMPARE
from imbbench.analysis.figures.request import CannotDraw
from imbbench.analysis.stats import bayes
from imbbench.analysis.stats.control import ControlComparison
from imbbench.analysis.stats.pairs import PairTest
from imbbench.analysis.views.control import control_title, probability

MOST_PANELS = 24
# Better, equivalent and worse. A gain grows to the right, as in the density.
_CORNERS = np.array([[1, 0], [0.5, math.sqrt(3) / 2], [0, 0]])
_SHADES = LinearSegmentedColormap.from_list("density", ["#cfe3f1", style.BLUE, "#002a44"])
_DENSITY_NOTE = (
    "Bayesian correlated t-test. The curve is the posterior of the first method's mean gain. The grey band is the "
    "region of practical equivalence, ±{:g}. The numbers are the probabilities to its left, within it and to its right."
)
_SIMPLEX_NOTE = (
    "Bayesian signed-rank test, where differences within {:g} count as equivalent. The cloud is the posterior, darker "
    "where it is denser. The number at a corner is the share of the cloud nearest to it: the probability that the "
    "first method is worse, equivalent or better."
)


def posterior_figure(comparison: ControlComparison, rope: float) -> Figure:
    """A panel for each test. Without a control, those of the best method. Call it within `style.styled`."""
    families = comparison.families[:1] if comparison.all_pairs else comparison.families or comparison.variants
    tests, within_dataset = (
        [test for each in families for test in each.tests],
        comparison.scores.within_dataset,
    )
    _refuse_unsuited(tests, rope)
    columns = min(len(tests), 4 if len(tests) > 12 else 2 if len(tests) == 4 else 3)
    height = 1.9 if within_dataset else min(3.0, 0.95 * style.WIDTH / columns)
    figure, panels = style.panels(control_title(comparison), len(tests), columns, height)
    figure.set_layout_engine("constrained", wspace=0.1, hspace=0.08)
    for panel, test in zip(panels, tests, strict=True):
        lines = (style.short(line, 96 // columns) for line in (str(test.method), f"vs {test.other}"))
        panel.set_title("\n".join(lines), fontsize=8, fontweight="bold")
        (_density if within_dataset else _simplex)(panel, test, rope)
    style.note_below(figure, (_DENSITY_NOTE if within_dataset else _SIMPLEX_NOTE).format(rope))
    return figure


def _refuse_unsuited(tests: list[PairTest], rope: float) -> None:
    if not tests:
        raise CannotDraw(NOTHING_TO_COMPARE)
    if len(tests) > MOST_PANELS:
        raise CannotDraw(
            f"one figure has room for {MOST_PANELS} comparisons, and there are {len(tests)}. Choose fewer "
            "with --resampler or --classifier."
        )
    if any(math.isnan(test.p) for test in tests):
        raise CannotDraw("one split of one dataset leaves nothing to test.")
    if not rope and not tests[0].scores.within_dataset:
        raise CannotDraw("the triangle has a corner for equivalence, so it needs a --rope above 0.")


def _simplex(panel: Axes, test: PairTest, rope: float) -> None:
    x, y = (bayes.signed_rank_samples(test.gains, rope) @ _CORNERS).T
    # The fixed scale makes panels comparable, and keeps a cloud that is all in one corner visible.
    density = LogNorm(5, bayes.N_SAMPLES / 10)
    panel.hexbin(x, y, gridsize=40, extent=(0, 1, 0, 1), mincnt=5, cmap=_SHADES, norm=density, linewidths=0.2)
    panel.fill(*_CORNERS.T, fill=False, edgecolor=style.BLACK, linewidth=0.8)
    for middle in (_CORNERS + np.roll(_CORNERS, 1, axis=0)) / 2:
        panel.plot(*np.transpose([middle, _CORNERS.mean(axis=0)]), color=style.GREY, linewidth=0.6)
    places = [(1, -0.04, "right", "top"), (0.5, 0.9, "center", "bottom"), (0, -0.04, "left", "top")]
    for (word, p), (left, up, ha, va) in zip(test.posterior(rope)._asdict().items(), places, strict=True):
        gap = " " if word == "equivalent" else "\n"
        panel.text(left, up, f"{word}{gap}{probability(p)}", ha=ha, va=va, fontsize=8)
    panel.set(xlim=(-0.06, 1.06), ylim=(-0.24, 1.0), aspect="equal")
    panel.set_axis_off()


def _density(panel: Axes, test: PairTest, rope: float) -> None:
    gain = test.only_gain
    if round(gain.error, 12):
        # With few splits the tails are too long to show whole.
        x = gain.mean + gain.error * np.linspace(-1, 1, 301) * min(stats.t.ppf(0.9995, gain.dof), 8)
        y = stats.t.pdf(x, gain.dof, gain.mean, gain.error)
        panel.fill_between(x, y / y.max(), facecolor=(style.BLUE, 0.35), edgecolor=style.BLUE)
    else:
        panel.plot([gain.mean] * 2, [0, 1], color=style.BLUE, linewidth=2)
    panel.axvspan(-rope, rope, ymax=0.78, facecolor="#e0e0e0", edgecolor=style.GREY, linewidth=0.6, zorder=0)
    places = [(1, "right"), (0.5, "center"), (0, "left")]
    for (word, p), (left, ha) in zip(test.posterior(rope)._asdict().items(), places, strict=True):
        panel.text(
            left, 1, f"{word}\n{probability(p)}", ha=ha, va="top", fontsize=7.5, transform=panel.transAxes
        )
    panel.set(ylim=(0, 1.35), yticks=[], xlabel=f"gain in {style.short(test.scores.title, 24)}")
    panel.locator_params(axis="x", nbins=4)
    panel.spines["left"].set_visible(False)
