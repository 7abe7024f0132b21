"""The commands that give models and their predictions: fit, predict, evaluate and predictions."""

import shlex
import sys
import traceback
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from imbbench import terms
from imbbench.cli.analyse import load_experiments, warn
from imbbench.cli.common import (
    PATH,
    format_option,
    repeatable,
    say,
    seed_option,
    selection_options,
    show,
    together,
)
from imbbench.cli.csv_output import SCORED_ROWS, write_csv
from imbbench.cli.reading_options import given_options, spelling_options
from imbbench.errors import InputError
from imbbench.output_file import check_replaceable, writing_whole

if TYPE_CHECKING:
    import pandas as pd

    from imbbench.model import Model
    from imbbench.model.score_file import Scoring
    from imbbench.results.selection import Selection


@click.command()
@click.argument("config")
@click.option("--dataset", metavar="NAME", help="Needed if the config has several.")
@click.option("--method", metavar="LABEL", help="As tables name it.  [default: the pick of `compare`]")
@click.option("--out", type=PATH, metavar="MODEL", required=True, help="The file, such as model.skops.")
@seed_option
def fit(config: str, dataset: str | None, method: str | None, out: Path, seed: int | None) -> None:
    """Fit one method of a config on all of a dataset's rows, and save it.

    It is the pipeline that `run` measures, with its tuning, calibration and threshold. The rows of a `test`
    file stay out of it. After resampling or class weights, its probabilities are corrected to true risks.
    If the config has been run, the model takes its scores along for `evaluate`. --out replaces only an earlier
    model.
    """
    from imbbench.analysis.stats.pick import is_comparison, pick_method
    from imbbench.analysis.stats.scores import Scores
    from imbbench.api.promise import promise, results_of
    from imbbench.config.load import load_config
    from imbbench.execution.announce import data_announcements
    from imbbench.execution.final_fit import choose_cell, fit_model
    from imbbench.execution.task import reason_for
    from imbbench.model.saving import MODEL_FILE, save_model

    check_replaceable(out, MODEL_FILE)
    loaded = load_config(config, seed)
    results = results_of(config, loaded)
    if method is None and results and is_comparison(results):
        if pick := pick_method(Scores.of(results)):
            method = str(pick)
        else:
            say("note: The comparison recommends no model, so there is no default.")
    plan, cell = choose_cell(loaded, dataset, method)
    say("\n".join(data_announcements(plan)))
    refit = ["imbbench", "fit", config, "--dataset", cell.dataset.name, "--method", cell.method]
    refit += ["--seed", str(loaded.config.seed), "--out", str(out)]
    try:
        with redirect_stdout(sys.stderr):
            model = fit_model(plan, cell)
            model.about_ |= {"refit": shlex.join(refit), "promised": promise(results, plan, cell)}
            save_model(model, out)
    except (InputError, OSError):
        raise
    except Exception as error:
        if cell.is_imported:
            traceback.print_exception(error)
        raise click.ClickException(
            f"{cell.method} failed, and nothing was saved: {reason_for(error)}"
        ) from None
    rows = terms.counted(model.about_["rows"], "row")
    click.echo(f"Saved {out}: {cell.method}, fitted on {rows} of {cell.dataset.name}.")
    for line in _decisions(model):
        click.echo(line)
    click.echo(f"To score new rows: imbbench predict {shlex.quote(str(out))} NEW.csv --out scored.csv")
    click.echo(f"To check it on later rows: imbbench evaluate {shlex.quote(str(out))} LATER.csv")


def _decisions(model: "Model") -> Iterator[str]:
    chosen = dict(model.chosen_)
    if model.classifier.recipe.has_own_inner_folds and (shares := chosen.pop("weights", None)):
        listed = ", ".join(f"{member} {share:.0%}" for member, share in shares.items())
        yield f"The weights of its members are {listed}."
    if tuned := [f"{key}={value}" for key, value in chosen.items() if key != "threshold"]:
        yield f"The inner folds chose {', '.join(tuned)}."
    if model.risk_curves_:
        yield (
            "It learned from other class shares than the data's, so its probabilities are corrected to true risks. "
            "Its predictions stay as they were measured, and can name a rare class at a risk below 0.5."
        )
    if model.decision_weights_ is not None:
        weights = zip(model.labels_, model.decision_weights_, strict=True)
        listed = ", ".join(f"'{label}' {weight:.3g}" for label, weight in weights)
        scale = "uncorrected probability" if model.risk_curves_ else "probability"
        yield f"It predicts the class whose {scale} is largest after weighting: {listed}."
    elif model.threshold_ is not None and model.positive_ is not None:
        scale = "probability" if hasattr(model, "predict_proba") else "score"
        yield f"It predicts '{model.positive_}' where the {scale} is at least {model.threshold_:.3g}."
    if isinstance(aim := model.decision.threshold, dict) and "share" in aim:
        yield (
            f"That flags about {100 * aim['share']:.3g}% of the rows. To flag an exact number, add a capacity such as "
            "`--capacity 50` or `--capacity 50/day` to the commands below."
        )


