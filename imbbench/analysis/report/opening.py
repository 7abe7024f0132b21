"""An experiment's first screen: its answer, a chart of the means, and the terms that they use.

The page draws the chart in HTML, so that it stays readable on a narrow screen.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from imbbench import terms
from imbbench.analysis.document import Block, Heading, Paragraph
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.stats.significance import Effect
from imbbench.analysis.views import words
from imbbench.analysis.views.advice import verdict_blocks
from imbbench.analysis.views.caveats import cautions
from imbbench.analysis.views.ranks import answer

_MOST_METHODS = 8
_PROTOCOL_KEYS = {terms.IN_FOLD: "in-fold (leak-free)", terms.BEFORE_SPLIT: "before-split (leaks)"}
_SPLITS_DEFINED = {
    "folds": "Cross-validation splits the rows into parts, or folds, and tests on each after training on the others.",
    "holdout": "A hold-out is a share of the rows that is kept back for the test.",
}


@dataclass(frozen=True)
class Chart:
    title: str
    rows: dict[str, dict[str, Effect]]
    """By method, and then by protocol."""
    number_format: str
    note: str
    legend: dict[str, str]

    @cached_property
    def limits(self) -> tuple[float, float]:
        values = np.array([mean for means in self.rows.values() for mean in means.values()])
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        room = 0.03 * (high - low) or 0.05 * abs(high) or 0.05
        return low - room, high + room

    @property
    def ticks(self) -> list[float]:
        low, high = self.limits
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
        return [float(tick) for tick in ticks if low <= tick <= high]

    def percent(self, value: float) -> str:
        """The value's place along the axis, for CSS. Empty if it is unknown."""
        low, high = self.limits
        return "" if math.isnan(value) else f"{(value - low) / (high - low):.2%}"


class Opening(NamedTuple):
    title: str
    blocks: list[Block]
    chart: Chart | None
    evidence: list[Block]
    """What follows the answer of `compare`."""
    definitions: list[str]


def experiment_opening(scores: Scores) -> Opening:
    results = scores.all_levels
    question = "Which method does best?" if len(results.methods) > 1 else "How well does the method do?"
    blocks: list[Block] = [*answer(scores)]
    evidence: list[Block] = []
    match verdict_blocks(results):
        case [Heading(question), *verdict]:
            blocks = [block for block in verdict if isinstance(block, Paragraph)]
            evidence = [block for block in verdict if not isinstance(block, Paragraph)]
    return Opening(
        f"{results.name}: {question}",
        [*cautions(results), *blocks],
        means_chart(scores),
        evidence,
        _definitions(scores),
    )


def means_chart(scores: Scores) -> Chart | None:
    """The best methods, or None if there is no more than one number to show."""
    results, rows = scores.results, {}
    for method in scores.ordered[:_MOST_METHODS]:
        protocols = results.protocols if method.resamples else [terms.IN_FOLD]
        means = {protocol: scores.by(protocol=protocol).mean(method) for protocol in protocols}
        rows[str(method)] = {
            protocol: mean for protocol, mean in means.items() if not math.isnan(mean.estimate)
        }
    drawn = [mean for means in rows.values() for mean in means.values()]
    has_intervals = any(not math.isnan(mean.low) for mean in drawn)
    if not scores.direction or (len(drawn) < 2 and not has_intervals):
        return None
    title = f"Mean {scores.title} {words.over_what(scores)}"
    if len(scores.means) > len(rows):
        title += f": the best {len(rows)} of {len(scores.means)} methods"
    note = f"{'Higher' if scores.direction > 0 else 'Lower'} is better. {words.interval_basis(scores) * has_intervals}"
    legend = _PROTOCOL_KEYS if words.has_leaking_cells(results) else {}
    return Chart(title, rows, words.value_format(results, scores.metric), note, legend)


def _definitions(scores: Scores) -> list[str]:
    results = scores.results
    texts = [words.metric_defined(results, scores.metric)]
    if any(method.resamples for method in results.methods):
        texts.append(
            "Resampling adds or removes rows, so that the classes are nearer in size. The method a + b is "
            "classifier b, trained on rows resampled by a."
        )
    if words.has_leaking_cells(results):
        texts += [terms.IN_FOLD_DEFINED, terms.LEAK_NOTICE]
    texts += dict.fromkeys(_SPLITS_DEFINED.get(dataset.split, "") for dataset in results.run.datasets)
    texts.append("A 95% interval is the range of means that the results leave plausible.")
    return list(filter(None, texts))
