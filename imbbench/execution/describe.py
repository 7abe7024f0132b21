"""Makes the record of a plan."""

import hashlib
import os
import platform
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from imbbench import resources
from imbbench.config.load import load_config
from imbbench.config.spec import Spec
from imbbench.data.io.packing import plain_name
from imbbench.execution.fingerprint import versions
from imbbench.execution.plan import Plan
from imbbench.execution.planned_dataset import PlannedDataset
from imbbench.execution.protocols import outer_splits
from imbbench.model.recipe import described
from imbbench.own_code import by_relative_path
from imbbench.results import files
from imbbench.results.digest import file_digest, splits_digest
from imbbench.results.record import DESIGN_KEYS, Machine, Pair, StoredFile, StoredMethod, StoredRun
from imbbench.results.roles import assign_roles, name_sources


def describe_run(plan: Plan, folder: Path, on_cluster: bool = False) -> StoredRun:
    """`folder` is the results folder, which the recorded paths lead from."""
    config = plan.config
    is_comparison = config.kind == "comparison"
    resamplers, classifiers = (_describe_parts(plan, role) for role in Pair._fields)
    pairs = [Pair(resampler.label, classifier.label) for resampler, classifier in plan.methods]
    imported = {
        each.name: each.model_dump(by_alias=True, exclude_none=True) for each in config.imported_metrics
    }
    return StoredRun.model_validate(
        {
            "kind": "comparison" if is_comparison else "run",
            "goal": ("cost" if config.costs else "f1") if is_comparison else None,
            "config": config.as_stored(),
            **_describe_origin(plan, folder),
            "machine": None if on_cluster else this_machine(),
            "versions": versions() | plan.settings.libraries,
            "own_files": {
                name: hashlib.sha256(code).hexdigest()
                for name, code in sorted(by_relative_path(plan.settings.sources).items())
            },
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
        origin |= {
            "based_on": name,
            "departures": [key for key in DESIGN_KEYS if ours.get(key) != theirs.get(key)],
        }
    return origin


def _describe_datasets(plan: Plan, folder: Path) -> list[dict[str, Any]]:
    known: dict[Path, StoredFile] = {}

    def stored_file(written: str) -> StoredFile:
        path = plan.settings.folder / Path(written).expanduser()
        if path not in known:
            known[path] = StoredFile(place=files.place(path, folder), sha256=file_digest(path))
        return known[path]

    datasets = [_describe_dataset(dataset, plan) for dataset in plan.datasets]
    for each in datasets:
        each["files"] = {key: stored_file(written) for key, written in each["paths"].items()}
    sources = name_sources([_source(*each) for each in zip(plan.datasets, datasets, strict=True)])
    return [each | {"source": source} for each, source in zip(datasets, sources, strict=True)]


def _source(dataset: PlannedDataset, stored: dict[str, Any]) -> tuple[Any, str, str]:
    if file := stored["files"].get("path") or stored["files"].get("partitions"):
        return file.sha256, dataset.family, plain_name(Path(file.place)).stem
    if openml := dataset.source.openml:
        return openml, dataset.family, f"openml-{openml}"
    if (frame := dataset.source.frame) is not None:
        return id(frame[0] if isinstance(frame, tuple) else frame), dataset.family, dataset.family
    return (dataset.origin, bool(dataset.source.bundled)), dataset.origin, dataset.origin


def _describe_dataset(dataset: PlannedDataset, plan: Plan) -> dict[str, Any]:
    source, entry, design = dataset.source, dataset.source.entry, plan.settings.design
    kinds = {
        "bundled": source.bundled,
        "synthetic": entry.synthetic,
        "openml": source.openml,
        "partitions": entry.partitions,
        "file": entry.path,
    }
    return {
        "name": dataset.name,
        "family": dataset.family,
        "varied": dataset.varied,
        "kind": next((kind for kind, given in kinds.items() if given is not None), "frame"),
        "bundled": source.bundled,
        "openml": source.openml,
        "synthetic": entry.synthetic and entry.synthetic.model_dump(),
        "paths": entry.model_dump(include=set(files.PATH_KEYS), exclude_none=True),
        "options": {} if entry.synthetic else entry.options.model_dump(mode="json"),
        "target": dataset.target,
        **entry.model_dump(include={"rare_classes", "rare_below", "sample", "sample_floor", "time"}),
        "rows_before_sample": dataset.rows_before_sample if entry.sample else None,
        "sha256": dataset.digest,
        "rows": len(dataset.problem.data.y),
        "features": dataset.n_features,
        "positive": dataset.classes[-1],
        "positives": dataset.class_sizes[-1],
        "classes": list(dataset.classes),
        "class_sizes": dataset.class_sizes,
        "costs": dataset.costs,
        "split": dataset.split,
        "folds": dataset.folds,
        "repeats": dataset.repeats,
        "distinct_splits": dataset.distinct_splits,
        "holdout": design.scheme.holdout if dataset.split in ("holdout", "time") else None,
        "splits_sha256": splits_digest(outer_splits(dataset.problem, design.scheme, design.seed, 0)),
        "groups": dataset.groups,
        "copies": dataset.copies,
        "copies_across": dataset.copies_across,
        "notes": dataset.notes,
        "warnings": dataset.warnings,
    }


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
    if role == "classifier":
        decision = spec.decision
        facts |= {
            "tune_metric": decision.tune_metric,
            "threshold": decision.threshold,
            "calibrate": decision.calibrate,
        }
    return StoredMethod.model_validate(described(facts))
