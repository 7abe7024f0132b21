import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

from imbbench.methods import DensityPeaks, DPCRSampler, ELMClassifier, MethodNote


def resample(majority, minority, **parameters):
    """The kept majority, the real minority and the new rows."""
    X = np.concatenate([majority, minority]).reshape(len(majority) + len(minority), -1)
    y = np.repeat([0, 1], [len(majority), len(minority)])
    rows, labels = DPCRSampler(random_state=0, **parameters).fit_resample(X, y)
    return rows[labels == 0], *np.split(rows[labels == 1], [len(minority)])


def noise(rows, features=2):
    return np.random.RandomState(rows).normal(size=(rows, features))


def test_thinning_by_hand():
    # ρ is 2, 3, 2, 1 and λ is 2, 27, 2, 8: the last row is noise, and the earlier row wins the tie.
    kept, real, new = resample([0, 1, 2, 10], [20, 21], under_rate=0.7, cutoff_quantile=0.3)
    assert_array_equal(kept.ravel(), [0, 1])
    assert_array_equal(real.ravel(), [20, 21])
    assert len(new) == 0


def test_new_rows_come_only_above_a_ratio_of_nine():
    assert len(resample(noise(180), noise(20))[2]) == 0
    assert len(resample(noise(181), noise(20))[2]) > 0


def test_counts_follow_the_rates():
    majority, minority = noise(400), noise(30)
    kept, real, new = resample(majority, minority, under_rate=0.6, over_rate=0.8)
    seeds = np.sum(DensityPeaks().fit(minority).rho_ > 1)
    assert seeds < 30
    assert len(kept) == round(0.6 * np.sum(DensityPeaks().fit(majority).rho_ > 1))
    assert len(new) == round(0.8 * (len(kept) - seeds))
    assert_array_equal(real, minority)


def test_new_rows_are_shared_by_inverse_density_and_noise_seeds_none():
    # The cutoff lies between 2 and 98: ρ is 3 for three rows, 2 for two, and 1 for the last.
    minority = [0, 1, 2, 100, 101, 500]
    *_, new = resample(np.zeros(65), minority, under_rate=1, over_rate=1, cutoff_quantile=0.25, k_neighbors=1)
    assert_array_equal(np.histogram(new, [-1, 3, 99, 102, 1000])[0], [30, 0, 30, 0])


@pytest.mark.parametrize(("direction", "expected"), [("away", [10, 0, 10]), ("toward", [0, 20, 0])])
def test_direction_of_the_step(direction, expected):
    with pytest.warns(MethodNote, match="every minority row noise"):
        *_, new = resample(np.zeros(22), [4, 5], under_rate=1, over_rate=1, direction=direction)
    assert_array_equal(np.histogram(new, [3, 4, 5, 6])[0], expected)


def test_a_majority_that_is_all_noise_is_not_dropped():
    with pytest.warns(MethodNote, match="every majority row noise"):
        kept, *_ = resample(np.arange(10), [20, 21])
    assert len(kept) == 8


def test_one_minority_row_is_named():
    with pytest.raises(ValueError, match="two minority rows"):
        resample(noise(50), noise(1))


def test_elm_with_one_node_by_hand():
    model = ELMClassifier(1, C=4, random_state=0).fit([[10], [20], [30]], [0, 0, 1])
    h = expit(np.array([-1, 0, 1]) * model.input_weights_[0, 0] + model.biases_[0])
    assert_allclose(model.decision_function([[10], [20], [30]]), h * (h[2] - h[1] - h[0]) / (1 / 4 + h @ h))


@pytest.mark.parametrize(("n_hidden", "nodes"), [(7, 7), (None, 40), (90, 90)])
def test_elm_solves_the_ridge_problem_on_either_side(n_hidden, nodes):
    X, y = noise(40, 3), np.arange(40) % 4 == 0
    model = ELMClassifier(n_hidden, C=10, random_state=0).fit(X, y)
    hidden = expit((2 * (X - X.min(axis=0)) / np.ptp(X, axis=0) - 1) @ model.input_weights_ + model.biases_)
    beta = np.linalg.solve(np.eye(nodes) / 10 + hidden.T @ hidden, hidden.T @ (2.0 * y - 1))
    assert_allclose(model.decision_function(np.tile(X, (30, 1))), np.tile(hidden @ beta, 30))
    assert -1 < model.input_weights_.min() < 0 < model.input_weights_.max() < 1
    assert 0 < model.biases_.min() < model.biases_.max() < 1


def test_elm_scores_rows_far_outside_its_training_range():
    model = ELMClassifier(random_state=0).fit(noise(20), np.arange(20) < 5)
    assert np.isfinite(model.decision_function([[1e9, -1e9]])).all()


def test_elm_refuses_a_node_a_row_on_large_data_and_points_to_n_hidden():
    X, y = noise(10_001), np.arange(10_001) < 100
    with pytest.raises(ValueError, match=r"1\.6 GB.*n_hidden"):
        ELMClassifier().fit(X, y)
    assert len(ELMClassifier(20, random_state=0).fit(X, y).output_weights_) == 20


def test_elm_names_a_c_that_makes_it_singular():
    with pytest.raises(ValueError, match=r"C=1e\+30 is so large"):
        ELMClassifier(C=1e30, random_state=0).fit(noise(100), np.arange(100) < 20)
