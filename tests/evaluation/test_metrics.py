import numpy as np
import pytest
from imblearn.metrics import geometric_mean_score, specificity_score
from sklearn import metrics

from imbbench.evaluation.decide import best_threshold
from imbbench.evaluation.metrics import Predictions, cost_matrix, measure


def test_gmean_by_hand():
    found = measure(np.array([0, 0, 1, 0, 1, 1]), Predictions(np.array([0, 0, 0, 0, 0, 1]), None, None))
    assert found["gmean"] == pytest.approx(0.57735, abs=1e-5)


def test_auc_comes_from_scores_and_bacc_from_labels():
    score = np.array([0.1, 0.2, 0.3, 0.9])
    found = measure(np.array([0, 0, 1, 1]), Predictions((score > 0.5).astype(int), score, None))
    assert (found["auc"], found["bacc"]) == (1, 0.75)


def test_undefined_values_are_not_numbers():
    found = measure(np.array([0, 0, 1]), Predictions(np.zeros(3, int), None, None))
    assert {name for name, value in found.items() if np.isnan(value)} == {
        "precision",
        "mcc",
        "auc",
        "ap",
        "brier",
        *("log_loss", "mean_risk", "cost"),
    }
    assert found["f1"] == 0


@pytest.mark.parametrize("seed", range(9))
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
        "f2": metrics.fbeta_score(truth, predicted, beta=2),
        "log_loss": metrics.log_loss(truth, score),
        "mean_risk": sum(score) / 80,
        "cost": sum(7 if t > p else 2 if t < p else 0 for t, p in zip(truth, predicted, strict=True)) / 80,
    }
    found = measure(truth, Predictions(predicted, score, score), costs=cost_matrix(fn=7, fp=2))
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_metrics_of_four_classes_equal_their_peers(seed):
    rng = np.random.default_rng(seed)
    truth = rng.choice(4, 200, p=[0.5, 0.25, 0.15, 0.1])
    probability = rng.integers(1, 6, (200, 4)) + 2 * np.eye(4)[truth]
    probability /= probability.sum(axis=1, keepdims=True)
    predicted = probability.argmax(axis=1)
    expected = {
        "acc": metrics.accuracy_score(truth, predicted),
        "f1": metrics.f1_score(truth, predicted, average="macro"),
        "f2": metrics.fbeta_score(truth, predicted, beta=2, average="macro"),
        "precision": metrics.precision_score(truth, predicted, average="macro"),
        "recall": metrics.recall_score(truth, predicted, average="macro"),
        "bacc": metrics.balanced_accuracy_score(truth, predicted),
        "mcc": metrics.matthews_corrcoef(truth, predicted),
        "gmean": geometric_mean_score(truth, predicted),
        "specificity": specificity_score(truth, predicted, average="macro"),
        "auc": metrics.roc_auc_score(truth, probability, multi_class="ovo"),
        "ap": metrics.average_precision_score(np.eye(4)[truth], probability),
        "log_loss": metrics.log_loss(truth, probability),
        "brier": 4 * metrics.mean_squared_error(np.eye(4)[truth], probability),
    }
    found = measure(truth, Predictions(predicted, probability, probability), 4)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_no_threshold_beats_the_chosen_one(seed):
    random = np.random.default_rng(seed)
    truth = (random.random(60) < 0.3).astype(int)
    score = (truth + random.normal(size=60)).round(1)
    best = max(2 * truth[score >= cut].sum() / (truth.sum() + (score >= cut).sum()) for cut in score)
    assert metrics.f1_score(truth, score >= best_threshold(truth, score, "f1")) == pytest.approx(best)
    costs = [(9 * truth * (score < cut) + (1 - truth) * (score >= cut)).sum() for cut in (*score, np.inf)]
    cut = best_threshold(truth, score, "cost", cost_matrix(fn=9, fp=1))
    assert (9 * truth * (score < cut) + (1 - truth) * (score >= cut)).sum() == min(costs)
