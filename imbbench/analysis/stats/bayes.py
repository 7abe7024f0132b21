"""The Bayesian tests of Benavoli, Corani, Demšar and Zaffalon (JMLR 18, 2017).

The rope, or region of practical equivalence, holds the differences from -rope to rope: those too small to matter.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from imbbench.analysis.stats.significance import ALPHA, Uncertain

DEFAULT_ROPE = 0.01
SURE = 1 - ALPHA
UNDECIDED = "undecided"
N_SAMPLES = 50_000
_SEED = 0
# The prior is one made-up difference of zero, which weighs half as much as a real one.
_PRIOR_WEIGHT = 0.5
# A difference on the rope's edge must stay there, whatever the order of the sums behind it.
_DIGITS = 12


class Probabilities(NamedTuple):
    """That a gain lies above, within and below the rope. They are NaN where there is nothing to test."""

    better: float
    equivalent: float
    worse: float

    @property
    def decision(self) -> str:
        """The name of the field that is `SURE`, or else `UNDECIDED`."""
        return next((name for name, p in self._asdict().items() if p >= SURE), UNDECIDED)


def signed_rank_samples(gains: np.ndarray, rope: float) -> np.ndarray:
    """Draws from the posterior, a row each: the shares of pairwise mean gains above, within and below the rope."""
    # Sorted, so that the order of the datasets does not change the draws.
    points = np.concatenate([[0], np.sort(gains)])
    means = (points[:, None] + points) / 2
    weights = _dirichlet_weights(len(gains))
    better, worse = (
        np.einsum("ij,ij->i", weights @ np.heaviside(np.round(side - rope, _DIGITS), 0.5), weights)
        for side in (means, -means)
    )
    return np.column_stack([better, 1 - better - worse, worse])


@lru_cache(maxsize=1)
def _dirichlet_weights(n_gains: int) -> np.ndarray:
    return np.random.default_rng(_SEED).dirichlet([_PRIOR_WEIGHT, *[1] * n_gains], N_SAMPLES)


@lru_cache(maxsize=2048)
def signed_rank(gains: tuple[float, ...], rope: float) -> Probabilities:
    """Over datasets: how often each of the three shares is the largest. Equal shares split the draw."""
    samples = signed_rank_samples(np.array(gains), rope)
    is_largest = samples == samples.max(axis=1, keepdims=True)
    return Probabilities(*map(float, (is_largest / is_largest.sum(axis=1, keepdims=True)).mean(axis=0)))


def correlated_t(gain: Uncertain, rope: float) -> Probabilities:
    """Within one dataset. The posterior of the mean gain is the Student distribution of the corrected t-test."""
    excess = np.round([gain.mean - rope, -gain.mean - rope], _DIGITS)
    if round(gain.error, _DIGITS) == 0:
        # With no rope, two methods that always agree are as likely to be better as worse.
        better, worse = np.heaviside(excess, 0 if rope else 0.5)
    else:
        better, worse = special.stdtr(gain.dof, excess / gain.error)
    return Probabilities(float(better), float(np.maximum(1 - better - worse, 0)), float(worse))
