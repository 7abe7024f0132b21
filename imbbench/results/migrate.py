"""Brings results of formats 1 and 2 up to date, in memory. The files are left as they are.

Those formats leave some facts unsaid, so here, and nowhere else, they are worked out from labels and wording.
"""

import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.data.io.files import plain_name
from imbbench.data.options import ReadOptions
from imbbench.data.sources.catalogue import CLIMB, climb_entries, suites
from imbbench.evaluation.metrics import METRICS
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results import files
from imbbench.results.record import DESIGN_KEYS, Pair, StoredMethod
from imbbench.results.roles import assign_roles, name_sources

Json = dict[str, Any]

FORMAT_1_METRICS = (
    *("acc", "auc", "f1", "gmean", "precision", "recall", "specificity", "fpr", "bacc", "mcc", "ap", "brier"),
)
ADDED_COLUMNS = (*files.SIZES, "confusion")
_RECORDED_AS_WRITTEN = ("target", "groups", "time", "rare_classes", "rare_below", "sample", "sample_floor")

# What a config meant when it left these out.
_OLD_SETTINGS = {"impute": "fill", "max_categories": None}
_OLD_READING = {"duplicates": "keep", "dates": "categories", "keep": ["*"]}
_OLD_SAMPLING = {"sample_floor": 10}
_OLD_PARAMS = {"gradient-boosting": {"l2_regularization": 0.0, "early_stopping": "auto"}}

_WARNING = re.compile(
    "gives the label away|looks like (an id|dates)|The test rows lack|training file has a copy|fold's training file"
)
_COPIES = re.compile(r"([\d,]+) of (?:[\d,]+ test rows have a copy|the test file's|fold \d+'s \d+ test rows)")
_SAMPLED = re.compile(r"measured on a random [\d,]+ of the ([\d,]+) rows")

# The bundled configs have changed since, so this keeps a check sum of each of `DESIGN_KEYS` as it was then.
_BUNDLED_THEN = {
    "akmeans-alpha": "d8ec88 25cbfc cb30a9 25cbfc 577ff1 8f363c 25cbfc 25cbfc",
    "akmeans": "fe335f 25cbfc 44ef0a 25cbfc 577ff1 8f363c 25cbfc 25cbfc",
    "deflection-forest": "c28685 25cbfc 25cbfc 415250 8d5204 3a85e0 25cbfc 25cbfc",
    "dpcr-elm-rates": "d2d857 442006 b807c0 25cbfc 8d5204 8f363c 25cbfc 25cbfc",
    "dpcr-elm": "214059 834e13 b807c0 25cbfc 8d5204 8f363c 25cbfc 25cbfc",
    "ecfcm-literal": "a6416f 46eaa6 b835b3 25cbfc 8d5204 314213 25cbfc 25cbfc",
    "ecfcm": "a6416f 46eaa6 66e2ae 25cbfc 8d5204 314213 25cbfc 25cbfc",
    "enwsvm-random": "81c163 25cbfc 0d6add 25cbfc 8f0a6a 3a85e0 25cbfc 25cbfc",
    "enwsvm": "40450e 25cbfc 93b5c2 25cbfc 8f0a6a 3a85e0 25cbfc 25cbfc",
    "leaderboard-applied": "ff8b15 25cbfc 25cbfc e8db79 577ff1 3a85e0 25cbfc 25cbfc",
    "leaderboard-multi-class": "c5083d 25cbfc 25cbfc 8c3e27 577ff1 3a85e0 25cbfc 25cbfc",
    "leaderboard": "99a066 f4609c dc7459 fc2b46 577ff1 3a85e0 25cbfc 25cbfc",
    "multi-class": "85bfe5 25cbfc 25cbfc 2ead91 577ff1 3a85e0 25cbfc 25cbfc",
}


