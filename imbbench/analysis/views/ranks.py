"""Writes up a ranking: the headline, the table of ranks, and the pairs."""

from collections.abc import Sequence

from imbbench import terms
from imbbench.analysis import document
from imbbench.analysis.document import Block, Entry, Heading, Paragraph, Table, by_rows, paragraph
from imbbench.analysis.stats.pairs import PairTest
from imbbench.analysis.stats.ranking import Ranking
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.stats.significance import ALPHA
from imbbench.analysis.views import words
from imbbench.analysis.views.caveats import caption, cautions, left_out, missing_cells
from imbbench.analysis.views.headline import answer, too_few_text

MOST_PAIRS_SHOWN = 45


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
    return [words.votes_text(ranking.scores), left_out(ranking.scores), too_few_text(ranking)]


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
        rows = [
            {"method": test.method.title(scores.protocol), "other": test.other.title(scores.protocol)}
            | _test_entries(test)
            for test in pairs
        ]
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


def _test_entries(test: PairTest, whose: str = "") -> dict[str, Entry]:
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
        rows.append(
            row if method == leader else row | _test_entries(ranking.between(leader, method), "leader's\n")
        )
    title = f"Ranks {words.by_what(scores)}, and the leader, {leader}, against each method"
    return by_rows(title, rows, caption=caption(scores, notes))
