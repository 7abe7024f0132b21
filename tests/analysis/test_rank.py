from itertools import permutations

import numpy as np
import pytest

from imbbench.analysis.stats.control import compare_with_control
from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.frames import rank_frame
from imbbench.analysis.views.ranks import ranking_blocks
from imbbench.results.read import read_results
from tests.analysis.demsar import AUC
from tests.analysis.stored import column, scores_of, store, store_means, tables_in
from tests.support import RESULTS

STEPS = np.linspace(0, 0.02, 12)
SWAY = np.resize([0.01, -0.01], 12)
TWO_PAIRS = {"a": 0.9 + STEPS, "b": 0.899 + STEPS + SWAY, "c": 0.7 - STEPS, "d": 0.699 - STEPS + SWAY}


def test_demsars_example_in_any_order(user):
    shown = []
    for order in list(permutations(AUC))[::8]:
        store_means(user, {label: AUC[label] for label in order})
        ranking = rank(scores_of(user), "nemenyi")
        # His AUCs give 9.857 and not 9.28, because he ranks two equal printed values apart.
        assert (ranking.friedman.chi2, ranking.critical_difference) == pytest.approx((9.857, 1.25), abs=5e-3)
        shown.append(ranking_blocks(ranking) + ranking_blocks(rank(scores_of(user))))
    assert shown[0] == shown[1] == shown[2]


def test_the_pairs_the_table_and_the_diagrams_bars_agree(user):
    store_means(user, TWO_PAIRS)
    pairs = user.csv("rank", "results", "--diagram", "cd.pdf")
    assert set(map(frozenset, pairs.query("not different")[["method", "other"]].to_numpy())) == set(
        map(frozenset, ["ab", "cd"])
    )
    ranking = rank(scores_of(user))
    assert ranking.cliques() == [(0, 1), (2, 3)]
    assert column(tables_in(ranking_blocks(ranking))[0], "differs") == {
        "a": "",
        "b": "no",
        "c": "yes",
        "d": "yes",
    }
    assert (user.folder / "cd.pdf").read_bytes().startswith(b"%PDF")


def test_the_diagram_replaces_no_file_of_the_users(user):
    store_means(user, TWO_PAIRS)
    user.refused("rank", "results", "--diagram", user.write("mine.svg", "<svg/>"))
    assert (user.folder / "mine.svg").read_text() == "<svg/>"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], ["b", "source", 2, 1]),
        (["--by-source"], ["b", "source", 2, 1]),
        (["--by-dataset"], ["a", "dataset", 10, 2]),
    ],
)
def test_what_has_a_vote(user, flags, expected):
    origins = {f"d{index}": "one study" for index in range(10)}
    store_means(user, {"a": [0.9] * 10 + [0.5, 0.5], "b": [0.8] * 12}, origins=origins)
    assert list(user.csv("rank", "results", *flags).loc[0, ["method", "unit", "wins", "losses"]]) == expected
    for command in ("table", "rank"):
        assert f"\n{expected[0]} has the best mean" in user(command, "results", *flags).stdout


@pytest.mark.parametrize(("datasets", "too_few"), [(2, True), (5, True), (6, False)])
def test_too_few_datasets(user, datasets, too_few):
    store_means(user, {"a": 0.9 + STEPS[:datasets], "b": [0.5] * datasets})
    ranking = rank(scores_of(user))
    assert ranking.too_few == too_few != ranking.pairs[0].is_significant


def test_two_methods_are_judged_by_their_own_test(user):
    gaps = np.array([-0.001] * 5 + [0.1] * 9) * np.linspace(1, 2, 14)
    store_means(user, {"a": 0.7 + gaps, "b": [0.7] * 14})
    ranking = rank(scores_of(user))
    assert ranking.friedman.p > 0.05 and ranking.pairs[0].outcome == 1


