"""The keys of a config, and their types."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pandas as pd
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    InstanceOf,
    Tag,
    ValidationInfo,
    field_validator,
    model_validator,
)

from imbbench import terms
from imbbench.data.options import ReadOptions
from imbbench.errors import suggest
from imbbench.evaluation.decide import TARGETS
from imbbench.evaluation.metrics import DEFAULT_METRICS, METRICS
from imbbench.evaluation.variation import FACTORS, Factor, check_levels
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.model.recipe import described
from imbbench.yaml_file import LISTED, Strict, one_of


def _label(text: str) -> str:
    if not text.strip() or len(text) > 200 or not text.isprintable():
        raise ValueError("a label is one line of 1 to 200 printable characters. Rewrite it.")
    return text.strip()


def _folder_name(text: str) -> str:
    if not re.fullmatch(r"\w([\w .,+=()-]*[\w)])?", text) or len(text.encode()) > 150:
        raise ValueError(
            f"'{text}' cannot name a results folder. Set `name` to letters, digits, spaces and . _ - only, "
            "starting and ending with a letter or digit, in at most 150 bytes."
        )
    return text


def _named(value: Any) -> Any:
    value = NO_RESAMPLER if value is None else value
    return {"name": value} if isinstance(value, str) else value


def _target(value: dict[Any, Any]) -> dict[str, float]:
    if len(value) != 1:
        raise ValueError("a threshold can aim at one target, such as {recall: 0.9}. Give exactly one.")
    [(written, level)] = value.items()
    if (name := str(written).strip().casefold()) not in TARGETS:
        raise ValueError(f"'{written}' is not a target for a threshold. {suggest(name, TARGETS)}")
    if not (isinstance(level, float) and 0 < level < 1):
        raise ValueError(
            f"the {name} must be a number above 0 and below 1, not {level!r}. For 90%, write 0.9."
        )
    return {name: float(level)}


def _threshold(value: Any) -> str | float | dict[str, float] | None:
    if isinstance(value, dict):
        return _target(value)
    choices = [name for name, metric in METRICS.items() if metric.sets_threshold]
    if value is None or (isinstance(value, float) and 0 < value < 1):
        return value
    if str(value).strip().casefold() not in choices:
        raise ValueError(
            f"'{value}' is not a threshold. Give a probability between 0 and 1, such as 0.3, a target such "
            f"as {{recall: 0.9}}, or a metric to choose one by. {suggest(value, choices)}"
        )
    return str(value).strip().casefold()


Label = Annotated[str, AfterValidator(_label)]
Location = Annotated[str, BeforeValidator(lambda value: str(value) if isinstance(value, Path) else value)]
Metric = Annotated[str, one_of(list(METRICS), "a metric")]
TuneMetric = Annotated[
    str, one_of([name for name in METRICS if METRICS[name].direction], "a metric to tune by")
]
Protocol = Annotated[str, one_of(terms.PROTOCOLS, "a protocol")]
FactorName = Annotated[Factor, one_of(list(FACTORS), "a factor to vary")]
Distinct = AfterValidator(lambda values: list(dict.fromkeys(values)))
Grid = dict[str, Annotated[list[Any], LISTED, Field(min_length=1)]]


class Synthetic(Strict):
    rows: int = Field(default=500, ge=4, le=10_000_000)
    features: int = Field(default=2, ge=1, le=1000)
    minority: int = Field(default=50, ge=1)
    separation: float = Field(default=2, ge=0, le=1000)
    seed: int = Field(default=0, ge=0, lt=2**32)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if 2 * self.minority > self.rows:
            raise ValueError("`minority` counts rows, and must be at most half of `rows`.")
        if self.rows * self.features > 100_000_000:
            raise ValueError("rows × features passes the limit of 100,000,000. Lower one of them.")
        return self


SUITE_FILTERS = {"min_ratio", "max_ratio", "min_rows", "max_rows", "exclude"}


@dataclass(frozen=True, eq=False)
class Tables:
    """A dataset that is in memory. Each is a DataFrame or (X, y)."""

    train: Any
    test: Any = None


def is_table(value: Any) -> bool:
    if isinstance(value, tuple) and len(value) == 2:
        X, y = value
        is_column = getattr(y, "shape", ())[1:] in ((), (1,)) and not isinstance(y, str | dict | tuple)
        return is_column and (hasattr(X, "shape") or isinstance(X, list))
    return isinstance(value, pd.DataFrame)


class DatasetEntry(ReadOptions):
    name: Label | None = None
    suite: str | None = None
    path: Location | None = None
    partitions: Location | None = None
    openml: int | None = Field(default=None, ge=1, strict=True)
    synthetic: Synthetic | None = None
    data: InstanceOf[Tables] | None = Field(default=None, exclude=True)
    test: Location | None = None
    rare_classes: Annotated[str, one_of(("drop", "keep", "merge"), "a way to treat rare classes")] | None = (
        None
    )
    rare_below: int | None = Field(default=None, ge=2)
    sample: int | None = Field(default=None, ge=4)
    sample_floor: int | None = Field(default=None, ge=1)
    """The fewest rows that a class keeps in a sample, even if that raises its share."""
    label: Label | None = None
    min_ratio: float | None = Field(default=None, ge=1)
    max_ratio: float | None = Field(default=None, ge=1)
    min_rows: int | None = Field(default=None, ge=1)
    max_rows: int | None = Field(default=None, ge=1)
    exclude: Annotated[list[str], LISTED] = []

    @model_validator(mode="before")
    @classmethod
    def _in_memory(cls, value: Any) -> Any:
        if not isinstance(value, dict) or "data" not in value:
            return value
        tables = Tables(value["data"], value.get("test"))
        if not (is_table(tables.train) and (tables.test is None or is_table(tables.test))):
            raise ValueError("`data` and its `test` are each a DataFrame or (X, y). For a file, use `path`.")
        return value | {"data": tables, "test": None}

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        origins = (self.suite, self.path, self.partitions, self.openml, self.synthetic, self.data)
        sources = sum(origin is not None for origin in origins)
        if sources > 1 or not (sources or self.name):
            raise ValueError("give one of `name`, `suite`, `path`, `partitions`, `openml` and `synthetic`.")
        if self.suite and (self.name or self.label):
            raise ValueError("a suite's datasets keep their own names. Remove `name` and `label`.")
        if not self.suite and (filters := self.model_fields_set & SUITE_FILTERS):
            raise ValueError(f"`{min(filters)}` chooses among a suite's datasets. Add `suite`, or remove it.")
        if self.sample_floor and not self.sample:
            raise ValueError("`sample_floor` goes with `sample`, the number of rows to use. Add that.")
        if self.test is not None and self.path is None:
            raise ValueError("`test` goes with `path`, the file to train on. Add that.")
        if self.synthetic and (given := self.model_fields_set & set(ReadOptions.model_fields)):
            raise ValueError(f"`{min(given)}` does not apply to synthetic data. Remove it.")
        return self

    @property
    def options(self) -> ReadOptions:
        given = self.model_fields_set & set(ReadOptions.model_fields)
        return ReadOptions(**{key: getattr(self, key) for key in given})


class PartEntry(Strict):
    """A method as another method's parameter."""

    name: str | None = None
    import_: str | None = Field(default=None, alias="import")
    params: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return _named(value)

    @model_validator(mode="after")
    def _names_a_method(self) -> Self:
        if not (self.name or self.import_):
            raise ValueError("give `name` (see `imbbench methods`) or `import: module.Class`.")
        return self


