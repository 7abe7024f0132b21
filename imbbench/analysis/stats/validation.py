"""A saved model's scores on labelled rows, with intervals that respect groups, and whether two scores differ."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit, logit

from imbbench.analysis.stats.significance import Effect
from imbbench.evaluation.metrics import METRICS, Confusion, Predictions, cost_matrix, count_confusion
from imbbench.model.calibrate import along
from imbbench.model.labelled_rows import LabelledRows

FEWEST_RARE_ROWS = 10
TITLES = {name: metric.title for name, metric in METRICS.items()} | {
    "saving": "Saving",
    "observed_over_expected": "Observed / expected",
    "calibration_slope": "Calibration slope",
    "calibration_intercept": "Calibration intercept",
    "net_benefit": "Net benefit",
}
# The jackknife leaves out one of so many blocks of groups at a time. Many rows get fewer, to save time.
_FEWEST_BLOCKS, _MOST_BLOCKS, _ROWS_IN_ALL = 20, 100, 2_000_000
# It stands for a probability of exactly 0 or 1, which has no log-odds.
_NEAR_CERTAIN = 1e-6


def calibration_line(truth: np.ndarray, probability: np.ndarray, start: list[float]) -> tuple[float, float]:
    """The intercept and slope of a logistic fit on the log-odds. It has none if they part the classes wholly.

    Newton's method is written out, as each interval takes a hundred fits and a library's checks outlast one.
    """
    x = logit(
        np.select([probability <= 0, probability >= 1], [_NEAR_CERTAIN, 1 - _NEAR_CERTAIN], probability)
    )
    if not all(x[truth == k].min(initial=np.inf) < x[truth != k].max(initial=-np.inf) for k in (0, 1)):
        return math.nan, math.nan
    line = np.array([logit(truth.mean()), 0] if math.isnan(start[0]) else start)
    design, step, last = np.vstack([np.ones(len(x)), x]), np.zeros(2), -math.inf
    for _ in range(100):
        margin = (line + step) @ design
        if (likelihood := margin @ truth - np.logaddexp(0, margin).sum()) < last - 1e-9 * abs(last):
            step /= 2
            continue
        line, last, fitted = line + step, likelihood, expit(margin)
        curvature = np.einsum("in,jn,n->ij", design, design, fitted * (1 - fitted))
        step = np.linalg.lstsq(curvature, design @ (truth - fitted), rcond=None)[0]
        if abs(step).max() < 1e-5:
            return float(line[0] + step[0]), float(line[1] + step[1])
    return math.nan, math.nan


def net_benefit(tp: Any, fp: Any, rows: Any, risk: Any) -> Any:
    """Of Vickers and Elkin: to flag at a risk says that a false alarm weighs as much as its odds."""
    with np.errstate(all="ignore"):
        return (tp - np.where(risk < 1, fp * np.divide(risk, 1 - risk), np.nan)) / rows


def is_clearly_below(first: Effect, second: Effect, tests: int = 1, least: float = 0) -> bool:
    """For independent estimates, by their 95% intervals (Zou and Donner), with Bonferroni's correction."""
    margin = math.hypot(first.high - first.estimate, second.estimate - second.low)
    widening = stats.norm.isf(0.025 / tests) / stats.norm.isf(0.025)
    return bool(second.estimate - first.estimate > max(margin * widening, least))


class _OfPresentClasses(Confusion):
    """Its means leave out a class without rows, even if the model predicts it."""

    def summarised(self, by_class: np.ndarray) -> np.ndarray:
        if self.n_classes == 2:
            return super().summarised(by_class)
        present = by_class[self.is_tested]
        return np.mean(np.nan_to_num(present) if len(present) > 1 else present)


class Subset(NamedTuple):
    counts: np.ndarray
    """By true class and predicted class."""
    scores: dict[str, Effect]
    n_groups: int

    @property
    def rare_rows(self) -> int:
        """Of the model's class that has the fewest here, which may be none."""
        return int(self.counts.sum(axis=1).min())

    @property
    def is_judged(self) -> bool:
        return self.rare_rows >= FEWEST_RARE_ROWS


