"""One table, saved in every format and in the ways that people save it, gives one dataset."""

import gzip
import re
import sys

import numpy as np
import pandas as pd
import pytest

from imbbench import InputError, load_dataset
from tests.data.samples import (
    ARFF,
    BODY,
    CLEAN,
    FORMATS,
    FRAME,
    GERMAN,
    HEADER,
    SAID_ALOUD,
    SAME,
    X,
    Y,
    assert_clean,
    sheet_rows,
    workbook,
)


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_csv_variants_need_no_comment(load, text):
    dataset = load(text)
    assert_clean(dataset)
    assert dataset.notes == ()


@pytest.mark.parametrize(("text", "note"), SAID_ALOUD.values(), ids=SAID_ALOUD)
def test_csv_variants_say_what_was_decided(load, text, note):
    dataset = load(text)
    assert_clean(dataset)
    assert note in " ".join(dataset.notes)


@pytest.mark.parametrize(
    ("content", "name", "options"),
    FORMATS,
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_every_format_gives_the_same_dataset(load, content, name, options):
    dataset = load(content, name, **options)
    assert_clean(dataset)
    assert dataset.name == dataset.origin == "t"


def test_a_file_without_a_header_keeps_its_first_row(load):
    dataset = load(BODY, drop=1)
    assert (list(dataset.X), dataset.y.tolist()) == (["column 2", "column 3", "column 4"], Y)
    assert "Row 1 looks like data" in dataset.notes[0]


@pytest.mark.parametrize("header", ["0,1,2", "2019,2020,label"])
def test_numbers_can_be_column_names(load, header):
    assert load(f"{header}\n1.5,2,0\n2.5,3,1\n4,4,0\n").y.tolist() == [0, 1, 0]


MANY = BODY * 40
REFUSED = {
    "stray word": (CLEAN.replace("52,", "old,"), "row 5, column 'age': 'old' is not a number"),
    "stray word far down": (HEADER + "\n" + MANY + "old,1,Rome,True,no\n", "row 323, column 'age': 'old'"),
    "units row": (HEADER + "years,EUR,-,-,text\n" + BODY, "row 2, column 'age': 'years'"),
    "joined files": (CLEAN + CLEAN, "row 10, column 'age'"),
    "mixed units": (CLEAN.replace("990.0", "9%"), "row 6, column 'income': '9%' is not in the unit"),
    "mixed marks": (GERMAN.replace("310,5", "310.5"), "row 8, column 'income': '310.5' does not fit"),
    "ambiguous comma": ('x,y\n"1,200",a\n3,b\n4,b\n', "row 2, column 'x': '1,200'.*`decimal`"),
    "ambiguous point": ("x;y\n3;b\n1.200;a\n4;b\n", "row 3, column 'x': '1.200'.*`decimal`"),
    "ambiguous point far down": ("x;y\n" + "3;b\n" * 300 + "1.250;a\n", "row 302.*`decimal`"),
    "short row": (CLEAN.replace("52,", ""), "row 5: the row has 4 cells"),
    "short row after a line break": (
        CLEAN.replace("Köln", '"K\nln"', 1).replace("52,", ""),
        "row 5: the row",
    ),
    "long first row": (CLEAN.replace("1200", "1,200"), "row 2: there are 6 cells"),
    "long row far down": (HEADER + MANY + "1,2,3,Rome,True,no\n", "row 322: there are 6 cells"),
    "open quote": (CLEAN.replace("Paris", '"Paris', 1), "row 5: a quote"),
    "names or data": ("smoker,y\n" + "smoker,a\nother,b\n" * 3, "row 1: .*`header`"),
    "no separator": ("a:b\n1:2\n", "`separator`"),
    "cp1252": (CLEAN.encode("cp1252"), "`encoding`"),
    "utf-16": (CLEAN.encode("utf-16"), "`encoding`"),
    "utf-16 without a mark": ("a,b\n1,2\n".encode("utf-16-le"), "`encoding`"),
    "header only": (HEADER, "no rows"),
    "empty": ("", "empty"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_a_faulty_csv_is_refused_with_the_place_and_cause(refusal, content, message):
    assert re.search(f"table.csv.*{message}", refusal(content))


def test_more_separators_far_down_are_no_fault(load):
    assert len(load(HEADER + MANY + "1,2,Rome,True,no,,\n").y) == 321


@pytest.mark.parametrize(("decimal", "value"), [(",", 1.2), (".", 1200)])
def test_decimal_settles_an_ambiguous_number(load, decimal, value):
    assert load("x;y\n1,200;a\n3;b\n4;b\n", decimal=decimal).X["x"][0] == value


def test_percentages_are_fractions(load):
    assert load("x,y\n12.3%,a\n5 %,b\n-1%,b\n").X["x"].tolist() == [0.123, 0.05, -0.01]


def test_runs_of_spaces_are_one_separator(load):
    assert load(" x  y\n 1  a\n22  b\n 3  b\n", separator="space").X["x"].tolist() == [1, 22, 3]


def test_excel_numbers_are_not_reread_under_the_decimal_mark_of_text_cells(load):
    book = workbook(data=[["x", "y"], [1.234, "a"], ["2,5", "b"], ["#DIV/0!", "b"]])
    dataset = load(book, "t.xlsx")
    np.testing.assert_array_equal(dataset.X["x"], [1.234, 2.5, np.nan])
    assert "'#DIV/0!' as missing" in dataset.notes[-1]


def test_sparse_arff_omits_zeros_and_first_values(load):
    text = (
        "@relation s\n@attribute n numeric\n@attribute c {z,'a, b'}\n@attribute y {neg,pos}\n@data\n"
        "{0 2.5, 2 pos}\n{1 'a, b'}\n{}\n{0 ?}\n"
    )
    dataset = load(text, "t.arff")
    np.testing.assert_array_equal(dataset.X["n"], [2.5, 0, 0, np.nan])
    assert (dataset.X["c"].tolist(), dataset.y.tolist()) == (["z", "a, b", "z", "z"], [1, 0, 0, 0])


def test_keel_roles_choose_the_label_and_the_features(load):
    dataset = load(ARFF.replace("@data", "@inputs age, left\n@outputs member\n@data"), "t.dat")
    assert (list(dataset.X), dataset.target, len(dataset.notes)) == (["age", "left"], "member", 2)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (ARFF.replace("52,", "old,"), "t.arff", "line 12, column 'age': 'old' is not a number"),
        (ARFF.replace("75,Paris", "75,Pariss"), "t.arff", "line 12, column 'city'.*Did you mean 'Paris'"),
        (ARFF.replace("52,", ""), "t.arff", "line 12: the row has 4 values for 5"),
        (ARFF + "{9 1}\n", "t.arff", "line 17: '9 1' is no sparse cell"),
        (ARFF + "1,2,Paris,True,no, {3}\n", "t.arff", "line 17: the row has a weight"),
        (ARFF.replace("INTEGER", "relational"), "t.arff", "line 3: attribute 'age' has the type"),
        (ARFF.replace("member", "city"), "t.arff", "line 6: a second attribute"),
        (ARFF.partition("@data")[0], "t.arff", "no @data"),
        (gzip.compress(CLEAN.encode())[:-12], "t.csv.gz", "cut short"),
        (CLEAN, "t.csv.gz", "not gzip"),
        (CLEAN, "t.xlsx", "no Excel workbook"),
        (CLEAN, "t.parquet", "no Parquet file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "t.xls", "no Excel workbook"),
        (FRAME.assign(tags=[[1]] * 8).to_parquet(), "t.parquet", "column 'tags'.*`drop`"),
        (workbook(a=sheet_rows(), b=sheet_rows()), "t.xlsx", "'a', 'b' with `sheet`"),
        (
            workbook(a=[[], *sheet_rows(), ["old", 1, "Rome", True, "no"]]),
            "t.xlsx",
            "'a', row 11, column 'age'",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_a_faulty_file_is_refused_with_the_place_and_cause(refusal, content, name, message):
    assert re.search(message, refusal(content, name))


@pytest.mark.parametrize(
    ("module", "name", "extra"), [("openpyxl", "t.xlsx", "excel"), ("pyarrow", "t.parquet", "parquet")]
)
def test_a_missing_extra_is_named(refusal, monkeypatch, module, name, extra):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install ".[{extra}]"' in refusal("", name)


def test_csv_needs_no_pyarrow_strings(load):
    with pd.option_context("mode.string_storage", "python"):
        dataset = load(SAID_ALOUD["totals"][0])
    assert dataset.X.astype(object).equals(X.astype(object))


def test_a_missing_file_gets_a_suggestion(tmp_path):
    (tmp_path / "churn.csv").touch()
    with pytest.raises(InputError, match=r"no such file.*'churn\.csv'"):
        load_dataset(tmp_path / "chrun.csv")


@pytest.mark.parametrize(
    ("declared", "spelling"),
    [("yyyy-dd-MM", "%Y-%d-%m"), ("yy/MM/dd", "%y/%m/%d"), ("yy.d.M HH:mm", "%y.%d.%m %H:%M")],
)
def test_an_arff_date_is_read_in_its_declared_order(tmp_path, declared, spelling):
    days = pd.to_datetime([f"2011-{month}-{day}" for month in (1, 2, 3) for day in range(4, 12)])

    def read(declared, spelling):
        rows = "".join(f"'{day:{spelling}}',{k % 5},{'ab'[k % 4 == 0]}\n" for k, day in enumerate(days))
        header = f"@attribute day date '{declared}'\n@attribute x real\n@attribute y {{a,b}}\n@data\n"
        (tmp_path / "d.arff").write_text(header + rows)
        return load_dataset(tmp_path / "d.arff", time="day").times

    assert np.array_equal(read(declared, spelling), read("yyyy-MM-dd", "%Y-%m-%d"))
    assert (np.diff(read(declared, spelling)).astype(float) > 0).all()
