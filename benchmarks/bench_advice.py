"""Follows the advice of `imbbench compare`, down to `fit` and `predict`, and scores it on rows that it never saw.

`python -m benchmarks.bench_advice PART...` runs only some of design, held-out, other, noise and signal. Each part
replaces its rows in advice.csv or advice_simulated.csv, which the tables in docs/statistics.md are checked against.
"""

import contextlib
import io
import sys
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

import imbbench
from benchmarks.harness import Measurement
from imbbench.analysis.stats.pick import Pick, pick_of
from imbbench.comparison import panel
from imbbench.comparison.goal import Needs
from imbbench.comparison.planning import Request, plan_comparison
from imbbench.config.load import load_config
from imbbench.data.sources.catalogue import catalogue, suites
from imbbench.evaluation.metrics import METRICS, Confusion, Predictions, cost_matrix, count_confusion
from imbbench.evaluation.splits import Scheme, make_splits
from imbbench.execution.plan import make_plan
from imbbench.execution.schedule import Schedule
from imbbench.execution.task import run_task
from imbbench.results.read import read_results

APPLIED, SIMULATED = (Path(__file__).with_name(name) for name in ("advice.csv", "advice_simulated.csv"))
HALVES = dict(pd.read_csv(Path(__file__).with_name("halves.csv")).to_numpy())
# Of each held-out source outside `applied`, the table with the most rare rows, if it has 40 and needs no groups.
_OTHER_TABLES = (
    "lecture-lowest-mark abalone-17_vs_7-8-9-10 car-good flare-F haberman kddcup-guess_passwd_vs_satan letter17 "
    "page-blocks0 pima segment0 shuttle-c0-vs-c4"
)
TABLES = {
    half: [name for name in suites()["applied"] if HALVES[catalogue()[name].origin] == half]
    for half in ("design", "held-out")
} | {"other": _OTHER_TABLES.split()}
GOALS: dict[str, dict[str, Any]] = {
    **{f"costs {miss},1": {"costs": (miss, 1)} for miss in (3, 10, 30)},
    **{f"metric {name}": {"metric": name} for name in ("f1", "gmean", "auc", "ap", "brier")},
    "recall 0.9": {"recall": 0.9},
    "capacity 5%": {"capacity": "5%"},
}
_TITLES = {f"metric {name}": metric.title for name, metric in METRICS.items()}
_TITLES |= {"recall 0.9": "Precision at `--recall 0.9`", "capacity 5%": "Recall at `--capacity 5%`"}
_COURSES = ["advice", "blend", "logistic", "trivial", "hindsight"]
_MOST_SEEN, _MOST_FRESH = 2000, 5000
_N_NOISE, _N_SIGNAL = 100, 50


