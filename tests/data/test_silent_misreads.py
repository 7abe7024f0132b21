"""Cells that have a wrong reading close at hand, in training and in new rows."""

import datetime
import json
import re

import numpy as np
import pandas as pd
import pytest

from imbbench import InputError
from imbbench.cli.reading_options import given_options
from imbbench.data.new_rows import conform_frame, read_new_rows
from imbbench.data.schema import Schema
from tests.data.samples import CLEAN, assert_clean, sheet_rows, workbook, zipped


def column(*cells):
    return "x,y\n" + "".join(f'"{cell}",{"ab"[row > 0]}\n' for row, cell in enumerate(cells))


@pytest.fixture
def predict(tmp_path, load):
    """The features of new rows after training on another text, with the notes in `attrs`."""

    def predict(trained, new, chunk_size=None, **options):
        (path := tmp_path / "new.csv").write_text(new)
        chunks = list(read_new_rows(path, load(trained, **options).schema, chunk_size=chunk_size))
        features = pd.concat([chunk.features for chunk in chunks])
        features.attrs["notes"] = " ".join(note for chunk in chunks for note in chunk.tally.notes)
        return features

    return predict


@pytest.mark.parametrize(
    ("cells", "gaps"),
    [
        ((48, 52, 50, -999), [-999]),
        ((0, 250_000, 31_000, -999), [-999]),
        ((0.8, 1.1, 1.3, 999_999_999), [999_999_999]),
        ((1, 2, 5, 99, 99, 999.9), [99, 999.9]),
        ((0, 41_310, 5_000, 99_999), []),
        ((19.99, 250, 999, 1_200), []),
        ((-400, 12, 300, -999), []),
        ((0, 3, 12, 99), []),
        ((0, 0, 999, 999), []),
        ((1, 2, 3, 1e20), []),
    ],
)
def test_only_a_run_of_nines_far_outside_the_rest_is_a_gap(load, cells, gaps):
    data = load(column(*cells))
    np.testing.assert_array_equal(data.X["x"], [np.nan if cell in gaps else cell for cell in cells])
    assert any("`keep`" in note and "nines" in note for note in data.notes) == bool(gaps)
    assert load(column(*cells), keep="X").X["x"].tolist() == list(cells)


def test_new_rows_have_the_gaps_of_training(predict):
    np.testing.assert_array_equal(predict(column(48, 52, 50, -999), "x\n-999\n999\n")["x"], [np.nan, 999])


@pytest.mark.parametrize(
    ("cells", "categories"),
    [
        (("AA", "Aa", "aa", "AA"), ["AA", "Aa", "aa"]),
        (("AABB", "AaBb", "aabb", "Aabb"), ["AABB", "AaBb", "Aabb", "aabb"]),
        (("A", "a", "A"), ["A", "a"]),
        (("Paris", "PARIS", "Paris", "Lyon"), ["Lyon", "Paris"]),
        (("M", "m", "M", "F", "f", "F"), ["F", "M"]),
        (("AA", "aa", "AA", "UA"), ["AA", "UA"]),
        (("401", "250.1", "V12", "038.9"), ["038.9", "250.1", "401", "V12"]),
    ],
)
def test_categories_merge_only_where_they_mean_the_same(load, cells, categories):
    data = load(column(*cells))
    assert data.X["x"].cat.categories.tolist() == categories
    assert conform_frame(data.schema, pd.DataFrame({"x": cells}))[0].equals(data.X)


def test_one_slip_among_measurements_is_no_code(refusal):
    assert "'O12' is not a number" in refusal(column(*range(30), "O12"))


def test_all_faulty_columns_are_named_at_once(refusal):
    assert re.search("column 'a'.*'b', 'c'", refusal("a,b,c,y\n1,2,3,p\n4,5,6,n\n7,8,9,n\nx,y,z,n\n"))


