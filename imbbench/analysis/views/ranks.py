"""Writes up a ranking: the headline, the table of ranks, and the pairs."""

import math
from collections.abc import Sequence
from functools import partial

from imbbench import terms
from imbbench.analysis import document
from imbbench.analysis.document import Block, Entry, Heading, Paragraph, Table, by_rows, paragraph
from imbbench.analysis.stats.cells import why_undefined
from imbbench.analysis.stats.pairs import PairTest, votes_needed
from imbbench.analysis.stats.ranking import Ranking, rank
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.stats.significance import ALPHA
from imbbench.analysis.views import words
from imbbench.analysis.views.caveats import caption, cautions, left_out, missing_cells
from imbbench.results.experiment import Experiment, Pair, cell_name

MOST_PAIRS_SHOWN = 45
ONE_SPLIT = "One split cannot tell whether a difference is more than chance."


def answer(scores: Scores, test: str = "wilcoxon") -> list[Paragraph]:
    """Any newcomer's place, the headline, and what it rests on. Nothing for a metric that names no winner."""
    if not scores.direction or scores.metric not in scores.results.run.metrics:
        return []
    basis = _what_was_compared(scores.results), words.votes_text(scores), left_out(scores)
    new = [method for method in words.newcomers(scores.results) if method in scores.methods]
    places = (_place(rank(scores, test), method) for method in new if not scores.pooled)
    return [*paragraph(*places), *paragraph(headline(scores, test)), *paragraph(*basis)]


def _place(ranking: Ranking, method: Pair) -> str:
    scores, outcomes = ranking.scores, [test.outcome for test in ranking.against_rivals(method)]
    return (
        f"{method} takes place {scores.ordered.index(method) + 1} of {len(scores.methods)} by mean {scores.title}, "
        f"with {words.mean_text(scores, method)}. It is significantly better than {outcomes.count(1) or 'none'} of "
        f"its rivals, and worse than {outcomes.count(-1) or 'none'}."
    )


def _what_was_compared(results: Experiment) -> str:
    names, n_methods = list(results.datasets), len(results.methods)
    what = "One method was scored" if n_methods == 1 else f"{n_methods} methods were compared"
    where = names[0] if len(names) == 1 else f"{len(names)} datasets"
    if names[1:] and (level := results.levels[0]) and not results.levels[1:]:
        where += f" at {words.level_text(level)}"
    return f"{what} on {where}, using {words.describe_design(results)}."


def headline(scores: Scores, test: str = "wilcoxon") -> str:
    """The protocol is named only if the experiment has a leaking one, which the page must then define."""
    sentences = [leader_text(scores, with_interval=True)]
    # Pooled counts leave no paired splits to test.
    if (leader := scores.leader) and (others := scores.ordered[1:]) and not scores.pooled:
        best = scores.means[leader].estimate
        tied = [each for each in others if round(best - scores.means[each].estimate, 12) == 0]
        if tied:
            sentences.append(f"{terms.joined(tied, 3)} {'tie' if tied[1:] else 'ties'} with it.")
        for second in others[len(tied) :][:1]:
            sentences.append(f"The next is {second}, with {words.mean_text(scores, second)}.")
        sentences.append(how_sure(rank(scores, test), leader))
    return " ".join(sentences)


def leader_text(scores: Scores, with_interval: bool = False) -> str:
    results, what = scores.results, f"mean {scores.title}"
    if scores.leader is None:
        cell = cell_name(results.run.datasets[0].name, scores.protocol, results.methods[0])
        reason = why_undefined(results, cell, scores.metric) or "neither more nor less of it is better"
        return f"No method has a best {what}: {reason.rstrip('.')}."
    if words.has_leaking_cells(results):
        is_fair = scores.protocol == terms.IN_FOLD
        what = f"leak-free {what}" if is_fair else f"{what} {terms.PROTOCOL_TITLES[scores.protocol]}"
    value = words.mean_text(scores, scores.leader, with_interval)
    if len(scores.methods) == 1:
        return f"{scores.leader} has a {what} of {value}."
    return f"{scores.leader} has the {'best' if scores.direction > 0 else 'lowest'} {what}, {value}."


def _too_few_text(ranking: Ranking) -> str:
    if not ranking.too_few:
        return ""
    unit, needed = ranking.scores.unit, votes_needed(len(ranking.pairs))
    return (
        f"With only {terms.counted(ranking.n_votes, unit)}, no difference among {len(ranking.mean_ranks)} methods "
        f"can be told from chance{'' if ranking.critical_difference else f', which takes {needed} {unit}s'}."
    )


def how_sure(ranking: Ranking, method: Pair) -> str:
    """The method was picked after the scores were seen, so the correction covers every pair of methods."""
    scores, tests = ranking.scores, ranking.against_rivals(method)
    if any(math.isnan(test.p) for test in tests):
        return ONE_SPLIT
    if ranking.too_few:
        return _too_few_text(ranking)
    ahead, behind = ([test.other for test in tests if test.outcome == outcome] for outcome in (1, -1))
    everyone = str(tests[0].other) if len(tests) == 1 else f"each of its {len(tests)} rivals"
    if not (ahead or behind):
        return f"The difference between {method} and {everyone} could be chance."
    whom = everyone if len(ahead) == len(tests) else f"{len(ahead)} of its {len(tests)} rivals"
    text = f"{method} is significantly better than {whom}. " if ahead else ""
    if behind:
        text += f"Yet {method} loses to {terms.listed(behind, 3)} on most {scores.unit}s, significantly. "
    rest = "The other differences could be chance." if len(ahead + behind) < len(tests) else ""
    return (text + rest).strip()


