"""A dataset before and after each resampler, with the rows that it made and removed."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout
from io import StringIO
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.figure import Figure

from imbbench import terms
from imbbench.analysis.figures import plane, style
from imbbench.analysis.figures.class_marks import MOST_DOTS, ClassMarks, thinned
from imbbench.analysis.figures.request import CannotDraw, Drawn, Request, Unsuited, numbered
from imbbench.analysis.figures.row_changes import change_between
from imbbench.data.dataset import Dataset
from imbbench.results.experiment import Experiment, cell_name

if TYPE_CHECKING:
    from imbbench.analysis.figures.run_inputs import RunInputs

_MOST_DATASETS, _MOST_RESAMPLERS = 3, 8
_MOST_ROWS_FOR_THE_PLANE = 5000


def resampling(request: Request) -> Iterator[Drawn]:
    results = request.results
    labels = _resamplers(request)
    if not labels:
        raise Unsuited(f"{results.name} has no resampler.")
    from imbbench.analysis.figures.run_inputs import NeedsConfig, RunInputs

    inputs = RunInputs(request)
    imported = [label for label in labels if not inputs.has_resampler(label)]
    labels = [label for label in labels if label not in imported]
    own_files, drawn = [], 0
    for name in request.datasets(_MOST_DATASETS):
        try:
            dataset = inputs.dataset(name)
        except NeedsConfig:
            own_files.append(name)
            continue
        if labels:
            drawn += 1
            yield numbered("resampling", drawn), _figure(request, inputs, name, dataset, labels)
    lacking = {"the code": imported, "the rows": own_files}
    if what := [f"{part} of {terms.listed(names, 3)}" for part, names in lacking.items() if names]:
        raise CannotDraw(inputs.why_missing(", or ".join(what)))


def _resamplers(request: Request) -> list[str]:
    """In the config's order. Of too many, the control comes first, and then one value of each sweep."""
    methods = [method for method in request.named_methods or request.results.methods if method.resamples]
    labels = list(dict.fromkeys(method.resampler for method in methods))
    controls = [each.resampler for each in methods if request.control in (each.resampler, str(each))]
    one_of_each = {request.results.run.resamplers[label].family: label for label in reversed(labels)}
    kept = list(dict.fromkeys([*controls, *sorted(one_of_each.values(), key=labels.index), *labels]))
    return sorted(kept[:_MOST_RESAMPLERS], key=labels.index)


def _figure(request: Request, inputs: "RunInputs", name: str, dataset: Dataset, labels: list[str]) -> Figure:
    from imbbench.model.matrix import to_matrix
    from imbbench.model.resample import ResamplerError
    from imbbench.model.training import TrainingSet

    data, design = to_matrix(dataset), inputs.design
    if dataset.has_test_file and dataset.partitions:
        data = data.take(dataset.partitions[0][0])
    seeds = design.model_seeds(repeat=0, fold=0)
    X = TrainingSet(data, design.preparation, None, seeds).resampled({}).X
    project = plane.fit(np.nan_to_num(thinned(X, _MOST_ROWS_FOR_THE_PLANE)))
    points = project.transform(np.nan_to_num(X))
    count = 1 + len(labels)
    columns = 2 if count in (2, 4) else 3
    title = f"{request.results.name}: {name} before and after resampling"
    figure, axes = style.panels(title, count, columns, 2.7 if columns == 2 else 2.2)
    marks = ClassMarks(dataset.classes, data.y)
    marks.draw_given(axes[0], points, np.zeros(len(X), dtype=bool))
    titles = [f"{style.short(name, 34)}\n{terms.counted(len(X), 'row')}, as given"]
    in_view, largest_group = [points], np.bincount(data.y).max()
    for panel, label in zip(axes[1:], labels, strict=True):
        spec = inputs.resampler(label, dataset)
        try:
            with redirect_stdout(
                StringIO()
            ):  # What a user's method prints must not mix with the list of files.
                training = TrainingSet(data, design.preparation, spec.recipe, seeds)
                after = training.resampled(_usual_choice(request.results, name, label, spec.candidates))
        except ResamplerError as error:
            reason = textwrap.fill(textwrap.shorten(f"It failed on these rows: {error}", 200), 36)
            panel.text(0.5, 0.5, reason, ha="center", va="center", fontsize=8, transform=panel.transAxes)
            titles.append(f"{style.short(label, 34)}\n")
            continue
        change = change_between(X, data.y, after.X, after.y)
        marks.draw_given(panel, points, change.is_removed)
        if len(change.made):
            in_view.append(project.transform(np.nan_to_num(change.made)))
            marks.draw_made(panel, in_view[-1], change.made_y)
            largest_group = max(largest_group, np.bincount(change.made_y).max())
        titles.append(
            f"{style.short(label, 34)}\n{len(change.made):,} made, {change.is_removed.sum():,} removed"
        )
    for panel, text in zip(axes, titles, strict=True):
        plane.frame(panel, text, *in_view)
    style.legend_below(figure, 5, _note(X.shape[1], largest_group > MOST_DOTS))
    return figure


def _usual_choice(
    results: Experiment, dataset: str, label: str, candidates: list[dict[str, Any]]
) -> dict[str, Any]:
    """For a tuned resampler, the parameters that the run chose most often."""
    from imbbench.model.recipe import described

    counts = Counter(
        json.dumps(
            {key.partition(".")[2]: value for key, value in chosen.items() if key.startswith("resampler.")}
        )
        for method in results.methods
        if method.resampler == label
        for chosen in results.chosen(cell_name(dataset, terms.IN_FOLD, method))
    )
    for text, _ in counts.most_common():
        if stored := json.loads(text):
            # A stored value is plain data. Where it describes a method, only the config's own candidate is built.
            return next((each for each in candidates if described(each) == stored), stored)
    return candidates[0]


def _note(n_columns: int, is_thinned: bool) -> str:
    axes = "first two principal components" if n_columns > 2 else "features"
    note = f"Each resampler was run once. The axes are the {axes}; outliers may lie outside."
    if is_thinned:
        note += (
            f" At most {MOST_DOTS} given, made and removed rows of each class are drawn, picked at random."
        )
    return note
