"""Add a test file's rows to a training file's dataset, as its one split."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench.data.assemble import leave_out_unlabelled
from imbbench.data.conform import Conformer, select_features
from imbbench.data.dataset import Dataset
from imbbench.data.io.reader import join
from imbbench.data.io.request import Request
from imbbench.data.labels import class_codes
from imbbench.data.new_rows import extra_column, new_chunks
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.categories import match_categories, with_categories_of
from imbbench.data.parsing.spelling import quoted
from imbbench.data.parsing.table import Table
from imbbench.data.parsing.times import read_times
from imbbench.data.schema import Column
from imbbench.errors import InputError, suggest
from imbbench.terms import listed

_PURPOSE = "as in the training file, which a test file needs (`imbbench predict` scores rows without labels)"


def add_test_file(
    training: Dataset, training_table: Table, test: Path | Table, options: ReadOptions
) -> Dataset:
    """Categories that only the test file has come after the training file's."""
    names = tuple(name for name in (training.target, training.time_column) if name is not None)
    whole = (
        test
        if isinstance(test, Table)
        else join(new_chunks(test, Request(options, training.schema, names)))[0]
    )
    cells = whole.cells[[extra_column(whole, name, _PURPOSE) for name in names]].set_axis(names, axis=1)
    table, extras = select_features(training.schema, whole), replace(whole, cells=cells, notes=[])
    y, labelled = _read_labels(training, extras, training.target in training_table.nominal)
    table.cells = table.cells[labelled]
    schema = with_categories_of(training.schema, table)
    X, tally = Conformer(schema, lambda: [table], options.date_order).conform(table)
    notes = [*tally.notes, *extras.notes]
    widened = {
        new.name: new.categories[len(old.categories) :]
        for old, new in zip(training.schema.columns, schema.columns, strict=True)
        if new != old
    }
    if widened:
        examples = (f"{len(new):,} in {name!r} (such as {quoted(new[0])})" for name, new in widened.items())
        notes.append(f"It has categories that the training file lacks: {listed(examples)}.")
    size = len(training.y)
    return replace(
        training,
        X=pd.concat([training.X.astype({name: X[name].dtype for name in widened}), X], ignore_index=True),
        y=np.concatenate([training.y, y]),
        rows=np.concatenate([training.rows, np.flatnonzero(labelled)]),
        times=_join_times(training_table, extras, training.time_column, options),
        partitions=((np.arange(size), size + np.arange(len(y))),),
        has_test_file=True,
        schema=schema,
        notes=(*training.notes, *(f"Test file: {note}" for note in notes)),
    )


def _read_labels(training: Dataset, table: Table, as_written: bool) -> tuple[np.ndarray, np.ndarray]:
    """`y`, and which rows have a label. The others are taken out of `table`."""
    column = Column(training.target, "category", training.labels, as_written)
    labels, unknown = match_categories(table, column, training.schema)
    if unknown:
        label = next(iter(unknown))
        place = table.place(int((labels.codes == len(training.labels)).argmax()), training.target)
        raise InputError(
            f"{place}: the training file has no label {quoted(label)}. {suggest(label, training.labels)} "
            "Write the labels alike in both files."
        )
    labelled = labels.codes >= 0
    if not labelled.any():
        raise InputError(
            f"{table.source}, column {training.target!r}: no row has a label, so nothing can be tested. "
            "To score rows without labels, use `imbbench predict`."
        )
    if not labelled.all():
        leave_out_unlabelled(table, training.target, labelled)
    y = class_codes(training.labels, training.classes, training.schema.positive)[labels.codes[labelled]]
    if y.min() == y.max():
        raise InputError(
            f"{table.source}, column {training.target!r}: every row is of the class "
            f"{quoted(training.classes[y[0]])}, and a test needs two classes. Add rows of another."
        )
    return y, labelled


def _join_times(training: Table, test: Table, name: str | None, options: ReadOptions) -> np.ndarray | None:
    if name is None:
        return None
    earlier, trained = read_times(training, name, options)
    later, column = read_times(test, name, options, trained)
    if trained.kind != column.kind:
        raise InputError(
            f"{test.source}, column {name!r}: one file has dates here and the other plain numbers. "
            "Write the times alike in both."
        )
    last, first = int(earlier.argmax()), int(later.argmin())
    if earlier[last] > later[first]:
        raise InputError(
            f"{training.place(last, name)}: this training row ({training.cells[name].iloc[last]}) is later "
            f"than {test.row_word} {test.cells.index[first]} of {test.source} "
            f"({test.cells[name].iloc[first]}), so a model would learn from the future. Split the files at "
            "one point in time, or remove `time`."
        )
    return np.concatenate([earlier, later])
