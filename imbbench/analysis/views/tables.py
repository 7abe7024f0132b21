"""The tables of scores: the methods' means, and each dataset's scores, laid out to suit the experiment's size."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.analysis.document import Block, Entry, Score, Table, best_marked, interval, paragraph, score
from imbbench.analysis.stats import cells
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views import words
from imbbench.analysis.views.caveats import left_out, missing_cells
from imbbench.results.experiment import Experiment, Pair, cell_name

# Up to this many datasets get a table each. More get a table for each metric.
_FEW_DATASETS = 6
_FEW_RESAMPLERS = 3
_MEAN_RISK = "mean_risk"
_PREVALENCE_DEFINED = (
    "Mean risk is the mean predicted probability of the positive class. A calibrated model's is near the "
    "prevalence, which is that class's share of the test rows."
)

Run = tuple[Pair, str]
"""A method, and the protocol that it ran under."""


def runs_of(results: Experiment, protocols: Sequence[str]) -> list[Run]:
    """Each method under each protocol; an unresampled method once."""
    return [
        (each, protocol)
        for each in results.methods
        for protocol in (protocols if each.resamples else [terms.IN_FOLD])
    ]


def run_labels(runs: Sequence[Run]) -> dict[str, list[Entry]]:
    """The columns that name them. The protocol is left out if none leaks."""
    columns: dict[str, list[Entry]] = {"method": [str(method) for method, _ in runs]}
    if any(protocol == terms.BEFORE_SPLIT for _, protocol in runs):
        columns["protocol"] = [terms.PROTOCOL_TITLES[protocol] for _, protocol in runs]
    return columns


def by_columns(
    title: str, columns: Sequence[tuple[str, Sequence[Entry]]], n_labels: int = 1, caption: str = ""
) -> Table:
    header, entries = zip(*columns, strict=True)
    return Table(
        title, list(header), [list(row) for row in zip(*entries, strict=True)], n_labels, caption=caption
    )


def _marked(entries: Sequence[Score], runs: Sequence[Run], direction: int) -> list[Score]:
    """The best within each protocol."""
    marked = dict(enumerate(entries))
    for protocol in terms.PROTOCOLS:
        rivals = [position for position, run in enumerate(runs) if run[1] == protocol]
        best = best_marked(
            [entries[i] for i in rivals], direction, "best" if protocol == terms.IN_FOLD else "best-leaking"
        )
        marked.update(zip(rivals, best, strict=True))
    return list(marked.values())


def _means(scores: Scores, runs: Sequence[Run]) -> list[Score]:
    spec = words.value_format(scores.results, scores.metric)
    means = [score(scores.mean(method).estimate, spec=spec) for method, _ in runs]
    return _marked(means, runs, scores.direction)


def _prevalence(scores: Scores, run: Run, dataset: str | None = None) -> Score:
    """On the dataset, or as a mean over the votes."""
    names = [dataset] if dataset else scores.datasets
    shares = pd.DataFrame(
        [cells.prevalence(scores.results, cell_name(name, run[1], run[0])) for name in names], names
    )
    return score(float(scores.over_votes(shares).to_numpy().mean()))


def means_table(scores: Scores, metrics: Sequence[str], most: int | None = None) -> Table:
    """The methods, best first by the metric of `scores`."""
    results, spec = scores.results, words.value_format(scores.results, scores.metric)
    runs = [(method, scores.protocol if method.resamples else terms.IN_FOLD) for method in scores.means]
    columns: list[tuple[str, Sequence[Entry]]] = [
        ("method", [each.title(scores.protocol) for each in scores.means])
    ]
    for metric in dict.fromkeys([scores.metric, *metrics]):
        columns.append((results.metrics[metric].title, _means(scores.by(metric), runs)))
        if metric == scores.metric and any(
            ends := [interval(low, high, spec) for _, low, high in scores.means.values()]
        ):
            columns.append(("95% interval", ends))
        if metric == _MEAN_RISK and not words.multi_class(results):
            columns.append(("Prevalence", [_prevalence(scores, run) for run in runs]))
    title = f"Means {words.over_what(scores)}{words.protocol_suffix(scores)}"
    title += ", from confusion counts summed in each repeat" if scores.pooled else ""
    title += f" (the first {most} of {len(runs)} methods)" if most and most < len(runs) else ""
    notes = [
        f"The scores come from {words.describe_design(results)}.",
        *(
            words.votes_text(scores),
            words.interval_basis(scores),
            words.multi_class_caption(results, metrics),
        ),
        *(left_out(scores.by(metric)) for metric in metrics),
        terms.PROTOCOLS_DEFINED if words.has_leaking_cells(results) else "",
    ]
    return by_columns(title, [(name, entries[:most]) for name, entries in columns], caption=" ".join(notes))


def score_tables(scores: Scores, metrics: Sequence[str], protocols: Sequence[str]) -> list[Block]:
    """A paragraph on how to read them, each dataset's scores, and why any cell has no number."""
    tables = ScoreTables(scores, metrics, protocols)
    return [
        *paragraph(tables.notes()),
        *tables.tables(),
        *missing_cells(scores.all_levels, metrics, protocols),
    ]


