"""The fitted model as a scikit-learn estimator, and as the thing that cross-validation measures."""

import doctest
import io

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import imbbench
from imbbench.config.load import load_config
from imbbench.execution.plan import make_plan
from imbbench.model import Decision, Model, Recipe, Step, training

pytestmark = pytest.mark.filterwarnings("ignore:There is no value in")
LOGISTIC = Step(Recipe("sklearn.linear_model.LogisticRegression", {}))


def blobs(labels, sizes):
    y = np.repeat(labels, sizes)
    centres = np.random.default_rng(1).normal(size=(len(labels), 3))
    X = np.random.default_rng(0).normal(size=(len(y), 3)) + np.repeat(centres, sizes, axis=0)
    return pd.DataFrame(X, columns=list("abc")), y


@pytest.mark.parametrize(
    ("labels", "sizes"), [(["ok", "fraud"], [90, 30]), ([0, 1], [90, 30]), (["m", "z", "a"], [20, 70, 40])]
)
def test_its_outputs_are_those_of_a_plain_pipeline_on_the_datas_own_labels(labels, sizes):
    X, y = blobs(labels, sizes)
    model, peer = Model(LOGISTIC).fit(X, y), make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
    assert list(model.classes_) == list(peer.classes_)
    assert list(model.predict(X[["c", "b", "a"]].assign(more=1))) == list(peer.predict(X))
    np.testing.assert_allclose(model.predict_proba(X), peer.predict_proba(X), atol=1e-6)
    scoring = "roc_auc" if len(labels) == 2 else "roc_auc_ovo"
    ours, theirs = (cross_val_score(clone(each), X, y, scoring=scoring, cv=3) for each in (model, peer))
    np.testing.assert_allclose(ours, theirs)


def test_methods_get_codes_from_the_commonest_class_to_the_rarest():
    model = Model(Step(Recipe("sklearn.naive_bayes.GaussianNB", {}))).fit(
        *blobs(["m", "z", "a"], [20, 70, 40])
    )
    assert list(model.classifier_.class_count_) == [70, 40, 20]


def test_three_classes_can_be_tuned_and_calibrated():
    X, y = blobs(["m", "z", "a"], [30, 70, 40])
    svm = Step(Recipe("sklearn.svm.SVC", {}), {"C": [1e-6, 1]})
    model = Model(svm, decision=Decision("f2", "sigmoid")).fit(X, y)
    assert model.chosen_ == {"C": 1}
    assert list(model.classes_[model.predict_proba(X).argmax(axis=1)]) == list(model.predict(X))
    assert model.score(X, y) > 0.6


def test_the_docstrings_example():
    (example,) = doctest.DocTestFinder().find(Model, module=False, globs={})[:1]
    assert doctest.DocTestRunner().run(example) == (0, 6)


def test_cross_validation_measures_the_model_that_a_frame_gives(user):
    rng = np.random.default_rng(0)
    dataset = user.gaussians(
        shift=0.7,
        gappy=np.where(rng.random(120) < 0.2, np.nan, rng.normal(size=120)),
        colour=rng.choice(["red", "green", ""], 120),
        shop=rng.choice([f"{a}{b}" for a in "pqrs" for b in "uvwxy"], 120),
        day=pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 400, 120), "D"),
        labels=("ok", "fraud"),
    )
    user.run(
        datasets=[dataset | {"dates": "features"}],
        resamplers=[{"name": "smote-nc", "tune": {"k_neighbors": [1, 3]}}],
        classifiers=[{"name": "logistic", "calibrate": "isotonic", "threshold": "cost"}],
        **{"impute": "indicate", "max_categories": 5, "costs": {"fn": 4, "fp": 1}, "cv": {"folds": 2}},
    )
    plan, data = make_plan(load_config("e.yaml")), imbbench.load_dataset("d.csv", dates="features")
    (cell,), design, labels = plan.cells, plan.settings.design, np.array(data.classes)[data.y]
    exported = pd.read_csv(io.StringIO(user("predictions", "results/e").stdout))
    assert sorted(exported["row"]) == list(range(120))
    for fold, tested in exported.groupby("fold"):
        seeds, train = design.model_seeds(0, fold), np.setdiff1d(range(120), tested["row"])
        model = Model(
            cell.classifier.step, cell.resampler.step, design.preparation, cell.classifier.decision, seeds
        )
        model.fit(data.X.iloc[train], labels[train])
        assert list(tested["truth"]) == list(labels[tested["row"]])
        assert list(tested["prediction"]) == list(model.predict(data.X.iloc[tested["row"]]))
        np.testing.assert_allclose(tested["score"], model.predict_proba(data.X.iloc[tested["row"]])[:, 0])


def test_sparse_rows_give_the_dense_rows_model(monkeypatch):
    X, y = blobs([0, 1], [90, 30])
    X["shop"] = list("abcdef") * 20
    dense = Model(LOGISTIC).fit(X, y)
    monkeypatch.setattr(training, "_MOST_DENSE_CELLS", 10)
    sparse = Model(LOGISTIC).fit(X, y)
    assert sparse.on_sparse_rows_ and not dense.on_sparse_rows_
    np.testing.assert_allclose(sparse.predict_proba(X), dense.predict_proba(X), atol=1e-9)
