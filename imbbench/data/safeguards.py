"""Acts on what the diagnostics find, so that a score is honest with no option set. Each decision is one note."""

from dataclasses import replace

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics.duplicates import feature_ids, find_copies, merge_groups
from imbbench.data.diagnostics.giveaway import rare_rows
from imbbench.data.diagnostics.identifiers import Role, find_identifiers
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.table import select_columns
from imbbench.errors import InputError
from imbbench.terms import counted, joined, listed

_WHY_LEFT_OUT = {
    "row number": "it numbers the rows",
    "id": "each row has an id of its own",
    "text": "nearly every row has a text of its own",
}
_MOST_LOST = 0.75
"""The share of the training rows that may go, so that no group that is tested is also trained on."""


def make_leak_free(dataset: Dataset, options: ReadOptions) -> Dataset:
    """The dataset without its ids, and with the rows of one person, or the copies of one row, in one group."""
    kept, nominal = (select_columns(dataset.schema.names, names) for names in (options.keep, options.nominal))
    y = rare_rows(dataset.y, len(dataset.classes))
    # A test file often counts its rows from the start again.
    end = len(dataset.partitions[0][0]) if dataset.has_test_file and dataset.partitions else len(y)
    found = find_identifiers(dataset.X.iloc[:end], y[:end])
    found = {name: role for name, role in found.items() if name not in kept}
    roles = {name: role for name, role in found.items() if name not in nominal}
    dataset = _settle_shared_ids(_leave_out_ids(dataset, roles), roles)
    if options.duplicates == "drop":
        return _drop_copies(dataset)
    if options.duplicates == "group":
        return replace(dataset, groups=merge_groups(feature_ids(dataset.X), dataset.groups), copies="group")
    return _group_copies(dataset, found, kept + nominal) if options.duplicates == "auto" else dataset


def _leave_out_ids(dataset: Dataset, roles: dict[str, Role]) -> Dataset:
    names = [name for name, role in roles.items() if role in _WHY_LEFT_OUT]
    if not names:
        return dataset
    reasons = listed((f"{name!r} ({_WHY_LEFT_OUT[roles[name]]})" for name in names), 10)
    if len(names) == dataset.X.shape[1]:
        return _warning(dataset, f"Every feature looks like an id, so scores may not hold: {reasons}.")
    return dataset.without(names).noting(
        f"Left out {reasons}, as of no use on new rows. To use such a column, list it under `keep`."
    )


def _settle_shared_ids(dataset: Dataset, roles: dict[str, Role]) -> Dataset:
    ids = {name: _group_codes(dataset.X[name]) for name, role in roles.items() if role == "shared id"}
    unsettled = [name for name, role in roles.items() if role == "unclear"]
    if dataset.groups is not None:
        # An id that lies within the user's groups is never on both sides.
        most = dataset.groups.max()
        unsettled += [name for name in ids if merge_groups(ids[name], dataset.groups).max() < most]
    elif len(ids) == dataset.X.shape[1]:
        unsettled += ids
    elif ids:
        dataset = _group_by(dataset, ids)
    if not unsettled:
        return dataset
    return _warning(
        dataset,
        f"Rows that share a value of {joined(map(repr, unsettled))} are on both sides of a split. If new rows will "
        "bring new values, name the column in `groups`. If it is a category, list it under `nominal`.",
    )


def _group_codes(column: pd.Series) -> np.ndarray:
    """Numbered as a column in `groups` is. A row without an id is a group of its own."""
    codes = pd.factorize(column)[0]
    return pd.factorize(np.where(codes < 0, len(codes) + np.arange(len(codes)), codes))[0]


