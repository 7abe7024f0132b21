"""The tables of the leaderboards. Their means and tests are those of `imbbench table` and `imbbench rank`."""

from functools import cache

import pandas as pd

from imbbench.analysis.document import UNDEFINED, Entry, Score, Table, number
from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.stats.scores import Scores, mean_seconds
from imbbench.analysis.views.ranks import record
from imbbench.results.experiment import Experiment, Pair

SUITES = {
    "keel": "leaderboard",
    "applied": "leaderboard-applied",
    "multi-class": "leaderboard-multi-class",
    "large": "leaderboard-large",
}
"""Each suite's experiment."""
STOPPED = {"LightGBM": "lightgbm-stopped", "XGBoost": "xgboost-stopped", "CatBoost": "catboost-stopped"}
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
    ("blend", "lightgbm-stopped"),
    *((f"{resampler} + lightgbm-stopped", "lightgbm-stopped") for resampler in ("ros", "rus", "smote")),
    ("lightgbm-stopped-weighted", "lightgbm-stopped"),
]
_SIGNS = {1: " △", 0: "", -1: " ▽"}


@cache
def _scores(results: Experiment) -> Scores:
    return Scores.of(results)


def over_sources(results: Experiment, by_dataset: pd.DataFrame) -> pd.Series:
    """Each column's mean. One with a gap has none."""
    return _scores(results).over_votes(by_dataset).mean(skipna=False)


def mean_scores(results: Experiment, metric: str) -> pd.Series:
    """By method, best first."""
    return pd.Series(
        {str(method): mean.estimate for method, mean in _scores(results).by(metric).means.items()}
    )


def best_rival(results: Experiment, metric: str) -> str:
    return next(method for method in mean_scores(results, metric).index if method not in BLEND_FOR.values())


def yardstick(results: Experiment) -> str:
    """No random forest is fitted on the large tables."""
    return "random-forest" if "random-forest" in results.run.classifiers else STOPPED["LightGBM"]


def costs(results: Experiment) -> pd.Series:
    """Each method's mean time, over the yardstick's."""
    seconds = mean_seconds(_scores(results))
    return seconds / seconds[yardstick(results)]


def shown(metric: str, value: float, is_best: bool = False, after: str = "") -> Score:
    """Brier scores are small, and so get a fourth decimal."""
    return Score(number(value, ".4f" if metric == "brier" else ".3f") + after, mark="best" if is_best else "")


def _by_metric(results: Experiment) -> list[Scores]:
    return [_scores(results).by(metric) for metric in results.run.config.metrics]


def ranking(results: Experiment) -> Table:
    def entry(scores: Scores, method: Pair) -> Score:
        leader, mean = scores.ordered[0], scores.means[method].estimate
        is_behind = method in scores.ordered[1:] and rank(scores).between(leader, method).outcome > 0
        return shown(scores.metric, mean, mean == scores.means[leader].estimate, _SIGNS[-is_behind])

    columns, cost = _by_metric(results), costs(results)
    rows: list[list[Entry]] = [
        [str(method), *(entry(scores, method) for scores in columns), number(cost[str(method)], ".2f")]
        for method in _scores(results).means
    ]
    return Table("", ["method", *(scores.title for scores in columns), "cost"], rows)


def duels(results: Experiment) -> Table:
    """blend meets its best rival on each metric. The other pairs are fixed."""
    methods, columns = {str(method): method for method in results.methods}, _by_metric(results)

    def entry(scores: Scores, method: Pair, other: Pair) -> str:
        if not {method, other} <= set(scores.methods):
            return UNDEFINED
        test = rank(scores).between(method, other)
        return record(test) + _SIGNS[test.outcome]

    of_blend = [(BLEND_FOR[scores.metric], best_rival(results, scores.metric)) for scores in columns]
    rows: list[list[Entry]] = [
        [first, second, *(entry(scores, methods[first], methods[second]) for scores in columns)]
        for first, second in dict.fromkeys([*of_blend, *DUELS])
        if first in methods and second in methods
    ]
    return Table("", ["method", "against", *(scores.title for scores in columns)], rows, 2)
