"""The methods of the ECFCM, FCM-ENWSVM, Ak-means and DPCR-ELM papers on awkward data and bad parameters."""

import pickle

import numpy as np
import pytest
from imblearn.pipeline import make_pipeline
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from imbbench.methods import (
    DensityPeaks,
    DPCRSampler,
    ECFCMClassifier,
    ELMClassifier,
    FCMSVMEnsemble,
    FCMUnderSampler,
    FineKNNClassifier,
    FuzzyCMeans,
    FuzzySVC,
    PartitionEnsembleClassifier,
    RoughSVC,
    SubspaceKNNClassifier,
    WeightedSVC,
)
from imbbench.methods.parameters import check_parameters

pytestmark = pytest.mark.filterwarnings("ignore::imbbench.methods.MethodNote")

MODELS = {
    "fcm": make_pipeline(FCMUnderSampler(), LogisticRegression()),
    "dpcr": make_pipeline(DPCRSampler(), LogisticRegression()),
    "ecfcm": ECFCMClassifier(n_estimators=5),
    "fine-knn": FineKNNClassifier(),
    "subspace-knn": SubspaceKNNClassifier(5),
    "wsvm": WeightedSVC(),
    "fsvm": FuzzySVC(),
    "rsvm": RoughSVC(),
    "fcm-svm": FCMSVMEnsemble(weighted=False),
    "fcm-enwsvm": FCMSVMEnsemble(),
    "splitbal": PartitionEnsembleClassifier(partition="random", rule="max-distance"),
    "clusterbal": PartitionEnsembleClassifier(partition="kmeans", rule="max-distance"),
    "akmeans": PartitionEnsembleClassifier(),
    "elm": ELMClassifier(),
}


def separable(majority=24, minority=6):
    y = np.repeat([0, 1], [majority, minority])
    return np.random.RandomState(0).normal(size=(len(y), 2)) + 8 * y[:, None], y


def awkward_cases():
    X, y = separable()
    return {
        "constant column": (np.column_stack([X, np.full(len(X), 0.1)]), y),
        "duplicate rows": (np.repeat(X[::3], 3, axis=0), y),
        "each class is one point": (8.0 * np.column_stack([y, y]), y),
        "two minority rows": separable(20, 2),
        "three minority rows": separable(30, 3),
        "ratio under two": separable(12, 9),
        "equal classes": separable(10, 10),
        "one-row cluster": (np.vstack([[-12, -12], X[1:]]), y),
    }


def scores(name, X, y):
    model = clone(MODELS[name])
    model.set_params(**{key: 0 for key in model.get_params() if key == "random_state"}).fit(X, y)
    return model.decision_function(X) if hasattr(model, "decision_function") else model.predict_proba(X)[:, 1]


@pytest.mark.parametrize("case", awkward_cases())
@pytest.mark.parametrize("name", MODELS)
def test_awkward_but_separable_data_is_separated(name, case):
    X, y = awkward_cases()[case]
    assert roc_auc_score(y, scores(name, X, y)) > 0.9


@pytest.mark.parametrize("name", MODELS)
def test_identical_rows_get_one_finite_score(name):
    score = scores(name, np.ones((22, 2)), np.repeat([0, 1], [20, 2]))
    assert np.isfinite(score).all()
    assert np.ptp(score) < 1e-9


@pytest.mark.parametrize("name", MODELS)
def test_an_unseeded_fit_leaves_the_global_generator_alone(name):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    clone(MODELS[name]).fit(*separable())
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


@pytest.mark.parametrize(
    ("method", "parameter", "value"),
    [
        (FuzzyCMeans, "n_clusters", 2.5),
        (FuzzyCMeans, "m", float("nan")),
        (FuzzyCMeans, "tol", "1e-5"),
        (FuzzyCMeans, "init", "kmeans"),
        (FCMUnderSampler, "m", 1),
        (FCMUnderSampler, "sampling_strategy", 2.0),
        (FCMUnderSampler, "sampling_strategy", "minority"),
        (ECFCMClassifier, "max_iter", 0),
        (ECFCMClassifier, "estimator", "tree"),
        (SubspaceKNNClassifier, "feature_share", 0),
        (SubspaceKNNClassifier, "n_estimators", True),
        (WeightedSVC, "C", 0),
        (WeightedSVC, "kernel", "precomputed"),
        (FuzzySVC, "delta", 0),
        (FuzzySVC, "gamma", -1),
        (RoughSVC, "nu", 1.5),
        (FCMSVMEnsemble, "weighted", "no"),
        (FCMSVMEnsemble, "n_clusters", 0),
        (PartitionEnsembleClassifier, "rule", "mean"),
        (PartitionEnsembleClassifier, "partition", ["random"]),
        (PartitionEnsembleClassifier, "alpha", 1.1),
        (PartitionEnsembleClassifier, "average", None),
        (DensityPeaks, "cutoff_quantile", 2),
        (DPCRSampler, "under_rate", 0),
        (DPCRSampler, "over_rate", -0.1),
        (DPCRSampler, "direction", "up"),
        (ELMClassifier, "n_hidden", 0),
        (ELMClassifier, "C", float("inf")),
    ],
)
def test_a_bad_parameter_is_named_with_or_without_data(method, parameter, value):
    estimator = method(**{parameter: value})
    with pytest.raises(ValueError, match=f"^{parameter} must be"):
        check_parameters(estimator)
    with pytest.raises(ValueError, match=f"^{parameter} must be"):
        getattr(estimator, "fit_resample", estimator.fit)(*separable())
