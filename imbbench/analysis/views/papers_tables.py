"""A paper's own tables in its own shape, with our numbers beside the published ones where those survive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.analysis.audit.cells import compare_cells, compare_gains
from imbbench.analysis.audit.numbers import MEAN_ROW
from imbbench.analysis.audit.papers import Paper, TableShape
from imbbench.analysis.audit.verdicts import Audit, Rerun
from imbbench.analysis.document import Block, Entry, Mark, Paragraph, Score, Table, best_marked, number, score
from imbbench.analysis.stats.cells import matched_pairs
from imbbench.analysis.views.words import dataset_title, value_format
from imbbench.evaluation.metrics import METRICS
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results.experiment import Experiment, cell_name
from imbbench.results.record import Pair


def published_tables(rerun: Rerun, results: Experiment) -> Iterator[Table]:
    """A table for each dataset that was run, and one of the gains. `more_metrics` have only our values."""
    paper, more = rerun.paper, rerun.paper.file.more_metrics
    cells = {cell._replace(metric=name, value=np.nan, decimals=0): 0 for cell in paper.cells for name in more}
    gains = {gain._replace(metric=name, percent=np.nan): 0 for gain in paper.gains for name in more}
    context = (paper.file.protocol, results, rerun.reading)
    first = results.run.config.first_table
    by_dataset = _joined(rerun.cells, compare_cells(list(cells), *context)).groupby("dataset", sort=False)
    for position, (name, frame) in enumerate(by_dataset):
        if dataset := results.datasets.get(str(name)):
            yield _side_by_side(paper, dataset_title(dataset), frame, False, first and first + position)
    by_resampler = _joined(rerun.gains, compare_gains(list(gains), *context)).groupby("resampler", sort=False)
    for position, (resampler, frame) in enumerate(by_resampler, len(by_dataset)):
        name = paper.file.names.get(str(resampler), resampler)
        classifiers = terms.counted(len(matched_pairs(results, str(resampler))), "classifier")
        title = f"Gain of {name} over no resampling, in % of the mean over {classifiers}"
        yield _side_by_side(paper, title, frame, True, first and first + position)


def _joined(published: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    return published if more.empty else pd.concat([published, more])


def _side_by_side(
    paper: Paper, title: str, frame: pd.DataFrame, is_gain: bool, position: int | None
) -> Table:
    """For each metric: the published value, the rerun under the paper's protocol and, if that leaks, in-fold."""
    titles = {"published": "paper", "reproduced": "rerun"} | ({"in_fold": "no\nleak"} if paper.leaks else {})
    columns = [
        (metric, column)
        for metric, each in frame.groupby("metric", sort=False)
        for column in titles
        if column != "published" or each[column].notna().any()
    ]

    def entry(cell: dict | None, column: str) -> str:
        if cell is None:
            return ""
        decimals = cell["decimals"] if column == "published" else 3
        return number(cell[column], "+.2f" if is_gain else f".{decimals}f")

    keys = {"dataset": "dataset"} if is_gain else {"resampler": "data", "classifier": "learner"}
    names = {NO_RESAMPLER: "plain"} | paper.file.names
    rows: list[list[Entry]] = []
    for labels, row in frame.groupby(list(keys), sort=False):
        cells = {cell["metric"]: cell for cell in row.to_dict("records")}
        entries = (entry(cells.get(metric), column) for metric, column in columns)
        rows.append([*(names.get(str(label), str(label)) for label in labels), *entries])
    header = [*keys.values(), *(f"{METRICS[str(name)].title}\n{titles[each]}" for name, each in columns)]
    n_totals = int(len(rows) > 1 and str(rows[-1][0]).casefold() == MEAN_ROW)
    return Table(title, header, rows, len(keys), n_totals, columns_explained(paper), position)


def columns_explained(paper: Paper) -> str:
    if not paper.leaks:
        return '"Paper" is the published value, and "rerun" is ours.'
    return '"Paper" is the published value, "rerun" is ours before-split, which leaks, and "no leak" is ours in-fold.'