@dataclass
class ScoreTables:
    scores: Scores
    metrics: Sequence[str]
    protocols: Sequence[str]

    @property
    def results(self) -> Experiment:
        return self.scores.results

    @cached_property
    def runs(self) -> list[Run]:
        return runs_of(self.results, self.protocols)

    @cached_property
    def leaks(self) -> bool:
        return any(protocol == terms.BEFORE_SPLIT for _, protocol in self.runs)

    @cached_property
    def _formats(self) -> Mapping[str, str]:
        return {metric: words.value_format(self.results, metric) for metric in self.metrics}

    def notes(self, dataset: str | None = None, has_spreads: bool = True) -> str:
        results, names = self.results, [dataset] if dataset else list(self.results.datasets)
        has_test_file = [results.datasets[name].split == "test-file" for name in names]
        sentences = []
        if any(has_test_file) and has_spreads:
            sentences.append(
                "A score on a test file is followed by its 95% interval, which comes from drawing the test rows "
                "again at random (the bootstrap)."
            )
        if self.scores.pooled:
            sentences.append(
                "The confusion counts are summed in each repeat, and ± is the standard deviation over repeats."
            )
            if by_fold := [
                results.metrics[m].title for m in self.metrics if not results.metrics[m].of_counts
            ]:
                sentences.append(f"For {terms.joined(by_fold)}, the mean and ± are still over folds.")
        elif has_spreads and not all(has_test_file):
            sentences.append("A dataset's score is the mean over its splits, ± the standard deviation.")
        sentences.append(words.multi_class_caption(results, self.metrics, names))
        if _MEAN_RISK in self.metrics and not words.is_all_multi_class(results, names):
            sentences.append(_PREVALENCE_DEFINED)
        if self.leaks:
            sentences.append(terms.PROTOCOLS_DEFINED)
            sentences.append(
                "It also changes the test rows' class ratio, so AUC is the fair measure of the leak."
            )
        return " ".join(filter(None, sentences))

    def _caption(self, dataset: str | None = None, has_spreads: bool = True) -> str:
        design = words.describe_design(self.results, [dataset] if dataset else None)
        return f"The scores come from {design}. {self.notes(dataset, has_spreads)}"

    def tables(self, first_number: int | None = None) -> list[Table]:
        """`first_number` numbers them as a paper does."""
        if len(self.results.datasets) > _FEW_DATASETS:
            return list(self._metric_tables())
        tables = [*map(self._dataset_table, self.results.datasets), *self._gain_tables()]
        if first_number is None:
            return tables
        return [replace(table, number=number) for number, table in enumerate(tables, first_number)]

    def _entries(self, dataset: str, runs: Sequence[Run], metric: str) -> list[Score]:
        entries, spec = [], self._formats[metric]
        for method, protocol in runs:
            cell = cell_name(dataset, protocol, method)
            mean, std, _ = cells.estimate(self.results, cell, metric, self.scores.pooled)
            ends = (
                ""
                if math.isnan(mean)
                else interval(*cells.bootstrap_interval(self.results, cell, metric), spec)
            )
            entries.append(replace(score(mean, std, spec=spec), interval=ends))
        return _marked(entries, runs, self.results.metrics[metric].direction)

    def _dataset_table(self, dataset: str) -> Table:
        labels = run_labels(self.runs)
        columns: list[tuple[str, Sequence[Entry]]] = [*labels.items()]
        for metric in self.metrics:
            columns.append((self.results.metrics[metric].title, self._entries(dataset, self.runs, metric)))
            if metric == _MEAN_RISK and not words.multi_class(self.results, [dataset]):
                columns.append(("Prevalence", [_prevalence(self.scores, run, dataset) for run in self.runs]))
        title = words.dataset_title(self.results.datasets[dataset])
        return by_columns(title, columns, len(labels), self._caption(dataset))

    def _metric_tables(self) -> Iterator[Table]:
        for metric in (metric for metric in self.metrics if metric in self.results.run.metrics):
            for protocol in terms.PROTOCOLS:
                if runs := [run for run in self.runs if run[1] == protocol]:
                    yield self._metric_table(self.scores.by(metric, protocol), runs)

    def _metric_table(self, scores: Scores, runs: list[Run]) -> Table:
        shares: dict[str, Run] = {}
        if scores.metric == _MEAN_RISK and not words.is_all_multi_class(self.results):
            # In-fold, all methods share their test rows. Before-split, each resampler makes its own.
            own_rows = scores.protocol == terms.BEFORE_SPLIT
            shares = {"Prevalence" + (f" after {run[0].resampler}" if own_rows else ""): run for run in runs}
        named = {name: self._entries(name, runs, scores.metric) for name in self.results.datasets}
        rows: list[list[Entry]] = [
            [
                name or f"mean {words.over_what(scores)}",
                *entries,
                *(_prevalence(scores, run, name) for run in shares.values()),
            ]
            for name, entries in [*named.items(), (None, _means(scores, runs))]
        ]
        title = scores.title + (words.protocol_suffix(scores) if self.leaks else "")
        header = ["dataset", *(str(method) for method, _ in runs), *shares]
        caption = f"{self._caption()} {words.votes_text(scores)} {left_out(scores)}"
        return Table(title, header, rows, n_totals=1, caption=caption)

    def _gain_tables(self) -> list[Table]:
        """None for many resamplers, or for a comparison, which tests its gains."""
        results = self.results
        resamplers = [label for label in results.run.resamplers if cells.matched_pairs(results, label)]
        metrics = [metric for metric in self.metrics if results.metrics[metric].direction]
        if len(resamplers) > _FEW_RESAMPLERS or not metrics or results.run.kind == "comparison":
            return []
        return [self._gain_table(resampler, metrics) for resampler in resamplers]

    def _gain_table(self, resampler: str, metrics: list[str]) -> Table:
        results, names, pooled = self.results, list(self.results.datasets), self.scores.pooled
        gains = {
            protocol: pd.DataFrame(
                [
                    [cells.resampler_gain(results, name, protocol, resampler, m, pooled) for m in metrics]
                    for name in names
                ],
                names,
            )
            for protocol in self.protocols
        }
        named = [
            (name, protocol, np.array(frame.loc[name])) for name in names for protocol, frame in gains.items()
        ]
        totals = [
            ("mean", protocol, self.scores.over_votes(frame).to_numpy().mean(axis=0))
            for protocol, frame in gains.items()
            if names[1:]
        ]
        labels = ["dataset", "protocol"][: 1 + self.leaks]
        rows: list[list[Entry]] = [
            [
                *[name, terms.PROTOCOL_TITLES[protocol]][: len(labels)],
                *(score(gain, spec="+.2f") for gain in values),
            ]
            for name, protocol, values in named + totals
        ]
        classifiers = terms.counted(len(cells.matched_pairs(results, resampler)), "classifier")
        title = f"Gain of {resampler} over no resampling, in % of the mean over {classifiers}"
        if losses := [results.metrics[m].title for m in metrics if results.metrics[m].direction < 0]:
            title += f" (for {terms.joined(losses)}, a rise is worse)"
        header = [*labels, *(results.metrics[metric].title for metric in metrics)]
        return Table(title, header, rows, len(labels), len(totals), self._caption(has_spreads=False))
