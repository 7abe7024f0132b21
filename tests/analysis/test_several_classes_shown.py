"""What the reading commands show of datasets with more than two classes."""

import json
import re

import numpy as np
import pandas as pd
from sklearn import metrics

from imbbench.analysis.document import number
from imbbench.analysis.views.classes import class_blocks, weight_blocks
from imbbench.analysis.views.overview import Overview
from tests.analysis.stored import column, scores_of, stored, tables_in, unwrapped
from tests.evaluation.test_several_classes import SIZES, blobs, exported

MANY = {f"a-disease-with-a-very-long-name-$number${k}": 6 + 2 * k for k in range(19)}
TWO_CLASS_WORDS = r"(?i)positive|negative|prevalence|minority|rare class"


def markdown_table(text, title):
    lines = text.split(f"### {title}\n\n")[1].split("\n\n")[0].replace("\\", "").strip().splitlines()
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return pd.DataFrame(rows, columns=header).set_index(header[0])


def peer_scores(rows, labels):
    precision, recall, *_ = metrics.precision_recall_fscore_support(
        rows["truth"], rows["prediction"], labels=labels, zero_division=np.nan
    )
    return {
        name: ["n/a" if np.isnan(value) else f"{value:.3f}" for value in values]
        for name, values in (("recall", recall), ("precision", precision))
    }


def visible_text(user):
    return re.sub(
        r"<style>.*?</style>|<[^>]*>", " ", (user.folder / "results/report.html").read_text(), flags=re.S
    )


def test_each_class_has_scikit_learns_recall_and_precision(user):
    sizes = SIZES | {"tiny": 2}
    user.run(
        *("--jobs", 1),
        datasets=[blobs(user, sizes) | {"rare_classes": "keep"}],
        classifiers=[{"name": "knn", "label": "knn", "params": {"n_neighbors": 15}}, "tree"],
        cv={"folds": 3, "repeats": 2},
    )
    tables = dict(
        zip(["recall", "precision"], tables_in(class_blocks(stored(user), ["in-fold"])), strict=True)
    )
    assert np.isnan(column(tables["precision"], "knn")["tiny"])
    for classifier, rows in exported(user).groupby("classifier"):
        for name, expected in peer_scores(rows, list(sizes)).items():
            assert [number(column(tables[name], classifier)[label]) for label in sizes] == expected


def test_many_classes_wait_for_all(user):
    classifiers = [{"name": "knn", "sweep": {"n_neighbors": [1, 2, 3, 4]}}, "naive-bayes"]
    printed = user.run(
        "--jobs", 1, datasets=[blobs(user, MANY, 3)], classifiers=classifiers, cv={"folds": 2}
    ).stdout
    assert "--all` adds each class's" in printed and "disease" not in printed
    assert max(map(len, user("table", "results", "--all").stdout.splitlines())) <= 100
    text = user("table", "results", "--all", "--format", "markdown").stdout
    rows = exported(user).query("classifier == 'naive-bayes'")
    for name, expected in peer_scores(rows, list(MANY)).items():
        table = markdown_table(text, f"d: each class's {name}").loc[list(MANY)]
        assert list(table["naive-bayes"]) == expected
        assert list(table["rows"]) == list(map(str, MANY.values()))


def test_nothing_speaks_of_a_positive_class_and_captions_define_the_metrics(user):
    config = user.config(
        datasets=[blobs(user)],
        resamplers=["none", "ros"],
        classifiers=["wsvm"],
        protocols=["in-fold", "before-split"],
        metrics=["auc", "f1", "gmean", "ap", "mean_risk"],
        cv={"folds": 2},
    )
    tables = [
        user("run", config, "--jobs", 1).stdout,
        user("table", "results", "--format", "markdown").stdout,
    ]
    tables.append(tables_in(Overview(stored(user)).in_full())[0].caption)
    for text in map(unwrapped, tables):
        assert "F1 and AP are macro means" in text and "K-th root" in text
        assert "wsvm was decomposed into one problem for each pair" in text
        assert "Mean risk needs two classes" in text
    by_auc = [user("rank", "results").stdout, user("leak-test", config, "--shuffles", 2, "--jobs", 1).stdout]
    by_auc.append(user("rank", "results", "--control", "wsvm").stdout)
    assert all("Hand and Till" in unwrapped(text) for text in tables + by_auc)
    assert not [text for text in tables + by_auc if re.search(TWO_CLASS_WORDS, unwrapped(text))]


def test_a_mixed_experiment_tells_its_datasets_apart(user):
    printed = user.run(
        "--jobs", 1, datasets=[blobs(user), "glass2"], metrics=["f1", "mean_risk"], cv={"folds": 2}
    ).stdout
    assert "holds for d, which has more than two classes" in unwrapped(printed)
    assert "d: 210 rows in 3 classes" in printed and "17 of 214 rows are 'positive'" in printed
    assert printed.count("Prevalence") == 1 and "glass2: each class" not in printed


def test_costs_decide_the_leader_and_the_weights_are_the_splits_median(user):
    classifiers = ["logistic", {"name": "logistic", "label": "thrifty", "threshold": "cost"}]
    costs = {"small": {"big": 20}}
    user.run("--jobs", 1, datasets=[blobs(user)], classifiers=classifiers, costs=costs, cv={"folds": 3})
    chosen = user.scores().query("classifier == 'thrifty'")["chosen"]
    weights = np.median([json.loads(each)["threshold"] for each in chosen], axis=0)
    (table,) = tables_in(weight_blocks(stored(user)))
    assert column(table, "thrifty") == dict(zip(["big", "mid", "small"], weights, strict=True))
    assert (scores_of(user).metric, str(scores_of(user).leader)) == ("cost", "thrifty")


def test_results_with_the_most_classes_open_unless_their_counts_are_damaged(user):
    y = np.repeat(np.arange(100), 4)
    dataset = user.data(x=np.random.default_rng(0).normal(10 * y), y=[f"kind {k}" for k in y])
    user.run("--jobs", 1, datasets=[dataset], cv={"folds": 2})
    assert "kind 99" in user("table", "results", "--all").stdout
    scores = user.folder / "results/e/scores.csv"
    scores.write_text(scores.read_text().replace(",0,0],[", "],[", 1))
    assert "line 2 has unreadable confusion counts" in user.refused("table", "results")
