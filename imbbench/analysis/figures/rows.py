"""The rows behind an experiment, for the figures that need more than its scores."""

import json
import shlex
from collections import Counter
from contextlib import redirect_stdout
from functools import lru_cache
from io import StringIO
from typing import Any, NamedTuple

import numpy as np

from imbbench import terms
from imbbench.analysis.figures.request import CannotDraw, Request
from imbbench.data.dataset import Dataset
from imbbench.model import Seeds, Step
from imbbench.model.matrix import to_matrix
from imbbench.model.recipe import described
from imbbench.model.training import TrainingSet
from imbbench.results import inputs
from imbbench.results.experiment import Experiment, cell_name


class Rows(NamedTuple):
    X: np.ndarray
    y: np.ndarray


@lru_cache(maxsize=1)
def dataset_of(results: Experiment, name: str) -> Dataset:
    try:
        return inputs.load_rows(results, name)
    except inputs.NotRebuilt as error:
        raise CannotDraw(str(error)) from None


def step_of(request: Request, label: str, dataset: str) -> Step:
    try:
        return inputs.resampler_step(request.results, label, dataset, request.trust)
    except inputs.NotRebuilt as error:
        option = shlex.join(["--config", request.results.config_source])
        raise CannotDraw(f"{error} If that is in a module, add `{option}` to run it.") from None


def prepared(request: Request, name: str, resampler: str | None = None) -> Rows:
    """All rows but a test file's, filled, scaled and encoded as in the run, and then resampled."""
    results, dataset = request.results, dataset_of(request.results, name)
    data = to_matrix(dataset)
    if dataset.has_test_file and dataset.partitions:
        data = data.take(dataset.partitions[0][0])
    step = step_of(request, resampler, name) if resampler else None
    training = TrainingSet(
        data,
        inputs.preparation(results),
        step.recipe if step else None,
        Seeds.of_fold(results.run.config.seed),
    )
    # What a user's method prints must not mix with the list of files.
    with redirect_stdout(StringIO()):
        rows = training.resampled(_usual_choice(results, name, resampler, step) if resampler and step else {})
    return Rows(rows.X, rows.y)


def _usual_choice(results: Experiment, dataset: str, label: str, step: Step) -> dict[str, Any]:
    """For a tuned resampler, the parameters that the run chose most often."""
    choices = Counter(
        json.dumps(
            {key.partition(".")[2]: each for key, each in chosen.items() if key.startswith("resampler.")}
        )
        for method in results.methods
        if method.resampler == label
        for chosen in results.chosen(cell_name(dataset, terms.IN_FOLD, method))
    )
    usual: dict[str, Any] = next(filter(None, (json.loads(text) for text, _ in choices.most_common())), {})
    # A stored value is plain data. Where it describes a method, the candidate that it describes is built.
    return next((each for each in step.candidates if not usual or described(each) == usual), usual)
