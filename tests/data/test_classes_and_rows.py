"""What a dataset remembers of its source: the labels' own spelling, and where each row stood."""

from imbbench import load_dataset
from imbbench.data.sources.synthetic import make_dataset


def test_classes_are_the_datas_own_labels_with_the_positive_last(tmp_path):
    path = tmp_path / "d.csv"
    path.write_text("x,y\n1,1\n2,1\n3,0\n")
    data = load_dataset(path)
    assert data.classes == ("1", "0")
    assert data.labels == ("0", "1")
    assert [data.classes[code] for code in data.y] == ["1", "1", "0"]


def test_several_classes_set_against_one_are_named_after_it(tmp_path):
    path = tmp_path / "d.csv"
    path.write_text("x,y\n1,cat\n2,dog\n3,eel\n4,cat\n")
    data = load_dataset(path, positive="dog")
    assert data.classes == ("not dog", "dog")
    assert data.labels == ("cat", "dog", "eel")


def test_rows_count_those_that_were_left_out(tmp_path):
    path = tmp_path / "d.csv"
    path.write_text("x,y\n1,no\n2,\n1,no\n4,yes\n5,no\n")
    assert load_dataset(path).rows.tolist() == [0, 2, 3, 4]
    assert load_dataset(path, duplicates="drop").rows.tolist() == [0, 3, 4]


def test_bundled_and_synthetic_data_have_them_too():
    glass, made = load_dataset("glass2"), make_dataset("d", 10, 2, 3, 1.0, 0)
    assert glass.classes == ("negative", "positive")
    assert glass.rows.tolist() == list(range(214))
    assert made.classes == made.labels == ("majority", "minority")
    assert made.rows.tolist() == list(range(10))
