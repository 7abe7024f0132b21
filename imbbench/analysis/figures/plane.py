"""Rows as marks in two dimensions.

A class has a shape and a colour. Given rows are filled, made ones hollow, and removed ones crosses.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from imbbench.analysis.figures import style

# Of one class and one kind of mark. More only hide each other, and make a vector file heavy.
MOST_DOTS = 600
_MOST_ROWS_TO_FIT = 5000
_COLOURS = (style.SKY, style.VERMILION, style.GREEN, style.PURPLE, style.ORANGE, style.BLUE, style.GREY)
_MARKERS = "o^sDvp*"


def projection(X: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Onto the first two principal components, after standardising so that no one column fills the picture."""
    if X.shape[1] <= 2:
        return lambda rows: np.pad(np.nan_to_num(rows), ((0, 0), (0, 2 - rows.shape[1])))
    model = make_pipeline(StandardScaler(), PCA(2, svd_solver="full"))
    model.fit(np.nan_to_num(_thinned(X, _MOST_ROWS_TO_FIT)))
    return lambda rows: model.transform(np.nan_to_num(rows))


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[np.random.default_rng(0).permutation(len(rows))[:most]]


def dots(panel: Axes, points: np.ndarray, **look: Any) -> None:
    look.setdefault("linewidths", 0)
    panel.scatter(points[:, 0], points[:, 1], **look)


def frame(panel: Axes, title: str, *groups: np.ndarray) -> None:
    """Holds nearly all the points of each group. A few outliers must not squeeze the rest into a dot."""
    ends = np.vstack([np.quantile(points, [0.005, 0.995], axis=0) for points in groups])
    low, high = ends.min(axis=0), ends.max(axis=0)
    room = 0.1 * (high - low) + 1e-9
    xlim, ylim = zip(low - room, high + room, strict=True)
    panel.set_title(title, fontsize=8.5)
    panel.set(xticks=[], yticks=[], xlim=xlim, ylim=ylim)


class ClassMarks:
    def __init__(self, classes: list[str]) -> None:
        # Past the number of shapes, the commonest classes share the first.
        self._shared = max(0, len(classes) - len(_MARKERS))
        names = [f"class {name}" if len(name) <= 2 else style.short(name, 24) for name in classes]
        self._names = names[self._shared :]
        if self._shared:
            self._names[0] = f"the {self._shared + 1} commonest classes"

    def _by_class(
        self, points: np.ndarray, y: np.ndarray, most: int = MOST_DOTS
    ) -> Iterator[tuple[int, np.ndarray]]:
        for index in range(len(self._names)):
            if len(own := points[np.maximum(y - self._shared, 0) == index]):
                yield index, _thinned(own, most)

    def given(self, panel: Axes, points: np.ndarray, y: np.ndarray, most: int = MOST_DOTS) -> None:
        for index, own in self._by_class(points, y, most):
            look = {"color": _COLOURS[index], "marker": _MARKERS[index], "s": 16 if index else 10}
            dots(panel, own, zorder=4 if index else 2, label=self._names[index], **look)

    def removed(self, panel: Axes, points: np.ndarray, y: np.ndarray, are_few: bool) -> None:
        """The crosses stand out if they are few, and stay behind the kept rows if they are many."""
        look = {"color": style.BLACK if are_few else "#999999", "zorder": 5 if are_few else 1}
        for _, own in self._by_class(points, y):
            dots(panel, own, marker="x", s=11, linewidths=0.6, label="removed", **look)

    def made(self, panel: Axes, points: np.ndarray, y: np.ndarray) -> None:
        are_two = len(self._names) == 2
        for index, own in self._by_class(points, y):
            colour, marker = (style.BLUE, style.GREEN)[index] if are_two else _COLOURS[index], _MARKERS[index]
            label = f"{self._names[index]}, made" if are_two else "made (any hollow shape)"
            dots(panel, own, fc="none", ec=colour, marker=marker, s=30, linewidths=0.6, zorder=3, label=label)
