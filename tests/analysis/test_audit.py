"""The five papers' audits on the stored results, the front door, and the reading of published numbers."""

import re
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
import yaml

from imbbench import resources
from imbbench.analysis.audit.cells import Printed, judge
from imbbench.analysis.audit.rules import Part, Verdict
from imbbench.analysis.audit.verdicts import Answer, audits_of
from imbbench.analysis.document import Table
from imbbench.analysis.render import render
from imbbench.analysis.stats.significance import holm
from imbbench.analysis.views.caveats import copies_notice
from imbbench.analysis.views.overview import Overview
from imbbench.analysis.views.papers import limits_of, paper_tables, summary_table, table_blocks, tidy_audit
from imbbench.results.read import find_results
from tests.analysis.stored import store_means, unwrapped
from tests.analysis.test_claims import BETTER, audited, experiment
from tests.support import RESULTS

CELLS = "dataset,resampler,classifier,metric,value\nd,new,knn,auc,0.95\nd,none,knn,auc,0.80\n"


@cache
def stored():
    """The audits of the committed results, by their main experiment."""
    folders = (each for each in sorted(RESULTS.iterdir()) if each.is_dir() and "leaderboard" not in each.name)
    return {each.paper.file.experiment: each for each in audits_of([find_results(f)[0][0] for f in folders])}


def audit_in(user):
    (audit,) = audits_of(find_results(user.folder / "results")[0])
    return audit


def tables_of(audit):
    return [block for block in paper_tables(audit) if isinstance(block, Table)]


def means_of(name):
    scores = pd.read_csv(RESULTS / name / "scores.csv")
    return scores.groupby(["dataset", "resampler", "classifier", "protocol"])[
        ["acc", "auc", "f1", "gmean"]
    ].mean()


def test_the_first_40_lines_give_all_five_verdicts_and_each_paper_follows(user):
    lines = user("table", RESULTS).stdout.splitlines()
    table = render([summary_table(list(stored().values()))], "text").splitlines()
    assert len(stored()) == 5 and lines[: len(table)] == table and len(table) <= 34
    assert len(lines) < 400 and max(map(len, lines)) <= 100 and "(continued)" not in "".join(lines)
    assert {audit.paper.title for audit in stored().values()} <= set(lines)
    others = {folder.name for folder in RESULTS.iterdir() if folder.is_dir()} - set(stored())
    assert {line.split()[1] for line in lines if line.startswith("- ")} == others


def test_every_reading_claim_and_cell_of_the_five_papers_has_its_results():
    audits = list(stored().values())
    assert [text for audit in audits for text in limits_of(audit)] == []
    n_readings = {name: len(audit.reruns) for name, audit in stored().items()}
    assert n_readings == {"ecfcm": 2, "deflection-forest": 1, "enwsvm": 6 * 3, "akmeans": 2, "dpcr-elm": 2}
    table = tidy_audit(audits)
    assert Verdict.NOT_RUN not in set(table["verdict"])
    assert (
        table.query("kind != 'claim'")[["published", "reproduced", "in_fold", "gap"]].notna().all(axis=None)
    )


def main_comparisons(rerun):
    return rerun.trials(rerun.paper.main_claims[0])[Part.DIRECTION].comparisons["in-fold"]


def test_ak_means_meets_only_its_two_rivals_and_dpcr_only_its_five_datasets():
    for rerun, label in zip(stored()["akmeans"].reruns, ["akmeans", "akmeans-members"], strict=True):
        pairs = [(str(*each.subject), str(*each.rival)) for each in main_comparisons(rerun)]
        assert pairs == [(label, "splitbal"), (label, "clusterbal")]
    for rerun in stored()["dpcr-elm"].reruns:
        comparisons = main_comparisons(rerun)
        assert {each.rival[0].resampler for each in comparisons} == {"none", "ros", "rus", "smote"}
        assert comparisons[0].datasets == ["abalone9-18", "ecoli3", "vehicle0", "winequality-red-4", "yeast5"]