@dataclass(frozen=True)
class LostTables:
    """Our numbers in the shape of tables whose published values are lost. Each dataset has one vote in a mean."""

    paper: Paper
    shape: TableShape
    results: Experiment

    def tables(self) -> Iterator[Table]:
        shape, results = self.shape, self.results
        datasets = [name for name in shape.datasets or results.datasets if name in results.datasets]
        counted = [name for name in datasets if name in (self.paper.file.datasets or datasets)]
        if not (counted and self._methods):
            return
        if shape.layout == "by-metric":
            for position, metric in enumerate(shape.metrics):
                yield self._of_metric(metric, datasets, counted, shape.number and shape.number + position)
        elif shape.layout == "by-dataset":
            for position, name in enumerate(datasets):
                title = dataset_title(results.datasets[name])
                yield self._of_methods(title, [name], shape.number and shape.number + position)
        else:
            title = f"Means over {terms.counted(len(counted), 'dataset')}"
            yield self._of_methods(title, counted, shape.number)

    @property
    def _methods(self) -> dict[str, list[Pair]]:
        """Those of the shape that were run."""
        run = {str(method): method for method in self.results.methods}
        titled = self.shape.methods.items()
        return {title: [run[name] for name in names] for title, names in titled if set(names) <= set(run)}

    def _scores(self, datasets: Sequence[str], protocol: str, metric: str, column: int) -> list[Score]:
        """Each method's mean, with the best marked."""
        results, spec = self.results, value_format(self.results, metric)
        cells = (
            [cell_name(name, protocol, each[column]) for name in datasets] for each in self._methods.values()
        )
        means = (np.mean([results.values(cell, metric).mean() for cell in each]) for each in cells)
        mark: Mark = "best" if protocol == terms.IN_FOLD else "best-leaking"
        return best_marked([score(float(mean), spec=spec) for mean in means], METRICS[metric].direction, mark)

    def _of_methods(self, title: str, datasets: Sequence[str], position: int | None) -> Table:
        columns = {}
        for protocol, (column, name) in product(self.paper.protocols, enumerate(self.shape.columns)):
            above = f"{terms.PROTOCOL_TITLES[protocol] if self.paper.leaks else ''} {name}"
            for metric in self.shape.metrics:
                header = f"{above.strip()}\n{METRICS[metric].title}".strip()
                columns[header] = self._scores(datasets, protocol, metric, column)
        rows: list[list[Entry]] = [list(row) for row in zip(self._methods, *columns.values(), strict=True)]
        return Table(title, ["method", *columns], rows, number=position)

    def _of_metric(self, metric: str, datasets: list[str], counted: list[str], position: int | None) -> Table:
        groups = {name: [name] for name in counted} | ({} if self.shape.datasets else {MEAN_ROW: counted})
        groups |= {f"{name} (a guess)": [name] for name in datasets if name not in counted}
        labels = ["protocol", "dataset"] if self.paper.leaks else ["dataset"]
        rows: list[list[Entry]] = []
        for protocol, (label, names) in product(self.paper.protocols, groups.items()):
            scores = [self._scores(names, protocol, metric, each) for each in range(len(self.shape.columns))]
            rows.append([*[terms.PROTOCOL_TITLES[protocol], label][-len(labels) :], *chain(*scores)])
        header = [
            *labels,
            *(f"{name}\n{each}".strip() for name in self.shape.columns for each in self._methods),
        ]
        title, rules = f"{METRICS[metric].title} on each dataset", range(0, len(rows), len(groups))
        return Table(title, header, rows, len(labels), number=position, rules=rules)


def inconsistent_rows(audit: Audit) -> list[Block]:
    """The published rows whose Acc and F1 do not fit together."""
    paper, cells = audit.paper, audit.cells
    judged = cells[cells["consistency"] != ""]
    odd = judged[judged["consistency"] != "consistent"]
    if odd.empty:
        return []
    accuracies = cells[cells["metric"] == "acc"]
    odd = odd.merge(accuracies, on=["dataset", "resampler", "classifier"], suffixes=("", "_acc"))
    rows: list[list[Entry]] = [
        [
            row["dataset"],
            paper.name_of(Pair(row["resampler"], row["classifier"])),
            f"{row['published_acc']:.{row['decimals_acc']}f}",
            f"{row['published']:.{row['decimals']}f}",
            "impossible" if row["consistency"] == "impossible" else "not ruled out",
        ]
        for row in odd.to_dict("records")
    ]
    text = (
        f"In {len(odd)} of {len(judged)} rows, no counts of right and wrong predictions over the whole dataset give "
        f"both the printed Acc and the printed F1. In {(odd['consistency'] == 'impossible').sum()} of those, means "
        "over folds cannot give them either, whether rounded or truncated. This assumes the F1 of the positive class "
        "and stratified folds like ours; the authors may have meant another F1."
    )
    header = ["dataset", "method", "Acc", "F1", "as means over folds"]
    return [Paragraph(text), Table("Printed Acc and F1 that do not fit together", header, rows, 2)]
