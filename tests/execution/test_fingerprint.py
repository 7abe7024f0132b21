import os
import shutil
import subprocess
import sys

from imbbench.config.code_digest import folder_digest
from tests.support import ROOT

KEYS = """
from imbbench.config.load import load_config
from imbbench.config import code_digest
from imbbench.execution import fingerprint
from imbbench.execution.plan import make_plan

def keys():
    code_digest.package_digest.cache_clear()
    fingerprint.runner_digest.cache_clear()
    plan = make_plan(load_config({"datasets": {"synthetic": {}}, "classifiers": ["knn", "wsvm"]}))
    return [*(cell.key for cell in plan.cells), fingerprint.installation([])]

for folder in ("model/new", "evaluation", "methods/svm/new", "execution/new"):
    before = keys()
    path = code_digest._PACKAGE / folder
    path.mkdir(exist_ok=True)
    (path / "added.py").write_text("x = 1")
    print(*(int(old != new) for old, new in zip(before, keys())))
"""


def test_a_new_file_in_any_subfolder_changes_the_keys_that_depend_on_it(tmp_path):
    shutil.copytree(ROOT / "imbbench", tmp_path / "imbbench")
    done = subprocess.run(
        [sys.executable, "-c", KEYS],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": ""},
        capture_output=True,
        text=True,
    )
    # A stock method's key, the key of one of ours, and the cluster's fingerprint.
    assert done.stdout.splitlines() == ["1 1 1", "1 1 1", "0 1 1", "1 1 1"], done.stderr


def test_line_endings_do_not_count(tmp_path):
    digests = []
    for text in (b"x = 1\n", b"x = 1\r\n", b"x = 2\n"):
        (tmp_path / "a.py").write_bytes(text)
        digests.append(folder_digest(tmp_path))
    assert digests[0] == digests[1] != digests[2]