def test_enwsvms_no_rests_on_rsvm_and_housing_as_its_caveat_says():
    for rerun in stored()["enwsvm"].reruns:
        findings = rerun.trials(rerun.paper.main_claims[0])[Part.DIRECTION].findings["in-fold"]
        adjusted = holm([each.p_against for each in findings])
        losses = [each.comparison for each, p in zip(findings, adjusted, strict=True) if p < 0.05]
        assert [(*each.datasets, str(*each.rival)) for each in losses] == [("housing", "rsvm-rbf")]


def test_the_orders_of_means_that_the_papers_pages_state():
    def order(name, metric, by, datasets=slice(None), protocol="in-fold"):
        means = means_of(name)[metric].loc[datasets].unstack("protocol")
        return list(means[protocol].fillna(means["in-fold"]).groupby(by).mean().sort_values().index)

    named = stored()["dpcr-elm"].paper.file.datasets
    for metric, protocol in product(["f1", "gmean"], ["in-fold", "before-split"]):
        rising = order("dpcr-elm", metric, "resampler", named, protocol)
        assert rising[0] == "none" and set(rising[-2:]) == {"ros", "smote"}
    place = order("enwsvm", "gmean", "classifier").index
    assert all(place(f"wsvm-{kernel}") > place(f"fcm-enwsvm-{kernel}") for kernel in ("linear", "rbf"))
    place = order("akmeans", "auc", "classifier").index
    assert min(place("akmeans"), place("akmeans-members")) > max(place("splitbal"), place("clusterbal"))
    alphas = order("akmeans-alpha", "auc", "classifier")
    assert [label for label in alphas if "members" in label][-1] == "akmeans-members(alpha=0.6)"


def test_a_readings_sweep_is_compared_with_itself():
    rerun = stored()["akmeans"].reruns[1]
    comparisons = rerun.trials(rerun.paper.file.claims[1])[Part.DIRECTION].comparisons["in-fold"]
    assert {str(*each.subject) for each in comparisons} == {"akmeans-members(alpha=0.6)"}
    assert len({str(*each.rival) for each in comparisons if "members" in str(*each.rival)}) == 10


def test_ecfcms_tables_hold_the_published_and_the_stored_numbers():
    tables, means = {table.number: table for table in tables_of(stored()["ecfcm"])}, means_of("ecfcm")
    assert list(tables) == [3, 4, 5, 6, 7]
    published = pd.read_csv(resources.PUBLISHED / "ecfcm-tables-3-6.csv")
    for (number, *cell), values in published.groupby(["table", "dataset", "resampler", "classifier"]):
        rerun, leak_free = means.loc[tuple(cell)].iloc[0], means.loc[(*cell, "in-fold")]
        row = ["ECFCM" if cell[1] == "fcm" else "plain", cell[2]]
        for metric, value in values[["metric", "value"]].to_numpy():
            row += [f"{value:.2f}", f"{rerun[metric]:.3f}", f"{leak_free[metric]:.3f}"]
        assert [*row, f"{rerun['gmean']:.3f}", f"{leak_free['gmean']:.3f}"] in tables[number].rows
    by_side = means.groupby(["resampler", "protocol", "dataset"]).mean()
    gains = (100 * (by_side.loc["fcm", "before-split"] / by_side.loc["none", "in-fold"] - 1)).mean()
    mean_row = tables[7].rows[-1]
    assert [mean_row[index] for index in (1, 4, 7)] == ["-0.47", "+5.88", "+2.73"]
    assert [mean_row[index] for index in (2, 5, 8, 10)] == [f"{gain:+.2f}" for gain in gains]


def test_ecfcms_published_tables_3_to_6_give_its_table_7():
    audit = stored()["ecfcm"]
    sides = audit.cells.groupby(["resampler", "dataset", "metric"])["published"].mean()
    published = audit.reruns[0].gains.query("dataset != 'mean'").set_index(["dataset", "metric"])["published"]
    assert (100 * (sides["fcm"] / sides["none"] - 1) - published).abs().max() < 0.0051


