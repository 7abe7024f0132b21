"""The command that tests which methods differ: rank."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from imbbench import terms
from imbbench.cli import common
from imbbench.cli.analyse import load_experiments, paths_argument, unit_option, warn
from imbbench.cli.common import choice, format_option, say, selection_options, show
from imbbench.errors import InputError
from imbbench.results.selection import Selection

if TYPE_CHECKING:
    from imbbench.analysis.stats.control import ControlComparison
    from imbbench.analysis.stats.ranking import Ranking


@click.command()
@paths_argument
@click.option(
    "--metric", metavar="NAME", help="The metric to rank by.  [default: the one that `table` leads with]"
)
@click.option(
    "--protocol",
    type=choice(terms.PROTOCOLS),
    help="The protocol to rank under.  [default: in-fold, if it was run]",
)
@click.option(
    "--control",
    metavar="LABEL",
    help="Test only this method against each other one. A resampler meets the others under each classifier.",
)
@click.option(
    "--test",
    type=choice(("wilcoxon", "nemenyi", "bayes")),
    default="wilcoxon",
    show_default=True,
    help="For pairs over several datasets. One dataset is tested on its splits.",
)
@click.option(
    "--rope",
    type=float,
    metavar="NUMBER",
    help="For --test bayes: the largest difference that does not matter.  [default: 0.01]",
)
@unit_option
@click.option(
    "--diagram",
    type=common.PATH,
    metavar="FILE",
    help="Draw the critical-difference diagram, the control's gains or the Bayesian posteriors: .png, .svg or .pdf.",
)
@selection_options
@format_option
def rank(
    paths: Sequence[Path],
    selection: Selection,
    metric: str | None,
    protocol: str | None,
    control: str | None,
    test: str,
    rope: float | None,
    by_dataset: bool,
    diagram: Path | None,
    form: str,
) -> None:
    """Rank methods, with their Elo ratings, and test which differ.

    Several PATHs are joined into one experiment, if they used the same rows and splits. CSV has a row for each
    pair of methods.
    """
    from imbbench.analysis.stats import ranking
    from imbbench.analysis.stats.bayes import DEFAULT_ROPE
    from imbbench.analysis.stats.control import NothingToCompare, compare_all, compare_with_control
    from imbbench.analysis.stats.pairs import check_rope
    from imbbench.analysis.stats.scores import Scores
    from imbbench.analysis.views import control as control_view
    from imbbench.analysis.views import frames, ranks

    if rope is not None and test != "bayes":
        raise InputError("--rope belongs to the Bayesian tests. Add --test bayes.")
    if control is not None and test == "nemenyi":
        raise InputError("Nemenyi's test compares all pairs, so it has no --control. Leave out one of them.")
    rope = DEFAULT_ROPE if rope is None and test == "bayes" else rope
    outcomes: list[Ranking | ControlComparison] = []
    refusals = {}
    for results in load_experiments(paths, selection, protocol):
        scores = Scores.of(results, metric, protocol, by_dataset)
        if rope is not None:
            check_rope(scores, rope)
        try:
            if control is not None:
                outcomes.append(compare_with_control(scores, control, rope))
            else:
                outcomes.append(ranking.rank(scores, test) if rope is None else compare_all(scores, rope))
        except NothingToCompare as reason:  # In a folder of experiments, most will not have the control.
            refusals[results.name] = str(reason)
    if not outcomes:
        raise InputError("\n".join(refusals.values()))
    if refusals:
        say(f"note: There is no such comparison in {terms.listed(refusals)}.")
    if diagram and outcomes[1:]:
        folder = outcomes[0].scores.results.folder
        raise InputError(f"--diagram draws one ranking. Give one experiment's folder, such as {folder}.")
    if diagram:
        _draw(outcomes[0], diagram)
    views: tuple[Callable[[Any], Any], ...] = ranks.ranking_page, ranks.doubts, frames.pairs_frame
    if not isinstance(outcomes[0], ranking.Ranking):
        views = control_view.control_blocks, control_view.doubts, frames.control_frame
    page, doubts, frame = views
    for each in outcomes if form == "csv" else ():
        warn(each.scores.all_levels, [each.scores.protocol], doubts(each))
    show(form, lambda: [block for each in outcomes for block in page(each)], lambda: [*map(frame, outcomes)])


def _draw(outcome: "Ranking | ControlComparison", file: Path) -> None:
    from imbbench.analysis.figures import CannotDraw, comparisons, style

    try:
        with style.styled(say):
            style.write(comparisons.diagram(outcome), file)
    except CannotDraw as reason:
        raise InputError(f"--diagram {file}: {reason}") from None
