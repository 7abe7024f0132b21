"""The rules for a claim's direction and size, and for a paper's two answers, on made-up scores."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

from imbbench.analysis.audit.papers import read_paper
from imbbench.analysis.audit.rules import Part, Procedure, Verdict
from imbbench.analysis.audit.verdicts import Answer, audit
from imbbench.analysis.views.papers import summary_table
from imbbench.analysis.views.papers_claims import claim_cautions, evidence, readings_named
from imbbench.errors import InputError
from imbbench.results.read import find_results
from tests.analysis.stored import store

HOLDS, FAILS, NOISY, NOT_RUN = Verdict.HOLDS, Verdict.FAILS, Verdict.NOISE, Verdict.NOT_RUN
NOISE = np.resize([0.01, -0.01], 10)
NEW = {"metric": "auc", "of": {"resampler": "new"}}
BETTER = NEW | {"better_than": {"resampler": "none"}}


def experiment(user, in_fold=0.7, before_split=0.9):
    cells = {("in-fold", "none"): np.full(10, 0.8), ("in-fold", "new"): in_fold + NOISE}
    cells["before-split", "new"] = before_split + NOISE
    store(user, {("d", *key, "knn"): values for key, values in cells.items()})


def in_fold_experiment(user, baseline, new, name="e"):
    store(user, {("d", "in-fold", "none", "knn"): baseline, ("d", "in-fold", "new", "knn"): new}, name)


def leads(user, by_dataset):
    """`by_dataset` maps a dataset to each resampler's lead over none."""
    cells = {(name, "in-fold", "none", "knn"): [0.8] * 10 for name in by_dataset}
    for name, each in by_dataset.items():
        cells |= {(name, "in-fold", label, "knn"): 0.8 + lead + NOISE for label, lead in each.items()}
    store(user, cells)


def audited(user, check=None, protocol="in-fold", **keys):
    claims = [{"text": "It is so.", "checks": check}] if check else []
    paper = {"title": "P", "experiment": "e", "protocol": protocol, "claims": claims} | keys
    path = Path(user.write("p.yaml", yaml.safe_dump(paper, sort_keys=False)))
    return audit(read_paper(path), find_results(Path("results"))[0])


def verdicts(audited):
    """Those on the first claim's direction and size."""
    found = audited.verdicts(audited.paper.file.claims[0])
    return found.get(Part.DIRECTION), found.get(Part.SIZE)


def trial(audited, part=Part.DIRECTION):
    return audited.reruns[0].trials(audited.paper.file.claims[0])[part]


@pytest.mark.parametrize(
    ("in_fold", "before_split", "verdict", "is_real"),
    [
        (0.9, 0.9, HOLDS, Answer.YES),
        (0.7, 0.9, Verdict.ONLY_LEAKING, Answer.NO),
        (0.801, 0.9, Verdict.ONLY_LEAKING, Answer.ONLY_LEAKING),
        (0.801, 0.799, NOISY, Answer.NOT_SHOWN),
        (0.801, 0.7, FAILS, Answer.NOT_SHOWN),
        (0.7, 0.7, FAILS, Answer.NO),
        (np.nan, 0.9, NOT_RUN, Answer.CANNOT_TELL),
    ],
)
def test_each_verdict_on_a_direction(user, in_fold, before_split, verdict, is_real):
    experiment(user, in_fold, before_split)
    result = audited(user, BETTER, "before-split")
    assert (*verdicts(result), result.gain_is_real) == (verdict, None, is_real)


