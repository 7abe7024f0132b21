import gzip
import io
import tracemalloc

import openpyxl
import pandas as pd
import pytest

from imbbench import InputError
from imbbench.data import limits

FRAME = pd.DataFrame({"x": [row / 7 for row in range(2000)], "y": ["a", "b", "b", "b"] * 500})


def saved(suffix):
    if suffix == "xlsx":
        FRAME.to_excel(file := io.BytesIO(), index=False)
        return file.getvalue()
    if suffix == "parquet":
        return FRAME.to_parquet(compression="gzip")
    return gzip.compress(FRAME.to_csv(index=False).encode())


@pytest.mark.parametrize("suffix", ["csv.gz", "xlsx", "parquet"])
def test_the_size_limit_is_on_the_unpacked_file(refusal, monkeypatch, suffix):
    content = saved(suffix)
    monkeypatch.setattr(limits, "MAX_BYTES", len(content))
    assert "unpacked, the file is over the limit" in refusal(content, f"t.{suffix}")


@pytest.mark.parametrize("suffix", ["csv.gz", "parquet"])
def test_too_many_cells_are_refused(refusal, monkeypatch, suffix):
    monkeypatch.setattr(limits, "MAX_CELLS", 3000)
    assert "over the limit of 3,000 cells" in refusal(saved(suffix), f"t.{suffix}")


def test_a_sparse_file_is_refused_before_it_is_expanded(refusal):
    text = "".join(f"@attribute a{number} real\n" for number in range(1000)) + "@data\n" + "{}\n" * 300_000
    tracemalloc.start()
    try:
        assert "300,000 rows × 1,000 columns" in refusal(text, "t.arff")
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_an_endless_line_is_refused(refusal):
    assert "a line is over the limit" in refusal(gzip.compress(b"," * 2**23, 1), "t.csv.gz")


def test_too_many_columns_are_refused(refusal):
    assert "25,001 columns" in refusal("1," * 25_000 + "1\n")


def test_a_cell_in_the_far_corner_of_a_sheet_is_refused(refusal):
    book = openpyxl.Workbook()
    book.active["XFD5000"] = 1
    book.save(file := io.BytesIO())
    assert "spans over the limit" in refusal(file.getvalue(), "t.xlsx")


def test_too_wide_after_encoding_names_only_the_columns_to_drop(load):
    text = "key,kind,y\n" + "".join(f"k{row},t{row % 9},{row % 4 == 0}\n" for row in range(20_000))
    X = load(text, keep="key").X
    with pytest.raises(InputError, match=r"`max_categories: 50`.*`drop`: 'key' \(20,000 categories\)\.$"):
        limits.check_encoded_width("t", X, None)
    limits.check_encoded_width("t", X, 50)
    limits.check_encoded_width("t", X[["kind"]], None)
    assert list(load(text, drop="key").X) == ["kind"]
