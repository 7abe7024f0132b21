"""The record says what an experiment was, and leads back to what went into it."""

import json
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from imbbench.config.load import load_config
from imbbench.execution.describe import describe_run
from imbbench.execution.plan import make_plan
from imbbench.results import inputs
from imbbench.results.experiment import Experiment
from imbbench.results.read import read_results
from imbbench.results.record import Pair
from tests.support import ROOT


def planned(source, folder="results/e", **overrides):
    """The record of a config, with no fit and no score."""
    record = describe_run(make_plan(load_config(source, **overrides)), Path(folder))
    stored = type(record).model_validate_json(record.model_dump_json(by_alias=True))
    return Experiment(Path(folder), stored, scores=None, read_table=None)


def test_one_file_is_one_source_however_often_and_under_whatever_name_it_is_listed(user):
    rng = np.random.default_rng(0)
    for name in ("d.csv", "other.csv"):
        user.data(name, x=rng.normal(size=160), y=list("abcdefgh") * 20)
    shutil.copy("d.csv", "copy.csv")
    datasets = [{"path": "d.csv", "positive": label, "label": label} for label in "abcdefgh"]
    datasets += [{"path": "copy.csv"}, {"path": "other.csv", "label": "glass"}, "glass2", "glass4"]
    sources = [each.source for each in planned(user.config(datasets=datasets)).run.datasets]
    assert sources == [*["d"] * 9, "glass", "glass (2)", "glass (2)"]


def test_a_comparison_and_its_remedies_are_known_by_their_settings_and_not_by_their_labels(user):
    keys = {
        "resamplers": ["none", "rus"],
        "classifiers": [{"name": "logistic", "label": "a-weighted"}],
        "methods": [
            {"classifier": {"name": "logistic", "label": "b", "params": {"class_weight": "balanced"}}},
            {"classifier": {"name": "logistic", "label": "c", "threshold": "f1"}},
        ],
    }
    plain = Pair("none", "a-weighted")
    assert [
        (each.role, each.remedy, each.parent)
        for each in planned(user.config(kind="comparison", **keys)).run.methods
    ] == [
        ("baseline", None, None),
        ("remedy", "resampling", plain),
        ("remedy", "weights", plain),
        ("remedy", "threshold", plain),
    ]
    assert [each.role for each in planned(user.config(**keys)).run.methods] == ["baseline", *["rival"] * 3]


def test_sweep_values_belong_to_their_method(user):
    results = planned(
        user.config(classifiers=["knn", {"name": "knn", "sweep": {"n_neighbors": [1, 3]}}, "tree"])
    )
    knn = Pair("none", "knn")
    assert [results.family(each) == knn for each in results.methods] == [True, True, True, False]
    assert [each.parent for each in results.run.methods] == [None, knn, knn, None]


def test_other_folds_leave_a_bundled_config_the_same_experiment():
    results = planned("enwsvm-random", "results/x", folds=3)
    assert (results.run.based_on, results.run.departures) == ("enwsvm-random", ["cv"])
    assert results.run_command == "imbbench run enwsvm-random --out results --folds 3"


def test_the_advice_names_a_users_own_config_that_has_a_bundled_name(user):
    user("run", user.config("leaderboard", cv={"folds": 2}))
    Path("results/leaderboard/cache.sqlite").unlink()
    advice = shlex.split(user.refused("predictions", "results/leaderboard").split("`")[1])
    assert advice[:3] == ["imbbench", "run", "leaderboard.yaml"]
    user(*advice[1:])
    assert len(user("predictions", "results/leaderboard").stdout.splitlines()) == 1 + 214


def test_data_is_found_by_its_place_and_check_sum(user):
    user.gaussians()
    Path("sub").mkdir()
    Path("d.csv").rename("sub/d.csv")
    user.gaussians(shift=0)  # Another file of that name, in the current folder.
    results = planned(user.config("sub/e", datasets=[{"path": "d.csv", "sample": 60}]))
    assert inputs.as_config(results, Path("paper/rerun"))["datasets"][0]["path"] == "../../sub/d.csv"
    assert np.bincount(inputs.load_rows(results, "d").y).tolist() == [45, 15]
    with Path("sub/d.csv").open("a") as file:
        file.write("0,0,0,1\n")
    assert inputs.missing_data(results) == ["d.csv"]
    with pytest.raises(inputs.NotRebuilt):
        inputs.load_rows(results, "d")