def test_the_lost_tables_have_their_papers_shapes_and_the_stored_means():
    shapes = {
        name: [
            (table.number, len(table.rows), len(table.header) - table.n_labels) for table in tables_of(audit)
        ]
        for name, audit in stored().items()
        if name != "ecfcm"
    }
    assert shapes == {
        "akmeans": [(None, 4, 1)],
        "deflection-forest": [(None, 6, 5), (None, 6, 5)],
        "dpcr-elm": [(3, 18, 6), (4, 18, 6)],
        "enwsvm": [(2, 5, 4), (3, 5, 4), (4, 5, 4), (5, 5, 4), (None, 9, 6)],
    }
    pima = means_of("enwsvm").loc["pima", "none"].droplevel("protocol")
    expected = pima.loc[["rsvm-linear", "rsvm-rbf"], ["gmean", "f1"]].to_numpy().ravel()
    assert [each.value for each in tables_of(stored()["enwsvm"])[2].rows[2][1:]] == pytest.approx(expected)
    dpcr = means_of("dpcr-elm").xs(("dpcr", "elm", "before-split"), level=[1, 2, 3])
    named = dpcr.drop(["glass2", "pima", "yeast3"])["f1"].mean()
    assert tables_of(stored()["dpcr-elm"])[0].rows[5][6].value == pytest.approx(named)


def test_copies_across_splits_are_told_once_and_go_with_each_table_that_is_lifted_out():
    audits = list(stored().values())
    blocks = table_blocks([Overview(each.results) for each in audits], audits)
    notices = [block.text for block in blocks if "have a copy" in getattr(block, "text", "")]
    assert notices == [copies_notice(*(each.results for each in audits))]
    assert "2,059 in letter17, 545 in spambase" in notices[0]
    for audit in audits:
        assert all(copies_notice(audit.results) in table.caption for table in tables_of(audit))


def test_ecfcms_printed_acc_and_f1():
    rows = (
        stored()["ecfcm"].cells.query("consistency != ''").set_index(["dataset", "resampler", "classifier"])
    )
    assert (len(rows), (rows["consistency"] != "consistent").sum()) == (32, 20)
    assert rows.loc[("segment0", "none", "knn"), "consistency"] == "impossible"


def test_changing_stored_scores_changes_an_answer_and_a_copy_does_not(user):
    copy = user.copy_of("ecfcm").rename("results/ecfcm-old") / "scores.csv"
    copy.write_text("".join(copy.read_text().splitlines(keepends=True)[:30]))
    path = user.copy_of("ecfcm") / "scores.csv"
    assert audit_in(user).gain_is_real is Answer.NO
    scores = pd.read_csv(path)
    scores.loc[scores["resampler"] == "none", "auc"] *= 0.7
    scores.to_csv(path, index=False)
    assert audit_in(user).gain_is_real is Answer.YES


def test_ecfcm_with_other_folds_shows_the_published_values_and_names_the_difference(user):
    config = yaml.safe_load((resources.CONFIGS / "ecfcm.yaml").read_text("utf-8"))
    config |= {"datasets": ["glass2"], "classifiers": config["classifiers"][:1]}
    ran = user("run", user.write("ecfcm.yaml", yaml.safe_dump(config)), "--folds", 5, "--jobs", 1).stdout
    flagged = user("table", "results", "--published", resources.PUBLISHED / "ecfcm.yaml").stdout
    for text in map(unwrapped, (ran, flagged)):
        assert re.search(r"ECFCM decision-stump 0\.94 \d", text) and "CAUTION" in text and "5-fold" in text
    audit = audit_in(user)
    assert (audit.reproduces, audit.gain_is_real) == (Answer.CANNOT_TELL, Answer.CANNOT_TELL)


def test_other_folds_alone_leave_the_answers_standing():
    results = stored()["ecfcm"].results
    (audit,) = audits_of([replace(results, run=results.run.model_copy(update={"departures": ["cv"]}))])
    assert (audit.reproduces, audit.gain_is_real) == (Answer.PARTLY, Answer.NO)
    assert sum("CAUTION" in text for text in limits_of(audit)) == 1


