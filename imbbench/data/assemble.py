"""From a table of any format to a dataset: every option that is not about the file itself applies here."""

from dataclasses import replace

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset, Partitions
from imbbench.data.features import read_features
from imbbench.data.labels import choose_classes, class_codes, read_labels
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.numbers import is_numeric
from imbbench.data.parsing.spelling import BLANK_MARKS, MARKS_AMONG_TEXT, caseless
from imbbench.data.parsing.table import Table, find_column
from imbbench.data.parsing.text_column import TextColumn
from imbbench.data.parsing.times import read_times
from imbbench.errors import InputError
from imbbench.terms import counted, listed

_PLAIN_ID = r"[A-Za-z_-]*[0-9][A-Za-z0-9_-]*"
_NAMES_OF_LABELS = frozenset({"label", "labels", "class", "target", "outcome"})


def assemble(name: str, table: Table, options: ReadOptions, partitions: Partitions | None = None) -> Dataset:
    target, group_column, time_column, features = _assign_roles(table, options)
    labels = read_labels(table, target, options)
    labelled = labels.codes >= 0
    if not labelled.all():
        leave_out_unlabelled(table, target, labelled)
        labels = labels[labelled]
        if partitions:
            moved = np.cumsum(labelled) - 1
            partitions = tuple((moved[a[labelled[a]]], moved[b[labelled[b]]]) for a, b in partitions)
    X, schema = read_features(table, features, options)
    classes, positive = choose_classes(table, target, labels, options.positives)
    every_label = tuple(labels.categories)
    return Dataset(
        name=name,
        X=X,
        y=class_codes(every_label, classes, positive)[labels.codes],
        positive=classes[-1],
        origin=name,
        groups=None if group_column is None else _read_groups(table, group_column, options),
        group_column=group_column,
        partitions=partitions,
        target=target,
        classes=classes,
        labels=every_label,
        times=None if time_column is None else read_times(table, time_column, options)[0],
        time_column=time_column,
        rows=np.flatnonzero(labelled),
        schema=replace(schema, target=target, labels=every_label, positive=positive),
        notes=tuple(table.notes),
    )


def _assign_roles(table: Table, options: ReadOptions) -> tuple[str, str | None, str | None, list[str]]:
    """The label column, the groups column, the time column and the feature columns."""
    names = list(table.cells.columns)

    def find(wanted: str, option: str) -> str:
        return find_column(table.source, names, wanted, option)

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
    target = target or _default_target(table, [name for name in free if name not in table.unused] or free)
    return target, groups, time, [name for name in free if name != target]


def _default_target(table: Table, names: list[str]) -> str:
    """The last column, unless another is named like the labels."""
    called_so = [name for name in names if caseless(name) in _NAMES_OF_LABELS]
    if called_so and names[-1] not in called_so:
        raise InputError(
            f"{table.source}: are the labels in the column {called_so[0]!r}, or in the last column, "
            f"{names[-1]!r}? Name the one with `target`."
        )
    return names[-1]


def leave_out_unlabelled(table: Table, target: str, labelled: np.ndarray) -> None:
    if not labelled.any():
        raise InputError(
            f"{table.source}, column {target!r}: no row has a label. Name the label column with `target`."
        )
    rows = table.cells.index[~labelled]
    table.notes.append(
        f"Left out {counted(len(rows), 'row')} without a label in {target!r}: "
        f"{table.row_word} {listed(rows)}."
    )
    table.cells = table.cells[labelled]


def _read_groups(table: Table, name: str, options: ReadOptions) -> np.ndarray:
    """Numbered by first appearance, so that the splits do not depend on how a format stores the ids."""
    ids, as_written = table.cells[name], name in table.nominal
    # There can be so many ids that a look at each would outlast the reading, and most need no tidying.
    if ids.dtype == "str" and not options.missing and ids.str.fullmatch(_PLAIN_ID, na=True).all():
        ids = ids if as_written else ids.str.lower()
    elif options.missing or not is_numeric(ids.dtype):
        column = TextColumn(table, name, options.missing)
        words = pd.Series(column.texts if as_written else column.caseless, dtype=object)
        marks = BLANK_MARKS if as_written else MARKS_AMONG_TEXT
        ids = words.mask(words.isin(marks)).iloc[column.codes]
    codes = pd.factorize(ids)[0]
    if (absent := codes < 0).any():
        raise InputError(
            f"{table.place(int(absent.argmax()), name)}: the row has no group "
            f"({counted(int(absent.sum()), 'such row')}). Give every row one."
        )
    return codes
