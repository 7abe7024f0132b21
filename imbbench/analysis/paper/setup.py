"""What was run: half a page for the start of the paper, and the details for its appendix."""

import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import metadata
from itertools import compress
from typing import Any

import numpy as np

from imbbench import __version__, terms
from imbbench.analysis.document import Cited, Entry, Table, by_rows
from imbbench.analysis.paper import bibliography
from imbbench.analysis.paper.bibliography import cite, credit, dataset_keys, method_keys, registered_name
from imbbench.analysis.paper.study import Study
from imbbench.analysis.render.latex import breakable
from imbbench.analysis.stats.significance import ALPHA
from imbbench.analysis.views.caveats import cautions
from imbbench.analysis.views.words import describe_design, multi_class, multi_class_caption
from imbbench.evaluation.splits import INNER_FOLDS
from imbbench.methods.registry import CLASSIFIERS, RESAMPLERS
from imbbench.results.record import StoredDataset, StoredMethod

_MOST_NAMED = 12
_SCALINGS = {"standard": "standardised", "minmax": "scaled to $[0, 1]$", "none": "left unscaled"}
_FILLED = "filled with the median or the most frequent category"
_GAPS = {"fill": _FILLED, "indicate": f"flagged and {_FILLED}", "none": "left as they are"}
_METRIC_NAMES = {
    "acc": "accuracy (Acc)",
    "auc": "the area under the ROC curve (AUC)",
    "gmean": "the geometric mean of the classes' recalls (G-mean)",
    "bacc": "balanced accuracy (BAcc)",
    "mcc": "the Matthews correlation coefficient (MCC)",
    "ap": "average precision (AP)",
    "fpr": "the false positive rate (FPR)",
}
_LIBRARY_KEYS = {
    "scikit-learn": ["pedregosa2011scikit"],
    "imbalanced-learn": ["lemaitre2017imbalanced"],
    "optuna": ["akiba2019optuna"],
}
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "imblearn": "imbalanced-learn"}
# The defaults that papers usually state. A library's class has many more, which its version fixes.
_TELLING_DEFAULTS = {
    *("k_neighbors", "n_neighbors", "m_neighbors", "n_estimators", "learning_rate", "criterion"),
    *("C", "kernel", "gamma", "hidden_layer_sizes", "confidence", "under_rate", "over_rate"),
}
# They change what a library prints and how it uses the machine.
_NO_EFFECT_ON_SCORES = {
    *("verbose", "verbosity", "n_jobs", "thread_count"),
    *("allow_writing_files", "deterministic", "force_col_wise"),
}


def prose(text: str) -> str:
    """Plain text as LaTeX, with a typesetter's quotation marks."""
    return breakable(re.sub(r"(?<!\w)['`](.+?)['`](?!\w)", r"“\1”", text))


def in_sentence(name: str) -> str:
    return breakable(name.replace("No resampling", "no resampling"))


def sentences(study: Study) -> dict[str, list[str]]:
    """Those of the setup, by paragraph."""
    parts = {"Data": _data, "Methods": _methods, "Protocol": _protocol, "Evaluation": _evaluation}
    return {title: list(part(study)) for title, part in parts.items()}


def differences(study: Study, main: Study) -> list[str]:
    """The sentences of its setup that the main study's lacks, and why a method may have two means."""
    said, own = {sentence for text in sentences(main).values() for sentence in text}, sentences(study)
    new = [each for title in ("Data", "Methods", "Protocol") for each in own[title] if each not in said]
    shared = [each for each in study.methods if each in main.methods]
    here, there = (
        each.scores.by(main.scores.metric).matrix[list(map(str, shared))] for each in (study, main)
    )
    if len(here) == len(there) and not np.allclose(here, there, equal_nan=True):
        new.append(
            r"The splits, the training rows or some parameters (Table~\ref{tab:parameters}) are not those of the "
            "main study, so the same method can have another score here."
        )
    return new


