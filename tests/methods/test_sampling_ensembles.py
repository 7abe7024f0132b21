"""RUSBoost, SMOTEBagging, BalanceCascade, under-bagging and the self-paced ensemble."""

import inspect

import imblearn.ensemble
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from imbbench import load_dataset
from imbbench.methods import (
    BalanceCascadeClassifier,
    MethodNote,
    RUSBoostClassifier,
    SelfPacedEnsembleClassifier,
    SMOTEBaggingClassifier,
    SMOTEBoostClassifier,
)
from tests.methods.support import rows, small_method


def scripted(*answers):
    """A base classifier whose k-th fit gives row i the probabilities `answers[k][i]`, and keeps what it saw."""
    remaining = iter(answers)

    class Scripted(ClassifierMixin, BaseEstimator):
        def fit(self, X, y, sample_weight=None):
            self.rows_, self.y_, self.weights_, self.classes_ = X[:, 0], y, sample_weight, np.unique(y)
            answer = np.array(next(remaining, answers[-1]), dtype=float)
            self.answer_ = answer if answer.ndim == 2 else np.column_stack([1 - answer, answer])
            return self

        def predict_proba(self, X):
            return self.answer_[X[:, 0].astype(int) % len(self.answer_)]

        def predict(self, X):
            return self.predict_proba(X).argmax(axis=1)

    return Scripted()


def numbered(*counts):
    """A row's only feature is its number, so that a scripted member can look its answer up."""
    return np.arange(float(sum(counts)))[:, None], np.repeat(np.arange(len(counts)), counts)


@pytest.mark.parametrize("learning_rate", [1, 0.5])
def test_rusboost_by_hand(learning_rate):
    X, y = numbered(4, 2)
    first, bad, second = [0, 0, 0, 0.5, 0.5, 1], [1, 1, 1, 1, 0, 1], [0, 0, 0, 0, 1, 0]
    base = scripted(first, bad, second)
    model = RUSBoostClassifier(base, n_estimators=3, learning_rate=learning_rate, random_state=0).fit(X, y)
    # ε = 1/6 on all six rows and β = 1/5, so the half-right rows gain √5. The bad round changes nothing.
    D = np.array([1, 1, 1, 5**0.5, 5**0.5, 1]) ** learning_rate
    D /= D.sum()
    sampled = model.estimators_[1].rows_.astype(int)
    assert [member.y_.tolist() for member in model.estimators_] == [[0, 0, 1, 1]] * 2
    assert_allclose(model.estimators_[1].weights_, D[sampled] / D[sampled].mean())
    votes = np.log([5, (1 - D[5]) / D[5]])
    assert_allclose(model.estimator_weights_, votes)
    assert_allclose(model.predict_proba(X)[:, 1], votes @ [first, second] / votes.sum())


def test_rusboost_on_three_classes_by_hand():
    X, y = numbered(2, 1, 1)
    # The last row is taken for class 0: its pseudo-loss is 1 against that class and ½ against class 1.
    answer = [[1, 0, 0], [1, 0, 0], [0, 1, 0], [1, 0, 0]]
    model = RUSBoostClassifier(scripted(answer), n_estimators=2, random_state=0).fit(X, y)
    odds = (8 - 1.5) / 1.5
    assert model.estimator_weights_[0] == pytest.approx(np.log(odds))
    weights = np.array([2, 2, odds + odds**0.5])
    assert_allclose(model.estimators_[1].weights_, weights / weights.mean())


def test_rusboost_that_keeps_every_row_is_plain_adaboost_m2():
    X, y = rows(50, 25, 20)
    stump = DecisionTreeClassifier(max_depth=1)
    whole = RUSBoostClassifier(n_estimators=8, sampling_strategy={0: 50}, random_state=0).fit(X, y)
    plain = SMOTEBoostClassifier(stump, n_estimators=8, smote_percent=0, random_state=0).fit(X, y)
    assert_allclose(whole.predict_proba(X), plain.predict_proba(X))


def test_rusboost_with_no_good_round_keeps_one_member_and_says_so():
    X, y = numbered(4, 2)
    with pytest.warns(MethodNote, match="No boosting round was better than chance"):
        model = RUSBoostClassifier(scripted([0.9]), n_estimators=3).fit(X, y)
    assert_allclose(model.predict_proba(X)[:, 1], 0.9)


def test_rusboost_has_the_parameters_and_defaults_of_imbalanced_learns():
    ours, theirs = map(inspect.signature, (RUSBoostClassifier, imblearn.ensemble.RUSBoostClassifier))
    defaults = {name: parameter.default for name, parameter in ours.parameters.items()}
    assert defaults == {name: each.default for name, each in theirs.parameters.items() if name != "algorithm"}


