"""The critical-difference diagram of a ranking."""

import math
from collections.abc import Callable, Iterator

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from imbbench import terms
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw, Request, Unsuited
from imbbench.analysis.stats.ranking import Ranking, rank
from imbbench.analysis.stats.significance import ALPHA
from imbbench.analysis.views.ranks import ranking_test_title, ranking_title
from imbbench.results.experiment import Pair

# With more methods or longer names, names on both sides would leave the axis no room.
_MOST_TWO_SIDED = 10
_LONGEST_TWO_SIDED = 26


def ranks(request: Request) -> Iterator[Figure]:
    if not request.scores.direction:
        raise Unsuited(f"neither more nor less of {request.scores.title} is better.")
    ranking = rank(request.scores)
    votes, methods = ranking.n_votes, len(ranking.mean_ranks)
    if methods < 2:
        raise Unsuited(f"{request.results.name} has fewer than two methods with numbers.")
    if ranking.too_few or not ranking.friedman:
        raise Unsuited(
            f"{request.results.name} has {terms.counted(votes, ranking.scores.unit)}, too few for any two of its "
            f"{methods} methods to differ significantly, whatever their scores. See the figure `means` instead."
        )
    yield diagram(ranking)


def diagram(ranking: Ranking, name: Callable[[Pair], str] | None = None) -> Figure:
    """Call it within `style.styled`."""
    if not ranking.friedman:
        raise CannotDraw("it needs two methods with numbers on two datasets or sources.")
    names = [name(each) if name else each.title(ranking.scores.protocol) for each in ranking.mean_ranks]
    mean_ranks, cliques = list(ranking.mean_ranks.values()), ranking.cliques()
    k = len(mean_ranks)
    two_sided = k <= _MOST_TWO_SIDED and max(map(len, names)) <= _LONGEST_TWO_SIDED
    on_left = math.ceil(k / 2) if two_sided else k
    first_name = 0.45 * len(cliques) + 1.1
    depth = first_name + on_left - 0.4
    figure, (panel,) = style.panels(ranking_title(ranking), 1, 1, 0.7 + 0.19 * depth)
    for position, (method, mean_rank) in enumerate(zip(names, mean_ranks, strict=True)):
        left = position < on_left
        edge, row = (0.8, first_name + position) if left else (k + 0.2, first_name + k - 1 - position)
        panel.plot([mean_rank, mean_rank, edge], [0, row, row], color="#555555", linewidth=0.7, clip_on=False)
        panel.annotate(
            f"{style.short(method)} ({mean_rank:.2f})",
            (edge, row),
            (-3 if left else 3, 0),
            textcoords="offset points",
            ha="right" if left else "left",
            va="center",
            annotation_clip=False,
        )
    for level, (first, last) in enumerate(cliques):
        span = [mean_ranks[first] - k / 200, mean_ranks[last] + k / 200]
        panel.plot(span, [0.6 + 0.45 * level] * 2, color=style.BLUE, linewidth=3, solid_capstyle="butt")
    panel.set(xlim=(0.8, k + 0.2), ylim=(depth, 0), yticks=[], xlabel="mean rank (1 is best)")
    panel.spines[:].set_visible(False)
    panel.spines["top"].set(visible=True, bounds=(1, k))
    panel.xaxis.tick_top()
    panel.xaxis.set_label_position("top")
    panel.set_xticks(
        [1, *(tick for tick in MaxNLocator(10, integer=True).tick_values(1, k) if 1 < tick <= k)]
    )
    note = f"A bar joins methods of which no two differ at the {ALPHA:.0%} level, by {ranking_test_title(ranking)}."
    if ranking.critical_difference:
        note += f" The critical difference is {ranking.critical_difference:.2f}."
    if ranking.too_few:
        note += f" There are too few {ranking.scores.unit}s for any pair to differ."
    if ranking.scores.matrix.isna().any(axis=None):
        note += " Some datasets or methods are left out, as they lack numbers."
    style.note_below(figure, note)
    return figure
