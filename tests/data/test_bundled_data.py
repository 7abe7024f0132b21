import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_wine

from imbbench import InputError, load_dataset
from imbbench.data.diagnostics.duplicates import feature_ids
from imbbench.data.sources.catalogue import catalogue, suites
from imbbench.resources import DATASETS


@pytest.mark.parametrize("entry", catalogue().values(), ids=catalogue())
def test_a_dataset_is_what_the_catalogue_says(entry):
    # The speakers of `vowel0` become its groups. No other column is left out, or taken to hold a run of nines.
    dataset = load_dataset(entry.name, duplicates="keep", keep="*" if "vowel0" in entry.name else ())
    X, y = dataset.X, dataset.y
    assert X.shape == (entry.rows, entry.features)
    sizes = np.bincount(y).tolist()
    assert (sizes[-1], sizes[0], len(sizes)) == (entry.minority, entry.majority, entry.classes)
    if entry.classes > 2:
        assert list(zip(dataset.classes, sizes, strict=True)) == list(entry.class_sizes.items())
    assert (dataset.positive, dataset.origin, dataset.notes) == (entry.minority_class, entry.origin, ())
    assert (X.dtypes == "category").sum() == entry.nominal_features
    assert X.isna().to_numpy().sum() == entry.missing_cells
    assert len(X) - len(np.unique(feature_ids(X) * entry.classes + y)) == entry.duplicate_rows
    assert np.nansum(X.select_dtypes("float64").to_numpy()) == pytest.approx(entry.numeric_sum, rel=1e-5)


def test_the_catalogue_lists_every_file():
    assert {entry.path for entry in catalogue().values() if not entry.needs_extra} == set(
        (DATASETS / "files").iterdir()
    )
    assert len(suites()["all"]) == 110
    assert suites()["ecfcm"] == ["spambase", "ionosphere", "segment0", "glass2"]


def test_no_suite_of_two_class_sets_has_a_multi_class_set():
    members = suites()
    several, _ = members.pop("multi-class"), members.pop("large")
    assert several == [name for name, entry in catalogue().items() if entry.classes > 2]
    assert (len(several), len(members["keel"])) == (25, 100)
    assert not set(several) & set().union(*members.values())


def test_sets_from_one_study_share_their_origin():
    def study(entry):
        colour = re.search("-red|-white", entry.name)
        return re.split(r" \(\D|,", entry.credit.replace("Statlog (", ""))[0].rstrip(")"), colour and colour[
            0
        ]

    origins = {study(catalogue()[name]): catalogue()[name].origin for name in suites()["all"]}
    shared = [entry for name in suites()["multi-class"] if study(entry := catalogue()[name]) in origins]
    assert len(shared) == 16
    assert [entry.origin for entry in shared] == [origins[study(entry)] for entry in shared]


def test_one_class_of_glass_against_the_rest_is_the_two_class_set():
    whole, cut = load_dataset("glass", positive=7), load_dataset("glass7")
    assert whole.X.equals(cut.X)
    assert np.array_equal(whole.y, cut.y)


def test_wine_has_the_rows_of_scikit_learns_copy_in_another_order():
    wine, dataset = load_wine(), load_dataset("wine")
    labels = [int(dataset.classes[code]) - 1 for code in dataset.y]
    ours, theirs = np.column_stack([dataset.X, labels]), np.column_stack([wine.data, wine.target])
    assert sorted(ours.tolist()) == sorted(theirs.tolist())
    assert list(dataset.X.columns) == wine.feature_names


def test_codes_stored_as_numbers_can_be_read_as_categories():
    assert list(load_dataset("cleveland", nominal="Thal").X["Thal"].cat.categories) == ["3", "6", "7"]


def test_the_command_lists_and_describes_the_multi_class_sets(user):
    listed = user("datasets").stdout
    assert "25 datasets with three or more classes" in listed
    assert re.search(r"^glass +214 +6 +9 +8\.4 +9 +multi-class", listed, re.MULTILINE)
    assert "multi-class" not in user("datasets", "all").stdout
    assert "178 in 3 classes: '2' (71), '1' (59), '3' (48)" in user("datasets", "Wine").stdout


def test_a_users_file_comes_before_a_multi_class_set_of_its_name(user):
    for name in ("car", "glass2"):
        user.write(name, "size,sold\n1,no\n2,no\n3,yes\n")
    assert load_dataset("car").classes == ("no", "yes")
    assert "3 rows" in user("datasets", "car").stdout
    assert "3 rows" in user("datasets", "Car", "--positive", "no").stdout
    assert len(load_dataset("glass2").y) == 214


def test_a_folder_comes_first_only_if_it_holds_partitions(user):
    folder = Path("wine")
    folder.mkdir()
    assert len(load_dataset("wine").y) == 178
    header = "@relation wine\n@attribute x real\n@attribute class {a, b}\n@data\n"
    halves = ["1, a\n2, a\n3, b\n", "4, a\n5, a\n6, b\n"]
    for fold in (1, 2):
        (folder / f"wine-2-{fold}tra.dat").write_text(header + halves[fold - 1])
        (folder / f"wine-2-{fold}tst.dat").write_text(header + halves[2 - fold])
    assert len(load_dataset("wine").partitions) == 2
    assert "2 folds" in user("datasets", "wine").stdout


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
        "import sys, imbbench.data.sources.catalogue, imbbench.data.options\n"
        "assert not {'numpy', 'pandas'} & set(sys.modules)\n"
        "imbbench.load_dataset('glass2')\n"
        "assert not {'scipy', 'sklearn', 'openpyxl', 'pyarrow.parquet'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
