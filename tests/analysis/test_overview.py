"""What a reader sees first."""

import re

import numpy as np
import pytest

from imbbench import terms
from imbbench.analysis.views.caveats import cautions
from imbbench.analysis.views.overview import Overview, experiment_blocks
from tests.analysis.stored import store, store_means, stored, tables_in, unwrapped


def test_several_experiments_are_summarised_and_after_papers_named(user):
    store_means(user, {f"m{index}": [0.5 + index / 100] * 2 for index in range(12)})
    store_means(user, {"only": [0.5]}, name="other")
    experiments = [stored(user), stored(user, "other")]
    short, _ = tables_in(experiment_blocks(list(map(Overview, experiments))))
    assert [row[0] for row in short.rows] == [f"m{index}" for index in range(11, 1, -1)]
    assert len(tables_in(experiment_blocks([Overview(each, show_all=True) for each in experiments]))) == 4
    _, lines, _ = experiment_blocks(list(map(Overview, experiments)), after_papers=True)
    assert lines.items[0].text == "e (12 methods, 2 datasets): m11 has the best mean AUC, 0.610."
    assert len(user.csv("table", "results")) == 25


def test_a_leaderboard_shows_its_means_and_keeps_each_datasets_scores_for_all(user):
    store_means(user, {f"m{index}": np.full(41, 0.5 + index / 100) for index in range(10)})
    assert [len(table.rows) for table in tables_in(Overview(stored(user)).in_full())] == [10]
    assert [len(table.rows) for table in tables_in(Overview(stored(user), show_all=True).in_full())] == [
        10,
        42,
    ]


@pytest.mark.parametrize("command", ["table", "rank"])
@pytest.mark.parametrize("n_datasets", [2, 9])
def test_a_run_with_one_protocol_names_none(user, command, n_datasets):
    store_means(user, {"a": [0.6] * n_datasets, "b": [0.7] * n_datasets})
    for form in ("text", "latex"):
        assert not re.search(
            "(?i)in-fold|before-split|leak", user(command, "results", "--format", form).output
        )


@pytest.mark.parametrize("command", ["table", "rank"])
def test_a_run_with_two_protocols_defines_both_once(user, command):
    cells = [("in-fold", "none"), ("in-fold", "smote"), ("before-split", "smote")]
    store(user, {(dataset, *cell, "knn"): [0.7, 0.8] for dataset in "xy" for cell in cells})
    assert unwrapped(user(command, "results").stdout).count(terms.PROTOCOLS_DEFINED) == 1


def test_warnings_and_copies_across_a_split_are_shown_once_by_every_command(user):
    y = np.tile(np.repeat([0, 1], [60, 20]), 2)
    x = np.tile(np.random.default_rng(0).normal(size=(2, 80)), 2)
    dataset = user.data(x=x[0], giveaway=y + x[1] / 100, y=y) | {"duplicates": "keep"}
    user.run("--jobs", 1, datasets=[dataset], classifiers=["naive-bayes", "stump"], cv={"folds": 2})
    warning, copies = (each.text for each in cautions(stored(user)))
    assert "giveaway" in warning and f"{stored(user).datasets['d'].copies_across} in d" in copies
    commands = [["table"], ["rank"], ["rank", "--control", "stump"], ["rank", "--test", "bayes"]]
    for command, *flags in commands:
        for form in ("text", "csv"):
            output = unwrapped(user(command, "results", *flags, "--format", form).output)
            assert output.count(warning.removeprefix("Warning on ")) == output.count(copies) == 1
            assert output.casefold().count("warning on") == (form == "text")
    (caption,) = re.findall(r"\\caption\{.*", user("table", "results", "--format", "latex").stdout)
    assert "giveaway" in caption and "have a copy" in caption


def test_a_method_among_stored_rivals_is_placed_first_and_marked(user):
    store_means(user, {f"m{index}": np.linspace(0.5, 0.6, 14) + index / 50 for index in range(9)})
    results = stored(user)
    for each in results.run.methods:
        each.fitted_in = None if each.classifier == "m2" else 0
    blocks = Overview(results).in_full()
    assert re.findall(r"\d[\d.]*\d|\d", blocks[1].text.removeprefix("m2")) == ["7", "9", "0.590", "2", "6"]
    assert [row[0] for row in tables_in(blocks)[0].rows][5:8] == ["m3", "m2 (new)", "m1"]


def test_grouping_keeps_messages_that_differ_in_more_than_their_counts():
    messages = [(name, f"{n} rows of 'x-{n % 2}' are odd.") for n, name in enumerate("abcde")]
    assert list(terms.grouped(messages)) == [
        "a, c, e. For example, on a: 0 rows of 'x-0' are odd.",
        "b: 1 rows of 'x-1' are odd.",
        "d: 3 rows of 'x-1' are odd.",
    ]
