"""What `evaluate` concludes, what it holds the model to, and the page that says so."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import imbbench
from imbbench.analysis.stats import validation
from imbbench.analysis.views import validation as view
from imbbench.model import Decision
from imbbench.model.score_file import scoring_of
from tests.analysis.test_report import HOSTILE, figure_titles, first_screen, text_of
from tests.cli.evaluating import check, evaluated, fit, model_of_given_risks, said, true_risks
from tests.cli.later_data import loans, patients

given = pytest.fixture(model_of_given_risks, scope="module", name="given")


def test_the_verdict_names_real_faults_and_no_others(given, monkeypatch):
    monkeypatch.setattr(validation, "_MOST_BLOCKS", 20)
    monkeypatch.setitem(given.about_, "promised", {"auc": [0.8, 0.77, 0.83]})
    sound = [said(check(given, true_risks(800, seed), ["site"])) for seed in range(12)]
    assert sum(text.startswith("Yes") for text in sound) >= 10
    rows, noise = true_risks(3000, 0), np.random.default_rng(1).permutation(3000)
    shuffled = rows["risk"].to_numpy()[noise]
    assert said(check(given, rows.assign(risk=shuffled))).startswith("No")
    assert said(check(given, rows[:30])).startswith("We cannot tell")
    assert re.match("Only in part.*risks are too high", said(check(given, true_risks(3000, 0, shift=1))))
    text = said(check(given, rows.assign(risk=rows["risk"].where(rows["site"] != "c", shuffled)), ["site"]))
    assert "AUC is clearly lower than was promised" in text and set(re.findall("site=(.)", text)) == {"c"}
    rows = rows.assign(site=rows["site"].mask(rows["id"] < 20, "tiny").mask(rows["id"] == 20))
    text = said(check(given, rows, ["site"]))
    assert f"site=tiny (only {rows['y'][:20].sum()} rows of '1') and site=(empty) (no rows of '0')" in text
    assert "y=0 (no rows of '1') and y=1 (no rows of '0')" in said(check(given, rows, ["y"]))


def test_the_promise_is_that_of_the_stored_results_of_the_same_method_and_rows(user):
    rows, keys = (
        loans("2020-01-01", 900, 500, 1),
        {"options": {"time": "issued"}, "costs": {"fn": 5, "fp": 1}},
    )
    model = fit(user, rows, run=True, **keys)
    assert model.about_["promised"]["auc"][0] == pytest.approx(user.scores()["auc"].mean())
    later = loans("2023-01-01", 90, 500, 2)
    table, flags, y = (
        evaluated(user, later)["value"]["all"],
        model.predict(later) == "default",
        later["outcome"] == "default",
    )
    cost = (5 * (y & ~flags) + (flags & ~y)).mean()
    assert (table["cost"], table["saving"]) == pytest.approx((cost, min(5 * y.mean(), 1 - y.mean()) - cost))
    assert f"promised {model.about_['promised']['auc'][0]:.3f}" in " ".join(
        user("evaluate", "m.skops", "later.csv").stdout.split()
    )
    assert not fit(user, rows, classifier={"name": "logistic", "params": {"C": 0.01}}, **keys).about_[
        "promised"
    ]
    assert not fit(user, rows[1:], **keys).about_["promised"]


def test_the_training_rows_are_known_in_any_order_and_format(user):
    rows = loans("2020-01-01", 900, 300, 1).assign(score=np.random.default_rng(0).random(300))
    model = fit(user, rows, options={"time": "issued", "target": "outcome"})
    rows[::-1].to_parquet("again.parquet")
    for name in ("train.csv", "again.parquet"):
        assert "rows of the training file" in user("evaluate", "m.skops", name).stdout
    with pytest.warns(UserWarning, match="rows of the training file"):
        imbbench.evaluate(model, pd.read_csv("train.csv"))
    later = loans("2023-01-01", 90, 300, 2).assign(score=0.5)
    with pytest.warns(UserWarning, match="still covers 100 rows"):
        imbbench.evaluate(model, pd.concat([rows[:100], later]))
    imbbench.evaluate(model, later)


def test_the_page_leads_with_the_verdict_and_keeps_text_as_text(user):
    def hostile(rows):
        return rows.replace({"site": dict(zip(["north", "south", "east"], HOSTILE, strict=True))})

    model, rows = fit(user, hostile(patients(200, 1))), hostile(patients(400, 2)).assign(weight=0.075)
    evaluated(user, rows, "--by", "site", "--report", "page.html")
    html = (user.folder / "page.html").read_text("utf-8")
    assert re.match(
        r"later.csv: Does the model hold.*'weight' lies far outside.*Its AUC here", first_screen(html)
    )
    assert figure_titles(html)[1:] == ["ROC curve", "Precision–recall curve", "Calibration", "Decision curve"]
    assert all(label in text_of(html) for label in HOSTILE) and not re.search('<script|src="(?!data:)', html)
    table = view.thresholds_table(check(model, rows, target="readmitted"))
    risk, y = (
        model.predict_features(next(scoring_of(model, rows, {}, None, None).rows()).features).probability,
        rows["readmitted"] == "yes",
    )
    for line in table.rows:
        assert float(line[table.header.index("Recall")]) == pytest.approx(
            (risk[y] >= float(line[0].split()[0])).mean(), abs=5e-4
        )
    before = (user.folder / "later.csv").read_bytes()
    user.refused("evaluate", "m.skops", "later.csv", "--report", "later.csv")
    assert (user.folder / "later.csv").read_bytes() == before


def test_a_class_without_rows_is_left_out_of_the_means_and_stops_the_verdict(user):
    x = np.random.default_rng(0).normal(size=(2, 900))
    rows = pd.DataFrame(
        {"x": x[0], "y": pd.cut(x[0] + x[1] / 2, [-9, 0.2, 1, 9], labels=list("abc")).astype(str)}
    )
    model, later = fit(user, rows[:300]), rows[300:]
    two = later[later["y"] != "c"]
    assert "c" in model.predict(two)
    peer = sk.precision_recall_fscore_support(
        two["y"], model.predict(two), labels=["a", "b"], average="macro"
    )
    sites = pd.concat([two.assign(site="two"), later.assign(site="three")])
    for table in (
        evaluated(user, two, "--report", "page.html")["value"]["all"],
        evaluated(user, sites, "--by", "site")["value"]["site=two"],
    ):
        assert list(table[["precision", "recall", "f1"]]) == pytest.approx(peer[:3])
    assert "ROC curve" in figure_titles((user.folder / "page.html").read_text("utf-8"))
    assert said(check(model, two)).startswith("We cannot tell, as there are no rows of 'c'.")
    text = said(check(model, sites, ["site", "y"]))
    assert "rules out site=two (no rows of 'c')." in text and "y=b (no rows of 'a' and 'c')" in text


@pytest.mark.parametrize(("name", "met", "missed"), [("recall", 0.73, 0.8), ("precision", 0.4, 0.5)])
def test_a_target_that_is_clearly_missed_is_a_fault(given, monkeypatch, name, met, missed):
    rows = true_risks(3000, 0)
    monkeypatch.setattr(given, "decision", Decision(threshold={name: met}))
    assert said(check(given, rows)).startswith("Yes")
    monkeypatch.setattr(given, "decision", Decision(threshold={name: missed}))
    value = getattr(sk, f"{name}_score")(rows["y"], rows["risk"] >= 0.2)
    fault = f"{name.title()} clearly misses the target of {missed}, at {value:.3f}"
    assert re.match(f"Only in part.*{fault}", said(check(given, rows)))
    assert "target" not in said(check(given, rows, threshold=0.2))


@pytest.mark.parametrize(("threshold", "flagged"), [(0, "every"), (1, "no")])
def test_flagging_every_row_or_none_is_a_fault(given, threshold, flagged):
    text = said(check(given, true_risks(3000, 0), threshold=threshold))
    assert re.match(f"Only in part.*It flags {flagged} row, which needs no model", text)


def test_wrong_risks_are_said_to_leave_a_queue_as_it_is(given):
    right, wrong = (check(given, true_risks(3000, 0, shift), capacity=50) for shift in (0, 1))
    assert right.whole.counts.tolist() == wrong.whole.counts.tolist()
    assert "does not change which rows" in said(wrong) and said(right).startswith("Yes")
    assert "does not change" not in said(check(given, true_risks(3000, 0, 1)))


def test_it_says_why_another_rule_has_no_promised_recall(given, monkeypatch):
    monkeypatch.setitem(given.about_, "promised", {"auc": [0.8, 0.7, 0.9], "recall": [0.7, 0.6, 0.8]})
    for rule in ({}, {"capacity": 50}, {"threshold": 0.3}):
        checked = check(given, true_risks(200, 0), **rule)
        assert ("recall" in checked.promised) == (not rule)
        assert re.findall(r"not at the (\w+) that you gave", " ".join(view.definitions(checked))) == list(
            rule
        )
