import shlex

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from imbbench.analysis.figures import curves
from tests.analysis.stored import store_means
from tests.support import RESULTS


@pytest.mark.parametrize(("form", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_each_format(user, form, start):
    user.run()
    (file,) = user("plot", "results", "--format", form, "--figure", "roc").stdout.split()
    assert (user.folder / file).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("experiment", "kinds"),
    [
        ("ecfcm", ["leak", "published", "clustering"]),
        ("enwsvm-random", ["svm-errors"]),
        ("akmeans-alpha", ["bins", "sweep"]),
        ("dpcr-elm-rates", ["decision-graph", "sweep"]),
        ("enwsvm", ["runs"]),
    ],
)
def test_the_papers_figures_need_only_committed_files(user, experiment, kinds):
    user.copy_of(experiment)
    flags = [part for kind in kinds for part in ("--figure", kind)]
    if experiment == "ecfcm":
        flags += ["--dataset", "glass2"]
    files = user("plot", "results", *flags).stdout
    assert all(f"figures/{kind}" in files for kind in kinds)


def test_curves_name_the_command_that_makes_their_predictions(user):
    user.copy_of("enwsvm-random")
    message = user.refused("plot", "results", "--figure", "roc")
    user(*shlex.split(message.split("`")[1])[1:])
    assert "roc.png" in user("plot", "results", "--figure", "roc").stdout


def test_curves_are_never_drawn_from_another_runs_predictions(user):
    user.run(name="enwsvm-random")
    for name in ("run.json", "scores.csv"):
        (user.folder / "results/enwsvm-random" / name).write_bytes(
            (RESULTS / "enwsvm-random" / name).read_bytes()
        )
    assert "not stored here" in user.refused("plot", "results", "--figure", "roc")


def test_what_cannot_be_drawn_is_said(user):
    store_means(user, {"a": [np.nan]})
    assert "have no numbers" in user.refused("plot", "results", "--figure", "means")
    store_means(user, {"\U00013000": [0.5]})
    assert "drawn as boxes" in user("plot", "results", "--figure", "means").stderr


def test_the_areas_under_the_curves_are_the_tables_auc_and_ap():
    random = np.random.default_rng(0)
    truth = np.repeat([0, 1], [400, 100])
    folds = [{"truth": truth, "score": (random.normal(size=500) + truth).round(1)} for _ in range(3)]
    auc, ap = (
        np.mean([f(truth, fold["score"]) for fold in folds])
        for f in (metrics.roc_auc_score, metrics.average_precision_score)
    )
    assert metrics.auc(*curves.mean_roc(folds)) == pytest.approx(auc, abs=0.003)
    assert curves.mean_precision_recall(folds)[1].mean() == pytest.approx(ap, abs=0.003)


def test_the_calibration_curve_equals_scikit_learns():
    probability, chance = np.random.default_rng(0).random((2, 500))
    truth = chance < probability**2
    predicted, observed = curves.reliability([{"truth": truth, "probability": probability}])
    assert np.array([observed, predicted]) == pytest.approx(
        np.array(calibration_curve(truth, probability, n_bins=10))
    )


def test_the_report_starts_with_its_findings_and_never_replaces_results(user):
    user.copy_of("enwsvm-random")
    page = (user.folder / user("report", "results").stdout.strip()).read_text("utf-8")
    order = [page.index(part) for part in ("Claims, by verdict", "<summary>Tables", "<img", "scikit-learn")]
    assert order == sorted(order)
    assert "not a report" in user.refused("report", "results", "--out", "results/enwsvm-random/scores.csv")
