"""Confusion matrices: what the test rows of each class were predicted as."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from imbbench import terms
from imbbench.analysis.document import UNDEFINED
from imbbench.analysis.figures import style
from imbbench.analysis.figures.request import CannotDraw, Request
from imbbench.analysis.stats.cells import repeat_counts
from imbbench.analysis.stats.scores import Scores
from imbbench.results.experiment import Pair, cell_name
from imbbench.results.record import StoredDataset

MOST_DATASETS = 3
_MOST_METHODS = 4
# Up to this many classes, methods stand side by side and a square has room for its count.
_FEW_CLASSES = 5
_MOST_CLASSES_WITH_NUMBERS = 26
# The characters that fit under one of two panels. A panel on its own has room for twice as many.
_CHARACTERS_ACROSS = 36


def confusion(request: Request) -> Iterator[Figure]:
    """A figure for each dataset or, with many classes, for each dataset and method."""
    drawn = 0
    for name in request.datasets(MOST_DATASETS):
        dataset, counts = request.results.datasets[name], _counts(request, name)
        if len(dataset.classes) <= _FEW_CLASSES:
            groups = [counts] if counts else []
        else:
            groups = [{method: matrix} for method, matrix in counts.items()]
        for group in groups:
            drawn += 1
            yield _figure(request, dataset, group)
    if not drawn:
        raise CannotDraw(
            f"no method of {request.results.name} has counts for every split. `imbbench table` says why."
        )


def _counts(request: Request, dataset: str) -> dict[Pair, np.ndarray]:
    """Of the methods that were named, or else of the best on this dataset. Repeats are averaged."""
    results, counts = request.results, {}
    best_first = Scores.of(
        results.only([dataset], results.methods), request.scores.metric, request.protocol
    ).means
    most = _MOST_METHODS if len(results.datasets[dataset].classes) <= _FEW_CLASSES else 1
    for method in request.named_methods or best_first:
        cell = cell_name(dataset, request.protocol, method)
        matrix = repeat_counts(results, cell)
        if not np.isnan(matrix).any():
            counts[method] = matrix
        if len(counts) == most and not request.named_methods:
            break
    return counts


def _figure(request: Request, dataset: StoredDataset, counts: dict[Pair, np.ndarray]) -> Figure:
    n_classes, n_methods = len(dataset.classes), len(request.results.methods)
    is_small = n_classes <= _FEW_CLASSES
    title = request.title(f"true and predicted classes on {style.short(dataset.name)}")
    if len(counts) < n_methods and not request.named_methods:
        title += f", for the best {'' if len(counts) == 1 else f'{len(counts)} '}of {n_methods} methods"
        title += f" by {request.scores.title}"
    height = 0.9 + 0.42 * n_classes if is_small else max(3, 0.7 + min(0.25, 12 / n_classes) * n_classes)
    figure, axes = style.panels(title, len(counts), 2, height, sharey=True)
    # A name that does not fit under its column is given by the number that its row has.
    names_fit = max(map(len, dataset.classes)) <= _CHARACTERS_ACROSS * (1 if is_small else 2) // n_classes
    numbers = [str(position) for position in range(1, n_classes + 1)]
    names = [style.wrapped(label, 20) if is_small else style.short(label, 34) for label in dataset.classes]
    rows = names if names_fit else [f"{name}  #{number}" for name, number in zip(names, numbers, strict=True)]
    for panel, (method, matrix) in zip(axes, counts.items(), strict=True):
        _draw_matrix(panel, matrix, is_small)
        panel.set_title(style.wrapped(method.title(request.protocol), 34 if is_small else 60))
        panel.set_xticks(range(n_classes), dataset.classes if names_fit else numbers)
        panel.set_yticks(range(n_classes), rows)
        panel.tick_params("x", length=0, labelsize=min(8, 240 / n_classes))
        panel.tick_params("y", length=0, labelsize=min(8, 600 / n_classes))
        panel.set_xlabel("predicted class" if names_fit else "predicted class, by its number")
    for panel in axes[::2]:
        panel.set_ylabel("true class")
    style.note_below(figure, _note(request, dataset))
    return figure


def _draw_matrix(panel: Axes, counts: np.ndarray, with_counts: bool) -> None:
    """Each row is shaded by its shares, since by counts the largest class would hide all the others."""
    sizes = counts.sum(axis=1, keepdims=True)
    shares = np.divide(counts, sizes, out=np.zeros_like(counts), where=sizes > 0)
    edges = np.arange(len(counts) + 1) - 0.5
    panel.pcolormesh(edges, edges, shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    panel.set_ylim(edges[-1], edges[0])
    panel.spines[:].set_visible(False)
    if len(counts) > _MOST_CLASSES_WITH_NUMBERS:
        return
    for (row, column), share in np.ndenumerate(shares):
        if not sizes[row, 0]:
            text = UNDEFINED
        elif with_counts:
            count = float(counts[row, column])
            text = f"{_percent(share)}%\n({count:,.{0 if count.is_integer() or count >= 100 else 1}f})"
        elif share > 0 or row == column:
            text = _percent(share)
        else:
            continue
        colour, size = "white" if share > 0.6 else style.BLACK, 8 if len(counts) <= 12 else 6.5
        panel.text(column, row, text, ha="center", va="center", color=colour, fontsize=size, in_layout=False)


def _percent(share: float) -> str:
    """Rounding must not hide that there were errors."""
    if 0 < share < 0.01:
        return "<1"
    return ">99" if 0.99 < share < 1 else f"{100 * share:.0f}"


def _note(request: Request, dataset: StoredDataset) -> str:
    sentences = [
        "Each square is a percentage of its true class's test rows, so the diagonal is each class's recall."
    ]
    if len(dataset.classes) <= _FEW_CLASSES:
        averaged = f", as a mean over {dataset.repeats} repeats" if dataset.repeats > 1 else ""
        sentences.append(f"The number of rows is in brackets{averaged}.")
    elif len(dataset.classes) <= _MOST_CLASSES_WITH_NUMBERS:
        sentences.append("An empty square has no rows. The classes go from the commonest to the rarest.")
    else:
        sentences.append("The darkest blue is 100%. The classes go from the commonest to the rarest.")
    if request.protocol == terms.BEFORE_SPLIT:
        sentences.append(terms.LEAK_NOTICE)
    return " ".join(sentences)
