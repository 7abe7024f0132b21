"""The critical-difference diagram of a ranking."""

import math
from collections.abc import Iterator

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from imbbench import terms
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import Request, Unsuited
from imbbench.analysis.ranking import Ranking, rank_fairly
from imbbench.analysis.statistics import ALPHA

# With more methods or longer names, names on both sides would leave the axis no room.
_MOST_TWO_SIDED = 10
_LONGEST_TWO_SIDED = 26


def ranks(request: Request) -> Iterator[Figure]:
    ranking = rank_fairly(request.results, request.protocol)
    votes, methods = ranking.scores.shape
    if methods < 2:
        raise Unsuited(f"{request.results.name} has fewer than two methods with numbers.")
    if ranking.too_few:
        raise Unsuited(
            f"{request.results.name} has {terms.counted(votes, ranking.unit)}, too few for any two of its "
            f"{methods} methods to differ significantly, whatever their scores. See the figure `means` instead."
        )
    yield diagram(ranking)


def diagram(ranking: Ranking) -> Figure:
    mean_ranks, cliques = ranking.mean_ranks.to_numpy(), ranking.cliques()
    k = len(mean_ranks)
    two_sided = k <= _MOST_TWO_SIDED and max(map(len, ranking.mean_ranks.index)) <= _LONGEST_TWO_SIDED
    on_left = math.ceil(k / 2) if two_sided else k
    first_name = 0.45 * len(cliques) + 1.1
    depth = first_name + on_left - 0.4
    figure, (panel,) = style.panels(ranking.title, 1, 1, 0.6 + 0.19 * depth)
    for position, (method, mean_rank) in enumerate(ranking.mean_ranks.items()):
        left = position < on_left
        edge, row = (0.8, first_name + position) if left else (k + 0.2, first_name + k - 1 - position)
        panel.plot([mean_rank, mean_rank, edge], [0, row, row], color="#555555", linewidth=0.7, clip_on=False)
        panel.annotate(
            f"{style.short(str(method))} ({mean_rank:.2f})",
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
    note = f"A bar joins methods of which no two differ at the {ALPHA:.0%} level, by {ranking.test_title}."
    if ranking.critical_difference:
        note += f"\nThe critical difference is {ranking.critical_difference:.2f}."
    if ranking.too_few:
        note += f"\nThere are too few {ranking.unit}s for any pair to differ."
    if ranking.left_out:
        note += "\nSome datasets or methods are left out, as they lack numbers. `imbbench rank` names them."
    figure.supxlabel(note, fontsize=8)
    return figure
