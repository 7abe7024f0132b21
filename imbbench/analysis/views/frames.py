"""The answers as DataFrames, for CSV and for Python."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from imbbench.analysis.stats.cells import CellMean, estimate
from imbbench.analysis.stats.control import ControlComparison
from imbbench.analysis.stats.pairs import PairTest
from imbbench.analysis.stats.ranking import Ranking
from imbbench.results.experiment import Experiment, cell_name

TIDY_COLUMNS = ["experiment", "dataset", "protocol", "resampler", "classifier", "metric", *CellMean._fields]
_PAIR = ["experiment", "protocol", "metric", "test", "unit", "votes", "method", "other"]
_RECORD = ["wins", "ties", "losses"]
_TEST = ["r_plus", "r_minus", "p", "p_adjusted", "different"]
_GAIN = ["gain", "gain_low", "gain_high"]
_BAYES = ["rope", "p_better", "p_equivalent", "p_worse", "decision"]
_ELO = ["elo", "elo_low", "elo_high"]


def tidy(
    results: Experiment, metrics: Sequence[str], protocols: Sequence[str], pooled: bool = False
) -> pd.DataFrame:
    """A row for each cell and metric."""
    rows = [
        (results.name, dataset, protocol, *method, metric, *estimate(results, cell, metric, pooled))
        for dataset in results.datasets
        for protocol in protocols
        for method in results.methods
        if (cell := cell_name(dataset, protocol, method)) in results.planned_cells
        for metric in metrics
    ]
    return results.with_factors(pd.DataFrame(rows, columns=TIDY_COLUMNS))


def rank_frame(ranking: Ranking) -> pd.DataFrame:
    """A row for each method, best mean first. The test is the leader's against it."""
    scores, rows = ranking.scores, []
    for method, mean in scores.means.items():
        row = {"method": method.title(scores.protocol), "mean_rank": ranking.mean_ranks.get(method)}
        row |= dict(zip(("mean", "low", "high", *_ELO), (*mean, *ranking.elo.get(method, ())), strict=False))
        if scores.leader and method in scores.ordered[1:]:
            test = ranking.between(scores.leader, method)
            row |= {"p_adjusted": test.p_adjusted, "different": test.is_significant}
        rows.append({"different": False} | row)
    columns = ["method", "mean", "low", "high", "mean_rank", *_ELO, "p_adjusted", "different"]
    return pd.DataFrame(rows, columns=columns)


def _pair_row(test: PairTest, name: str = "wilcoxon") -> dict[str, Any]:
    if (scores := test.scores).within_dataset:
        name = "bootstrap" if scores.on_test_file else "corrected-t"
    context = scores.results.name, scores.protocol, scores.metric, name, scores.unit, len(test.gains)
    methods = (method.title(scores.protocol) for method in (test.method, test.other))
    row = dict(zip(_PAIR, (*context, *methods), strict=True)) | test.wilcoxon._asdict()
    row |= {"p": test.p, "p_adjusted": test.p_adjusted, "different": test.is_significant}
    row |= {"rank_biserial": test.rank_biserial}
    return row | (dict.fromkeys(("r_plus", "r_minus", "rank_biserial")) if scores.within_dataset else {})


def pairs_frame(ranking: Ranking) -> pd.DataFrame:
    """A row for each pair of methods."""
    rows = [_pair_row(test, ranking.test) for test in ranking.pairs]
    pairs = pd.DataFrame(rows, columns=_PAIR + _RECORD + _TEST)
    each = rank_frame(ranking).set_index("method")[["mean_rank", *_ELO]]
    pairs = pairs.join(each, on="method").join(each.add_prefix("other_"), on="other")
    ratings = [*_ELO, *(f"other_{name}" for name in _ELO)]
    return pairs[[*_PAIR, "mean_rank", "other_mean_rank", *_RECORD, *_TEST, *ratings]]


def control_frame(comparison: ControlComparison) -> pd.DataFrame:
    """A row for each rival, and then for each variant."""
    rows, rope, scores = [], comparison.rope, comparison.scores
    for family in comparison.every_family:
        for test in family.tests:
            rows.append(row := _pair_row(test))
            if rope is None:
                outcomes = list(map(test.outcome_on, scores.results.datasets))
                row |= dict(zip(_GAIN, test.effect, strict=True)) | {"is_variant": family.of_variants}
                row |= {"datasets_better": outcomes.count(1), "datasets_worse": outcomes.count(-1)}
            else:
                posterior = test.posterior(rope)
                row |= dict(zip(_BAYES, (rope, *posterior, posterior.decision), strict=True))
                row["test"] = "bayes-correlated-t" if scores.within_dataset else "bayes-signed-rank"
    more = [*_TEST, *_GAIN, "rank_biserial", "datasets_better", "datasets_worse", "is_variant"]
    return pd.DataFrame(rows, columns=[*_PAIR, *_RECORD, *(more if rope is None else _BAYES)])
