"""Writes a finished run's three files, streaming from the cache."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from imbbench import terms
from imbbench.experiment import layout
from imbbench.experiment.cache import Cache
from imbbench.experiment.fingerprint import versions
from imbbench.experiment.plan import Cell, Plan, PlannedDataset
from imbbench.experiment.recipe import Spec, described
from imbbench.experiment.results import file_digest
from imbbench.experiment.seeds import fold_seeds


def write_results(plan: Plan, cache: Cache, folder: Path) -> None:
    with layout.replacing(folder) as staging:
        run = json.dumps(_describe_run(plan), indent=1, ensure_ascii=False)
        (staging / layout.RUN).write_text(run + "\n", encoding="utf-8", newline="\n")
        with (
            (staging / layout.SCORES).open("w", encoding="utf-8", newline="") as scores_file,
            (staging / layout.TIMINGS).open("w", encoding="utf-8", newline="") as timings_file,
        ):
            scores, timings = (csv.writer(file, lineterminator="\n") for file in (scores_file, timings_file))
            scores.writerow(layout.SCORE_COLUMNS)
            timings.writerow(layout.TIMING_COLUMNS)
            for cell in plan.cells:
                for row in _rows(cell, cache, plan.settings.seed):
                    scores.writerow([_field(row.get(column)) for column in layout.SCORE_COLUMNS])
                    if row["status"] == terms.OK:
                        row |= {column: round(row[column], 5) for column in layout.SECONDS}
                        timings.writerow([_field(row[column]) for column in layout.TIMING_COLUMNS])
        cells = ((*cell.names, cell.key, cell.dataset.repeats) for cell in plan.cells)
        cache.name_cells(cells, file_digest(staging / layout.SCORES))


def _rows(cell: Cell, cache: Cache, seed: int) -> Iterator[dict[str, Any]]:
    infeasible = ((*fold, {"status": terms.INFEASIBLE, "reason": cell.obstacle}) for fold in cell.folds())
    names = dict(zip(layout.CELL, cell.names, strict=True))
    for repeat, fold, record in (
        infeasible if cell.obstacle else cache.records(cell.key, cell.dataset.repeats)
    ):
        seeds = fold_seeds(seed, repeat, fold, cell.protocol == terms.BEFORE_SPLIT)
        yield names | {"repeat": repeat, "fold": fold} | seeds._asdict() | record


def _field(value: Any) -> Any:
    if isinstance(value, str):
        return layout.as_spreadsheet_text(value)
    return value if value == value else None  # NaN is written as an empty field.


def _describe_run(plan: Plan) -> dict[str, Any]:
    return {
        "format_version": layout.FORMAT_VERSION,
        "config": plan.config.as_stored(),
        "versions": versions(),
        "datasets": [_describe_dataset(dataset) for dataset in plan.datasets],
        "resamplers": {spec.label: _describe_spec(spec) for spec, _ in plan.methods},
        "classifiers": {spec.label: _describe_spec(spec) for _, spec in plan.methods},
        "methods": [[resampler.label, classifier.label] for resampler, classifier in plan.methods],
    }


def _describe_dataset(dataset: PlannedDataset) -> dict[str, Any]:
    matrix, synthetic = dataset.matrix, dataset.source.entry.synthetic
    return {
        "name": dataset.name,
        "origin": dataset.origin,
        "bundled": dataset.source.bundled,
        "synthetic": synthetic and synthetic.model_dump(),
        "sha256": dataset.digest,
        "rows": len(matrix.y),
        "features": matrix.X.shape[1],
        "positive": dataset.positive,
        "positives": int(matrix.y.sum()),
        "folds": dataset.folds,
        "repeats": dataset.repeats,
        "given_partitions": matrix.partitions is not None,
        "warnings": [*dataset.notes, *dataset.warnings],
    }


def _describe_spec(spec: Spec) -> dict[str, Any]:
    inner = {"tune": spec.tune, "threshold": spec.threshold, "calibrate": spec.calibrate}
    return described(
        {"name": spec.name, "family": spec.family, "swept": spec.swept}
        | (spec.recipe.describe() if spec.recipe else {})
        | {key: value for key, value in inner.items() if value}
    )
