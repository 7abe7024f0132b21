"""Made-up rows, on which a saved model must give the scores that it gave when it was saved."""

import warnings
from typing import Any

import numpy as np

from imbbench.model.matrix import Matrix

_ROWS, _SHARE_OF_GAPS = 48, 0.1
_LEVELS = np.linspace(0.03, 0.97, 8)
# It allows for another processor's rounding, in the boosters' single precision too.
_TOLERANCE = 1e-6


def made_up_rows(data: Matrix) -> np.ndarray:
    """Each cell is drawn on its own, from between a few quantiles of its column, so no row is a user's."""
    random = np.random.default_rng(0)
    columns = []
    for values in data.X[:, : data.n_numeric].T:
        quantiles = np.quantile(values[~np.isnan(values)] if np.isfinite(values).any() else 0, _LEVELS)
        columns.append(np.interp(random.uniform(_LEVELS[0], _LEVELS[-1], _ROWS), _LEVELS, quantiles))
    columns += [random.integers(max(1, count), size=_ROWS).astype(float) for count in data.n_categories]
    rows = np.column_stack(columns)
    rows[(random.random(rows.shape) < _SHARE_OF_GAPS) & np.isnan(data.X).any(axis=0)] = np.nan
    return rows


def answers(model: Any) -> np.ndarray:
    """The model's labels, scores and probabilities for its made-up rows, side by side."""
    with warnings.catch_warnings(action="ignore"):
        predictions = model.predict_cleaned(model.preparer_.clean(model.made_up_rows_))
    return np.column_stack([values for values in predictions if values is not None])


def agree(first: np.ndarray, second: np.ndarray) -> bool:
    return first.shape == second.shape and np.allclose(first, second, rtol=_TOLERANCE, atol=_TOLERANCE)
