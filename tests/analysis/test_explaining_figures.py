"""The figures `resampling`, `heat-map` and `gain`."""

import json
import shlex
import subprocess
import sys

import numpy as np
import pytest

from imbbench.analysis.figures import KINDS
from imbbench.analysis.figures.gain import gains_by_dataset, overlaps_of
from imbbench.analysis.figures.heat_map import grids_of
from imbbench.analysis.figures.request import Request
from imbbench.analysis.figures.row_changes import change_between
from imbbench.config.load import load_config
from imbbench.data.sources.catalogue import catalogue
from imbbench.results.read import read_results
from tests.analysis.stored import store, store_means, unwrapped

QUICK = {"cv": {"folds": 2, "repeats": 1}}
MIRROR = """
    from pathlib import Path
    import numpy as np

    Path("imported").touch()

    class Mirror:
        def fit_resample(self, X, y):
            print("chatter")
            return np.vstack([X[3:], -X[y == 1][:7]]), np.r_[y[3:], [1] * 7]
"""


def figures_of(user, kind, **asked):
    return [figure for _, figure in KINDS[kind](Request(read_results(user.folder / "results/e"), **asked))]


def titles(figure):
    return [panel.get_title().replace("\n", ": ") for panel in figure.axes]


def test_made_and_removed_rows_are_found_in_any_order_and_precision():
    X, y = np.array([[0.1, 0], [0.1, 0], [0.2, np.nan], [0.3, 1], [0.4, 1]]), np.array([0, 0, 0, 1, 1])
    # Kept: one of the two equal rows, the row with a gap, and row 3. Row 3 is copied, and row 4 relabelled.
    X_new, y_new = (
        np.float32([[0.3, 1], [0.4, 1], [0.2, np.nan], [0.3, 1], [0.1, -0.0]]),
        np.array([1, 0, 0, 1, 0]),
    )
    change = change_between(X, y, X_new, y_new)
    assert change.is_removed.tolist() == [False, True, False, False, True]
    assert (change.made[:, 0].tolist(), change.made_y.tolist()) == (pytest.approx([0.4, 0.3]), [0, 1])


def test_the_counts_are_those_of_the_resamplers_for_two_classes_and_more(user):
    """glass has classes of 76, 70, 29, 17, 13 and 9 rows."""
    datasets = ["glass2", "glass", {"name": "glass", "positive": 7, "label": "seven"}]
    user.run(datasets=datasets, resamplers=["none", "ros", "rus"], **QUICK)
    two, six, cut = figures_of(user, "resampling")
    assert titles(two) == [
        "glass2: 214 rows, as given",
        "ros: 180 made, 0 removed",
        "rus: 0 made, 180 removed",
    ]
    assert titles(six)[1:] == ["ros: 242 made, 0 removed", "rus: 0 made, 160 removed"]
    assert titles(cut)[1] == "ros: 156 made, 0 removed"
    marks = {dots.get_label(): dots for panel in two.axes for dots in panel.collections}
    assert len(marks["removed"].get_offsets()) == len(marks["positive, made"].get_offsets()) == 180
    assert not len(marks["positive, made"].get_facecolors())


def test_smote_nc_is_drawn_and_a_tuned_resampler_gets_the_runs_choice(user):
    tuned = {"name": "ros", "tune": {"sampling_strategy": [0.5, 1.0]}}
    user.run(datasets=["abalone9-18"], resamplers=["smote-nc", tuned], **QUICK)
    scores = user.scores()
    scores.loc[scores["resampler"] == "ros", "chosen"] = json.dumps({"resampler.sampling_strategy": 1.0})
    scores.to_csv("results/e/scores.csv", index=False)
    (figure,) = figures_of(user, "resampling")
    assert titles(figure)[1:] == ["smote-nc: 647 made, 0 removed", "ros: 647 made, 0 removed"]


def test_a_resampler_that_fails_says_so_in_its_panel(user):
    user.run(resamplers=["ros", {"name": "smote", "params": {"k_neighbors": 30}}], **QUICK)
    (figure,) = figures_of(user, "resampling")
    assert titles(figure)[1] == "ros: 180 made, 0 removed"
    assert "It failed on these rows" in unwrapped(figure.axes[2].texts[0].get_text())


def test_own_code_and_rows_are_used_only_with_the_config(user):
    user.write("mirror.py", MIRROR)
    nested = {"name": "smote-enn", "params": {"smote": {"import": "imblearn.over_sampling.SMOTE"}}}
    user.run(datasets=["glass2", user.gaussians()], resamplers=[{"import": "mirror.Mirror"}, nested], **QUICK)
    (user.folder / "imported").unlink()
    message = user.refused("plot", "results", "--figure", "resampling")
    assert "the code of Mirror, smote-enn, or the rows of d." in unwrapped(message)
    assert not (user.folder / "imported").exists()
    drawn = user(*shlex.split(message.split("`")[1])[1:], "--figure", "resampling", "--format", "svg")
    assert drawn.stdout.split() == [f"results/e/figures/resampling{number}.svg" for number in ("", "-2")]
    _, own = figures_of(user, "resampling", config=load_config("e.yaml"))
    assert titles(own)[1] == "Mirror: 7 made, 3 removed"


