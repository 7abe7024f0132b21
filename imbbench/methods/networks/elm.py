"""The extreme learning machine."""

from typing import Annotated

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve
from scipy.linalg.blas import dsyrk
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import gen_batches

from imbbench.methods.base import MarginClassifier, Positive, Seed, as_votes, exported, positional
from imbbench.methods.parameters import COUNT, NONE
from imbbench.methods.randomness import own_generator

MOST_DEFAULT_NODES = 10_000
_QUERIES_AT_ONCE = 1024


@exported
class ELMClassifier(MarginClassifier):
    """An extreme learning machine: a random sigmoid layer H, and output weights found by ridge regression.

    The output weights are β = (I/C + HᵀH)⁻¹HᵀT, for targets T of ±1. Input weights are uniform on (−1, 1) and
    biases on (0, 1). Inputs are scaled to [−1, 1], a reconstruction [R]. With more than two classes, T has a
    column for each class and the largest output wins, as in [1]_.

    Parameters
    ----------
    n_hidden : int, default=None
        The number of hidden nodes. None takes one for each training row, which needs 16n² bytes, and so
        refuses more than 10,000 rows.
    C : float, default=1.0
        The inverse of the ridge penalty. The default is a reconstruction [R].
    random_state : int, RandomState or None, default=None
        Seeds the hidden layer.

    Attributes
    ----------
    scaler_ : MinMaxScaler
        The scaling to [−1, 1].
    input_weights_ : ndarray of shape (n_features, n_nodes)
        The hidden layer's weights.
    biases_ : ndarray of shape (n_nodes,)
        The hidden layer's biases.
    output_weights_ : ndarray of shape (n_nodes,) or (n_nodes, n_classes)
        β, with +1 as the minority's target, or with a column for each class from the commonest to the rarest.

    References
    ----------
    .. [1] Huang, Zhou, Ding & Zhang (2012), "Extreme learning machine for regression and multiclass
           classification".

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import ELMClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = ELMClassifier(n_hidden=20, C=100, random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    >>> model.input_weights_.shape
    (2, 20)
    """

    n_hidden: Annotated[int | None, COUNT | NONE] = positional(default=None)
    C: Positive = 1.0
    random_state: Seed = None

    _multi_class = True

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        if self.n_hidden is None and len(X) > MOST_DEFAULT_NODES:
            raise ValueError(
                f"An ELM with a node for each of {len(X):,} rows needs {16 * len(X) ** 2 / 1e9:.1f} GB. "
                f"Past {MOST_DEFAULT_NODES:,} rows, set n_hidden (1000, say)."
            )
        nodes = self.n_hidden or len(X)
        rng = own_generator(self.random_state)
        self.scaler_ = MinMaxScaler((-1, 1)).set_output(transform="default").fit(X)
        self.input_weights_ = rng.uniform(-1, 1, (X.shape[1], nodes))
        self.biases_ = rng.uniform(0, 1, nodes)
        n_classes = len(self.classes_)
        hidden, targets = self._hidden_layer(X), 2.0 * (y if n_classes == 2 else as_votes(y, n_classes)) - 1
        if nodes <= len(X):
            self.output_weights_ = self._solve_ridge(dsyrk(1, hidden.T, lower=True), (targets.T @ hidden).T)
        else:  # the same β, as Hᵀ(I/C + HHᵀ)⁻¹T
            self.output_weights_ = (
                self._solve_ridge(dsyrk(1, hidden.T, lower=True, trans=1), targets).T @ hidden
            ).T

    def _solve_ridge(self, gram: np.ndarray, right_side: np.ndarray) -> np.ndarray:
        gram[np.diag_indices_from(gram)] += 1 / self.C
        try:
            factor = cho_factor(gram, lower=True, overwrite_a=True, check_finite=False)
        except LinAlgError:
            raise ValueError(
                f"C={self.C:g} is so large that the ELM's equations are singular. Lower it."
            ) from None
        return cho_solve(factor, right_side, check_finite=False)

    def _hidden_layer(self, X: np.ndarray) -> np.ndarray:
        # In place, and from NumPy's vectorised exp, which is several times faster than SciPy's expit.
        layer = self.scaler_.transform(X) @ -self.input_weights_
        layer -= self.biases_
        with np.errstate(over="ignore"):
            np.exp(layer, out=layer)
        layer += 1
        return np.reciprocal(layer, out=layer)

    def _margins(self, X: np.ndarray) -> np.ndarray:
        batches = gen_batches(len(X), _QUERIES_AT_ONCE)
        return np.concatenate([self._hidden_layer(X[batch]) @ self.output_weights_ for batch in batches])