@pytest.mark.parametrize("replacement", [False, True])
@pytest.mark.parametrize(("strategy", "n_majority"), [("auto", 20), (0.5, 40), ({"usual": 30}, 30)])
def test_rusboost_samples_as_it_is_told(strategy, n_majority, replacement):
    X, y = numbered(50, 20)
    model = RUSBoostClassifier(
        scripted([0.1]), n_estimators=1, sampling_strategy=strategy, replacement=replacement, random_state=0
    )
    (member,) = model.fit(X, np.array(["usual", "rare"])[y]).estimators_
    assert np.bincount(member.y_).tolist() == [n_majority, 20]
    assert (len(set(member.rows_[member.y_ == 0])) < n_majority) == replacement


def test_rusboost_goes_on_where_imbalanced_learns_gives_up():
    data = load_dataset("glass2")
    with pytest.raises(ValueError, match="worse than random"):
        for seed in range(20):
            imblearn.ensemble.RUSBoostClassifier(n_estimators=1, random_state=seed).fit(data.X, data.y)
    model = RUSBoostClassifier(random_state=seed).fit(data.X, data.y)
    assert len(model.estimators_) > 5
    assert roc_auc_score(data.y, model.predict_proba(data.X)[:, 1]) > 0.8


def test_smote_bagging_makes_a_falling_share_of_each_smaller_class_by_smote():
    X, y = numbered(100, 20, 10)
    votes = [np.eye(3)[[k]] * 0.4 + 0.2 for k in [0] * 6 + [1] * 4 + [2]]
    model = SMOTEBaggingClassifier(scripted(*votes), n_estimators=11, random_state=0).fit(X, y)
    for member, percent in zip(model.estimators_, [*range(10, 101, 10), 10], strict=True):
        assert np.bincount(member.y_).tolist() == [100, 100, 100]
        assert np.bincount(member.y_[member.rows_ % 1 == 0]).tolist() == [100, percent, percent]
        assert_array_equal(y[member.rows_.astype(int)], member.y_)
        assert len(set(member.rows_[member.y_ == 0])) < 80  # A bootstrap holds about 63 of the 100.
    assert_allclose(model.predict_proba(X[:1]), [[6 / 11, 4 / 11, 1 / 11]])


def test_under_bagging_gives_each_member_the_whole_minority_and_its_own_majority_rows():
    model = small_method("under-bagging", estimator=scripted([0])).fit(*numbered(50, 10))
    first, second = (pipeline[-1] for pipeline in model.estimators_)
    for member in (first, second):
        assert sorted(member.rows_[member.y_ == 1]) == list(range(50, 60))
        assert len(set(member.rows_[member.y_ == 0])) == 10
    assert set(first.rows_) != set(second.rows_)


def test_balance_cascade_by_hand():
    # f = (20/80)^½ = ½. Stage 1 takes rows 40 to 79 for the minority, so they stay. Stage 2 keeps 60 to 79.
    X, y = numbered(80, 20)
    answers = [np.arange(100) >= first for first in (40, 60, 80)]
    model = BalanceCascadeClassifier(scripted(*answers), n_estimators=3, n_rounds=1, random_state=0).fit(X, y)
    members = [stage.estimators_[0] for stage in model.estimators_]
    majorities = [set(member.rows_[member.y_ == 0]) for member in members]
    assert all(member.rows_[member.y_ == 1].tolist() == list(range(80, 100)) for member in members)
    assert [len(majority) for majority in majorities] == [20, 20, 20]
    assert min(majorities[0]) < 40 <= min(majorities[1]) < 60 == min(majorities[2])
    # The first two thresholds lie midway between −α and α. The last stage is perfect, so α = 1 and θ = −1.
    assert_allclose(model.thresholds_, [0, 0, -1])
    votes = [stage.estimator_weights_[0] for stage in model.estimators_]
    assert_allclose(model.decision_function(X), votes @ (2 * np.array(answers) - 1) + 1)


def test_the_first_stage_of_a_cascade_has_the_papers_false_positive_rate():
    X, y = rows(400, 50)
    model = BalanceCascadeClassifier(random_state=0).fit(X, y)
    stage = model.estimators_[0]
    scores = stage.decision_function(X[y == 0]) * stage.estimator_weights_.sum() / 2
    # f = (50/400)^⅓ = ½, up to the rows whose score is the threshold itself.
    assert (
        np.mean(scores > model.thresholds_[0] + 1e-9) <= 0.5 <= np.mean(scores > model.thresholds_[0] - 1e-9)
    )


def test_self_paced_samples_are_those_of_the_authors_package():
    model = SelfPacedEnsembleClassifier(scripted([0, 0.5, 1]), n_estimators=6, random_state=0)
    members = model.fit(*numbered(300, 100)).estimators_
    kinds = [np.bincount(member.rows_[member.y_ == 0].astype(int) % 3).tolist() for member in members]
    # Recorded from imbalanced-ensemble 0.2.3 with the same rows and base classifier. The first sample is random.
    assert kinds[1:] == [[41, 32, 27], [42, 32, 26], [40, 32, 28], [37, 33, 30], [33, 33, 34]]
    for member in members:
        minority = member.rows_[member.y_ == 1]
        assert len(minority) == 100 and len(set(minority)) < 80
