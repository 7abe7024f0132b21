"""Checks a fitted model on labelled rows, for the command and for Python alike."""

import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from imbbench.analysis.render import render
from imbbench.analysis.stats.validation import Validation
from imbbench.analysis.views.validation import cautions, verdict
from imbbench.errors import InputError
from imbbench.execution.progress import say
from imbbench.model import Model
from imbbench.model.labelled_rows import read_labelled
from imbbench.model.saving import load_model
from imbbench.model.score_file import Scoring, scoring_of
from imbbench.output_file import check_replaceable, writing_whole

_ONLY_FOR_TRAINING = {"drop", "keep", "nominal", "dates", "duplicates", "gap"}


def evaluate(
    model: Model | str | PathLike[str],
    frame: pd.DataFrame | str | PathLike[str],
    *,
    by: str | Sequence[str] = (),
    capacity: int | str | None = None,
    threshold: float | None = None,
    report: str | PathLike[str] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Score a fitted model on labelled rows, as `imbbench evaluate` does.

    The verdict is printed to standard error, and the command's notes come as warnings.

    Parameters
    ----------
    model : Model or path
        As `Results.fit` or `load_model` gives it, or its file.
    frame : DataFrame or path
        The rows, with their labels in the column that held them in training.
    by : str or list of str, optional
        Columns for whose values the scores are repeated.
    capacity : int or str, optional
        Flag so many rows with the highest scores, such as `50`, `"5%"` or `"50/day"`.
    threshold : float, optional
        Flag the rows at this probability or above.
    report : str or path, optional
        Also write this HTML page.
    **options
        `target`, `positive`, `groups` and `time`, where they differ from training's, and how a file is written.

    Returns
    -------
    DataFrame
        Its columns are `group`, `metric`, `value`, and the ends of the 95% interval, `low` and `high`.
    """
    model = load_model(model) if isinstance(model, str | PathLike) else model
    if not (isinstance(model, Model) and hasattr(model, "schema_")):
        raise InputError(
            "Give evaluate a fitted model, as `results.fit()` gives, and then the labelled rows."
        )
    source = Path(frame).expanduser() if isinstance(frame, str | PathLike) else frame
    if not (isinstance(source, Path) or (isinstance(source, pd.DataFrame) and len(source))):
        raise InputError("Give evaluate a DataFrame with at least one row, or a file.")
    for key in _ONLY_FOR_TRAINING & options.keys():
        raise InputError(f"`{key}` was settled when the model was trained. Leave it out.")
    columns = by if isinstance(by, list | tuple) else [] if by is None else [by]
    page = Path(report).expanduser() if report else None
    checked = validate(scoring_of(model, source, options, threshold, capacity), list(map(str, columns)), page)
    for text in (*cautions(checked), *checked.rows.notes):
        warnings.warn(text, stacklevel=2)
    say(render(verdict(checked), "text"))
    return checked.table()


def validate(scoring: Scoring, by: Sequence[str], page: Path | None) -> Validation:
    if page:  # Imported here to keep matplotlib out of a check without a page.
        from imbbench.analysis.report.page import REPORT
        from imbbench.analysis.report.validation import validation_page

        check_replaceable(page, REPORT)
    checked = Validation(read_labelled(scoring, tuple(by)))
    if page:
        text = validation_page(checked, say)
        with writing_whole(page, REPORT) as file:
            file.write(text.encode())
    return checked
