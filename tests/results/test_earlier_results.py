"""A run never loses a stored score in silence."""

import shlex
from pathlib import Path

import pytest

from imbbench.comparison import panel
from imbbench.comparison.folder import folder_for
from imbbench.execution.cache import open_cache
from imbbench.results.read import read_results

FIRST = {"classifiers": ["naive-bayes", "knn"], "cv": {"folds": 2, "repeats": 2}}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"classifiers": ["knn"]}, "scores of 1 stored cell"),
        ({"cv": {"folds": 2}}, "scores of 2 stored cells"),
        ({"seed": 1}, "scores of 2 stored cells"),
    ],
)
def test_the_earlier_files_are_kept_and_the_run_says_where(user, change, words):
    user.run(**FIRST)
    first, table = user.stored(), user.csv("table", "results")
    stderr = user.run(**FIRST | change).stderr
    assert words in stderr and "results/e/earlier/1" in stderr
    assert user.stored("results/e/earlier/1") == first != user.stored()
    assert user.csv("table", "results/e/earlier/1").equals(table)


@pytest.mark.parametrize(
    "change", [{}, {"cv": {"folds": 2, "repeats": 3}}, {"classifiers": ["knn", "tree", "naive-bayes"]}]
)
def test_a_run_that_only_adds_keeps_no_copy(user, change):
    user.run(**FIRST)
    user.run(**FIRST | change)
    assert not (user.folder / "results/e/earlier").exists()


@pytest.fixture
def compared(user, monkeypatch):
    """A quick comparison of d.csv, in results/d."""
    monkeypatch.setattr(panel, "LEARNERS", ("logistic",))
    monkeypatch.setattr(panel, "usual_repeats", lambda rows: 1)
    monkeypatch.setattr(panel, "MOST_FOLDS", 2)
    user.gaussians()
    user("compare", "d.csv")
    return user.folder / "results/d/config.yaml"


def test_another_file_of_the_same_name_gets_another_folder(user, compared):
    out = Path("results")
    assert folder_for(Path("d.csv"), out) == (out / "d", "")
    assert folder_for(Path("2024/d.csv"), out) == folder_for(Path("d!.csv.gz"), out) == (out / "d-2", "")


def test_an_edited_config_of_compare_is_kept_and_the_advice_runs_it(user, compared):
    edited = compared.read_text().replace("max_categories: 50", "max_categories: 7")
    compared.write_text(edited)
    before = user.stored("results/d")
    advice = user("compare", "d.csv").stderr.split("`")[1]
    assert compared.read_text() == edited and user.stored("results/d") == before
    assert read_results(Path("results/d-2")).run.config.max_categories == 50
    user(*shlex.split(advice)[1:])
    run = read_results(compared.parent).run
    assert (run.kind, run.config.max_categories, compared.read_text()) == ("comparison", 7, edited)


def test_a_config_that_is_too_old_to_show_an_edit_is_kept_with_the_earlier_files(user, compared):
    unchecked = compared.read_text().rpartition("# Check sum")[0] + "tune_metric: ap\n"
    compared.write_text(unchecked)
    assert "results/d/earlier/1" in user("compare", "d.csv").stderr
    assert Path("results/d/earlier/1/config.yaml").read_text() == unchecked != compared.read_text()


def test_the_advice_does_not_name_the_config_of_a_comparison_that_had_the_folder_before(user, compared):
    assert read_results(Path("results/d")).config_source == str(Path("results/d/config.yaml"))
    user.run(name="d", datasets=[{"path": "d.csv"}], cv={"folds": 2})
    Path("d.yaml").unlink()
    assert compared.exists() and read_results(Path("results/d")).config_source == str(Path("results/d"))


def test_compare_writes_nothing_in_a_busy_folder(user, compared):
    config = compared.read_text()
    with open_cache(compared.parent, fresh=False):
        assert "another run" in user.refused("compare", "d.csv", "--seed", 5)
    assert compared.read_text() == config
