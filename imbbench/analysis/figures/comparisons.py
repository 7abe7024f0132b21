"""The figures of `imbbench rank`: mean ranks, the control's gains, and the posteriors of the Bayesian tests."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from scipy import stats

from imbbench import terms
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw, Request, Unsuited
from imbbench.analysis.stats import bayes
from imbbench.analysis.stats.control import ControlComparison, Family
from imbbench.analysis.stats.pairs import PairTest
from imbbench.analysis.stats.ranking import Ranking, rank
from imbbench.analysis.stats.significance import ALPHA
from imbbench.analysis.views.control import control_title, probability
from imbbench.analysis.views.ranks import ranking_test_title, ranking_title
from imbbench.results.experiment import Pair

# With more methods or longer names, names on both sides would leave the axis no room.
_MOST_TWO_SIDED, _LONGEST_TWO_SIDED = 10, 26
_MOST_PANELS = 24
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


def diagram(outcome: Ranking | ControlComparison) -> Figure:
    """The figure that suits the tests. Call it within `style.styled`."""
    if isinstance(outcome, Ranking):
        return critical_difference(outcome)
    return effects(outcome) if outcome.rope is None else posteriors(outcome, outcome.rope)


def ranks(request: Request) -> Iterator[Figure]:
    scores = request.scores
    if not scores.direction or len(scores.methods) < 2:
        raise Unsuited(f"{request.results.name} has no two methods that {scores.title} can rank.")
    if (ranking := rank(scores)).too_few or not ranking.friedman:
        raise Unsuited(
            f"{request.results.name} has {terms.counted(ranking.n_votes, scores.unit)}, too few for any two of its "
            "methods to differ significantly, whatever their scores. See the figure `means` instead."
        )
    yield critical_difference(ranking)


def critical_difference(ranking: Ranking, name: Callable[[Pair], str] | None = None) -> Figure:
    if not ranking.friedman:
        raise CannotDraw("it needs two methods with numbers on two sources.")
    names = [name(each) if name else each.title(ranking.scores.protocol) for each in ranking.mean_ranks]
    mean_ranks, cliques, k = list(ranking.mean_ranks.values()), ranking.cliques(), len(names)
    two_sided = k <= _MOST_TWO_SIDED and max(map(len, names)) <= _LONGEST_TWO_SIDED
    on_left, first_name = math.ceil(k / 2) if two_sided else k, 0.45 * len(cliques) + 1.1
    depth = first_name + on_left - 0.4
    figure, (panel,) = style.panels(ranking_title(ranking), 1, 1, 0.7 + 0.19 * depth)
    for position, (method, mean_rank) in enumerate(zip(names, mean_ranks, strict=True)):
        left = position < on_left
        edge, row = (0.8, first_name + position) if left else (k + 0.2, first_name + k - 1 - position)
        panel.plot([mean_rank, mean_rank, edge], [0, row, row], color="#555555", linewidth=0.7, clip_on=False)
        label = f" {style.short(method)} ({mean_rank:.2f}) "
        panel.text(edge, row, label, ha="right" if left else "left", va="center")
    for level, (first, last) in enumerate(cliques):
        span = [mean_ranks[first] - k / 200, mean_ranks[last] + k / 200]
        panel.plot(span, [0.6 + 0.45 * level] * 2, color=style.BLUE, linewidth=3, solid_capstyle="butt")
    panel.set(xlim=(0.8, k + 0.2), ylim=(depth, 0), yticks=[], xticks=range(1, k + 1, math.ceil(k / 12)))
    panel.spines[:].set_visible(False)
    panel.spines["top"].set(visible=True, bounds=(1, k))
    panel.xaxis.set(ticks_position="top", label_position="top", label_text="mean rank (1 is best)")
    note = f"A bar joins methods of which no two differ at the {ALPHA:.0%} level, by {ranking_test_title(ranking)}."
    if ranking.critical_difference:
        note += f" The critical difference is {ranking.critical_difference:.2f}."
    if ranking.too_few:
        note += f" There are too few {ranking.scores.unit}s for any pair to differ."
    if ranking.scores.matrix.isna().any(axis=None):
        note += " Some datasets or methods are left out, as they lack numbers."
    return style.explained(figure, note)


def _tests(families: list[Family]) -> list[PairTest]:
    if not families:
        raise CannotDraw("no dataset has a number for both the control and a rival.")
    return [test for family in families for test in family.tests]


def effects(comparison: ControlComparison, name: Callable[[Pair], str] = str) -> Figure:
    """The control's gain over each rival, with its interval."""
    scores, families = comparison.scores, comparison.families or comparison.variants
    tests = _tests(families)
    names = [style.wrapped(name(test.other)) for test in tests]
    figure, (panel,) = style.panels(control_title(comparison), 1, 1, style.rows_height(names, 0.18) + 0.6)
    for position, test in enumerate(tests):
        estimate, low, high = test.effect
        panel.plot([low, high], [position] * 2, color=style.BLUE, linewidth=1.2)
        fill = style.BLUE if test.outcome else "white"
        panel.plot(estimate, position, marker="o", color=style.BLUE, markerfacecolor=fill)
    for end in np.cumsum([len(family.tests) for family in families[:-1]]):
        panel.axhline(end - 0.5, color="#cccccc", linewidth=0.6)
    panel.axvline(0, color=style.GREY, linewidth=0.8, zorder=0)
    style.name_rows(panel, names)
    panel.set_xlabel(f"gain in {scores.title} (to the right of 0, the rival is worse)")
    return style.explained(
        figure,
        f"Each dot is the {'mean' if scores.within_dataset else 'Hodges–Lehmann'} gain, and is filled if it is "
        f"significant at the {ALPHA:.0%} level. The 95% intervals are widened by Holm's correction.",
    )


def posteriors(comparison: ControlComparison, rope: float) -> Figure:
    """A panel for each Bayesian test. Without a control, those of the best method."""
    families = comparison.families[:1] if comparison.all_pairs else comparison.families or comparison.variants
    tests, within_dataset = _tests(families), comparison.scores.within_dataset
    if len(tests) > _MOST_PANELS:
        raise CannotDraw(
            f"one figure has room for {_MOST_PANELS} comparisons, and there are {len(tests)}. Choose fewer "
            "with --resampler or --classifier."
        )
    if any(math.isnan(test.p) for test in tests):
        raise CannotDraw("one split of one dataset leaves nothing to test.")
    if not (rope or within_dataset):
        raise CannotDraw("the triangle has a corner for equivalence, so it needs a --rope above 0.")
    columns = min(len(tests), 4 if len(tests) > 12 else 3)
    height = 1.9 if within_dataset else min(3.0, 7 / columns)
    figure, panels = style.panels(control_title(comparison), len(tests), columns, height)
    figure.set_layout_engine("constrained", wspace=0.1, hspace=0.08)
    for panel, test in zip(panels, tests, strict=True):
        lines = (style.short(line, 96 // columns) for line in (str(test.method), f"vs {test.other}"))
        panel.set_title("\n".join(lines), fontsize=8, fontweight="bold")
        (_density if within_dataset else _simplex)(panel, test, rope)
    return style.explained(figure, (_DENSITY_NOTE if within_dataset else _SIMPLEX_NOTE).format(rope))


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
