"""How each class fares: its right and wrong predictions, and the threshold or the class weights behind them."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from imbbench import terms
from imbbench.analysis import document
from imbbench.analysis.document import Block, Column, Entry, Paragraph, Table, by_columns, by_rows, score
from imbbench.analysis.stats import cells
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.tables import runs_of
from imbbench.analysis.views.words import multi_class, protocol_suffix, value_format
from imbbench.results.experiment import CellName, Experiment, Pair, cell_name
from imbbench.results.record import StoredDataset

NOT_FOR_CHOOSING = (
    "These curves are of the test rows, so they are not for choosing a threshold: "
    "one that is read off them tends to do worse on new rows than it seems to here."
)
_MOST_DATASETS = 3
_THRESHOLDS_DEFINED = (
    "A row is predicted to be positive when its probability, or else its score, reaches the threshold. "
    '"Default" is the classifier\'s own rule, most often a probability of 0.5. A threshold that is chosen is chosen '
    "on each split's training rows, and is given as its median and range. Recall is the share of the positive rows "
    "that is found. Precision is the share of the rows predicted positive that really are, and is n/a if a split has "
    "none. Both are means over the splits, so they can differ a little from those of the counts."
)
_CLASS_SCORES_DEFINED = (
    "A class's recall is the share of its rows that is found. Its precision is the share of the rows predicted "
    "as that class that really are, and is n/a if there are none. Both come from the counts of all the splits "
    "together, so their means can differ a little from the means over splits."
)
_WEIGHTS_DEFINED = (
    "With more than two classes, `threshold` chooses a weight for each class on each split's training "
    "rows. A row is predicted as the class whose probability is largest after weighting."
)


def class_blocks(results: Experiment, protocols: Sequence[str]) -> list[Block]:
    """A paragraph, and two tables for each dataset with more than two classes. Nothing if there is none."""
    runs, tables = runs_of(results, protocols), []
    leaks = any(protocol == terms.BEFORE_SPLIT for _, protocol in runs)
    names = [str(method) + f", {terms.PROTOCOL_TITLES[protocol]}" * leaks for method, protocol in runs]
    caption = _CLASS_SCORES_DEFINED + f" {terms.PROTOCOLS_DEFINED}" * leaks
    for dataset in multi_class(results):
        by_run = [cells.class_scores(results, cell_name(dataset.name, run[1], run[0])) for run in runs]
        for position, what in enumerate(("recall", "precision")):
            columns: list[Column] = [("class", dataset.classes)]
            columns.append(("rows", [f"{size:,}" for size in dataset.class_sizes]))
            columns += zip(names, (list(map(score, each[position])) for each in by_run), strict=True)
            tables.append(by_columns(f"{dataset.name}: each class's {what}", columns, caption=caption))
    return [Paragraph(_CLASS_SCORES_DEFINED), *tables] if tables else []


def weight_blocks(results: Experiment) -> list[Block]:
    """The weight that each class got from the methods that set a `threshold`, or nothing if there are none."""
    methods = [method for method in results.methods if cells.sets_threshold(results, method)]
    tables = []
    for dataset in multi_class(results) if methods else ():
        columns: list[Column] = [("class", dataset.classes)]
        for method in methods:
            weights = cells.chosen_thresholds(results, cell_name(dataset.name, terms.IN_FOLD, method))
            medians = np.median(weights, axis=0) if weights.size else np.full(len(dataset.classes), np.nan)
            columns.append((str(method), [score(median, spec=".3g") for median in medians]))
        title = f"{dataset.name}: each class's weight, as the median over the splits"
        tables.append(by_columns(title, columns, caption=_WEIGHTS_DEFINED))
    return [Paragraph(_WEIGHTS_DEFINED), *tables] if tables else []


def threshold_blocks(scores: Scores) -> list[Block]:
    """A table for each of the first few datasets with two classes, or nothing if there is none."""
    datasets = [dataset for dataset in scores.results.run.datasets if len(dataset.classes) == 2]
    if not datasets:
        return []
    sentences = [_THRESHOLDS_DEFINED]
    if costs := scores.results.run.config.costs:
        sentences.append(f"A missed positive row costs {costs['fn']:,g}, and a false alarm {costs['fp']:,g}.")
    if datasets[_MOST_DATASETS:]:
        sentences.append(f"These are {_MOST_DATASETS} of {len(datasets)} datasets; scores.csv has them all.")
    return [Paragraph(" ".join(sentences)), *(_table(scores, each) for each in datasets[:_MOST_DATASETS])]


def _table(scores: Scores, dataset: StoredDataset) -> Table:
    results, rows = scores.results, []
    for method in scores.means:
        cell = cell_name(dataset.name, scores.protocol, method)
        counts = cells.repeat_counts(results, cell)
        row: dict[str, Entry] = {"method": method.title(scores.protocol)}
        row["threshold"] = _threshold_text(results, cell, method)
        for true, said in product((1, 0), repeat=2):
            title = f"'{dataset.classes[true]}'\npredicted as\n'{dataset.classes[said]}'"
            row[title] = score(counts[true, said], spec=",.0f" if dataset.repeats == 1 else ",.1f")
        for metric in ["precision", "recall", "cost"] if results.costs else ["precision", "recall"]:
            mean = cells.estimate(results, cell, metric).mean
            row[results.metrics[metric].title] = score(mean, spec=value_format(results, metric))
        rows.append(row)
    title = f"{dataset.name}: test rows by true and predicted class, where '{dataset.positive}' is positive"
    title += f", summed over {dataset.folds} splits" if dataset.folds > 1 else ""
    title += f", as a mean over {dataset.repeats} repeats" if dataset.repeats > 1 else ""
    return by_rows(title + protocol_suffix(scores), rows, 2)


def _threshold_text(results: Experiment, cell: CellName, method: Pair) -> str:
    rule = results.run.classifiers[method.classifier].threshold
    if rule is None:
        return "default"
    if isinstance(rule, int | float):
        return f"{rule:g}, fixed"
    chosen = cells.chosen_thresholds(results, cell)
    if not chosen.size:
        return document.UNDEFINED
    text = f"{np.median(chosen):.3g}"
    if not math.isclose(chosen.min(), chosen.max()):
        text += f" ({chosen.min():.3g} to {chosen.max():.3g})"
    return f"{text}, by {results.metrics[rule].title}" if isinstance(rule, str) else text
