"""The methods of `imbbench compare`, and the pairs on which resampling is judged. No score has a say in either."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results.experiment import Pair

BLEND = "blend"
LEARNERS = ("logistic", "gradient-boosting", BLEND, "random-forest")
"""When time is short, they are given up from the last."""
WEIGHTED, THRESHOLD = "-weighted", "-threshold"
MOST_FOLDS = 5
PREPARATION: dict[str, Any] = {"impute": "indicate", "max_categories": 50}
_MOST_REPEATS = 5
_ROWS_TO_TEST = 2000
_MOST_NEIGHBOURS = 5
_USUAL_LEAF = 20


class Question(NamedTuple):
    text: str
    metric: str
    baseline_suffix: str
    is_fair: bool
    """False where a gain may come from no more than a moved threshold."""


def goal(has_costs: bool) -> str:
    """The metric that thresholds are tuned for, and that the pick goes by."""
    return "cost" if has_costs else "f1"


def questions(has_costs: bool) -> tuple[Question, ...]:
    title = "cost" if has_costs else "F1"
    return (
        Question("AUC", "auc", "", True),
        Question(f"{title} against the default threshold", goal(has_costs), "", False),
        Question(f"{title} against a tuned threshold", goal(has_costs), THRESHOLD, True),
    )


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
    weighted = [learner(name, WEIGHTED, class_weight="balanced") for name in single]
    tuned = [learner(name, THRESHOLD) | {"threshold": goal(has_costs)} for name in learners]
    return {
        "resamplers": [NO_RESAMPLER, over_sampler, "rus"],
        "classifiers": list(map(learner, single)),
        "methods": [{"classifier": entry} for entry in weighted + tuned],
        "metrics": ["auc", "ap", "f1", "gmean"],
    }


def is_panel(methods: Sequence[Pair]) -> bool:
    """Whether they are the panel, or what a time budget has left of it."""
    learners = {method.classifier for method in _resampled(methods)}
    needed = {Pair(NO_RESAMPLER, name + suffix) for name in learners for suffix in ("", WEIGHTED, THRESHOLD)}
    return bool(learners) and needed <= set(methods)


def planned_pairs(methods: Sequence[Pair], has_costs: bool) -> list[tuple[Question, Pair, Pair]]:
    """Each resampled learner against itself unresampled, for each question."""
    return [
        (question, method, Pair(NO_RESAMPLER, method.classifier + question.baseline_suffix))
        for question in questions(has_costs)
        for method in _resampled(methods)
    ]


def _resampled(methods: Sequence[Pair]) -> list[Pair]:
    return [method for method in methods if method.resamples and method.classifier in LEARNERS]
