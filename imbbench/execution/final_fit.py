"""Fits one method of an experiment on one dataset for use, as it was fitted on each training fold."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from imbbench import terms
from imbbench.config.load import LoadedConfig
from imbbench.config.sources import list_sources
from imbbench.data.dataset import Dataset
from imbbench.data.schema import Schema
from imbbench.errors import InputError, suggest
from imbbench.execution.fingerprint import versions
from imbbench.execution.plan import Cell, Plan, make_plan
from imbbench.execution.progress import say
from imbbench.model import Model
from imbbench.model.matrix import as_pandas_reads, to_matrix
from imbbench.own_code import active_sources
from imbbench.results.digest import file_digest


def choose_cell(loaded: LoadedConfig, dataset: str | None, method: str | None) -> tuple[Plan, Cell]:
    """The plan is of the chosen dataset alone."""
    name = _pick("dataset", dataset, [source.label for source in list_sources(loaded)])
    unsampled = [entry.model_copy(update={"sample": None}) for entry in loaded.config.datasets]
    in_fold = loaded.config.model_copy(update={"protocols": [terms.IN_FOLD], "datasets": unsampled})
    plan = make_plan(replace(loaded, config=in_fold), only=name)
    cells = {cell.method: cell for cell in plan.cells}
    cell = cells[_pick("method", method, list(cells))]
    if cell.why_infeasible:
        raise InputError(f"{cell.method} cannot be measured on {name}: {cell.why_infeasible}")
    return plan, cell


def _pick(what: str, wanted: str | None, names: Sequence[str]) -> str:
    if wanted is None:
        if len(names) == 1:
            return names[0]
        choices = terms.listed((f'"{name}"' for name in names), 20)
        raise InputError(f"the config has {len(names)} {what}s. Choose one with --{what}: {choices}.")

    def loosely(name: str) -> str:
        return "".join(name.casefold().split()).removeprefix("none+")

    matches = [wanted] if wanted in names else [name for name in names if loosely(name) == loosely(wanted)]
    if len(matches) != 1:
        raise InputError(f"--{what} {wanted}: the config has no such {what}. {suggest(wanted, names)}")
    return matches[0]


def _training_schema(dataset: Dataset) -> Schema:
    """Without the categories that only a test file has, so that new rows with them count as unseen."""
    counts = iter(to_matrix(dataset).n_categories)
    columns = (
        replace(column, categories=column.categories[: next(counts)]) if column.kind == "category" else column
        for column in dataset.schema.columns
    )
    return replace(dataset.schema, columns=tuple(columns))


def fit_model(plan: Plan, cell: Cell) -> Model:
    """The model, ready to save. It has the first fold's seeds, and never sees a test file."""
    loaded, source, design = plan.loaded, cell.dataset.listed, plan.settings.design
    dataset = source.load(loaded)
    partitions = dataset.partitions if dataset.has_test_file else None
    rows = partitions[0][0] if partitions else np.arange(len(dataset.y))
    classes = as_pandas_reads(dataset.classes)
    assert cell.classifier.step is not None
    model = Model(
        cell.classifier.step,
        cell.resampler.step,
        design.preparation,
        cell.classifier.decision,
        design.model_seeds(repeat=0, fold=0),
        classes,
        _training_schema(dataset).to_dict(),
    )
    groups, times = (None if values is None else values[rows] for values in (dataset.groups, dataset.times))
    model.fit(dataset.X.iloc[rows], np.asarray(classes)[dataset.y[rows]], groups, times, dataset.gap)
    file = source.entry.path and loaded.folder / Path(source.entry.path).expanduser()
    model.sources_ = active_sources() if cell.classifier.is_imported else {}
    model.about_ |= {
        "dataset": source.label,
        "method": cell.method,
        "classes": list(dataset.classes),
        "rows": len(rows),
        "costs": cell.dataset.costs,
        "groups": dataset.group_column,
        "time": dataset.time_column,
        "last_time": None if times is None else times.max().item(),
        "data_sha256": cell.dataset.sha256,
        "file_sha256": file_digest(file) if file else None,
        "config": plan.config.as_stored(),
        "versions": versions() | plan.settings.libraries,
    }
    for note in model.notes_:
        say(f"note: {note}")
    return model
