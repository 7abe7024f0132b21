from itertools import permutations, product

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

from imbbench.analysis.stats import significance
from imbbench.analysis.stats.ranking import elo
from tests.analysis.demsar import AUC, PRINTED_RANKS


def test_friedman_gives_demsars_values():
    ranked = np.transpose(list(PRINTED_RANKS.values()))
    result = significance.friedman(ranked)
    assert ranked.mean(axis=0) == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=5e-4)
    assert result[:3] == pytest.approx([9.28, 10.23, 3.69], abs=5e-3)
    assert result.p == pytest.approx(stats.f.sf(result.f, 3, 39))
    assert significance.nemenyi_critical_difference(4, 14) == pytest.approx(1.25, abs=5e-3)


def test_wilcoxon_gives_demsars_values():
    result = significance.wilcoxon(np.subtract(AUC["C4.5+m"], AUC["C4.5"]))
    assert (result.r_plus, result.r_minus, result.wins, result.ties, result.losses) == (93, 12, 10, 2, 2)


@pytest.mark.parametrize("seed", range(8))
def test_ranks_and_friedman_equal_scipys(seed):
    scores = np.random.default_rng(seed).integers(0, 5, (9, 5)) / 10
    ranked = significance.ranks(scores)
    assert (ranked == stats.rankdata(-scores, axis=1)).all()
    assert significance.friedman(ranked).chi2_tie_corrected == pytest.approx(
        stats.friedmanchisquare(*scores.T)[0]
    )


@pytest.mark.parametrize("seed", range(8))
def test_wilcoxons_p_is_exact(seed):
    random = np.random.default_rng(seed)
    distinct = random.normal(0.3, size=25)
    assert significance.wilcoxon(distinct).p == pytest.approx(stats.wilcoxon(distinct, method="exact").pvalue)
    tied = random.integers(-2, 4, 10) / 10
    signed = stats.rankdata(np.abs(tied)) * np.sign(tied)
    every_signing = np.array(list(product([-1, 1], repeat=10))) @ signed
    assert significance.wilcoxon(tied).p == pytest.approx(np.mean(np.abs(every_signing) >= abs(signed.sum())))


def test_rounding_error_is_a_tie():
    assert list(significance.ranks(np.array([0.1 + 0.2, 0.3, 0.2]))) == [1.5, 1.5, 3]


def test_holm_by_hand():
    assert significance.holm([0.04, 0.01, 0.03, 0.7]) == pytest.approx([0.09, 0.04, 0.09, 0.7])


def test_the_corrected_t_test_by_hand():
    # The variance is 0.025, and (1/5 + 1/4) · 0.025 = 0.01125.
    result = significance.corrected_mean(np.array([0.1, 0.2, 0.3, 0.4, 0.5]), 1 / 4)
    assert result.p() == pytest.approx(2 * stats.t.sf(0.3 / 0.01125**0.5, 4))
    assert result.margin() == pytest.approx(2.776 * 0.01125**0.5, rel=1e-3)
    assert np.isnan(significance.corrected_mean(np.array([0.3]), 1 / 4).p())


def test_a_mean_over_datasets_is_welchs():
    a, b = np.array([1.0, 2, 4, 7]), np.array([0.0, 1, 1, 2, 2, 1])
    result = significance.mean_of([significance.corrected_mean(a, 0), significance.corrected_mean(-b, 0)])
    assert result.p() == pytest.approx(stats.ttest_ind(a, b, equal_var=False).pvalue)


def test_splits_that_come_up_again_count_once():
    splits = np.array([0.6, 0.9, 0.7])
    once = significance.corrected_mean(splits, 1 / 2)
    assert significance.corrected_mean(np.tile(splits, 10), 1 / 2, n_distinct=3) == pytest.approx(once)


@pytest.mark.parametrize(("n", "alpha"), [(6, 0.05), (9, 0.05), (20, 0.05), (20, 0.005)])
def test_the_interval_holds_the_shifts_that_scipys_test_does_not_reject(n, alpha):
    gains = np.random.default_rng(n).normal(size=n)
    estimate, low, high = significance.hodges_lehmann(gains, alpha)
    for end, outward in ((low, -1e-8), (high, 1e-8)):
        outside, inside = (
            stats.wilcoxon(gains - end - step, method="exact").pvalue for step in (outward, -outward)
        )
        assert outside < alpha <= inside
    assert stats.wilcoxon(gains - estimate, method="exact").pvalue > 0.9


def test_five_datasets_give_an_estimate_but_no_interval():
    # The 15 pairwise means, by hand: 1 1.5 2 2 2.5 2.5 3 3 3.5 4 50.5 51 51.5 52 100.
    np.testing.assert_equal(
        tuple(significance.hodges_lehmann(np.array([1, 2, 3, 4, 100]))), (3, np.nan, np.nan)
    )


def test_with_ties_too_an_interval_lies_on_one_side_of_zero_only_where_the_test_is_significant():
    rng, verdicts = np.random.default_rng(0), set()
    for _ in range(300):
        gains = rng.integers(-2, 5, rng.integers(6, 15)) / 10
        _, low, high = significance.hodges_lehmann(gains)
        verdicts.add(is_significant := significance.wilcoxon(gains).p < 0.05)
        assert not low < 0 < high if is_significant else low <= 0 <= high
    assert verdicts == {True, False}


def test_holms_levels_by_hand():
    """0.01 passes at 0.05/4, and 0.03 fails at 0.05/3, which ends the procedure."""
    assert significance.holm_levels([0.04, 0.01, 0.03, 0.7]) == pytest.approx(0.05 / np.array([3, 4, 3, 3]))


def test_elo_is_a_logistic_regression_on_the_meetings():
    scores, pairs = np.transpose(list(AUC.values())), list(permutations(range(4), 2))
    X = np.array([np.eye(4)[a] - np.eye(4)[b] for a, b in pairs])
    wins = np.array([(np.sign(scores[:, a] - scores[:, b]) + 1).sum() / 2 for a, b in pairs])
    peer = LogisticRegression(C=1e9, fit_intercept=False, tol=1e-10)
    peer.fit(np.vstack([X, -X]), np.repeat([1, 0], len(X)), sample_weight=np.tile(wins, 2))
    expected = 1000 + 400 / np.log(10) * (peer.coef_[0] - peer.coef_[0, 0])
    ratings, low, high = elo(significance.ranks(scores), anchor=0).T
    assert ratings == pytest.approx(expected, abs=1)
    assert (low < ratings).all() and (ratings < high).all()
    four_times = elo(significance.ranks(np.tile(scores, (4, 1))))
    assert np.ptp(four_times[:, 1:], axis=1) == pytest.approx((high - low) / 2, rel=0.25)


def test_an_unbeaten_method_has_a_finite_rating_and_few_votes_have_no_interval():
    ratings = elo(np.tile(np.arange(1.0, 31), (5, 1)))
    assert (np.diff(ratings[:, 0]) < 0).all() and ratings[:, 0].mean() == pytest.approx(1000)
    assert np.isnan(ratings[:, 1:]).all()
