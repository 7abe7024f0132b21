"""The set-up, in prose. Every sentence rests on what the run stored."""

import re
from collections.abc import Iterator

from imbbench import terms
from imbbench.analysis.design import describe_design
from imbbench.analysis.paper.marks import LEVEL, dataset_tests
from imbbench.analysis.paper.methods_text import methods_sentences
from imbbench.analysis.paper.study import Study, names
from imbbench.analysis.render.latex_text import breakable
from imbbench.data.sources.catalogue import catalogue

_SCALINGS = {"standard": "standardised", "minmax": "scaled to $[0, 1]$", "none": "left unscaled"}
_METRIC_NAMES = {
    "acc": "accuracy (Acc)",
    "auc": "the area under the ROC curve (AUC)",
    "f1": "the F1 score",
    "f2": "the F2 score",
    "gmean": "the geometric mean of the classes' recalls (G-mean)",
    "bacc": "balanced accuracy (BAcc)",
    "mcc": "the Matthews correlation coefficient (MCC)",
    "ap": "average precision (AP)",
    "fpr": "the false positive rate (FPR)",
    "brier": "the Brier score",
    "cost": "the mean cost of a test row",
    "log_loss": "the log loss",
    **{name: name for name in ("precision", "recall", "specificity")},
}
_MACRO_MEANS = ("f1", "f2", "precision", "recall", "specificity", "fpr", "ap")
_LIBRARY_SOURCES = {
    "scikit-learn": "pedregosa2011scikit",
    "imbalanced-learn": "lemaitre2017imbalanced",
    "optuna": "akiba2019optuna",
}


def setup_text(study: Study) -> str:
    paragraphs = {
        "Data": _data(study),
        "Methods": methods_sentences(study),
        "Protocol": [*_protocol(study), *_seeds(study)],
        "Evaluation": [*_metrics(study), *_statistics(study)],
        "Software": _software(study),
    }
    texts = {title: "\n".join(sentences) for title, sentences in paragraphs.items()}
    return "\n\n".join(f"\\paragraph{{{title}.}}\n{text}" for title, text in texts.items() if text)


def _data(study: Study) -> Iterator[str]:
    results, cite = study.results, study.bibliography.cite
    datasets = results.run.datasets
    n, n_run = len(datasets), len((results.whole or results).datasets)
    rows = _span([f"{count:,}" for count in sorted(each.rows for each in datasets)])
    ratios = sorted(max(each.class_sizes) / min(each.class_sizes) for each in datasets)
    classes = _span([str(count) for count in sorted(len(each.classes) for each in datasets)])
    yield (
        f"We use {terms.counted(n, 'dataset')} with {'two' if classes == '2' else classes} classes, {rows} rows and "
        f"{'an imbalance ratio' if n == 1 else 'imbalance ratios'} of {_span([f'{r:,.1f}' for r in ratios])} "
        r"(Table~\ref{tab:datasets})."
    )
    if n < n_run:
        yield f"{'It was' if n == 1 else 'They were'} selected from the {n_run} datasets that were run."
    credits = [catalogue()[each.bundled].credit for each in datasets if each.bundled in catalogue()]
    origins = []
    if n_uci := sum("UCI" in credit for credit in credits):
        origins.append(f"{_share(n_uci, n)} from the UCI repository{cite('kelly-uci')}")
    if n_keel := sum("KEEL" in credit for credit in credits):
        share = "" if n_keel == n_uci == n else f"{_share(n_keel, n)} "
        origins.append(f"{share}in the form prepared by KEEL{cite('alcala2011keel')}")
    if origins:
        yield f"We take {', '.join(origins)}."
    if n_made := sum(bool(each.synthetic) for each in datasets):
        yield f"We generated {_share(n_made, n)} from two Gaussian classes."
    entries = (results.run.config.model_extra or {}).get("datasets", [])
    for key, value, change in (
        ("duplicates", "drop", "Repeated rows were removed from"),
        ("rare_classes", "drop", "Classes with too few rows to split were removed from"),
        ("rare_classes", "merge", "Classes with too few rows to split were merged in"),
    ):
        if n_changed := sum(entry.get(key) == value for entry in entries):
            yield f"{change} {'the data' if n_changed == len(entries) else 'some of the data'}, if there were any."


def _span(ascending: list[str]) -> str:
    return ascending[0] if ascending[0] == ascending[-1] else f"{ascending[0]} to {ascending[-1]}"


def _share(count: int, total: int) -> str:
    if count == total:
        return "it" if total == 1 else "all of them"
    return f"{count} of them"


