"""The record of an experiment, which run.json holds. Analysis reads this and the scores, and nothing else."""

from collections.abc import Collection, Mapping
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from imbbench import terms
from imbbench.methods.registry import NO_RESAMPLER

SplitKind = Literal["folds", "holdout", "time", "partitions", "test-file"]
Remedy = Literal["resampling", "weights", "threshold"]
Level = dict[str, int | float]
"""The value of each factor of `vary`."""

DESIGN_KEYS = ("datasets", "resamplers", "classifiers", "methods", "cv", "scale", "impute", "max_categories")
"""The keys that make a config a paper's experiment."""


class Pair(NamedTuple):
    """A method, by the labels of its parts."""

    resampler: str
    classifier: str

    @property
    def resamples(self) -> bool:
        return self.resampler != NO_RESAMPLER

    def title(self, protocol: str) -> str:
        """Its name in a view of one protocol. Without a resampler it cannot leak, and says so."""
        return str(self) if self.resamples or protocol == terms.IN_FOLD else f"{self} (in-fold)"

    def __str__(self) -> str:
        return f"{self.resampler} + {self.classifier}" if self.resamples else self.classifier


class StoredFile(BaseModel):
    place: str
    """Its path from the results folder, so that a project can move as a whole."""
    sha256: str


class StoredDataset(BaseModel):
    name: str
    family: str
    """The name without the level of `vary`."""
    varied: Level = {}
    source: str
    """The study or file that the rows come from. Datasets that share one are not independent."""
    kind: Literal["bundled", "file", "partitions", "openml", "synthetic", "frame"]
    bundled: str | None = None
    openml: int | None = None
    synthetic: dict[str, Any] | None = None
    paths: dict[str, str] = {}
    """The config's `path`, `test` and `partitions`, as written."""
    files: dict[str, StoredFile] = {}
    """What each of `paths` led to. Formats 1 and 2 do not say."""
    options: dict[str, Any] = {}
    """How it was read: the keys of `ReadOptions`."""
    target: str | None = None
    rare_classes: str | None = None
    rare_below: int | None = None
    sample: int | None = None
    sample_floor: int | None = None
    rows_before_sample: int | None = None
    sha256: str
    """Of the rows as the methods got them."""
    rows: int
    features: int
    positive: str
    """With more than two classes, the rarest."""
    positives: int
    classes: list[str]
    """The data's own label for each row and column of the confusion counts."""
    class_sizes: list[int]
    costs: list[list[float]] | None = None
    """By true class and predicted class."""
    split: SplitKind
    """With `time`, one fold is a hold-out of the latest rows, and more are successive periods."""
    folds: int = Field(ge=1)
    repeats: int = Field(ge=1)
    planned_folds: int | None = Field(default=None, ge=2)
    """If time ran out in the first repeat: how many folds it has, of which `folds` were tested."""
    distinct_splits: int | None = None
    """How many different test sets the splits have. Few groups allow few. Formats 1 and 2 do not say."""
    holdout: float | None = Field(default=None, gt=0, lt=1)
    splits_sha256: str | None = None
    """Of the first repeat's training and test rows. Formats 1 and 2 do not say."""
    groups: str | None = None
    """The column whose rows stay on one side of every split."""
    design_effect: float | None = Field(default=None, ge=1)
    """In a comparison with groups or copies: the rows that would count as one, if a group's were all alike."""
    time: str | None = None
    copies: Literal["keep", "drop", "group"]
    """What was done with rows that repeat others."""
    copies_across: int = 0
    """The test rows of the first repeat that have a copy among their training rows."""
    notes: list[str] = []
    """What was decided for the user."""
    warnings: list[str] = []
    """What only the user can settle."""


class StoredMethod(BaseModel):
    """A resampler or a classifier."""

    model_config = ConfigDict(populate_by_name=True)

    name: str
    family: str
    """The label of the method that it is a variant or a sweep value of, or else its own."""
    swept: dict[str, Any] = {}
    variant: str | None = None
    """Its name under `ablate`."""
    ablated: dict[str, Any] = {}
    """The parameters in which that variant differs."""
    class_path: str = Field(default="", alias="class")
    imported: bool = False
    """Whether it, or a part of it, was named by `import` or given as an object."""
    params: dict[str, Any] = {}
    params_by_code: dict[str, dict[str, Any]] = {}
    """If `params` name classes: by dataset, the same with each class's code in place of its label."""
    tune: dict[str, Any] = {}
    """For each parameter a list of candidates, or a range such as {"log": [0.01, 100]}."""
    trials: int | None = None
    tune_metric: str | None = None
    threshold: str | float | dict[str, float] | None = None
    calibrate: str | None = None
    early_stopping: bool = False
    categories: str | None = None
    """It is "native" if the classifier gets nominal columns as codes, and not one-hot."""
    decompose: str | None = None
    """How it ran on the datasets with more than two classes, if not natively."""