class MethodEntry(PartEntry):
    label: Label | None = None
    sweep: Annotated[list[Grid], LISTED] = []
    tune: Grid = {}
    trials: int | None = Field(default=None, ge=1, le=10_000)
    ablate: dict[Label, Annotated[dict[str, Any], Field(min_length=1)]] = {}
    """By the name of each variant, the parameters in which it differs."""

    @model_validator(mode="after")
    def _has_something_to_try(self) -> Self:
        if self.ablate and self.sweep:
            raise ValueError(
                "`ablate` compares variants with one method, and `sweep` makes several. Keep one."
            )
        if self.trials and not self.tune:
            raise ValueError("`trials` goes with `tune`, such as `tune: {C: {log: [0.01, 100]}}`. Add that.")
        return self


class ClassifierEntry(MethodEntry):
    tune_metric: TuneMetric | None = None
    threshold: Annotated[str | float | dict[str, float] | None, BeforeValidator(_threshold)] = None
    calibrate: Annotated[str, one_of(("sigmoid", "isotonic"), "a calibration")] | None = None
    decompose: Annotated[str, one_of(("ovo", "ovr"), "a decomposition")] | None = None
    early_stopping: bool = False
    categories: Annotated[str, one_of(("native",), "a way to treat categories")] | None = None