def run_from_format_1(run: Json) -> Json:
    metrics = {
        name: {"title": METRICS[name].title, "direction": METRICS[name].direction}
        for name in FORMAT_1_METRICS
    }
    drawn = "holdout" if "holdout" in run["config"]["cv"] else "folds"
    datasets = [
        each
        | {
            "classes": [f"not {each['positive']}", each["positive"]],
            "class_sizes": [each["rows"] - each["positives"], each["positives"]],
            "split": "partitions" if each["given_partitions"] else drawn,
        }
        for each in run["datasets"]
    ]
    return run | {"metrics": metrics, "datasets": datasets}


def run_from_format_2(run: Json) -> Json:
    # Our classes could be named by the files that held them then.
    run = json.loads(re.sub(r'"imbbench\.methods\.[\w.]+\.', '"imbbench.methods.', json.dumps(run)))
    config, pairs = run["config"], [Pair(*labels) for labels in run["methods"]]
    resamplers, classifiers = (_parts(run, role) for role in ("resampler", "classifier"))
    is_comparison = _is_comparison(pairs)
    pinned = _OLD_SETTINGS | _with_old_params(config) | ({"kind": "comparison"} if is_comparison else {})
    pinned["datasets"] = [_with_old_reading(entry) for entry in config.get("datasets", [])]
    return run | {
        "kind": "comparison" if is_comparison else "run",
        "goal": ("cost" if config.get("costs") else "f1") if is_comparison else None,
        "config": pinned,
        "based_on": config["name"] if config["name"] in _BUNDLED_THEN else None,
        "departures": _departures(config),
        "metrics": {name: _metric(each) for name, each in run["metrics"].items()},
        "datasets": _datasets(run["datasets"], pinned),
        "resamplers": resamplers,
        "classifiers": classifiers,
        "methods": assign_roles(pairs, resamplers, classifiers, is_comparison),
    }


def _departures(config: Json) -> list[str]:
    sums = zip(DESIGN_KEYS, _BUNDLED_THEN.get(config["name"], "").split(), strict=False)
    return [
        key
        for key, then in sums
        if not f"{zlib.crc32(json.dumps(config.get(key), sort_keys=True).encode()):08x}".startswith(then)
    ]


def _metric(metric: Json) -> Json:
    entry = {key: metric[key] for key in ("import", "label", "input", "better") if metric.get(key)}
    return metric | {"entry": entry or None}


def _is_comparison(pairs: list[Pair]) -> bool:
    learners = {pair.classifier for pair in pairs if pair.resamples}
    learners &= {"logistic", "gradient-boosting", "random-forest"}
    needed = {Pair(NO_RESAMPLER, name + end) for name in learners for end in ("", "-weighted", "-threshold")}
    return bool(learners) and needed <= set(pairs)


def _parts(run: Json, role: str) -> dict[str, StoredMethod]:
    config, parts = run["config"], {}
    paired = [pair[role] for pair in config.get("methods", []) if role in pair]
    entries = {
        (entry.get("label") or entry.get("name") or entry["import"].rpartition(".")[2]).casefold(): entry
        for entry in config.get(f"{role}s", []) + paired
    }
    for label, part in run[f"{role}s"].items():
        entry = entries.get(part["family"].casefold(), {})
        facts: Json = {"imported": any("import" in each for each in _mappings(entry))}
        if role == "classifier":
            facts["tune_metric"] = entry.get("tune_metric") or config.get("tune_metric", "auc")
        parts[label] = StoredMethod.model_validate(part | facts)
    return parts