def test_a_namesake_is_not_taken_for_a_papers_experiment(user):
    store_means(user, {"elm": [0.5]}, name="dpcr-elm")
    assert audit_in(user).reproduces is Answer.CANNOT_TELL
    for command, form in (("audit", "text"), ("audit", "csv"), ("table", "text")):
        assert "CAUTION" in user(command, "results", "--format", form).output
    assert "0.500" in user("table", "results").stdout


def test_a_users_paper_gets_its_tables_and_advice_that_works(user):
    experiment(user)
    cells = user.write("cells.csv", CELLS.replace("0.80", "0.8012"))
    gains = user.write("gains.csv", "dataset,resampler,metric,gain_percent\nd,new,auc,+10\n")
    again = {"more_metrics": "auc"}  # A metric that is published too keeps its published values.
    audit = audited(user, BETTER, "before-split", cells=cells, gains=gains, names={"new": "NEW"}, **again)
    assert [table.rows for table in tables_of(audit)] == [
        [["NEW", "knn", "0.95", "0.900", "0.700"], ["plain", "knn", "0.8012", "0.800", "0.800"]],
        [["d", "+10.00", "+12.50", "-12.50"]],
    ]
    for command in re.findall("`imbbench (.*?)`", table_blocks([Overview(audit.results)], [audit])[-1].text):
        assert "0.8012" in user(*command.split()).stdout


def test_counts_that_exist_are_never_called_impossible():
    folds = [(2, 5), (3, 4)]
    outcomes = [list(product(range(positives + 1), range(negatives + 1))) for positives, negatives in folds]
    verdicts = set()
    for errors in product(*outcomes):
        (positives, negatives), (fn, fp) = np.transpose(folds), np.transpose(errors)
        acc = np.mean(1 - (fn + fp) / (positives + negatives))
        f1 = np.mean(2 * (positives - fn) / (2 * positives - fn + fp))
        verdicts.add(judge(Printed.of(round(acc, 2), 2), Printed.of(round(f1, 2), 2), folds))
        verdicts.add(judge(Printed.of(int(acc * 100) / 100, 2), Printed.of(int(f1 * 100) / 100, 2), folds))
    assert verdicts == {"consistent", "not as pooled counts"}


@pytest.mark.parametrize(
    "text",
    [
        CELLS,
        "\ufeffTable 1\n\n" + CELLS.replace(",", ";").replace(".", ",").replace("\n", "\r\n") + ";;;;\r\n",
        CELLS.replace("0.95", "9.5E-01"),
        CELLS.upper().replace(",", "\t"),
        CELLS.replace("0.95", "95%").replace("0.80", ".8").replace(",", ", "),
    ],
)
def test_published_cells_however_they_are_saved(user, text):
    experiment(user)
    table = audited(user, protocol="before-split", cells=user.write("cells.csv", text)).cells
    numbers = table[["published", "reproduced", "in_fold", "gap"]].to_numpy()
    assert numbers == pytest.approx(np.array([[0.95, 0.9, 0.7, -0.05], [0.8, 0.8, 0.8, 0]]))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("0.95", "95", "line 2: 95 is not between 0 and 1"),
        ("0.95", "0,95", "row 2: there are 6 cells where the table has 5"),
        ("0.95", "", "line 2: the row does not match"),
        ("0.80", "high", "line 3: 'high' is not a number"),
        ("none", "new", "line 3: this cell is given twice"),
        ("value", "score", "cannot be found: 'value'"),
    ],
)
def test_bad_published_cells(user, old, new, expected):
    experiment(user)
    user.write("cells.csv", CELLS.replace(old, new))
    paper = user.write("p.yaml", "{title: P, experiment: e, cells: cells.csv}")
    assert expected in user.refused("audit", "results", "--published", paper)


def test_a_folder_names_the_papers_that_were_not_run(user):
    user.copy_of("ecfcm")
    claims = user.csv("audit", "results").query("kind == 'claim'").groupby("paper")["verdict"].agg(set)
    assert claims["DPCR-ELM"] == {Verdict.NOT_RUN} and Verdict.NOT_RUN not in claims["ECFCM"]


def test_results_that_no_paper_is_about(user):
    experiment(user)
    assert "--published" in user.refused("audit", "results")