def _data(study: Study) -> Iterator[str]:
    results = study.results
    datasets, n = results.run.datasets, len(results.datasets)
    rows = _span(f"{count:,}" for count in sorted(each.rows for each in datasets))
    ratios = _span(f"{ratio:,.1f}" for ratio in sorted(map(_imbalance, datasets)))
    classes = _span(map(str, sorted(len(each.classes) for each in datasets)))
    collections = {name: key for each in datasets for name, key in dataset_keys(each).items()}
    origin, n_taken = "", sum(bool(dataset_keys(each)) for each in datasets)
    if collections:
        some = "" if n_taken == n else f", {n_taken} of them"
        origin = f"{some} from {terms.joined(name + cite(key) for name, key in collections.items())}"
    yield (
        f"We use {terms.counted(n, 'dataset')}{origin}, with {'two' if classes == '2' else classes} classes, {rows} "
        f"rows and {'an imbalance ratio' if n == 1 else 'imbalance ratios'} of {ratios} "
        r"(Table~\ref{tab:datasets})."
    )
    shares = [
        f"{each.rows:,} of the {f'{whole:,} ' if whole else ''}rows of {each.family}"
        for each in datasets
        if each.sample and each.rows != (whole := each.rows_before_sample)
    ]
    if shares:
        yield f"We use a stratified random sample of {breakable(terms.listed(shares, 3))}."


def _imbalance(dataset: StoredDataset) -> float:
    return max(dataset.class_sizes) / min(dataset.class_sizes)


def _span(ascending: Iterable[str]) -> str:
    first, *others = ascending
    return f"{first} to {others[-1]}" if others and others[-1] != first else first


def _methods(study: Study) -> Iterator[str]:
    def named(label: str) -> str:
        return in_sentence(study.name(label)) + cite(*method_keys(study.parts[label]))

    control = breakable(study.name(study.control))
    rivals = {study.short_name(each): study.keys(each) for group in study.rivals.values() for each in group}
    if rivals:
        names = [in_sentence(name) + cite(*keys) for name, keys in rivals.items()]
        whom = terms.joined(names) if len(names) <= _MOST_NAMED else f"{len(names)} other methods"
        classifiers = [named(each.classifier) for each in study.rivals] if study.by_resampler else []
        under = f", each followed by {' or '.join(classifiers)}" if classifiers else ""
        yield f"We compare {control}{cite(*study.keys(next(iter(study.rivals))))} with {whom}{under}."
    if any(each not in study.results.own_methods for each in study.methods) and study.results.run.joined:
        yield "Some scores are taken from an earlier run on the same rows and splits."
    tuning = f"What is tuned or calibrated is fitted on {INNER_FOLDS} inner folds of each training set."
    yield r"Table~\ref{tab:parameters} gives the parameters."
    yield tuning if any(map(_chooses, study.shown_parts.values())) else "None of them is tuned."


def _chooses(part: StoredMethod) -> bool:
    return bool(part.tune or part.calibrate or isinstance(part.threshold, str | dict))


def _protocol(study: Study) -> Iterator[str]:
    run = study.results.run
    plain = [each.model_copy(update={"name": each.family, "copies": "keep"}) for each in run.datasets]
    design = describe_design(replace(study.results, run=run.model_copy(update={"datasets": plain})))
    yield f"The scores come from {prose(design)}."
    if n_grouped := sum(each.copies == "group" for each in run.datasets):
        where = f" in {n_grouped} of the datasets" if any(each.copies_across for each in plain) else ""
        yield f"Copies of a row stay on one side of every split{where}."
    if study.leaks:
        yield (
            r"\textbf{Preprocessing and resampling are applied to all rows before they are split. This leaks "
            "information about the test rows into training, so these scores are no estimate of performance on "
            "new data.} A method without a resampler is evaluated on the original rows, without this leak."
        )
    else:
        yield "Preprocessing and any resampling use only the training rows, and all methods share the same splits."
    for caution in cautions(study.scores.all_levels):
        # A closing sentence that starts with a config's key is advice for the author, and not for the reader.
        yield prose(caution.text.partition(". `")[0].rstrip(".") + ".")


def _evaluation(study: Study) -> Iterator[str]:
    scores, control = study.scores, breakable(study.name(study.control))
    titles = (_METRIC_NAMES.get(each) or breakable(scores.by(each).title) for each in study.comparisons)
    yield f"We report {terms.joined(titles)}."
    if not study.has_rivals:
        return
    if not scores.within_dataset:
        n_sources = len({each.source for each in study.results.run.datasets})
        if scores.unit == "source":
            yield f"The datasets were cut from {terms.counted(n_sources, 'source')}, and each source counts once."
        elif n_sources < len(study.results.datasets):
            yield (
                f"Each dataset counts once. As they were cut from only {terms.counted(n_sources, 'source')}, they are "
                "not independent, and the tests overstate the evidence."
            )
        yield (
            f"Following Dem\\v{{s}}ar{cite('demsar2006statistical')}, we apply the Friedman test"
            f"{cite('friedman1937use', 'iman1980approximations')} to the ranks, and compare {control} with each rival "
            f"by the two-sided Wilcoxon signed-rank test{cite('wilcoxon1945individual')}."
        )
    elif tests := _dataset_tests(study):
        yield f"We compare {control} with each rival by {tests}."
    else:
        yield "A single split allows no significance test."
        return
    scopes = {"metric": len(study.comparisons), "classifier": len(study.rivals)}
    scope = " and ".join(noun for noun, count in scopes.items() if count > 1)
    yield (
        f"Holm's procedure{cite('holm1979simple')} corrects the $p$-values{scope and f' for each {scope}'}, and the "
        f"significance level is {breakable(f'{ALPHA:.0%}')}."
    )


