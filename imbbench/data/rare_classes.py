"""Classes with too few rows to reach every fold. A misspelt label is one, so they are never kept in silence."""

from dataclasses import replace

import numpy as np

from imbbench.data.dataset import Dataset
from imbbench.data.labels import commonest_first, with_counts
from imbbench.errors import InputError
from imbbench.terms import counted

_MERGED = "(rare classes)"


def settle_rare_classes(dataset: Dataset, treatment: str | None, folds: int) -> Dataset:
    """`treatment` is the config's `rare_classes`. It applies only where there are more than two classes."""
    if len(dataset.classes) == 2:
        return dataset
    trained_on = dataset.partitions[0][0] if dataset.has_test_file and dataset.partitions else slice(None)
    sizes = np.bincount(dataset.y[trained_on], minlength=len(dataset.classes)).tolist()
    counts = dict(zip(dataset.classes, sizes, strict=True))
    rare = {label: count for label, count in counts.items() if count < folds}
    if not rare:
        return dataset
    named, place = with_counts(rare), f"{dataset.name}, column {dataset.target!r}"
    if treatment is None:
        raise InputError(
            f"{place}: {len(rare):,} of the {len(counts):,} classes {'has' if len(rare) == 1 else 'have'} fewer than "
            f"{folds} rows, too few to be in every split: {named}. If that is a misspelling, correct the file. "
            "Otherwise set `rare_classes` to drop, keep or merge, or name one class with `positive` to set it "
            "against the rest."
        )
    if treatment == "keep":
        if single := {label: count for label, count in rare.items() if count < 2}:
            raise InputError(
                f"{place}: a class needs 2 rows to be both learned and tested, so these cannot be kept: "
                f"{with_counts(single)}. Set `rare_classes` to drop or merge."
            )
        return dataset.noting(
            f"Kept the rare classes {named}. A fold's scores cover the classes that it tests."
        )
    common = {label: count for label, count in counts.items() if label not in rare}
    if treatment == "merge":
        if sum(rare.values()) < folds:
            raise InputError(
                f"{place}: even merged, the rare classes have fewer than {folds} rows: {named}. "
                "Set `rare_classes` to drop or keep."
            )
        common[_MERGED] = sum(rare.values())
    if len(common) < 2:
        raise InputError(
            f"{place}: nearly every class is rare: {named}. Name the label column with `target`."
        )
    classes = commonest_first(common)
    new_label = [_MERGED if label in rare else label for label in dataset.classes]
    codes = np.array([classes.index(label) if label in classes else -1 for label in new_label])
    recoded = replace(dataset, y=codes[dataset.y], classes=classes, labels=classes, positive=classes[-1])
    if treatment == "merge":
        return recoded.noting(f"Merged the rare classes {named} into one, called '{_MERGED}'.")
    dropped = counted(int((recoded.y < 0).sum()), "row")
    return recoded.take(recoded.y >= 0).noting(f"Left out {dropped} of the rare classes {named}.")
