"""`python rival_fits.py METHOD MULTIPLE SECONDS FOLDER`: one timed fit, in the method's own environment.

It reads FOLDER/rows.npz and writes FOLDER/answer.npz. The clock runs from the raw training rows to the test rows'
scores, once the libraries are loaded. Each rival is told to aim at AUC, which columns are categories, and which rows
belong to one person.
"""

import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score


class Task(NamedTuple):
    X: pd.DataFrame
    y: np.ndarray
    test: pd.DataFrame
    groups: np.ndarray | None
    """Of people, or of copies of a row."""
    fold: np.ndarray
    """Each training row's fold of five, for validation."""
    has_people: bool
    multiple: int
    seconds: float
    folder: Path


Answer = tuple[np.ndarray, str]
"""The test rows' scores, and what the method settled on."""


def blend(task: Task) -> Answer:
    from imbbench.methods.registry import CLASSIFIERS
    from imbbench.model import Model, Recipe, Step

    method = CLASSIFIERS["blend"]
    step = Step(Recipe(method.public_path, {}, wants_category_codes=method.categories))
    model = Model(step, classes=[0, 1]).fit(task.X, task.y, task.groups)
    return model.predict_proba(task.test)[:, 1], ""


def autogluon(task: Task) -> Answer:
    """Its default preset. With more time it bags its models, as its better presets do."""
    from autogluon.tabular import TabularPredictor

    rows, is_bagged = task.X.assign(label=task.y), task.multiple > 1
    options: dict[str, Any] = {}
    if is_bagged:
        options = {"num_bag_folds": 5, "ag_args_ensemble": {"fold_fitting_strategy": "sequential_local"}}
        rows = rows.assign(fold=task.fold) if task.has_people else rows
    elif task.has_people:
        rows, options = rows[task.fold > 0], {"tuning_data": rows[task.fold == 0]}
    groups = "fold" if "fold" in rows else None
    predictor = TabularPredictor(
        "label", eval_metric="roc_auc", path=str(task.folder / "models"), groups=groups
    )
    predictor.fit(rows, time_limit=task.seconds, num_cpus=1, num_gpus=0, **options)
    models = [name for name in predictor.model_names() if "Ensemble" not in name]
    return predictor.predict_proba(task.test)[1].to_numpy(), " ".join(models).replace("_BAG_L1", "")


def flaml(task: Task) -> Answer:
    from flaml import AutoML

    options = {"split_type": "group", "groups": task.groups} if task.has_people else {}
    search = AutoML(task="classification", metric="roc_auc", time_budget=task.seconds, n_jobs=1, seed=0)
    search.fit(task.X, task.y, **options)
    return search.predict_proba(task.test)[:, 1], search.best_estimator


def pytabkit(task: Task) -> Answer:
    """The members of its tuned-default ensemble, which takes no time limit, from the quickest.

    The next one starts while under half of the time is gone. As in that ensemble, greedy selection weights them.
    """
    import pytabkit

    start, is_held_out = time.perf_counter(), task.fold == 0
    X, test = _without_gaps(task.X, task.X), _without_gaps(task.test, task.X)
    names, validated, tested = [], [], []
    for name in ("LGBM", "XGB", "CatBoost", "RealMLP"):
        if (used := time.perf_counter() - start) > task.seconds / 2 and names:
            break
        kind = getattr(pytabkit, f"{name}_TD_Classifier")
        # Its boosters would compute AUC in Python at every round, which is slow, so they stop by log loss.
        member = kind(device="cpu", n_threads=1, random_state=0, val_metric_name="cross_entropy")
        limit = {}
        if name == "RealMLP":
            member.set_params(use_ls=False)  # as its manual advises for AUC and log loss
            limit = {"time_to_fit_in_seconds": max(1, int(task.seconds - used))}
        member.fit(X, task.y, val_idxs=np.flatnonzero(is_held_out), **limit)
        names.append(name)
        validated.append(member.predict_proba(X[is_held_out])[:, 1])
        tested.append(member.predict_proba(test)[:, 1])
    return _greedy_weights(np.array(validated), task.y[is_held_out]) @ np.array(tested), " ".join(names)


def _without_gaps(rows: pd.DataFrame, training: pd.DataFrame) -> pd.DataFrame:
    """pytabkit refuses gaps among numbers, so it gets medians and a flag for each such column."""
    numbers = training.select_dtypes("number")
    flags = rows[numbers.columns[numbers.isna().any()]].isna().astype(float).add_suffix("_gap")
    return rows.fillna(numbers.median()).join(flags)


def _greedy_weights(scores: np.ndarray, y: np.ndarray, steps: int = 20) -> np.ndarray:
    """Caruana and others (2004): add the member that helps most, again and again, and keep the best step."""
    weights, tried = np.zeros(len(scores)), []
    for _ in range(steps if len(scores) > 1 else 1):
        choices = [(roc_auc_score(y, each @ scores), each) for each in weights + np.eye(len(scores))]
        tried.append(max(choices, key=lambda choice: choice[0]))
        weights = tried[-1][1]
    weights = max(tried, key=lambda choice: choice[0])[1]
    return weights / weights.sum()


# What each would otherwise import within its time.
_METHODS: dict[str, tuple[Callable[[Task], Answer], str]] = {
    "blend": (blend, ""),
    "AutoGluon": (autogluon, "autogluon.tabular lightgbm xgboost catboost sklearn.ensemble"),
    "FLAML": (flaml, "flaml.automl"),
    "pytabkit": (pytabkit, "pytabkit lightgbm xgboost catboost pytorch_lightning"),
}


def main(method: str, multiple: int, seconds: float, folder: Path) -> None:
    stored = np.load(folder / "rows.npz")
    X = pd.DataFrame(stored["X"]).add_prefix("x")
    for name in X.columns[stored["is_category"]]:
        codes = X[name].to_numpy(int)
        X[name] = pd.Categorical.from_codes(codes, [f"c{code}" for code in range(codes.max() + 1)])
    y, groups = stored["y"], stored.get("groups")
    train, test = X[: len(y)], X[len(y) :].reset_index(drop=True)
    task = Task(train, y, test, groups, stored["fold"], bool(stored["has_people"]), multiple, seconds, folder)
    fit, modules = _METHODS[method]
    for module in modules.split():
        import_module(module)
    if method == "blend":  # loads its compiled code
        few = np.random.default_rng(0).permutation(len(y))[:1000]
        fit(task._replace(X=train.iloc[few], y=y[few], groups=None, test=test[:10]))
    start, cpu_start = time.perf_counter(), time.process_time()
    scores, detail = fit(task)
    taken = time.perf_counter() - start, time.process_time() - cpu_start
    np.savez(folder / "answer.npz", scores=scores, detail=detail, taken=taken)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), Path(sys.argv[4]))
