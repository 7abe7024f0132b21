"""Which of imbbench's own files a cached fit depends on."""

import grimp
import pytest

from imbbench.config.load import load_config
from imbbench.execution import fingerprint
from imbbench.execution.plan import make_plan


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A folder that the digest takes for the source."""
    monkeypatch.setattr(fingerprint, "_PACKAGE", tmp_path)
    yield tmp_path
    fingerprint.source_digest.cache_clear()


def keys_with(file, code):
    """A cell's key in the cache, and a cluster's fingerprint."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(code)
    fingerprint.source_digest.cache_clear()
    (cell,) = make_plan(load_config({"datasets": {"synthetic": {}}, "classifiers": "knn"})).cells
    return cell.key, fingerprint.installation([])


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        *(
            (name, True)
            for name in ("model/a.py", "methods/svm/a.py", "new/folder/a.py", "data/cli/a.py", "a.py")
        ),
        *((name, False) for name in ("analysis/views/a.py", "cli/a.py", "api/a.py")),
    ],
)
def test_an_edit_changes_the_keys_wherever_a_fit_could_reach_it(package, name, counts):
    before, after = (keys_with(package / name, code) for code in (b"x = 1\n", b"x = 2\n"))
    assert [old != new for old, new in zip(before, after, strict=True)] == [counts, counts]


def test_line_endings_do_not_count(package):
    assert keys_with(package / "a.py", b"x = 1\n") == keys_with(package / "a.py", b"x = 1\r\n")


def test_no_counted_code_imports_the_folders_that_do_not_count():
    graph = grimp.build_graph("imbbench", cache_dir=None)
    above = {f"imbbench.{name}" for name in fingerprint._ABOVE_FITS}
    assert above <= graph.modules
    # The top package names the API, and imports it only when that is called.
    for module in graph.modules - {"imbbench", "imbbench.__main__"}:
        if ".".join(module.split(".")[:2]) not in above:
            imported = graph.find_modules_directly_imported_by(module)
            assert not {".".join(each.split(".")[:2]) for each in imported} & above, module
