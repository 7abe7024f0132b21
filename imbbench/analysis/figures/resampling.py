"""A dataset before and after each resampler, with the rows that it made and removed."""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from imbbench import terms
from imbbench.analysis.figures import plane, style
from imbbench.analysis.figures.request import CannotDraw, Request, Unsuited
from imbbench.analysis.figures.rows import Rows, dataset_of, prepared, step_of
from imbbench.model.resample import ResamplerError

_MOST_DATASETS, _MOST_RESAMPLERS = 3, 8


def resampling(request: Request) -> Iterator[Figure]:
    results, labels = request.results, _resamplers(request)
    if not labels:
        raise Unsuited(f"{results.name} has no resampler.")
    reasons = []
    for name in request.datasets(_MOST_DATASETS):
        known = {}
        for label in labels:
            try:
                step_of(request, label, name)
                dataset_of(results, name)
                known[request.name(label)] = partial(prepared, request, name, label)
            except CannotDraw as reason:
                reasons.append(reason)
        if known:
            dataset = results.datasets[name]
            title = f"{results.name}: {dataset.family} before and after resampling"
            yield before_and_after(title, dataset.family, dataset.classes, prepared(request, name), known)
    if reasons:
        raise reasons[0]


def _resamplers(request: Request) -> list[str]:
    """In the config's order. Of too many, the control comes first, and then one value of each sweep."""
    methods = [method for method in request.named_methods or request.results.methods if method.resamples]
    labels = list(dict.fromkeys(method.resampler for method in methods))
    controls = [each.resampler for each in methods if request.control in (each.resampler, str(each))]
    one_of_each = {request.results.run.resamplers[label].family: label for label in reversed(labels)}
    kept = list(dict.fromkeys([*controls, *sorted(one_of_each.values(), key=labels.index), *labels]))
    return sorted(kept[:_MOST_RESAMPLERS], key=labels.index)


def before_and_after(
    title: str, name: str, classes: list[str], given: Rows, resamplers: Mapping[str, Callable[[], Rows]]
) -> Figure:
    """A panel for the given rows, and one for those that each resampler gives."""
    (X, y), marks = given, plane.ClassMarks(classes)
    project = plane.projection(X)
    points = project(X)
    columns = {1: 2, 3: 2, 6: 4, 7: 4}.get(len(resamplers), 3)
    figure, axes = style.panels(title, 1 + len(resamplers), columns, 1 + 3.4 / columns)
    marks.given(axes[0], points, y)
    outcomes = [f"{terms.counted(len(X), 'row')}, as given"]
    in_view, largest_group = [points], np.bincount(y).max()
    for panel, resample in zip(axes[1:], resamplers.values(), strict=True):
        try:
            after = resample()
        except ResamplerError as error:
            reason = textwrap.fill(textwrap.shorten(f"It failed on these rows: {error}", 200), 36)
            panel.text(0.5, 0.5, reason, ha="center", va="center", fontsize=8, transform=panel.transAxes)
            outcomes.append("")
            continue
        is_removed, is_made = surplus(given, after), surplus(after, given)
        marks.given(panel, points[~is_removed], y[~is_removed])
        marks.removed(panel, points[is_removed], y[is_removed], is_removed.mean() < 0.3)
        if is_made.any():
            in_view.append(project(after.X[is_made]))
            marks.made(panel, in_view[-1], after.y[is_made])
            largest_group = max(largest_group, np.bincount(after.y[is_made]).max())
        outcomes.append(f"{is_made.sum():,} made, {is_removed.sum():,} removed")
    for panel, label, outcome in zip(axes, [name, *resamplers], outcomes, strict=True):
        plane.frame(panel, f"{style.short(label, 100 // columns)}\n{outcome}", *in_view)
    directions = "first two principal components" if X.shape[1] > 2 else "features"
    note = f"Each resampler was run once. The axes are the {directions}; outliers may lie outside."
    if largest_group > plane.MOST_DOTS:
        note += f" At most {plane.MOST_DOTS} marks of each kind are drawn, picked at random."
    return style.explained(figure, note)


def surplus(rows: Rows, others: Rows) -> np.ndarray:
    """Which rows have no counterpart among the others. A further copy has none, nor has a relabelled row.

    It is found from the rows alone, since a resampler need not keep their order or say what it did.
    """
    left, is_surplus = Counter(_identities(others)), np.empty(len(rows.y), dtype=bool)
    for position, row in enumerate(_identities(rows)):
        left[row] -= 1
        is_surplus[position] = left[row] < 0
    return is_surplus


def _identities(rows: Rows) -> list[bytes]:
    # In single precision, which some resamplers work in. Adding 0 turns −0 into 0.
    with np.errstate(over="ignore"):
        return [row.tobytes() for row in np.column_stack(rows).astype(np.float32) + np.float32(0)]
