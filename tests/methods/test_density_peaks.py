from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform
from sklearn.preprocessing import minmax_scale

from imbbench.data.load import load_bundled
from imbbench.data.options import ReadOptions
from imbbench.methods import DensityPeaks, DPCRSampler
from imbbench.methods.cluster import pair_distances

SAMPLES = {
    "continuous": np.random.RandomState(0).normal(size=(600, 5)),
    "ties": np.random.RandomState(0).randint(6, size=(150, 4)).astype(float),
    "duplicates": np.tile(np.random.RandomState(0).normal(size=(60, 3)), (2, 1)),
    "cutoff of zero": np.random.RandomState(0).randint(2, size=(80, 2)).astype(float),
    "far from the origin": np.random.RandomState(0).normal(size=(100, 3)) + 1e9,
    "identical": np.ones((20, 2)),
    "two rows": np.array([[0.0], [1]]),
}


def brute_force(X, quantile, ties):
    cutoff, distances = np.quantile(pdist(X), quantile), squareform(pdist(X))
    rho = ((distances < cutoff) | (distances == 0)).sum(axis=1)
    rows = np.arange(len(X))
    denser = (rho > rho[:, None]) | ((rho == rho[:, None]) & (rows < rows[:, None]) & (ties == "row-order"))
    nearest = np.where(denser, distances, np.inf).min(axis=1)
    return cutoff, rho, np.where(denser.any(axis=1), nearest, distances.max(axis=1))


def test_by_hand():
    # The distances are 1, 1, 2, 8, 9 and 10, and their 0.3 quantile is 1.5.
    peaks = DensityPeaks(0.3).fit([[0], [1], [2], [10]])
    assert peaks.cutoff_ == 1.5
    assert_array_equal(peaks.rho_, [2, 3, 2, 1])
    assert_array_equal(peaks.delta_, [1, 9, 1, 8])
    assert_array_equal(peaks.lambda_, [2, 27, 2, 8])


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("quantile", [0.02, 0.5, 1])
@pytest.mark.parametrize(("most_held", "ties"), [(3, "strict"), (10**6, "row-order")])
def test_equals_the_full_matrix(name, quantile, most_held, ties, monkeypatch):
    monkeypatch.setattr(pair_distances, "_MOST_HELD", most_held)
    cutoff, rho, delta = brute_force(SAMPLES[name], quantile, ties)
    peaks = DensityPeaks(quantile, ties=ties).fit(SAMPLES[name])
    assert peaks.cutoff_ == pytest.approx(cutoff, rel=1e-14)
    assert_array_equal(peaks.rho_, rho)
    assert_allclose(peaks.delta_, delta, rtol=1e-14)


def test_quantile_at_every_edge_of_a_run_of_ties(monkeypatch):
    monkeypatch.setattr(pair_distances, "_MOST_HELD", 2)
    X = np.arange(6.0)[:, None]
    for quantile in np.linspace(0.01, 1, 30):
        expected = np.quantile(pdist(X), quantile)
        assert pair_distances.distance_quantile(X.T, quantile) == pytest.approx(expected)


def test_the_order_of_the_rows_does_not_change_a_strict_delta():
    X = SAMPLES["ties"]
    assert_array_equal(DensityPeaks().fit(X[::-1]).delta_[::-1], DensityPeaks().fit(X).delta_)


def test_ties_by_row_order_change_10_of_the_22_rows_that_glass2_loses():
    glass2 = load_bundled("glass2", ReadOptions())
    X = minmax_scale(np.asarray(glass2.X, dtype=float))
    strict, by_order = (
        Counter(map(tuple, DPCRSampler(over_rate=0, ties=ties).fit_resample(X, glass2.y)[0]))
        for ties in ("strict", "row-order")
    )
    n_noise = np.sum(DensityPeaks().fit(X[glass2.y == 0]).rho_ == 1)
    assert ((strict - by_order).total(), len(X) - n_noise - strict.total()) == (10, 22)


def test_a_sampler_saved_without_ties_keeps_them_by_row_order():
    state = {key: value for key, value in DPCRSampler().__getstate__().items() if key != "ties"}
    opened = DPCRSampler.__new__(DPCRSampler)
    opened.__setstate__(state)
    assert opened.get_params()["ties"] == "row-order"


def test_one_row():
    peaks = DensityPeaks().fit([[3.0]])
    assert (peaks.rho_[0], peaks.delta_[0]) == (1, 0)
