"""The tables of a paper. They arrange what `stats` has worked out."""

import math
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from imbbench import terms
from imbbench.analysis.document import UNDEFINED, Cited, Entry, Score, Table, best_marked, p_value, score
from imbbench.analysis.paper.study import Study
from imbbench.analysis.stats.cells import estimate
from imbbench.analysis.stats.control import Family
from imbbench.analysis.stats.pairs import PairTest, pair_tests
from imbbench.analysis.stats.scores import Scores, at_levels, mean_seconds
from imbbench.analysis.stats.significance import ALPHA
from imbbench.analysis.views.control import gain_entry, probability
from imbbench.analysis.views.ranks import record
from imbbench.analysis.views.words import mean_entry, over_what, value_format
from imbbench.evaluation.variation import FACTORS
from imbbench.results.experiment import Pair, cell_name

_SIGNS = {1: "•", -1: "◦", 0: ""}
_LONGEST_NAME = 22
_HOLM = "after Holm's correction within the column"

Groups = Mapping[Pair, Sequence[Pair]]
"""The methods of each group of rows, by its control."""
Column = Callable[[Pair, Sequence[Pair]], Sequence[Entry]]
"""Gives the entries of a group, from its control and its methods."""
Entries = dict[str, Callable[[PairTest], Entry]]


def _table(
    study: Study, title: str, groups: Groups, columns: list[tuple[str, str, Column]], notes: str
) -> Table:
    """Each column has the title of its span, its own, and its entries."""
    rows, rules = list[list[Entry]](), []
    for control, methods in groups.items():
        rules.append(len(rows))
        if len(groups) > 1:
            rows.append([f"With {study.name(control.classifier)}", *[""] * len(columns)])
        names = [Cited(study.short_name(each), study.keys(each)) for each in methods]
        rows += map(list, zip(names, *(entries(control, methods) for *_, entries in columns), strict=True))
    title += study.with_classifier(*groups) if len(groups) == 1 else ""
    header = ["Method", *(name for _, name, _ in columns)]
    if "W/T/L" in header:
        notes += f" W/T/L counts the {study.scores.unit}s on which {study.name(study.control)} wins, ties and loses."
    caption = f"{notes} {_legend(study, rows, _HOLM)}"
    spans = [("", 1), *((span, 1) for span, *_ in columns)]
    return Table(title, header, rows, caption=caption, spans=spans, rules=rules)


def _legend(study: Study, rows: list[list[Entry]], how: str) -> str:
    """For the marks that occur."""
    entries, notes = [entry for row in rows for entry in row], ""
    if any(isinstance(entry, Score) and entry.sign for entry in entries):
        notes += f"• (◦): {study.name(study.control)} is significantly better (worse) at the {ALPHA:.0%} level, {how}."
    if UNDEFINED in map(str, entries):
        notes += f" {UNDEFINED} means that a fit failed or that the score is undefined."
    return f"{notes} {study.caveat}"


def _notes(study: Study, metrics: Iterable[str], most_rows: int | None = None) -> str:
    notes = ""
    if lower := [each.title for each in map(study.scores.by, metrics) if each.direction < 0]:
        notes += f"For {terms.joined(lower)}, lower is better."
    if study.groups(most_rows) != (whole := study.groups()):
        notes += (
            f" Of {sum(map(len, whole.values()))} methods, the best rivals by {study.scores.title} are shown."
        )
    return notes


def _means(scores: Scores, families: Iterable[Family]) -> Column:
    signs = {(test.method, test.other): _SIGNS[test.outcome] for each in families for test in each.tests}
    return lambda control, methods: best_marked(
        [replace(mean_entry(scores, each), sign=signs.get((control, each), "")) for each in methods],
        scores.direction,
    )


def _ranks(study: Study, metric: str, control: Pair, methods: Sequence[Pair]) -> list[Score]:
    mean_ranks = study.rankings[metric, control].mean_ranks
    return best_marked([score(mean_ranks.get(each, math.nan), spec=".2f") for each in methods], -1)


def _of_tests(families: Iterable[Family], entry: Callable[[PairTest], Entry]) -> Column:
    known = {(test.method, test.other): entry(test) for family in families for test in family.tests}
    return lambda control, methods: [
        "" if m == control else known.get((control, m), UNDEFINED) for m in methods
    ]


def _holm(test: PairTest) -> Entry:
    return Score(p_value(test.p_adjusted), sign=_SIGNS[test.outcome], value=test.p_adjusted)


def _where(scores: Scores) -> str:
    """One dataset is named without its level."""
    return f"on {scores.results.run.datasets[0].family}" if scores.within_dataset else over_what(scores)


def main_table(study: Study, metrics: Sequence[str] = (), most_rows: int | None = None) -> Table:
    """Each method's mean and mean rank by each metric, and its time."""
    metrics, groups = metrics or list(study.comparisons), study.groups(most_rows)
    columns: list[tuple[str, str, Column]] = []
    for scores in map(study.scores.by, metrics):
        columns.append((scores.title, "Mean", _means(scores, study.comparisons[scores.metric].families)))
        if not scores.within_dataset:
            columns.append((scores.title, "Rank", partial(_ranks, study, scores.metric)))
    notes, times = _notes(study, metrics, most_rows), (1000 * mean_seconds(study.scores)).dropna()
    if any(str(each) in times for rivals in study.rivals.values() for each in rivals):
        shown = {name: f"{ms:,.{0 if ms >= 10 else 1}f}" for name, ms in times.items()}
        columns.append(("", "Time (ms)", lambda _, methods: [shown.get(str(each), "–") for each in methods]))
        notes += " The time is that to resample, fit and predict one split."
    return _table(study, f"Mean scores {_where(study.scores)}", groups, columns, notes)


