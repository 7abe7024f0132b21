"""What the user wants of a model: the metric that judges it, and the rule that sets its threshold."""

from numbers import Real
from typing import NamedTuple

from imbbench import terms
from imbbench.data.dataset import Dataset
from imbbench.errors import InputError
from imbbench.evaluation.capacity import Capacity
from imbbench.evaluation.metrics import METRICS, metric_named

# A fixed threshold lies strictly between 0 and 1, however unlike the costs are.
_NEAREST_TO_AN_END = 1e-12
_GOALS = [
    name for name, each in METRICS.items() if each.direction and (each.sets_threshold or not each.of_counts)
]


class Needs(NamedTuple):
    """As the user gave them."""

    costs: dict[str, float] | None = None
    metric: str | None = None
    recall: float | None = None
    capacity: str | int | None = None


class Goal(NamedTuple):
    metric: str
    threshold: str | float | dict[str, float]
    """As a config has it."""


def goal_of(needs: Needs, dataset: Dataset) -> Goal:
    costs, metric = needs.costs, needs.metric and metric_named(str(needs.metric))
    if metric and metric not in _GOALS:
        raise InputError(
            f"`metric` cannot be {metric}, which needs no model to be at its best. Say what you need with `recall` "
            f"or `capacity`, or choose from {terms.listed(_GOALS, len(_GOALS))}."
        )
    if metric == "cost" and not costs:
        raise InputError("`metric: cost` needs the costs of the two errors. Add `costs`.")
    if target := _target(needs, dataset):
        return Goal(metric or ("precision" if "recall" in target else "recall"), target)
    tuned_for = metric if metric and METRICS[metric].sets_threshold else "cost" if costs else "f1"
    if not (costs and tuned_for == "cost"):
        return Goal(metric or tuned_for, tuned_for)
    # From this risk on, flagging a row costs less than passing it.
    cut = 1 / (1 + costs["fn"] / costs["fp"])
    return Goal(metric or tuned_for, min(max(cut, _NEAREST_TO_AN_END), 1 - _NEAREST_TO_AN_END))


def _target(needs: Needs, dataset: Dataset) -> dict[str, float]:
    given = [f"`{key}`" for key in ("recall", "capacity") if getattr(needs, key) is not None]
    if given[1:]:
        raise InputError(
            "`recall` and `capacity` each set the threshold. Give one, and the answer shows the other."
        )
    if given and (n_classes := len(dataset.classes)) > 2:
        raise InputError(
            f"{given[0]} needs two classes, and there are {n_classes}. Set one against the rest with `positive`."
        )
    if needs.capacity is not None:
        return {"share": _share(Capacity.parse(needs.capacity), dataset)}
    if needs.recall is None:
        return {}
    if not (isinstance(needs.recall, Real) and 0 < needs.recall < 1):
        raise InputError(
            f"`recall` cannot be {needs.recall}. Give the share of the rare rows to catch, above 0 and below 1, "
            "such as 0.9."
        )
    return {"recall": float(needs.recall)}


def _share(capacity: Capacity, dataset: Dataset) -> float:
    """A number of rows is one of the test file's, if there is one."""
    if capacity.period and not dataset.has_dates:
        raise InputError(f"a `capacity` for each {capacity.period} needs `time` to name a column of dates.")
    rows = dataset.partitions[0][1] if dataset.partitions else slice(None)
    times = None if dataset.times is None else dataset.times[rows]
    share = capacity.percent / 100 if capacity.percent else capacity.share(len(dataset.y[rows]), times)
    if share >= 1:
        raise InputError(
            f"a `capacity` of {capacity} covers every row, which needs no model. Give a smaller one."
        )
    return float(f"{share:.6g}")
