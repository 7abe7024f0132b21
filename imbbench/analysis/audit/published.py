"""The file in which a paper's numbers and claims are written down."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from imbbench import resources, terms
from imbbench.analysis.audit.numbers import PublishedCell, PublishedGain, read_cells, read_gains
from imbbench.config.schema import Metric, Protocol
from imbbench.results.experiment import Pair
from imbbench.yaml_file import LISTED, Document, Strict, read_yaml

Names = Annotated[list[str], LISTED]


class Selector(Strict):
    """The methods whose parts have these labels. A sweep's label stands for all its values."""

    resampler: Names = []
    classifier: Names = []


Selectors = Annotated[list[Selector], LISTED]


class Check(Strict):
    metric: Annotated[list[Metric], LISTED, Field(min_length=1)]
    of: Selector
    better_than: Selectors = []
    worse_than: Selectors = []
    steadier_than: Selectors = []
    same_as: Selectors = []
    equals: float | None = None
    within: float = Field(0.0005, ge=0)
    by_percent: float | None = Field(None, gt=0)
    averaged: bool = False
    datasets: Names = []
    except_: Names = Field([], alias="except")
    each_dataset: bool = False

    @model_validator(mode="after")
    def _states_one_thing(self) -> Self:
        stated = [
            self.better_than,
            self.worse_than,
            self.steadier_than,
            self.same_as,
            self.equals is not None,
        ]
        if sum(map(bool, stated)) != 1:
            raise ValueError(
                "give one of `better_than`, `worse_than`, `steadier_than`, `same_as` and `equals`."
            )
        if self.by_percent and not self.better_than:
            raise ValueError("`by_percent` goes with `better_than`.")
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
    checks: Annotated[list[Check], LISTED, Field(min_length=1)]


class PaperFile(Strict):
    title: str
    citation: str = ""
    about: str = ""
    experiment: str
    other_readings: Names = []
    protocol: Protocol = terms.IN_FOLD
    caveat: str = ""
    cells: str | None = None
    gains: str | None = None
    names: dict[str, str] = {}
    claims: list[Claim] = []

    def name_of(self, method: Pair) -> str:
        """The method as the paper's rows name it."""
        resampler = (
            self.names.get(method.resampler, method.resampler) if method.resamples else method.resampler
        )
        return str(Pair(resampler, self.names.get(method.classifier, method.classifier)))


@dataclass(frozen=True)
class Paper:
    file: PaperFile
    document: Document
    cells: list[PublishedCell]
    gains: list[PublishedGain]

    @property
    def experiments(self) -> set[str]:
        named = (claim.experiment for claim in self.file.claims if claim.experiment)
        return {self.file.experiment, *self.file.other_readings, *named}


def read_paper(path: Path) -> Paper:
    document = read_yaml(path, PaperFile)
    file = document.validate(PaperFile)
    cells = read_cells(path.parent / file.cells) if file.cells else []
    return Paper(file, document, cells, read_gains(path.parent / file.gains) if file.gains else [])


def bundled_papers() -> list[Paper]:
    """Those with published tables come first."""
    return sorted(
        map(read_paper, sorted(resources.PUBLISHED.glob("*.yaml"))), key=lambda paper: not paper.cells
    )
