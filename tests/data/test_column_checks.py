import re

import numpy as np
import pandas as pd
import pytest

from imbbench import load_dataset
from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics.checks import column_warnings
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
    "code": ([f"C{row % 4000}" for row in range(ROWS)], "an id"),
    "hour": (DAYS.strftime("%m:%d"), "times"),
    "packed": (DAYS.strftime("%Y%m%d").astype(int), "dates"),
    "signup_date": (RNG.integers(44000, 45000, ROWS), "dates"),
    "weight": ([f"{kilos} kg" for kilos in RNG.integers(40, 120, ROWS)], "numbers with text"),
    "price": ([f"EUR {price}" for price in np.arange(ROWS) % 97], "numbers with text"),
    "closed": (DAYS.where(Y == 1), "gives the label away"),
    "opened": (pd.DatetimeIndex([DAYS[0]] * ROWS), "constant"),
    "ones": (np.ones(ROWS), "constant"),
    "void": (np.full(ROWS, np.nan), "empty"),
    "copy": (np.where(Y, "gone", "here"), "gives the label away"),
    "refund": (NOISE - 20 * Y, "gives the label away"),
    "noisy copy": (np.where(np.arange(ROWS) < 3, 0, Y), "almost perfectly"),
    "middle code": (np.where(Y, 2, RNG.choice([1, 3], ROWS)), "gives the label away"),
    "only if gone": (np.where(Y, NOISE, np.nan), "gives the label away"),
}
ORDINARY = {
    "ticked": np.where(NOISE > 0, "x", None),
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


def test_parsed_dates_get_no_warning():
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


def flag_warnings(marked):
    """Four flags that share so many of the 300 positive rows, among flags that mark rows of both classes."""
    row = np.arange(ROWS)
    flags = {f"kind {k}": ((row < marked) & (row % 4 == k)) * 1.0 for k in range(4)}
    flags["kind 3"] = pd.Categorical(np.where(flags["kind 3"], "failed", "ok"))
    X = pd.DataFrame(flags | {"night": (NOISE > 0) * 1.0, "hot": (NOISE + 3 * Y > 2.5) * 1.0})
    return column_warnings(Dataset("d", X, Y, "yes", "d"))


def test_flags_that_together_mark_nearly_all_positive_rows_are_named():
    (warning,) = flag_warnings(291)
    assert re.findall(r"'(.+?)'", warning) == ["kind 0", "kind 1", "kind 2", "kind 3"]
    assert "291 of the 300" in warning
    assert flag_warnings(150) == []
