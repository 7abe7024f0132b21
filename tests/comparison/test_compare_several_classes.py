"""`imbbench compare` on a file with three or more classes."""

import io
import re
import shlex

import pandas as pd
import pytest
import yaml

from imbbench.comparison import panel
from tests.analysis.stored import unwrapped
from tests.analysis.test_several_classes_shown import (
    TWO_CLASS_WORDS,
    markdown_table,
    peer_scores,
    visible_text,
)
from tests.comparison.test_compare import written_config
from tests.evaluation.test_several_classes import SIZES, blobs


@pytest.fixture(autouse=True)
def one_cheap_learner(monkeypatch):
    monkeypatch.setattr(panel, "LEARNERS", ("logistic",))
    monkeypatch.setattr(panel, "usual_repeats", lambda rows: 1)


def test_from_the_answer_to_scored_rows(user):
    blobs(user, spread=2)
    printed = user("compare", "d.csv").stdout
    command = shlex.split(re.search(r"imbbench (fit .*)", printed)[1])
    method = command[command.index("--method") + 1]
    text = user("table", "results", "--format", "markdown").stdout
    table = markdown_table(text, f"In the tests, {method} did as follows on each class").loc[list(SIZES)]
    resampler, classifier = ["none", *method.split(" + ")][-2:]
    exported = user("predictions", "results/d", "--resampler", resampler, "--classifier", classifier).stdout
    rows = pd.read_csv(io.StringIO(exported))
    for name, expected in peer_scores(rows, list(SIZES)).items():
        assert list(table[name]) == expected
    mistakes = pd.crosstab(*(rows.query("truth != prediction")[name] for name in ("truth", "prediction")))
    assert all(mistakes.loc[k, table.loc[k, "most often taken for"]] == mistakes.loc[k].max() for k in SIZES)
    user("report", "results")
    for text in (printed, user("table", "results", "--all").stdout, visible_text(user)):
        assert not re.search(TWO_CLASS_WORDS, unwrapped(text).replace("rare classes", ""))
    user(*command)
    scored = pd.read_csv(io.StringIO(user("predict", command[-1], "d.csv").stdout))
    assert (scored["prediction"] == pd.read_csv("d.csv")["y"]).mean() > 0.8


@pytest.mark.parametrize(
    ("rows", "over_sampler"),
    [
        (2, "ros"),
        (3, {"name": "smote", "params": {"k_neighbors": 1}}),
        (4, {"name": "smote", "params": {"k_neighbors": 2}}),
    ],
)
def test_a_rare_class_that_is_kept_costs_no_folds_and_no_over_sampler(user, rows, over_sampler):
    blobs(user, SIZES | {"tiny": rows})
    printed = user("compare", "d.csv", "--rare-classes", "keep").stdout
    config, scores = written_config(user), user.scores("results/d")
    assert config["cv"]["folds"] == 5 and config["resamplers"][1] == over_sampler
    not_run = set(scores.query("status != 'ok'")["classifier"])
    assert not_run == ({"logistic-threshold"} if rows == 2 else set())
    assert ("only one row of the rarest class" in unwrapped(printed)) == (rows == 2)


@pytest.mark.parametrize(("treatment", "classes"), [("drop", 3), ("merge", 4)])
def test_fewer_folds_bring_no_rare_class_back(user, treatment, classes):
    sizes = SIZES | {"tiny": 4, "tinier": 3}
    blobs(user, sizes, site=[f"site {row % 4}" for row in range(sum(sizes.values()))])
    stderr = user("compare", "d.csv", "--groups", "site", "--rare-classes", treatment).stderr
    assert written_config(user)["cv"]["folds"] == 4 and f"{classes} classes" in stderr
    assert set(user.scores("results/d")["status"]) == {"ok"}


def test_the_advice_on_costs_gives_a_pick_by_cost(user):
    blobs(user)
    advice = re.search(r"`(costs: .*?)`", user.refused("compare", "d.csv", "--costs", "5,1"))[1]
    assert yaml.safe_load(advice) == {"costs": {"small": {"big": 5}}}
    user("compare", "d.csv")
    config = user.folder / "results/d/config.yaml"
    config.write_text(config.read_text().replace("threshold: f1", "threshold: cost") + advice)
    text = unwrapped(user("run", config).stdout)
    # Calling every row 'big' costs (40 + 5 × 20) / 210, and 'small' or 'mid' more.
    assert "call every row 'big', which costs 0.667" in text and "The methods, by Cost" in text


def test_smotes_neighbours_fit_a_class_that_lies_mostly_in_one_group(user):
    sites = [f"site {row % 20}" for row in range(190)] + ["site 0"] * 16 + [f"site {k}" for k in range(1, 5)]
    blobs(user, site=sites)
    user("compare", "d.csv", "--groups", "site")
    assert written_config(user)["resamplers"][1]["params"] == {"k_neighbors": 3}
    assert set(user.scores("results/d")["status"]) == {"ok"}
