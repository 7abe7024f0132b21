"""A target with three or more classes, from the reader to a saved model."""

import io
import json
import warnings

import numpy as np
import pandas as pd
import pytest
from imblearn.metrics import geometric_mean_score, specificity_score
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

import imbbench
from imbbench.evaluation.decide import best_weights
from imbbench.evaluation.splits import Scheme, make_splits

SIZES = {"mid": 40, "big": 150, "small": 20}


def blobs(user, sizes=SIZES, spread=1.2, **more):
    y = np.repeat(list(sizes), list(sizes.values()))
    centres = np.repeat(spread * np.eye(len(sizes)), list(sizes.values()), axis=0)
    X = np.random.default_rng(0).normal(size=centres.shape) + centres
    return user.data(**{f"x{i}": column for i, column in enumerate(X.T)}, **more, y=y)


def exported(user):
    return pd.read_csv(io.StringIO(user("predictions", "results/e").stdout))


@pytest.mark.parametrize(
    "rare", [{}, {"tiny": 2}], ids=["all in every fold", "a class absent from some folds"]
)
def test_every_metric_equals_its_peer_on_the_exported_predictions(user, rare):
    dataset = blobs(user, SIZES | rare) | {"rare_classes": "keep"}
    user.run(datasets=[dataset], classifiers=["logistic"], costs={"small": {"big": 7, "mid": 0.5}})
    scores = user.scores().set_index("fold")
    for fold, rows in exported(user).groupby("fold"):
        truth, predicted, labels = rows["truth"], rows["prediction"], sorted(SIZES | rare)
        probability, tested = rows[[f"score_{label}" for label in labels]].to_numpy(), sorted(set(truth))
        macro = {"average": "macro", "zero_division": 0}
        with warnings.catch_warnings(action="ignore"):
            expected = {
                "acc": metrics.accuracy_score(truth, predicted),
                "f1": metrics.f1_score(truth, predicted, **macro),
                "f2": metrics.fbeta_score(truth, predicted, beta=2, **macro),
                "precision": metrics.precision_score(truth, predicted, **macro),
                "recall": metrics.recall_score(truth, predicted, **macro),
                "specificity": specificity_score(truth, predicted, average="macro"),
                "bacc": metrics.balanced_accuracy_score(truth, predicted),
                "mcc": metrics.matthews_corrcoef(truth, predicted),
                "gmean": geometric_mean_score(truth, predicted, labels=tested),
                "auc": metrics.roc_auc_score(truth, probability, multi_class="ovo", labels=labels)
                if not rare
                else None,
                "ap": np.mean(
                    [metrics.average_precision_score(truth == k, rows[f"score_{k}"]) for k in tested]
                ),
                "log_loss": metrics.log_loss(truth, probability, labels=labels),
                "cost": np.mean(
                    [
                        {("small", "big"): 7, ("small", "mid"): 0.5}.get((t, p), t != p)
                        for t, p in zip(truth, predicted, strict=True)
                    ]
                ),
            }
        if rare:
            pairs = ((k, rows[truth.isin([k, other])]) for k in tested for other in tested if k != other)
            expected["auc"] = np.mean(
                [metrics.roc_auc_score(two["truth"] == k, two[f"score_{k}"]) for k, two in pairs]
            )
        assert scores.loc[fold, list(expected)].to_dict() == pytest.approx(expected)
        order = ["big", "mid", "small", *rare]
        assert (
            json.loads(scores.loc[fold, "confusion"])
            == metrics.confusion_matrix(truth, predicted, labels=order).tolist()
        )


def test_a_cell_equals_a_plain_pipeline(user):
    user.run(datasets=[blobs(user)], resamplers=["smote"], classifiers=["logistic"])
    data = imbbench.load_dataset("d.csv")
    assert (data.classes, list(np.bincount(data.y))) == (("big", "mid", "small"), [150, 40, 20])
    X, y = data.X.to_numpy(), data.y
    for row in user.scores().itertuples():
        train, test = list(StratifiedKFold(5, shuffle=True, random_state=row.split_seed).split(y, y))[
            row.fold
        ]
        peer = make_pipeline(StandardScaler(), SMOTE(random_state=row.resampler_seed), LogisticRegression())
        assert row.auc == pytest.approx(
            metrics.get_scorer("roc_auc_ovo")(peer.fit(X[train], y[train]), X[test], y[test])
        )


def test_a_misspelt_label_is_refused_by_name(user):
    message = user.refused("run", user.config(datasets=[blobs(user, {"ok": 90, "fraud": 30, "fruad": 1})]))
    assert "'fruad' (1)" in message and "`rare_classes`" in message


@pytest.mark.parametrize(
    ("treatment", "classes", "rows"),
    [
        ("drop", ["a", "b"], 90),
        ("merge", ["a", "b", "(rare classes)"], 96),
        ("keep", ["a", "b", "d", "c"], 96),
    ],
)
def test_rare_classes(user, treatment, classes, rows):
    dataset = blobs(user, {"c": 2, "a": 60, "d": 4, "b": 30}) | {"rare_classes": treatment}
    assert "'d' (4), 'c' (2)" in user.run(datasets=[dataset]).stderr
    assert json.loads(user.stored()["run.json"])["datasets"][0]["classes"] == classes
    tested = exported(user)
    assert len(tested) == rows and set(tested.query("truth == 'a'")["row"]) == set(range(2, 62))


