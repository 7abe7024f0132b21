"""A stored experiment, as the analyses see it."""

import json
import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from imbbench import resources, terms
from imbbench.evaluation.metrics import METRICS, Confusion, Metric
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results import files
from imbbench.results.description import StoredDataset, StoredRun
from imbbench.results.tables import read_table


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


CellName = tuple[str, str, str, str]


def cell_name(dataset: str, protocol: str, method: Pair) -> CellName:
    """Without a resampler there is one cell, in-fold, which serves both protocols."""
    return dataset, protocol if method.resamples else terms.IN_FOLD, *method


@dataclass(frozen=True, eq=False)
class Experiment:
    folder: Path
    run: StoredRun
    scores: pd.DataFrame
    format_version: int = files.FORMAT_VERSION
    """That of the files. The contents here are always in the latest."""
    whole: "Experiment | None" = None
    """All of the experiment, where this is a selection from it."""

    @property
    def name(self) -> str:
        return self.run.config.name

    @property
    def protocols(self) -> list[str]:
        return [protocol for protocol in terms.PROTOCOLS if protocol in self.run.config.protocols]

    @property
    def main_protocol(self) -> str:
        """Where only one can be shown: the leak-free one, if it was run."""
        return self.protocols[0] if any(method.resamples for method in self.methods) else terms.IN_FOLD

    @cached_property
    def datasets(self) -> dict[str, StoredDataset]:
        return {dataset.name: dataset for dataset in self.run.datasets}

    @cached_property
    def methods(self) -> list[Pair]:
        return [Pair(*labels) for labels in self.run.methods]

    @cached_property
    def planned_cells(self) -> dict[CellName, int]:
        """Each cell's number of folds."""
        return {
            cell_name(dataset.name, protocol, method): dataset.folds * dataset.repeats
            for dataset in self.run.datasets
            for method in self.methods
            for protocol in self.protocols
        }

    @cached_property
    def rows_of(self) -> dict[CellName, np.ndarray]:
        """Each stored cell's positions in `scores`, in the order of its folds."""
        return dict(self.scores.groupby(files.CELL, observed=True).indices)

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        """This release's metrics, stored or not, and any others that the run stored."""
        stored = self.run.metrics.items()
        return {name: Metric(each.title, direction=each.direction) for name, each in stored} | METRICS

    @cached_property
    def _columns(self) -> dict[str, np.ndarray]:
        usable = (self.scores["status"] == terms.OK).to_numpy()
        names = (*self.run.metrics, *files.COUNTS, *files.SIZES)
        return {name: np.where(usable, self.scores[name], np.nan) for name in names}

    def _all_rows(self, cell: CellName) -> np.ndarray | None:
        rows = self.rows_of.get(cell)
        return rows if rows is not None and len(rows) == self.planned_cells.get(cell) else None

    def values(self, cell: CellName, column: str) -> np.ndarray:
        """A metric, count or size for each fold.

        It is NaN where the fit failed or the value is undefined, and all NaN if folds are missing or the run
        did not store that metric.
        """
        rows = self._all_rows(cell)
        if rows is None or column not in self._columns:
            return np.full(self.planned_cells.get(cell, 1), np.nan)
        return self._columns[column][rows]

    @property
    def costs(self) -> list[list[float]] | None:
        """Those of two classes, by true class and predicted class. With more, see each dataset's."""
        return next((each.costs for each in self.run.datasets if len(each.classes) == 2), None)

    def confusion(self, cell: CellName, pooled: bool = False) -> Confusion:
        """The counts of each fold or, if `pooled`, of each repeat. They are NaN where a fit has none."""
        dataset = self.datasets[cell[0]]
        k, rows = len(dataset.classes), self._all_rows(cell)
        counts = np.full((dataset.repeats * dataset.folds, k, k), np.nan)
        for fold, text in enumerate(() if rows is None else self.scores["confusion"].iloc[rows]):
            if text:
                counts[fold] = json.loads(text)
        return Confusion(
            counts.reshape(dataset.repeats, -1, k, k).sum(axis=1) if pooled else counts, dataset.costs
        )

    def chosen(self, cell: CellName) -> list[dict[str, Any]]:
        """Each stored fold's tuned parameters and threshold."""
        return [json.loads(text or "{}") for text in self.scores["chosen"].iloc[self.rows_of.get(cell, [])]]

    @cached_property
    def _bootstrap(self) -> dict[CellName, pd.DataFrame]:
        if all(dataset.split != "test-file" for dataset in self.run.datasets):
            return {}
        draws = read_table(files.stored_file(self.folder, files.BOOTSTRAP), [*files.CELL, *self.run.metrics])
        return dict(iter(draws.groupby(files.CELL, observed=True)))

    def bootstrap(self, cell: CellName, metric: str) -> np.ndarray | None:
        """The metric on each bootstrap sample of a test file's rows, or None for any other kind of split.

        All the cells of a dataset share the samples, so their differences are paired.
        """
        draws = self._bootstrap.get(cell)
        return draws[metric].to_numpy() if draws is not None and metric in draws else None

    def test_over_training(self, dataset: str) -> float:
        """The ratio of test rows to training rows in one of the dataset's splits."""
        stored = self.datasets[dataset]
        if stored.split in ("time", "test-file"):
            sizes = self.scores.loc[self.scores["dataset"] == dataset, files.SIZES].mean()
            return float(sizes["test_rows"] / sizes["train_rows"])
        share = 1 / stored.folds if stored.folds > 1 else self.run.config.cv.get("holdout", 0.5)
        return share / (1 - share)

    @property
    def config_source(self) -> str:
        """The config's name or path, as far as it can be known."""
        is_bundled = (resources.CONFIGS / f"{self.name}.yaml").exists()
        beside = self.folder / files.CONFIG
        return self.name if is_bundled else str(beside) if beside.exists() else f"{self.name}.yaml"

    @property
    def run_command(self) -> str:
        """The command that computes these results again."""
        out = (self.folder if self.folder.name else self.folder.resolve()).parent
        return shlex.join(
            ["imbbench", "run", self.config_source, "--out", str(out), "--seed", str(self.run.config.seed)]
        )

    def timings(self) -> pd.DataFrame:
        timings = read_table(files.stored_file(self.folder, files.TIMINGS), files.TIMING_COLUMNS)
        return timings[pd.MultiIndex.from_frame(timings[files.CELL]).isin(list(self.planned_cells))]
