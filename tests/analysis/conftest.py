"""Small experiments that the tests of figures, the report and the paper share. Each runs once, and is only read."""

import contextlib
import textwrap
from functools import cache

import numpy as np
import pandas as pd
import pytest
import yaml
from click.testing import CliRunner

from imbbench.cli import main

SAMPLER = """
    from pathlib import Path

    import numpy as np
    from sklearn.base import BaseEstimator

    Path(__file__).with_name("imported").touch()

    class Mirror(BaseEstimator):
        def __init__(self, made=7, removed=3):
            self.made, self.removed = made, removed

        def fit_resample(self, X, y):
            print("chatter")
            new = -X[y == 1][: self.made]
            return np.vstack([X[self.removed :], new]), np.r_[y[self.removed :], [1] * len(new)]

    def hits(truth, predicted):
        return float((truth == predicted).sum())
"""
_MINE = {"import": "mine.Mirror"}
_SHARED = {
    "datasets": [{"path": "data.csv", "positive": "fraud"}, {"name": "yeast3", "sample": 250}, "glass2"],
    "classifiers": ["naive-bayes", "tree"],
    "metrics": ["auc", "gmean"],
    "cv": {"folds": 2},
}
CONFIGS = {
    "main": _SHARED | {"resamplers": [_MINE, "none", "ros", "smote"]},
    "noise": _SHARED | {"resamplers": [_MINE, "none"], "vary": {"label_noise": [0, 0.3]}},
    "ablation": _SHARED | {"resamplers": [_MINE | {"ablate": {"no-new-rows": {"made": 0}}}]},
    "costs": {
        "datasets": [{"path": "data.csv", "positive": "fraud"}],
        "resamplers": ["none", "rus"],
        "classifiers": [
            {"name": "naive-bayes", "threshold": "cost"},
            {"name": "knn", "tune": {"n_neighbors": [1, 3]}, "tune_metric": "ap"},
        ],
        "costs": {"fn": 50, "fp": 1},
        "metrics": ["auc", "cost", {"import": "mine.hits", "label": "right", "better": "higher"}],
        "cv": {"holdout": 0.25, "repeats": 2},
        "scale": "minmax",
        "seed": 7,
    },
    "grid": {
        "datasets": ["glass", "glass2"],
        "resamplers": [{"name": "ros", "tune": {"shrinkage": [None]}}],
        "classifiers": [{"name": "tree", "sweep": {"max_depth": [4, 1], "criterion": ["gini", "entropy"]}}],
        "metrics": ["auc", "brier"],
        "cv": {"folds": 2},
    },
}


@cache
def _project(base):
    (folder := base / "project" / "sub").mkdir(parents=True)
    (folder / "mine.py").write_text(textwrap.dedent(SAMPLER))
    y = np.repeat([0, 1], [90, 30])
    X = np.random.default_rng(0).normal(size=(120, 3)) + 1.5 * y[:, None]
    pd.DataFrame(X, columns=list("abc")).assign(y=np.where(y, "fraud", "genuine")).to_csv(
        folder / "data.csv", index=False
    )
    return folder.parent


@cache
def _run(base, name):
    project = _project(base)
    (project / f"sub/{name}.yaml").write_text(yaml.safe_dump(CONFIGS[name]))
    with contextlib.chdir(project):
        done = CliRunner().invoke(main, ["run", f"sub/{name}.yaml", "--jobs", "1"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return project / "results" / name


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Gives the results folder of one of `CONFIGS`. Its config, code and data lie in ../../sub/."""
    return lambda name: _run(tmp_path_factory.getbasetemp(), name)
