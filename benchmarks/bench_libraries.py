"""Each hand-written piece of the methods beside the library call that could replace it."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from benchmarks.harness import Measurement, best_times
from imbbench import load_dataset
from imbbench.methods import ELMClassifier, SubspaceKNNClassifier
from imbbench.methods.cluster.pair_distances import distance_quantile
from imbbench.methods.ensembles.platt import PlattMember
from imbbench.methods.trees.c45_sorting import sort_columns


def measure() -> Iterator[Measurement]:
    yield _platt()
    yield _sort()
    yield _quantile()
    yield _sigmoid()
    yield _subspaces()


def _rows(name: str) -> tuple[np.ndarray, np.ndarray]:
    dataset = load_dataset(name)
    return dataset.X.to_numpy(dtype=np.float64), np.asarray(dataset.y)


def _contest(
    what: str, ours: Callable[[], object], library: Callable[[], object], target: float = 1
) -> Measurement:
    our_time, library_time = best_times(ours, library, rounds=9)
    detail = f"{our_time * 1e3:.1f} ms against {library_time * 1e3:.1f} ms"
    return Measurement(what, library_time / our_time, ">", target, detail)


def _platt() -> Measurement:
    X, y = _rows("ecoli3")
    member = np.concatenate([np.flatnonzero(y == 0)[: y.sum()], np.flatnonzero(y == 1)])
    X, y = scale(X)[member], y[member]
    return _contest(
        "Platt scaling of one member on ecoli3, times faster than CalibratedClassifierCV",
        lambda: PlattMember.train(SVC(), X, y).predict_proba(X),
        lambda: CalibratedClassifierCV(SVC(), ensemble=False).fit(X, y).predict_proba(X),
    )


def _sort() -> Measurement:
    columns = np.array(_rows("letter17")[0].T, order="C")
    return _contest(
        "C4.5's sort of letter17, times faster than NumPy's stable argsort",
        lambda: sort_columns(columns.copy()),
        lambda: np.take_along_axis(columns, np.argsort(columns, kind="stable"), axis=1),
    )


def _quantile() -> Measurement:
    X = np.ascontiguousarray(_rows("letter17")[0][:5000])
    columns = np.array(X.T, order="C")
    return _contest(
        "The distance quantile of 5,000 rows, times faster than pdist and numpy.quantile",
        lambda: distance_quantile(columns, 0.02),
        lambda: np.quantile(pdist(X), 0.02, overwrite_input=True),
    )


def _sigmoid() -> Measurement:
    X, y = _rows("yeast5")
    model = ELMClassifier(random_state=0).fit(X, y)

    def with_expit() -> np.ndarray:
        layer = model.scaler_.transform(X) @ model.input_weights_
        layer += model.biases_
        return expit(layer, out=layer)

    return _contest(
        "ELM's hidden layer on yeast5, times faster than with SciPy's expit",
        lambda: model._hidden_layer(X),
        with_expit,
        0.9,  # It is ahead only where NumPy's exp is vectorised well, which depends on the processor.
    )


def _subspaces() -> Measurement:
    X, y = _rows("segment0")
    tested = np.arange(len(y)) % 10 == 0
    bagging = BaggingClassifier(
        KNeighborsClassifier(1), 30, max_features=0.5, bootstrap=False, random_state=0
    )
    return _contest(
        "subspace-knn on a fold of segment0, times faster than BaggingClassifier",
        lambda: SubspaceKNNClassifier(random_state=0).fit(X[~tested], y[~tested]).predict_proba(X[tested]),
        lambda: bagging.fit(X[~tested], y[~tested]).predict_proba(X[tested]),
    )