def test_weights_for_each_class_find_the_rare_ones(user):
    classifiers = [
        "logistic",
        {"name": "logistic", "label": "weighted", "threshold": "gmean"},
        {"name": "logistic", "label": "thrifty", "threshold": "cost"},
        {
            "name": "svm",
            "label": "all",
            "tune": {"C": [1e-3, 1]},
            "tune_metric": "f1",
            "calibrate": "sigmoid",
        },
    ]
    dataset = blobs(user, {"mid": 100, "big": 800, "small": 50}, patient=np.arange(950) // 2) | {
        "groups": "patient"
    }
    user.run(
        datasets=[dataset], classifiers=classifiers, costs={"small": {"big": 20, "mid": 20}}, cv={"folds": 2}
    )
    means = user.scores().groupby("classifier")[["gmean", "cost", "auc"]].mean()
    assert means.loc["weighted", "gmean"] > means.loc["logistic", "gmean"] + 0.2
    assert means.loc["thrifty", "cost"] < 0.8 * means.loc["logistic", "cost"]
    assert means.loc["weighted", "auc"] == means.loc["logistic", "auc"]
    assert set(user.scores().query("classifier == 'all'")["chosen"]) == {'{"C": 1}'}


@pytest.mark.parametrize("seed", range(3))
def test_the_weights_come_near_the_best_of_an_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    truth = rng.choice(3, 400, p=[0.8, 0.15, 0.05])
    probability = np.exp(rng.normal(size=(400, 3)) + 1.5 * np.eye(3)[truth]) * [0.8, 0.15, 0.05]

    def bacc(weights):
        predicted = (probability * weights).argmax(axis=1)
        return np.mean([(predicted[truth == k] == k).mean() for k in range(3)])

    grid = 2 ** np.arange(0, 7, 0.25)
    best = max(bacc([1, a, b]) for a in grid for b in grid)
    assert bacc(best_weights(truth, probability, "bacc")) > best - 0.02 > bacc([1, 1, 1])


def test_a_method_of_two_classes_is_decomposed_and_the_plan_says_so(user):
    classifiers = ["wsvm", *({"name": "wsvm", "label": way, "decompose": way} for way in ("ovo", "ovr"))]
    stderr = user.run(
        datasets=[blobs(user, spread=3), "glass2"], classifiers=classifiers, cv={"folds": 2}
    ).stderr
    assert "`decompose: ovo`: wsvm." in stderr
    auc = user.scores().groupby(["dataset", "classifier"])["auc"].mean()
    assert auc["d", "wsvm"] == auc["d", "ovo"] != auc["d", "ovr"] and auc["d"].min() > 0.9
    assert auc["glass2"].nunique() == 1


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"costs": {"fn": 5, "fp": 1}}, "`costs: {small: {big: 5}}`"),
        ({"costs": [[0, 1], [1, 0]]}, "which row is which class"),
        ({"costs": {"smal": {"big": 2}}}, "'smal' is no class"),
        (
            {"classifiers": [{"name": "svm", "decompose": "ovo", "params": {"class_weight": {"small": 3}}}]},
            "decomposed",
        ),
    ],
)
def test_keys_that_do_not_fit_the_classes(user, keys, words):
    assert words in user.refused("run", user.config(datasets=[blobs(user)], **keys))


def test_grouped_folds_deal_out_every_class():
    y = np.repeat([0, 1, 2], [200, 40, 10])
    for _, test in make_splits(y, np.arange(250) // 2, Scheme(5), 0):
        assert list(np.bincount(y[test])) == [40, 8, 2]


def test_fit_and_predict_give_a_probability_for_each_class(user):
    classifier = {"name": "wsvm", "calibrate": "sigmoid", "threshold": "f1"}
    assert (
        "after weighting"
        in user(
            "fit", user.config(datasets=[blobs(user, spread=3)], classifiers=[classifier]), "--out", "m"
        ).stdout
    )
    rows, frame = pd.read_csv(io.StringIO(user("predict", "m", "d.csv").stdout)), pd.read_csv("d.csv")
    assert list(rows) == ["prediction", "probability_big", "probability_mid", "probability_small"]
    assert (rows["prediction"] == frame["y"]).mean() > 0.9
    np.testing.assert_allclose(imbbench.load_model("m").predict_proba(frame), rows.iloc[:, 1:])


def test_the_leak_test(user):
    config = user.config(
        datasets=[blobs(user, {"a": 300, "b": 60, "c": 40})], resamplers=["ros"], classifiers=["tree"]
    )
    in_fold, before_split = user.csv("leak-test", config, "--shuffles", 2)["mean"]
    assert in_fold == pytest.approx(0.5, abs=0.05) and before_split > 0.8


def test_a_class_that_ends_early_is_named_and_cannot_be_calibrated(user):
    at = np.r_[np.random.default_rng(0).permutation(210) + 10, np.arange(10)]
    dataset = blobs(user, SIZES | {"ended": 10}, at=at) | {"time": "at"}
    classifiers = [{"name": "logistic", "calibrate": "sigmoid"}]
    stderr = user.run(datasets=[dataset], classifiers=classifiers, cv={"holdout": 0.3}, status=1).stderr
    assert "lack the classes 'ended' (in 1 of 1 split)" in stderr
    assert "needs every class" in user.scores()["reason"][0]


def test_a_label_misspelt_twice_is_refused_under_a_hold_out(user):
    dataset = blobs(user, {"ok": 90, "fraud": 30, "fruad": 2})
    assert "'fruad' (2)" in user.refused("run", user.config(datasets=[dataset], cv={"holdout": 0.2}))


def test_margins_of_pairs_are_not_taken_for_those_of_three_classes(user):
    svm = {"name": "svm", "params": {"decision_function_shape": "ovo"}}
    user.run(datasets=[blobs(user)], classifiers=[svm], cv={"folds": 2}, status=1)
    assert "pairs of classes" in user.scores()["reason"][0]
