"""Every metric, from confusion counts or from scores. An undefined value is NaN, never a number.

They are written out because scikit-learn's input checks cost more than fitting a small model.
"""

from typing import Any

import numpy as np


def count_metrics(tp: Any, fp: Any, tn: Any, fn: Any) -> dict[str, Any]:
    """Works on single counts and on arrays of them."""
    tp, fp, tn, fn = (np.asarray(count, dtype=np.float64) for count in (tp, fp, tn, fn))
    with np.errstate(invalid="ignore"):
        recall, specificity = tp / (tp + fn), tn / (tn + fp)
        return {
            "acc": (tp + tn) / (tp + fp + tn + fn),
            "f1": 2 * tp / (2 * tp + fp + fn),
            "gmean": np.sqrt(recall * specificity),
            "precision": tp / (tp + fp),
            "recall": recall,
            "specificity": specificity,
            "fpr": fp / (tn + fp),
            "bacc": (recall + specificity) / 2,
            "mcc": (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
        }


def threshold_curve(truth: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each distinct score, highest first, with the true and false positives at or above it."""
    order = np.argsort(-score)
    ranked = score[order]
    last_of_tie = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    tp = np.cumsum(truth[order], dtype=np.int64)[last_of_tie]
    return ranked[last_of_tie], tp, last_of_tie + 1 - tp


def measure(
    truth: np.ndarray, predicted: np.ndarray, score: np.ndarray | None, probability: np.ndarray | None
) -> dict[str, float]:
    """The confusion counts and every metric."""
    tn, fp, fn, tp = np.bincount(2 * truth + predicted, minlength=4).tolist()
    found = {"tp": tp, "fp": fp, "tn": tn, "fn": fn, "auc": np.nan, "ap": np.nan, "brier": np.nan}
    found |= {name: float(value) for name, value in count_metrics(tp, fp, tn, fn).items()}
    if score is not None and tp + fn and tn + fp:
        _, hits, alarms = threshold_curve(truth, score)
        new_hits, new_alarms = np.diff(hits, prepend=0), np.diff(alarms, prepend=0)
        found["auc"] = float(new_alarms @ (2 * hits - new_hits) / (2 * hits[-1] * alarms[-1]))
        found["ap"] = float((new_hits * (hits / (hits + alarms))).sum() / hits[-1])
    if probability is not None:
        found["brier"] = float(np.mean((probability - truth) ** 2))
    return found
