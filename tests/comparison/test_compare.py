import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from imbbench.comparison import panel
from imbbench.comparison.planning import Request, plan_comparison
from imbbench.config.load import load_config
from imbbench.execution.describe import describe_run
from imbbench.execution.plan import make_plan
from tests.analysis.stored import unwrapped


@pytest.fixture
def quick(monkeypatch):
    """The same panel, on one cheap learner."""
    monkeypatch.setattr(panel, "LEARNERS", ("logistic",))
    monkeypatch.setattr(panel, "usual_repeats", lambda rows: 1)


def planned():
    return plan_comparison(Request(Path("d.csv"), {}, Path("results"))).plan


def written_config(user, name="d"):
    return yaml.safe_load((user.folder / "results" / name / "config.yaml").read_text("utf-8"))


def fit_command(result):
    (line,) = (line for line in result.stdout.splitlines() if line.strip().startswith("imbbench fit"))
    return shlex.split(line)[1:]


def test_the_config_that_it_writes_gives_the_same_run(user, quick):
    user.gaussians(id=np.arange(120), colour=["red", "blue"] * 60, labels=("stayed", "left"))
    result = user("compare", "d.csv", "--drop", "id", "--target", "Y")
    assert "target 'y', positive class 'left'" in result.stderr
    assert "smote-nc + logistic" in result.stdout and "Did resampling help?" in result.stdout
    assert "0 fits to do" in user("run", "results/d/config.yaml").stderr


def test_it_fits_its_folds_and_neighbours_to_a_tiny_minority(user, quick):
    user.gaussians(minority=4)
    assert "only 4 rows of the rarest class" in unwrapped(user("compare", "d.csv").stdout)
    assert set(user.scores("results/d")["status"]) == {"ok"}


def test_boosting_can_split_a_small_under_sampled_set(user, monkeypatch):
    monkeypatch.setattr(panel, "LEARNERS", ("gradient-boosting",))
    keys = panel.panel(panel.LEARNERS, 19, False) | {
        "resamplers": ["rus"],
        "methods": None,
        "cv": {"folds": 5},
    }
    dataset = user.gaussians(176, 24, shift=3)
    user.run(datasets=[dataset], **keys)
    assert user.mean("auc") > 0.9
    assert (
        "the same score"
        in user.run(datasets=[dataset], **keys | {"classifiers": ["gradient-boosting"]}).stderr
    )


def test_it_never_replaces_another_experiment(user, quick):
    user.run(name="d", datasets=[user.gaussians()])
    assert "another experiment" in user.refused("compare", "d.csv")


def test_it_never_replaces_a_users_config(user, quick):
    user.gaussians()
    user.write("results/d/config.yaml", "mine")
    assert "left as it is" in user.refused("compare", "d.csv")


def test_a_bad_file_or_option_writes_nothing(user):
    user.gaussians()
    assert "absent.csv" in user.refused("compare", "absent.csv")
    assert "label" in user.refused("compare", "d.csv", "--target", "label")
    assert not (user.folder / "results").exists()


def test_the_answer_comes_first_and_its_command_saves_the_model(user, quick):
    user.gaussians(labels=("stayed", "left"))
    out = "my results, in a folder with a name that is long enough to pass the end of any line of text"
    result = user("compare", "d.csv", "--out", out)
    text = unwrapped(result.stdout)
    assert result.stdout.split("\n\n")[1].startswith("Use ") and "unclear" not in text
    *_, method, _, model = fit_command(result)
    user(*fit_command(result))
    assert (user.folder / model).exists() and f"Use {method}," in text
    resampler, _, classifier = method.rpartition(" + ")
    folds = user.scores(f"{out}/d").set_index(["resampler", "classifier"]).sort_index()
    folds = folds.loc[resampler or "none", classifier]
    assert f"Its F1 is {folds['f1'].mean():.3f} (95% interval" in text
    caught, alarms = round(250 * folds["recall"].mean()), round(750 * folds["fpr"].mean())
    assert (
        f"about 250 are 'left'. It flags {caught + alarms} rows: it catches {caught} and misses {250 - caught},"
        in text
    )


