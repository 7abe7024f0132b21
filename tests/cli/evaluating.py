"""Models, rows and calls that the tests of `evaluate` share."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin

import imbbench
from imbbench.analysis.render import render
from imbbench.analysis.views import validation as view
from imbbench.api.validating import validate
from imbbench.model import Decision, Model, Preparation, Recipe, Step
from imbbench.model.score_file import scoring_of


class Given(ClassifierMixin, BaseEstimator):
    """Its risks are the first column."""

    def fit(self, X, y):
        self.classes_ = np.array([0, 1])
        return self

    def predict_proba(self, X):
        return np.column_stack([1 - X[:, 0], X[:, 0]])

    def predict(self, X):
        return (X[:, 0] > 0.5).astype(int)


def model_of_given_risks():
    step, risks = Step(Recipe(f"{__name__}.Given", {})), np.linspace(0.001, 0.999, 200)
    model = Model(step, None, Preparation("none", "none"), Decision(threshold=0.2), classes=[0, 1])
    model.fit(pd.DataFrame({"risk": risks}), np.arange(200) % 2)
    model.risk_curves_ = None
    return model


def check(model, rows, by=(), threshold=None, capacity=None, **options):
    return validate(scoring_of(model, rows, {"target": "y"} | options, threshold, capacity), by, None)


def said(checked):
    return " ".join(render(view.verdict(checked), "text").split())


def true_risks(n, seed, shift=0.0, groups=None):
    """Rows of one group are copies. 20% are positive, and the AUC is that of two normal curves 1.2 apart."""
    random = np.random.default_rng(seed)
    y = (random.random(n) < 0.2).astype(int)
    risk = expit(logit(0.2) + 1.2 * (random.normal(size=n) + 1.2 * y) - 0.72 + shift)
    rows = pd.DataFrame({"risk": risk, "y": y, "id": np.arange(n), "site": random.choice(list("abcd"), n)})
    return rows.loc[rows.index.repeat(groups or 1)]


def fit(user, rows, *flags, classifier="logistic", run=False, options=(), **keys):
    rows.to_csv("train.csv", index=False)
    config = user.config(datasets=[{"path": "train.csv", **dict(options)}], classifiers=[classifier], **keys)
    if run:
        user("run", config, "--jobs", 1)
    user("fit", config, "--out", "m.skops", *flags)
    return imbbench.load_model("m.skops")


def evaluated(user, rows, *flags):
    rows.to_csv("later.csv", index=False)
    return user.csv("evaluate", "m.skops", "later.csv", *flags).set_index(["group", "metric"])