def parted(name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The half of a table that `compare` sees, or 2,000 rows of a large one, and the rest. Copies stay together."""
    data = imbbench.load_dataset(name, duplicates="group")
    share = 1 - min(0.5, _MOST_SEEN / len(data.y))
    ((seen, fresh),) = make_splits(data.y, data.groups, Scheme(None, share), seed=0)
    table, fresh = data.X.assign(is_rare=data.y), np.random.default_rng(0).permutation(fresh)[:_MOST_FRESH]
    return table.iloc[np.sort(seen)], table.iloc[fresh]


def all_methods(seen: pd.DataFrame) -> dict[str, Any]:
    """One config with the methods of every goal. They differ only in thresholds, and so share their fits."""
    methods = []
    for goal, flags in GOALS.items():
        costs = dict(zip(("fn", "fp"), flags.get("costs", ()), strict=False))
        with tempfile.TemporaryDirectory() as out:
            request = Request(seen, {"target": "is_rare"}, Path(out), needs=Needs(**flags | {"costs": costs}))
            config = plan_comparison(request).plan.config.model_dump(by_alias=True, exclude_defaults=True)
        entries = (each["classifier"] for each in config["methods"])
        methods += [{"classifier": each | {"label": f"{each['label']} for {goal}"}} for each in entries]
    shared = {
        key: config[key] for key in ("resamplers", "classifiers", "cv", "max_categories") if key in config
    }
    return shared | {"name": "all", "methods": methods}


def on_fresh_rows(config: dict[str, Any], seen: pd.DataFrame, fresh: pd.DataFrame) -> dict[str, Predictions]:
    """What each method but the blend predicts, from all the seen rows. It is far quicker than a `fit` of each."""
    datasets = {"all": {"data": seen, "target": "is_rare", "test": fresh, "duplicates": "auto"}}
    methods = [each for each in config["methods"] if each["classifier"]["name"] != panel.BLEND]
    config = {key: value for key, value in config.items() if key != "cv"} | {"methods": methods}
    plan = make_plan(load_config(config, changes={"datasets": datasets}))
    problem, design = plan.datasets[0].problem, plan.settings.design
    fits = {fit.key: fit for task in Schedule(plan).tasks() for fit in run_task(task, problem, design)}
    stored = {cell.method: fits[cell.key].predictions for cell in plan.cells if cell.key in fits}
    return {method: each.predictions for method, each in stored.items() if each}


def advised(seen: pd.DataFrame, **flags: Any) -> tuple[imbbench.Results, Pick]:
    results = imbbench.compare(seen, "is_rare", jobs=1, **flags)
    pick = pick_of(read_results(results.folder))
    assert pick is not None
    text = repr(results)
    assert ("\nUse " in text) == pick.is_worth_using and ("results.fit()" in text) == pick.is_worth_trying
    return results, pick


def answer(pick: Pick) -> dict[str, str]:
    """The method that the advice says to fit, and whether it says "Use" or only calls it the best bet."""
    if not pick.is_worth_trying:
        return {"pick": "none"}
    return {"pick": str(pick.method), "as": "use" if pick.is_worth_using else "bet"}


def followed(results: imbbench.Results, fresh: pd.DataFrame, method: str | None = None) -> Predictions:
    model, X = results.fit(method), fresh.drop(columns="is_rare")
    risk = model.predict_proba(X)[:, 1]
    return Predictions(model.predict(X), risk, risk)


def scored(metric: str, flags: dict[str, Any], truth: np.ndarray, predictions: Predictions) -> float:
    costs = cost_matrix(*flags["costs"]) if "costs" in flags else None
    confusion = Confusion(count_confusion(truth, predictions.predicted, 2), costs)
    return METRICS[metric].value(truth, predictions, confusion)


def follow(name: str) -> Iterator[dict[str, Any]]:
    seen, fresh = parted(name)
    config, truth = all_methods(seen), fresh["is_rare"].to_numpy()
    # Each comparison then finds its fits in the cache.
    imbbench.benchmark(config, datasets={"data": {"data": seen, "target": "is_rare"}}, jobs=1)
    others, models = on_fresh_rows(config, seen, fresh), dict[str, Predictions]()
    risk, draws = np.full(len(truth), seen["is_rare"].mean()), np.random.default_rng(0).random(len(truth))
    for goal, flags in GOALS.items():
        results, pick = advised(seen, **flags)
        score, sign = partial(scored, pick.scores.metric, flags, truth), pick.scores.direction
        classifiers, predicted = pick.scores.results.run.classifiers, {}
        for method in pick.candidates:
            if method in (pick.method, pick.default):
                key = f"{method} {classifiers[method.classifier].threshold}"
                predicted[method] = models[key] = models.get(key) or followed(results, fresh, str(method))
            else:
                predicted[method] = others.get(f"{method} for {goal}") or others[str(method)]
        rules = {
            rule: score(Predictions(draws < rule.shares[1], risk, risk))
            for rule in pick.rules
            if rule.meets_target
        }
        row = {"table": name, "goal": goal, **answer(pick), "advice": rules[pick.best_rule]}
        if pick.is_worth_trying:
            flagged = predicted[pick.method].predicted
            row["advice"] = score(predicted[pick.method])
            row |= dict(zip(("promised", "low", "high"), pick.promise(pick.scores.metric), strict=True))
            row |= {"caught": flagged[truth == 1].mean(), "flagged": flagged.mean()}
        yield row | {
            "no_model": rules[pick.best_rule],
            "blend": score(predicted[pick.default]),
            "logistic": score(predicted[pick.simplest]),
            "trivial": sign * np.nanmax(sign * np.array(list(rules.values()))),
            "hindsight": sign
            * np.nanmax(sign * np.array([*rules.values(), *map(score, predicted.values())])),
        }


def simulated(seed: int, has_signal: bool) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]:
    """Seen rows, fresh rows and flags. Tables differ in size, width, imbalance, signal, goal and dependence."""
    rng = np.random.default_rng([seed, has_signal])
    rows, width, share = rng.integers(200, 500), rng.integers(3, 13), rng.uniform(0.08, 0.25)
    kind, flags = (
        ("plain", "plain", "plain", "groups", "time")[seed % 5],
        list(GOALS.values())[seed // 5 % len(GOALS)],
    )
    size = 4 if kind == "groups" else 1
    unit = np.arange(rows + _MOST_FRESH) // size
    X = rng.normal(size=(unit[-1] + 1, width))
    linear, curved = X @ rng.normal(size=width) / np.sqrt(width), X[:, 0] * X[:, 1] + (X[:, 2] ** 2 - 1) / 2
    odds = has_signal * rng.uniform(1, 2.5) * (linear + rng.choice([0, 0.5, 1]) * curved)
    shift = brentq(lambda shift: expit(odds + shift).mean() - share, -30, 30)
    y = rng.random(len(odds)) < expit(odds + shift)
    # The rows of a group share a label, and differ a little.
    table = (
        pd.DataFrame(X[unit] + rng.normal(0, 0.2, (len(unit), width)))
        .add_prefix("x")
        .assign(is_rare=y[unit].astype(int))
    )
    seen = table[:rows] if kind == "plain" else table[:rows].assign(unit=unit[:rows])
    return seen, table[rows + size :], flags | ({} if kind == "plain" else {kind: "unit"})


def simulate(part: str, seed: int) -> dict[str, Any]:
    seen, fresh, flags = simulated(seed, has_signal=part == "signal")
    # Repeats take most of the time. They steady a mean, so noise is likelier to pass without them.
    with mock.patch.object(
        panel, "usual_repeats", return_value=3 if part == "signal" and seed % 5 == 0 else 1
    ):
        results, pick = advised(seen, **flags)
    row: dict[str, Any] = {"part": part, "seed": seed, "flags": " ".join(flags), **answer(pick)}
    row |= {
        "promised_auc": pick.promise("auc").estimate,
        "best_auc": pick.scores.by("auc").matrix.max(axis=None),
    }
    if part == "signal" and pick.is_worth_trying:
        row |= dict(zip(("promised", "low", "high"), pick.promise(pick.scores.metric), strict=True))
        row["advice"] = scored(
            pick.scores.metric, flags, fresh["is_rare"].to_numpy(), followed(results, fresh)
        )
    return row


def run(part: str) -> None:
    with contextlib.redirect_stderr(io.StringIO()), warnings.catch_warnings(action="ignore"):
        # Workers are forked, and so start with the blend's compiled code.
        imbbench.methods.BlendClassifier().fit(np.random.default_rng(0).random((60, 2)), np.arange(60) % 2)
        if part in ("noise", "signal"):
            path, rows = (
                SIMULATED,
                [simulate(part, seed) for seed in range(_N_NOISE if part == "noise" else _N_SIGNAL)],
            )
        else:
            path, rows = APPLIED, [{"part": part} | row for name in TABLES[part] for row in follow(name)]
    kept = [pd.read_csv(path).query("part != @part")] if path.exists() else []
    table = pd.concat([*kept, pd.DataFrame(rows)]).sort_values("part", kind="stable")
    table.to_csv(path, index=False, float_format="%.5g")


def costs_by_table(part: str) -> pd.DataFrame:
    """Each course's cost as a share of the better trivial rule's, as a mean over the three pairs of costs."""
    rows = pd.read_csv(APPLIED).query("part == @part and goal.str.startswith('costs')").set_index("table")
    return rows[_COURSES].div(rows["trivial"], axis=0).groupby("table").mean()


def savings_of_bets() -> pd.Series:
    """Against the trivial rule that the user would otherwise follow, as a share of the better one's cost."""
    rows = pd.read_csv(APPLIED).query("`as` == 'bet' and goal.str.startswith('costs')")
    return (rows["no_model"] - rows["advice"]) / rows["trivial"]


def table_for_the_manual() -> str:
    rows = pd.read_csv(APPLIED)
    is_cost = rows["goal"].str.startswith("costs")
    rows.loc[is_cost, _COURSES] = rows.loc[is_cost, _COURSES].div(rows["trivial"], axis=0)
    means = rows.groupby([rows["goal"].map(lambda goal: _TITLES.get(goal, "Cost")), "part"], sort=False)[
        _COURSES
    ].mean()
    lines = [
        "| goal | the advice | always `blend` | always `logistic` | best trivial rule | best in hindsight |",
        "|---" * 6 + "|",
    ]
    for title, halves in means.groupby(level=0, sort=False):
        lines.append(
            f"| {title} | {' | '.join(', '.join(map('{:.3f}'.format, halves[each])) for each in _COURSES)} |"
        )
    return "\n".join(lines)


def judged() -> Iterator[Measurement]:
    """From the stored rows. Outside the design half, the bound on the mean only guards against its growing worse."""
    for part in TABLES:
        costs = costs_by_table(part)
        excess, detail = (
            costs["advice"] - costs["blend"],
            ", ".join(f"{k} {v:.3f}" for k, v in costs.mean().items()),
        )
        what = f"The advice's cost less that of always blend, on the {part} tables"
        yield Measurement(what, excess.mean(), "<=", 0 if part == "design" else 0.01, detail)
        yield Measurement("The same on the worst of them", excess.max(), "<=", 0.05, str(excess.idxmax()))
    rows = pd.read_csv(SIMULATED)
    noise, signal = rows.query("part == 'noise'"), rows.query("part == 'signal' and pick != 'none'")
    detail = f"AUC: {noise['promised_auc'].mean():.3f} for the pick, {noise['best_auc'].mean():.3f} for the best method"
    yield Measurement(
        f"Models recommended or bet on, in {len(noise)} tables of noise",
        (noise["pick"] != "none").sum(),
        "<=",
        5,
        detail,
    )
    holds = signal["advice"].between(signal["low"], signal["high"])
    detail = f"{holds.sum()} of the {len(signal)} simulated tables that get a model"
    yield Measurement(
        "The share of intervals that hold the score on fresh rows", holds.mean(), ">=", 0.9, detail
    )


def measure() -> Iterator[Measurement]:
    for part in (*TABLES, "noise", "signal"):
        run(part)
    yield from judged()


if __name__ == "__main__":
    for part in sys.argv[1:]:
        run(part)