def test_each_kind_of_claim(user):
    experiment(user, 0.9, 0.9)  # The gain is 12.5%, and its interval is 11.1% to 13.9%.
    for statement, *expected in [
        ({"better_than": {}, "by_percent": 2}, HOLDS, HOLDS),
        ({"better_than": {}, "by_percent": 12.5}, HOLDS, HOLDS),
        ({"better_than": {}, "by_percent": 13.8}, HOLDS, HOLDS),
        ({"better_than": {}, "by_percent": 14}, HOLDS, FAILS),
        ({"worse_than": {}}, FAILS, None),
        ({"equals": 0.9}, None, HOLDS),
        ({"equals": 0.903}, None, NOISY),
        ({"equals": 0.95}, None, FAILS),
        ({"equals": 0.95, "within": 0.06}, None, HOLDS),
        ({"equals": 0.93, "within": 0.029}, None, NOISY),
        ({"same_as": {}}, None, FAILS),
        ({"steadier_than": {}}, FAILS, None),
        ({"better_than": {"resampler": "smote"}}, NOT_RUN, None),
        ({"better_than": {}, "except": "d"}, NOT_RUN, None),
    ]:
        assert list(verdicts(audited(user, NEW | statement, "before-split"))) == expected, statement


def test_the_gains_interval_is_the_corrected_t_interval(user):
    experiment(user, 0.9, 0.9)
    margin = stats.t.ppf(0.975, 9) * np.sqrt(NOISE.var(ddof=1) * (1 / 10 + 1 / 9)) / 0.8 * 100
    (finding,) = trial(audited(user, BETTER | {"by_percent": 12}), Part.SIZE).findings["in-fold"]
    assert (finding.estimate.mean, finding.estimate.margin()) == pytest.approx((12.5, margin))


def test_a_gain_that_may_be_under_half_of_the_published_one_has_no_size(user):
    in_fold_experiment(user, [0.8] * 10, 0.9 + 6 * NOISE)  # 12.5%, from 4.3% to 20.7%.
    for published, size in ((8, HOLDS), (9, NOISY), (20, NOISY), (21, FAILS)):
        assert verdicts(audited(user, BETTER | {"by_percent": published})) == (HOLDS, size)


def test_a_gain_near_the_published_one_is_never_said_not_to_hold(user):
    in_fold_experiment(user, [0.8] * 10, 0.824 + 10 * NOISE)
    assert verdicts(audited(user, BETTER | {"by_percent": 2.9})) == (NOISY, NOISY)


def test_a_clear_rise_over_a_small_unsteady_mean_has_a_direction_but_no_size(user):
    in_fold_experiment(user, np.resize([0.0, 0.0, 0.6, 0.5, 0.0], 10), 0.95 + NOISE)
    result = audited(user, BETTER | {"by_percent": 15})
    assert verdicts(result) == (HOLDS, NOISY)
    assert [trial(result, part).verdict(Procedure(other_scale=True)) for part in Part] == [NOISY, HOLDS]
    assert len(claim_cautions(result, result.paper.file.claims[0])) == 2


def test_a_rival_at_zero_on_one_dataset_gives_no_percentage_and_keeps_its_true_mean(user):
    cells = {(name, "in-fold", "none", "knn"): [mean] * 10 for name, mean in (("hard", 0.0), ("easy", 0.916))}
    store(user, cells | {(name, "in-fold", "new", "knn"): 0.95 + NOISE for name in ("hard", "easy")})
    result = audited(user, BETTER | {"by_percent": 15})
    assert verdicts(result) == (HOLDS, NOT_RUN)
    direction, size = evidence(result, result.paper.file.claims[0])
    assert "0.458" in direction and "hard" in size and "easy" not in size


@pytest.mark.parametrize(("metric", "value"), [("acc", 75), ("auc", -0.1), ("mcc", -2)])
def test_a_score_that_the_metric_cannot_have_is_refused(user, metric, value):
    with pytest.raises(InputError, match="is not between"):
        audited(user, NEW | {"metric": metric, "equals": value})


@pytest.mark.parametrize(("lead", "depends"), [(0.009, True), (0.05, False), (0.001, False)])
def test_a_verdict_that_a_plain_t_test_would_change_gets_a_caution(user, lead, depends):
    in_fold_experiment(user, [0.8] * 10, 0.8 + lead + NOISE)
    result = audited(user, BETTER)
    assert bool(claim_cautions(result, result.paper.file.claims[0])) == depends
    assert (verdicts(result)[0] is NOISY and stats.ttest_1samp(lead + NOISE, 0).pvalue < 0.05) == depends


