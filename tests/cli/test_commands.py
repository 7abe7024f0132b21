import subprocess
import sys

import click
import pytest

from imbbench.cli import main
from imbbench.methods.registry import CLASSIFIERS, RESAMPLERS


def test_help_imports_no_numeric_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "imbbench", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported and "leak-test" in done.stdout
    assert not imported & {"numpy", "scipy", "pandas", "sklearn", "numba", "matplotlib"}


def test_every_command_and_flag_has_the_help_that_the_manual_is_made_of():
    commands = main.commands.values()
    flags = [(each.name, flag) for each in commands for flag in each.params if isinstance(flag, click.Option)]
    assert [(name, flag.name) for name, flag in flags if not flag.help] == []
    assert all(each.help for each in commands)


def test_datasets(user):
    assert user("datasets").stdout.startswith("139 datasets")
    assert "214: 17 positive" in user("datasets", "Glass2").stdout
    assert "Did you mean 'glass2'" in user.refused("datasets", "glas2")


def test_methods(user):
    listed = user("methods").stdout
    assert all(f"- {name}: " in listed for name in RESAMPLERS | CLASSIFIERS)
    assert "confidence=0.25" in user("methods", "c45").stdout
    assert "Did you mean 'smote'" in user.refused("methods", "smot")


def test_init_writes_a_config_that_runs_and_never_replaces_one(user):
    user("init")
    assert "svm-tuned" in user("run", "experiment.yaml", "--folds", 2).stdout
    user.write("experiment.yaml", "mine")
    user.refused("init")
    assert (user.folder / "experiment.yaml").read_text() == "mine"
    (user.folder / "link.yaml").symlink_to("elsewhere.yaml")
    user.refused("init", "link.yaml")
    assert not (user.folder / "elsewhere.yaml").exists()


def test_the_leak_test_shows_the_leak_and_leaves_results_alone(user):
    user.run(datasets=["ionosphere"], resamplers=["fcm"], classifiers=["bagged-trees"], scale="none")
    stored = user.stored()
    table = user.csv("leak-test", "e.yaml", "--shuffles", 3)
    assert list(table) == list(user.csv("table", "results"))
    in_fold, before_split = table.itertuples()
    assert in_fold.mean == pytest.approx(0.5, abs=0.07) and in_fold.std > 0
    assert before_split.mean > 0.97
    assert user.stored() == stored


def test_the_leak_test_says_what_before_split_cannot_run(user):
    config = user.config(resamplers=["smote"], classifiers=[{"name": "naive-bayes", "threshold": "f1"}], cv=3)
    text = user("leak-test", config, "--shuffles", 2).output
    assert text.count("Such copies stay") == 1
    in_fold = user.csv("leak-test", config, "--shuffles", 2).query("protocol == 'in-fold'")["mean"].item()
    assert 0.3 < in_fold < 0.7 and f"{in_fold:.3f}±" in text
    assert "before-split refuses" in text
