"""The blend on tables of 10,000 rows or more, on many categories, and on several threads."""

import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import imbbench
from imbbench.methods import BlendClassifier, MethodNote
from imbbench.methods.blend.fitting import LARGE


def ratings(n_rows, seed, n_raters=1000):
    """A table, its labels, and their true risks."""
    rng, harshness = np.random.default_rng(seed), np.random.default_rng(99).normal(size=n_raters)
    rater, X = rng.integers(n_raters, size=n_rows), rng.normal(size=(n_rows, 2))
    risk = expit(harshness[rater] + 1.5 * (X[:, 0] * X[:, 1] > 0) + 0.5 * X[:, 0] - 3.5)
    table = pd.DataFrame({"kind": pd.Categorical(rater), "a": X[:, 0], "b": X[:, 1]})
    return table, rng.random(n_rows) < risk, risk


def fitted(X, y, n_jobs=1, **guides):
    return BlendClassifier(random_state=0, n_jobs=n_jobs).fit(X, y, **guides)


def inner_auc(model):
    labels, probabilities = model.inner_predictions()
    return roc_auc_score(labels, probabilities[:, 1])


def test_it_learns_a_thousand_categories_and_knows_how_well():
    model = fitted(*ratings(20_000, 0)[:2])
    X, y, risk = ratings(20_000, 1)
    given = model.predict_proba(X)[:, 1]
    without_raters = roc_auc_score(y, 1.5 * (X["a"] * X["b"] > 0) + 0.5 * X["a"])
    assert roc_auc_score(y, given) > (without_raters + roc_auc_score(y, risk)) / 2
    assert inner_auc(model) == pytest.approx(roc_auc_score(y, given), abs=0.025)
    assert given.mean() == pytest.approx(risk.mean(), rel=0.07)
    assert list(model.weights_) == ["additive", "boosting"]
    unseen = model.predict_proba(X.assign(kind="new"))[:, 1]
    assert roc_auc_score(y, unseen) == pytest.approx(without_raters, abs=0.02)


@pytest.mark.parametrize("n_rows", [400, LARGE])
def test_the_number_of_threads_changes_no_score(n_rows):
    X, y, _ = ratings(n_rows, 0, n_raters=80)
    assert_array_equal(fitted(X, y, 3).predict_proba(X), fitted(X, y).predict_proba(X))


def test_on_shuffled_labels_it_stops_at_once_and_scores_chance():
    X, y, _ = ratings(2 * LARGE, 0)
    y = np.random.default_rng(0).permutation(y)
    model = fitted(X[:LARGE], y[:LARGE])
    given = model.predict_proba(X[LARGE:])[:, 1]
    assert roc_auc_score(y[LARGE:], given) == pytest.approx(0.5, abs=0.03) and inner_auc(model) < 0.53
    assert np.abs(given - y.mean()).mean() < 0.01


@pytest.mark.parametrize("guide", ["groups", "copies"])
def test_early_stopping_and_effects_do_not_mistake_a_group_for_skill(guide):
    rng, unit = np.random.default_rng(0), np.arange(LARGE) % 1000
    X, y = np.column_stack([rng.normal(size=(1000, 3))[unit], unit]), (rng.random(1000) < 0.2)[unit]
    X[:, 0] += rng.normal(0, 1e-3, LARGE)
    assert inner_auc(fitted(X, y, categorical_features=[3], **{guide: unit})) < 0.56
    assert inner_auc(fitted(X, y, categorical_features=[3])) > 0.95


def test_with_times_it_also_learns_from_the_latest_rows():
    rng, times = np.random.default_rng(0), np.arange(LARGE)
    X = rng.normal(size=(LARGE, 2))
    X[: int(0.8 * LARGE), 1] = 0  # The second column begins after every inner fold's training rows.
    model = fitted(X, rng.random(LARGE) < expit(X[:, 0] + 3 * X[:, 1] - 2), times=times)
    low, high = model.predict_proba([[0, -1], [0, 1]])[:, 1]
    assert low < 0.1 and high > 0.5


def test_a_class_of_ten_rows_is_found_among_several():
    rng = np.random.default_rng(0)
    y = np.tile(np.repeat([0, 1, 2], [9000, 990, 10]), 2)
    X = rng.normal(size=(len(y), 3)) + np.array([[0, 0, 0], [3, 0, 0], [0, 6, 0]])[y]
    given = fitted(X[:LARGE], y[:LARGE]).predict_proba(X[LARGE:])
    assert min(roc_auc_score(y[LARGE:] == k, given[:, k]) for k in range(3)) > 0.97


def test_one_rare_row_gives_the_booster_alone():
    X = np.random.default_rng(0).normal(size=(LARGE, 2))
    with pytest.warns(MethodNote, match="boosting member alone"):
        model = fitted(X, np.arange(LARGE) == 0)
    assert model.predict_proba(X)[:, 1].mean() < 10 / LARGE


@pytest.mark.parametrize("n_rows", [400, LARGE])
def test_a_saved_blend_holds_only_arrays_and_our_own_classes(user, n_rows):
    X, y, _ = ratings(n_rows, 0, n_raters=80)
    X = X.assign(kind="k" + X["kind"].astype(str))
    X.assign(label=y).to_csv("ratings.csv", index=False)
    user("fit", user.config(datasets=[{"path": "ratings.csv"}], classifiers=["blend"]), "--out", "m.skops")
    with zipfile.ZipFile("m.skops") as archive:
        modules = set(re.findall(r'"__module__": "(\w+)', archive.read("schema.json").decode()))
    assert modules == {"builtins", "imbbench", "numpy"}
    model = imbbench.load_model("m.skops")
    assert model.classifier_._encoder.code_sizes == [X["kind"].nunique() + 1]
    assert_allclose(model.predict_proba(X[:1]), model.predict_proba(X)[:1], atol=1e-12)