def test_one_bad_comparison_in_many_is_not_held_against_the_authors(user):
    leads(
        user, {name: {"new": lead} for name, lead in zip("abcdef", [-0.012, *[0.1] * 4, 0.001], strict=True)}
    )
    judged = trial(audited(user, BETTER | {"each_dataset": True}))
    assert (judged.verdict(), judged.verdict(Procedure(holm=False))) == (NOISY, FAILS)
    assert [each.supported for each in judged.findings["in-fold"]] == [False, *[True] * 4, False]


@pytest.mark.parametrize(
    ("metric", "positives", "differ"), [("f1", 5, True), ("auc", 5, False), ("f1", 1, False)]
)
def test_a_score_on_rebalanced_test_rows_is_flagged(user, metric, positives, differ):
    experiment(user)
    scores = user.scores()
    tp = np.where(scores["protocol"] == "before-split", positives, 1)
    scores.assign(f1=scores["auc"], tp=tp, fn=0, fp=0, tn=10 - tp).to_csv("results/e/scores.csv", index=False)
    result = audited(user, BETTER | {"metric": metric}, "before-split")
    assert trial(result).comparisons["before-split"][0].class_ratios_differ == differ
    assert bool(claim_cautions(result, result.paper.file.claims[0])) == differ


@pytest.mark.parametrize(("statement", "folds"), [("steadier_than", 2), ("better_than", 1)])
def test_too_few_splits_decide_nothing(user, statement, folds):
    in_fold_experiment(user, [0.1, 0.9][:folds], [0.9, 0.91][:folds])
    assert verdicts(audited(user, NEW | {statement: {}})) == (NOISY, None)


def test_steadiness_between_runs_ignores_the_differences_between_splits(user):
    splits, wobble = np.linspace(0.2, 0.8, 5), {"a": 0.0, "b": 0.02}
    cells = {
        ("d", "in-fold", f"run{run}", label): (splits if label == "a" else np.full(5, 0.5)) + sign * size
        for run, sign in enumerate([1, -1, 2, -2])
        for label, size in wobble.items()
    }
    store(user, cells)
    record = json.loads(Path("results/e/run.json").read_text())
    for run, each in enumerate(record["resamplers"].values()):
        each.update(family="shuffle", swept={"run": run})
    user.write("results/e/run.json", json.dumps(record))
    check = {"metric": "auc", "of": {"classifier": "a"}, "steadier_than": {"classifier": "b"}}
    between_runs = audited(user, check | {"runs": "shuffle"})
    assert verdicts(between_runs)[0] is HOLDS
    assert trial(between_runs).comparisons["in-fold"][0].figures == pytest.approx((0, 0.02 * np.sqrt(2.5)))
    assert not any(each.as_claimed for each in trial(audited(user, check)).findings["in-fold"])


def write_cells(rows):
    pd.DataFrame(rows, columns=["dataset", "resampler", "classifier", "metric", "value"]).to_csv(
        "c.csv", index=False
    )
    return "c.csv"


@pytest.mark.parametrize(
    ("close_aucs", "close_f1s", "answer"), [(4, 3, Answer.YES), (3, 2, Answer.PARTLY), (2, 0, Answer.NO)]
)
def test_a_metric_reproduces_if_three_values_in_four_are_close(user, close_aucs, close_f1s, answer):
    store(user, {("d", "in-fold", "none", label): [0.8, 0.8] for label in "abcd"})
    user.scores().assign(f1=0.8).to_csv("results/e/scores.csv", index=False)
    rows = [
        ("d", "none", label, metric, 0.85 if position < n_close else 0.86)
        for metric, n_close in (("auc", close_aucs), ("f1", close_f1s))
        for position, label in enumerate("abcd")
    ]
    assert audited(user, cells=write_cells(rows)).reproduces is answer


