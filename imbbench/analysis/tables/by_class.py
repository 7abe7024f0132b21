"""Tables of each class's recall and precision, for datasets with more than two classes."""

from collections.abc import Iterator, Sequence

import numpy as np

from imbbench import terms
from imbbench.analysis.classes import multi_class
from imbbench.analysis.document import Block, Entry, Paragraph, Table, number
from imbbench.analysis.summary import ClassScores, class_scores
from imbbench.analysis.tables.view import ScoreView, Variant
from imbbench.analysis.thresholds import chosen_thresholds, sets_threshold
from imbbench.results.description import StoredDataset
from imbbench.results.experiment import Experiment, cell_name

CLASS_SCORES_DEFINED = (
    "A class's recall is the share of its rows that is found. Its precision is the share of the rows predicted "
    "as that class that really are, and is n/a if there are none. Both come from the counts of all the splits "
    "together, so their means can differ a little from the means over splits."
)
# More classes than this go down the page, and the methods across it.
_MOST_CLASSES_ACROSS = 4


def class_blocks(view: ScoreView) -> list[Block]:
    """A paragraph and each dataset's tables, or nothing if all have two classes."""
    tables = [table for dataset in multi_class(view.results) for table in _class_tables(view, dataset)]
    return [Paragraph(CLASS_SCORES_DEFINED), *tables] if tables else []


def _class_tables(view: ScoreView, dataset: StoredDataset) -> Iterator[Table]:
    caption = f"{CLASS_SCORES_DEFINED} {view.protocols_defined}".strip()
    scores = [
        class_scores(view.results, cell_name(dataset.name, protocol, method))
        for method, protocol in view.variants
    ]
    rows: list[list[Entry]]
    if len(dataset.classes) <= _MOST_CLASSES_ACROSS:
        labels = view.labels("method")
        header = [
            *labels,
            *(f"'{label}'\n{name}" for label in dataset.classes for name in ClassScores._fields),
        ]
        rows = [
            [*view.labels(str(method), protocol), *map(number, np.column_stack(each).ravel())]
            for (method, protocol), each in zip(view.variants, scores, strict=True)
        ]
        yield Table(
            f"{dataset.name}: each class's recall and precision", header, rows, len(labels), caption=caption
        )
        return
    header = ["class", "rows", *map(_variant_title, view.variants)]
    for name, by_variant in zip(ClassScores._fields, zip(*scores, strict=True), strict=True):
        rows = [
            [label, f"{size:,}", *map(number, values)]
            for label, size, *values in zip(dataset.classes, dataset.class_sizes, *by_variant, strict=True)
        ]
        yield Table(f"{dataset.name}: each class's {name}", header, rows, caption=caption)


def _variant_title(variant: Variant) -> str:
    method, protocol = variant
    return str(method) if protocol == terms.IN_FOLD else f"{method}, {terms.PROTOCOL_TITLES[protocol]}"


def weight_blocks(results: Experiment) -> list[Block]:
    """The weight that each class got from the methods that set a `threshold`, or nothing if there are none."""
    methods = [method for method in results.methods if sets_threshold(results, method)]
    if not methods or not multi_class(results):
        return []
    blocks: list[Block] = [
        Paragraph(
            "With more than two classes, `threshold` chooses a weight for each class on each split's training "
            "rows. A row is predicted as the class whose probability is largest after weighting."
        )
    ]
    for dataset in multi_class(results):
        columns = [
            _medians(
                chosen_thresholds(results, cell_name(dataset.name, terms.IN_FOLD, method)), dataset.classes
            )
            for method in methods
        ]
        rows: list[list[Entry]] = [list(row) for row in zip(dataset.classes, *columns, strict=True)]
        title = f"{dataset.name}: each class's weight, as the median over the splits"
        blocks.append(Table(title, ["class", *map(str, methods)], rows))
    return blocks


def _medians(weights: np.ndarray, classes: Sequence[str]) -> list[str]:
    medians = np.median(weights, axis=0) if weights.size else np.full(len(classes), np.nan)
    return [number(median, ".3g") for median in medians]
