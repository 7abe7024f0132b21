"""The manual's leaderboard tables, on made-up results whose means are worked out by hand."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
import yaml

from docs import blend_tables
from docs import leaderboard_tables as boards
from docs.leaderboard_picture import draw_leaderboards
from docs.refresh import suites
from imbbench import terms
from imbbench.analysis.document import UNDEFINED
from imbbench.analysis.render.markdown import grid
from imbbench.analysis.stats.cells import mean_matrix
from imbbench.config.load import load_config
from imbbench.data.sources.catalogue import catalogue
from imbbench.execution.plan import make_plan
from imbbench.results.read import read_results
from tests.analysis.stored import store_means, store_times
from tests.support import ROOT

# Three datasets: d0 and d1 are cut from the source A, and d2 is B.
ORIGINS = {"d0": "A", "d1": "A", "d2": "B"}
HALVES = {"A": "design", "B": "held-out"}
AUC = dict.fromkeys(blend_tables.EIGHT_RIVALS, (0.5, 0.5, 0.5)) | {
    "blend": (0.9, 0.7, 0.9),  # A 0.8, B 0.9: 0.85
    "blend-f1-threshold": (0.9, 0.9, 0.96),  # A 0.9, B 0.96: 0.93
    "blend-gmean-threshold": (0.7, 0.7, 0.7),
    "random-forest": (1.0, 0.8, 0.6),  # A 0.9, B 0.6: 0.75, though its plain mean is 0.8
    "catboost-300": (0.6, 0.9, 0.79),  # A 0.75, B 0.79: 0.77, though its plain mean is 0.763
    "xgboost": (0.6, 0.6, 0.92),  # A 0.6, B 0.92: 0.76. It is not one of the eight.
    "failing": (1.0, np.nan, 1.0),
}
SECONDS = dict.fromkeys(AUC, (1, 1, 2)) | {
    "blend": (2, 4, 10),
    "blend-f1-threshold": (3, 5, 10),
    "failing": (1,),
}


def made_up(user, auc=AUC, seconds=SECONDS, origins=ORIGINS):
    """AP, F1 and G-mean are 0.1, 0.2 and 0.3 below AUC, and Brier is 1 - AUC. wsvm has no Brier."""
    store_means(user, auc, origins=origins)
    store_times(user, seconds)
    folder, scores = user.folder / "results/e", user.scores()
    values = scores["auc"]
    brier = (1 - values).where(scores["classifier"] != "wsvm")
    scores = scores.assign(ap=values - 0.1, f1=values - 0.2, gmean=values - 0.3, brier=brier)
    scores.to_csv(folder / "scores.csv", index=False)
    run = json.loads((folder / "run.json").read_text("utf-8"))
    run["config"]["metrics"] = ["auc", "ap", "f1", "gmean", "brier"]
    (folder / "run.json").write_text(json.dumps(run), "utf-8")
    return read_results(folder)


def lines(table):
    """The rows as Markdown shows them, without the padding."""
    return [re.sub(r" +", " ", line).strip("| ") for line in grid(table).splitlines()[2:]]


def test_the_ranking_gives_each_source_one_vote_and_no_mean_to_a_method_that_failed(user):
    rows = lines(boards.ranking(made_up(user)))
    assert rows[:5] == [
        "blend-f1-threshold | **0.930** | **0.830** | **0.730** | **0.630** | **0.0700** | 4.67",
        "blend | 0.850 | 0.750 | 0.650 | 0.550 | 0.1500 | 4.33",
        "catboost-300 | 0.770 | 0.670 | 0.570 | 0.470 | 0.2300 | 1.00",
        "xgboost | 0.760 | 0.660 | 0.560 | 0.460 | 0.2400 | 1.00",
        "random-forest | 0.750 | 0.650 | 0.550 | 0.450 | 0.2500 | 1.00",
    ]
    assert "wsvm | 0.500 | 0.400 | 0.300 | 0.200 | n/a | 1.00" in rows
    assert rows[-1] == "failing" + " | n/a" * 6


def test_targets_set_blend_beside_the_best_other_method_and_beside_hindsight(user):
    """Of the eight, the best on each dataset score 1, 0.9 and 0.79: A 0.95, B 0.79."""
    assert lines(blend_tables.targets({"s": made_up(user)}, HALVES)) == [
        "s | all (2) | **0.850** | 0.770 (catboost-300) | 0.870 | **0.750** | 0.670 (catboost-300) | 0.770",
        "s | design (1) | 0.800 | **0.900 (random-forest)** | 0.950 | 0.700 | **0.800 (random-forest)** | 0.850",
        "s | held-out (1) | 0.900 | **1.000 (failing)** | 0.790 | 0.800 | **0.900 (failing)** | 0.690",
    ]


def test_each_large_table_shows_its_best_score_and_blends_time_over_lightgbms(user):
    auc = {"blend": (0.9, 0.7, 0.9)} | dict(zip(boards.STOPPED.values(), np.full((3, 3), 0.8), strict=True))
    results = made_up(user, auc, dict.fromkeys(auc, (1, 1, 2)) | {"blend": (2, 4, 10)})
    rows = lines(blend_tables.by_table(results, HALVES))
    assert rows[1] == "d1 | design | 0.600" + " | **0.700**" * 3 + " | 4.0 | 4.0"
    assert rows[2] == "d2 | held-out | **0.800**" + " | 0.700" * 3 + " | 10.0 | 5.0"


def test_decisions_judge_each_form_of_blend_on_its_own_metric(user):
    """blend's slowest form takes 4 s on A and 10 s on B. The forest takes 1 and 2."""
    auc = {name: values for name, values in AUC.items() if name != "failing"}
    rows = [row.split(" | ")[2:] for row in lines(blend_tables.decisions({"s": made_up(user, auc)}, HALVES))]
    assert rows[0] == [
        *("**0.730**", "0.570 (catboost-300)", "0.400", "**0.470 (catboost-300)**"),
        *("**0.1500**", "0.2300 (catboost-300)", "4.7"),
    ]
    assert rows[1][-3:] == ["0.2000", "**0.1000 (random-forest)**", "4.0"]
    assert rows[2][-3:] == ["0.1000", "**0.0800 (xgboost)**", "5.0"]


