"""The commands that write files from stored results: plot and report."""

from collections.abc import Sequence
from pathlib import Path

import click

from imbbench.cli.analyse import load_experiments, paths_argument, unit_option, warn
from imbbench.cli.common import PATH, choice, published_option, say, selection_options
from imbbench.errors import InputError, refuse_unknown
from imbbench.results.selection import Selection

config_option = click.option(
    "--config",
    metavar="CONFIG",
    help="The experiment's config. It lets imbbench import and run your own resampler, to draw the rows that it makes.",
)


@click.command()
@paths_argument
@click.option(
    "--format",
    "form",
    type=choice(["png", "svg", "pdf"]),
    default="png",
    help="Of the files.  [default: png]",
)
@click.option("--out", type=PATH, metavar="FOLDER", help="Write here, in files named EXPERIMENT-KIND.")
@click.option("--figure", "kinds", multiple=True, metavar="KIND", help="Draw only this kind. Repeatable.")
@click.option("--metric", metavar="NAME", help="What ranks, times and gains go by.  [default: as for `rank`]")
@unit_option
@selection_options
@click.option("--method", "methods", multiple=True, metavar="NAME", help="For curves and time. Repeatable.")
@click.option("--control", metavar="LABEL", help="The method whose gain is drawn, as for `rank`.")
@config_option
@published_option
def plot(
    paths: Sequence[Path],
    form: str,
    out: Path | None,
    kinds: Sequence[str],
    metric: str | None,
    by_dataset: bool,
    selection: Selection,
    methods: Sequence[str],
    control: str | None,
    config: str | None,
    published: Sequence[Path],
) -> None:
    """Draw every figure that suits the results, and list the files.

    They go to figures/ in each experiment's folder, unless you give --out.

    The kinds are leak, published, means, ranks, time, sweep, levels, ablation, heat-map, gain, runs, roc, pr,
    calibration, threshold, confusion, resampling, clustering, svm-errors, bins and decision-graph. Several PATHs are
    joined, if they used the same rows and splits.
    """
    from imbbench.analysis import figures
    from imbbench.analysis.audit.verdicts import audits_of
    from imbbench.analysis.stats.control import control_families, has_control
    from imbbench.analysis.stats.scores import Scores
    from imbbench.api.drawing import code_of

    experiments = load_experiments(paths, selection)
    refuse_unknown("--figure", kinds, list(figures.KINDS))
    refuse_unknown("--method", methods, [str(each) for results in experiments for each in results.methods])
    controlled = [results for results in experiments if control and has_control(results, control)]
    for results in (controlled or experiments) if control else ():
        control_families(results, control or "")  # Refuses a wrong name before any figure is drawn.
    # A figure shows published values one by one, and judges no paper.
    audits = audits_of([results.whole or results for results in experiments], published)
    drawn, skipped = 0, list[str]()
    with code_of(config, experiments) as trusted:
        for results in experiments:
            warn(results)
            scores, trust = Scores.of(results, metric, by_dataset=by_dataset), results.name in trusted
            own_control = control if results in controlled else None
            request = figures.Request(scores, audits, selection.datasets, methods, own_control, trust)
            # The folder's name, not the stored one: a results file must not steer where files are written.
            start = f"{out / results.folder.resolve().name}-" if out else f"{results.folder / 'figures'}/"
            for figure in figures.draw(request, kinds or list(figures.KINDS), skipped.append, bool(kinds)):
                figures.style.write(figure, file := Path(f"{start}{figure.get_label()}.{form}"), not out)
                click.echo(file)
                drawn += 1
    if not drawn:
        raise InputError("\n".join(skipped))
    for reason in skipped:
        say(reason)


@click.command()
@paths_argument
@click.option("--out", type=PATH, metavar="FILE", help="The page.  [default: PATH/report.html]")
@click.option("--all", "everything", is_flag=True, help="For a folder of experiments: every figure of each.")
@unit_option
@selection_options
@published_option
def report(
    paths: Sequence[Path],
    selection: Selection,
    out: Path | None,
    everything: bool,
    by_dataset: bool,
    published: Sequence[Path],
) -> None:
    """Write one self-contained HTML page.

    It gives the answer first, and then the tables, figures, thresholds, config and versions. Several PATHs are
    joined, if they used the same rows and splits.
    """
    from imbbench.analysis.audit.verdicts import audits_of
    from imbbench.analysis.report.page import REPORT, report_page
    from imbbench.analysis.stats.scores import Scores
    from imbbench.output_file import check_replaceable, writing_whole

    experiments, path = load_experiments(paths, selection), out or paths[0] / "report.html"
    check_replaceable(path, REPORT)
    if selection and published:
        say("note: --published is not used, as a paper is judged on whole experiments, not on a selection.")
    audits = [] if selection else audits_of(experiments, published)
    scores = [Scores.of(each, by_dataset=by_dataset) for each in experiments]
    page = report_page(scores, audits, everything, say)
    with writing_whole(path, REPORT) as file:
        file.write(page.encode())
    click.echo(path)
