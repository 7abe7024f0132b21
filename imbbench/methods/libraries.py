"""The habits of other libraries' methods that would make a config mean something other than it says."""

import io
import re
import warnings
from collections.abc import Collection, Mapping
from contextlib import redirect_stdout, suppress
from importlib import metadata
from typing import Any, NamedTuple

import numpy as np

from imbbench.errors import suggest
from imbbench.methods.parameters import parameters_of, parts_of


class _Names(NamedTuple):
    """A library's names for its seed and for its number of threads. The first of each is the usual one."""

    seed: tuple[str, ...] = ("random_state",)
    threads: tuple[str, ...] = ()


_BOOSTERS = {
    "lightgbm": _Names(
        ("random_state", "seed", "random_seed"),
        ("n_jobs", "num_threads", "num_thread", "nthread", "nthreads"),
    ),
    "xgboost": _Names(("random_state", "seed"), ("n_jobs", "nthread")),
    "catboost": _Names(("random_seed", "random_state"), ("thread_count",)),
}
# A booster refuses each of these presets beside one of the parameters that do the same job.
_ALTERNATIVES = {
    "verbose": {"verbosity", "silent", "logging_level", "verbose_eval"},
    "force_col_wise": {"force_row_wise"},
}
_ROUNDS = re.compile(r"n_estimators|(num_|n_?)(iter|round|tree|boost)\w*|max_iter")
_PATIENCE = {"early_stopping_rounds", "early_stopping_round", "early_stopping", "n_iter_no_change", "od_wait"}
_MOST_ROUNDS, _USUAL_PATIENCE = 1000, 50


def booster_of(cls: type) -> str | None:
    libraries = (base.__module__.partition(".")[0] for base in cls.__mro__)
    return next((name for name in libraries if name in _BOOSTERS), None)


def with_preset(
    preset: Mapping[str, Any], params: Mapping[str, Any], tuned: Collection[str]
) -> dict[str, Any]:
    """The user's parameters, over those of the preset that they leave alone."""
    given = {*params, *tuned}
    kept = {key: value for key, value in preset.items() if given.isdisjoint(_ALTERNATIVES.get(key, ()))}
    return {**kept, **params}


def stopping_preset(cls: type, given: Collection[str]) -> dict[str, int]:
    """The rounds and the patience, unless the `given` parameters set them under any of their names."""
    preset = {} if _PATIENCE.intersection(given) else {"early_stopping_rounds": _USUAL_PATIENCE}
    has_rounds = booster_of(cls) == "catboost" or any(map(_ROUNDS.fullmatch, set(given) - _PATIENCE))
    return preset if has_rounds else preset | {"n_estimators": _MOST_ROUNDS}  # That is CatBoost's default.


def seeded_on_one_thread(cls: type, params: dict[str, Any], seed: int) -> dict[str, Any]:
    known, names = parameters_of(cls), _BOOSTERS.get(booster_of(cls) or "", _Names())
    seed_names = [name for name in names.seed if name in known]
    if seed_names and all(params.get(name) is None for name in names.seed):
        params = params | {seed_names[0]: seed}
    if names.threads and names.threads[0] in known:
        params = {key: value for key, value in params.items() if key not in names.threads}
        params[names.threads[0]] = 1
    return params


def with_one_job(cls: type, params: dict[str, Any]) -> dict[str, Any]:
    """Other libraries mean one job by `n_jobs=None`, and some of their classes warn of any other value."""
    if (parameter := parameters_of(cls).get("n_jobs")) is None:
        return params
    is_ours = any(base.__module__.startswith("imbbench.") for base in cls.__mro__)
    return (
        params | {"n_jobs": 1} if is_ours or params.get("n_jobs", parameter.default) is not None else params
    )


def share_ratio(method: Any) -> None:
    """imbalanced-learn heeds only one `sampling_strategy` of a method and its inner sampler, so both get it."""
    if not type(method).__module__.startswith("imblearn."):
        return
    inner = getattr(method, "smote", None) or getattr(method, "sampler", None)
    if inner is None or not hasattr(inner, "sampling_strategy"):
        return
    if inner.sampling_strategy == "auto":
        inner.sampling_strategy = method.sampling_strategy
    elif method.sampling_strategy in ("auto", inner.sampling_strategy):
        method.sampling_strategy = inner.sampling_strategy
    else:
        raise ValueError("its `sampling_strategy` differs from its inner sampler's, and one would be ignored")


def refuse_ignored(method: Any, given: Collection[str]) -> None:
    """Raise `ValueError` if LightGBM or XGBoost, which take any keyword, would ignore a `given` parameter."""
    library = booster_of(type(method))
    if library not in ("lightgbm", "xgboost"):
        return
    params = method.get_params(deep=False)
    if library == "lightgbm":
        said = _trial_log(type(method), params | {"verbosity": 0, "class_weight": None})
        ignored = re.findall(r"Unknown parameter: (\w+)", said) + re.findall(
            r"(\w+)=\S* will be ignored", said
        )
        is_bagging = any(params.get(key) for key in ("subsample_freq", "bagging_freq"))
        for key in ("subsample", "bagging_fraction", "sub_row", "bagging"):
            if key in given and params[key] != 1 and not is_bagging:
                raise ValueError(f"it would ignore '{key}' without `subsample_freq: 1`")
    else:
        said = _trial_log(type(method), params | {"verbosity": 1, "validate_parameters": True})
        ignored = re.findall(r"\w+", " ".join(re.findall(r"Parameters: \{(.*?)\} are not used", said)))
    for key in given:
        if key in ignored and key != "verbose" and key not in _BOOSTERS[library].threads:
            raise ValueError(f"it would ignore '{key}'. {suggest(key, parameters_of(type(method)))}")


def _trial_log(cls: type, params: dict[str, Any]) -> str:
    """What a booster says in one round on made-up rows. It has no other public way to check its parameters."""
    params = {key: value for key, value in params.items() if key not in _PATIENCE}
    rounds = {key: 1 for key in params if _ROUNDS.fullmatch(key)}
    # Some valid parameters, such as a constraint for each column, suit only the real rows.
    with (
        redirect_stdout(io.StringIO()) as log,
        warnings.catch_warnings(record=True, action="always") as caught,
        suppress(Exception),
    ):
        cls(**params | rounds).fit(np.arange(80.0).reshape(40, 2), np.arange(40) % 2)
    return "\n".join([log.getvalue(), *(str(each.message) for each in caught)])


def version_notes(classifier: Any) -> list[str]:
    """What a parameter of the classifier, or of a part of it, means in this version of its library alone."""
    notes = [note for part in parts_of(classifier) for note in version_notes(part)]
    weights = getattr(classifier, "class_weight", None)
    is_forest = type(classifier).__module__.startswith("sklearn.") and getattr(classifier, "bootstrap", False)
    if is_forest and weights not in (None, "balanced_subsample"):
        version = metadata.version("scikit-learn")
        notes.append(
            f"classifier: a forest's `class_weight` has the meaning of scikit-learn {version}. From 1.9 "
            "it weighs the draw of each tree's rows, and before that the tree's splits, so their scores differ. "
            "`class_weight: balanced_subsample` means the same in both."
        )
    return notes
