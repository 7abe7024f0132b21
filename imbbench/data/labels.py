"""Read the label column, choose the classes, and settle those that have too few rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset
from imbbench.data.options import ReadOptions
from imbbench.data.parsing import spelling
from imbbench.data.parsing.categories import as_categories
from imbbench.data.parsing.numbers import parse_number
from imbbench.data.parsing.spelling import MARKS_AMONG_TEXT, caseless, match, quoted, spell_number, unquoted
from imbbench.data.parsing.table import Table, TextColumn
from imbbench.errors import InputError
from imbbench.terms import counted, listed

_MOST_NUMBERED_CLASSES = 20
_MOST_CLASSES = 100
_MERGED = "(rare classes)"


def read_labels(table: Table, target: str, options: ReadOptions) -> pd.Categorical:
    """A class per row, or NaN where the row has no label."""
    column = TextColumn(table, target, options.missing)
    classes = {column.caseless[code] for code in column.used(MARKS_AMONG_TEXT)}
    if target not in table.nominal:
        _refuse_regression(table, target, classes)
    # A word such as NA is a class if the user asks for it, or if there is no second class without it.
    marks = MARKS_AMONG_TEXT - set(map(caseless, options.positives)) if len(classes) > 1 else frozenset()
    return as_categories(column, marks | spelling.BLANK_MARKS)


def choose_classes(
    table: Table, target: str, labels: pd.Categorical, wanted: Sequence[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The name of each code, and the labels that are positive.

    The codes are the negative class and the positive one, or more classes from the commonest to the rarest.
    """
    rows = np.bincount(labels.codes, minlength=len(labels.categories)).tolist()
    counts = {label: count for label, count in zip(labels.categories, rows, strict=True) if count}
    place = f"{table.source}, column {target!r}"
    if len(counts) < 2:
        raise InputError(
            f"{place}: every labelled row is of one class, {with_counts(counts)}, and two are needed. "
            "Label the other class's rows too, or name another column with `target`."
        )
    if not wanted:
        classes = commonest_first(counts)
        if len(classes) > _MOST_CLASSES:
            raise InputError(
                f"{place}: there are {len(counts):,} classes, and the limit is {_MOST_CLASSES}: {with_counts(counts)}. "
                "Name the label column with `target`, or one class with `positive` to set it against the rest."
            )
        if len(counts) == 2 and len(set(counts.values())) == 1:
            table.notes.append(
                f"The classes are equally large, so {quoted(classes[1])}, which sorts last, is positive. "
                "`positive` changes that."
            )
        return classes, classes[1:] if len(classes) == 2 else ()
    positive = tuple(dict.fromkeys(_find_label(place, each, counts, table.decimal) for each in wanted))
    rest = {label: count for label, count in counts.items() if label not in positive}
    if not rest:
        raise InputError(f"{place}: `positive` names every class, so no row is negative. Leave one out.")
    name = " or ".join(positive)
    if len(rest) == 1:
        return (*rest, name), positive
    table.notes.append(f"Class {quoted(name)} is set against the rest: {with_counts(rest)}.")
    return (f"not {name}" if len(positive) == 1 else f"not ({name})", name), positive


def commonest_first(counts: dict[str, int]) -> tuple[str, ...]:
    """On a tie the later name comes last, and so is the positive class: yes, true, positive, 1."""
    rarest_first = sorted(sorted(counts, key=caseless, reverse=True), key=counts.__getitem__)
    return tuple(reversed(rarest_first))


def class_codes(labels: Sequence[str], classes: Sequence[str], positive: Sequence[str]) -> np.ndarray:
    return np.array([label in positive if positive else classes.index(label) for label in labels], np.int64)


def _find_label(place: str, wanted: str, counts: dict[str, int], decimal: str | None) -> str:
    # YAML hands over an unquoted 01 or 0.50 as 1 or 0.5.
    number = parse_number(wanted, ".")
    equal = [label for label in counts if number and parse_number(label, decimal) == number]
    if label := match(wanted, counts) or match(unquoted(wanted), counts) or (len(equal) == 1 and equal[0]):
        return label
    raise InputError(
        f"{place}: `positive` is {wanted!r}, which no row has. Choose from: {with_counts(counts)}."
    )


def _refuse_regression(table: Table, target: str, classes: set[str]) -> None:
    numbers = [parse_number(text, table.decimal) for text in classes]
    values = {number.value for number in numbers if number}
    if len(values) <= max(2, len(classes) / 2):
        return
    if len(values) > _MOST_NUMBERED_CLASSES or not all(value.is_integer() for value in values):
        raise InputError(
            f"{table.source}, column {target!r}: {len(values):,} different numbers, from "
            f"{spell_number(min(values))} to {spell_number(max(values))}, make this a regression target, not "
            "classes. Name the label column with `target`, or list this one under `nominal`."
        )


def with_counts(counts: dict[str, int]) -> str:
    largest_first = sorted(counts, key=lambda label: -counts[label])
    return listed((f"{quoted(label)} ({counts[label]:,})" for label in largest_first), most=30)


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
        return dataset.noting(f"Kept the rare classes {named}. A fold is scored on those that it tests.")
    common = {label: count for label, count in counts.items() if label not in rare}
    if treatment == "merge":
        if sum(rare.values()) < folds:
            raise InputError(
                f"{place}: even merged, the rare classes have fewer than {folds} rows: {named}. "
                "Set `rare_classes` to drop or keep."
            )
        common[_MERGED] = sum(rare.values())
    if len(common) < 2:
        raise InputError(f"{place}: nearly every class is rare: {named}. Name the labels with `target`.")
    classes = commonest_first(common)
    new_label = [_MERGED if label in rare else label for label in dataset.classes]
    codes = np.array([classes.index(label) if label in classes else -1 for label in new_label])
    recoded = replace(dataset, y=codes[dataset.y], classes=classes, labels=classes, positive=classes[-1])
    if treatment == "merge":
        return recoded.noting(f"Merged the rare classes {named} into one, called '{_MERGED}'.")
    dropped = counted(int((recoded.y < 0).sum()), "row")
    return recoded.take(recoded.y >= 0).noting(f"Left out {dropped} of the rare classes {named}.")
