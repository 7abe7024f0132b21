import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from imbbench.methods import (
    ECFCMClassifier,
    FCMUnderSampler,
    FineKNNClassifier,
    FuzzyCMeans,
    ShuffleSampler,
    SubspaceKNNClassifier,
    VoteBaggingClassifier,
)


def overlapping(features=2):
    y = (np.arange(80) % 10 == 0).astype(int)
    return np.random.RandomState(0).normal(size=(80, features)) + y[:, None], y


def test_sampler_keeps_the_minority_and_replaces_the_majority_by_centres():
    X, y = overlapping()
    rows, labels = FCMUnderSampler(m=1.5, random_state=1).fit_resample(X, np.where(y, "a", "b"))
    assert_array_equal(rows[labels == "a"], X[y == 1])
    centres = FuzzyCMeans(8, m=1.5, random_state=1).fit(X[y == 0]).cluster_centers_
    assert_array_equal(rows[labels == "b"], centres)


def test_sampling_strategy_sets_the_number_of_centres():
    _, labels = FCMUnderSampler(sampling_strategy=0.8, random_state=0).fit_resample(*overlapping())
    assert_array_equal(np.bincount(labels), [10, 8])


@pytest.mark.parametrize("container", [np.array, pd.DataFrame])
def test_centres_of_whole_number_columns_are_not_truncated(container):
    rows, _ = FCMUnderSampler(random_state=0).fit_resample(container([[0], [1], [9]]), [0, 0, 1])
    assert_allclose(np.ravel(rows), [0.5, 9])


def test_ecfcm_scores_by_share_of_votes_on_the_samplers_rows():
    X, y = overlapping()
    model = ECFCMClassifier(LogisticRegression(), n_estimators=7, random_state=0).fit(X, y)
    votes = sum(member.predict(X) for member in model.estimators_)
    assert len(set(votes)) > 2
    assert_allclose(model.predict_proba(X)[:, 1], votes / 7)
    assert_array_equal(model.predict(X), votes >= 4)
    assert_array_equal(model.cluster_centers_, FCMUnderSampler(random_state=0).fit_resample(X, y)[0][:8])


def test_bagged_stumps_vote_and_do_not_average_their_probabilities():
    X, y = overlapping()
    model = VoteBaggingClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=9, random_state=0).fit(
        X, y
    )
    votes = np.mean([member.predict(X) for member in model.estimators_], axis=0)
    averaged = np.mean([member.predict_proba(X)[:, 1] for member in model.estimators_], axis=0)
    assert_allclose(model.predict_proba(X)[:, 1], votes)
    assert np.abs(votes - averaged).max() > 0.05


def test_each_shuffled_run_has_the_same_rows_in_another_order():
    X, y = overlapping()
    runs = [np.column_stack(ShuffleSampler(run, random_state=0).fit_resample(X, y)) for run in (1, 2, 3)]
    assert len({run.tobytes() for run in runs}) == 3
    for run in runs:
        assert sorted(run.tolist()) == sorted(np.column_stack([X, y]).tolist())


def test_every_bootstrap_holds_both_classes():
    model = ECFCMClassifier(random_state=0).fit([[0], [1], [2], [9]], [0, 0, 0, 1])
    assert all(len(member.classes_) == 2 for member in model.estimators_)


def test_fine_knn_standardises():
    # Unscaled, the query is nearer the first row; in standard deviations it is nearer the second.
    model = FineKNNClassifier().fit([[0, 0], [1000, 1]], ["a", "b"])
    assert_array_equal(model.predict([[400, 1]]), ["b"])


@pytest.mark.parametrize("offset", [0, 1e9])
def test_subspace_knn_is_a_vote_of_unscaled_nearest_neighbours(offset):
    X, y = overlapping(features=5)
    X[:, 0] *= 10
    model = SubspaceKNNClassifier(6, random_state=0).fit(X[:60] + offset, y[:60])
    assert [len(set(features)) for features in model.estimators_features_] == [3] * 6
    votes = [
        KNeighborsClassifier(1).fit(X[:60, features], y[:60]).predict(X[60:, features])
        for features in model.estimators_features_
    ]
    assert_allclose(model.predict_proba(X[60:] + offset)[:, 1], np.mean(votes, axis=0))
