"""The figures of per-row predictions: ROC, precision–recall, calibration, thresholds and confusion."""

import shlex
import shutil

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from imbbench.analysis.figures import curves
from imbbench.evaluation.metrics import Predictions
from imbbench.results.predictions import FoldPredictions
from imbbench.results.read import read_results
from tests.analysis.drawing import drawn, lines, stored
from tests.support import RESULTS


def test_the_areas_under_the_curves_are_the_tables_auc_and_ap():
    rng = np.random.default_rng(0)
    truth = np.repeat([0, 1], [400, 100])
    scores = (rng.normal(size=(3, 500)) + truth).round(1)
    folds = [FoldPredictions(None, truth, Predictions(score > 0, score, None)) for score in scores]
    auc, ap = (
        np.mean([f(truth, score) for score in scores])
        for f in (metrics.roc_auc_score, metrics.average_precision_score)
    )
    assert metrics.auc(*curves.mean_roc(folds)) == pytest.approx(auc, abs=0.003)
    assert curves.mean_precision_recall(folds)[1].mean() == pytest.approx(ap, abs=0.003)


def test_the_calibration_curve_equals_scikit_learns():
    probability, chance = np.random.default_rng(0).random((2, 500))
    truth = chance < probability**2
    fold = FoldPredictions(None, truth, Predictions(probability > 0.5, probability, probability))
    predicted, observed = curves.reliability([fold])
    assert np.array([observed, predicted]) == pytest.approx(
        np.array(calibration_curve(truth, probability, n_bins=10))
    )


def test_the_counts_at_a_threshold_equal_scikit_learns():
    values, chance = np.random.default_rng(0).random((2, 200)).round(1)
    truth = (chance < values).astype(int)
    counts = curves.counts_at(truth, values, np.array([0.3, 0.5]))
    assert counts.counts.tolist() == [
        metrics.confusion_matrix(truth, values >= at).tolist() for at in (0.3, 0.5)
    ]


def test_the_threshold_that_was_used_is_marked_on_curves_of_recall_and_cost(study):
    (figure,) = drawn(study("costs"), "threshold", only_methods=["naive-bayes"])
    chosen = read_results(study("costs")).chosen(("data", "in-fold", "none", "naive-bayes"))
    recall, cost = map(lines, figure.axes)
    assert recall["threshold used (median)"][0, 0] == pytest.approx(
        np.median([each["threshold"] for each in chosen])
    )
    assert (np.diff(recall["recall"][:, 1]) <= 0).all()
    # Flagging nobody misses a quarter of the rows, at 50 each.
    assert cost["mean cost of a row"][-1, 1] == pytest.approx(12.5, rel=0.1)


def test_curves_and_confusion_follow_the_number_of_classes(study):
    (figure,) = drawn(study("grid"), "roc")
    assert [panel.get_title() for panel in figure.axes] == ["glass2"]
    six, two = drawn(study("grid"), "confusion")
    assert six.axes[0].collections[0].get_array().reshape(6, 6).sum(axis=1).tolist() == pytest.approx([1] * 6)
    counts = [int(text.get_text().split("(")[1][:-1]) for text in two.axes[0].texts]
    assert (sum(counts[:2]), sum(counts[2:])) == (197, 17)


def test_curves_name_the_command_that_makes_their_predictions(user):
    user.run("--jobs=1", cv={"folds": 2})
    for file in stored(user).glob("cache.sqlite*"):
        file.unlink()
    message = user.refused("plot", "results", "--figure", "roc")
    user(*shlex.split(message.split("`")[1])[1:], "--jobs=1")
    assert "roc.png" in user("plot", "results", "--figure", "roc").stdout
    for name in ("run.json", "scores.csv"):
        shutil.copy(RESULTS / "enwsvm-random" / name, stored(user))
    assert "not stored here" in user.refused("plot", "results", "--figure", "roc")
