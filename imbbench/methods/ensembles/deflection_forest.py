"""Deflection forest."""

from typing import Annotated

import numpy as np

from imbbench.methods.base import Count, exported
from imbbench.methods.ensembles.inner_smote import with_smote_rows
from imbbench.methods.ensembles.members import Rows
from imbbench.methods.ensembles.rotation_forest import RotationForestClassifier
from imbbench.methods.parameters import at_least


@exported
class DeflectionForestClassifier(RotationForestClassifier):
    """A rotation forest in which each tree draws its own SMOTE sample, and builds its rotation from that too.

    The paper's settings are lost, so all four numeric defaults are reconstructions [R].

    The paper has two classes, and the extension to more is ours: each class that is smaller than the mean
    class gets its own `smote_percent`.

    Parameters
    ----------
    estimator : classifier, default=None
        The base classifier. None means `C45Classifier()`.
    n_estimators : int, default=10
        The number of members.
    group_size : int, default=3
        The features in each group of a rotation. Those left over form one smaller group.
    smote_percent : float, default=100
        The paper's T: synthetic rows per tree, as a percentage of the minority. 0 gives the rotation forest.
    k_neighbors : int, default=5
        The paper's P: SMOTE's neighbours. It must be less than the number of minority rows.
    random_state : int, RandomState or None, default=None
        Seeds SMOTE, the rotations and the members.

    Attributes
    ----------
    estimators_ : list of classifiers
        The members, fitted on labels that run from 0 for the commonest class to K−1 for the rarest.
    rotations_ : list of sparse arrays of shape (n_features, n_features)
        The orthogonal matrices: member i sees `X @ rotations_[i]`.

    References
    ----------
    .. [1] Zhao, Yang, Li & Xu (2011), "Improved unbalanced dataset classification method", Computer
           Engineering 37(15). doi:10.3969/j.issn.1000-3428.2011.15.038

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from imbbench.methods import DeflectionForestClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [2, 2]], random_state=0)
    >>> model = DeflectionForestClassifier(random_state=0).fit(X, y)
    >>> model.predict([[-1, -1], [2.5, 2.5]])
    array([0, 1])
    """

    smote_percent: Annotated[float, at_least(0)] = 100
    k_neighbors: Count = 5

    def _member_rows(self, X: np.ndarray, y: np.ndarray, index: int, rng: np.random.RandomState) -> Rows:
        return with_smote_rows(X, y, self.smote_percent, self.k_neighbors, rng)
