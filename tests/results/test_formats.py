"""Each folder here stands for what users have stored, and is never to be written again.

Its table.csv is what the release that stored it printed.
"""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import imbbench
from imbbench.evaluation.metrics import METRICS, Metric
from imbbench.results.inputs import load_rows
from imbbench.results.read import read_results
from imbbench.results.record import Pair

HERE = Path(__file__).parent
WITH_CACHE = ["format-1-with-cache", "format-2", "format-3"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", WITH_CACHE)
def test_scores_and_predictions_open_whole_and_stay_as_they_are(user, name):
    folder = shutil.copytree(HERE / name, user.folder / "old")
    printed = pd.read_csv(folder / "table.csv")
    pd.testing.assert_frame_equal(user.csv("table", folder)[printed.columns], printed)
    rows = pd.read_csv(io.StringIO(user("predictions", folder).stdout))
    scores = user.scores("old").set_index(["dataset", "resampler", "fold"]).sort_index()
    by_fold = rows.assign(truth=rows["truth"] == "positive").groupby(scores.index.names)
    assert [roc_auc_score(fold["truth"], fold["score"]) for _, fold in by_fold] == pytest.approx(
        list(scores["auc"])
    )
    assert contents(folder) == contents(HERE / name)


def test_the_migration_gives_what_a_new_run_stores(user):
    folder = shutil.copytree(HERE / "format-1-with-cache", user.folder / "results" / "old")
    old = read_results(folder)
    stderr = user("run", folder / "old.yaml").stderr
    assert "cache is from an earlier release" in stderr and "4 fits to do" in stderr
    assert json.loads((folder / "run.json").read_text())["format_version"] == 3
    new, facts = read_results(folder), {"split", "groups", "copies", "time", "sha256"}
    assert old.run.datasets[0].model_dump(include=facts) == new.run.datasets[0].model_dump(include=facts)
    for cell in old.planned_cells:
        np.testing.assert_array_equal(old.confusion(cell).counts, new.confusion(cell).counts)
        for column in ("train_rows", "test_rows", *old.run.metrics):
            np.testing.assert_allclose(old.values(cell, column), new.values(cell, column))
    assert not (folder / "earlier").exists()


def test_the_sizes_of_a_before_split_fold_are_migrated():
    results = read_results(HERE / "format-1")
    scores = pd.read_csv(HERE / "format-1" / "scores.csv").query(
        "protocol == 'before-split' and status == 'ok'"
    )
    cell = tuple(name.removeprefix("'") for name in scores.iloc[0, :4])
    resampled = scores.iloc[0][["positives_after", "negatives_after"]].sum()
    assert results.values(cell, "test_rows").sum() == resampled
    assert set(results.values(cell, "train_rows") + results.values(cell, "test_rows")) == {resampled}


@pytest.mark.parametrize("name", WITH_CACHE)
def test_a_metric_is_added_in_one_place_and_older_results_lack_it_aloud(user, monkeypatch, name):
    monkeypatch.setitem(METRICS, "npv", Metric("NPV", lambda c: c.summarised(c.tn / (c.tn + c.fn))))
    user.run()
    scores = user.scores()
    assert user.mean("npv") == pytest.approx((scores["tn"] / (scores["tn"] + scores["fn"])).mean())
    text = " ".join(user("table", HERE / name, "--metric", "npv", "--metric", "auc").stdout.split())
    assert "n/a" in text and "NPV is newer than these results" in text


PROJECTS = sorted(path.name for path in HERE.glob("format-*-project"))


@pytest.fixture(params=PROJECTS)
def project(request, user):
    """A user's file, code, config and results, and the comparison of that file, in the current folder."""
    shutil.copytree(HERE / request.param, user.folder, dirs_exist_ok=True)
    return int(request.param.split("-")[1])


def test_a_project_gives_the_tables_that_its_release_printed(user, project):
    for path in Path("results").glob("*/table.csv"):
        printed = pd.read_csv(path)
        pd.testing.assert_frame_equal(user.csv("table", path.parent)[printed.columns], printed)


def test_a_project_is_ranked_and_written_up_and_stays_as_it_is(user, project, monkeypatch):
    before = contents(user.folder / "results/own")
    assert len(user.csv("rank", "results/own", "--by-dataset")) >= 5
    # The figures are still drawn. Writing their files takes most of the time, and is the same for every format.
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
    user("paper", "results/own", "--control", "Copies", "--out", "paper", "--no-pdf")
    assert (user.folder / "paper/rerun/mine.py").read_bytes() == (user.folder / "mine.py").read_bytes()
    assert contents(user.folder / "results/own") == before


def test_every_format_gives_the_whole_record(project):
    own, comparison = read_results(Path("results/own")), read_results(Path("results/visits"))
    late = own.datasets["late"]
    assert [each.source for each in own.run.datasets] == ["visits", "visits", "glass"]
    assert (own.run.kind, late.kind, late.options["positive"]) == ("run", "file", "late")
    assert [label for label, part in own.run.resamplers.items() if part.imported] == ["Copies"]
    assert [each.role for each in own.run.methods] == ["baseline", "sweep", "sweep", "rival", "rival"]
    assert (comparison.run.kind, comparison.run.goal) == ("comparison", "f1")
    remedied = [comparison.remedied(Pair("none", "logistic"), each) for each in ("weights", "threshold")]
    assert [each.classifier for each in remedied] == ["logistic-weighted", "logistic-threshold"]
    if project < 3:
        assert (own.run.config.impute, late.copies, late.copies_across) == ("fill", "keep", 16)
        assert ["patient_id" in text for text in late.warnings] == [True]
    if project > 1:
        assert own.datasets["lost"].rows_before_sample == 170 > own.datasets["lost"].rows
    for name, stored in own.datasets.items():
        assert np.bincount(load_rows(own, name).y).tolist() == stored.class_sizes


def test_a_folder_runs_again_with_the_settings_that_it_had(user, project):
    """The file has copies, gaps, dates, a shared id and a run of nines, whose defaults have all changed."""
    old = read_results(Path("results/own"))
    user("run", "results/own", "--out", "again", "--jobs", 1)
    new = read_results(Path("again/own"))
    for cell in old.planned_cells:
        np.testing.assert_allclose(new.values(cell, "brier"), old.values(cell, "brier"), atol=1e-4)


def test_a_comparison_is_refitted_with_the_settings_that_it_had(user, project):
    source = read_results(Path("results/visits")).config_source
    user("fit", source, "--method", "logistic", "--out", "m.skops")
    assert ("patient_id" in imbbench.load_model("m.skops").feature_names_in_) == (project < 3)
