"""Gaps, dates, many categories and extreme values."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler, TargetEncoder

from imbbench.model import Preparation, Preparer
from imbbench.model.matrix import Matrix, to_floats
from tests.model.support import model_of, risky_rows

NAN = np.nan
RNG = np.random.default_rng


@pytest.mark.parametrize(
    ("impute", "expected"),
    [
        ("fill", [[3, 7, 1, 0], [9, 4, 1, 0]]),
        ("indicate", [[3, 7, 1, 0, 1, 1], [9, 4, 1, 0, 0, 0]]),
        ("none", [[NAN, 7, 0, 0, 1], [9, NAN, 1, 0, 0]]),
    ],
)
def test_gaps_by_hand(impute, expected):
    training = Matrix(
        np.array([[1, 4, 0], [3, 4, 0], [8, 4, 1], [NAN, 5, NAN]]), np.array([0, 0, 1, 1]), (2,)
    )
    preparer = Preparer(Preparation("none", impute))
    preparer.fit_clean(training, seed=0)
    np.testing.assert_array_equal(
        preparer.encode(preparer.clean(np.array([[NAN, 7, NAN], [9, NAN, 0]]))), expected
    )


def test_a_date_gives_its_day_month_weekday_and_hour():
    dates = pd.DataFrame({"at": pd.to_datetime(["1970-02-02 06:00", None]), "x": [1.0, 2.0]})
    np.testing.assert_array_equal(to_floats(dates), [[1, 32.25, 2, 0, 6], [2, NAN, NAN, NAN, NAN]])


@pytest.mark.parametrize(("scale", "scaler"), [("standard", StandardScaler), ("minmax", MinMaxScaler)])
def test_ordinary_numbers_are_scikit_learns_to_the_last_bit(scale, scaler):
    X = np.column_stack([RNG(0).lognormal(0, 3, 400), RNG(1).random(400) < 0.01, np.full(400, 0.1)])
    X[::7, 0] = NAN
    preparer, peer = (
        Preparer(Preparation(scale, "fill")),
        make_pipeline(SimpleImputer(strategy="median"), scaler()),
    )
    np.testing.assert_array_equal(
        preparer.fit_clean(Matrix(X[:300], X[:300, 1]), 0), peer.fit_transform(X[:300])
    )
    np.testing.assert_array_equal(preparer.clean(X[300:]), peer.transform(X[300:]))


@pytest.mark.parametrize(("keys", "learned"), [({"impute": "fill"}, False), ({}, True)])
def test_gaps_that_predict_the_label_are_kept_by_default(user, keys, learned):
    y = np.repeat([0, 1], [300, 100])
    is_gap = RNG(0).random(400) < 0.1 + 0.8 * y
    user.data("number.csv", x=np.where(is_gap, NAN, RNG(1).normal(size=400)), y=y)
    user.data(
        "region.csv", x=np.where(is_gap, "NA", RNG(1).choice(["EU", "AS"], 400)), z=RNG(2).random(400), y=y
    )
    user.run(datasets=[{"path": "number.csv"}, {"path": "region.csv"}], classifiers=["logistic"], **keys)
    means = user.scores().groupby("dataset")["auc"].mean()
    assert (means["number"] > 0.8) == learned and (means["region"] > 0.8 or not learned)


def test_gaps_can_be_left_to_a_method_that_takes_them(user):
    y = np.repeat([0, 1], [300, 100])
    x = np.where(RNG(0).random(400) < 0.1 + 0.8 * y, NAN, RNG(1).integers(0, 3, 400))
    boosting = {"name": "gradient-boosting", "params": {"max_iter": 5}}
    stderr = user.run(
        datasets=[user.data(x=x, y=y)], classifiers=[boosting, "logistic"], impute="none"
    ).stderr
    assert user.scores()["auc"].mean() > 0.8 and "logistic cannot take missing values" in stderr


@pytest.mark.filterwarnings("ignore:There is no value in", "ignore:.*empty in training")
@pytest.mark.parametrize("resampler", [None, "rus"])
def test_an_empty_column_does_not_stop_boosting(resampler):
    X, y = risky_rows(600, gap=3)
    X = X.assign(empty=NAN, nearly=np.where(np.arange(600) == y.argmin(), 1, NAN))
    model = model_of("gradient-boosting", resampler, Preparation(impute="none"), max_iter=5).fit(X, y)
    assert roc_auc_score(y, model.predict_proba(X.assign(empty=1.0))[:, 1]) > 0.95


def test_dates_give_the_weekend_and_the_hour_by_default(user):
    at = pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG(0).integers(0, 24 * 700, 600), "h")
    user.data("days.csv", at=at.date, y=(at.day_of_week > 4).astype(int))
    user.data("hours.csv", at=at, y=(at.hour < 5).astype(int))
    user.run(datasets=[{"path": "days.csv"}, {"path": "hours.csv"}], classifiers=["tree"])
    assert user.scores()["auc"].min() == 1


@pytest.mark.parametrize("name", ["logistic", "svm"])
@pytest.mark.parametrize("days", [60, 365, 500, 1100])
def test_a_date_without_signal_does_not_move_the_scores_of_later_years(name, days):
    def dated(X, start):
        return X.assign(at=pd.Timestamp(start) + pd.to_timedelta(RNG(0).integers(days, size=len(X)), "D"))

    (X, y), (new, _) = risky_rows(1500, 0.3, gap=1.5), risky_rows(1000, 0.3, gap=1.5, seed=1)
    model = model_of(name).fit(dated(X, "2023-01-01"), y)
    same, later = (np.mean(model.predict(dated(new, start)) == 1) for start in ("2023-01-01", "2033-01-01"))
    assert same > 0.15 and later == pytest.approx(same, abs=0.07)  # A kernel thins out at the last date.


def test_dates_are_kept_in_trainings_range_and_a_month_of_one_year_is_held_still():
    def rows(*dates):
        return to_floats(pd.DataFrame({"at": pd.to_datetime(dates)}))

    preparer = Preparer(Preparation("none", "none"))
    preparer.fit_clean(Matrix(rows("1970-01-04", "1970-02-02", "1970-03-06"), np.arange(3) % 2, n_dates=1), 0)
    cleaned = preparer.clean(rows("1970-01-13", "1971-02-03", None))
    np.testing.assert_array_equal(cleaned, [[12, 3, 1, 0], [64, 3, 2, 0], [NAN] * 4])


@pytest.mark.parametrize("name", ["tree", "c45", "blend", "logistic"])
def test_one_huge_cell_spoils_no_other_row(name):
    (X, y), (new, truth) = risky_rows(300, 0.2, gap=2.5), risky_rows(2000, 0.2, gap=2.5, seed=1)
    spoilt = X.assign(u=X["u"].mask(X.index == 11, 1e20))
    clean, model = (model_of(name).fit(each, y) for each in (X, spoilt))
    scores = [roc_auc_score(truth, each.predict_proba(new)[:, 1]) for each in (clean, model)]
    assert scores[1] == pytest.approx(scores[0], abs=0.02) and len(model.notes_) == len(clean.notes_) + 1
    with_huge = pd.concat([new, pd.DataFrame({"u": [1e20], "v": [-1e60]})])
    np.testing.assert_allclose(model.predict_proba(with_huge)[:-1], model.predict_proba(new))


@pytest.mark.parametrize("scale", ["standard", "minmax"])
@pytest.mark.parametrize("huge", [[-1e20], [1e9, 1e20, 3e38], [1e20] * 60], ids=len)
@pytest.mark.parametrize(
    "ordinary", [RNG(0).normal(50, 1, 200), np.arange(200) % 9 == 0], ids=["normal", "flag"]
)
def test_huge_cells_leave_the_others_as_they_were_and_keep_their_order(scale, huge, ordinary):
    columns = (ordinary.astype(float), np.append(ordinary, huge))
    alone, cleaned = (
        Preparer(Preparation(scale)).fit_clean(Matrix(x[:, None], x > 0), 0)[:, 0] for x in columns
    )
    np.testing.assert_allclose(cleaned[:200], alone, atol=1e-9)
    assert list(np.argsort(cleaned, kind="stable")) == list(np.argsort(columns[1], kind="stable"))
    assert np.ptp(cleaned) < 4 * np.ptp(alone)


@pytest.mark.parametrize(("strength", "low", "high"), [(0, 0.4, 0.6), (3, 0.75, 1)])
def test_a_column_of_many_categories_keeps_its_signal_and_leaks_none(user, strength, low, high):
    shop = RNG(0).integers(0, 200, 2000)
    y = RNG(1).random(2000) < 1 / (1 + np.exp(1.5 - strength * RNG(2).normal(size=200)[shop]))
    dataset = user.data(shop=[f"s{n:x}z" for n in shop], noise=RNG(3).normal(size=2000), y=y.astype(int))
    user.run(datasets=[dataset], classifiers=["logistic"], max_categories=50)
    assert low < user.mean("auc") < high


def shares(codes, y, **guides):
    """Those of the training rows, and the fitted preparer."""
    preparer = Preparer(Preparation("none", max_categories=2))
    return preparer.fit_clean(Matrix(codes[:, None] * 1.0, y, (codes.max() + 1,), **guides), 0)[
        :, 0
    ], preparer


def test_new_rows_get_the_shares_of_scikit_learns_encoder():
    codes, y, new = (
        RNG(0).integers(0, 9, 200),
        RNG(1).integers(0, 2, 200),
        np.append(np.arange(11), NAN)[:, None],
    )
    peer = TargetEncoder(target_type="continuous", smooth=20).fit(codes[:, None] * 1.0, y)
    np.testing.assert_allclose(shares(codes, y)[1].clean(new), peer.transform(new))


def test_a_rows_share_holds_neither_its_own_label_nor_its_groups():
    ward = np.arange(720) // 8
    y = (ward % 5 == 0).astype(int)
    assert set(shares(np.arange(720), y)[0]) == set(shares(ward, y, groups=ward)[0]) == {y.mean()}
    assert roc_auc_score(y, shares(ward, y)[0]) == 1


def test_a_rows_share_holds_no_label_of_its_own_time_or_a_later_one():
    codes, y, times = RNG(0).integers(0, 9, 500), RNG(1).integers(0, 2, 500), RNG(2).integers(0, 50, 500)
    shuffled = y.copy()
    shuffled[times >= 30] = RNG(3).permutation(y[times >= 30])
    before, after = (shares(codes, each, times=times)[0] for each in (y, shuffled))
    assert (before == after)[times <= 30].all() and (before != after)[times > 40].any()


@pytest.mark.parametrize("size", [1e160, 1e300])
@pytest.mark.parametrize("scale", ["standard", "none"])
def test_values_that_overflow_are_refused_by_their_column(user, size, scale):
    dataset = user.gaussians(mass=size * RNG(0).normal(size=120))
    assert "column 'mass'" in user.refused("run", user.config(datasets=[dataset], scale=scale))


@pytest.mark.parametrize(("size", "scale"), [(1e-200, "standard"), (1e-17, "minmax"), (1e60, "none")])
def test_values_that_are_lost_in_the_arithmetic_are_warned_of(user, size, scale):
    dataset = user.gaussians(mass=size * RNG(1).normal(size=120))
    assert "The values in 'mass'" in user.run("--dry-run", datasets=[dataset], scale=scale).stdout


def test_smote_nc_runs_in_a_pipeline_and_plain_smote_gets_a_note(user):
    pipeline = {
        "import": "imblearn.pipeline.Pipeline",
        "params": {"steps": [["a", "smote-nc"], ["b", "logistic"]]},
    }
    dataset = user.gaussians(colour=["red", "blue", "green"] * 40)
    assert "between the categories" not in user.run(datasets=[dataset], classifiers=[pipeline]).stderr
    assert user.mean("auc") > 0.9
    assert "between the categories" in user.run("--dry-run", datasets=[dataset], resamplers=["smote"]).stdout


def test_a_known_limit_on_rows_is_stated_before_any_fit(user):
    dataset = {"synthetic": {"rows": 20_000, "minority": 500}}
    small = {"name": "elm", "label": "small", "params": {"n_hidden": 10}}
    shown = user.run("--dry-run", datasets=[dataset], classifiers=["elm", small]).stdout
    assert shown.count("elm takes at most") == 1 and "n_hidden" in shown and " 5 fits" in shown
