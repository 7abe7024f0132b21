"""The one mean of a method, its interval, and the headline that rests on it."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.caveats import left_out, missing_cells
from imbbench.analysis.views.overview import Overview
from imbbench.analysis.views.ranks import headline
from imbbench.analysis.views.words import describe_design, mean_entry, votes_text
from tests.analysis.stored import column, means_of, scores_of, store, store_means, stored, tables_in

STEPS = np.linspace(0, 0.02, 12)
SWAY = np.resize([0.01, -0.01], 12)


def students_interval(values):
    return pytest.approx((np.mean(values), *stats.ttest_1samp(values, 0).confidence_interval()))


def test_each_source_has_one_vote_unless_each_dataset_is_to_have_one(user):
    values = [0.61, 0.7, 0.64, 0.58]
    cuts = np.repeat(values, [9, 1, 1, 1])
    store_means(user, {"a": cuts}, origins={f"d{index}": "one study" for index in range(9)})
    by_source, by_dataset = scores_of(user), scores_of(user, by_dataset=True)
    assert means_of(by_source)["a"] == students_interval(values)
    assert means_of(by_dataset)["a"] == students_interval(cuts)
    assert (by_source.unit, by_dataset.unit) == ("source", "dataset")
    assert "overstate" in votes_text(by_dataset) and "overstate" not in votes_text(by_source)


def test_one_file_listed_eight_times_is_one_source(user):
    table = user.data(x=np.random.default_rng(0).normal(size=160), y=list("abcdefgh") * 20)
    datasets = [table | {"target": "y", "positive": kind, "label": kind} for kind in "abcdefgh"]
    user.run("--jobs", 1, datasets=datasets, classifiers=["naive-bayes", "stump"], cv={"folds": 2})
    ranking = rank(scores_of(user))
    assert ranking.n_votes == 1 and ranking.too_few and np.isnan(means_of(ranking.scores)["stump"].low)


def test_the_interval_on_one_dataset_is_corrected_and_stays_in_range(user):
    folds = np.array([0.6, 0.7, 0.65, 0.75, 0.8])
    store(user, {("d", "in-fold", "none", "a"): folds, ("d", "in-fold", "none", "b"): folds + 0.2})
    margin = stats.t.ppf(0.975, 4) * folds.std(ddof=1) * np.sqrt(1 / 5 + 1 / 4)
    means = means_of(scores_of(user))
    assert means["a"] == pytest.approx((0.7, 0.7 - margin, 0.7 + margin))
    assert means["b"].high == 1


def test_repeats_that_give_the_same_splits_give_the_interval_of_one(user):
    dataset, found = user.gaussians(shift=0.4, plant=["north", "east", "west"] * 40) | {"groups": "plant"}, []
    for repeats in (1, 10):
        user.run(
            "--jobs",
            1,
            datasets=[dataset],
            classifiers=["naive-bayes", "logistic"],
            cv={"folds": 3, "repeats": repeats},
        )
        ranking = rank(scores_of(user))
        found.append([*means_of(ranking.scores)["logistic"], ranking.pairs[0].p])
    assert found[1] == pytest.approx(found[0]) and found[0][1] < found[0][0]


def test_two_datasets_go_rather_than_the_three_best_methods(user):
    gaps = np.array([np.nan] * 2 + [0] * 7)
    best = {name: 0.9 + step + gaps for name, step in zip("xyz", (0.02, 0.01, 0), strict=True)}
    store_means(user, {"stump": [0.99] * 2 + [0.6] * 7, "tree": [0.7] * 9} | best)
    scores = scores_of(user)
    assert scores.datasets == [f"d{index}" for index in range(2, 9)]
    assert {name: mean.estimate for name, mean in means_of(scores).items()} == pytest.approx(
        {"x": 0.92, "y": 0.91, "z": 0.9, "tree": 0.7, "stump": 0.6}
    )
    assert list(map(str, rank(scores).mean_ranks)) == ["x", "y", "z", "tree", "stump"]
    assert "d0, d1" in left_out(scores)


def test_a_method_goes_where_that_loses_fewer_scores(user):
    others = dict.fromkeys("abc", 0.7 + STEPS)
    store_means(user, others | {"once": [np.nan] + [0.5] * 11, "often": [np.nan] * 6 + [1] * 6})
    scores = scores_of(user)
    assert list(map(str, scores.methods)) == ["a", "b", "c", "once"] and len(scores.datasets) == 11
    assert list(means_of(scores))[-1] == "often" and np.isnan(means_of(scores)["often"].estimate)
    assert "d0" in left_out(scores) and "often" in left_out(scores)


@pytest.mark.parametrize(
    ("rivals", "outcomes", "words"),
    [
        ({"b": 0.7 + SWAY}, [1], "a is significantly better than b."),
        ({"b": 0.899 + STEPS + SWAY}, [0], "could be chance"),
        ({"b": 0.899 + STEPS + SWAY, "c": 0.7 + SWAY}, [0, 1], "better than 1 of its 2 rivals"),
        ({"b": 0.9 + STEPS}, [0], "b ties with it."),
        ({"b": 0.9 + 1.1 * STEPS + np.array([-0.5] + [0.001] * 11)}, [-1], "Yet a loses to b"),
    ],
)
def test_the_headline_says_what_the_ranking_found(user, rivals, outcomes, words):
    store_means(user, {"a": 0.9 + STEPS} | rivals)
    scores = scores_of(user)
    assert str(scores.leader) == "a"
    assert [test.outcome for test in rank(scores).against_rivals(scores.leader)] == outcomes
    assert words in headline(scores) and "0.910 (95% interval" in headline(scores)


def test_a_test_file_has_bootstrap_intervals_and_mean_risk_has_the_prevalence(user):
    user.gaussians(majority=60, minority=20)
    (user.folder / "d.csv").rename("test.csv")
    dataset = user.gaussians(majority=80, minority=40, shift=1) | {"test": "test.csv"}
    user.run(
        "--jobs", 1, datasets=[dataset], classifiers=["logistic", "naive-bayes"], metrics=["auc", "mean_risk"]
    )
    draws = pd.read_csv("results/e/bootstrap.csv").query("classifier == 'logistic'")["auc"]
    low, high = np.percentile(draws, [2.5, 97.5])
    assert means_of(scores_of(user))["logistic"][1:] == pytest.approx((low, high))
    (table,) = tables_in(Overview(stored(user)).in_full())
    assert table.rows[0][1].interval == f"{low:.3f} to {high:.3f}"
    assert column(table, "Prevalence")["logistic"] == 0.25
    assert list(user.csv("rank", "results")["test"]) == ["bootstrap"]


@pytest.mark.parametrize(("scale", "pattern"), [(1e5, r"\d{1,3},\d{3}"), (1e-4, r"0\.0000+[1-9]\d\d")])
def test_a_cost_of_any_scale_keeps_its_digits(user, scale, pattern):
    user.run(
        "--jobs",
        1,
        costs={"fn": 2 * scale, "fp": scale},
        metrics=["cost"],
        classifiers=["naive-bayes", "stump"],
    )
    scores = scores_of(user)
    assert str(scores.leader) == "stump" and re.fullmatch(pattern, mean_entry(scores, scores.leader).mean)


@pytest.mark.parametrize(
    ("metric", "cause"), [("f2", "F2 is newer than these results"), ("auc", "out of luck")]
)
def test_a_cause_of_many_gaps_is_given_once(user, metric, cause):
    store_means(user, {"a": [0.6] * 9, "b": [np.nan] * 9})
    ((item,),) = (bullets.items for bullets in missing_cells(stored(user), [metric], ["in-fold"]))
    assert cause in item.text
    assert user("table", "results", "--metric", metric).stdout.count(cause) == 1


def test_without_any_number_there_is_no_leader(user):
    store_means(user, {"a": [np.nan] * 2, "b": [np.nan] * 2})
    assert Scores.of(stored(user)).leader is None
    assert all("out of luck" in user(command, "results").stdout for command in ("table", "rank"))


def test_each_datasets_real_split_is_stated(user):
    path = user.gaussians(patient=np.arange(120) // 2, day=np.random.default_rng(0).permutation(120))
    datasets = [
        path | {"label": "grouped", "groups": "patient"},
        path | {"label": "timed", "time": "day", "nominal": ["patient"]},
        {"name": "glass2", "duplicates": "group"},
    ]
    user.run("--jobs", 1, datasets=datasets, cv={"folds": 2})
    text = describe_design(stored(user))
    assert "2-fold cross-validation, with rows of the same 'patient' kept together (for grouped)" in text
    assert "2 successive periods of 'day', each trained on earlier rows (for timed)" in text
    assert "with copies of a row kept together (for glass2)" in text
