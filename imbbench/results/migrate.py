"""Brings results of format 1 up to date, in memory. The files are left as they are."""

from pathlib import Path
from typing import Any

import pandas as pd

from imbbench import terms
from imbbench.evaluation.metrics import METRICS
from imbbench.results import files

FORMAT_1_METRICS = (
    *("acc", "auc", "f1", "gmean", "precision", "recall", "specificity", "fpr", "bacc", "mcc", "ap", "brier"),
)
ADDED_COLUMNS = (*files.SIZES, "confusion")


def run_from_format_1(run: dict[str, Any]) -> dict[str, Any]:
    metrics = {
        name: {"title": METRICS[name].title, "direction": METRICS[name].direction}
        for name in FORMAT_1_METRICS
    }
    return run | {"metrics": metrics, "datasets": [_dataset(each, run["config"]) for each in run["datasets"]]}


def _dataset(dataset: dict[str, Any], config: dict[str, Any]) -> dict[str, Any]:
    entry = _entry_of(dataset, config.get("datasets", []))
    drawn = "holdout" if "holdout" in config["cv"] else "folds"
    return dataset | {
        "classes": [f"not {dataset['positive']}", dataset["positive"]],
        "class_sizes": [dataset["rows"] - dataset["positives"], dataset["positives"]],
        "costs": None,
        "split": "partitions" if dataset["given_partitions"] else drawn,
        "groups": entry.get("groups"),
        "copies_grouped": entry.get("duplicates") == "group",
        "time": None,
    }


def _entry_of(dataset: dict[str, Any], entries: list[dict[str, Any]]) -> dict[str, Any]:
    """The config's entry that a dataset came from. Format 1 records the grouping only there."""
    from imbbench.data.sources.catalogue import suites

    for entry in entries:
        if "suite" in entry:
            names = suites().get(entry["suite"].casefold(), [])
        else:
            stem = " ".join(Path(Path(entry.get("path", "")).name.removesuffix(".gz")).stem.split())
            names = [entry.get("label") or entry.get("name") or stem]
        if dataset["name"].casefold() in map(str.casefold, names):
            return entry
    return {}


def scores_from_format_1(scores: pd.DataFrame) -> pd.DataFrame:
    test_rows = scores[files.COUNTS].sum(axis=1, skipna=False)
    # Under before-split the class counts are those of all rows, and the resampled rows were split.
    train_rows = (scores["positives_before"] + scores["negatives_before"]).where(
        scores["protocol"] == terms.IN_FOLD, scores["positives_after"] + scores["negatives_after"] - test_rows
    )
    counted = scores[test_rows.notna()]
    confusion = pd.Series(
        [f"[[{tn},{fp}],[{fn},{tp}]]" for tp, fp, tn, fn in counted[files.COUNTS].to_numpy(int).tolist()],
        index=counted.index,
        dtype=object,
    )
    return scores.assign(
        train_rows=train_rows, test_rows=test_rows, confusion=confusion.reindex(scores.index, fill_value="")
    )
