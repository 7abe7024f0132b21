"""The figures of stored scores: means, ranks, gains, sweeps, levels and times."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from imbbench.analysis.audit.verdicts import audits_of
from imbbench.analysis.figures import KINDS, style
from imbbench.analysis.figures.comparisons import effects, posteriors
from imbbench.analysis.figures.gain import gains_by_dataset
from imbbench.analysis.figures.grids import grids_of
from imbbench.analysis.figures.request import CannotDraw, Request
from imbbench.analysis.figures.speed import Standings
from imbbench.analysis.stats.control import compare_with_control
from imbbench.analysis.stats.scores import Scores
from imbbench.api.drawing import plot
from imbbench.data.sources.catalogue import catalogue
from imbbench.results.read import read_results
from tests.analysis.drawing import drawn, lines, means, stored
from tests.analysis.stored import store, store_means, store_times
from tests.support import RESULTS


def test_means_are_sorted_with_intervals(user):
    scores = {"low": [0.5, 0.6, 0.7], "failed": [0.9, np.nan, np.nan], "high": [0.7, 0.75, 0.8]}
    store_means(user, scores)
    ((panel,),) = (figure.axes for figure in drawn(stored(user), "means"))
    assert [label.get_text() for label in panel.get_yticklabels()] == ["high", "low", "failed"]
    assert panel.lines[0].get_xdata() == pytest.approx([0.75, 0.6])
    for segment, label in zip(panel.collections[0].get_segments(), ["high", "low"], strict=True):
        assert segment[:, 0] == pytest.approx(stats.ttest_1samp(scores[label], 0).confidence_interval())
    assert [text.get_text() for text in panel.texts] == ["n/a"]


def test_ranks_are_drawn_once_winning_everywhere_could_be_significant(user):
    """Winning five times of five has p = 2/32, and six of six has p = 2/64."""
    store_means(user, {"a": [0.9] * 5, "b": [0.6] * 5})
    with pytest.raises(CannotDraw, match="too few"):
        drawn(stored(user), "ranks")
    store_means(user, {"a": [0.9] * 8, "b": [0.6, 0.5] * 4, "c": [0.5, 0.6] * 4})
    ((panel,),) = (figure.axes for figure in drawn(stored(user), "ranks"))
    assert [text.get_text().strip() for text in panel.texts] == ["a (1.00)", "b (2.50)", "c (2.50)"]
    (bar,) = (line for line in panel.lines if line.get_linewidth() == 3)
    assert bar.get_xdata() == pytest.approx([2.5, 2.5], abs=0.02)


def test_gains_and_posteriors_are_those_of_the_tests(user):
    noise = np.linspace(-0.002, 0.002, 8)
    store_means(user, {"mine": [0.8] * 8, "worse": 0.7 + noise, "same": 0.8 + noise})
    comparison = compare_with_control(Scores.of(read_results(stored(user))), "mine")
    dots = [line for line in effects(comparison).axes[0].lines if line.get_marker() == "o"]
    assert [dot.get_xdata()[0] for dot in dots] == pytest.approx([0.1, 0], abs=1e-6)
    assert [dot.get_markerfacecolor() for dot in dots] == [style.BLUE, "white"]
    worse, same = (
        [text.get_text().split() for text in each.texts] for each in posteriors(comparison, 0.01).axes
    )
    assert ["better", ">0.999"] in worse and ["equivalent", ">0.999"] in same


def test_the_leak_is_drawn_where_nothing_ran_without_a_resampler():
    ((panel,),) = (
        each.axes for each in drawn(RESULTS / "dpcr-elm-rates", "leak", only_datasets=["vehicle0"])
    )
    auc = means(RESULTS / "dpcr-elm-rates", "auc", "dataset", "protocol", "resampler")["vehicle0"]
    assert len(lines(panel)) == 2
    assert sorted(lines(panel)["before-split (leaks)"][:, 0]) == pytest.approx(sorted(auc["before-split"]))


def test_the_leak_and_the_published_numbers():
    auc = means(RESULTS / "ecfcm", "auc", "dataset", "protocol", "resampler", "classifier")["glass2"]
    ((panel,),) = (figure.axes for figure in drawn(RESULTS / "ecfcm", "leak", only_datasets=["glass2"]))
    for label, cells in (
        ("before-split (leaks)", auc["before-split"]["fcm"]),
        ("no resampling", auc["in-fold"]["none"]),
    ):
        assert sorted(lines(panel)[label][:, 0]) == pytest.approx(sorted(cells))
    results = read_results(RESULTS / "ecfcm")
    (audit,) = audits_of([results])
    (figure,) = KINDS["published"](Request(Scores.of(results), [audit]))
    (points,) = (lines(panel)["before-split (leaks)"] for panel in figure.axes if panel.get_title() == "AUC")
    cells = audit.cells.query("metric == 'auc' and resampler == 'fcm'")
    assert points == pytest.approx(cells[["published", "reproduced"]].to_numpy(float))


def test_a_sweep_and_the_runs_are_the_stored_scores():
    (figure,) = drawn(RESULTS / "akmeans-alpha", "sweep")[:1]
    parts = read_results(RESULTS / "akmeans-alpha").run.classifiers
    family = next(iter(parts.values())).family
    auc = means(RESULTS / "akmeans-alpha", "auc", "dataset", "classifier")["ecoli3"]
    expected = sorted(
        (part.swept["alpha"], auc[label]) for label, part in parts.items() if part.family == family
    )
    assert lines(figure.axes[0])["ecoli3"] == pytest.approx(np.array(expected))
    scores = pd.read_csv(RESULTS / "enwsvm/scores.csv").query("dataset == 'bupa'")
    figure = drawn(RESULTS / "enwsvm", "runs", only_datasets=["bupa"])[0]
    for label, points in lines(figure.axes[0]).items():
        assert points[:, 1] == pytest.approx(
            scores[scores["classifier"] == label][figure.get_label().split("-")[1]][:8]
        )


def test_a_sweep_under_several_classifiers_has_a_line_for_each(user):
    rus = {"name": "rus", "sweep": {"sampling_strategy": [1.0, 0.5]}}
    user.run(
        "--jobs=1",
        datasets=["glass2", "ecoli3"],
        resamplers=[rus],
        classifiers=["knn", "tree"],
        metrics=["auc"],
        cv={"folds": 2},
    )
    mean, glass2, _ = drawn(stored(user), "sweep")[0].axes
    auc = means(stored(user), "auc", "classifier", "dataset", "resampler")["tree"].unstack()
    assert lines(glass2)["rus + tree"] == pytest.approx(np.column_stack([[0.5, 1], auc.loc["glass2"]]))
    assert lines(mean)["rus + tree"][:, 1] == pytest.approx(auc.mean().to_numpy())


def test_score_against_level_has_a_panel_for_each_classifier(study):
    (figure,) = drawn(study("noise"), "levels", control="Mirror")
    auc = means(study("noise"), "auc", "classifier", "resampler", "label_noise")
    for panel, classifier in zip(figure.axes, ["naive-bayes", "tree"], strict=True):
        for label in ("Mirror", "none"):
            assert lines(panel)[label] == pytest.approx(auc[classifier][label].reset_index().to_numpy())


def test_the_default_figure_of_an_ablation_shows_the_variants(study):
    figure = plot(read_results(study("ablation")), None, print)
    auc = means(study("ablation"), "auc", "classifier", "resampler")["tree"]
    assert [tick.get_text() for tick in figure.axes[0].get_xticklabels()] == ["whole", "no-new-rows"]
    assert lines(figure.axes[0])["Mirror + tree"][:, 1] == pytest.approx(auc.to_numpy())
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_the_heat_map_holds_the_means_and_frames_the_best(study):
    (figure,) = drawn(study("grid"), "heat-map")
    for panel, metric, best in zip(figure.axes, ("auc", "brier"), (max, min), strict=True):
        by_label = means(study("grid"), metric, "classifier")
        rows, columns = (
            [tick.get_text() for tick in axis.get_ticklabels()] for axis in (panel.yaxis, panel.xaxis)
        )

        def mean_at(x, y, panel=panel, by_label=by_label, rows=rows, columns=columns):
            names = f"{panel.get_ylabel()}={rows[int(y)]}", f"{panel.get_xlabel()}={columns[int(x)]}"
            return next(mean for label, mean in by_label.items() if all(name in label for name in names))

        assert len(panel.texts) == 4
        for text in panel.texts:
            assert float(text.get_text()) == pytest.approx(mean_at(*text.get_position()), abs=6e-4)
        assert {mean_at(*frame.get_xy()) for frame in panel.patches} == {best(by_label)}


def test_a_grid_may_span_both_steps_but_is_never_a_diagonal(user):
    diagonal = [{"max_depth": [size], "min_samples_leaf": [size]} for size in (1, 2)]
    user.run(
        "--jobs=1",
        resamplers=["none", {"name": "rus", "sweep": {"sampling_strategy": [1.0, 0.5]}}],
        classifiers=[{"name": "knn", "sweep": {"n_neighbors": [3, 1]}}],
        methods=[{"resampler": "none", "classifier": {"name": "tree", "sweep": diagonal}}],
        cv={"folds": 2},
    )
    ((_, grid),) = grids_of(read_results(stored(user)))
    assert (grid.index.name, list(grid.index)) == ("rus: sampling_strategy", ["0.5", "1"])
    assert (grid.columns.name, list(grid.columns)) == ("knn: n_neighbors", ["1", "3"])
    assert grid.loc["0.5", "3"] == "rus(sampling_strategy=0.5) + knn(n_neighbors=3)"


def test_the_gain_is_over_the_rivals_under_the_same_classifier(user):
    auc = {("mine", "a"): 0.9, ("none", "a"): 0.6, ("smote", "a"): 0.8}
    auc |= {("mine", "b"): 0.5, ("none", "b"): 0.4, ("smote", "b"): 0.6}
    cells = {
        (name, "in-fold", *method): [value] * 2 for name in ("d0", "d1") for method, value in auc.items()
    }
    store(user, cells | {("d1", "in-fold", "smote", "b"): [np.nan] * 2})
    gains = gains_by_dataset(Request(Scores.of(read_results(stored(user)))), "mine")
    assert gains.to_dict("index") == {
        "d0": pytest.approx({"the mean of 2 rivals": 0.1, "no resampling": 0.2})
    }


def test_the_gain_is_drawn_against_each_datasets_ratio_and_overlap(study):
    (figure,) = drawn(study("main"), "gain", control="ros")
    (ratios, gains), (overlaps, _) = (panel.lines[1].get_data() for panel in figure.axes[2:])
    auc = means(study("main"), "auc", "dataset", "resampler")["glass2"]
    assert ratios[[0, 2]] == pytest.approx([3, 197 / 17]) and gains[2] == pytest.approx(
        auc["ros"] - auc["none"]
    )
    assert overlaps[2] == catalogue()["glass2"].overlap and 0 < overlaps[0] < overlaps[2]


def test_each_method_stands_at_its_mean_time_and_score(user):
    store_means(user, {"quick": [0.6, 0.7], "best": [0.8, 1], "poor": [0.5, 0.7], "failed": [1, np.nan]})
    store_times(user, {"quick": [1, 3], "best": [10, 30], "poor": [4, 4], "failed": [1]})
    ((panel,),) = (figure.axes for figure in drawn(stored(user), "time"))
    assert {text.get_text(): tuple(text.xy) for text in panel.texts} == {
        "quick": pytest.approx((2, 0.65)),
        "best": pytest.approx((20, 0.9)),
        "poor": pytest.approx((4, 0.6)),
    }
    assert sorted(lines(panel)["not beaten on both time and score"][:, 0]) == [2, 20]


@pytest.mark.parametrize(("direction", "unbeaten"), [(1, "abd"), (-1, "e")])
def test_a_tie_on_one_count_is_settled_by_the_other(direction, unbeaten):
    scores = pd.Series({"a": 0.7, "b": 0.7, "c": 0.7, "d": 0.9, "e": 0.6})
    seconds = pd.Series({"e": 1, "d": 5, "c": 2, "b": 1, "a": 1})
    assert "".join(scores.index[Standings(scores, seconds, direction).is_unbeaten()]) == unbeaten


def test_no_name_covers_another_or_a_point(user):
    names = [f"a-method-with-a-long-name-{number}" for number in range(12)]
    store_means(user, dict.fromkeys(names, (0.5,)))
    store_times(user, dict.fromkeys(names, (0,)))
    for folder, count in ((RESULTS / "leaderboard", 51), (stored(user), 12)):
        ((panel,),) = (figure.axes for figure in drawn(folder, "time"))
        boxes = [text.get_window_extent() for text in panel.texts]
        points = panel.transData.transform([text.xy for text in panel.texts])
        assert len(boxes) > 0.7 * count and not any(a.overlaps(b) for a, b in combinations(boxes, 2))
        assert not any(box.count_contains(points) for box in boxes)
        assert all(panel.bbox.count_contains(box.corners()) == 4 for box in boxes)
