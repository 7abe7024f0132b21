"""Each method's score against the level of what an experiment varied."""

from collections.abc import Sequence

from imbbench.analysis.document import Block, Column, Table, best_marked, by_columns, paragraph
from imbbench.analysis.stats.scores import Scores, at_levels
from imbbench.analysis.views import words
from imbbench.analysis.views.caveats import caption
from imbbench.evaluation.variation import FACTORS, Factor


def level_blocks(scores: Scores, metrics: Sequence[str]) -> list[Block]:
    """For each factor of `vary`, what it means and a table for each metric."""
    blocks: list[Block] = []
    for factor in (factor for factor in FACTORS if factor in scores.all_levels.run.config.vary):
        blocks += paragraph(FACTORS[factor].meaning)
        blocks += [level_table(scores.by(metric), factor) for metric in metrics]
    return blocks


def level_table(scores: Scores, factor: Factor) -> Table:
    levels, columns = at_levels(scores, factor), list[Column]([("method", list(map(str, scores.means)))])
    for value, each in levels.items():
        means = [words.mean_entry(each, method) for method in scores.means]
        columns.append((f"{value:g}", best_marked(means, scores.direction)))
    first = next(iter(levels.values()))
    where = f"on {first.results.run.datasets[0].family}" if first.within_dataset else words.over_what(first)
    title = f"Mean {scores.title} {where}, by {FACTORS[factor].title.lower()}"
    if others := {name: value for name, value in scores.all_levels.levels[0].items() if name != factor}:
        title += f", at {words.level_text(others)}"
    return by_columns(title, columns, caption=caption(first, FACTORS[factor].meaning))
