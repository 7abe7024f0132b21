"""Models by the registry's names, and rows whose true risks are known."""

import numpy as np
import pandas as pd

from imbbench.methods.registry import CLASSIFIERS, RESAMPLERS
from imbbench.model import Model, Recipe, Step


def model_of(classifier, resampler=None, *settings, **params):
    def step(method, params):
        return Step(Recipe(method.public_path, dict(method.preset) | params))

    return Model(
        step(CLASSIFIERS[classifier], params), resampler and step(RESAMPLERS[resampler], {}), *settings
    )


def risky_rows(n, share=0.09, gap=1.2, seed=0):
    random = np.random.default_rng(seed)
    y = (random.random(n) < share).astype(int)
    return pd.DataFrame({"u": random.normal(size=n) + gap * y, "v": random.normal(size=n)}), y