def _dataset_tests(study: Study) -> str:
    """How two methods are compared on one dataset. Empty if each has a single split, which allows no test."""
    datasets, tests = study.results.run.datasets, []
    if any(each.folds * each.repeats > 1 for each in datasets):
        tests.append(f"the corrected resampled $t$-test{cite('nadeau2003inference')}")
    if any(each.split == "test-file" for each in datasets):
        tests.append("a paired bootstrap of the test file's rows")
    return " or ".join(tests)


def detail_sentences(study: Study) -> Iterator[str]:
    results = study.results
    run, config = results.run, results.run.config
    has_native = any(part.categories for part in study.shown_parts.values())
    yield (
        f"Any missing values are {_GAPS[config.impute]}, numeric features are {_SCALINGS[config.scale]}, and nominal "
        f"ones are one-hot encoded{', except for methods that handle them natively' if has_native else ''}."
    )
    if config.max_categories:
        yield f"A nominal feature with more than {config.max_categories} categories is target-encoded instead."
    changes = {
        "Repeated rows were removed from": [each.copies == "drop" for each in run.datasets],
        "Classes too small to split were removed from": [
            each.rare_classes == "drop" for each in run.datasets
        ],
        "Classes too small to split were merged in": [each.rare_classes == "merge" for each in run.datasets],
        "From two Gaussian classes we generated": [bool(each.synthetic) for each in run.datasets],
    }
    for change, applies in changes.items():
        if names := [each.family for each in compress(run.datasets, applies)]:
            yield f"{change} {breakable(terms.listed(names))}."
    binary = [each for each in run.datasets if len(each.classes) == 2]
    if binary and all(each.positives == min(each.class_sizes) for each in binary):
        yield f"{'With two classes, the' if multi_class(results) else 'The'} minority class is the positive one."
    if "cost" in study.comparisons and results.costs:
        (_, fp), (fn, _) = results.costs
        yield f"A false negative costs {fn:g} and a false positive {fp:g}."
    if caption := multi_class_caption(results, list(study.comparisons)):
        source = cite("hand2001simple") if "auc" in study.comparisons else ""
        yield f"{prose(caption).removesuffix('.')}{source}."
    if not study.scores.within_dataset and (tests := _dataset_tests(study)):
        yield f"On single datasets, two methods are compared by {tests}."
    yield f"Unless a method's parameters fix its seed, all seeds are derived from the master seed {config.seed}."
    if run.versions:
        yield f"The experiments were run with {_versions(study, run.versions)}."
    for other in run.joined:
        if other.versions != run.versions and other.versions:
            yield f"The earlier run ({breakable(other.name)}) used {_versions(study, other.versions)}."
    if run.machine:
        yield f"Times were measured on {breakable(str(run.machine))}."


def _versions(study: Study, versions: dict[str, str]) -> str:
    """Of the libraries that the paper's methods use."""
    libraries = (part.class_path.partition(".")[0] for part in study.shown_parts.values())
    used = {"imbbench", "python", "numpy", "scipy", *_LIBRARY_KEYS, *libraries}
    return terms.joined(
        breakable(f"{'Python' if name == 'python' else name} {version}") + cite(*_LIBRARY_KEYS.get(name, []))
        for name, version in versions.items()
        if name.removesuffix("-cpu") in used
    )


def credit_sentences(datasets: Sequence[StoredDataset]) -> Iterator[str]:
    """For the bundled datasets that come from no collection that can be cited."""
    names: dict[str, list[str]] = {}
    for each in datasets:
        if credit(each) and not dataset_keys(each):
            names.setdefault(credit(each), []).append(each.family)
    for source, own in names.items():
        yield breakable(f"Source of {terms.joined(own)}: {source}.")