def _protocol(study: Study) -> Iterator[str]:
    config = study.results.run.config
    extra = config.model_extra or {}
    design = re.sub(r"(?<!\w)'(.+?)'(?!\w)", r"“\1”", describe_design(study.results))
    yield f"The scores come from {breakable(design)}."
    gaps = {
        "fill": "Missing values, if any, are filled with the median or the most frequent category",
        "indicate": "Missing values, if any, are filled with the median or the most frequent category and flagged",
        "none": "Missing values are not filled",
    }[extra.get("impute", "fill")]
    yield f"{gaps}. Numeric features are {_SCALINGS[config.scale]}, and any nominal ones are one-hot encoded."
    if most := extra.get("max_categories"):
        yield f"A nominal feature with more than {most} categories is target-encoded instead."
    if study.leaks:
        yield (
            r"\textbf{Preprocessing and resampling are applied to all rows before they are split. This leaks "
            "information about the test rows into training, so these scores are no estimate of performance on "
            "new data.} A method without a resampler is evaluated on the original rows, without this leak."
        )
    elif study.resamplers:
        yield (
            "Preprocessing and resampling use only the training rows of each split. Test rows are never "
            "resampled, and all methods share the same splits."
        )
    else:
        yield "Preprocessing uses only the training rows of each split, and all methods share the same splits."


def _seeds(study: Study) -> Iterator[str]:
    own = [label for label, part in study.parts if {"random_state", "seed", "random_seed"} & set(part.params)]
    exception = f", except where the parameters of {names(own)} fix another" if own else ""
    yield (
        "The seeds of any random splits and of the methods are derived from the master seed "
        f"{study.results.run.config.seed}{exception}."
    )


def _metrics(study: Study) -> Iterator[str]:
    results = study.results
    titles = {metric: breakable(results.metrics[metric].title) for metric in study.contests}
    yield f"We report {terms.joined(_METRIC_NAMES.get(metric, title) for metric, title in titles.items())}."
    if "cost" in titles and results.costs:
        (_, fp), (fn, _) = results.costs
        yield f"With two classes, a false negative costs {fn:g} and a false positive {fp:g}."
    binary = [each for each in results.run.datasets if len(each.classes) == 2]
    has_more_classes = len(binary) < len(results.datasets)
    if binary and all(each.positives == min(each.class_sizes) for each in binary):
        yield f"{'With two classes, the' if has_more_classes else 'The'} minority class is the positive one."
    if has_more_classes:
        if macro := [title for metric, title in titles.items() if metric in _MACRO_MEANS]:
            yield f"With more than two classes, we average {terms.joined(macro)} over the classes."
        if "auc" in titles:
            yield (
                "The AUC of more than two classes is the mean over all pairs of "
                f"classes{study.bibliography.cite('hand2001simple')}."
            )


def _statistics(study: Study) -> Iterator[str]:
    cite, control = study.bibliography.cite, breakable(study.control)
    if not study.has_one_dataset:
        yield (
            f"Following Dem\\v{{s}}ar{cite('demsar2006statistical')}, we compare {control} with each rival over the "
            f"{study.unit}s by the two-sided Wilcoxon signed-rank test{cite('wilcoxon1945individual')}."
        )
    elif tests := dataset_tests(study):
        source = cite("nadeau2003inference") if "t$-test" in tests else ""
        yield f"We compare {control} with each rival by {tests}{source}."
    else:
        yield "A single split allows no significance test."
        return
    scope = " for each metric" if len(study.contests) > 1 else ""
    if len(study.classifiers) > 1 and study.all_contests[0].family.classifier:
        scope += " and classifier" if scope else " for each classifier"
    yield (
        f"Holm's procedure{cite('holm1979simple')} adjusts the $p$-values{scope}, and the significance level is "
        f"{LEVEL}."
    )
    if not study.has_one_dataset and (tests := dataset_tests(study)):
        source = cite("nadeau2003inference") if "t$-test" in tests else ""
        yield f"On single datasets we use {tests}{source}, without adjustment."
    for test in list(study.bayes.values())[:1]:
        yield (
            f"We also give the {test.test_title}{cite('benavoli2017time')}, in which differences within "
            f"{test.rope:g} count as practically equivalent."
        )
    if study.by_source:
        yield "For ranks and tests, datasets that were cut from one source are averaged, so that it counts once."
    elif warning := study.all_contests[0].comparison.shared_sources:
        yield breakable(warning)


def _software(study: Study) -> Iterator[str]:
    versions = [
        breakable(f"{'Python' if name == 'python' else name} {version}")
        + (study.bibliography.cite(_LIBRARY_SOURCES[name]) if name in _LIBRARY_SOURCES else "")
        for name, version in study.results.run.versions.items()
    ]
    if versions:
        yield f"The experiments were run with {terms.joined(versions)}."
