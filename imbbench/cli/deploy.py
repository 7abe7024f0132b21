"""The commands that give models and their predictions: fit, predict and predictions."""

import shlex
import sys
import traceback
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from imbbench import terms
from imbbench.cli.analyse import load_experiments, warn
from imbbench.cli.common import PATH, repeatable, say, seed_option, selection_options
from imbbench.cli.csv_output import SCORED_ROWS, write_csv
from imbbench.cli.reading_options import given_options, spelling_options
from imbbench.errors import InputError
from imbbench.output_file import check_replaceable, writing_whole

if TYPE_CHECKING:
    import pandas as pd

    from imbbench.model import Model
    from imbbench.results.selection import Selection


@click.command()
@click.argument("config")
@click.option("--dataset", metavar="NAME", help="Needed if the config has several.")
@click.option("--method", metavar="LABEL", help="As tables name it. Needed if the config has several.")
@click.option("--out", type=PATH, metavar="MODEL", required=True, help="The file, such as model.skops.")
@seed_option
def fit(config: str, dataset: str | None, method: str | None, out: Path, seed: int | None) -> None:
    """Fit one method of a config on all of a dataset's rows, and save it.

    It is the pipeline that `run` measures, with its tuning, calibration and threshold. The rows of a `test`
    file stay out of it. After resampling or class weights, its probabilities are corrected to true risks.
    --out replaces only an earlier model.
    """
    from imbbench.config.load import load_config
    from imbbench.execution.announce import data_announcements
    from imbbench.execution.final_fit import choose_cell, fit_model
    from imbbench.execution.task import reason_for
    from imbbench.model.saving import MODEL_FILE, save_model

    check_replaceable(out, MODEL_FILE)
    loaded = load_config(config, seed)
    plan, cell = choose_cell(loaded, dataset, method)
    say("\n".join(data_announcements(plan)))
    refit = ["imbbench", "fit", config, "--dataset", cell.dataset.name, "--method", cell.method]
    refit += ["--seed", str(loaded.config.seed), "--out", str(out)]
    try:
        with redirect_stdout(sys.stderr):
            model = fit_model(plan, cell)
            model.about_["refit"] = shlex.join(refit)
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


@click.command()
@click.argument("model_file", type=PATH, metavar="MODEL")
@click.argument("file", type=PATH)
@repeatable("--keep", metavar="COLUMN", help="Copy this column, such as an id, into the output.")
@click.option("--out", type=PATH, metavar="FILE", help="Write there, and not to standard output.")
@click.option("--trust", is_flag=True, help="Open a model that holds someone's own code, which runs it.")
@spelling_options
def predict(
    model_file: Path, file: Path, keep: Sequence[str], out: Path | None, trust: bool, **given: Any
) -> None:
    """Score new rows with a model that `fit` saved.

    It writes CSV with one line for each row of FILE, in order: the kept columns, the prediction, and the
    probability of the positive class. FILE is read with the training file's column types. --out replaces only
    an earlier file of scored rows.
    """
    from imbbench.data.new_rows import Tally
    from imbbench.data.options import ReadOptions
    from imbbench.model.saving import opened_model
    from imbbench.model.score_file import score_file
    from imbbench.yaml_file import Document

    if out and out.resolve() in (file.resolve(), model_file.resolve()):
        raise InputError(f"--out {out}: that would replace an input. Give another name.")
    options = Document(given_options(given), "options").validate(ReadOptions)
    tally, predicted = Tally(), Counter[str]()

    def tables() -> Iterator["pd.DataFrame"]:
        nonlocal tally
        for table, unusual in score_file(model, file, options, keep):
            tally += unusual
            predicted.update(table["prediction"].value_counts().to_dict())
            yield table

    with ExitStack() as stack:
        target = stack.enter_context(writing_whole(out, SCORED_ROWS)) if out else sys.stdout.buffer
        stack.enter_context(redirect_stdout(sys.stderr))
        stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda message, *_: say(f"warning: {message}")
        model = stack.enter_context(opened_model(model_file, trust))
        write_csv(tables(), target)
    for sentence in tally.sentences():
        say(f"note: {sentence}")
    if tally.unseen or tally.gaps:
        say(
            "note: Those rows are scored too. A gap is treated as in training, and a new category as no known one."
        )
    if not hasattr(model, "predict_proba"):
        say("note: This model gives no probabilities. Fit it with `calibrate: sigmoid` to get them.")
    counts = ", ".join(f"{count:,} '{label}'" for label, count in predicted.most_common())
    say(f"Scored {terms.counted(tally.rows, 'row')}{f' into {out}' if out else ''}: {counts}.")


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
