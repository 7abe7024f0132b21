"""Each method's mean score against the time that it takes."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from imbbench import terms
from imbbench.analysis.figures import style
from imbbench.analysis.figures.point_labels import label_points
from imbbench.analysis.figures.request import Request, Unsuited
from imbbench.analysis.stats.scores import mean_seconds
from imbbench.analysis.views.words import multi_class_caption, over_what

_MOST_METHODS = 60
_SHORTEST_SECONDS = 1e-5
"""Times are stored to this precision, and a log axis has no place for 0."""
_UNBEATEN: dict[str, Any] = {"color": style.BLUE, "marker": "D", "label": "not beaten on both time and score"}
_BEATEN: dict[str, Any] = {"color": style.GREY, "marker": "o", "markersize": 4, "label": "the other methods"}


class Standings(NamedTuple):
    """Scores and times, by the methods' names."""

    scores: pd.Series
    seconds: pd.Series
    direction: int = 1

    def is_unbeaten(self) -> np.ndarray:
        """A method is beaten by one that is at least as fast and as good, and not merely its equal in both."""
        merits = np.column_stack([self.direction * self.scores, -self.seconds[self.scores.index]])
        leads = merits[:, None] - merits
        return ~((leads >= 0).all(axis=2) & (leads > 0).any(axis=2)).any(axis=0)


def time(request: Request) -> Iterator[Figure]:
    results, title, direction = request.results, request.scores.title, request.scores.direction
    shown = request.named_methods or request.scores.means
    scores = pd.Series({str(method): request.scores.mean(method).estimate for method in shown})
    seconds = mean_seconds(request.scores)[scores.index]
    missing = list(scores.index[scores.isna() | seconds.isna()])
    scores = scores.drop(missing).sort_values(ascending=direction < 0, kind="stable")
    if len(scores) < 2 or not direction:
        raise Unsuited(f"{results.name} has no two methods with a time and a score that can be ranked.")
    standings = Standings(scores.head(_MOST_METHODS), seconds, direction)
    subject = f"mean {title} {over_what(request.scores)} against time"
    figure, (panel,) = style.panels(request.title(subject), 1, 1, panel_height(standings))
    panel.set_xlabel("seconds to resample, fit and predict one split (log scale)")
    panel.set_ylabel(f"{style.short(title)} ({'higher' if direction > 0 else 'lower'} is better)")
    note = multi_class_caption(results, [request.scores.metric])
    if len(scores) > _MOST_METHODS:
        note += f" These are the best {_MOST_METHODS} of {len(scores)} methods."
    if missing:
        note += f" Left out for lack of a score, or of a time from this machine: {terms.listed(missing, 3)}."
    draw_standings(figure, [(panel, standings)], note.strip())
    yield figure


def panel_height(standings: Standings) -> float:
    """In inches, with room for every name."""
    return 2.6 + 0.085 * len(standings.scores)


def draw_standings(figure: Figure, panels: Sequence[tuple[Axes, Standings]], note: str = "") -> None:
    """This fixes the figure's layout, so give it its titles first."""
    points = [_draw_points(panel, standings) for panel, standings in panels]
    style.explained(figure, note).draw_without_rendering()
    figure.set_layout_engine("none")
    for (panel, standings), xy in zip(panels, points, strict=True):
        is_unbeaten = standings.is_unbeaten()
        order = np.argsort(~is_unbeaten, kind="stable")
        looks = [{"color": style.BLUE, "weight": "bold"} if each else {} for each in is_unbeaten[order]]
        label_points(panel, xy[order], standings.scores.index[order], looks)


def _draw_points(panel: Axes, standings: Standings) -> np.ndarray:
    seconds = standings.seconds[standings.scores.index].clip(lower=_SHORTEST_SECONDS)
    points, is_unbeaten = np.column_stack([seconds, standings.scores]), standings.is_unbeaten()
    for chosen, look in ((is_unbeaten, _UNBEATEN), (~is_unbeaten, _BEATEN)):
        if chosen.any():
            panel.plot(*points[chosen].T, linestyle="", **look)
    panel.set_xlim(seconds.min() / 2.5, seconds.max() * 2.5)
    style.log_x_axis(panel)
    panel.margins(y=0.12)
    panel.grid(color="#f0f0f0")
    return points
