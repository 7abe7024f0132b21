"""Explains the terms that a piece of text uses."""

import re

from imbbench.analysis.classes import is_all_multi_class, metric_defined
from imbbench.results.experiment import Experiment

# Each pattern finds a term in any of its forms. A definition starts with the term, which the page sets in bold.
_DEFINITIONS = {
    r"resampl|\w \+ \w": ("Resampling", "adds or removes rows, so that the classes are nearer in size."),
    r"\S \+ \S": ("a + b", "is classifier b, trained on rows resampled by a."),
    r"\bprotocol": ("A protocol", "is the order of resampling and splitting: before-split or in-fold."),
    r"before-split|\bleak": (
        "Before-split",
        "resamples all rows and then splits them. That leaks: test rows shape the training rows, and are "
        "not all real.",
    ),
    r"in-fold|leak-free": (
        "In-fold, or leak-free,",
        "splits first, resamples only the training rows, and tests on untouched ones.",
    ),
    r"cross-validation": (
        "Cross-validation",
        "splits the rows into parts, or folds, and tests on each after training on the others.",
    ),
    r"hold-out": ("A hold-out", "is a share of the rows that is kept back for the test."),
    r"stratified": ("Stratified", "splits keep each class's share of the rows."),
    r"threshold": ("A threshold", "is the score from which a row is predicted to be of the rare class."),
    r"interval": ("A 95% interval", "is the range of means that the results leave plausible."),
}
_FOR_MORE_CLASSES = {
    r"threshold": ("A threshold", "is here a weight for each class, by which its probability is multiplied."),
}


def glossary(text: str, results: Experiment) -> list[tuple[str, str]]:
    """Each term that occurs in the text, with the rest of a sentence that defines it."""
    entries = [
        (metric.title, definition.removeprefix(metric.title).strip())
        for name, metric in results.metrics.items()
        if (definition := metric_defined(results, name))
        and re.search(rf"\b{re.escape(metric.title)}\b", text)
    ]
    definitions = _DEFINITIONS | _FOR_MORE_CLASSES if is_all_multi_class(results) else _DEFINITIONS
    return entries + [
        entry for pattern, entry in definitions.items() if re.search(pattern, text, re.IGNORECASE)
    ]
