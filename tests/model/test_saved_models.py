"""From a config to a saved model to scored rows."""

import io
import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
import textwrap
import warnings
import zipfile

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone
from sklearn.naive_bayes import GaussianNB

import imbbench
from imbbench.model import Decision, Preparation, Recipe, Step
from imbbench.model.linear import LogisticWeights
from imbbench.model.saving import ABOUT, save_model
from tests.model.support import model_of, risky_rows
from tests.support import ROOT, gated, wait_until

EXACT = {"probability": float, "score": float}
FIXTURES = ROOT / "tests" / "model"
pytestmark = pytest.mark.filterwarnings("ignore:There is no value in", "ignore:.*has no scores to check")


def table(rows, seed=0):
    rng = np.random.default_rng(seed)
    risky = rng.random(rows) < 0.25
    return pd.DataFrame(
        {
            "id": [f"{n:05}" for n in range(rows)],
            "amount": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(50 + 20 * risky, 10).round(2)),
            "plan": np.where(rng.random(rows) < 0.3 + 0.4 * risky, "basic", "plus"),
            "signed": (pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 400, rows), "D")).astype(
                str
            ),
            "status": np.where(risky, "fraud", "ok"),
        }
    )


def fit(user, *flags, classifier="logistic", rows=None, options=(), **keys):
    (table(200) if rows is None else rows).to_csv("train.csv", index=False)
    dataset = {"path": "train.csv", "drop": "id", "dates": "features", **dict(options)}
    config = user.config(**{"datasets": [dataset], "classifiers": [classifier]} | keys)
    return user("fit", config, "--out", "model.skops", *flags)


def scored(user, *arguments):
    stdout = user("predict", *arguments).stdout
    return pd.read_csv(io.StringIO(stdout), dtype={"id": str}, converters=EXACT)


def rewritten(path, member=ABOUT, change=None, **about):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    text = members[member].decode()
    members[member] = change(text) if change else json.dumps(json.loads(text) | about)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.parametrize(
    "classifier",
    [
        {"name": "svm", "tune": {"C": [0.1, 1]}, "calibrate": "sigmoid", "threshold": "f2"},
        {"name": "logistic", "calibrate": "isotonic", "threshold": 0.3},
        {"name": "lightgbm", "params": {"n_estimators": 5}, "calibrate": "sigmoid"},
    ],
    ids=lambda entry: entry["name"],
)
def test_the_saved_model_is_the_one_that_was_measured(user, classifier):
    table(80, seed=1).to_csv("test.csv", index=False)
    keys = {"resamplers": ["smote-nc"], "impute": "indicate"}
    fit(user, classifier=classifier, options={"test": "test.csv"}, **keys)
    user("run", "e.yaml")
    measured = pd.read_csv(io.StringIO(user("predictions", "results/e").stdout), converters=EXACT)
    rows = scored(user, "model.skops", "test.csv", "--keep", "id")
    assert list(rows) == ["id", "prediction", "probability"] and list(rows["id"]) == list(table(80)["id"])
    assert list(measured["row"]) == list(range(80)) and set(rows["prediction"]) == {"fraud", "ok"}
    assert (
        rows[["prediction", "probability"]].to_numpy().tolist()
        == measured[["prediction", "score"]].to_numpy().tolist()
    )
    model = imbbench.load_model("model.skops")
    assert (list(model.classes_), model.positive_) == (["fraud", "ok"], "fraud")
    assert list(model.predict_proba(pd.read_csv("test.csv"))[:, 0]) == list(rows["probability"])
    assert list(model.predict(pd.read_csv("test.csv"))) == list(rows["prediction"])
    assert model.about_["data_sha256"] == json.loads(user.stored()["run.json"])["datasets"][0]["sha256"]
    assert model.about_["versions"]["scikit-learn"] == sklearn.__version__


def test_new_rows_in_any_order_and_format_with_unseen_categories_and_gaps(user):
    fit(user, max_categories=50)
    new = table(30, seed=2).drop(columns="status")
    new.loc[0, "plan"], new.loc[1, "plan"] = "gold", None
    new.to_csv("new.csv", index=False)
    result = user("predict", "model.skops", "new.csv", "--out", "out/scored.csv")
    assert "1 in 'plan' (such as 'gold')" in result.stderr and "Scored 30 rows" in result.stderr
    expected = pd.read_csv("out/scored.csv", converters=EXACT)
    shuffled = new.iloc[:, ::-1].assign(comment="x")
    shuffled.to_csv("semicolons.csv", sep=";", decimal=",", index=False)
    shuffled.to_excel("new.xlsx", index=False)
    shuffled.to_parquet("new.parquet")
    for file in ("semicolons.csv", "new.xlsx", "new.parquet"):
        pd.testing.assert_frame_equal(scored(user, "model.skops", file), expected, rtol=1e-12)


