"""Tables whose cells or layout could be misread in silence."""

import re

import numpy as np
import pandas as pd
import pytest

from imbbench.data.diagnostics.checks import column_warnings
from tests.data.samples import CLEAN, zipped

GRADES = "grade,x,y\nGood,1,{0}\nPoor,2,{1}\nGood,3,{0}\n"
WEKA = """\
@relation r%note
@attribute a numeric%note
@attribute c {x y}%note
@attribute d {'u %' v, w}
@attribute k {p,n}
@data
1,x,'u %',p%note, and more
2 y,v n
{0 4 1 y 3 n}
"""


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("milk,eggs,y\nt,?,a\n?,t,b\nt,t,b\n", "t.csv"),
        (
            "@attribute milk {t}\n@attribute eggs {t}\n@attribute y {a,b}\n@data\nt,?,a\n?,t,b\nt,t,b\n",
            "t.arff",
        ),
    ],
)
def test_present_and_absent_stay_apart_in_basket_data(load, text, name):
    data = load(text, name)
    assert data.X.to_dict("list") == {"milk": ["t", "(absent)", "t"], "eggs": ["(absent)", "t", "t"]}
    assert (len(data.notes), column_warnings(data)) == (1, [])


def test_ones_among_gaps_are_ticks_but_another_number_is_a_measurement(load):
    X = load("tick,dose,y\n1,5,a\n,,b\n1,5,b\n").X
    np.testing.assert_array_equal(X, [[1, 5], [0, np.nan], [1, 5]])


@pytest.mark.parametrize("step", ["3+", ">2", "3 or more", "3-5"])
def test_a_scale_with_an_open_step_is_categories(load, step):
    data = load(f"n,y\n0,a\n1,b\n2,b\n{step},b\n")
    assert data.X["n"].tolist() == ["0", "1", "2", step]
    assert f"read as categories, since '{step}'" in data.notes[0]


def test_a_bound_among_measurements_is_still_refused(refusal):
    assert "'<1' is not a number" in refusal("n,y\n1.5,a\n2.25,b\n3,b\n<1,b\n")


@pytest.mark.parametrize("labels", [("no", "yes"), (0, 1)])
def test_a_labelled_last_row_is_data_whatever_its_category(load, labels):
    text = GRADES.format(*labels)
    assert load(text + f"Average,4,{labels[0]}\n").X["grade"].tolist()[3:] == ["Average"]
    assert len(load(text + "Average,2,\n").y) == 3


@pytest.mark.parametrize("footer", ["Average,2,0.33", "Median,2,0", "Total,6,1.5"])
def test_a_summary_of_numbered_labels_is_no_row(load, footer):
    assert len(load(GRADES.format(0, 1) + footer).y) == 3


def test_decimal_commas_between_spaces_part_no_columns(load):
    X = load("p q y\n1,5 2,5 a\n2,5 3,5 b\n1,25 4,5 b\n", "t.txt").X
    assert X.to_dict("list") == {"p": [1.5, 2.5, 1.25], "q": [2.5, 3.5, 4.5]}


def test_a_nul_inside_a_cell_is_refused(refusal):
    assert "line 3: a cell holds a NUL" in refusal("x,y\n1,a\n2\x003,b\n4,b\n")
    frame = pd.DataFrame({"x": ["1", "2\x003", "4"], "y": list("abb")})
    assert re.search("row 2, column 'x'.* is not a number", refusal(frame.to_parquet()))


def test_arff_is_read_as_weka_reads_it(load):
    data = load(WEKA, "t.arff")
    assert data.X.to_dict("list") == {"a": [1, 2, 4], "c": ["x", "y", "y"], "d": ["u %", "v", "u %"]}
    assert data.y.tolist() == [1, 0, 0]


def test_keels_values_may_hold_spaces_and_percent_signs(load):
    text = "@attribute c {5%, New York}\n@attribute k {p,n}\n@data\n5%,p\nNew York,n\n5%,n\n"
    assert load(text, "t.dat").X["c"].tolist() == ["5%", "New York", "5%"]


@pytest.mark.parametrize("name", ["a9a", "t.txt", "t.libsvm"])
def test_libsvm_is_read_with_no_option(load, name):
    data = load("\ufeff# about\n-1\n+1 1:0.5 3:-2e1 # note\r\n-1 2:1\n", name)
    assert data.X.to_dict("list") == {
        "feature 1": [0, 0.5, 0],
        "feature 2": [0, 0, 1],
        "feature 3": [0, -20, 0],
    }
    assert (data.y.tolist(), data.classes) == ([0, 1, 0], ("-1", "1"))


@pytest.mark.parametrize(
    ("content", "name", "options", "message"),
    [
        ("1 1:2 2:3\n0 1:1 2:2\n", "t.txt", {"separator": "space"}, "`separator` does not apply"),
        ("1 1:2\n0 2:1 1:1\n", "t.txt", {}, "looks like LIBSVM"),
        ("1 1:2\n0 900000000:1\n", "t.txt", {}, "over the limit"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "t.zip", {}, "holds 'a.csv', 'b.csv'"),
        (zipped({"a.csv": CLEAN})[:-30], "t.zip", {}, "damaged or not zip"),
        ('{"a": 1, "y": "p"}\n{"a": 2, "y": "n"\n', "t.jsonl", {}, "line 2: this is no JSON object"),
        ("a b y\n1 2 p\n3 n\n5 6 n\n", "t.txt", {}, "row 3: the row has 2 cells"),
    ],
    ids=range(7),
)
def test_a_faulty_file_is_refused_with_its_cause(refusal, content, name, options, message):
    assert message in refusal(content, name, **options)


def test_a_wide_file_is_read_by_the_rules_of_a_narrow_one(load):
    narrow = pd.DataFrame({"area": ["NA", "EU", "", "US"], "x": ["1", "NA", "3", "?"], "y": ["NA", *"bbb"]})
    wide = pd.concat([pd.DataFrame(np.eye(4, 300)).add_prefix("c"), narrow], axis=1)
    expected, data = (load(frame.to_csv(index=False), nominal="area") for frame in (narrow, wide))
    pd.testing.assert_frame_equal(data.X[["area", "x"]], expected.X)
    assert (data.classes, data.X["area"][0]) == (("b", "NA"), "NA")
