"""Acts on what the diagnostics find, so that a score is honest with no option set. Each decision is one note."""

from dataclasses import replace

import pandas as pd

from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics.duplicates import feature_ids, find_copies, merge_groups
from imbbench.data.options import ReadOptions
from imbbench.terms import counted


def make_leak_free(dataset: Dataset, options: ReadOptions) -> Dataset:
    """The dataset without its ids, and with the rows of one person, or the copies of one row, in one group."""
    dataset = replace(dataset, group_column=dataset.group_column or options.groups)
    if options.duplicates == "drop":
        return _drop_copies(dataset)
    if options.duplicates == "group":
        return replace(dataset, groups=merge_groups(feature_ids(dataset.X), dataset.groups), copies="group")
    if options.duplicates == "keep" or (copies := find_copies(dataset.X)) is None:
        return dataset
    return replace(dataset, groups=merge_groups(copies, dataset.groups), copies="group").noting(
        f"Found {counted(len(copies) - copies.max() - 1, 'row')} with the features of an earlier row. Such copies "
        "stay on one side of every split; `duplicates: keep` treats them as separate cases."
    )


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