def test_a_resampler_is_rebuilt_with_its_parts_and_classes_but_no_foreign_code_is_imported(user):
    user.write("mine.py", "from imblearn.over_sampling import SMOTE\nclass Mine(SMOTE): pass")
    resamplers = [
        {"name": "ros", "params": {"sampling_strategy": {"rare": 77}}},
        {"name": "smote-enn", "params": {"smote": {"name": "smote", "params": {"k_neighbors": 2}}}},
        {"import": "mine.Mine"},
    ]
    results = planned(user.config(datasets=[user.gaussians(labels=("usual", "rare"))], resamplers=resamplers))
    data = inputs.load_rows(results, "d")
    _, y = inputs.resampler_step(results, "ros", "d").recipe.build(0).fit_resample(data.X, data.y)
    assert np.bincount(y).tolist() == [90, 77]
    assert inputs.resampler_step(results, "smote-enn", "d").recipe.build(0).smote.k_neighbors == 2
    with pytest.raises(inputs.NotRebuilt):
        inputs.resampler_step(results, "Mine", "d")
    assert inputs.own_code(results) == ({"mine.py": Path("mine.py").read_bytes()}, [])


def test_the_record_names_no_absolute_path_and_a_project_moves_as_a_whole(user):
    user.gaussians()
    user("run", user.config(datasets=[{"path": "d.csv"}], cv={"folds": 2}), "--out", "a/b")
    text = Path("a/b/e/run.json").read_text()
    assert str(user.folder) not in text and str(ROOT) not in text and json.loads(text)["machine"]["cores"]
    moved = shutil.move(shutil.copytree(user.folder, user.folder.with_name("copy")), user.folder / "moved")
    results = read_results(Path("moved/a/b/e"))
    assert results.config_path == Path("moved/e.yaml")
    assert inputs.data_files(results, "d")["path"].resolve() == (moved / "d.csv").resolve()


@pytest.mark.parametrize("flags", [(), ("--fresh",)])
@pytest.mark.parametrize("name", ["run.json", "scores.csv", "timings.csv", "bootstrap.csv", "tracebacks.txt"])
def test_a_run_replaces_no_file_of_another_program(user, name, flags):
    path = Path(user.write(f"results/e/{name}", "mine,too\n1,2\n"))
    assert str(path) in user.refused("run", user.config(), *flags)
    assert list(path.parent.iterdir()) == [path] and path.read_text() == "mine,too\n1,2\n"


def test_a_run_leaves_another_programs_database_alone(user):
    path = Path(user.write("results/e/cache.sqlite", ""))
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE cells (mine)")
    before = path.read_bytes()
    user.refused("run", user.config(), "--fresh")
    assert path.read_bytes() == before


def test_each_factor_of_vary_is_a_column_and_each_level_can_be_taken_alone(user):
    user.run(
        datasets=[user.gaussians()], cv={"folds": 2}, vary={"train_rows": [0.5, 1], "label_noise": [0, 0.2]}
    )
    stored, results = user.scores(), read_results(Path("results/e"))
    assert list(stored)[:3] == ["dataset", "label_noise", "train_rows"] and set(stored["dataset"]) == {"d"}
    assert set(zip(stored["train_rows"], stored["train_size"], strict=True)) == {(0.5, 30), (1, 60)}
    assert len(results.levels) == 4 and len({each.source for each in results.run.datasets}) == 1
    level = results.at({"train_rows": 0.5, "label_noise": 0.2})
    shown, expected = (
        level.with_factors(level.scores),
        stored.query("train_rows == 0.5 and label_noise == 0.2"),
    )
    for column in ("dataset", "train_rows", "label_noise", "train_size", "auc"):
        assert shown[column].tolist() == expected[column].tolist()
    assert len(level.timings()) == 2
