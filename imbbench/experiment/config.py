"""The config's schema, and how a config is found."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from imbbench import resources, terms
from imbbench.data.options import ReadOptions
from imbbench.errors import InputError, suggest
from imbbench.experiment.recipe import described
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.yaml_file import LISTED, Document, Strict, one_of, read_yaml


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
    return (
        {"name": NO_RESAMPLER if value is None else value}
        if value is None or isinstance(value, str)
        else value
    )


Label = Annotated[str, AfterValidator(_label)]
Location = Annotated[str, BeforeValidator(lambda value: str(value) if isinstance(value, Path) else value)]
Metric = Annotated[str, one_of(terms.METRICS, "a metric")]
Protocol = Annotated[str, one_of(terms.PROTOCOLS, "a protocol")]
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


class DatasetEntry(ReadOptions):
    name: Label | None = None
    suite: str | None = None
    path: Location | None = None
    partitions: Location | None = None
    synthetic: Synthetic | None = None
    label: Label | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        sources = sum(
            source is not None for source in (self.suite, self.path, self.partitions, self.synthetic)
        )
        if sources > 1 or not (sources or self.name):
            raise ValueError("give one of `name`, `suite`, `path`, `partitions` and `synthetic`.")
        if self.suite and (self.name or self.label):
            raise ValueError("a suite's datasets keep their own names. Remove `name` and `label`.")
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


class ClassifierEntry(MethodEntry):
    tune_metric: Metric | None = None
    threshold: Annotated[str, one_of(terms.THRESHOLD_METRICS, "a metric to choose a threshold by")] | None = (
        None
    )
    calibrate: Annotated[str, one_of(("sigmoid", "isotonic"), "a calibration")] | None = None


class Pair(Strict):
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


class Config(Strict):
    name: Annotated[str, AfterValidator(_folder_name)]
    note: str = ""
    first_table: int | None = Field(default=None, ge=1)
    datasets: Annotated[list[Annotated[DatasetEntry, BeforeValidator(_named)]], LISTED, Field(min_length=1)]
    resamplers: Annotated[list[MethodEntry], LISTED, Field(min_length=1)] = [MethodEntry(name=NO_RESAMPLER)]
    classifiers: Annotated[list[ClassifierEntry], LISTED] = []
    methods: Annotated[list[Pair], LISTED] = []
    cv: CrossValidation = CrossValidation()
    scale: Annotated[str, one_of(("standard", "minmax", "none"), "a scaling")] = "standard"
    protocols: Annotated[list[Protocol], LISTED, Field(min_length=1), Distinct] = [terms.IN_FOLD]
    metrics: Annotated[list[Metric], LISTED, Field(min_length=1), Distinct] = list(terms.DEFAULT_METRICS)
    tune_metric: Metric = "auc"
    seed: int = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _has_methods(self) -> Self:
        if not (self.classifiers or self.methods):
            raise ValueError("nothing to run. Add `classifiers`, or pairs under `methods`.")
        if "resamplers" in self.model_fields_set and not self.classifiers:
            raise ValueError("`resamplers` has no `classifiers` to pair with. Add some, or remove it.")
        return self

    def as_stored(self) -> dict[str, Any]:
        """What was written, and the defaults that a reader of the results needs."""
        written = self.model_dump(by_alias=True, exclude_defaults=True)
        defaults = self.model_dump(include={"cv", "scale", "protocols", "metrics", "seed"}, exclude_none=True)
        return described(written | defaults)


@dataclass(frozen=True)
class LoadedConfig:
    config: Config
    document: Document
    folder: Path
    """What the config's paths and imports are relative to."""


def load_config(source: str | Path | Mapping[str, Any], seed: int | None = None) -> LoadedConfig:
    """Read a config from a file, a bundled config's name, or a mapping."""
    if isinstance(source, Mapping):
        document, folder, name = Document(dict(source), "config"), Path(), "experiment"
    else:
        path = _find(source)
        document, folder, name = read_yaml(path), path.parent, path.stem
    if isinstance(document.content, dict):
        document.content.setdefault("name", name)
        if seed is not None:
            document.content["seed"] = seed
    return LoadedConfig(document.validate(Config), document, folder)


def _find(source: str | Path) -> Path:
    path = Path(source)
    bundled = {config.stem: config for config in sorted(resources.CONFIGS.glob("*.yaml"))}
    if str(source) in bundled and not path.is_file():
        return bundled[str(source)]
    if not path.exists():
        hint = suggest(path.stem, bundled)
        raise InputError(f"{source}: no such file. Check the path, or name a bundled config. {hint}")
    if path.suffix.lower() in (".csv", ".tsv", ".gz", ".xlsx", ".parquet", ".arff", ".dat"):
        raise InputError(f"{source}: this is data, not a config. Try `imbbench compare {source}`.")
    return path
