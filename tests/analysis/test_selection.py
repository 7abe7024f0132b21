import io

import numpy as np
import pandas as pd
import pytest

from imbbench.results.read import read_results
from imbbench.results.selection import Selection
from tests.analysis.stored import store, unwrapped
from tests.support import RESULTS

RNG = np.random.default_rng(0)
AUC = {
    (dataset, "in-fold", resampler, classifier): RNG.uniform(0.6, 0.9, 3).round(3)
    for dataset in ("a", "b", "c")
    for resampler in ("none", "smote", "rus")
    for classifier in ("knn", "tree")
}
FLAGS = [
    "--dataset",
    "c",
    "--dataset",
    "a",
    "--resampler",
    "none",
    "--resampler",
    "rus",
    "--classifier",
    "knn",
]


@pytest.mark.parametrize("command", ["table", "rank"])
@pytest.mark.parametrize("form", ["text", "csv"])
def test_a_selection_reads_as_if_only_it_had_been_run(user, command, form):
    store(user, AUC)
    selected = user(command, "results/e", *FLAGS, "--format", form)
    notice = "This is a selection of 2 of the 3 datasets and 2 of the 6 methods that e ran."
    assert selected.output.count(notice) == 1
    assert "PARTIAL" not in selected.output
    store(user, {cell: auc for cell, auc in AUC.items() if not {"b", "smote", "tree"} & set(cell)})
    assert selected.stdout.replace(f"{notice}\n\n", "") == user(command, "results/e", "--format", form).stdout


def test_the_hint_to_see_more_keeps_the_selection(user):
    output = unwrapped(user("table", RESULTS / "leaderboard", "--resampler", "none").stdout)
    assert "The same command with `--all` adds each dataset's scores." in output


def test_unknown_names_get_a_suggestion(user):
    store(user, AUC)
    assert "Did you mean 'smote'?" in user.refused("table", "results/e", "--resampler", "SMOT")
    assert "Did you mean 'tree'?" in user.refused("rank", "results/e", "--classifier", "trees")
    assert "Choose from: a, b, c" in user.refused("table", "results/e", "--dataset", "iris")


def test_in_a_folder_a_name_need_be_in_one_experiment_only(user):
    store(user, AUC)
    store(user, {("z", "in-fold", "none", "svm"): [0.5, 0.6]}, name="other")
    assert set(user.csv("table", "results", "--dataset", "z")["experiment"]) == {"other"}
    assert "not run together" in user.refused("table", "results", "--dataset", "z", "--classifier", "knn")


def test_a_sweep_is_selected_by_its_family_name_and_predictions_follow(user):
    user.run(
        "--jobs",
        1,
        classifiers=[{"name": "knn", "sweep": {"n_neighbors": [1, 3]}}, "naive-bayes"],
        cv={"folds": 2},
    )
    labels = list(dict.fromkeys(user.csv("table", "results/e", "--classifier", "knn")["classifier"]))
    assert len(labels) == 2
    assert "naive-bayes" not in labels
    rows = pd.read_csv(io.StringIO(user("predictions", "results/e", "--classifier", labels[1]).stdout))
    assert rows["classifier"].value_counts().to_dict() == {labels[1]: 214}
    selected = Selection(classifiers=["naive-bayes"]).of(read_results(user.folder / "results/e"))
    assert set(selected.timings()["classifier"]) == {"naive-bayes"}


def test_a_paper_is_not_judged_on_a_selection(user):
    folder = user.copy_of("ecfcm")
    first, *_ = read_results(folder).datasets
    output = unwrapped(user("table", folder, "--dataset", first).output)
    for claim in ("reproduce", "CAUTION", "PARTIAL", "Table 3"):
        assert claim not in output
    assert "reproduce" in user("table", folder).output


def test_several_paths_join_if_they_used_the_same_rows_and_splits(user):
    for name, classifiers, seed in (
        ("both", ["knn", "stump"], 0),
        ("a", ["knn"], 0),
        ("b", ["stump"], 0),
        ("c", ["tree"], 1),
    ):
        user.run("--jobs", 1, name=name, classifiers=classifiers, cv={"folds": 2}, seed=seed)
    for command in ("table", "rank"):
        joined, together = user.csv(command, "results/a", "results/b"), user.csv(command, "results/both")
        pd.testing.assert_frame_equal(joined.drop(columns="experiment"), together.drop(columns="experiment"))
        assert "seed" in user.refused(command, "results/a", "results/c")
