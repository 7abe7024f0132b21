"""The Python API gives what the commands give, for frames and objects as for files and names."""

import gc
import shlex
import subprocess
import sys
import threading
from functools import partial

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import cohen_kappa_score
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import imbbench
from imbbench.api.experiments import _Destination

CELL = """
import numpy as np
from sklearn.tree import DecisionTreeClassifier

def depth():
    return DEPTH if "a" in {"a", "b", "c"} else 0

class Mine(DecisionTreeClassifier):
    def fit(self, X, y):
        self.max_depth = depth() + 0
        return super().fit(np.asarray(X), y)
"""
run = partial(imbbench.benchmark, datasets="pima", cv=2, jobs=1)


@pytest.fixture(autouse=True)
def new_session(user, monkeypatch):
    monkeypatch.setattr(_Destination, "_latest", None)


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    left = rng.random(200) < 0.25
    return pd.DataFrame(
        {
            "left": np.where(left, "yes", "no"),
            "spend": np.where(rng.random(200) < 0.1, np.nan, (rng.normal(size=200) + 2 * left).round(3)),
            "plan": rng.choice(["basic", "plus", "pro"], 200),
            "joined": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(400, size=200), "D"),
        }
    )


def aucs(results):
    return results.scores["auc"].tolist()


def run_cell(source=CELL, namespace=None, **variables):
    """As a notebook does: in `__main__`, under a new file name each time."""
    namespace = namespace or {"__name__": "__main__", "DEPTH": 1}
    namespace |= variables
    exec(compile(source, f"<cell {id(namespace)}>", "exec"), namespace)
    return namespace


def test_a_frame_and_a_pair_give_the_scores_of_their_csv_file(user, frame):
    frame.to_csv("churn.csv", index=False)
    user.run(datasets=[{"path": "churn.csv", "target": "left"}], classifiers=["logistic"], cv=2)
    X, y = frame.drop(columns="left"), frame["left"]
    results = run(
        datasets={"churn": {"data": frame, "target": "left"}, "pair": (X, y), "last": X.assign(left=y)},
        classifiers="logistic",
    )
    assert aucs(results) == pytest.approx(3 * user.scores()["auc"].tolist(), abs=1e-12)
    assert results.table("auc")["dataset"].tolist() == ["churn", "pair", "last"]


def test_arrays_and_a_test_frame(frame):
    X, y = frame[["spend"]].to_numpy(), (frame["left"] == "yes").to_numpy()
    assert run(datasets=(X, y), classifiers="logistic").table("auc")["mean"].item() > 0.8
    given = run(datasets={"data": frame[:150], "test": frame[150:], "target": "left"}, classifiers="logistic")
    assert given.scores["test_rows"].tolist() == [50]


def test_objects_give_the_scores_of_their_names():
    bagging = {"name": "bagging", "params": {"estimator": "naive-bayes", "n_estimators": 3}}
    svm = {"name": "svm", "params": {"kernel": "linear"}}
    named = run(
        resamplers={"name": "smote", "params": {"k_neighbors": 3}}, classifiers=["tree", bagging, svm]
    )
    given = run(
        resamplers=SMOTE(k_neighbors=3),
        classifiers=[
            DecisionTreeClassifier,
            BaggingClassifier(GaussianNB(), n_estimators=3),
            SVC(kernel=lambda a, b: a @ b.T),
        ],
    )
    assert aucs(given) == pytest.approx(aucs(named), abs=1e-3) and aucs(given)[:4] == aucs(named)[:4]


def test_labels_sweeps_pipelines_and_metrics_of_objects():
    pipeline = make_pipeline(FunctionTransformer(lambda X: -X), GaussianNB())
    results = run(
        classifiers=[
            *(LogisticRegression(), LogisticRegression(C=0.001), pipeline, "naive-bayes"),
            {"import": DecisionTreeClassifier(max_depth=9), "label": "t", "sweep": {"max_depth": [1]}},
        ],
        metrics={"kappa": cohen_kappa_score, "hits": lambda truth, predicted: np.mean(truth == predicted)},
    )
    means = results.table(["acc", "hits"]).pivot(index="classifier", columns="metric", values="mean")
    labels = {
        "LogisticRegression",
        "LogisticRegression(C=0.001)",
        "Pipeline",
        "naive-bayes",
        "t(max_depth=1)",
    }
    assert set(means.index) == labels and means["hits"].tolist() == pytest.approx(means["acc"].tolist())
    assert means["acc"]["Pipeline"] == means["acc"]["naive-bayes"]


def test_editing_a_class_refits_it_and_leaving_it_alone_does_not(user, capsys):
    def fitted(namespace, **params):
        results = run(classifiers=[namespace["Mine"](**params)])
        return "2 fits to do" in capsys.readouterr().err, aucs(results)

    stump, deep = (aucs(run(classifiers={"name": "tree", "params": {"max_depth": n}})) for n in (1, 4))
    capsys.readouterr()
    assert fitted(notebook := run_cell()) == (True, stump)
    assert fitted(notebook) == (False, stump)
    assert fitted(run_cell("# A comment.\n" + CELL, fit="unrelated")) == (False, stump)
    assert fitted(run_cell(CELL.replace("+ 0", "+ 3"))) == (True, deep)
    assert fitted(run_cell("DEPTH = 4", notebook)) == (True, deep)
    assert fitted(notebook, criterion="entropy")[0]
    for depth, expected in ((1, stump), (4, deep)):
        user.write("settings.py", f"DEPTH = {depth}")
        imports = CELL.replace("    return DEPTH", "    from settings import DEPTH\n    return DEPTH")
        assert fitted(run_cell(imports)) == (True, expected)


