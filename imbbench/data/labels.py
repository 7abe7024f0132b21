"""Read the label column, and choose the classes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from imbbench.data.options import ReadOptions
from imbbench.data.parsing.categories import as_categories
from imbbench.data.parsing.numerals import parse_number, spell_number
from imbbench.data.parsing.spelling import BLANK_MARKS, MARKS_AMONG_TEXT, caseless, match, quoted, unquoted
from imbbench.data.parsing.table import Table
from imbbench.data.parsing.text_column import TextColumn
from imbbench.errors import InputError
from imbbench.terms import listed

_MOST_NUMBERED_CLASSES = 20
_MOST_CLASSES = 100


def read_labels(table: Table, target: str, options: ReadOptions) -> pd.Categorical:
    """A class per row, or NaN where the row has no label."""
    column = TextColumn(table, target, options.missing)
    classes = {column.caseless[code] for code in column.used(MARKS_AMONG_TEXT)}
    if target not in table.nominal:
        _refuse_regression(table, target, classes)
    # A word such as NA is a class if the user asks for it, or if there is no second class without it.
    marks = MARKS_AMONG_TEXT - set(map(caseless, options.positives)) if len(classes) > 1 else frozenset()
    return as_categories(column, marks | BLANK_MARKS)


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
