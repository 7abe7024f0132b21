"""A dataset, ready for classification."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from imbbench.data.features import describe_frame
from imbbench.data.schema import Schema

Partitions = tuple[tuple[np.ndarray, np.ndarray], ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features `X` and labels `y`: 1 is positive, or with more classes 0 is the commonest.

    A column of `X` is float64, categorical or, under `dates: features`, datetime64. A gap is NaN or NaT.
    """

    name: str
    X: pd.DataFrame
    y: np.ndarray
    positive: str
    """The positive class as the source spells it; of more than two, the rarest."""
    origin: str
    """The study that the rows were cut from. A user's own dataset is its own origin."""
    groups: np.ndarray | None = None
    """An integer per row. Rows that share one stay on one side of every split."""
    group_column: str | None = None
    """The column behind `groups`, named by the user or found."""
    copies: Literal["keep", "drop", "group"] = "keep"
    """What was done with the copies of a row. It is also `keep` if none was found."""
    partitions: Partitions | None = None
    """Given (training rows, test rows) pairs, which replace the config's `cv`."""
    notes: tuple[str, ...] = ()
    """What the reader left out or decided, to be said aloud."""
    warnings: tuple[str, ...] = ()
    """What the reader could not decide, since only the user knows."""
    target: str = "class"
    """The column that held the labels."""
    classes: tuple[str, ...] = ()
    """The data's own label for each code of `y`. Several classes set against one are `not <positive>`."""
    labels: tuple[str, ...] = ()
    """Every label in the source."""
    times: np.ndarray | None = None
    """A number per row, in the order of the rows' times. Dates count microseconds from 1970."""
    time_column: str | None = None
    has_dates: bool = False
    """Whether `times` are dates, and not plain numbers."""
    gap: float = 0
    """In the unit of `times`. Every training row lies more than this before every test row."""
    has_test_file: bool = False
    """Whether the test rows of the one partition came from a file of their own."""
    rows: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    """Each row's position among the data rows of its file, from 0, before any was left out."""
    rows_before_sample: int | None = None
    schema: Schema = field(default_factory=Schema)
    """How the features were read, so that new rows can be read alike."""

    def __post_init__(self) -> None:
        """Fill in what a dataset that was built by hand leaves unsaid."""
        if not self.classes:
            object.__setattr__(self, "classes", (f"not {self.positive}", self.positive))
        if not self.labels:
            object.__setattr__(self, "labels", self.classes)
        if not self.schema.columns:
            object.__setattr__(self, "schema", describe_frame(self.X))
        if not len(self.rows):
            object.__setattr__(self, "rows", np.arange(len(self.y)))

    def take(self, kept: np.ndarray) -> "Dataset":
        """The rows that a mask marks. Given partitions keep their share of them."""
        return replace(
            self,
            X=self.X[kept].reset_index(drop=True),
            y=self.y[kept],
            rows=self.rows[kept],
            groups=None if self.groups is None else self.groups[kept],
            times=None if self.times is None else self.times[kept],
            partitions=kept_partitions(self.partitions, kept),
        )

    def without(self, names: Collection[str]) -> "Dataset":
        """Without these features, which new rows then need not have."""
        columns = tuple(column for column in self.schema.columns if column.name not in names)
        return replace(self, X=self.X.drop(columns=list(names)), schema=replace(self.schema, columns=columns))

    def noting(self, note: str) -> "Dataset":
        return replace(self, notes=(*self.notes, note))


def are_before(times: np.ndarray, later: np.ndarray, gap: float) -> np.ndarray:
    """Which of the times lie more than `gap` before all the `later` ones."""
    is_earlier = times < later.min()
    return is_earlier & (later.min() - times > gap) if gap else is_earlier


def kept_partitions(partitions: Partitions | None, kept: np.ndarray) -> Partitions | None:
    moved = np.cumsum(kept) - 1
    return partitions and tuple((moved[a[kept[a]]], moved[b[kept[b]]]) for a, b in partitions)
