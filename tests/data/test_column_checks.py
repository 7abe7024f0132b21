import numpy as np
import pandas as pd
import pytest

from imbbench import load_dataset
from imbbench.data.checks import column_warnings
from imbbench.data.dataset import Dataset

ROWS = 6000
Y = (np.arange(ROWS) < 300).astype(int)
RNG = np.random.default_rng(0)
DAYS = pd.Timestamp("2020-01-01") + pd.to_timedelta(RNG.integers(0, 900, ROWS), unit="D")
NOISE = RNG.standard_normal(ROWS)


def warnings_about(name, values):
    column = pd.Series(values)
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
