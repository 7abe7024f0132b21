"""The papers' methods on more than two classes: by hand, and against their two-class forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import AdaBoostClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier

from imbbench import methods
from imbbench.methods.class_sizes import minority_classes
from imbbench.methods.ensembles.adaboost_m2 import _pseudo_loss
from tests.methods.support import METHODS, rows, small_method

pytestmark = pytest.mark.filterwarnings("ignore::imbbench.methods.MethodNote")

NATIVE = [name for name, method in METHODS.items() if method.library == "imbbench" and method.multi_class]
NATIVE_CLASSIFIERS = [name for name in NATIVE if hasattr(METHODS[name].load(), "predict")]

# A row's only feature is its number, so that a scripted member can look its answer up.
ROWS, LABELS = np.arange(9.0)[:, None], np.repeat([0, 1, 2], [4, 3, 2])


def scripted(*answers):
    """A base classifier whose k-th fit gives row i the probabilities `answers[k][i]`."""
    remaining = iter(answers)

    class Scripted(ClassifierMixin, BaseEstimator):
        def fit(self, X, y, sample_weight=None):
            self.X_, self.y_, self.weights_ = X, y, sample_weight
            self.answer_ = np.array(next(remaining, answers[-1]), dtype=float)
            self.classes_ = np.arange(self.answer_.shape[1])
            return self

        def predict_proba(self, X):
            return self.answer_[X[:, 0].astype(int) % len(self.answer_)]

        def predict(self, X):
            return self.predict_proba(X).argmax(axis=1)

    return Scripted()


def scores(model, X):
    return model.predict_proba(X) if hasattr(model, "predict_proba") else model.decision_function(X)


@pytest.mark.parametrize(
    ("counts", "expected"), [([9, 1], [1]), ([5, 5], [1]), ([100, 60, 2], [2]), ([100, 20, 2], [1, 2])]
)
def test_the_minority_classes_are_those_below_the_mean(counts, expected):
    assert minority_classes(np.array(counts)).tolist() == expected


# RUSBoost draws its samples in the order of the labels, so other labels act as another seed.
@pytest.mark.parametrize("name", [name for name in NATIVE_CLASSIFIERS if name != "rusboost"])
def test_the_labels_names_and_order_do_not_matter(name):
    X, y = rows(60, 30, 20, 10)
    names = np.array(["c", "a", "d", "b"])
    ranked, named = small_method(name).fit(X, y), small_method(name).fit(X, names[y])
    assert_array_equal(named.classes_[named.class_order_], names)
    assert_array_equal(scores(named, X)[:, [2, 0, 3, 1]], scores(ranked, X))
    assert_array_equal(named.predict(X), named.classes_[scores(named, X).argmax(axis=1)])
    for label, column in enumerate(scores(ranked, X).T):
        assert column[y == label].mean() > column[y != label].mean()


@pytest.mark.parametrize("name", NATIVE_CLASSIFIERS)
def test_many_tiny_classes_give_a_sound_model(name):
    uses_smote = METHODS[name].neighbours is not None
    X, y = rows(20, 10, *[2 if uses_smote else 1] * 10)
    model = small_method(name, **({"k_neighbors": 1} if uses_smote else {})).fit(X, y)
    assert scores(model, X).shape == (len(y), 12)
    if hasattr(model, "predict_proba"):
        assert_allclose(model.predict_proba(X).sum(axis=1), 1)


def test_fine_knn_is_the_nearest_standardised_row():
    X, y = rows(40, 20, 10)
    X = scale(X)
    queries = np.random.RandomState(1).normal(size=(100, 3))
    expected = KNeighborsClassifier(1).fit(X, y).predict_proba(queries)
    assert_array_equal(
        methods.FineKNNClassifier().fit(X * [1, 5, 9], y).predict_proba(queries * [1, 5, 9]), expected
    )


@pytest.mark.parametrize("n_hidden", [20, 200])
def test_each_output_of_the_elm_is_the_binary_elm_of_that_class_against_the_rest(n_hidden):
    X, y = rows(30, 25, 20)
    model = methods.ELMClassifier(n_hidden, random_state=0).fit(X, y)
    binary = [methods.ELMClassifier(n_hidden, random_state=0).fit(X, y == label) for label in range(3)]
    assert_allclose(model.decision_function(X).T, [elm.decision_function(X) for elm in binary], atol=1e-9)
    hidden = expit(model.scaler_.transform(X) @ model.input_weights_ + model.biases_)
    beta = np.linalg.solve(np.eye(n_hidden) + hidden.T @ hidden, hidden.T @ (2 * np.eye(3)[y] - 1))
    assert_allclose(model.output_weights_, beta, atol=1e-9)


def test_fcm_and_ecfcm_treat_each_larger_class_as_the_binary_method_treats_the_majority():
    X, y = rows(40, 25, 4)
    start = X[[0, 20, 45, 60]]
    pairs = [np.isin(y, [label, 2]) for label in (0, 1)]
    centres = np.vstack([methods.FCMUnderSampler(init=start).fit_resample(X[p], y[p])[0][:4] for p in pairs])
    resampled, labels = methods.FCMUnderSampler(init=start).fit_resample(X, y)
    assert_array_equal(resampled, np.vstack([centres, X[y == 2]]))
    assert np.bincount(labels).tolist() == [4, 4, 4]
    assert_array_equal(
        methods.ECFCMClassifier(n_estimators=1, init=start).fit(X, y).cluster_centers_, centres
    )


def test_dpcr_treats_each_class_as_the_binary_method_does():
    X, y = rows(400, 300, 60, 30, 25)

    def resampled(labels, label, **params):
        chosen = np.isin(y, labels)
        new_X, new_y = small_method("dpcr", **params).fit_resample(X[chosen], y[chosen])
        return new_X[new_y == label]

    everything = range(5)
    for label, pair in [(0, [0, 4]), (1, [1, 4]), (2, [0, 2]), (3, [0, 3])]:
        assert_array_equal(resampled(everything, label), resampled(pair, label, classes="extremes"))
    assert len(resampled(everything, 4)) == len(resampled([0, 4], 4)) > 200
    for label in (1, 2, 3):
        assert_array_equal(resampled(everything, label, classes="extremes"), X[y == label])


def test_a_rotation_comes_from_any_set_of_classes():
    # Each class is a point, so a set's first axis is the line through its points; one class has none.
    X = np.repeat([[0.0, 0, 0], [3, 4, 0], [0, 60, 80]], 40, axis=0)
    forest = methods.RotationForestClassifier(n_estimators=40, random_state=0).fit(
        X, np.repeat([0, 1, 2], 40)
    )
    first_axes = {tuple(rotation.toarray()[:, 0].round(3)) for rotation in forest.rotations_}
    assert first_axes > {(0.6, 0.8, 0), (0, 0.6, 0.8), (-0.031, 0.573, 0.819)}


def test_smote_inside_an_ensemble_grows_each_minority_class_by_its_own_size():
    forest = methods.DeflectionForestClassifier(scripted([[1, 0, 0, 0]]), n_estimators=1, random_state=0)
    (member,) = forest.fit(*rows(60, 40, 10, 7)).estimators_
    assert np.bincount(member.y_).tolist() == [60, 40, 20, 14]
    X, y = rows(60, 40, 10)
    assert_array_equal(
        methods.DeflectionForestClassifier(smote_percent=0, random_state=0).fit(X, y).predict_proba(X),
        methods.RotationForestClassifier(random_state=0).fit(X, y).predict_proba(X),
    )


def test_smoteboost_by_hand():
    first = np.eye(3)[LABELS]
    first[0] = [0, 1, 0]
    model = methods.SMOTEBoostClassifier(scripted(first), n_estimators=2, smote_percent=0).fit(ROWS, LABELS)
    # Row 0 loses 1 against class 1 and ½ against class 2, among 18 pairs: ε = 1/12 and β = 1/11.
    assert model.estimator_weights_[0] == pytest.approx(np.log(11))
    weights = np.array([1 + 11**-0.5, *[2 / 11] * 8])
    assert_allclose(model.estimators_[1].weights_, weights / weights.mean())


def test_the_pseudo_loss_of_two_classes_is_the_general_one():
    p, y = np.array([[0.8, 0.2], [0.3, 0.7], [0.9, 0.1]]), np.array([0, 1, 1])
    assert_allclose(_pseudo_loss(np.column_stack([p, [0, 0, 0]]), y)[:, :1], _pseudo_loss(p, y))


@pytest.mark.parametrize(("cost_ratio", "relabelled"), [(None, [0, 1, 2]), (2, [0, 0, 2]), (6, [2, 0, 2])])
def test_metacost_by_hand(cost_ratio, relabelled):
    # The costs are 1, 4/3 and 2 by default. Only the last class is below the mean size.
    base = scripted([[0.7, 0.1, 0.2], [0.5, 0.45, 0.05], [0.4, 0.3, 0.3]])
    model = methods.MetaCostClassifier(base, n_estimators=1, cost_ratio=cost_ratio, random_state=0)
    model.fit(np.tile(ROWS, (5, 1)), np.tile(LABELS, 5))
    assert model.estimator_.y_[:3].tolist() == relabelled


def test_metacost_notes_a_class_that_it_lost():
    X, y = np.repeat([0, 1, 1], [30, 20, 5])[:, None], np.repeat([0, 1, 2], [30, 20, 5])
    with pytest.warns(methods.MethodNote, match="left 2 of the 3 classes"):
        model = methods.MetaCostClassifier(cost_ratio=1, random_state=0).fit(X, y)
    assert model.predict_proba([[1]]).tolist() == [[0, 1, 0]]


def test_the_self_paced_ensemble_samples_each_class_by_its_own_hardness():
    X, y = np.arange(200.0)[:, None], np.repeat([0, 1, 2], [100, 80, 20])
    # Even rows are easy for class 0 and hard for class 1; odd rows the reverse.
    base = scripted([[1, 0, 0], [0, 1, 0]])
    first, second, _ = (
        methods.SelfPacedEnsembleClassifier(base, n_estimators=3, random_state=0).fit(X, y).estimators_
    )
    assert np.bincount(first.y_).tolist() == [20, 20, 20]
    parities = [np.bincount(second.X_[second.y_ == label, 0].astype(int) % 2).tolist() for label in (0, 1)]
    assert parities == [[11, 9], [9, 11]]  # Hardness ½ and 1 at α = 1: shares of 11.4 and 8.6.


def test_adaboost_nc_by_hand():
    first, second = LABELS.copy(), LABELS.copy()
    first[0], second[[1, 4]] = 1, 2
    base = scripted(np.eye(3)[first], np.eye(3)[second], np.eye(3)[LABELS])
    model = methods.AdaBoostNCClassifier(base, n_estimators=3, penalty=2).fit(ROWS, LABELS)
    # One member agrees with itself, so ε = 1/9 and row 0 gains a factor of 8.
    weights = np.array([8, 1, 1, 1, 1, 1, 1, 1, 1])
    assert_allclose(model.estimators_[1].weights_, weights / weights.mean())
    # The members differ on rows 0, 1 and 4, which get (1 − ½)². Then ε = ½ / 8½, and the wrong rows gain 16.
    assert_allclose(model.estimator_weights_[:2], np.log([8, 16]))
    weights = np.array([2, 4, 1, 1, 4, 1, 1, 1, 1])
    assert_allclose(model.estimators_[2].weights_, weights / weights.mean())


def test_adaboost_nc_without_its_penalty_is_scikit_learns_adaboost_on_two_classes():
    X, y = rows(100, 60)
    stump = DecisionTreeClassifier(max_depth=1)
    ours = methods.AdaBoostNCClassifier(stump, n_estimators=10, penalty=0, random_state=0).fit(X, y)
    theirs = AdaBoostClassifier(stump, n_estimators=10, random_state=0).fit(X, y)
    assert_allclose(ours.estimator_weights_, theirs.estimator_weights_)
    assert_array_equal(ours.predict(X), theirs.predict(X))
