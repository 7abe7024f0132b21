"""`python -m benchmarks.ablation`: what each of the blend's members adds on small tables. It writes ablation.csv.

It takes the leaderboards' own folds and seeds, on the sources that the blend was designed on. The members are
fitted once for each fold, and only the weights that join them are fitted again for each variant.
"""

import warnings
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.parallel import Parallel, delayed

from imbbench import terms
from imbbench.config.load import load_config
from imbbench.data.sources.catalogue import catalogue
from imbbench.evaluation.metrics import Predictions, measure
from imbbench.execution.plan import make_plan
from imbbench.execution.protocols import Fold, Repeat
from imbbench.methods.blend import classifier
from imbbench.methods.blend.fitting import scores as member_scores
from imbbench.methods.blend.stacker import fit_stacker
from imbbench.model import Decision, Recipe, Step

HERE = Path(__file__).parent
SUITES = {"keel": "leaderboard", "applied": "leaderboard-applied", "multi-class": "leaderboard-multi-class"}
METRICS = ["auc", "ap"]
BLEND = Step(Recipe("imbbench.methods.BlendClassifier", {}, wants_category_codes=True))


def variants(fold: Fold) -> Iterator[tuple[str, np.ndarray]]:
    """Each variant's probabilities for the fold's test rows."""
    with mock.patch.object(classifier, "fit_stacker", wraps=fit_stacker) as stacking:
        model = fold.model(BLEND, Decision()).fit_shared(fold.training)
    (inner, truth), blend, preparer = stacking.call_args.args, model.classifier_, model.preparer_
    scores = member_scores(blend._fits, blend._query_rows(preparer.renumber(preparer.clean(fold.test.X))))
    names = np.array(list(blend.weights_))

    def stacked(inner: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return blend._in_label_order(fit_stacker(inner, truth).probabilities(scores))

    def of_members(members: np.ndarray) -> np.ndarray:
        return stacked(inner[:, members], scores[:, members])

    yield "blend", stacked(inner, scores)
    spreads = blend._stacker.spreads[:, None]
    yield (
        "equal weights",
        stacked(*((each / spreads).mean(axis=1, keepdims=True) for each in (inner, scores))),
    )
    yield from ((f"without {name}", of_members(names != name)) for name in names)
    yield from ((f"only {name}", of_members(names == name)) for name in names)


def records(suite: str, dataset: str, repeat: Repeat, n_folds: int) -> list[dict[str, Any]]:
    names = {"suite": suite, "source": catalogue()[dataset].origin, "dataset": dataset}
    rows = []
    warnings.simplefilter("ignore", ConvergenceWarning)
    for fold in map(repeat.fold, range(n_folds)):
        for variant, given in variants(fold):
            score = given[:, 1] if given.shape[1] == 2 else given
            values = measure(fold.test.y, Predictions(given.argmax(axis=1), score, score), given.shape[1])
            rows.append(names | {"variant": variant} | values)
    return rows


def design_datasets() -> Iterator[tuple[str, str, Repeat, int]]:
    halves = pd.read_csv(HERE / "halves.csv", index_col="source")["half"]
    for suite, name in SUITES.items():
        plan = make_plan(load_config(HERE.parent / "configs" / f"{name}.yaml"))
        for dataset in plan.datasets:
            if halves[catalogue()[dataset.name].origin] == "design":
                repeat = Repeat(dataset.problem, plan.settings.design, terms.IN_FOLD, None, 0)
                yield suite, dataset.name, repeat, dataset.folds


if __name__ == "__main__":
    keys = ["suite", "variant", "source"]
    done = Parallel(n_jobs=-1, verbose=1)(delayed(records)(*each) for each in design_datasets())
    by_dataset = pd.DataFrame(chain(*done)).groupby([*keys, "dataset"], sort=False)[METRICS].mean()
    by_dataset.groupby(keys, sort=False).mean().round(6).to_csv(HERE / "ablation.csv")