def test_bad_input_gets_one_error_and_leaves_the_output_alone(user):
    fit(user)
    user.write("out.csv", "prediction\nok\n")
    table(9).drop(columns=["plan", "amount"]).to_csv("few.csv", index=False)
    table(9).assign(prediction=1).to_csv("new.csv", index=False)
    user.write("cut.skops", "")
    (user.folder / "cut.skops").write_bytes((user.folder / "model.skops").read_bytes()[:-200])
    for arguments, words in [
        (["model.skops", "few.csv"], ["'plan'", "'amount'"]),
        (["model.skops", "new.csv", "--keep", "idd"], ["idd"]),
        (["model.skops", "new.csv", "--keep", "prediction"], ["Rename"]),
        (["new.csv", "model.skops"], ["no imbbench model"]),
        (["cut.skops", "new.csv"], ["damaged"]),
        (["absent.skops", "new.csv"], ["absent.skops"]),
    ]:
        message = user.refused("predict", *arguments, "--out", "out.csv")
        assert all(word in message for word in words), message
    assert (user.folder / "out.csv").read_text() == "prediction\nok\n" and not list(user.folder.glob(".*"))


def test_only_an_earlier_output_of_the_same_kind_is_replaced(user):
    fit(user)
    user("run", "e.yaml")
    table(9).to_csv("new.csv", index=False)
    user.write("exported.csv", user("predictions", "results/e").stdout)
    user.write("annotated.csv", "prediction,probability,checked\nok,0.1,yes\n")
    for name in ("train.csv", "results/e/scores.csv", "exported.csv", "annotated.csv", "e.yaml"):
        before = (user.folder / name).read_bytes()
        user.refused("predict", "model.skops", "new.csv", "--out", name)
        user.refused("fit", "e.yaml", "--out", name)
        assert (user.folder / name).read_bytes() == before
    user.refused("predict", "model.skops", "new.csv", "--out", "model.skops")
    user("fit", "e.yaml", "--out", "model.skops")
    user("predict", "model.skops", "train.csv", "--keep", "id", "--out", "out.csv")
    user.refused("predict", "model.skops", "out.csv", "--out", "out.csv")
    user("predict", "model.skops", "new.csv", "--out", "out.csv")
    assert pd.read_csv("out.csv").shape == (9, 2)


def test_a_private_model_in_the_home_folder_stays_private_when_it_is_replaced(user, monkeypatch):
    monkeypatch.setenv("HOME", str(user.folder / "home"))
    model, path = model_of("logistic").fit(*risky_rows(90, 0.3)), user.folder / "home/model.skops"
    save_model(model, "~/model.skops")
    path.chmod(0o600)
    save_model(imbbench.load_model("~/model.skops"), path)
    assert path.stat().st_mode & 0o777 == 0o600


def test_sigterm_leaves_nothing(user):
    script = """
        import time
        from pathlib import Path
        from imbbench.output_file import marked, writing_whole
        with writing_whole(Path("out/scored.csv"), marked("table", b"prediction")):
            time.sleep(100)
    """
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(script)]) as process:
        wait_until(lambda: list(user.folder.glob("out/*")))
        process.terminate()
    assert process.returncode == -signal.SIGTERM and not list(user.folder.glob("out/*"))


def test_python_gives_the_commands_notes_as_warnings(user):
    fit(user)
    new = table(30, seed=2).replace({"plan": {"plus": "gold"}})
    new.to_csv("new.csv", index=False)
    stderr = user("predict", "model.skops", "new.csv").stderr
    with pytest.warns(UserWarning) as caught:
        imbbench.load_model("model.skops").predict(new)
    assert len(caught) == 2 and "gold" in str(caught[0].message) and caught[0].filename == __file__
    assert all(f"note: {each.message}" in " ".join(stderr.split()) for each in caught)


