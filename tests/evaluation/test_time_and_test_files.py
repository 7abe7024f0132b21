"""Splits by time, and one given test file."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from imbbench.evaluation.splits import Scheme, TooFewRows, make_splits
from imbbench.results.read import read_results
from tests.evaluation.test_protocols import SPIES, spied


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("scheme", [Scheme(4), Scheme(None, 0.3)])
def test_training_rows_are_strictly_earlier_and_of_other_groups(seed, scheme):
    rng = np.random.default_rng(seed)
    y, times = rng.integers(0, 2, 600), rng.integers(0, 40, 600)
    groups = rng.integers(0, 900, 600) if seed % 2 else None
    splits = make_splits(y, groups, scheme, seed, times)
    tested = np.concatenate([test for _, test in splits])
    assert sorted(tested) == list(np.flatnonzero(times >= times[tested].min()))
    for train, test in splits:
        assert times[train].max() < times[test].min()
        assert len(test) == pytest.approx(600 * (scheme.holdout or 1 / 5), abs=25)
        if groups is None:
            assert len(train) == (times < times[test].min()).sum()
        else:
            assert not set(groups[train]) & set(groups[test])


def test_too_few_times_or_a_period_without_a_class():
    y = np.tile([0, 1], 30)
    with pytest.raises(TooFewRows, match="3 different times, and 6 periods"):
        make_splits(y, None, Scheme(5), 0, np.arange(60) // 20)
    with pytest.raises(TooFewRows, match="by time leaves a period without"):
        make_splits(np.sort(y), None, Scheme(2), 0, np.arange(60))


def test_no_training_row_is_later_than_its_test_rows_inner_folds_included(user):
    user.write("spies.py", SPIES)
    rng = np.random.default_rng(0)
    day = rng.integers(0, 60, 400)
    booked = (pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")).strftime("%d.%m.%Y")
    dataset = user.data(
        day=day + 0.5, booked=booked, x=rng.normal(size=400), y=(rng.random(400) < 0.4).astype(int)
    )
    classifier = {"import": "spies.Classifier", "threshold": "f1", "tune": {"var_smoothing": [1e-9, 1]}}
    keys = {"resamplers": ["smote"], "scale": "none", "cv": {"folds": 2, "repeats": 3}}
    user.run(datasets=[dataset | {"time": "booked"}], classifiers=[classifier], **keys)
    assert len(spied(user, "tested")) == 2 * (1 + 6)
    user("fit", "e.yaml", "--out", "model.skops")
    # A model that is saved also scores made-up rows, whose days are not at noon, and all its own, for its risks.
    logs = [log for log in spied(user, "tested") if 20 < len(log["tested"]) < 400]
    logs = [log for log in logs if (log["tested"][:, 0] % 1 == 0.5).all()]
    assert len(logs) >= 2 * (1 + 6) + 6
    assert all(log["trained"][:, 0].max() < log["tested"][:, 0].min() for log in logs)


def test_a_split_by_time_shows_the_drift_that_a_random_split_hides(user):
    """The direction in which the classes differ turns as time goes by."""
    rng = np.random.default_rng(0)
    t, y = np.linspace(0, 1, 3000), (rng.random(3000) < 0.2).astype(int)
    a, b = (rng.normal(size=3000) + 2.5 * y * wave(3.6 * np.pi * t) for wave in (np.cos, np.sin))
    dataset = user.data(booked=t, age=t + rng.normal(0, 1e-3, 3000), a=a, b=b, y=y)
    datasets = [
        dataset | {"label": "random", "drop": "booked"},
        dataset | {"label": "by-time", "time": "booked"},
    ]
    user.run(datasets=datasets, classifiers=[{"name": "knn", "params": {"n_neighbors": 25}}])
    assert user.mean("auc", dataset="random") > 0.9 and user.mean("auc", dataset="by-time") < 0.8


def test_before_split_cannot_keep_time_order(user):
    dataset = user.gaussians(at=np.arange(120) % 30) | {"time": "at"}
    assert "cannot honour" in user.refused("run", user.config(datasets=[dataset], protocols=["before-split"]))


def test_a_test_file_is_one_split_whose_interval_agrees_with_scipys_bootstrap(user):
    user.gaussians(600, 200, shift=0.6)
    rows = pd.read_csv("d.csv").sample(frac=1, random_state=0)
    rows[:400].to_csv("train.csv", index=False)
    rows[400:].iloc[:, ::-1].to_csv("test.csv", index=False)
    user.run(datasets=[{"path": "train.csv", "test": "test.csv"}], cv={"repeats": 3})
    assert user.scores()[["train_rows", "test_rows"]].to_numpy().tolist() == [[400, 400]]
    exported = pd.read_csv(io.StringIO(user("predictions", "results/e").stdout))
    assert list(exported["truth"]) == list(rows["y"][400:])
    assert user.mean("auc") == pytest.approx(roc_auc_score(exported["truth"], exported["score"]))
    by_class = [exported.query(f"truth == {k}")["score"] for k in (1, 0)]
    peer = stats.bootstrap(
        by_class,
        lambda a, b, axis: stats.mannwhitneyu(a, b, axis=axis).statistic / a.shape[axis] / b.shape[axis],
        n_resamples=1000,
        method="percentile",
        random_state=0,
    )
    samples = read_results(user.folder / "results/e").bootstrap(
        ("train", "in-fold", "none", "naive-bayes"), "auc"
    )
    assert np.percentile(samples, [2.5, 97.5]) == pytest.approx(peer.confidence_interval, abs=0.015)
