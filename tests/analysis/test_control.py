import re

import numpy as np
import pytest
from scipy import stats

from imbbench.analysis.stats.control import compare_with_control
from imbbench.analysis.views.control import control_blocks, doubts
from tests.analysis import demsar
from tests.analysis.stored import column, scores_of, store, store_means, tables_in, unwrapped


def by_rival(user, *flags):
    return user.csv("rank", "results/e", *flags).set_index("other")


def store_grid(user, n_datasets=15, **options):
    """Under each of three classifiers, `mine` wins on all but two datasets against each of three rivals."""
    rng = np.random.default_rng(0)
    auc = {}
    for index in range(n_datasets):
        for classifier in ("knn", "tree", "svm"):
            level = rng.uniform(0.7, 0.8)
            auc[f"d{index}", "in-fold", "mine", classifier] = [level] * 2
            for resampler in ("none", "smote", "rus"):
                gain = (index + 1) * (-0.002 if index in (4, 6) else 0.002)
                auc[f"d{index}", "in-fold", resampler, classifier] = [level - gain] * 2
    store(user, auc, **options)


def test_demsars_table_2(user):
    store_means(user, demsar.AUC)
    row = by_rival(user, "--control", "C4.5+m").loc["C4.5"]
    assert list(row[["r_plus", "r_minus", "wins", "ties", "losses"]]) == [93, 12, 10, 2, 2]
    assert row["rank_biserial"] == pytest.approx(81 / 105)
    assert row["different"]
    mirrored = by_rival(user, "--control", "C4.5").loc["C4.5+m"]
    assert list(mirrored[["r_plus", "gain", "gain_low"]]) == [12, -row["gain"], -row["gain_high"]]
    blocks = control_blocks(compare_with_control(scores_of(user), "C4.5"))
    results = {"C4.5": "", "C4.5+m": "worse", "C4.5+cf": "unclear", "C4.5+m+cf": "worse"}
    assert column(*tables_in(blocks), "result") == results
    assert re.findall(r"C4[\w.+]*\w|worse|not differ", blocks[1].text) == [
        *("C4.5", "worse", "C4.5+m", "C4.5+m+cf", "not differ", "C4.5+cf")
    ]


def test_rivals_are_listed_best_first_and_one_that_ties_everywhere_is_equal(user):
    store_means(user, {"a": [0.9] * 8, "weak": [0.6] * 8, "twin": [0.9] * 8})
    (table,) = tables_in(control_blocks(compare_with_control(scores_of(user), "a")))
    assert list(column(table, "result").items()) == [("a", ""), ("twin", "equal"), ("weak", "better")]


def test_p_values_are_scipys_with_holms_steps(user):
    rng = np.random.default_rng(1)
    auc = {
        name: rng.normal(mean, 0.02, 12) for name, mean in zip("abcd", (0.8, 0.76, 0.78, 0.8), strict=True)
    }
    store_means(user, auc)
    rows = by_rival(user, "--control", "a")
    p = [stats.wilcoxon(auc["a"], auc[name], method="exact").pvalue for name in "bcd"]
    assert p == sorted(p)
    assert list(rows["p"]) == pytest.approx(p)
    assert list(rows["p_adjusted"]) == pytest.approx(np.maximum.accumulate(np.multiply(p, [3, 2, 1])))


@pytest.mark.parametrize("n_datasets", [1, 12])
def test_an_interval_excludes_zero_exactly_where_the_adjusted_p_is_significant(user, n_datasets):
    rng, shifts = np.random.default_rng(0), np.linspace(0, 0.06, 40)
    auc = {
        (f"d{index}", "in-fold", "none", f"m{k}"): rng.normal(0.8 - shift, 0.02, 10 if n_datasets == 1 else 1)
        for index in range(n_datasets)
        for k, shift in enumerate(shifts)
    }
    store(user, auc)
    rows = by_rival(user, "--control", "m0")
    assert list((rows["gain_low"] > 0) | (rows["gain_high"] < 0)) == list(rows["p_adjusted"] < 0.05)
    assert rows["different"].any() and ((rows["p"] < 0.05) & ~rows["different"]).any()


def test_a_method_that_the_control_does_not_meet_is_named_and_the_advice_meets_it(user):
    methods = [("none", "c45"), ("ros", "c45"), ("none", "wsvm")]
    store(user, {(d, "in-fold", *method): [0.7, 0.8] for d in "xy" for method in methods})
    comparison = compare_with_control(scores_of(user), "ros")
    assert list(map(str, comparison.unmet)) == ["wsvm"]
    assert "wsvm is left out" in doubts(comparison)[-1] and "--control 'ros + c45'" in doubts(comparison)[-1]
    assert list(by_rival(user, "--control", "ros + c45").index) == ["c45", "wsvm"]


