"""A schema gives any DataFrame the form that training saw."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from imbbench import InputError, load_dataset
from imbbench.data.features import describe_frame
from imbbench.data.new_rows import conform_frame
from imbbench.data.schema import Schema

MESSY = """\
Amount ,share,city,zip,ok,children,bread,paid,day,y
"1,200.50",5%,Paris,007,true,0,t,-999,31/01/2024,no
3.25,10%,PARIS ,010,false,3+,?,2,01/02/2024,yes
,2.5%,None,010,true,1,t,3,,no
-,0%,Köln,1.10,true,2,,4,03/02/2024,no
"""
OPTIONS = {"nominal": ["zip", "ok"], "missing": -999, "dates": "features"}
# As the first release that saved models wrote it. Never change this text.
FORMAT_1 = """{"format": 1, "missing": ["-999"], "decimal": ",", "target": "y", "columns": [
{"name": "x", "kind": "number", "categories": [], "as_written": false, "is_flag": false, "had_gaps": false,
 "date_order": null},
{"name": "c", "kind": "category", "categories": ["(absent)", "t"], "as_written": true, "is_flag": true,
 "had_gaps": false, "date_order": null},
{"name": "d", "kind": "date", "categories": [], "as_written": false, "is_flag": false, "had_gaps": false,
 "date_order": "day-first"}]}"""


@pytest.fixture
def data(load):
    return load(MESSY, **OPTIONS)


@pytest.mark.parametrize("how", [{}, {"dtype": str, "keep_default_na": False}, {"dtype_backend": "pyarrow"}])
def test_what_pandas_reads_from_the_training_file_conforms_to_the_dataset(data, how):
    frame = pd.read_csv(io.StringIO(MESSY), **how)
    features, tally = conform_frame(data.schema, frame[frame.columns[::-1]])
    assert_frame_equal(features, data.X, check_exact=True)
    assert (tally.unseen, tally.gaps) == ({}, {"Amount": 2, "paid": 1, "day": 1})


def test_the_dataset_itself_is_unchanged(data):
    for dataset in (data, load_dataset("abalone19")):
        for schema in (dataset.schema, describe_frame(dataset.X)):
            assert_frame_equal(conform_frame(schema, dataset.X)[0], dataset.X, check_exact=True)
            assert_frame_equal(conform_frame(schema, dataset.X.iloc[[3, 1]])[0], dataset.X.iloc[[3, 1]])


def test_unseen_values_share_one_last_category_that_is_no_gap(load):
    schema = load("c,y\na,p\nb,n\n,n\n").schema
    features, tally = conform_frame(schema, pd.DataFrame({"c": ["z", None, "B", "q"]}))
    assert features["c"].cat.categories.tolist() == ["a", "b", "(unseen)"]
    assert features["c"].cat.codes.tolist() == [2, -1, 1, 2]
    assert (tally.unseen, tally.gaps) == ({"c": 2}, {"c": 1})
    assert_frame_equal(conform_frame(schema, features)[0], features)


def test_a_plain_frame_has_a_schema():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None, 3], dtype="Int64"),
            "word": ["b", "a", None],
            "ok": [True, False, True],
            "level": pd.Categorical(["low", "high", "low"], ["low", "high"]),
            "code": pd.Categorical([2, 1, 2]),
            "at": pd.to_datetime(["2024-01-01 01:00+01:00", None, "2024-01-03 01:00+01:00"]),
        }
    )
    features = conform_frame(describe_frame(frame), frame)[0]
    np.testing.assert_array_equal(features["0"], [1, np.nan, 3])
    codes = [features[name].cat.codes.tolist() for name in ("word", "ok", "level", "code")]
    assert codes == [[1, 0, -1], [1, 0, 1], [0, 1, 0], [1, 0, 1]]
    assert features["at"].tolist() == [pd.Timestamp("2024-01-01"), pd.NaT, pd.Timestamp("2024-01-03")]


def test_a_schema_survives_json(data):
    described = data.schema.to_dict()
    assert json.loads(json.dumps(described)) == described
    assert Schema.from_dict(described) == data.schema


def test_the_first_saved_format_still_opens():
    frame = pd.DataFrame({"x": ["1,500", "-999"], "c": ["t", None], "d": ["01/02/2024", "02/02/2024"]})
    features = conform_frame(Schema.from_dict(json.loads(FORMAT_1)), frame)[0]
    np.testing.assert_array_equal(features["x"], [1.5, np.nan])
    assert (features["c"].tolist(), features["d"].dt.month.tolist()) == (["t", "(absent)"], [2, 2])


@pytest.mark.parametrize(("change", "message"), [({"format": 3}, "Upgrade"), ({"columns": [{}]}, "damaged")])
def test_a_later_or_damaged_schema_is_refused(data, change, message):
    with pytest.raises(InputError, match=message):
        Schema.from_dict(data.schema.to_dict() | change)


def test_all_missing_columns_are_named_at_once(data):
    with pytest.raises(InputError, match=r"2 needed columns .*: 'share', 'day'\."):
        conform_frame(data.schema, data.X.drop(columns=["day", "share"]))


@pytest.mark.parametrize("cell", ["lots", "2\x003"])
def test_text_in_a_numeric_column_is_refused_with_its_place(data, cell):
    frame = data.X.assign(paid=[5, 6, cell, 4]).set_axis(list("abcd"))
    with pytest.raises(InputError, match=r"row c, column 'paid': .* is not a number"):
        conform_frame(data.schema, frame)
