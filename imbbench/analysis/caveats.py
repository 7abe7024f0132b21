"""Why a cell has no number, and what the methods had to say about those that do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from imbbench import terms
from imbbench.analysis.document import Bullets, Item, Paragraph
from imbbench.results.experiment import CellName, Experiment, Pair


def why_undefined(results: Experiment, cell: CellName, metric: str) -> str:
    """An empty string where the mean is defined."""
    rows, expected = list(results.rows_of.get(cell, ())), results.planned_cells.get(cell, 0)
    undefined = int(np.isnan(results.values(cell, metric)).sum())
    if not undefined:
        return ""
    if len(rows) < expected or not expected:
        return f"{expected - len(rows)} of {expected} folds are missing" if len(rows) else "not run"
    stored = results.scores.iloc[rows]
    faulty = stored[stored["status"] != terms.OK]
    if faulty.empty:
        title, when = results.metrics[metric].title, results.metrics[metric].undefined_when
        if metric not in results.run.metrics:
            return _why_not_stored(results, metric)
        if metric == "mean_risk" and len(results.datasets[cell[0]].classes) > 2:
            return f"{title} needs two classes"
        return f"{title} is undefined in {undefined} of {expected} folds{f': {when}' if when else ''}"
    status, reason = faulty.iloc[0][["status", "reason"]]
    return (
        f"{status}: {reason}"
        if status == terms.INFEASIBLE
        else f"{len(faulty)} of {expected} folds failed: {reason}"
    )


def _why_not_stored(results: Experiment, metric: str) -> str:
    return f"{results.metrics[metric].title} is newer than these results. Run their config again to get it"


def partial_notice(results: Experiment) -> list[Paragraph]:
    planned = sum(results.planned_cells.values())
    if len(results.scores) == planned:
        return []
    held = f"scores.csv holds {len(results.scores):,} of the {planned:,} folds that {results.name} plans"
    return [Paragraph(f"PARTIAL RESULT: {held}. Run its config again to complete it.")]


def selection_notice(results: Experiment) -> list[Paragraph]:
    if not (whole := results.whole):
        return []
    shares = [
        f"{len(kept)} of the {len(every)} {noun}"
        for kept, every, noun in (
            (results.datasets, whole.datasets, "datasets"),
            (results.methods, whole.methods, "methods"),
        )
        if len(kept) < len(every)
    ]
    return [Paragraph(f"This is a selection of {terms.joined(shares)} that {results.name} ran.")]


def missing_cells(results: Experiment, metrics: Sequence[str], protocols: Sequence[str]) -> list[Bullets]:
    """Each cause once, with the methods and datasets that it affects."""
    stored = [metric for metric in metrics if metric in results.run.metrics]
    lines = [_why_not_stored(results, metric) for metric in metrics if metric not in stored]
    methods_by_cause: dict[tuple[str, str], list[str]] = defaultdict(list)
    for cell in results.planned_cells:
        dataset, protocol, method = cell[0], cell[1], Pair(*cell[2:])
        if protocol in protocols or not method.resamples:
            name = f"{method} ({protocol})" if protocol == terms.BEFORE_SPLIT else str(method)
            for cause in filter(
                None, dict.fromkeys(why_undefined(results, cell, metric) for metric in stored)
            ):
                methods_by_cause[dataset, cause].append(name)
    causes_by_methods: dict[tuple[str, ...], list[tuple[str, str]]] = defaultdict(list)
    for dataset_and_cause, names in methods_by_cause.items():
        causes_by_methods[tuple(names)].append(dataset_and_cause)
    for methods, causes in causes_by_methods.items():
        lines += [f"{terms.listed(methods, 6)} on {line}" for line in terms.grouped(causes)]
    return [Bullets("Why some cells have no number (n/a)", list(map(Item, lines)))] if lines else []


def data_notes(results: Experiment) -> Iterator[str]:
    """What the run said about its datasets, each kind of remark once."""
    return terms.grouped(
        (dataset.name, text) for dataset in results.run.datasets for text in dataset.warnings
    )


def method_notes(results: Experiment) -> Iterator[str]:
    """Each kind of note once for each method, with one example of its numbers."""
    noted = results.scores.loc[results.scores["notes"] != "", ["dataset", "resampler", "classifier", "notes"]]
    examples: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for dataset, resampler, classifier, notes in noted.drop_duplicates().itertuples(index=False):
        for note in str(notes).split(" | "):
            role, _, text = note.partition(": ")
            label = resampler if role == "resampler" else classifier
            examples[label].setdefault((dataset, terms.without_numbers(text)), text)
    labels_by_line: dict[str, list[str]] = defaultdict(list)
    for label, texts in examples.items():
        for line in terms.grouped((dataset, text) for (dataset, _), text in texts.items()):
            labels_by_line[line].append(label)
    for line, labels in labels_by_line.items():
        yield f"{terms.listed(labels, 3)} on {line}"
