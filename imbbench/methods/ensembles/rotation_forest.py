"""Rotation forest."""

from math import ceil

import numpy as np
from scipy import sparse

from imbbench.methods.base import Count, exported
from imbbench.methods.ensembles.members import MemberEnsemble

_BOOTSTRAP_SHARE = 0.75


@exported
class RotationForestClassifier(MemberEnsemble):
    """Trees that each see all the rows in their own rotation of the features. Probabilities are averaged.

    A rotation splits the features at random into groups. For each group it takes a random non-empty set of
    classes and a 75% bootstrap of their rows, and keeps every principal axis. The axes depend on the
    features' units, so scale the features first.

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier. None means `C45Classifier()`.
    n_estimators : int, default=10
        The number of members.
    group_size : int, default=3
        The features in each group of a rotation. Those left over form one smaller group.
    random_state : int, RandomState or None, default=None
        Seeds the rotations and the members.

    Attributes
    ----------
    estimators_ : list of classifiers
        The members, fitted on labels that run from 0 for the commonest class to K−1 for the rarest.
    rotations_ : list of sparse arrays of shape (n_features, n_features)
        The orthogonal matrices: member i sees `X @ rotations_[i]`.

    References
    ----------
    .. [1] Rodríguez, Kuncheva & Alonso (2006), "Rotation forest: a new classifier ensemble method", IEEE
           TPAMI 28(10).

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import RotationForestClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = RotationForestClassifier(random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    >>> model.rotations_[0].shape
    (2, 2)
    """

    group_size: Count = 3

    def _fit_members(self, X: np.ndarray, y: np.ndarray, rng: np.random.RandomState) -> None:
        self.estimators_, self._rotations = [], []
        for index in range(self.n_estimators):
            rows, labels = self._member_rows(X, y, index, rng)
            rotation = _random_rotation(rows, labels, len(self.classes_), self.group_size, rng)
            self._rotations.append((rotation.data, rotation.indices, rotation.indptr))
            self.estimators_.append(self._fitted_member(rows @ rotation, labels, rng))

    @property
    def rotations_(self) -> list[sparse.csr_array]:
        # Only the arrays are stored, so that a saved model does not depend on SciPy's private attributes.
        shape = (self.n_features_in_, self.n_features_in_)
        return [sparse.csr_array(arrays, shape=shape) for arrays in self._rotations]

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        members = zip(self.estimators_, self.rotations_, strict=True)
        total = sum(self._member_probabilities(member, X @ rotation) for member, rotation in members)
        return np.divide(total, len(self.estimators_))


def _random_rotation(
    X: np.ndarray, y: np.ndarray, n_classes: int, group_size: int, rng: np.random.RandomState
) -> sparse.csr_array:
    features = rng.permutation(X.shape[1])
    blocks = []
    for start in range(0, len(features), group_size):
        candidates = np.flatnonzero(_random_classes(n_classes, rng).take(y))
        rows = rng.choice(candidates, ceil(_BOOTSTRAP_SHARE * len(candidates)))
        group = features[start : start + group_size]
        blocks.append(sparse.coo_array(principal_axes(X[:, group].take(rows, axis=0))))
    return sparse.block_diag(blocks, format="csr")[np.argsort(features)]


def _random_classes(n_classes: int, rng: np.random.RandomState) -> np.ndarray:
    """A mask of the classes. Every non-empty set is equally likely."""
    if n_classes == 2:  # One draw, as other draws would change the scores of stored runs.
        return np.array([[True, False], [False, True], [True, True]])[rng.randint(3)]
    while True:
        chosen = rng.uniform(size=n_classes) < 0.5
        if chosen.any():
            return chosen


def principal_axes(sample: np.ndarray) -> np.ndarray:
    """All the principal axes as columns, by falling variance.

    scikit-learn's PCA returns too few when a small minority gives fewer rows than features.
    """
    centred = sample - sample.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1]
    # LAPACK builds differ in the signs that they return, and C4.5's thresholds are not symmetric.
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(axes))])
