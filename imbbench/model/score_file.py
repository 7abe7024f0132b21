"""Scores a file of new rows, a chunk at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from imbbench.data.new_rows import Tally, read_new_rows
from imbbench.data.options import ReadOptions
from imbbench.data.schema import Schema
from imbbench.errors import InputError
from imbbench.evaluation.metrics import Predictions
from imbbench.model import Model


def score_file(
    model: Model, file: Path, options: ReadOptions, keep: Sequence[str]
) -> Iterator[tuple[pd.DataFrame, Tally]]:
    """The kept columns, the prediction and its probability for each row, with what was unusual in the rows."""
    for rows in read_new_rows(file, Schema.from_dict(model.schema_), options, keep):
        try:
            scored = _columns(model, model.predict_features(rows.features))
        except ValueError as error:
            first, last = rows.features.index[[0, -1]] + 1
            raise InputError(
                f"{file}: the model cannot score the data rows {first:,} to {last:,} ({str(error).splitlines()[0]}). "
                "Look there for values unlike those that it was trained on."
            ) from None
        if taken := scored.keys() & set(rows.kept):
            raise InputError(
                f"--keep {min(taken)}: the output has a column of that name. Rename it in {file}."
            )
        yield rows.kept.assign(**scored), rows.tally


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