def test_two_stray_quotes_are_refused_but_a_cell_may_have_lines(load, refusal):
    remarks = [{50: '"big', 200: '12"'}.get(row, "ok") for row in range(300)]
    text = "u,remark,y\n" + "".join(
        f"{row}.5,{remark},{row % 5 == 0}\n" for row, remark in enumerate(remarks)
    )
    assert re.search("row 52 .* row 202", refusal(text))
    reviews = 'text,y\n"Good, cheap\nand, well, fast",ham\n"So, so\nreally, yes",ham\nWin,spam\n'
    assert load(reviews).y.tolist() == [0, 0, 1]
    address = '"1 Main St, Apt 4\nSpringfield, IL, USA"'
    assert len(load(f"u,home,y\n1,{address},a\n2,x,b\n3,x,b\n").y) == 3


def test_several_labels_can_be_positive(load, tmp_path):
    text = "x,y\n1,paid\n2,late\n3,lost\n4,paid\n"
    (tmp_path / "test.csv").write_text("x,y\n5,lost\n6,paid\n")
    data = load(text, test=tmp_path / "test.csv", **given_options({"positive": ("late", "LOST")}))
    assert (data.y.tolist(), data.classes) == ([0, 1, 1, 0, 1, 0], ("paid", "late or lost"))


@pytest.mark.parametrize("number", ["1", "12"])
def test_a_space_before_a_quote_far_down_does_not_split_its_cell(load, number):
    data = load("x,city,y\n" + "0,Köln,a\n" * 300 + f'{number}, "Lima, Peru",b\n')
    assert data.X["city"].tolist() == ["Köln"] * 300 + ["Lima, Peru"]


def test_a_byte_that_is_not_utf_8_is_refused_far_down_too(refusal):
    rows = b"x,city,y\n" + f"0,{'Köln' * 50},a\n".encode() * 5000
    assert "not utf-8 text near b'" in refusal(rows + "1,Köln,b\n".encode("cp1252"))


def test_single_quotes_are_no_part_of_a_label(load):
    assert load("x,y\n1,'1'\n2,'-1'\n3,'-1'\n").classes == ("-1", "1")


@pytest.mark.parametrize(
    ("cells", "moments"),
    [
        (["15-Jan-72", "15-Jan-02"], ["1972-01-15", "2002-01-15"]),
        (["15 Jan 55", "16/01/68", "17/01/69"], ["1955-01-15", "1968-01-16", "1969-01-17"]),
        (["15Jan24", "15Jan54"], ["2024-01-15", "2054-01-15"]),
        (
            ["2021-05-17 12:00 GMT+2", "2021-05-17 12:00:00 UTC-03:30"],
            ["2021-05-17 10:00", "2021-05-17 15:30"],
        ),
    ],
)
def test_short_years_and_named_offsets(load, predict, cells, moments):
    expected = pd.to_datetime(moments).tolist()
    assert load(column(*cells)).X["x"].tolist() == expected
    assert predict(column(*cells), column(*cells), chunk_size=1)["x"].tolist() == expected


def test_a_column_that_shows_no_order_follows_the_file(load):
    X = load("start,end,y\n01/02/2024,25/02/2024,a\n03/02/2024,04/03/2024,b\n").X
    assert X["start"].dt.month.tolist() == [2, 2]


def test_arff_categories_are_as_declared(load):
    head = "@attribute a {1, 1.0, 2}\n@attribute b {'?', yes, no}\n@attribute y {p,n}\n@data\n"
    data = load(head + "1,'?',p\n1.0,yes,n\n2,no,n\n2,?,n\n", "t.arff")
    assert [data.X[name].cat.codes.tolist() for name in "ab"] == [[0, 1, 2, 2], [0, 2, 1, -1]]
    assert conform_frame(data.schema, data.X)[0].equals(data.X)


def test_a_formula_without_a_saved_value_is_the_cause(refusal):
    book = workbook(data=[["x", "twice", "y"], [1, "=2*A2", "a"], [2, "=2*A3", "b"]])
    assert "cell B2: the formula has no saved value" in refusal(book, "t.xlsx")


