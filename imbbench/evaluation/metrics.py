"""Every metric, in one table. An undefined value is NaN, never a number.

The formulas are written out because scikit-learn's input checks cost more than fitting a small model;
benchmarks/bench_plumbing.py measures that.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from imbbench.errors import InputError, suggest


class Predictions(NamedTuple):
    """A model's output for some rows. Scores have one value a row for two classes, and K for K classes."""

    predicted: np.ndarray
    score: np.ndarray | None
    """What AUC ranks by: the decision function, or else the probability, as in scikit-learn's scorers."""
    probability: np.ndarray | None

    def take(self, rows: np.ndarray) -> "Predictions":
        return Predictions._make(None if values is None else values[rows] for values in self)

    @classmethod
    def joined(cls, parts: Sequence["Predictions"]) -> "Predictions":
        return cls._make(
            None if each[0] is None else np.concatenate(each) for each in zip(*parts, strict=True)
        )


class Confusion:
    """Counts by true class and predicted class, in the last two axes. Other axes are thresholds or repeats."""

    def __init__(self, counts: Any, costs: Any = None) -> None:
        self.counts, self.costs = np.asarray(counts, dtype=np.float64), costs
        self.n_classes = self.counts.shape[-1]
        self.rows = self.counts.sum(axis=(-2, -1))
        # Each class against the rest.
        self.tp = np.diagonal(self.counts, axis1=-2, axis2=-1)
        self.fn, self.fp = self.counts.sum(axis=-1) - self.tp, self.counts.sum(axis=-2) - self.tp
        self.tn = self.rows[..., None] - self.tp - self.fn - self.fp

    @classmethod
    def of_two_classes(cls, tp: Any, fp: Any, tn: Any, fn: Any, costs: Any = None) -> "Confusion":
        return cls(np.stack([np.stack([tn, fp], axis=-1), np.stack([fn, tp], axis=-1)], axis=-2), costs)

    @cached_property
    def recalls(self) -> np.ndarray:
        return self.tp / (self.tp + self.fn)

    @cached_property
    def is_tested(self) -> np.ndarray:
        """For each class, whether any row is of it. Of more than two, a rare one may be absent from a fold."""
        return self.tp + self.fn > 0

    def summarised(self, by_class: np.ndarray) -> np.ndarray:
        """The positive class's value or, as scikit-learn's macro mean has it, the mean over more than two.

        That covers the classes that are true or predicted, and counts an undefined value as 0.
        """
        if self.n_classes == 2:
            return by_class[..., 1]
        occurs = self.is_tested | (self.fp > 0)
        return np.where(occurs, np.nan_to_num(by_class), 0).sum(axis=-1) / occurs.sum(axis=-1)

    def mean_recall(self) -> np.ndarray:
        if self.n_classes == 2:
            return self.recalls.mean(axis=-1)
        return np.where(self.is_tested, self.recalls, 0).sum(axis=-1) / self.is_tested.sum(axis=-1)


@dataclass(frozen=True)
class Metric:
    """Give one of the three formulas, by what the metric is computed from."""

    title: str
    of_counts: Callable[[Confusion], Any] | None = None
    of_scores: Callable[[np.ndarray, np.ndarray], float] | None = None
    of_probabilities: Callable[[np.ndarray, np.ndarray], float] | None = None
    direction: int = 1
    """1 where more is better, -1 where less is, and 0 where neither is."""
    bounds: tuple[float, float] = (0, 1)
    sets_threshold: bool = False
    """False where it is best at an extreme threshold, or does not depend on one."""
    undefined_when: str = ""
    meaning: str = ""
    """A sentence for a newcomer, which starts with the title."""
    meaning_for_several: str = ""
    """The same for more than two classes, where it differs."""
    is_macro: bool = False
    """Whether, with more than two classes, each is scored against the rest and all count equally."""

    def from_counts(self, confusion: Confusion) -> Any:
        assert self.of_counts is not None
        with np.errstate(invalid="ignore"):
            return self.of_counts(confusion)

    def value(self, truth: np.ndarray, predictions: Predictions, confusion: Confusion) -> float:
        if self.of_counts:
            return float(self.from_counts(confusion))
        if self.of_scores and predictions.score is not None and confusion.is_tested.sum() > 1:
            return float(self.of_scores(truth, predictions.score))
        if self.of_probabilities and predictions.probability is not None:
            return float(self.of_probabilities(truth, predictions.probability))
        return np.nan


