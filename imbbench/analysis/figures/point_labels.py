"""Writes a name near each point of a panel, where it covers no other name and no point."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from imbbench.analysis.figures import style

# In typographic points.
_STEP, _MARKER_RADIUS, _LONGEST_GAP_WITHOUT_LINE = 3, 3, 6
_CLEARANCE = np.array([3, 1])
_DETOUR_FOR_A_CROSSING = 40
_PLACES_TO_WEIGH = 300
_TEXT: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "va": "center", "fontsize": 7}
_LINE: dict[str, Any] = {"color": "#b0b0b0", "linewidth": 0.5, "zorder": 1}


def label_points(
    panel: Axes, points: np.ndarray, names: Iterable[str], looks: Iterable[dict[str, Any]]
) -> None:
    """The first names choose their places first. Points past the last name are only kept clear.

    The panel's size and limits must be final. A label that ends up far from its point is joined to it by a line.
    """
    scale = 72 / panel.figure.dpi
    anchors, frame = panel.transData.transform(points) * scale, panel.bbox.get_points() * scale
    axes = (np.arange(low, high, _STEP) for low, high in frame.T)
    places = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    # Each box is its centre, and half of its width and height.
    boxes = [(anchor, np.full(2, _MARKER_RADIUS)) for anchor in anchors]
    lines = np.empty((0, 2))
    for point, anchor, name, look in zip(points, anchors, names, looks, strict=False):
        label = panel.annotate(style.short(name, 36), point, (0, 0), in_layout=False, **_TEXT | look)
        half = np.array(label.get_window_extent().size) * scale / 2 + _CLEARANCE
        is_free = ((places - half >= frame[0]) & (places + half <= frame[1])).all(axis=1)
        for centre, size in boxes:
            is_free &= ~_inside(places, centre, size + half)
        free = places[is_free] if is_free.any() else places
        ends = np.clip(anchor, free - half, free + half)
        gaps = np.linalg.norm(ends - anchor, axis=1)
        # Of equally near places, one that is level with the point reads best.
        distances = gaps + 0.3 * np.abs(free[:, 1] - anchor[1])
        near = np.argsort(distances, kind="stable")[:_PLACES_TO_WEIGH]
        paths = np.linspace(anchor, ends[near], 30, axis=1)
        crossings = _inside(lines, free[near, None], half).any(axis=1).astype(int)
        for centre, size in boxes:
            if not _inside(anchor, centre, size):
                crossings += _inside(paths, centre, size).any(axis=1)
        best = (distances[near] + _DETOUR_FOR_A_CROSSING * crossings).argmin()
        place = free[near[best]]
        label.set_position(tuple(place - anchor))
        boxes.append((place, half))
        is_beside = _inside(anchors, place, half + _LONGEST_GAP_WITHOUT_LINE) & (anchors != anchor).any(
            axis=1
        )
        if gaps[near[best]] > _LONGEST_GAP_WITHOUT_LINE or is_beside.any():
            lines = np.concatenate([lines, paths[best]])
            line = panel.transData.inverted().transform(paths[best, [0, -1]] / scale)
            panel.plot(*line.T, scalex=False, scaley=False, **_LINE)


def _inside(points: np.ndarray, centre: np.ndarray, half: np.ndarray) -> np.ndarray:
    # By coordinate, as a reduction over an axis of two is many times slower.
    across, up = (np.abs(points[..., axis] - centre[..., axis]) < half[axis] for axis in (0, 1))
    return across & up
