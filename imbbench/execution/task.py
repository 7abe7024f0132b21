"""What goes to a worker, what it does with it, and what comes back."""

import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from imbbench import clock, terms
from imbbench.evaluation.metrics import Predictions
from imbbench.execution.protocols import Design, Fold, Problem, Repeat
from imbbench.model import Decision, Step
from imbbench.model.notes import noting, one_line
from imbbench.model.resample import ResamplerError
from imbbench.own_code import OwnModules, place_of
from imbbench.results.predictions import FoldPredictions


@dataclass(frozen=True)
class Settings:
    """What all the tasks of a run share."""

    design: Design
    sources: OwnModules
    folder: Path
    """The config's folder, where the user's other modules are looked for."""
    libraries: dict[str, str]
    """The version of each library that the methods import."""
    planned_at: float


class Fit(NamedTuple):
    key: str
    """The cell's key in the cache."""
    fold: int
    classifier: Step
    decision: Decision
    is_imported: bool = False
    """Whether it or its resampler may load the user's own files."""


@dataclass(frozen=True)
class Task:
    """One resampling, and the fits that share it: a fold's in-fold, or a whole repeat's before-split."""

    dataset: str
    """The dataset's key. A worker is sent each dataset once."""
    protocol: str
    repeat: int
    resampler: Step | None
    fits: tuple[Fit, ...]


@dataclass(frozen=True)
class Outcome:
    key: str
    repeat: int
    fold: int
    record: dict[str, Any]
    predictions: FoldPredictions | None = None

    @classmethod
    def failure(cls, task: Task, fit: Fit, reason: str, trace: str = "") -> "Outcome":
        record = {"status": terms.FAILED, "reason": reason, "traceback": trace}
        return cls(fit.key, task.repeat, fit.fold, record)


def run_task(task: Task, problem: Problem, design: Design) -> Iterator[Outcome]:
    """One outcome for each of the task's fits, in order."""
    fold_of = lru_cache(maxsize=1)(Repeat(problem, design, task.protocol, task.resampler, task.repeat).fold)
    for fit in task.fits:
        try:
            fold = fold_of(fit.fold)
            record, predictions = _score_split(fold, fit.classifier, fit.decision)
            stored = FoldPredictions(fold.test_rows, fold.test.y, predictions)
            yield Outcome(fit.key, task.repeat, fit.fold, record, stored)
        except (Exception, SystemExit) as error:
            cause = error.__cause__ if isinstance(error, ResamplerError) else error
            yield Outcome.failure(task, fit, reason_for(error), "".join(traceback.format_exception(cause)))


def _score_split(fold: Fold, classifier: Step, decision: Decision) -> tuple[dict[str, Any], Predictions]:
    """A record of the fit, and its predictions. Metrics are derived from those when the results are written."""
    with noting("classifier") as notes:
        model = fold.model(classifier, decision).fit_shared(fold.training)
        cleaned = model.preparer_.clean(fold.test.X)
        start = clock.seconds()
        predictions = model.predict_cleaned(cleaned)
        predict_seconds = clock.seconds() - start
    if predictions.score is None:
        notes.append("classifier: it has no predict_proba or decision_function, so AUC and AP are undefined")
    elif (predictions.score == predictions.score[0]).all():
        notes.append("classifier: it gave every test row of a fold the same score")
    record = {
        "status": terms.OK,
        "notes": list(dict.fromkeys(model.notes_ + notes)),
        "chosen": model.chosen_,
        "train_rows": len(fold.training.data.y),
        "before": np.bincount(fold.training.data.y).tolist(),
        "after": model.resampled_counts_.tolist(),
        "resample_seconds": model.resample_seconds_,
        "fit_seconds": model.fit_seconds_,
        "predict_seconds": predict_seconds,
    }
    if fold.leaked:
        given, made = fold.leaked
        record |= {
            "notes": made.notes + record["notes"],
            "before": np.bincount(given).tolist(),
            "after": np.bincount(made.y).tolist(),
            "resample_seconds": made.seconds,
        }
    return record, predictions


def reason_for(error: BaseException) -> str:
    if isinstance(error, ResamplerError) and error.__cause__:
        return f"resampler: {reason_for(error.__cause__)}"
    message = error if type(error) is ValueError and str(error) else f"{type(error).__name__}: {error}"
    return one_line(message) + place_of(error)
