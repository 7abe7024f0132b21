"""Each method's threshold, and the right and wrong predictions that came of it. For two classes."""

import math
from itertools import product

import numpy as np

from imbbench import terms
from imbbench.analysis.document import UNDEFINED, Block, Entry, Paragraph, Table, score
from imbbench.analysis.stats.cells import chosen_thresholds, estimate, repeat_counts
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.words import has_leaking_cells, value_format
from imbbench.results.experiment import CellName, Experiment, Pair, cell_name
from imbbench.results.record import StoredDataset

NOT_FOR_CHOOSING = (
    "These curves are of the test rows, so they are not for choosing a threshold: "
    "one that is read off them tends to do worse on new rows than it seems to here."
)
_MOST_DATASETS = 3


def threshold_blocks(scores: Scores) -> list[Block]:
    """A table for each of the first few datasets with two classes, or nothing if there is none."""
    results = scores.results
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
        sentences.append(f"All of this is {terms.PROTOCOL_TITLES[scores.protocol]}.")
    if len(datasets) > _MOST_DATASETS:
        sentences.append(
            f"These are the first {_MOST_DATASETS} of {len(datasets)} datasets; scores.csv has the counts of all."
        )
    tables = (_table(scores, dataset) for dataset in datasets[:_MOST_DATASETS])
    return [Paragraph(" ".join(sentences)), *tables]


def _table(scores: Scores, dataset: StoredDataset) -> Table:
    results = scores.results
    metrics = ["precision", "recall", "cost"] if results.costs else ["precision", "recall"]
    formats = {metric: value_format(results, metric) for metric in metrics}
    header = [
        *("method", "threshold"),
        *(f"'{true}'\npredicted as\n'{said}'" for true, said in product(dataset.classes[::-1], repeat=2)),
        *(results.metrics[metric].title for metric in metrics),
    ]
    rows: list[list[Entry]] = []
    for method in scores.means:
        cell = cell_name(dataset.name, scores.protocol, method)
        (tn, fp), (fn, tp) = repeat_counts(results, cell)
        rows.append(
            [
                method.title(scores.protocol),
                _threshold_text(results, cell, method),
                *(
                    score(count, spec=",.0f" if dataset.repeats == 1 else ",.1f")
                    for count in (tp, fn, fp, tn)
                ),
                *(score(estimate(results, cell, metric).mean, spec=formats[metric]) for metric in metrics),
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
    if isinstance(rule, int | float):
        return f"{rule:g}, fixed"
    chosen = chosen_thresholds(results, cell)
    if not chosen.size:
        return UNDEFINED
    text = f"{np.median(chosen):.3g}"
    if not math.isclose(chosen.min(), chosen.max()):
        text += f" ({chosen.min():.3g} to {chosen.max():.3g})"
    return f"{text}, by {results.metrics[rule].title}" if isinstance(rule, str) else text
