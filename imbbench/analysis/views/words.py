"""The phrases that several views share: for numbers, splits, votes, classes and metrics."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from imbbench import terms
from imbbench.analysis.document import Score, interval, number, score
from imbbench.analysis.stats.scores import Scores, metric_bounds
from imbbench.results.experiment import Experiment, Pair
from imbbench.results.record import Level, StoredDataset

_MOST_NEWCOMERS = 6
_DECOMPOSITIONS = {
    "ovo": "one problem for each pair of classes (ovo)",
    "ovr": "one problem for each class against the rest (ovr)",
}


@lru_cache(maxsize=32)
def value_format(results: Experiment, metric: str) -> str:
    """Three decimals. A metric with no fixed scale, such as a cost, gets three or four significant digits."""
    if metric not in results.run.metrics or math.isfinite(metric_bounds(metric)[1]):
        return ".3f"
    sizes = results.scores[metric].abs()
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if sizes.empty:
        return ".3f"
    power = math.floor(math.log10(sizes.median()))
    if not -6 <= power <= 9:
        return ".2e"
    return f",.{max(0, 3 - power) if power >= 0 else 2 - power}f"


def newcomers(results: Experiment) -> list[Pair]:
    """The few methods that this run put among many stored ones, as `against` does."""
    own = results.own_methods
    return own if len(own) <= _MOST_NEWCOMERS < len(results.methods) - len(own) else []


def row_name(scores: Scores, method: Pair) -> str:
    return method.title(scores.protocol) + (" (new)" if method in newcomers(scores.results) else "")


def mean_entry(scores: Scores, method: Pair) -> Score:
    return score(scores.mean(method).estimate, spec=value_format(scores.results, scores.metric))


def mean_text(scores: Scores, method: Pair, with_interval: bool = False) -> str:
    (mean, low, high), spec = scores.mean(method), value_format(scores.results, scores.metric)
    ends = interval(low, high, spec) if with_interval else ""
    return number(mean, spec) + (f" (95% interval {ends})" if ends else "")


def describe_design(results: Experiment, datasets: Iterable[str] | None = None) -> str:
    """How these datasets, or all, were really split, as a phrase that can follow "The scores come from"."""
    stored = [results.datasets[name] for name in (results.datasets if datasets is None else datasets)]
    names: dict[str, list[str]] = defaultdict(list)
    for dataset in stored:
        groups = f", with rows of the same '{dataset.groups}' kept together" if dataset.groups else ""
        names[_split(dataset) + groups].append(dataset.family)

    def scope(some: list[str]) -> str:
        return "" if len(some) == len(stored) else f" (for {terms.listed(dict.fromkeys(some), 3)})"

    grouped = [dataset.family for dataset in stored if dataset.copies == "group"]
    copies = f", with copies of a row kept together{scope(grouped)}" if grouped else ""
    return "; and ".join(design + scope(some) for design, some in names.items()) + copies


def _split(dataset: StoredDataset) -> str:
    gap = f", with a gap of {length} before the test rows" if (length := dataset.options.get("gap")) else ""
    if dataset.split == "test-file":
        return f"the given test file{gap}"
    if dataset.split == "partitions":
        return f"the {terms.counted(dataset.folds, 'given partition')}"
    if dataset.split == "time" and dataset.holdout:
        return f"a test on the latest {dataset.holdout:.0%} of rows by '{dataset.time}'{gap}"
    if dataset.split == "time":
        periods = terms.counted(dataset.folds, "successive period")
        return f"tests on {periods} of '{dataset.time}', each trained on earlier rows{gap}"
    if dataset.planned_folds:
        return f"{dataset.folds} of the folds of stratified {dataset.planned_folds}-fold cross-validation"
    repeated = f", repeated {dataset.repeats} times" if dataset.repeats > 1 else ""
    if dataset.holdout:
        return f"a stratified hold-out of {dataset.holdout:.0%}{repeated}"
    return f"stratified {dataset.folds}-fold cross-validation{repeated}"


def has_leaking_cells(results: Experiment) -> bool:
    """Whether anything was resampled before-split. If not, the output leaves the protocols unnamed."""
    return terms.BEFORE_SPLIT in results.protocols and any(method.resamples for method in results.methods)


def protocol_suffix(scores: Scores) -> str:
    return f", {terms.PROTOCOL_TITLES[scores.protocol]}" if has_leaking_cells(scores.results) else ""


def by_what(scores: Scores) -> str:
    """Such as "by AUC over 26 sources"."""
    return f"by {scores.title} {over_what(scores)}{protocol_suffix(scores)}"


def level_text(level: Level) -> str:
    return ", ".join(f"{factor}={value:g}" for factor, value in level.items())


def over_what(scores: Scores) -> str:
    """Such as "over 26 sources", or "on pima"."""
    if scores.within_dataset:
        return f"on {scores.results.run.datasets[0].name}"
    return f"over {terms.counted(len(scores.votes), scores.unit)}"


def votes_text(scores: Scores) -> str:
    """Says what has a vote, where that makes a difference or the user chose it."""
    n_datasets, n_sources = len(scores.voters), len({each.source for each in scores.results.run.datasets})
    if n_sources == n_datasets:
        return "Each dataset has one vote." if scores.by_dataset and n_datasets > 1 else ""
    cut = f"The datasets are cut from {terms.counted(n_sources, 'source')} (studies or files)"
    if scores.by_dataset:
        return f"Each dataset has one vote. {cut}, so the intervals and tests overstate the evidence."
    return f"{cut}, and those of one source are averaged into one vote."


def interval_basis(scores: Scores) -> str:
    """A sentence that says what the interval of a method's mean covers."""
    if not scores.within_dataset:
        basis = f"the spread between {scores.unit}s" if len(scores.votes) > 1 else ""
    elif scores.on_test_file:
        basis = "drawing the test rows again at random (the bootstrap)"
    else:
        basis = "the spread between splits, widened because splits share training rows"
    return basis and f"The 95% intervals come from {basis}."