def threshold_curve(truth: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each distinct score, highest first, with the true and false positives at or above it."""
    order = np.argsort(-score)
    ranked = score[order]
    last_of_tie = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    tps = np.cumsum(truth[order], dtype=np.result_type(truth, np.int64))[last_of_tie]
    return ranked[last_of_tie], tps, last_of_tie + 1 - tps


def _f_score(c: Confusion, beta: int) -> np.ndarray:
    weighted_tp = (1 + beta**2) * c.tp
    return c.summarised(weighted_tp / (weighted_tp + c.fp + beta**2 * c.fn))


def _gmean(c: Confusion) -> np.ndarray:
    if c.n_classes == 2:
        return np.sqrt(c.recalls.prod(axis=-1))
    product = np.where(c.is_tested, c.recalls, 1).prod(axis=-1)
    return np.where(c.rows > 0, product ** (1 / np.maximum(c.is_tested.sum(axis=-1), 1)), np.nan)


def _mcc(c: Confusion) -> np.ndarray:
    actual, called = c.tp + c.fn, c.tp + c.fp
    covariance = c.tp.sum(axis=-1) * c.rows - (actual * called).sum(axis=-1)
    variances = [c.rows**2 - (counts**2).sum(axis=-1) for counts in (actual, called)]
    return covariance / np.sqrt(variances[0] * variances[1])


def _cost(c: Confusion) -> np.ndarray:
    return (c.counts * (np.nan if c.costs is None else np.asarray(c.costs))).sum(axis=(-2, -1)) / c.rows


def _auc(truth: np.ndarray, score: np.ndarray) -> float:
    if score.ndim == 2:  # Hand and Till's mean over pairs of classes.
        pairs = ((k, (truth == k) | (truth == other)) for k, other in permutations(np.unique(truth), 2))
        return float(np.mean([_auc(truth[rows] == k, score[rows, k]) for k, rows in pairs]))
    _, tps, fps = threshold_curve(truth, score)
    return np.diff(fps, prepend=0) @ (2 * tps - np.diff(tps, prepend=0)) / (2 * tps[-1] * fps[-1])


def _average_precision(truth: np.ndarray, score: np.ndarray) -> float:
    if score.ndim == 2:
        return float(np.mean([_average_precision(truth == k, score[:, k]) for k in np.unique(truth)]))
    _, tps, fps = threshold_curve(truth, score)
    return (np.diff(tps, prepend=0) * (tps / (tps + fps))).sum() / tps[-1]


def _brier(truth: np.ndarray, probability: np.ndarray) -> float:
    if probability.ndim == 2:
        return ((probability - np.eye(probability.shape[1])[truth]) ** 2).sum(axis=1).mean()
    return np.mean((probability - truth) ** 2)


def _log_loss(truth: np.ndarray, probability: np.ndarray) -> float:
    columns = probability if probability.ndim == 2 else np.column_stack([1 - probability, probability])
    eps = np.finfo(np.float64).eps
    return -np.log(np.clip(columns[np.arange(len(truth)), truth], eps, 1 - eps)).mean()


def _mean_risk(truth: np.ndarray, probability: np.ndarray) -> float:
    return probability.mean() if probability.ndim == 1 else np.nan


_NO_SCORES, _NO_PROBABILITIES = "the model gives no scores", "the model gives no probabilities"
_UNBOUNDED = (0, np.inf)

# fmt: off
METRICS: dict[str, Metric] = {
    "acc": Metric("Acc", lambda c: c.tp.sum(axis=-1) / c.rows, sets_threshold=True,
        meaning="Acc is the share of rows classified correctly."),
    "auc": Metric("AUC", of_scores=_auc, undefined_when=_NO_SCORES,
        meaning="AUC is how often a row of the rare class outranks another row: 0.5 is chance and 1 is perfect.",
        meaning_for_several="AUC is how often a row outranks one of another class, averaged over all pairs of classes "
        "(Hand and Till): 0.5 is chance and 1 is perfect."),
    "f1": Metric("F1", lambda c: _f_score(c, 1), sets_threshold=True, is_macro=True,
        meaning="F1 is high when the rare class is found with few false alarms.",
        meaning_for_several="F1 is high when each class is found with few false alarms, averaged over the classes."),
    "gmean": Metric("G-mean", _gmean, sets_threshold=True,
        meaning="G-mean is high when every class is recognised well.",
        meaning_for_several="G-mean is the K-th root of the product of the K classes' recalls, so it is 0 if a class "
        "is never found."),
    "precision": Metric("Precision", lambda c: c.summarised(c.tp / (c.tp + c.fp)), is_macro=True, undefined_when="nothing was called positive",
        meaning="Precision is the share of the rows predicted to be rare that really are.",
        meaning_for_several="Precision is the share of the rows predicted as a class that really are, averaged over "
        "the classes."),
    "recall": Metric("Recall", lambda c: c.summarised(c.recalls), is_macro=True,
        meaning="Recall is the share of the rare class that is found.",
        meaning_for_several="Recall is the share of a class that is found, averaged over the classes."),
    "specificity": Metric("Specificity", lambda c: c.summarised(c.tn / (c.tn + c.fp)), is_macro=True,
        meaning="Specificity is the share of the common class that is recognised.",
        meaning_for_several="Specificity is the share of other rows that are not taken for a class, averaged over the "
        "classes."),
    "fpr": Metric("FPR", lambda c: c.summarised(c.fp / (c.tn + c.fp)), direction=-1, is_macro=True,
        meaning="FPR is the share of the common class that raises a false alarm.",
        meaning_for_several="FPR is the share of other rows that are taken for a class, averaged over the classes."),
    "bacc": Metric("BAcc", Confusion.mean_recall, sets_threshold=True,
        meaning="BAcc is the share of each class that is recognised, averaged over the classes."),
    "mcc": Metric("MCC", _mcc, bounds=(-1, 1), sets_threshold=True, undefined_when="every row was given one class",
        meaning="MCC is the correlation of the predicted with the true class: 0 is chance and 1 is perfect."),
    "ap": Metric("AP", of_scores=_average_precision, undefined_when=_NO_SCORES, is_macro=True,
        meaning="AP is high when the rows with the highest scores are of the rare class: 1 is perfect.",
        meaning_for_several="AP is high when the rows with a class's highest scores are of that class, averaged over "
        "the classes."),
    "brier": Metric("Brier", of_probabilities=_brier, direction=-1, bounds=(0, 2), undefined_when=_NO_PROBABILITIES,
        meaning="Brier is the mean squared error of the predicted probabilities: 0 is perfect.",
        meaning_for_several="Brier is the squared error of the probabilities, summed over the classes, from 0 to 2."),
    "f2": Metric("F2", lambda c: _f_score(c, 2), sets_threshold=True, is_macro=True,
        meaning="F2 is high when the rare class is found, and minds a miss more than a false alarm.",
        meaning_for_several="F2 is like F1, but minds a miss more than a false alarm. It is averaged over the classes."),
    "log_loss": Metric("Log loss", of_probabilities=_log_loss, direction=-1, bounds=_UNBOUNDED, undefined_when=_NO_PROBABILITIES,
        meaning="Log loss grows when the true class is given a low probability: 0 is perfect."),
    "mean_risk": Metric("Mean risk", of_probabilities=_mean_risk, direction=0, undefined_when=_NO_PROBABILITIES,
        meaning="Mean risk is the mean predicted probability, which should be near the rare class's share.",
        meaning_for_several="Mean risk needs two classes."),
    "cost": Metric("Cost", _cost, direction=-1, bounds=_UNBOUNDED, sets_threshold=True, undefined_when="the config has no `costs`",
        meaning="Cost is the mean cost of a test row, with each kind of error priced as in the config."),
}
# fmt: on
DEFAULT_METRICS = ("acc", "auc", "f1", "gmean")


def metric_named(word: str, known: Mapping[str, Metric] = METRICS) -> str:
    """The metric's name, from any letter case."""
    for name in known:
        if name.casefold() == word.strip().casefold():
            return name
    raise InputError(f"'{word}' is not a metric. {suggest(word, known)}")


def cost_matrix(fn: float, fp: float) -> list[list[float]]:
    """By true class and predicted class."""
    return [[0, fp], [fn, 0]]


def count_confusion(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    cells = n_classes * truth.astype(np.intp) + predicted
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def measure(
    truth: np.ndarray,
    predictions: Predictions,
    n_classes: int = 2,
    costs: Any = None,
    metrics: Mapping[str, Metric] = METRICS,
) -> dict[str, float]:
    """Each metric's value. `costs` is a matrix by true class and predicted class."""
    confusion = Confusion(count_confusion(truth, predictions.predicted, n_classes), costs)
    return {name: metric.value(truth, predictions, confusion) for name, metric in metrics.items()}
