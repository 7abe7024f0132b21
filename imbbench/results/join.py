"""Puts the methods of several experiments side by side, if they were scored on the same rows and splits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.errors import InputError
from imbbench.results import files
from imbbench.results.experiment import Experiment, cell_name
from imbbench.results.record import JoinedRun, Pair, StoredMethod, StoredRun
from imbbench.results.roles import assign_roles

Labels = dict[str, dict[str, str]]
"""For resamplers and for classifiers, the label that each takes beside those of other results."""

_PREPARATION = {key: f"`{key}`" for key in ("scale", "impute", "max_categories")}
# What can make two datasets' rows differ, the likeliest cause first.
_ROW_FACTS = {
    "sample": "`sample`",
    "positive": "the positive class",
    "groups": "`groups`",
    "time": "`time`",
    "copies": "`duplicates`",
    "rows": "the number of rows",
    "features": "the number of features",
}
_SPLIT_FACTS = {
    "split": "the kind of split",
    "folds": "the number of folds",
    "repeats": "the number of repeats",
    "holdout": "the share that is held out",
    "costs": "`costs`",
}


def difference(first: Experiment, second: Experiment) -> str:
    """Why their scores cannot be compared, or an empty string if they can."""
    return next(differences(first.run, second.run), "")


def differences(first: StoredRun, second: StoredRun) -> Iterator[str]:
    ours, theirs = ({each.name: each for each in run.datasets} for run in (first, second))
    runs = first, second
    yield from _unlike(runs, first.config, second.config, {"vary": "`vary`", "seed": "the seed"})
    for run, own, other in ((first, ours, theirs), (second, theirs, ours)):
        if alone := [name for name in own if name not in other]:
            yield f"only {run.config.name} has the {'datasets' if alone[1:] else 'dataset'} {terms.listed(alone, 3)}"
    for name in (name for name in ours if name in theirs):
        one, two, prefix = ours[name], theirs[name], f"on {name}, "
        if one.sha256 != two.sha256:
            unexplained = "the rows differ in their values, labels or order"
            yield prefix + next(_unlike(runs, one, two, _ROW_FACTS), unexplained)
        yield from (prefix + each for each in _unlike(runs, one, two, _SPLIT_FACTS))
        if len({one.splits_sha256, two.splits_sha256} - {None}) > 1:
            yield prefix + "the splits hold different rows"
    if not _shared_protocols(first, second):
        yield f"one resamples {terms.IN_FOLD} and the other {terms.BEFORE_SPLIT}"
    for name, metric in first.metrics.items():
        if metric.entry != second.metrics.get(name, metric).entry:
            yield f"two different metrics are called '{name}'"


def preparation_differences(first: StoredRun, second: StoredRun) -> Iterator[str]:
    return _unlike((first, second), first.config, second.config, _PREPARATION)


def _unlike(runs: Sequence[StoredRun], first: object, second: object, facts: dict[str, str]) -> Iterator[str]:
    names = [run.config.name for run in runs]
    names = names if names[0] != names[1] else ["the first", "the second"]
    for key, words in facts.items():
        values = [getattr(each, key) for each in (first, second)]
        if values[0] != values[1]:
            ours, theirs = ("unset" if value in (None, {}) else value for value in values)
            yield f"{words} is {ours} in {names[0]} and {theirs} in {names[1]}"


def _shared_protocols(*runs: StoredRun) -> list[str]:
    """A method without a resampler serves both."""
    resampling = [run for run in runs if any(each.pair.resamples for each in run.methods)] or runs[:1]
    return [each for each in terms.PROTOCOLS if all(each in run.config.protocols for run in resampling)]


def join(experiments: Sequence[Experiment]) -> Experiment:
    """One experiment with the methods of all. Where a label means two things, the later one's is renamed."""
    first, *others = experiments
    for other in others:
        if reason := difference(first, other):
            can_narrow = reason.startswith("only") and first.datasets.keys() & other.datasets.keys()
            narrow = ", or choose datasets that both have with --dataset" if can_narrow else ""
            raise InputError(
                f"{first.folder} and {other.folder} cannot be joined: {reason}. Give them one at a time{narrow}. "
                f"To score methods on the very rows and splits of one, put `against: {first.folder}` in their config."
            )
    if not others:
        return first
    joined = reduce(partial(with_rivals, keep_both=True), experiments)
    name = " + ".join(dict.fromkeys(each.name for each in experiments))
    return replace(joined, run=joined.run.changed({"name": name, "first_table": None}, based_on=None))