@dataclass
class Validation:
    rows: LabelledRows

    def __post_init__(self) -> None:
        self.model, predictions = self.rows.scoring.model, self.rows.predictions
        self.classes: list[str] = self.model.about_["classes"]
        self.costs, self.is_binary = (
            self.model.about_.get("costs", self.model.decision.costs),
            len(self.classes) == 2,
        )
        # Earlier models kept their costs only if they were tuned by them, and otherwise just in their config.
        prices = self.model.about_.get("config", {}).get("costs") or {}
        if self.costs is None and self.is_binary and prices.keys() == {"fn", "fp"}:
            self.costs = cost_matrix(**prices)
        self.has_risks = self.is_binary and predictions.probability is not None
        lacking = {"cost": self.costs is None, "mean_risk": not self.is_binary}
        self.metrics = {
            name: metric
            for name, metric in METRICS.items()
            if not (lacking.get(name) or (metric.of_scores and predictions.score is None))
            and not (metric.of_probabilities and predictions.probability is None)
        }
        self.whole = self._subset(slice(None))
        self.by = {
            column: {
                str(value): self._subset(np.flatnonzero(values.codes == code))
                for code, value in enumerate(values.categories)
            }
            for column, values in self.rows.by.items()
        }

    @cached_property
    def threshold(self) -> float | None:
        """The risk or score at which rows are flagged. Under a capacity, the one that flags as many."""
        scoring, (predicted, score, risk), model = self.rows.scoring, self.rows.predictions, self.model
        if scoring.capacity:
            ranked, flagged = np.sort(np.asarray(score if risk is None else risk)), predicted.sum()
            return float(ranked[-flagged] if flagged else np.nextafter(ranked[-1], np.inf))
        threshold = model.threshold_ if scoring.threshold is None else scoring.threshold
        if threshold is None and self.has_risks:
            return float(along(model.risk_curves_, np.array([0.5]))[0]) if model.risk_curves_ else 0.5
        return threshold

    @property
    def is_own_rule(self) -> bool:
        return self.rows.scoring.threshold is None and not self.rows.scoring.capacity

    @property
    def promised(self) -> dict[str, Effect]:
        """By cross-validation. What depends on the threshold does not hold for another."""
        return {
            name: Effect(*np.array(numbers, float))
            for name, numbers in self.model.about_.get("promised", {}).items()
            if name in self.metrics and (self.is_own_rule or METRICS[name].of_scores)
        }

    def _measured(
        self, truth: np.ndarray, predictions: Predictions, near: dict[str, float]
    ) -> dict[str, float]:
        """`near` has the values of nearly the same rows, if there are any, for the fit to start from."""
        counts = count_confusion(truth, predictions.predicted, len(self.classes))
        confusion = _OfPresentClasses(counts, self.costs)
        values = {name: metric.value(truth, predictions, confusion) for name, metric in self.metrics.items()}
        if self.costs is not None:
            values["saving"] = (counts.sum(axis=1) @ np.array(self.costs)).min() / len(truth) - values["cost"]
        if self.has_risks:
            values["observed_over_expected"] = truth.mean() / (values["mean_risk"] or math.nan)
            start = [near.get(f"calibration_{name}", math.nan) for name in ("intercept", "slope")]
            intercept, slope = calibration_line(truth, np.asarray(predictions.probability), start)
            values |= {"calibration_slope": slope, "calibration_intercept": intercept}
            values["net_benefit"] = float(net_benefit(counts[1, 1], counts[0, 1], len(truth), self.threshold))
        return values

    def _subset(self, chosen: Any) -> Subset:
        """The standard errors are the jackknife's. Rows that are all of one group stand for that group alone."""
        truth, predictions = self.rows.truth[chosen], self.rows.predictions.take(chosen)
        groups = pd.factorize(self.rows.groups[chosen])[0]
        n_groups = int(groups.max()) + 1
        groups = groups if n_groups > 1 else np.arange(len(truth))
        most = int(np.clip(_ROWS_IN_ALL // len(truth), _FEWEST_BLOCKS, _MOST_BLOCKS))
        blocks = (np.random.default_rng(0).permutation(groups.max() + 1) % most).astype(np.int8)[groups]
        values, n_blocks = self._measured(truth, predictions, {}), int(blocks.max()) + 1
        rests = (blocks != block for block in range(n_blocks) if n_blocks > 1)
        others = [
            list(self._measured(truth[rest], predictions.take(rest), values).values()) for rest in rests
        ]
        errors = np.sqrt((n_blocks - 1) * np.var(others, axis=0)) if others else np.full(len(values), np.nan)
        # A metric is as sure as the number of groups that have the rows it counts.
        sizes = [len(pd.unique(groups[truth == code])) for code in np.unique(truth)]
        units = dict.fromkeys(values, min(sizes)) | dict.fromkeys(["acc", "mean_risk"], groups.max() + 1)
        if self.is_binary:
            flagged = len(pd.unique(groups[predictions.predicted == 1]))
            units |= {"specificity": sizes[0], "fpr": sizes[0], "recall": sizes[-1], "precision": flagged}
        scores = {
            name: _interval(name, value, error, units[name], min(units[name], n_blocks) - 1)
            for (name, value), error in zip(values.items(), errors, strict=True)
        }
        return Subset(count_confusion(truth, predictions.predicted, len(self.classes)), scores, n_groups)

    def against_the_others(self, column: str, metric: str) -> Iterator[tuple[str, Effect, Effect]]:
        """Each value's score, and the mean of the other values' scores, weighted by their rare rows."""
        judged = {
            value: subset
            for value, subset in self.by[column].items()
            if subset.is_judged and not np.isnan(subset.scores.get(metric, math.nan)).any()
        }
        for value, own in judged.items() if len(judged) > 1 else ():
            others = [subset for subset in judged.values() if subset is not own]
            weights = np.array([each.rare_rows for each in others]) / sum(each.rare_rows for each in others)
            means, *ends = weights * np.array([each.scores[metric] for each in others]).T
            below, above = np.linalg.norm(ends - means, axis=1)
            yield value, own.scores[metric], Effect(means.sum(), means.sum() - below, means.sum() + above)

    def table(self) -> pd.DataFrame:
        parts = ((f"{column}={value}", each) for column in self.by for value, each in self.by[column].items())
        lines = [
            (group, metric, *effect)
            for group, subset in [("all", self.whole), *parts]
            for metric, effect in subset.scores.items()
        ]
        return pd.DataFrame(lines, columns=["group", "metric", "value", "low", "high"])


def _interval(name: str, value: float, error: float, units: int, freedom: int) -> Effect:
    """Wilson's for a share, on the log scale for a size, and otherwise symmetric."""
    if math.isnan(value + error) or freedom < 1:
        return Effect(value)
    t = stats.t.isf(0.025, freedom)
    bounds = METRICS[name].bounds if name in METRICS else (0 if "_over_" in name else -math.inf, math.inf)
    if bounds == (0, 1):
        # No block moves a share of 0 or 1, so its groups are counted instead.
        pull = t**2 * (error**2 / (value * (1 - value)) if 0 < value < 1 else 1 / units)
        half = math.sqrt(pull * max(0, value * (1 - value)) + pull**2 / 4)
        low, high = ((value + pull / 2 + each) / (1 + pull) for each in (-half, half))
    elif bounds[0] == 0:
        with np.errstate(all="ignore"):
            low, high = value * np.exp(np.array([-t, t]) * error / value)
    else:
        low, high = value - t * error, value + t * error
    return Effect(value, float(np.clip(low, bounds[0], value)), float(np.clip(high, value, bounds[1])))
