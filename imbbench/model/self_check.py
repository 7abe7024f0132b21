"""Made-up rows, on which a saved model must give the scores that it gave when it was saved."""

import warnings
from typing import Any

import numpy as np

from imbbench.model.matrix import Matrix

_ROWS_EACH, _SHARE_OF_GAPS = 24, 0.1
# Quantiles of fewer distinct rows would all but repeat them.
_FEWEST_RARE_ROWS = 10
_LEVELS = np.linspace(0.03, 0.97, 8)
# It allows for another processor's rounding, in the boosters' single precision too.
_TOLERANCE = 1e-6


def made_up_rows(data: Matrix) -> np.ndarray:
    """Half are like the rows of the rare classes, since a tree may give all the others one score."""
    random, rare = np.random.default_rng(0), data.take(np.flatnonzero(data.y)[:1000])
    has_enough = len(np.unique(np.nan_to_num(rare.X), axis=0)) >= _FEWEST_RARE_ROWS
    return np.vstack([_drawn(data, random), _drawn(rare if has_enough else data, random)])


def _drawn(data: Matrix, random: np.random.Generator) -> np.ndarray:
    """Each cell is drawn on its own, from between a few quantiles of its column, so no row is a user's."""
    columns = []
    for values in data.X[:, : data.n_numeric].T:
        quantiles = np.quantile(values[~np.isnan(values)] if np.isfinite(values).any() else 0, _LEVELS)
        columns.append(np.interp(random.uniform(_LEVELS[0], _LEVELS[-1], _ROWS_EACH), _LEVELS, quantiles))
    columns += [random.integers(max(1, count), size=_ROWS_EACH).astype(float) for count in data.n_categories]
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
