"""A paper's own tables in its own shape, with our numbers beside the published ones where those survive."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, product

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.analysis import document
from imbbench.analysis.audit.numbers import MEAN_ROW, Published
from imbbench.analysis.audit.papers import Paper, TableShape
from imbbench.analysis.audit.verdicts import Audit, Rerun
from imbbench.analysis.document import Block, Column, Entry, Paragraph, Score, Table, number, score
from imbbench.analysis.views.tables import gain_title
from imbbench.analysis.views.words import dataset_title, value_format
from imbbench.evaluation.metrics import METRICS
from imbbench.methods.registry import NO_RESAMPLER
from imbbench.results.experiment import Experiment, Pair, cell_name


def published_tables(rerun: Rerun, results: Experiment) -> Iterator[Table]:
    """A table for each dataset that was run, and one of the gains. `more_metrics` have only our values."""
    paper, first = rerun.paper, results.run.config.first_table

    def frames(published: list[Published], key: str) -> list[tuple[str, pd.DataFrame]]:
        more = [name for name in paper.file.more_metrics if all(each.metric != name for each in published)]
        ours = (each._replace(metric=name, value=np.nan, decimals=0) for each in published for name in more)
        frame = rerun.compared([*published, *dict.fromkeys(ours)])
        return [(str(name), rows) for name, rows in frame.groupby(key, sort=False)]

    by_dataset = frames(paper.cells, "dataset")
    for position, (name, frame) in enumerate(by_dataset):
        if name in results.datasets:
            table = _side_by_side(paper, dataset_title(results.datasets[name]), frame, is_gain=False)
            yield replace(table, number=first and first + position)
    for position, (name, frame) in enumerate(frames(paper.gains, "resampler"), len(by_dataset)):
        title = gain_title(results, name, paper.file.names.get(name, name))
        yield replace(_side_by_side(paper, title, frame, is_gain=True), number=first and first + position)


def _side_by_side(paper: Paper, title: str, frame: pd.DataFrame, is_gain: bool) -> Table:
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
    rules = [position for position, row in enumerate(rows) if str(row[0]).casefold() == MEAN_ROW]
    return Table(title, header, rows, len(keys), columns_explained(paper), rules=rules)


def columns_explained(paper: Paper) -> str:
    if not paper.leaks:
        return '"Paper" is the published value, and "rerun" is ours.'
    return '"Paper" is the published value, "rerun" is ours before-split, which leaks, and "no leak" is ours in-fold.'


def lost_tables(paper: Paper, shape: TableShape, results: Experiment) -> list[Table]:
    """Our numbers in the shape of tables whose published values are lost. Each dataset has one vote in a mean."""
    run = {str(method): method for method in results.methods}
    methods = {title: names for title, names in shape.methods.items() if set(names) <= set(run)}
    datasets = [name for name in shape.datasets or results.datasets if name in results.datasets]
    counted = [name for name in datasets if name in (paper.file.datasets or datasets)]

    def means(names: Sequence[str], protocol: str, metric: str, column: int) -> list[Score]:
        """Each method's, with the best marked."""
        shown = [run[each[column]] for each in methods.values()]
        cells = ([cell_name(name, protocol, method) for name in names] for method in shown)
        values = (np.mean([results.values(cell, metric).mean() for cell in each]) for each in cells)
        scores = [score(float(value), spec=value_format(results, metric)) for value in values]
        return document.best_marked(scores, METRICS[metric].direction, document.BEST_UNDER[protocol])

    def of_methods(title: str, names: Sequence[str]) -> Table:
        columns: list[Column] = [("method", list(methods))]
        for protocol, (column, name) in product(paper.protocols, enumerate(shape.columns)):
            above = f"{terms.PROTOCOL_TITLES[protocol] if paper.leaks else ''} {name}".strip()
            for metric in shape.metrics:
                header = f"{above}\n{METRICS[metric].title}".strip()
                columns.append((header, means(names, protocol, metric, column)))
        return document.by_columns(title, columns)

    def of_metric(metric: str) -> Table:
        groups = {name: [name] for name in counted} | ({} if shape.datasets else {MEAN_ROW: counted})
        groups |= {f"{name} (a guess)": [name] for name in datasets if name not in counted}
        labels = ["protocol", "dataset"] if paper.leaks else ["dataset"]
        rows: list[list[Entry]] = []
        for protocol, (label, names) in product(paper.protocols, groups.items()):
            scores = [means(names, protocol, metric, column) for column in range(len(shape.columns))]
            rows.append([*[terms.PROTOCOL_TITLES[protocol], label][-len(labels) :], *chain(*scores)])
        header = [*labels, *(f"{name}\n{each}".strip() for name in shape.columns for each in methods)]
        title, rules = f"{METRICS[metric].title} on each dataset", range(0, len(rows), len(groups))
        return Table(title, header, rows, len(labels), rules=rules)

    if not (counted and methods):
        return []
    if shape.layout == "by-metric":
        tables = list(map(of_metric, shape.metrics))
    elif shape.layout == "by-dataset":
        tables = [of_methods(dataset_title(results.datasets[name]), [name]) for name in datasets]
    else:
        tables = [of_methods(f"Means over {terms.counted(len(counted), 'dataset')}", counted)]
    return document.numbered(tables, shape.number)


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
