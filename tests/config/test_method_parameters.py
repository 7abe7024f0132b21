"""A parameter means what the config says, or the config is refused."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_blobs
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB

from imbbench import InputError, methods
from imbbench.config.load import load_config
from imbbench.execution.plan import make_plan
from imbbench.methods.libraries import version_notes

X, y = make_blobs([300, 30], centers=[[0, 0], [1, 1]], random_state=0)


def planned(classifier="logistic", resampler="none"):
    config = {"datasets": {"synthetic": {}}, "classifiers": [classifier], "resamplers": [resampler]}
    return make_plan(load_config(config)).cells[0]


def built(name, **params):
    return planned({"name": name, "params": params}).classifier.recipe.build(0)


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("lightgbm", "num_leafs", 4),
        ("lightgbm", "subsample", 0.5),
        ("lightgbm", "min_sum_hessian_per_leaf", 5),
        ("xgboost", "max_dept", 2),
        ("xgboost", "class_weight", "balanced"),
        ("catboost", "max_dept", 2),
    ],
)
def test_a_parameter_that_a_booster_would_ignore_is_refused(name, key, value):
    with pytest.raises(InputError, match=key):
        built(name, **{key: value})
    with pytest.raises(InputError, match=key):
        built("asbagging", estimator={"name": name, "params": {key: value}})
    with pytest.raises(InputError, match=key):
        planned({"name": name, "tune": {key: [value, value]}})


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("lightgbm", {"force_row_wise": True, "verbosity": -1, "max_bin": 15, "min_data_in_leaf": 5}),
        ("lightgbm", {"subsample": 0.5, "subsample_freq": 1, "monotone_constraints": [1, 1], "seed": 2}),
        ("lightgbm", {"lambda_l2": 2, "feature_fraction": 0.9, "verbose": -1, "nthread": 4}),
        ("xgboost", {"eta": 0.1, "lambda": 2, "max_depth": 2, "scale_pos_weight": 3}),
        ("catboost", {"silent": True}),
        ("catboost", {"logging_level": "Silent"}),
    ],
)
def test_a_boosters_other_names_do_not_clash_with_the_presets(name, params, capsys):
    booster = built(name, n_estimators=5, **params).fit(X, y)
    assert roc_auc_score(y, booster.predict_proba(X)[:, 1]) > 0.75
    assert capsys.readouterr().out == ""


def test_catboost_keeps_its_class_weights_as_a_member():
    def risk(weights):
        member = {"name": "catboost", "params": {"iterations": 20, "class_weights": weights}}
        return built("asbagging", n_estimators=2, estimator=member).fit(X, y).predict_proba(X)[:, 1].mean()

    assert risk([20, 1]) < 0.4 < 0.6 < risk([1, 20])


@pytest.mark.parametrize("ensemble", [methods.RotationForestClassifier, methods.AsymmetricBaggingClassifier])
@pytest.mark.parametrize("labels", [(0, 1), (1, 0), ("ok", "bad")])
def test_a_members_class_weights_follow_the_labels(ensemble, labels):
    named = np.array(labels)[y]
    for favoured, other in (labels, labels[::-1]):
        member = LogisticRegression(class_weight={favoured: 1000, other: 1})
        assert (
            ensemble(member, n_estimators=2, random_state=0).fit(X, named).predict(X) == favoured
        ).mean() > 0.9


def test_a_members_priors_and_positive_weight_follow_the_labels():
    def risk(member):
        return (
            methods.AsymmetricBaggingClassifier(member, n_estimators=1).fit(X, 1 - y).predict_proba(X)[:, 1]
        )

    assert risk(GaussianNB(priors=[0.001, 0.999])).mean() > 0.9
    assert risk(built("xgboost", n_estimators=5, scale_pos_weight=1000)).mean() > 0.7


def test_each_pair_of_a_decomposition_gets_its_own_classes_weights():
    rows, labels = make_blobs([30, 20, 10], random_state=0)
    model = methods.DecomposedClassifier(LogisticRegression(class_weight={0: 1, 1: 2, 2: 3})).fit(
        rows, labels
    )
    assert [each.class_weight for each in model.estimators_] == [{0: 1, 1: 2}, {0: 1, 1: 3}, {0: 2, 1: 3}]


@pytest.mark.parametrize("name", ["smote-enn", "smote-tomek"])
def test_a_ratio_holds_beside_an_inner_smote(name):
    params = {"sampling_strategy": 0.3, "smote": {"name": "smote", "params": {"k_neighbors": 3}}}
    sampler = planned(resampler={"name": name, "params": params}).resampler.recipe.build(0)
    sampler.fit_resample(X, y)
    assert sampler.smote_.sampling_strategy_ == {1: 90 - 30}


def test_an_inner_samplers_ratio_holds_in_bagging_and_two_ratios_are_refused():
    sampler = {"name": "rus", "params": {"sampling_strategy": 0.5}}
    bagging = built("under-bagging", sampler=sampler, estimator={"import": "sklearn.dummy.DummyClassifier"})
    member = bagging.fit(X, y).estimators_[0][-1]
    assert isinstance(member, DummyClassifier)
    assert_allclose(member.class_prior_, [2 / 3, 1 / 3])
    with pytest.raises(InputError, match="sampling_strategy"):
        built("under-bagging", sampler=sampler, sampling_strategy=0.8)


def test_only_a_forests_weights_that_depend_on_the_version_are_noted():
    weighted = {"name": "random-forest", "params": {"class_weight": "balanced"}}
    noted = [built("random-forest", class_weight="balanced"), built("bagging", estimator=weighted)]
    plain = [built("random-forest"), built("extra-trees", class_weight="balanced"), built("bagging")]
    plain.append(built("random-forest", class_weight="balanced_subsample"))
    assert [len(version_notes(each)) for each in noted + plain] == [1, 1, 0, 0, 0, 0]


def test_gradient_boosting_neither_diverges_nor_stops_early_with_20_rare_rows_in_11000():
    def draw(seed):
        return make_blobs([10_980, 20], centers=[[0, 0], [2.5, 2.5]], random_state=seed)

    booster, (new, truth) = built("gradient-boosting").fit(*draw(1)), draw(2)
    assert roc_auc_score(truth, booster.predict_proba(new)[:, 1]) > 0.95
    assert booster.n_iter_ == built("gradient-boosting").fit(X, y).n_iter_ == 100
