"""Boosters with early stopping, and classifiers that get categories as codes."""

import tracemalloc
from dataclasses import replace

import lightgbm
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import imbbench
from imbbench.model import Model, Preparation, Recipe, Seeds, training
from imbbench.model.matrix import Matrix
from tests.model.support import model_of

USUAL = Preparation()


def booster(name="lightgbm", resampler=None, preparation=USUAL, stops=True, **params):
    params = {"n_estimators": 200, "early_stopping_rounds": 5} | params if stops else params
    model = model_of(name, resampler, preparation, **params)
    return model.set_params(classifier=replace(model.classifier, early_stopping=stops, categories="native"))


def shops(n=900, n_shops=12, n_classes=2, seed=0):
    """Every third shop is risky, so the codes' order tells nothing."""
    random = np.random.default_rng(seed)
    shop = random.integers(n_shops, size=n)
    y = (random.random(n) < np.where(shop % 3 == 1, 0.7, 0.03)) * (1 + shop % (n_classes - 1))
    return pd.DataFrame({"x": random.normal(size=n), "shop": [f"s{k:04}" for k in shop]}), y


@pytest.fixture
def fits(monkeypatch):
    """The rows, labels, nominal columns and validation rows of each booster's fit."""
    calls, fit = [], training.fit_booster
    monkeypatch.setattr(training, "fit_booster", lambda *given: (calls.append(given[1:]), fit(*given)))
    return calls


@pytest.mark.filterwarnings("ignore:.*(categor|shop)")
@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", ["lightgbm", "xgboost", "catboost"])
def test_it_stops_learns_categories_and_is_saved(name, n_classes, tmp_path):
    (X, y), (new, truth) = shops(n_classes=n_classes), shops(n_classes=n_classes, seed=1)
    X.loc[::50, "shop"], new.loc[0, "shop"], new.loc[1, "shop"] = None, None, "unseen"
    model = booster(name, preparation=Preparation(impute="none"), learning_rate=0.4).fit(X, y)
    assert 1 < model.chosen_["rounds"] < 100
    assert roc_auc_score(truth == 0, model.predict_proba(new)[:, 0]) > 0.84
    imbbench.save_model(model, tmp_path / "m.skops")
    assert np.array_equal(
        imbbench.load_model(tmp_path / "m.skops").predict_proba(new), model.predict_proba(new)
    )


def test_the_scores_are_those_of_lightgbm_used_by_hand():
    X, y = shops()
    model = booster(preparation=Preparation(scale="none", max_categories=5)).fit(X, y)
    train, test = Matrix(X[["x"]].to_numpy(), y).stopping_split(0)
    rows = X.astype({"shop": "category"})
    peer = lightgbm.LGBMClassifier(n_estimators=200, verbose=-1, n_jobs=1)
    stop = [lightgbm.early_stopping(5, verbose=False)]
    peer.fit(rows.iloc[train], y[train], eval_X=rows.iloc[test], eval_y=y[test], callbacks=stop)
    assert model.chosen_["rounds"] == peer.best_iteration_
    np.testing.assert_allclose(model.predict_proba(X), peer.predict_proba(rows))


@pytest.mark.parametrize("resampler", [None, "ros", "rus", "tomek", "smote"])
def test_it_stops_by_real_later_rows_of_other_groups(resampler, fits):
    random = np.random.default_rng(0)
    day, group, y = np.arange(600.0), random.integers(900, size=600), (random.random(600) < 0.3).astype(int)
    data = Matrix(np.column_stack([day, group, group % 4]), y, (4,), groups=group, times=day, gap=30)
    model = booster(resampler=resampler)
    recipe = resampler and model.resampler.recipe
    model.fit_shared(training.TrainingSet(data, Preparation(scale="none"), recipe, Seeds()))
    [(X, labels, nominal, held_out)] = fits
    assert held_out.X[:, 0].tolist() == list(range(450, 600)) and held_out.y.tolist() == y[450:].tolist()
    assert X[:, 0].max() < 420 and not set(X[:, 1]) & set(held_out.X[:, 1])
    assert (nominal, X.shape[1]) == (([], 6) if resampler == "smote" else ([2], 3))
    assert resampler == "smote" or (X[:, 2] == X[:, 1] % 4).all()
    before = np.bincount(y[:420][~np.isin(group[:420], group[450:])])
    np.testing.assert_allclose(held_out.growth * before, np.bincount(labels))


@pytest.mark.parametrize(("resampler", "limit"), [(None, None), ("ros", None), ("rus", 50)])
def test_thousands_of_categories_never_become_columns(resampler, limit, fits):
    X, y = shops(8000, 3000)
    tracemalloc.start()
    booster("lightgbm", resampler, Preparation(max_categories=limit), stops=False, n_estimators=2).fit(
        X, y
    ).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) * X["shop"].nunique() / 10
    assert fits[0][2] == [1] and len(np.unique(fits[0][0][:, 1])) > 1000


def test_a_model_from_before_codes_feeds_its_classifier_one_hot_rows():
    X, y = shops()
    model = model_of("lightgbm", n_estimators=3).fit(X, y)
    before = model.predict_proba(X)
    del model.on_codes_
    assert isinstance(model, Model) and np.array_equal(model.predict_proba(X), before)


def test_the_keys_in_a_config(user):
    X, y = shops(8000, 3000)
    dataset = user.data(**X, y=y) | {"nominal": "shop"}
    entry = {"name": "lightgbm", "early_stopping": True, "categories": "native"}
    said = user.run(datasets=[dataset], classifiers=[entry], cv={"holdout": 0.3}).stderr
    assert "becomes a column" not in said and '"rounds"' in user.scores()["chosen"].item()
    for change, fault in [
        ({"name": "logistic"}, "is for lightgbm"),
        ({"params": {"num_leafs": 3}}, "num_leaves"),
        ({"decompose": "ovo"}, "does not go with"),
    ]:
        assert fault in user.refused("run", user.config(classifiers=[entry | change]))


def test_cross_validation_gives_a_classifier_one_job_and_a_final_fit_does_not():
    forest = Recipe("sklearn.ensemble.RandomForestClassifier", {"n_jobs": -1, "n_estimators": 2})
    bagging = Recipe("sklearn.ensemble.BaggingClassifier", {"estimator": forest})
    assert bagging.build(0, one_job=True).estimator.n_jobs == 1
    assert model_of("random-forest", **forest.params).fit(*shops(60)).classifier_.n_jobs == -1
