"""The option `test`: a second file as the one split."""

import numpy as np
import pandas as pd
import pytest

from imbbench import InputError, load_dataset
from imbbench.data.new_rows import conform_frame

TRAIN = "day,x,city,y\n2024-01-01,1.5,Paris,no\n2024-01-02,2,Rome,yes\n2024-01-03,3,Rome,no\n"
TEST = "y;city;x;day\nYes.;Oslo;4,5;2024-01-03\n;Lima;5;2024-01-05\nyes;PARIS;;2024-01-06\nno;oslo;7;2024-01-07\n"


@pytest.fixture
def split(tmp_path, load):
    def split(test=TEST, train=TRAIN, **options):
        path = tmp_path / "test.csv"
        path.write_bytes(test if isinstance(test, bytes) else test.encode())
        return load(train, test=path, **{"time": "day"} | options)

    return split


def test_both_files_rows_are_read_with_the_training_files_types_and_labels(split):
    data = split()
    ((train, test),) = data.partitions
    assert (train.tolist(), test.tolist(), data.has_test_file) == ([0, 1, 2], [3, 4, 5], True)
    assert (data.y.tolist(), data.classes) == ([0, 1, 0, 1, 1, 0], ("no", "yes"))
    assert data.rows.tolist() == [0, 1, 2, 0, 2, 3]
    np.testing.assert_array_equal(data.X["x"], [1.5, 2, 3, 4.5, np.nan, 7])
    assert data.X["city"].cat.categories.tolist() == ["Paris", "Rome", "Oslo"]
    assert data.X["city"].cat.codes.tolist() == [0, 1, 1, 2, 0, 2]
    assert pd.to_datetime(data.times, unit="us").day.tolist() == [1, 2, 3, 3, 6, 7]
    assert "1 row without a label" in data.notes[0]
    assert "1 in 'city' (such as 'Oslo')" in data.notes[1]
    pd.testing.assert_frame_equal(conform_frame(data.schema, data.X)[0], data.X)


def test_the_test_file_may_have_another_format(split):
    days = pd.to_datetime(["2024-02-01", "2024-02-02"])
    frame = pd.DataFrame({"day": days, "x": [1, 2], "city": ["Rome"] * 2, "y": [1.0, 0.0]})
    data = split(frame.to_parquet(), TRAIN.replace("no", "0").replace("yes", "1"))
    assert (data.y[3:].tolist(), data.times[3:].tolist()) == ([1, 0], days.as_unit("us").asi8.tolist())


def test_the_training_file_settles_the_order_of_day_and_month(split):
    data = split("day,x,y\n01/02/2024,1,a\n02/02/2024,1,b\n", "day,x,y\n13/01/2024,1,a\n14/01/2024,1,b\n")
    assert pd.to_datetime(data.times, unit="us").month.tolist() == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("test", "options", "message"),
    [
        (TEST.replace("01-06", "01-02"), {}, r"table.csv, row 4.* is later than row 4 of .*test.csv"),
        (TEST.replace("2024-01-", ""), {}, "'03' is not a date"),
        (TEST.replace("no;", "nope;"), {}, "row 5, column 'y': the training file has no label 'nope'"),
        (TEST.replace("no;", "yes;"), {}, "needs two classes"),
        (TEST.replace("y;", "z;", 1), {}, "no column 'y'.*imbbench predict"),
        (TEST.replace("city", "town"), {}, "cannot be found: 'city'"),
        (TEST.replace(";7;", ";many;"), {}, "test.csv, row 5, column 'x': 'many'"),
        (TEST, {"groups": "city"}, "`groups` and `duplicates` cannot apply"),
        (TEST, {"duplicates": "drop"}, "`groups` and `duplicates` cannot apply"),
    ],
    ids=range(9),
)
def test_a_test_file_that_does_not_fit_is_refused(split, test, options, message):
    with pytest.raises(InputError, match=message):
        split(test, **options)


def test_a_test_file_needs_another_file_to_train_on(tmp_path, refusal):
    assert "is the training file" in refusal(TRAIN, test=tmp_path / "table.csv")
    assert "no such file" in refusal(TRAIN, test=tmp_path / "absent.csv")
    with pytest.raises(InputError, match="goes only with a training file"):
        load_dataset("glass2", test=tmp_path / "table.csv")
