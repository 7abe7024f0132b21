import numpy as np
import pytest

from imbbench import InputError, load_dataset

HEADER = "@relation d\n@attribute x real [0, 9]\n@attribute Class {positive, negative}\n@data\n"


def write_folds(folder, folds):
    """A fold is the x values of its training file and of its test file. Values below 3 are positive."""
    for number, fold in enumerate(folds, 1):
        for role, values in zip(["tra", "tst"], fold, strict=True):
            rows = "".join(f"{x}, {'positive' if x < 3 else 'negative'}\n" for x in values)
            (folder / f"d-{len(folds)}-{number}{role}.dat").write_text(HEADER + rows)
    return folder


def values_of(dataset):
    x = dataset.X["x"].to_numpy()
    assert np.array_equal(dataset.y, x < 3)
    return [(x[train].tolist(), x[test].tolist()) for train, test in dataset.partitions]


def test_sound_folds_test_each_copy_of_a_row_once(tmp_path):
    folds = [([7, 2, 5, 5], [1, 5]), ([5, 1, 5, 7], [5, 2.0]), ([1, 5, 2, 5], [7, 5])]
    dataset = load_dataset(write_folds(tmp_path, folds))
    assert values_of(dataset) == folds
    assert sorted(dataset.X["x"]) == [1, 2, 5, 5, 5, 7]
    assert sorted(np.concatenate([test for _, test in dataset.partitions])) == list(range(6))
    assert all(sorted([*train, *test]) == list(range(6)) for train, test in dataset.partitions)


def test_a_faulty_fold_is_reproduced_without_inventing_rows(tmp_path):
    folds = [([2, 6, 7], [6, 1]), ([1, 5, 7], [2, 6])]
    dataset = load_dataset(write_folds(tmp_path, folds))
    assert values_of(dataset) == folds
    assert len(dataset.y) == 5
    assert len(np.intersect1d(*dataset.partitions[0])) == 1


def test_ten_folds_keep_their_order(tmp_path):
    folds = [([x for x in range(10) if x != held], [held]) for held in range(10)]
    assert values_of(load_dataset(write_folds(tmp_path, folds))) == folds


def test_rows_without_a_label_leave_every_fold(tmp_path):
    folds = [([9, 1, 5], [2, 6, 7]), ([2, 6, 7], [9, 1, 5])]
    for path in write_folds(tmp_path, folds).iterdir():
        path.write_text(path.read_text().replace("9, negative", "9, ?"))
    assert values_of(load_dataset(tmp_path)) == [([1, 5], [2, 6, 7]), ([2, 6, 7], [1, 5])]


@pytest.mark.parametrize(
    ("spoil", "options", "message"),
    [
        (lambda folder: None, {"duplicates": "drop"}, "cannot apply"),
        (lambda folder: None, {"groups": "x"}, "cannot apply"),
        (lambda folder: [path.unlink() for path in folder.glob("*-2t*")], {}, "lacks d-2-2tra.dat, d-2-2tst"),
        (lambda folder: [path.unlink() for path in folder.iterdir()], {}, "no files like"),
        (lambda folder: (folder / "d-10-1tra.dat").touch(), {}, "several partitions"),
        (lambda folder: (folder / "d-2-2tst.dat").write_text(HEADER), {}, "2tst.dat: .* no rows"),
        (
            lambda folder: (folder / "d-2-2tst.dat").write_text(
                HEADER.replace(" x ", " z ") + "1,positive\n"
            ),
            {},
            "differ",
        ),
    ],
)
def test_unusable_folders_are_refused(tmp_path, spoil, options, message):
    spoil(write_folds(tmp_path, [([1, 5], [2, 6]), ([2, 6], [1, 5])]))
    with pytest.raises(InputError, match=message):
        load_dataset(tmp_path, **options)
