"""Copies of a base classifier, for an ensemble whose members learn codes in place of the labels."""

import copy
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from sklearn.base import clone

# A mapping under one of these has a key for each class, and a list has an item for each.
_BY_CLASS = ("class_weight", "class_weights", "sampling_strategy", "priors", "class_prior")


def member_copy(
    estimator: Any, classes: np.ndarray, order: Sequence[int], rng: np.random.RandomState | None = None
) -> Any:
    """An unfitted copy that learns the code k for `classes[order[k]]`, or for all the rest where that is -1.

    Its parameters that name classes are rewritten to match, and its seeds are drawn from `rng`.
    """
    try:
        member = clone(estimator)
    except (AttributeError, RuntimeError, TypeError):  # CatBoost with class weights cannot be cloned.
        member = copy.deepcopy(estimator)
    params, changed = {}, {}
    with suppress(AttributeError):  # A user's class may lack or break `get_params`.
        params = member.get_params()
    for name, value in sorted(params.items()):
        last = name.rpartition("__")[2]
        if last == "random_state" and rng is not None:
            changed[name] = rng.randint(np.iinfo(np.int32).max)
        elif last in _BY_CLASS and isinstance(value, dict | list | tuple | np.ndarray):
            changed[name] = _recoded(last, value, classes.tolist(), order)
        elif last == "scale_pos_weight" and value and list(order) == [1, 0] and len(classes) == 2:
            changed[name] = 1 / value
    return member.set_params(**changed) if changed else member


def _recoded(parameter: str, value: Any, labels: list[Any], order: Sequence[int]) -> Any:
    codes = {labels[position]: code for code, position in enumerate(order) if position >= 0}
    if isinstance(value, dict):
        if unknown := [key for key in value if key not in labels]:
            raise ValueError(f"`{parameter}` names {unknown[0]!r}, which is none of the labels {labels}.")
        return {codes[label]: item for label, item in value.items() if label in codes} or None
    if parameter == "sampling_strategy":
        return [codes[label] for label in value if label in codes]
    items = np.append(value, np.mean(value))[list(order)]
    return (items / items.sum() if "prior" in parameter else items).tolist()
