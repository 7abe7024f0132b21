"""Each method's threshold, and the right and wrong predictions that came of it. For two classes."""

import math

import numpy as np

from imbbench import terms
from imbbench.analysis.design import has_leaking_cells
from imbbench.analysis.document import UNDEFINED, Block, Entry, Paragraph, Table, number
from imbbench.analysis.summary import default_metric, estimate, method_means, value_format
from imbbench.comparison.panel import goal, is_panel
from imbbench.results.description import StoredDataset
from imbbench.results.experiment import CellName, Experiment, Pair, cell_name

NOT_FOR_CHOOSING = (
    "These curves are of the test rows, so they are not for choosing a threshold: "
    "one that is read off them tends to do worse on new rows than it seems to here."
)
_MOST_DATASETS = 3


def deciding_metric(results: Experiment) -> str:
    """`compare` picks by a metric of its own."""
    return goal(bool(results.run.config.costs)) if is_panel(results.methods) else default_metric(results)


def sets_threshold(results: Experiment, method: Pair) -> bool:
    return results.run.classifiers[method.classifier].threshold is not None


def chosen_thresholds(results: Experiment, cell: CellName) -> np.ndarray:
    """One for each split or, with more than two classes, a row of weights.

    It is empty for a method that predicts by its classifier's own rule.
    """
    return np.array([chosen["threshold"] for chosen in results.chosen(cell) if "threshold" in chosen], float)


def threshold_blocks(results: Experiment) -> list[Block]:
    """A table for each of the first few datasets with two classes, or nothing if there is none."""
    datasets = [dataset for dataset in results.run.datasets if len(dataset.classes) == 2]
    if not datasets:
        return []
    sentences = [
        "A row is predicted to be positive when its probability, or else its score, reaches the threshold.",
        '"Default" is the classifier\'s own rule, most often a probability of 0.5.',
    ]
    if len(labels := {dataset.positive for dataset in datasets[:_MOST_DATASETS]}) == 1:
        sentences.insert(0, f"The positive class is '{labels.pop()}'.")
    if any(isinstance(classifier.threshold, str) for classifier in results.run.classifiers.values()):
        sentences.append(
            "A threshold that is set by a metric is chosen in each split, on its training rows alone. "
            "The table gives the median and the range."
        )
    if costs := results.run.config.costs:
        sentences.append(
            f"Missing a positive row costs {costs['fn']:,g}, and a false alarm costs {costs['fp']:,g}."
        )
    sentences.append(
        "Recall is the share of the positive rows that is found. Precision is the share of the rows predicted "
        "positive that really are; it is n/a if there are none in some split."
    )
    if any(dataset.folds * dataset.repeats > 1 for dataset in datasets):
        sentences.append(
            "The scores are means over the splits, so they can differ a little from those of the counts."
        )
    if has_leaking_cells(results):
        sentences.append(f"All of this is {terms.PROTOCOL_TITLES[results.main_protocol]}.")
    if len(datasets) > _MOST_DATASETS:
        sentences.append(
            f"These are the first {_MOST_DATASETS} of {len(datasets)} datasets; scores.csv has the counts of all."
        )
    methods = [each.method for each in method_means(results, deciding_metric(results), results.main_protocol)]
    tables = (threshold_table(results, dataset, methods) for dataset in datasets[:_MOST_DATASETS])
    return [Paragraph(" ".join(sentences)), *tables]


def threshold_table(results: Experiment, dataset: StoredDataset, methods: list[Pair]) -> Table:
    negative, positive = dataset.classes
    metrics = ["precision", "recall", "cost"] if results.costs else ["precision", "recall"]
    formats = {metric: value_format(results, metric) for metric in metrics}
    header = [
        *("method", "threshold"),
        *(f"'{positive}'\npredicted as\n'{positive}'", f"'{positive}'\npredicted as\n'{negative}'"),
        *(f"'{negative}'\npredicted as\n'{positive}'", f"'{negative}'\npredicted as\n'{negative}'"),
        *(results.metrics[metric].title for metric in metrics),
    ]
    rows: list[list[Entry]] = []
    for method in methods:
        cell = cell_name(dataset.name, results.main_protocol, method)
        (tn, fp), (fn, tp) = results.confusion(cell, pooled=True).counts.mean(axis=0)
        rows.append(
            [
                method.title(results.main_protocol),
                _threshold_text(results, cell, method),
                *(number(count, ",.0f" if dataset.repeats == 1 else ",.1f") for count in (tp, fn, fp, tn)),
                *(number(estimate(results, cell, metric).mean, formats[metric]) for metric in metrics),
            ]
        )
    title = f"{dataset.name}: test rows by their true and predicted class"
    if dataset.folds > 1:
        title += f", summed over {dataset.folds} splits"
    if dataset.repeats > 1:
        title += f", as a mean over {dataset.repeats} repeats"
    return Table(title, header, rows, 2)


def _threshold_text(results: Experiment, cell: CellName, method: Pair) -> str:
    rule = results.run.classifiers[method.classifier].threshold
    if rule is None:
        return "default"
    if not isinstance(rule, str):
        return f"{rule:g}, fixed"
    chosen = chosen_thresholds(results, cell)
    if not chosen.size:
        return UNDEFINED
    text = f"{np.median(chosen):.3g}"
    if not math.isclose(chosen.min(), chosen.max()):
        text += f" ({chosen.min():.3g} to {chosen.max():.3g})"
    return f"{text}, by {results.metrics[rule].title}"
