"""Opens the models of format 1, which held scikit-learn's own imputers, encoders, calibrators and, in a blend, members.

Those are read as bare attributes and turned into today's arrays, so their classes need not work, or even exist.
"""

import json
import zipfile
from io import BytesIO
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from imbbench.methods.base import RankedClassifier
from imbbench.model.calibrate import Isotonic, Sigmoid
from imbbench.model.estimator import Model
from imbbench.model.linear import as_plain_arrays
from imbbench.model.prepare import Preparer

BARE_TYPE = "types.SimpleNamespace"
_SKOPS_INDEX = "schema.json"


def with_bare_parts(archive: bytes) -> bytes:
    """The archive, with those objects declared to be of `BARE_TYPE`."""

    def strip(node: Any, is_bare: bool) -> None:
        if isinstance(node, dict) and node.get("__loader__") == "ObjectNode":
            name = f"{node['__module__']}.{node['__class__']}"
            if is_bare and (
                name.startswith("sklearn.") or node["__class__"] in ("GivenScores", "RandomSplitBooster")
            ):
                node["__module__"], node["__class__"] = BARE_TYPE.split(".")
            is_bare |= name == "imbbench.methods.blend.Committee"
        for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
            strip(child, is_bare)

    rewritten = BytesIO()
    with zipfile.ZipFile(BytesIO(archive)) as old, zipfile.ZipFile(rewritten, "w") as new:
        index = json.loads(old.read(_SKOPS_INDEX))
        for attribute, node in index["content"]["content"].items():
            strip(node, attribute in ("preparer_", "calibrator_"))
        for name in old.namelist():
            new.writestr(name, json.dumps(index) if name == _SKOPS_INDEX else old.read(name))
    return rewritten.getvalue()


def upgrade(model: Model) -> None:
    state = model.__dict__
    calibrator = state.pop("calibrator_")
    model.calibration_ = calibrator and list(map(_curve, calibrator.calibrated_classifiers_[0].calibrators))
    model.cut_, model.risk_curves_ = state.pop("threshold_"), None
    model.classifier_ = as_plain_arrays(model.classifier_)
    _upgrade_classifiers(model.classifier_, set())
    _upgrade_preparer(model.preparer_)
    # It has no scores to check, but a row of zeros shows whether it can score at all.
    width = model.preparer_.n_given_numbers_ + len(model.preparer_.one_hot_)
    model.made_up_rows_ = np.zeros((1, width + len({column for column, *_ in model.preparer_.shares_})))
    model.made_up_answers_ = None


def _upgrade_classifiers(part: Any, seen: set[int]) -> None:
    """Members of an ensemble too. Those from before they took more than two classes lack their order."""
    if isinstance(part, BaseEstimator | list | tuple) and id(part) not in seen:
        seen.add(id(part))
        if isinstance(part, RankedClassifier) and hasattr(part, "minority_index_"):
            part.__dict__.setdefault(
                "class_order_", np.array([1 - part.minority_index_, part.minority_index_])
            )
        if isinstance(part, RankedClassifier) and hasattr(part, "_committee"):
            _upgrade_blend(part)
        for each in vars(part).values() if isinstance(part, BaseEstimator) else part:
            _upgrade_classifiers(each, seen)


def _upgrade_blend(blend: Any) -> None:
    from imbbench.methods.blend import BoostedTrees, CategoryEffects, Forest  # Other models need no numba.

    old = vars(blend).pop("_committee")
    old.logistic, old.additive = ((each.coef_, each.intercept_) for each in (old.logistic, old.additive))
    old.booster, old.slanted_booster = (
        each and BoostedTrees(each.edges, each.start, each.nodes, each.values)
        for each in (old.booster, old.slanted_booster)
    )
    old.forest, blend.n_jobs = Forest.copied_from(old.forest.estimators_), -1
    blend._fits, blend._encoder.flagged, blend._encoder.numbered = [(CategoryEffects([]), old)], {}, {}


def _curve(old: Any) -> Sigmoid | Isotonic:
    if hasattr(old, "a_"):
        return Sigmoid(-float(old.a_), -float(old.b_))
    return Isotonic(old.X_thresholds_, old.y_thresholds_, tie_break=0)


def _upgrade_preparer(preparer: Preparer) -> None:
    state = vars(preparer)
    columns, one_hot = state.pop("target_encoded_").tolist(), state.pop("encoder_")
    preparer.shares_ = [
        (column, codes, np.append(shares, encoder.target_mean_))
        for encoder in state.pop("target_encoders_")
        for column, codes, shares in zip(columns, encoder.categories_, encoder.encodings_, strict=True)
    ]
    preparer.categories_ = list(one_hot.categories_) if one_hot else []
    preparer.fills_, preparer.limits_ = np.full(preparer.n_numbers_ + len(preparer.one_hot_), np.nan), []
    for place, step in state.pop("steps_"):
        if hasattr(step, "statistics_"):
            preparer.fills_[place] = step.statistics_
        else:
            preparer.scaling_ = (
                (step.scale_, step.min_) if hasattr(step, "min_") else (step.mean_, step.scale_)
            )
