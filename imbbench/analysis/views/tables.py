"""The tables of scores: the methods' means, those at each level of `vary`, and each dataset's scores."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product

import pandas as pd

from imbbench import terms
from imbbench.analysis import document
from imbbench.analysis.document import Block, Column, Entry, Paragraph, Score, Table, by_columns, score
from imbbench.analysis.stats import cells
from imbbench.analysis.stats.scores import Scores, at_levels
from imbbench.analysis.views import words
from imbbench.analysis.views.caveats import caption, left_out, missing_cells
from imbbench.evaluation.variation import FACTORS
from imbbench.results.experiment import Experiment, Pair, cell_name

# Up to this many datasets get a table each. More get a table for each metric.
_FEW_DATASETS = 6
_FEW_RESAMPLERS = 3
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


def _entries(scores: Scores, runs: Sequence[Run], dataset: str = "") -> list[Score]:
    """Each run's score on the dataset, or else its mean. The best under each protocol is marked."""
    entries = {run: _entry(scores, run, dataset) for run in runs}
    for protocol, mark in document.BEST_UNDER.items():
        rivals = [run for run in runs if run[1] == protocol]
        marked = document.best_marked([entries[run] for run in rivals], scores.direction, mark)
        entries.update(zip(rivals, marked, strict=True))
    return list(entries.values())


def _entry(scores: Scores, run: Run, dataset: str) -> Score:
    if not dataset:
        return words.mean_entry(scores, run[0])
    results, metric, cell = scores.results, scores.metric, cell_name(dataset, run[1], run[0])
    mean, std, _ = cells.estimate(results, cell, metric, scores.pooled)
    spec = words.value_format(results, metric)
    ends = document.interval(*cells.bootstrap_interval(results, cell, metric), spec)
    return replace(score(mean, std, spec=spec), interval="" if math.isnan(mean) else ends)


def _prevalence(scores: Scores, run: Run, dataset: str = "") -> Score:
    """On the dataset, or as a mean over the votes."""
    names = [dataset] if dataset else scores.datasets
    shares = [cells.prevalence(scores.results, cell_name(name, run[1], run[0])) for name in names]
    return score(scores.over_votes(pd.DataFrame(shares, names)).to_numpy().mean())


def _columns(scores: Scores, metrics: Iterable[str], runs: list[Run], dataset: str = "") -> list[Column]:
    """One for each metric. Mean risk has the prevalence beside it."""
    columns, names = list[Column](), [dataset] if dataset else None
    for each in map(scores.by, metrics):
        columns.append((each.title, _entries(each, runs, dataset)))
        if each.metric == _MEAN_RISK and not words.multi_class(scores.results, names):
            columns.append(("Prevalence", [_prevalence(scores, run, dataset) for run in runs]))
    return columns


def means_table(scores: Scores, metrics: Sequence[str], most: int | None = None) -> Table:
    """The methods, best first by the metric of `scores`."""
    spec = words.value_format(scores.results, scores.metric)
    runs = [(method, scores.protocol if method.resamples else terms.IN_FOLD) for method in scores.means]
    names = ("method", [words.row_name(scores, method) for method in scores.means])
    columns: list[Column] = [names, *_columns(scores, dict.fromkeys([scores.metric, *metrics]), runs)]
    if any(ends := [document.interval(low, high, spec) for _, low, high in scores.means.values()]):
        columns.insert(2, ("95% interval", ends))
    title = f"Means {words.over_what(scores)}{words.protocol_suffix(scores)}"
    title += ", from confusion counts summed in each repeat" if scores.pooled else ""
    title += f" (the first {most} of {len(runs)} methods)" if most and most < len(runs) else ""
    notes = caption(scores, words.interval_basis(scores), metrics=metrics)
    return by_columns(title, [(name, entries[:most]) for name, entries in columns], caption=notes)


def level_blocks(scores: Scores, metrics: Sequence[str]) -> list[Block]:
    """For each factor of `vary`, what it means and a table for each metric."""
    blocks: list[Block] = []
    for name, factor in FACTORS.items():
        if name in scores.all_levels.run.config.vary:
            blocks += [Paragraph(factor.meaning), *(level_table(scores.by(each), name) for each in metrics)]
    return blocks


def level_table(scores: Scores, factor: str) -> Table:
    levels, columns = at_levels(scores, factor), list[Column]([("method", list(map(str, scores.means)))])
    for value, each in levels.items():
        means = [words.mean_entry(each, method) for method in scores.means]
        columns.append((f"{value:g}", document.best_marked(means, scores.direction)))
    first = next(iter(levels.values()))
    where = f"on {first.results.run.datasets[0].family}" if first.within_dataset else words.over_what(first)
    title = f"Mean {scores.title} {where}, by {FACTORS[factor].title.lower()}"
    if others := {name: value for name, value in scores.all_levels.levels[0].items() if name != factor}:
        title += f", at {words.level_text(others)}"
    return by_columns(title, columns, caption=caption(first, FACTORS[factor].meaning))