def test_costs_set_the_threshold_and_the_pick(user, quick):
    user.gaussians(shift=0.8)
    recalls = []
    for costs in ("20,1", "1,3"):
        text = unwrapped(user("compare", "d.csv", "--costs", costs).stdout)
        recalls.append(user.mean("recall", "results/d", classifier="logistic-threshold"))
    assert recalls[0] > 0.85 and recalls[1] < 0.6
    assert "The methods, by Cost" in text and "flag no row, which costs 0.250" in text


@pytest.mark.parametrize(
    "costs", ["50", "50,1,2", "0,1", "-5,1", "nan,1", "inf,1", "a,b", "1,000", "5;1", ""]
)
def test_unclear_costs_are_refused(user, costs):
    assert "--costs" in user.refused("compare", "d.csv", "--costs", costs)


@pytest.mark.parametrize("minutes", ["0", "-1", "nan", "soon"])
def test_unclear_minutes_are_refused(user, minutes):
    assert "--minutes" in user.refused("compare", "d.csv", "--minutes", minutes)


def test_a_test_file_gives_paired_bootstrap_tests_and_a_config_that_runs_again(user, quick, monkeypatch):
    monkeypatch.setattr("imbbench.evaluation.bootstrap.SAMPLES", 30)
    user.gaussians(60, 20)
    (user.folder / "d.csv").rename("later.csv")
    user.gaussians()
    text = unwrapped(user("compare", "d.csv", "--test", "later.csv").stdout)
    assert "95% interval 0." in text and "about 250 are '1'" in text
    assert written_config(user)["datasets"][0]["test"] == "../../later.csv"
    assert "0 fits to do" in user("run", "results/d/config.yaml").stderr
    assert "paired bootstrap" in user("table", "results", "--all").stdout


