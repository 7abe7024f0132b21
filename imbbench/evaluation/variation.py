"""`vary`: makes the training rows of a split noisier, rarer or fewer. Test rows never come here.

Each factor draws from a generator of its own, and draws the same at every level. So a higher level spoils what a
lower one did and more, and the levels differ by less than separate draws would.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

Factor = Literal["label_noise", "feature_noise", "minority_share", "train_rows", "missing_share"]


class FactorInfo(NamedTuple):
    title: str
    meaning: str
    allowed: str
    allows: Callable[[float], bool]
    is_log: bool = False
    """Whether its levels are best drawn on a logarithmic axis."""


FACTORS: dict[str, FactorInfo] = {
    "label_noise": FactorInfo(
        "Label noise",
        "Label noise is the share of each class's training rows that were given the label of another class.",
        "a share from 0 to under 1",
        lambda level: 0 <= level < 1,
    ),
    "feature_noise": FactorInfo(
        "Feature noise",
        "Feature noise is the standard deviation of the normal noise that was added to the training rows, as a "
        "multiple of each column's own.",
        "a number from 0 to 100",
        lambda level: 0 <= level <= 100,
    ),
    "minority_share": FactorInfo(
        "Minority share",
        "The minority share is that of the rare class among the training rows, whose number is the same at each level.",
        "a share between 0 and 1",
        lambda level: 0 < level < 1,
        is_log=True,
    ),
    "train_rows": FactorInfo(
        "Training rows",
        "The training rows were a random part of each split's, with the classes in their shares.",
        "a share up to 1, or a whole number of rows",
        lambda level: 0 < level <= 1 or (level > 1 and float(level).is_integer()),
        is_log=True,
    ),
    "missing_share": FactorInfo(
        "Missing share",
        "The missing share is that of the training cells that were emptied at random.",
        "a share from 0 to under 1",
        lambda level: 0 <= level < 1,
    ),
}


def check_levels(factor: Factor, levels: Sequence[float]) -> None:
    if not levels or len(set(levels)) < len(levels):
        raise ValueError(f"list the levels of `{factor}`, each of them once")
    for level in levels:
        if not FACTORS[factor].allows(level):
            raise ValueError(f"a level of `{factor}` is {FACTORS[factor].allowed}, and {level:g} is not")
    if factor == "train_rows" and min(levels) <= 1 < max(levels):
        raise ValueError("give the levels of `train_rows` all as shares or all as numbers of rows")


@dataclass(frozen=True)
class Variation:
    """One level of each factor that is varied."""

    levels: dict[Factor, float]
    minority_shares: tuple[float, ...] = ()
    """All the levels of that factor, since together they decide the number of training rows."""

    def class_sizes(self, sizes: np.ndarray) -> np.ndarray:
        """How many of each class's training rows stay. Raises ValueError if the levels cannot be met."""
        if share := self.levels.get("minority_share"):
            if len(sizes) != 2:
                raise ValueError("`minority_share` needs two classes. Name the rare one with `positive`.")
            rare = int(sizes[1] <= sizes[0])
            highest, lowest = max(self.minority_shares), min(self.minority_shares)
            rows = int(min(sizes[rare] / highest, sizes[1 - rare] / (1 - lowest)))
            sizes = np.where(np.arange(2) == rare, round(rows * share), rows - round(rows * share))
        if level := self.levels.get("train_rows"):
            wanted = round(level * sizes.sum() if level <= 1 else level)
            if wanted > sizes.sum():
                raise ValueError(
                    f"`train_rows` asks for {wanted:,} rows, and a split trains on {sizes.sum():,}. Lower that "
                    "level, or give the levels as shares, such as [0.25, 0.5, 1]."
                )
            sizes = np.diff(np.round(np.cumsum(sizes) * wanted / sizes.sum()), prepend=0).astype(int)
        if not sizes.all():
            levels = " with ".join(f"`{factor}: {level:g}`" for factor, level in self.levels.items())
            raise ValueError(
                f"{levels} leaves a class without any of the {sizes.sum():,} training rows. Bring the lowest level "
                "nearer to the highest, or use a larger dataset."
            )
        return sizes

    def rows(self, y: np.ndarray, seed: int) -> np.ndarray:
        """The training rows that stay, in their order."""
        places = _draw_within_class(y, _generator(seed, "train_rows"))
        return np.flatnonzero(places < self.class_sizes(np.bincount(y))[y])

    def spoilt(
        self, X: np.ndarray, y: np.ndarray, n_numeric: int, seed: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The features, of which the first `n_numeric` are numbers and the others codes, and the labels."""
        if level := self.levels.get("feature_noise"):
            X = _with_noise(X, n_numeric, level, _generator(seed, "feature_noise"))
        if level := self.levels.get("missing_share"):
            X = np.where(_generator(seed, "missing_share").random(X.shape) < level, np.nan, X)
        if level := self.levels.get("label_noise"):
            rng, sizes = _generator(seed, "label_noise"), np.bincount(y)
            is_wrong = _draw_within_class(y, rng) < np.minimum(np.round(level * sizes), sizes - 1)[y]
            y = np.where(is_wrong, (y + rng.integers(1, len(sizes), len(y))) % len(sizes), y)
        return X, y


def variations(vary: Mapping[Factor, Sequence[float]]) -> list[Variation]:
    """Every combination of the factors' levels."""
    shares = tuple(vary.get("minority_share", ()))
    return [Variation(dict(zip(vary, levels, strict=True)), shares) for levels in product(*vary.values())]


def _generator(seed: int, factor: Factor) -> np.random.Generator:
    return np.random.default_rng([seed, *factor.encode()])


def _draw_within_class(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each row's place in a random order of its class's rows."""
    places = np.empty(len(y), dtype=np.intp)
    for k, size in enumerate(np.bincount(y)):
        places[y == k] = rng.permutation(size)
    return places


def _with_noise(X: np.ndarray, n_numeric: int, level: float, rng: np.random.Generator) -> np.ndarray:
    numbers, codes = X[:, :n_numeric], X[:, n_numeric:]
    deviations = np.ma.masked_invalid(numbers).std(axis=0).filled(0)
    # A category is swapped for another row's so often that it stays as correlated with the truth as a number does.
    is_swapped = rng.random(codes.shape) > 1 / np.hypot(1, level)
    noisy = numbers + level * deviations * rng.standard_normal(numbers.shape)
    return np.hstack([noisy, np.where(is_swapped, rng.permuted(codes, axis=0), codes)])
