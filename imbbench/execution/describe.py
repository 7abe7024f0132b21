"""Makes the record of a plan."""

import hashlib
import os
import platform
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from imbbench import resources
from imbbench.config.load import load_config
from imbbench.config.spec import Spec
from imbbench.data.io.files import plain_name
from imbbench.execution.fingerprint import versions
from imbbench.execution.plan import Plan
from imbbench.execution.planned_dataset import PlannedDataset
from imbbench.model.recipe import described
from imbbench.own_code import by_relative_path
from imbbench.results import files
from imbbench.results.digest import file_digest
from imbbench.results.record import DESIGN_KEYS, Machine, Pair, StoredFile, StoredMethod, StoredRun
from imbbench.results.roles import assign_roles, name_sources


def describe_run(plan: Plan, folder: Path, on_cluster: bool = False) -> StoredRun:
    """`folder` is the results folder, which the recorded paths lead from."""
    config = plan.config
    is_comparison = config.kind == "comparison"
    resamplers, classifiers = (_describe_parts(plan, role) for role in Pair._fields)
    pairs = [Pair(resampler.label, classifier.label) for resampler, classifier in plan.methods]
    imported = {
        each.name: each.model_dump(by_alias=True, exclude_none=True)
        for each in config.metrics
        if each.import_
    }
    own_files = sorted(by_relative_path(plan.settings.sources).items())
    return StoredRun.model_validate(
        {
            "kind": config.kind,
            "goal": config.goal or ("cost" if config.costs else "f1") if is_comparison else None,
            "config": config.as_stored(),
            **_describe_origin(plan, folder),
            "machine": None if on_cluster else this_machine(),
            "versions": versions() | plan.settings.libraries,
            "own_files": {name: hashlib.sha256(code).hexdigest() for name, code in own_files},
            "metrics": {
                name: {"title": metric.title, "direction": metric.direction, "entry": imported.get(name)}
                for name, metric in plan.metrics.items()
            },
            "datasets": _describe_datasets(plan, folder),
            "resamplers": resamplers,
            "classifiers": classifiers,
            "methods": assign_roles(pairs, resamplers, classifiers, is_comparison),
        }
    )


def this_machine() -> Machine:
    processor = platform.processor() or platform.machine()
    with suppress(OSError):  # On Linux, `platform` gives only the architecture.
        if model := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text("utf-8")):
            processor = model[1]
    return Machine(system=platform.system(), processor=processor, cores=os.cpu_count() or 1)


def _describe_origin(plan: Plan, folder: Path) -> dict[str, Any]:
    """Where the config is, and how it stands to the bundled config of its name."""
    loaded, name = plan.loaded, plan.loaded.base_name
    bundled = next((path for path in resources.CONFIGS.glob("*.yaml") if path.stem == name), None)
    origin: dict[str, Any] = {"overrides": loaded.overrides}
    if loaded.path and loaded.path.resolve() != (bundled and bundled.resolve()):
        origin["config_file"] = files.place(loaded.path, folder)
    if bundled:
        ours, theirs = plan.config.as_stored(), load_config(bundled).config.as_stored()
        origin["based_on"] = name
        origin["departures"] = [key for key in DESIGN_KEYS if ours.get(key) != theirs.get(key)]
    return origin


def _describe_datasets(plan: Plan, folder: Path) -> list[dict[str, Any]]:
    @cache
    def stored_file(written: str) -> StoredFile:
        path = plan.settings.folder / Path(written).expanduser()
        return StoredFile(place=files.place(path, folder), sha256=file_digest(path))

    found = [{key: stored_file(path) for key, path in each.paths.items()} for each in plan.datasets]
    sources = name_sources(list(map(_source, plan.datasets, found)))
    return [
        dataset.model_dump()
        | {"files": its_files, "source": source}
        | ({"design_effect": _design_effect(dataset)} if plan.config.kind == "comparison" else {})
        for dataset, its_files, source in zip(plan.datasets, found, sources, strict=True)
    ]


def _design_effect(dataset: PlannedDataset) -> float | None:
    """Kish's, for each class. The classes count as they do in the variance of AUC."""
    y, groups = dataset.problem.data.y, dataset.problem.data.groups
    if groups is None:
        return None
    by_class = [np.unique(groups[y == k], return_counts=True)[1] for k in np.unique(y)]
    effects = [sizes @ sizes / sizes.sum() for sizes in by_class]
    return round(float(np.average(effects, weights=[1 / sizes.sum() for sizes in by_class])), 3)


def _source(dataset: PlannedDataset, its_files: dict[str, StoredFile]) -> tuple[Any, str, str]:
    """What its rows come from, its own name, and a name to share with others that come from there."""
    if file := its_files.get("path") or its_files.get("partitions"):
        return file.sha256, dataset.family, plain_name(Path(file.place)).stem
    if dataset.openml:
        return dataset.openml, dataset.family, f"openml-{dataset.openml}"
    if data := dataset.listed.entry.data:
        return (
            id(data.train[0] if isinstance(data.train, tuple) else data.train),
            dataset.family,
            dataset.family,
        )
    return (dataset.source, dataset.kind), dataset.source, dataset.source


def _describe_parts(plan: Plan, role: str) -> dict[str, StoredMethod]:
    specs = {spec.label: spec for pair in plan.methods for spec in [pair[Pair._fields.index(role)]]}
    parts = {label: _describe_spec(spec, role) for label, spec in specs.items()}
    for cell in plan.cells:
        bound: Spec = getattr(cell, role)
        if bound.step is None or bound is specs[bound.label]:
            continue
        part = parts[bound.label]
        part.decompose = bound.step.decompose or part.decompose
        if repr(bound.recipe) != repr(specs[bound.label].recipe):
            part.params_by_code[cell.dataset.name] = described(bound.step.recipe.params)
    return parts


def _describe_spec(spec: Spec, role: str) -> StoredMethod:
    facts: dict[str, Any] = {"name": spec.name, "family": spec.family, "swept": spec.swept}
    if step := spec.step:
        tune = step.tune | {key: {kind: step.tune[key]} for key, kind in step.ranges.items()}
        facts |= step.recipe.describe() | {"tune": tune, "trials": step.trials, "decompose": step.decompose}
        facts |= {"imported": spec.is_imported, "variant": spec.variant, "ablated": spec.ablated}
    if step and role == "classifier":
        facts |= {"early_stopping": step.early_stopping, "categories": "native" if step.takes_codes else None}
        facts |= {key: getattr(spec.decision, key) for key in ("tune_metric", "threshold", "calibrate")}
    return StoredMethod.model_validate(described(facts))
