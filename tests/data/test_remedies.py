"""Following the remedy that a refusal names gives the right table."""

import re

import numpy as np
import pytest

from imbbench import InputError
from imbbench.data.new_rows import read_new_rows
from imbbench.data.options import ReadOptions
from tests.data.samples import ARFF, BODY, CLEAN, FRAME, HEADER, assert_clean, sheet_rows, workbook


def has(name, *values):
    return lambda data: np.testing.assert_equal(data.X[name].astype(object).tolist(), list(values))


def classes(*names):
    return lambda data: np.testing.assert_equal(data.classes, names)


def lacks(name):
    return lambda data: np.testing.assert_equal(name in data.X, False)


def months(*values):
    return lambda data: np.testing.assert_equal(data.X["x"].dt.month.tolist(), list(values))


def cells(*values):
    return "x,z,y\n" + "".join(f'"{value}",{row},{"ab"[row > 0]}\n' for row, value in enumerate(values))


EDIT = "edit"
STRAY = cells(1, 2, "pending")
TAGGED = FRAME.assign(tags=[[1]] * 8)[["tags", *FRAME]]
# A faulty file, its options, and for each key that the message names, its value and a check of the table.
# The remedy `EDIT` is the file, changed as the message says.
CASES = {
    "stray word": (
        STRAY,
        {},
        {
            "missing": ("pending", has("x", 1, 2, np.nan)),
            "nominal": ("x", has("x", "1", "2", "pending")),
            "drop": ("x", lacks("x")),
            EDIT: (cells(1, 2, 3), has("x", 1, 2, 3)),
        },
    ),
    "stray time": (STRAY, {"time": "x"}, {EDIT: (cells(1, 2), has("z", 0, 1))}),
    "stray date": (
        cells("2024-01-01", "2024-02-01", "soon"),
        {},
        {
            "missing": ("soon", months(1, 2, np.nan)),
            "nominal": ("x", has("x", "2024-01-01", "2024-02-01", "soon")),
        },
    ),
    "stray date as time": (
        cells("2024-01-01", "2024-02-01", "soon"),
        {"time": "x"},
        {EDIT: (cells("2024-01-01", "2024-02-01", "2024-01-31 14:30:00"), has("z", 0, 1, 2))},
    ),
    "date order": (
        cells("01/02/2024", "03/04/2024"),
        {},
        {"date_order": ("day-first", months(2, 4)), "nominal": ("x", has("x", "01/02/2024", "03/04/2024"))},
    ),
    "year first": (
        cells("24-01-05", "24-02-01", "23-12-30"),
        {},
        {
            "date_order": ("day-first", months(1, 2, 12)),
            "nominal": ("x", has("x", "24-01-05", "24-02-01", "23-12-30")),
            EDIT: (cells("2024-01-05", "2024-02-01", "2023-12-30"), months(1, 2, 12)),
        },
    ),
    "comma": (cells("1,200", 3), {}, {"decimal": (".", has("x", 1200, 3))}),
    "point": ("x;y\n1.200;a\n3;b\n", {}, {"decimal": (",", has("x", 1200, 3))}),
    "two marks": (
        cells("1,5", "2,5", 3.5),
        {},
        {EDIT: (cells("1,5", "2,5", "3,5"), has("x", 1.5, 2.5, 3.5))},
    ),
    "two units": (cells("5%", "6%", 7), {}, {EDIT: (cells("5%", "6%", "7%"), has("x", 0.05, 0.06, 0.07))}),
    "encoding": (CLEAN.encode("cp1252"), {}, {"encoding": ("cp1252", assert_clean)}),
    "unicode text": (CLEAN.encode("utf-16"), {}, {"encoding": ("utf-16", assert_clean)}),
    "separator": (CLEAN.replace(",", ":"), {}, {"separator": (":", assert_clean)}),
    "names or data": (
        "smoker,y\nsmoker,a\nother,b\n" + "smoker,b\nother,b\n" * 2,
        {},
        {"header": (1, classes("b", "a"))},
    ),
    "which labels": (
        "Class,x,town\nyes,1,Lyon\nno,2,Rome\nno,3,Oslo\n",
        {},
        {"target": ("class", classes("no", "yes"))},
    ),
    "regression": (
        "k,y\na,0.5\nb,1.5\nb,2.5\nb,2.5\n",
        {},
        {"target": ("k", classes("b", "a")), "nominal": ("y", classes("2.5", "0.5", "1.5"))},
    ),
    "one class": ("k,y\na,1\nb,1\nb,1\n", {}, {"target": ("k", classes("b", "a"))}),
    "sheets": (workbook(a=sheet_rows()[:5], b=sheet_rows()), {}, {"sheet": ("b", assert_clean)}),
    "lists": (TAGGED.to_parquet(), {}, {"drop": ("tags", assert_clean)}),
    "undeclared": (ARFF.replace("0,?,", "0,unknown,"), {}, {"missing": ("unknown", assert_clean)}),
    "unquoted separator": (
        CLEAN.replace("15300.75", "15,300.75"),
        {},
        {EDIT: (CLEAN.replace("15300.75", '"15,300.75"'), assert_clean)},
    ),
    "name too few": (HEADER.replace("age,", "") + BODY * 2, {}, {EDIT: (CLEAN, assert_clean)}),
    "short row": (CLEAN.replace("28,,", "28,"), {}, {EDIT: (CLEAN, assert_clean)}),
    "open quote": (
        CLEAN.replace("Paris", '"Paris', 1),
        {},
        {EDIT: (CLEAN.replace("Paris", '"Paris"'), assert_clean)},
    ),
}


@pytest.mark.parametrize(("content", "options", "remedies"), CASES.values(), ids=CASES)
def test_each_remedy_for_a_training_file_works(load, refusal, content, options, remedies):
    message = refusal(content, **options)
    assert set(re.findall(r"`(\w+)`", message)) == remedies.keys() - {EDIT}
    for key, (value, check) in remedies.items():
        check(load(value, **options) if key == EDIT else load(content, **options, **{key: value}))


@pytest.mark.parametrize(
    ("trained", "new", "remedy", "expected"),
    [
        ((1, 2), "x;z\npending;1\n", {"missing": "pending"}, "nan"),
        ((1, 2), "x;z\n1.200;1\n", {"decimal": ","}, "1200.0"),
        (
            ("2024-01-01", "2024-01-02"),
            "x,z\n01/02/2024,1\n",
            {"date_order": "month-first"},
            "2024-01-02 00:00:00",
        ),
        (("2024-01-01", "2024-01-02"), "x,z\nsoon,1\n", {"missing": "soon"}, "NaT"),
    ],
)
def test_each_remedy_for_new_rows_works(tmp_path, load, trained, new, remedy, expected):
    schema = load(cells(*trained)).schema
    (path := tmp_path / "new.csv").write_text(new)
    with pytest.raises(InputError) as raised:
        list(read_new_rows(path, schema))
    assert re.findall(r"`(\w+)`", str(raised.value)) == list(remedy)
    assert str(next(read_new_rows(path, schema, ReadOptions(**remedy))).features["x"][0]) == expected
