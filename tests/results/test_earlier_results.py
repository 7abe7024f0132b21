"""A run never loses a stored score in silence."""

import pytest

from imbbench.compare import panel
from imbbench.execution.cache import open_cache

FIRST = {"classifiers": ["naive-bayes", "knn"], "cv": {"repeats": 2}}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"classifiers": ["knn"]}, "drops scores of 1 stored cell"),
        ({"cv": {"repeats": 1}}, "drops scores of 2 stored cells"),
        ({"seed": 1}, "changes scores of 2 stored cells"),
    ],
)
def test_the_earlier_files_are_kept_and_the_run_says_where(user, change, words):
    user.run(**FIRST)
    first, table = user.stored(), user.csv("table", "results")
    stderr = user.run(**FIRST | change).stderr
    assert words in stderr and "results/e/earlier/1" in stderr
    assert user.stored("results/e/earlier/1") == first != user.stored()
    assert user.csv("table", "results/e/earlier/1").equals(table)


@pytest.mark.parametrize(
    "change", [{}, {"cv": {"repeats": 3}}, {"classifiers": ["knn", "tree", "naive-bayes"]}]
)
def test_a_run_that_only_adds_keeps_no_copy(user, change):
    user.run(**FIRST)
    user.run(**FIRST | change)
    assert not (user.folder / "results/e/earlier").exists()


@pytest.mark.parametrize(
    ("files", "folder"),
    [(("2023/data.csv", "2024/data.csv"), "data"), (("x" * 36 + "a.csv", "x" * 36 + "b.csv"), "x" * 36)],
)
def test_comparing_two_files_of_like_names_keeps_both(user, monkeypatch, files, folder):
    monkeypatch.setattr(panel, "LEARNERS", ("logistic",))
    stored = []
    for file, shift, name in zip(files, (1, 2), (folder, f"{folder}-2"), strict=True):
        user.gaussians(shift=shift)
        user.write(file, (user.folder / "d.csv").read_text())
        user("compare", file)
        stored.append(user.stored(f"results/{name}"))
    assert user.stored(f"results/{folder}") == stored[0] != stored[1]
    assert "0 fits to do" in user("compare", files[1]).stderr


def test_compare_writes_nothing_in_a_busy_folder(user, monkeypatch):
    monkeypatch.setattr(panel, "LEARNERS", ("logistic",))
    user.gaussians()
    user("compare", "d.csv")
    config = (user.folder / "results/d/config.yaml").read_text()
    with open_cache(user.folder / "results/d", fresh=False):
        assert "another run" in user.refused("compare", "d.csv", "--seed", 5)
    assert (user.folder / "results/d/config.yaml").read_text() == config