def datasets_table(datasets: Sequence[StoredDataset]) -> Table:
    shares_sources = len({each.source for each in datasets}) < len(datasets)
    has_more_classes = any(each.classes[2:] for each in datasets)
    rows: list[dict[str, Entry]] = [
        {
            "Dataset": Cited(each.family, list(dataset_keys(each).values())),
            "Source": each.source if shares_sources else "",
            "Rows": f"{each.rows:,}",
            "Features": f"{each.features:,}",
            "Classes": str(len(each.classes)) if has_more_classes else "",
            "IR": f"{_imbalance(each):,.1f}",
        }
        for each in datasets
    ]
    caption = "The imbalance ratio (IR) is the size of the largest class divided by that of the smallest."
    return by_rows("The datasets", rows, 1 + shares_sources, caption)


def parameters_table(studies: Sequence[Study]) -> Table:
    rows: list[list[Entry]] = []
    first_seen: dict[str, str] = {}
    for study in studies:
        for label, part in study.shown_parts.items():
            name, settings = study.name(label), "; ".join(_settings(study, part))
            if first_seen.get(name) != settings:
                title = f"{name}, in “{study.results.name}”" if name in first_seen else name
                rows.append([Cited(title, method_keys(part)), settings])
            first_seen.setdefault(name, settings)
    caption = "A parameter that is not listed keeps the default of its class."
    return Table("The methods", ["Method", "Class and parameters"], rows, 2, caption=caption)


def _settings(study: Study, part: StoredMethod) -> Iterator[str]:
    metrics, library = study.results.metrics, part.class_path.partition(".")[0]
    origin = f" ({_DISTRIBUTIONS.get(library, library)})" if registered_name(part) else ""
    yield part.class_path.rpartition(".")[2] + origin
    for key, value in (_telling_defaults(part, study.results.run.versions) | part.params).items():
        if key not in {*part.tune, *_NO_EFFECT_ON_SCORES}:
            yield f"{key}={_value(value)}"
    yield from (f"{key} tuned {_search_space(space)}" for key, space in part.tune.items())
    if part.tune:
        search = f"{part.trials:,} trials of Optuna's TPE sampler" if part.trials else "grid search"
        yield f"{search} for the best {metrics[part.tune_metric].title}" if part.tune_metric else search
    if part.early_stopping:
        yield "stopped early by the log loss of held-out training rows"
    if part.categories:
        yield "nominal features unencoded"
    if part.calibrate:
        yield f"{part.calibrate} calibration"
    if isinstance(part.threshold, str):
        yield f"threshold tuned for the best {metrics[part.threshold].title}"
    elif isinstance(part.threshold, dict):
        yield from (f"threshold tuned for a {goal} of {value:g}" for goal, value in part.threshold.items())
    elif part.threshold is not None:
        yield f"threshold = {part.threshold:g}"


def _telling_defaults(part: StoredMethod, versions: dict[str, str]) -> dict[str, Any]:
    """Only where the installed class is the one that ran, as another version may have other defaults."""
    method = (RESAMPLERS | CLASSIFIERS).get(registered_name(part) or "")
    if method is None or method.extra or not bibliography.is_class_of(method, part.class_path):
        return {}
    library = _DISTRIBUTIONS.get(method.library, method.library)
    if versions.get(library) != (__version__ if library == "imbbench" else metadata.version(library)):
        return {}
    parameters = inspect.signature(method.load()).parameters.values()
    return {each.name: each.default for each in parameters if each.name in _TELLING_DEFAULTS and each.default}


def _value(value: Any) -> str:
    match value:
        case {"class": str(path), "params": dict(params)}:
            inner = ", ".join(f"{key}={_value(each)}" for key, each in params.items())
            return f"{path.rpartition('.')[2]}({inner})"
        case dict():
            return "{" + ", ".join(f"{key}: {_value(each)}" for key, each in value.items()) + "}"
        case list() | tuple():
            return f"({', '.join(map(_value, value))})"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _search_space(space: list[Any] | dict[str, list[float]]) -> str:
    if isinstance(space, list):
        return f"over {{{', '.join(map(_value, space))}}}"
    ((kind, (low, high)),) = space.items()
    numbers = "the integers in " if kind.endswith("int") else ""
    scale = " on a log scale" if kind.startswith("log") else ""
    return f"over {numbers}[{_value(low)}, {_value(high)}]{scale}"
