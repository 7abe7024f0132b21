import numpy as np
import pytest

from imbbench.evaluation.splits import Scheme, TooFewRows, make_splits


@pytest.mark.parametrize("seed", range(25))
def test_grouped_folds_keep_groups_whole_and_test_each_row_once(seed):
    random = np.random.default_rng(seed)
    groups, y = random.integers(0, 60, 300), (random.random(300) < 0.08).astype(int)
    splits = make_splits(y, groups, Scheme(5), seed)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(300))
    for train, test in splits:
        assert not set(groups[train]) & set(groups[test])
        assert y[test].any()
        assert 45 <= len(test) <= 75


def test_groups_of_one_row_give_evenly_stratified_folds_that_vary_with_the_seed():
    y = np.repeat([0, 1], [95, 15])
    first, second = (make_splits(y, np.arange(110), Scheme(5), seed) for seed in (0, 1))
    assert [(len(test), y[test].sum()) for _, test in first] == [(22, 3)] * 5
    assert set(first[0][1][-3:]) != set(second[0][1][-3:])


def test_grouped_holdout_takes_its_share_of_each_class():
    groups = np.arange(400) // 2
    y = (groups < 40).astype(int)
    ((train, test),) = make_splits(y, groups, Scheme(None, 0.25), 0)
    assert (len(test), y[test].sum()) == (100, 20)
    assert not set(groups[train]) & set(groups[test])


def test_too_few_minority_groups():
    y, groups = np.repeat([0, 1], [40, 20]), np.r_[np.arange(40), 40 + np.arange(20) % 3]
    with pytest.raises(TooFewRows, match="3 groups, too few for 5 folds"):
        make_splits(y, groups, Scheme(5), 0)


@pytest.mark.parametrize("groups", [None, np.arange(200) // 2])
def test_a_holdout_too_small_for_a_row_of_each_class_is_refused(groups):
    with pytest.raises(TooFewRows, match="under 2 rows"):
        make_splits(np.repeat([0, 1], [160, 40]), groups, Scheme(None, 0.001), 0)
