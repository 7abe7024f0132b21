"""A table gives the same typed columns in training and in `predict`, in any format and for any chunk size."""

import io
import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlwt
from pandas.testing import assert_frame_equal

from imbbench import InputError, load_dataset
from imbbench.data.assemble import assemble
from imbbench.data.io.reader import read_table
from imbbench.data.new_rows import conform_frame, read_new_rows
from imbbench.data.options import ReadOptions
from imbbench.data.schema import Schema
from tests.data.samples import CLEAN, FRAME, assert_clean


def random_table(seed, rows=24):
    """The cells as a user has them, and the typed columns that they must give."""
    rng = np.random.default_rng(seed)
    amount = rng.normal(0, 10.0 ** rng.integers(4), rows).round(4)
    days = pd.Timestamp("1999-12-01") + pd.to_timedelta(rng.integers(0, 90, rows), "D")
    share = rng.integers(0, 1000, rows)
    typed = pd.DataFrame(
        {
            "amount": np.where(rng.random(rows) < 0.2, np.nan, amount),
            "visits": np.r_[np.nan, np.nan, rng.integers(0, 9, rows - 2)],
            "share": [float(f"{each}e-3") for each in share],
            "town": pd.Categorical(rng.choice(["Lyon", "St Paul, MN", 'The "Big" One', None], rows)),
            "code": pd.Categorical([*rng.choice(["038", "401"], rows - 1), "V12"]),
            "day": days.as_unit("us"),
        }
    )
    written = typed.astype({"town": object, "code": object}).assign(
        visits=typed["visits"].fillna(-999),
        share=[f"{each / 10}%" for each in share],
        day=days.strftime(("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d-%b-%y")[seed % 4]),
        y=rng.permutation(["yes"] * 5 + ["no"] * (rows - 5)),
    )
    return written, typed


def to_xls(frame, path):
    sheet = (book := xlwt.Workbook()).add_sheet("data")
    for row, cells in enumerate([frame.columns, *frame.to_numpy()]):
        for column, cell in enumerate(cells):
            if not pd.isna(cell):
                sheet.write(row, column, cell)
    book.save(path)


def to_arff(frame, path):
    kinds = {name: "real" if dtype.kind == "f" else "string" for name, dtype in frame.dtypes.items()}
    rows = (",".join("?" if pd.isna(cell) else repr(cell) for cell in row) for row in frame.to_numpy())
    path.write_text("\n".join([*(f"@attribute {n} {kind}" for n, kind in kinds.items()), "@data", *rows]))


def to_german(frame, path):
    frame = frame.assign(share=frame["share"].str.replace(".", ","))
    text = frame.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    path.write_bytes(f"Visits\r\n\r\n{text}Total;17;;;;;\r\n".encode())


def without_none(frame):
    return frame.fillna({"town": ""})


WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "tsv.gz": lambda frame, path: frame.to_csv(path, index=False, sep="\t", na_rep="NA"),
    "txt": to_german,
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "xls": to_xls,
    "parquet": lambda frame, path: frame.to_parquet(path, row_group_size=5),
    "arff": to_arff,
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "dta": lambda frame, path: without_none(frame).to_stata(path, write_index=False),
    "sas7bdat": lambda frame, path: pyreadstat.write_sas7bdat(without_none(frame), path),
    "sav": lambda frame, path: pyreadstat.write_sav(without_none(frame), path),
}


@pytest.mark.parametrize(("seed", "suffix"), list(enumerate([*WRITERS, "csv", "txt", "csv"])))
def test_any_format_and_chunk_size_give_the_typed_columns(tmp_path, seed, suffix):
    if suffix == "sas7bdat" and not hasattr(pyreadstat, "write_sas7bdat"):
        pytest.skip("this pyreadstat cannot write the file")
    written, typed = random_table(seed)
    WRITERS[suffix](written, path := tmp_path / f"table.{suffix}")
    from_frame = load_dataset(written)
    assert_frame_equal(from_frame.X, typed)
    assert_frame_equal(conform_frame(from_frame.schema, written)[0], typed)
    schema = Schema.from_dict(json.loads(json.dumps(from_frame.schema.to_dict())))
    for size in (None, (1, 4, 7)[seed % 3]):
        trained = assemble("t", read_table(path, ReadOptions(), size), ReadOptions())
        assert_frame_equal(trained.X, typed, rtol=1e-14)
        assert (trained.schema.columns, trained.y.tolist()) == (schema.columns, from_frame.y.tolist())
        chunks = [rows.features for rows in read_new_rows(path, schema, chunk_size=size)]
        assert max(map(len, chunks)) <= (size or len(typed))
        assert_frame_equal(pd.concat(chunks), typed, rtol=1e-14)


