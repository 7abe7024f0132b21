from types import SimpleNamespace

import numpy as np
import pytest
import yaml

import imbbench
from imbbench.api import running
from imbbench.comparison import panel
from imbbench.comparison.budget import Scope, fit_budget
from imbbench.config.load import load_config
from imbbench.data.load import load_dataset
from imbbench.data.sampling import sample_rows
from imbbench.execution import estimate, runner
from imbbench.execution.cache import Cache
from imbbench.execution.deadline import finished_part
from imbbench.execution.describe import describe_run
from imbbench.execution.plan import make_plan
from imbbench.execution.schedule import Schedule
from tests.analysis.stored import unwrapped
from tests.support import gated

WHOLE = Scope(("logistic", "boosting", "forest"), folds=5, repeats=2, rows=100_000)


def seconds(scope):
    """2,664 for the whole."""
    per_fit = sum({"logistic": 3, "boosting": 30, "forest": 300}[name] for name in scope.learners)
    return per_fit * (scope.folds - 1) * scope.repeats * scope.rows / 100_000


@pytest.mark.parametrize(
    ("minutes", "minority", "scope", "words"),
    [
        (60, 5000, WHOLE, ""),
        (
            30,
            5000,
            WHOLE._replace(repeats=1),
            "uses 1 repeat in place of 2. In full it would take about 44 minutes",
        ),
        (15, 5000, WHOLE._replace(repeats=1, folds=3), "3 folds in place of 5"),
        (3, 5000, Scope(WHOLE.learners[:2], 5, 1, 100_000), "leaves out forest."),
        (1, 5000, Scope(WHOLE.learners[:2], 3, 1, 70_000), "measures on 70,000 of the 100,000 rows"),
        (1, 120, Scope(("logistic",), 5, 1, 100_000), "leaves out boosting and forest"),
        (0.01, 120, Scope(("logistic",), 3, 1, 100_000), "No sound comparison fits"),
    ],
)
def test_a_budget_gives_up_the_least_that_it_must_and_says_what(minutes, minority, scope, words):
    chosen, note = fit_budget(WHOLE, minority, minutes, seconds)
    assert chosen == scope and words in note and bool(note) == (scope != WHOLE)


def test_a_sampled_comparison_runs_again_from_its_config_and_fit_trains_on_all_rows(user, monkeypatch):
    monkeypatch.setattr(panel, "LEARNERS", ("logistic",))
    monkeypatch.setattr(estimate, "machine_slowness", lambda: 1)
    monkeypatch.setattr(runner, "_LEAST_FITTING_SECONDS", 600)
    user.gaussians(2700, 300)
    result = user("compare", "d.csv", "--minutes", 0.001)
    assert "measures on 2,100 of the 3,000 rows" in result.stderr
    assert (
        yaml.safe_load((user.folder / "results/d/config.yaml").read_text())["datasets"][0]["sample"] == 2100
    )
    assert set(user.scores("results/d")["train_rows"]) == {1400}
    assert "0 fits to do" in user("run", "results/d/config.yaml").stderr
    user("fit", "results/d/config.yaml", "--method", "logistic", "--out", "m.skops")
    assert imbbench.load_model("m.skops").resampled_counts_.tolist() == [2700, 300]


def test_a_sample_keeps_the_class_shares_the_row_numbers_and_the_whole_test_file(user):
    user.gaussians(30, 10)
    (user.folder / "d.csv").rename("test.csv")
    user.gaussians(90, 30)
    whole = load_dataset("d.csv", test="test.csv")
    sample = sample_rows(whole, 40, seed=0)
    ((train, test),) = sample.partitions
    assert np.bincount(sample.y[train]).tolist() == [30, 10]
    assert np.array_equal(sample.X.iloc[train], whole.X.iloc[sample.rows[train]])
    assert np.array_equal(sample.X.iloc[test], whole.X.iloc[120:])
    assert sample_rows(whole, 120, seed=0) is whole
    assert list(np.bincount(sample_rows(whole, 16, seed=0, floor=10).y[:22])) == [12, 10]


def two_learners(user, second="naive-bayes"):
    methods = [{"classifier": {"name": "logistic", "threshold": 0.3}}, {"classifier": second}]
    keys = {"kind": "comparison", "classifiers": None, "methods": methods, "cv": {"folds": 3, "repeats": 3}}
    return make_plan(load_config(user.config(datasets=[user.gaussians()], **keys)))


@pytest.mark.parametrize(
    ("tuned", "plain", "part"),
    [
        (0, 9, None),
        (2, 0, (1, 1, 2, 3)),
        (9, 1, (2, 1, 1, 3)),
        (8, 7, (2, 2, 3, None)),
        (9, 9, (2, 3, 3, None)),
    ],
)
def test_what_is_finished_is_whole_repeats_or_the_first_folds_of_the_same_methods(user, tuned, plain, part):
    plan = two_learners(user)
    counts = zip(plan.cells, (tuned, plain), strict=True)
    fits = {(cell.key, *split) for cell, count in counts for split in list(cell.folds())[:count]}
    found = finished_part(plan, describe_run(plan, user.folder), fits)
    if found:
        (cut, record), stored = found, found[1].datasets[0]
        assert {(cell.key, *split) for cell in cut.cells for split in cell.folds()} <= fits
        assert bool(record.config.note) == (tuned + plain < 18)
        found = len(record.methods), stored.repeats, stored.folds, stored.planned_folds
    assert found == part


def test_a_run_with_a_deadline_goes_split_by_split(user):
    keys = {"resamplers": ["none", "rus"], "cv": {"folds": 2, "repeats": 2}}
    tasks = Schedule(make_plan(load_config(user.config(**keys)))).tasks(split_by_split=True)
    assert [2 * task.repeat + task.fits[0].fold for task in tasks] == [0, 0, 1, 1, 2, 2, 3, 3]


def test_when_time_is_up_the_answer_comes_from_the_finished_splits_and_a_second_run_goes_on(
    user, monkeypatch
):
    """The second method's third fit never ends, and the clock jumps once the fits before it are saved."""
    plan, folder = two_learners(user, gated(user, free=2)), user.folder / "results/e"
    user.write("hold", "")
    saved, save = [], Cache.save
    monkeypatch.setattr(Cache, "save", lambda self, outcomes: save(self, outcomes) or saved.extend(outcomes))
    monkeypatch.setattr(runner, "time", SimpleNamespace(monotonic=lambda: 1000 * (len(saved) >= 5)))
    (results,) = running.run([plan], folder.parent, runner.RunOptions(jobs=1, deadline=100))
    assert user.scores().groupby("classifier")["fold"].apply(list).tolist() == [[0, 1], [0, 1]]
    assert results.test_over_training("d") == pytest.approx(1 / 2)
    text = unwrapped(user("table", "results/e").stdout)
    assert "Use logistic" in text and "2 of the 9 splits" in text and "PARTIAL" not in text
    assert len(user("predictions", "results/e").stdout.splitlines()) == 1 + 2 * 2 * 40
    (user.folder / "hold").unlink()
    assert "13 fits to do, 5 reused" in user("run", "e.yaml").stderr
