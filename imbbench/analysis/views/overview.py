"""Chooses and orders the views that `run` and `table` print of an experiment: in full, in short or in a line."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from imbbench import terms
from imbbench.analysis.document import Block, Bullets, Heading, Item, paragraph
from imbbench.analysis.stats.pick import is_comparison
from imbbench.analysis.stats.scores import Scores, default_metric
from imbbench.analysis.views import advice, resampling, words
from imbbench.analysis.views.caveats import cautions, data_warnings, left_out, missing_cells, partial_notice
from imbbench.analysis.views.classes import class_blocks
from imbbench.analysis.views.control import variant_blocks
from imbbench.analysis.views.ranks import answer, leader_text
from imbbench.analysis.views.tables import ScoreTables, level_blocks, means_table
from imbbench.results.experiment import Experiment

_SUMMARY_ROWS = 10
# Beyond these, tables wait for --all: datasets × methods, and classes × methods summed over the datasets.
_MOST_SCORES, _MOST_CLASS_SCORES = 400, 80


@dataclass
class Overview:
    """What a user asked to see of an experiment."""

    results: Experiment
    only_metrics: Sequence[str] = ()
    only_protocol: str | None = None
    by_dataset: bool = False
    pooled: bool = False
    show_all: bool = False
    is_table_command: bool = False
    """Then the hint to see more keeps the user's own paths, selection and options."""

    @property
    def metrics(self) -> Sequence[str]:
        return self.only_metrics or self.results.run.config.metrics

    @property
    def protocols(self) -> list[str]:
        return [self.only_protocol] if self.only_protocol else self.results.protocols

    @cached_property
    def scores(self) -> Scores:
        metric = default_metric(self.results, self.only_metrics or None)
        protocol = self.only_protocol if words.has_leaking_cells(self.results) else None
        return Scores.of(self.results, metric, protocol, self.by_dataset, self.pooled)

    def in_full(self, numbered: bool = True) -> list[Block]:
        """The results of `compare` open with its answer, and end there unless more is asked for.

        `numbered` is false where a paper's own tables have taken the numbers of the config's `first_table`.
        """
        results, scores = self.results, self.scores
        if is_comparison(results) and not (self.show_all or self.only_metrics or self.pooled):
            return advice.comparison_blocks(results)
        tables, blocks = ScoreTables(scores, self.metrics, self.protocols), list[Block]()
        if self.show_all and is_comparison(results):
            blocks += [*advice.verdict_blocks(results), resampling.pairs_table(Scores.of(results))]
        has_scores = self.show_all or scores.within_dataset or scores.matrix.size <= _MOST_SCORES
        n_classes = sum(len(dataset.classes) for dataset in words.multi_class(scores.results))
        has_classes = self.show_all or n_classes * len(tables.runs) <= _MOST_CLASS_SCORES
        blocks += self._opening()
        blocks += paragraph(tables.notes(has_spreads=has_scores), results.run.config.note)
        if not scores.within_dataset:
            protocols = self.protocols if tables.leaks else [scores.protocol]
            blocks += [means_table(scores.by(protocol=protocol), self.metrics) for protocol in protocols]
            others = [scores.by(metric) for metric in self.metrics if metric != scores.metric]
            blocks += paragraph(*map(left_out, others))
        blocks += [*level_blocks(scores, self.metrics), *variant_blocks(scores)]
        blocks += tables.tables(results.run.config.first_table if numbered else None) if has_scores else []
        blocks += class_blocks(scores.results, self.protocols) if has_classes else []
        blocks += missing_cells(results, self.metrics, self.protocols)
        parts = {"each dataset's scores": has_scores, "each class's recall and precision": has_classes}
        more = [what for what, is_shown in parts.items() if not is_shown]
        command = (
            "The same command with `--all`" if self.is_table_command else f"`{self.table_command} --all`"
        )
        return blocks + paragraph(f"{command} adds {terms.joined(more)}." if more else "")

    def in_short(self) -> list[Block]:
        return [
            *self._opening(),
            *paragraph(words.multi_class_caption(self.results, self.metrics)),
            means_table(self.scores, self.metrics, _SUMMARY_ROWS),
            *missing_cells(self.results, self.metrics, [self.scores.protocol]),
        ]

    def in_a_line(self) -> Item:
        results = self.scores.results
        size = f"{terms.counted(len(results.methods), 'method')}, {terms.counted(len(results.datasets), 'dataset')}"
        warnings = filter(None, [partial_notice(self.results), *data_warnings(self.results)])
        return Item(f"{self.results.folder.name} ({size}): {leader_text(self.scores)}", list(warnings))

    def _opening(self) -> list[Block]:
        return [Heading(self.results.name), *cautions(self.results), *answer(self.scores)]

    @property
    def table_command(self) -> str:
        return f"imbbench table {shlex.quote(str(self.results.folder))}"


def experiment_blocks(overviews: Sequence[Overview], after_papers: bool = False) -> list[Block]:
    """One experiment is shown in full. Several are summarised or, after papers, named, unless all is asked for."""
    if all(each.show_all for each in overviews) or not (overviews[1:] or after_papers):
        return [block for each in overviews for block in each.in_full(numbered=not after_papers)]
    more = f"Give an experiment's folder to see all its tables, as in `{overviews[0].table_command}`."
    if after_papers:
        lines = Bullets("", [each.in_a_line() for each in overviews])
        return [Heading("The other experiments"), lines, *paragraph(more)]
    leaks = any(words.has_leaking_cells(each.results) for each in overviews)
    summaries = (block for each in overviews for block in each.in_short())
    return [*summaries, *paragraph(terms.PROTOCOLS_DEFINED if leaks else "", more)]
