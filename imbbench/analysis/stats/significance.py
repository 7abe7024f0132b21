"""The tests of Demšar (JMLR 7, 2006) and of Nadeau & Bengio (Machine Learning 52, 2003)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

ALPHA = 0.05
# Means that differ only through the order of their sums must tie.
_DIGITS = 12


def ranks(scores: np.ndarray) -> np.ndarray:
    """Along the last axis: 1 for the largest, and the mean rank for ties."""
    scores = np.round(scores, _DIGITS)
    others, own = scores[..., None, :], scores[..., :, None]
    return (others > own).sum(axis=-1) + ((others == own).sum(axis=-1) + 1) / 2


class Friedman(NamedTuple):
    chi2: float
    chi2_tie_corrected: float
    f: float
    """Iman and Davenport's statistic, from the uncorrected χ², as Demšar has it."""
    p: float


def friedman(ranked: np.ndarray) -> Friedman:
    """From ranks, one row for each dataset."""
    n, k = ranked.shape
    between = n * ((ranked.mean(axis=0) - (k + 1) / 2) ** 2).sum()
    within = ((ranked - (k + 1) / 2) ** 2).sum() / (n * (k - 1))
    chi2 = 12 * between / (k * (k + 1))
    room = round(n * (k - 1) - chi2, _DIGITS - 3)
    f = (n - 1) * chi2 / room if room else np.inf
    # Nothing is rarer than all datasets agreeing, but F's approximation would call that impossible.
    p = max(float(special.fdtrc(k - 1, (k - 1) * (n - 1), f)), math.exp((1 - n) * math.lgamma(k + 1)))
    return Friedman(chi2, between / within if within else np.nan, f, p)


def nemenyi_critical_difference(n_methods: int, n_datasets: int) -> float:
    from scipy.stats import studentized_range

    return float(studentized_range.ppf(1 - ALPHA, n_methods, np.inf) * _rank_error(n_methods, n_datasets))


def nemenyi_p(rank_gap: float, n_methods: int, n_datasets: int) -> float:
    from scipy.stats import studentized_range

    return float(studentized_range.sf(rank_gap / _rank_error(n_methods, n_datasets), n_methods, np.inf))


def _rank_error(k: int, n: int) -> float:
    return float(np.sqrt(k * (k + 1) / (12 * n)))


class Wilcoxon(NamedTuple):
    r_plus: float
    r_minus: float
    p: float
    wins: int
    ties: int
    losses: int


def wilcoxon(differences: np.ndarray) -> Wilcoxon:
    """The two-sided signed-rank test, with the ranks of zeros split.

    Its p-value is exact even with ties, where SciPy's is approximate or slow.
    """
    differences = np.round(differences, _DIGITS)
    ranked = ranks(-np.abs(differences))
    plus, zero, minus = differences > 0, differences == 0, differences < 0
    chance = _rank_sum_probabilities(np.rint(2 * ranked[~zero]).astype(int))
    smaller = round(2 * min(ranked[plus].sum(), ranked[minus].sum()))
    shared = ranked[zero].sum() / 2
    p = min(1.0, 2 * float(chance[: smaller + 1].sum()))
    counts = (int(side.sum()) for side in (plus, zero, minus))
    return Wilcoxon(float(ranked[plus].sum() + shared), float(ranked[minus].sum() + shared), p, *counts)


def _rank_sum_probabilities(whole_ranks: np.ndarray) -> np.ndarray:
    """The probability of each value of R⁺ if the ranks take either sign at random."""
    chance = np.zeros(whole_ranks.sum() + 1)
    chance[0] = 1
    for rank in whole_ranks:
        chance[rank:] += chance[:-rank].copy()
        chance /= 2
    return chance


class Effect(NamedTuple):
    """An estimate and the ends of its interval, which are NaN where the data is too little for one."""

    estimate: float
    low: float = math.nan
    high: float = math.nan


def hodges_lehmann(differences: np.ndarray, alpha: float = ALPHA) -> Effect:
    """The median of the means of all pairs of differences, and the shifts that `wilcoxon` does not reject."""
    first, second = np.triu_indices(len(differences))
    averages = np.sort((differences[first] + differences[second]) / 2).round(_DIGITS) + 0.0  # No -0.0.
    chance = _rank_sum_probabilities(np.arange(1, len(differences) + 1))
    if not (n_outside := int(np.searchsorted(chance.cumsum(), alpha / 2))):
        return Effect(float(np.median(averages)))
    low, high = averages[n_outside - 1], averages[-n_outside]
    # Tukey's ends assume no ties. Where there are some, the exact test decides whether 0 is inside.
    test = wilcoxon(differences)
    if test.p >= alpha:
        low, high = min(low, 0), max(high, 0)
    else:
        low, high = (max(low, 0), high) if test.r_plus > test.r_minus else (low, min(high, 0))
    return Effect(float(np.median(averages)), float(low), float(high))


def holm(p_values: Sequence[float]) -> np.ndarray:
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def holm_levels(p_values: Sequence[float]) -> np.ndarray:
    """The level at which Holm's procedure judges each test. Those after the first that fails keep its level."""
    n_rejected = int((holm(p_values) < ALPHA).sum())
    step = np.argsort(np.argsort(p_values, kind="stable"))
    return ALPHA / (len(step) - np.minimum(step, n_rejected))


class Uncertain(NamedTuple):
    """An estimate with a Student distribution."""

    mean: float
    error: float
    dof: float

    def p(self, null: float = 0) -> float:
        """Two-sided. NaN where a single split leaves the noise unknown."""
        distance = abs(round(self.mean - null, _DIGITS))
        if round(self.error, _DIGITS) == 0:
            return 0.0 if distance else 1.0
        return float(2 * special.stdtr(self.dof, -distance / self.error))

    def margin(self, alpha: float = ALPHA) -> float:
        """Half the width of the interval."""
        return float(special.stdtrit(self.dof, 1 - alpha / 2) * self.error)

    def effect(self, alpha: float = ALPHA) -> Effect:
        return Effect(self.mean, self.mean - self.margin(alpha), self.mean + self.margin(alpha))


def corrected_mean(
    per_split: np.ndarray, test_over_training: float, n_distinct: int | None = None
) -> Uncertain:
    """Nadeau and Bengio's correction widens the error, because the splits share training rows.

    A split that comes up again adds no evidence, so only `n_distinct` of them count.
    """
    n = n_distinct or len(per_split)
    variance = per_split.var() * n / (n - 1) * (1 / n + test_over_training) if n > 1 else np.nan
    return Uncertain(float(per_split.mean()), float(np.sqrt(variance)), n - 1)


def mean_of(parts: Sequence[Uncertain]) -> Uncertain:
    """The mean over these very datasets, with Welch and Satterthwaite's degrees of freedom."""
    means, errors, dofs = np.array(parts, dtype=float).T
    total = (errors**2).sum()
    dof = total**2 / (errors**4 / dofs).sum() if total > 1e-24 else dofs.sum()
    return Uncertain(float(means.mean()), float(np.sqrt(total) / len(parts)), float(dof))
