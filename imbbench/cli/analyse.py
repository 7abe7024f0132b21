"""The command `table`, and how every command that shows results finds them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from imbbench import terms
from imbbench.cli import common
from imbbench.cli.common import choice, format_option, published_option, say, selection_options, show
from imbbench.errors import InputError
from imbbench.results.selection import Selection

if TYPE_CHECKING:
    from imbbench.results.experiment import Experiment

paths_argument = click.argument("paths", type=common.PATH, nargs=-1, required=True, metavar="PATH...")
unit_option = click.option(
    "--by-dataset/--by-source",
    default=False,
    help="What has one vote in means, ranks and tests. By default, datasets that were cut from one source share one.",
)


def load_experiments(
    paths: Sequence[Path],
    selection: Selection | None = None,
    protocol: str | None = None,
    joined: bool = True,
) -> list["Experiment"]:
    """Those in one folder, or those of several paths joined into one. Each is narrowed to the selection."""
    from imbbench.results.join import join
    from imbbench.results.read import find_results

    experiments: list[Experiment] = []
    for path in paths:
        found, unfinished = find_results(path)
        experiments += found
        for folder in unfinished:
            say(f"warning: {folder} is left out, as its run has not finished.")
    where = ", ".join(map(str, paths))
    if selection:
        selection.refuse_unknown(experiments)
        experiments = _those_left(
            {results: selection.of(results) for results in experiments},
            "The selection holds nothing of {}.",
            f"{where}: the selected datasets, resamplers and classifiers were not run together. "
            f"`imbbench table {paths[0]}` shows what was.",
        )
    experiments = _those_left(
        {results: results if protocol in (None, *results.protocols) else None for results in experiments},
        f"Nothing was run {protocol} in {{}}.",
        f"{where}: nothing here was run {protocol}. Add it to the config's `protocols`, and run that.",
    )
    return [join(experiments)] if joined and paths[1:] and experiments[1:] else experiments


def _those_left(
    narrowed: dict["Experiment", "Experiment | None"], note: str, refusal: str
) -> list["Experiment"]:
    if not (kept := [part for part in narrowed.values() if part]):
        raise InputError(refusal)
    if names := [results.name for results, part in narrowed.items() if not part]:
        say(f"note: {note.format(terms.listed(names))}")
    return kept


def warn(results: "Experiment", protocols: Sequence[str] = (), more: Sequence[str] = ()) -> None:
    """Says on stderr what a CSV file or a picture has no place for."""
    from imbbench.analysis.views.caveats import warning_lines

    for line in filter(None, [*warning_lines(results, protocols), *more]):
        say(f"warning: {results.name}: {line}")


@click.command()
@paths_argument
@format_option
@click.option(
    "--metric",
    "metrics",
    metavar="NAME",
    multiple=True,
    help="Such as auc, ap, f1 or gmean, also if the config does not name it. Repeatable.  [default: the config's]",
)
@click.option(
    "--protocol",
    type=choice(terms.PROTOCOLS),
    help="Show only in-fold (resampled after the split) or before-split (resampled before it, which leaks).",
)
@click.option("--pooled", is_flag=True, help="Sum each repeat's confusion counts before computing a metric.")
@click.option(
    "--all", "show_all", is_flag=True, help="Print every table, with each dataset's and each class's scores."
)
@unit_option
@selection_options
@published_option
def table(
    paths: Sequence[Path],
    selection: Selection,
    form: str,
    metrics: Sequence[str],
    protocol: str | None,
    pooled: bool,
    show_all: bool,
    by_dataset: bool,
    published: Sequence[Path],
) -> None:
    """Print the scores of an experiment, or a summary of each in a folder.

    Where the results are about papers, their verdicts and their own tables come first. Several PATHs are joined
    into one experiment, if they used the same rows and splits.

    Text fits 100 columns, and * marks the best value. Where both protocols are shown, * marks the best leak-free
    value and † the best under before-split. Markdown and LaTeX use bold and italic for them.

    LaTeX is the tables alone, with their notes in the captions. It needs the packages booktabs and longtable, and
    labels in a non-Latin script need XeLaTeX or LuaLaTeX. CSV is complete and unrounded, with the columns
    experiment, dataset, protocol, resampler, classifier, metric, mean, std and n_folds.
    """
    from imbbench.analysis.audit.verdicts import audits_of
    from imbbench.analysis.views.frames import tidy
    from imbbench.analysis.views.overview import Overview
    from imbbench.analysis.views.papers import table_blocks
    from imbbench.evaluation.metrics import metric_named

    experiments, overviews = load_experiments(paths, selection, protocol), []
    for results in experiments:
        names = list(dict.fromkeys(metric_named(name, results.metrics) for name in metrics))
        overviews.append(
            Overview(results, names, protocol, by_dataset, pooled, show_all, is_table_command=True)
        )
        if form == "csv":
            warn(results, overviews[-1].protocols)
    # A paper's tables have its own metrics and protocol, so these options ask for ours.
    wants_papers = form != "csv" and not (metrics or protocol or pooled or selection)
    audits = audits_of(experiments, published) if wants_papers else []
    if published and not any(each.results for each in audits):
        say(
            "note: --published is not used. It needs its experiment's results, and a form other than CSV, "
            "without --metric, --protocol, --pooled or a selection."
        )
    show(
        form,
        lambda: table_blocks(overviews, audits),
        lambda: [tidy(each.results, each.metrics, each.protocols, pooled) for each in overviews],
    )


@click.command()
@paths_argument
@format_option
@published_option
def audit(paths: Sequence[Path], form: str, published: Sequence[Path]) -> None:
    """Check the papers' numbers and claims against the results.

    It says whether each paper reproduces and whether its gain is real, judges each claim with its evidence, and
    puts each published number beside ours. Without --published, the papers are the five bundled ones.

    CSV has a row for each published `cell` and `gain` and for each `claim`, as its column `kind` says.
    """
    from imbbench.analysis.audit.verdicts import audits_of
    from imbbench.analysis.views.papers import audit_document, csv_warnings, tidy_audit

    experiments = load_experiments(paths, joined=False)
    audits = audits_of(experiments, published, even_unrun=experiments[0].folder not in paths)
    if not any(each.used for each in audits):
        held = ", ".join(results.name for results in experiments)
        wanted = ", ".join(f"'{each.paper.file.experiment}'" for each in audits)
        remedy = f"The file is about {wanted}." if published else "Give a paper's file with --published."
        raise InputError(f"{paths[0]}: no published numbers or claims are about {held}. {remedy}")
    for line in csv_warnings(audits) if form == "csv" else ():
        say(f"warning: {line}")
    show(form, lambda: audit_document(audits), lambda: [tidy_audit(audits)])
