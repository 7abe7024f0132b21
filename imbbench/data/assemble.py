"""From a table of any format to a dataset: every option that is not about the file itself applies here."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset, Partitions, kept_partitions
from imbbench.data.features import read_features
from imbbench.data.io.files import Request
from imbbench.data.io.reader import join
from imbbench.data.labels import choose_classes, class_codes, read_labels
from imbbench.data.new_rows import Conformer, match_labels, new_chunks, select_features
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.categories import with_categories_of
from imbbench.data.parsing.dates import (
    conform_dates,
    cycle_days,
    order_in_file,
    plain_dates,
    read_dates,
    within_cycle,
)
from imbbench.data.parsing.numbers import holds_numbers, is_numeric, number_block, plain_numbers, read_numbers
from imbbench.data.parsing.spelling import BLANK_MARKS, MARKS_AMONG_TEXT, caseless, quoted
from imbbench.data.parsing.table import Table, TextColumn, match_column
from imbbench.data.schema import Column
from imbbench.errors import InputError
from imbbench.terms import counted, listed

_PLAIN_ID = r"[A-Za-z_-]*[0-9][A-Za-z0-9_-]*"
_NAMES_OF_LABELS = frozenset({"label", "labels", "class", "target", "outcome"})
_REMEDY = ", or delete the row, since every row needs a time"


def assemble(name: str, table: Table, options: ReadOptions, partitions: Partitions | None = None) -> Dataset:
    target, group_column, time_column, features = _assign_roles(table, options)
    labels = read_labels(table, target, options)
    labelled = _leave_out_unlabelled(table, target, labels.codes)
    labels = labels[labelled]
    X, schema = read_features(table, features, options)
    classes, positive = choose_classes(table, target, labels, options.positives)
    every_label = tuple(labels.categories)
    times, has_dates = None, False
    if time_column is not None:
        times, column = read_times(table, time_column, options)
        has_dates = column.kind == "date"
        kept = {match_column(name, list(table.cells)) for name in set(options.keep) - set(options.drop)}
        days = cycle_days(times.view("M8[us]")) if has_dates and time_column in kept else 0
        if days and np.ptp(folded := within_cycle(times.view("M8[us]"), days)):
            X[time_column] = folded
            schema = replace(schema, columns=(*schema.columns, replace(column, cycle_days=days)))
            parts = "weekday and hour" if days > 1 else "hour"
            table.notes.append(
                f"Models learn from the {parts} of {time_column!r}, so new rows need that column."
            )
    return Dataset(
        name=name,
        X=X,
        y=class_codes(every_label, classes, positive)[labels.codes],
        positive=classes[-1],
        origin=name,
        groups=None if group_column is None else _read_groups(table, group_column, options),
        group_column=group_column,
        partitions=kept_partitions(partitions, labelled),
        target=target,
        classes=classes,
        labels=every_label,
        times=times,
        time_column=time_column,
        has_dates=has_dates,
        gap=options.gap_length(table.source, has_dates),
        rows=np.flatnonzero(labelled),
        schema=replace(schema, target=target, labels=every_label, positive=positive),
        notes=tuple(table.notes),
    )


def _assign_roles(table: Table, options: ReadOptions) -> tuple[str, str | None, str | None, list[str]]:
    """The label column, the groups column, the time column and the feature columns."""
    names, find = list(table.cells.columns), table.find
    nominal = {find(wanted, "nominal") for wanted in options.nominal}
    kept = {find(wanted, "keep") for wanted in options.keep if wanted != "*"}
    table.nominal |= nominal
    groups = None if options.groups is None else find(options.groups, "groups")
    time = None if options.time is None else find(options.time, "time")
    taken = {find(wanted, "drop") for wanted in options.drop} | {groups, time}
    target = table.target if options.target is None else find(options.target, "target")
    if target is not None and target in taken:
        raise InputError(
            f"{table.source}: column {target!r} holds the labels, so it cannot be in `drop`, `groups` or "
            "`time`. Remove it there, or name another column with `target`."
        )
    for name, reason in table.unused.items():
        if name != target and name not in taken | nominal | kept:
            table.notes.append(f"Left out {name!r}: {reason}. `keep` changes that.")
            taken.add(name)
    free = [name for name in names if name not in taken]
    if len(free) < 2:
        raise InputError(
            f"{table.source}: a label column and a feature are needed, but the columns left are: "
            f"{listed(map(repr, free)) or 'none'}. Add columns to the file, or list fewer under `drop`."
        )
    if target is None:
        *others, target = [name for name in free if name not in table.unused] or free
        for name in others:
            if caseless(name) in _NAMES_OF_LABELS and caseless(target) not in _NAMES_OF_LABELS:
                question = f"are the labels in the column {name!r}, or in the last column, {target!r}?"
                raise InputError(f"{table.source}: {question} Name the one with `target`.")
    return target, groups, time, [name for name in free if name != target]


def _leave_out_unlabelled(table: Table, target: str, codes: np.ndarray) -> np.ndarray:
    """Which rows have a label. The others are taken out of `table`."""
    if not (labelled := codes >= 0).any():
        remedy = "Name the label column with `target`. To score rows without labels, use `imbbench predict`."
        raise InputError(f"{table.source}, column {target!r}: no row has a label. {remedy}")
    if len(rows := table.cells.index[~labelled]):
        left_out = f"Left out {counted(len(rows), 'row')} without a label in {target!r}"
        table.notes.append(f"{left_out}: {table.row_word} {listed(rows)}.")
        table.cells = table.cells[labelled]
    return labelled


def _read_groups(table: Table, name: str, options: ReadOptions) -> np.ndarray:
    """Numbered by first appearance, so that the splits do not depend on how a format stores the ids."""
    as_written = name in table.nominal
    codes, ids = pd.factorize(table.cells[name])
    # There can be so many ids that a look at each would outlast the reading, and most need no tidying.
    if ids.dtype == "str" and not options.missing and ids.str.fullmatch(_PLAIN_ID).all():
        codes = codes if as_written else np.append(ids.str.lower().factorize()[0], -1)[codes]
    elif options.missing or not is_numeric(ids.dtype):
        column = TextColumn(table, name, options.missing)
        words = pd.Series(column.texts if as_written else column.caseless, dtype=object)
        marks = BLANK_MARKS if as_written else MARKS_AMONG_TEXT
        codes = pd.factorize(words.mask(words.isin(marks)).iloc[column.codes])[0]
    _refuse_gaps(table, name, codes < 0, "group")
    return codes


def _refuse_gaps(table: Table, name: str, gaps: np.ndarray, what: str) -> None:
    if gaps.any():
        fault = f"the row has no {what} ({counted(int(gaps.sum()), 'such row')})"
        raise table.error(int(gaps.argmax()), name, f"{fault}. Give every row one, or delete those without.")


def read_times(
    table: Table, name: str, options: ReadOptions, trained: Column | None = None
) -> tuple[np.ndarray, Column]:
    """Plain numbers as they are, or dates as microseconds from 1970; and how they were read."""
    missing, column = options.missing, Column(name, "number")
    order_of = order_in_file(lambda: [table], [name], options.date_order)
    if trained and trained.kind == "date":
        values, column = conform_dates(table, trained, missing, order_of, _REMEDY), trained
    elif (numbers := plain_numbers(table, name)) is not None:
        if numbers.dtype.kind == "i" and not (missing or numbers.hasnans):
            return numbers.to_numpy(np.int64), column  # floats would round a count of nanoseconds
        values = number_block(table, numbers.to_frame(name), missing)[:, 0]
    elif not trained and (plain := plain_dates(table, name, missing)):
        values, column = plain
    elif holds_numbers(text := TextColumn(table, name, missing)) or trained:
        values = number_block(table, pd.DataFrame({name: read_numbers(text, _REMEDY)[0]}), missing)[:, 0]
    else:
        values, column = read_dates(text, order_of, None, _REMEDY)
    _refuse_gaps(table, name, pd.isna(values), "time")
    return values.astype(np.int64) if column.kind == "date" else values, column


def add_test_file(
    training: Dataset, training_table: Table, test: Path | Table, options: ReadOptions
) -> Dataset:
    """Categories that only the test file has come after the training file's."""
    target, schema = training.target, training.schema
    roles = {target: "target"} | ({training.time_column: "time"} if training.time_column else {})
    if not isinstance(test, Table):
        test = join(new_chunks(test, Request(options, schema, tuple(roles))))[0]
    if match_column(target, list(test.cells)) is None:
        raise InputError(
            f"{test.source}: it has no column {target!r}. Without labels, use `imbbench predict`."
        )
    cells = test.cells[[test.find(*role) for role in roles.items()]].set_axis(list(roles), axis=1)
    table, extras = select_features(schema, test), replace(test, cells=cells, notes=[])
    codes = match_labels(extras, target, schema, target in training_table.nominal, "Write the labels alike.")
    labelled = _leave_out_unlabelled(extras, target, codes)
    y = class_codes(training.labels, training.classes, schema.positive)[codes[labelled]]
    if y.min() == y.max():
        fault = f"every row is of the class {quoted(training.classes[y[0]])}, and a test needs two classes"
        raise InputError(f"{test.source}, column {target!r}: {fault}. Add rows of another.")
    table.cells = table.cells[labelled]
    schema = with_categories_of(training.schema, table)
    X, tally = Conformer(schema, lambda: [table], options.date_order).conform(table)
    notes = [*tally.notes, *extras.notes]
    pairs = zip(training.schema.columns, schema.columns, strict=True)
    widened = {new.name: new.categories[len(old.categories) :] for old, new in pairs if new != old}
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


def _join_times(training: Table, test: Table, name: str | None, options: ReadOptions) -> np.ndarray | None:
    if name is None:
        return None
    earlier, trained = read_times(training, name, options)
    later = read_times(test, name, options, trained)[0]
    last, first = int(earlier.argmax()), int(later.argmin())
    if earlier[last] > later[first]:
        tested = (
            f"{test.row_word} {test.cells.index[first]} of {test.source} ({test.cells[name].iloc[first]})"
        )
        fault = f"this training row ({training.cells[name].iloc[last]}) is later than {tested}"
        remedy = "Split the files at one point in time, or remove `time`."
        raise training.error(last, name, f"{fault}, so a model would learn from the future. {remedy}")
    return np.concatenate([earlier, later])
