"""The same scores however a run is made, and never a stale one."""

import shutil
import sys

import pandas as pd
import pytest

import imbbench
from imbbench.api import running
from imbbench.config import code_digest
from imbbench.results.digest import file_digest
from imbbench.results.read import read_results
from tests.support import ROOT, fits_logged, gated

GRID = {
    "datasets": ["glass2", "ecoli3"],
    "resamplers": ["none", "smote", "rus"],
    "cv": 2,
    "protocols": ["in-fold", "before-split"],
}
OWN = """
    from sklearn.tree import DecisionTreeClassifier
    from settings import DEPTH

    class Model(DecisionTreeClassifier):
        def fit(self, X, y):
            self.max_depth = DEPTH + 0
            return super().fit(X, y)
"""


@pytest.fixture(autouse=True)
def without_tables(monkeypatch):
    """These tests read the stored scores. Printing tables of them would only take time."""
    monkeypatch.setattr(running, "summary", lambda *_: [])


def test_scores_do_not_depend_on_the_number_of_jobs(user):
    for jobs in (1, 2):
        user.run("--jobs", jobs, "--out", jobs, classifiers=["tree", "knn"], **GRID)
    assert user.stored("1/e") == user.stored("2/e")


def test_a_cell_does_not_depend_on_its_label_or_its_company(user):
    user.run(name="all", classifiers=["knn", "tree"], **GRID)
    user.run(datasets=["ecoli3"], resamplers=["smote"], classifiers=[{"name": "tree", "label": "mine"}], cv=2)
    crowd = user.scores("results/all").query(
        "dataset == 'ecoli3' and resampler == 'smote' and protocol == 'in-fold'"
    )
    assert list(crowd.query("classifier == 'tree'")["auc"]) == list(user.scores()["auc"])


def test_only_what_is_new_is_fitted(user):
    model = gated(user)
    user.run(classifiers=[model])
    first = user.stored()
    user.run(classifiers=[model])
    assert (len(fits_logged(user)), user.stored()) == (5, first)
    user.run(classifiers=[model], cv={"repeats": 2})
    assert len(fits_logged(user)) == 10
    user.run(classifiers=[model])
    assert (len(fits_logged(user)), user.stored()) == (10, first)
    user.run("--fresh", classifiers=[model])
    assert len(fits_logged(user)) == 15


@pytest.mark.parametrize("change", ["data", "seed", "source", "helper", "scale"])
def test_a_change_computes_the_affected_cells_again(user, change):
    user.write("own.py", OWN)
    user.write("settings.py", "DEPTH = 1")
    keys = {
        "datasets": [user.gaussians(), "ecoli3"],
        "classifiers": ["knn", {"import": "own.Model"}],
        "cv": 2,
    }
    user.run(**keys)
    before = user.stored()["scores.csv"]
    if change == "data":
        user.gaussians(shift=1)
    elif change == "source":
        user.write("own.py", OWN.replace("+ 0", "+ 5"))
    elif change == "helper":
        user.write("settings.py", "DEPTH = 6")
    keys |= {"seed": {"seed": 1}, "scale": {"scale": "none"}}.get(change, {})
    assert f"{8 if change in ('seed', 'scale') else 4} fits to do" in user.run(**keys).stderr
    user.run("--out", "scratch", **keys)
    assert before != user.stored()["scores.csv"] == user.stored("scratch/e")["scores.csv"]


