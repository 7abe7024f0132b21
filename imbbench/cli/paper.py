"""The command that writes the experiments section of a paper."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from imbbench import terms
from imbbench.cli.common import (
    PATH,
    choice,
    experiments_in,
    results_argument,
    say,
    selection_options,
    with_protocol,
)
from imbbench.cli.draw import matching_config
from imbbench.errors import InputError

if TYPE_CHECKING:
    from imbbench.analysis.paper.study import Study
    from imbbench.results.experiment import Experiment
    from imbbench.results.selection import Selection

_POINTS_PER_CM = 28.45
# Most journals' text is about this much higher than wide. An A4 page has room for 700 points.
_HEIGHT_OVER_WIDTH, _MOST_HEIGHT = 1.55, 700


@click.command()
@results_argument
@click.option(
    "--control", required=True, metavar="LABEL", help="Your method or resampler, as tables name it."
)
@click.option(
    "--out", type=PATH, required=True, metavar="FOLDER", help="Where to write main.tex and the rest."
)
@click.option("--metric", "metrics", multiple=True, metavar="M", help="Repeatable.  [default: the config's]")
@click.option("--protocol", type=choice(terms.PROTOCOLS), help="[default: in-fold, if it was run]")
@click.option(
    "--by-source", is_flag=True, help="Give one vote to all the datasets that were cut from one study."
)
@click.option(
    "--rope",
    type=float,
    metavar="NUMBER",
    help="The largest difference that does not matter.  [default: 0.01]",
)
@selection_options
@click.option(
    "--width",
    type=click.FloatRange(11, 19),
    default=16,
    metavar="CM",
    help="Of your paper's text.  [default: 16]",
)
@click.option(
    "--config",
    metavar="CONFIG",
    help="The config that was run, to find your code and data and to draw them. Its code is run.",
)
@click.option("--no-pdf", is_flag=True, help="Write the LaTeX, but do not compile it.")
def paper(
    path: Path,
    control: str,
    out: Path,
    metrics: Sequence[str],
    protocol: str | None,
    by_source: bool,
    rope: float | None,
    selection: "Selection",
    width: float,
    config: str | None,
    no_pdf: bool,
) -> None:
    """Write the experiments section of a paper, in LaTeX.

    The folder gets the set-up, the findings, tables, figures, references and the config that reruns it all. If
    pdflatex is installed, it also gets main.pdf.
    """
    from imbbench.analysis.paper.assemble import paper_files
    from imbbench.analysis.paper.compiling import BY_HAND, NotCompiled, compile_pdf
    from imbbench.analysis.paper.figures import paper_figures
    from imbbench.analysis.paper.folder import PDF, write_folder
    from imbbench.analysis.paper.rerun import rerun_files
    from imbbench.analysis.paper.study import study_of
    from imbbench.analysis.render.latex_table import Page

    results = _one_experiment(with_protocol(experiments_in(path, selection), protocol, path), path)
    page = Page(width * _POINTS_PER_CM, min(width * _POINTS_PER_CM * _HEIGHT_OVER_WIDTH, _MOST_HEIGHT))
    asked = _metrics(results, metrics)
    study = study_of(results, control, asked, protocol or results.main_protocol, by_source, page, rope)
    _say_cautions(study, asked)
    loaded = matching_config([results], config)[results] if config else None
    contents = paper_files(study, paper_figures(study, loaded, say), say)
    if not no_pdf:
        try:
            contents[PDF] = compile_pdf(contents)
        except NotCompiled as reason:
            say(f"warning: There is no PDF, as {reason}. To make it, run this in {out}: {BY_HAND}")
    write_folder(out, contents | rerun_files(results, out, loaded.folder if loaded else None, say))
    click.echo(out / (PDF if PDF in contents else "main.tex"))


def _one_experiment(experiments: list["Experiment"], path: Path) -> "Experiment":
    if len(experiments) > 1:
        raise InputError(
            f"{path} holds {len(experiments)} experiments, and a paper describes one. "
            f"Give its folder, such as {experiments[0].folder}."
        )
    return experiments[0]


def _metrics(results: "Experiment", asked: Sequence[str]) -> list[str]:
    from imbbench.evaluation.metrics import metric_named

    if asked:
        return list(dict.fromkeys(metric_named(word, results.metrics) for word in asked))
    shown = results.run.config.metrics
    return [name for name in shown if results.metrics[name].direction] or shown


def _say_cautions(study: "Study", asked: Sequence[str]) -> None:
    if study.leaks:
        say(f"warning: {terms.LEAK_NOTICE}")
    for metric in asked:
        if metric not in study.contests:
            say(f"note: {metric} is left out, as no dataset has it for both {study.control} and a rival.")
    comparisons = list(study.comparisons.values())
    for line in dict.fromkeys(line for each in comparisons for line in each.left_out):
        say(f"warning: {line}")
    if comparisons[0].shared_sources:
        say(f"warning: {comparisons[0].shared_sources} --by-source gives each source one vote.")
    if any(contest.family.too_few for contest in study.all_contests):
        say(
            f"warning: There are too few {study.unit}s for a significant result, even if one method won on all."
        )
