"""The advice of `compare`, followed to fresh rows where it can be."""

import re

import numpy as np
import pandas as pd
import pytest
from imblearn.metrics import geometric_mean_score
from scipy.special import expit
from sklearn.metrics import average_precision_score

import imbbench
from benchmarks import bench_advice
from imbbench.analysis.stats.pick import pick_of
from imbbench.comparison import panel
from imbbench.errors import InputError
from imbbench.results.read import read_results
from tests.analysis.stored import unwrapped
from tests.comparison.test_compare import fit_command, written_config
from tests.support import ROOT


@pytest.fixture(autouse=True)
def one_cheap_learner(monkeypatch):
    monkeypatch.setattr(panel, "LEARNERS", ("logistic",))
    monkeypatch.setattr(panel, "usual_repeats", lambda rows: 1)


def table(rows, slope, seed=0):
    """About a sixth of the rows are positive."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 3)), columns=list("abc"))
    return X.assign(y=(rng.random(rows) < expit(slope * X["a"] - 1.6 - slope / 4)).astype(int))


def pick_in(results):
    return pick_of(read_results(results.folder))


def row_of(text, name):
    return [
        float(each) for each in re.findall(r"\d\.\d+", re.search(rf"^\W*{name}.*", text, re.MULTILINE)[0])
    ]


def test_on_a_weak_signal_the_cut_of_the_costs_is_cheaper_than_either_trivial_rule(user):
    seen, fresh = table(2000, 0.6), table(20_000, 0.6, seed=1)
    results = imbbench.compare(seen, costs=(4, 1), jobs=1)
    model, share = results.fit(), seen["y"].mean()
    assert model.threshold_ == pytest.approx(1 / 5) and model.calibration_ is not None
    flagged, y = model.predict(fresh.drop(columns="y")) == 1, fresh["y"]
    assert np.mean(4 * y * ~flagged + (1 - y) * flagged) < 0.95 * min(4 * y.mean(), 1 - y.mean())
    assert row_of(repr(results), r"flag no row \(")[0] == pytest.approx(4 * share, abs=0.001)
    assert row_of(repr(results), r"flag every row \(")[0] == pytest.approx(1 - share, abs=0.001)


def test_where_nothing_can_be_learned_no_model_is_recommended_or_fitted_unasked(user):
    results = imbbench.compare(table(300, 0), jobs=1)
    text = unwrapped(repr(results))
    assert not re.search(r"Use |results\.fit\(\)|the pick|help\? No", text)
    assert "We cannot tell whether its AUC" in text
    needed, present = re.search(r"About ([\d,]+) '1' rows, in place of (\d+),", text).groups()
    assert int(needed.replace(",", "")) >= 2 * int(present)
    with pytest.raises(InputError, match="give `method`"):
        results.fit()
    assert results.fit("logistic").n_features_in_ == 3


def test_a_real_signal_that_does_not_pay_at_these_costs_is_not_recommended(user):
    results = imbbench.compare(table(1000, 0.7), costs=(1, 50), jobs=1)
    pick = pick_in(results)
    assert pick.over_chance.is_clear and not pick.is_worth_trying
    assert "the cheapest course is to flag no row" in unwrapped(repr(results))


def test_copies_of_rows_are_no_more_evidence_than_the_rows(user):
    rows = table(150, 0)
    once, copied = (pick_in(imbbench.compare(each, jobs=1)) for each in (rows, pd.concat([rows] * 4)))
    assert copied.scores.results.run.datasets[0].design_effect == 4
    assert once.over_chance.margin / 2 <= copied.over_chance.margin <= once.over_chance.margin + 1e-9


@pytest.mark.parametrize(
    ("flags", "goal", "threshold"),
    [
        (["--recall", 0.9], "precision", {"recall": 0.9}),
        (["--capacity", "5%"], "recall", {"share": 0.05}),
        (["--capacity", 75, "--metric", "AP"], "ap", {"share": 0.05}),
    ],
)
def test_a_recall_or_a_capacity_holds_on_fresh_rows_and_the_counts_come_true(user, flags, goal, threshold):
    table(1500, 2).to_csv("d.csv", index=False)
    result, fresh = user("compare", "d.csv", *flags), table(20_000, 2, seed=1)
    config, text = written_config(user), unwrapped(result.stdout)
    assert (config["goal"], config["methods"][1]["classifier"]["threshold"]) == (goal, threshold)
    assert ("--capacity" in user(*fit_command(result)).stdout) == ("share" in threshold)
    flagged, y = imbbench.load_model("d.skops").predict(fresh.drop(columns="y")) == 1, fresh["y"] == 1
    reached = {"recall": flagged[y].mean(), "share": flagged.mean()}
    assert all(reached[name] == pytest.approx(aim, rel=0.05, abs=0.015) for name, aim in threshold.items())
    counts = re.search(r"Of 1,000 rows.*? flags (\d+) rows: it catches (\d+) and misses (\d+)", text).groups()
    came = [1000 * each.mean() for each in (flagged, flagged & y, ~flagged & y)]
    assert list(map(int, counts)) == pytest.approx(came, rel=0.15, abs=8)


def test_the_metric_is_what_the_pick_and_the_threshold_go_by(user):
    seen = table(300, 2)
    by_gmean, by_ap = (imbbench.compare(seen, metric=metric, jobs=1) for metric in ("gmean", "ap"))
    assert by_gmean.fit().threshold_ < by_ap.fit().threshold_
    pick = pick_in(by_ap)
    assert pick.scores.metric == "ap" and pick_in(by_gmean).scores.metric == "gmean"
    coin = np.random.default_rng(0).random((2, 100_000)) < [[1 / 6], [1 / 2]]
    assert pick_in(by_gmean).best_rule.mean("gmean") == pytest.approx(geometric_mean_score(*coin), abs=0.01)
    assert "the best course is to flag 50% at random" in unwrapped(repr(by_gmean))
    assert pick.best_rule.mean("ap") == pytest.approx(average_precision_score(seen["y"], np.zeros(300)))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--recall 90", "such as 0.9"),
        ("--recall 1", "below 1"),
        ("--recall nan", "--recall"),
        ("--capacity 0", "such as 5%"),
        ("--capacity 120", "every row"),
        ("--capacity 100%", "every row"),
        ("--capacity 5/day", "`--time`"),
        ("--capacity 5/day --time x0", "dates"),
        ("--recall 0.9 --capacity 5", "Give one"),
        ("--metric recall", "`--recall`"),
        ("--metric mean_risk", "choose from"),
        ("--metric cost", "`--costs`"),
        ("--metric aucc", "auc"),
        ("--gap 30d", "`--time`"),
        ("--time x0 --gap 100", "shorter --gap"),
    ],
)
def test_unclear_needs_are_refused(user, flags, words):
    user.gaussians()
    assert words in unwrapped(user.refused("compare", "d.csv", *flags.split()))
    assert not (user.folder / "results").exists()


def test_by_time_the_hour_and_weekday_are_features_a_gap_is_kept_and_there_is_one_recall(user):
    """Only nights and Sundays tell the label. There are 12 rows a day."""
    rng, when = np.random.default_rng(0), pd.date_range("2024-01-01", periods=1200, freq="2h")
    y = rng.random(1200) < expit(0.7 * (when.day_of_week - when.hour / 3) - 2)
    user.data(when=when, noise=rng.normal(size=1200), y=y.astype(int))
    result = user("compare", "d.csv", "--time", "when", "--gap", "2d", "--capacity", "3/day")
    folds = user.scores("results/d").query("classifier == 'logistic-threshold'")
    assert folds["auc"].mean() > 0.85
    assert list(folds["train_rows"]) == [200 * period - 24 for period in range(1, 6)]
    assert written_config(user)["methods"][1]["classifier"]["threshold"] == {"share": 0.25}
    text, recall = unwrapped(result.stdout), row_of(result.stdout, r"logistic-threshold \(the pick")[0]
    caught, missed = map(int, re.search(r"catches (\d+) and misses (\d+)", text).groups())
    assert f"Its recall is {recall:.3f}" in text
    assert caught / (caught + missed) == pytest.approx(recall, abs=0.004)


def test_the_manual_gives_the_figures_of_the_stored_benchmark():
    page = (ROOT / "docs/statistics.md").read_text("utf-8")
    assert bench_advice.table_for_the_manual() in page
    design, _, held_out, _, other, _, on_noise, covered = (each.value for each in bench_advice.judged())
    bets = bench_advice.savings_of_bets()
    figures = (
        f"{-design:.3f} less on the design half, {held_out:.3f} more on the held-out half, and {other:.3f} more",
        f"Of the {len(bets)} best bets under costs, {(bets > 0).sum()} paid and {(bets < 0).sum()} lost",
        f"saved {bets.mean():.0%}",
        f"cost {-bets.min():.0%} more",
        f"on {on_noise} of 100",
        f"{covered:.0%} of",
    )
    assert all(figure in unwrapped(page) for figure in figures)
