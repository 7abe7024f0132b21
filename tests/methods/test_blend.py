"""The blend as its user meets it: from Python, and in a config."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.metrics import f1_score, roc_auc_score

import imbbench
from imbbench.methods import BlendClassifier, MethodNote
from imbbench.methods.blend import classifier
from tests.methods.support import rows


def with_known_risk(n_rows, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 4))
    risk = expit(1.5 * X[:, 0] + X[:, 1] ** 2 - 4)
    return X, np.where(rng.random(n_rows) < risk, "ill", "well"), risk


def fitted(X, y, **guides):
    return BlendClassifier(random_state=0).fit(X, y, **guides)


@pytest.fixture(scope="module")
def model():
    return fitted(*with_known_risk(3000, 0)[:2])


def test_its_probabilities_are_the_true_risks(model):
    X, _, risk = with_known_risk(5000, 1)
    given = model.predict_proba(X)[:, 0]
    assert np.abs(given - risk).mean() < 0.03 and given.mean() == pytest.approx(risk.mean(), abs=0.015)
    assert sum(model.weights_.values()) == pytest.approx(1) and len(model.weights_) == 7
    assert max(model.weights_, key=model.weights_.get) == "additive"


def test_its_thresholds_are_those_that_theory_gives(model):
    X, y, _ = with_known_risk(5000, 1)
    # A missed "ill" costs 4, so the two errors cost the same at 1 / (1 + 4).
    assert model.best_threshold("cost", [[0, 4], [1, 0]]) == pytest.approx(0.2, abs=0.01)
    assert model.best_threshold("cost", [[0, 4], [1, 0]], pos_label="well") == pytest.approx(0.8, abs=0.01)
    assert model.best_threshold("bacc") == pytest.approx(np.mean(y == "ill"), abs=0.02)
    # Lipton, Elkan and Naryanaswamy (2014): the best threshold is half the best F1.
    cut = model.best_threshold("f1")
    assert cut == pytest.approx(f1_score(y == "ill", model.predict_proba(X)[:, 0] >= cut) / 2, abs=0.03)


@pytest.mark.parametrize(("metric", "words"), [("auc", "must be one of"), ("cost", "needs `costs`")])
def test_a_threshold_for_an_unfit_metric_is_refused(model, metric, words):
    with pytest.raises(ValueError, match=words):
        model.best_threshold(metric)


def test_more_classes_get_decision_weights_that_favour_the_rare():
    X, y = rows(200, 60, 15)
    model = fitted(X, 2 - y)
    assert (np.diff(model.best_decision_weights("bacc")) < 0).all()
    with pytest.raises(ValueError, match="best_decision_weights"):
        model.best_threshold()


def inner_auc(model):
    labels, probabilities = model.inner_predictions()
    return roc_auc_score(labels, probabilities[:, 1])


def test_copies_and_groups_cannot_make_noise_look_like_skill():
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.normal(size=(200, 5)), (4, 1)), np.tile(rng.permutation(200) < 60, 4)
    near_copies = X + rng.normal(0, 1e-3, X.shape)
    assert inner_auc(fitted(near_copies, y)) > 0.95
    assert inner_auc(fitted(X, y)) < 0.65
    assert inner_auc(fitted(near_copies, y, groups=[f"p{row % 200}" for row in range(800)])) < 0.65


def test_on_shuffled_labels_it_scores_chance_and_gives_the_base_rate():
    X, y, _ = with_known_risk(4000, 0)
    y = np.random.default_rng(0).permutation(y == "ill")
    given = fitted(X[:1000], y[:1000]).predict_proba(X[1000:])[:, 1]
    assert roc_auc_score(y[1000:], given) == pytest.approx(0.5, abs=0.05)
    assert np.abs(given - y.mean()).mean() < 0.03


@pytest.mark.parametrize("minority", [4, 2])
def test_a_handful_of_rare_rows_is_enough(minority):
    X = np.random.default_rng(0).normal(size=(400, 3))
    y = np.tile(np.arange(200) < minority, 2)
    X += 3 * y[:, None]
    model = fitted(X[:200], y[:200])
    assert (model.predict_proba(X[200:])[y[200:], 1] >= model.best_threshold("gmean")).all()
    assert roc_auc_score(y[200:], model.predict_proba(X[200:])[:, 1]) > 0.98


def test_one_rare_row_gives_the_booster_alone_and_says_so():
    with pytest.warns(MethodNote, match="boosting member alone"):
        model = fitted(*rows(40, 1))
    assert model.weights_["boosting"] == 1 and 0 < model.best_threshold() < 1
    with pytest.raises(ValueError, match="no inner predictions"):
        model.inner_predictions()


def test_it_reads_gaps_and_categories():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"shop": rng.choice(["a", "b", "c", None], 300), "sum": rng.normal(size=300)})
    table.loc[::10, "sum"] = np.nan
    y = (table["shop"] == "b") | table["sum"].isna()
    new = pd.DataFrame({"shop": ["b", "a", "a", "unseen", None], "sum": [0, np.nan, 0, 0, 0]})
    model = fitted(table, y)
    assert model.predict(new).tolist() == [True, True, False, False, False]
    as_category = fitted(table.astype({"shop": "category"}), y)
    assert_array_equal(as_category.predict(new), model.predict(new))
    with pytest.raises(ValueError, match="give a DataFrame"):
        model.predict([[0, 0]])
    with pytest.raises(ValueError, match="'day' holds datetime"):
        fitted(table.assign(day=pd.Timestamp("2024-01-31")), y)


def test_the_units_of_a_feature_do_not_matter():
    X, y = rows(80, 20)
    assert_allclose(fitted(X * 1024, y).predict_proba(X * 1024), fitted(X, y).predict_proba(X), atol=1e-9)


@pytest.fixture
def fits(monkeypatch):
    """The guides of each blend that is fitted in this process."""
    seen, real = [], classifier.inner_folds

    def recording(y, units, groups, times, *others):
        seen.append({"groups": groups, "times": times})
        return real(y, units, groups, times, *others)

    monkeypatch.setattr(classifier, "inner_folds", recording)
    return seen


@pytest.mark.parametrize("key", ["groups", "time"])
def test_a_saved_blend_is_fitted_once_with_its_threshold_and_shows_its_weights(user, fits, key):
    dataset = user.gaussians(guide=np.arange(120) % 30) | {key: "guide"}
    config = user.config(datasets=[dataset], classifiers=[{"name": "blend", "threshold": "f1"}])
    assert "The weights of its members are logistic" in user("fit", config, "--out", "m.skops").stdout
    (guides,) = fits
    assert len(set(guides["groups" if key == "groups" else "times"])) == 30
    model = imbbench.load_model("m.skops")
    assert model.threshold_ == model.classifier_.best_threshold("f1")


def test_a_run_stores_the_weights_and_plans_no_second_nesting(user):
    forms = [{"name": "blend", "threshold": "gmean"}, {"name": "blend", "label": "b", "calibrate": "sigmoid"}]
    result = user.run(datasets=[user.gaussians()], classifiers=forms, cv={"folds": 2})
    assert "2 cells, 4 fits." in result.stderr
    assert all("boosting" in json.loads(chosen)["weights"] for chosen in user.scores()["chosen"])
    assert user.scores()["auc"].min() > 0.9


def test_a_resampler_before_it_earns_a_note(user):
    result = user.run(
        datasets=[user.gaussians()], resamplers=["smote"], classifiers=["blend"], cv={"folds": 2}
    )
    assert "meant to run without a resampler" in result.stderr