def test_durations_and_times_of_day_are_hours(load):
    rows = [
        [datetime.timedelta(hours=hours), datetime.time(hours % 24, 30), hours > 2] for hours in (41, 2, 3)
    ]
    data = load(workbook(data=[["took", "at", "y"], *rows]), "t.xlsx")
    assert data.X.to_dict("list") == {"took": [41, 2, 3], "at": [17.5, 2.5, 3.5]}
    new = pd.DataFrame({"took": ["41:00:00"], "at": ["5:30 PM"]})
    assert conform_frame(data.schema, new)[0].to_numpy().tolist() == [[41, 17.5]]


def test_a_table_in_a_zip_is_not_taken_for_a_licence(load, refusal):
    both = zipped({"license_plates.csv": CLEAN, "sample.csv": CLEAN})
    assert "'license_plates.csv', 'sample.csv'" in refusal(both, "t.zip")
    assert_clean(load(zipped({"license_plates.csv": CLEAN, "LICENSE.txt": "Free"}), "t.zip"))


def test_sheet_chooses_among_the_tables_of_a_zip(load, refusal):
    several = zipped({"a.csv": "x,y\n1,a\n2,b\n", "in/b.csv": CLEAN, "c.xlsx": workbook(data=sheet_rows())})
    assert "`sheet`" in refusal(several, "t.zip")
    assert "'in/b.csv'" in refusal(several, "t.zip", sheet="d.csv")
    assert load(several, "t.zip", sheet="a.csv").X.to_dict("list") == {"x": [1, 2]}
    assert_clean(load(several, "t.zip", sheet="in/b.csv"))
    assert_clean(load(several, "t.zip", sheet="c.xlsx"))


def test_awkward_headers_are_read_with_a_note(load, predict):
    twice = "dose,dose,y\n1,2,a\n3,4,b\n5,7,b\n"
    assert load(twice).X.to_dict("list") == {"dose": [1, 3, 5], "dose.1": [2, 4, 7]}
    assert predict(twice, twice).equals(load(twice).X)
    data = load("x,y,,\n1,a,,\n2,b,,recheck\n4,b,,\n")
    assert (list(data.X), data.target, "'column 4'" in data.notes[0]) == (["x"], "y", True)


def test_the_row_labels_of_r_do_not_shift_the_names(load):
    header, *rows = CLEAN.splitlines()
    assert_clean(load("\n".join([header, *(f'"{number}",{row}' for number, row in enumerate(rows, 1))])))


def test_infinity_is_a_gap(load, predict):
    data = load(column(0.5, "Infinity", 2, "-inf"))
    np.testing.assert_array_equal(data.X["x"], [0.5, np.nan, 2, np.nan])
    assert "infinite" in data.notes[0]
    assert predict(column(1, 2, 4), "x\ninf\n")["x"].isna().all()


ZONED, LOCAL = ("2022-06-20T03:00+09:00", "2022-06-21T04:00+09:00"), ("2022-06-20T03:00", "2022-06-21T04:00")


@pytest.mark.parametrize(
    ("trained", "cell", "expected"),
    [
        (("5%", "8%"), "6 %", 0.06),
        (("5%", "8%"), "0", 0),
        (("$5", "$8"), "6", 6),
        ((5, 8), "$6", 6),
        (("True", "False"), "1", "True"),
        (("yes", "no"), "FALSE", "no"),
        (("t", ""), "0", "(absent)"),
        ((1, 0), "True", 1),
        (ZONED, "2022-06-20T03:00Z", pd.Timestamp("2022-06-20 03:00")),
        (("5%", "8%"), "5", None),
        (("$5", "$8"), "€6", None),
        ((5, 8), "6%", None),
        ((5, 8), "True", None),
        (ZONED, LOCAL[0], None),
        (LOCAL, ZONED[0], None),
    ],
)
def test_a_new_cell_is_converted_only_if_that_is_certain(predict, trained, cell, expected):
    if expected is None:
        with pytest.raises(InputError, match="row 2, column 'x'"):
            predict(column(*trained), f"x\n{cell}\n")
    else:
        assert predict(column(*trained), f"x\n{cell}\n")["x"].tolist() == [expected]


