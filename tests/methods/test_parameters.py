import inspect

import numpy as np
import pytest
from imblearn.combine import SMOTEENN
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.ensemble import BaggingClassifier, VotingClassifier
from sklearn.svm import SVC

from imbbench.methods import C45Classifier, DPCRSampler, FuzzyCMeans, MethodNote, RotationForestClassifier
from imbbench.methods.parameters import check_parameters
from tests.methods.support import ESTIMATORS, METHODS, fit, rows, small_method

PARAMETERS = [
    pytest.param(cls, name, id=f"{cls.__name__}-{name}")
    for cls in ESTIMATORS
    for name in inspect.signature(cls).parameters
]


@pytest.mark.parametrize("cls", ESTIMATORS)
def test_every_parameter_is_declared_and_its_default_allowed(cls):
    assert cls._allowed_values.keys() == inspect.signature(cls).parameters.keys()
    check_parameters(cls())


@pytest.mark.parametrize(("cls", "name"), PARAMETERS)
def test_a_bad_value_is_refused_with_or_without_data(cls, name):
    for value in ("nonsense", 0 if name == "n_jobs" else -1, float("nan"), [1]):
        with pytest.raises(ValueError, match=f"^{name} must be"):
            check_parameters(cls(**{name: value}))
        with pytest.raises(ValueError, match=f"^{name} must be"):
            fit(cls(**{name: value}), *rows(20, 10))


def test_a_users_subclass_may_write_its_own_constructor():
    class Mine(RotationForestClassifier):
        def __init__(self, size=3):
            super().__init__(group_size=size)
            self.size = size

    assert Mine(2).get_params() == {"size": 2}
    with pytest.raises(ValueError, match=r"^group_size must be"):
        Mine(0).fit(*rows(20, 10))


def test_a_fitted_method_passes_through_dask_whole():
    dask = pytest.importorskip("dask")
    fitted = FuzzyCMeans(2, random_state=0).fit([[0], [1], [9]])
    passed, _ = dask.compute(fitted, dask.delayed(1), scheduler="sync")
    assert np.array_equal(passed.cluster_centers_, fitted.cluster_centers_)


def test_a_note_points_at_the_callers_line():
    with pytest.warns(MethodNote) as caught:
        FuzzyCMeans(2, random_state=0).fit([[1], [1], [1]])
    assert caught[0].filename == __file__


def test_every_registered_method_passes():
    for name in METHODS:
        check_parameters(small_method(name))


@pytest.mark.parametrize(
    "estimator",
    [
        C45Classifier(np.float32(0.5), np.int64(1)),
        DPCRSampler(1, 0, random_state=np.random.RandomState(0)),
        FuzzyCMeans(2, tol=0, init=[[0], [1]], random_state=np.uint32(2**32 - 1)),
        FuzzyCMeans(random_state=np.random),
    ],
)
def test_the_ends_of_ranges_and_numpys_types_are_allowed(estimator):
    check_parameters(estimator)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (SVC(C=-1), "'C' parameter of SVC"),
        (SMOTEENN(smote=SMOTE(k_neighbors=0)), "'k_neighbors' parameter of SMOTE"),
        (RotationForestClassifier(SVC(C=-1)), "'C' parameter of SVC"),
        (BaggingClassifier(RotationForestClassifier(C45Classifier(7))), "^confidence must be"),
        (make_pipeline(DPCRSampler(under_rate=2), "passthrough", SVC()), "^under_rate must be"),
        (VotingClassifier([("a", "drop"), ("b", C45Classifier(7))]), "^confidence must be"),
    ],
)
def test_the_libraries_estimators_and_nested_ones_are_checked(estimator, message):
    with pytest.raises(ValueError, match=message):
        check_parameters(estimator)


def test_a_class_that_declares_nothing_passes_but_its_parts_are_checked():
    class Plain:
        def __init__(self, base, unstored=None):
            self.base = base

    check_parameters(Plain(SVC))
    with pytest.raises(ValueError, match=r"^confidence must be"):
        check_parameters(Plain(C45Classifier(7)))


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("rotation-forest", {"n_estimators": 0}, "n_estimators must be a whole number of at least 1, not 0"),
        ("c45", {"confidence": 7}, "confidence must be a number above 0 and at most 0.5, not 7"),
    ],
)
def test_a_config_with_a_bad_value_is_refused_before_any_fit(user, name, params, message):
    config = user.config(datasets=["glass2"], classifiers=[{"name": name, "params": params}])
    assert message in " ".join(user.refused("run", config, "--dry-run").split())
