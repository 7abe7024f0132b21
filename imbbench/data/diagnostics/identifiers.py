"""Columns that name a row and say nothing about new rows, so that it is safe to leave them out unasked."""

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics.checks import ID_NAME, informative_gaps
from imbbench.data.diagnostics.giveaway import FEW_VALUES

_DISTINCT_SHARE = 0.9


def identifier_columns(dataset: Dataset) -> dict[str, str]:
    """The reason for each. If that would be every column, it is none, and the user is left to decide."""
    # A test file often counts its rows from the start again.
    training = dataset.X.iloc[dataset.partitions[0][0]] if dataset.partitions else dataset.X
    reasons = {name: reason for name in training if (reason := _why_identifier(name, training[name]))}
    if any(training[name].hasnans for name in reasons):
        # Whether a row has a comment at all can predict its label.
        for name in informative_gaps(dataset):
            reasons.pop(name, None)
    return reasons if len(reasons) < training.shape[1] else {}


def _why_identifier(name: str, column: pd.Series) -> str:
    if column.count() <= FEW_VALUES:
        return ""
    if isinstance(column.dtype, pd.CategoricalDtype):
        is_distinct = column.nunique() >= _DISTINCT_SHARE * column.count()
        return "nearly every row has a text of its own" if is_distinct else ""
    values = column.to_numpy()
    if values.dtype.kind != "f" or not (values == values.round()).all():
        return ""
    if (np.diff(values) == 1).all():
        return "it counts the rows"
    return "it is an id" if ID_NAME.search(name) and column.is_unique else ""
