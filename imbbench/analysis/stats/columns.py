"""Which columns a saved model leans on, and which have shifted since training. It reads the rows once more."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals
from sklearn.inspection import permutation_importance

from imbbench.evaluation.metrics import METRICS, measure
from imbbench.model.labelled_rows import LabelledRows
from imbbench.model.summary import Shift, bin_counts, shifts

MOST_COLUMNS = 200
_SAMPLE_ROWS, _SHUFFLES = 2000, 3


def study_columns(rows: LabelledRows, metric: str) -> tuple[pd.Series, list[Shift]]:
    """How far the metric falls when each column is shuffled, and the shifts; both with the largest first.

    The shuffles are of a sample with equally many rows of each class, as far as there are so many. They are
    left out for more than `MOST_COLUMNS`, and for rows of one class.
    """
    model, schema, classes = rows.scoring.model, rows.scoring.schema, np.unique(rows.truth)
    truth = pd.Series(rows.truth, rows.positions).sample(frac=1, random_state=0)
    is_shuffled = len(schema.columns) <= MOST_COLUMNS and len(classes) > 1
    truth = truth.groupby(truth).head(_SAMPLE_ROWS // len(classes) * is_shuffled).sort_index()
    parts, counts = [], np.array(0)
    for chunk in rows.scoring.rows():
        if (is_sampled := chunk.features.index.isin(truth.index)).any():
            parts.append(chunk.features[is_sampled])
        if model.summary_:
            counts = counts + bin_counts(model.summary_, chunk.features)
    shifted = shifts(model.summary_, schema, counts) if model.summary_ else ()
    by_size = sorted(shifted, key=lambda shift: -shift.stability_index)
    if not is_shuffled:
        return pd.Series(dtype=float), by_size
    sample = pd.concat(parts)
    for name in parts[0].select_dtypes("category"):  # Only some chunks have the category for unseen values.
        sample[name] = union_categoricals([part[name] for part in parts])

    def score(_: Any, features: pd.DataFrame, y: np.ndarray) -> float:
        return measure(y, model.predict_features(features), model.n_classes_, None, {"": METRICS[metric]})[""]

    falls = permutation_importance(
        model, sample, truth.to_numpy(), scoring=score, n_repeats=_SHUFFLES, random_state=0
    )
    return pd.Series(falls.importances_mean, schema.names).sort_values(
        ascending=False, kind="stable"
    ), by_size