def test_another_config_or_changed_rows_are_refused(user):
    user.write("mirror.py", MIRROR)
    keys = {"datasets": [user.gaussians()], "resamplers": ["ros"]} | QUICK
    user.run(**keys)
    plot = ("plot", "results", "--figure", "resampling", "--config")
    for key, value in (
        ("resamplers", [{"import": "mirror.Mirror", "label": "ros"}]),
        ("scale", "none"),
        ("datasets", ["glass2"]),
    ):
        assert f"another value of `{key}`" in user.refused(*plot, user.config(**keys | {key: value}))
    assert not (user.folder / "imported").exists()
    assert "another value of `name`" in user.refused(*plot, user.config("other", **keys))
    user.gaussians(shift=2)
    assert "not those that e was run on" in user.refused(*plot, user.config(**keys))


def test_the_heat_map_holds_the_tables_means_and_frames_the_best(user):
    sweep = {"max_depth": [4, 1], "criterion": ["gini", "entropy", "log_loss"]}
    user.run(classifiers=[{"name": "tree", "sweep": sweep}], metrics=["auc", "brier"], **QUICK)
    (figure,) = figures_of(user, "heat-map")
    assert "picked on the test folds" in unwrapped(figure.get_supxlabel())
    for panel, metric, best in zip(figure.axes, ("auc", "brier"), (max, min), strict=True):
        means = user.csv("table", "results/e", "--metric", metric).set_index("classifier")["mean"]
        rows, columns = (
            [tick.get_text() for tick in axis.get_ticklabels()] for axis in (panel.yaxis, panel.xaxis)
        )

        def mean_at(x, y, panel=panel, means=means, rows=rows, columns=columns):
            names = f"{panel.get_ylabel()}={rows[int(y)]}", f"{panel.get_xlabel()}={columns[int(x)]}"
            return next(mean for label, mean in means.items() if all(name in label for name in names))

        assert len(panel.texts) == 6
        for text in panel.texts:
            assert float(text.get_text()) == pytest.approx(mean_at(*text.get_position()), abs=6e-4)
        assert {mean_at(*frame.get_xy()) for frame in panel.patches} == {best(means)}


def test_a_grid_may_span_both_steps_but_is_never_a_diagonal(user):
    diagonal = [{"max_depth": [size], "min_samples_leaf": [size]} for size in (1, 2)]
    user.run(
        resamplers=["none", {"name": "rus", "sweep": {"sampling_strategy": [1.0, 0.5]}}],
        classifiers=[{"name": "knn", "sweep": {"n_neighbors": [3, 1]}}],
        methods=[{"resampler": "none", "classifier": {"name": "tree", "sweep": diagonal}}],
        **QUICK,
    )
    (grid,) = grids_of(read_results(user.folder / "results/e"))
    assert grid.parameters == ["rus: sampling_strategy", "knn: n_neighbors"]
    assert grid.values == [["0.5", "1"], ["1", "3"]]


def test_the_gain_is_over_the_rivals_under_the_same_classifier(user):
    auc = {("mine", "a"): 0.9, ("none", "a"): 0.6, ("smote", "a"): 0.8}
    auc |= {("mine", "b"): 0.5, ("none", "b"): 0.4, ("smote", "b"): 0.6}
    cells = {
        (name, "in-fold", *method): [value] * 2 for name in ("d0", "d1") for method, value in auc.items()
    }
    store(user, cells | {("d1", "in-fold", "smote", "b"): [np.nan] * 2})
    gains = gains_by_dataset(read_results(user.folder / "results/e"), "mine", "auc", "in-fold")
    assert gains.to_dict("index") == {
        "d0": pytest.approx({"the mean of 2 rivals": 0.1, "no resampling": 0.2})
    }


def test_the_gain_is_drawn_against_each_datasets_ratio_and_overlap(user):
    apart = {"name": "apart", "synthetic": {"rows": 100, "minority": 20, "separation": 50}}
    cut = {"name": "glass", "positive": 7}
    datasets = ["glass2", cut, apart, user.gaussians(shift=50)]
    user.run(datasets=datasets, resamplers=["none", "rus"], metrics=["brier"], **QUICK)
    drawn = user("plot", "results", "--figure", "gain", "--control", "rus", "--format", "svg")
    assert "--config e.yaml --control rus" in drawn.stderr
    (figure,) = figures_of(user, "gain", control="rus", config=load_config("e.yaml"))
    (ratios, gains), (overlaps, _) = (panel.lines[1].get_data() for panel in figure.axes)
    assert ratios == pytest.approx([197 / 17, 185 / 29, 4, 3])
    assert overlaps == pytest.approx(
        [catalogue()["glass2"].overlap, catalogue()["glass7"].overlap, 0, 0], abs=1e-4
    )
    rus, plain = (user.mean("brier", dataset="glass2", resampler=name) for name in ("rus", "none"))
    assert gains[0] == pytest.approx(plain - rus, abs=1e-4)
    known, _ = overlaps_of(Request(read_results(user.folder / "results/e")), ["glass2", "d"])
    assert list(known.index) == ["glass2"]


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--figure", "resampling"], "has no resampler"),
        (["--figure", "heat-map"], "two parameters"),
        (["--figure", "gain"], "Name one with --control"),
        (["--figure", "gain", "--control", "a"], "needs 3 datasets"),
        (["--control", "c"], "no method or resampler of that name"),
    ],
)
def test_a_figure_that_does_not_apply_says_why(user, flags, reason):
    store_means(user, {"a": [0.7, 0.8], "b": [0.6, 0.7]})
    assert reason in user.refused("plot", "results", *flags)


def test_the_figures_import_nothing_that_runs_experiments():
    code = "import sys, imbbench.analysis.figures.run_inputs; sys.exit('imbbench.execution' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
