"""The commands that write files from stored results: plot and report."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from imbbench.cli.common import (
    PATH,
    audits_of,
    choice,
    experiments_in,
    published_option,
    results_argument,
    say,
    selection_options,
)
from imbbench.errors import InputError, suggest

if TYPE_CHECKING:
    from imbbench.config.load import LoadedConfig
    from imbbench.results.experiment import Experiment
    from imbbench.results.selection import Selection

IMAGE_FORMATS = ("png", "svg", "pdf")


@click.command()
@results_argument
@click.option("--format", "form", type=choice(IMAGE_FORMATS), default="png", show_default=True)
@click.option("--out", type=PATH, metavar="FOLDER", help="[default: figures/ in each experiment's folder]")
@click.option("--figure", "kinds", multiple=True, metavar="KIND", help="Draw only this kind. Repeatable.")
@selection_options
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME",
    help="For curves and time, as tables name it. Repeatable.",
)
@click.option(
    "--control", metavar="LABEL", help="The method or resampler whose gain is drawn, as for `rank`."
)
@click.option(
    "--config",
    metavar="CONFIG",
    help="The experiment's config, for figures of your own files and resamplers. Its code is run.",
)
@published_option
def plot(
    path: Path,
    form: str,
    out: Path | None,
    kinds: Sequence[str],
    selection: "Selection",
    methods: Sequence[str],
    control: str | None,
    config: str | None,
    published: Sequence[Path],
) -> None:
    """Draw every figure that suits the results, and list the files.

    The kinds are leak, published, means, ranks, time, sweep, heat-map, gain, runs, roc, pr, calibration,
    threshold, confusion, resampling, clustering, svm-errors, bins and decision-graph.
    """
    from imbbench.analysis import figures
    from imbbench.analysis.figures.request import Request

    experiments = experiments_in(path, selection)
    for option, asked, known in (
        ("--figure", kinds, list(figures.KINDS)),
        ("--method", methods, [str(method) for results in experiments for method in results.methods]),
    ):
        if unknown := [name for name in asked if name not in known]:
            raise InputError(
                f"{option} {unknown[0]}: there is none of that name. {suggest(unknown[0], known)}"
            )
    controlled = _having_control(experiments, control) if control else []
    configs = matching_config(experiments, config) if config else {}
    # A figure shows published values one by one, and judges no paper.
    audits = audits_of([results.whole or results for results in experiments], published)
    drawn, skipped = 0, list[str]()
    for results in experiments:
        # The folder's name, not the stored one: a results file must not steer where files are written.
        folder, prefix = (
            (out, f"{results.folder.resolve().name}-") if out else (results.folder / "figures", "")
        )
        request = Request(
            results,
            audits,
            selection.datasets,
            methods,
            control if results in controlled else None,
            configs.get(results),
        )
        for stem, figure in figures.draw(request, kinds or list(figures.KINDS), skipped.append, bool(kinds)):
            folder.mkdir(parents=True, exist_ok=True)
            figures.style.save(figure, file := folder / f"{prefix}{stem}.{form}", form)
            click.echo(file)
            drawn += 1
    if not drawn:
        raise InputError("\n".join(skipped))
    for reason in skipped:
        say(reason)


def _having_control(experiments: list["Experiment"], control: str) -> list["Experiment"]:
    """It is refused before any figure is drawn, if no experiment has it or it has no rival."""
    from imbbench.analysis.control import control_families, has_control

    having = [results for results in experiments if has_control(results, control)]
    for results in having or experiments:
        control_families(results, control)
    return having


def matching_config(experiments: list["Experiment"], source: str) -> dict["Experiment", "LoadedConfig"]:
    from imbbench.analysis.figures.run_inputs import differing_key
    from imbbench.config.load import load_config

    loaded = load_config(source)
    keys = {results: differing_key(results, loaded) for results in experiments}
    if all(keys.values()):
        closest = next((results for results in experiments if keys[results] != "name"), experiments[0])
        raise InputError(
            f"--config {source}: {closest.folder} was run with another value of `{keys[closest]}`. "
            "Give the config of that run, or run this one first."
        )
    return {results: loaded for results, key in keys.items() if key is None}


@click.command()
@results_argument
@click.option("--out", type=PATH, metavar="FILE", help="[default: PATH/report.html]")
@click.option("--all", "everything", is_flag=True, help="For a folder of experiments: every figure of each.")
@selection_options
@published_option
def report(
    path: Path, selection: "Selection", out: Path | None, everything: bool, published: Sequence[Path]
) -> None:
    """Write one self-contained HTML page.

    It gives the answer first, and then the tables, figures, thresholds, config and versions.
    """
    from imbbench.analysis.report.page import write_report

    experiments = experiments_in(path, selection)
    file = out or path / "report.html"
    if file.is_dir() or (file.exists() and file.suffix.lower() not in (".html", ".htm")):
        raise InputError(
            f"--out {file}: that exists, and is not a report. Give a file name that ends in .html."
        )
    if selection and published:
        say("note: --published is not used, as a paper is judged on whole experiments, not on a selection.")
    write_report(experiments, [] if selection else audits_of(experiments, published), file, everything, say)
    click.echo(file)