def test_a_script_with_its_own_class_runs_on_two_workers_and_another_process_reuses_its_fits(user, capsys):
    call = "imbbench.benchmark(datasets='pima', classifiers=Mine(), cv=2, jobs=2, out='results')"
    user.write("script.py", f"import imbbench\nDEPTH = 1\n{CELL}\n{call}")
    # Without this variable, workers are new processes, which have never seen the class.
    command = ["env", "-u", "OMP_NUM_THREADS", sys.executable, "script.py"]
    printed = subprocess.run(command, capture_output=True, text=True).stderr
    assert "with 2 workers" in printed and set(user.scores("results/experiment")["status"]) == {"ok"}, printed
    results = run(classifiers=run_cell()["Mine"](), out="results")
    assert "0 fits to do" in capsys.readouterr().err
    assert aucs(results) == aucs(run(classifiers="stump"))


def test_a_notebooks_class_is_fitted_and_saved_only_as_it_was_measured(frame):
    notebook = run_cell(DEPTH=2)
    results = run(datasets={"data": frame, "target": "left"}, classifiers=notebook["Mine"]())
    assert results.fit().classifier_.get_depth() == 2
    notebook["DEPTH"] = 3
    with pytest.raises(imbbench.InputError, match="has changed since"):
        results.fit()


def test_the_answers_are_those_of_the_commands(user):
    results = run(datasets=["pima", "glass2"], resamplers=["none", "rus"], classifiers="stump", out="results")
    pd.testing.assert_frame_equal(results.table(), user.csv("table", results.folder))
    assert repr(results) + "\n" == user("table", results.folder).stdout
    stored = imbbench.load_results("results")
    assert aucs(stored) == user.scores(results.folder)["auc"].tolist()
    (pair,), ranks = user.csv("rank", results.folder, "--metric", "ap").itertuples(), stored.rank("ap")
    assert ranks.set_index("method")["mean_rank"][pair.method] == pair.mean_rank
    assert ranks["p_adjusted"][1] == pytest.approx(pair.p_adjusted)
    assert f"{results.table('auc')['mean'][0]:.3f}" in results._repr_html_()
    assert results.plot().axes
    best = results.table("auc").query("dataset == 'glass2'").nlargest(1, "mean")["resampler"].item()
    assert stored.fit(dataset="glass2").about_["method"] == {"none": "stump", "rus": "rus + stump"}[best]


def test_a_label_stays_text_in_a_notebook():
    assert "<b>" not in run(classifiers={"<b>bold</b>": GaussianNB()})._repr_html_()


def test_later_runs_leave_earlier_results_whole_and_nothing_is_kept(user):
    first = run(classifiers="stump")
    second = run(classifiers="naive-bayes", against=first)
    assert set(imbbench.load_results(first.folder).scores["classifier"]) == {"stump"}
    assert set(second.scores["classifier"]) == {"stump", "naive-bayes"}
    folder = first.folder
    del first
    gc.collect()
    assert not folder.exists() and not list(user.folder.iterdir())


def test_compare_picks_and_fits_what_the_command_does(user, frame):
    frame.to_csv("data.csv", index=False)
    user("compare", "data.csv", "--target", "left", "--costs", "5,1", "--minutes", "0.001", "--jobs", 1)
    results = imbbench.compare(frame, target="left", costs=(5, 1), minutes=0.001, jobs=1)
    pd.testing.assert_frame_equal(results.table(), user.csv("table", "results/data"))
    assert 'imbbench.save_model(results.fit(), "model.skops")' in repr(results)
    imbbench.save_model(model := results.fit(), "model.skops")
    assert f"--method {shlex.quote(model.about_['method'])} " in user("table", "results/data").stdout
    rows = frame.dropna()
    assert list(imbbench.load_model("model.skops").predict(rows)) == list(model.predict(rows))


class Forgetful(GaussianNB):
    def __init__(self, k=1):
        self.neighbours = k


class Plain:
    fit = predict = None


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"classifers": "tree"}, "Did you mean 'classifiers'"),
        ({"classifiers": SMOTE()}, "not a class with `fit` and `predict`"),
        ({"classifiers": SVC(C=-1)}, "'C'"),
        ({"classifiers": Forgetful()}, "must store each parameter"),
        ({"classifiers": Plain()}, "no `get_params`"),
        ({"classifiers": run_cell(DEPTH=threading.Lock())["Mine"]}, "cannot be sent to a worker"),
        ({"classifiers": "tree", "datasets": {"data": "churn.csv"}}, "For a file, use `path`"),
        ({"classifiers": "tree", "datasets": np.zeros((9, 2))}, r"DataFrame or \(X, y\)"),
        ({"classifiers": "tree", "jobs": -1}, "None for all cores"),
        ({"classifiers": "tree", "config": pd.DataFrame()}, "`datasets=`"),
    ],
)
def test_bad_input(keys, expected):
    with pytest.raises(imbbench.InputError, match=expected):
        run(**keys)


@pytest.mark.parametrize("keys", [{"seed": -1}, {"seed": 0.5}, {"costs": (0, 1)}, {"minutes": np.nan}])
def test_bad_input_to_compare(frame, keys):
    with pytest.raises(imbbench.InputError, match=f"^`{next(iter(keys))}` is"):
        imbbench.compare(frame, "left", **keys)


def test_importing_is_quick_and_lists_the_api():
    code = "import imbbench, sys; print('numpy' in sys.modules, *dir(imbbench))"
    loaded, *names = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert loaded == "False" and {"benchmark", "compare", "load_results", "Results"} <= set(names)
    assert all(callable(getattr(imbbench, name)) for name in set(imbbench.__all__) - {"methods"})