@pytest.mark.parametrize(
    ("last", "expected"), [("V12,1,a", ["007", "V12"]), ("Total,3,", [7]), ("2.5,1,a", [2.5, 7])]
)
def test_what_comes_after_the_first_rows_is_read_alike_in_any_chunks(tmp_path, last, expected):
    (path := tmp_path / "t.csv").write_text("code,x,y\n" + '007,1,a\n007,2,"b\nb"\n' * 120 + last)
    for size in (None, 25):
        data = assemble("t", read_table(path, ReadOptions(), size), ReadOptions())
        assert (sorted(set(data.X["code"])), len(data.y)) == (expected, 239 + len(expected))


def test_stata_and_spss_keep_their_value_labels_and_missing_codes(tmp_path):
    frame = pd.DataFrame({"age": [31.0, 77, 45, 52], "sex": [1, 2, 2, 1], "left": [0, 1, 0, 0]})
    labels = {"sex": {1: "male", 2: "female"}, "left": {0: "no", 1: "yes"}}
    pyreadstat.write_sav(
        frame, tmp_path / "t.sav", variable_value_labels=labels, missing_ranges={"age": [77]}
    )
    frame.to_stata(stata := io.BytesIO(), write_index=False, value_labels=labels)
    missing_a = bytes.fromhex("000000000001e07f")  # Stata's .a, which pandas cannot write
    (tmp_path / "t.dta").write_bytes(stata.getvalue().replace(np.float64(77).tobytes(), missing_a))
    for name in ("t.sav", "t.dta"):
        data = load_dataset(tmp_path / name)
        np.testing.assert_array_equal(data.X["age"], [31, np.nan, 45, 52])
        assert (data.X["sex"].tolist(), data.classes) == (["male", "female", "female", "male"], ("no", "yes"))


def test_a_frame_or_a_pair_gives_what_its_csv_file_gives(load):
    assert_clean(load_dataset(FRAME))
    assert_clean(load_dataset((FRAME.iloc[:, :-1].set_axis(list("abcdefgh")), FRAME["left"])))
    frame = pd.DataFrame(
        {
            " small": np.float32([0.1, 2.7, np.nan, 4.2]),
            "whole": pd.array([1, None, 3, 3], dtype="Int64"),
            "ok": [True, None, False, True],
            "at": pd.to_datetime(["2024-01-01 03:00+01:00"] * 3 + [None]),
            "took": pd.to_timedelta([1.5, 30, 2, None], "h"),
            "y": [True, False, False, False],
        }
    )
    data, saved = load_dataset(frame), load(frame.to_csv(index=False))
    assert_frame_equal(data.X, saved.X, check_exact=True)
    assert (data.schema.columns, data.classes) == (saved.schema.columns, saved.classes)
    assert data.X["took"].tolist()[:3] == [1.5, 30, 2]


def test_arrays_and_test_rows_may_be_in_memory():
    X, y = np.random.default_rng(0).normal(size=(8, 2)), np.array([0, 1, 0, 0] * 2)
    data = load_dataset((X[:4], y[:4]), test=(X[4:], y[4:]))
    np.testing.assert_array_equal(data.X[["x1", "x2"]], X)
    assert (data.y.tolist(), data.partitions[0][1].tolist()) == (y.tolist(), [4, 5, 6, 7])
    for wrong in ((X, y[:3]), X, (y, y)):
        with pytest.raises(InputError):
            load_dataset(wrong)


def test_a_frame_is_left_as_it_was():
    frame = pd.read_csv(io.StringIO(CLEAN)).assign(age=[31, -999, 28, 52, np.inf, 61, 47, 33])
    before = frame.copy()
    conform_frame(load_dataset(frame).schema, frame)
    assert_frame_equal(frame, before)
