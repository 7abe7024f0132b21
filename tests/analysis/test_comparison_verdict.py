"""The pick and the verdict of `compare`, on made-up scores stored in format 1."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from imbbench.analysis.figures.request import Request
from imbbench.analysis.stats.pick import pick_method, pick_of, promised
from imbbench.analysis.stats.resampling import resampling_tests
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.advice import verdict_blocks
from imbbench.analysis.views.resampling import resampling_answer
from imbbench.results.record import StoredMetric
from tests.analysis.stored import store, stored, unwrapped

NOISE = np.resize([0.01, -0.01], 10)
# The standard error of a lead with this noise, over ten folds that share training rows.
ERROR = np.sqrt((1 / 10 + 1 / 9) * NOISE.var(ddof=1))
METHODS = {
    "plain": ("none", "logistic"),
    "weighted": ("none", "logistic-weighted"),
    "tuned": ("none", "logistic-threshold"),
    "smote": ("smote", "logistic"),
    "blend": ("none", "blend-threshold"),
}


def compared(user, metrics=("auc", "f1"), sharper="blend-threshold", **gains):
    """Each method scores 0.8 in every fold of 20 rare rows and 80 others, plus its gain. One has less log loss."""
    store(
        user, {("d", "in-fold", *pair): np.full(10, 0.8) + gains.get(key, 0) for key, pair in METHODS.items()}
    )
    scores = user.scores()
    made_up = scores["auc"].copy()
    for metric in ("auc", "f1"):
        scores[metric] = made_up if metric in metrics else np.where(made_up.isna(), np.nan, 0.8)
    scores.loc[made_up.notna(), ["tp", "fn", "fp", "tn"]] = 16, 4, 4, 76
    scores[["recall", "fpr"]] = 0.8, 0.05
    scores.to_csv("results/e/scores.csv", index=False)
    run = json.loads((user.folder / "results/e/run.json").read_text())
    run["classifiers"]["logistic-threshold"] |= {"name": "logistic", "threshold": "f1"}
    run["classifiers"]["blend-threshold"] |= {"name": "blend", "threshold": "f1"}
    run["classifiers"]["logistic-weighted"] |= {"name": "logistic", "params": {"class_weight": "balanced"}}
    user.write("results/e/run.json", json.dumps(run))
    results = stored(user)
    run = results.run.changed(
        metrics=results.run.metrics | {"log_loss": StoredMetric(title="", direction=-1)}
    )
    losses = np.where(results.scores["classifier"] == sharper, 0.3, 0.4)
    return Scores.of(replace(results, run=run, scores=results.scores.assign(log_loss=losses)))


# The least lead over ten folds that is significant among four rivals.
CLEAR = stats.t.isf(0.025 / 4, 9) * ERROR


@pytest.mark.parametrize(
    ("gains", "pick"),
    [
        ({}, "blend-threshold"),
        ({"smote": 0.95 * CLEAR + NOISE}, "blend-threshold"),
        ({"smote": 1.05 * CLEAR + NOISE}, "smote + logistic"),
        ({"tuned": 0.95 * CLEAR + NOISE}, "blend-threshold"),
        ({"sharper": "logistic-threshold", "blend": 0.9 * ERROR + NOISE}, "logistic-threshold"),
        ({"sharper": "logistic-threshold", "blend": 1.1 * ERROR + NOISE}, "blend-threshold"),
        ({"blend": np.nan, "weighted": 0.001 + NOISE}, "logistic-threshold"),
        ({"blend": np.nan, "tuned": np.nan, "weighted": 0.001 + NOISE}, "logistic-weighted"),
    ],
)
def test_the_pick_is_the_blend_unless_another_clearly_leads_or_logistic_is_level(user, gains, pick):
    scores = compared(user, **gains)
    assert str(pick_method(scores)) == pick
    assert verdict_blocks(scores.results)[1].text.startswith(f"Use {pick},")
    assert pick in map(str, Request(scores).methods(most=1))


@pytest.mark.parametrize(("rare", "pick"), [(20, "blend-threshold"), (5000, "logistic")])
def test_on_one_split_a_lead_counts_if_the_rare_rows_are_many(user, rare, pick):
    results = compared(user, plain=0.1).results
    first = results.scores.query("fold == 0").assign(confusion=f"[[{4 * rare},0],[0,{rare}]]")
    dataset = results.run.datasets[0].model_copy(
        update={"folds": 1, "planned_folds": 10, "distinct_splits": 1}
    )
    cut = replace(results, run=results.run.changed(datasets=[dataset]), scores=first.reset_index(drop=True))
    assert str(pick_method(Scores.of(cut))) == pick


def test_the_promise_takes_off_the_luck_of_the_better_of_two_equals(user):
    """Of two normal scores with one mean, the larger is ahead by their difference's error over √(2π)."""
    scores = compared(user, blend=np.nan, tuned=np.nan, smote=-0.3, plain=NOISE + 1e-6, weighted=-NOISE)
    pick = pick_method(scores)
    promise, mean = promised(scores, pick), scores.mean(pick)
    assert mean.estimate - promise.estimate == pytest.approx(2 * ERROR / np.sqrt(2 * np.pi), rel=0.1)
    assert (
        promise.low < mean.low
        and f"Its F1 is {promise.estimate:.3f}" in verdict_blocks(scores.results)[1].text
    )
    luck = f"the figures for {pick} are more cautious than its tests, which gave {mean.estimate:.3f}"
    assert luck in str(verdict_blocks(scores.results))
    certain = compared(user, blend=0.1 + NOISE)
    assert promised(certain, pick_method(certain)) == certain.mean(pick_method(certain))