@pytest.mark.parametrize("check", [BETTER | {"by_percent": 5}, None])
@pytest.mark.parametrize(("ours", "answer"), [(0.79, Answer.PARTLY), (0.81, Answer.YES)])
def test_close_cells_do_not_reproduce_a_gain_that_is_a_loss_here(user, check, ours, answer):
    in_fold_experiment(user, [0.8] * 10, ours + NOISE)
    cells = write_cells([("d", "none", "knn", "auc", 0.78), ("d", "new", "knn", "auc", 0.83)])
    result = audited(user, check, cells=cells)
    assert result.reproduces is answer
    assert ("gain did not come back" in summary_table([result]).rows[0][1]) == (answer is Answer.PARTLY)


def test_the_claim_marked_main_decides_whether_the_gain_is_real(user):
    in_fold_experiment(user, [0.8] * 10, 0.9 + NOISE)
    worse = {"text": "It is worse.", "checks": NEW | {"worse_than": {}}, "main": True}
    result = audited(user, claims=[{"text": "It is better.", "checks": BETTER}, worse])
    assert (result.reproduces, result.gain_is_real) == (Answer.PARTLY, Answer.NO)


def test_a_true_claim_about_a_baseline_does_not_make_a_paper_reproduce(user):
    in_fold_experiment(user, [0.8] * 10, 0.7 + NOISE)
    plain = {
        "text": "KNN scores 0.8.",
        "checks": {"metric": "auc", "of": {"resampler": "none"}, "equals": 0.8},
    }
    for is_baseline, answer in ((False, Answer.PARTLY), (True, Answer.NO)):
        claims = [{"text": "It is better.", "checks": BETTER}, plain | {"baseline": is_baseline}]
        assert audited(user, claims=claims).reproduces is answer


def test_only_the_datasets_that_the_paper_names_count(user):
    leads(user, {"named": {"new": 0.1}, "guessed": {"new": -0.1}})
    check = BETTER | {"each_dataset": True}
    assert audited(user, check).gain_is_real is Answer.NO
    assert audited(user, check, datasets="named").gain_is_real is Answer.YES


@pytest.mark.parametrize(
    ("other", "answer", "verdict"), [(0.15, Answer.YES, HOLDS), (-0.1, Answer.DEPENDS, Verdict.DEPENDS)]
)
def test_each_reading_of_a_method_is_judged_alone_and_is_no_rival(user, other, answer, verdict):
    leads(user, {"d": {"new": 0.1, "other": other}})
    readings = [{"resampler": {"new": "the first formula", "other": "the second"}}]
    result = audited(user, NEW | {"better_than": {}}, readings=readings)
    assert (result.gain_is_real, verdicts(result)[0]) == (answer, verdict)
    if answer is Answer.DEPENDS:
        assert summary_table([result]).rows[0][2].endswith("yes with the first formula; no with the second")


def test_each_cut_of_a_dataset_is_a_reading_and_only_guesses_that_matter_are_named(user):
    lead = {"named": 0.1, "a1": 0.1, "a2": -0.1, "b1": 0.1, "b2": 0.1}
    leads(user, {name: {"new": each} for name, each in lead.items()})
    readings = [{"dataset": {f"{source}{k}": f"{source} class {k}" for k in (1, 2)}} for source in "ab"]
    result = audited(user, BETTER | {"each_dataset": True}, readings=readings)
    assert [len(trial(result).findings["in-fold"]), len(result.reruns)] == [3, 4]
    named = readings_named({rerun.reading: rerun.gain_is_real for rerun in result.reruns})
    assert named == {Answer.YES: "a class 1", Answer.NO: "a class 2"}


def test_another_experiment_is_a_reading_and_one_that_was_not_run_is_named(user):
    in_fold_experiment(user, [0.8] * 10, 0.9 + NOISE)
    result = audited(user, BETTER, other_readings="literal")
    assert (result.gain_is_real, [each.label for each in result.unrun]) == (Answer.YES, ["literal"])
    in_fold_experiment(user, [0.8] * 10, 0.7 + NOISE, "literal")
    result = audited(user, BETTER, other_readings="literal")
    assert (result.gain_is_real, result.unrun) == (Answer.DEPENDS, [])