def _mappings(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _mappings(item)


def _with_old_params(config: Json) -> Json:
    """A copy of the config, whose methods keep the parameters that they had before their presets changed."""
    config = json.loads(json.dumps(config))
    for entry in list(_mappings([config.get(key) for key in ("resamplers", "classifiers", "methods")])):
        if "import" not in entry and (old := _OLD_PARAMS.get(str(entry.get("name")).casefold())):
            varied = {key for grid in (*entry.get("sweep", []), entry.get("tune", {})) for key in grid}
            entry["params"] = {key: old[key] for key in old if key not in varied} | entry.get("params", {})
    return config


def _with_old_reading(entry: Json) -> Json:
    old = ({} if "synthetic" in entry else _OLD_READING) | (_OLD_SAMPLING if "sample" in entry else {})
    return entry | {key: value for key, value in old.items() if key not in entry}


def _datasets(datasets: list[Json], config: Json) -> list[Json]:
    # A dataset that two suites share came from the first.
    entries = {name.casefold(): entry for entry in reversed(config["datasets"]) for name in _names(entry)}
    migrated = [_dataset(each, entries.get(each["name"].casefold(), {}), config) for each in datasets]
    sources = name_sources(list(map(_source, migrated)))
    return [each | {"source": source} for each, source in zip(migrated, sources, strict=True)]


def _source(dataset: Json) -> tuple[Any, str, str]:
    if path := dataset["paths"].get("path") or dataset["paths"].get("partitions"):
        return Path(path), dataset["name"], _stem(path)
    if dataset["openml"]:
        return dataset["openml"], dataset["name"], f"openml-{dataset['openml']}"
    return dataset["origin"], dataset["origin"], dataset["origin"]


def _dataset(dataset: Json, entry: Json, config: Json) -> Json:
    texts = dataset["warnings"]
    paths = {key: entry[key] for key in files.PATH_KEYS if key in entry}
    openml = entry.get("openml")
    if entry.get("suite", "").casefold() == CLIMB:
        openml = next(each.openml_id for each in climb_entries() if each.name == dataset["name"])
    origins = {"bundled": dataset["bundled"], "synthetic": dataset["synthetic"], "openml": openml}
    kinds = [kind for kind, given in (origins | {"partitions": paths.get("partitions")}).items() if given]
    sampled = _SAMPLED.search(" ".join(texts))
    return dataset | {
        **{key: entry.get(key) for key in _RECORDED_AS_WRITTEN},
        "family": dataset["name"],
        "kind": kinds[0] if kinds else "file",
        "openml": openml,
        "paths": paths,
        "options": {key: entry[key] for key in ReadOptions.model_fields if key in entry},
        "rows_before_sample": _whole(sampled[1]) if sampled else None,
        "holdout": config["cv"].get("holdout") if dataset["split"] in ("holdout", "time") else None,
        "copies": entry.get("duplicates", "keep"),
        "copies_across": sum(map(_whole, _COPIES.findall(" ".join(texts)))),
        "notes": [text for text in texts if not _WARNING.search(text)],
        "warnings": [text for text in texts if _WARNING.search(text)],
    }


def _whole(text: str) -> int:
    return int(text.replace(",", ""))


def _stem(path: str) -> str:
    return " ".join(plain_name(Path(path)).stem.split())


def _names(entry: Json) -> list[str]:
    """Those of the datasets that a config's entry gave."""
    if suite := entry.get("suite", "").casefold():
        return [each.name for each in climb_entries()] if suite == CLIMB else list(suites().get(suite, []))
    if name := entry.get("label") or entry.get("name"):
        return [name]
    if "openml" in entry:
        return [f"openml-{entry['openml']}"]
    if "partitions" in entry:
        return [" ".join(Path(entry["partitions"]).name.split()) or "data"]
    return [_stem(entry["path"]) or "data"] if "path" in entry else ["synthetic"]


def scores_from_format_1(scores: pd.DataFrame) -> pd.DataFrame:
    test_rows = scores[files.COUNTS].sum(axis=1, skipna=False)
    # Under before-split the class counts are those of all rows, and the resampled rows were split.
    train_rows = (scores["positives_before"] + scores["negatives_before"]).where(
        scores["protocol"] == terms.IN_FOLD, scores["positives_after"] + scores["negatives_after"] - test_rows
    )
    counts = scores[files.COUNTS].fillna(0).to_numpy(int).tolist()
    confusion = np.where(test_rows.isna(), "", [f"[[{tn},{fp}],[{fn},{tp}]]" for tp, fp, tn, fn in counts])
    return scores.assign(train_rows=train_rows, test_rows=test_rows, confusion=confusion)
