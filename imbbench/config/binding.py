"""What a config means for one dataset: its costs by class, and its methods as they run on those classes."""

from dataclasses import replace

import numpy as np
from sklearn.utils import get_tags

from imbbench.config.class_keys import ClassKeys, has_class_keys
from imbbench.config.schema import Config, Costs
from imbbench.config.spec import Spec
from imbbench.errors import InputError
from imbbench.evaluation.metrics import cost_matrix

CostMatrix = list[list[float]]


def costs_for(config: Config, keys: ClassKeys) -> CostMatrix | None:
    """By true class and predicted class."""
    n_classes = len(keys.classes)
    if config.costs is None:
        return None
    if isinstance(config.costs, Costs):
        if n_classes > 2:
            rare, common = keys.classes[-1], keys.classes[0]
            raise InputError(
                f"`fn` and `fp` are the costs of two classes, and there are {n_classes}. `costs: {{{rare}: "
                f"{{{common}: 5}}}}` means that calling a true '{rare}' row '{common}' costs 5. Other errors cost 1."
            )
        return cost_matrix(config.costs.fn, config.costs.fp)
    if n_classes == 2:
        raise InputError(
            "there are two classes, so give `costs` as `{fn: COST OF A MISS, fp: COST OF A FALSE ALARM}`."
        )
    matrix = 1 - np.eye(n_classes)
    for truth, row in zip(keys.codes("costs", list(config.costs)), config.costs.values(), strict=True):
        matrix[truth, keys.codes("costs", list(row))] = list(row.values())
    return matrix.tolist()


def bind(spec: Spec, keys: ClassKeys, costs: CostMatrix | None) -> Spec:
    """A classifier as it runs on these classes. It is `spec` itself if they change nothing."""
    spec = keys.translate(spec)
    step, decision = spec.step, spec.decision
    assert step is not None
    # Costs that choose nothing stay out of the model, so that changing them fits nothing again.
    if "cost" in (decision.tune_metric, decision.threshold):
        decision = replace(decision, costs=costs)
    if len(keys.classes) > 2 and (step.decompose or not _takes_several_classes(spec)):
        if has_class_keys(step):
            raise InputError(
                "it is decomposed into problems of two classes, so its parameters cannot name the data's classes. "
                "Use a value such as `class_weight: balanced`."
            )
        step = replace(step, decompose=step.decompose or "ovo")
    is_same = step is spec.step and decision is spec.decision
    return spec if is_same else replace(spec, step=step, decision=decision)


def _takes_several_classes(spec: Spec) -> bool:
    """An imported classifier is taken to, unless its scikit-learn tags say otherwise."""
    assert spec.recipe is not None
    if not spec.is_imported:
        return spec.registered.multi_class
    try:
        tags = get_tags(spec.recipe.build(0, spec.candidates[0])).classifier_tags
    except AttributeError:
        return True
    return tags is None or tags.multi_class
