"""Fits one model on one split, and predicts its test rows."""

from typing import Any

import numpy as np

from imbbench import clock, terms
from imbbench.evaluation.metrics import Predictions
from imbbench.execution.protocols import Fold
from imbbench.model import Decision, Step
from imbbench.model.notes import noting


def score_split(fold: Fold, classifier: Step, decision: Decision) -> tuple[dict[str, Any], Predictions]:
    """A record of the fit, and its predictions. Metrics are derived from those when the results are written."""
    with noting("classifier") as notes:
        model = fold.model(classifier, decision).fit_shared(fold.training)
        cleaned = fold.cleaned_test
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
