"""`evaluate` against peers, simulations with a known truth, and counts made by hand."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fairlearn import metrics as fair
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn import metrics as sk
from sklearn.base import BaseEstimator, ClassifierMixin
from statsmodels.stats.proportion import proportion_confint

import imbbench
from imbbench.analysis.render import render
from imbbench.analysis.stats import validation
from imbbench.analysis.stats.columns import study_columns
from imbbench.analysis.views import validation as view
from imbbench.api.validating import validate
from imbbench.data.io import files
from imbbench.model import Decision, Model, Preparation, Recipe, Step
from imbbench.model.score_file import scoring_of
from tests.analysis.test_report import HOSTILE, figure_titles, first_screen, text_of
from tests.cli.later_data import loans, patients, payments
from tests.model.support import model_of
from tests.model.test_saved_models import FIXTURES, scored


class Given(ClassifierMixin, BaseEstimator):
    """Its risks are the first column."""

    def fit(self, X, y):
        self.classes_ = np.array([0, 1])
        return self

    def predict_proba(self, X):
        return np.column_stack([1 - X[:, 0], X[:, 0]])

    def predict(self, X):
        return (X[:, 0] > 0.5).astype(int)


@pytest.fixture(scope="module")
def given():
    step, risks = Step(Recipe(f"{__name__}.Given", {})), np.linspace(0.001, 0.999, 200)
    model = Model(step, None, Preparation("none", "none"), Decision(threshold=0.2), classes=[0, 1])
    model.fit(pd.DataFrame({"risk": risks}), np.arange(200) % 2)
    model.risk_curves_ = None
    return model


def check(model, rows, by=(), threshold=None, capacity=None, **options):
    return validate(scoring_of(model, rows, {"target": "y"} | options, threshold, capacity), by, None)


def said(checked):
    return " ".join(render(view.verdict(checked), "text").split())


def true_risks(n, seed, shift=0.0, groups=None):
    """Rows of one group are copies. 20% are positive, and the AUC is that of two normal curves 1.2 apart."""
    random = np.random.default_rng(seed)
    y = (random.random(n) < 0.2).astype(int)
    risk = expit(logit(0.2) + 1.2 * (random.normal(size=n) + 1.2 * y) - 0.72 + shift)
    rows = pd.DataFrame({"risk": risk, "y": y, "id": np.arange(n), "site": random.choice(list("abcd"), n)})
    return rows.loc[rows.index.repeat(groups or 1)]


def fit(user, rows, *flags, classifier="logistic", run=False, options=(), **keys):
    rows.to_csv("train.csv", index=False)
    config = user.config(datasets=[{"path": "train.csv", **dict(options)}], classifiers=[classifier], **keys)
    if run:
        user("run", config, "--jobs", 1)
    user("fit", config, "--out", "m.skops", *flags)
    return imbbench.load_model("m.skops")


def evaluated(user, rows, *flags):
    rows.to_csv("later.csv", index=False)
    return user.csv("evaluate", "m.skops", "later.csv", *flags).set_index(["group", "metric"])


def test_the_scores_are_those_of_scikit_learn_statsmodels_and_fairlearn(user):
    model, rows = fit(user, patients(300, 1), resamplers=["rus"]), patients(500, 2)
    table = evaluated(user, rows, "--by", "site", "--by", "SEX")
    assert list(table) == ["value", "low", "high"]
    y, risk, flags = (
        rows["readmitted"] == "yes",
        model.predict_proba(rows)[:, 1],
        model.predict(rows) == "yes",
    )
    of_flags = {"recall": fair.true_positive_rate, "fpr": fair.false_positive_rate, "f1": sk.f1_score}
    of_flags |= {"precision": sk.precision_score, "acc": sk.accuracy_score, "mcc": sk.matthews_corrcoef}
    of_risks = {"auc": sk.roc_auc_score, "ap": sk.average_precision_score, "brier": sk.brier_score_loss}
    for at, name in enumerate(["calibration_intercept", "calibration_slope"]):
        of_risks[name] = lambda y, p, at=at: (
            sm.Logit(np.array(y, int), sm.add_constant(logit(np.array(p)))).fit(disp=0).params[at]
        )
    table = table["value"].unstack()
    for column in ("site", "sex"):
        for metrics, values in ((of_flags, flags), (of_risks, risk)):
            peer = fair.MetricFrame(metrics=metrics, y_true=y, y_pred=values, sensitive_features=rows[column])
            ours = table.loc[[*(f"{column}={value}" for value in peer.by_group.index), "all"], list(metrics)]
            np.testing.assert_allclose(ours, np.vstack([peer.by_group, peer.overall]), rtol=1e-7)
    in_python = imbbench.evaluate(model, rows, by=["site", "sex"]).set_index(["group", "metric"])
    pd.testing.assert_frame_equal(in_python, evaluated(user, rows, "--by", "site", "--by", "sex"))


def test_net_benefit_is_that_of_dcurves(given):
    """Its release 1.1.7 gave these values for these rows. They are recorded, as it brings four more packages."""
    risk = (np.arange(500) * 0.6180339887 % 1) ** 3 * 0.98 + 0.01
    rows = pd.DataFrame({"risk": risk, "y": (np.arange(500) * 0.7548776662 % 1 < 0.8 * risk).astype(int)})
    recorded = {0.05: 0.176, 0.2: 0.115, 0.5: 0.034, 0.8: -0.022}
    ours = [check(given, rows, threshold=each).whole.scores["net_benefit"].estimate for each in recorded]
    assert ours == pytest.approx(list(recorded.values()), abs=1e-12)
    counts = view.counts_at(check(given, rows), np.array(list(recorded)))
    curve = validation.net_benefit(counts.tp[:, 1], counts.fp[:, 1], 500, np.array(list(recorded)))
    assert curve == pytest.approx(ours)


def test_intervals_hold_the_truth_though_each_row_comes_four_times(given, monkeypatch):
    monkeypatch.setattr(validation, "_MOST_BLOCKS", 20)
    truths = {"auc": norm.cdf(1.2 / 2**0.5), "recall": norm.cdf(0.6), "specificity": norm.cdf(0.6)}
    truths |= {"calibration_slope": 1, "calibration_intercept": 0, "observed_over_expected": 1}

    def held(**options):
        runs = (check(given, true_risks(200, seed, groups=4), **options).whole.scores for seed in range(40))
        return np.mean(
            [[run[name].low <= true <= run[name].high for name, true in truths.items()] for run in runs]
        )

    assert 0.91 < held(groups="id") < 0.99 and held() < 0.8


def test_a_share_of_one_has_wilsons_interval(given):
    rows = pd.DataFrame(
        {"risk": np.r_[np.full(60, 0.9), np.linspace(0.01, 0.3, 340)], "y": np.arange(400) < 60}
    )
    recall = check(given, rows).whole.scores["recall"]
    assert recall == pytest.approx((1, *proportion_confint(60, 60, method="wilson")), abs=0.003)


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


def test_a_threshold_or_a_capacity_decides_which_rows_are_flagged(user):
    fit(user, payments("2024-03-01", 3, 1), options={"time": "when"})
    rows = payments("2024-04-01", 4, 2).sample(frac=1, random_state=0).reset_index(drop=True)
    rows.to_csv("new.csv", index=False)
    risk = scored(user, "m.skops", "new.csv")["probability"]
    by_day = risk.groupby(rows["when"].dt.date).rank(ascending=False)
    cut = float(risk.nlargest(33).min())
    for flags, expected in [
        (["--threshold", repr(cut)], risk >= cut),
        (["--capacity", 50], risk.rank(ascending=False) <= 50),
        (["--capacity", "5%"], risk.rank(ascending=False) <= 80),
        (["--capacity", "10/day"], by_day <= 10),
    ]:
        result = scored(user, "m.skops", "new.csv", *flags)
        assert list(result["prediction"]) == list(expected) and list(result["probability"]) == list(risk)
        table = evaluated(user, rows, *flags)["value"]["all"]
        assert table["precision"] == pytest.approx(rows["fraud"][expected].mean())
    for flags in ("--threshold 5", "--threshold nan", "--capacity 0", "--capacity 0.5", "--capacity 101%"):
        user.refused("predict", "m.skops", "new.csv", *flags.split())
    for flags in (
        "--threshold 0.1 --capacity 5",
        "--capacity 5/day --time amount",
        "--by amount",
        "--by whom",
    ):
        user.refused("evaluate", "m.skops", "new.csv", *flags.split())


def test_ties_at_the_capacity_owe_nothing_to_the_order_of_the_rows(given):
    checked = check(given, pd.DataFrame({"risk": 0.3, "y": np.arange(1000) < 100}), capacity=100)
    assert checked.whole.counts[:, 1].sum() == 100 and checked.whole.counts[1, 1] < 25


def test_labels_spelt_otherwise_unknown_or_missing(user):
    fit(user, patients(200, 1))
    rows = patients(150, 2)
    y, expected = rows["readmitted"] == "yes", evaluated(user, rows)
    for labels in (y, y.astype(int), rows["readmitted"].str.upper() + " "):
        pd.testing.assert_frame_equal(evaluated(user, rows.assign(readmitted=labels)), expected)
    renamed = rows.drop(columns="readmitted").assign(back=np.where(y, "returned", "stayed away"))
    pd.testing.assert_frame_equal(
        evaluated(user, renamed, "--target", "back", "--positive", "Returned"), expected
    )
    assert "imbbench predict" in user.refused("evaluate", "m.skops", "later.csv")
    assert "positive" in user.refused("evaluate", "m.skops", "later.csv", "--target", "back")
    pending = pd.concat([rows[:9].assign(readmitted=None), rows])
    pd.testing.assert_frame_equal(evaluated(user, pending), expected)
    assert "Left out 9 rows" in user("evaluate", "m.skops", "later.csv").stdout
    pending.fillna("yse").to_csv("later.csv", index=False)
    assert re.search("2, column 'readmitted'.*'yse'", user.refused("evaluate", "m.skops", "later.csv"))
    table = evaluated(user, rows[~y], "--report", "page.html")["value"]["all"]
    assert np.isnan(table["auc"]) and table["specificity"] == expected["value"]["all", "specificity"]


@pytest.mark.parametrize(
    "options", [{}, {"rare_classes": "merge", "rare_below": 40}, {"positive": ["b", "c"]}]
)
def test_more_than_two_labels(user, options):
    def rows(seed):
        x = np.random.default_rng(seed).normal(size=(2, 400))
        return pd.DataFrame(
            {"x": x[0], "y": pd.cut(x[0] + x[1] / 2, [-9, 0.4, 1.4, 1.8, 9], labels=list("abcd"))}
        )

    model, later = fit(user, rows(0), options=options), rows(1)
    y = later["y"].astype(str)
    y = y.isin(["b", "c"]).map({True: "b or c", False: "not (b or c)"}) if "positive" in options else y
    y = y.where(y.isin(model.classes_), "(rare classes)")
    table = evaluated(user, later, *(() if options else ("--report", "page.html")))["value"]["all"]
    assert table["bacc"] == pytest.approx(sk.balanced_accuracy_score(y, model.predict(later)))
    assert ("calibration_slope" in table) == ("positive" in options)
    if not options:
        assert table["auc"] == pytest.approx(
            sk.roc_auc_score(y, model.predict_proba(later), multi_class="ovo")
        )
        user.refused("evaluate", "m.skops", "later.csv", "--capacity", 5)


def test_a_model_without_probabilities(user):
    model, rows = fit(user, patients(150, 1), classifier="svm"), patients(150, 2)
    table, score = (
        evaluated(user, rows, "--threshold", -0.9, "--report", "p.html")["value"]["all"],
        model.decision_function(rows),
    )
    y = rows["readmitted"] == "yes"
    assert (table["auc"], table["recall"]) == pytest.approx(
        (sk.roc_auc_score(y, score), (score[y] >= -0.9).mean())
    )
    assert not {"brier", "net_benefit", "calibration_slope"} & set(table.index)
    html = (user.folder / "p.html").read_text("utf-8")
    assert "If you choose a threshold from this table" in html and "best threshold" not in html


@pytest.mark.parametrize("name", ["format-1/model", "format-2/risks", "format-2/three-classes"])
def test_a_frozen_model_is_checked_without_a_promise_or_summaries(user, name):
    path = FIXTURES / f"{name}.skops"
    shutil.copy(path, "m.skops")
    rows, labels = (
        pd.read_csv(path.with_name("new.csv")),
        scored(user, path, path.with_name("new.csv"))["prediction"],
    )
    labels = labels.mask(labels.index < 3, labels.map(lambda label: min(set(labels) - {label})))
    table = evaluated(user, rows.assign(y=labels), "--target", "y")
    assert table["value"]["all", "acc"] == pytest.approx(1 - 3 / len(rows))


def test_nothing_depends_on_the_size_of_a_chunk(user, monkeypatch):
    fit(user, patients(200, 1))
    rows = patients(400, 2).assign(weight=lambda rows: rows["weight"] * 2.2)
    rows.loc[700:, "site"] = "west"
    rows.to_csv("later.csv", index=False)

    def outputs():
        checked = validate(
            scoring_of(imbbench.load_model("m.skops"), user.folder / "later.csv", {}, None, 40),
            ["site"],
            None,
        )
        falls, shifts = study_columns(checked.rows, "auc")
        return (
            view.validation_blocks(checked),
            falls.round(9).to_dict(),
            shifts,
            user("predict", "m.skops", "later.csv").stderr,
        )

    whole = outputs()
    monkeypatch.setattr(files, "_CELLS_PER_CHUNK", 1)
    assert outputs() == whole
    _, falls, shifts, notes = whole
    assert next(iter(falls)) == "marker" and [shift.column for shift in shifts] == ["weight", "site"]
    assert re.findall(r"Column '(\w+)' lies far outside.* typically ([\d.]+) times", notes) == [
        ("weight", "2.2")
    ]


def columns(n, seed, start=0):
    random = np.random.default_rng(seed)
    days = start + np.sort(random.integers(365, size=n))
    return pd.DataFrame(
        {
            "kilograms": random.normal(75, 14, n),
            "celsius": random.normal(37, 0.6, n),
            "dollars": random.lognormal(3, 1.5, n) * (random.random(n) < 0.3),
            "wild": random.standard_cauchy(n),
            "visits": random.poisson(0.3, n),
            "date": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.permutation(days), "D"),
            "year": 2020 + random.permutation(days) // 365,
            "day": days,
        }
    )


@pytest.mark.parametrize("trained_on", [80, 3000])
def test_a_change_of_unit_is_noticed_and_fresh_rows_raise_no_alarm(trained_on, tmp_path):
    rows = columns(trained_on, 0)
    model = model_of("logistic").fit(rows, np.arange(trained_on) % 5 == 0)
    for seed, size in enumerate([1, 2, 3, 5, 10, 30, 1000] * 8, 1):
        model.predict(columns(size, seed, start=365 * (seed % 4)))
    imbbench.save_model(model, tmp_path / "m.skops")
    model, new = imbbench.load_model(tmp_path / "m.skops"), columns(300, 99)
    for name, factor in [
        ("kilograms", 2.2),
        ("celsius", 2.66),
        ("dollars", 1000),
        ("dollars", 0.001),
        ("day", 86_400),
    ]:
        with pytest.warns(UserWarning, match=f"'{name}' lies far outside") as caught:
            model.predict(new.assign(**{name: new[name] * factor}))
        assert len(caught) == 1
    mixed = new["kilograms"].mask(new.index % 3 == 0, new["kilograms"] * 1000)
    with pytest.warns(UserWarning, match="'kilograms' lies far outside what training saw in 10. rows. If"):
        model.predict(new.assign(kilograms=mixed))
    stored = np.concatenate([np.ravel(each).astype(float) for each in model.summary_.values()])
    assert not np.isin(rows[["kilograms", "celsius", "wild"]], stored).any()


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


@pytest.mark.parametrize(("capacity", "caught"), [(20, 10), ("20%", 10), ("10/day", 10), (1, 0)])
def test_rows_without_a_label_take_up_the_capacity(given, capacity, caught):
    rows = pd.DataFrame({"risk": np.linspace(0.9, 0.1, 100), "y": [None, "1"] * 30 + ["0"] * 40})
    rows["day"] = pd.to_datetime(["2024-01-01", "2024-01-01", "2024-01-02", "2024-01-02"] * 25)
    checked = check(given, rows, capacity=capacity, time="day")
    assert checked.whole.counts.tolist() == [[40, 0], [30 - caught, caught]]
    assert (rows.dropna()["risk"] >= checked.threshold).sum() == caught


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


def test_a_column_that_has_gone_empty_is_named(user):
    model, rows = fit(user, patients(200, 1).dropna()), patients(100, 2).dropna()
    rows = rows.assign(weight=rows["weight"].mask(np.arange(len(rows)) >= 20), site=None)
    notes = [
        f"Column '{name}' is empty in {gaps} of {len(rows)} rows, against 0 of {model.about_['rows']} in training."
        for name, gaps in [("weight", len(rows) - 20), ("site", len(rows))]
    ]
    rows.to_csv("later.csv", index=False)
    with pytest.warns(UserWarning) as caught:
        model.predict(rows)
    for text in (
        user("predict", "m.skops", "later.csv").stderr,
        " ".join(str(each.message) for each in caught),
        " ".join(view.cautions(check(model, rows, target="readmitted"))),
    ):
        assert all(note in text for note in notes) and text.count("is empty in") == 2


@pytest.mark.filterwarnings("ignore:There is no value in")
@pytest.mark.parametrize("trained_on", [80, 50_000])
def test_a_row_with_a_gap_and_the_usual_gaps_raise_no_alarm(trained_on):
    def rows(n, seed):
        x = np.random.default_rng(seed).normal(size=(4, n))
        return pd.DataFrame(np.where(x.T > [9, 9, 0.3, -0.5], np.nan, x.T), columns=list("abcd"))

    model = model_of("logistic").fit(rows(trained_on, 0), np.arange(trained_on) % 5 == 0)
    model.predict(rows(1, 1).assign(a=np.nan))
    for seed, size in enumerate([1, 5, 10, 30, 1000] * 8, 1):
        model.predict(rows(size, seed))


def test_it_says_why_another_rule_has_no_promised_recall(given, monkeypatch):
    monkeypatch.setitem(given.about_, "promised", {"auc": [0.8, 0.7, 0.9], "recall": [0.7, 0.6, 0.8]})
    for rule in ({}, {"capacity": 50}, {"threshold": 0.3}):
        checked = check(given, true_risks(200, 0), **rule)
        assert ("recall" in checked.promised) == (not rule)
        assert re.findall(r"not at the (\w+) that you gave", " ".join(view.definitions(checked))) == list(
            rule
        )
