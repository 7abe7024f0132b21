import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

from imbbench import load_dataset
from imbbench.data.dataset import Dataset
from imbbench.data.diagnostics import difficulty
from imbbench.data.diagnostics.difficulty import HVDM, measure_difficulty, minority_classes, row_types
from imbbench.data.sources.catalogue import catalogue
from imbbench.data.sources.synthetic import make_dataset
from imbbench.terms import ROW_TYPES
from tests.analysis.stored import unwrapped


def dataset_of(y, **columns):
    return Dataset("d", pd.DataFrame(columns), np.asarray(y), "1", "d")


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ("111111", "safe"),
        ("111110", "safe"),
        ("111100", "borderline"),
        ("111000", "borderline"),
        ("110000", "rare"),
        ("100001", "rare"),
        ("100000", "outlying"),
        # The first row's five neighbours hold one of its class, which has another beside it.
        ("1000011", "borderline"),
    ],
)
def test_the_type_of_the_first_row_on_a_line(classes, expected):
    y = np.array(list(classes), dtype=int)
    distance, first = HVDM(pd.DataFrame({"x": np.arange(len(y), dtype=float)}), y), np.array([0])
    (position,) = row_types(first, distance.nearest(first, 5), y, distance)
    assert ROW_TYPES[position] == expected


def test_the_distance_by_hand():
    """x has a standard deviation of 1. Red rows are all of class 0, and blue ones half of each class."""
    X = pd.DataFrame(
        {
            "x": [1, 3, 1, 3, np.nan, np.nan],
            "colour": pd.Categorical(["red", "red", "blue", "blue", None, "red"]),
            "constant": 7.0,
        }
    )
    squared = HVDM(X, np.array([0, 0, 0, 1, 1, 0])).squared(np.array([0, 4]))
    assert squared[0] == pytest.approx([0, 0.25, 0.5, 0.75, 2, 1])
    assert squared[1] == pytest.approx([2] * 6)


@pytest.mark.parametrize(("name", "n3"), [("pima", 225 / 768), ("vehicle0", 50 / 846), ("ecoli3", 34 / 336)])
def test_the_overlap_is_n3_on_the_minority_rows(name, n3):
    """`n3` is what problexity 0.5.11 gives for all the rows, on standardised columns."""
    dataset = load_dataset(name)
    X, y = dataset.X.to_numpy(), dataset.y
    assert np.mean(y[HVDM(dataset.X, y).nearest(np.arange(len(y)), 1)[:, 0]] != y) == pytest.approx(n3)
    nearest = NearestNeighbors(n_neighbors=1).fit(X / X.std(axis=0)).kneighbors(return_distance=False)[:, 0]
    assert measure_difficulty(dataset).overlap == pytest.approx(np.mean(y[nearest][y == 1] == 0))


@pytest.mark.parametrize("name", ["haberman", "car-good", "abalone9-18", "glass", "soybean"])
def test_the_catalogue_holds_what_the_rows_give(name):
    measured, entry = measure_difficulty(load_dataset(name)), catalogue()[name]
    assert (*measured.shares, measured.overlap) == pytest.approx((*entry.row_types, entry.overlap), abs=1e-4)


@pytest.mark.parametrize(
    ("sizes", "expected"), [([9, 1], [1]), ([1, 9], [0]), ([10, 6, 4, 1], [2, 3]), ([5, 5, 5], [0, 1, 2])]
)
def test_the_minority_is_the_classes_smaller_than_the_mean(sizes, expected):
    assert minority_classes(np.repeat(range(len(sizes)), sizes)).tolist() == expected


def test_units_dates_and_a_column_of_names_change_nothing():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1], [90, 30])
    x, days = rng.normal(y), rng.integers(0, 1000, 120)
    plain = measure_difficulty(dataset_of(y, x=x, days=days.astype(float)))
    names = pd.Categorical(map(str, range(120)))
    other = measure_difficulty(dataset_of(y, x=x * 1e300, days=pd.to_datetime(days, unit="D"), name=names))
    assert other == plain._replace(ignored_columns=["name"])
    assert measure_difficulty(dataset_of(y, name=names)) is None


def test_tied_rows_are_not_taken_in_the_files_order():
    """Otherwise, the minority rows at the top of a file would all be each other's neighbours."""
    y = np.repeat([1, 0], [20, 980])
    assert measure_difficulty(dataset_of(y, x=np.zeros(1000))).shares[0] == 0


def test_a_sample_of_a_large_table_gives_about_the_same_shares(monkeypatch):
    dataset = make_dataset("d", rows=4000, features=2, minority=1000, separation=1.5, seed=0)
    monkeypatch.setattr(difficulty, "_MOST_WORK", 1)
    sampled, whole = measure_difficulty(dataset), measure_difficulty(dataset, every_row=True)
    assert (sampled.judged, whole.judged) == (200, 1000)
    assert sampled.shares == pytest.approx(whole.shares, abs=0.07)


def test_the_command_gives_the_shares_for_a_suite_a_dataset_and_a_file(user):
    assert "pima 30% 56% 5% 9% 46%" in unwrapped(user("datasets", "keel").stdout)
    assert "30% safe, 56% borderline, 5% rare, 9% outlying" in user("datasets", "pima").stdout
    user.gaussians(shift=50, labels=("no", "yes"))
    said = unwrapped(user("datasets", "d.csv").stdout)
    assert "Of the 30 rows of 'yes', 100% are safe" in said
    assert "The overlap is 0%" in said