@pytest.mark.parametrize(
    ("periods", "every", "cv", "words"),
    [
        (120, 3, {"folds": 5}, "5 successive periods"),
        (3, 4, {"folds": 2}, "2 successive periods"),
        (2, 4, {"holdout": 0.25}, "one split cannot tell"),
        (120, 40, {"folds": 2}, "2 successive periods"),
    ],
)
def test_the_periods_suit_the_times_and_the_minority(user, quick, periods, every, cv, words):
    y = (np.arange(120) % every == 1).astype(int)
    user.data(x=np.random.default_rng(0).normal(2 * y), day=np.arange(120) * periods // 120, y=y)
    text = unwrapped(user("compare", "d.csv", "--time", "day").stdout)
    assert "Use " in text and words in text
    assert written_config(user)["cv"] == cv | {"repeats": 1}


def test_times_that_cannot_be_split_get_advice_on_the_flag(user):
    user.gaussians(day=np.arange(120) // 90)
    assert "leave --time out" in user.refused("compare", "d.csv", "--time", "day")


def test_gaps_that_predict_the_label_survive(user, quick):
    rng, y = np.random.default_rng(0), np.arange(300) % 5 == 0
    income = np.where(rng.random(300) < np.where(y, 0.9, 0.05), np.nan, rng.normal(size=300))
    user.data(income=income, age=rng.normal(size=300), y=y.astype(int))
    user("compare", "d.csv")
    assert user.mean("auc", "results/d", resampler="none", classifier="logistic") > 0.85


def test_boosting_is_the_same_model_on_either_side_of_ten_thousand_rows(user):
    user.gaussians(11_000, 1000, features=1)
    plan = planned()
    data = plan.datasets[0].problem.data
    recipes = [spec.recipe for _, spec in plan.methods if spec.name == "gradient-boosting"]
    assert len(recipes) == 4
    for recipe in recipes:
        for rows in (slice(-9600, None), slice(None)):
            assert not recipe.build(0, {"max_iter": 1}).fit(data.X[rows], data.y[rows]).do_early_stopping_


def test_ids_groups_and_copies_are_treated_as_in_a_run(user):
    rng = np.random.default_rng(0)
    user.gaussians(shift=0, patient_id=rng.integers(40, size=120))
    table = pd.read_csv("d.csv").iloc[[*range(120), *range(0, 120, 3)]]
    table.assign(row=range(160), y=table.pop("y"))[["row", *table, "y"]].to_csv("d.csv", index=False)
    plans = planned(), make_plan(load_config(user.config(datasets=[{"path": "d.csv"}])))
    compared, run = (describe_run(plan, Path("results/d")).datasets[0] for plan in plans)
    assert (compared.features, compared.groups, compared.copies_across) == (3, "patient_id", 0)
    assert (compared.sha256, compared.splits_sha256) == (run.sha256, run.splits_sha256)


def test_a_row_number_that_follows_the_class_gives_no_model(user, quick):
    user.gaussians(shift=0, row=np.arange(120))  # The file is sorted by class.
    assert user("compare", "d.csv").stdout.split("\n\n")[1].startswith("No model is recommended")


def test_a_text_column_is_kept_if_its_gaps_predict_the_label(user):
    user.gaussians(comment=[f"please call me at {n}" if n >= 85 else "" for n in range(120)])
    assert planned().datasets[0].features == 4


def test_an_ambiguous_day_and_month_is_asked_about_by_its_flag(user):
    user.gaussians(joined=[f"0{1 + n % 9}/0{1 + n % 7}/2024" for n in range(120)])
    assert "`--date-order` to day-first or month-first" in user.refused("compare", "d.csv")
    assert "read dates day-first" in user("compare", "d.csv", "--date-order", "day-first", "--dry-run").stdout


def test_repeats_fall_as_the_rows_grow():
    assert [panel.usual_repeats(rows) for rows in (50, 400, 700, 1000, 1400, 10**6)] == [5, 5, 3, 2, 1, 1]


def test_the_starter_config_has_the_same_settings_for_gaps_and_categories(user):
    user("init")
    assert panel.PREPARATION.items() <= yaml.safe_load((user.folder / "experiment.yaml").read_text()).items()
    assert "This will take about" in user("run", "experiment.yaml", "--dry-run").stdout


def test_three_classes_get_a_pick_and_a_misspelt_one_is_asked_about(user, quick):
    y = np.repeat([0, 1, 2, 3], [70, 30, 20, 1])
    user.data(x=np.random.default_rng(0).normal(30 * y), y=np.array(["a", "b", "c", "cc"])[y])
    assert "`--rare-classes`" in user.refused("compare", "d.csv")
    text = unwrapped(user("compare", "d.csv", "--rare-classes", "drop").stdout)
    assert "c 20 20 1.000 1.000" in text
    assert "--positive" in user.refused("compare", "d.csv", "--rare-classes", "drop", "--costs", "5,1")


def test_blend_is_offered_with_a_threshold_and_is_never_resampled(user):
    user.gaussians()
    run = describe_run(planned(), Path("results/d"))
    (blend,) = (each for each in run.methods if run.classifiers[each.classifier].name == "blend")
    assert (blend.resampler, blend.remedy, len(run.methods)) == ("none", "threshold", 10)


def test_blend_is_fitted_and_its_threshold_follows_the_costs(user, quick, monkeypatch):
    monkeypatch.setattr(panel, "LEARNERS", ("logistic", "blend"))
    monkeypatch.setattr(panel, "MOST_FOLDS", 2)
    user.gaussians(shift=0.9)
    user("compare", "d.csv", "--costs", "20,1", "--jobs", 1)
    blend = user.scores("results/d").query("classifier == 'blend-threshold'")
    assert (
        list(blend["status"]) == ["ok", "ok"] and blend["auc"].mean() > 0.75 and blend["recall"].mean() > 0.85
    )
    for chosen in map(json.loads, blend["chosen"]):
        assert sum(chosen["weights"].values()) == pytest.approx(1, abs=0.01) and chosen["threshold"] == 1 / 21


def test_smotes_neighbours_fit_the_rows_that_a_test_file_leaves_to_train_on(user):
    """The test file has copies of all but four of the positive training rows."""
    user.gaussians(90, 10)
    pd.read_csv("d.csv", dtype=str)[80:96].to_csv("later.csv", index=False)
    config = plan_comparison(Request(Path("d.csv"), {"test": "later.csv"}, Path("results"))).config_text
    assert yaml.safe_load(config)["resamplers"][1]["params"] == {"k_neighbors": 3}
