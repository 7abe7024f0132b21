import numpy as np
import pytest
import yaml

import imbbench
from imbbench.comparison import panel
from imbbench.comparison.budget import Scope, fit_budget
from imbbench.data.load import load_dataset
from imbbench.data.sampling import sample_rows
from imbbench.execution import estimate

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
