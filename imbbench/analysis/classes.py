"""The words for a dataset's classes, and for what a metric or a method means where there are more than two."""

from collections.abc import Iterable, Sequence

from imbbench import terms
from imbbench.results.description import StoredDataset
from imbbench.results.experiment import Experiment

_MACRO_MEANS = ("f1", "f2", "precision", "recall", "specificity", "fpr", "ap")
_FORMULAS = {
    "gmean": "G-mean is the K-th root of the product of the K classes' recalls, so it is 0 if a class is never found.",
    "auc": "AUC is Hand and Till's mean over all pairs of classes.",
    "brier": "Brier is summed over the classes, so it runs from 0 to 2.",
}
_DEFINED = {
    "auc": "AUC is how often a row outranks one of another class, averaged over all pairs of classes (Hand and "
    "Till): 0.5 is chance and 1 is perfect.",
    "f1": "F1 is high when each class is found with few false alarms. It is a mean over the classes (a macro mean).",
    "f2": "F2 is like F1, but minds a miss more than a false alarm. It is a mean over the classes (a macro mean).",
    "precision": "Precision is the share of the rows predicted as a class that really are, averaged over the classes.",
    "recall": "Recall is the share of a class that is found, averaged over the classes.",
    "specificity": "Specificity is the share of other rows that are not taken for a class, averaged over the classes.",
    "fpr": "FPR is the share of other rows that are taken for a class, averaged over the classes.",
    "ap": "AP is high when the rows with a class's highest scores are of that class, averaged over the classes.",
    "mean_risk": "Mean risk needs two classes.",
    "cost": "Cost is the mean cost of a test row, with each kind of error priced as in the config.",
}
_DECOMPOSITIONS = {
    "ovo": "one problem for each pair of classes (ovo)",
    "ovr": "one problem for each class against the rest (ovr)",
}


def multi_class(results: Experiment, names: Iterable[str] | None = None) -> list[StoredDataset]:
    """Those of these datasets, or of all, that have more than two classes."""
    datasets = (results.datasets[name] for name in (results.datasets if names is None else names))
    return [dataset for dataset in datasets if len(dataset.classes) > 2]


def is_all_multi_class(results: Experiment, names: Sequence[str] | None = None) -> bool:
    return len(multi_class(results, names)) == len(results.datasets if names is None else names)


def dataset_title(dataset: StoredDataset) -> str:
    """Its name, and how imbalanced it is."""
    if len(dataset.classes) == 2:
        return f"{dataset.name}: {dataset.positives:,} of {dataset.rows:,} rows are '{dataset.positive}'"
    sizes = dataset.class_sizes
    return (
        f"{dataset.name}: {dataset.rows:,} rows in {len(sizes)} classes, "
        f"the largest with {max(sizes):,} and the smallest with {min(sizes):,}"
    )


def metric_defined(results: Experiment, metric: str) -> str:
    """What the metric means on this experiment's classes. It is empty for a user's own metric."""
    for_two = terms.METRICS_DEFINED.get(metric, "")
    if not multi_class(results) or metric not in _DEFINED:
        return for_two
    if is_all_multi_class(results):
        return _DEFINED[metric]
    return f"{for_two} With more than two classes, {_DEFINED[metric]}"


def multi_class_caption(
    results: Experiment, metrics: Sequence[str], names: Sequence[str] | None = None
) -> str:
    """How these metrics and the methods extend to more than two classes. It is empty if no dataset has more."""
    datasets = multi_class(results, names)
    if not datasets:
        return ""
    sentences = []
    if macro := [results.metrics[metric].title for metric in metrics if metric in _MACRO_MEANS]:
        kind = "is a macro mean" if len(macro) == 1 else "are macro means"
        sentences.append(
            f"{terms.joined(macro)} {kind}: each class is scored against the rest, and all count equally."
        )
    sentences += [_FORMULAS[metric] for metric in metrics if metric in _FORMULAS]
    sentences += _decomposed(results)
    if sentences and not is_all_multi_class(results, names):
        verb = "has" if len(datasets) == 1 else "have"
        names = [dataset.name for dataset in datasets]
        which = terms.listed(names, 3) if len(names) > 3 else terms.joined(names)
        sentences.insert(0, f"The following holds for {which}, which {verb} more than two classes.")
    return " ".join(sentences)


def _decomposed(results: Experiment) -> list[str]:
    sentences = []
    for way, description in _DECOMPOSITIONS.items():
        if labels := [label for label, each in results.run.classifiers.items() if each.decompose == way]:
            subject = "The classifier {} was" if len(labels) == 1 else "The classifiers {} were"
            sentences.append(f"{subject.format(terms.listed(labels, 10))} decomposed into {description}.")
    return sentences