class PairEntry(Strict):
    resampler: MethodEntry = MethodEntry(name=NO_RESAMPLER)
    classifier: ClassifierEntry


class CrossValidation(Strict):
    folds: int | None = Field(default=None, ge=2)
    holdout: float | None = Field(default=None, gt=0, lt=1)
    repeats: int = Field(default=1, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _default_folds(cls, value: Any) -> Any:
        value = {"folds": value} if isinstance(value, int) else value
        if isinstance(value, dict) and value.get("holdout") is None and value.get("folds") is None:
            return value | {"folds": 5}
        return value

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.folds and self.holdout:
            raise ValueError("give `folds` or `holdout`, not both.")
        return self


class Costs(Strict):
    """Of missing a positive row, and of a false alarm."""

    fn: float = Field(gt=0, allow_inf_nan=False)
    fp: float = Field(gt=0, allow_inf_nan=False)


def _kind_of_costs(value: Any) -> str:
    is_matrix = isinstance(value, dict) and any(isinstance(row, dict) for row in value.values())
    return "by class" if is_matrix else "of two classes"


def _labelled(costs: Any) -> Any:
    if isinstance(costs, list):
        raise ValueError(
            "a list does not say which row is which class. Write `{fn: 10, fp: 1}` for two classes, or for more "
            "`{TRUE CLASS: {PREDICTED CLASS: 5}}`, in which the errors that you leave out cost 1."
        )
    return {str(key): _labelled(item) for key, item in costs.items()} if isinstance(costs, dict) else costs


CostsByClass = dict[str, dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]]]
AnyCosts = Annotated[
    Annotated[Costs, Tag("of two classes")] | Annotated[CostsByClass, Tag("by class")],
    Discriminator(_kind_of_costs),
    BeforeValidator(_labelled),
]


class MetricEntry(Strict):
    """One of the built-in metrics by its name, or a function of the true labels and a model's output."""

    builtin: Metric | None = Field(default=None, alias="name")
    import_: str | None = Field(default=None, alias="import")
    label: Label | None = None
    input: Annotated[str, one_of(("prediction", "score", "probability"), "a model's output")] | None = None
    better: Annotated[str, one_of(("higher", "lower"), "a direction")] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return value if isinstance(value, dict | MetricEntry) else {"name": value}

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if not self.import_ and (not self.builtin or self.label or self.input or self.better):
            raise ValueError("give a metric's name alone, or `import: module.function`.")
        if self.import_ and self.builtin:
            raise ValueError("an imported metric is named by `label`. Remove `name`.")
        return self

    @property
    def name(self) -> str:
        return self.builtin or self.label or str(self.import_).rpartition(".")[2]