def test_only_a_difference_that_holds_over_many_sources_is_marked(user):
    """Ten wins of ten have p = 2/1024, which stays under 5% among six pairs. Five wins of ten do not."""
    steps = np.arange(10) / 1000
    auc = {
        "blend": 0.9 + steps,
        "wsvm": 0.9 + steps + np.tile([0.01, -0.02], 5),
        "random-forest": 0.8 - steps,
        "fcm-enwsvm": 0.7 - 2 * steps,
    }
    results = made_up(user, auc, dict.fromkeys(auc, [1] * 10), origins={})
    assert [row.count("▽") for row in lines(boards.ranking(results))] == [0, 0, 5, 5]
    assert lines(boards.duels(results)) == [
        "blend | wsvm" + " | 5/0/5" * 4 + " | n/a",
        "blend | random-forest" + " | 10/0/0 △" * 5,
        "fcm-enwsvm | wsvm" + " | 0/0/10 ▽" * 4 + " | n/a",
    ]


@pytest.mark.parametrize("suite", boards.SUITES)
def test_no_fit_of_a_committed_leaderboard_failed(suite):
    assert set(suites()[suite].scores["status"]) == {"ok"}


def test_every_source_has_a_half():
    sources = {entry.origin for entry in catalogue().values() if set(entry.suites) & set(boards.SUITES)}
    assert sources == set(blend_tables.halves())


@pytest.mark.parametrize("name", boards.SUITES.values())
def test_every_leaderboard_has_the_rivals_and_the_five_metrics(name):
    config = yaml.safe_load((ROOT / "configs" / f"{name}.yaml").read_text("utf-8"))
    plan = make_plan(load_config(config | {"datasets": ["glass2"]}))
    assert plan.config.metric_names == list(boards.BLEND_FOR)
    plain = {classifier.label for resampler, classifier in plan.methods if resampler.label == "none"}
    assert plain >= set(boards.STOPPED.values() if name.endswith("large") else blend_tables.EIGHT_RIVALS)