_scoring_options = together(
    click.argument("model_file", type=PATH, metavar="MODEL"),
    click.argument("file", type=PATH),
    click.option("--threshold", type=float, metavar="T", help="Flag the rows at this probability or above."),
    click.option("--capacity", metavar="N", help="Flag the rows with the highest scores: 50, 5% or 50/day."),
    click.option("--time", metavar="COLUMN", help="The dates for such a capacity.  [default: training's]"),
    click.option("--trust", is_flag=True, help="Open a model that holds someone's own code, which runs it."),
)


@contextmanager
def _scoring(
    model_file: Path, file: Path, threshold: float | None, capacity: str | None, trust: bool, **given: Any
) -> Iterator["Scoring"]:
    """Within the block, whatever the model prints or warns of goes to standard error."""
    from imbbench.model.saving import opened_model
    from imbbench.model.score_file import scoring_of

    with redirect_stdout(sys.stderr), warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda message, *_: say(f"warning: {message}")
        with opened_model(model_file, trust) as model:
            yield scoring_of(model, file, given_options(given), threshold, capacity)


@click.command()
@repeatable("--keep", metavar="COLUMN", help="Copy this column, such as an id, into the output.")
@click.option("--out", type=PATH, metavar="FILE", help="Write there, and not to standard output.")
@_scoring_options
@spelling_options
def predict(keep: Sequence[str], out: Path | None, **given: Any) -> None:
    """Score new rows with a model that `fit` saved.

    It writes CSV with one line for each row of FILE, in order: the kept columns, the prediction, and the
    probability of the positive class. FILE is read with the training file's column types. --out replaces only
    an earlier file of scored rows.
    """
    if out and out.resolve() in (given["file"].resolve(), given["model_file"].resolve()):
        raise InputError(f"--out {out}: that would replace an input. Give another name.")
    predicted = Counter[str]()

    def tables() -> Iterator["pd.DataFrame"]:
        for table in scoring.tables(keep):
            predicted.update(table["prediction"].value_counts().to_dict())
            yield table

    with ExitStack() as stack:
        target = stack.enter_context(writing_whole(out, SCORED_ROWS)) if out else sys.stdout.buffer
        scoring = stack.enter_context(_scoring(**given))
        write_csv(tables(), target)
    tally = scoring.tally
    for sentence in (*scoring.column_notes(), *tally.sentences()):
        say(f"note: {sentence}")
    if tally.unseen or tally.gaps:
        say(
            "note: Those rows are scored too. A gap is treated as in training, and a new category as no known one."
        )
    if not hasattr(scoring.model, "predict_proba"):
        say("note: This model gives no probabilities. Fit it with `calibrate: sigmoid` to get them.")
    counts = ", ".join(f"{count:,} '{label}'" for label, count in predicted.most_common())
    say(f"Scored {terms.counted(tally.rows, 'row')}{f' into {out}' if out else ''}: {counts}.")


@click.command()
@repeatable("--by", metavar="COLUMN", help="Repeat the scores for each value of this column.")
@click.option(
    "--report", type=PATH, metavar="PAGE.html", help="Also write a page with curves and thresholds."
)
@format_option
@_scoring_options
@click.option("--target", metavar="COLUMN", help="The column with the labels.  [default: training's]")
@repeatable("--positive", metavar="LABEL", help="The positive class, if FILE calls it otherwise.")
@click.option(
    "--groups", metavar="COLUMN", help="Rows that share its value are one case.  [default: training's]"
)
@spelling_options
def evaluate(by: Sequence[str], report: Path | None, form: str, **given: Any) -> None:
    """Check a model that `fit` saved on labelled rows, such as later ones.

    It says whether the model holds, and gives each score with its 95% interval, beside what cross-validation
    had promised. The CSV has the columns group, metric, value, low and high.
    """
    from imbbench.analysis.views import validation as view
    from imbbench.api.validating import validate

    with _scoring(**given) as scoring:
        checked = validate(scoring, by, report)
    for note in (
        (*view.cautions(checked), *view.unjudged(checked), *checked.rows.notes) if form == "csv" else ()
    ):
        say(f"note: {note}")
    show(form, lambda: view.validation_blocks(checked), lambda: [checked.table()])
    if report:
        say(f"Wrote {report}.")


@click.command()
@click.argument("path", type=PATH)
@selection_options
def predictions(path: Path, selection: "Selection") -> None:
    """Print every test row's truth, prediction and score as CSV.

    PATH is one experiment's folder. The columns are dataset, protocol, resampler, classifier, repeat, fold,
    row, truth, prediction and score; several classes add a score for each.

    `row` counts the data rows of your file, or of its test file, from 0. It is empty under before-split.
    `score` is the probability of the positive class, or else the decision function. The predictions come from
    the experiment's cache. If that is gone, the error gives the command that makes it again.
    """
    from imbbench.results.export import prediction_tables

    results, *others = load_experiments([path], selection)
    if others:
        raise InputError(
            f"{path} holds several experiments. Give one of their folders, such as {results.folder}."
        )
    write_csv(prediction_tables(results), sys.stdout.buffer)
    warn(results)
    if terms.BEFORE_SPLIT in results.protocols:
        say(f"warning: {terms.LEAK_NOTICE} Its test rows are resampled ones, so they have no `row`.")
    if results.format_version == 1:
        say(f"note: These results are too old to have a `row`. `{results.run_command}` adds it.")