def pair_test_title(scores: Scores) -> str:
    if not scores.within_dataset:
        return "Wilcoxon's signed-rank test"
    return "a paired bootstrap test" if scores.on_test_file else "Nadeau and Bengio's corrected t-test"


def multi_class(results: Experiment, names: Iterable[str] | None = None) -> list[StoredDataset]:
    """Those of these datasets, or of all, that have more than two classes."""
    datasets = (results.datasets[name] for name in (results.datasets if names is None else names))
    return [dataset for dataset in datasets if len(dataset.classes) > 2]


def is_all_multi_class(results: Experiment, names: Sequence[str] | None = None) -> bool:
    return len(multi_class(results, names)) == len(results.datasets if names is None else names)


def dataset_title(dataset: StoredDataset) -> str:
    """Its name, and how imbalanced it is."""
    if len(dataset.classes) == 2:
        return f"{dataset.family}: {dataset.positives:,} of {dataset.rows:,} rows are '{dataset.positive}'"
    sizes = dataset.class_sizes
    return (
        f"{dataset.family}: {dataset.rows:,} rows in {len(sizes)} classes, "
        f"the largest with {max(sizes):,} and the smallest with {min(sizes):,}"
    )


def metric_defined(results: Experiment, metric: str) -> str:
    """What the metric means on this experiment's classes. It is empty for a user's own metric."""
    for_two, for_several = results.metrics[metric].meaning, results.metrics[metric].meaning_for_several
    if not (multi_class(results) and for_several):
        return for_two
    for_both = f"{for_two} With more than two classes, {for_several}"
    return for_several if is_all_multi_class(results) else for_both


def definitions(results: Experiment, metrics: Sequence[str]) -> str:
    """Of the protocols and of the metrics' form for several classes, where there are such."""
    protocols = terms.PROTOCOLS_DEFINED if has_leaking_cells(results) else ""
    return f"{protocols} {multi_class_caption(results, metrics)}".strip()


def multi_class_caption(
    results: Experiment, metrics: Sequence[str], names: Sequence[str] | None = None
) -> str:
    """How these metrics and the methods extend to more than two classes. It is empty if no dataset has more."""
    if not (datasets := [dataset.name for dataset in multi_class(results, names)]):
        return ""
    shown = [results.metrics[metric] for metric in metrics]
    sentences = [each.meaning_for_several for each in shown if each.meaning_for_several and not each.is_macro]
    if macro := [each.title for each in shown if each.is_macro]:
        subject = f"{terms.joined(macro)} {'are macro means' if macro[1:] else 'is a macro mean'}"
        sentences.insert(0, f"{subject}: each class is scored against the rest, and all count equally.")
    for way, description in _DECOMPOSITIONS.items():
        if labels := [label for label, each in results.run.classifiers.items() if each.decompose == way]:
            subject = "The classifier {} was" if len(labels) == 1 else "The classifiers {} were"
            sentences.append(f"{subject.format(terms.listed(labels, 10))} decomposed into {description}.")
    if sentences and not is_all_multi_class(results, names):
        which, verb = terms.joined(datasets, 3), "have" if datasets[1:] else "has"
        sentences.insert(0, f"The following holds for {which}, which {verb} more than two classes.")
    return " ".join(sentences)


def what_is_tuned(results: Experiment) -> str:
    return "a tuned weight for each class" if multi_class(results) else "a tuned threshold"