@pytest.mark.parametrize(
    ("folder", "installed_from"),
    [("lib", None), *(("site-packages", each) for each in (None, "an index", "a folder"))],
)
def test_an_edit_to_an_installed_package_is_seen(user, monkeypatch, folder, installed_from):
    """Its version stays the same, and the user's class only calls it."""
    user.write("own.py", OWN.replace("from settings", "from tools"))
    user.write(f"{folder}/tools/__init__.py", "from .settings import DEPTH")
    monkeypatch.syspath_prepend(user.folder / folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(code_digest, "_distributions", lambda: {"tools": ["tools"]} if installed_from else {})
    if installed_from:
        user.write(f"{folder}/tools-1.0.dist-info/METADATA", "Name: tools\nVersion: 1.0\n")
    edited = f"{folder}/tools/settings.py"
    if installed_from != "an index":  # A package of the user's own is followed into the next.
        user.write(edited, "from deeper import DEPTH")
        edited = f"{folder}/deeper.py"
    if installed_from == "a folder":
        user.write(
            f"{folder}/tools-1.0.dist-info/direct_url.json", '{"url": "file:///tools", "dir_info": {}}'
        )
    aucs = []
    for depth, fits in ((1, 2), (None, 0), (7, 2)):
        if depth:
            user.write(edited, f"DEPTH = {depth}")
        assert f"{fits} fits to do" in user.run(classifiers=[{"import": "own.Model"}], cv=2).stderr
        aucs.append(user.scores()["auc"].mean())
        for name in ("tools", "tools.settings", "deeper"):  # As the next command would start.
            sys.modules.pop(name, None)
    assert aucs[0] == aucs[1] != aucs[2]


@pytest.mark.parametrize(
    ("top", "depth"),
    [
        ("", "json.load(open('depth.json'))"),
        ("DEPTH = json.loads(Path(__file__).with_name('depth.json').read_text())", "DEPTH"),
    ],
)
def test_an_edit_to_a_file_that_a_method_reads_is_seen(user, top, depth):
    imports = f"import json; from pathlib import Path; {top}"
    user.write("own.py", OWN.replace("DEPTH + 0", depth).replace("from settings import DEPTH", imports))
    for depth, fits in (("1", 2), ("1", 0), ("7", 2)):
        user.write("depth.json", depth)
        assert f"{fits} fits to do" in user.run(classifiers=[{"import": "own.Model"}], cv=2).stderr
    user.run(name="plain", classifiers=[{"name": "tree", "params": {"max_depth": 7}}], cv=2)
    assert list(user.scores()["auc"]) == list(user.scores("results/plain")["auc"])


def test_the_fits_that_the_last_release_cached_are_not_reused(user):
    """This is the config of that folder, with the old defaults pinned, and so with the same rows and splits."""
    shutil.copytree(ROOT / "tests/results/format-2", "results/e")
    keys = {"impute": "fill", "cv": 2, "costs": {"fn": 10, "fp": 1}}
    glass = {"name": "glass2", "duplicates": "keep"}
    printed = user.run(
        datasets=[glass], classifiers=[{"name": "logistic", "threshold": "cost"}], **keys
    ).stderr
    assert "2 fits to do, 0 reused" in printed


@pytest.mark.parametrize("call", ["", "insert(0, ", "append("])
def test_two_configs_each_get_their_own_helper(user, call):
    top = f"\n    import os, sys; sys.path.{call}os.path.dirname(__file__) + '/lib')" if call else ""
    for folder, depth in (("a", 1), ("b", 6)):
        user.write(f"{folder}/own.py", top + OWN)
        user.write(f"{folder}/{'lib/' if call else ''}settings.py", f"DEPTH = {depth}")
        user.config(name=f"{folder}/{folder}", datasets=["pima"], classifiers=[{"import": "own.Model"}])
    user("run", "a/a.yaml", "b/b.yaml")
    user.run(datasets=["pima"], classifiers=[{"name": "tree", "sweep": {"max_depth": [1, 6]}}])
    assert [*user.scores("results/a")["auc"], *user.scores("results/b")["auc"]] == list(user.scores()["auc"])


def test_a_data_file_is_recorded_as_it_was_read_though_an_earlier_config_edits_it(user):
    user.write("own.py", OWN.replace("DEPTH + 0", "1; f = open('d.csv', 'a'); print(file=f); f.close()"))
    user.write("settings.py", "DEPTH = 1")
    second = user.config(name="second", datasets=[user.gaussians()], cv=2)
    as_read = file_digest(user.folder / "d.csv")
    user("run", user.config(classifiers=[{"import": "own.Model"}], cv=2), second)
    (dataset,) = read_results(user.folder / "results/second").run.datasets
    assert dataset.files["path"].sha256 == as_read != file_digest(user.folder / "d.csv")


def test_failures_are_tried_again(user):
    for _ in range(2):
        user.run(classifiers=[gated(user, fault="raise")], status=1)
    assert len(fits_logged(user)) == 10


def test_the_python_api_gives_the_tidy_table(user):
    table = imbbench.run_experiment(
        user.config(resamplers=["none", "rus"], protocols=["in-fold", "before-split"])
    )
    assert not (user.folder / "results").exists()
    user("run", "e.yaml")
    pd.testing.assert_frame_equal(table, user.csv("table", "results"))
    with pytest.raises(imbbench.InputError, match="glass2"):
        imbbench.run_experiment({"datasets": ["glas2"], "classifiers": ["tree"]})
