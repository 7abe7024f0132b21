"""Each class's recall, precision and weight, for datasets with more than two classes."""

from collections.abc import Iterator, Sequence

import numpy as np

from imbbench import terms
from imbbench.analysis.document import Block, Column, Paragraph, Table, by_columns, score
from imbbench.analysis.stats.cells import ClassScores, chosen_thresholds, class_scores, sets_threshold
from imbbench.analysis.views.tables import Run, run_labels, runs_of
from imbbench.analysis.views.words import multi_class
from imbbench.results.experiment import Experiment, cell_name
from imbbench.results.record import StoredDataset

CLASS_SCORES_DEFINED = (
    "A class's recall is the share of its rows that is found. Its precision is the share of the rows predicted "
    "as that class that really are, and is n/a if there are none. Both come from the counts of all the splits "
    "together, so their means can differ a little from the means over splits."
)
_WEIGHTS_DEFINED = (
    "With more than two classes, `threshold` chooses a weight for each class on each split's training "
    "rows. A row is predicted as the class whose probability is largest after weighting."
)
# More classes than this go down the page, and the methods across it.
_MOST_CLASSES_ACROSS = 4


def class_blocks(results: Experiment, protocols: Sequence[str]) -> list[Block]:
    """A paragraph and each dataset's tables, or nothing if all have two classes."""
    runs = runs_of(results, protocols)
    tables = [table for dataset in multi_class(results) for table in _class_tables(results, dataset, runs)]
    return [Paragraph(CLASS_SCORES_DEFINED), *tables] if tables else []


def _class_tables(results: Experiment, dataset: StoredDataset, runs: list[Run]) -> Iterator[Table]:
    labels = run_labels(runs)
    caption = CLASS_SCORES_DEFINED + (f" {terms.PROTOCOLS_DEFINED}" if labels[1:] else "")
    # By run, then recall or precision, then class.
    values = np.array([class_scores(results, cell_name(dataset.name, run[1], run[0])) for run in runs])
    if len(dataset.classes) <= _MOST_CLASSES_ACROSS:
        columns = [
            (f"'{label}'\n{name}", list(map(score, values[:, kind, position])))
            for position, label in enumerate(dataset.classes)
            for kind, name in enumerate(ClassScores._fields)
        ]
        title = f"{dataset.name}: each class's recall and precision"
        yield by_columns(title, [*labels, *columns], len(labels), caption)
        return
    names = [", ".join(map(str, parts)) for parts in zip(*(entries for _, entries in labels), strict=True)]
    sizes = [("class", dataset.classes), ("rows", [f"{size:,}" for size in dataset.class_sizes])]
    for kind, name in enumerate(ClassScores._fields):
        columns = [(title, list(map(score, row))) for title, row in zip(names, values[:, kind], strict=True)]
        yield by_columns(f"{dataset.name}: each class's {name}", [*sizes, *columns], caption=caption)


def weight_blocks(results: Experiment) -> list[Block]:
    """The weight that each class got from the methods that set a `threshold`, or nothing if there are none."""
    methods = [method for method in results.methods if sets_threshold(results, method)]
    tables = []
    for dataset in multi_class(results) if methods else ():
        columns: list[Column] = [("class", dataset.classes)]
        for method in methods:
            weights = chosen_thresholds(results, cell_name(dataset.name, terms.IN_FOLD, method))
            medians = np.median(weights, axis=0) if weights.size else np.full(len(dataset.classes), np.nan)
            columns.append((str(method), [score(median, spec=".3g") for median in medians]))
        title = f"{dataset.name}: each class's weight, as the median over the splits"
        tables.append(by_columns(title, columns, caption=_WEIGHTS_DEFINED))
    return [Paragraph(_WEIGHTS_DEFINED), *tables] if tables else []
