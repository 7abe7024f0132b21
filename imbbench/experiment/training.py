"""A set of training rows, and everything that is learned from them before a classifier sees them."""

import random
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from imbbench.experiment.own_code import place_of
from imbbench.experiment.preprocess import Preprocessor
from imbbench.experiment.recipe import Recipe
from imbbench.experiment.splits import INNER_FOLDS, Scheme, make_splits
from imbbench.experiment.task import Matrix


class ResamplerError(Exception):
    """The resampler failed, so every classifier that waits for its rows fails for the same reason."""


@dataclass(frozen=True)
class Resampled:
    X: np.ndarray
    y: np.ndarray
    notes: list[str]
    seconds: float


@dataclass
class TrainingSet:
    data: Matrix
    rows: np.ndarray
    scale: str
    resampler: Recipe | None
    resampler_seed: int
    inner_split_seed: int
    _resampled: dict[str, Resampled | ResamplerError] = field(default_factory=dict, init=False)

    @cached_property
    def y(self) -> np.ndarray:
        return self.data.y[self.rows]

    @cached_property
    def _preprocessed(self) -> tuple[Preprocessor, np.ndarray]:
        preprocessor = Preprocessor(self.data.n_numeric, self.data.has_missing, self.scale)
        return preprocessor, preprocessor.fit_clean(self.data.X[self.rows])

    def held_out(self, rows: np.ndarray) -> np.ndarray:
        """Other rows of the dataset, preprocessed as the training rows were."""
        return self._preprocessed[0].transform(self.data.X[rows])

    @cached_property
    def inner_folds(self) -> list[tuple["TrainingSet", np.ndarray, np.ndarray]]:
        """(training set, test X, test y). They are cut from raw rows, so no inner test row is synthetic."""
        groups = None if self.data.groups is None else self.data.groups[self.rows]
        folds = []
        for train, test in make_splits(self.y, groups, Scheme(INNER_FOLDS), self.inner_split_seed):
            inner = replace(self, rows=self.rows[train])
            folds.append((inner, inner.held_out(self.rows[test]), self.y[test]))
        return folds

    def resampled(self, params: dict[str, Any]) -> Resampled:
        """The rows to fit on. They are made once, however many classifiers ask."""
        key = repr(params)
        if key not in self._resampled:
            preprocessor, cleaned = self._preprocessed
            try:
                self._resampled[key] = self._resample(preprocessor, cleaned, params)
            except Exception as error:
                self._resampled[key] = ResamplerError(f"resampler: {reason_for(error)}")
        found = self._resampled[key]
        if isinstance(found, ResamplerError):
            raise found
        return found

    def _resample(self, preprocessor: Preprocessor, cleaned: np.ndarray, params: dict[str, Any]) -> Resampled:
        if self.resampler is None:
            return Resampled(preprocessor.encode(cleaned), self.y, [], 0.0)
        before_encoding = self.resampler.takes_nominal_columns
        if before_encoding:
            params = params | {"categorical_features": list(range(self.data.n_numeric, cleaned.shape[1]))}
        given = cleaned if before_encoding else preprocessor.encode(cleaned)
        sampler = self.resampler.build(self.resampler_seed, **params)
        X, y = given.copy(), self.y.copy()
        with noting("resampler") as notes, watching_global_generators():
            start = time.perf_counter()
            X, y = sampler.fit_resample(X, y)
            seconds = time.perf_counter() - start
        X, y = _checked(np.asarray(X, dtype=np.float64), np.asarray(y), given.shape[1])
        if np.array_equal(y, self.y) and np.array_equal(X, given):
            notes.append("resampler: it changed nothing")
        return Resampled(preprocessor.encode(X) if before_encoding else X, y, notes, seconds)


def _checked(X: np.ndarray, y: np.ndarray, n_columns: int) -> tuple[np.ndarray, np.ndarray]:
    if y.ndim != 1 or X.shape != (len(y), n_columns):
        raise ValueError(f"it gave X of shape {X.shape} and y of shape {y.shape} for {n_columns} columns")
    if not ((y == 0) | (y == 1)).all() or not np.isfinite(X).all():
        raise ValueError("it gave labels other than 0 and 1, or values that are not finite")
    if y.all() or not y.any():
        raise ValueError("the resampler left one class" if len(y) else "the resampler left no rows")
    return X, y.astype(np.intp)


@contextmanager
def noting(role: str) -> Iterator[list[str]]:
    """Collects the warnings of a fit as notes."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        # These depend on what a process has done before, and stored results must not.
        for category in (DeprecationWarning, ImportWarning, ResourceWarning):
            warnings.simplefilter("ignore", category)
        yield notes
    notes += list(dict.fromkeys(f"{role}: {_one_line(warning.message)}" for warning in caught))[:5]


@contextmanager
def watching_global_generators() -> Iterator[None]:
    """No seed governs them, so a method that draws from one cannot be repeated."""

    def state() -> tuple[Any, ...]:
        _, keys, *position = np.random.get_state()  # noqa: NPY002
        return np.asarray(keys).tobytes(), position, random.getstate()

    before = state()
    yield
    if state() != before:
        warnings.warn(
            "it uses a global random generator, so its scores may differ between runs. Draw from `random_state` alone.",
            stacklevel=1,
        )


def reason_for(error: BaseException) -> str:
    if isinstance(error, ResamplerError):
        return str(error)
    message = error if type(error) is ValueError and str(error) else f"{type(error).__name__}: {error}"
    return _one_line(message) + place_of(error)


def _one_line(message: object) -> str:
    return "".join(filter(str.isprintable, " ".join(str(message).split())))[:400]
