"""The tables of scores: the methods' means, and each dataset's scores, laid out to suit the experiment's size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product

import pandas as pd

from imbbench import terms
from imbbench.analysis import document
from imbbench.analysis.document import Block, Column, Entry, Mark, Score, Table, by_columns, interval, score
from imbbench.analysis.stats import cells
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views import words
from imbbench.analysis.views.caveats import caption, left_out, missing_cells
from imbbench.results.experiment import Experiment, Pair, cell_name

# Up to this many datasets get a table each. More get a table for each metric.
_FEW_DATASETS = 6
_FEW_RESAMPLERS = 3
_MARKS: dict[str, Mark] = {terms.IN_FOLD: "best", terms.BEFORE_SPLIT: "best-leaking"}
_MEAN_RISK = "mean_risk"
_BOOTSTRAP = "A score on a test file has its 95% interval, from drawing its rows again (the bootstrap)."
_POOLED = "The confusion counts are summed in each repeat, and ± is the standard deviation over repeats."
_LEAK_MEASURED = (
    f"{terms.PROTOCOLS_DEFINED} It also changes the test rows' class ratio, so AUC is the fair measure of "
    "the leak."
)
_PREVALENCE_DEFINED = (
    "Mean risk is the mean predicted probability of the positive class. A calibrated model's is near the "
    "prevalence, which is that class's share of the test rows."
)

Run = tuple[Pair, str]
"""A method, and the protocol that it ran under."""


def runs_of(results: Experiment, protocols: Sequence[str]) -> list[Run]:
    """Each method under each protocol; an unresampled method once."""
    return [(m, each) for m in results.methods for each in (protocols if m.resamples else [terms.IN_FOLD])]


def run_labels(runs: Sequence[Run]) -> list[Column]:
    """The columns that name them. The protocol is left out if none leaks."""
    methods, protocols = zip(*runs, strict=True)
    columns = ("method", list(map(str, methods))), ("protocol", [terms.PROTOCOL_TITLES[p] for p in protocols])
    return list(columns if terms.BEFORE_SPLIT in protocols else columns[:1])


def _marked(entries: Sequence[Score], runs: Sequence[Run], direction: int) -> list[Score]:
    """The best within each protocol."""
    marked = dict(enumerate(entries))
    for protocol, mark in _MARKS.items():
        rivals = [position for position, run in enumerate(runs) if run[1] == protocol]
        marked.update(
            zip(rivals, document.best_marked([entries[i] for i in rivals], direction, mark), strict=True)
        )
    return list(marked.values())


def _means(scores: Scores, runs: Sequence[Run]) -> list[Score]:
    return _marked([words.mean_entry(scores, method) for method, _ in runs], runs, scores.direction)


def _prevalence(scores: Scores, run: Run, dataset: str | None = None) -> Score:
    """On the dataset, or as a mean over the votes."""
    names = [dataset] if dataset else scores.datasets
    shares = [cells.prevalence(scores.results, cell_name(name, run[1], run[0])) for name in names]
    return score(scores.over_votes(pd.DataFrame(shares, names)).to_numpy().mean())


def means_table(scores: Scores, metrics: Sequence[str], most: int | None = None) -> Table:
    """The methods, best first by the metric of `scores`."""
    results, spec = scores.results, words.value_format(scores.results, scores.metric)
    runs = [(method, scores.protocol if method.resamples else terms.IN_FOLD) for method in scores.means]
    ends = [interval(low, high, spec) for _, low, high in scores.means.values()]
    columns: list[Column] = [("method", [words.row_name(scores, method) for method in scores.means])]
    for metric in dict.fromkeys([scores.metric, *metrics]):
        columns.append((results.metrics[metric].title, _means(scores.by(metric), runs)))
        if metric == scores.metric and any(ends):
            columns.append(("95% interval", ends))
        if metric == _MEAN_RISK and not words.multi_class(results):
            columns.append(("Prevalence", [_prevalence(scores, run) for run in runs]))
    title = f"Means {words.over_what(scores)}{words.protocol_suffix(scores)}"
    title += ", from confusion counts summed in each repeat" if scores.pooled else ""
    title += f" (the first {most} of {len(runs)} methods)" if most and most < len(runs) else ""
    notes = caption(scores, words.interval_basis(scores), metrics=metrics)
    return by_columns(title, [(name, entries[:most]) for name, entries in columns], caption=notes)


def score_tables(scores: Scores, metrics: Sequence[str], protocols: Sequence[str]) -> list[Block]:
    """A paragraph on how to read them, each dataset's scores, and why any cell has no number."""
    tables = ScoreTables(scores, metrics, protocols)
    return [
        *document.paragraph(tables.notes()),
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

    def notes(self, dataset: str | None = None, has_spreads: bool = True) -> str:
        results, names = self.results, [dataset] if dataset else list(self.results.datasets)
        has_test_file = [results.datasets[name].split == "test-file" for name in names]
        by_fold = [results.metrics[m].title for m in self.metrics if not results.metrics[m].of_counts]
        sentences = [_BOOTSTRAP if has_spreads and any(has_test_file) else ""]
        if self.scores.pooled:
            sentences.append(_POOLED)
            sentences += (
                [f"For {terms.joined(by_fold)}, the mean and ± are still over folds."] if by_fold else []
            )
        elif has_spreads and not all(has_test_file):
            sentences.append("A dataset's score is the mean over its splits, ± the standard deviation.")
        sentences.append(words.multi_class_caption(results, self.metrics, names))
        if _MEAN_RISK in self.metrics and not words.is_all_multi_class(results, names):
            sentences.append(_PREVALENCE_DEFINED)
        return " ".join(filter(None, [*sentences, _LEAK_MEASURED if self.leaks else ""]))

    def _caption(self, dataset: str | None = None, has_spreads: bool = True) -> str:
        design = words.describe_design(self.results, [dataset] if dataset else None)
        return f"The scores come from {design}. {self.notes(dataset, has_spreads)}"

    def tables(self, first_number: int | None = None) -> list[Table]:
        """`first_number` numbers them as a paper does."""
        if len(self.results.datasets) > _FEW_DATASETS:
            stored = [metric for metric in self.metrics if metric in self.results.run.metrics]
            protocols = [each for each in terms.PROTOCOLS if any(run[1] == each for run in self.runs)]
            return [self._metric_table(self.scores.by(*asked)) for asked in product(stored, protocols)]
        tables = [*map(self._dataset_table, self.results.datasets), *self._gain_tables()]
        if first_number is None:
            return tables
        return [replace(table, number=number) for number, table in enumerate(tables, first_number)]

    def _entries(self, dataset: str, runs: Sequence[Run], metric: str) -> list[Score]:
        entries, spec = [], words.value_format(self.results, metric)
        for method, protocol in runs:
            cell = cell_name(dataset, protocol, method)
            mean, std, _ = cells.estimate(self.results, cell, metric, self.scores.pooled)
            ends = interval(*cells.bootstrap_interval(self.results, cell, metric), spec)
            entries.append(replace(score(mean, std, spec=spec), interval="" if math.isnan(mean) else ends))
        return _marked(entries, runs, self.results.metrics[metric].direction)

    def _dataset_table(self, dataset: str) -> Table:
        labels, columns = run_labels(self.runs), list[Column]()
        for metric in self.metrics:
            columns.append((self.results.metrics[metric].title, self._entries(dataset, self.runs, metric)))
            if metric == _MEAN_RISK and not words.multi_class(self.results, [dataset]):
                columns.append(("Prevalence", [_prevalence(self.scores, run, dataset) for run in self.runs]))
        title = words.dataset_title(self.results.datasets[dataset])
        return by_columns(title, labels + columns, len(labels), self._caption(dataset))

    def _metric_table(self, scores: Scores) -> Table:
        runs, shares = [run for run in self.runs if run[1] == scores.protocol], {}
        if scores.metric == _MEAN_RISK and not words.is_all_multi_class(self.results):
            # In-fold, all methods share their test rows. Before-split, each resampler makes its own.
            own_rows = scores.protocol == terms.BEFORE_SPLIT
            shares = {"Prevalence" + (f" after {run[0].resampler}" if own_rows else ""): run for run in runs}
        rows: list[list[Entry]] = []
        for name in [*self.results.datasets, None]:
            entries = self._entries(name, runs, scores.metric) if name else _means(scores, runs)
            rows.append(
                [
                    self.results.datasets[name].family if name else "mean",
                    *entries,
                    *(_prevalence(scores, run, name) for run in shares.values()),
                ]
            )
        title = scores.title + (words.protocol_suffix(scores) if self.leaks else "")
        header = ["dataset", *(str(method) for method, _ in runs), *shares]
        notes = f"{self._caption()} {words.votes_text(scores)} {left_out(scores)}"
        return Table(title, header, rows, n_totals=1, caption=notes)

    def _gain_tables(self) -> list[Table]:
        """None for many resamplers, or for a comparison, which tests its gains."""
        results = self.results
        resamplers = [label for label in results.run.resamplers if cells.matched_pairs(results, label)]
        metrics = [metric for metric in self.metrics if results.metrics[metric].direction]
        if len(resamplers) > _FEW_RESAMPLERS or not metrics or results.run.kind == "comparison":
            return []
        return [self._gain_table(resampler, metrics) for resampler in resamplers]

    def _gain_table(self, resampler: str, metrics: list[str]) -> Table:
        results, names, labels = (
            self.results,
            list(self.results.datasets),
            ["dataset", "protocol"][: 1 + self.leaks],
        )
        gain, gains = partial(cells.resampler_gain, results, pooled=self.scores.pooled), {}
        for each in self.protocols:
            gains[each] = pd.DataFrame([[gain(d, each, resampler, m) for m in metrics] for d in names], names)
        lines = [(name, each, gains[each].loc[name].to_numpy()) for name, each in product(names, gains)]
        totals = [
            ("mean", each, self.scores.over_votes(gains[each]).to_numpy().mean(axis=0)) for each in gains
        ]
        totals = totals if names[1:] else []
        rows: list[list[Entry]] = []
        for name, protocol, values in lines + totals:
            entries = (score(value, spec="+.2f") for value in values)
            rows.append([*[name, terms.PROTOCOL_TITLES[protocol]][: len(labels)], *entries])
        classifiers = terms.counted(len(cells.matched_pairs(results, resampler)), "classifier")
        title = f"Gain of {resampler} over no resampling, in % of the mean over {classifiers}"
        if losses := [results.metrics[m].title for m in metrics if results.metrics[m].direction < 0]:
            title += f" (for {terms.joined(losses)}, a rise is worse)"
        header = [*labels, *(results.metrics[metric].title for metric in metrics)]
        return Table(title, header, rows, len(labels), len(totals), self._caption(has_spreads=False))
