"""Puts the methods of several experiments side by side, if they were scored on the same rows and splits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.errors import InputError
from imbbench.results import files
from imbbench.results.experiment import Experiment, Share, cell_name
from imbbench.results.record import JoinedRun, Pair, StoredDataset, StoredMethod, StoredRun
from imbbench.results.roles import assign_roles
from imbbench.results.tables import stacked

Runs = tuple[StoredRun, StoredRun]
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
        yield from (f"on {name}, {each}" for each in _dataset_differences(runs, ours[name], theirs[name]))
    if not _shared_protocols(first, second):
        yield f"one resamples {terms.IN_FOLD} and the other {terms.BEFORE_SPLIT}"
    for name, metric in first.metrics.items():
        if metric.entry != second.metrics.get(name, metric).entry:
            yield f"two different metrics are called '{name}'"


def _dataset_differences(runs: Runs, first: StoredDataset, second: StoredDataset) -> Iterator[str]:
    if first.sha256 != second.sha256:
        yield next(
            _unlike(runs, first, second, _ROW_FACTS), "the rows differ in their values, labels or order"
        )
    yield from _unlike(runs, first, second, _SPLIT_FACTS)
    if len({first.splits_sha256, second.splits_sha256} - {None}) > 1:
        yield "the splits hold different rows"


def preparation_differences(first: StoredRun, second: StoredRun) -> Iterator[str]:
    return _unlike((first, second), first.config, second.config, _PREPARATION)


def _unlike(runs: Runs, first: object, second: object, facts: dict[str, str]) -> Iterator[str]:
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
            shared = first.datasets.keys() & other.datasets.keys()
            narrow = (
                ", or choose datasets that both have with --dataset"
                if shared and reason.startswith("only")
                else ""
            )
            raise InputError(
                f"{first.folder} and {other.folder} cannot be joined: {reason}. Give them one at a time{narrow}. "
                f"To score methods on the very rows and splits of one, put `against: {first.folder}` in their config."
            )
    if not others:
        return first
    joined = reduce(lambda ours, theirs: with_rivals(ours, theirs, keep_both=True), experiments)
    name = " + ".join(dict.fromkeys(each.name for each in experiments))
    config = joined.run.config.model_copy(update={"name": name, "first_table": None})
    return replace(joined, run=joined.run.model_copy(update={"config": config, "based_on": None}))


def with_rivals(
    own: Experiment, stored: Experiment, keep_both: bool = False, place: str | None = None
) -> Experiment:
    """`own`, and beside its methods those of `stored`, which must have the same rows and splits.

    A method that both have is listed once, with the scores of `own`, unless `keep_both` and its scores differ.
    """
    labels = _labels(own, stored, keep_both)
    renamed = {pair: Pair(labels[0][pair.resampler], labels[1][pair.classifier]) for pair in stored.methods}
    share = Share(stored, {pair: name for pair, name in renamed.items() if name not in own.roles})
    run = _joined_record(own, share, labels, place)
    joined = replace(own, run=run, shares=(*own.shares, share))
    scores = stacked([own.scores, share.of(stored.scores)])
    is_planned = pd.MultiIndex.from_frame(scores[files.CELL]).isin(list(joined.planned_cells))
    return replace(joined, scores=scores[is_planned].reset_index(drop=True))


def _labels(own: Experiment, stored: Experiment, keep_both: bool) -> list[dict[str, str]]:
    """For the resamplers and the classifiers of `stored`, the label that each takes beside those of `own`."""
    shared = [pair for pair in stored.methods if keep_both and pair in own.roles]
    unlike = [pair for pair in shared if not _has_same_scores(own, stored, pair)]
    classifiers = {pair.classifier for pair in unlike if not pair.resamples}
    resamplers = {pair.resampler for pair in unlike if pair.classifier not in classifiers}

    def relabelled(
        ours: dict[str, StoredMethod], theirs: dict[str, StoredMethod], clashing: set[str]
    ) -> dict[str, str]:
        labels = {}
        for label, part in theirs.items():
            clashes = label in clashing or _definition(part) != _definition(ours.get(label, part))
            others = (f"{label} ({stored.name}{f' {number}' if number > 1 else ''})" for number in count(1))
            labels[label] = next(each for each in others if each not in ours | theirs) if clashes else label
        return labels

    return [
        relabelled(own.run.resamplers, stored.run.resamplers, resamplers),
        relabelled(own.run.classifiers, stored.run.classifiers, classifiers),
    ]


def _definition(part: StoredMethod) -> tuple[Any, ...]:
    tuning = (part.tune, part.trials, part.tune_metric) if part.tune else None
    return part.class_path, part.params, tuning, part.threshold, part.calibrate, part.decompose == "ovr"


def _has_same_scores(own: Experiment, stored: Experiment, method: Pair) -> bool:
    metrics = own.run.metrics.keys() & stored.run.metrics.keys()
    protocols = _shared_protocols(own.run, stored.run)
    cells = {cell_name(dataset, protocol, method) for dataset in own.datasets for protocol in protocols}
    return all(
        np.allclose(
            own.values(cell, metric), stored.values(cell, metric), rtol=1e-12, atol=1e-12, equal_nan=True
        )
        for cell in cells
        for metric in metrics
    )


def _joined_record(
    own: Experiment, share: Share, labels: list[dict[str, str]], place: str | None
) -> StoredRun:
    ours, theirs = own.run, share.results.run
    parts = [dict(ours.resamplers), dict(ours.classifiers)]
    for pair in share.names:
        for role, stored in enumerate((theirs.resamplers, theirs.classifiers)):
            part, label = stored[pair[role]], labels[role][pair[role]]
            family = labels[role].get(part.family, part.family)
            parts[role].setdefault(label, part.model_copy(update={"family": family}))
    # The runs that `theirs` was itself joined with follow it.
    position = len(ours.joined)
    fitted_in = {each.pair: each.fitted_in for each in ours.methods}
    for pair, name in share.names.items():
        earlier = share.results.roles[pair].fitted_in
        fitted_in[name] = position if earlier is None else position + 1 + earlier
    methods = assign_roles(list(fitted_in), parts[0], parts[1])
    joined = JoinedRun(name=theirs.config.name, place=place, machine=theirs.machine, versions=theirs.versions)
    notes = dict.fromkeys(filter(None, [ours.config.note, _preparation_note(ours, theirs)]))
    config = ours.config.model_copy(
        update={"protocols": _shared_protocols(ours, theirs), "note": " ".join(notes)}
    )
    return ours.model_copy(
        update={
            "kind": "run",
            "goal": None,
            "config": config,
            "metrics": ours.metrics | theirs.metrics,
            "resamplers": parts[0],
            "classifiers": parts[1],
            "methods": [each.model_copy(update={"fitted_in": fitted_in[each.pair]}) for each in methods],
            "joined": [*ours.joined, joined, *theirs.joined],
        }
    )


def _preparation_note(ours: StoredRun, theirs: StoredRun) -> str:
    unlike = "; ".join(preparation_differences(ours, theirs))
    return unlike and f"The methods were not all prepared alike: {unlike}."
