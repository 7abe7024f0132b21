"""What a model is told before it sees any rows."""

from dataclasses import dataclass, field
from itertools import product
from typing import Any

from imbbench.evaluation.seeds import derive_seed, fold_seeds
from imbbench.methods.registry import method_of
from imbbench.model.recipe import Recipe
from imbbench.public import public


def combinations(grid: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


@public("imbbench.model")
@dataclass(frozen=True)
class Step:
    """A resampler or a classifier, with the values to choose among on inner folds."""

    recipe: Recipe
    tune: dict[str, list[Any]] = field(default_factory=dict)
    decompose: str | None = None
    """Either ovo or ovr, to run a classifier of two classes on more."""
    ranges: dict[str, str] = field(default_factory=dict)
    """The kind of range, for each key of `tune` whose two values are the ends of one."""
    trials: int | None = None
    """How many candidates Optuna tries. With None, every combination is tried."""
    early_stopping: bool = False
    """Whether a booster is stopped by rows that are held out of its training rows."""
    categories: str | None = None
    """With "native", a booster gets nominal columns unencoded."""

    @property
    def takes_codes(self) -> bool:
        """Whether, as a classifier, it handles categories itself."""
        return bool(self.categories or method_of(self.recipe.path).categories) and not self.decompose

    @property
    def candidates(self) -> list[dict[str, Any]]:
        return combinations(self.tune)


@public("imbbench.model")
@dataclass(frozen=True)
class Preparation:
    """The config's keys of these names."""

    scale: str = "standard"
    impute: str = "indicate"
    max_categories: int | None = None


@public("imbbench.model")
@dataclass(frozen=True)
class Decision:
    """How parameters are chosen, and how scores become probabilities and labels."""

    tune_metric: str = "auc"
    calibrate: str | None = None
    threshold: str | float | dict[str, float] | None = None
    """A metric to choose it by, a fixed probability, or a target such as {"recall": 0.9}."""
    costs: list[list[float]] | None = None
    """By true class and predicted class."""

    @property
    def uses_inner_folds(self) -> bool:
        return bool(self.calibrate) or isinstance(self.threshold, str | dict)


@public("imbbench.model")
@dataclass(frozen=True)
class Seeds:
    resampler: int = 0
    classifier: int = 0
    inner_split: int = 0

    @staticmethod
    def of_fold(seed: int, repeat: int = 0, fold: int = 0, before_split: bool = False) -> "Seeds":
        seeds = fold_seeds(seed, repeat, fold, before_split)
        return Seeds(seeds.resampler_seed, seeds.classifier_seed, derive_seed(seed, repeat, fold, "split"))


def refits_on_inner_folds(resampler: Step | None, classifier: Step, decision: Decision) -> bool:
    """A threshold or a calibration needs no such fits where the classifier has inner predictions of its own."""
    if classifier.tune or (resampler and resampler.tune):
        return True
    has_own = classifier.recipe.has_own_inner_folds and resampler is None and not classifier.decompose
    return decision.uses_inner_folds and not has_own