def _rivals_table(
    study: Study, title: str, metrics: Sequence[str], entries: Entries, notes: str, most: int | None = None
) -> Table:
    """A row for each rival, and a column for each entry of each metric's tests."""
    groups = {control: methods[1:] for control, methods in study.groups(most).items()}
    comparisons = [study.comparisons[metric] for metric in metrics]
    columns = [
        (each.scores.title, name, _of_tests(each.families, entry))
        for each, (name, entry) in product(comparisons, entries.items())
    ]
    return _table(study, f"{title} of {study.name(study.control)} against each rival", groups, columns, notes)


def tests_table(study: Study, metrics: Sequence[str] = (), most_rows: int | None = None) -> Table:
    entries: Entries = {"Gain": gain_entry} if study.scores.within_dataset else {"W/T/L": record}
    metrics, notes = metrics or list(study.comparisons), _notes(study, [], most_rows)
    return _rivals_table(study, "Tests", metrics, entries | {"Holm p": _holm}, notes, most_rows)


def wilcoxon_table(study: Study, metric: str) -> Table:
    entries: Entries = {
        "R⁺": lambda test: f"{test.wilcoxon.r_plus:.1f}",
        "R⁻": lambda test: f"{test.wilcoxon.r_minus:.1f}",
        "p": lambda test: p_value(test.p),
        "Gain (95% interval)": gain_entry,
    }
    notes = (
        "R⁺ and R⁻ are the rank sums of its wins and its losses, and p is before Holm's correction. The gain is the "
        "Hodges–Lehmann estimate, and its interval allows for the correction."
    )
    return _rivals_table(study, "Wilcoxon tests", [metric], entries, notes)


def bayes_table(study: Study, rope: float) -> Table:
    entries: Entries = {
        "Better": lambda test: probability(test.posterior(rope).better),
        "Equivalent": lambda test: probability(test.posterior(rope).equivalent),
        "Worse": lambda test: probability(test.posterior(rope).worse),
    }
    notes = f"The probabilities that it is better than the rival, within {rope:g} of it, or worse."
    return _rivals_table(study, "Bayesian tests", [study.scores.metric], entries, notes)


def ablation_table(study: Study, metrics: Sequence[str] = ()) -> Table:
    metrics = metrics or list(study.comparisons)
    name, entry = ("Holm p", _holm) if study.scores.within_dataset else ("W/T/L", record)
    columns: list[tuple[str, str, Column]] = []
    for scores in map(study.scores.by, metrics):
        variants = study.comparisons[scores.metric].variants
        columns.append((scores.title, "Mean", _means(scores, variants)))
        columns.append((scores.title, name, _of_tests(variants, entry)))
    groups = {control: [control, *own] for control in study.rivals if (own := study.variants(control))}
    title = f"{study.name(study.control)} and its variants {_where(study.scores)}"
    return _table(study, title, groups, columns, _notes(study, metrics))


def levels_table(study: Study, factor: str, metric: str, most_rows: int | None = None) -> Table:
    levels, title = at_levels(study.scores.by(metric), factor), FACTORS[factor].title
    columns = [
        (title, f"{level:g}", _means(each, study.compared(each).families)) for level, each in levels.items()
    ]
    first, notes = next(iter(levels.values())), _notes(study, [metric], most_rows)
    return _table(study, f"Mean {first.title} {_where(first)}", study.groups(most_rows), columns, notes)


def scores_table(study: Study, metric: str, methods: Sequence[Pair], has_spreads: bool = True) -> Table:
    """A row for each dataset, at every level of `vary`. The first method is the control."""
    scores = replace(study.scores.by(metric), results=(results := study.scores.all_levels))
    tests = {test.other: test for test in pair_tests(scores, ((methods[0], each) for each in methods[1:]))}
    spec, rows = value_format(results, metric), list[list[Entry]]()
    for name, dataset in results.datasets.items():
        row = []
        for method in methods:
            mean, std, _ = estimate(results, cell_name(name, scores.protocol, method), metric)
            sign = _SIGNS[tests[method].outcome_on(name)] if method in tests else ""
            row.append(replace(score(mean, std if has_spreads else math.nan, spec=spec), sign=sign))
        levels = (f"{level:g}" for level in dataset.varied.values())
        rows.append(
            [textwrap.fill(dataset.family, _LONGEST_NAME), *levels, *best_marked(row, scores.direction)]
        )
    labels = ["Dataset", *(FACTORS[factor].title.replace(" ", "\n") for factor in results.levels[0])]
    caption = (
        f"Each entry is the mean{' ± the standard deviation' * has_spreads} over the splits. "
        f"{_notes(study, [metric])} {_legend(study, rows, 'on that dataset alone and without correction')}"
    )
    title = f"{scores.title}{study.with_classifier(methods[0])} on each dataset of the study “{results.name}”"
    return Table(title, [*labels, *map(study.short_name, methods)], rows, len(labels), caption=caption)