def ranking_title(ranking: Ranking) -> str:
    return f"{ranking.scores.results.name}: ranks {words.by_what(ranking.scores)}"


def ranking_test_title(ranking: Ranking) -> str:
    if ranking.critical_difference:
        return "Nemenyi's test"
    return f"{words.pair_test_title(ranking.scores)} with Holm's correction"


def record(test: PairTest) -> str:
    """Its wins, ties and losses. One dataset has none worth counting."""
    wins, ties, losses = test.wilcoxon[-3:]
    return "" if test.scores.within_dataset else f"{wins}/{ties}/{losses}"


def page(title: str, scores: Scores, body: Sequence[Block]) -> list[Block]:
    """What `rank` puts around any of its tests."""
    defined = paragraph(words.definitions(scores.results, [scores.metric]))
    gaps = missing_cells(scores.results, [scores.metric], [scores.protocol])
    return [Heading(title), *cautions(scores.all_levels), *body, *defined, *gaps]


def doubts(ranking: Ranking) -> list[str]:
    """What the CSV form has no place for."""
    return [words.votes_text(ranking.scores), left_out(ranking.scores), _too_few_text(ranking)]


def ranking_page(ranking: Ranking) -> list[Block]:
    body = [*answer(ranking.scores, ranking.test), *ranking_blocks(ranking)]
    return page(ranking_title(ranking), ranking.scores, body)


def ranking_blocks(ranking: Ranking) -> list[Block]:
    """The evidence behind the headline, or nothing if there are not two methods to compare."""
    if not (pairs := ranking.pairs):
        return []
    scores, notes = ranking.scores, _notes(ranking)
    blocks: list[Block] = [_ranks_table(ranking, notes), Paragraph(notes)]
    if len(pairs) > MOST_PAIRS_SHOWN:
        blocks.append(Paragraph(f"`imbbench rank` with --format csv lists all {len(pairs):,} pairs."))
    elif pairs[1:] and any(test.is_significant for test in pairs):
        name = partial(Pair.title, protocol=scores.protocol)
        rows = [{"method": name(each.method), "other": name(each.other)} | _entries(each) for each in pairs]
        blocks.append(by_rows(f"All pairs {words.by_what(scores)}", rows, 2, caption(scores, notes)))
    return blocks


def _notes(ranking: Ranking) -> str:
    scores, ranks, friedman = ranking.scores, ranking.mean_ranks, ranking.friedman
    n, k = ranking.n_votes, len(ranks)
    sentences = []
    if friedman:
        if ranks[first := next(iter(ranks))] < ranks[scores.ordered[0]]:
            sentences.append(f"{first} has the best mean rank, though not the best mean.")
        yardstick = ranking.elo_anchor or "the average method"
        sentences += [
            f"W/T/L counts the {scores.unit}s on which the first of two methods wins, ties and loses.",
            f"Elo puts {yardstick} at 1000, and a lead of 400 means winning ten times as often as losing.",
            f"The test of whether any methods differ gives Friedman χ² = {friedman.chi2:.2f} "
            f"({document.number(friedman.chi2_tie_corrected, '.2f')} with the tie correction) and "
            f"Iman–Davenport F({k - 1}, {(k - 1) * (n - 1)}) = {friedman.f:.2f}, {document.p_clause(friedman.p)}.",
        ]
    if ranking.none_differ:
        sentences.append("That is no evidence of any difference, so no pair is called different.")
    else:
        different = sum(test.is_significant for test in ranking.pairs)
        sentences.append(
            f"By {ranking_test_title(ranking)}, {different:,} of {terms.counted(len(ranking.pairs), 'pair')} "
            f"differ at the {ALPHA:.0%} level."
        )
    if ranking.critical_difference:
        sentences.append(f"The critical difference is {ranking.critical_difference:.2f}.")
    return " ".join(sentences)


def _entries(test: PairTest, whose: str = "") -> dict[str, Entry]:
    p, differs = document.p_value(test.p_adjusted), "yes" if test.is_significant else "no"
    return {f"{whose}W/T/L": record(test), "adjusted\np": p, "differs": differs}


def _ranks_table(ranking: Ranking, notes: str) -> Table:
    scores, leader, rows = ranking.scores, ranking.scores.ordered[0], []
    for method, mean_rank in ranking.mean_ranks.items():
        row: dict[str, Entry] = {"method": words.row_name(scores, method)}
        row[f"mean\n{scores.title}"] = words.mean_entry(scores, method)
        if ranking.elo:
            rating = document.with_interval(*ranking.elo[method], ".0f")
            row["mean\nrank"] = document.score(mean_rank)
            row["Elo (95% interval)" if rating.interval else "Elo"] = rating
        row |= {} if method == leader else _entries(ranking.between(leader, method), "leader's\n")
        rows.append(row)
    title = f"Ranks {words.by_what(scores)}, and the leader, {leader}, against each method"
    return by_rows(title, rows, caption=caption(scores, notes))
