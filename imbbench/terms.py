"""The fixed vocabulary of configs, commands and stored results. It imports no numeric library."""

from collections.abc import Iterable

IN_FOLD = "in-fold"
BEFORE_SPLIT = "before-split"
PROTOCOLS = (IN_FOLD, BEFORE_SPLIT)
PROTOCOL_TITLES = {IN_FOLD: IN_FOLD, BEFORE_SPLIT: "before-split (leaks)"}
LEAK_NOTICE = "before-split resamples before it splits, which leaks test rows into training."

METRIC_TITLES = {
    "acc": "Acc",
    "auc": "AUC",
    "f1": "F1",
    "gmean": "G-mean",
    "precision": "Precision",
    "recall": "Recall",
    "specificity": "Specificity",
    "fpr": "FPR",
    "bacc": "BAcc",
    "mcc": "MCC",
    "ap": "AP",
    "brier": "Brier",
}
METRICS = tuple(METRIC_TITLES)
DEFAULT_METRICS = ("acc", "auc", "f1", "gmean")
# The others are best at an extreme threshold, or do not depend on one.
THRESHOLD_METRICS = ("acc", "f1", "gmean", "bacc", "mcc")

OK = "ok"
FAILED = "failed"
INFEASIBLE = "infeasible"
STATUSES = (OK, FAILED, INFEASIBLE)

FORMATS = ("text", "markdown", "latex", "csv")


def direction(metric: str) -> int:
    """1 where more is better, -1 where less is."""
    return -1 if metric in ("fpr", "brier") else 1


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], most: int = 5) -> str:
    texts = [str(item) for item in items]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")
