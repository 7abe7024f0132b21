"""A stored experiment, as the analyses see it."""

import json
import os
import shlex
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.evaluation.metrics import METRICS, Confusion, Metric
from imbbench.results import files
from imbbench.results.record import Level, Remedy, StoredDataset, StoredPair, StoredRun
from imbbench.results.record import Pair as Pair

CellName = tuple[str, str, str, str]


def cell_name(dataset: str, protocol: str, method: Pair) -> CellName:
    """Without a resampler there is one cell, in-fold, which serves both protocols."""
    return dataset, protocol if method.resamples else terms.IN_FOLD, *method


def rows_with(
    table: pd.DataFrame, keys: Collection[Any], columns: Collection[str] = Pair._fields
) -> np.ndarray:
    """Which of the table's rows are of these methods, or have these values in other columns."""
    return pd.MultiIndex.from_arrays([table[column] for column in columns]).isin(list(keys))


@dataclass(frozen=True, eq=False)
class Experiment:
    folder: Path
    run: StoredRun
    scores: pd.DataFrame
    read_table: Callable[[str], pd.DataFrame]
    """Reads timings.csv or bootstrap.csv, which few commands need. It may give rows of other cells too."""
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
        return list(self.roles)

    @cached_property
    def roles(self) -> dict[Pair, StoredPair]:
        return {each.pair: each for each in self.run.methods}

    @property
    def own_methods(self) -> list[Pair]:
        """Those that this run fitted. The others' scores come from other results."""
        return [each.pair for each in self.run.methods if each.fitted_in is None]

    def family(self, method: Pair) -> Pair:
        """What it is a variant or a sweep value of, or else itself. Methods of one family are no rivals."""
        resampler, classifier = method
        return Pair(self.run.resamplers[resampler].family, self.run.classifiers[classifier].family)

    def remedied(self, parent: Pair | None, remedy: Remedy) -> Pair | None:
        """In a comparison, the first form of a learner that has this remedy."""
        forms = (each.pair for each in self.run.methods if (each.parent, each.remedy) == (parent, remedy))
        return next(forms, None)

    def only(self, datasets: Collection[str], methods: Collection[Pair]) -> "Experiment":
        """As if only these had been run. The order and the config stay the run's."""
        scores = self.scores[self.scores["dataset"].isin(list(datasets)) & rows_with(self.scores, methods)]
        return replace(self, run=self.run.only(datasets, methods), scores=scores.reset_index(drop=True))

    @property
    def levels(self) -> list[Level]:
        """Those of `vary`, in the config's order. Without it there is one, which is empty."""
        return list({tuple(each.varied.items()): each.varied for each in self.run.datasets}.values())

    def at(self, level: Level) -> "Experiment":
        return self.only([each.name for each in self.run.datasets if each.varied == level], self.methods)

    def with_factors(self, table: pd.DataFrame) -> pd.DataFrame:
        """For a CSV: each `dataset` gets its plain name, and a column for each factor of `vary` follows."""
        if "dataset" not in table or not self.run.config.vary:
            return table
        table = table.rename(columns=files.renamed_beside(self.run.config.vary))
        names = table["dataset"].astype(str)
        table["dataset"] = names.replace({each.name: each.family for each in self.run.datasets})
        for position, factor in enumerate(self.run.config.vary, list(table).index("dataset") + 1):
            levels = {each.name: each.varied.get(factor) for each in self.run.datasets}
            table.insert(position, factor, names.map(levels))
        return table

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
        if pooled:
            counts = counts.reshape(dataset.repeats, -1, k, k).sum(axis=1)
        return Confusion(counts, dataset.costs)

    def chosen(self, cell: CellName) -> list[dict[str, Any]]:
        """Each stored fold's tuned parameters and threshold."""
        return [json.loads(text or "{}") for text in self.scores["chosen"].iloc[self.rows_of.get(cell, [])]]

    @cached_property
    def _bootstrap(self) -> dict[CellName, pd.DataFrame]:
        return dict(iter(self.table(files.BOOTSTRAP).groupby(files.CELL, observed=True)))

    def bootstrap(self, cell: CellName, metric: str) -> np.ndarray | None:
        """The metric on each bootstrap sample of a test file's rows, or None for any other kind of split.

        All the cells of a dataset share the samples, so their differences are paired.
        """
        draws = self._bootstrap.get(cell) if self.run.has_test_file else None
        return draws[metric].to_numpy() if draws is not None and metric in draws else None

    def test_over_training(self, dataset: str) -> float:
        """The ratio of test rows to training rows in one of the dataset's splits."""
        stored = self.datasets[dataset]
        if stored.split in ("time", "test-file"):
            sizes = self.scores.loc[self.scores["dataset"] == dataset, files.SIZES].mean()
            return float(sizes["test_rows"] / sizes["train_rows"])
        folds = stored.planned_folds or stored.folds
        share = 1 / folds if folds > 1 else stored.holdout or 0.5
        return share / (1 - share)

    @property
    def config_path(self) -> Path | None:
        """The user's own config file, if it can be found."""
        run = (self.whole or self).run
        # `compare` puts its config beside its results, where it stays if another run takes the folder.
        if name := run.config_file or (files.CONFIG if run.kind == "comparison" else None):
            path = Path(os.path.normpath(self.folder.resolve() / name))
            if path.is_file():
                return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        return None

    @property
    def config_source(self) -> str:
        """What to give `imbbench run` or `fit`: the config's path, a bundled config's name, or this folder.

        The folder stands for its recorded config. Defaults have changed since formats 1 and 2, so they need that.
        """
        run = self.run
        is_bundled = run.based_on and set(run.departures) <= ({"cv"} if "folds" in run.overrides else set())
        source = self.config_path or (run.based_on if is_bundled and not run.config_file else None)
        return str(source if source and self.format_version > 2 else self.folder)

    @property
    def run_command(self) -> str:
        """The command that computes these results again."""
        out = (self.folder if self.folder.name else self.folder.resolve()).parent
        flags = (word for flag, value in self.run.overrides.items() for word in (f"--{flag}", str(value)))
        return shlex.join(["imbbench", "run", self.config_source, "--out", str(out), *flags])

    @property
    def timed_elsewhere(self) -> list[Pair]:
        """The methods whose times come from another machine than the others', or from an unknown one."""
        machine = self.run.machine
        alike = [None, *(n for n, each in enumerate(self.run.joined) if machine and each.machine == machine)]
        return [each.pair for each in self.run.methods if each.fitted_in not in alike]

    def timings(self) -> pd.DataFrame:
        """The seconds of each fit. Times from several machines do not compare, so `timed_elsewhere` are left out."""
        timings = self.table(files.TIMINGS)
        return timings[~rows_with(timings, self.timed_elsewhere)]

    def table(self, name: str) -> pd.DataFrame:
        """The rows of timings.csv or bootstrap.csv that belong to these results."""
        table = self.read_table(name)
        return table[rows_with(table, self.planned_cells, files.CELL)]