def test_a_frame_may_hold_percentages_as_fractions_but_not_as_bare_numbers(load):
    schema = load(column("5%", "8%")).schema
    assert conform_frame(schema, pd.DataFrame({"x": [0.07]}))[0]["x"].tolist() == [0.07]
    with pytest.raises(InputError, match="percentages"):
        conform_frame(schema, pd.DataFrame({"x": [7]}))


@pytest.mark.parametrize("chunk_size", [60, None])
def test_the_file_decides_once(predict, chunk_size):
    trained, first = "day,x,y\n2021-01-01,1.5,a\n2021-01-02,2,b\n", "day;x\n" + "10/02/2021;1,250\n" * 220
    features = predict(trained, first + "28/02/2021;0,5\n", chunk_size)
    assert (set(features["day"].dt.month), set(features["x"])) == ({2}, {1.25, 0.5})
    for conflict in ("28/02/2021;1\n02/28/2021;1\n", "28/02/2021;0,5\n" * 70 + "28/02/2021;0.5\n"):
        with pytest.raises(InputError):
            predict(trained, first + conflict, chunk_size)


def test_columns_without_names_cannot_shift(predict):
    trained = "1.5,0.5,good\n2.5,0.25,bad\n3.5,1,good\n"
    for new in ("-1.5,0.5,good\n", "-1.5,0.5\n", "-1.5,0.5,\n"):
        assert predict(trained, new).to_numpy().tolist() == [[-1.5, 0.5]]
    for new in ("7001,-1.5,0.5,good\n", "7001,-1.5,0.5\n"):
        with pytest.raises(InputError, match="no header"):
            predict(trained, new)


@pytest.mark.parametrize(
    ("last", "rows"), [("Sum,0.7,0", 4), ("Count,0.7,1", 4), ("Source: survey,,", 3), ("Total,3.4,", 3)]
)
def test_training_and_new_rows_end_at_the_same_row(load, predict, last, rows):
    text = f"surname,u,y\nLee,0.1,0\nWong,2.2,1\nRay,1.1,0\n{last}\n"
    unlabelled = re.sub(r",\w*\n", "\n", text)
    lengths = len(load(text).y), len(predict(text, text)), len(predict(text, unlabelled, 1))
    assert lengths == (rows, rows, rows)


def test_text_in_a_column_that_was_empty_is_scored_with_a_note(predict):
    features = predict("u,referrer,y\n1,,a\n2,,b\n4,,b\n", "u,referrer\n3,clinic\n")
    np.testing.assert_array_equal(features, [[3, np.nan]])
    assert "'referrer'" in features.attrs["notes"]


def test_a_schema_of_format_1_reads_as_it_was_trained_to(load):
    saved = """{"format": 1, "missing": [], "decimal": null, "target": "y", "columns": [
    {"name": "x", "kind": "number", "categories": []}, {"name": "gene", "kind": "category", "categories": ["AA"]},
    {"name": "code", "kind": "category", "categories": ["'1'", "'2'"]},
    {"name": "at", "kind": "date", "categories": []}]}"""
    at = ["2021-05-17 12:00 GMT+3", "2021-05-17 12:00 GMT+0"]
    frame = pd.DataFrame({"x": ["-999", "5"], "gene": ["aa", "Aa"], "code": ["'2'", "'1'"], "at": at})
    schema = Schema.from_dict(json.loads(saved))
    features = conform_frame(Schema.from_dict(schema.to_dict()), frame)[0]
    assert features.iloc[0, :3].tolist() == [-999, "AA", "'2'"]
    assert features["at"].dt.hour.tolist() == [15, 12]