def test_nemenyis_verdict_goes_by_the_ranks_that_it_tests(user):
    """a wins narrowly on 40 datasets, and loses widely on 20, which outweigh those in the signed ranks."""
    store_means(user, {"a": np.repeat([0.71, 0.5], [40, 20]), "b": [0.7] * 60})
    (test,) = rank(scores_of(user), "nemenyi").pairs
    assert (str(test.method), test.outcome, test.reversed().outcome) == (
        "a",
        1,
        -1,
    ) and test.rank_biserial < 0


def test_two_datasets_that_agree_are_no_evidence(user):
    store_means(user, {"a": [0.9, 0.8], "b": [0.7, 0.7]})
    assert rank(scores_of(user)).friedman.p == pytest.approx(0.5)


def test_protocols_are_never_mixed(user):
    levels = {("in-fold", "none"): 0.7, ("in-fold", "smote"): 0.6, ("before-split", "smote"): 0.99}
    store(user, {(d, *key, "knn"): [value] * 2 for d in "xy" for key, value in levels.items()})
    assert user.csv("rank", "results")["method"].tolist() == ["knn"]
    leaking = user.csv("rank", "results", "--protocol", "before-split")
    assert list(leaking.loc[0, ["method", "other"]]) == ["smote + knn", "knn (in-fold)"]
    for form in ("text", "csv"):
        assert "leaks" in user("rank", "results", "--protocol", "before-split", "--format", form).output


def test_less_is_better_for_the_false_positive_rate():
    results = read_results(RESULTS / "deflection-forest")
    for metric, best in (("fpr", min), ("recall", max)):
        scores = Scores.of(results, metric, by_dataset=True)
        means = results.scores.groupby(["resampler", "classifier"], observed=True)[metric].mean()
        assert scores.leader == best(means.index, key=means.get)
        assert rank(scores).elo[scores.leader].estimate > 1000 > rank(scores).elo[scores.ordered[-1]].estimate


@pytest.mark.parametrize(
    ("by_dataset", "expected"), [(False, [1187.5, 1168.1, 430.5]), (True, [1156.7, 1128.1, 503.7])]
)
def test_elo_on_the_leaderboard_agrees_with_bencheval(leaderboard, by_dataset, expected):
    """The values are those of bencheval 0.1.0 on each vote's mean AP, with the forest at 1000."""
    ratings = rank(Scores.of(leaderboard, "ap", by_dataset=by_dataset)).elo
    found = [ratings["none", name].estimate for name in ("blend", "catboost-300", "c45")]
    assert found == pytest.approx(expected, abs=1) and ratings["none", "random-forest"].estimate == 1000
    assert all(low < rating < high for rating, low, high in ratings.values())


def test_the_frame_has_a_row_for_each_method_with_the_leaders_test(user):
    store_means(user, TWO_PAIRS | {"failed": [np.nan] * 12})
    frame = rank_frame(rank(scores_of(user))).set_index("method")
    assert list(frame["different"].items()) == list(zip([*"abcd", "failed"], [0, 0, 1, 1, 0], strict=True))
    assert list(frame["mean"][:4]) == pytest.approx([0.91, 0.909, 0.69, 0.689])
    assert frame["elo"].mean() == pytest.approx(1000) and np.isnan(frame.loc["failed", "mean"])


@pytest.fixture(scope="module")
def leaderboard():
    return read_results(RESULTS / "leaderboard")


@pytest.mark.parametrize(("by_dataset", "p", "adjusted"), [(False, 0.0503, 0.349), (True, 0.0089, 0.024)])
def test_cuts_of_one_source_are_no_evidence_of_blends_lead(leaderboard, by_dataset, p, adjusted):
    """The plain p-values are those of SciPy's `wilcoxon` on each vote's mean AUC."""
    (family,) = compare_with_control(Scores.of(leaderboard, by_dataset=by_dataset), "blend").families
    (test,) = (test for test in family.tests if str(test.other) == "catboost-300")
    assert test.p == pytest.approx(p, rel=0.1) and test.outcome == by_dataset
    assert test.p_adjusted == pytest.approx(adjusted, abs=0.005)
