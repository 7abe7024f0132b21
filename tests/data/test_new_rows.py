"""A file of new rows is read as the training file was."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from imbbench import InputError, load_dataset
from imbbench.data.new_rows import Tally, read_new_rows
from imbbench.data.options import ReadOptions
from tests.data.samples import BODY, CLEAN, FORMATS, FRAME, GERMAN, SAID_ALOUD, SAME, X, workbook

NAMES = "age,income,city,member\n"
EVERY_FILE = [
    *((text, "t.csv", {}) for text in SAME.values()),
    *((text, "t.csv", {}) for text, _ in SAID_ALOUD.values()),
    *FORMATS,
    (BODY, "t.csv", {"drop": 1}),
    ("+1 1:0.5 3:2\n-1 2:1\n-1\n", "t.svm", {}),
    ("a,b,y\nt,?,p\n?,1,n\nt,,n\n", "t.csv", {}),
    ("size,y\n1,no\n,yes\n3,no\n", "t.csv", {}),
    ("grade,x,y\nGood,1,no\nPoor,2,yes\nGood,3,no\nAverage,4,no\n", "t.csv", {}),
    ("zip,n,y\n007,0,a\n7,3+,b\nNA,1,b\n", "t.csv", {"nominal": "zip"}),
    ("on,x,y\n31/01/2024,1,a\n01/02/2024,2,b\n,3,b\n", "t.csv", {"dates": "features"}),
]


@pytest.fixture(scope="module")
def clean_schema():
    return load_dataset(FRAME).schema


@pytest.fixture
def read(tmp_path, clean_schema):
    """The features, kept columns and tally of a file. It was trained on `CLEAN` unless `schema` is given."""

    def read(content, name="new.csv", schema=None, keep=(), chunk_size=None, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        schema = schema or clean_schema
        chunks = list(read_new_rows(path, schema, ReadOptions(**options), keep, chunk_size))
        assert all(len(chunk.features) <= (chunk_size or np.inf) for chunk in chunks)
        return (
            pd.concat([chunk.features for chunk in chunks]),
            pd.concat([chunk.kept for chunk in chunks]),
            sum((chunk.tally for chunk in chunks), Tally()),
        )

    return read


@pytest.mark.parametrize(("content", "name", "options"), EVERY_FILE, ids=range(len(EVERY_FILE)))
def test_the_training_file_reads_as_the_dataset(load, read, content, name, options):
    data = load(content, name, **options)
    features = read(content, name, data.schema, chunk_size=5, **options)[0]
    assert len(features) == len(data.y) + (2 if "without a label" in " ".join(data.notes) else 0)
    labelled = features.iloc[data.rows].reset_index(drop=True)
    assert_frame_equal(labelled.astype(object), data.X.astype(object), check_exact=True)


@pytest.mark.parametrize(("content", "name", "options"), FORMATS, ids=range(len(FORMATS)))
def test_the_training_files_format_does_not_matter(clean_schema, read, content, name, options):
    german = replace(clean_schema, decimal=",")
    assert_frame_equal(read(content, name, german, **options)[0], X, check_exact=True)


def test_floats_keep_every_digit(load, read):
    values = np.random.default_rng(0).standard_normal(500) * 10.0 ** np.arange(-250, 250)
    text = pd.DataFrame({"x": values, "y": np.arange(500) % 5 == 0}).to_csv(index=False)
    assert read(text, schema=load(text).schema)[0]["x"].tolist() == values.tolist()


def test_columns_may_come_in_any_order_and_case_among_others(read):
    frame = FRAME[["member", "city", "income", "age"]].rename(columns=str.upper).assign(a=1, b=2)
    assert_frame_equal(read(frame.to_csv(header=[*frame.columns[:4], "note", "note"]))[0], X)


@pytest.mark.parametrize(
    "row", ["31,1200.5,Köln,True", ",,,", ",,Paris,", "31,,,", ",,Average,", "?,NA,?,NA"]
)
@pytest.mark.parametrize("before", [0, 2])
def test_a_single_or_last_row_keeps_its_place_and_types(read, row, before):
    features = read(NAMES + "1,2,Paris,True\n" * before + row + "\n")[0]
    assert features.index.tolist() == list(range(before + 1))
    assert features.dtypes.astype(str).tolist() == ["float64", "float64", "category", "category"]


def test_a_blank_line_is_a_gap_in_a_file_of_one_column(load, read):
    features = read("size\n1\n\n3,5\n\n", schema=load("size,y\n1,a\n2,b\n3,b\n").schema)[0]
    np.testing.assert_array_equal(features["size"], [1, np.nan, 3.5])


def test_unseen_categories_and_gaps_are_counted_over_chunks(read):
    tally = read(NAMES + "1,,Rome,True\n2,,PARIS,\n3,4,Oslo,true\n", chunk_size=1)[2]
    assert (tally.rows, tally.unseen, tally.gaps) == (3, {"city": 2}, {"income": 2, "member": 1})
    assert tally.sentences() == [
        "The training rows did not have the category of 2 cells: 2 in 'city' (such as 'Rome').",
        "There is no value in 3 cells: 2 in 'income', 1 in 'member'.",
    ]


def test_rows_without_any_value_are_kept_aloud(read):
    tally = read(NAMES + ",,,\n1,2,Paris,True\n\n,,,\n", chunk_size=1)[2]
    assert (tally.rows, tally.empty_rows) == (3, 2)
    assert tally.sentences()[-1].startswith("Every feature is empty in 2 rows.")


def test_kept_columns_are_the_text_in_the_file(read):
    text = "id,age,income,city,member\n007,1,1.50,paris,True\nNA,2,,Köln,True\n"
    assert read(text, keep=["ID", "income"])[1].to_dict("list") == {
        "ID": ["007", "NA"],
        "income": ["1.50", ""],
    }
    ids = pd.array([2**60 + 1, *[None] * 7], dtype="Int64")
    assert read(FRAME.assign(id=ids).to_parquet(), keep=["id"])[1]["id"].tolist()[:2] == [str(2**60 + 1), ""]


def test_a_code_that_excel_made_a_number_finds_its_category(load, read):
    schema = load("zip,y\n007,a\n010,b\n010,b\n", nominal="zip").schema
    assert read(workbook(data=[["zip"], [10], [7]]), "n.xlsx", schema)[0]["zip"].tolist() == ["010", "007"]


def test_libsvm_rows_need_not_mention_every_feature(load, read):
    schema = load("1 1:5 3:2\n0 2:1\n0 1:1\n", "t.svm").schema
    assert read("0 1:7\n", "n.svm", schema)[0].to_numpy().tolist() == [[7, 0, 0]]


def test_an_ambiguous_number_follows_the_training_file_aloud(load, read):
    features, _, tally = read("age;income;city;member\n1;1.200;Paris;True\n", schema=load(GERMAN).schema)
    assert features["income"].tolist() == [1200]
    assert "training file's decimal mark" in tally.sentences()[0]
    with pytest.raises(InputError, match="`decimal`"):
        read("x;z\n1.200;1\n", schema=load("x,y\n1,a\n2,b\n3,b\n").schema)


ROWS = "1,2,Paris,True\n" * 300


@pytest.mark.parametrize(
    ("content", "keep", "message"),
    [
        ("age,town\n1,Paris\n", (), "3 needed columns .*'income', 'city', 'member'.*'town'"),
        (BODY, (), "4 needed columns"),
        (NAMES + ROWS + "3,lots,Paris,True\n", (), "row 302, column 'income': 'lots' is not a number"),
        (NAMES + ROWS + "3,Paris,True\n" + ROWS, (), "row 302: the row has 3 cells"),
        (NAMES + ROWS + "3,1,200,Paris,True\n", (), "row 302: there are 5 cells"),
        (NAMES + ROWS + '3,1,Paris,"True\n' + ROWS, (), "row 302: a quote"),
        (NAMES + "2\x003,1,Paris,True\n", (), "line 2: a cell holds a NUL"),
        ("age," + NAMES + "1,1,2,Paris,True\n", (), "several columns are named 'age'"),
        (NAMES + ROWS, ["citty"], "`keep` names 'citty', which is no column. Did you mean 'city'"),
        (NAMES, (), "no rows"),
        ("", (), "empty"),
        (CLEAN.encode("cp1252"), (), "`encoding`"),
        (FRAME.assign(age=[[1]] * 8).to_parquet(), (), "column 'age'"),
    ],
    ids=lambda value: value if isinstance(value, str) and 8 < len(value) < 70 and "\n" not in value else "",
)
def test_a_faulty_file_is_refused_with_the_place_and_cause(read, content, keep, message):
    with pytest.raises(InputError, match=f"new.csv.*{message}"):
        read(content, keep=keep, chunk_size=100)
