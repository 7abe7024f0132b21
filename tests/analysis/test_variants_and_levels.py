"""A method's variants and the levels of `vary` are never counted as rivals or as further datasets."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from imbbench.analysis.stats.control import compare_with_control
from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.stats.scores import Scores, at_levels, mean_seconds
from imbbench.analysis.views.control import variant_blocks
from imbbench.analysis.views.overview import Overview
from imbbench.analysis.views.tables import level_table
from imbbench.results.read import read_results
from imbbench.results.record import JoinedRun, Machine
from tests.analysis.stored import column, scores_of, store_means, store_times, stored, tables_in


def means_from_csv(folder, by):
    folds = pd.read_csv(folder / "scores.csv")
    folds["method"] = (folds["resampler"] + " + " + folds["classifier"]).str.removeprefix("none + ")
    return folds.groupby(by)["auc"].mean()


def test_a_variant_meets_only_its_own_method(study):
    scores, expected = Scores.of(read_results(study("ablation"))), means_from_csv(study("ablation"), "method")
    assert {str(method) for method in rank(scores).mean_ranks} == {"Mirror + naive-bayes", "Mirror + tree"}
    tables = tables_in(variant_blocks(scores))
    assert [len(table.rows) for table in tables] == [2, 2] and tables[0] in Overview(scores.results).in_full()
    shown = column(tables[0], "mean\nAUC") | column(tables[1], "mean\nAUC")
    assert shown == pytest.approx(expected.to_dict())
    comparison = compare_with_control(scores, "Mirror + tree")
    ((rival,), (variant,)) = (family.tests for family in (*comparison.families, *comparison.variants))
    assert str(rival.other) == "Mirror + naive-bayes" and variant.other.classifier == "tree"
    assert rival.p_adjusted == rival.p


def test_values_of_a_sweep_are_no_rivals_of_each_other(user):
    user.run(
        "--jobs",
        1,
        classifiers=[{"name": "knn", "sweep": {"n_neighbors": [1, 3, 5]}}, "stump"],
        cv={"folds": 2},
    )
    scores = scores_of(user)
    first = scores.results.methods[0]
    assert [str(test.other) for test in rank(scores).against_rivals(first)] == ["stump"]
    rows = user.csv("rank", "results", "--control", first)
    assert list(rows["is_variant"]) == [False, True, True] and rows["other"][0] == "stump"


def test_each_level_has_its_means_and_only_the_first_is_ranked(study):
    scores, expected = (
        Scores.of(read_results(study("noise"))),
        means_from_csv(study("noise"), ["label_noise", "method"]),
    )
    table = level_table(scores, "label_noise")
    assert table in Overview(scores.all_levels).in_full()
    assert column(table, "0.3") == pytest.approx(expected[0.3].to_dict())
    assert column(table, "0") == pytest.approx(expected[0].to_dict())
    assert {str(method): mean.estimate for method, mean in scores.means.items()} == column(table, "0")
    assert rank(Scores.of(scores.all_levels, by_dataset=True)).n_votes == 3


def test_a_dataset_that_fails_at_one_level_is_left_out_of_all(study):
    results = read_results(study("noise"))
    last = results.run.datasets[-1]
    broken = results.scores.assign(auc=results.scores["auc"].mask(results.scores["dataset"] == last.name))
    for scores in at_levels(Scores.of(replace(results, scores=broken)), "label_noise").values():
        assert len(scores.datasets) == 2 and last.family not in {
            results.datasets[name].family for name in scores.datasets
        }


def test_times_have_one_vote_for_each_source_and_those_of_another_machine_have_none(user):
    store_means(user, {"mine": [0.9] * 3, "theirs": [0.8] * 3}, origins={"d0": "s", "d1": "s"})
    store_times(user, {"mine": [1, 3, 8], "theirs": [1, 1, 1]})
    assert mean_seconds(scores_of(user)).to_dict() == {"mine": 5, "theirs": 1}
    results = stored(user)
    results.run.machine = Machine(system="Linux", processor="slow", cores=2)
    results.run.joined = [
        JoinedRun(name="other", machine=Machine(system="Linux", processor="fast", cores=2), versions={})
    ]
    results.run.methods[1].fitted_in = 0
    np.testing.assert_equal(mean_seconds(Scores.of(results)).to_dict(), {"mine": 5, "theirs": np.nan})
