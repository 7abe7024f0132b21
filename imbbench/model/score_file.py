"""Scores new rows a chunk at a time, and flags them by the model's own rule or by the user's."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from imbbench.data.assemble import read_times
from imbbench.data.new_rows import NewRows, Tally, read_new_rows
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.table import Table, select_columns
from imbbench.data.schema import Schema
from imbbench.errors import InputError
from imbbench.evaluation.capacity import Capacity
from imbbench.evaluation.decide import values_to_cut
from imbbench.evaluation.metrics import Predictions
from imbbench.model import Model
from imbbench.model.summary import column_notes, far_counts, row_hashes
from imbbench.yaml_file import Document


class Scored(NamedTuple):
    predictions: Predictions
    table: Table
    """Those of the columns asked for that exist."""
    hashes: np.ndarray


@dataclass
class Scoring:
    """A model with its new rows. Each pass over them counts anew what is unusual in them."""

    model: Model
    source: Path | pd.DataFrame
    options: ReadOptions
    threshold: float | None = None
    capacity: Capacity | None = None
    tally: Tally = field(default_factory=Tally)
    far: Any = 0

    def __post_init__(self) -> None:
        self.schema = Schema.from_dict(self.model.schema_).with_missing(self.options.missing)
        self.options = self.options.model_copy(update={"missing": self.schema.missing})
        self.time = self.options.time or self.trained_with("time")
        model, threshold = self.model, self.threshold
        if threshold is None and not self.capacity:
            return
        if threshold is not None and self.capacity:
            raise InputError("A threshold and a capacity each decide which rows are flagged. Give only one.")
        has_probabilities = hasattr(model, "predict_proba")
        if model.positive_ is None or not (has_probabilities or hasattr(model, "decision_function")):
            has = "more than two classes" if model.positive_ is None else "no scores"
            raise InputError(f"The model has {has}, so a threshold or a capacity cannot apply. Leave it out.")
        if threshold is not None and not (
            0 <= threshold <= 1 if has_probabilities else math.isfinite(threshold)
        ):
            wanted = (
                "a probability from 0 to 1" if has_probabilities else "a number on the scale of the scores"
            )
            raise InputError(f"The threshold cannot be {threshold:g}. Give {wanted}.")

    def trained_with(self, option: str) -> Any:
        """An option of the training rows, such as `groups`. Earlier models have it only in their config."""
        about = self.model.about_
        entries = about.get("config", {}).get("datasets", [])
        return about.get(option, entries[0].get(option) if len(entries) == 1 else None)

    def rows(self, keep: Sequence[str] = ()) -> Iterator[NewRows]:
        return read_new_rows(self.source, self.schema, self.options, keep)

    def chunks(self, keep: Sequence[str]) -> Iterator[tuple[NewRows, Predictions]]:
        self.tally, self.far = Tally(), 0
        for rows in self.rows(keep):
            try:
                predictions = self.model.predict_features(rows.features)
            except ValueError as error:
                first, last = rows.features.index[[0, -1]] + 1
                raise InputError(
                    f"{rows.table.source}: the model cannot score the data rows {first:,} to {last:,} "
                    f"({str(error).splitlines()[0]}). Look there for values unlike those that it was trained on."
                ) from None
            if self.threshold is not None:
                predictions = flagging(predictions, values_to_cut(predictions) >= self.threshold)
            self.tally += rows.tally
            self.far += far_counts(self.model.summary_, rows.features)
            yield rows, predictions

    def column_notes(self) -> list[str]:
        return column_notes(self.model.summary_, self.schema.names, self.far, self.tally)

    def whole(self, columns: Sequence[str] = ()) -> Scored:
        """Of each row, only its scores, its time and these columns are held."""
        parts, cells, hashes = [], [], []
        for rows, predictions in self.chunks(columns):
            table = rows.table
            parts.append(predictions)
            cells.append(table.cells[select_columns(list(table.cells), [*columns, self.time or ""])].copy())
            hashes.append(row_hashes(rows.features))
        # The other columns' names stay, for the hint on a misspelt one.
        self.names = list(table.cells)
        table = replace(table, cells=pd.concat(cells), notes=[], follows_training=True)
        return Scored(Predictions.joined(parts), table, np.concatenate(hashes))

    def find(self, table: Table, wanted: str, option: str) -> str:
        return replace(table, cells=pd.DataFrame(columns=self.names)).find(wanted, option)

    def within_capacity(self, predictions: Predictions, table: Table) -> Predictions:
        if not self.capacity:
            return predictions
        times = None
        if period := self.capacity.period:
            remedy = f"A capacity for each {period} needs a column of dates. Name one with `time`."
            if not self.time:
                raise InputError(remedy)
            times, column = read_times(table, self.find(table, self.time, "time"), self.options)
            if column.kind != "date":
                raise InputError(f"{table.source}, column {self.time!r}: it holds plain numbers. {remedy}")
        flags = self.capacity.flags(values_to_cut(predictions), times)
        if not flags.any():
            raise InputError(
                f"{table.source}: {self.capacity} is less than one row here. Give a number of rows, or leave the "
                "capacity out to use the model's threshold."
            )
        return flagging(predictions, flags)

    def tables(self, keep: Sequence[str]) -> Iterator[pd.DataFrame]:
        """The kept columns, the prediction and its probability for each row. A capacity takes two passes."""
        flags = self.within_capacity(*self.whole()[:2]).predicted if self.capacity else None
        for rows, predictions in self.chunks(keep):
            if flags is not None:
                predictions = flagging(predictions, flags[rows.features.index])
            kept, scored = rows.kept, _columns(self.model, predictions)
            if taken := scored.keys() & set(kept):
                raise InputError(
                    f"--keep {min(taken)}: the output has a column of that name. Rename it in {self.source}."
                )
            yield kept.assign(**scored)


def scoring_of(
    model: Model,
    source: Path | pd.DataFrame,
    options: dict[str, Any],
    threshold: float | None,
    capacity: object,
) -> Scoring:
    """From what the user wrote."""
    checked = Document(options, "options").validate(ReadOptions)
    return Scoring(model, source, checked, threshold, None if capacity is None else Capacity.parse(capacity))


def flagging(predictions: Predictions, flags: np.ndarray) -> Predictions:
    return predictions._replace(predicted=flags.astype(np.int16))


def _columns(model: Model, predictions: Predictions) -> dict[str, object]:
    spelt = pd.Index(model.about_["classes"], dtype=object)
    columns: dict[str, object] = {"prediction": spelt[predictions.predicted]}
    name, values = "probability", predictions.probability
    if values is None:
        name, values = "score", predictions.score
    if values is None:
        return columns
    if values.ndim == 1:
        return columns | {name: values}
    return columns | {f"{name}_{label}": column for label, column in zip(spelt, values.T, strict=True)}
