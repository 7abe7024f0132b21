"""Calibration, and true risks after resampling. Each is judged on fresh rows."""

import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import rankdata
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import brier_score_loss, f1_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from imbbench.model import Decision, Preparation
from imbbench.model.matrix import Matrix
from imbbench.model.training import TrainingSet
from tests.model.support import model_of, risky_rows

TRAINING, FRESH = risky_rows(1500), risky_rows(4000, seed=1)
USUAL = Preparation()


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_calibration_is_scikit_learns(method, n_classes):
    (X, y), new = risky_rows(300, 0.2), FRESH[0][:200]
    y = y if n_classes == 2 else np.where(X["v"] > 1.3, 2, y)
    inner = StratifiedKFold(3, shuffle=True, random_state=0)
    peer = CalibratedClassifierCV(
        make_pipeline(StandardScaler(), SVC()), method=method, cv=inner, ensemble=False
    )
    model = model_of("svm", None, USUAL, Decision(calibrate=method)).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(new), peer.fit(X, y).predict_proba(new), atol=1e-4)


@pytest.mark.parametrize(("name", "gap"), [("logistic", 1.2), ("naive-bayes", 7)])
def test_isotonic_keeps_the_order_of_the_rows(name, gap):
    (X, y), (new, _) = risky_rows(600, 0.2, gap), risky_rows(300, 0.2, gap / 2, seed=1)
    plain, isotonic = (
        model_of(name, None, USUAL, Decision(calibrate=each)).fit(X, y) for each in (None, "isotonic")
    )
    assert list(rankdata(isotonic.predict_proba(new)[:, 1])) == list(rankdata(plain.predict_proba(new)[:, 1]))


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
def test_calibration_keeps_a_perfect_model_perfect_however_its_margins_are_scaled(method):
    model = model_of("logistic", None, Preparation("none"), Decision(calibrate=method))
    for seed in range(8):
        X, y = risky_rows(600, 0.2, gap=100_000, seed=seed)
        assert f1_score(y[480:], model.fit(X[:480], y[:480]).predict(X[480:])) == 1


@pytest.mark.parametrize(
    ("classifier", "resampler", "params"),
    [
        ("logistic", "rus", {}),
        ("knn", "smote", {}),
        ("logistic", None, {"class_weight": "balanced"}),
        ("balanced-bagging", None, {}),
        ("asbagging", None, {}),
    ],
)
@pytest.mark.parametrize("threshold", [None, "f1"])
def test_probabilities_are_true_risks_and_the_rest_is_as_measured(classifier, resampler, params, threshold):
    (X, y), (new, truth) = TRAINING, FRESH
    model = model_of(classifier, resampler, USUAL, Decision(threshold=threshold), **params)
    fold = TrainingSet(Matrix(X.to_numpy(), y), USUAL, resampler and model.resampler.recipe, model.seeds)
    measured = model.fit_shared(fold).predict_features(new)
    risk = model.fit(X, y).predict_proba(new)[:, 1]
    assert measured.probability.mean() > 0.2 and risk.mean() == pytest.approx(truth.mean(), abs=0.015)
    assert brier_score_loss(truth, risk) < truth.var()
    assert list(rankdata(risk.round(14))) == list(rankdata(measured.probability.round(14)))
    assert list(model.predict(new)) == list(measured.predicted)
    if classifier == "logistic":
        assert np.abs(risk - expit(logit(0.09) + 1.2 * new["u"] - 0.72)).mean() < 0.02
    if threshold:
        assert list(risk >= model.threshold_) == list(measured.predicted)
        model.threshold_ = 0.2
        assert list(model.predict(new)) == list(risk >= 0.2)


def test_risks_do_not_follow_the_luck_of_one_under_sampling():
    (new, truth), model = risky_rows(8000, gap=2, seed=99), model_of("logistic", "rus")
    for X, y in (risky_rows(1000, gap=2, seed=seed) for seed in range(5)):
        assert model.fit(X, y).predict_proba(X)[:, 1].mean() == pytest.approx(y.mean(), abs=0.012)
        assert model.predict_proba(new)[:, 1].mean() == pytest.approx(truth.mean(), abs=0.02)


def test_the_risks_of_three_classes():
    (X, y), (new, truth) = ((X, np.where(X["v"] + X["u"] / 2 < -1.8, 2, y)) for X, y in (TRAINING, FRESH))
    risks = model_of("logistic", "rus").fit(X, y).predict_proba(new)
    np.testing.assert_allclose(risks.mean(axis=0), np.bincount(truth) / len(truth), atol=0.02)


@pytest.mark.parametrize("name", ["logistic", "naive-bayes", "rotation-forest"])
def test_a_method_that_does_not_rebalance_keeps_its_probabilities(name):
    assert model_of(name).fit(*risky_rows(300, 0.2)).risk_curves_ is None


def test_risks_without_inner_folds_are_rough_and_say_so():
    X, y = risky_rows(100, 0)
    y[:2] = 1
    model = model_of("logistic", "ros").fit(X, y)
    assert model.predict_proba(FRESH[0])[:, 1].mean() < 0.05 and "rough" in model.notes_[-1]


def test_the_blends_inner_folds_keep_groups_after_a_resampler_that_picks_rows():
    ward = np.arange(320) // 8
    X, y = risky_rows(40, 0.3, gap=0)
    X = X.iloc[ward] + np.random.default_rng(0).normal(0, 0.01, (320, 2))
    model = model_of("blend", "rus")
    fold = TrainingSet(Matrix(X.to_numpy(), y[ward], groups=ward), USUAL, model.resampler.recipe, model.seeds)
    truth, probabilities = model.fit_shared(fold).classifier_.inner_predictions()
    assert brier_score_loss(truth, probabilities[:, 1]) > 0.15