def score_tables(scores: Scores, metrics: Sequence[str], protocols: Sequence[str]) -> list[Block]:
    """A paragraph on how to read them, each dataset's scores, and why any cell has no number."""
    tables = ScoreTables(scores, metrics, protocols)
    gaps = missing_cells(scores.all_levels, metrics, protocols)
    return [*document.paragraph(tables.notes()), *tables.tables(), *gaps]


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

    def notes(self, dataset: str = "", has_spreads: bool = True) -> str:
        results, names = self.results, [dataset] if dataset else list(self.results.datasets)
        has_test_file = [results.datasets[name].split == "test-file" for name in names]
        by_fold = [results.metrics[m].title for m in self.metrics if not results.metrics[m].of_counts]
        sentences = [_BOOTSTRAP if has_spreads and any(has_test_file) else ""]
        if self.scores.pooled:
            sentences.append(_POOLED)
            if by_fold:
                sentences.append(f"For {terms.joined(by_fold)}, the mean and ± are still over folds.")
        elif has_spreads and not all(has_test_file):
            sentences.append("A dataset's score is the mean over its splits, ± the standard deviation.")
        sentences.append(words.multi_class_caption(results, self.metrics, names))
        if _MEAN_RISK in self.metrics and not words.is_all_multi_class(results, names):
            sentences.append(_PREVALENCE_DEFINED)
        return " ".join(filter(None, [*sentences, _LEAK_MEASURED if self.leaks else ""]))

    def _caption(self, dataset: str = "", has_spreads: bool = True) -> str:
        design = words.describe_design(self.results, [dataset] if dataset else None)
        return f"The scores come from {design}. {self.notes(dataset, has_spreads)}"

    def tables(self, first_number: int | None = None) -> list[Table]:
        """`first_number` numbers them as a paper does."""
        if len(self.results.datasets) > _FEW_DATASETS:
            stored = [metric for metric in self.metrics if metric in self.results.run.metrics]
            protocols = [each for each in terms.PROTOCOLS if any(run[1] == each for run in self.runs)]
            return [self._metric_table(self.scores.by(*asked)) for asked in product(stored, protocols)]
        tables = [*map(self._dataset_table, self.results.datasets), *self._gain_tables()]
        return document.numbered(tables, first_number)

    def _dataset_table(self, dataset: str) -> Table:
        labels: list[Column] = [("method", [str(method) for method, _ in self.runs])]
        if self.leaks:
            labels.append(("protocol", [terms.PROTOCOL_TITLES[protocol] for _, protocol in self.runs]))
        columns = _columns(self.scores, self.metrics, self.runs, dataset)
        title = words.dataset_title(self.results.datasets[dataset])
        return by_columns(title, labels + columns, len(labels), self._caption(dataset))

    def _metric_table(self, scores: Scores) -> Table:
        runs, shares = [run for run in self.runs if run[1] == scores.protocol], {}
        if scores.metric == _MEAN_RISK and not words.is_all_multi_class(self.results):
            # In-fold, all methods share their test rows. Before-split, each resampler makes its own.
            own_rows = scores.protocol == terms.BEFORE_SPLIT
            shares = {"Prevalence" + (f" after {run[0].resampler}" if own_rows else ""): run for run in runs}
        labels = {each.name: each.family for each in self.results.run.datasets} | {"": "mean"}
        rows: list[list[Entry]] = []
        for name, label in labels.items():
            prevalences = (_prevalence(scores, run, name) for run in shares.values())
            rows.append([label, *_entries(scores, runs, name), *prevalences])
        title = scores.title + (words.protocol_suffix(scores) if self.leaks else "")
        header = ["dataset", *(str(method) for method, _ in runs), *shares]
        notes = f"{self._caption()} {words.votes_text(scores)} {left_out(scores)}"
        return Table(title, header, rows, caption=notes, rules=[len(rows) - 1])

    def _gain_tables(self) -> list[Table]:
        """None for many resamplers, or for a comparison, which tests its gains."""
        results = self.results
        resamplers = [label for label in results.run.resamplers if cells.matched_pairs(results, label)]
        metrics = [metric for metric in self.metrics if results.metrics[metric].direction]
        if len(resamplers) > _FEW_RESAMPLERS or not metrics or results.run.kind == "comparison":
            return []
        return [self._gain_table(resampler, metrics) for resampler in resamplers]

    def _gain_table(self, resampler: str, metrics: list[str]) -> Table:
        results, names = self.results, list(self.results.datasets)
        gain = partial(cells.resampler_gain, results, pooled=self.scores.pooled)
        titles, rows = [results.metrics[metric].title for metric in metrics], []
        for protocol in self.protocols:
            gains = [[gain(name, protocol, resampler, metric) for metric in metrics] for name in names]
            mean = self.scores.over_votes(pd.DataFrame(gains, names)).to_numpy().mean(axis=0)
            for name, values in zip([*names, "mean"] if names[1:] else names, [*gains, mean], strict=False):
                row: dict[str, Entry] = {"protocol": terms.PROTOCOL_TITLES[protocol] if self.leaks else ""}
                entries = (score(value, spec="+.2f") for value in values)
                rows.append(row | {"dataset": name} | dict(zip(titles, entries, strict=True)))
        title = gain_title(results, resampler, resampler)
        if losses := [results.metrics[m].title for m in metrics if results.metrics[m].direction < 0]:
            title += f" (for {terms.joined(losses)}, a rise is worse)"
        table = document.by_rows(title, rows, 1 + self.leaks, self._caption(has_spreads=False))
        return replace(table, rules=range(0, len(rows), len(rows) // len(self.protocols)))


def gain_title(results: Experiment, resampler: str, name: str) -> str:
    classifiers = terms.counted(len(cells.matched_pairs(results, resampler)), "classifier")
    return f"Gain of {name} over no resampling, in % of the mean over {classifiers}"
