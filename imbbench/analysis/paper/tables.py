"""The tables of a paper. They arrange what `stats` has worked out."""

import math
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from imbbench import terms
from imbbench.analysis.document import (
    UNDEFINED,
    Cited,
    Entry,
    Score,
    Table,
    best_marked,
    p_value,
    score,
)
from imbbench.analysis.paper.study import Study
from imbbench.analysis.stats.cells import estimate
from imbbench.analysis.stats.control import Family
from imbbench.analysis.stats.pairs import PairTest
from imbbench.analysis.stats.scores import Scores, at_levels, mean_seconds
from imbbench.analysis.stats.significance import ALPHA
from imbbench.analysis.views import words
from imbbench.analysis.views.control import gain_entry, probability
from imbbench.analysis.views.ranks import record
from imbbench.analysis.views.words import value_format
from imbbench.evaluation.variation import FACTORS
from imbbench.results.experiment import Pair, cell_name

_SIGNS = {1: "•", -1: "◦", 0: ""}
_LONGEST_NAME = 22

Groups = Mapping[Pair, Sequence[Pair]]
"""The methods of each group of rows, by its control."""
Column = Callable[[Pair, Sequence[Pair]], Sequence[Entry]]
"""Gives the entries of a group, from its control and its methods."""


def groups_of(study: Study, most_rows: int | None = None) -> dict[Pair, list[Pair]]:
    """The control first. Of too many rivals the best are kept, and the classifier without resampling."""
    groups = {}
    for control, rivals in study.rivals.items():
        room = max(3, most_rows // len(study.rivals) - 1) if most_rows else len(rivals)
        if len(rivals) > room or not study.by_resampler:
            best = [each for each in study.scores.means if each in rivals]
            plain = [each for each in best if control.resamples and each == Pair("none", control.classifier)]
            rivals = [each for each in best if each in list(dict.fromkeys([*plain, *best]))[:room]]
        groups[control] = [control, *rivals]
    return groups


def _table(
    study: Study,
    title: str,
    caption: str,
    groups: Groups,
    columns: Sequence[tuple[str, str, Column]],
    cited: bool = False,
) -> Table:
    """Each column has the title of its span, its own, and its entries."""
    rows: list[list[Entry]] = []
    rules = []
    for control, methods in groups.items():
        rules.append(len(rows))
        if study.by_resampler and len(groups) > 1:
            rows.append([f"With {study.name(control.classifier)}", *[""] * len(columns)])
        names = [Cited(study.short_name(each), study.keys(each) if cited else ()) for each in methods]
        rows += map(list, zip(names, *(entries(control, methods) for *_, entries in columns), strict=True))
    if study.by_resampler and len(groups) == 1:
        title += f", with {study.name(next(iter(groups)).classifier)}"
    if any(str(entry) == UNDEFINED for row in rows for entry in row):
        caption += f" {UNDEFINED} means that a fit failed or that the score is undefined."
    spans = [("", 1), *((span, 1) for span, *_ in columns)]
    header = ["Method", *(name for _, name, _ in columns)]
    return Table(title, header, rows, caption=f"{caption} {study.caveat}", spans=spans, rules=rules)


def _tests(families: Iterable[Family]) -> dict[tuple[Pair, Pair], PairTest]:
    return {(test.method, test.other): test for family in families for test in family.tests}


def _means(scores: Scores, families: Iterable[Family]) -> Column:
    tests, spec = _tests(families), value_format(scores.results, scores.metric)

    def entries(control: Pair, methods: Sequence[Pair]) -> list[Score]:
        means = best_marked(
            [score(scores.mean(each).estimate, spec=spec) for each in methods], scores.direction
        )
        outcomes = (test.outcome if (test := tests.get((control, each))) else 0 for each in methods)
        return [replace(mean, sign=_SIGNS[outcome]) for mean, outcome in zip(means, outcomes, strict=True)]

    return entries


def _of_tests(families: Iterable[Family], entry: Callable[[PairTest], Entry]) -> Column:
    tests = _tests(families)
    return lambda control, methods: [
        entry(tests[control, each]) if (control, each) in tests else "" if each == control else UNDEFINED
        for each in methods
    ]


def _holm(test: PairTest) -> Entry:
    return Score(p_value(test.p_adjusted), sign=_SIGNS[test.outcome], value=test.p_adjusted)


def _signs_note(study: Study, how: str = "after Holm's correction") -> str:
    control = study.name(study.control)
    return (
        f"• (◦): {control} is significantly better (worse) than that method at the {ALPHA:.0%} level, {how}."
    )


def _votes_note(study: Study) -> str:
    if study.scores.within_dataset:
        return "The gain is the mean difference over the splits."
    return f"W/T/L counts the {study.scores.unit}s on which {study.name(study.control)} wins, ties and loses."


def _lower_note(study: Study, metrics: Iterable[str]) -> str:
    lower = [each.title for each in map(study.scores.by, metrics) if each.direction < 0]
    return f" For {terms.joined(lower)}, lower is better." if lower else ""


def _shortened_note(study: Study, most_rows: int | None) -> str:
    n_shown, n_all = (sum(map(len, groups_of(study, most).values())) for most in (most_rows, None))
    note = f" Of {n_all} methods, only the best rivals by {study.scores.title} are shown."
    return note if n_shown < n_all else ""


def main_table(study: Study, metrics: Sequence[str] | None = None, most_rows: int | None = None) -> Table:
    """Each method's mean and mean rank by each metric, and its time."""
    metrics, groups = metrics or list(study.comparisons), groups_of(study, most_rows)

    def ranks(metric: str) -> Column:
        def entries(control: Pair, methods: Sequence[Pair]) -> list[Score]:
            mean_ranks = study.rankings[metric, control].mean_ranks
            return best_marked([score(mean_ranks.get(each, math.nan), spec=".2f") for each in methods], -1)

        return entries

    columns: list[tuple[str, str, Column]] = []
    for metric in metrics:
        scores = study.scores.by(metric)
        means = _means(scores, study.comparisons[metric].families)
        if scores.within_dataset:
            columns.append(("", scores.title, means))
        else:
            columns += [(scores.title, "Mean", means), (scores.title, "Rank", ranks(metric))]
    caption = _signs_note(study) + _lower_note(study, metrics)
    times = 1000 * mean_seconds(study.scores)
    if sum(times.notna()[str(each)] for methods in groups.values() for each in methods) > len(groups):
        shown = {
            name: "–" if math.isnan(ms) else f"{ms:,.0f}" if ms >= 10 else f"{ms:.1f}"
            for name, ms in times.items()
        }
        columns.append(("", "Time (ms)", lambda _, methods: [shown[str(each)] for each in methods]))
        caption += " The time is that to resample, fit and predict one split."
    caption += _shortened_note(study, most_rows)
    what = "Mean scores" if study.scores.within_dataset else "Mean scores and mean ranks"
    return _table(study, f"{what} {_where(study.scores)}", caption, groups, columns, cited=True)


def _where(scores: Scores) -> str:
    """One dataset is named without its level."""
    return f"on {scores.results.run.datasets[0].family}" if scores.within_dataset else words.over_what(scores)


def _without_control(groups: Groups) -> Groups:
    return {control: methods[1:] for control, methods in groups.items()}


def tests_table(study: Study, metrics: Sequence[str] | None = None, most_rows: int | None = None) -> Table:
    columns: list[tuple[str, str, Column]] = []
    for comparison in map(study.comparisons.__getitem__, metrics or study.comparisons):
        title, families = comparison.scores.title, comparison.families
        first = ("Gain", gain_entry) if study.scores.within_dataset else ("W/T/L", record)
        columns += [
            (title, first[0], _of_tests(families, first[1])),
            (title, "Holm p", _of_tests(families, _holm)),
        ]
    caption = f"{_votes_note(study)} {_signs_note(study)}{_shortened_note(study, most_rows)}"
    groups = _without_control(groups_of(study, most_rows))
    return _table(study, f"{study.name(study.control)} against each rival", caption, groups, columns)


def wilcoxon_table(study: Study, metric: str) -> Table:
    comparison, control = study.comparisons[metric], study.name(study.control)
    entries: dict[str, Callable[[PairTest], Entry]] = {
        "R⁺": lambda test: f"{test.wilcoxon.r_plus:.1f}",
        "R⁻": lambda test: f"{test.wilcoxon.r_minus:.1f}",
        "p": lambda test: p_value(test.p),
        "Gain (95% interval)": gain_entry,
    }
    return _table(
        study,
        f"Wilcoxon tests of {control} by {comparison.scores.title}",
        f"R⁺ and R⁻ are the rank sums for and against {control}, and p is before Holm's correction. The gain is the "
        "Hodges–Lehmann estimate, and its interval allows for the correction.",
        _without_control(groups_of(study)),
        [("", name, _of_tests(comparison.families, entry)) for name, entry in entries.items()],
    )


def bayes_table(study: Study, metric: str, rope: float) -> Table:
    comparison, control = study.comparisons[metric], study.name(study.control)

    def column(word: str) -> Column:
        return _of_tests(comparison.families, lambda test: probability(getattr(test.posterior(rope), word)))

    return _table(
        study,
        f"Bayesian tests of {control} by {comparison.scores.title}",
        f"The probabilities that {control} is better than the rival, within {rope:g} of it, or worse.",
        _without_control(groups_of(study)),
        [("", word.capitalize(), column(word)) for word in ("better", "equivalent", "worse")],
    )


def ablation_table(study: Study, metrics: Sequence[str] | None = None) -> Table:
    columns: list[tuple[str, str, Column]] = []
    groups: dict[Pair, list[Pair]] = {}
    for comparison in map(study.comparisons.__getitem__, metrics or study.comparisons):
        scores, variants = comparison.scores, comparison.variants
        groups = {
            each.control: [each.control, *(test.other for test in each.tests)] for each in variants
        } | groups
        columns.append((scores.title, "Mean", _means(scores, variants)))
        name, entry = ("Holm p", _holm) if scores.within_dataset else ("W/T/L", record)
        columns.append((scores.title, name, _of_tests(variants, entry)))
    caption = _signs_note(study) + _lower_note(study, metrics or study.comparisons)
    caption += "" if study.scores.within_dataset else f" {_votes_note(study)}"
    return _table(
        study,
        f"{study.name(study.control)} and its variants {_where(study.scores)}",
        caption,
        groups,
        columns,
    )


def levels_table(study: Study, factor: str, metric: str, most_rows: int | None = None) -> Table:
    levels, title = at_levels(study.scores.by(metric), factor), FACTORS[factor].title
    columns = [
        (title, f"{level:g}", _means(each, study.compared(each).families)) for level, each in levels.items()
    ]
    first = next(iter(levels.values()))
    caption = _signs_note(study, "after Holm's correction within the column") if study.has_rivals else ""
    subject = f"Mean {first.title} {_where(first)}, by {title.lower()}"
    return _table(
        study,
        subject,
        caption + _lower_note(study, [metric]) + _shortened_note(study, most_rows),
        groups_of(study, most_rows),
        columns,
    )


def scores_table(
    study: Study, metric: str, control: Pair, methods: Sequence[Pair], has_spreads: bool = True
) -> Table:
    """A row for each dataset, at every level of `vary`."""
    scores, results = study.scores.by(metric), study.scores.all_levels
    spec = value_format(results, metric)
    everywhere = replace(scores, results=results)
    tests = {
        each: PairTest(everywhere, control, each, gains=scores.votes[str(each)].to_numpy())
        for each in methods[1:]
    }
    rows: list[list[Entry]] = []
    for dataset in results.datasets:
        cells = (estimate(results, cell_name(dataset, scores.protocol, each), metric) for each in methods)
        means = [score(each.mean, each.std if has_spreads else math.nan, spec=spec) for each in cells]
        signs = ["", *(_SIGNS[test.outcome_on(dataset)] for test in tests.values())]
        marked = zip(best_marked(means, scores.direction), signs, strict=True)
        stored = results.datasets[dataset]
        levels = [f"{level:g}" for level in stored.varied.values()]
        rows.append(
            [
                textwrap.fill(stored.family, _LONGEST_NAME),
                *levels,
                *(replace(mean, sign=sign) for mean, sign in marked),
            ]
        )
    shown = "the mean ± the standard deviation" if has_spreads else "the mean"
    signs_note = _signs_note(study, "on that dataset alone and without correction")
    with_classifier = f", with {study.name(control.classifier)}" if study.by_resampler else ""
    factors = [FACTORS[factor].title.replace(" ", "\n") for factor in results.levels[0]]
    return Table(
        f"{scores.title} on each dataset{with_classifier}, in the study “{results.name}”",
        ["Dataset", *factors, *map(study.short_name, methods)],
        rows,
        n_labels=1 + len(factors),
        caption=f"Each entry is {shown} over the splits. {signs_note}{_lower_note(study, [metric])} {study.caveat}",
    )
