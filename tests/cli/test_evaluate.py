"""The figures of `evaluate`, against peers, simulations with a known truth, and counts made by hand."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fairlearn import metrics as fair
from scipy.special import logit
from scipy.stats import norm
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

import imbbench
from imbbench.analysis.stats import validation
from imbbench.analysis.stats.columns import study_columns
from imbbench.analysis.views import validation as view
from imbbench.api.validating import validate
from imbbench.data.io import files
from imbbench.errors import InputError
from imbbench.model.score_file import scoring_of
from tests.cli.evaluating import check, evaluated, fit, model_of_given_risks, true_risks
from tests.cli.later_data import patients, payments
from tests.model.test_saved_models import FIXTURES, scored

given = pytest.fixture(model_of_given_risks, scope="module", name="given")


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


def test_a_share_never_flags_more_rows_than_it_rounds_to(given):
    rows = true_risks(43, 0).assign(day=pd.to_datetime(["2024-01-01"] * 40 + ["2024-01-02"] * 3))
    assert check(given, rows, capacity="5%/day", time="day").whole.counts[:, 1].sum() == 2
    with pytest.raises(InputError, match="5% of the rows is less than one row"):
        check(given, rows[:9], capacity="5%")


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


@pytest.mark.parametrize(("capacity", "caught"), [(20, 10), ("20%", 10), ("10/day", 10), (1, 0)])
def test_rows_without_a_label_take_up_the_capacity(given, capacity, caught):
    rows = pd.DataFrame({"risk": np.linspace(0.9, 0.1, 100), "y": [None, "1"] * 30 + ["0"] * 40})
    rows["day"] = pd.to_datetime(["2024-01-01", "2024-01-01", "2024-01-02", "2024-01-02"] * 25)
    checked = check(given, rows, capacity=capacity, time="day")
    assert checked.whole.counts.tolist() == [[40, 0], [30 - caught, caught]]
    assert (rows.dropna()["risk"] >= checked.threshold).sum() == caught
