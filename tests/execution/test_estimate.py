"""How the estimate follows a plan. benchmarks/bench_estimate.py sets it beside real runs."""

import pytest

from imbbench.config.load import load_config
from imbbench.execution import estimate, runner
from imbbench.execution.plan import make_plan
from imbbench.execution.progress import seconds_left
from imbbench.execution.schedule import Schedule
from imbbench.methods.cost import UNMEASURED
from imbbench.methods.registry import CLASSIFIERS, RESAMPLERS
from tests.support import fits_logged, gated

FOREST = {"name": "random-forest", "label": "forest"}


def rows(count):
    return [{"synthetic": {"rows": count, "features": 10, "minority": count // 10}}]


def seconds(**keys):
    config = {"datasets": rows(10_000), "classifiers": [FOREST]} | keys
    return Schedule(make_plan(load_config(config))).estimate.fit_seconds


@pytest.mark.parametrize(
    ("keys", "least", "most"),
    [
        ({"cv": {"repeats": 3}}, 2.99, 3.01),
        ({"classifiers": [FOREST | {"params": {"n_estimators": 1000}}]}, 9.5, 10),
        ({"vary": {"train_rows": [0.5, 1]}}, 1.3, 1.6),
        ({"resamplers": ["smote"]}, 1.5, 2.2),
        ({"resamplers": ["rus"]}, 0.1, 0.3),
        ({"resamplers": [{"name": "rus", "params": {"sampling_strategy": 0.25}}]}, 0.35, 0.6),
        # Three inner fits on two thirds of the rows, and an outer fit that the two share.
        ({"classifiers": [FOREST, "stump", FOREST | {"label": "tuned", "threshold": "f1"}]}, 2.7, 3.1),
        ({"classifiers": [FOREST | {"tune": {"criterion": ["gini", "entropy"]}}]}, 4.5, 5.1),
    ],
)
def test_the_time_follows_the_work(keys, least, most):
    assert least < seconds(**keys) / seconds() < most


def test_class_weights_slow_the_binning_of_gradient_boosting():
    weighted = {"name": "gradient-boosting", "params": {"class_weight": "balanced"}}
    assert 2 < seconds(classifiers=[weighted]) / seconds(classifiers=["gradient-boosting"]) < 8


def test_every_registered_method_has_been_timed():
    assert not [name for name, method in (RESAMPLERS | CLASSIFIERS).items() if method.cost is UNMEASURED]


def test_a_dry_run_gives_the_time_fits_nothing_and_owns_up_to_a_guess(user):
    printed = user.run("--dry-run", classifiers=["tree", gated(user)]).stdout
    assert "This will take about" in printed and "only a guess for gated:" in printed
    assert not fits_logged(user) and not (user.folder / "results").exists()
    assert "guess" not in user.run("--dry-run").stdout


def test_the_limit_of_elm_is_stated_before_the_first_fit(user):
    printed = user.run("--dry-run", datasets=rows(20_000), classifiers=["elm"]).stdout
    assert "elm takes at most 10,000 training rows" in printed
    printed = user.run(
        "--dry-run", datasets=rows(10_000), resamplers=["smote", "rus"], classifiers=["elm"]
    ).stdout
    assert (
        "smote + elm is likely to fail" in printed
        and "about 14,000" in printed
        and "rus + elm" not in printed
    )
    few_nodes = [{"name": "elm", "params": {"n_hidden": 500}}]
    assert seconds(datasets=rows(20_000), classifiers=few_nodes) < seconds(classifiers=["elm"]) / 20


@pytest.mark.parametrize(("name", "keys"), [("akmeans", "classifiers"), ("dpcr", "resamplers")])
def test_a_method_that_grows_steeply_is_named_with_its_time(user, name, keys):
    printed = user.run("--dry-run", datasets=rows(200_000), **{keys: [name]}).stdout
    assert f"The slowest is {name}" in printed and f"With half the rows, {name} is about" in printed


@pytest.mark.parametrize(
    ("free", "flags", "workers", "words"),
    [
        (1e12, (), 5, "with 5 workers."),
        (1e8, (), 2, "so it uses 2 workers in place of 5"),
        (1e8, ("--jobs", 5), 5, "Try fewer --jobs"),
    ],
)
def test_fewer_workers_start_if_memory_is_short(user, monkeypatch, free, flags, workers, words):
    monkeypatch.setattr(estimate, "cpu_count", lambda: 8)
    monkeypatch.setattr(estimate, "available_bytes", lambda: free)
    monkeypatch.setattr(estimate, "_NEVER_SHORT_BYTES", 0)
    started, backend = [], runner.run_locally
    monkeypatch.setattr(runner, "run_locally", lambda *given: started.append(given[-1]) or backend(*given))
    assert words in user.run(*flags).stderr and started == [workers]


def test_the_time_left_starts_at_the_estimate_and_moves_to_the_real_pace():
    assert seconds_left(elapsed=0, share_done=0, expected=100) == pytest.approx(100)
    assert seconds_left(elapsed=25, share_done=0.25, expected=100) == pytest.approx(75)
    assert 130 < seconds_left(elapsed=150, share_done=0.5, expected=100) < 150
    assert seconds_left(elapsed=300, share_done=1, expected=100) == 0
