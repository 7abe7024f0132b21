import numpy as np
import pytest

from imbbench.config.schema import Synthetic
from imbbench.data.sources.synthetic import make_dataset


@pytest.mark.parametrize("separation", [0, 2.5])
def test_the_classes_have_unit_variance_and_lie_separation_apart(separation):
    dataset = make_dataset("s", 40_000, 4, 10_000, separation, seed=0)
    rare, common = dataset.X[dataset.y == 1], dataset.X[dataset.y == 0]
    assert (len(rare), dataset.X.shape) == (10_000, (40_000, 4))
    assert np.linalg.norm(rare.mean() - common.mean()) == pytest.approx(separation, abs=0.06)
    assert [*rare.std(), *common.std()] == pytest.approx([1] * 8, abs=0.03)


def test_the_seed_alone_decides_the_rows():
    first, renamed, reseeded = (
        make_dataset(n, 50, 2, 5, 1, seed) for n, seed in [("a", 0), ("b", 0), ("a", 1)]
    )
    assert first.X.equals(renamed.X)
    assert not first.X.equals(reseeded.X)


@pytest.mark.parametrize(
    "wrong", [{"minority": 0}, {"minority": 60}, {"features": 0}, {"rows": 10**12}, {"separation": -1}]
)
def test_impossible_settings_are_refused(wrong):
    settings = {"rows": 100, "features": 2, "minority": 10, "separation": 1, "seed": 0} | wrong
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Synthetic(**settings)
