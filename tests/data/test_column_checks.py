import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from imbbench import load_dataset
from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics.checks import column_warnings, informative_gaps
from imbbench.data.diagnostics.giveaway import SortedColumns

ROWS = 6000
Y = (np.arange(ROWS) < 300).astype(int)
RNG = np.random.default_rng(0)
DAYS = pd.Timestamp("2020-01-01") + pd.to_timedelta(RNG.integers(0, 900, ROWS), unit="D")
NOISE = RNG.standard_normal(ROWS)


def warnings_about(name, values):
    column = pd.Series(values)
    if column.dtype.kind != "M":
        column = column.astype(float if column.dtype.kind in "iuf" else "category")
    return column_warnings(Dataset("d", pd.DataFrame({name: column}), Y, "yes", "d"))


SUSPECT = {
    "sorted": (np.arange(ROWS) * 7, "an id"),
    "shuffled": (RNG.permutation(ROWS), "an id"),
    "CustomerID": (RNG.choice(10**9, ROWS, replace=False), "an id"),
    "code": ([f"C{row}" for row in range(ROWS)], "an id"),
    "patient_id": (RNG.integers(0, 500, ROWS), "`groups`"),
    "iso": (DAYS.strftime("%Y-%m-%d %H:%M"), "dates"),
    "german": (DAYS.strftime("%d.%m.%Y"), "dates"),
    "spelt": (DAYS.strftime("%b %d, %Y"), "dates"),
    "packed": (DAYS.strftime("%Y%m%d").astype(int), "dates"),
    "signup_date": (RNG.integers(44000, 45000, ROWS), "dates"),
    "comment": ([f"called about bill {row} again" for row in range(ROWS)], "free text"),
    "weight": ([f"{kilos} kg" for kilos in RNG.integers(40, 120, ROWS)], "numbers with text"),
    "price": ([f"EUR {price}" for price in np.arange(ROWS) % 97], "numbers with text"),
    "closed": (DAYS.where(Y == 1), "gives the label away"),
    "opened": (pd.DatetimeIndex([DAYS[0]] * ROWS), "constant"),
    "ones": (np.ones(ROWS), "constant"),
    "ticked": (np.where(NOISE > 0, "x", None), "constant but for missing"),
    "void": (np.full(ROWS, np.nan), "empty"),
    "copy": (np.where(Y, "gone", "here"), "gives the label away"),
    "refund": (NOISE - 20 * Y, "gives the label away"),
    "noisy copy": (np.where(np.arange(ROWS) < 3, 0, Y), "almost perfectly"),
    "middle code": (np.where(Y, 2, RNG.choice([1, 3], ROWS)), "gives the label away"),
    "only if gone": (np.where(Y, NOISE, np.nan), "gives the label away"),
}
ORDINARY = {
    "strong": NOISE + 3 * Y,
    "age": RNG.integers(18, 90, ROWS),
    "paid": RNG.choice(10**7, ROWS, replace=False),
    "year": RNG.integers(1950, 2025, ROWS),
    "rare flag": (np.arange(ROWS) == 4001).astype(int),
    "town": [
        f"town {letter}{number}"
        for letter, number in zip("ab" * 3000, RNG.integers(0, 300, ROWS), strict=True)
    ],
    "shop": [f"shop {number}" for number in np.arange(ROWS) % 40],
    "band": RNG.choice(["10-19", "20-29", "30-39"], ROWS),
}


@pytest.mark.parametrize("name", SUSPECT)
def test_a_suspect_column_gets_one_warning_with_its_name_and_the_remedy(name):
    values, expected = SUSPECT[name]
    (warning,) = warnings_about(name, values)
    assert all(part in warning for part in (repr(name), expected, "`drop`"))


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_column_gets_none(name):
    assert warnings_about(name, ORDINARY[name]) == []


@pytest.mark.parametrize("name", ["glass2", "pima", "abalone19", "page-blocks0", "car-good", "zoo-3"])
def test_ordinary_datasets_get_none(name):
    assert column_warnings(load_dataset(name)) == []


def test_dates_are_advised_to_become_features_and_then_get_no_warning():
    assert "`dates: features`" in warnings_about("day", DAYS.strftime("%Y-%m-%d"))[0]
    assert "`dates: features`" not in warnings_about("hour", DAYS.strftime("%m:%d"))[0]
    assert warnings_about("signup_date", DAYS.where(NOISE > -1)) == []


def test_columns_with_one_fault_share_one_warning():
    X = pd.DataFrame(np.ones((ROWS, 217))).add_prefix("c").assign(x=NOISE, copy=Y * 1.0)
    constant, giveaway = column_warnings(Dataset("d", X, Y, "yes", "d"))
    assert constant.startswith("Each of 217 columns ('c0', 'c1', ")
    assert giveaway.startswith("Column 'copy' gives the label away")


def test_error_shares_equal_those_of_trying_every_rule():
    rng = np.random.default_rng(0)
    y = np.arange(40) < 12
    values = rng.integers(0, rng.integers(2, 60, (50, 1)), (50, 40)) + 3.0 * y
    values[rng.random(values.shape) < 0.1] = np.nan
    is_ordered = np.arange(50) % 3 > 0

    def errors_in(labels):
        return 1 if len(labels) == 1 else min(labels.sum(), (~labels).sum())

    def fewest_errors(column, ordered):
        gaps, known = np.isnan(column), np.unique(column[~np.isnan(column)])
        rules = []
        if not ordered or len(known) + gaps.any() <= 20:
            rules.append(sum(errors_in(y[column == value]) for value in known))
        for cut in [-1, *known] if ordered else []:
            rules += [(((column > cut) == side) != y)[~gaps].sum() for side in (True, False)]
        return min(rules) + errors_in(y[gaps])

    expected = [fewest_errors(*pair) / 12 for pair in zip(values, is_ordered, strict=True)]
    assert SortedColumns(values, y).error_shares(is_ordered).tolist() == expected


def gappy(**shares):
    """Columns that lack the given shares of their positive and of their negative rows."""
    rng = np.random.default_rng(1)
    X = {
        name: np.where(rng.random(ROWS) < np.where(Y, *pair), np.nan, NOISE) for name, pair in shares.items()
    }
    return Dataset("d", pd.DataFrame(X), Y, "yes", "d")


def test_gaps_that_predict_either_class_are_named_clearest_first():
    dataset = gappy(alike=(0.2, 0.2), fewer=(0.1, 0.3), more=(0.6, 0.1), whole=(0, 0), void=(1, 1))
    assert informative_gaps(dataset) == ["more", "fewer"]
    assert informative_gaps(gappy(whole=(0, 0))) == []


def test_gaps_are_held_to_fishers_test_corrected_for_the_columns():
    def named(count, columns):
        X = pd.DataFrame(
            {f"x{number}": np.where(np.arange(ROWS) == 999, np.nan, 1) for number in range(columns)}
        )
        X["x0"] = np.where((np.arange(ROWS) < count) | (np.arange(ROWS) >= ROWS - 57), np.nan, 1)
        return informative_gaps(Dataset("d", X, Y, "yes", "d")) == ["x0"]

    for count in range(7, 17):
        p = 2 * fisher_exact([[count, 300 - count], [57, 5700 - 57]], alternative="greater").pvalue
        assert (named(count, 1), named(count, 30)) == (p < 0.01, p < 0.01 / 30)
