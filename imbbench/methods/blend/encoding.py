"""Turns a table with gaps and categories into numbers. It learns nothing from the labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype, is_object_dtype, is_string_dtype

from imbbench.public import public

_ROWS_FOR_MEDIANS = 20_000


@public("imbbench.methods.blend")
class TableEncoder:
    """`coded` comes before scikit-learn's validation, which takes numbers only, and `encoded` after it."""

    def __init__(self, X: Any) -> None:
        self.categories: dict[int, list[Any]] = {}
        for position, (name, column) in enumerate(X.items() if isinstance(X, pd.DataFrame) else []):
            dtype = column.infer_objects().dtype
            if isinstance(dtype, pd.CategoricalDtype) or is_string_dtype(dtype) or is_object_dtype(dtype):
                self.categories[position] = column.dropna().unique().tolist()
            elif not is_numeric_dtype(dtype):
                raise ValueError(f"Column {name!r} holds {dtype}. Turn it into numbers or text, or drop it.")

    def coded(self, X: Any) -> Any:
        """Categories become their positions, and new ones −1."""
        if not self.categories:
            return X
        if not isinstance(X, pd.DataFrame) or X.shape[1] <= max(self.categories):
            raise ValueError("The blend was fitted on categories, so give a DataFrame with the same columns.")
        X = X.copy()
        for position, known in self.categories.items():
            column = X.iloc[:, position].astype(object)
            codes = pd.Index(known, dtype=object).get_indexer(pd.Index(column, dtype=object))
            X.isetitem(position, np.where(column.isna(), np.nan, codes))
        return X

    def fit_encoded(self, coded: np.ndarray, nominal: Sequence[int], most_flags: int) -> np.ndarray:
        """`nominal` are the positions of further columns that hold categories, as numbers."""
        if not set(nominal) <= set(range(coded.shape[1])):
            raise ValueError(f"`categorical_features` must be positions from 0 to {coded.shape[1] - 1}.")
        self.with_gaps = np.flatnonzero(np.isnan(coded).any(axis=0))
        self.medians = (
            pd.DataFrame(coded[:: 1 + len(coded) // _ROWS_FOR_MEDIANS]).median().fillna(0).to_numpy()
        )
        self.flagged: dict[int, np.ndarray] = {}
        self.numbered: dict[int, np.ndarray] = {}
        for at in sorted({*map(int, nominal), *self.categories}):
            known = np.unique(coded[~np.isnan(coded[:, at]), at])
            (self.flagged if len(known) <= most_flags else self.numbered)[at] = known
        return self.encoded(coded)

    @property
    def code_sizes(self) -> list[int]:
        return [len(known) + 1 for known in self.numbered.values()]

    def encoded(self, coded: np.ndarray) -> np.ndarray:
        """Numbers with medians in their gaps, a flag for each category, and one for each column that had gaps.

        A column with too many categories for flags comes last, as codes from 1, and 0 for any other value.
        """
        is_gap = np.isnan(coded)
        filled = np.where(is_gap, self.medians, coded) if is_gap.any() else coded
        if not (self.flagged or self.numbered or len(self.with_gaps)):
            return filled
        columns = [
            coded[:, [at]] == self.flagged[at] if at in self.flagged else filled[:, at]
            for at in range(coded.shape[1])
            if at not in self.numbered
        ]
        codes = [pd.Index(known).get_indexer(coded[:, at]) + 1 for at, known in self.numbered.items()]
        return np.ascontiguousarray(np.column_stack([*columns, is_gap[:, self.with_gaps], *codes]), float)
