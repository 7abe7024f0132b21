"""What goes to a worker, and what comes back."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from imbbench import terms
from imbbench.experiment.own_code import Sources
from imbbench.experiment.recipe import Spec
from imbbench.experiment.splits import Scheme, Split


@dataclass(frozen=True, eq=False)
class Matrix:
    """A dataset as workers see it: numeric columns first, then the nominal ones as codes; NaN where missing."""

    X: np.ndarray
    y: np.ndarray
    n_numeric: int
    has_missing: bool
    groups: np.ndarray | None
    partitions: tuple[Split, ...] | None


@dataclass(frozen=True)
class Settings:
    """What all the tasks of a run share."""

    scheme: Scheme
    scale: str
    seed: int
    sources: Sources


class Fit(NamedTuple):
    key: str
    """The cell's key in the cache."""
    fold: int
    classifier: Spec


@dataclass(frozen=True)
class Task:
    """One resampling, and the fits that share it: a fold's in-fold, or a whole repeat's before-split."""

    dataset: str
    """The dataset's digest. A worker is sent each dataset once."""
    protocol: str
    repeat: int
    resampler: Spec
    fits: tuple[Fit, ...]


@dataclass(frozen=True)
class Outcome:
    key: str
    repeat: int
    fold: int
    record: dict[str, Any]
    """This fit's columns of scores.csv and timings.csv."""
    arrays: dict[str, bytes] = field(default_factory=dict)
    """Per-row truth and predictions."""

    @classmethod
    def failure(cls, task: Task, fit: Fit, reason: str) -> "Outcome":
        return cls(fit.key, task.repeat, fit.fold, {"status": terms.FAILED, "reason": reason})
