"""Which of imbbench's own files a cached fit depends on."""

import shutil

import grimp
import pytest

from imbbench.config import code_digest
from imbbench.config.load import load_config
from imbbench.execution import fingerprint
from imbbench.execution.plan import make_plan
from imbbench.execution.task import run_task
from tests.support import ROOT


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the source, which the digests then read."""
    shutil.copytree(ROOT / "imbbench", tmp_path / "imbbench", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(code_digest, "_ROOT", tmp_path)
    yield tmp_path / "imbbench"
    forget()


def forget():
    for cached in (code_digest.modules_digest, code_digest._imported_by, fingerprint.runner_digest):
        cached.cache_clear()


def changed_by(edit):
    """Whether the key of a stock method, that of one of ours, and a cluster's fingerprint change."""

    def keys():
        forget()
        plan = make_plan(load_config({"datasets": {"synthetic": {}}, "classifiers": ["knn", "wsvm"]}))
        return [*(cell.key for cell in plan.cells), fingerprint.installation([])]

    before = keys()
    edit()
    return [old != new for old, new in zip(before, keys(), strict=True)]


def append(file, text):
    file.write_text(file.read_text("utf-8") + text, "utf-8")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("model/prepare.py", [True, True, True]),
        ("evaluation/splits.py", [True, True, True]),
        ("data/schema.py", [True, True, True]),
        ("methods/svm/kernels.py", [False, True, True]),
        ("analysis/**/*.py", [False, False, False]),
        ("cli/*.py", [False, False, False]),
        ("api/*.py", [False, False, False]),
    ],
)
def test_an_edit_changes_the_keys_that_depend_on_it(package, files, expected):
    assert (edited := list(package.glob(files)))
    assert changed_by(lambda: [append(file, "x = 1\n") for file in edited]) == expected


@pytest.mark.parametrize(
    ("importer", "expected"),
    [("execution/scoring.py", [True] * 3), ("methods/svm/weighted.py", [False, True, True])],
)
def test_code_that_moves_to_a_new_folder_stays_covered(package, importer, expected):
    (package / "elsewhere").mkdir()
    (moved := package / "elsewhere/moved.py").write_text("x = 1\n")
    append(package / importer, "from imbbench.elsewhere import (\n    moved,\n)\n")
    assert changed_by(lambda: append(moved, "x = 2\n")) == expected


def test_line_endings_do_not_count(package):
    file = package / "model/prepare.py"
    assert not any(changed_by(lambda: file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))))


def test_the_files_hold_all_that_a_parser_of_imports_finds():
    found = grimp.build_graph("imbbench", cache_dir=None).find_upstream_modules(run_task.__module__)
    files = (
        file.relative_to(ROOT).with_suffix("") for file in code_digest.imported_files(run_task.__module__)
    )
    assert len(found) > 20 and found <= {".".join(file.parts).removesuffix(".__init__") for file in files}
