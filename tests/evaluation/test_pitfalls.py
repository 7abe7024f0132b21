"""Inputs on which a benchmark can be silently wrong."""

import numpy as np
import pytest

from imbbench import load_dataset
from imbbench.results.read import read_results


def test_test_rows_get_the_training_rows_scaling(user):
    user.run(datasets=[user.gaussians(shift=10, centre=100)], classifiers=["svm"])
    assert user.mean("auc") == 1


@pytest.mark.parametrize("labels", [("no", "yes"), (2, 1), (1, 2), (-1, 1), (0, 3), (False, True), (1, 0)])
def test_any_spelling_of_the_labels_gives_a_method_the_same_codes(user, labels):
    data = load_dataset(user.gaussians(labels=labels)["path"])
    assert (list(data.y), data.positive) == ([0] * 90 + [1] * 30, str(labels[1]))


def test_an_unquoted_no_names_the_class_no(user):
    user.gaussians(labels=("no", "yes"))
    config = user.write("e.yaml", "datasets: [{path: d.csv, positive: no}]\nclassifiers: [tree]")
    assert "positive class 'no' (90 rows)" in user("run", config, "--dry-run").stdout


def test_positive_sets_one_of_three_classes_against_the_rest(user):
    dataset = user.data(x=np.arange(60) % 17 / 2, y=np.repeat(["a", "b", "c"], [30, 20, 10]))
    assert "3 classes, 'a' (30), 'b' (20), 'c' (10)" in user.run("--dry-run", datasets=[dataset]).stdout
    user.run(datasets=[dataset | {"positive": "b"}])
    assert user.scores()[["tp", "fn"]].sum().sum() == 20


def test_too_few_minority_rows_are_refused_before_any_work(user):
    config = user.config(datasets=["glass2", user.gaussians(minority=7)], cv={"folds": 10})
    assert "at most 7 folds" in user.refused("run", config)
    assert not (user.folder / "results").exists()


@pytest.mark.parametrize("resampler", ["smote", "adasyn", "smote-enn"])
def test_too_many_neighbours_are_announced_and_are_no_failure(user, resampler):
    result = user.run(datasets=[user.gaussians(minority=10)], resamplers=["none", resampler], cv={"folds": 2})
    assert result.stderr.index("largest k that fits is 4") < result.stderr.index("fits to do")
    assert list(user.scores()["status"]) == ["ok", "ok", "infeasible", "infeasible"]
    assert np.isnan(user.mean("auc", resampler=resampler))


@pytest.mark.parametrize("threshold", [None, "f1"])
def test_the_largest_k_that_is_named_does_fit(user, threshold):
    keys = {
        "datasets": [user.gaussians(minority=7)],
        "classifiers": [{"name": "tree", "threshold": threshold}],
    }
    k = int(user.run("--dry-run", resamplers=["smote"], **keys).stdout.split("largest k that fits is ")[1][0])
    user.run(resamplers=[{"name": "smote", "sweep": {"k_neighbors": [k, k + 1]}}], **keys)
    assert list(user.scores()["status"]) == ["ok"] * 5 + ["infeasible"] * 5


@pytest.mark.parametrize(
    ("resampler", "shift", "reason"), [("adasyn", 50, "neigbours"), ("kmeans-smote", 0, "clusters")]
)
def test_a_resampler_that_fails_costs_only_its_cell(user, resampler, shift, reason):
    result = user.run(datasets=[user.gaussians(450, 30, shift)], resamplers=["none", resampler], status=1)
    scores = user.scores().groupby("resampler")
    assert set(scores.get_group("none")["status"]) == {"ok"}
    assert scores.get_group(resampler)["auc"].isna().all()
    assert reason in result.stdout


def test_a_resampler_that_leaves_one_class_fails(user):
    dataset = user.data(a=np.ones(60), b=np.ones(60), y=np.repeat([0, 1], [45, 15]))
    user.run(datasets=[dataset], resamplers=["smote-enn"], status=1)
    assert user.scores()["reason"].str.contains("left one class").all()


def test_a_resampler_that_changes_nothing_is_noted(user):
    result = user.run(datasets=[user.gaussians(shift=50)], resamplers=["borderline-smote"])
    assert result.stderr.count("changed nothing") == 1


def test_coinciding_centres_are_said_once(user):
    result = user.run(
        datasets=[user.gaussians(200, 20, 0, features=20)], resamplers=["fcm"], classifiers=["tree", "knn"]
    )
    assert result.stderr.count("coincide") == 1


def test_text_missing_cells_and_unseen_categories_run(user):
    size = np.random.default_rng(0).normal(size=120).round(2).astype(object)
    size[:4] = ["", "?", "NA", "<null>"]
    colour = ["violet", "?", *["red", "blue"] * 59]
    result = user.run(
        datasets=[user.gaussians(size=size, colour=colour)],
        resamplers=["none", "smote", "smote-nc"],
        classifiers=["logistic"],
    )
    assert user.scores()["auc"].min() > 0.8
    assert "4 in 'size', 1 in 'colour'" in result.stderr


def test_smote_nc_without_a_nominal_column_is_infeasible(user):
    assert "smote-nc needs a nominal column" in user.run(resamplers=["smote-nc"]).stdout


@pytest.mark.parametrize(("duplicates", "inflated"), [("keep", True), ("drop", False), ("group", False)])
def test_copies_across_folds(user, duplicates, inflated):
    X = np.tile(np.random.default_rng(0).normal(size=(200, 3)), (4, 1))
    dataset = user.data(a=X[:, 0], b=X[:, 1], c=X[:, 2], y=np.tile(np.repeat([0, 1], [150, 50]), 4))
    user.run(datasets=[dataset | {"duplicates": duplicates}], classifiers=["tree"])
    assert user.mean("auc") == pytest.approx(1 if inflated else 0.5, abs=0.1)


def test_given_partitions_replace_cv_and_their_overlap_is_counted(user):
    header = "@relation p\n@attribute x real [0, 99]\n@attribute Class {negative, positive}\n@data\n"
    rows = [f"{x}.5, {'negative' if x % 4 else 'positive'}" for x in range(40)]
    for name, part in {"1tra": rows[12:], "1tst": rows[:20], "2tra": rows[:20], "2tst": rows[20:]}.items():
        user.write(f"p/p-2-{name}.dat", header + "\n".join(part))
    user.run(datasets=[{"partitions": "p"}], cv={"folds": 7, "repeats": 3})
    assert read_results(user.folder / "results/e").datasets["p"].copies_across == 8
    assert list(user.scores()["negatives_before"]) == [21, 15]
    assert "before-split" in user.refused(
        "run", user.config(datasets=[{"partitions": "p"}], protocols=["before-split"])
    )
