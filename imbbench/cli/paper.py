"""The command that writes the experiments section of a paper."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from imbbench import terms
from imbbench.cli.analyse import load_experiments, paths_argument, unit_option
from imbbench.cli.common import PATH, choice, say, selection_options
from imbbench.cli.draw import config_option
from imbbench.errors import InputError
from imbbench.results.selection import Selection


@click.command()
@paths_argument
@click.option(
    "--control",
    metavar="LABEL",
    help="The method or resampler that the paper is about, as tables name it.  [default: the one that you imported]",
)
@click.option("--out", type=PATH, default="paper", metavar="FOLDER", help="Where to write.  [default: paper]")
@click.option("--metric", "metrics", multiple=True, metavar="M", help="Repeatable, and the first leads.")
@click.option("--protocol", type=choice(terms.PROTOCOLS), help="Whose scores.  [default: in-fold]")
@unit_option
@click.option(
    "--rope",
    type=click.FloatRange(0),
    metavar="NUMBER",
    help="For the Bayesian tests: the largest difference that does not matter.  [default: 0.01]",
)
@selection_options
@click.option(
    "--width",
    type=click.FloatRange(11, 19),
    metavar="CM",
    help="Of your paper's text. By default the tables fit 12 cm, and so any journal.",
)
@config_option
@click.option("--pdf/--no-pdf", default=True, help="Whether to compile the LaTeX.")
def paper(
    paths: Sequence[Path],
    control: str | None,
    out: Path,
    selection: Selection,
    config: str | None,
    **options: Any,
) -> None:
    """Write the experiments section of a paper, in LaTeX.

    The first PATH is the main study. Further ones, such as a study of noise or an ablation, get a section each.
    Those that used the same rows and splits are joined.

    The folder gets the setup, the results, an appendix, one file for each table and figure, the references, and the
    configs that run it all again. If pdflatex is installed, it also gets main.pdf. A second run keeps your edits.
    """
    from imbbench.api.drawing import code_of, write_paper

    experiments = load_experiments(paths, selection, options["protocol"], joined=False)
    if len(experiments) > len(paths):
        raise InputError(
            f"{terms.listed(paths)} holds {len(experiments)} experiments. Give the folder of each study, the main "
            f"one first, such as {experiments[0].folder}."
        )
    with code_of(config, experiments) as trusted:
        trust = experiments[0].name in trusted
        click.echo(write_paper(experiments, control, out, say, trust=trust, **options))
