"""The method that `imbbench compare` picks, in plain words: what it is, how it decides, and what it got right."""

import math

import numpy as np

from imbbench import terms
from imbbench.analysis.classes import multi_class
from imbbench.analysis.document import Block, Entry, Paragraph, Table, number
from imbbench.analysis.summary import class_scores, value_format
from imbbench.analysis.thresholds import chosen_thresholds, sets_threshold
from imbbench.comparison.panel import THRESHOLD, WEIGHTED
from imbbench.results.experiment import CellName, Experiment, Pair, cell_name

_LEARNERS = {
    "logistic": "logistic regression",
    "random-forest": "a random forest",
    "blend": "a blend of several learners",
}
_RESAMPLERS = {
    "smote": "after SMOTE has added made-up rows of the rare {}",
    "smote-nc": "after SMOTE has added made-up rows of the rare {}",
    "ros": "after rows of the rare {} have been copied at random",
    "rus": "after rows of the common {} have been dropped at random",
}


def what_is_tuned(results: Experiment) -> str:
    return "a tuned weight for each class" if multi_class(results) else "a tuned threshold"


def described(results: Experiment, method: Pair) -> str:
    name = results.run.classifiers[method.classifier].name
    noun = "classes" if multi_class(results) else "class"
    parts = [_LEARNERS.get(name, name.replace("-", " "))]
    if method.classifier.endswith(THRESHOLD):
        parts.append(f"with {what_is_tuned(results)}")
    if method.classifier.endswith(WEIGHTED):
        parts.append(f"with more weight on the rare {noun}")
    if method.resampler in _RESAMPLERS:
        parts.append(_RESAMPLERS[method.resampler].format(noun))
    elif method.resamples:
        parts.append(f"after {method.resampler}")
    return " ".join(parts)


def cost_without_a_model(results: Experiment, method: Pair) -> str:
    dataset, rows_of_class = results.run.datasets[0], _counts(results, method).sum(axis=1)
    by_constant_prediction = rows_of_class @ np.array(dataset.costs) / rows_of_class.sum()
    cheapest = int(by_constant_prediction.argmin())
    course = f"call every row '{dataset.classes[cheapest]}'"
    if not multi_class(results):
        course = "flag every row" if cheapest == 1 else "flag no row"
    cost = number(by_constant_prediction[cheapest], value_format(results, "cost"))
    return f"Without a model, the cheapest course is to {course}, which costs {cost}."


def outcome_blocks(results: Experiment, method: Pair) -> list[Block]:
    if multi_class(results):
        return [Paragraph(_of_several_classes(results, method)), _class_table(results, method)]
    return [Paragraph(_of_two_classes(results, method))]


def _cell(results: Experiment, method: Pair) -> CellName:
    return cell_name(results.run.datasets[0].name, terms.IN_FOLD, method)


def _counts(results: Experiment, method: Pair) -> np.ndarray:
    """By true class and predicted class, as a mean over the repeats."""
    return results.confusion(_cell(results, method), pooled=True).counts.mean(axis=0)


def _in_the_tests(results: Experiment) -> str:
    return "In the average repeat of the tests" if results.run.datasets[0].repeats > 1 else "In the tests"


def _of_two_classes(results: Experiment, method: Pair) -> str:
    positive = results.run.datasets[0].positive
    thresholds = chosen_thresholds(results, _cell(results, method))
    text = f"It flags a row as '{positive}' when its probability is above 0.5, the default threshold."
    if thresholds.size:
        low, middle, high = (f"{value:.3g}" for value in np.quantile(thresholds, [0, 0.5, 1]))
        spread = "" if low == high else f" ({low} to {high} over the splits)"
        text = f"It flags a row as '{positive}' when its probability reaches a threshold of about {middle}{spread}."
    (tn, fp), (fn, tp) = _counts(results, method)
    if math.isnan(tp):
        return text
    return (
        f"{text} {_in_the_tests(results)}, it caught {tp:,.0f} of the {tp + fn:,.0f} '{positive}' rows "
        f"({tp / (tp + fn):.0%}) and raised {terms.counted(round(fp), 'false alarm')} among the {tn + fp:,.0f} "
        "other rows."
    )


def _of_several_classes(results: Experiment, method: Pair) -> str:
    classes, recall = results.run.datasets[0].classes, class_scores(results, _cell(results, method)).recall
    sentences = ["It predicts the likeliest class."]
    if sets_threshold(results, method):
        sentences = [
            "It multiplies each class's probability by that class's weight, and predicts the largest."
        ]
    if missed := [f"'{label}'" for label, value in zip(classes, recall, strict=True) if value == 0]:
        sentences.append(f"In the tests, it recognised no row of these classes: {terms.listed(missed)}.")
    elif np.nanmin(recall) < 1:
        worst = int(np.nanargmin(recall))
        sentences.append(
            f"In the tests, it did worst on '{classes[worst]}', and recognised {recall[worst]:.0%} of those rows."
        )
    return " ".join(sentences)


def _class_table(results: Experiment, method: Pair) -> Table:
    classes, counts = results.run.datasets[0].classes, _counts(results, method)
    recall, precision = class_scores(results, _cell(results, method))
    errors = counts - np.diag(counts.diagonal())
    rows: list[list[Entry]] = [
        [
            label,
            f"{counts[k].sum():,.0f}",
            f"{counts[k, k]:,.0f}",
            number(recall[k]),
            number(precision[k]),
            classes[errors[k].argmax()] if errors[k].any() else "",
        ]
        for k, label in enumerate(classes)
    ]
    header = ["class", "test rows", "recognised", "recall", "precision", "most often taken for"]
    return Table(f"{_in_the_tests(results)}, {method} did as follows on each class", header, rows)
