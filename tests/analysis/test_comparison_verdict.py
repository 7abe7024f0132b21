"""The pick and the verdict of `compare`, on made-up scores stored in format 1."""

import json

import numpy as np
import pytest
from scipy import stats

from imbbench.analysis.stats.pick import pick_method, resampling_tests
from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.views.advice import resampling_answer, verdict_blocks
from tests.analysis.stored import scores_of, store, unwrapped

NOISE = np.resize([0.01, -0.01], 10)
# The standard error of a lead with this noise, over ten folds that share training rows.
ERROR = np.sqrt((1 / 10 + 1 / 9) * NOISE.var(ddof=1))
METHODS = {
    "plain": ("none", "logistic"),
    "weighted": ("none", "logistic-weighted"),
    "tuned": ("none", "logistic-threshold"),
    "smote": ("smote", "logistic"),
}


def compared(user, metrics=("auc", "f1"), **gains):
    """Each method scores 0.8 in every fold, plus its gain."""
    store(
        user, {("d", "in-fold", *pair): np.full(10, 0.8) + gains.get(key, 0) for key, pair in METHODS.items()}
    )
    scores = user.scores()
    made_up = scores["auc"].copy()
    for metric in ("auc", "f1"):
        scores[metric] = made_up if metric in metrics else np.where(made_up.isna(), np.nan, 0.8)
    scores.to_csv("results/e/scores.csv", index=False)
    run = json.loads((user.folder / "results/e/run.json").read_text())
    run["classifiers"]["logistic-threshold"] |= {"name": "logistic", "threshold": "f1"}
    run["classifiers"]["logistic-weighted"] |= {"name": "logistic", "params": {"class_weight": "balanced"}}
    user.write("results/e/run.json", json.dumps(run))
    return scores_of(user)


@pytest.mark.parametrize(
    ("gains", "pick", "n_behind"),
    [
        ({}, "logistic-threshold", 0),
        ({"tuned": 0.1 + NOISE}, "logistic-threshold", 3),
        ({"tuned": 0.01 + NOISE}, "logistic-threshold", 0),
        ({"tuned": 0.01 + NOISE, "smote": -0.1}, "logistic-threshold", 1),
        ({"smote": 0.9 * ERROR + NOISE}, "logistic-threshold", 0),
        ({"smote": 1.1 * ERROR + NOISE}, "smote + logistic", 0),
        ({"weighted": 0.1 + NOISE}, "logistic-weighted", 3),
        ({"tuned": np.nan, "weighted": 0.001 + NOISE}, "logistic-weighted", 0),
    ],
)
def test_the_pick_is_the_tuned_threshold_unless_another_leads_by_a_standard_error(
    user, gains, pick, n_behind
):
    scores = compared(user, **gains)
    assert str(pick_method(scores)) == pick
    assert sum(test.outcome for test in rank(scores).against_rivals(pick_method(scores))) == n_behind
    assert verdict_blocks(scores.results)[1].text.startswith(f"Use {pick},")


def test_without_any_score_there_is_no_pick(user):
    assert pick_method(compared(user, **dict.fromkeys(METHODS, np.nan))) is None
    text = unwrapped(user("table", "results").stdout)
    assert "No method can be recommended" in text and "We cannot tell" in text and "out of luck" in text


@pytest.mark.parametrize(
    ("gains", "outcomes", "answer"),
    [
        ({"smote": 0.1 + NOISE}, [1, 1, 1], "Yes"),
        ({"smote": -0.1 + NOISE}, [-1, -1, -1], "No"),
        ({"smote": 0.01 + NOISE}, [0, 0, 0], "We cannot tell"),
        ({"metrics": ["f1"], "smote": -0.1 + NOISE}, [0, -1, -1], "We cannot tell"),
        # A gain that a tuned threshold gives too is no help.
        ({"metrics": ["f1"], "smote": 0.1 + NOISE, "tuned": 0.1}, [0, 1, 0], "We cannot tell"),
    ],
)
def test_whether_resampling_helped(user, gains, outcomes, answer):
    scores = compared(user, **gains)
    assert [each.test.outcome for each in resampling_tests(scores)] == outcomes
    assert resampling_answer(scores).startswith(answer)


@pytest.mark.parametrize("tuned", [0, np.nan], ids=["all ran", "one pair failed"])
def test_p_and_the_interval_are_corrected_for_shared_rows_and_for_the_planned_pairs(user, tuned):
    assert stats.ttest_1samp(0.01 + NOISE, 0).pvalue < 0.05
    test = resampling_tests(compared(user, smote=0.01 + NOISE, tuned=tuned))[0].test
    assert test.p_adjusted == pytest.approx(3 * 2 * stats.t.sf(0.01 / ERROR, 9))
    assert test.effect.low == pytest.approx(0.01 - stats.t.isf(0.025 / 3, 9) * ERROR)
    assert f"{test.p_adjusted:.3f} unclear" in unwrapped(user("table", "results", "--all").stdout)
