"""`vary` changes training rows by the stated amounts, and nothing else."""

import numpy as np
import pytest

from imbbench.evaluation.splits import Scheme
from imbbench.evaluation.variation import FACTORS, check_levels, variations
from imbbench.execution.protocols import Design, Problem, Repeat, training_rows
from imbbench.model import Preparation
from imbbench.model.matrix import Matrix

RNG = np.random.default_rng(0)
X = np.column_stack([RNG.normal(size=2500), RNG.normal(0, 50, 2500), RNG.integers(0, 4, 2500)])
DATA = Matrix(X, (np.arange(2500) % 5 == 0).astype(int), (4,), may_have_gaps=False, groups=np.arange(2500))
DESIGN = Design(Scheme(5), Preparation(), 0)
PLAIN = training_rows(Problem(DATA), DESIGN, 0, 0)


def trained_on(**vary):
    return [training_rows(Problem(DATA, variation=each), DESIGN, 0, 0) for each in variations(vary)]


@pytest.mark.parametrize("factor", FACTORS)
def test_test_rows_never_change(factor):
    plain, varied = (
        Repeat(Problem(DATA, variation=each), DESIGN, "in-fold", None, 0).fold(1)
        for each in (None, *variations({factor: [0.4]}))
    )
    np.testing.assert_array_equal(varied.test.X, X[plain.test_rows])
    np.testing.assert_array_equal(varied.test.y, plain.test.y)
    before, after = (
        np.column_stack([each.training.data.X, each.training.data.y]) for each in (plain, varied)
    )
    assert not np.array_equal(before, after)


def test_label_noise_flips_its_share_of_each_class_and_a_higher_level_the_same_rows_too():
    low, high = (each.y != PLAIN.y for each in trained_on(label_noise=[0.1, 0.3]))
    assert (np.bincount(PLAIN.y[low]).tolist(), np.bincount(PLAIN.y[high]).tolist()) == (
        [160, 40],
        [480, 120],
    )
    assert high[low].all()


def test_of_several_classes_a_wrong_label_is_any_other():
    y = np.arange(900) % 3
    _, wrong = variations({"label_noise": [0.5]})[0].spoilt(X[:900], y, 2, 0)
    assert (wrong != y).sum() == 450
    assert len(set(zip(y, wrong, strict=True))) == 9


def test_feature_noise_follows_each_columns_spread_and_keeps_categories_whole():
    (noisy,) = trained_on(feature_noise=[2])
    assert (noisy.X - PLAIN.X)[:, :2].std(axis=0) == pytest.approx([2, 100], rel=0.07)
    assert set(noisy.X[:, 2]) == {0, 1, 2, 3}
    correlations = [np.corrcoef(noisy.X[:, k], PLAIN.X[:, k])[0, 1] for k in range(3)]
    assert correlations == pytest.approx([5**-0.5] * 3, abs=0.06)


def test_missing_share_empties_cells_and_announces_the_gaps():
    (gappy,) = trained_on(missing_share=[0.2])
    assert np.isnan(gappy.X).mean() == pytest.approx(0.2, abs=0.02)
    assert gappy.may_have_gaps


def test_minority_share_holds_the_number_of_rows():
    levels = trained_on(minority_share=[0.5, 0.1, 0.01])
    assert [np.bincount(each.y).tolist() for each in levels] == [[400, 400], [720, 80], [792, 8]]
    assert all(np.array_equal(each.X, X[each.groups]) for each in levels)


def test_train_rows_are_nested_and_keep_the_class_shares():
    (few, many), (share,) = trained_on(train_rows=[100, 1000]), trained_on(train_rows=[0.5])
    assert [np.bincount(each.y).tolist() for each in (few, many)] == [[80, 20], [800, 200]]
    assert set(few.groups) < set(many.groups) == set(share.groups)


@pytest.mark.parametrize(
    ("factor", "levels"),
    [
        ("label_noise", [10]),
        ("label_noise", []),
        ("missing_share", [0.1, 0.1]),
        ("minority_share", [0]),
        ("train_rows", [0.5, 100]),
        ("train_rows", [2.5]),
        ("feature_noise", [np.nan]),
    ],
)
def test_impossible_levels_are_refused(factor, levels):
    with pytest.raises(ValueError, match=factor):
        check_levels(factor, levels)


@pytest.mark.parametrize(
    ("dataset", "vary"),
    [
        ("glass2", {"train_rows": [5000]}),
        ("glass2", {"minority_share": [0.5, 0.001]}),
        ("hayes-roth", {"minority_share": [0.1]}),
    ],
)
def test_levels_that_a_dataset_cannot_meet_are_refused_before_any_fit(user, dataset, vary):
    assert next(iter(vary)) in user.refused("run", user.config(datasets=[dataset], vary=vary))


def test_level_0_gives_the_plain_scores_and_each_factor_is_a_column(user):
    keys = {"datasets": ["pima"], "resamplers": ["smote"], "classifiers": ["tree"], "cv": {"folds": 3}}
    vary = {"label_noise": [0, 0.3], "feature_noise": [0], "missing_share": [0, 0.2], "train_rows": [1]}
    user.run("--jobs", 1, name="plain", **keys)
    user.run("--jobs", 1, vary=vary, **keys)
    plain, scores = user.scores("results/plain"), user.scores()
    auc = scores.groupby(["label_noise", "missing_share"])["auc"].agg(list)
    assert auc[0, 0] == list(plain["auc"])
    assert np.mean(auc[0.3, 0.2]) < np.mean(auc[0, 0]) - 0.03
    assert list(scores["tp"] + scores["fn"]) == list(plain["tp"] + plain["fn"]) * 4
    assert set(vary) <= set(user.csv("table", "results/e"))
