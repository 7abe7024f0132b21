"""The blend's parts, each against a peer or a case worked by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax
from sklearn.datasets import make_classification
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import SplineTransformer

from imbbench.data.diagnostics.duplicates import merge_groups
from imbbench.evaluation.splits import encoding_folds
from imbbench.methods import MethodNote
from imbbench.methods.blend import CategoryEffects, KernelRidgeScorer, Views, histogram_booster
from imbbench.methods.blend.category_effects import fit_effects
from imbbench.methods.blend.committee import _even_sample, extra_trees
from imbbench.methods.blend.inner_folds import inner_folds
from imbbench.methods.blend.random_split_booster import boost_random_splits, grow
from imbbench.methods.blend.stacker import fit_stacker
from imbbench.methods.blend.trees import LEAF, bin_edges, binned_columns


@pytest.mark.parametrize(("kernel", "distance"), [("laplacian", "cityblock"), ("rbf", "sqeuclidean")])
@pytest.mark.parametrize("n_features", [1, 4, 7])
def test_kernel_ridge_is_scikit_learns(kernel, distance, n_features):
    rng = np.random.default_rng(0)
    X, queries = rng.normal(size=(2, 40, n_features))
    y, weight = np.arange(40) % 3, rng.uniform(0.5, 2, 40)
    targets = np.eye(3)[y] - np.average(np.eye(3)[y], 0, weight)
    peer = KernelRidge(0.5, kernel=kernel, gamma=2 / cdist(X, X, distance).mean()).fit(X, targets, weight)
    ours = KernelRidgeScorer(kernel, 2, 0.5).fit(X, y, weight)
    assert_allclose(ours.scores(queries), peer.predict(queries), atol=1e-5)


def test_the_splines_are_scikit_learns():
    X, queries = np.random.default_rng(0).lognormal(size=(2, 50, 3))
    views = Views(X, 0)
    seen, new = (views.evened(views.standard(rows)) for rows in (X, 3 * queries))
    assert_allclose(views.splines(new)[:, :15], SplineTransformer(4, 2).fit(seen).transform(new), atol=1e-12)


def test_a_tree_takes_newton_steps_on_the_feature_that_matters():
    bins = np.array([[row % 2, row >= 4] for row in range(8)], np.uint8)
    gradient, curvature = np.float32([[1]] * 4 + [[-3]] * 4), np.ones((8, 1), np.float32)
    splits = set()
    for seed in range(10):
        nodes, values = np.full((3, 3), LEAF, np.int32), np.zeros((3, 1))
        rows, rng = np.arange(8, dtype=np.uint32), np.random.default_rng(seed)
        grow(bins, np.ones(2, np.int16), rows, gradient, curvature, rng, nodes, values)
        splits.add(nodes[0, 0])
        # −G / (H + 2). The other feature gains nothing, so without this one the root stays a leaf.
        assert_allclose(values.ravel(), [8 / 10, -4 / 6, 12 / 6] if nodes[0, 0] == 1 else [8 / 10, 0, 0])
    assert splits == {1, LEAF}


def test_a_histogram_tree_takes_the_best_splits_first():
    cells = np.array([[row % 2, row // 2] for row in range(8)], np.uint8)
    slopes = np.complex64([[-10 + 5j]] * 2 + [[1 + 5j]] * 4 + [[5 + 5j]] * 2)
    nodes, values = np.full((5, 3), LEAF, np.int32), np.zeros((5, 1), np.float32)
    histogram_booster.grow(cells, slopes, nodes, values)
    assert nodes.tolist() == [[1, 0, 1], [LEAF] * 3, [1, 2, 3], [LEAF] * 3, [LEAF] * 3]
    assert_allclose(values.ravel(), [6 / 45, 20 / 15, -14 / 35, -4 / 25, -10 / 15], rtol=1e-6)  # −G / (H + 5)


def test_the_drawn_rows_stand_for_all_rows():
    rng = np.random.default_rng(0)
    risk = rng.beta(0.5, 30, 200_000)
    y = (rng.random(len(risk)) < risk).astype(np.int32)
    rows, slopes = histogram_booster.draw_rows(y, np.float32(risk / (1 - risk))[:, None], 1)
    assert len(rows) < 0.15 * len(y)
    assert slopes.imag.sum() == pytest.approx(0.8 * (risk * (1 - risk)).sum(), rel=0.02)
    assert slopes.real[y[rows] == 0].sum() == pytest.approx(0.8 * risk[y == 0].sum(), rel=0.02)


def with_random_splits(X, y):
    return boost_random_splits(X, y, np.ones(len(y)), 200, 0.06, 16, 0)


def with_histograms(X, y):
    boosting = histogram_booster.Boosting(X[300:], y[300:], X[:300], y[:300], 0)
    return boosting.trees(histogram_booster.best_rounds([boosting]))


@pytest.mark.parametrize("boosted", [with_random_splits, with_histograms])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_booster_is_about_as_good_as_scikit_learns(boosted, n_classes):
    X, y = make_classification(3000, 8, n_informative=5, n_classes=n_classes, flip_y=0.1, random_state=0)
    scores = boosted(X[:1500], y[:1500]).log_odds(X[1500:])
    peer = HistGradientBoostingClassifier(max_iter=40, max_leaf_nodes=16).fit(X[:1500], y[:1500])
    ours = expit(scores) if n_classes == 2 else softmax(scores, axis=1)
    assert log_loss(y[1500:], ours) < 1.05 * log_loss(y[1500:], peer.predict_proba(X[1500:]))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_loss_that_stops_boosting_is_that_of_the_stored_trees(n_classes):
    X, y = make_classification(900, 6, n_informative=4, n_classes=n_classes, random_state=0)
    boosting = histogram_booster.Boosting(X[300:], y[300:], X[:300], y[:300], 0)
    loss, scores = boosting.advance(), boosting.trees(10).log_odds(X[:300])
    given = expit(scores) if n_classes == 2 else softmax(scores, axis=1)
    assert loss == pytest.approx(log_loss(y[:300], given, normalize=False), rel=1e-5)


def test_bins_are_numpys():
    X = np.random.default_rng(0).normal(size=(1000, 3)).round(2) * [100, 1, 0]
    edges = [bin_edges(column) for column in X.T]
    new = np.vstack([2 * X, np.tile(edges[0], (3, 1)).T])
    assert binned_columns(new, edges).tolist() == [
        np.searchsorted(*each).tolist() for each in zip(edges, new.T, strict=True)
    ]


def test_the_forest_is_scikit_learns():
    X, y = make_classification(400, 6, n_informative=4, n_classes=3, random_state=0)
    forest = ExtraTreesClassifier(10, criterion="entropy", random_state=0).fit(X[:200], y[:200])
    assert_allclose(
        extra_trees(X[:200], y[:200], 10, 0).probabilities(X), forest.predict_proba(X), atol=1e-12
    )


def test_category_effects_part_two_related_columns_as_a_logistic_model_does():
    rng = np.random.default_rng(0)
    rater = rng.integers(20, size=20_000)
    film = np.where(rng.random(20_000) < 0.4, rater, rng.integers(20, size=20_000))
    y = rng.random(20_000) < expit(rng.normal(size=20)[rater] - 1)
    start = np.log([[y.mean() / (1 - y.mean())]])
    of_raters, of_films = fit_effects(np.array([rater, film]), [20, 20], 1.0 * y[None], start)
    peer = LogisticRegression().fit(np.hstack([np.eye(20)[rater], np.eye(20)[film]]), y).coef_[0]
    assert np.std(of_raters[0] - peer[:20]) < 0.06 and of_films.std() < 0.06 < 0.5 < of_raters.std()


def test_a_rows_own_label_is_not_in_its_category_effect():
    rng = np.random.default_rng(0)
    X, y = rng.integers(100, size=(400, 1)).astype(float), rng.integers(2, size=400)
    flipped, folds = np.append(1 - y[0], y[1:]), list(encoding_folds(400, None, None, 0, 0))
    effects = [CategoryEffects([100]).fit_applied(X, labels, folds)[:, 1] for labels in (y, flipped)]
    assert abs(effects[0][0] - effects[1][0]) < 0.005 < 0.05 < np.abs(effects[0] - effects[1]).max()


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_stacker_finds_the_true_probabilities_among_noise(n_classes):
    rng = np.random.default_rng(0)
    first, second, noise = rng.normal(size=(3, 20_000, n_classes))
    truth = softmax(1.5 * first + 0.5 * second - np.arange(n_classes), axis=1)
    y = (rng.random((20_000, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    scores = np.stack([100 * first + np.arange(n_classes), second / 100, noise, -first], axis=1)
    stacker = fit_stacker(scores, y)
    assert np.abs(stacker.probabilities(scores) - truth).mean() < 0.01
    assert (stacker.weights > 0).all() and stacker.weights[2] < 0.05 * stacker.weights[0]


def test_a_sample_keeps_the_rare_classes_whole():
    y = np.repeat([0, 1, 2], [1000, 300, 10])
    sample = _even_sample(y, 110, np.random.default_rng(0))
    assert np.bincount(y[sample]).tolist() == [50, 50, 10] and len(set(sample)) == 110


Y = np.tile([0, 0, 0, 1], 60)
DISTINCT = np.arange(240)


def apart(ids, folds):
    return all(set(ids[train]).isdisjoint(ids[test]) for train, test in folds)


def test_inner_folds_keep_groups_and_copies_together():
    copies, groups = DISTINCT % 120, DISTINCT // 4
    folds = inner_folds(Y, merge_groups(copies, groups), groups, None, 0)
    assert apart(copies, folds) and apart(groups, folds)
    assert sorted(np.concatenate([test for _, test in folds])) == DISTINCT.tolist()
    assert not apart(copies, inner_folds(Y, None, None, None, 0))


@pytest.mark.parametrize("gap", [0, 4])
def test_inner_folds_test_on_later_times(gap):
    times = np.random.default_rng(0).permutation(240) // 5
    folds = inner_folds(Y, None, None, times, 0, gap=gap)
    assert len(folds) == 3 and all(times[train].max() + gap < times[test].min() for train, test in folds)


def test_copies_are_parted_only_with_a_note():
    with pytest.warns(MethodNote, match="part copies"):
        assert len(inner_folds(Y, np.unique(DISTINCT * (1 - Y), return_inverse=True)[1], None, None, 0)) == 3


def test_a_class_of_one_row_is_in_every_training_fold():
    y = np.append(Y, 2)
    folds = inner_folds(y, None, None, None, 0)
    assert len(folds) == 3 and all(240 in train and 240 not in test for train, test in folds)
