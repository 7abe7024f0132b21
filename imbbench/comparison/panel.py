"""The methods of `imbbench compare`. No score has a say in them."""

from collections.abc import Sequence
from typing import Any

from imbbench.comparison.goal import Goal
from imbbench.methods.registry import NO_RESAMPLER

LOGISTIC, BLEND, BOOSTING = "logistic", "blend", "gradient-boosting"
LEARNERS = (LOGISTIC, BLEND, BOOSTING)
"""When time is short, they are given up from the last."""
MOST_FOLDS = 5
PREPARATION: dict[str, Any] = {"impute": "indicate", "max_categories": 50}
_BY_F1 = Goal("f1", "f1")
_MOST_REPEATS = 5
_ROWS_TO_TEST = 2000
_MOST_NEIGHBOURS = 5
_USUAL_LEAF = 20
_FEWEST_LEAVES, _USUAL_LEAVES, _RARE_ROWS_PER_LEAF = 8, 31, 50


def usual_repeats(rows: int) -> int:
    """Repeats average out the luck of a split, which matters only on few rows. They add no new rows."""
    return max(1, min(_MOST_REPEATS, round(_ROWS_TO_TEST / rows)))


def panel(
    learners: Sequence[str],
    training_minority: int,
    has_mixed_columns: bool,
    goal: Goal = _BY_F1,
    n_classes: int = 2,
) -> dict[str, Any]:
    """The config's keys for methods and metrics. `training_minority` is that of the smallest training fold."""
    neighbours = max(1, min(_MOST_NEIGHBOURS, training_minority - 1))
    smote = {"name": "smote-nc" if has_mixed_columns else "smote", "params": {"k_neighbors": neighbours}}
    # One row has no neighbour. Among several classes, that must not cost all the others their over-sampling.
    over_sampler = "ros" if n_classes > 2 and training_minority < 2 else smote

    def learner(name: str, suffix: str = "", **params: Any) -> dict[str, Any]:
        if name == BOOSTING:
            # Large trees overfit few rare rows, and are slow.
            leaves = training_minority // _RARE_ROWS_PER_LEAF
            params["max_leaf_nodes"] = min(max(leaves, _FEWEST_LEAVES), _USUAL_LEAVES)
            # With its usual leaves it could not split a small under-sampled set, and resampling would get the blame.
            params["min_samples_leaf"] = min(max(1, training_minority // 4), _USUAL_LEAF)
        return {"name": name, "label": name + suffix} | ({"params": params} if params else {})

    def tuned(name: str) -> dict[str, Any]:
        # A cut that follows from the costs needs true risks, which the blend gives as it is.
        needs_risks = isinstance(goal.threshold, float) and name != BLEND
        threshold = dict(goal.threshold) if isinstance(goal.threshold, dict) else goal.threshold
        return (
            learner(name, "-threshold")
            | {"threshold": threshold}
            | ({"calibrate": "sigmoid"} if needs_risks else {})
        )

    weighted = learner(LOGISTIC, "-weighted", class_weight="balanced")
    return {
        "resamplers": [NO_RESAMPLER, over_sampler, "rus"],
        # The blend weights the classes itself, and its inner folds must not hold resampled rows.
        "classifiers": [learner(name) for name in learners if name != BLEND],
        "methods": [{"classifier": entry} for entry in (weighted, *map(tuned, learners))],
        "metrics": list(dict.fromkeys(["auc", "ap", "f1", "gmean", goal.metric])),
    }