def with_rivals(
    own: Experiment, stored: Experiment, keep_both: bool = False, place: str | None = None
) -> Experiment:
    """`own`, and beside its methods those of `stored`, which must have the same rows and splits.

    A method that both have is listed once, with the scores of `own`, unless `keep_both` and its scores differ.
    """
    labels = _labels(own, stored, keep_both)
    new = [pair for pair in stored.methods if _relabelled(pair, labels) not in own.roles]
    rivals = stored.only(stored.datasets, new)
    run = _joined_record(own.run, rivals.run, labels, place)
    joined = replace(own, run=run, read_table=partial(_stacked, own, rivals, labels))
    return replace(joined, scores=joined.table(files.SCORES).reset_index(drop=True))


def _stacked(own: Experiment, rivals: Experiment, labels: Labels, name: str) -> pd.DataFrame:
    """The rows that both have in the table of that name."""
    ours, theirs = (each.scores if name == files.SCORES else each.table(name) for each in (own, rivals))
    theirs = theirs.assign(**{role: theirs[role].astype(str).map(labels[role]) for role in labels})
    table = pd.concat([each for each in (ours, theirs) if len(each)] or [ours], ignore_index=True)
    table = table.reindex(columns=ours.columns.union(theirs.columns, sort=False))
    return table.astype({column: "category" for column in files.TEXTS if column in table})


def _labels(own: Experiment, stored: Experiment, keep_both: bool) -> Labels:
    shared = [pair for pair in stored.methods if keep_both and pair in own.roles]
    unlike = [pair for pair in shared if not _has_same_scores(own, stored, pair)]
    classifiers = {pair.classifier for pair in unlike if not pair.resamples}
    resamplers = {pair.resampler for pair in unlike if pair.classifier not in classifiers}
    labels: Labels = {"resampler": {}, "classifier": {}}
    for role, clashing in zip(labels, (resamplers, classifiers), strict=True):
        ours, theirs = own.run.parts(role), stored.run.parts(role)
        for label, part in theirs.items():
            clashes = label in clashing or _definition(part) != _definition(ours.get(label, part))
            others = (f"{label} ({stored.name}{f' {number}' if number > 1 else ''})" for number in count(1))
            labels[role][label] = (
                next(name for name in others if name not in ours | theirs) if clashes else label
            )
    return labels


def _relabelled(pair: Pair, labels: Labels) -> Pair:
    return Pair(labels["resampler"][pair.resampler], labels["classifier"][pair.classifier])


def _definition(part: StoredMethod) -> tuple[Any, ...]:
    tuning = (part.tune, part.trials, part.tune_metric) if part.tune else None
    fitting = part.early_stopping, part.categories, part.decompose == "ovr"
    return part.class_path, part.params, tuning, part.threshold, part.calibrate, fitting


def _has_same_scores(own: Experiment, stored: Experiment, method: Pair) -> bool:
    metrics = own.run.metrics.keys() & stored.run.metrics.keys()
    protocols = _shared_protocols(own.run, stored.run)
    cells = {cell_name(dataset, protocol, method) for dataset in own.datasets for protocol in protocols}
    pairs = ((own.values(cell, name), stored.values(cell, name)) for cell in cells for name in metrics)
    return all(np.allclose(*pair, rtol=1e-12, atol=1e-12, equal_nan=True) for pair in pairs)


def _joined_record(ours: StoredRun, theirs: StoredRun, labels: Labels, place: str | None) -> StoredRun:
    parts = {role: dict(ours.parts(role)) for role in labels}
    for role, renamed in labels.items():
        for label, part in theirs.parts(role).items():
            family = renamed.get(part.family, part.family)
            parts[role].setdefault(renamed[label], part.model_copy(update={"family": family}))
    fitted_in = {each.pair: each.fitted_in for each in ours.methods}
    for each in theirs.methods:  # The runs that `theirs` was itself joined with follow it.
        offset = 0 if each.fitted_in is None else 1 + each.fitted_in
        fitted_in[_relabelled(each.pair, labels)] = len(ours.joined) + offset
    methods = assign_roles(list(fitted_in), parts["resampler"], parts["classifier"])
    joined = JoinedRun(name=theirs.config.name, place=place, machine=theirs.machine, versions=theirs.versions)
    note, unlike = ours.config.note, "; ".join(preparation_differences(ours, theirs))
    if unlike:
        note = f"{note} The methods were not all prepared alike: {unlike}.".lstrip()
    return ours.changed(
        {"protocols": _shared_protocols(ours, theirs), "note": note},
        kind="run",
        goal=None,
        metrics=ours.metrics | theirs.metrics,
        resamplers=parts["resampler"],
        classifiers=parts["classifier"],
        methods=[each.model_copy(update={"fitted_in": fitted_in[each.pair]}) for each in methods],
        joined=[*ours.joined, joined, *theirs.joined],
    )
