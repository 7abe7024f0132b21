"""What the registry says of each method, against what its class does."""

import subprocess
import sys
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest

from imbbench.errors import InputError
from imbbench.methods import ELMClassifier
from imbbench.methods.registry import CLASSIFIERS
from tests.methods.support import METHODS, rows, small_method

pytestmark = pytest.mark.filterwarnings("ignore::imbbench.methods.MethodNote")

BOOSTERS = ["lightgbm", "xgboost", "catboost"]


def takes(estimator, X, y):
    try:
        if hasattr(estimator, "fit_resample"):
            assert set(estimator.fit_resample(X, y)[1]) == set(y)
        else:
            assert estimator.fit(X, y).predict(X).size == len(y)
            assert set(estimator.classes_) == set(y)
    except ValueError:
        return False
    return True


@pytest.mark.parametrize("name", METHODS)
def test_a_method_takes_what_the_registry_says(name):
    method = METHODS[name]
    X, y = rows(50, 25)
    with_gaps = X.copy()
    with_gaps[::7, 1] = np.nan
    with_text = X.astype(object)
    with_text[:, 0] = np.where(X[:, 0], "red", "blue")
    assert takes(small_method(name), X, y)
    assert takes(small_method(name), *rows(50, 25, 20)) == method.multi_class
    assert takes(small_method(name), with_gaps, y) == method.missing_values
    if name == "blend":  # It takes text in a DataFrame alone.
        with_text = pd.DataFrame(with_text).infer_objects()
    if name not in ("ros", "rus", "catboost"):  # Two only copy rows, and CatBoost has its own error class.
        assert takes(small_method(name), with_text, y) == method.categories


def test_the_public_path_leads_to_the_class():
    assert CLASSIFIERS["c45"].public_path == "imbbench.methods.C45Classifier"
    assert CLASSIFIERS["svm"].public_path == "sklearn.svm.SVC"
    assert all(resolve_name(method.public_path) is method.load() for method in METHODS.values())


def test_the_row_limit_is_the_one_that_the_class_enforces():
    limit = CLASSIFIERS["elm"].max_rows({"C": 2, "n_hidden": None})
    X, y = rows(limit, 1)
    with pytest.raises(ValueError, match=f"Past {limit:,} rows, set n_hidden"):
        ELMClassifier().fit(X, y)
    assert CLASSIFIERS["elm"].max_rows({"n_hidden": 5}) is None
    assert takes(ELMClassifier(n_hidden=5), X, y)
    assert CLASSIFIERS["svm"].max_rows({}) is None


@pytest.mark.parametrize("name", BOOSTERS)
def test_a_booster_prints_nothing_and_writes_no_files(name, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    assert takes(small_method(name), *rows(50, 25))
    assert capfd.readouterr() == ("", "")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", BOOSTERS)
def test_a_missing_library_is_named_with_its_install_command(name, user, monkeypatch):
    monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(InputError, match=rf'{name} is not installed.*pip install "\.\[boost\]"'):
        CLASSIFIERS[name].load()
    for arguments in (["methods"], ["methods", name]):
        listed = " ".join(user(*arguments).stdout.split())
        assert f'It needs {name}. In imbbench\'s folder, run: pip install ".[boost]"' in listed


def test_stock_methods_load_neither_numba_nor_a_booster():
    script = (
        "import sys; from imbbench.methods import MethodNote, registry; "
        "registry.CLASSIFIERS['svm'].load(); registry.RESAMPLERS['smote'].load(); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"numba", *BOOSTERS} & set(loaded.stdout.split())