def test_choosing_the_dataset_and_the_method(user):
    config = user.config(datasets=["glass2", "pima"], resamplers=["none", "rus"])
    assert '--dataset: "glass2", "pima"' in user.refused("fit", config, "--out", "m")
    assert '"rus + naive-bayes"' in user.refused("fit", config, "--out", "m", "--dataset", "pima")
    assert "Did you mean" in user.refused(
        "fit", config, "--out", "m", "--dataset", "pima", "--method", "rus + nave"
    )
    user("fit", config, "--out", "m", "--dataset", "Pima", "--method", "RUS+naive-bayes")
    assert list(imbbench.load_model("m").classifier_.class_count_) == [268, 268]


def test_labels_and_kept_text_come_back_as_written_but_never_as_formulas(user):
    rows = table(200).replace({"status": {"fraud": -1, "ok": 1}})
    fit(user, rows=rows, classifier="svm")
    rows.assign(id=["=1+1", "-5", "00002", "call\r=1+1", *rows["id"][4:]]).to_csv(
        "new.csv", index=False, quoting=1
    )
    result = scored(user, "model.skops", "new.csv", "--keep", "id")
    assert list(result) == ["id", "prediction", "score"] and len(result) == 200
    assert list(result["id"][:4]) == ["'=1+1", "-5", "00002", "call\r=1+1"]
    assert list(result["prediction"]) == list(np.where(result["score"] > 0, -1, 1))
    assert imbbench.load_model("model.skops").score(pd.read_csv("new.csv"), rows["status"].astype(int)) > 0.8


def test_a_users_own_code_runs_only_when_the_file_is_trusted(user):
    classifier = gated(user)
    user.write("trouble.py", (user.folder / "trouble.py").read_text() + "\nopen('ran', 'w').close()\n")
    fit(user, classifier=classifier)
    for name in ("ran", "trouble.py"):
        (user.folder / name).unlink()
    assert "trouble.Gated" in user.refused("predict", "model.skops", "train.csv")
    assert not (user.folder / "ran").exists()
    rows = scored(user, "model.skops", "train.csv", "--trust")
    assert (rows["prediction"] == table(200)["status"]).mean() > 0.95
    assert (user.folder / "ran").exists() and "trouble" not in sys.modules


def test_a_failed_fit_shows_its_traceback_and_saves_nothing(user):
    config = user.config(classifiers=[gated(user, fault="raise")])
    stderr = user("fit", config, "--out", "model.skops", status=1).stderr
    assert 'raise RuntimeError("out of luck")' in stderr and not list(user.folder.glob("*model*"))


def test_a_model_that_cannot_give_its_old_scores_is_refused_with_a_remedy_that_works(user, monkeypatch):
    fit(user, classifier="naive-bayes")
    before = scored(user, "model.skops", "train.csv")
    rewritten("model.skops", versions={"scikit-learn": "0.1", "imbalanced-learn": "0.2", "stranger": "1"})
    pd.testing.assert_frame_equal(scored(user, "model.skops", "train.csv"), before)
    usual = GaussianNB.predict_proba
    for changed in (lambda self, X: self._gone, lambda self, X: usual(self, X) ** 1.001):
        monkeypatch.setattr(GaussianNB, "predict_proba", changed)
        message = user.refused("predict", "model.skops", "train.csv")
        assert "pip install scikit-learn==0.1 imbalanced-learn==0.2\n" in message
    user(*shlex.split(message.partition("with: imbbench ")[2]))
    assert list(scored(user, "model.skops", "train.csv")["prediction"]) == list(before["prediction"])
    rewritten("model.skops", format_version=3)
    assert "newer imbbench" in user.refused("predict", "model.skops", "train.csv")


@pytest.mark.parametrize("calibrate", ["sigmoid", "isotonic", None])
@pytest.mark.parametrize("target", ["status", "grade"])
def test_logistic_is_saved_as_plain_arrays_and_with_none_of_the_rows(tmp_path, calibrate, target):
    rows = table(200).assign(
        grade=["a", "b", "c", "a"] * 50, shop=list("pqrst") * 40, size=np.geomspace(1, 9, 200)
    )
    X, path = rows[["amount", "plan", "shop", "size"]], tmp_path / "model.skops"
    model = model_of("logistic", "rus", Preparation(max_categories=3), Decision("auc", calibrate, "f1"))
    save_model(model.fit(X, rows[target]), path)
    with zipfile.ZipFile(path) as archive:
        modules = set(re.findall(r'"__module__": "(\w+)', archive.read("schema.json").decode()))
    assert modules == {"builtins", "imbbench", "numpy"}
    loaded = imbbench.load_model(path)
    assert isinstance(loaded.classifier_, LogisticWeights) and list(loaded.predict(X)) == list(
        model.predict(X)
    )
    np.testing.assert_allclose(loaded.predict_proba(X), model.predict_proba(X), rtol=1e-12)
    assert not np.isin(loaded.made_up_rows_[:, 1], X["size"]).any()


