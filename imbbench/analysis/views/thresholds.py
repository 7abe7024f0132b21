"""Each method's threshold, and the right and wrong predictions that came of it. For two classes."""

import math
from itertools import product

import numpy as np

from imbbench.analysis.document import UNDEFINED, Block, Entry, Table, by_rows, paragraph, score
from imbbench.analysis.stats.cells import chosen_thresholds, estimate, repeat_counts
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.words import protocol_suffix, value_format
from imbbench.results.experiment import CellName, Experiment, Pair, cell_name
from imbbench.results.record import StoredDataset

NOT_FOR_CHOOSING = (
    "These curves are of the test rows, so they are not for choosing a threshold: "
    "one that is read off them tends to do worse on new rows than it seems to here."
)
_MOST_DATASETS = 3
_EXPLAINED = (
    "A row is predicted to be positive when its probability, or else its score, reaches the threshold. "
    '"Default" is the classifier\'s own rule, most often a probability of 0.5. A threshold that is chosen is chosen '
    "on each split's training rows, and is given as its median and range. Recall is the share of the positive rows "
    "that is found. Precision is the share of the rows predicted positive that really are, and is n/a if a split has "
    "none. Both are means over the splits, so they can differ a little from those of the counts."
)


def threshold_blocks(scores: Scores) -> list[Block]:
    """A table for each of the first few datasets with two classes, or nothing if there is none."""
    datasets = [dataset for dataset in scores.results.run.datasets if len(dataset.classes) == 2]
    if not datasets:
        return []
    sentences = [_EXPLAINED]
    if costs := scores.results.run.config.costs:
        sentences.append(f"A missed positive row costs {costs['fn']:,g}, and a false alarm {costs['fp']:,g}.")
    if datasets[_MOST_DATASETS:]:
        sentences.append(f"These are {_MOST_DATASETS} of {len(datasets)} datasets; scores.csv has them all.")
    return [*paragraph(*sentences), *(_table(scores, dataset) for dataset in datasets[:_MOST_DATASETS])]


def _table(scores: Scores, dataset: StoredDataset) -> Table:
    results, rows = scores.results, []
    for method in scores.means:
        cell = cell_name(dataset.name, scores.protocol, method)
        counts = repeat_counts(results, cell)
        row: dict[str, Entry] = {"method": method.title(scores.protocol)}
        row["threshold"] = _threshold_text(results, cell, method)
        for true, said in product((1, 0), repeat=2):
            title = f"'{dataset.classes[true]}'\npredicted as\n'{dataset.classes[said]}'"
            row[title] = score(counts[true, said], spec=",.0f" if dataset.repeats == 1 else ",.1f")
        for metric in ["precision", "recall", "cost"] if results.costs else ["precision", "recall"]:
            mean = estimate(results, cell, metric).mean
            row[results.metrics[metric].title] = score(mean, spec=value_format(results, metric))
        rows.append(row)
    title = (
        f"{dataset.name}: test rows by their true and predicted class, where '{dataset.positive}' is positive"
    )
    title += f", summed over {dataset.folds} splits" if dataset.folds > 1 else ""
    title += f", as a mean over {dataset.repeats} repeats" if dataset.repeats > 1 else ""
    return by_rows(title + protocol_suffix(scores), rows, 2)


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
