"""The file in which a paper's numbers and claims are written down."""

from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from imbbench import resources, terms
from imbbench.analysis.audit.numbers import Published, out_of_range, read_numbers
from imbbench.evaluation.metrics import METRICS
from imbbench.results.record import Pair
from imbbench.yaml_file import LISTED, Strict, one_of, read_yaml

Names = Annotated[list[str], LISTED]
Metrics = Annotated[list[Annotated[str, one_of(list(METRICS), "a metric")]], LISTED]
Kind = Literal["experiment", "dataset", "resampler", "classifier"]
Guess = Annotated[
    dict[Kind, Annotated[dict[str, str], Field(min_length=1)]], Field(min_length=1, max_length=1)
]
"""The labels that one guess could stand for, each with its description. Claims use the first."""

MAX_READINGS = 200


class Selector(Strict):
    """The methods whose parts have these labels. A sweep's label stands for all its values."""

    resampler: Names = []
    classifier: Names = []


Selectors = Annotated[list[Selector], LISTED]


class Check(Strict):
    metric: Metrics = Field(min_length=1)
    of: Selector
    better_than: Selectors = []
    worse_than: Selectors = []
    steadier_than: Selectors = []
    same_as: Selectors = []
    equals: float | None = None
    within: float = Field(0.0005, ge=0)
    by_percent: float | None = Field(None, gt=0)
    runs: str | None = None
    averaged: bool = False
    datasets: Names = []
    except_: Names = Field([], alias="except")
    each_dataset: bool = False

    @model_validator(mode="after")
    def _states_one_thing(self) -> Self:
        stated = self.better_than, self.worse_than, self.steadier_than, self.same_as, self.equals is not None
        if sum(map(bool, stated)) != 1:
            raise ValueError("give one of better_than, worse_than, steadier_than, same_as and equals.")
        if self.by_percent and not self.better_than:
            raise ValueError("`by_percent` goes with `better_than`.")
        if self.runs and not self.steadier_than:
            raise ValueError("`runs` goes with `steadier_than`.")
        for metric in self.metric:
            if self.equals is not None and (allowed := out_of_range(metric, self.equals)):
                raise ValueError(f"`equals: {self.equals:g}` is not {allowed}. Write 75% as 0.75.")
        return self

    @property
    def rivals(self) -> list[Selector]:
        return self.better_than or self.worse_than or self.steadier_than or self.same_as

    @property
    def states_direction(self) -> bool:
        return bool(self.better_than or self.worse_than or self.steadier_than)

    @property
    def states_size(self) -> bool:
        return self.by_percent is not None or not self.states_direction


class Claim(Strict):
    text: str
    experiment: str | None = None
    main: bool = False
    baseline: bool = False
    """It is not about the paper's own method, so no answer counts it."""
    checks: Annotated[list[Check], LISTED, Field(min_length=1)]


class TableShape(Strict):
    """Tables of the paper whose values are lost."""

    layout: Literal["by-dataset", "by-metric", "means"]
    metrics: Metrics = Field(min_length=1)
    methods: dict[str, Names] = Field(min_length=1)
    """Under each title, a method's name in the results, or one for each of `columns`."""
    columns: Names = [""]
    datasets: Names = []
    number: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _fills_its_columns(self) -> Self:
        if any(len(names) != len(self.columns) for names in self.methods.values()):
            raise ValueError("each entry of `methods` needs one method, or one for each of `columns`.")
        return self


@dataclass(frozen=True)
class Choice:
    """One way to settle a guess."""

    kind: Kind
    labels: tuple[str, ...]
    label: str
    description: str


class Reading(tuple[Choice, ...]):
    """A choice for each of a paper's guesses."""

    def label(self, kind: Kind, written: str) -> str:
        """What stands here for a label of the paper's file."""
        return next((each.label for each in self if (each.kind, each.labels[0]) == (kind, written)), written)

    def excludes(self, kind: Kind, label: str) -> bool:
        """Whether the label belongs to other readings only."""
        return any(each.kind == kind and label in each.labels and label != each.label for each in self)


class PaperFile(Strict):
    title: str
    citation: str = ""
    about: str = ""
    experiment: str
    datasets: Names = []
    readings: Annotated[list[Guess], LISTED] = []
    other_readings: Names = []
    protocol: Annotated[str, one_of(terms.PROTOCOLS, "a protocol")] = terms.IN_FOLD
    caveat: str = ""
    cells: str | None = None
    gains: str | None = None
    more_metrics: Metrics = []
    tables: Annotated[list[TableShape], LISTED] = []
    names: dict[str, str] = {}
    claims: list[Claim] = []

    @property
    def guesses(self) -> list[list[Choice]]:
        given = [item for guess in self.readings for item in guess.items()]
        if self.other_readings:
            given.append(("experiment", {name: name for name in (self.experiment, *self.other_readings)}))
        return [[Choice(kind, tuple(labels), *each) for each in labels.items()] for kind, labels in given]

    @model_validator(mode="after")
    def _has_few_readings(self) -> Self:
        if prod(map(len, self.guesses)) > MAX_READINGS:
            raise ValueError(f"the guesses combine into more than {MAX_READINGS} readings. List fewer.")
        return self


@dataclass(frozen=True)
class Paper:
    path: Path
    file: PaperFile
    cells: list[Published]
    gains: list[Published]

    @property
    def title(self) -> str:
        return self.file.title

    @property
    def is_bundled(self) -> bool:
        return self.path.parent == resources.PUBLISHED

    @property
    def leaks(self) -> bool:
        return self.file.protocol == terms.BEFORE_SPLIT

    @property
    def protocols(self) -> list[str]:
        """The paper's own, and then in-fold if that is another."""
        return list(dict.fromkeys([self.file.protocol, terms.IN_FOLD]))

    @property
    def readings(self) -> list[Reading]:
        return [Reading(choices) for choices in product(*self.file.guesses)]

    @property
    def experiments(self) -> list[str]:
        written = [self.file.experiment, *filter(None, (claim.experiment for claim in self.file.claims))]
        names = (reading.label("experiment", name) for reading in self.readings for name in written)
        return list(dict.fromkeys(names))

    @property
    def own_claims(self) -> list[Claim]:
        """Those that count for the answers."""
        return [claim for claim in self.file.claims if not claim.baseline]

    @property
    def main_claims(self) -> list[Claim]:
        """Those marked `main`, or else the first that says that the paper's method beats another."""
        own = self.own_claims
        marked = [each for each in own if each.main and any(check.states_direction for check in each.checks)]
        return marked or [claim for claim in own if any(each.better_than for each in claim.checks)][:1]

    def name_of(self, method: Pair) -> str:
        """The method as the paper's rows name it."""
        names = self.file.names
        resampler = names.get(method.resampler, method.resampler) if method.resamples else method.resampler
        return str(Pair(resampler, names.get(method.classifier, method.classifier)))


def read_paper(path: Path) -> Paper:
    file = read_yaml(path, PaperFile).validate(PaperFile)
    cells = read_numbers(path.parent / file.cells) if file.cells else []
    gains = read_numbers(path.parent / file.gains, are_gains=True) if file.gains else []
    return Paper(path, file, cells, gains)


def bundled_papers() -> list[Paper]:
    """Those with published tables come first."""
    papers = map(read_paper, resources.PUBLISHED.glob("*.yaml"))
    return sorted(papers, key=lambda each: (not each.cells, each.path))
