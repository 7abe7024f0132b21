"""On every stored experiment, `table`, `rank`, `report` and `paper` give the same means, leader and headline."""

import numpy as np
import pandas as pd
import pytest

from imbbench.analysis.document import Paragraph
from imbbench.analysis.figures.scores import means_figure
from imbbench.analysis.paper.study import Study
from imbbench.analysis.paper.tables import main_table
from imbbench.analysis.report import page
from imbbench.analysis.stats.ranking import rank
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views.overview import Overview
from imbbench.analysis.views.ranks import headline, ranking_page
from imbbench.results.read import read_results
from tests.analysis.stored import column, tables_in
from tests.support import RESULTS


def plain_means(results, metric):
    """From scores.csv with pandas alone: over the splits, then a source's datasets, then the sources."""
    folds = pd.read_csv(results.folder / "scores.csv").query("protocol == 'in-fold'")
    method = (folds["resampler"] + " + " + folds["classifier"]).str.removeprefix("none + ")
    by_dataset = folds.groupby(["dataset", method])[metric].mean().unstack()
    return by_dataset.groupby(lambda name: results.datasets[name].source).mean().mean()


def opening(blocks):
    return next(block.text for block in blocks if isinstance(block, Paragraph) and not block.is_caution)


@pytest.mark.parametrize("folder", sorted(path.parent.name for path in RESULTS.glob("*/run.json")))
def test_every_command_gives_one_answer(folder):
    results = read_results(RESULTS / folder)
    scores = Scores.of(results)
    expected = plain_means(results, scores.metric)[list(map(str, scores.methods))]
    table, ranks = Overview(results).in_full(), ranking_page(rank(scores))
    (_, report, _), study = page.opening(scores), Study(scores, str(scores.leader))

    assert column(tables_in(table)[0], scores.title) == pytest.approx(expected.to_dict())
    assert column(tables_in(ranks)[0], f"mean\n{scores.title}") == pytest.approx(expected.to_dict())
    (chart,) = means_figure("", scores, [scores.metric], scores.ordered[:8]).axes
    charted = dict(zip(map(str, scores.ordered), chart.lines[0].get_xdata(), strict=False))
    assert charted == pytest.approx(expected[list(charted)].to_dict())
    # The paper has the field's names for the control and its rivals.
    in_paper = [row[1].value for row in main_table(study).rows if row[1]]
    met = [scores.leader, *study.rivals[scores.leader]]
    assert np.sort(in_paper) == pytest.approx(np.sort(expected[list(map(str, met))]))

    assert expected[str(scores.leader)] == pytest.approx(expected.max()) and next(iter(charted)) == str(
        scores.leader
    )
    assert opening(table) == opening(ranks) == opening(report) == headline(study.scores)
    assert opening(table).startswith(f"{scores.leader} has the best") and f"{expected.max():.3f}" in opening(
        table
    )
