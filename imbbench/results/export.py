"""Every test row's truth, prediction and score, as tables of one fold each."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from imbbench import terms
from imbbench.results import files
from imbbench.results.experiment import Experiment
from imbbench.results.predictions import open_predictions


def prediction_tables(results: Experiment) -> Iterator[pd.DataFrame]:
    """The score is the probability where the model gives one, and otherwise its decision function."""
    several = (name for each in results.run.datasets if len(each.classes) > 2 for name in each.classes)
    by_class = dict.fromkeys(f"score_{name}" for name in several)
    columns = [*files.CELL, *files.FOLD, "row", "truth", "prediction", "score", *by_class]
    with open_predictions(results) as stored:
        yield results.with_factors(pd.DataFrame(columns=columns))
        for cell in results.planned_cells:
            classes = np.array(results.datasets[cell[0]].classes, dtype=object)
            for place, (rows, truth, predictions) in stored.of(cell).items():
                score = predictions.score if predictions.probability is None else predictions.probability
                table = dict(zip(files.CELL + files.FOLD, (*cell, *place), strict=True)) | {
                    # Resampled rows have no place in the data.
                    "row": rows if cell[1] == terms.IN_FOLD else None,
                    "truth": classes[truth],
                    "prediction": classes[predictions.predicted],
                    "score": score,
                }
                if score is not None and score.ndim == 2:
                    table["score"] = score[np.arange(len(truth)), predictions.predicted]
                    table |= {f"score_{name}": column for name, column in zip(classes, score.T, strict=True)}
                yield results.with_factors(pd.DataFrame(table).reindex(columns=columns))
