"""Scores labelled rows, and reads their labels, their groups and the columns to break the scores down by."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench.data.assemble import read_times
from imbbench.data.labels import choose_classes, class_codes, read_labels
from imbbench.data.new_rows import match_labels
from imbbench.data.parsing.categories import as_categories
from imbbench.data.parsing.spelling import BLANK_MARKS, MARKS_AMONG_TEXT
from imbbench.data.parsing.table import Table, TextColumn, match_column
from imbbench.errors import InputError
from imbbench.evaluation.metrics import Predictions
from imbbench.model.score_file import Scoring
from imbbench.terms import counted

_MOST_VALUES = 500
_NO_VALUE = "(empty)"


@dataclass(frozen=True)
class LabelledRows:
    scoring: Scoring
    positions: np.ndarray
    """Among the data rows of the file."""
    truth: np.ndarray
    predictions: Predictions
    groups: np.ndarray
    """Rows that share a number are not independent, as those of one patient are."""
    group_column: str | None
    by: dict[str, pd.Categorical]
    is_training_data: bool
    earlier_rows: int
    """How many lie before the last training row in time."""
    notes: list[str]


def read_labelled(scoring: Scoring, by: tuple[str, ...]) -> LabelledRows:
    model, options, target = scoring.model, scoring.options, scoring.options.target or scoring.schema.target
    if not target:
        raise InputError("The model does not know which column holds the labels. Name it with `target`.")
    groups = options.groups or scoring.trained_with("groups")
    predictions, table, hashes = scoring.whole([target, *by, *filter(None, [groups])])
    if not (options.target or match_column(target, scoring.names)):
        raise InputError(
            f"{table.source}: it has no column {target!r}. Name the labels with `target` or, to score rows without "
            "labels, use `imbbench predict`."
        )
    target, has_time = (
        scoring.find(table, target, "target"),
        scoring.time and match_column(scoring.time, scoring.names),
    )
    if options.time:
        scoring.find(table, options.time, "time")
    truth = _truth(scoring, table, target)
    if not (positions := np.flatnonzero(truth >= 0)).size:
        raise InputError(f"{table.source}, column {target!r}: no row has a label. Use `imbbench predict`.")
    predictions = scoring.within_capacity(predictions, table)
    if unlabelled := len(truth) - len(positions):
        table.notes.append(
            f"Left out {counted(unlabelled, 'row')} without one of the model's classes in {target!r}."
            + " Such rows still take up the capacity, as they do in `predict`." * bool(scoring.capacity)
        )
        table.cells = table.cells.iloc[positions]
    if groups and not (options.groups or match_column(groups, scoring.names)):
        table.notes.append(
            f"Training kept the rows of each {groups!r} together, but that column is not here. The intervals take "
            "all rows for independent, and are too narrow if they are not. `groups` names such a column."
        )
        groups = None
    groups = groups and scoring.find(table, groups, "groups")
    earlier_rows, last_time = 0, model.about_.get("last_time")
    with suppress(InputError):  # Unreadable times do not stand in the way of the scores.
        if has_time and last_time is not None and scoring.time == scoring.trained_with("time"):
            earlier_rows = int((read_times(replace(table, notes=[]), has_time, options)[0] < last_time).sum())
    is_training_data = int(hashes[positions].sum()) == (model.summary_ or {}).get("check_sum") or (
        isinstance(scoring.source, Path) and _sha256(scoring.source) == model.about_.get("file_sha256")
    )
    return LabelledRows(
        scoring,
        positions,
        truth[positions].astype(np.int16),
        predictions.take(positions),
        _group_codes(table.cells[groups]) if groups else np.arange(len(positions)),
        groups,
        {name: _values(scoring, table, name) for name in (scoring.find(table, each, "by") for each in by)},
        is_training_data,
        earlier_rows,
        list(dict.fromkeys([*scoring.tally.sentences(), *table.notes])),
    )


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _truth(scoring: Scoring, table: Table, target: str) -> np.ndarray:
    """Each row's class, or -1 if it has no label or training left its class out."""
    classes, schema, options = scoring.model.about_["classes"], scoring.schema, scoring.options
    if options.positives and len(classes) > 2:
        raise InputError("The model has more than two classes, so `positive` cannot apply. Leave it out.")
    # Earlier models do not list the labels that they set the positive one against.
    is_against_rest = not schema.labels and classes[0] == f"not {classes[1]}"
    if wanted := options.positives or tuple(classes[1:]) * is_against_rest:
        options = options.model_copy(update={"positive": wanted})
        labels = read_labels(table, target, options)
        positive = choose_classes(table, target, labels.dropna(), wanted)[1]
        return np.append(class_codes(labels.categories, classes, positive), -1)[labels.codes]
    known = schema.labels or tuple(classes)
    remedy = "Write the labels alike" + ", or name the positive one with `positive`" * (len(classes) == 2)
    codes = match_labels(table, target, replace(schema, labels=known), False, f"{remedy}.")
    # `rare_classes` may have merged some labels into a class of another name, or dropped them.
    other = next((code for code, name in enumerate(classes) if name not in known), -1)
    of_label = [classes.index(label) if label in classes else other for label in known]
    return np.append(class_codes(known, classes, schema.positive) if schema.positive else of_label, -1)[codes]


def _group_codes(ids: pd.Series) -> np.ndarray:
    """A row without an id is a group of its own."""
    codes, values = pd.factorize(ids)
    words = pd.Series(values).astype(str).str.strip().str.lower()
    codes = np.append(pd.factorize(words.mask(words.isin(MARKS_AMONG_TEXT)))[0], -1)[codes]
    return np.where(codes < 0, len(values) + np.arange(len(codes)), codes)


def _values(scoring: Scoring, table: Table, name: str) -> pd.Categorical:
    if (count := table.cells[name].nunique()) > _MOST_VALUES:
        raise InputError(
            f"{table.source}, column {name!r}: `by` takes up to {_MOST_VALUES} values, and it has {count:,}. Add a "
            "column that puts them into a few bands, and name that."
        )
    values = as_categories(TextColumn(replace(table, notes=[]), name, scoring.options.missing), BLANK_MARKS)
    numbers = pd.to_numeric(values.categories, errors="coerce")
    values = values.reorder_categories(values.categories[np.argsort(numbers.to_numpy(), kind="stable")])
    if values.isna().any():
        return values.set_categories([*dict.fromkeys([*values.categories, _NO_VALUE])]).fillna(_NO_VALUE)
    return values