@pytest.mark.parametrize(("share", "is_used"), [(0.98, False), (1.02, True)])
def test_a_model_is_recommended_only_where_chance_cannot_give_its_auc(user, share, is_used):
    """Mann and Whitney's variance for 200 and 800 rows, doubled for cross-validation."""
    auc = 0.5 + share * stats.norm.isf(0.025) * np.sqrt(2 * 1001 / (12 * 200 * 800))
    scores = compared(user, metrics=["auc"], **dict.fromkeys(METHODS, auc - 0.8))
    assert bool(pick_method(scores)) == is_used == verdict_blocks(scores.results)[1].text.startswith("Use ")


@pytest.mark.parametrize(("f1", "is_used"), [(0.33, False), (0.34, True)])
def test_a_model_is_recommended_only_if_it_beats_flagging_every_row(user, f1, is_used):
    scores = compared(user, metrics=["f1"], **dict.fromkeys(METHODS, f1 - 0.8))
    assert pick_of(scores.results).best_rule.mean("f1") == pytest.approx(2 * 20 / (2 * 20 + 80))
    assert bool(pick_method(scores)) == is_used


MARGIN = stats.t.isf(0.025, 9) * ERROR
# Flagging every row has an F1 of 1/3. From this F1 on, the interval reaches 5% above that.
LEAST_HOPE = 1.05 / 3 - MARGIN * 4


@pytest.mark.parametrize(("f1", "is_bet"), [(LEAST_HOPE - 0.001, False), (LEAST_HOPE + 0.001, True)])
def test_a_model_that_ranks_is_the_best_bet_while_its_interval_allows_a_gain(user, f1, is_bet):
    others = dict.fromkeys(METHODS, np.nan)
    scores = compared(user, metrics=["f1"], **others | {"blend": f1 - 0.8 + 4 * NOISE})
    text = " ".join(getattr(block, "text", "") for block in verdict_blocks(scores.results)[1:])
    assert text.startswith("No model is") and "would settle that" in text
    assert bool(pick_method(scores)) == ("best bet is blend" in text) == ("imbbench fit" in text) == is_bet


@pytest.mark.parametrize(("share", "is_bet"), [(0.98, False), (1.02, True)])
def test_another_method_can_show_the_signal_if_it_is_clear_as_the_best_of_five(user, share, is_bet):
    auc = 0.5 + share * stats.norm.isf(0.025 / 5) * np.sqrt(2 * 1001 / (12 * 200 * 800))
    scores = compared(user, metrics=["auc"], **dict.fromkeys(METHODS, -0.28) | {"plain": auc - 0.8})
    text = verdict_blocks(scores.results)[1].text
    assert text.startswith("No model is") and (f"AUC of {auc:.3f} that logistic has" in text) == is_bet
    assert pick_method(scores) == (pick_of(scores.results).default if is_bet else None)


def test_a_model_whose_auc_chance_could_give_is_no_bet(user):
    scores = compared(user, **dict.fromkeys(METHODS, -0.3 + 4 * NOISE))
    assert pick_of(scores.results).over_rules.size > 0 and pick_method(scores) is None


@pytest.mark.parametrize(
    ("f1", "pick"), [(0.33, "blend-threshold"), (LEAST_HOPE - 0.01, "logistic-threshold")]
)
def test_the_pick_leaves_a_blend_that_trails_a_trivial_rule_only_if_it_cannot_pay(user, f1, pick):
    gains = dict.fromkeys(METHODS, np.nan) | {"blend": f1 - 0.8 + 4 * NOISE, "tuned": 0.34 - 0.8 - 4 * NOISE}
    assert str(pick_method(compared(user, metrics=["f1"], **gains))) == pick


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
