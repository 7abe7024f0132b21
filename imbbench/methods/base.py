"""What the methods share: their constructors and notes and, for classifiers, the order of the classes by size."""

import inspect
import warnings
from abc import ABC, abstractmethod
from dataclasses import field, make_dataclass
from typing import Annotated, Any, ClassVar, Literal, Self, dataclass_transform, get_args, get_origin

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from imbbench.methods.class_sizes import commonest_first
from imbbench.methods.cloning import member_copy
from imbbench.methods.parameters import COUNT, SEED, Allowed, above, check_parameters
from imbbench.public import Class, public

Count = Annotated[int, COUNT]
Positive = Annotated[float, above(0)]
Share = Annotated[float, above(0, at_most=1)]
Seed = Annotated[Any, SEED]


def positional(*, default: Any, kw_only: Literal[False] = False) -> Any:
    """A parameter that may also be given without its name."""
    return field(default=default, kw_only=kw_only)


@dataclass_transform(eq_default=False, kw_only_default=True, field_specifiers=(positional,))
def with_parameters(cls: Class) -> Class:
    """Makes a constructor that only stores the class's fields. Each is `Annotated` with the values that it takes.

    The class does not become a dataclass, since Dask rebuilds those from their fields and would lose the fit.
    """
    made: Any = cls
    made._declared = dict(getattr(cls, "_declared", {}))
    for name, kind in inspect.get_annotations(cls).items():
        if get_origin(kind) is Annotated:
            made._declared[name] = name, kind, getattr(cls, name)
            delattr(cls, name)
    made._allowed_values = {name: get_args(kind)[1] for name, kind, _ in made._declared.values()}
    made.__init__ = vars(make_dataclass(cls.__name__, made._declared.values(), kw_only=True))["__init__"]
    return cls


@dataclass_transform(eq_default=False, kw_only_default=True, field_specifiers=(positional,))
def exported(cls: Class) -> Class:
    """`with_parameters`, for a class that users import from `imbbench.methods`."""
    return public("imbbench.methods")(with_parameters(cls))


@public("imbbench.methods")
class MethodNote(UserWarning):
    """A warning about a sound fit that its user should know of. The runner stores it with the fold.

    Examples
    --------
    >>> import warnings
    >>> from imbbench.methods import FuzzyCMeans, MethodNote
    >>> with warnings.catch_warnings(record=True, action="always", category=MethodNote) as notes:
    ...     clusters = FuzzyCMeans(n_clusters=2, random_state=0).fit([[1], [1], [1]])
    >>> print(notes[0].message)
    Fuzzy c-means centres coincide: 1 distinct of 2.
    """


def note(message: str) -> None:
    """Warns with a `MethodNote`, which points at the line that called into the methods."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("imbbench.methods."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, MethodNote, stacklevel=level)


class RankedClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A classifier whose subclass holds only the algorithm.

    `_fit` sees float64 rows, and ranks for labels: 0 for the commonest class, up to K−1 for the rarest. So of
    two classes, 1 is the minority. Rank r stands for the label `classes_[class_order_[r]]`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    class_order_ : ndarray of shape (n_classes,)
        The positions in `classes_` from the commonest class to the rarest.
    minority_index_ : int
        The position of the rarest class in `classes_`.
    n_features_in_ : int
        The number of features seen in `fit`.
    """

    _allowed_values: ClassVar[dict[str, Allowed]] = {}
    _multi_class: ClassVar[bool] = False
    _takes_gaps: ClassVar[bool] = False

    def fit(self, X: Any, y: Any) -> Self:
        self._fit(*self._training_rows(X, y))
        return self

    @abstractmethod
    def _fit(self, X: np.ndarray, y: np.ndarray) -> None: ...

    def _training_rows(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        check_parameters(self)
        X, y = validate_data(self, X, y, **self._row_checks)
        check_classification_targets(y)
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        if len(counts) > 2 and not self._multi_class:
            raise ValueError("Only binary classification is supported. y has more than two classes.")
        if len(counts) < 2:
            raise ValueError(f"{type(self).__name__} needs two classes, but y holds one class.")
        self.class_order_ = commonest_first(counts)
        self.minority_index_ = int(self.class_order_[-1])
        return X, np.argsort(self.class_order_)[codes]

    def _query_rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **self._row_checks)

    @property
    def _row_checks(self) -> dict[str, Any]:
        return {
            "dtype": np.float64,
            "order": "C",
            "ensure_all_finite": "allow-nan" if self._takes_gaps else True,
        }

    def _new_member(self, estimator: Any, rng: np.random.RandomState) -> Any:
        """A seeded copy that is to learn the ranks. Its class weights still follow the labels."""
        return member_copy(estimator, self.classes_, self.class_order_.tolist(), rng)

    def _labels(self, ranks: np.ndarray) -> np.ndarray:
        return self.classes_[self.class_order_[np.asarray(ranks, dtype=np.intp)]]

    def _in_label_order(self, columns_by_rank: np.ndarray) -> np.ndarray:
        return columns_by_rank.take(np.argsort(self.class_order_), axis=1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self._multi_class
        tags.input_tags.allow_nan = self._takes_gaps
        return tags


class ProbabilisticClassifier(RankedClassifier):
    """A `RankedClassifier` defined by its probabilities."""

    _multi_class = True

    @abstractmethod
    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        """A new array with a column for each rank."""

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._in_label_order(complemented(self._probabilities(self._query_rows(X))))

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class. The first of `classes_` wins a tie, as in scikit-learn."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


def complemented(probabilities: np.ndarray) -> np.ndarray:
    """Of two columns, set the first to exactly 1 less the second, so that the minority's alone decides."""
    if probabilities.shape[1] == 2:
        probabilities[:, 0] = 1 - probabilities[:, 1]
    return probabilities


def as_votes(ranks: np.ndarray, n_classes: int) -> np.ndarray:
    """A column for each rank, holding 1 in the rows of that rank and 0 in the others."""
    return np.eye(n_classes)[np.asarray(ranks, dtype=np.intp)]


class MarginClassifier(RankedClassifier):
    """A `RankedClassifier` defined by its scores."""

    @abstractmethod
    def _margins(self, X: np.ndarray) -> np.ndarray:
        """For two classes, one score that is positive for the minority. For more, a column for each rank."""

    def decision_function(self, X: Any) -> np.ndarray:
        """For two classes, a score that is positive for `classes_[1]`. For more, a column for each class."""
        margins = self._margins(self._query_rows(X))
        if margins.ndim == 2:
            return self._in_label_order(margins)
        return margins if self.minority_index_ else -margins

    def predict(self, X: Any) -> np.ndarray:
        """The class that the scores favour. A tie goes to the commoner class."""
        margins = self._margins(self._query_rows(X))
        return self._labels(margins.argmax(axis=1) if margins.ndim == 2 else margins > 0)
