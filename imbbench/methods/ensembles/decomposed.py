"""A binary classifier on several classes, one against one or one against the rest."""

from itertools import combinations
from typing import Annotated, Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.utils import Tags, gen_batches
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from imbbench.methods.base import exported, positional
from imbbench.methods.class_sizes import commonest_first
from imbbench.methods.cloning import member_copy
from imbbench.methods.parameters import CLASSIFIER, NONE, check_parameters, one_of

_CELLS_AT_ONCE = 2**22
_LEAST_PROBABILITY = 1e-7  # as in LIBSVM


def _gives_probabilities(model: "DecomposedClassifier") -> bool:
    return hasattr(model._base_estimator(), "predict_proba")


def _gives_margins(model: "DecomposedClassifier") -> bool:
    # Joined margins could name another class than the joined probabilities, which decide the label.
    is_binary = len(getattr(model, "classes_", ())) == 2
    return hasattr(model._base_estimator(), "decision_function") and (
        is_binary or not _gives_probabilities(model)
    )


@exported
class DecomposedClassifier(ClassifierMixin, BaseEstimator):
    """Copies of a binary classifier that together tell several classes apart.

    Each copy learns the labels 0 and 1, where 1 is the rarer class of a pair (the later one if their counts
    tie), or the one class against the rest. scikit-learn's wrappers go by the order of the labels instead.
    With two classes there is one copy, for which 1 is `classes_[1]`, and its answers are passed on unchanged.

    If the base has `predict_proba`, so has this: the pairs' probabilities are coupled as in LIBSVM [2]_, and
    those against the rest are divided by their sum. Otherwise it has `decision_function` if the base has
    that. The class of highest score is predicted, or of most votes if the base gives only labels.

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier, which needs only `fit` and `predict`. None means logistic regression.
    strategy : {"ovo", "ovr"}, default="ovo"
        "ovo" fits a copy for each pair of classes; "ovr" fits one for each class against all the others.

    Attributes
    ----------
    estimators_ : list of classifiers
        The fitted copies.
    pairs_ : ndarray of shape (n_copies, 2)
        The positions in `classes_` of each copy's labels 0 and 1. The rest is -1.
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    n_features_in_ : int
        The number of features seen in `fit`.

    References
    ----------
    .. [1] Hastie & Tibshirani (1998), "Classification by pairwise coupling", Annals of Statistics 26(2).
    .. [2] Wu, Lin & Weng (2004), "Probability estimates for multi-class classification by pairwise
           coupling", JMLR 5.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import DecomposedClassifier, WeightedSVC
    >>> X, y = make_blobs([60, 30, 10], centers=[[0, 0], [4, 0], [0, 4]], random_state=0)
    >>> model = DecomposedClassifier(WeightedSVC()).fit(X, y)
    >>> model.predict([[0, 0], [4, 0], [0, 4]])
    array([0, 1, 2])
    """

    estimator: Annotated[Any, CLASSIFIER | NONE] = positional(default=None)
    strategy: Annotated[str, one_of("ovo", "ovr")] = positional(default="ovo")

    def fit(self, X: Any, y: Any) -> Self:
        check_parameters(self)
        X, y = validate_data(self, X, y, ensure_all_finite=False)  # Whether NaN is allowed is up to the base.
        check_classification_targets(y)
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        if len(counts) < 2:
            raise ValueError("DecomposedClassifier needs two classes, but y holds one class.")
        if len(counts) == 2:
            self.pairs_ = np.array([[0, 1]])
        elif self.strategy == "ovo":
            self.pairs_ = np.array(list(combinations(commonest_first(counts), 2)))
        else:
            self.pairs_ = np.array([[-1, code] for code in range(len(counts))])
        self.estimators_ = []
        for negative, positive in self.pairs_:
            rows = np.full(len(y), True) if negative < 0 else np.isin(codes, [negative, positive])
            member = member_copy(self._base_estimator(), self.classes_, [negative, positive])
            member.fit(X[rows], (codes[rows] == positive).astype(np.intp))
            self.estimators_.append(member)
        return self

    @available_if(_gives_probabilities)
    def predict_proba(self, X: Any) -> np.ndarray:
        """A column for each of `classes_`. Each row sums to 1."""
        answers = self._answers("predict_proba", X)
        if len(answers) == 1:
            return answers[0]
        positive = np.column_stack([answer[:, 1] for answer in answers]).astype(np.float64)
        if self.strategy == "ovr":
            positive[~positive.any(axis=1)] = 1  # No class claims these rows, so all are equally likely.
            return positive / positive.sum(axis=1, keepdims=True)
        batches = gen_batches(len(positive), max(1, _CELLS_AT_ONCE // len(self.classes_) ** 2))
        return np.vstack([_coupled(positive[batch], self.pairs_) for batch in batches])

    @available_if(_gives_margins)
    def decision_function(self, X: Any) -> np.ndarray:
        """A column for each of more than two `classes_`. For "ovo" it counts wins, and margins break ties."""
        answers = self._answers("decision_function", X)
        if len(answers) == 1:
            return answers[0]
        margins = np.column_stack(answers)
        if self.strategy == "ovr":
            return margins
        summed = self._class_sums(-margins, margins)
        return self._class_sums(margins <= 0, margins > 0) + summed / (3 * (np.abs(summed) + 1))

    def predict(self, X: Any) -> np.ndarray:
        """The class of highest score. The first of `classes_` wins a tie."""
        check_is_fitted(self)
        if len(self.classes_) > 2 and _gives_probabilities(self):
            scores = self.predict_proba(X)
        elif len(self.classes_) > 2 and _gives_margins(self):
            scores = self.decision_function(X)
        else:
            votes = np.column_stack(self._answers("predict", X)) == 1
            scores = self._class_sums(~votes, votes)
        return self.classes_[scores.argmax(axis=1)]

    def _base_estimator(self) -> Any:
        return LogisticRegression(max_iter=1000) if self.estimator is None else self.estimator

    def _answers(self, output: str, X: Any) -> list[np.ndarray]:
        check_is_fitted(self)
        X = validate_data(self, X, ensure_all_finite=False, reset=False)
        return [np.asarray(getattr(member, output)(X)) for member in self.estimators_]

    def _class_sums(self, for_negative: np.ndarray, for_positive: np.ndarray) -> np.ndarray:
        """What each class gets from all the copies, given a column for each copy's two sides."""
        sums = np.zeros((len(for_positive), len(self.classes_)))
        for column, (negative, positive) in enumerate(self.pairs_):
            sums[:, positive] += for_positive[:, column]
            if negative >= 0:
                sums[:, negative] += for_negative[:, column]
        return sums

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if isinstance(self.estimator, BaseEstimator):
            tags.input_tags.allow_nan = self.estimator.__sklearn_tags__().input_tags.allow_nan
        return tags


def _coupled(positive: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The p that sums to 1 and minimises Σ (r_ji·p_i − r_ij·p_j)², where r_ij is P(i | i or j)."""
    n_classes = pairs.max() + 1
    positive = positive.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    wins = np.zeros((len(positive), n_classes, n_classes))
    wins[:, pairs[:, 1], pairs[:, 0]] = positive
    wins[:, pairs[:, 0], pairs[:, 1]] = 1 - positive
    quadratic = -wins * wins.transpose(0, 2, 1)
    quadratic[:, range(n_classes), range(n_classes)] = (wins**2).sum(axis=1)
    # Adding (Σp)², which the constraint fixes, leaves the minimum in place and makes the matrix regular.
    solution = np.linalg.solve(quadratic + 1, np.ones((len(positive), n_classes, 1)))[..., 0].clip(min=0)
    return solution / solution.sum(axis=1, keepdims=True)
