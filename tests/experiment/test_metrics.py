import numpy as np
import pytest
from imblearn.metrics import geometric_mean_score, specificity_score
from sklearn import metrics

from imbbench.experiment.metrics import measure
from imbbench.experiment.selection import best_threshold


def test_gmean_by_hand():
    found = measure(np.array([0, 0, 1, 0, 1, 1]), np.array([0, 0, 0, 0, 0, 1]), None, None)
    assert found["gmean"] == pytest.approx(0.57735, abs=1e-5)


def test_auc_comes_from_scores_and_bacc_from_labels():
    score = np.array([0.1, 0.2, 0.3, 0.9])
    found = measure(np.array([0, 0, 1, 1]), (score > 0.5).astype(int), score, None)
    assert (found["auc"], found["bacc"]) == (1, 0.75)


def test_undefined_values_are_not_numbers():
    found = measure(np.array([0, 0, 1]), np.zeros(3, int), None, None)
    assert {name for name, value in found.items() if np.isnan(value)} == {
        "precision",
        "mcc",
        "auc",
        "ap",
        "brier",
    }
    assert found["f1"] == 0


@pytest.mark.parametrize("seed", range(20))
def test_every_metric_equals_its_peer_even_with_ties(seed):
    random = np.random.default_rng(seed)
    truth, score = (random.random(80) < 0.3).astype(int), random.random(80).round(1 + seed % 3)
    predicted = (score > 0.5).astype(int)
    expected = {
        "acc": metrics.accuracy_score(truth, predicted),
        "f1": metrics.f1_score(truth, predicted),
        "precision": metrics.precision_score(truth, predicted),
        "recall": metrics.recall_score(truth, predicted),
        "bacc": metrics.balanced_accuracy_score(truth, predicted),
        "mcc": metrics.matthews_corrcoef(truth, predicted),
        "gmean": geometric_mean_score(truth, predicted, average="binary"),
        "specificity": specificity_score(truth, predicted),
        "fpr": 1 - specificity_score(truth, predicted),
        "auc": metrics.roc_auc_score(truth, score),
        "ap": metrics.average_precision_score(truth, score),
        "brier": metrics.brier_score_loss(truth, score),
    }
    found = measure(truth, predicted, score, score)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_no_threshold_beats_the_chosen_one(seed):
    random = np.random.default_rng(seed)
    truth = (random.random(60) < 0.3).astype(int)
    score = (truth + random.normal(size=60)).round(1)
    best = max(metrics.f1_score(truth, score >= cut) for cut in score)
    assert metrics.f1_score(truth, score >= best_threshold(truth, score, "f1")) == pytest.approx(best)
