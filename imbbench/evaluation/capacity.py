"""How many rows can be looked at, and so are flagged: 50 in all, 5% of them, or 50 a day."""

import re
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from imbbench.errors import InputError

_WRITTEN = re.compile(r"(?:(\d+)|(\d*\.?\d+) ?%)(?: ?/ ?(hour|day|week|month))?")
_FREQUENCIES = {"hour": "h", "day": "D", "week": "W", "month": "M"}


class Capacity(NamedTuple):
    rows: int | None
    percent: float | None
    period: str | None
    """With one, the methods need each row's time, in microseconds from 1970."""

    @classmethod
    def parse(cls, written: object) -> Self:
        if parts := _WRITTEN.fullmatch(str(written).strip().lower()):
            count, percent, period = parts.groups()
            if int(count or 0) or 0 < float(percent or 0) <= 100:
                return cls(int(count) if count else None, float(percent) if percent else None, period)
        raise InputError(
            f"The capacity cannot be {written!r}. Give a number of rows such as 50, a share such as 5%, or a "
            "number for each hour, day, week or month, such as 50/day."
        )

    def __str__(self) -> str:
        amount = f"{self.rows:,}" if self.rows else f"{self.percent:g}% of the"
        return f"{amount} rows" + (f" of each {self.period}" if self.period else "")

    def flags(self, score: np.ndarray, times: np.ndarray | None = None) -> np.ndarray:
        """The rows with the highest scores. A seeded draw breaks ties, since a file may be sorted by its labels."""
        order, periods = np.random.default_rng(0).permutation(len(score)), np.zeros(len(score))
        if self.period:
            periods = pd.PeriodIndex(
                np.asarray(times).astype("datetime64[us]"), freq=_FREQUENCIES[self.period]
            ).asi8
        scores = pd.Series(score[order], order).groupby(periods[order])
        most = self.rows or (scores.transform("size") * self.percent / 100).round()
        return (scores.rank(method="first", ascending=False) <= most).sort_index().to_numpy()

    def share(self, n_rows: int, times: np.ndarray | None = None) -> float:
        """Of so many rows, the share that it flags."""
        return float(self.flags(np.zeros(n_rows), times).mean())