class StoredPair(BaseModel):
    """A method, and the part that it plays in the experiment."""

    resampler: str
    classifier: str
    role: Literal["baseline", "rival", "variant", "sweep", "remedy"]
    """A baseline is a classifier alone that also runs with a resampler or a remedy."""
    parent: Pair | None = None
    """The method that it is a variant, a sweep value or a remedied form of, if that ran too."""
    remedy: Remedy | None = None
    """In a comparison, how it treats the imbalance."""
    fitted_in: int | None = None
    """For scores that other results gave, the position of those in `joined`."""

    @property
    def pair(self) -> Pair:
        return Pair(self.resampler, self.classifier)


class StoredMetric(BaseModel):
    title: str
    direction: Literal[-1, 0, 1]
    entry: dict[str, Any] | None = None
    """How the config names it, if it is imported."""


class StoredConfig(BaseModel):
    """The config as it was written, with the defaults that it relied on."""

    model_config = ConfigDict(extra="allow")

    name: str
    note: str = ""
    first_table: int | None = None
    cv: dict[str, int | float]
    scale: str
    impute: str
    max_categories: int | None = None
    protocols: list[str] = Field(min_length=1)
    metrics: list[str] = Field(min_length=1)
    """The names of those that tables show."""
    costs: dict[str, Any] | None = None
    vary: dict[str, list[int | float]] = {}
    seed: int

    @field_validator("cv")
    @classmethod
    def _is_whole(cls, cv: dict[str, int | float]) -> dict[str, int | float]:
        has_keys = set(cv) in ({"folds", "repeats"}, {"holdout", "repeats"})
        if not (has_keys and 0 < cv.get("holdout", 0.5) < 1):
            raise ValueError
        return cv


class Machine(BaseModel):
    """Where the fits were timed. It names no host and no user."""

    system: str
    processor: str
    cores: int

    def __str__(self) -> str:
        return f"{self.processor} ({terms.counted(self.cores, 'core')}, {self.system})"


class JoinedRun(BaseModel):
    """Other results that some of the scores were taken from."""

    name: str
    place: str | None = None
    """The path from the results folder to the one that `against` names, unless that is bundled."""
    machine: Machine | None
    versions: dict[str, str]


class StoredRun(BaseModel):
    kind: Literal["run", "comparison"] = "run"
    goal: str | None = None
    """In a comparison, the metric that thresholds are tuned for and that the pick goes by."""
    config: StoredConfig
    config_file: str | None = None
    """Its path from the results folder. None for a bundled config, a mapping, and formats 1 and 2."""
    overrides: dict[str, int] = {}
    """The flags that changed the config, such as `folds`."""
    based_on: str | None = None
    """The bundled config that has this config's name."""
    departures: list[str] = []
    """Those of `DESIGN_KEYS` in which the two differ."""
    machine: Machine | None = None
    """None on a cluster, and in formats 1 and 2."""
    versions: dict[str, str]
    own_files: dict[str, str] | None = None
    """The SHA-256 of each of the user's own files, by its path from the config. Early results do not say."""
    metrics: dict[str, StoredMetric]
    """Those that scores.csv has a column for."""
    datasets: list[StoredDataset] = Field(min_length=1)
    resamplers: dict[str, StoredMethod]
    classifiers: dict[str, StoredMethod]
    methods: list[StoredPair] = Field(min_length=1)
    joined: list[JoinedRun] = []

    @property
    def has_test_file(self) -> bool:
        return any(dataset.split == "test-file" for dataset in self.datasets)

    def parts(self, role: str) -> dict[str, StoredMethod]:
        """`role` is a field of `Pair`."""
        return self.resamplers if role == "resampler" else self.classifiers

    def changed(self, config: Mapping[str, Any] = {}, **fields: Any) -> Self:
        """A copy with other values for these keys of the config, and for these fields."""
        return self.model_copy(update=fields | {"config": self.config.model_copy(update=config)})

    def only(self, datasets: Collection[str], methods: Collection[Pair]) -> Self:
        """As if only these had been run. The order and the config stay."""
        kept = [each for each in self.methods if each.pair in methods]
        kept = [each if each.parent in methods else each.model_copy(update={"parent": None}) for each in kept]
        changes: dict[str, Any] = {"methods": kept}
        changes["datasets"] = [each for each in self.datasets if each.name in datasets]
        for role in Pair._fields:
            used = {getattr(each, role) for each in kept}
            changes[f"{role}s"] = {label: part for label, part in self.parts(role).items() if label in used}
        return self.changed(**changes)

    @model_validator(mode="after")
    def _names_only_what_it_has(self) -> Self:
        has_parts = all(
            each.resampler in self.resamplers
            and each.classifier in self.classifiers
            and each.fitted_in in (None, *range(len(self.joined)))
            for each in self.methods
        )
        has_metrics = set(self.config.metrics) <= set(self.metrics)
        if not (has_parts and has_metrics and set(self.config.protocols) <= set(terms.PROTOCOLS)):
            raise ValueError("it names an unknown method, metric or protocol")
        return self
