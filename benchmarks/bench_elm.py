"""An ELM's fit beside the linear algebra that it cannot avoid."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.linalg.blas import dsyrk
from scipy.special import expit

from benchmarks.harness import Measurement, best_times
from imbbench import load_dataset
from imbbench.methods import ELMClassifier


def measure() -> Iterator[Measurement]:
    for name in ("yeast5", "segment0"):
        yield _overhead(name)


def _overhead(name: str) -> Measurement:
    dataset = load_dataset(name)
    X, y = dataset.X.to_numpy(dtype=np.float64), np.asarray(dataset.y)
    model = ELMClassifier(random_state=0).fit(X, y)
    scaled, targets = model.scaler_.transform(X), 2.0 * y - 1
    hidden = expit(scaled @ model.input_weights_ + model.biases_)

    def bare() -> np.ndarray:
        np.matmul(scaled, model.input_weights_)
        gram = dsyrk(1, hidden.T, lower=True)
        gram[np.diag_indices_from(gram)] += 1
        factor = cho_factor(gram, lower=True, overwrite_a=True, check_finite=False)
        return cho_solve(factor, targets @ hidden, check_finite=False)

    np.testing.assert_allclose(bare(), model.output_weights_, atol=1e-6)
    ours, floor = best_times(lambda: model.fit(X, y), bare, rounds=7)
    detail = f"{ours * 1e3:.0f} ms against {floor * 1e3:.0f} ms with {len(X):,} rows and nodes"
    return Measurement(
        f"ELM fit on {name}, times its bare products and solve", ours / floor, "<=", 1.3, detail
    )
