"""The command that tests which methods differ: rank."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from imbbench import terms
from imbbench.cli import common
from imbbench.cli.common import choice, format_option, results_argument, say, selection_options, show
from imbbench.cli.draw import IMAGE_FORMATS
from imbbench.errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from imbbench.analysis.document import Block
    from imbbench.analysis.ranking import Ranking
    from imbbench.results.experiment import Experiment
    from imbbench.results.selection import Selection


class _Views(NamedTuple):
    """The ways to show the outcome of one kind of test."""

    blocks: Callable[[Any], list["Block"]]
    tidy: Callable[[Any], "pd.DataFrame"]
    cautions: Callable[[Any], list[str]]


@click.command()
@results_argument
@click.option("--metric", metavar="NAME", help="[default: auc, or else the config's first]")
@click.option("--protocol", type=choice(terms.PROTOCOLS), help="[default: in-fold, if it was run]")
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
    help="For pairs.",
)
@click.option(
    "--rope",
    type=float,
    metavar="NUMBER",
    help="For --test bayes: the largest difference that does not matter.  [default: 0.01]",
)
@click.option(
    "--by-source", is_flag=True, help="Give one vote to all the datasets that were cut from one study."
)
@click.option(
    "--diagram",
    type=common.PATH,
    metavar="FILE",
    help="Draw the critical-difference diagram, the control's gains or the Bayesian posteriors.",
)
@selection_options
@format_option
def rank(
    path: Path,
    selection: "Selection",
    metric: str | None,
    protocol: str | None,
    control: str | None,
    test: str,
    rope: float | None,
    by_source: bool,
    diagram: Path | None,
    form: str,
) -> None:
    """Rank methods over datasets, and test which differ."""
    from imbbench.analysis import bayes, ranking
    from imbbench.analysis.bayes_comparison import compare_bayesian
    from imbbench.analysis.control import compare_with_control
    from imbbench.analysis.summary import default_metric
    from imbbench.evaluation.metrics import metric_named

    if rope is not None and test != "bayes":
        raise InputError("--rope belongs to the Bayesian tests. Add --test bayes.")
    if control is not None and test == "nemenyi":
        raise InputError(
            "Nemenyi's test compares all pairs, so it has no --control. Leave out one of the two."
        )

    def outcome_of(results: "Experiment") -> Any:
        name = metric_named(metric, results.metrics) if metric else default_metric(results)
        shown = protocol or results.main_protocol
        if test == "bayes":
            width = bayes.DEFAULT_ROPE if rope is None else rope
            return compare_bayesian(results, control, name, shown, by_source, width)
        if control is not None:
            return compare_with_control(results, control, name, shown, by_source)
        return ranking.rank(results, name, shown, test, by_source)

    experiments = common.with_protocol(common.experiments_in(path, selection), protocol, path)
    outcomes = _of_those_with_rivals(experiments, outcome_of)
    kind = "bayes" if test == "bayes" else "ranking" if control is None else "control"
    views = _views(kind)
    if diagram:
        _draw_diagram(outcomes, kind, diagram)
    if form == "csv":
        for results, outcome in outcomes.items():
            for line in views.cautions(outcome):
                say(f"{results.name}: {line}")
    show(
        form,
        lambda: [block for outcome in outcomes.values() for block in views.blocks(outcome)],
        lambda: list(map(views.tidy, outcomes.values())),
    )


def _of_those_with_rivals(
    experiments: Sequence["Results"], outcome_of: Callable[["Results"], Any]
) -> dict["Experiment", Any]:
    """In a folder of experiments, most will not have the control."""
    from imbbench.analysis.control import NothingToCompare

    outcomes, reasons = {}, {}
    for results in experiments:
        try:
            outcomes[results] = outcome_of(results)
        except NothingToCompare as reason:
            reasons[results] = str(reason)
    if not outcomes:
        raise InputError("\n".join(reasons.values()))
    if reasons:
        say(f"note: There is no such comparison in {terms.listed(results.name for results in reasons)}.")
    return outcomes


def _views(kind: str) -> _Views:
    from imbbench.analysis import bayes_text, control_text, ranking_text

    return {
        "ranking": _Views(ranking_text.ranking_blocks, ranking_text.tidy_ranking, ranking_text.cautions),
        "control": _Views(
            control_text.control_blocks, control_text.tidy_control, control_text.control_cautions
        ),
        "bayes": _Views(bayes_text.bayes_blocks, bayes_text.tidy_bayes, bayes_text.bayes_cautions),
    }[kind]


def _draw_diagram(outcomes: dict["Experiment", Any], kind: str, file: Path) -> None:
    from imbbench.analysis.figures import effects, posteriors, style
    from imbbench.analysis.figures.request import CannotDraw

    form = file.suffix.lower().lstrip(".")
    if form not in IMAGE_FORMATS:
        raise InputError(f"--diagram {file}: end the name in .png, .svg or .pdf.")
    (results, outcome), *others = outcomes.items()
    if others:
        raise InputError(
            f"--diagram draws one ranking. Give one experiment's folder, such as {results.folder}."
        )
    figures: dict[str, Callable[[Any], Figure]] = {
        "ranking": _critical_difference,
        "control": effects.effects_figure,
        "bayes": posteriors.posterior_figure,
    }
    try:
        with style.styled(say):
            style.save(figures[kind](outcome), file, form)
    except CannotDraw as reason:
        raise InputError(f"--diagram {file}: {reason}") from None


def _critical_difference(ranking: "Ranking") -> "Figure":
    from imbbench.analysis.figures import critical_difference

    if not ranking.friedman:
        raise InputError(
            "--diagram needs two methods with numbers on two datasets. Without it, `rank` says what is missing."
        )
    return critical_difference.diagram(ranking)