def _group_by(dataset: Dataset, ids: dict[str, np.ndarray]) -> Dataset:
    name, *others = sorted(ids, key=lambda each: ids[each].max())
    groups = ids[name]
    # Another name for the same people, or an id of rows of which a few came twice, is no second choice.
    for codes in map(ids.__getitem__, others):
        is_within = merge_groups(codes, groups).max() == groups.max()
        if not (is_within and (codes.max() == groups.max() or codes.max() >= 0.9 * len(codes))):
            raise InputError(
                f"{dataset.name}: each of the columns {joined(map(repr, ids))} may identify a person or thing with "
                "several rows, and a score is too high if one is both trained and tested on. Name the one that will "
                f"be new in new rows with `groups`, as in `groups: {others[-1]}`, or list categories under `nominal`."
            )
    dataset, named = dataset.without(ids), joined(map(repr, ids))
    undo = "To use it as a feature instead, list it under `nominal`."
    lost, are_folds_given = _share_also_tested(dataset, groups), len(dataset.partitions or ()) > 1
    if lost > (0 if are_folds_given else _MOST_LOST):
        return _warning(
            dataset.noting(f"Left out {named}, which identifies a person or thing with several rows. {undo}"),
            f"{lost:.0%} of the training rows share their {name!r} with a test row, so the scores hold for more rows "
            f"of the same {name!r} and may be too high for a new one. To measure that, cross-validate all the rows "
            "as one file, without `time`.",
        )
    return replace(dataset, groups=groups, group_column=name).noting(
        f"Took {named} for `groups`, since it identifies a person or thing with several rows: {len(groups):,} rows "
        f"have {groups.max() + 1:,} values. {_kept_apart(dataset, 'The rows of each')} {undo}"
    )


def _share_also_tested(dataset: Dataset, groups: np.ndarray) -> float:
    """Of the training rows of a split that is not drawn at random, the share whose group is tested."""
    if dataset.partitions:
        train, test = dataset.partitions[0]
    elif dataset.times is not None:
        train, test = np.split(np.argsort(dataset.times, kind="stable"), [len(groups) * 5 // 6])
    else:
        return 0
    return float(np.isin(groups[train], groups[test]).mean())


def _kept_apart(dataset: Dataset, rows: str) -> str:
    if len(dataset.partitions or ()) > 1:
        return f"{rows} stay on one side of every inner split, but the given folds stay as they are."
    if dataset.partitions or dataset.times is not None:
        return f"{rows} stay on one side of every split: when one is tested, the others are not trained on."
    return f"{rows} stay on one side of every split."


def _group_copies(dataset: Dataset, roles: dict[str, Role], kept: list[str]) -> Dataset:
    # A copy may have been given an id of its own.
    ids = [name for name in dataset.X if roles.get(name) in (*_WHY_LEFT_OUT, "unique")]
    copies = find_copies(dataset.X.drop(columns=ids) if 0 < len(ids) < dataset.X.shape[1] else dataset.X)
    if copies is None:
        return dataset
    # The row numbers of a table that was joined to itself come twice, and so show only now.
    first = np.unique(copies, return_index=True)[1]
    if len(first) <= 0.9 * len(copies):
        y = rare_rows(dataset.y, len(dataset.classes))
        hidden = find_identifiers(dataset.X.iloc[first].drop(columns=kept, errors="ignore"), y[first])
        numbering = {name: hidden[name] for name in hidden if hidden[name] == "row number"}
        dataset = _leave_out_ids(dataset, numbering)
    return replace(dataset, groups=merge_groups(copies, dataset.groups), copies="group").noting(
        f"Found {counted(len(copies) - len(first), 'row')} with the features of an earlier row. "
        f"{_kept_apart(dataset, 'Such copies')} `duplicates: keep` treats them as separate cases."
    )


def _warning(dataset: Dataset, text: str) -> Dataset:
    return replace(dataset, warnings=(*dataset.warnings, text))


def _drop_copies(dataset: Dataset) -> Dataset:
    ids = feature_ids(dataset.X)
    first = ~pd.Series(ids * len(dataset.classes) + dataset.y).duplicated().to_numpy()
    note = f"Dropped {counted(int((~first).sum()), 'row')} with an earlier row's features and label."
    dataset = replace(dataset.take(first), copies="drop").noting(note)
    if conflicts := int(first.sum() - ids.max() - 1):
        dataset = dataset.noting(
            f"Kept {counted(conflicts, 'pair')} of rows with equal features and opposite labels; "
            "`duplicates: group` keeps such rows on one side of every split."
        )
    return dataset if dataset.groups is None else replace(dataset, groups=pd.factorize(dataset.groups)[0])
