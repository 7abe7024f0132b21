"""The tables of the leaderboards. Every score is a mean in which each source of data has one vote."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.analysis.document import UNDEFINED, Entry, Score, Table, number
from imbbench.analysis.figures.speed import split_seconds
from imbbench.analysis.ranking import Ranking, rank
from imbbench.analysis.summary import mean_matrix
from imbbench.results.experiment import Experiment

SUITES = {"keel": "leaderboard", "applied": "leaderboard-applied", "multi-class": "leaderboard-multi-class"}
"""Each suite's experiment."""
YARDSTICK = "random-forest"
BLEND_FOR = {
    "auc": "blend",
    "ap": "blend",
    "f1": "blend-f1-threshold",
    "gmean": "blend-gmean-threshold",
    "brier": "blend",
}
"""The form of blend that is judged on each metric."""
DUELS = [
    ("smote + tree", "tree"),
    ("smote + random-forest", "random-forest"),
    ("smote + random-forest", "random-forest-weighted"),
    ("extra-trees-f1-threshold", "smote + random-forest"),
    ("ecfcm", "rus + tree"),
    ("deflection-forest", "rotation-forest"),
    ("fcm-enwsvm", "wsvm"),
    ("akmeans", "splitbal"),
    ("dpcr + elm", "smote + elm"),
    ("self-paced-ensemble", "balanced-random-forest"),
    ("lightgbm-tuned", "lightgbm"),
]


def over_sources(results: Experiment, by_dataset: pd.DataFrame) -> pd.Series:
    """Each column's mean. One with a gap has none, so that failing on a hard dataset is no advantage."""
    by_source = by_dataset.groupby(lambda dataset: results.datasets[dataset].origin).mean()
    return by_source.mean().where(by_dataset.notna().all())


def mean_scores(results: Experiment, metric: str) -> pd.Series:
    """By method, best first."""
    means = over_sources(results, mean_matrix(results, metric, terms.IN_FOLD))
    return means.sort_values(ascending=results.metrics[metric].direction < 0, kind="stable")


def best_rival(results: Experiment, metric: str) -> str:
    return next(method for method in mean_scores(results, metric).index if method not in BLEND_FOR.values())


def costs(results: Experiment) -> pd.Series:
    """Each method's time on all the datasets, over the yardstick's."""
    seconds = split_seconds(results, terms.IN_FOLD).sum(skipna=False)
    return seconds / seconds[YARDSTICK]


def shown(metric: str, value: float, is_best: bool = False, after: str = "") -> Score:
    """Brier scores are small, and so get a fourth decimal."""
    return Score(number(value, ".4f" if metric == "brier" else ".3f") + after, mark="best" if is_best else "")


@cache
def rankings(results: Experiment) -> dict[str, Ranking]:
    return {
        metric: rank(results, metric, terms.IN_FOLD, by_source=True) for metric in results.run.config.metrics
    }


def titles(results: Experiment) -> list[str]:
    return [results.metrics[metric].title for metric in results.run.config.metrics]


def _meeting(ranking: Ranking, method: str, other: str) -> tuple[str, int]:
    """The first method's wins, ties and losses; and 1 if it is significantly better, -1 if worse, or else 0."""
    pairs = ranking.pairs
    for first, second, side in ((method, other, 1), (other, method, -1)):
        for pair in pairs[(pairs["method"] == first) & (pairs["other"] == second)].itertuples():
            counts = (pair.wins, pair.ties, pair.losses)[::side]
            return "/".join(map(str, counts)), side * int(
                pair.different * np.sign(pair.r_plus - pair.r_minus)
            )
    return UNDEFINED, 0


def ranking(results: Experiment) -> Table:
    def column(metric: str) -> dict[str, Score]:
        means = mean_scores(results, metric)
        is_behind = {
            method: _meeting(rankings(results)[metric], method, means.index[0])[1] < 0
            for method in means.index
        }
        return {
            str(method): shown(metric, mean, mean == means.iloc[0], " ▽" if is_behind[method] else "")
            for method, mean in means.items()
        }

    columns, cost = [column(metric) for metric in results.run.config.metrics], costs(results)
    rows: list[list[Entry]] = [
        [method, *(each[method] for each in columns), number(cost[method], ".2f")]
        for method in mean_scores(results, "auc").index
    ]
    return Table("", ["method", *titles(results), "cost"], rows)


def _present(results: Experiment, pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    methods = set(map(str, results.methods))
    return [pair for pair in dict.fromkeys(pairs) if methods.issuperset(pair)]


def duels(results: Experiment) -> Table:
    """blend meets its best rival on each metric. The other pairs are fixed."""

    def record(ranking: Ranking, method: str, other: str) -> str:
        counts, verdict = _meeting(ranking, method, other)
        return counts + {1: " △", 0: "", -1: " ▽"}[verdict]

    of_blend = [(BLEND_FOR[metric], best_rival(results, metric)) for metric in results.run.config.metrics]
    rows: list[list[Entry]] = [
        [*duel, *(record(each, *duel) for each in rankings(results).values())]
        for duel in _present(results, [*of_blend, *DUELS])
    ]
    return Table("", ["method", "against", *titles(results)], rows, 2)