def test_13_wins_to_2_do_not_drown_among_all_pairs(user):
    store_grid(user)
    pooled = user.csv("rank", "results/e").set_index(["method", "other"])
    assert not pooled.loc[("mine + knn", "smote + knn"), "different"]
    rows = user.csv("rank", "results/e", "--control", "mine")
    assert len(rows) == 9
    assert all(other.endswith(method.split()[-1]) for method, other in rows[["method", "other"]].to_numpy())
    assert (rows[["wins", "losses", "r_minus", "different"]] == [13, 2, 12, True]).all(axis=None)
    assert list(rows["p_adjusted"]) == pytest.approx(list(3 * rows["p"]))
    assert len(by_rival(user, "--control", "mine + knn")) == 11


def test_sources_vote_once_and_datasets_only_on_request_and_with_a_warning(user):
    store_grid(user, origins={f"d{index}": f"s{index // 5}" for index in range(15)})
    assert (by_rival(user, "--control", "mine")[["votes", "wins", "p"]] == [3, 3, 0.25]).all(axis=None)
    # 3 × 2 / 2⁷ is the first such p below 0.05.
    assert "a test against 3 methods needs 7" in doubts(compare_with_control(scores_of(user), "mine"))[-1]
    for form in ("text", "csv"):
        output = user("rank", "results/e", "--control", "mine", "--by-dataset", "--format", form).output
        assert "Each dataset has one vote. The datasets are cut from 3 sources" in unwrapped(output)


def test_one_dataset_gets_the_corrected_t_test(user):
    ours, theirs = np.array([0.8, 0.84, 0.81, 0.86, 0.83]), np.array([0.75, 0.8, 0.78, 0.8, 0.76])
    scores = {("d", "a"): ours, ("d", "b"): theirs, ("e", "a"): ours, ("e", "b"): ours[::-1]}
    store(user, {(dataset, "in-fold", "none", name): auc for (dataset, name), auc in scores.items()})
    t = stats.ttest_rel(ours, theirs).statistic * np.sqrt((1 / 5) / (1 / 5 + 1 / 4))
    row = by_rival(user, "--control", "a", "--dataset", "d").loc["b"]
    assert row["p"] == pytest.approx(2 * stats.t.sf(t, 4))
    assert row["gain_low"] == pytest.approx(0.05 * (1 - stats.t.ppf(0.975, 4) / t))
    for control, outcome in (("a", 1), ("b", -1)):
        (rival,) = compare_with_control(scores_of(user), control).families[0].tests
        assert [rival.outcome_on("d"), rival.outcome_on("e")] == [outcome, 0]


def test_a_failure_costs_only_the_pairs_that_it_touches(user):
    store_means(user, {"a": [0.9] * 8, "b": [np.nan] + [0.8] * 7, "c": [0.7] * 8, "d": [np.nan] * 8})
    assert by_rival(user, "--control", "a")["votes"].to_dict() == {"b": 7, "c": 8}
    assert "b on d0: 2 of 2 folds failed: out of luck" in user("rank", "results/e", "--control", "a").stdout
    assert "nothing can be compared" in user("rank", "results/e", "--control", "d").stdout


def test_a_lower_cost_is_a_gain(user):
    data = user.gaussians(shift=3)
    guess = {"import": "sklearn.dummy.DummyClassifier", "label": "guess"}
    user.run(
        "--jobs",
        1,
        datasets=[data],
        classifiers=["logistic", guess],
        costs={"fn": 400, "fp": 100},
        cv={"folds": 5},
    )
    saved = user.mean("cost", classifier="guess") - user.mean("cost", classifier="logistic")
    row = by_rival(user, "--control", "logistic", "--metric", "cost").loc["guess"]
    assert row["gain"] == pytest.approx(saved)
    assert saved > 50
    flags = ["--control", "logistic", "--metric", "cost"]
    assert "significantly better than guess" in user("rank", "results/e", *flags).stdout
    flags += ["--test", "bayes"]
    assert by_rival(user, *flags).loc["guess", "decision"] == "better"
    assert by_rival(user, *flags, "--rope", 200).loc["guess", "decision"] == "equivalent"
    assert "Cost has no fixed scale" in user("rank", "results/e", *flags).stdout


def test_the_gains_are_drawn(user):
    store_means(user, demsar.AUC)
    user("rank", "results/e", "--control", "C4.5+m", "--diagram", "gains.svg")
    assert "C4.5+m+cf" in (user.folder / "gains.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--control", "mime"], "Did you mean 'mine'?"),
        (["--control", "mine", "--resampler", "rus"], "the selection leaves it out"),
        (["--control", "mine", "--resampler", "mine"], "no other resampler"),
        (["--control", "mine", "--test", "nemenyi"], "has no --control"),
        (["--control", "mine", "--metric", "mean_risk"], "neither more nor less"),
    ],
)
def test_refusals_name_the_cause(user, flags, message):
    store_grid(user, n_datasets=2)
    assert message in user.refused("rank", "results/e", *flags)


def test_experiments_without_the_control_are_passed_over(user):
    store_grid(user, n_datasets=2)
    store_means(user, demsar.AUC, name="other")
    result = user("rank", "results", "--control", "mine")
    assert "no such comparison in other" in result.stderr
    assert "C4.5" not in result.stdout