@pytest.mark.parametrize("is_saved_again", [False, True], ids=["format-1", "format-2"])
def test_edited_classes_are_refused_as_damage(user, is_saved_again):
    shutil.copy(FIXTURES / "format-1/model.skops", "model.skops")
    if is_saved_again:
        save_model(imbbench.load_model("model.skops"), "model.skops")
    rewritten("model.skops", classes=["fraud", "ok"])
    assert "damaged" in user.refused("predict", "model.skops", FIXTURES / "format-1/new.csv")


@pytest.mark.parametrize("place", ["classifier", "resampler", "member", "candidate"])
def test_fitting_an_untrusted_model_again_imports_nothing(user, monkeypatch, place):
    user.write(
        "planted.py", "open('ran', 'w').close()\nfrom sklearn.tree import DecisionTreeClassifier as Tree"
    )
    monkeypatch.syspath_prepend(user.folder)
    (X, y), planted = risky_rows(90, 0.3), Recipe("planted.Tree", {})
    model, bagging = model_of("tree").fit(X, y), "sklearn.ensemble.BaggingClassifier"
    save_model(model, "plain.skops")
    assert clone(imbbench.load_model("plain.skops")).fit(X, y).score(X, y) == 1
    steps = {
        "member": Step(Recipe(bagging, {"estimator": planted})),
        "candidate": Step(Recipe(bagging, {}), {"estimator": [planted]}),
    }
    setattr(model, "resampler" if place == "resampler" else "classifier", steps.get(place, Step(planted)))
    save_model(model, "model.skops")
    for opened in (imbbench.load_model("model.skops"), clone(imbbench.load_model("model.skops"))):
        with pytest.raises(imbbench.InputError, match="trust=True"):
            opened.fit(X, y)
    assert not (user.folder / "ran").exists()
    if place == "member":
        imbbench.load_model("model.skops", trust=True).fit(X, y)
        assert sys.modules.pop("planted")


FROZEN = {
    "format-1/model": "scored",
    "format-1/blend": "blend-scored",
    **{f"{path.parent.name}/{path.stem}": path.stem for path in sorted(FIXTURES.glob("format-1-*/*.skops"))},
    **{f"format-2/{path.stem}": path.stem for path in sorted(FIXTURES.glob("format-2/*.skops"))},
}


@pytest.mark.parametrize(("model", "scores"), FROZEN.items(), ids=list(FROZEN))
def test_a_frozen_model_gives_the_scores_that_it_gave_when_it_was_saved(user, model, scores):
    """These folders are never to be written again: they stand for what users have saved."""
    path = FIXTURES / f"{model}.skops"
    if "boosting" in model and not sklearn.__version__.startswith("1.6."):
        message = user.refused("predict", path, path.with_name("new.csv"))
        assert "pip install scikit-learn==1.6.1" in message and "imbbench fit boosting" in message
        return
    expected = pd.read_csv(path.with_name(f"{scores}.csv"))
    pd.testing.assert_frame_equal(scored(user, path, path.with_name("new.csv")), expected, rtol=1e-9)
    with warnings.catch_warnings(action="ignore"):
        save_model(imbbench.load_model(path), "again.skops")
    pd.testing.assert_frame_equal(scored(user, "again.skops", path.with_name("new.csv")), expected, rtol=1e-9)


def test_categories_that_only_the_test_file_has_stay_unseen(user):
    table(80, seed=1).replace({"plan": {"plus": "gold"}}).to_csv("test.csv", index=False)
    fit(user, options={"test": "test.csv"}, max_categories=2)
    user("run", "e.yaml")
    assert "(such as 'gold')" in user("predict", "model.skops", "test.csv").stderr
    assert not imbbench.load_model("model.skops").preparer_.shares_
    measured = pd.read_csv(io.StringIO(user("predictions", "results/e").stdout), converters=EXACT)
    assert list(scored(user, "model.skops", "test.csv")["probability"]) == list(measured["score"])


def test_the_labels_plus_and_minus_come_back_unchanged(user):
    fit(user, rows=table(200).replace({"status": {"fraud": "+", "ok": "-"}}))
    assert set(scored(user, "model.skops", "train.csv")["prediction"]) == {"+", "-"}
