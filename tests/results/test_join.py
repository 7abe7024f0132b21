"""Methods that were scored on the same rows and splits stand side by side: joins, and `against`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from imbbench.errors import InputError
from imbbench.results.join import difference, join
from imbbench.results.read import read_results
from imbbench.results.record import Pair
from tests.results.test_record import planned
from tests.support import RESULTS

BASE = {
    "datasets": [{"path": "d.csv", "sample": 80}, "glass2"],
    "resamplers": ["none", "rus"],
    "classifiers": ["tree"],
    "cv": {"folds": 3},
    "scale": "minmax",
    "seed": 7,
}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    return tmp_path_factory.mktemp("base")


@pytest.fixture
def base(user, first_run):
    """It is run once, and then copied."""
    if not (first_run / "results").exists():
        user.gaussians(shift=0.7)
        user.run(name="base", **BASE)
        shutil.copytree(user.folder, first_run, dirs_exist_ok=True)
    shutil.copytree(first_run, user.folder, dirs_exist_ok=True)
    return read_results(Path("results/base"))


def against(user, name="results/base", **keys):
    return user.config("mine", **{"against": name, "datasets": None} | keys)


def auc(results, dataset, resampler, classifier):
    return results.values((dataset, "in-fold", resampler, classifier), "auc").tolist()


def test_a_join_is_what_one_run_of_all_the_methods_gives(user, base):
    user.run(name="more", **BASE | {"resamplers": ["none", "ros"]})
    user.run(name="all", **BASE | {"resamplers": ["none", "rus", "ros"]})
    joined, whole = join([base, read_results(Path("results/more"))]), read_results(Path("results/all"))
    assert joined.methods == whole.methods and len(joined.scores) == len(whole.scores) == len(
        joined.timings()
    )
    for cell in whole.planned_cells:
        np.testing.assert_array_equal(joined.values(cell, "auc"), whole.values(cell, "auc"))


def test_a_label_that_means_two_things_keeps_both(user, base):
    user.run(
        name="stump",
        **BASE | {"classifiers": [{"name": "tree", "params": {"max_depth": 1}}], "scale": "none"},
    )
    stump = read_results(Path("results/stump"))
    joined = join([base, stump])
    assert auc(joined, "d", "rus", "tree") == auc(base, "d", "rus", "tree")
    assert auc(joined, "d", "rus", "tree (stump)") == auc(stump, "d", "rus", "tree")
    assert "`scale` is minmax in base and none in stump" in joined.run.config.note


def test_each_difference_in_rows_or_splits_is_named(user):
    user.gaussians(site=np.arange(120) % 9)
    shutil.copy("d.csv", "first.csv")
    user.gaussians(site=np.arange(120) % 9, shift=1)
    entry = {"path": "first.csv", "label": "d"}
    first = planned(user.config("a", datasets=[entry]))
    for keys, words in [
        ({"seed": 1}, "the seed is 0 in a and 1 in b"),
        ({"cv": {"folds": 3}}, "folds is 5 in a and 3 in b"),
        ({"cv": {"repeats": 2}}, "repeats is 1 in a and 2 in b"),
        ({"cv": {"holdout": 0.3}}, "split is folds in a and holdout in b"),
        ({"costs": {"fn": 5, "fp": 1}}, "`costs`"),
        ({"datasets": [entry, "glass2"]}, "only b has the dataset glass2"),
        ({"datasets": [entry | {"sample": 60}]}, "`sample` is unset in a and 60 in b"),
        ({"datasets": [entry | {"groups": "site"}]}, "`groups` is unset in a and site in b"),
        ({"datasets": [{"path": "d.csv"}]}, "on d, the rows differ"),
    ]:
        second = planned(user.config("b", **{"datasets": [entry]} | keys))
        with pytest.raises(InputError, match=words):
            join([first, second])
    assert difference(first, planned(user.config("b", datasets=[entry], classifiers=["knn"]))) == ""


def test_against_fits_only_its_own_methods_and_its_folder_needs_no_other(user, base):
    stderr = user(
        "run", against(user, resamplers=["rus"], classifiers=[{"name": "tree", "label": "again"}])
    ).stderr
    assert "6 fits to do" in stderr
    stored = user.scores("results/base")
    shutil.rmtree("results/base")
    mine = read_results(Path("results/mine"))
    assert mine.own_methods == [Pair("rus", "again")] and mine.methods[1:] == base.methods
    for dataset in ("d", "glass2"):
        assert auc(mine, dataset, "rus", "again") == pytest.approx(
            auc(base, dataset, "rus", "tree"), abs=1e-15
        )
    copied = user.scores("results/mine").query("classifier == 'tree'").reset_index(drop=True)
    pd.testing.assert_frame_equal(copied, stored)
    assert len(user("predictions", "results/mine").stdout.splitlines()) == 1 + 80 + 214


def test_against_narrows_and_refuses_what_contradicts_the_stored_results(user, base):
    user("run", against(user, datasets=["D"]))
    assert list(read_results(Path("results/mine")).datasets) == ["d"]
    for keys, words in [
        ({"cv": {"folds": 4}}, "folds is 4 in mine and 3 in base"),
        ({"seed": 0}, "seed is 0 in mine and 7 in base"),
        ({"scale": "none"}, "`scale` is none in mine and minmax in base"),
        ({"datasets": ["glass3"]}, "Did you mean 'glass2'?"),
        ({"datasets": [{"name": "glass2", "sample": 150}]}, "`sample`"),
        ({"against": "leaderbord"}, "Did you mean 'leaderboard'?"),
        ({"against": "results/mine"}, "would replace those results"),
    ]:
        assert words in user.refused("run", against(user, **keys))
    user.gaussians()
    assert "d.csv, is gone or has changed" in user.refused("run", against(user))


def test_times_from_another_machine_are_left_out(user, base):
    user("run", against(user))
    assert len(read_results(Path("results/mine")).timings()) == 18
    record = json.loads(Path("results/base/run.json").read_text())
    record["machine"]["processor"] = "another"
    Path("results/base/run.json").write_text(json.dumps(record))
    user("run", against(user))
    mine = read_results(Path("results/mine"))
    assert set(mine.timings()["classifier"]) == {"naive-bayes"} and mine.timed_elsewhere == base.methods
    assert len(mine.table("timings.csv")) == 18


def test_a_test_files_bootstrap_samples_stay_paired(user, monkeypatch):
    monkeypatch.setattr("imbbench.evaluation.bootstrap.SAMPLES", 10)
    user.gaussians(shift=0.5)
    Path("d.csv").rename("later.csv")
    user.run(name="base", datasets=[user.gaussians(centre=0.1) | {"test": "later.csv"}])
    user("run", against(user, classifiers=[{"name": "naive-bayes", "label": "again"}]))
    mine = read_results(Path("results/mine"))
    ours, theirs = (mine.bootstrap(("d", "in-fold", *method), "auc") for method in mine.methods)
    assert len(set(ours)) > 5 and ours.tolist() == theirs.tolist()


@pytest.mark.parametrize(
    ("board", "dataset"),
    [
        ("leaderboard", {"suite": "keel", "max_rows": 101}),
        ("leaderboard-applied", "cm1"),
        ("leaderboard-multi-class", "ecoli"),
    ],
)
def test_a_leaderboards_method_under_a_new_label_gets_its_stored_scores(user, board, dataset):
    again = {"name": "logistic", "label": "again", "params": {"class_weight": "balanced"}}
    user("run", against(user, board, datasets=[dataset], classifiers=[again]))
    mine, stored = read_results(Path("results/mine")), read_results(RESULTS / board)
    assert mine.methods[1:] == stored.methods == mine.timed_elsewhere
    for name in mine.datasets:
        # Another processor rounds otherwise, which can break a tie and so move an AUC, but not a Brier score.
        ours = mine.values((name, "in-fold", "none", "again"), "brier")
        assert ours == pytest.approx(stored.values((name, "in-fold", "none", "logistic-weighted"), "brier"))


def test_the_commands_join_several_paths_or_name_the_difference(user, base):
    user.run(name="more", **BASE | {"resamplers": ["ros"], "datasets": ["glass2"]})
    paths = "results/base", "results/more"
    assert "only base has the dataset d" in user.refused("table", *paths)
    table = user.csv("table", *paths, "--dataset", "glass2", "--metric", "auc")
    assert list(table["resampler"]) == ["none", "rus", "ros"]
