import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_wine

from imbbench import InputError, load_dataset
from imbbench.data.catalogue import catalogue, suites
from imbbench.data.duplicates import feature_ids
from imbbench.resources import DATASETS


@pytest.mark.parametrize("entry", catalogue().values(), ids=catalogue())
def test_a_dataset_is_what_the_catalogue_says(entry):
    dataset = load_dataset(entry.name)
    X, y = dataset.X, dataset.y
    assert X.shape == (entry.rows, entry.features)
    assert (y.sum(), (1 - y).sum()) == (entry.minority, entry.majority)
    assert (dataset.positive, dataset.origin, dataset.notes) == (entry.minority_class, entry.origin, ())
    assert (X.dtypes == "category").sum() == entry.nominal_features
    assert X.isna().to_numpy().sum() == entry.missing_cells
    assert len(X) - len(np.unique(feature_ids(X) * 2 + y)) == entry.duplicate_rows
    assert np.nansum(X.select_dtypes("float64").to_numpy()) == pytest.approx(entry.numeric_sum, rel=1e-5)


def test_the_catalogue_lists_every_file():
    assert {entry.path for entry in catalogue().values()} == set((DATASETS / "files").iterdir())
    assert len(suites()["all"]) == 110
    assert suites()["ecfcm"] == ["spambase", "ionosphere", "segment0", "glass2"]


def test_floats_equal_the_source_exactly():
    wine, dataset = load_wine(), load_dataset("wine3")
    assert np.array_equal(dataset.X, wine.data)
    assert np.array_equal(dataset.y, wine.target == 2)


def test_options_apply_to_a_bundled_dataset():
    vowel = load_dataset("vowel0", positive="Negative", drop="TT", groups="SpeakerNumber")
    assert (vowel.X.shape[1], vowel.y.sum(), len(set(vowel.groups))) == (11, 898, 15)
    assert len(load_dataset("wisconsin", duplicates="drop").y) == 683 - 234


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("glas2", {}, "Did you mean 'glass2'"),
        ("glass2", {"sheet": "a"}, "`sheet` does not apply"),
        ("glass2", {"dorp": "a"}, "Did you mean 'drop'"),
        ("glass2", {"duplicates": "no"}, "`duplicates`.*'keep'"),
        ("glass2", {"encoding": "rot13"}, "not a text encoding"),
        ("glass2", {"separator": ";;"}, "one character"),
    ],
)
def test_a_wrong_name_or_option_is_explained(name, options, message):
    with pytest.raises(InputError, match=message):
        load_dataset(name, **options)


def test_nothing_heavy_is_imported():
    code = (
        "import sys, imbbench.data.catalogue, imbbench.data.options\n"
        "assert not {'numpy', 'pandas'} & set(sys.modules)\n"
        "imbbench.load_dataset('glass2')\n"
        "assert not {'scipy', 'sklearn', 'openpyxl', 'pyarrow.parquet'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
