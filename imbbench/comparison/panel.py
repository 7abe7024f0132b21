"""The methods of `imbbench compare`. No score has a say in them."""

from collections.abc import Sequence
from typing import Any

from imbbench.methods.registry import NO_RESAMPLER

BLEND = "blend"
LEARNERS = ("logistic", "gradient-boosting", BLEND, "random-forest")
"""When time is short, they are given up from the last."""
MOST_FOLDS = 5
PREPARATION: dict[str, Any] = {"impute": "indicate", "max_categories": 50}
_MOST_REPEATS = 5
_ROWS_TO_TEST = 2000
_MOST_NEIGHBOURS = 5
_USUAL_LEAF = 20


def usual_repeats(rows: int) -> int:
    """Repeats average out the luck of a split, which matters only on few rows. They add no new rows."""
    return max(1, min(_MOST_REPEATS, round(_ROWS_TO_TEST / rows)))


def panel(
    learners: Sequence[str],
    training_minority: int,
    has_mixed_columns: bool,
    has_costs: bool = False,
    n_classes: int = 2,
) -> dict[str, Any]:
    """The config's keys for methods and metrics. `training_minority` is that of the smallest training fold."""
    neighbours = max(1, min(_MOST_NEIGHBOURS, training_minority - 1))
    smote = {"name": "smote-nc" if has_mixed_columns else "smote", "params": {"k_neighbors": neighbours}}
    # One row has no neighbour. Among several classes, that must not cost all the others their over-sampling.
    over_sampler = "ros" if n_classes > 2 and training_minority < 2 else smote

    def learner(name: str, suffix: str = "", **params: Any) -> dict[str, Any]:
        # With its usual leaves it could not split a small under-sampled set, and resampling would get the blame.
        if name == "gradient-boosting" and (leaf := max(1, training_minority // 4)) < _USUAL_LEAF:
            params["min_samples_leaf"] = leaf
        return {"name": name, "label": name + suffix} | ({"params": params} if params else {})

    # The blend weights the classes itself, and its inner folds must not hold resampled rows.
    single = [name for name in learners if name != BLEND]
    weighted = [learner(name, "-weighted", class_weight="balanced") for name in single]
    goal = "cost" if has_costs else "f1"
    tuned = [learner(name, "-threshold") | {"threshold": goal} for name in learners]
    return {
        "resamplers": [NO_RESAMPLER, over_sampler, "rus"],
        "classifiers": list(map(learner, single)),
        "methods": [{"classifier": entry} for entry in weighted + tuned],
        "metrics": ["auc", "ap", "f1", "gmean"],
    }
