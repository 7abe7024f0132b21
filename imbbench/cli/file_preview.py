"""What `imbbench datasets FILE` shows: the dataset that a run would read from the file."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from imbbench.analysis.document import Block, Bullets, Entry, Heading, Item, Paragraph, Table
from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics.checks import column_warnings
from imbbench.data.diagnostics.difficulty import MOST_CATEGORIES, measure_difficulty, minority_classes
from imbbench.data.labels import with_counts
from imbbench.data.parsing.spelling import quoted
from imbbench.data.schema import Column
from imbbench.terms import ROW_TYPES, ROW_TYPES_DEFINED, counted, listed

_MOST_COLUMNS = 200


def preview(dataset: Dataset) -> list[Block]:
    columns = dataset.schema.columns
    rows = [_column_row(column, dataset.X[column.name]) for column in columns[:_MOST_COLUMNS]]
    blocks: list[Block] = [
        Heading(dataset.name),
        Bullets("", [Item(fact) for fact in _facts(dataset)]),
        Table("Features", ["column", "kind", "gaps", "values"], rows),
    ]
    if len(columns) > len(rows):
        blocks.append(Paragraph(f"Only the first {len(rows)} of {len(columns):,} features are shown."))
    blocks.append(Bullets("Minority rows", [Item(fact) for fact in _difficulty(dataset)]))
    warnings = [*dataset.warnings, *column_warnings(dataset)]
    for title, texts in (("Notes", dataset.notes), ("Warnings", warnings)):
        if texts:
            blocks.append(Bullets(title, [Item(text) for text in texts]))
    return blocks


def _facts(dataset: Dataset) -> Iterator[str]:
    sizes = np.bincount(dataset.y, minlength=2).tolist()
    yield f"The table has {counted(len(dataset.y), 'row')} and {counted(dataset.X.shape[1], 'feature')}."
    yield f"The labels are in the column {dataset.target!r}."
    if len(sizes) > 2:
        yield f"There are {len(sizes)} classes: {with_counts(dict(zip(dataset.classes, sizes, strict=True)))}."
    else:
        negative, positive = map(quoted, dataset.classes)
        yield (
            f"The positive class is {positive}, with {counted(sizes[1], 'row')} "
            f"({sizes[1] / len(dataset.y):.1%}). The negative class is {negative}, with {sizes[0]:,}."
        )
    if dataset.time_column is not None:
        yield f"The column {dataset.time_column!r} puts the rows in order of time."
    if dataset.groups is not None:
        yield f"The rows form {counted(len(np.unique(dataset.groups)), 'group')}, which no split parts."
    if dataset.partitions and dataset.has_test_file:
        train, test = dataset.partitions[0]
        yield f"The training file gives {counted(len(train), 'row')}, and the test file {len(test):,}."
    elif dataset.partitions:
        yield f"The folder gives {counted(len(dataset.partitions), 'fold')}."


def _difficulty(dataset: Dataset) -> Iterator[str]:
    difficulty = measure_difficulty(dataset)
    if difficulty is None:
        yield (
            "Their types are not given. That needs six rows, and a column of numbers, of dates or of at most "
            f"{MOST_CATEGORIES} categories."
        )
        return
    classes = listed(quoted(dataset.classes[code]) for code in minority_classes(dataset.y))
    rows = f"the {counted(difficulty.minority, 'row')}"
    if difficulty.judged < difficulty.minority:
        rows = f"a random {difficulty.judged:,} of {rows}"
    shares = listed(
        f"{share:.0%} are {name}" for name, share in zip(ROW_TYPES, difficulty.shares, strict=True)
    )
    yield f"Of {rows} of {classes}, {shares}. The overlap is {difficulty.overlap:.0%}."
    yield ROW_TYPES_DEFINED
    if difficulty.ignored_columns:
        yield (
            f"The distance between rows leaves out {listed(map(repr, difficulty.ignored_columns))}, "
            f"with more than {MOST_CATEGORIES} categories."
        )


def _column_row(column: Column, cells: pd.Series) -> list[Entry]:
    if not cells.count():
        values = "none"
    elif column.kind == "category":
        values = listed(map(quoted, cells.value_counts().index), 3)
    elif column.kind == "date":
        values = f"{cells.min():%Y-%m-%d} to {cells.max():%Y-%m-%d}"
    else:
        values = f"{cells.min():.8g} to {cells.max():.8g}"
    return [column.name, column.kind, f"{cells.isna().sum():,}", values]
