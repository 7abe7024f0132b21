"""Elo ratings from a Bradley–Terry fit, in which every two methods meet once on each vote."""

import numpy as np
from scipy import special

from imbbench.analysis.stats.significance import ALPHA

CENTRE = 1000
_POINTS = 400 / np.log(10)
_N_SAMPLES = 500
_FEWEST_FOR_AN_INTERVAL = 6
# Each method is given this much of one drawn game, which keeps the rating of an unbeaten method finite.
_PRIOR_DRAW = 0.1


def elo(ranked: np.ndarray, anchor: int | None = None) -> np.ndarray:
    """From ranks, votes × methods: each method's rating and the ends of its 95% bootstrap interval.

    The method at `anchor`, or else the mean of all, is at 1000. Intervals are relative to that mean.
    """
    n, k = ranked.shape
    wins = k - ranked  # A tie is half a win.
    strengths = _strengths(wins.sum(axis=0), n)
    ends = np.full((2, k), np.nan)
    if n >= _FEWEST_FOR_AN_INTERVAL:
        draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), _N_SAMPLES)
        samples = [_strengths(sample, n) for sample in draws @ wins]
        ends = np.quantile(samples, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    origin = 0 if anchor is None else strengths[anchor]
    return CENTRE + _POINTS * (np.column_stack([strengths, *ends]) - origin)


def _strengths(wins: np.ndarray, n_votes: int) -> np.ndarray:
    """Newton's method. As all pairs meet equally often, the likelihood needs only each method's total of wins."""
    k = len(wins)
    meetings, wins = n_votes + _PRIOR_DRAW / (k - 1), wins + _PRIOR_DRAW / 2
    strengths = np.zeros(k)
    for _ in range(100):
        chance = special.expit(strengths[:, None] - strengths)
        weights = meetings * chance * chance.T
        # Adding 1 fixes the mean at 0, which the likelihood leaves free. A method "draws" with itself in `chance`.
        information = np.diag(weights.sum(axis=1)) - weights + 1
        step = np.linalg.solve(information, wins - meetings * (chance.sum(axis=1) - 0.5))
        strengths += step
        if np.abs(step).max() < 1e-4:
            break
    return strengths
