import baycomp
import numpy as np
import pytest

from imbbench.analysis.stats import bayes
from imbbench.analysis.stats.significance import corrected_mean
from tests.analysis import demsar
from tests.analysis.stored import store, store_means, unwrapped

PROBABILITIES = ["p_better", "p_equivalent", "p_worse"]
BAYES = ["rank", "results/e", "--test", "bayes"]
PEER_SAMPLES = 10_000
# Four standard errors of the difference between two estimates of a probability of one half.
SAMPLING_ERROR = 4 * np.sqrt(0.25 / PEER_SAMPLES + 0.25 / bayes.N_SAMPLES)


@pytest.mark.parametrize(
    ("n", "shift", "rope"), [(5, 0.01, 0.01), (14, 0.01, 0.01), (40, -0.02, 0.02), (9, 0.005, 0)]
)
def test_the_signed_rank_test_agrees_with_baycomp(user, n, shift, rope):
    theirs, ours = np.random.default_rng(n).normal([[0.8], [0.8 + shift]], 0.02, (2, n))
    store_means(user, {"ours": ours, "theirs": theirs})
    row = user.csv(*BAYES, "--control", "ours", "--rope", rope).iloc[0]
    expected = baycomp.SignedRankTest(ours, theirs, rope, nsamples=PEER_SAMPLES, random_state=0).probs()
    assert list(row[PROBABILITIES]) == pytest.approx(expected, abs=SAMPLING_ERROR)
    assert 0.02 < max(expected) < 0.98, "a foregone result would show little"


@pytest.mark.parametrize(("folds", "repeats"), [(5, 1), (10, 10)])
def test_the_correlated_t_test_agrees_with_baycomp(folds, repeats):
    theirs, ours = np.random.default_rng(0).normal([[0.8], [0.81]], 0.02, (2, folds * repeats))
    actual = bayes.correlated_t(corrected_mean(ours - theirs, 1 / (folds - 1)), 0.01)
    assert actual == pytest.approx(baycomp.two_on_single(ours, theirs, 0.01, repeats), abs=1e-9)


def test_one_dataset_is_tested_on_its_folds(user):
    theirs, ours = np.random.default_rng(0).normal([[0.8], [0.82]], 0.02, (2, 10))
    store(user, {("d", "in-fold", "none", "theirs"): theirs, ("d", "in-fold", "none", "ours"): ours})
    row = user.csv(*BAYES, "--diagram", "posterior.svg").iloc[0]
    assert list(row[["method", "test"]]) == ["ours", "bayes-correlated-t"]
    assert list(row[PROBABILITIES]) == pytest.approx(baycomp.two_on_single(ours, theirs, 0.01))
    assert f"{row['p_better']:.3f}" in (user.folder / "posterior.svg").read_text(encoding="utf-8")


def test_draws_are_seeded_and_favour_neither_side_nor_any_order():
    gains = np.random.default_rng(0).normal(0.005, 0.02, 12)
    first = bayes.signed_rank(tuple(gains), 0.01)
    bayes.signed_rank(tuple(gains[:5]), 0.01)
    assert bayes.signed_rank(tuple(gains[::-1]), 0.01) == first
    assert bayes.signed_rank(tuple(-gains), 0.01)[::-1] == pytest.approx(first, abs=SAMPLING_ERROR)


@pytest.mark.parametrize(("rope", "expected"), [(0.01, (0, 1, 0)), (0, (0.5, 0, 0.5))])
def test_methods_that_always_agree(rope, expected):
    assert bayes.signed_rank((0,) * 8, rope) == expected
    assert bayes.correlated_t(corrected_mean(np.zeros(5), 0.25), rope) == expected


def test_the_answer_comes_first_and_every_pair_follows(user):
    level = np.linspace(0.7, 0.8, 10)
    store_means(user, {"weak": level - 0.05, "twin": level - 0.001, "best": level})
    output = unwrapped(user(*BAYES, "--diagram", "simplex.pdf").stdout)
    assert (
        "= best is very probably better than weak, and very probably equivalent in practice to twin."
        in output
    )
    assert user.csv(*BAYES)[["method", "other", "decision"]].to_numpy().tolist() == [
        ["best", "twin", "equivalent"],
        ["best", "weak", "better"],
        ["twin", "weak", "better"],
    ]
    assert (user.folder / "simplex.pdf").read_bytes().startswith(b"%PDF")


def test_too_little_data_is_said(user):
    store_means(user, {"a": [0.9, 0.8], "b": [0.7, 0.6]})
    assert "With only 2 datasets" in user(*BAYES).stdout
    store(user, {("d", "in-fold", "none", "a"): [0.9], ("d", "in-fold", "none", "b"): [0.7]})
    assert "One split cannot tell" in user(*BAYES).stdout
    assert "One split cannot tell" in user("rank", "results/e", "--control", "a").stdout
    assert user.csv(*BAYES)[PROBABILITIES].isna().all(axis=None)
    assert "one split" in user.refused(*BAYES, "--diagram", "d.png")


@pytest.mark.parametrize("rope", ["-0.01", "nan", "inf", "1"])
def test_a_rope_outside_the_metrics_range_is_refused(user, rope):
    store_means(user, demsar.AUC)
    assert "One percentage point is 0.01" in user.refused(*BAYES, "--rope", rope)


def test_a_rope_needs_the_bayesian_test(user):
    assert "Add --test bayes" in user.refused("rank", "results/e", "--rope", 0.02)
