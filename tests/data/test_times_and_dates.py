"""The options `time`, `dates` and `date_order`."""

import re

import numpy as np
import pandas as pd
import pytest

from imbbench.data.diagnostics.duplicates import feature_ids
from imbbench.data.limits import check_encoded_width
from imbbench.data.new_rows import conform_frame
from tests.data.samples import workbook

MOMENTS = pd.to_datetime(["2024-02-01 15:30", "2023-12-25 09:05", "2024-01-02 00:10"]).as_unit("us")
DAYS = MOMENTS.normalize()


def table(*cells):
    return "x,y,at\n" + "".join(f'{row},{"ab"[row > 0]},"{cell}"\n' for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%m/%d/%y"),
        *("%d %B %Y", "%b %d, %Y", "%d-%b-%Y", "%d-%b-%y", "%d%b%Y", "%A, %B %d, %Y", "%a %d/%m/%Y"),
        *("%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S.%fZ", "%Y%m%dT%H%M%S", "%Y-%m-%d %H:%M:%S UTC"),
        *("%m/%d/%Y %I:%M %p", "%d.%m.%Y, %H:%M", "%a, %d %b %Y %H:%M:%S GMT"),
    ],
)
def test_the_usual_spellings_give_the_same_moments(load, spelling):
    expected = MOMENTS if "%M" in spelling else DAYS
    text = table(*MOMENTS.strftime(spelling))
    timed = load(text, time="at")
    assert timed.times.tolist() == expected.asi8.tolist()
    assert (list(timed.X), timed.target, timed.time_column) == (["x"], "y", "at")
    assert load(text, target="y").X["at"].tolist() == expected.tolist()


def test_spellings_may_be_mixed(load):
    assert (
        load(table("Feb 1st, 2024", "2023-12-25", "2 Jan 2024"), time="at").times.tolist()
        == DAYS.asi8.tolist()
    )


def test_zones_order_the_rows_by_the_true_moment(load):
    text = table("2024-01-01T12:00+02:00", "2024-01-01T11:00Z", "2024-01-01T05:00-05:00")
    times = load(text, time="at").times
    assert (times - times[0]).tolist() == [0, 3600 * 10**6, 0]


def test_dates_of_excel_and_parquet_are_read(load):
    frame = pd.DataFrame({"x": [1, 2, 3], "at": MOMENTS, "y": list("abb")})
    zoned = frame.assign(at=MOMENTS.tz_localize("UTC").tz_convert("Asia/Tokyo"))
    book = workbook(data=[list(frame), *frame.to_numpy().tolist()])
    for content in (frame.to_parquet(), zoned.to_parquet(), book):
        assert load(content, time="at").times.tolist() == MOMENTS.asi8.tolist()
        assert load(content).X["at"].tolist() == MOMENTS.tolist()


@pytest.mark.parametrize("numbers", [(3, 1, 2), (0.5, -1.25, 2), (2**60 + 1, 2**60, 2**60 + 2)])
def test_plain_numbers_are_times_as_they_are(load, numbers):
    assert load(table(*numbers), time="at").times.tolist() == list(numbers)


@pytest.mark.parametrize(("order", "months"), [("day-first", [2, 4]), ("month-first", [1, 3])])
def test_date_order_answers_the_question(load, refusal, order, months):
    text = table("01/02/2024", "03/04/2024")
    assert re.search("row 2, column 'at': '01/02/2024' may start.*`date_order`", refusal(text, time="at"))
    data = load(text, target="y", date_order=order)
    assert data.X["at"].dt.month.tolist() == months
    assert (
        conform_frame(data.schema, pd.DataFrame({"x": [1], "at": ["01/02/2024"]}))[0]["at"][0].month
        == months[0]
    )


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (("2024-01-01", "", "NA"), r"row 3, column 'at': the row has no time \(2 such rows\)"),
        ((1, 2, ""), "row 4, column 'at': the row has no time"),
        (("2024-01-01", "2024-01-02", "today"), "row 4, column 'at': 'today' is not a date"),
        (("2024-01-01", "2024-02-30"), "row 3.*is not a date"),
        (("2024-01-01", "2024-13-01"), "row 3.*is not a date"),
        (("25/12/2023", "12/26/2023"), "row 3.*is not a date when read day-first"),
        (("24-01-05", "24-02-01", "23-12-30"), "row 2.*may start with its year"),
        (("May", "June"), "row 2.*is not a date"),
        (("12:30", "13:30"), "row 2.*is not a date"),
        (("2024-01-01 10:00+02:00", "2024-01-01 09:00"), "row 3.*no time zone"),
    ],
)
def test_a_time_that_cannot_be_placed_is_refused(refusal, cells, message):
    assert re.search(message, refusal(table(*cells), time="at"))


def test_times_follow_the_rows_that_are_kept(load):
    data = load("t,x,y\n5,1,a\n,9,\n7,1,a\n6,2,b\n8,3,a\n", time="t", duplicates="drop")
    assert data.times.tolist() == [5, 6, 8]


def test_dates_are_features_unless_declared_otherwise(load):
    text = table("2024-01-01", "", "2024-01-01", "2024-01-02")
    assert load(text, target="y", dates="categories").X["at"].dtype == "category"
    assert load(text, target="y", nominal="at").X["at"].dtype == "category"
    X = load(text, target="y").X
    assert (X["at"].dtype, X["at"].isna().tolist()) == (
        np.dtype("datetime64[us]"),
        [False, True, False, False],
    )
    assert feature_ids(X[["at"]]).tolist() == [0, 1, 0, 2]
    check_encoded_width("t", X, None)


def test_a_time_column_under_keep_gives_its_weekday_and_hour_and_not_its_date(load):
    data = load(table(*MOMENTS), time="at", keep=["at"])
    assert data.has_dates
    assert data.times.tolist() == MOMENTS.asi8.tolist()
    assert data.X["at"].dt.strftime("%a %H:%M").tolist() == ["Thu 15:30", "Mon 09:05", "Tue 00:10"]
    later = pd.DataFrame({"x": range(4), "at": [*(MOMENTS + pd.Timedelta(weeks=60)).astype(str), None]})
    assert conform_frame(data.schema, later)[0]["at"].tolist() == [*data.X["at"], pd.NaT]
    assert list(load(table(*MOMENTS), time="at", keep=["*"]).X) == ["x"]
    assert list(load(table(3, 1, 2), time="at", keep=["at"]).X) == ["x"]
    assert list(load(table("2024-01-01", "2024-02-05"), time="at", keep=["at"]).X) == ["x"]
    short = load(table("2024-01-02 09:00", "2024-01-10 15:00"), time="at", keep=["at"])
    assert short.X["at"].dt.strftime("%a %H").tolist() == ["Mon 09", "Mon 15"]
    assert list(load(table("2024-01-02 09:00", "2024-01-03 15:00"), time="at", keep=["at"]).X) == ["x"]
