"""Ranks methods over datasets under one protocol. The text and the diagram both come from one `Ranking`."""

from dataclasses import dataclass
from itertools import combinations

import pandas as pd

from imbbench import terms
from imbbench.analysis import statistics
from imbbench.analysis.caveats import why_undefined
from imbbench.analysis.design import has_leaking_cells
from imbbench.analysis.statistics import ALPHA
from imbbench.analysis.summary import default_metric, mean_matrix
from imbbench.errors import InputError
from imbbench.results.experiment import Experiment, cell_name

_TEST_TITLES = {"wilcoxon": "Wilcoxon signed-rank tests with Holm's correction", "nemenyi": "Nemenyi's test"}
_PAIR_COLUMNS = [
    "method",
    "other",
    "wins",
    "ties",
    "losses",
    "r_plus",
    "r_minus",
    "p",
    "p_adjusted",
    "different",
]


@dataclass(frozen=True)
class Ranking:
    results: Experiment
    metric: str
    protocol: str
    test: str
    unit: str
    """What has one vote: a dataset, or a source."""
    scores: pd.DataFrame
    """Votes × methods, the best mean rank first."""
    mean_ranks: pd.Series
    friedman: statistics.Friedman | None
    """None, and `pairs` is empty, where there is nothing to test."""
    pairs: pd.DataFrame
    critical_difference: float | None
    left_out: list[str]
    too_few: bool

    @property
    def title(self) -> str:
        votes = terms.counted(len(self.scores), self.unit)
        title = f"{self.results.name}: ranks by {self.results.metrics[self.metric].title} over {votes}"
        return (
            f"{title}, {terms.PROTOCOL_TITLES[self.protocol]}" if has_leaking_cells(self.results) else title
        )

    @property
    def test_title(self) -> str:
        return _TEST_TITLES[self.test]

    def cliques(self) -> list[tuple[int, int]]:
        """The first and last positions of each longest run of methods of which no two differ."""
        position = {method: index for index, method in enumerate(self.mean_ranks.index)}
        differ = self.pairs[self.pairs["different"].astype(bool)]
        spans = [(position[a], position[b]) for a, b in zip(differ["method"], differ["other"], strict=True)]
        runs: list[tuple[int, int]] = []
        for first in range(len(position)):
            last = min((end for start, end in spans if start >= first), default=len(position)) - 1
            if last > first and (not runs or last > runs[-1][1]):
                runs.append((first, last))
        return runs


def require_direction(results: Experiment, metric: str) -> None:
    if not results.metrics[metric].direction:
        raise InputError(
            f"{metric} cannot be ranked, as neither more nor less of it is better. Choose another metric."
        )


def rank(
    results: Experiment, metric: str, protocol: str, test: str = "wilcoxon", by_source: bool = False
) -> Ranking:
    require_direction(results, metric)
    scores, left_out = _complete_scores(results, metric, protocol)
    scores = scores.rename(columns={str(method): method.title(protocol) for method in results.methods})
    if by_source:
        scores = scores.groupby(lambda dataset: results.datasets[dataset].origin).mean()
    ranked = pd.DataFrame(
        statistics.ranks(results.metrics[metric].direction * scores.to_numpy(float)), columns=scores.columns
    )
    mean_ranks = ranked.mean().sort_index().sort_values(kind="stable")
    scores = scores[mean_ranks.index]
    n, k = scores.shape
    friedman, pairs, difference, too_few = None, pd.DataFrame(columns=_PAIR_COLUMNS), None, n < 2
    if n > 1 and k > 1:
        friedman = statistics.friedman(ranked[mean_ranks.index].to_numpy())
        pairs = _compare_pairs(
            results.metrics[metric].direction * scores, mean_ranks, test, k == 2 or friedman.p < ALPHA
        )
        difference = statistics.nemenyi_critical_difference(k, n) if test == "nemenyi" else None
        # Could a method that won on every dataset be told from one that lost on every one?
        too_few = len(pairs) * 2.0 ** (1 - n) >= ALPHA if difference is None else difference >= k - 1
    unit = "source" if by_source else "dataset"
    return Ranking(
        results,
        metric,
        protocol,
        test,
        unit,
        scores,
        mean_ranks,
        friedman,
        pairs,
        difference,
        left_out,
        too_few,
    )


def rank_fairly(results: Experiment, protocol: str) -> Ranking:
    """The ranking of figures and reports: by source, where datasets share one."""
    by_source = len({dataset.origin for dataset in results.run.datasets}) < len(results.datasets)
    return rank(results, default_metric(results), protocol, by_source=by_source)


def _complete_scores(results: Experiment, metric: str, protocol: str) -> tuple[pd.DataFrame, list[str]]:
    scores = mean_matrix(results, metric, protocol)
    methods = {str(method): method for method in results.methods}

    def reason(dataset: str, method: str) -> str:
        return why_undefined(results, cell_name(dataset, protocol, methods[method]), metric)

    empty = scores.index[scores.isna().all(axis=1)]
    left_out = list(
        terms.grouped(
            (dataset, f"no method has a number ({reason(dataset, scores.columns[0])})") for dataset in empty
        )
    )
    scores = scores.drop(index=empty)
    # A method goes where that loses fewer cells than leaving out the datasets on which it has no number.
    for method in scores.columns[scores.isna().sum() * scores.shape[1] > len(scores)]:
        gaps = list(scores.index[scores[method].isna()])
        left_out.append(f"{method}: no number on {terms.listed(gaps, 3)} ({reason(gaps[0], method)})")
        scores = scores.drop(columns=method)
    incomplete = []
    for dataset in scores.index[scores.isna().any(axis=1)]:
        gaps = list(scores.columns[scores.loc[dataset].isna()])
        incomplete.append((dataset, f"no number for {terms.listed(gaps, 3)} ({reason(dataset, gaps[0])})"))
    return scores.dropna(), [*left_out, *terms.grouped(incomplete)]


def _compare_pairs(scores: pd.DataFrame, mean_ranks: pd.Series, test: str, any_differ: bool) -> pd.DataFrame:
    columns = {name: scores[name].to_numpy() for name in scores}
    pairs = pd.DataFrame(
        {"method": a, "other": b} | statistics.wilcoxon(columns[a] - columns[b])._asdict()
        for a, b in combinations(columns, 2)
    )
    if test == "nemenyi":
        gaps = mean_ranks[pairs["method"]].to_numpy() - mean_ranks[pairs["other"]].to_numpy()
        pairs["p_adjusted"] = statistics.nemenyi_p(gaps, len(columns), len(scores))
    else:
        pairs["p_adjusted"] = statistics.holm(list(pairs["p"]))
    pairs["different"] = any_differ & (pairs["p_adjusted"] < ALPHA)
    return pairs[_PAIR_COLUMNS]
