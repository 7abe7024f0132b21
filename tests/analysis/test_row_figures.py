"""The figures of a dataset's rows: what resamplers make and remove, and how the papers' methods work."""

import shlex
from dataclasses import replace

import numpy as np
import pytest

from imbbench.analysis.figures import KINDS
from imbbench.analysis.figures.request import Request
from imbbench.analysis.figures.resampling import surplus
from imbbench.analysis.figures.rows import Rows
from imbbench.analysis.stats.scores import Scores
from imbbench.api.drawing import code_of
from imbbench.errors import InputError
from imbbench.results.read import read_results
from tests.analysis.drawing import drawn, marks, stored
from tests.support import RESULTS


def test_the_papers_illustrations_show_the_datasets_rows():
    """glass2 has 197 and 17 rows, ecoli3 has 301 and 35, and vehicle0 has 647 in its majority."""
    (figure,) = drawn(RESULTS / "ecfcm", "clustering", only_datasets=["glass2"])
    assert [list(marks(panel).values()) for panel in figure.axes] == [[197, 17], [17, 17]]
    (figure,) = drawn(RESULTS / "akmeans-alpha", "bins", only_datasets=["ecoli3"])
    assert marks(figure.axes[0])["centroid"] == 301 // 35 and marks(figure.axes[1])["in this bin"] == 35
    (figure,) = drawn(RESULTS / "dpcr-elm-rates", "decision-graph", only_datasets=["vehicle0"])
    assert sum(marks(figure.axes[0]).values()) == 647
    (figure,) = drawn(RESULTS / "enwsvm-random", "svm-errors")
    assert all(f": {marks(panel)['misclassified']} errors" in panel.get_title() for panel in figure.axes)


def test_made_and_removed_rows_are_found_in_any_order_and_precision():
    given = Rows(np.array([[0.1, 0], [0.1, 0], [0.2, np.nan], [0.3, 1], [0.4, 1]]), np.array([0, 0, 0, 1, 1]))
    # Kept: one of the two equal rows, the row with a gap, and row 3. Row 3 is copied, and row 4 relabelled.
    after = Rows(
        np.float32([[0.3, 1], [0.4, 1], [0.2, np.nan], [0.3, 1], [0.1, -0.0]]), np.array([1, 0, 0, 1, 0])
    )
    assert np.flatnonzero(surplus(given, after)).tolist() == [1, 4]
    assert np.flatnonzero(surplus(after, given)).tolist() == [1, 3]


def test_resampling_shows_own_rows_and_samples_and_runs_own_code_only_on_request(study, user):
    results, imported = read_results(study("main")), study("main") / "../../sub/imported"
    imported.unlink(missing_ok=True)
    said = user("plot", study("main"), "--figure=resampling", "--dataset=glass2", "--out=.", "--format=svg")
    assert not imported.exists() and "chatter" not in said.stdout
    command = shlex.split(said.stderr.split("`")[-2])
    with code_of(command[-1], [results]):
        own, sampled, _ = drawn(study("main"), "resampling", trust=True)
    assert marks(own.axes[0]) == {"genuine": 90, "fraud": 30}
    assert marks(own.axes[1]) == {"genuine": 87, "fraud": 30, "removed": 3, "fraud, made": 7}
    assert marks(own.axes[2])["fraud, made"] == 60
    assert sum(marks(sampled.axes[0]).values()) == 250
    with (
        pytest.raises(InputError, match="these results are of grid"),
        code_of(command[-1], [read_results(study("grid"))]),
    ):
        pass


def test_resampling_with_several_classes_a_tuned_choice_and_a_failure(user):
    """glass has classes of 76, 70, 29, 17, 13 and 9 rows, and abalone9-18 of 689 and 42."""
    tuned = {"name": "ros", "tune": {"sampling_strategy": ["minority", "all"]}}
    failing = {"name": "smote", "params": {"k_neighbors": 50}}
    user.run(
        "--jobs=1",
        datasets=["glass", "abalone9-18"],
        resamplers=[tuned, failing, "smote-nc"],
        cv={"folds": 2},
    )
    results = read_results(stored(user))
    results = replace(results, scores=results.scores.assign(chosen='{"resampler.sampling_strategy": "all"}'))
    request = Request(Scores.of(results), only_methods=["ros + naive-bayes", "smote + naive-bayes"])
    glass, _ = KINDS["resampling"](request)
    assert (
        glass.axes[1].get_title() == "ros\n242 made, 0 removed"
        and "failed" in glass.axes[2].texts[0].get_text()
    )
    (abalone,) = KINDS["resampling"](
        replace(request, only_datasets=["abalone9-18"], only_methods=["smote-nc + naive-bayes"])
    )
    assert abalone.axes[1].get_title() == "smote-nc\n647 made, 0 removed"
