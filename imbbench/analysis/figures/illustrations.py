"""Pictures of how the papers' methods work. Each is fitted on a whole dataset, and yields no score."""

import warnings
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.svm import SVC

from imbbench import methods
from imbbench.analysis.figures import plane, style
from imbbench.analysis.figures.request import Request, Unsuited
from imbbench.analysis.figures.rows import Rows, prepared

_MARKS = plane.ClassMarks(["majority", "minority"])
_CENTRES: dict[str, Any] = {"color": style.BLACK, "marker": "x", "s": 22, "linewidths": 1, "zorder": 5}
_CIRCLES: dict[str, Any] = {"s": 55, "facecolors": "none", "edgecolors": style.BLACK, "linewidths": 0.7}
_MOST_BINS = 8


def _params_of(request: Request, name: str) -> dict[str, Any]:
    """The plain parameters that the run gave a method."""
    run = request.results.run
    for part in (*run.resamplers.values(), *run.classifiers.values()):
        if part.name == name:
            nested = {key for key, value in part.params.items() if isinstance(value, dict) or "__" in key}
            return {key: value for key, value in part.params.items() if key not in nested}
    raise Unsuited(f"it shows how {name} works, which {request.results.name} does not use.")


def _rows(request: Request, most: int) -> dict[str, Rows]:
    return {name: prepared(request, name) for name in request.with_two_classes(most).datasets()}


def clustering(request: Request) -> Iterator[Figure]:
    sampler = methods.FCMUnderSampler(**{"random_state": 0} | _params_of(request, "fcm"))
    datasets = _rows(request, 4)
    title = "The data before and after fuzzy c-means, on two principal components"
    figure, axes = style.panels(title, 2 * len(datasets), 2, 2)
    for (name, (X, y)), before, after in zip(datasets.items(), axes[::2], axes[1::2], strict=True):
        with warnings.catch_warnings(action="ignore", category=methods.MethodNote):
            X_new, y_new = sampler.fit_resample(X, y)
        project = plane.projection(X)
        points, centres = project(X), project(X_new[y_new == 0])
        _MARKS.given(before, points, y, len(y))
        _MARKS.given(after, points[y == 1], y[y == 1], len(y))
        plane.dots(after, centres, label="centres that replace the majority", **_CENTRES)
        plane.frame(before, f"{name}: {(y == 0).sum():,} majority rows", points)
        plane.frame(after, f"{name}: {len(centres):,} centres", points)
    yield style.explained(figure)


def svm_errors(request: Request) -> Iterator[Figure]:
    results = request.results
    _params_of(request, "wsvm")
    flat = [dataset.name for dataset in results.run.datasets if dataset.features == 2 and dataset.synthetic]
    if not flat:
        raise Unsuited(f"it needs a synthetic dataset with two features, and {results.name} has none.")
    X, y = prepared(request, flat[0])
    title = f"SVM and WSVM, fitted on all {len(y)} rows of {flat[0]}, with their errors there"
    figure, axes = style.panels(title, 4, 2, 2.8)
    grid = np.meshgrid(*np.linspace(X.min(axis=0) - 0.3, X.max(axis=0) + 0.3, 120).T)
    models = product(("linear", "rbf"), {"SVM": SVC, "WSVM": methods.WeightedSVC}.items())
    for panel, (kernel, (label, cls)) in zip(axes, models, strict=True):
        model = cls(kernel=kernel).fit(X, y)
        wrong = model.predict(X) != y
        margin = model.decision_function(np.reshape(grid, (2, -1)).T).reshape(grid[0].shape)
        if margin.min() < 0 < margin.max():
            panel.contour(*grid, margin, [0], colors=style.GREY, linewidths=1).set_label("")
        _MARKS.given(panel, X, y)
        plane.dots(panel, X[wrong], label="misclassified", **_CIRCLES)
        errors = f"{wrong.sum()} errors, {(wrong & (y == 1)).sum()} of them minority rows"
        panel.set(title=f"{label}, {kernel}: {errors}", xticks=[], yticks=[])
    yield style.explained(figure)


def bins(request: Request) -> Iterator[Figure]:
    _params_of(request, "akmeans")
    name, (X, y) = next(iter(_rows(request, 1).items()))
    points = plane.projection(X)(X)
    model = methods.PartitionEnsembleClassifier(partition="akmeans", random_state=0).fit(points, y)
    n_bins = len(model.bins_)
    shown = [*range(min(n_bins, _MOST_BINS) - 1), n_bins - 1]
    title = f"Ak-means on two principal components of {name}: the centroids, and {len(shown)} of the {n_bins} bins"
    figure, (first, *others) = style.panels(title, 1 + len(shown), 3, 1.9)
    _MARKS.given(first, points, y)
    plane.dots(first, model.centroids_, label="centroid", **_CENTRES)
    plane.frame(first, "centroids", points)
    for panel, index in zip(others, shown, strict=True):
        _MARKS.given(panel, points, y)
        members = points[model.bins_[index]]
        plane.dots(panel, members, color="#003a5d", marker="s", s=12, zorder=3, label="in this bin")
        plane.dots(panel, model.centroids_[index : index + 1], label="centroid", **_CENTRES)
        is_rest = index == len(model.centroids_)
        plane.frame(panel, "the rows that none took" if is_rest else f"bin {index + 1}", points)
    yield style.explained(figure)


def decision_graph(request: Request) -> Iterator[Figure]:
    peaks, params = methods.DensityPeaks(), _params_of(request, "dpcr")
    peaks.set_params(**{key: params[key] for key in params.keys() & peaks.get_params()})
    datasets = _rows(request, 9)
    figure, axes = style.panels("The ρ–δ decision graph of each majority class", len(datasets), 3, 2.1)
    marks = plane.ClassMarks(["majority row", "noise (ρ = 1)"])
    for panel, (name, (X, y)) in zip(axes, datasets.items(), strict=True):
        peaks.fit(X[y == 0])
        marks.given(panel, np.column_stack([peaks.rho_, peaks.delta_]), (peaks.rho_ == 1).astype(int), len(y))
        panel.set(title=style.short(name, 30), xlabel="density ρ", ylabel="distance δ")
    yield style.explained(figure)
