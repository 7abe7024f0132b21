"""Imputing, scaling and one-hot encoding, learned from training rows alone."""

from typing import Any

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

_SCALERS = {"standard": StandardScaler, "minmax": MinMaxScaler}


class Preprocessor:
    """Works on a matrix whose first `n_numeric` columns are numbers and whose others are category codes.

    Cleaning and encoding are separate steps because SMOTE-NC runs between them.
    """

    def __init__(self, n_numeric: int, has_missing: bool, scale: str) -> None:
        numeric, nominal = slice(0, n_numeric), slice(n_numeric, None)
        self._n_numeric = n_numeric
        self._steps: list[tuple[slice, Any]] = []
        if has_missing:
            self._steps.append((numeric, SimpleImputer(strategy="median", keep_empty_features=True)))
            self._steps.append((nominal, SimpleImputer(strategy="most_frequent", keep_empty_features=True)))
        if scale in _SCALERS:
            self._steps.append((numeric, _SCALERS[scale]()))
        self._encoder: OneHotEncoder | None = None

    def fit_clean(self, X: np.ndarray) -> np.ndarray:
        cleaned = self._clean(X, "fit_transform")
        if X.shape[1] > self._n_numeric:
            encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
            self._encoder = encoder.fit(cleaned[:, self._n_numeric :])
        return cleaned

    def encode(self, cleaned: np.ndarray) -> np.ndarray:
        if self._encoder is None:
            return cleaned
        return np.hstack(
            [cleaned[:, : self._n_numeric], self._encoder.transform(cleaned[:, self._n_numeric :])]
        )

    def transform(self, X: np.ndarray) -> np.ndarray:
        return self.encode(self._clean(X, "transform"))

    def _clean(self, X: np.ndarray, method: str) -> np.ndarray:
        X = X.copy()
        for columns, step in self._steps:
            if X[:, columns].shape[1]:
                X[:, columns] = getattr(step, method)(X[:, columns])
        return X
