"""What can be had without a model, and how far above that a model must be."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from imbbench.analysis.stats.cells import split_mean
from imbbench.analysis.stats.significance import ALPHA
from imbbench.evaluation.metrics import Confusion, Predictions
from imbbench.results.experiment import CellName, Experiment

CHANCE_AUC = 0.5
_Z, _POWER = ndtri(1 - ALPHA / 2), 0.8
# With fewer degrees of freedom, two or three periods could never show that anything was learned.
_FEWEST_DOF = 4


def target(results: Experiment) -> dict[str, float]:
    """The recall, precision or share that a comparison's thresholds aim at, if any."""
    thresholds = (each.threshold for each in results.run.classifiers.values())
    return next((each for each in thresholds if isinstance(each, dict)), {})


@dataclass(frozen=True, eq=False)
class Rule:
    """A way to label rows that looks at none of them."""

    results: Experiment
    sizes: np.ndarray
    """Splits × classes: the test rows."""
    shares: np.ndarray
    """The share of the rows that it gives to each class."""

    @property
    def meets_target(self) -> bool:
        aim, flagged = target(self.results), self.shares[-1]
        return aim.get("recall", 0) <= flagged <= aim.get("share", 0 if "precision" in aim else 1)

    def mean(self, name: str) -> float:
        """Over the splits. Its probabilities are the classes' shares of the rows."""
        metric, costs = self.results.metrics[name], self.results.run.datasets[0].costs
        if metric.of_counts:
            return float(metric.from_counts(Confusion(self.sizes[..., None] * self.shares, costs)).mean())
        risks, values = self.sizes.sum(axis=0) / self.sizes.sum(), []
        for sizes in self.sizes.astype(int):
            truth = np.repeat(np.arange(len(sizes)), sizes)
            risk = np.full(len(truth), risks[1]) if len(sizes) == 2 else np.tile(risks, (len(truth), 1))
            values.append(metric.value(truth, Predictions(truth, risk, risk), Confusion(np.diag(sizes))))
        return float(np.mean(values))

    def merit(self, name: str) -> float:
        """More is better. MCC and precision, where they are undefined, count as 0."""
        return round(self.results.metrics[name].direction * float(np.nan_to_num(self.mean(name))), 12)


def rules(results: Experiment, cell: CellName, metric: str) -> list[Rule]:
    """To give every row one class and, where that can do better, to label at random. The cell has the splits."""
    sizes, share = results.confusion(cell).counts.sum(axis=-1), target(results).get("share")
    n_classes = sizes.shape[1]
    at_random = [np.array([1 - share, share])] if share else []
    if metric == "gmean" and not share:
        at_random = [np.full(n_classes, 1 / n_classes)]
    return [Rule(results, sizes, shares) for shares in (*at_random, *np.eye(n_classes))]


def best_rule(among: list[Rule], metric: str) -> Rule:
    return max((rule for rule in among if rule.meets_target), key=lambda rule: rule.merit(metric))


class Lead(NamedTuple):
    size: float
    margin: float
    """Chance gives a larger lead one time in forty. It is NaN where one split leaves that unknown."""

    @property
    def is_clear(self) -> bool:
        return self.size > self.margin

    def may_reach(self, size: float) -> bool:
        return self.size + self.margin >= size

    def growth_to_show(self, size: float) -> float:
        """How many times the rows it takes to show a lead of this size, four times in five."""
        return float((self.margin * (1 + ndtri(_POWER) / _Z) / size) ** 2)


def chance_margin(results: Experiment, cell: CellName, alpha: float = ALPHA) -> float:
    """How far above 0.5 the AUC of a model that has learned nothing can come.

    For independent rows, Mann and Whitney's variance is known, which makes a far sharper test than five splits do.
    Otherwise the splits' spread decides, between that and what rows of one group would give if they were all alike.
    """
    dataset = results.run.datasets[0]
    sizes = results.confusion(cell, pooled=True).counts[0].sum(axis=-1)
    sizes = sizes[sizes > 0]
    variance = (1 / sizes).sum() / (12 * (len(sizes) - 1) ** 2)
    # In cross-validation two rows meet twice, as each is tested on a model that learned from the other.
    least = ndtri(1 - alpha / 2) * math.sqrt(variance * (1 if dataset.split in ("time", "test-file") else 2))
    if not (dataset.groups or dataset.time or dataset.copies == "group"):
        return least
    most = least * math.sqrt(dataset.design_effect or math.inf)
    mean = split_mean(results, dataset.name, results.values(cell, "auc"))
    if math.isnan(mean.error):
        return most if dataset.design_effect else least
    by_splits = mean._replace(dof=max(mean.dof, _FEWEST_DOF)).margin(alpha)
    return float(np.clip(by_splits, least, math.inf if dataset.time else most))
