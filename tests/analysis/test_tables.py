import numpy as np
import pandas as pd
import pytest

from imbbench.analysis.views.overview import Overview
from imbbench.results.read import read_results
from tests.analysis.stored import column, store, store_means, stored, tables_in, unwrapped
from tests.support import ROOT

BOTH = {
    (dataset, *cell, "knn"): [value, value + 0.1]
    for dataset, shift in (("x", 0), ("y", -0.2))
    for *cell, base in (
        ("in-fold", "none", 0.75),
        ("in-fold", "smote", 0.59),
        ("before-split", "smote", 0.83),
    )
    for value in [base + shift]
}


def test_the_csv_form_is_tidy_and_lists_an_unresampled_cell_under_each_protocol(user):
    store(user, BOTH)
    table = user.csv("table", "results")
    assert ",".join(table) == "experiment,dataset,protocol,resampler,classifier,metric,mean,std,n_folds"
    plain = table.query("resampler == 'none' and dataset == 'x'")
    assert list(plain["protocol"]) == ["in-fold", "before-split"]
    assert plain[["mean", "std", "n_folds"]].to_numpy() == pytest.approx(
        np.array([[0.8, 0.1 / 2**0.5, 2]] * 2)
    )


def test_only_resampled_cells_are_called_leaking_and_each_protocol_has_its_own_best(user):
    store(user, BOTH)
    fair, leaking, on_x, _, gains = tables_in(Overview(stored(user)).in_full())
    assert [(row[0], "leaks" in row[1]) for row in on_x.rows] == [
        ("knn", False),
        ("smote + knn", False),
        ("smote + knn", True),
    ]
    assert [row[2].mark for row in on_x.rows] == ["best", "", ""]
    assert column(fair, "AUC") == pytest.approx({"knn": 0.7, "smote + knn": 0.54})
    assert column(leaking, "AUC") == pytest.approx({"knn (in-fold)": 0.7, "smote + knn": 0.78})
    by_hand = [-20, -80 / 3, -70 / 3, 10, 40 / 3, 35 / 3]
    assert [row[2].value for row in gains.rows] == pytest.approx(by_hand)
    assert "leak" not in user("table", "results", "--protocol", "in-fold").stdout.replace("leak-free", "")


def test_pooled_counts(user):
    user.run("--jobs", 1, cv={"repeats": 3})
    sums = user.scores().groupby("repeat")[["tp", "fp", "fn"]].sum()
    f1 = 2 * sums["tp"] / (2 * sums["tp"] + sums["fp"] + sums["fn"])
    (row,) = user.csv("table", "results", "--metric", "f1", "--pooled").itertuples()
    assert (row.mean, row.std) == pytest.approx((f1.mean(), f1.std()))


def test_one_failed_fold_leaves_the_mean_undefined_and_unmarked(user):
    folds = {"a": [0.99, np.nan], "b": [0.6, 0.8], "c": [0.5, 0.5]}
    store(user, {("d", "in-fold", "none", label): values for label, values in folds.items()})
    (table,) = tables_in(Overview(stored(user)).in_full())
    assert [(str(entry), entry.mark) for _, entry in table.rows] == [
        ("n/a", ""),
        ("0.700±0.141", "best"),
        ("0.500±0.000", ""),
    ]


def test_many_datasets_make_one_table_with_a_mean_row(user):
    store_means(user, {"a": np.linspace(0.5, 0.9, 9), "b": [0.6] * 9}, origins={"d0": "s", "d1": "s"})
    means, table = tables_in(Overview(stored(user)).in_full())
    assert column(table, "a")["d0"] == 0.5 and table.ruled_rows == {9}
    assert column(table, "a")["mean"] == column(means, "AUC")["a"] == pytest.approx((0.525 + 7 * 0.75) / 8)


@pytest.mark.parametrize("command", ["table", "audit", "rank", "plot", "report"])
def test_empty_and_unfinished_folders(user, command):
    assert "no such folder" in user.refused(command, "results")
    (user.folder / "results").mkdir()
    assert "no results here" in user.refused(command, "results")
    user.write("results/e/cache.sqlite", "")
    assert "has not finished" in user.refused(command, "results")


@pytest.mark.parametrize("command", ["table", "audit", "rank"])
def test_partial_results_are_marked(user, command):
    path = user.copy_of("ecfcm") / "scores.csv"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-15]))
    assert "PARTIAL RESULT: scores.csv holds 465 of the 480 folds" in user(command, "results").stdout


def test_results_of_format_1_open_whole(user):
    """The folder is never to be written again: it stands for what users have stored."""
    folder = ROOT / "tests" / "results" / "format-1"
    folds = pd.read_csv(folder / "scores.csv").query("status == 'ok' and protocol == 'in-fold'")
    expected = folds.groupby(["dataset", "resampler", "classifier"])["auc"].mean()
    table = user.csv("table", folder, "--metric", "auc", "--protocol", "in-fold").dropna(subset="mean")
    assert table.set_index(["dataset", "resampler", "classifier"])["mean"].to_dict() == pytest.approx(
        expected.to_dict()
    )
    assert "infeasible: smote needs 50 neighbours" in unwrapped(user("table", folder).stdout)
    assert len(read_results(folder).timings()) == 14
