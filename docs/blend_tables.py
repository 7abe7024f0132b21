"""blend beside its best rivals: on each suite, on the half that it was designed on, and on the other half."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from docs.leaderboard_tables import BLEND_FOR, STOPPED, best_rival, costs, mean_scores, over_sources, shown
from imbbench import terms
from imbbench.analysis.document import UNDEFINED, Entry, Table, number
from imbbench.analysis.stats.cells import mean_matrix
from imbbench.results import files
from imbbench.results.experiment import Experiment
from imbbench.results.selection import Selection

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
EIGHT_RIVALS = [
    "logistic-weighted",
    "wsvm",
    "random-forest",
    "extra-trees",
    "balanced-random-forest",
    "gradient-boosting",
    "lightgbm-300",
    "catboost-300",
]


def halves() -> dict[str, str]:
    """Each source's half."""
    drawn = pd.read_csv(BENCHMARKS / "halves.csv")
    return dict(zip(drawn["source"], drawn["half"], strict=True))


def _parts(
    suites: Mapping[str, Experiment], half_of: Mapping[str, str]
) -> Iterator[tuple[list[Entry], Experiment]]:
    """The labels and the results of each row."""
    for suite, results in suites.items():
        for part in ("all", "design", "held-out"):
            datasets = [each for each in results.run.datasets if part in ("all", half_of[each.source])]
            selected = Selection([each.name for each in datasets]).of(results)
            assert datasets and selected, f"{suite} has no {part} source"
            yield [suite, f"{part} ({len({each.source for each in datasets})})"], selected


def _beside_best_rival(results: Experiment, metric: str) -> list[Entry]:
    means, rival = mean_scores(results, metric), best_rival(results, metric)
    ours, theirs = means[BLEND_FOR[metric]], means[rival]
    lead = results.metrics[metric].direction * (ours - theirs)
    return [shown(metric, ours, lead > 0), shown(metric, theirs, lead < 0, f" ({rival})")]


def _in_hindsight(results: Experiment, metric: str) -> Entry:
    means = mean_matrix(results, metric, terms.IN_FOLD)
    rivals = list(STOPPED.values()) if STOPPED["LightGBM"] in means else EIGHT_RIVALS
    best = means[rivals].max(axis=1, skipna=False)
    return shown(metric, over_sources(results, best.to_frame()).item())


def targets(suites: Mapping[str, Experiment], half_of: Mapping[str, str]) -> Table:
    rows = []
    for row, part in _parts(suites, half_of):
        for metric in ("auc", "ap"):
            row += [*_beside_best_rival(part, metric), _in_hindsight(part, metric)]
        rows.append(row)
    rivals = ["best other", "hindsight"]
    return Table("", ["suite", "sources", "blend's AUC", *rivals, "blend's AP", *rivals], rows, 2)


def decisions(suites: Mapping[str, Experiment], half_of: Mapping[str, str]) -> Table:
    """The cost is that of blend's slowest form."""
    rows = []
    for row, part in _parts(suites, half_of):
        for metric in ("f1", "gmean", "brier"):
            row += _beside_best_rival(part, metric)
        rows.append([*row, number(costs(part)[list(BLEND_FOR.values())].max(skipna=False), ".1f")])
    scores = [title for name in ("F1", "G-mean", "Brier") for title in (f"blend's {name}", "best other")]
    return Table("", ["suite", "sources", *scores, "cost"], rows, 2)


def by_table(results: Experiment, half_of: Mapping[str, str]) -> Table:
    """Each table's AP under blend and the boosters that stop early, and blend's time over LightGBM's."""
    methods = {"blend": "blend"} | STOPPED
    means = mean_matrix(results, "ap", terms.IN_FOLD)[list(methods.values())]
    timings = results.timings().query("resampler == 'none'")
    seconds = timings.groupby(["classifier", "dataset"], observed=True)[files.SECONDS].mean().sum(axis=1)
    rows: list[list[Entry]] = []
    for name, scores in means.iterrows():
        ours, theirs = seconds["blend", name], seconds[STOPPED["LightGBM"], name]
        entries = (shown("ap", score, score == scores.max()) for score in scores)
        times = number(ours, ".1f"), number(ours / theirs, ".1f")
        rows.append([str(name), half_of[results.datasets[str(name)].source], *entries, *times])
    return Table("", ["AP", "half", *methods, "blend's seconds", "times LightGBM's"], rows, 2)


def ablation(path: Path = BENCHMARKS / "ablation.csv") -> Table:
    """blend's own AUC and AP, and then each variant's change in them."""
    means = pd.read_csv(path).groupby(["variant", "suite"], sort=False)[["auc", "ap"]].mean()
    suites = means.index.unique("suite")

    def cell(variant: str, suite: str) -> str:
        if (variant, suite) not in means.index:
            return UNDEFINED
        whole = means.loc["blend", suite]
        if variant == "blend":
            return " / ".join(map(number, whole))
        return " / ".join(f"{round(change, 3) + 0:+.3f}" for change in means.loc[variant, suite] - whole)

    rows: list[list[Entry]] = [
        [variant, *(cell(variant, suite) for suite in suites)] for variant in means.index.unique("variant")
    ]
    return Table("", ["AUC / AP", *suites], rows)
