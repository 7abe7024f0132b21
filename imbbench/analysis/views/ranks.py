"""Writes up a ranking: the headline, the table of ranks, and the pairs."""

from collections.abc import Sequence
from dataclasses import replace

from imbbench import terms
from imbbench.analysis.document import (
    Block,
    Entry,
    Heading,
    Paragraph,
    Table,
    interval,
    number,
    p_clause,
    p_value,
    paragraph,
    score,
)
from imbbench.analysis.stats.pairs import PairTest
from imbbench.analysis.stats.ranking import Ranking
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.stats.significance import ALPHA
from imbbench.analysis.views import words
from imbbench.analysis.views.caveats import cautions, left_out, missing_cells
from imbbench.analysis.views.headline import answer, too_few_text
from imbbench.analysis.views.tables import by_columns

MOST_PAIRS_SHOWN = 45


def ranking_title(ranking: Ranking) -> str:
    scores = ranking.scores
    return f"{scores.results.name}: ranks by {scores.title} {words.over_what(scores)}{words.protocol_suffix(scores)}"


def ranking_test_title(ranking: Ranking) -> str:
    if ranking.critical_difference:
        return "Nemenyi's test"
    return f"{words.pair_test_title(ranking.scores)} with Holm's correction"


def record(test: PairTest) -> str:
    return f"{test.wilcoxon.wins}/{test.wilcoxon.ties}/{test.wilcoxon.losses}"


def definitions(scores: Scores) -> str:
    """Of the protocols and of the metric's form for several classes, where there are such."""
    protocols = terms.PROTOCOLS_DEFINED if words.has_leaking_cells(scores.results) else ""
    return f"{protocols} {words.multi_class_caption(scores.results, [scores.metric])}".strip()


def page(title: str, scores: Scores, body: Sequence[Block]) -> list[Block]:
    """What `rank` puts around any of its tests."""
    gaps = missing_cells(scores.results, [scores.metric], [scores.protocol])
    return [Heading(title), *cautions(scores.all_levels), *body, *paragraph(definitions(scores)), *gaps]


def doubts(ranking: Ranking) -> list[str]:
    """What the CSV form has no place for."""
    return [words.votes_text(ranking.scores), left_out(ranking.scores), too_few_text(ranking)]


def ranking_page(ranking: Ranking) -> list[Block]:
    return page(
        ranking_title(ranking),
        ranking.scores,
        [*answer(ranking.scores, ranking.test), *ranking_blocks(ranking)],
    )


def ranking_blocks(ranking: Ranking) -> list[Block]:
    """The evidence behind the headline, or nothing if there are not two methods to compare."""
    if not (pairs := ranking.pairs):
        return []
    scores, notes = ranking.scores, _notes(ranking)
    caption = " ".join([notes, words.votes_text(scores), left_out(scores), definitions(scores)])
    blocks: list[Block] = [_ranks_table(ranking, caption), Paragraph(notes)]
    if len(pairs) > MOST_PAIRS_SHOWN:
        return [*blocks, Paragraph(f"`imbbench rank` with --format csv lists all {len(pairs):,} pairs.")]
    if len(pairs) == 1 or ranking.too_few:
        return blocks
    names = [[method.title(scores.protocol) for method in (test.method, test.other)] for test in pairs]
    columns = [
        *zip(("method", "other"), zip(*names, strict=True), strict=True),
        *_test_columns(scores, pairs, ""),
    ]
    return [
        *blocks,
        by_columns(f"All pairs by {scores.title}{words.protocol_suffix(scores)}", columns, 2, caption),
    ]


def _notes(ranking: Ranking) -> str:
    scores, ranks, friedman = ranking.scores, ranking.mean_ranks, ranking.friedman
    n, k = ranking.n_votes, len(ranks)
    sentences = []
    if friedman:
        if (first := next(iter(ranks))) != scores.leader:
            sentences.append(f"{first} has the best mean rank, though not the best mean.")
        yardstick = ranking.elo_anchor or "the average method"
        sentences += [
            f"W/T/L counts the {scores.unit}s on which a method wins, ties and loses.",
            f"Elo puts {yardstick} at 1000, and a lead of 400 means winning ten times as often as losing.",
            f"The test of whether any methods differ gives Friedman χ² = {friedman.chi2:.2f} "
            f"({number(friedman.chi2_tie_corrected, '.2f')} with the tie correction) and "
            f"Iman–Davenport F({k - 1}, {(k - 1) * (n - 1)}) = {friedman.f:.2f}, {p_clause(friedman.p)}.",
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


def _test_columns(
    scores: Scores, tests: Sequence[PairTest | None], whose: str
) -> list[tuple[str, Sequence[Entry]]]:
    columns: list[tuple[str, Sequence[Entry]]] = [
        (f"{whose}W/T/L", [record(test) if test else "" for test in tests]),
        ("adjusted\np", [p_value(test.p_adjusted) if test else "" for test in tests]),
        ("differs", [("yes" if test.is_significant else "no") if test else "" for test in tests]),
    ]
    return columns[1:] if scores.within_dataset else columns


def _ranks_table(ranking: Ranking, caption: str) -> Table:
    scores, methods = ranking.scores, list(ranking.mean_ranks)
    spec, leader = words.value_format(scores.results, scores.metric), scores.ordered[0]
    columns: list[tuple[str, Sequence[Entry]]] = [
        ("method", [method.title(scores.protocol) for method in methods]),
        (f"mean\n{scores.title}", [score(scores.mean(method).estimate, spec=spec) for method in methods]),
    ]
    if ranking.friedman:
        ratings = [
            replace(score(r, spec=".0f"), interval=interval(*ends, ".0f"))
            for r, *ends in map(ranking.elo.__getitem__, methods)
        ]
        columns.append(("mean\nrank", list(map(score, ranking.mean_ranks.values()))))
        columns.append(("Elo (95% interval)" if ratings[0].interval else "Elo", ratings))
    tests = [None if method == leader else ranking.between(leader, method) for method in methods]
    title = f"Ranks by {scores.title}{words.protocol_suffix(scores)}, and the leader, {leader}, against each method"
    return by_columns(title, [*columns, *_test_columns(scores, tests, "leader's\n")], caption=caption)
