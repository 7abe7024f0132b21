"""Runs a resampler on prepared rows, and checks what it gives back."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from imbbench import clock
from imbbench.model.notes import noting, watching_global_generators
from imbbench.model.prepare import Preparer
from imbbench.model.recipe import Recipe


class ResamplerError(Exception):
    """The resampler failed, and so does every classifier that waits for its rows. The cause is its error."""


@dataclass(frozen=True, eq=False)
class Resampled:
    """The rows that a classifier is fitted on."""

    rows: np.ndarray
    y: np.ndarray
    encoder: Preparer | None
    """What has yet to encode the rows, if the resampler did not need that done."""
    notes: list[str] = field(default_factory=list)
    seconds: float = 0.0
    kept: np.ndarray | None = None
    """Each row's position before resampling, if the resampler only picks rows and says which."""

    @cached_property
    def X(self) -> np.ndarray:
        return self.encoder.encode(self.rows) if self.encoder else self.rows


def resample(recipe: Recipe, params: dict[str, Any], seed: int, given: Resampled) -> Resampled:
    """`given` are the cleaned training rows."""
    preparer = given.encoder
    assert preparer is not None
    is_unencoded = recipe.runs_before_encoding or recipe.picks_at_random(params)
    if is_unencoded:
        before, nominal = given.rows, range(preparer.n_numbers_, given.rows.shape[1])
    else:
        before, nominal = preparer.encode(given.rows), preparer.encoded_nominal_columns
    sampler = recipe.build(seed, params, nominal)
    # Copies, since the rows are shared and a user's method may write to them.
    X, y = before.copy(), given.y.copy()
    with noting("resampler") as notes, watching_global_generators():
        start = clock.seconds()
        X, y = sampler.fit_resample(X, y)
        seconds = clock.seconds() - start
    X, y = np.asarray(X, dtype=np.float64), np.asarray(y)
    _check(X, y, before, n_classes=given.y.max() + 1)
    if np.array_equal(y, given.y) and np.array_equal(X, before, equal_nan=True):
        notes.append("resampler: it changed nothing")
    kept = getattr(sampler, "sample_indices_", None)
    kept = kept if isinstance(kept, np.ndarray) and kept.shape == y.shape else None
    encoder = preparer if is_unencoded else None
    return Resampled(X, y.astype(np.intp), encoder, given.notes + notes, seconds, kept)


def _check(X: np.ndarray, y: np.ndarray, before: np.ndarray, n_classes: int) -> None:
    if y.ndim != 1 or X.shape != (len(y), before.shape[1]):
        raise ValueError(
            f"it gave X of shape {X.shape} and y of shape {y.shape} for {before.shape[1]} columns"
        )
    counts = [int((y == k).sum()) for k in range(n_classes)]
    is_sound = np.isfinite(X).all() or (np.isnan(before).any() and not np.isinf(X).any())
    if sum(counts) < len(y) or not is_sound:
        known = "0 and 1" if n_classes == 2 else f"0 to {n_classes - 1}"
        raise ValueError(f"it gave labels other than {known}, or values that are not finite")
    if not all(counts):
        left = {0: "no rows", 1: "one class"}.get(sum(map(bool, counts)), "a class without rows")
        raise ValueError(f"the resampler left {left}")