class Config(Strict):
    name: Annotated[str, AfterValidator(_folder_name)]
    kind: Literal["run", "comparison"] = "run"
    """`imbbench compare` writes a comparison, whose results are shown with its pick."""
    goal: TuneMetric | None = None
    """The metric that a comparison's pick goes by. By default it is cost if there are `costs`, and otherwise F1."""
    note: str = ""
    first_table: int | None = Field(default=None, ge=1)
    datasets: Annotated[list[Annotated[DatasetEntry, BeforeValidator(_named)]], LISTED, Field(min_length=1)]
    resamplers: Annotated[list[MethodEntry], LISTED, Field(min_length=1)] = [MethodEntry(name=NO_RESAMPLER)]
    classifiers: Annotated[list[ClassifierEntry], LISTED] = []
    methods: Annotated[list[PairEntry], LISTED] = []
    cv: CrossValidation = CrossValidation()
    scale: Annotated[str, one_of(("standard", "minmax", "none"), "a scaling")] = "standard"
    protocols: Annotated[list[Protocol], LISTED, Field(min_length=1), Distinct] = [terms.IN_FOLD]
    impute: Annotated[str, one_of(("fill", "indicate", "none"), "a way to treat gaps")] = "indicate"
    max_categories: int | None = Field(default=None, ge=2)
    metrics: Annotated[list[MetricEntry], LISTED, Field(min_length=1), Distinct] = [
        MetricEntry(name=name) for name in DEFAULT_METRICS
    ]
    costs: AnyCosts | None = None
    tune_metric: TuneMetric = "auc"
    seed: int = Field(default=0, ge=0)
    against: Location | None = None
    """A leaderboard's name or a results folder, which gives the datasets and splits, and the rivals' scores."""
    vary: dict[FactorName, Annotated[list[float], LISTED, Field(min_length=1), Distinct]] = {}

    @field_validator("vary")
    @classmethod
    def _can_be_varied(cls, vary: dict[Factor, list[float]], info: ValidationInfo) -> Any:
        if vary and terms.BEFORE_SPLIT in info.data.get("protocols", ()):
            raise ValueError(
                "it changes each fold's training rows, which before-split does not have. Remove one."
            )
        for factor, levels in vary.items():
            check_levels(factor, levels)
        return vary

    @model_validator(mode="after")
    def _has_methods(self) -> Self:
        if self.against and (self.vary or self.kind == "comparison"):
            other = "vary" if self.vary else "kind: comparison"
            raise ValueError(f"stored results cannot be joined under `{other}`. Remove that, or `against`.")
        if self.goal and self.kind != "comparison":
            raise ValueError("`goal` goes with `kind: comparison`. Add that, or remove it.")
        if not (self.classifiers or self.methods):
            raise ValueError("nothing to run. Add `classifiers`, or pairs under `methods`.")
        if "resamplers" in self.model_fields_set and not self.classifiers:
            raise ValueError("`resamplers` has no `classifiers` to pair with. Add some, or remove it.")
        classifiers = [*self.classifiers, *(pair.classifier for pair in self.methods)]
        chosen_by = (metric for each in classifiers for metric in (each.tune_metric, each.threshold))
        used = [*self.metric_names, self.tune_metric, self.goal, *chosen_by]
        if "cost" in used and not self.costs:
            raise ValueError(
                "`cost` needs the costs of the two errors. Add, for example, `costs: {fn: 10, fp: 1}`."
            )
        return self

    @property
    def metric_names(self) -> list[str]:
        """Those that tables show."""
        names = [entry.name for entry in self.metrics]
        return [*names, "cost"] if self.costs and "cost" not in names else names

    def as_stored(self) -> dict[str, Any]:
        """What was written, and every setting that was left at its default."""
        written = self.model_dump(by_alias=True, exclude_defaults=True)
        settings = {key: value for key, value in self if not isinstance(value, list | dict | Strict)}
        splits = {"cv": self.cv.model_dump(exclude_none=True), "protocols": self.protocols}
        if self.goal is None:
            del settings["goal"]
        return described(settings | written | splits | {"metrics": self.metric_names})
