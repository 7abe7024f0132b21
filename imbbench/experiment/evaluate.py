"""Fits and scores one task, under either protocol."""

import json
import time
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from imbbench import terms
from imbbench.experiment.metrics import measure
from imbbench.experiment.predictions import predict
from imbbench.experiment.seeds import FoldSeeds, derive_seed, fold_seeds
from imbbench.experiment.selection import Choice, choose, fit_classifier
from imbbench.experiment.splits import Scheme, Split, make_splits
from imbbench.experiment.task import Fit, Matrix, Outcome, Settings, Task
from imbbench.experiment.training import Resampled, TrainingSet, noting, reason_for


def evaluate(task: Task, data: Matrix, settings: Settings) -> Iterator[Outcome]:
    """One outcome for each of the task's fits, in order."""
    protocol = (_BeforeSplit if task.protocol == terms.BEFORE_SPLIT else _InFold)(task, data, settings)
    for fit in task.fits:
        try:
            yield _score(task, fit, protocol)
        except (Exception, SystemExit) as error:
            yield Outcome.failure(task, fit, reason_for(error))


@lru_cache(maxsize=1)
def outer_splits(data: Matrix, scheme: Scheme, seed: int) -> Sequence[Split]:
    return data.partitions or make_splits(data.y, data.groups, scheme, seed)


class _Protocol:
    def __init__(self, task: Task, data: Matrix, settings: Settings) -> None:
        self.task, self.data, self.settings = task, data, settings

    def seeds(self, fold: int) -> FoldSeeds:
        return fold_seeds(
            self.settings.seed, self.task.repeat, fold, self.task.protocol == terms.BEFORE_SPLIT
        )

    @cached_property
    def training(self) -> TrainingSet:
        """The rows that the preprocessing and the resampler learn from."""
        fold = self.task.fits[0].fold
        return TrainingSet(
            self.data,
            self._rows_seen(fold),
            self.settings.scale,
            self.task.resampler.recipe,
            self.seeds(fold).resampler_seed,
            derive_seed(self.settings.seed, self.task.repeat, fold, "split"),
        )

    def _rows_seen(self, fold: int) -> np.ndarray:
        raise NotImplementedError

    def split(self, resampled: Resampled, fold: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Training X and y, then test X and y."""
        raise NotImplementedError


class _InFold(_Protocol):
    def _split(self, fold: int) -> Split:
        return outer_splits(self.data, self.settings.scheme, self.seeds(fold).split_seed)[fold]

    def _rows_seen(self, fold: int) -> np.ndarray:
        return self._split(fold)[0]

    @cached_property
    def _test(self) -> tuple[np.ndarray, np.ndarray]:
        rows = self._split(self.task.fits[0].fold)[1]
        return self.training.held_out(rows), self.data.y[rows]

    def split(self, resampled: Resampled, fold: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        return resampled.X, resampled.y, *self._test


class _BeforeSplit(_Protocol):
    """Leaks by design: the resampler sees every row, and the test rows are drawn from what it made."""

    def _rows_seen(self, fold: int) -> np.ndarray:
        return np.arange(len(self.data.y))

    @cached_property
    def _splits(self) -> list[Split]:
        return make_splits(
            self.training.resampled({}).y, None, self.settings.scheme, self.seeds(0).split_seed
        )

    def split(self, resampled: Resampled, fold: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        train, test = self._splits[fold]
        return resampled.X[train], resampled.y[train], resampled.X[test], resampled.y[test]


def _score(task: Task, fit: Fit, protocol: _Protocol) -> Outcome:
    training, seed = protocol.training, protocol.seeds(fit.fold).classifier_seed
    with noting("classifier") as notes:
        start = time.perf_counter()
        choice: Choice = choose(training, task.resampler, fit.classifier, seed)
        choosing = time.perf_counter() - start
        resampled = training.resampled(choice.resampler_params)
        X_train, y_train, X_test, y_test = protocol.split(resampled, fit.fold)
        start = time.perf_counter()
        model = fit_classifier(fit.classifier, choice.classifier_params, seed, X_train, y_train)
        fitted = time.perf_counter()
        found = choice.apply(predict(model, X_test))
        predicted = time.perf_counter()
    if found.score is None:
        notes.append("classifier: it has no predict_proba or decision_function, so AUC and AP are undefined")
    elif found.score.min() == found.score.max():
        notes.append("classifier: it gave every test row of a fold the same score")
    chosen = choice.describe()
    record = measure(y_test, *found) | {
        "status": terms.OK,
        "notes": " | ".join(resampled.notes + notes),
        "chosen": json.dumps(chosen) if chosen else "",
        "positives_before": int(training.y.sum()),
        "negatives_before": int(len(training.y) - training.y.sum()),
        "positives_after": int(resampled.y.sum()),
        "negatives_after": int(len(resampled.y) - resampled.y.sum()),
        "resample_seconds": resampled.seconds,
        "fit_seconds": choosing + fitted - start,
        "predict_seconds": predicted - fitted,
    }
    arrays = {"truth": y_test.astype(np.int8), **found._asdict()}
    stored = {name: array.tobytes() for name, array in arrays.items() if array is not None}
    return Outcome(fit.key, task.repeat, fit.fold, record, stored)
