"""C4.5 release 8 on numeric features."""

from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from scipy.special import ndtri
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from imbbench.methods.base import Count, ProbabilisticClassifier, exported, note, positional
from imbbench.methods.parameters import above
from imbbench.methods.trees.c45_growth import MIN_GAP, grow
from imbbench.methods.trees.c45_pruning import collapse, leaves_of, nodes_under, prune
from imbbench.methods.trees.c45_sorting import sort_columns

_TIE = 1e-6  # J48 treats probabilities this close as equal


class Tree(NamedTuple):
    """One entry per node; node 0 is the root."""

    feature: np.ndarray
    """-1 at a leaf."""
    threshold: np.ndarray
    children: np.ndarray
    """The first child takes the rows whose feature is at most the threshold."""
    totals: np.ndarray
    """The training weight of each class, from the commonest to the rarest."""


@exported
class C45Classifier(ProbabilisticClassifier):
    """C4.5 release 8, as Weka's J48 behaves by default.

    Each feature's threshold maximises information gain, less an MDL charge of log2(candidates) bits. Among
    the features of at least average gain, the best gain ratio wins. The grown tree is collapsed, then pruned
    by its pessimistic error with subtree raising. As in J48, values within 1e-5 of each other are never
    separated, so scale features whose units are that small.

    Parameters
    ----------
    confidence : float, default=0.25
        The confidence level of the pruning estimate, above 0 and at most 0.5. Smaller values prune more.
    min_samples_leaf : int, default=2
        The least weight on each side of a split. In a large node it rises to a tenth of the mean weight of
        a class there, up to 25.

    Attributes
    ----------
    tree_ : named tuple of ndarrays
        Each node's `feature` (-1 at a leaf), `threshold`, two `children`, and `totals`: the training weight
        of each class, from the commonest to the rarest. Node 0 is the root.

    References
    ----------
    .. [1] Quinlan (1993), "C4.5: Programs for Machine Learning".
    .. [2] Quinlan (1996), "Improved use of continuous attributes in C4.5", JAIR 4.

    Examples
    --------
    >>> from imbbench.methods import C45Classifier
    >>> tree = C45Classifier().fit([[1], [2], [3], [10], [11]], ["no", "no", "no", "yes", "yes"])
    >>> tree.predict([[2], [12]]).tolist()
    ['no', 'yes']
    >>> tree.get_n_leaves()
    2
    """

    confidence: Annotated[float, above(0, at_most=0.5)] = positional(default=0.25)
    min_samples_leaf: Count = positional(default=2)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow and prune. Weights count as rows, so their scale matters; a row of weight 0 is left out.

        Weights that add up to 1 or less are shares, as scikit-learn's boosters give, and get a mean of 1.
        """
        X, y = self._training_rows(X, y)
        if sample_weight is None:
            self._fit(X, y)
        else:
            weights = _checked_weights(sample_weight, len(y))
            kept = weights > 0
            if weights.sum() <= 1 + 1e-9:
                weights = weights / weights[kept].mean()
            self._fit(X[kept], y[kept], weights[kept])
        return self

    def _fit(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None) -> None:
        if weights is None:
            weights = np.ones(len(y))
        if weights.sum() < 2 * self.min_samples_leaf <= len(y):
            note(
                "The sample weights add up to less than 2 × min_samples_leaf, so C4.5 cannot split. "
                "It counts weights as rows: scale them to a mean of 1."
            )

        columns = np.array(X.T, order="C")
        order = sort_columns(columns)
        _note_unsplittable(columns)

        feature, threshold, children, totals = grow(
            columns, order, y, weights, len(self.classes_), float(self.min_samples_leaf)
        )
        collapse(feature, children, totals)
        confidence = float(self.confidence)
        prune(feature, threshold, children, totals, _read_only(X), y, weights, confidence, -ndtri(confidence))
        self._nodes = _without_pruned_nodes(Tree(feature, threshold, children, totals))._asdict()

    @property
    def tree_(self) -> Tree:
        # Only the arrays are stored, so that a saved model names no helper class.
        return Tree(**self._nodes)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        feature, threshold, children, totals = self.tree_
        leaves = leaves_of(feature, threshold, children, _read_only(X))
        return (totals / totals.sum(axis=1, keepdims=True)).take(leaves, axis=0)

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class. As in J48, the first of `classes_` wins a tie."""
        probabilities = self.predict_proba(X)
        shortfall = probabilities.max(axis=1, keepdims=True) - probabilities
        return self.classes_[(shortfall <= _TIE).argmax(axis=1)]

    def get_n_leaves(self) -> int:
        check_is_fitted(self)
        return int(np.count_nonzero(self.tree_.feature < 0))


def _checked_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    weights = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, ensure_non_negative=True, input_name="sample_weight"
    )
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {n_rows} rows.")
    if not weights.any():
        raise ValueError("Every sample weight is zero; at least one must be positive.")
    return weights


def _note_unsplittable(sorted_columns: np.ndarray) -> None:
    # Rotating collinear features leaves columns of pure rounding error, which are rightly ignored.
    rounding = 1e-12 * np.abs(sorted_columns[:, [0, -1]]).max()
    widest_gap = np.diff(sorted_columns, axis=1).max(axis=1, initial=0)
    if np.any((rounding < widest_gap) & (widest_gap <= MIN_GAP)):
        note(
            f"C4.5 ignored a feature whose values differ only by steps of {MIN_GAP:g} or less. "
            "Scale the features if those steps matter."
        )


def _read_only(X: np.ndarray) -> np.ndarray:
    """pandas hands out read-only arrays, for which numba would compile each kernel a second time."""
    view = X.view()
    view.flags.writeable = False
    return view


def _without_pruned_nodes(tree: Tree) -> Tree:
    kept = np.array(nodes_under(0, tree.feature, tree.children))
    new_number = np.zeros(len(tree.feature), np.int64)
    new_number[kept] = np.arange(len(kept))
    return Tree(tree.feature[kept], tree.threshold[kept], new_number[tree.children[kept]], tree.totals[kept])
