"""Fits LightGBM, XGBoost and CatBoost with early stopping and their own handling of categories."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils.class_weight import compute_class_weight

from imbbench.methods.libraries import booster_of


class Validation(NamedTuple):
    """The rows whose log loss ends the boosting."""

    X: Any
    y: np.ndarray
    growth: np.ndarray
    """For each class, the factor by which resampling changed its training rows."""


def as_taken_by(classifier: Any, X: np.ndarray, nominal: Sequence[int]) -> Any:
    """CatBoost takes only whole numbers as categories. The others take codes as floats, and NaN for a gap."""
    if booster_of(type(classifier)) != "catboost":
        return X
    columns = {k: np.nan_to_num(x, nan=-1).astype(np.int32) if k in nominal else x for k, x in enumerate(X.T)}
    return pd.DataFrame(columns)


def fit_booster(
    booster: Any, X: Any, y: np.ndarray, nominal: list[int], validation: Validation | None
) -> None:
    """The validation rows are weighted as the training rows are.

    Otherwise their loss would mostly tell how far resampling or class weights have shifted the probabilities.
    """
    library, options = booster_of(type(booster)), dict[str, Any]()
    if library == "catboost":
        from catboost import Pool

        options["cat_features"] = nominal or None
        if validation:  # It applies its class weights to these rows by itself.
            weight = validation.growth[validation.y]
            options["eval_set"] = Pool(
                validation.X, validation.y, cat_features=nominal or None, weight=weight
            )
        booster.fit(X, y, **options)
        return
    if nominal and library == "lightgbm":
        options["categorical_feature"] = nominal
    elif nominal:
        kinds = ["c" if column in nominal else "q" for column in range(X.shape[1])]
        booster.set_params(enable_categorical=True, feature_types=kinds)
    if validation:
        weights = [(validation.growth * _class_weights(booster.get_params(), y))[validation.y]]
        if library == "lightgbm":
            options |= {"eval_X": validation.X, "eval_y": validation.y, "eval_sample_weight": weights}
        else:
            options |= {"eval_set": [validation[:2]], "sample_weight_eval_set": weights, "verbose": False}
    booster.fit(X, y, **options)


def _class_weights(params: dict[str, Any], y: np.ndarray) -> np.ndarray:
    classes = np.unique(y)
    weights = compute_class_weight(params.get("class_weight"), classes=classes, y=y)
    if len(classes) == 2:
        is_balanced = any(params.get(name) for name in ("is_unbalance", "unbalance", "unbalanced_sets"))
        weights[1] *= (y == 0).sum() / (y == 1).sum() if is_balanced else params.get("scale_pos_weight") or 1
    return weights


def rounds_kept(booster: Any) -> int:
    library = booster_of(type(booster))
    if library == "xgboost":
        return booster.best_iteration + 1
    return booster.tree_count_ if library == "catboost" else booster.n_iter_
