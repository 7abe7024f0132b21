"""Derives the rows of scores.csv and bootstrap.csv from the cached predictions, one fold at a time."""

import json
from collections.abc import Iterator

import numpy as np

from imbbench import terms
from imbbench.evaluation.bootstrap import bootstrap_samples
from imbbench.evaluation.metrics import Predictions, count_confusion, measure
from imbbench.evaluation.seeds import derive_seed, fold_seeds
from imbbench.execution.cache import Cache
from imbbench.execution.plan import Cell, Plan
from imbbench.execution.task import Outcome
from imbbench.model.notes import noting
from imbbench.results import files
from imbbench.results.write import Row

_BOOTSTRAP_DIGITS = 6


class Measurer:
    def __init__(self, plan: Plan, cache: Cache) -> None:
        self._plan, self._cache = plan, cache
        self.tracebacks: dict[str, str] = {}
        """Each distinct traceback that `folds` has met, with the first fit that raised it."""

    def folds(self) -> Iterator[Row]:
        for cell in self._plan.cells:
            names = dict(zip(files.CELL, cell.names, strict=True))
            for repeat, fold in cell.folds():
                seeds = fold_seeds(self._plan.config.seed, repeat, fold, cell.protocol == terms.BEFORE_SPLIT)
                row = names | {"repeat": repeat, "fold": fold} | seeds._asdict()
                if cell.why_infeasible:
                    yield row | {"status": terms.INFEASIBLE, "reason": cell.why_infeasible}
                else:
                    yield row | self._measured(cell, self._cache.outcome(cell.key, repeat, fold))

    def _measured(self, cell: Cell, outcome: Outcome) -> Row:
        record = outcome.record
        if outcome.predictions is None:
            if record["traceback"]:
                place = f"{cell.method} on {cell.dataset.name}, {cell.protocol}, repeat {outcome.repeat}"
                self.tracebacks.setdefault(record["traceback"], f"{place}, fold {outcome.fold}")
            return record
        _, truth, predictions = outcome.predictions
        n_classes = len(cell.dataset.classes)
        values, notes = self._values(cell, truth, predictions)
        confusion = count_confusion(truth, predictions.predicted, n_classes).tolist()
        row: Row = {
            "test_rows": len(truth),
            "confusion": json.dumps(confusion, separators=(",", ":")),
            "notes": " | ".join(record["notes"] + notes),
            "chosen": json.dumps(record["chosen"]) if record["chosen"] else "",
        }
        if n_classes == 2:
            (row["tn"], row["fp"]), (row["fn"], row["tp"]) = confusion
            row["negatives_before"], row["positives_before"] = record["before"]
            row["negatives_after"], row["positives_after"] = record["after"]
        return record | values | row

    def bootstrap(self) -> Iterator[Row]:
        seed = derive_seed(self._plan.config.seed, 0, None, "bootstrap")
        for cell in self._plan.cells:
            is_sampled = cell.dataset.split == "test-file" and not cell.why_infeasible
            if is_sampled and (stored := self._cache.outcome(cell.key, 0, 0).predictions):
                names = dict(zip(files.CELL, cell.names, strict=True))
                for rows in bootstrap_samples(stored.truth, seed):
                    values, _ = self._values(cell, stored.truth[rows], stored.predictions.take(rows))
                    yield names | {
                        key: float(f"{value:.{_BOOTSTRAP_DIGITS}g}") for key, value in values.items()
                    }

    def _values(self, cell: Cell, truth: np.ndarray, predictions: Predictions) -> tuple[Row, list[str]]:
        """Every metric, and what the metrics warned of."""
        dataset = cell.dataset
        with noting("metric") as notes:
            return measure(truth, predictions, len(dataset.classes), dataset.costs, self._plan.metrics), notes