def texts(svg):
    return re.findall(r">([^<>]+)</text>", svg)


def test_the_picture_has_a_panel_for_each_suite_with_the_methods_near_the_best(user):
    auc = {name: values for name, values in AUC.items() if not name.endswith("threshold")}
    results, picture = made_up(user, auc), io.BytesIO()
    draw_leaderboards({"one": results, "two": results}, picture)
    drawn = texts(picture.getvalue().decode())
    assert {"one: 3 datasets from 2 sources", "two: 3 datasets from 2 sources"} <= set(drawn)
    assert [drawn.count(name) for name in ("blend", "xgboost", "wsvm", "failing")] == [2, 2, 0, 0]


def test_the_manuals_picture_shows_the_committed_results():
    picture = io.BytesIO()
    draw_leaderboards(suites(), picture)
    committed = (ROOT / "docs/leaderboard.svg").read_text("utf-8")
    assert texts(picture.getvalue().decode()) == texts(committed), "run `make docs`"


def test_the_ablation_gives_each_variants_change_in_the_mean_over_sources(tmp_path):
    (tmp_path / "ablation.csv").write_text(
        "suite,variant,source,auc,ap\n"
        "one,blend,a,0.9,0.5\none,blend,b,0.7,0.3\none,only x,a,0.8,0.6\none,only x,b,0.7,0.4\n"
        "two,blend,c,0.6,0.2\n"
    )
    assert blend_tables.ablation(tmp_path / "ablation.csv").rows == [
        ["blend", "0.800 / 0.400", "0.600 / 0.200"],
        ["only x", "-0.050 / +0.100", UNDEFINED],
    ]


@pytest.mark.parametrize("suite", ["keel", "applied", "multi-class"])
def test_the_ablation_starts_from_the_blend_that_the_leaderboard_measured(suite):
    """Run both on one kind of processor, whose rounding moves a source with a few rare rows."""
    results = suites()[suite]
    ablated = pd.read_csv(ROOT / "benchmarks/ablation.csv").query("suite == @suite and variant == 'blend'")
    by_dataset = mean_matrix(results, "auc", terms.IN_FOLD)["blend"]
    measured = by_dataset.groupby(lambda dataset: results.datasets[dataset].source).mean()
    design = [source for source in measured.index if blend_tables.halves()[source] == "design"]
    assert ablated.set_index("source")["auc"].to_dict() == pytest.approx(measured[design].to_dict(), abs=1e-3)


@pytest.mark.parametrize("suite", boards.SUITES)
def test_the_manuals_advice_holds_on_the_committed_results(suite):
    results = suites()[suite]
    means = {metric: boards.mean_scores(results, metric) for metric in boards.BLEND_FOR}
    assert {metric: each.index[0] for metric, each in means.items()} == boards.BLEND_FOR
    plain = boards.yardstick(results)
    assert means["gmean"][f"smote + {plain}"] > means["gmean"][plain]
    if suite == "large":
        ap = mean_matrix(results, "ap", terms.IN_FOLD)
        gains = ap[[f"{resampler} + {plain}" for resampler in ("ros", "rus", "smote")]].sub(ap[plain], axis=0)
        assert (np.sign(gains).sum() < 0).all() and (gains.drop("shuttle").mean() < 0).all()
    else:
        assert 2.5 <= boards.costs(results)["blend"] <= 4
        for metric in ("f1", "gmean") if suite != "multi-class" else ():
            assert means[metric][f"lightgbm-300-{metric}-threshold"] > means[metric][f"smote + {plain}"]
        assert (boards.costs(results)["lightgbm-300"] < 1) == (suite != "multi-class")
        assert round(means["ap"][f"smote + {plain}"], 3) <= round(means["ap"][plain], 3)
