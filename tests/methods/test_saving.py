"""A fitted method survives skops and pickle, under names that do not follow our files."""

import pickle

import pytest
import skops.io
from numpy.testing import assert_array_equal
from sklearn.linear_model import RidgeClassifier

from imbbench import methods
from imbbench.methods import blend
from imbbench.methods.registry import CLASSIFIERS
from imbbench.methods.saved_types import SAVED_TYPES
from tests.methods.support import EXPORTED, METHODS, fit, rows, small_method

pytestmark = pytest.mark.filterwarnings("ignore::imbbench.methods.MethodNote")

# These settings change the types that a model holds.
VARIANTS = [
    ("knn", {"algorithm": "ball_tree", "p": 1}),
    ("knn", {"p": 3}),
    ("knn", {"metric": "chebyshev"}),
    ("gradient-boosting", {"early_stopping": True, "class_weight": "balanced"}),
    ("akmeans", {"estimator": methods.C45Classifier()}),
    ("akmeans", {"estimator": RidgeClassifier()}),
]

# Saved models hold these private attributes. Renaming one needs a migration.
PRIVATE_STATE = {
    "BlendClassifier": {"_encoder", "_fits", "_inner_probabilities", "_inner_ranks", "_stacker"},
    "C45Classifier": {"_nodes"},
    "DeflectionForestClassifier": {"_rotations"},
    "FineKNNClassifier": {"_rows", "_ranks"},
    "PartitionEnsembleClassifier": {"_members", "_minority", "_rows"},
    "RotationForestClassifier": {"_rotations"},
    "SubspaceKNNClassifier": {"_origin", "_rows", "_ranks"},
}


def answers(model, X, y):
    if hasattr(model, "fit_resample"):
        return model.fit_resample(X, y)
    outputs = ("predict", "predict_proba", "decision_function")
    return [getattr(model, output)(X) for output in outputs if hasattr(model, output)]


@pytest.mark.parametrize(("name", "params"), [*((name, {}) for name in METHODS), *VARIANTS], ids=str)
def test_the_listed_types_suffice_to_load_the_same_model(name, params):
    X, y = rows(50, 25, 20) if name in CLASSIFIERS and METHODS[name].multi_class else rows(50, 25)
    model = fit(small_method(name, **params), X, y)
    loaded = skops.io.loads(skops.io.dumps(model), trusted=list(SAVED_TYPES))
    for answer, expected in zip(answers(loaded, X, y), answers(model, X, y), strict=True):
        assert_array_equal(answer, expected)


def test_our_listed_types_are_public_names():
    ours = {name for name in SAVED_TYPES if name.startswith("imbbench")}
    assert "imbbench.methods.C45Classifier" in ours
    assert ours <= {f"{module.__name__}.{name}" for module in (methods, blend) for name in module.__all__}


@pytest.mark.parametrize("cls", EXPORTED)
def test_a_class_is_pickled_by_its_public_name(cls):
    assert pickle.dumps(cls, protocol=0).startswith(f"cimbbench.methods\n{cls.__name__}\n".encode())
    assert pickle.loads(pickle.dumps(cls)) is cls


@pytest.mark.parametrize("name", [name for name in CLASSIFIERS if CLASSIFIERS[name].library == "imbbench"])
def test_the_private_state_is_what_saved_models_hold(name):
    model = fit(small_method(name), *rows(50, 25))
    private = {key for key in vars(model) if key.startswith("_")}
    assert private == PRIVATE_STATE.get(type(model).__name__, set())
