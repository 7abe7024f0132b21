import importlib
import shutil
import sys

import numpy as np
import pytest

import imbbench

MODEL = """
    import numpy as np
    from sklearn.naive_bayes import GaussianNB
    {top}

    class Model(GaussianNB):
        def __init__(self, estimator=None):
            super().__init__()
            self.estimator = estimator

        def fit(self, X, y):
            {in_fit}
            return super().fit(X, y)
"""
OWN = [{"import": "own.Model"}]


def own(user, top="", in_fit="pass", file="own.py"):
    user.write(file, MODEL.format(top=top, in_fit=in_fit))


def test_a_pipeline_equals_the_same_steps_in_the_grid(user):
    steps = [
        ["a", {"import": "imblearn.over_sampling.RandomOverSampler", "params": {"random_state": 1}}],
        ["b", "tree"],
    ]
    pipeline = {"import": "imblearn.pipeline.Pipeline", "params": {"steps": steps}}
    resampler = {"name": "ros", "params": {"random_state": 1}}
    user.run(classifiers=[pipeline], methods=[{"resampler": resampler, "classifier": "tree"}])
    assert list(user.scores()["auc"][:5]) == list(user.scores()["auc"][5:])


@pytest.mark.parametrize(
    ("line", "noted"), [("np.random.rand()", True), ("random.random()", True), ("pass", False)]
)
def test_a_global_generator_is_noted(user, line, noted):
    own(user, top="import random", in_fit=line)
    assert ("global random generator" in user.run(classifiers=OWN).stderr) == noted


def test_a_bug_is_reported_with_its_line(user):
    own(user, in_fit="{}[0]")
    assert "tracebacks.txt" in user.run(classifiers=OWN, status=1).stderr
    assert user.scores()["reason"][0] == "KeyError: 0 (own.py, line 12)"
    tracebacks = user.folder / "results/e/tracebacks.txt"
    assert tracebacks.read_text().count("line 12, in fit\n    {}[0]") == 1
    own(user)
    user.run(classifiers=OWN)
    assert not tracebacks.exists()


@pytest.mark.parametrize(
    "helper",
    [
        "vars(importlib.import_module('helper'))",
        "vars(importlib.import_module('HELPER'.lower()))",
        "runpy.run_path(__file__.replace('own.py', 'helper.py'))",
    ],
)
@pytest.mark.parametrize("when", ["on import", "in fit"])
def test_an_edit_to_a_file_that_is_loaded_by_a_call_is_seen(user, helper, when):
    loaded = f"; HELPER = {helper}" if when == "on import" else ""
    own(
        user,
        f"import importlib, runpy{loaded}",
        f"self.var_smoothing = {'HELPER' if loaded else helper}['VALUE']",
    )
    aucs = []
    for value, fits in (("0", 2), ("0", 0), ("9", 2)):
        user.write("helper.py", f"VALUE = 1e-9 + {value}")
        assert f"{fits} fits to do" in user.run("--jobs", 1, classifiers=OWN, cv=2).stderr
        aucs.append(user.scores()["auc"].mean())
    assert aucs[0] == aucs[1] != aucs[2]


@pytest.mark.parametrize("top", ["1 / 0", "from .helper import x", "def broken(:"])
def test_a_file_that_cannot_be_imported(user, top):
    own(user, top=top)
    assert "own.py, line 4" in user.refused("run", user.config(classifiers=OWN))


@pytest.mark.parametrize("module", ["statistics", "sklearn"])
def test_a_file_named_like_a_needed_module(user, module):
    own(user, file=f"{module}.py")
    assert "Rename it" in user.refused("run", user.config(classifiers=[{"import": f"{module}.Model"}]))


def test_prints_on_import_stay_out_of_the_results(user):
    own(user, top="print('chatter')")
    result = user.run(classifiers=OWN)
    assert "chatter" in result.stderr and "chatter" not in result.stdout


def test_a_word_that_is_no_method_reaches_an_own_class(user):
    own(user, in_fit="assert self.estimator == 'median'")
    user.run(classifiers=[OWN[0] | {"params": {"estimator": "median"}}])
    assert set(user.scores()["status"]) == {"ok"}


def test_the_callers_own_import_is_given_back(user, monkeypatch):
    own(user)
    monkeypatch.setitem(sys.modules, "own", theirs := importlib.import_module("json"))
    imbbench.run_experiment({"datasets": "glass2", "classifiers": OWN}, jobs=1)
    assert sys.modules["own"] is theirs


def test_python_values_in_a_config(user):
    user.gaussians()
    svm = {"name": "svm", "sweep": {"degree": range(1, 3)}, "tune": {"C": np.logspace(-1, 1, 3)}}
    config = {"datasets": {"path": user.folder / "d.csv"}, "classifiers": svm, "metrics": "auc"}
    assert list(imbbench.run_experiment(config, jobs=1)["classifier"]) == ["svm(degree=1)", "svm(degree=2)"]


def test_a_helper_that_another_entry_imports_is_watched_in_a_copy_of_the_project(user):
    own(
        user,
        "import importlib",
        "self.var_smoothing = importlib.import_module('HELPER'.lower()).VALUE",
        "a/own.py",
    )
    helper = "from sklearn.naive_bayes import GaussianNB as Other\nVALUE = {}"
    user.write("a/helper.py", helper.format(1e-9))
    config = user.config(name="a/e", classifiers=[*OWN, {"import": "helper.Other"}], cv={"folds": 2})
    user("run", config, "--out", "a/results")
    shutil.copytree("a", "b")
    assert "0 fits to do" in user("run", "b/e.yaml", "--out", "b/results").stderr
    user.write("b/helper.py", helper.format(9))
    user("run", "b/e.yaml", "--out", "b/results")
    assert user.mean("auc", "a/results", classifier="Model") != user.mean(
        "auc", "b/results", classifier="Model"
    )


@pytest.mark.parametrize("resampler", ["smote", {"import": "own.Sampler"}])
def test_an_imbalanced_learn_that_is_too_old_for_scikit_learn_names_the_upgrade(user, monkeypatch, resampler):
    user.write("old/imblearn/__init__.py", "from sklearn.utils.validation import _long_gone")
    user.write("own.py", "from imblearn.over_sampling import SMOTE as Sampler")
    monkeypatch.syspath_prepend(user.folder / "old")
    for name in [name for name in sys.modules if name.startswith("imblearn")]:
        monkeypatch.delitem(sys.modules, name)
    assert "pip install --upgrade imbalanced-learn" in user.refused(
        "run", user.config(resamplers=[resampler])
    )
